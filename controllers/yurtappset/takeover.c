#include "yurtappset/takeover.h"

#include "yurtappset/inventory.h"
#include "yurtappset/render.h"
#include "yurtappset/revisions.h"
#include "yurtappset/stamps.h"

#include "builtin/kinds.h"
#include "meta/values.h"
#include "openyurt/yurtappset.h"

static json_t *unstamped_new(const struct cor_view *view, const struct yas_set *set)
{
    json_auto_t *serving = yas_serving_new(view, set->object, set->kind);
    json_t *unstamped = cor_array_new();
    cor_each (workload, serving) {
        if (!yas_is_stamped(workload) && cor_has(set->pools, yas_pool_of(workload)))
            cor_list_add(unstamped, workload);
    }
    return unstamped;
}

static bool status_says_done(const struct yas_set *set)
{
    return cor_get_int(set->object, -1, "status", "observedGeneration") ==
               cor_generation(set->object) &&
           !meta_condition_is(set->object, set->shape->update_condition, "False");
}

static void add_name(json_t *names, const char *name)
{
    if (meta_nonempty(name))
        meta_add_key(names, name);
}

/*
 * The revisions that an up-to-date workload may be labelled with. Go drops fields that it does not
 * know, so the newest may not look like the set; and OpenYurt 1.4 labels Deployments with
 * `status.currentRevision`, which it never advances. For those two the status has to vouch.
 */
static json_t *current_revisions_new(const struct cor_view *view, const struct yas_set *set)
{
    json_t *names = yas_matching_revisions_new(view, set);
    if (status_says_done(set)) {
        add_name(names, cor_name(yas_newest_revision(view, set)));
        add_name(names, cor_get_str(set->object, "status", "currentRevision"));
    }
    return names;
}

static bool is_current(const struct yas_set *set, const json_t *workload, const json_t *revisions)
{
    const json_t *pool = cor_get(set->pools, yas_pool_of(workload));
    return cor_has(revisions, cor_label(workload, YURT_REVISION_LABEL)) &&
           (!set->shape->agrees_with_pool || set->shape->agrees_with_pool(workload, pool));
}

static void stamp(const struct yas_set *set, const json_t *workload, struct cor_plan *plan)
{
    struct cor_error err;
    const char *pool = yas_pool_of(workload);
    json_auto_t *rendered =
        yas_render_new(set, pool, cor_label(workload, YURT_REVISION_LABEL), &err);
    if (!rendered)
        return; /* The pool fails in its turn, and holds up no other. */

    json_auto_t *stamped = yas_stamped_new(workload, rendered);
    cor_plan_group(plan, pool, YAS_STAMP);
    cor_plan_update(plan, workload, stamped, "taking it over as it runs");
}

bool yas_plan_stamps(const struct cor_view *view, const struct yas_set *set, struct cor_plan *plan)
{
    json_auto_t *unstamped = unstamped_new(view, set);
    json_auto_t *revisions = cor_len(unstamped) ? current_revisions_new(view, set) : NULL;
    cor_each (workload, unstamped) {
        if (is_current(set, workload, revisions))
            stamp(set, workload, plan);
    }
    return cor_plan_has_steps(plan);
}

static bool has_unstamped(const struct cor_view *view, const json_t *object,
                          const struct cor_kind *kind)
{
    json_auto_t *serving = yas_serving_new(view, object, kind);
    cor_each (workload, serving) {
        if (!yas_is_stamped(workload))
            return true;
    }
    return false;
}

bool yas_awaits_takeover(const struct cor_view *view, const json_t *object)
{
    return has_unstamped(view, object, &kind_deployment) ||
           has_unstamped(view, object, &kind_stateful_set);
}
