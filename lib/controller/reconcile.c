#include "controller/reconcile.h"

#include "controller/executor.h"
#include "controller/finalizer.h"
#include "controller/garbage_collector.h"
#include "controller/predicate.h"
#include "controller/reconciler.h"
#include "controller/view.h"

#include <stdlib.h>

enum {
    ROUND_LIMIT = 32,     /* runs of the reconciler in one reconcile */
    REPEAT_LIMIT = 16,    /* reconciles in a row with cor_plan_again() */
    QUIET_CONFLICTS = 12, /* reconciles in a row with a conflict: 20 s of backoff */
    TERMINATING_RECHECK_MS = 30000,
};

enum stage {
    RECONCILE,
    REPORT,
    FINISH,
};

struct cor_reconcile {
    const struct cor_controller_context *context;
    const char *key;
    struct cor_history *history;
    cor_reconcile_fn *on_done;
    void *arg;

    enum stage stage; /* to go on with once the executor is idle */
    struct cor_executor executor;
    struct cor_live_reads reads;
    struct cor_lookups lookups; /* of all its views so far */
    int rounds;
    uint64_t began_ms; /* none of its live reads is older */
    uint64_t cpu_ms;   /* used before the latest wait */

    /* The changes seen during this reconcile: see cor_reconcile_note_change(). */
    json_t *changes; /* {"<uid>": "<resource version>"}, each of which may be our own write */
    bool is_dirty;   /* a change was seen that cannot be ours */

    bool
        is_postponed; /* its plan was abandoned, and needs no retry: something else wakes the key */

    struct cor_entry *planned_from;
    struct cor_view *view; /* only between two waits */
    struct cor_plan *plan;
    struct cor_step *status;

    struct cor_vec earlier_plans; /* in which a create found its name taken */
    struct cor_vec outcomes;      /* what those achieved, then every step of `plan` */
};

void cor_history_release(struct cor_history *history)
{
    cor_expectations_release(&history->expectations);
    cor_last_writes_release(&history->last_writes);
    cor_fights_release(&history->fights);
    cor_external_state_release(&history->external);
    json_decref(cor_take(&history->warnings));
}

bool cor_history_is_empty(const struct cor_history *history)
{
    return history->expectations.writes.len == 0 && history->last_writes.by_id.len == 0 &&
           history->fights.by_id.len == 0 && cor_len(history->warnings) == 0 &&
           history->conflicts == 0 && history->repeats == 0 &&
           cor_external_state_is_empty(&history->external);
}

static const struct cor_source *primary_of(const struct cor_reconcile *run)
{
    return cor_primary_source(&run->context->sources);
}

static void open_view(struct cor_reconcile *run)
{
    if (run->view)
        return;
    const struct cor_controller_context *context = run->context;
    run->view = cor_view_new(&context->sources, &run->reads, cor_loop_unix_seconds(context->loop));
    cor_view_check_fields(run->view, context->controller->name);
    if (context->controller->tracks_reads)
        cor_view_record_lookups(run->view, &run->lookups);
}

/*
 * Called before the loop gets a turn, since that is when the cache changes: a change that comes
 * while our writes are under way must find this key among the readers.
 *
 * Nothing is kept for a key whose object is gone, or the read set would grow with every deletion.
 */
static void publish_lookups(struct cor_reconcile *run)
{
    if (run->planned_from)
        cor_read_set_replace(run->context->read_set, run->key, &run->lookups);
    else
        cor_read_set_forget(run->context->read_set, run->key);
}

static void abandon(struct cor_reconcile *run, enum cor_code code, const char *message)
{
    struct cor_error err;
    cor_fail(&err, code, "%s", message);
    run->plan->is_reporting = false;
    cor_plan_silence(run->plan);
    cor_plan_abandon(run->plan, &err);
    run->stage = FINISH;
}

static bool is_synced(const struct cor_reconcile *run)
{
    cor_each_source (source, &run->context->sources) {
        if (cor_source_is_required(source) &&
            cor_shared_informer_state(source->informer) != COR_KIND_SYNCED)
            return false;
    }
    return true;
}

static bool any_step(const struct cor_plan *plan, bool (*test)(const struct cor_step *))
{
    cor_vec_each (const struct cor_step, step, &plan->steps) {
        if (test(step))
            return true;
    }
    return false;
}

