/* The status and Events of a v1alpha1 set. Field names, types and reasons are OpenYurt's. */
#include "yurtappset/v1alpha1.h"

#include "yurtappset/inventory.h"
#include "yurtappset/report.h"

#include "apps/workload.h"
#include "openyurt/yurtappset.h"

static const char *const failure_events[YAS_PURPOSE_COUNT] = {
    [YAS_RECONCILE] = "FailedUpdatePool", [YAS_STAMP] = "FailedUpdatePool",
    [YAS_CREATE] = "FailedUpdatePool",    [YAS_UPDATE] = "FailedUpdatePool",
    [YAS_DELETE] = "FailedUpdatePool",    [YAS_DELETE_DUPLICATE] = "FailedDeleteDuplicatedPools",
};

static const struct yas_tally success_events[] = {
    {YAS_FOR(YAS_CREATE), "SuccessfulUpdatePool", "Create", .unit = "Pool"},
    {YAS_FOR(YAS_DELETE), "SuccessfulUpdatePool", "Delete", .unit = "Pool"},
    {0},
};

static void report_failures(const struct yas_report *report)
{
    unsigned changed = yas_report_writes(report, "PoolProvisioned", "Error", ~YAS_FOR(YAS_UPDATE));
    if (!report->leaves_updates)
        changed |=
            yas_report_writes(report, "PoolUpdated", "Error", YAS_PREPARING | YAS_FOR(YAS_UPDATE));
    yas_announce_failures(report, changed, failure_events);
}

static void count_replicas(const struct yas_report *report, json_t *status)
{
    cor_unset(status, "poolReplicas");
    cor_each (workload, report->serving)
        cor_set_int(status, cor_workload_replicas(workload), "poolReplicas", yas_pool_of(workload));
    cor_set_int(status, yas_sum(report, cor_workload_replicas), "replicas");
    cor_set_int(status, yas_sum(report, cor_workload_ready_replicas), "readyReplicas");
}

static void summarize(json_t *status, const json_t *serving)
{
    cor_unset(status, "workloadSummary");
    cor_each (workload, serving) {
        json_auto_t *summary = cor_object_new();
        cor_set_str(summary, cor_name(workload), "workloadName");
        cor_set_int(summary, cor_workload_replicas(workload), "replicas");
        cor_set_int(summary, cor_workload_ready_replicas(workload), "readyReplicas");
        cor_set_str(summary, cor_workload_availability(workload), "availableCondition");
        cor_push(status, cor_take(&summary), "workloadSummary");
    }
}

static void report_trouble(const json_t *serving, struct cor_plan *plan)
{
    cor_each (workload, serving) {
        const char *trouble = cor_workload_trouble(workload);
        if (!trouble)
            continue;
        cor_auto_free char *message = cor_format("pool '%s': %s", yas_pool_of(workload), trouble);
        cor_plan_set_condition(
            plan, (struct cor_condition){"PoolFailure", "True", "Error", .message = message});
        return;
    }
    cor_plan_remove_condition(plan, "PoolFailure");
}

void yas_report_v1alpha1(const struct yas_report *report)
{
    yas_forget(report,
               COR_STRINGS("PoolFound", "AppDispatched", "AppUpdated", "AppDeleted", "AppReady"),
               COR_STRINGS("totalWorkloads", "readyWorkloads", "updatedWorkloads"));

    json_t *status = cor_plan_status(report->plan);
    cor_set_str(status, report->kind ? report->kind->name : "", "templateType");
    count_replicas(report, status);
    if (cor_view_keeps_status_field(report->view, &cor_kind_yurt_app_set, "workloadSummary"))
        summarize(status, report->serving);

    yas_report_tallies(report, success_events);
    report_failures(report);
    report_trouble(report->serving, report->plan);
}
