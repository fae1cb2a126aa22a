/* Sets as they are seen between two reconciles: by a metrics scrape, `get` and `describe`. */
#include "yurtappset/internal.h"

#include "shared/rollout/observe.h"

#include <string.h>

/* A set's state now. Only its status knows which of the controller's writes were refused. */

/* `message` reads "pool 'a': <cause>; pool 'b': <cause>". */
static void add_pool_failures(json_t *failures, const char *message)
{
    static const char start[] = "pool '";
    for (const char *at = strstr(message, start); at;) {
        const char *name = at + strlen(start);
        const char *name_end = strstr(name, "': ");
        if (!name_end)
            return;
        const char *cause = name_end + strlen("': ");
        const char *next = strstr(cause, "; pool '");
        cor_auto_free char *pool = cor_format("%.*s", (int)(name_end - name), name);
        cor_put(failures, cor_strn_new(cause, next ? (size_t)(next - cause) : strlen(cause)), pool);
        at = next ? next + strlen("; ") : NULL;
    }
}

static json_t *stored_pool_failures_new(const json_t *object)
{
    json_t *failures = cor_object_new();
    if (!yas_is_observed(object) || !meta_condition_is(object, "Stalled", "True"))
        return failures;
    for (const char *const *type = COR_STRINGS("PoolProvisioned", "PoolUpdated", "AppDispatched",
                                               "AppUpdated", "AppDeleted");
         *type; type++)
        add_pool_failures(failures, cor_get_str_or(cor_condition_of(object, *type), "", "message"));
    return failures;
}

static struct cor_kstatus_cause stored_failure(const json_t *object)
{
    const json_t *stalled = cor_condition_of(object, "Stalled");
    if (!yas_is_observed(object) || !cor_is(stalled, YAS_WRITE_REJECTED, "reason"))
        return (struct cor_kstatus_cause){0};
    return (struct cor_kstatus_cause){YAS_WRITE_REJECTED, cor_get_str_or(stalled, "", "message")};
}

static const char *target_name(const struct cor_view *view, const json_t *object,
                               const struct yas_set *set)
{
    if (set && !yas_is_observed(object))
        return meta_nonempty(cor_name(yas_target_revision(view, set)));
    return meta_get_nonempty(object, "status", "currentRevision");
}

/* A user may not be allowed to list NodePools, or have left them out of a dump. */
static bool are_node_pools_hidden(const struct cor_view *view, const json_t *object)
{
    return yas_is_observed(object) && meta_condition_is(object, "PoolFound", "True") &&
           (!cor_view_shows(view, &kind_node_pool) ||
            cor_view_count(view, &kind_node_pool, &cor_index_namespace, "", "") == 0);
}

/* Without NodePools, only the status tells how many workloads there are to judge. */
static bool check_workloads_are_seen(const struct cor_view *view, const json_t *object,
                                     struct cor_error *err)
{
    cor_auto(yas_workloads) workloads = yas_workloads_new(view, object, NULL);
    long long seen = 0;
    yas_each_workload (workload, workloads->by_pool)
        seen += yas_is_active(workload, yurt_workload_kind(object));
    long long total = cor_get_int(object, 0, "status", "totalWorkloads");
    if (seen < total)
        cor_fail(err, COR_E_UNAVAILABLE,
                 "cannot see any NodePool, nor %lld of the set's %lld workloads", total - seen,
                 total);
    else if (seen == 0)
        cor_fail(err, COR_E_UNAVAILABLE, "cannot see any NodePool, and the set has no workload");
    else
        return true;
    return cor_blame(err, YAS_NODE_POOLS_UNAVAILABLE);
}

/* `*set` must be NULL. It gets the set as the reconciler would read it, unless that fails. */
static struct yas_state *current_state_new(const struct cor_view *view, const json_t *object,
                                           bool trusts_labels, struct yas_set **set)
{
    json_auto_t *pool_failures = stored_pool_failures_new(object);
    struct yas_result result = {
        .failure = stored_failure(object),
        .pool_failures = pool_failures,
        .rolled_out = yas_is_observed(object) ? cor_condition_of(object, ROLLOUT_CONDITION) : NULL,
        .trusts_labels = trusts_labels,
    };

    struct cor_error err;
    bool is_refused;
    if (are_node_pools_hidden(view, object)) {
        is_refused = !result.failure.reason && !check_workloads_are_seen(view, object, &err);
    } else {
        *set = yas_set_new(view, object, &err);
        is_refused = !*set;
    }
    if (is_refused) {
        result.failure = (struct cor_kstatus_cause){err.reason, err.message};
        result.failure_is_transient = !cor_needs_help(err.code);
    }
    result.set = *set;
    result.revision = target_name(view, object, *set);
    return yas_state_new(view, object, &result);
}

/* Metrics. */

#define SET_LABELS "namespace", "yurtappset"

static const struct cor_metric health_metric = {
    .name = "coracle_yurtappset_health",
    .help = "1, for the health that the set is in, and the reason of its condition Ready.",
    .labels = COR_STRINGS(SET_LABELS, "health", "reason"),
};

static const struct cor_metric pools_metric = {
    .name = "coracle_yurtappset_pools",
    .help = "Pools of the set, by their health.",
    .labels = COR_STRINGS(SET_LABELS, "health"),
};