static bool call_reconciler(struct cor_reconcile *run, struct cor_key key, struct cor_error *err)
{
    struct cor_expectations *expectations = &run->history->expectations;
    struct cor_plan *plan = run->plan;
    if (!cor_expectations_check_view(expectations, run->view, plan->primary, run->began_ms, err))
        return false;

    /* If the reconciler fails and leaves this as it is, cor_plan_fail() reports the bug. */
    *err = (struct cor_error){0};
    const struct cor_controller *controller = run->context->controller;
    bool is_planned = cor_finalizer_plan(controller->finalizer, plan) ||
                      cor_call_reconciler(controller, key, plan, err);
    return is_planned && cor_expectations_check_plan(expectations, plan, err);
}

/* Each object that the controller has asked for and cannot see gets an Event, primary or not. */
static void warn_of_unreadable_objects(const struct cor_reconcile *run)
{
    cor_each (object, cor_view_unreadable(run->view))
        cor_plan_warn_of_unreadable(run->plan, object);
}

static void make_plan(struct cor_reconcile *run)
{
    const struct cor_source *source = primary_of(run);
    cor_auto_free char *text = cor_str_copy(run->key);
    struct cor_key key = cor_key_split(text);

    cor_plan_free(run->plan); /* first, or two trees of the primary object would be held at once */
    open_view(run);
    const json_t *primary = cor_primary_get(run->view, source, key);
    cor_entry_free(run->planned_from);
    run->planned_from = cor_entry_ref(cor_shared_informer_get(source->informer, run->key));
    run->plan = cor_plan_new(run->view, source, primary);
    run->plan->last_writes = &run->history->last_writes;
    run->plan->is_in_fight = run->history->fights.by_id.len > 0;

    struct cor_error err;
    if (!cor_is_unreadable(primary) && !call_reconciler(run, key, &err))
        cor_plan_abandon(run->plan, &err);
    cor_collect_garbage(run->plan, key);
    warn_of_unreadable_objects(run);
}

static void add_steps(struct cor_reconcile *run, struct cor_step *first)
{
    uint64_t now_ms = cor_loop_now_ms(run->context->loop);
    if (!cor_fights_hold_back(&run->history->fights, first, &run->reads, now_ms))
        cor_executor_add_steps(&run->executor, first);
}

static bool is_external(const struct cor_step *step)
{
    return step->verb == COR_VERB_SEND;
}

static void add_groups(struct cor_reconcile *run)
{
    /* In a dry run such a write has no effect that another reconcile could go on from. */
    if (!run->context->sends_external_writes && any_step(run->plan, is_external))
        run->plan->is_again = false;

    cor_vec_each (const struct cor_group, group, &run->plan->groups) {
        if (group->follows_barrier)
            cor_executor_add_barrier(&run->executor);
        add_steps(run, group->first);
    }
}

/*
 * The read set wakes the key when the kind is there, but keeps nothing for an object that is gone.
 */
static void await_kind(struct cor_reconcile *run)
{
    abandon(run, COR_E_PENDING, "a kind is not listed yet");
    run->is_postponed = run->planned_from != NULL;
}

/* A cleanup would find nothing to undo, and what a late write then made would stay for good. */
static bool must_await_write(const struct cor_reconcile *run)
{
    return run->history->external.may_land_until_ms > 0 &&
           run->context->controller->has_finalizer && cor_is_deleting(run->plan->primary);
}

static void await_write(struct cor_reconcile *run)
{
    abandon(run, COR_E_PENDING, "a write to the outside may yet land");
    cor_plan_recheck(run->plan, run->history->external.may_land_until_ms - run->began_ms);
    run->is_postponed = true;
}

static void reconcile(struct cor_reconcile *run)
{
    make_plan(run);
    if (!is_synced(run)) {
        abandon(run, COR_E_CONFLICT, "a kind has gone");
    } else if (cor_sources_are_stale(&run->context->sources)) {
        abandon(run, COR_E_CONFLICT, "a watch broke while we waited");
    } else if (run->rounds > 0 && cor_predicate_excludes(run->context, run->planned_from)) {
        abandon(run, COR_E_CONFLICT, "it was suspended or moved while we waited");
    } else if (++run->rounds > ROUND_LIMIT) {
        abandon(run, COR_E_BUG, "the reconciler keeps asking for more objects");
    } else if (cor_view_awaits_kind(run->view)) {
        await_kind(run);
    } else if (must_await_write(run)) {
        await_write(run);
    } else if (cor_live_reads_are_pending(&run->reads) || run->history->external.unsent.len > 0) {
        cor_executor_add_reads(&run->executor);
    } else if (cor_view_first_fault(run->view)) {
        abandon(run, COR_E_BUG, cor_view_first_fault(run->view));
    } else {
        add_groups(run);
        run->stage = REPORT;
    }
}

