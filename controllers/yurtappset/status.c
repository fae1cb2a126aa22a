/* The status and Events of a set, as far as both shapes share them. */
#include "yurtappset/internal.h"

#include <string.h>

/* The outcomes of the reconcile's writes. */

/* An outcome for one of these purposes is about one pool. */
#define FOR_A_POOL                                                                                 \
    (YAS_FOR(YAS_TAKE_OVER) | YAS_FOR(YAS_CREATE) | YAS_FOR(YAS_UPDATE) | YAS_DELETING)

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

static char *pool_of_outcome_new(const struct cor_outcome *outcome)
{
    return cor_format("%.*s", (int)strcspn(outcome->group, "/"), outcome->group);
}

/* Its message, without the pool's name that the reconciler puts before its own failures. */
static const char *cause_of(const struct cor_outcome *outcome)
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

    if (!is_for(outcome, FOR_A_POOL))
        return cor_str_copy(outcome->message);
    cor_auto_free char *pool = pool_of_outcome_new(outcome);
    return cor_format(YAS_POOL_PREFIX "%s", pool, cause_of(outcome));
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

void yas_announce_successes(const struct yas_report *report, unsigned purposes, const char *reason,
                            const char *verb, const char *unit)
{
    const struct cor_kind *const kinds[] = {&kind_deployment, &kind_stateful_set};
    for (size_t i = 0; i < COR_COUNT(kinds); i++) {
        size_t count = 0;
        cor_each_outcome (outcome, report->view) {
            count += is_for(outcome, purposes) && outcome->result == COR_DONE &&
                     cor_kind_equal(outcome->kind, kinds[i]);
        }
        if (count == 0)
            continue;
        cor_auto_free char *what =
            unit ? cor_format("%s (%s)", unit, kinds[i]->name) : cor_str_copy(kinds[i]->name);
        cor_plan_event(report->plan, report->object, COR_NORMAL, reason, "%s %zu %s", verb, count,
                       what);
    }
}

/* A sum that outgrew its field would get the whole status refused. */
static int64_t capped_sum(int64_t sum, int64_t count)
{
    int64_t more = count > 0 ? count : 0;
    return more < INT32_MAX - sum ? sum + more : INT32_MAX;
}

int64_t yas_total_replicas(const struct yas_state *state)
{
    int64_t total = 0;
    yas_each_pool (pool, state)
        total = capped_sum(total, pool->status.replicas);
    return total;
}

int64_t yas_total_ready_replicas(const struct yas_state *state)
{
    int64_t total = 0;
    yas_each_pool (pool, state)
        total = capped_sum(total, pool->status.ready_replicas);
    return total;
}

void yas_remove_from_status(const struct yas_report *report, const char *const *conditions,
                            const char *const *fields)
{
    for (; *conditions; conditions++)
        cor_plan_remove_condition(report->plan, *conditions);
    for (; *fields; fields++)
        cor_unset(cor_plan_status(report->plan), *fields);
}

/* The conditions Ready, Reconciling, Stalled and Drifted. */

static struct yas_state *state_after_reconcile_new(const struct yas_report *report)
{
    json_auto_t *pool_failures = cor_object_new();
    struct yas_result result = {
        .set = report->set,
        .revision = cor_get_str(cor_plan_status(report->plan), "currentRevision"),
        .pool_failures = pool_failures,
        .trusts_labels = true,
    };
    if (report->set && !report->set->has_no_targets)
        result.rolled_out = condition_in(cor_plan_status(report->plan), ROLLOUT_CONDITION);
    cor_each_outcome (outcome, report->view) {
        result.trusts_labels &= outcome->result == COR_DONE;
        if (outcome->result != COR_FAILED)
            continue;
        if (is_for(outcome, FOR_A_POOL)) {
            cor_auto_free char *pool = pool_of_outcome_new(outcome);
            if (cor_needs_help(outcome->code))
                meta_put_if_absent(pool_failures, cor_str_new(cause_of(outcome)), pool);
        } else if (!result.failure.reason) {
            result.failure =
                (struct cor_kstatus_cause){outcome->reason ?: YAS_WRITE_REJECTED, outcome->message};
            result.failure_is_transient = !cor_needs_help(outcome->code);
        }
    }
    return yas_state_new(report->view, report->object, &result);
}

