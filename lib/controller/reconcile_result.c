/* The end of a reconcile: its Events, the key's history, and when the key is reconciled next. */
#include "controller/reconcile_state.h"

enum {
    REPEAT_LIMIT = 16,    /* reconciles in a row with cor_plan_again() */
    QUIET_CONFLICTS = 12, /* reconciles in a row with a conflict: 20 s of backoff */
    TERMINATING_RECHECK_MS = 30000,
};

void cor_reconcile_report_lasting_conflict(const struct cor_reconcile *run, struct cor_step *step)
{
    if (step && has_met_conflict(step) && run->history->conflicts >= QUIET_CONFLICTS)
        cor_step_report_failure(step);
}

static bool has_met_terminating_namespace(const struct cor_step *step)
{
    return step->code == COR_E_NAMESPACE_TERMINATING;
}

/* An Event goes to the cluster that has its subject. */
static struct cor_recorder *recorder_for(const struct cor_reconcile *run,
                                         const struct cor_event *event)
{
    const struct cor_sources *sources = &run->context->sources;
    cor_each_source (source, sources) {
        if (cor_is_kind(event->subject, source->watch->kind))
            return source->cluster->recorder;
    }
    return sources->cluster->recorder;
}

static void record(const struct cor_reconcile *run, const struct cor_vec *events)
{
    if (any_step(run->plan, has_met_terminating_namespace))
        return; /* a terminating namespace would refuse the Events too */
    cor_vec_each (const struct cor_event, event, events)
        cor_recorder_add(recorder_for(run, event), run->context->controller->name, event);
}

static bool is_in_status(const json_t *primary, const struct cor_event *warning)
{
    cor_each (condition, cor_get(primary, "status", "conditions")) {
        if (cor_is(condition, warning->reason, "reason") &&
            cor_is(condition, warning->message, "message"))
            return true;
    }
    return false;
}

/*
 * A warning is sent when it first appears. If this reconcile was cut short, a warning that it did
 * not repeat may still hold, so it is remembered: otherwise the next reconcile would send it again.
 */
static void record_new_warnings(struct cor_reconcile *run)
{
    const struct cor_plan *plan = run->plan;
    bool is_complete = plan->is_reporting && !any_step(plan, cor_step_failed_quietly);
    json_auto_t *before = cor_take(&run->history->warnings);
    json_t *standing = (is_complete ? NULL : cor_copy(before)) ?: cor_object_new();
    run->history->warnings = standing;

    cor_auto_vec fresh = {0};
    cor_vec_each (const struct cor_event, event, &plan->warnings) {
        if (!cor_has(before, event->reason, event->message) &&
            !cor_has(standing, event->reason, event->message) &&
            !is_in_status(plan->primary, event))
            cor_vec_push(&fresh, event);
        cor_set_bool(standing, true, event->reason, event->message);
    }
    record(run, &fresh);
}

/* Whether the cause can go away without a change to any object that we watch. */
static bool is_transient(const struct cor_step *step)
{
    return step->code == COR_E_UNAVAILABLE || step->code == COR_E_THROTTLED ||
           step->code == COR_E_UNAUTHORIZED || step->code == COR_E_FORBIDDEN ||
           step->code == COR_E_NOT_FOUND || has_met_conflict(step);
}

/* If the reconciler has read from outside and then fails, that is the likely cause. */
static bool has_failed_outside(const struct cor_reconcile *run, const struct cor_step *step)
{
    if (step->code == COR_E_INVALID || has_met_conflict(step))
        return false;
    return is_external(step) || (step->verb == COR_VERB_FAIL && run->history->external.has_read);
}

static void add_to_result(struct cor_reconcile *run, const struct cor_step *step,
                          struct cor_reconcile_result *result)
{
    if (!step || step->code == COR_OK || step->is_held_back)
        return;
    if (has_met_terminating_namespace(step)) {
        cor_plan_recheck(run->plan, TERMINATING_RECHECK_MS);
        return;
    }
    if (run->is_postponed) {
        result->is_inconclusive = true;
        return;
    }
    if (has_failed_outside(run, step))
        result->retry = result->retry == COR_RETRY_TRANSIENT ? result->retry : COR_RETRY_EXTERNAL;
    else if (is_transient(step))
        result->retry = COR_RETRY_TRANSIENT;
    else if (step->code != COR_E_INVALID)
        result->retry = result->retry ?: COR_RETRY_BACKOFF;
    result->is_inconclusive |= cor_step_failed_quietly(step) || step->code == COR_E_BUG;
    if (!has_met_conflict(step) || !cor_step_failed_quietly(step))
        cor_push(result->failures, cor_str_new(step->message));
}

static void count_conflicts(struct cor_reconcile *run)
{
    bool has_met_one =
        any_step(run->plan, has_met_conflict) || (run->status && has_met_conflict(run->status));
    run->history->conflicts = has_met_one ? run->history->conflicts + 1 : 0;
}

/*
 * Honours cor_plan_again(), but not for ever. A mutating webhook can remove a finalizer each time
 * that we add it, so that the reconciler finds it missing and plans it again.
 */
