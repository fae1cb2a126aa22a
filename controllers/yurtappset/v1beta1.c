/* The v1beta1 shape: pools are NodePools, and tweaks vary the template between them. */
#include "yurtappset/internal.h"

#include <coracle/names.h>

/* Choosing NodePools. */

static bool node_pool_exists(const struct cor_view *view, const char *name)
{
    return cor_view_has(view, &kind_node_pool, (struct cor_key){"", name});
}

/* Fails unless the view has every NodePool. */
static bool check_node_pools(const struct cor_view *view, struct cor_error *err)
{
    enum cor_kind_state state = cor_view_state(view, &kind_node_pool);
    if (state == COR_KIND_SYNCED)
        return true;
    if (state == COR_KIND_UNSERVED)
        cor_fail(err, COR_E_NOT_FOUND, "cannot list NodePools: the CRD '%s.%s' is not installed",
                 kind_node_pool.plural, kind_node_pool.group);
    else
        cor_fail(err, COR_E_UNAVAILABLE,
                 "cannot list NodePools: the server refuses or fails to; Coracle's log says why");
    return cor_blame(err, YAS_NODE_POOLS_UNAVAILABLE);
}

/*
 * The NodePools that a set's spec or a tweak names in `pools`, or matches by `nodepoolSelector`,
 * which must be well formed. It is a mapping from their names to empty lists.
 */
static json_t *selected_pools_new(const struct cor_view *view, const json_t *spec_or_tweak)
{
    json_t *selected = cor_object_new();
    cor_each (entry, cor_get(spec_or_tweak, "pools")) {
        const char *name = cor_as_str(entry);
        if (name && node_pool_exists(view, name))
            cor_put(selected, cor_array_new(), name);
    }

    struct cor_error err;
    cor_auto(cor_selector) selector =
        cor_selector_new(cor_get(spec_or_tweak, "nodepoolSelector"), &err);
    cor_each (name, cor_view_select_names(view, &kind_node_pool, "", selector))
        cor_put(selected, cor_array_new(), cor_as_str(name));
    return selected;
}

/* Reading the set, and drafting its workloads. */

static bool read_spec(struct yas_set *set, struct cor_error *err)
{
    if (!yurt_validate_v1beta1(set->object, err))
        return false;

    set->selector_value = cor_name(set->object);
    set->revision_labels = cor_copy(cor_labels(set->object)) ?: cor_object_new();
    cor_set_str(set->revision_labels, set->selector_value, YURT_SET_LABEL);

    json_auto_t *selector = cor_object_new();
    cor_set_str(selector, set->selector_value, "matchLabels", YURT_SET_LABEL);
    set->selector = cor_selector_new(selector, err);
    return set->selector || cor_wrap(err, "'metadata.name' cannot be the value of a label");
}

/* Each pool is described by the indexes of the tweaks that apply to it, in order. */
static bool find_pools(const struct cor_view *view, struct yas_set *set, struct cor_error *err)
{
    if (!check_node_pools(view, err))
        return false;

    const json_t *spec = cor_get(set->object, "spec");
    bool asks_for_some = cor_len(cor_get(spec, "pools")) > 0 || cor_has(spec, "nodepoolSelector");
    set->pools = selected_pools_new(view, spec);
    set->has_no_targets = asks_for_some && cor_len(set->pools) == 0;
    cor_each (tweak, cor_get(set->revision_spec, "workloadTweaks")) {
        json_auto_t *selected = selected_pools_new(view, tweak);
        cor_each_member (pool, unused, selected) {
            if (cor_has(set->pools, pool))
                cor_push(set->pools, cor_int_new((int64_t)cor_index_of(tweak)), pool);
        }
    }
    return true;
}

/* It dates from when the set had the other shape, and gets the set's label with its next update. */
static bool was_made_as_v1alpha1(const json_t *workload)
{
    return cor_annotation(workload, YURT_PATCH_ANNOTATION) &&
           !cor_annotation(workload, YURT_NODE_POOL_ANNOTATION);
}

