/* The v1alpha1 shape: pools are written in the set, each with its placement, replicas and patch. */
#include "yurtappset/internal.h"

#include <coracle/patch.h>

#include <string.h>

/* The path in a pod's spec. */
#define REQUIRED_TERMS                                                                             \
    "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution",                  \
        "nodeSelectorTerms"

static const json_t *selector_of(const struct yas_set *set)
{
    return cor_get(set->object, "spec", "selector");
}

static bool read_spec(struct yas_set *set, struct cor_error *err)
{
    if (!yurt_validate_v1alpha1(set->object, err))
        return false;

    set->revision_labels = cor_copy(cor_labels(yurt_template(set->object)));
    cor_each_member (key, value, cor_get(selector_of(set), "matchLabels"))
        set->selector_value = set->selector_value ?: cor_as_str(value);
    set->selector = cor_selector_new(selector_of(set), err);
    return set->selector != NULL;
}

/* OpenYurt's webhook injects an overrider's changes. They are not in the set, so we'd undo them. */
static bool check_no_overrider(const struct yas_set *set, struct cor_error *err)
{
    const char *overrider = cor_get_str_or(set->object, "", "status", "overriderRef");
    if (!*overrider)
        return true;
    cor_fail(err, COR_E_INVALID,
             "YurtAppOverrider '%s' is not supported: move its changes into pool patches, then "
             "clear 'status.overriderRef'",
             overrider);
    return cor_blame(err, "OverriderUnsupported");
}

/*
 * If someone edits the selector so that it misses a workload, we would release that workload and
 * leave it running without an owner. So the set is refused. A workload that someone relabelled to
 * take it out of the set is different: the selector still matches the labels of its pods.
 */
static bool check_selector(const struct cor_view *view, const struct yas_set *set,
                           struct cor_error *err)
{
    yas_each_workload (workload, set->workloads->all) {
        if (workload->is_deleting || workload->is_selected ||
            cor_selector_matches(set->selector, workload_pod_labels(yas_object_of(view, workload))))
            continue;
        cor_fail(err, COR_E_INVALID,
                 "'spec.selector' no longer matches %s '%s': put the selector back, or delete the "
                 "workload",
                 workload->kind->name, workload->name);
        return cor_blame(err, "SelectorChanged");
    }
    return true;
}

const json_t *yas_listed_pools(const json_t *object)
{
    return cor_get(object, "spec", "topology", "pools");
}

json_t *yas_listed_pools_by_name_new(const json_t *object)
{
    json_t *by_name = cor_object_new();
    cor_each (pool, yas_listed_pools(object))
        cor_put(by_name, meta_share(pool), cor_get_str_or(pool, "", "name"));
    return by_name;
}

static bool find_pools(const struct cor_view *view, struct yas_set *set, struct cor_error *err)
{
    set->pools = yas_listed_pools_by_name_new(set->object);
    return check_no_overrider(set, err) && check_selector(view, set, err);
}

/* A node has to satisfy only one term, so the pool's requirements go into every one. */
static void confine_to_nodes(json_t *pod, const json_t *pool_term)
{
    const json_t *expressions = cor_get(pool_term, "matchExpressions");
    const json_t *fields = cor_get(pool_term, "matchFields");
    if (cor_len(expressions) == 0 && cor_len(fields) == 0)
        return; /* No node would satisfy an empty term. */

    json_t *terms = cor_edit_array(pod, REQUIRED_TERMS);
    if (cor_len(terms) == 0)
        cor_push(terms, cor_object_new());
    cor_each_edit (term, terms) {
        cor_append_all(term, expressions, "matchExpressions");
        cor_append_all(term, fields, "matchFields");
    }
}

static void place_in_pool(json_t *workload, const json_t *pool)
{
    json_t *pod = cor_edit_object(workload, "spec", "template", "spec");
    confine_to_nodes(pod, cor_get(pool, "nodeSelectorTerm"));
    cor_append_all(pod, cor_get(pool, "tolerations"), "tolerations");
    cor_set_int(workload, cor_get_int(pool, 0, "replicas"), "spec", "replicas");
}

