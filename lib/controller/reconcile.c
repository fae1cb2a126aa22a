#include "controller/reconcile.h"

#include "controller/finalizer.h"
#include "controller/garbage_collector.h"
#include "controller/predicate.h"
#include "controller/reconcile_state.h"
#include "controller/reconciler.h"
#include "controller/view.h"

#include <stdlib.h>

enum {
    ROUND_LIMIT = 32, /* runs of the reconciler in one reconcile */
};

struct cor_view *cor_context_view_new(const struct cor_controller_context *context)
{
    return cor_view_new(&context->sources, NULL, cor_loop_unix_seconds(context->loop));
}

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

static void add_groups(struct cor_reconcile *run)
{
    /*
     * In a dry run a write to the outside is not sent. The next reconcile would plan the same
     * again, so cor_plan_again() would never end.
     */
    if (!run->context->sends_external_writes && any_step(run->plan, is_external))
        run->plan->is_again = false;

    cor_vec_each (const struct cor_group, group, &run->plan->groups) {
        if (group->follows_barrier)
            cor_executor_add_barrier(&run->executor);
        add_steps(run, group->first);
    }
}

/*
 * The read set will wake the key once the kind is listed, so it needs no retry. But the read set
 * keeps nothing for an object that is gone, so such a key is retried.
 */
static void await_kind(struct cor_reconcile *run)
{
    abandon(run, COR_E_PENDING, "a kind is not listed yet");
    run->is_postponed = run->planned_from != NULL;
}

/*
 * We sent a write to the outside and got no answer, and then the user deleted the object. If the
 * cleanup ran now, it could find nothing to undo and remove the finalizer. The write could then
 * take effect, and what it made would stay for good.
 */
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
    bool is_reportable = primary && (controller->has_finalizer || !cor_is_deleting(primary));
    if (controller->report && is_reportable && !cor_is_unreadable(primary))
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
        cor_reconcile_report_lasting_conflict(run, step);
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
            cor_reconcile_finish(run, run->cpu_ms + cor_loop_cpu_ms(loop) - resumed_ms);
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
