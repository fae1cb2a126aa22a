#include "rollout/internal.h"

#include "builtin/kinds.h"
#include "hybrid/reasons.h"
#include "openyurt/yurtappset.h"
#include "resources/hybrid.h"
#include "yurtappset/yurtappset.h"

#define COMMON_FIELDS                                                                              \
    "metadata.generation", ROLLOUT_FIELDS, SUSPEND_FIELD, "status.observedGeneration",             \
        "status.conditions"

/* Whether the object has the condition Reconciling, for another reason than `unreachable`. */
static bool is_reconciling_except_for(const json_t *object, const char *unreachable)
{
    const json_t *condition = cor_condition_of(object, "Reconciling");
    return condition && !cor_is(condition, unreachable, "reason");
}

/* YurtAppSets. */

static bool has_progressing_pool(const json_t *set)
{
    return is_reconciling_except_for(set, YAS_POOLS_UNREACHABLE);
}

static const struct rollout_kind yurt_app_sets = {
    .type = &resource_yurt_app_sets,
    .object_watch =
        &(const struct cor_watch){&kind_yurt_app_set, .fields = COR_STRINGS(COMMON_FIELDS, "spec")},
    .revisions_watch =
        &(const struct cor_watch){
            .kind = &cor_kind_controller_revision,
            .fields = COR_STRINGS(YAS_REVISION_FIELDS),
            .is_owned = true,
        },
    .status_watch =
        &(const struct cor_watch){&kind_yurt_app_set, .fields = COR_STRINGS(COMMON_FIELDS)},
    .checkpoints_watch =
        &(const struct cor_watch){
            .kind = &cor_kind_controller_revision,
            .fields = COR_STRINGS("revision", ANNOTATION_FIELD(YURT_ROLLOUT_STATE)),
            .only_with = COR_STRINGS(ANNOTATION_FIELD(YURT_ROLLOUT_STATE)),
            .is_owned = true,
        },
    .has_progressing_target = has_progressing_pool,
    .stored_rollout_new = yas_stored_rollout_new,
    .history_new = yas_history_new,
    .good_spec_new = yas_good_spec_new,
};

/* Hybrid Deployables. */

static bool check_deployable_crd(const json_t *hdpl, struct cor_error *err)
{
    return !cor_has(hdpl, "status", HYB_TARGETS) || cor_has(hdpl, "status", "observedGeneration") ||
           cor_fail(err, COR_E_INVALID,
                    "the status of deployable '%s' has neither conditions nor a history; update "
                    "the hybrid CRDs",
                    cor_name(hdpl));
}

/* One unreachable target gives Reconciling its reason, even while others are progressing. */
static bool has_progressing_cluster(const json_t *hdpl)
{
    cor_each_member (key, entry, cor_get(hdpl, "status", HYB_TARGETS)) {
        if (!hybrid_is_skipped(entry) && health_of_target(entry).state == COR_HEALTH_PROGRESSING)
            return true;
    }
    return is_reconciling_except_for(hdpl, HYB_CLUSTER_UNREACHABLE);
}

static json_t *deployable_rollout_new(const struct cor_view *view, const json_t *hdpl)
{
    (void)view;
    return cor_copy(cor_get(hdpl, "status", HYB_ROLLOUT));
}

static bool is_current(const json_t *hdpl, const json_t *revision)
{
    return cor_equal(cor_get(revision, "spec", "hybridtemplates"),
                     cor_get(hdpl, "spec", "hybridtemplates"));
}

/* Without stages, each version is marked as good at once, so the mark says nothing. */
static bool is_last_good(const json_t *hdpl, const json_t *revision)
{
    return rollout_is_staged(hdpl) && cor_get_bool(revision, false, HYB_LAST_GOOD);
}

static json_t *deployable_history_new(const struct cor_view *view, const json_t *hdpl)
{
    (void)view;
    json_t *history = cor_array_new();
    cor_each (revision, cor_get(hdpl, "status", HYB_HISTORY))
        cor_push(history, rollout_revision_new((struct rollout_revision){
                              .number = cor_get_int(revision, 0, "revision"),
                              .change_cause = cor_get_str(revision, HYB_CHANGE_CAUSE),
                              .is_current = is_current(hdpl, revision),
                              .is_last_good = is_last_good(hdpl, revision),
                              .spec = cor_get(revision, "spec"),
                          }));
    return history;
}

static json_t *deployable_good_spec_new(const struct cor_view *view, const json_t *hdpl)
{
    (void)view;
    cor_each (revision, cor_get(hdpl, "status", HYB_HISTORY)) {
        if (!is_last_good(hdpl, revision) || is_current(hdpl, revision))
            continue;
        return spec_with_new(hdpl, revision);
    }
    return NULL;
}

#define DEPLOYABLE_FIELDS COMMON_FIELDS, ("status." HYB_TARGETS), ("status." HYB_ROLLOUT)

static const struct rollout_kind deployables = {
    .type = &resource_deployables,
    .object_watch =
        &(const struct cor_watch){
            .kind = &kind_hybrid_deployable,
            .fields = COR_STRINGS(DEPLOYABLE_FIELDS, "spec", ("status." HYB_HISTORY)),
        },
    .status_watch = &(const struct cor_watch){&kind_hybrid_deployable,
                                              .fields = COR_STRINGS(DEPLOYABLE_FIELDS)},
    .check_crd = check_deployable_crd,
    .has_progressing_target = has_progressing_cluster,
    .stored_rollout_new = deployable_rollout_new,
    .history_new = deployable_history_new,
    .good_spec_new = deployable_good_spec_new,
};

const struct rollout_kind *const rollout_kinds[] = {&yurt_app_sets, &deployables, NULL};