static void note_patch(json_t *workload, const json_t *patch)
{
    cor_auto_buf text = {0};
    if (patch)
        cor_json_write(&text, patch);
    cor_set_annotation(workload, YURT_PATCH_ANNOTATION, cor_buf_str(&text));
}

static bool has_patch_of(const json_t *workload, const json_t *pool)
{
    const char *text = cor_annotation(workload, YURT_PATCH_ANNOTATION) ?: "";
    if (!*text)
        return !cor_has(pool, "patch");

    struct cor_error err;
    json_auto_t *patch = cor_json_parse(text, strlen(text), &err);
    return patch && cor_equal(patch, cor_get(pool, "patch"));
}

static json_t *draft_new(const struct yas_set *set, const char *pool, const char *revision,
                         struct cor_error *err)
{
    const json_t *patch = cor_get(set->pools, pool, "patch");
    json_auto_t *workload = yas_template_workload_new(set, set->revision_spec);
    cor_set_all(workload, cor_get(selector_of(set), "matchLabels"), "metadata", "labels");
    cor_set_int(workload, yurt_history_limit(set->object), "spec", "revisionHistoryLimit");
    place_in_pool(workload, cor_get(set->pools, pool));
    note_patch(workload, patch);
    yas_set_labels(workload, pool, revision);
    if (!patch)
        return cor_take(&workload);

    json_auto_t *patched = cor_strategic_patched_new(workload, patch, err);
    if (patched && yurt_validate_patched(patched, "patch", err))
        return cor_take(&patched);
    cor_wrap(err, "cannot apply the patch");
    return NULL;
}

static bool is_patched(const struct yas_set *set, const char *pool)
{
    return cor_has(set->pools, pool, "patch");
}

static bool has_equal(const json_t *list, const json_t *wanted)
{
    cor_each (element, list) {
        if (cor_equal(element, wanted))
            return true;
    }
    return false;
}

static bool every_term_requires(const json_t *terms, const char *list, const json_t *requirement)
{
    cor_each (term, terms) {
        if (!has_equal(cor_get(term, list), requirement))
            return false;
    }
    return cor_len(terms) > 0;
}

static bool is_confined(const struct yas_set *set, const char *pool, const json_t *draft)
{
    const json_t *terms = cor_get(draft, "spec", "template", "spec", REQUIRED_TERMS);
    cor_each_member (list, requirements, cor_get(set->pools, pool, "nodeSelectorTerm")) {
        cor_each (requirement, requirements) {
            if (!every_term_requires(terms, list, requirement))
                return false;
        }
    }
    return true;
}

/* The status and Events. Field names, types and reasons are OpenYurt's. */

enum {
    SUMMARY_STEPS = 8
};

static const char *const failure_events[YAS_PURPOSE_COUNT] = {
    [YAS_RECONCILE] = "FailedUpdatePool", [YAS_TAKE_OVER] = "FailedUpdatePool",
    [YAS_CREATE] = "FailedUpdatePool",    [YAS_UPDATE] = "FailedUpdatePool",
    [YAS_DELETE] = "FailedUpdatePool",    [YAS_DELETE_DUPLICATE] = "FailedDeleteDuplicatedPools",
};

static void report_failures(const struct yas_report *report)
{
    unsigned changed = yas_report_writes(report, "PoolProvisioned", "Error", ~YAS_FOR(YAS_UPDATE));
    if (!report->keeps_update_condition)
        changed |=
            yas_report_writes(report, "PoolUpdated", "Error", YAS_PREPARING | YAS_FOR(YAS_UPDATE));
    yas_announce_failures(report, changed, failure_events);
}

static void count_replicas(const struct yas_report *report, json_t *status)
{
    cor_unset(status, "poolReplicas");
    yas_each_pool (pool, report->state) {
        if (pool->is_active)
            cor_set_int(status, pool->status.replicas, "poolReplicas", pool->name);
    }
    cor_set_int(status, yas_total_replicas(report->state), "replicas");
    cor_set_int(status, yas_total_ready_replicas(report->state), "readyReplicas");
}