static bool has_met_name_clash(const struct cor_step *step)
{
    return step->code == COR_E_PENDING && step->verb == COR_VERB_CREATE;
}

static bool has_met_conflict(const struct cor_step *step)
{
    return step->code == COR_E_CONFLICT;
}

static bool is_done(const struct cor_step *step)
{
    return step->outcome.result == COR_DONE;
}

/* Work that is under way does not wait: a write's follow-up, or a rollout's next step. */
static bool is_debounced(const struct cor_plan *plan)
{
    bool goes_on_at_once = plan->has_recheck && plan->recheck_ms == 0;
    return plan->wants_debounce && !goes_on_at_once && !any_step(plan, is_done);
}

static bool is_unfinished(const struct cor_step *step)
{
    return step->outcome.result != COR_DONE;
}

/*
 * The version of the primary object to write the status against. NULL if somebody else has changed
 * a field that we see since we planned: the status would describe an object that is no longer
 * there.
 */
static const char *version_for_status(const struct cor_reconcile *run)
{
    const struct cor_source *source = primary_of(run);
    const struct cor_entry *current = cor_shared_informer_get(source->informer, run->key);
    if (!current || !run->planned_from)
        return NULL;

    const char *version = cor_entry_version(current);
    cor_vec_each (const struct cor_step, step, &run->plan->steps) {
        if (step->source == source && !is_unfinished(step) &&
            cor_str_equal(step->resource_version, version))
            return version;
    }
    return cor_source_sees_no_change(source, run->planned_from, current) ? version : NULL;
}

static void ask_for_report(struct cor_reconcile *run)
{
    struct cor_plan *plan = run->plan;
    const struct cor_controller *controller = run->context->controller;
    open_view(run);
    cor_vec_each (const struct cor_step, step, &plan->steps)
        cor_vec_push(&run->outcomes, step);
    cor_view_show_outcomes(run->view, &run->outcomes);
    plan->view = run->view;
    plan->is_reporting = true;
    run->history->external.takes_requests = false;

    const json_t *primary = plan->primary;
    cor_view_track(run->view, primary_of(run), primary);
    bool is_in_its_care = primary && (controller->has_finalizer || !cor_is_deleting(primary));
    if (controller->report && is_in_its_care && !cor_is_unreadable(primary))
        controller->report(run->view, primary, plan);
    warn_of_unreadable_objects(run);
    if (cor_live_reads_are_pending(&run->reads) || cor_view_awaits_kind(run->view))
        cor_view_fault(run->view, "a report cannot ask for more objects");
}

static void expect_unanswered_writes(struct cor_reconcile *run)
{
    if (!run->context->controller->has_finalizer)
        return;
    cor_vec_each (const struct cor_step, step, &run->plan->steps)
        cor_expectations_add(&run->history->expectations, step,
                             cor_loop_now_ms(run->context->loop));
}

static void plan_anew(struct cor_reconcile *run)
{
    cor_external_state_note_writes(&run->history->external, run->plan,
                                   cor_loop_now_ms(run->context->loop));
    cor_vec_each (const struct cor_step, step, &run->plan->steps) {
        if (!is_unfinished(step))
            cor_vec_push(&run->outcomes, step);
    }
    cor_vec_push(&run->earlier_plans, cor_take(&run->plan));
    run->stage = RECONCILE;
}

/*
 * A conflict normally means that our cache was behind, and users do not hear of it. One that goes
 * on for longer than a cache can lag is really a refusal, perhaps by a webhook, and they should.
 */
static void report_lasting_conflict(const struct cor_reconcile *run, struct cor_step *step)
{
    if (step && has_met_conflict(step) && run->history->conflicts >= QUIET_CONFLICTS)
        cor_step_report_failure(step);
}

