#include "yurtappset/report.h"

#include "yurtappset/revisions.h"

#include <string.h>

#define SUPPORTED "Supported"

static const char *const *const v1alpha1_conditions =
    COR_STRINGS("PoolProvisioned", "PoolUpdated", "PoolFailure");
static const char *const *const v1beta1_conditions =
    COR_STRINGS("PoolFound", "AppDispatched", "AppUpdated", "AppDeleted", "AppReady", SUPPORTED);

bool yas_was_refused(const struct cor_view *view)
{
    const struct cor_outcome *first = cor_view_outcome(view, 0);
    return first && (first->purpose == YAS_REFUSE_SPEC || first->purpose == YAS_REFUSE_SELECTOR ||
                     first->purpose == YAS_REFUSE_OVERRIDER);
}

static bool is_for_a_pool(int purpose)
{
    return purpose == YAS_CREATE || purpose == YAS_UPDATE || purpose == YAS_DELETE ||
           purpose == YAS_DELETE_DUPLICATE;
}

char *yas_failure_new(const struct cor_outcome *outcome)
{
    /* What the reconciler itself fails with names its pool already. */
    if (outcome->kind && is_for_a_pool(outcome->purpose))
        return cor_format("pool '%.*s': %s", (int)strcspn(outcome->group, "/"), outcome->group,
                          outcome->message);
    return cor_str_copy(outcome->message);
}

size_t yas_count_done(const struct cor_view *view, enum yas_purpose purpose,
                      const struct cor_kind *kind)
{
    size_t count = 0;
    cor_each_outcome (outcome, view) {
        if (outcome->purpose == (int)purpose && outcome->result == COR_DONE &&
            cor_kind_equal(outcome->kind, kind))
            count++;
    }
    return count;
}

static void remove_conditions(struct cor_plan *plan, const char *const *types)
{
    for (; *types; types++)
        cor_plan_remove_condition(plan, *types);
}

/* OpenYurt's CRDs refuse a status that lacks certain fields. */
static void require_field(struct cor_plan *plan, const char *field, json_t *owned_zero)
{
    json_auto_t *zero = owned_zero;
    if (!cor_has(cor_plan_status(plan), field))
        cor_set(cor_plan_status(plan), zero, field);
}

/* The condition has a type of its own, so that it disturbs no other controller of that shape. */
static void report_unsupported(struct cor_plan *plan)
{
    require_field(plan, "currentRevision", cor_str_new(""));
    require_field(plan, "totalWorkloads", cor_int_new(0));
    require_field(plan, "readyWorkloads", cor_int_new(0));
    remove_conditions(plan, v1alpha1_conditions);

    struct cor_condition condition = {SUPPORTED, "False", "UnsupportedShape",
                                      .message = YAS_UNSUPPORTED_MESSAGE};
    if (cor_plan_set_condition(plan, condition))
        cor_plan_announce(plan, COR_WARNING, condition.reason, "%s", condition.message);
}

/* Returns whether the pass released workloads and did nothing else. */
static bool report_releases(const struct cor_view *view, const json_t *object,
                            struct cor_plan *plan)
{
    bool only_released = cor_view_outcome(view, 0) != NULL;
    cor_each_outcome (outcome, view) {
        if (outcome->purpose == YAS_RELEASE && outcome->result == COR_DONE)
            cor_plan_event(plan, object, COR_WARNING, "ReleasedWorkload",
                           "Released %s '%s': its labels no longer place it in the set",
                           outcome->kind->name, outcome->name);
        else
            only_released = false;
    }
    return only_released;
}

static void report_revision(const struct cor_view *view, const json_t *object,
                            struct cor_plan *plan)
{
    require_field(plan, "currentRevision", cor_str_new(""));
    require_field(plan, "collisionCount", cor_int_new(0));

    struct cor_error err;
    cor_auto(yas_set) set = yas_was_refused(view) ? NULL : yas_set_new(object, &err);
    const json_t *target = set ? yas_target_revision(view, set) : NULL;
    if (!target)
        return;
    cor_set_str(cor_plan_status(plan), cor_name(target), "currentRevision");
    cor_set_int(cor_plan_status(plan), yas_collision_count(view, set, target), "collisionCount");
}

void yas_report(const struct cor_view *view, const json_t *object, struct cor_plan *plan)
{
    const struct yas_shape *shape = yas_shape_of(object);
    if (!shape) {
        report_unsupported(plan);
        return;
    }
    if (report_releases(view, object, plan))
        return; /* The pools are still to do, in the pass that those writes have asked for. */

    cor_set_int(cor_plan_status(plan), cor_generation(object), "observedGeneration");
    report_revision(view, object, plan);
    remove_conditions(plan, v1beta1_conditions);
    shape->report(view, object, plan);
}