static json_t *untweaked_new(const struct yas_set *set, const char *pool, const char *revision)
{
    json_t *workload =
        yas_template_workload_new(set, cor_get(set->revision_spec, "workloadTemplate"));
    cor_set_label(workload, YURT_SET_LABEL, cor_name(set->object));
    cor_set_annotation(workload, YURT_NODE_POOL_ANNOTATION, pool);

    json_t *pod = cor_edit_object(workload, "spec", "template");
    cor_set_str(pod, pool, "spec", "nodeSelector", YURT_NODE_LABEL);

    /* OpenYurt does this for StatefulSets only, and existing selectors may rely on it. */
    if (cor_kind_equal(set->kind, &kind_stateful_set))
        cor_set_all(pod, cor_labels(yurt_template(set->object)), "metadata", "labels");
    yas_set_labels(workload, pool, revision);
    return workload;
}

static json_t *draft_new(const struct yas_set *set, const char *pool, const char *revision,
                         struct cor_error *err)
{
    if (!cor_is_label_value(pool)) {
        cor_fail(err, COR_E_INVALID, "the name must be a label's value, of at most 63 bytes");
        return NULL;
    }

    json_auto_t *workload = untweaked_new(set, pool, revision);
    if (!yas_apply_tweaks(&workload, set, pool, err))
        return NULL;
    cor_set_label(workload, YURT_SET_LABEL, cor_name(set->object));
    return cor_take(&workload);
}

static bool is_confined(const struct yas_set *set, const char *pool, const json_t *draft)
{
    (void)set;
    return cor_is(draft, pool, "spec", "template", "spec", "nodeSelector", YURT_NODE_LABEL);
}

static void check_pool_names(const struct cor_view *view, const json_t *spec_or_tweak,
                             const char *path, json_t *warnings)
{
    cor_each (entry, cor_get(spec_or_tweak, "pools")) {
        const char *name = cor_as_str(entry);
        if (name && !node_pool_exists(view, name))
            yas_warn(warnings, "UnknownPool", "'%s.pools[%zu]' names no NodePool: '%s'", path,
                     cor_index_of(entry), name);
    }
}

static void check_container_names(const struct yas_set *set, const json_t *tweak, const char *path,
                                  json_t *warnings)
{
    const json_t *pod = cor_get(yurt_template(set->object), "spec", "template", "spec");
    cor_each (image, cor_get(tweak, "tweaks", "containerImages")) {
        const char *name = cor_get_str(image, "name");
        if (!cor_find(cor_get(pod, "containers"), "name", name) &&
            !cor_find(cor_get(pod, "initContainers"), "name", name))
            yas_warn(warnings, "UnknownContainer",
                     "'%s.tweaks.containerImages[%zu]' names no container of the template: '%s'",
                     path, cor_index_of(image), name);
    }
}

static void check_names(const struct cor_view *view, const struct yas_set *set, json_t *warnings)
{
    if (!set->has_no_targets)
        check_pool_names(view, cor_get(set->object, "spec"), "spec", warnings);
    cor_each (tweak, cor_get(set->revision_spec, "workloadTweaks")) {
        cor_auto_free char *path =
            cor_format("spec.workload.workloadTweaks[%zu]", cor_index_of(tweak));
        check_pool_names(view, tweak, path, warnings);
        check_container_names(set, tweak, path, warnings);
    }
}

/* The status and Events. The names are OpenYurt's, spaces in reasons included. */

enum {
    /* A patch replaces the whole list of conditions, so none may grow with the number of pools. */
    MAX_NAMES_SHOWN = 10
};

static const char *const failure_events[YAS_PURPOSE_COUNT] = {
    [YAS_RECONCILE] = "Failed UpdateWorkload", [YAS_TAKE_OVER] = "Failed UpdateWorkload",
    [YAS_CREATE] = "Failed CreateWorkload",    [YAS_UPDATE] = "Failed UpdateWorkload",
    [YAS_DELETE] = "Failed DeleteWorkload",    [YAS_DELETE_DUPLICATE] = "Failed DeleteWorkload",
};

