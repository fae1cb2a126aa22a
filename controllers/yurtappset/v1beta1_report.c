/* The status and Events of a v1beta1 set. The names are OpenYurt's, spaces in reasons included. */
#include "yurtappset/v1beta1.h"

#include "yurtappset/inventory.h"
#include "yurtappset/node_pools.h"
#include "yurtappset/pools.h"
#include "yurtappset/report.h"

#include "meta/values.h"
#include "openyurt/yurtappset.h"
#include "shared/workload.h"

enum {
    /* Any change rewrites all conditions, so none may grow with the number of pools. */
    MOST_NAMED = 10
};

static const char *const failure_events[YAS_PURPOSE_COUNT] = {
    [YAS_RECONCILE] = "Failed UpdateWorkload", [YAS_STAMP] = "Failed UpdateWorkload",
    [YAS_CREATE] = "Failed CreateWorkload",    [YAS_UPDATE] = "Failed UpdateWorkload",
    [YAS_DELETE] = "Failed DeleteWorkload",    [YAS_DELETE_DUPLICATE] = "Failed DeleteWorkload",
};

static const struct yas_tally success_events[] = {
    {YAS_FOR(YAS_CREATE), "Successful CreateWorkload", .verb = "Create"},
    {YAS_FOR(YAS_UPDATE), "Successful UpdateWorkload", .verb = "Update"},
    {YAS_DELETING, "Successful DeleteWorkload", .verb = "Delete"},
    {0},
};

static bool lacks_node_pools(const struct yas_report *report)
{
    return report->refusal && cor_str_equal(report->refusal->reason, YAS_NODE_POOLS_UNAVAILABLE);
}

static void report_unknown_pools(const struct yas_report *report)
{
    struct cor_condition unknown = {"PoolFound", "Unknown", report->refusal->reason,
                                    .message = report->refusal->message};
    if (cor_plan_set_condition(report->plan, unknown))
        cor_plan_announce(report->plan, COR_WARNING, unknown.reason, "%s", unknown.message);
    unknown.type = "AppDispatched";
    cor_plan_set_condition(report->plan, unknown);
}

/* Adds the keys of `names` in order: the first few, and a count of the rest. */
static void add_names(struct cor_buf *message, const json_t *names)
{
    json_auto_t *sorted = cor_sorted_keys_new(names);
    cor_each (name, sorted) {
        if (cor_index_of(name) == MOST_NAMED) {
            cor_buf_printf(message, " and %zu more", cor_len(sorted) - cor_index_of(name));
            return;
        }
        cor_buf_printf(message, "%s%s", cor_index_of(name) ? ", " : ": ", cor_as_str(name));
    }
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
static json_t *spared_new(const struct yas_report *report)
{
    const struct yas_set *set = report->set;
    json_auto_t *by_pool = yas_workloads_by_pool_new(report->view, report->object);
    json_t *spared = cor_object_new();
    cor_each_member (pool, workloads, by_pool) {
        const json_t *serving = yas_serving(workloads, set->kind);
        cor_each (workload, workloads) {
            if (workload != serving && cor_is_kind(workload, set->kind) &&
                !cor_is_deleting(workload) && yas_is_spared(set, workload))
                meta_add_key(spared, cor_name(workload));
        }
    }
    return spared;
}

/* They are named in a condition that is True, so that a restart knows they were announced. */
static void report_duplicates(const struct yas_report *report)
{
    json_auto_t *spared = spared_new(report);
    if (cor_len(spared) == 0)
        return;

    cor_auto_buf message = {0};
    cor_buf_add_str(&message, "left running beside an older workload of the same pool");
    add_names(&message, spared);
    cor_plan_set_condition(report->plan,
                           (struct cor_condition){"AppDeleted", "True", .message = message.data});

    const json_t *object = report->object;
    if (!cor_is(cor_condition_of(object, "AppDeleted"), message.data, "message") ||
        cor_get_int(object, 0, "status", "observedGeneration") != cor_generation(object))
        cor_plan_announce(report->plan, COR_WARNING, "DuplicateWorkload", "%s", message.data);
}

static void report_writes(const struct yas_report *report)
{
    unsigned changed = yas_report_writes(report, "AppDispatched", "CreateWorkloadError",
                                         YAS_PREPARING | YAS_FOR(YAS_CREATE));
    if (!report->leaves_updates) {
        changed |=
            yas_report_writes(report, "AppUpdated", "UpdateWorkloadError",
                              YAS_PREPARING | YAS_FOR(YAS_UPDATE) | YAS_FOR(YAS_KEEP_HISTORY));
        changed |= yas_report_writes(report, "AppDeleted", "DeleteWorkloadError", YAS_DELETING);
    }
    yas_announce_failures(report, changed, failure_events);

    if (report->set && !report->leaves_updates && !yas_has_failed(report, YAS_DELETING))
        report_duplicates(report);
}

static int64_t one_if_ready(const json_t *workload)
{
    return workload_is_ready(workload);
}

static void count_workloads(const struct yas_report *report)
{
    json_t *status = cor_plan_status(report->plan);
    cor_set_int(status, (int64_t)cor_len(report->serving), "totalWorkloads");
    cor_set_int(status, yas_sum(report, one_if_ready), "readyWorkloads");
    cor_set_int(status, (int64_t)report->state->updated, "updatedWorkloads");

    /* OpenYurt's CRD has no room for counts of pods. */
    if (cor_view_keeps_status_field(report->view, &kind_yurt_app_set, "replicas"))
        cor_set_int(status, yas_sum(report, workload_replicas), "replicas");
    if (cor_view_keeps_status_field(report->view, &kind_yurt_app_set, "readyReplicas"))
        cor_set_int(status, yas_sum(report, workload_ready_replicas), "readyReplicas");
}

static bool is_every_pool_ready(const struct yas_report *report)
{
    size_t ready = 0;
    cor_each (workload, report->serving)
        ready += cor_has(report->set->pools, yas_pool_of(workload)) && workload_is_ready(workload);
    return ready == cor_len(report->set->pools);
}

static void report_ready(const struct yas_report *report)
{
    struct cor_condition ready = {"AppReady", "False", .reason = "NotAllWorkloadsReady"};
    if (cor_len(report->serving) == 0)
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

void yas_report_v1beta1(const struct yas_report *report)
{
    yas_forget(report, COR_STRINGS("PoolProvisioned", "PoolUpdated", "PoolFailure", "Supported"),
               COR_STRINGS("templateType", "poolReplicas", "workloadSummary"));
    count_workloads(report);
    yas_report_tallies(report, success_events);

    if (report->set)
        report_found(report);
    if (lacks_node_pools(report))
        report_unknown_pools(report);
    else
        report_writes(report);
    report_ready(report);
}
