/* The status and Events of a v1alpha1 set. Field names, types and reasons are OpenYurt's. */
#include "yurtappset/v1alpha1.h"

#include "yurtappset/inventory.h"
#include "yurtappset/report.h"

#include "apps/workload.h"
#include "openyurt/yurtappset.h"

enum condition {
    PROVISIONED = 1 << 0,
    UPDATED = 1 << 1,
};

/* Where a failure shows. One that keeps the pass from reaching the pools fails both conditions. */
static const struct {
    unsigned conditions;
    const char *reason;
    const char *event;
} failures[] = {
    [YAS_RECONCILE] = {PROVISIONED | UPDATED, "Error", "FailedUpdatePool"},
    [YAS_REFUSE_SPEC] = {PROVISIONED, "InvalidSpec", "InvalidSpec"},
    [YAS_REFUSE_SELECTOR] = {PROVISIONED, "SelectorChanged", "SelectorChanged"},
    [YAS_REFUSE_OVERRIDER] = {PROVISIONED, "OverriderUnsupported", "OverriderUnsupported"},
    [YAS_RELEASE] = {PROVISIONED | UPDATED, "Error", "FailedFindPools"},
    [YAS_ADOPT] = {PROVISIONED | UPDATED, "Error", "FailedFindPools"},
    [YAS_CREATE_REVISION] = {PROVISIONED | UPDATED, "Error", "FailedRevisionProvision"},
    [YAS_CREATE] = {PROVISIONED, "Error", "FailedUpdatePool"},
    [YAS_UPDATE] = {UPDATED, "Error", "FailedUpdatePool"},
    [YAS_DELETE] = {PROVISIONED, "Error", "FailedUpdatePool"},
    [YAS_DELETE_DUPLICATE] = {PROVISIONED, "Error", "FailedDeleteDuplicatedPools"},
    [YAS_KEEP_HISTORY] = {PROVISIONED, "Error", "FailedRevisionProvision"},
};

_Static_assert(COR_COUNT(failures) == YAS_PURPOSE_COUNT, "every purpose needs a row");

static bool fails(const struct cor_outcome *outcome, unsigned conditions)
{
    return outcome->result == COR_FAILED && (failures[outcome->purpose].conditions & conditions);
}

static char *failure_new(const struct cor_outcome *outcome, const void *which)
{
    return fails(outcome, *(const enum condition *)which) ? yas_failure_new(outcome) : NULL;
}

/* Returns `which` if the condition changed, else 0. */
static unsigned report_condition(const struct cor_view *view, enum condition which,
                                 const char *type, struct cor_plan *plan)
{
    cor_auto_free char *message = cor_view_failures_new(view, failure_new, &which);
    struct cor_condition condition = {type, *message ? "False" : "True", .message = message};
    cor_each_outcome (outcome, view) {
        if (fails(outcome, which))
            condition.reason = failures[outcome->purpose].reason;
    }
    return cor_plan_set_condition(plan, condition) ? which : 0;
}

/* A failure gets an Event when it changes a condition, so retries and restarts add none. */
static void report_failures(const struct cor_view *view, struct cor_plan *plan)
{
    unsigned changed = report_condition(view, PROVISIONED, "PoolProvisioned", plan);
    if (!yas_was_refused(view))
        changed |= report_condition(view, UPDATED, "PoolUpdated", plan);

    cor_each_outcome (outcome, view) {
        if (!fails(outcome, changed))
            continue;
        cor_auto_free char *failure = yas_failure_new(outcome);
        cor_plan_announce(plan, COR_WARNING, failures[outcome->purpose].event, "%s", failure);
    }
}

static void report_successes(const struct cor_view *view, const json_t *object,
                             const struct cor_kind *kind, struct cor_plan *plan)
{
    size_t created = yas_count_done(view, YAS_CREATE, kind);
    if (created)
        cor_plan_event(plan, object, COR_NORMAL, "SuccessfulUpdatePool", "Create %zu Pool (%s)",
                       created, kind->name);

    size_t deleted = yas_count_done(view, YAS_DELETE, kind);
    if (deleted)
        cor_plan_event(plan, object, COR_NORMAL, "SuccessfulUpdatePool", "Delete %zu Pool (%s)",
                       deleted, kind->name);
}

/* The workload that counts in each pool, in name order. */
static json_t *serving_new(const struct cor_view *view, const json_t *object,
                           const struct cor_kind *kind)
{
    json_auto_t *by_pool = yas_workloads_by_pool_new(view, object);
    json_t *serving = cor_array_new();
    cor_each_member (pool, workloads, by_pool) {
        if (kind && yas_serving(workloads, kind))
            cor_list_add(serving, yas_serving(workloads, kind));
    }
    return serving;
}

/* The fields are 32 bits wide, and a sum that outgrew them would get the whole status refused. */
static int64_t add_counts(int64_t a, int64_t b)
{
    return b < INT32_MAX - a ? a + (b > 0 ? b : 0) : INT32_MAX;
}

static void count_replicas(json_t *status, const json_t *serving)
{
    int64_t replicas = 0;
    int64_t ready = 0;
    cor_unset(status, "poolReplicas");
    cor_each (workload, serving) {
        cor_set_int(status, cor_workload_replicas(workload), "poolReplicas", yas_pool_of(workload));
        replicas = add_counts(replicas, cor_workload_replicas(workload));
        ready = add_counts(ready, cor_workload_ready_replicas(workload));
    }
    cor_set_int(status, replicas, "replicas");
    cor_set_int(status, ready, "readyReplicas");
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

void yas_report_v1alpha1(const struct cor_view *view, const json_t *object, struct cor_plan *plan)
{
    const struct cor_kind *kind =
        cor_yurt_template_kind(cor_get(object, "spec", "workloadTemplate"));
    json_auto_t *serving = serving_new(view, object, kind);

    json_t *status = cor_plan_status(plan);
    cor_set_str(status, kind ? kind->name : "", "templateType");
    count_replicas(status, serving);
    if (cor_view_keeps_status_field(view, &cor_kind_yurt_app_set, "workloadSummary"))
        summarize(status, serving);

    report_successes(view, object, &cor_kind_deployment, plan);
    report_successes(view, object, &cor_kind_stateful_set, plan);
    report_failures(view, plan);
    report_trouble(serving, plan);
}