static void report_unknown_pools(const struct yas_report *report)
{
    struct cor_condition unknown = {"PoolFound", "Unknown", report->refusal->reason,
                                    .message = report->refusal->message};
    if (cor_plan_set_condition(report->plan, unknown))
        cor_plan_announce(report->plan, COR_WARNING, unknown.reason, "%s", unknown.message);
    unknown.type = "AppDispatched";
    cor_plan_set_condition(report->plan, unknown);
}

/* Adds ": " and the keys of `names` in order, if there are any. */
static void add_names(struct cor_buf *message, const json_t *names)
{
    auto_shortlist list = {.limit = MAX_NAMES_SHOWN};
    json_auto_t *sorted = cor_sorted_keys_new(names);
    cor_each (name, sorted)
        shortlist_add(&list, cor_as_str(name), NULL);
    cor_buf_add_str(message, list.count > 0 ? ": " : "");
    shortlist_write(message, &list);
}

static char *found_message_new(const struct yas_set *set)
{
    json_auto_t *missing = cor_object_new();
    cor_each (name, cor_get(set->object, "spec", "pools")) {
        if (cor_as_str(name) && !cor_has(set->pools, cor_as_str(name)))
            meta_add_key(missing, cor_as_str(name));
    }

    struct cor_buf message = {0};
    size_t count = cor_len(set->pools);
    cor_buf_printf(&message, "found %zu NodePool%s", count, count == 1 ? "" : "s");
    add_names(&message, set->pools);
    if (cor_len(missing))
        cor_buf_add_str(&message, "; named but missing");
    add_names(&message, missing);
    return cor_buf_take(&message);
}

static void report_found(const struct yas_report *report)
{
    bool has_pools = cor_len(report->set->pools) > 0;
    cor_auto_free char *message = found_message_new(report->set);
    struct cor_condition found = {"PoolFound", has_pools ? "True" : "False",
                                  has_pools ? "FindPools" : "NoFindPools", .message = message};
    cor_plan_set_condition(report->plan, found);
    if (!has_pools && !meta_condition_is(report->object, found.type, "False"))
        cor_plan_announce(report->plan, COR_WARNING, found.reason, "%s", message);
}

/* The names of the duplicates that are left running, as the keys of a mapping. */
static json_t *kept_duplicates_new(const struct yas_report *report)
{
    const struct yas_set *set = report->set;
    json_t *kept = cor_object_new();
    yas_each_workload (workload, set->workloads->by_pool) {
        if (workload->kind == set->kind && !workload->is_active && !workload->is_deleting &&
            yas_keeps_duplicate(set, workload))
            meta_add_key(kept, workload->name);
    }
    return kept;
}

/* Their names go into the condition AppDeleted, so that after a restart we send no second Event. */
static void report_duplicates(const struct yas_report *report)
{
    json_auto_t *kept = kept_duplicates_new(report);
    if (cor_len(kept) == 0)
        return;

    cor_auto_buf message = {0};
    cor_buf_add_str(&message, "left running beside an older workload of the same pool");
    add_names(&message, kept);
    cor_plan_set_condition(report->plan,
                           (struct cor_condition){"AppDeleted", "True", .message = message.data});

    const json_t *object = report->object;
    if (!cor_is(cor_condition_of(object, "AppDeleted"), message.data, "message") ||
        !yas_is_observed(object))
        cor_plan_announce(report->plan, COR_WARNING, "DuplicateWorkload", "%s", message.data);
}