static const struct cor_metric drifted_metric = {
    .name = "coracle_yurtappset_drifted_pools",
    .help = "Pools of the set whose pod template was edited by hand.",
    .labels = COR_STRINGS(SET_LABELS),
};

static void measure(const struct cor_view *view, struct cor_key key, json_t *totals,
                    struct cor_page *page)
{
    (void)totals;
    const json_t *object = cor_view_get(view, &kind_yurt_app_set, key);
    if (!object || cor_is_deleting(object))
        return;

    cor_auto(yas_set) set = NULL;
    cor_auto(yas_state) state = current_state_new(view, object, true, &set);
    cor_page_gauge(page, &health_metric,
                   COR_STRINGS(key.ns, key.name, cor_health_state_name(state->kstatus.state),
                               state->kstatus.ready.reason),
                   1);
    for (enum cor_health_state each = 0; each <= COR_HEALTH_FAILED; each++)
        cor_page_gauge(page, &pools_metric,
                       COR_STRINGS(key.ns, key.name, cor_health_state_name(each)),
                       (double)state->tally.in_state[each].count);
    cor_page_gauge(page, &drifted_metric, COR_STRINGS(key.ns, key.name),
                   (double)state->drifted.count);

    json_auto_t *rollout = yas_stored_rollout_new(view, object);
    rollout_measure(object, rollout, page);
}

const struct cor_meter yas_meter = {.measure = measure};

/* Records. */

/* The number is 0 if that revision is not in view. */
static void set_revision(json_t *record, const struct cor_view *view, const json_t *object,
                         const char *name)
{
    struct cor_key key = {cor_namespace(object), name ?: ""};
    const json_t *revision = cor_view_get(view, &cor_kind_controller_revision, key);
    cor_set_str(record, key.name, "revision");
    cor_set_int(record, yas_revision_number(revision), "revision_number");
}

static json_t *pool_record_new(const struct cor_view *view, const json_t *object,
                               const struct yas_pool_state *pool)
{
    cor_auto(cor_view) scope = cor_view_scope_new(view);
    const json_t *workload = yas_object_of(scope, pool->workload);
    json_t *record = cor_object_new();
    cor_set_str(record, pool->name, "name");
    cor_set_str(record, cor_name(workload), "workload");
    set_revision(record, view, object, cor_label(workload, YURT_REVISION_LABEL));
    json_t *images = cor_edit_array(record, "images");
    cor_each (container, cor_get(workload, "spec", "template", "spec", "containers"))
        cor_push(images, cor_str_new(cor_get_str_or(container, "", "image")));
    cor_set_int(record, workload ? workload_replicas(workload) : 0, "replicas");
    cor_set_int(record, workload_ready_replicas(workload), "ready_replicas");
    cor_set_bool(record, pool->is_updated, "updated");
    cor_set_str(record, pool->drift ?: "", "drift");
    cor_set_str(record, cor_health_state_name(pool->health.state), "health");
    cor_set_str(record, pool->health.cause, "cause");
    return record;
}

static json_t *record_new(const struct cor_view *view, const json_t *object)
{
    cor_auto(yas_set) set = NULL;
    cor_auto(yas_state) state = current_state_new(view, object, false, &set);
    const struct cor_kind *kind = yurt_workload_kind(object);

    json_t *record = cor_object_new();
    cor_set_str(record, cor_namespace(object), "namespace");
    cor_set_str(record, cor_name(object), "name");
    cor_set_str(record, yurt_is_v1beta1(object) ? "v1beta1" : "v1alpha1", "shape");
    cor_set_str(record, kind ? kind->name : "", "workload_kind");
    cor_set_bool(record, yas_is_observed(object), "observed");
    cor_set_bool(record, cor_is(cor_annotations(object), "true", COR_SUSPEND_ANNOTATION),
                 "suspended");
    set_revision(record, view, object, target_name(view, object, set));
    cor_set_str(record, cor_health_state_name(state->kstatus.state), "health");
    cor_set_str(record, state->kstatus.ready.reason, "reason");
    cor_set_str(record, state->message, "message");
    cor_set_int(record, (int64_t)state->len, "total_pools");
    cor_set_int(record, (int64_t)state->tally.in_state[COR_HEALTH_HEALTHY].count, "healthy_pools");
    cor_set_int(record, (int64_t)state->updated, "updated_pools");
    cor_set_int(record, (int64_t)state->drifted.count, "drifted_pools");
    cor_put(record, set ? yas_warnings_new(view, set, state) : cor_array_new(), "warnings");

    json_auto_t *rollout = yas_stored_rollout_new(view, object);
    cor_put(record, rollout_record_new(object, rollout), "rollout");

    json_t *pools = cor_edit_array(record, "pools");
    yas_each_pool (pool, state)
        cor_push(pools, pool_record_new(view, object, pool));
    return record;
}

json_t *yas_records_new(const struct cor_view *view)
{
    json_auto_t *in_use = cor_object_new();
    cor_view_index_values(view, &kind_yurt_app_set, &cor_index_namespace, in_use);
    json_auto_t *namespaces = cor_sorted_keys_new(in_use);

    json_t *records = cor_array_new();
    cor_each (ns, namespaces) {
        cor_each (object, cor_view_find(view, &kind_yurt_app_set, &cor_index_namespace,
                                        cor_as_str(ns), "")) {
            cor_auto(cor_view) scope = cor_view_scope_new(view);
            cor_push(records, record_new(scope, object));
        }
    }
    return records;
}
