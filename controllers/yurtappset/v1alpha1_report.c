/* The status and Events of a v1alpha1 set. Field names, types and reasons are OpenYurt's. */
#include "yurtappset/v1alpha1.h"

#include "yurtappset/inventory.h"
#include "yurtappset/report.h"

#include "openyurt/yurtappset.h"
#include "shared/workload.h"

enum {
    SUMMARY_STEPS = 8
};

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
        cor_set_int(status, workload_replicas(workload), "poolReplicas", yas_pool_of(workload));
    cor_set_int(status, yas_sum(report, workload_replicas), "replicas");
    cor_set_int(status, yas_sum(report, workload_ready_replicas), "readyReplicas");
}

static json_t *summaries_new(const json_t *serving)
{
    json_t *summaries = cor_array_new();
    cor_each (workload, serving) {
        json_t *summary = cor_object_new();
        cor_set_str(summary, cor_name(workload), "workloadName");
        cor_set_int(summary, workload_replicas(workload), "replicas");
        cor_set_int(summary, workload_ready_replicas(workload), "readyReplicas");
        cor_set_str(summary, workload_availability(workload), "availableCondition");
        cor_push(summaries, summary);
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
    json_auto_t *summaries = summaries_new(report->serving);
    bool is_at_rest = report->state->tally.in_state[HEALTH_PROGRESSING].count == 0;
    if (is_at_rest || is_much_changed(cor_get(status, "workloadSummary"), summaries))
        cor_put(status, cor_len(summaries) ? cor_take(&summaries) : NULL, "workloadSummary");
}

static void report_trouble(const json_t *serving, struct cor_plan *plan)
{
    cor_each (workload, serving) {
        const char *trouble = workload_refusal(workload, NULL) ?: workload_stall(workload);
        if (!trouble)
            continue;
        cor_auto_free char *message =
            cor_format(YAS_POOL_PREFIX "%s", yas_pool_of(workload), trouble);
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
    if (cor_view_keeps_status_field(report->view, &kind_yurt_app_set, "workloadSummary"))
        summarize(report, status);

    yas_report_tallies(report, success_events);
    report_failures(report);
    report_trouble(report->serving, report->plan);
}
