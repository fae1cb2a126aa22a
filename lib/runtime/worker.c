#include "runtime/worker.h"

#include "base/log.h"
#include "runtime/dependencies.h"
#include "runtime/poller.h"
#include "runtime/remit.h"
#include "runtime/view.h"
#include "runtime/wake.h"

#include <stdlib.h>
#include <string.h>

enum {
    PASS_LIMIT = 16,
    STALE_AFTER_MS = 60000,
    RESYNC_SHORTEST_MS = 9 * 3600 * 1000,
    RESYNC_SPREAD_MS = 2 * 3600 * 1000,
};

static const struct cor_metric blocked = {
    .name = "coracle_controller_blocked",
    .help = "1, for a kind that keeps the controller from running.",
    .labels = COR_STRINGS("controller", "group", "kind", "reason"),
};

static const struct cor_metric suspended = {
    .name = "coracle_suspended_objects",
    .help = "Objects that the controller leaves alone because they are suspended.",
    .labels = COR_STRINGS("controller"),
};

/* What is known about a key that is in a pass, or whose last pass left something undone. */
struct record {
    struct cor_worker *worker;
    struct cor_pass *pass;
    double started_seconds; /* of `pass` */
    json_t *failures;
    struct cor_history history;
    char key[];
};

struct cor_worker {
    struct cor_pass_context context;
    struct cor_timer *ready;
    struct cor_queue *queue;
    struct cor_map records;
    struct cor_map passes; /* those of the records, by key */
    struct cor_pass_stats stats;
    struct cor_remit remit;
    struct cor_poller *poller;

    const struct cor_kind *missing; /* as last logged */
    bool wants_feeds;
    bool is_running;
    bool is_cut_off;    /* one of its feeds is, so no pass begins */
    size_t resumptions; /* of its feeds, at the last review */
    bool has_settled;
    struct cor_timer resync;
};