/*
 * A refused spec or write has an Event of its own, so it gets none here. Failing pools get one when
 * the set stalls, and none when more of them fail.
 */
static void announce_stall(const struct yas_report *report)
{
    struct cor_kstatus_cause stall = report->state->kstatus.stalled;
    bool is_new = !cor_is(cor_condition_of(report->object, "Stalled"), stall.reason, "reason");
    if (cor_str_equal(stall.reason, YAS_NO_TARGETS))
        cor_plan_warn(report->plan, stall.reason, "%s", stall.message);
    else if (cor_str_equal(stall.reason, YAS_POOLS_FAILING) && is_new &&
             !yas_has_failed(report, FOR_A_POOL))
        cor_plan_announce(report->plan, COR_WARNING, stall.reason, "%s", stall.message);
}

static void report_drift(const struct yas_state *state, struct cor_plan *plan)
{
    if (state->drifted.count == 0) {
        cor_plan_remove_condition(plan, "Drifted");
        return;
    }
    cor_auto_buf message = {0};
    cor_buf_printf(&message, "the pod template was edited by hand in %zu of %zu pools: ",
                   state->drifted.count, state->len);
    shortlist_write(&message, &state->drifted);

    struct cor_condition drifted = {"Drifted", "True", "TemplateEdited", .message = message.data};
    cor_plan_set_condition(plan, drifted);
    cor_plan_warn(plan, drifted.reason, "%s", drifted.message);
}

static void report_health(const struct yas_report *report)
{
    const struct yas_state *state = report->state;
    cor_plan_set_kstatus(report->plan, state->kstatus);
    announce_stall(report);

    /* Without a valid spec there is nothing to compare with, so Drifted stays as it is. */
    if (report->set && !report->set->has_no_targets)
        report_drift(state, report->plan);
}

/* The whole status. */

/* Returns whether the reconcile released workloads and did nothing else. */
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

    cor_auto(cor_view) scope = cor_view_scope_new(report->view); /* A checkpoint can be large. */
    const json_t *target = report->set ? yas_target_revision(scope, report->set) : NULL;
    if (!target)
        return;
    cor_set_str(status, cor_name(target), "currentRevision");
    cor_set_int(status, yas_collision_count(scope, report->set, target), "collisionCount");
}

/* If a reconcile stopped before the pools, all its outcomes are of the step that it stopped at. */
static bool stopped_at(const struct cor_view *view, unsigned purposes)
{
    const struct cor_outcome *first = cor_view_outcome(view, 0);
    return first && is_for(first, purposes);
}

/* A checkpoint can be large, so its state is parsed only if some write has failed. */
static void report_refusal(const struct yas_report *report)
{
    bool may_be_refused = rollout_is_staged(report->object) && yas_has_failed(report, ~0U);
    json_auto_t *state =
        may_be_refused ? yas_stored_rollout_new(report->view, report->object) : NULL;
    rollout_report_refusal(report->view, state, report->plan);
}

void yas_update_status(const struct cor_view *view, const json_t *object, struct cor_plan *plan)
{
    if (report_releases(view, object, plan))
        return; /* Those writes wake the set, and the next reconcile writes the status. */

    bool was_refused = stopped_at(view, YAS_FOR(YAS_REFUSE));
    struct cor_error err;
    cor_auto(yas_set) set = was_refused ? NULL : yas_set_new(view, object, &err);
    bool awaits_takeover = stopped_at(view, YAS_PREPARING) && yas_awaits_takeover(view, object);
    struct yas_report report = {
        .view = view,
        .object = object,
        .plan = plan,
        .refusal = was_refused ? cor_view_outcome(view, 0) : NULL,
        .set = set,
        .keeps_update_condition = was_refused || awaits_takeover,
    };

    /* OpenYurt's CRDs refuse a status that lacks these. */
    meta_put_if_absent(cor_plan_status(plan), cor_str_new(""), "currentRevision");
    meta_put_if_absent(cor_plan_status(plan), cor_int_new(0), "collisionCount");
    if (!awaits_takeover)
        report_progress(&report);

    cor_auto(yas_state) state = state_after_reconcile_new(&report);
    report.state = state;
    yas_shape_of(object)->report(&report);
    report_health(&report);
    report_refusal(&report);
    if (set)
        yas_report_warnings(view, set, state, plan);
}