/* The removal is a step like any other, so the report hears if it fails. */
static void remove_finalizer(struct cor_reconcile *run)
{
    struct cor_plan *plan = run->plan;
    size_t steps = plan->steps.len;
    open_view(run);
    plan->view = run->view;
    plan->removes_finalizer = false;
    cor_plan_group(plan, "", 0);

    /* If the cleanup has written to the primary object, the one that we planned from is stale. */
    const json_t *primary = plan->primary;
    if (version_for_status(run))
        primary = cor_view_get(run->view, primary_of(run)->watch->kind, cor_key_of(primary));
    cor_plan_remove_finalizer(plan, primary, run->context->controller->finalizer->name,
                              "it is finalized");
    if (plan->steps.len > steps)
        add_steps(run, plan->steps.items[steps]);
}

static void report(struct cor_reconcile *run)
{
    struct cor_plan *plan = run->plan;
    expect_unanswered_writes(run);
    if (any_step(plan, has_met_name_clash)) {
        plan_anew(run);
        return;
    }
    if (plan->removes_finalizer && !any_step(plan, is_unfinished) && is_synced(run)) {
        remove_finalizer(run);
        return;
    }
    cor_vec_each (struct cor_step, step, &plan->steps)
        report_lasting_conflict(run, step);
    run->stage = FINISH;
    if ((plan->is_again && !any_step(plan, is_unfinished)) || !is_synced(run))
        return;

    ask_for_report(run);
    if (!any_step(plan, cor_step_failed_quietly))
        run->status = cor_plan_status_step_new(plan, version_for_status(run));

    if (cor_view_first_fault(run->view))
        abandon(run, COR_E_BUG, cor_view_first_fault(run->view));
    else
        add_steps(run, run->status);
}

static bool has_met_closed_namespace(const struct cor_step *step)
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
    if (any_step(run->plan, has_met_closed_namespace))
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
    if (has_met_closed_namespace(step)) {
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

/*
 * A failed key is retried anyway. Any other needs a recheck, so that its expectations can expire.
 */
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

static void finish(struct cor_reconcile *run, uint64_t cpu_ms)
{
    struct cor_plan *plan = run->plan;
    update_fights(run);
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
    report_lasting_conflict(run, run->status);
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

static void advance(void *arg)
{
    struct cor_reconcile *run = arg;
    const struct cor_loop *loop = run->context->loop;
    uint64_t resumed_ms = cor_loop_cpu_ms(loop);
    do {
        switch (run->stage) {
        case RECONCILE:
            reconcile(run);
            break;
        case REPORT:
            report(run);
            break;
        case FINISH:
            publish_lookups(run);
            finish(run, run->cpu_ms + cor_loop_cpu_ms(loop) - resumed_ms);
            return;
        }
    } while (!cor_executor_start(&run->executor));

    /* The cache may change while we wait, so the next stage must open a view of its own. */
    cor_view_free(cor_take(&run->view));
    publish_lookups(run);
    run->cpu_ms += cor_loop_cpu_ms(loop) - resumed_ms;
}

struct cor_reconcile *cor_reconcile_new(const struct cor_controller_context *context,
                                        const char *key, struct cor_history *history,
                                        cor_reconcile_fn *on_done, void *arg)
{
    struct cor_reconcile *run = cor_alloc(sizeof *run);
    *run = (struct cor_reconcile){
        .context = context,
        .key = key,
        .history = history,
        .on_done = on_done,
        .arg = arg,
        .reads.external = &history->external,
        .began_ms = cor_loop_now_ms(context->loop),
    };
    run->executor = (struct cor_executor){
        .context = context,
        .key = key,
        .reads = &run->reads,
        .expectations = &history->expectations,
        .on_idle = advance,
        .arg = run,
    };
    return run;
}

void cor_reconcile_free(struct cor_reconcile *run)
{
    if (!run)
        return;
    cor_executor_release(&run->executor);
    cor_step_free(run->status);
    cor_plan_free(run->plan);
    cor_vec_each (struct cor_plan, plan, &run->earlier_plans)
        cor_plan_free(plan);
    cor_vec_release(&run->earlier_plans);
    cor_vec_release(&run->outcomes);
    cor_view_free(run->view);
    cor_entry_free(run->planned_from);
    cor_live_reads_release(&run->reads);
    cor_lookups_release(&run->lookups);
    json_decref(run->changes);
    free(run);
}

void cor_reconcile_start(struct cor_reconcile *run)
{
    cor_external_state_begin(&run->history->external, run->began_ms);
    cor_fights_ask_for_reads(&run->history->fights, &run->reads);
    advance(run);
}