static struct cor_wakeups wakeups_of(const struct cor_worker *worker)
{
    return (struct cor_wakeups){
        .queue = worker->queue,
        .sources = &worker->context.sources,
        .now = cor_loop_unix_seconds(worker->context.loop),
        .passes = &worker->passes,
    };
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* Their objects may have gone while the controller could not run. */
static void wake_remembered(struct cor_worker *worker)
{
    cor_auto_vec keys = {0};
    cor_map_each (const struct record, record, &worker->records)
        cor_vec_push(&keys, record->key);
    cor_remit_add_keys(&worker->remit, &keys);
    cor_vec_sort(&keys, compare_keys);
    cor_vec_each (const char, key, &keys)
        cor_queue_add(worker->queue, key);
}

static void resync(void *arg)
{
    struct cor_worker *worker = arg;
    wake_remembered(worker);
    cor_dependencies_reset(worker->context.sources.dependencies);
    struct cor_wakeups wakeups = wakeups_of(worker);
    cor_wake_all(&wakeups);
    cor_timer_start(&worker->resync,
                    RESYNC_SHORTEST_MS + cor_loop_random(worker->context.loop, RESYNC_SPREAD_MS));
}

static void on_change(void *arg, const struct cor_entry *before, const struct cor_entry *after)
{
    const struct cor_source *source = arg;
    struct cor_worker *worker = source->owner;
    if (!worker->is_running || source->state != COR_KIND_SYNCED)
        return; /* the review that changes either wakes every key */

    if (before && after && cor_entry_is_alike(before, after) && !source->watch->wakes_on_any_write)
        return;

    struct cor_wakeups wakeups = wakeups_of(worker);
    wakeups.changed = after;
    if (source == cor_primary_source(&worker->context.sources)) {
        cor_wake_key(&wakeups, cor_entry_key(after ?: before));
        cor_dependencies_note(worker->context.sources.dependencies, before, after);
    }
    cor_wake_for(&wakeups, source, before, after);
}

struct cor_worker *cor_worker_new(const struct cor_pass_context *context, struct cor_timer *ready)
{
    struct cor_worker *worker = cor_alloc(sizeof *worker);
    worker->context = *context;
    worker->ready = ready;
    worker->queue = cor_queue_new(context->loop, ready);
    cor_timer_init(&worker->resync, context->loop, resync, worker);
    cor_sources_subscribe(&worker->context.sources, context->cache, context->controller->primary,
                          context->controller->watches, on_change, worker);
    cor_remit_init(&worker->remit, &worker->context);
    worker->poller = cor_poller_new(&worker->context, worker->queue);
    worker->context.sources.dependencies =
        cor_dependencies_new(cor_primary_source(&worker->context.sources), worker->queue);
    return worker;
}

static void record_free(struct record *record)
{
    cor_pass_free(record->pass);
    json_decref(record->failures);
    cor_history_release(&record->history);
    free(record);
}

void cor_worker_free(struct cor_worker *worker)
{
    if (!worker)
        return;
    cor_map_each (struct record, record, &worker->records)
        record_free(record);
    cor_map_release(&worker->records);
    cor_map_release(&worker->passes);
    cor_poller_free(worker->poller);
    cor_dependencies_free(worker->context.sources.dependencies);
    cor_sources_release(&worker->context.sources);
    cor_remit_release(&worker->remit);
    cor_queue_free(worker->queue);
    cor_timer_stop(&worker->resync);
    free(worker);
}

static const struct cor_source *first_unserved(const struct cor_worker *worker)
{
    cor_each_source (source, &worker->context.sources) {
        if (!source->watch->is_optional && cor_feed_served(source->feed) != COR_SERVED_YES)
            return source;
    }
    return NULL;
}

/* A controller whose CRD is missing costs no memory: none of its kinds is cached for it. */
static void review_feeds(struct cor_worker *worker)
{
    const struct cor_source *unserved = first_unserved(worker);
    const struct cor_kind *missing =
        unserved && !cor_feed_is_starting(unserved->feed) ? unserved->watch->kind : NULL;
    if (missing && missing != worker->missing)
        cor_log_info("waiting for kind", "controller", worker->context.controller->name, "kind",
                     missing->name, "group", missing->group);
    worker->missing = missing;

    if (worker->wants_feeds == !unserved)
        return;
    worker->wants_feeds = !unserved;
    cor_each_source (source, &worker->context.sources)
        cor_feed_want(source->feed, worker->wants_feeds);
}

static bool is_forbidden(const struct cor_source *source)
{
    const struct cor_error *failure = cor_feed_failure(source->feed);
    return failure && failure->code == COR_E_FORBIDDEN;
}

/* Whether it has its objects, or lacks only what an administrator must provide. */
static bool is_settled(const struct cor_worker *worker)
{
    const struct cor_source *unserved = first_unserved(worker);
    if (unserved)
        return cor_feed_served(unserved->feed) == COR_SERVED_NO;

    cor_each_source (source, &worker->context.sources) {
        bool is_decided = source->watch->is_optional
                              ? !cor_feed_is_starting(source->feed)
                              : source->state == COR_KIND_SYNCED || is_forbidden(source);
        if (!is_decided)
            return false;
    }
    return true;
}

/*
 * Feeds come back from an outage one by one. A plan from an owner as it is now and its children as
 * they were before a restore would make a second of each child that the backup brought back.
 */
static void review_contact(struct cor_worker *worker)
{
    bool is_cut_off = false;
    size_t resumptions = 0;
    cor_each_source (source, &worker->context.sources) {
        is_cut_off |= cor_feed_is_cut_off(source->feed);
        resumptions += cor_feed_resumptions(source->feed);
    }
    if (worker->is_cut_off && !is_cut_off)
        cor_timer_hasten(worker->ready, 0);
    if (resumptions > worker->resumptions)
        cor_queue_recall(worker->queue);
    worker->is_cut_off = is_cut_off;
    worker->resumptions = resumptions;
}

void cor_worker_review(struct cor_worker *worker, bool may_write)
{
    review_feeds(worker);
    review_contact(worker);

    bool can_run = may_write && worker->wants_feeds;
    bool has_news = false;
    cor_each_source (source, &worker->context.sources) {
        enum cor_kind_state state = cor_feed_state(source->feed);
        has_news |= state != source->state;
        source->state = state;
        can_run &= source->watch->is_optional ? !cor_feed_is_starting(source->feed)
                                              : state == COR_KIND_SYNCED;
    }

    if (can_run && !worker->is_running)
        cor_log_info("controller started", "controller", worker->context.controller->name);
    if (can_run && (has_news || !worker->is_running)) {
        resync(worker);
        cor_timer_hasten(worker->ready, 0);
    }
    worker->is_running = can_run;
    cor_poller_run(worker->poller, can_run);
    worker->has_settled |= is_settled(worker);
}

static void log_new_failures(const struct record *record, const struct cor_pass_result *result)
{
    cor_auto_map known = {0};
    cor_each (message, record->failures)
        cor_map_put(&known, cor_as_str(message), message);
    cor_each (message, result->failures) {
        if (!cor_map_get(&known, cor_as_str(message)))
            cor_log_warn(result->needs_retry ? "failed; retrying" : "invalid", "controller",
                         record->worker->context.controller->name, "key", record->key, "error",
                         cor_as_str(message));
    }
}

static void forget(struct cor_worker *worker, const char *key)
{
    struct record *record = cor_map_remove(&worker->records, key);
    if (record)
        record_free(record);
}

static enum cor_turn turn_of(const struct cor_pass_result *result)
{
    if (!result->needs_retry)
        return COR_TURN_DONE;
    return result->is_hindered ? COR_TURN_HINDERED : COR_TURN_FAILED;
}

static void on_pass_done(void *arg, const struct cor_pass_result *result)
{
    struct record *record = arg;
    struct cor_worker *worker = record->worker;
    cor_pass_stats_add(&worker->stats, result, cor_stopwatch_seconds() - record->started_seconds);
    if (result->has_news)
        cor_queue_add(worker->queue, record->key);
    if (result->has_recheck)
        cor_queue_add_after(worker->queue, record->key, result->recheck_ms);
    cor_queue_charge(worker->queue, record->key, result->cpu_ms);
    cor_queue_finish(worker->queue, record->key, turn_of(result));
    if (worker->passes.len == PASS_LIMIT)
        cor_timer_hasten(worker->ready, 0);
    cor_map_remove(&worker->passes, record->key);

    log_new_failures(record, result);
    json_decref(record->failures);
    record->failures = json_incref(result->failures);
    cor_pass_free(cor_take(&record->pass));

    if (cor_len(record->failures) == 0 && cor_history_is_empty(&record->history))
        forget(worker, record->key);
}

static struct record *record_make(struct cor_worker *worker, const char *key)
{
    struct record *record = cor_map_get(&worker->records, key);
    if (record)
        return record;