static void repeat_if_asked(struct cor_reconcile *run, struct cor_reconcile_result *result)
{
    if (!run->plan->is_again || any_step(run->plan, is_unfinished)) {
        run->history->repeats = 0;
    } else if (++run->history->repeats <= REPEAT_LIMIT) {
        cor_plan_recheck(run->plan, 0);
    } else {
        result->retry = result->retry ?: COR_RETRY_BACKOFF;
        cor_push(result->failures, cor_str_new("its writes succeed, but do not have their effect"));
    }
}

/* A failed key is retried anyway. Any other needs a recheck for its expectations to expire. */
static void expire_expectations(struct cor_reconcile *run, bool has_failed)
{
    uint64_t left_ms = cor_expectations_expire(&run->history->expectations, has_failed,
                                               cor_loop_now_ms(run->context->loop));
    if (left_ms > 0 && !has_failed)
        cor_plan_recheck(run->plan, left_ms);
}

/*
 * A change during a reconcile calls for another, unless it is a write of our own that needs no
 * follow-up. We cannot tell yet, because the watch may show a write before its reply does. So the
 * version is kept, and is compared with the replies at the end.
 */
void cor_reconcile_note_change(struct cor_reconcile *run, const struct cor_entry *changed)
{
    const char *earlier = changed ? cor_get_str(run->changes, cor_entry_uid(changed)) : NULL;
    bool is_second_change = earlier && !cor_str_equal(earlier, cor_entry_version(changed));
    run->is_dirty |= !changed || is_second_change;
    if (run->is_dirty)
        return;
    run->changes = run->changes ?: cor_object_new();
    cor_set_str(run->changes, cor_entry_version(changed), cor_entry_uid(changed));
}

static void dismiss_own_change(struct cor_reconcile *run, const struct cor_step *step)
{
    if (step && step->made_resource_version &&
        cor_is(run->changes, step->resource_version, step->uid))
        cor_unset(run->changes, step->uid);
}

static bool needs_follow_up(struct cor_reconcile *run)
{
    dismiss_own_change(run, run->status);
    cor_vec_each (const struct cor_step, step, &run->plan->steps) {
        if (step->verb == COR_VERB_CREATE && run->plan->has_no_follow_up)
            dismiss_own_change(run, step);
    }
    return run->is_dirty || cor_len(run->changes) > 0;
}

static bool is_done(const struct cor_step *step)
{
    return step->outcome.result == COR_DONE;
}

/* After a write, or before a recheck with no delay, the key has work to do now. */
static bool is_debounced(const struct cor_plan *plan)
{
    bool goes_on_at_once = plan->has_recheck && plan->recheck_ms == 0;
    return plan->wants_debounce && !goes_on_at_once && !any_step(plan, is_done);
}

static void update_fights(struct cor_reconcile *run)
{
    struct cor_fights *fights = &run->history->fights;
    struct cor_recent_writes *recent = run->context->recent_writes;
    uint64_t now_ms = cor_loop_now_ms(run->context->loop);
    cor_vec_each (const struct cor_step, step, &run->plan->steps)
        cor_fights_count(fights, recent, step, now_ms);
    cor_fights_count(fights, recent, run->status, now_ms);
    cor_fights_report(fights, run->plan, now_ms);
}

/*
 * The reconcile after a write finds out whether admission has altered it. If admission has undone
 * all of an update, no change that we see wakes the key, so we ask for that reconcile here.
 */
static void update_last_writes(struct cor_reconcile *run, struct cor_reconcile_result *result)
{
    struct cor_last_writes *writes = &run->history->last_writes;
    result->is_dirty |= cor_last_writes_need_recheck(writes, run->plan);
    if (!result->is_inconclusive)
        cor_last_writes_expire(writes);
    cor_last_writes_add(writes, run->plan, result->is_dirty || run->plan->is_again);
}

void cor_reconcile_finish(struct cor_reconcile *run, uint64_t cpu_ms)
{
    struct cor_plan *plan = run->plan;
    update_fights(run);
    cor_plan_warn_of_dropped_fields(plan);
    cor_external_state_end(&run->history->external, plan, cor_loop_now_ms(run->context->loop));
    record(run, &plan->events);
    record_new_warnings(run);
    if (run->status && !is_unfinished(run->status))
        record(run, &plan->announcements);

    json_auto_t *failures = cor_array_new();
    struct cor_reconcile_result result = {
        .failures = failures, .holds = plan->holds, .cpu_ms = cpu_ms};
    cor_vec_each (const struct cor_step, step, &plan->steps)
        add_to_result(run, step, &result);
    cor_reconcile_report_lasting_conflict(run, run->status);
    add_to_result(run, run->status, &result);
    count_conflicts(run);
    repeat_if_asked(run, &result);
    expire_expectations(run, result.retry != COR_RETRY_NONE);

    result.is_dirty = needs_follow_up(run);
    update_last_writes(run, &result);
    result.wants_debounce = is_debounced(plan);
    result.has_recheck = plan->has_recheck;
    result.recheck_ms = plan->recheck_ms;
    struct cor_observer *observer = run->context->observer;
    if (observer)
        observer->on_reconcile(observer, run->context->controller, run->key, &result);
    run->on_done(run->arg, &result);
}
