#include "controller/reconcile.h"

#include "controller/executor.h"
#include "controller/plan.h"
#include "controller/predicate.h"
#include "controller/view.h"

#include <stdlib.h>

enum {
    ROUND_LIMIT = 32,
    REPEAT_LIMIT = 16,
    QUIET_CONFLICTS = 12, /* 20 s of backoff */
    LOOSE_END_MEMORY_MS = 5 * 60 * 1000,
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
    struct cor_news news;
    int rounds;
    uint64_t began_ms; /* no read of this pass is older */
    uint64_t cpu_ms;   /* used before the latest wait */

    struct cor_entry *planned_from;
    struct cor_view *view; /* only between two waits */
    struct cor_plan *plan;
    struct cor_step *status;

    struct cor_vec earlier_plans; /* that met an obstacle */
    struct cor_vec outcomes;      /* what those achieved, then every step of `plan` */
};

void cor_history_release(struct cor_history *history)
{
    json_decref(cor_take(&history->unsettled_names));
    cor_doubts_release(&history->doubts);
    json_decref(cor_take(&history->warnings));
}

static bool has_loose_ends(const struct cor_history *history)
{
    return cor_len(history->unsettled_names) > 0 || !cor_doubts_are_empty(&history->doubts);
}

bool cor_history_is_empty(const struct cor_history *history)
{
    return !has_loose_ends(history) && cor_len(history->warnings) == 0 && history->conflicts == 0 &&
           history->repeats == 0;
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
        if (!source->watch->is_optional &&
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

static bool is_delete(const struct cor_step *step)
{
    return step->verb == COR_VERB_DELETE;
}

/*
 * Runs the reconciler on a view that shows what became of this key's unanswered writes. While one
 * of those may yet land, it could undo the reason for a delete, or bring back what is deleted. If
 * it is itself a delete, the reconciler would report a child as healthy that is about to go.
 */
static bool plan_with_care(struct cor_reconcile *run, struct cor_key key, const json_t *primary,
                           struct cor_error *err)
{
    struct cor_doubts *doubts = &run->history->doubts;
    bool may_land = cor_doubts_may_land(doubts, run->began_ms);
    bool is_deleting = cor_is_deleting(primary);
    if (may_land && doubts->has_delete && primary && !is_deleting)
        return cor_fail(err, COR_E_CONFLICT, "an unanswered delete may yet land");
    if (primary && !cor_doubts_settle(doubts, run->view, may_land && is_deleting, err))
        return false;
    if (!may_land)
        cor_doubts_release(doubts);

    if (!run->context->controller->reconcile(run->view, key, run->plan, err))
        return false;
    return !may_land || is_deleting || !any_step(run->plan, is_delete) ||
           cor_fail(err, COR_E_CONFLICT, "an unanswered write may yet land");
}

static void make_plan(struct cor_reconcile *run)
{
    const struct cor_source *source = primary_of(run);
    cor_auto_free char *text = cor_str_copy(run->key);
    struct cor_key key = cor_key_split(text);

    open_view(run);
    const json_t *primary = cor_view_get(run->view, source->watch->kind, key);
    cor_entry_free(run->planned_from);
    run->planned_from = cor_entry_copy(cor_shared_informer_get(source->informer, run->key));
    cor_plan_free(run->plan);
    run->plan = cor_plan_new(run->view, source, primary);

    struct cor_error err = {0};
    if (!cor_is_unreadable(primary) && !plan_with_care(run, key, primary, &err))
        cor_plan_abandon(run->plan, &err);
}

static void reconcile(struct cor_reconcile *run)
{
    make_plan(run);
    if (!is_synced(run)) {
        abandon(run, COR_E_CONFLICT, "a kind has gone");
    } else if (run->rounds > 0 && cor_predicate_excludes(run->context, run->planned_from)) {
        abandon(run, COR_E_CONFLICT, "it was suspended or moved while we waited");
    } else if (++run->rounds > ROUND_LIMIT) {
        abandon(run, COR_E_BUG, "the reconciler keeps asking for more objects");
    } else if (cor_live_reads_are_pending(&run->reads)) {
        cor_executor_add_reads(&run->executor);
    } else if (cor_view_first_fault(run->view)) {
        abandon(run, COR_E_BUG, cor_view_first_fault(run->view));
    } else {
        cor_vec_each (const struct cor_group, group, &run->plan->groups)
            cor_executor_add_steps(&run->executor, group->first);
        run->executor.dismisses_creates = run->plan->has_no_follow_up;
        run->stage = REPORT;
    }
}

static bool has_met_obstacle(const struct cor_step *step)
{
    return step->code == COR_E_PENDING && step->verb == COR_VERB_CREATE;
}

static bool has_met_conflict(const struct cor_step *step)
{
    return step->code == COR_E_CONFLICT;
}

static bool is_unfinished(const struct cor_step *step)
{
    return step->outcome.result != COR_DONE;
}

/* The primary object's version, if nothing that we see of it has changed but by this plan. */
static const char *version_for_status(const struct cor_reconcile *run)
{
    const struct cor_source *source = primary_of(run);
    const struct cor_entry *current = cor_shared_informer_get(source->informer, run->key);
    if (!current || !run->planned_from)
        return NULL;

    const char *version = cor_entry_version(current);
    cor_vec_each (const struct cor_step, step, &run->plan->steps) {
        if (step->source == source && !is_unfinished(step) && cor_str_equal(step->version, version))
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

    const json_t *primary = plan->primary;
    bool is_in_its_care = primary && (controller->has_finalizer || !cor_is_deleting(primary));
    if (controller->report && is_in_its_care && !cor_is_unreadable(primary))
        controller->report(run->view, primary, plan);
    if (cor_live_reads_are_pending(&run->reads))
        cor_view_fault(run->view, "a report cannot ask for more objects");
}

static void note_doubts(struct cor_reconcile *run)
{
    if (!run->context->controller->has_finalizer)
        return;
    cor_vec_each (const struct cor_step, step, &run->plan->steps)
        cor_doubts_note(&run->history->doubts, step, cor_loop_now_ms(run->context->loop));
}

static void plan_anew(struct cor_reconcile *run)
{
    cor_vec_each (const struct cor_step, step, &run->plan->steps) {
        if (!is_unfinished(step))
            cor_vec_push(&run->outcomes, step);
    }
    cor_vec_push(&run->earlier_plans, cor_take(&run->plan));
    run->stage = RECONCILE;
}

/* A conflict that outlasts every stale cache is a refusal, such as a webhook's. */
static void expose_lasting_conflict(const struct cor_reconcile *run, struct cor_step *step)
{
    if (step && has_met_conflict(step) && run->history->conflicts >= QUIET_CONFLICTS)
        cor_step_expose(step);
}

static void report(struct cor_reconcile *run)
{
    struct cor_plan *plan = run->plan;
    note_doubts(run);
    if (any_step(plan, has_met_obstacle)) {
        plan_anew(run);
        return;
    }
    cor_vec_each (struct cor_step, step, &plan->steps)
        expose_lasting_conflict(run, step);
    run->stage = FINISH;
    if ((plan->is_again && !any_step(plan, is_unfinished)) || !is_synced(run))
        return;

    ask_for_report(run);
    const char *version = any_step(plan, cor_step_is_put_off) ? NULL : version_for_status(run);
    if (version)
        run->status = cor_plan_status_step_new(plan, version);

    if (cor_view_first_fault(run->view))
        abandon(run, COR_E_BUG, cor_view_first_fault(run->view));
    else
        cor_executor_add_steps(&run->executor, run->status);
}

static bool has_met_closed_namespace(const struct cor_step *step)
{
    return step->code == COR_E_NAMESPACE_TERMINATING;
}

static void record(const struct cor_reconcile *run, const struct cor_vec *events)
{
    if (any_step(run->plan, has_met_closed_namespace))
        return; /* it would take no Event either */
    cor_vec_each (const struct cor_event, event, events)
        cor_recorder_add(run->context->recorder, run->context->controller->name, event);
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

/* Only a pass that was reported on in full knows which troubles are over. */
static void record_new_warnings(struct cor_reconcile *run)
{
    const struct cor_plan *plan = run->plan;
    bool is_complete = plan->is_reporting && !any_step(plan, cor_step_is_put_off);
    json_auto_t *before = cor_take(&run->history->warnings);
    json_t *standing = (is_complete ? NULL : cor_copy(before)) ?: cor_object_new();
    run->history->warnings = standing;

    cor_auto_vec news = {0};
    cor_vec_each (const struct cor_event, event, &plan->warnings) {
        if (!cor_has(before, event->reason, event->message) &&
            !cor_has(standing, event->reason, event->message) &&
            !is_in_status(plan->primary, event))
            cor_vec_push(&news, event);
        cor_set_bool(standing, true, event->reason, event->message);
    }
    record(run, &news);
}

static bool is_hindered(const struct cor_step *step)
{
    return step->code == COR_E_UNAVAILABLE || step->code == COR_E_THROTTLED ||
           step->code == COR_E_UNAUTHORIZED || step->code == COR_E_FORBIDDEN ||
           step->code == COR_E_NOT_FOUND || has_met_conflict(step);
}

static void weigh(struct cor_reconcile *run, const struct cor_step *step,
                  struct cor_reconcile_result *result)
{
    if (!step || step->code == COR_OK)
        return;
    if (has_met_closed_namespace(step)) {
        cor_plan_recheck(run->plan, TERMINATING_RECHECK_MS);
        return;
    }
    result->needs_retry |= step->code != COR_E_INVALID;
    result->is_hindered |= is_hindered(step);
    result->is_inconclusive |= cor_step_is_put_off(step) || step->code == COR_E_BUG;
    if (!has_met_conflict(step) || !cor_step_is_put_off(step))
        cor_push(result->failures, cor_str_new(step->message));
}

static void count_conflicts(struct cor_reconcile *run)
{
    bool has_met_one =
        any_step(run->plan, has_met_conflict) || (run->status && has_met_conflict(run->status));
    run->history->conflicts = has_met_one ? run->history->conflicts + 1 : 0;
}

/* A webhook can turn a write into one that the reconciler does not recognise, and so repeats. */
static void repeat_if_asked(struct cor_reconcile *run, struct cor_reconcile_result *result)
{
    if (!run->plan->is_again || any_step(run->plan, is_unfinished)) {
        run->history->repeats = 0;
    } else if (++run->history->repeats <= REPEAT_LIMIT) {
        cor_plan_recheck(run->plan, 0);
    } else {
        result->needs_retry = true;
        cor_push(result->failures, cor_str_new("its writes succeed, but do not have their effect"));
    }
}

/* A write whose reply was lost matters for as long as the watch can lag. */
static void age_loose_ends(struct cor_reconcile *run, bool needs_retry)
{
    struct cor_history *history = run->history;
    uint64_t now_ms = cor_loop_now_ms(run->context->loop);
    if (!has_loose_ends(history))
        return;
    if (needs_retry || history->forget_ms == 0)
        history->forget_ms = now_ms + LOOSE_END_MEMORY_MS;
    if (now_ms < history->forget_ms) {
        cor_plan_recheck(run->plan, history->forget_ms - now_ms);
    } else {
        json_decref(cor_take(&history->unsettled_names));
        cor_doubts_release(&history->doubts);
    }
}

static void finish(struct cor_reconcile *run, uint64_t cpu_ms)
{
    struct cor_plan *plan = run->plan;
    record(run, &plan->events);
    record_new_warnings(run);
    if (run->status && !is_unfinished(run->status))
        record(run, &plan->announcements);

    json_auto_t *failures = cor_array_new();
    struct cor_reconcile_result result = {
        .failures = failures, .holds = plan->holds, .cpu_ms = cpu_ms};
    cor_vec_each (const struct cor_step, step, &plan->steps)
        weigh(run, step, &result);
    expose_lasting_conflict(run, run->status);
    weigh(run, run->status, &result);
    count_conflicts(run);
    repeat_if_asked(run, &result);
    age_loose_ends(run, result.needs_retry);

    result.has_news = !cor_news_is_empty(&run->news);
    result.has_recheck = plan->has_recheck;
    result.recheck_ms = plan->recheck_ms;
    struct cor_observer *observer = run->context->observer;
    if (observer)
        observer->on_pass(observer, run->context->controller, run->key, &result);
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

    /* The cache moves on while we wait. A pass without requests parses each object only once. */
    cor_view_free(cor_take(&run->view));
    publish_lookups(run);
    run->cpu_ms += cor_loop_cpu_ms(loop) - resumed_ms;
}

struct cor_reconcile *cor_reconcile_new(const struct cor_controller_context *context,
                                        const char *key, struct cor_history *history,
                                        cor_reconcile_fn *on_done, void *arg)
{
    if (!history->unsettled_names)
        history->unsettled_names = cor_object_new();
    struct cor_reconcile *run = cor_alloc(sizeof *run);
    *run = (struct cor_reconcile){
        .context = context,
        .key = key,
        .history = history,
        .on_done = on_done,
        .arg = arg,
        .began_ms = cor_loop_now_ms(context->loop),
    };
    run->executor = (struct cor_executor){
        .loop = context->loop,
        .client = context->client,
        .cluster = context->cluster,
        .controller = context->controller,
        .key = key,
        .observer = context->observer,
        .reads = &run->reads,
        .unsettled_names = history->unsettled_names,
        .news = &run->news,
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
    cor_news_release(&run->news);
    free(run);
}

void cor_reconcile_start(struct cor_reconcile *run)
{
    advance(run);
}

void cor_reconcile_hear(struct cor_reconcile *run, const struct cor_entry *changed)
{
    cor_news_add(&run->news, changed);
}