static void report_writes(const struct yas_report *report)
{
    unsigned changed = yas_report_writes(report, "AppDispatched", "CreateWorkloadError",
                                         YAS_PREPARING | YAS_FOR(YAS_CREATE));
    if (!report->keeps_update_condition) {
        changed |=
            yas_report_writes(report, "AppUpdated", "UpdateWorkloadError",
                              YAS_PREPARING | YAS_FOR(YAS_UPDATE) | YAS_FOR(YAS_KEEP_HISTORY));
        changed |= yas_report_writes(report, "AppDeleted", "DeleteWorkloadError", YAS_DELETING);
    }
    yas_announce_failures(report, changed, failure_events);

    if (report->set && !report->keeps_update_condition && !yas_has_failed(report, YAS_DELETING))
        report_duplicates(report);
}

static int64_t count_ready_workloads(const struct yas_state *state)
{
    int64_t ready = 0;
    yas_each_pool (pool, state)
        ready += pool->status.is_ready;
    return ready;
}

static void count_workloads(const struct yas_report *report)
{
    json_t *status = cor_plan_status(report->plan);
    cor_set_int(status, (int64_t)report->state->active, "totalWorkloads");
    cor_set_int(status, count_ready_workloads(report->state), "readyWorkloads");
    cor_set_int(status, (int64_t)report->state->updated, "updatedWorkloads");

    /* OpenYurt's CRD has no room for counts of pods. */
    if (cor_view_keeps_status_field(report->view, &kind_yurt_app_set, "replicas"))
        cor_set_int(status, yas_total_replicas(report->state), "replicas");
    if (cor_view_keeps_status_field(report->view, &kind_yurt_app_set, "readyReplicas"))
        cor_set_int(status, yas_total_ready_replicas(report->state), "readyReplicas");
}

static bool is_every_pool_ready(const struct yas_report *report)
{
    size_t ready = 0;
    yas_each_pool (pool, report->state)
        ready += pool->status.is_ready && cor_has(report->set->pools, pool->name);
    return ready == cor_len(report->set->pools);
}

static void report_ready(const struct yas_report *report)
{
    struct cor_condition ready = {"AppReady", "False", .reason = "NotAllWorkloadsReady"};
    if (report->state->active == 0)
        ready.reason = "NoWorkloadFound";
    else if (!report->set)
        ready = (struct cor_condition){"AppReady", "Unknown",
                                       .reason = report->refusal ? report->refusal->reason : NULL};
    else if (is_every_pool_ready(report))
        ready = (struct cor_condition){"AppReady", "True", .reason = "AllWorkloadsReady"};
    if (!cor_str_equal(ready.status, "True"))
        ready.message = report->state->message;
    cor_plan_set_condition(report->plan, ready);
}

static void report_status(const struct yas_report *report)
{
    yas_remove_from_status(
        report, COR_STRINGS("PoolProvisioned", "PoolUpdated", "PoolFailure", "Supported"),
        COR_STRINGS("templateType", "poolReplicas", "workloadSummary"));
    count_workloads(report);
    yas_announce_successes(report, YAS_FOR(YAS_CREATE), "Successful CreateWorkload", "Create",
                           NULL);

    /*
     * Events are rate-limited for each object, and one for each batch of pools would crowd out
     * those of the rollout's stages.
     */
    if (!rollout_is_staged(report->object))
        yas_announce_successes(report, YAS_FOR(YAS_UPDATE), "Successful UpdateWorkload", "Update",
                               NULL);
    yas_announce_successes(report, YAS_DELETING, "Successful DeleteWorkload", "Delete", NULL);

    if (report->set)
        report_found(report);
    if (report->refusal && cor_str_equal(report->refusal->reason, YAS_NODE_POOLS_UNAVAILABLE))
        report_unknown_pools(report);
    else
        report_writes(report);
    report_ready(report);
}

const struct yas_shape yas_shape_v1beta1 = {
    .api_version = "apps.openyurt.io/v1beta1",
    .revision_key = "workload",
    .update_condition = "AppUpdated",
    .keeps_old_duplicates = true,
    .read = read_spec,
    .find_pools = find_pools,
    .inherits = was_made_as_v1alpha1,
    .draft_new = draft_new,
    .is_patched = yas_has_patches,
    .is_confined = is_confined,
    .check_names = check_names,
    .report = report_status,
};