static json_t *summary_new(const struct yas_pool_state *pool)
{
    json_t *summary = cor_object_new();
    cor_set_str(summary, pool->workload->name, "workloadName");
    cor_set_int(summary, pool->status.replicas, "replicas");
    cor_set_int(summary, pool->status.ready_replicas, "readyReplicas");
    cor_set_str(summary, pool->status.availability, "availableCondition");
    return summary;
}

/* To save memory, a summary that has not changed is shared with the list `stored`. */
static json_t *summaries_new(const struct yas_state *state, const json_t *stored)
{
    json_t *summaries = cor_array_new();
    yas_each_pool (pool, state) {
        if (!pool->is_active)
            continue;
        json_auto_t *summary = summary_new(pool);
        const json_t *earlier = cor_at(stored, cor_len(summaries));
        cor_list_add(summaries, cor_equal(summary, earlier) ? earlier : summary);
    }
    return summaries;
}

static bool is_much_changed(const json_t *before, const json_t *after)
{
    size_t changed = 0;
    cor_each (summary, after)
        changed += !cor_equal(summary, cor_at(before, cor_index_of(summary)));
    return cor_len(before) != cor_len(after) || changed * SUMMARY_STEPS >= cor_len(after);
}

/*
 * A patch replaces a list whole, so writing it for each pool that moves would make a rollout cost
 * the square of their number. While pools are progressing, it is brought up to date in steps.
 */
static void summarize(const struct yas_report *report, json_t *status)
{
    json_auto_t *summaries = summaries_new(report->state, cor_get(status, "workloadSummary"));
    bool is_settled = report->state->tally.in_state[COR_HEALTH_PROGRESSING].count == 0;
    if (is_settled || is_much_changed(cor_get(status, "workloadSummary"), summaries))
        cor_put(status, cor_len(summaries) ? cor_take(&summaries) : NULL, "workloadSummary");
}

static void report_trouble(const struct yas_state *state, struct cor_plan *plan)
{
    yas_each_pool (pool, state) {
        if (!pool->status.trouble)
            continue;
        cor_auto_free char *message =
            cor_format(YAS_POOL_PREFIX "%s", pool->name, pool->status.trouble);
        cor_plan_set_condition(
            plan, (struct cor_condition){"PoolFailure", "True", "Error", .message = message});
        return;
    }
    cor_plan_remove_condition(plan, "PoolFailure");
}

static void report_status(const struct yas_report *report)
{
    yas_remove_from_status(
        report, COR_STRINGS("PoolFound", "AppDispatched", "AppUpdated", "AppDeleted", "AppReady"),
        COR_STRINGS("totalWorkloads", "readyWorkloads", "updatedWorkloads"));

    json_t *status = cor_plan_status(report->plan);
    const struct cor_kind *kind = yurt_workload_kind(report->object);
    cor_set_str(status, kind ? kind->name : "", "templateType");
    count_replicas(report, status);
    if (cor_view_keeps_status_field(report->view, &kind_yurt_app_set, "workloadSummary"))
        summarize(report, status);

    yas_announce_successes(report, YAS_FOR(YAS_CREATE), "SuccessfulUpdatePool", "Create", "Pool");
    yas_announce_successes(report, YAS_FOR(YAS_DELETE), "SuccessfulUpdatePool", "Delete", "Pool");
    report_failures(report);
    report_trouble(report->state, report->plan);
}

const struct yas_shape yas_shape_v1alpha1 = {
    .api_version = "apps.openyurt.io/v1alpha1",
    .revision_key = "workloadTemplate",
    .update_condition = "PoolUpdated",
    .undoes_scaling = true,
    .read = read_spec,
    .find_pools = find_pools,
    .fill_defaults = yurt_default_v1alpha1,
    .has_pool_patch = has_patch_of,
    .draft_new = draft_new,
    .is_patched = is_patched,
    .is_confined = is_confined,
    .report = report_status,
};
