#include "controller/controller.h"

#include "base/log.h"
#include "controller/dependencies.h"
#include "controller/event_handler.h"
#include "controller/predicate.h"
#include "controller/view.h"
#include "poll/poller.h"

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
    struct cor_controller_instance *instance;
    struct cor_reconcile *run;
    double started_seconds; /* of `pass` */
    json_t *failures;
    struct cor_history history;
    char key[];
};

struct cor_controller_instance {
    struct cor_controller_context context;
    struct cor_timer *ready;
    struct cor_workqueue *queue;
    struct cor_map records;
    struct cor_map running; /* those of the records, by key */
    struct cor_reconcile_stats stats;
    struct cor_predicate predicate;
    struct cor_read_set read_set;
    struct cor_poller *poller;

    const struct cor_kind *missing; /* as last logged */
    bool wants_informers;
    bool is_running;
    bool is_cut_off;    /* one of its feeds is, so no pass begins */
    size_t resumptions; /* of its feeds, at the last review */
    bool has_settled;
    struct cor_timer resync;
};

static struct cor_wakeups wakeups_of(const struct cor_controller_instance *instance)
{
    return (struct cor_wakeups){
        .queue = instance->queue,
        .sources = &instance->context.sources,
        .now = cor_loop_unix_seconds(instance->context.loop),
        .running = &instance->running,
    };
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* Their objects may have gone while the controller could not run. */
static void wake_remembered(struct cor_controller_instance *instance)
{
    cor_auto_vec keys = {0};
    cor_map_each (const struct record, record, &instance->records)
        cor_vec_push(&keys, record->key);
    cor_predicate_add_keys(&instance->predicate, &keys);
    cor_vec_sort(&keys, compare_keys);
    cor_vec_each (const char, key, &keys)
        cor_workqueue_add(instance->queue, key);
}

static void resync(void *arg)
{
    struct cor_controller_instance *instance = arg;
    cor_read_set_release(&instance->read_set);
    wake_remembered(instance);
    cor_dependencies_reset(instance->context.sources.dependencies);
    struct cor_wakeups wakeups = wakeups_of(instance);
    cor_wake_all(&wakeups);
    cor_timer_start(&instance->resync,
                    RESYNC_SHORTEST_MS + cor_loop_random(instance->context.loop, RESYNC_SPREAD_MS));
}

static void on_change(void *arg, const struct cor_entry *before, const struct cor_entry *after)
{
    const struct cor_source *source = arg;
    struct cor_controller_instance *instance = source->owner;
    if (!instance->is_running || source->state != COR_KIND_SYNCED)
        return; /* the review that changes either wakes every key */

    if (cor_source_sees_no_change(source, before, after) && !source->watch->wakes_on_any_write)
        return;

    struct cor_wakeups wakeups = wakeups_of(instance);
    wakeups.changed = after;
    if (source == cor_primary_source(&instance->context.sources)) {
        cor_wake_key(&wakeups, cor_entry_key(after ?: before));
        cor_dependencies_note(instance->context.sources.dependencies, before, after);
    }
    cor_wake_for(&wakeups, source, before, after);

    cor_auto_vec readers = {0};
    cor_read_set_find_readers(&instance->read_set, source, before, after, &readers);
    cor_vec_sort(&readers, compare_keys);
    cor_vec_each (const char, key, &readers)
        cor_wake_key(&wakeups, key);
}

struct cor_controller_instance *cor_controller_new(const struct cor_controller_context *context,
                                                   struct cor_timer *ready)
{
    struct cor_controller_instance *instance = cor_alloc(sizeof *instance);
    instance->context = *context;
    instance->context.read_set = &instance->read_set;
    instance->context.sources.tracks_reads = context->controller->tracks_reads;
    instance->ready = ready;
    instance->queue = cor_workqueue_new(context->loop, ready);
    cor_timer_init(&instance->resync, context->loop, resync, instance);
    cor_sources_subscribe(&instance->context.sources, context->cluster,
                          context->controller->primary, context->controller->watches, on_change,
                          instance);
    cor_predicate_init(&instance->predicate, &instance->context);
    instance->poller = cor_poller_new(&instance->context, instance->queue);
    instance->context.sources.dependencies =
        cor_dependencies_new(cor_primary_source(&instance->context.sources), instance->queue);
    return instance;
}

static void record_free(struct record *record)
{
    cor_reconcile_free(record->run);
    json_decref(record->failures);
    cor_history_release(&record->history);
    free(record);
}

void cor_controller_free(struct cor_controller_instance *instance)
{
    if (!instance)
        return;
    cor_map_each (struct record, record, &instance->records)
        record_free(record);
    cor_map_release(&instance->records);
    cor_map_release(&instance->running);
    cor_poller_free(instance->poller);
    cor_dependencies_free(instance->context.sources.dependencies);
    cor_sources_release(&instance->context.sources);
    cor_read_set_release(&instance->read_set);
    cor_predicate_release(&instance->predicate);
    cor_workqueue_free(instance->queue);
    cor_timer_stop(&instance->resync);
    free(instance);
}

static const struct cor_source *first_unserved(const struct cor_controller_instance *instance)
{
    cor_each_source (source, &instance->context.sources) {
        if (!source->watch->is_optional &&
            cor_shared_informer_served(source->informer) != COR_SERVED_YES)
            return source;
    }
    return NULL;
}

/* A controller whose CRD is missing costs no memory: none of its kinds is cached for it. */
static void review_informers(struct cor_controller_instance *instance)
{
    const struct cor_source *unserved = first_unserved(instance);
    const struct cor_kind *missing =
        unserved && !cor_shared_informer_is_starting(unserved->informer) ? unserved->watch->kind
                                                                         : NULL;
    if (missing && missing != instance->missing)
        cor_log_info("waiting for kind", "controller", instance->context.controller->name, "kind",
                     missing->name, "group", missing->group);
    instance->missing = missing;

    if (instance->wants_informers == !unserved)
        return;
    instance->wants_informers = !unserved;
    cor_each_source (source, &instance->context.sources)
        cor_shared_informer_want(source->informer, instance->wants_informers);
}

static bool is_forbidden(const struct cor_source *source)
{
    const struct cor_error *failure = cor_shared_informer_failure(source->informer);
    return failure && failure->code == COR_E_FORBIDDEN;
}

/* Whether it has its objects, or lacks only what an administrator must provide. */
static bool is_settled(const struct cor_controller_instance *instance)
{
    const struct cor_source *unserved = first_unserved(instance);
    if (unserved)
        return cor_shared_informer_served(unserved->informer) == COR_SERVED_NO;

    cor_each_source (source, &instance->context.sources) {
        bool is_decided = source->watch->is_optional
                              ? !cor_shared_informer_is_starting(source->informer)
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
static void review_contact(struct cor_controller_instance *instance)
{
    bool is_cut_off = false;
    size_t resumptions = 0;
    cor_each_source (source, &instance->context.sources) {
        is_cut_off |= cor_shared_informer_is_cut_off(source->informer);
        resumptions += cor_shared_informer_resumptions(source->informer);
    }
    if (instance->is_cut_off && !is_cut_off)
        cor_timer_hasten(instance->ready, 0);
    if (resumptions > instance->resumptions)
        cor_workqueue_recall(instance->queue);
    instance->is_cut_off = is_cut_off;
    instance->resumptions = resumptions;
}

void cor_controller_review(struct cor_controller_instance *instance, bool may_write)
{
    review_informers(instance);
    review_contact(instance);

    bool can_run = may_write && instance->wants_informers;
    bool has_news = false;
    cor_each_source (source, &instance->context.sources) {
        enum cor_kind_state state = cor_shared_informer_state(source->informer);
        has_news |= state != source->state;
        source->state = state;
        can_run &= source->watch->is_optional ? !cor_shared_informer_is_starting(source->informer)
                                              : state == COR_KIND_SYNCED;
    }

    if (can_run && !instance->is_running)
        cor_log_info("controller started", "controller", instance->context.controller->name);
    if (can_run && (has_news || !instance->is_running)) {
        resync(instance);
        cor_timer_hasten(instance->ready, 0);
    }
    instance->is_running = can_run;
    cor_poller_run(instance->poller, can_run);
    instance->has_settled |= is_settled(instance);
}

static void log_new_failures(const struct record *record, const struct cor_reconcile_result *result)
{
    cor_auto_map known = {0};
    cor_each (message, record->failures)
        cor_map_put(&known, cor_as_str(message), message);
    cor_each (message, result->failures) {
        if (!cor_map_get(&known, cor_as_str(message)))
            cor_log_warn(result->needs_retry ? "failed; retrying" : "invalid", "controller",
                         record->instance->context.controller->name, "key", record->key, "error",
                         cor_as_str(message));
    }
}

static void forget(struct cor_controller_instance *instance, const char *key)
{
    struct record *record = cor_map_remove(&instance->records, key);
    if (record)
        record_free(record);
}

static enum cor_turn turn_of(const struct cor_reconcile_result *result)
{
    if (!result->needs_retry)
        return COR_TURN_DONE;
    return result->is_hindered ? COR_TURN_HINDERED : COR_TURN_FAILED;
}

static void on_pass_done(void *arg, const struct cor_reconcile_result *result)
{
    struct record *record = arg;
    struct cor_controller_instance *instance = record->instance;
    cor_reconcile_stats_add(&instance->stats, result,
                            cor_stopwatch_seconds() - record->started_seconds);
    if (result->has_news)
        cor_workqueue_add(instance->queue, record->key);
    if (result->has_recheck)
        cor_workqueue_add_after(instance->queue, record->key, result->recheck_ms);
    cor_workqueue_charge(instance->queue, record->key, result->cpu_ms);
    cor_workqueue_finish(instance->queue, record->key, turn_of(result));
    if (instance->running.len == PASS_LIMIT)
        cor_timer_hasten(instance->ready, 0);
    cor_map_remove(&instance->running, record->key);

    log_new_failures(record, result);
    json_decref(record->failures);
    record->failures = json_incref(result->failures);
    cor_reconcile_free(cor_take(&record->run));

    if (cor_len(record->failures) == 0 && cor_history_is_empty(&record->history))
        forget(instance, record->key);
}

static struct record *record_make(struct cor_controller_instance *instance, const char *key)
{
    struct record *record = cor_map_get(&instance->records, key);
    if (record)
        return record;

    record = cor_map_add(&instance->records, key, struct record, key);
    record->instance = instance;
    return record;
}

bool cor_controller_step(struct cor_controller_instance *instance)
{
    if (!instance->is_running || instance->is_cut_off || instance->running.len >= PASS_LIMIT)
        return false;
    cor_dependencies_settle(instance->context.sources.dependencies);
    const char *key = cor_workqueue_take(instance->queue);
    if (!key)
        return false;

    if (!cor_predicate_covers(&instance->predicate, key)) {
        forget(instance, key);
        cor_read_set_forget(&instance->read_set, key);
        cor_workqueue_finish(instance->queue, key, COR_TURN_DONE);
        return true;
    }

    struct record *record = record_make(instance, key);
    record->run =
        cor_reconcile_new(&instance->context, record->key, &record->history, on_pass_done, record);
    record->started_seconds = cor_stopwatch_seconds();
    cor_map_put(&instance->running, record->key, record->run);
    cor_reconcile_start(record->run);
    return true;
}

bool cor_controller_has_settled(const struct cor_controller_instance *instance)
{
    return instance->has_settled;
}

static bool is_current(const struct cor_source *source)
{
    enum cor_kind_state state = cor_shared_informer_state(source->informer);
    if (state == COR_KIND_UNSERVED)
        return source->watch->is_optional;
    return state == COR_KIND_SYNCED &&
           !cor_shared_informer_has_failed_for(source->informer, STALE_AFTER_MS);
}

struct cor_view *cor_controller_view_new(const struct cor_controller_instance *instance)
{
    const struct cor_controller_context *context = &instance->context;
    cor_each_source (source, &context->sources) {
        if (!is_current(source))
            return NULL;
    }
    return cor_view_new(&context->sources, NULL, cor_loop_unix_seconds(context->loop));
}

const struct cor_controller_context *
cor_controller_context(const struct cor_controller_instance *instance)
{
    return &instance->context;
}

static void add_obstacle(const struct cor_controller_instance *instance,
                         const struct cor_source *source, struct cor_page *page)
{
    const struct cor_kind *kind = source->watch->kind;
    const char *reason = cor_shared_informer_served(source->informer) == COR_SERVED_NO ? "unserved"
                         : is_forbidden(source)                                        ? "forbidden"
                                                : "unavailable";
    cor_page_gauge(page, &blocked,
                   COR_STRINGS(instance->context.controller->name, kind->group, kind->name, reason),
                   1);
}

/* A first attempt that has not ended is no obstacle. */
static void measure_obstacles(const struct cor_controller_instance *instance, struct cor_page *page)
{
    const struct cor_source *unserved = first_unserved(instance);
    if (unserved) {
        if (instance->missing || cor_discovery_failure(instance->context.sources.discovery))
            add_obstacle(instance, unserved, page);
        return;
    }
    cor_each_source (source, &instance->context.sources) {
        if (!source->watch->is_optional && cor_shared_informer_failure(source->informer))
            add_obstacle(instance, source, page);
    }
}

void cor_controller_measure(const struct cor_controller_instance *instance, struct cor_page *page)
{
    const char *name = instance->context.controller->name;
    struct cor_workqueue_stats queue = cor_workqueue_stats(instance->queue);
    cor_workqueue_stats_measure(&queue, name, page);
    cor_reconcile_stats_measure(&instance->stats, name, instance->running.len, PASS_LIMIT, page);
    cor_page_gauge(page, &suspended, COR_STRINGS(name), (double)instance->predicate.suspended);
    measure_obstacles(instance, page);
}

struct cor_collector *cor_controller_collector_new(const struct cor_controller_instance *instance)
{
    bool has_gauges = instance->is_running && instance->context.controller->meter;
    return has_gauges ? cor_collector_new(&instance->context) : NULL;
}

static void add_line(json_t *lines, const struct record *record, const char *message)
{
    const char *kind = record->instance->context.controller->primary->kind->name;
    cor_auto_free char *line = cor_format("%s '%s': %s", kind, record->key, message);
    cor_push(lines, cor_str_new(line));
}

void cor_controller_add_failures(const struct cor_controller_instance *instance, json_t *failures)
{
    cor_map_each (const struct record, record, &instance->records) {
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

void cor_controller_add_warnings(const struct cor_controller_instance *instance, json_t *warnings)
{
    cor_map_each (const struct record, record, &instance->records) {
        cor_each_member (reason, messages, record->history.warnings) {
            cor_each_member (message, unused, messages) {
                if (!has_failed_with(record, message))
                    add_line(warnings, record, message);
            }
        }
    }
}
