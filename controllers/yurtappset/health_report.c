#include "yurtappset/health_report.h"

static void note_pool_failure(json_t *failures, const struct cor_outcome *outcome)
{
    cor_auto_free char *pool = yas_pool_of_outcome_new(outcome);
    if (!cor_has(failures, pool))
        cor_set_str(failures, yas_cause_of(outcome), pool);
}

struct yas_state *yas_state_after_pass_new(const struct yas_report *report)
{
    json_auto_t *pool_failures = cor_object_new();
    struct yas_attempt attempt = {
        .set = report->set,
        .revision = cor_get_str(cor_plan_status(report->plan), "currentRevision"),
        .pool_failures = pool_failures,
        .trusts_labels = true,
    };
    cor_each_outcome (outcome, report->view) {
        attempt.trusts_labels &= outcome->result == COR_DONE;
        if (outcome->result != COR_FAILED)
            continue;
        if (YAS_FOR(outcome->purpose) & YAS_FOR_A_POOL) {
            if (health_needs_help(outcome->code))
                note_pool_failure(pool_failures, outcome);
        } else if (!attempt.failure.reason) {
            attempt.failure =
                (struct kstatus_cause){outcome->reason ?: YAS_WRITE_REJECTED, outcome->message};
            attempt.failure_may_pass = !health_needs_help(outcome->code);
        }
    }
    return yas_state_new(report->view, report->object, &attempt);
}

static void report_ready(const struct yas_state *state, struct cor_plan *plan)
{
    cor_plan_set_condition(plan, (struct cor_condition){"Ready", kstatus_readiness(state->health),
                                                        state->reason, .message = state->message});
}

/* A refused spec or write has an Event of its own. Pools that go on failing get only the first. */
static void announce_stall(const struct yas_report *report)
{
    struct kstatus_cause stall = report->state->kstatus.stalled;
    bool is_new = !cor_is(cor_condition_of(report->object, "Stalled"), stall.reason, "reason");
    if (cor_str_equal(stall.reason, YAS_NO_TARGETS))
        cor_plan_warn(report->plan, stall.reason, "%s", stall.message);
    else if (cor_str_equal(stall.reason, YAS_POOLS_FAILING) && is_new &&
             !yas_has_failed(report, YAS_FOR_A_POOL))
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

void yas_report_health(const struct yas_report *report)
{
    report_ready(report->state, report->plan);
    kstatus_report(report->view, report->state->kstatus, report->plan);
    announce_stall(report);

    /* Without a valid spec there is nothing to compare with, and what was said last stands. */
    if (report->set && !report->set->has_no_targets)
        report_drift(report->state, report->plan);
}