    record = cor_map_add(&worker->records, key, struct record, key);
    record->worker = worker;
    return record;
}

bool cor_worker_step(struct cor_worker *worker)
{
    if (!worker->is_running || worker->is_cut_off || worker->passes.len >= PASS_LIMIT)
        return false;
    cor_dependencies_settle(worker->context.sources.dependencies);
    const char *key = cor_queue_take(worker->queue);
    if (!key)
        return false;

    if (!cor_remit_covers(&worker->remit, key)) {
        forget(worker, key);
        cor_queue_finish(worker->queue, key, COR_TURN_DONE);
        return true;
    }

    struct record *record = record_make(worker, key);
    record->pass =
        cor_pass_new(&worker->context, record->key, &record->history, on_pass_done, record);
    record->started_seconds = cor_stopwatch_seconds();
    cor_map_put(&worker->passes, record->key, record->pass);
    cor_pass_start(record->pass);
    return true;
}

bool cor_worker_has_settled(const struct cor_worker *worker)
{
    return worker->has_settled;
}

static bool is_current(const struct cor_source *source)
{
    enum cor_kind_state state = cor_feed_state(source->feed);
    if (state == COR_KIND_UNSERVED)
        return source->watch->is_optional;
    return state == COR_KIND_SYNCED && !cor_feed_has_failed_for(source->feed, STALE_AFTER_MS);
}

struct cor_view *cor_worker_view_new(const struct cor_worker *worker)
{
    const struct cor_pass_context *context = &worker->context;
    cor_each_source (source, &context->sources) {
        if (!is_current(source))
            return NULL;
    }
    return cor_view_new(&context->sources, NULL, cor_loop_unix_seconds(context->loop));
}

const struct cor_pass_context *cor_worker_context(const struct cor_worker *worker)
{
    return &worker->context;
}

static void add_obstacle(const struct cor_worker *worker, const struct cor_source *source,
                         struct cor_page *page)
{
    const struct cor_kind *kind = source->watch->kind;
    const char *reason = cor_feed_served(source->feed) == COR_SERVED_NO ? "unserved"
                         : is_forbidden(source)                         ? "forbidden"
                                                                        : "unavailable";
    cor_page_gauge(page, &blocked,
                   COR_STRINGS(worker->context.controller->name, kind->group, kind->name, reason),
                   1);
}

/* A first attempt that has not ended is no obstacle. */
static void measure_obstacles(const struct cor_worker *worker, struct cor_page *page)
{
    const struct cor_source *unserved = first_unserved(worker);
    if (unserved) {
        if (worker->missing || cor_discovery_failure(worker->context.sources.discovery))
            add_obstacle(worker, unserved, page);
        return;
    }
    cor_each_source (source, &worker->context.sources) {
        if (!source->watch->is_optional && cor_feed_failure(source->feed))
            add_obstacle(worker, source, page);
    }
}

void cor_worker_measure(const struct cor_worker *worker, struct cor_page *page)
{
    const char *name = worker->context.controller->name;
    struct cor_queue_stats queue = cor_queue_stats(worker->queue);
    cor_queue_stats_measure(&queue, name, page);
    cor_pass_stats_measure(&worker->stats, name, worker->passes.len, PASS_LIMIT, page);
    cor_page_gauge(page, &suspended, COR_STRINGS(name), (double)worker->remit.suspended);
    measure_obstacles(worker, page);
}

struct cor_gauging *cor_worker_gauging_new(const struct cor_worker *worker)
{
    bool has_gauges = worker->is_running && worker->context.controller->meter;
    return has_gauges ? cor_gauging_new(&worker->context) : NULL;
}

static void add_line(json_t *lines, const struct record *record, const char *message)
{
    const char *kind = record->worker->context.controller->primary->kind->name;
    cor_auto_free char *line = cor_format("%s '%s': %s", kind, record->key, message);
    cor_push(lines, cor_str_new(line));
}

void cor_worker_add_failures(const struct cor_worker *worker, json_t *failures)
{
    cor_map_each (const struct record, record, &worker->records) {
        cor_each (message, record->failures)
            add_line(failures, record, cor_as_str(message));
    }
}

static bool has_failed_with(const struct record *record, const char *message)
{
    cor_each (failure, record->failures) {
        if (cor_is(failure, message))
            return true;
    }
    return false;
}

void cor_worker_add_warnings(const struct cor_worker *worker, json_t *warnings)
{
    cor_map_each (const struct record, record, &worker->records) {
        cor_each_member (reason, messages, record->history.warnings) {
            cor_each_member (message, unused, messages) {
                if (!has_failed_with(record, message))
                    add_line(warnings, record, message);
            }
        }
    }
}
