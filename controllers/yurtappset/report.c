#include "yurtappset/report.h"

#include "yurtappset/health_report.h"
#include "yurtappset/inventory.h"
#include "yurtappset/revisions.h"
#include "yurtappset/takeover.h"
#include "yurtappset/warnings.h"

#include "builtin/kinds.h"
#include "meta/values.h"
#include "openyurt/yurtappset.h"

#include <string.h>

static const char *const common_events[YAS_PURPOSE_COUNT] = {
    [YAS_RELEASE] = "FailedFindPools",
    [YAS_ADOPT] = "FailedFindPools",
    [YAS_CREATE_REVISION] = "FailedRevisionProvision",
    [YAS_KEEP_HISTORY] = "FailedRevisionProvision",
};

static bool is_for(const struct cor_outcome *outcome, unsigned purposes)
{
    return YAS_FOR(outcome->purpose) & purposes;
}

static bool has_failed_for(const struct cor_outcome *outcome, unsigned purposes)
{
    return outcome->result == COR_FAILED && is_for(outcome, purposes);
}

char *yas_pool_of_outcome_new(const struct cor_outcome *outcome)
{
    return cor_format("%.*s", (int)strcspn(outcome->group, "/"), outcome->group);
}

const char *yas_cause_of(const struct cor_outcome *outcome)
{
    cor_auto_free char *prefix = cor_format(YAS_POOL_PREFIX, outcome->group);
    size_t len = strlen(prefix);
    return outcome->message + (strncmp(outcome->message, prefix, len) == 0 ? len : 0);
}

/* A failure in words that name its pool, if it has one. */
static char *failure_new(const struct cor_outcome *outcome, const void *purposes)
{
    if (!has_failed_for(outcome, *(const unsigned *)purposes))
        return NULL;

    if (!is_for(outcome, YAS_FOR_A_POOL))
        return cor_str_copy(outcome->message);
    cor_auto_free char *pool = yas_pool_of_outcome_new(outcome);
    return cor_format(YAS_POOL_PREFIX "%s", pool, yas_cause_of(outcome));
}

unsigned yas_report_writes(const struct yas_report *report, const char *type, const char *reason,
                           unsigned purposes)
{
    cor_auto_free char *message = cor_view_failures_new(report->view, failure_new, &purposes);
    struct cor_condition condition = {type, .status = "True"};
    if (*message)
        condition = (struct cor_condition){
            type, "False", report->refusal ? report->refusal->reason : reason, .message = message};
    return cor_plan_set_condition(report->plan, condition) ? purposes : 0;
}

void yas_announce_failures(const struct yas_report *report, unsigned purposes,
                           const char *const events[YAS_PURPOSE_COUNT])
{
    cor_each_outcome (outcome, report->view) {
        cor_auto_free char *failure = failure_new(outcome, &purposes);
        const char *event = events[outcome->purpose] ?: common_events[outcome->purpose];
        if (failure)
            cor_plan_announce(report->plan, COR_WARNING, event ?: outcome->reason, "%s", failure);
    }
}

bool yas_has_failed(const struct yas_report *report, unsigned purposes)
{
    cor_each_outcome (outcome, report->view) {
        if (has_failed_for(outcome, purposes))
            return true;
    }
    return false;
}

static void report_tally(const struct yas_report *report, const struct yas_tally *tally,
                         const struct cor_kind *kind)
{
    size_t count = 0;
    cor_each_outcome (outcome, report->view) {
        count += is_for(outcome, tally->purposes) && outcome->result == COR_DONE &&
                 cor_kind_equal(outcome->kind, kind);
    }
    if (count == 0)
        return;

    cor_auto_free char *what =
        tally->unit ? cor_format("%s (%s)", tally->unit, kind->name) : cor_str_copy(kind->name);
    cor_plan_event(report->plan, report->object, COR_NORMAL, tally->reason, "%s %zu %s",
                   tally->verb, count, what);
}

void yas_report_tallies(const struct yas_report *report, const struct yas_tally *tallies)
{
    for (; tallies->purposes; tallies++) {
        report_tally(report, tallies, &kind_deployment);
        report_tally(report, tallies, &kind_stateful_set);
    }
}

/* A sum that outgrew its field would get the whole status refused. */
int64_t yas_sum(const struct yas_report *report, int64_t (*count)(const json_t *workload))
{
    int64_t sum = 0;
    cor_each (workload, report->serving) {
        int64_t more = count(workload) > 0 ? count(workload) : 0;
        sum = more < INT32_MAX - sum ? sum + more : INT32_MAX;
    }
    return sum;
}

void yas_forget(const struct yas_report *report, const char *const *conditions,
                const char *const *fields)
{
    for (; *conditions; conditions++)
        cor_plan_remove_condition(report->plan, *conditions);
    for (; *fields; fields++)
        cor_unset(cor_plan_status(report->plan), *fields);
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

static void report_progress(const struct yas_report *report)
{
    json_t *status = cor_plan_status(report->plan);
    cor_set_int(status, cor_generation(report->object), "observedGeneration");

    const json_t *target = report->set ? yas_target_revision(report->view, report->set) : NULL;
    if (!target)
        return;
    cor_set_str(status, cor_name(target), "currentRevision");
    cor_set_int(status, yas_collision_count(report->view, report->set, target), "collisionCount");
}

/* A pass that stops short of the pools has no outcomes but those of the step it stopped at. */
static bool stopped_at(const struct cor_view *view, unsigned purposes)
{
    const struct cor_outcome *first = cor_view_outcome(view, 0);
    return first && is_for(first, purposes);
}

void yas_report_pass(const struct cor_view *view, const json_t *object, struct cor_plan *plan)
{
    if (report_releases(view, object, plan))
        return; /* The pools are still to do, in the pass that those writes have asked for. */

    bool was_refused = stopped_at(view, YAS_FOR(YAS_REFUSE));
    bool keeps_evidence = stopped_at(view, YAS_PREPARING) && yas_awaits_takeover(view, object);

    struct cor_error err;
    cor_auto(yas_set) set = was_refused ? NULL : yas_set_new(view, object, &err);
    const struct cor_kind *kind = yurt_template_kind(yurt_workload_template(object));
    json_auto_t *serving = yas_serving_new(view, object, kind);
    struct yas_report report = {
        .view = view,
        .object = object,
        .plan = plan,
        .refusal = was_refused ? cor_view_outcome(view, 0) : NULL,
        .set = set,
        .kind = kind,
        .serving = serving,
        .leaves_updates = was_refused || keeps_evidence,
    };

    /* OpenYurt's CRDs refuse a status that lacks these. */
    meta_put_if_absent(cor_plan_status(plan), cor_str_new(""), "currentRevision");
    meta_put_if_absent(cor_plan_status(plan), cor_int_new(0), "collisionCount");
    if (!keeps_evidence)
        report_progress(&report);

    cor_auto(yas_state) state = yas_state_after_pass_new(&report);
    report.state = state;
    yas_shape_of(object)->report(&report);
    yas_report_health(&report);
    if (set)
        yas_report_warnings(view, set, state, plan);
}
