#include "controller/controller.h"

#include "base/log.h"
#include "controller/controller_state.h"
#include "controller/dependencies.h"
#include "controller/dynamic_sources.h"
#include "controller/view.h"
#include "poll/poller.h"

#include <stdlib.h>

enum {
    TRIM_FROM_CPU_MS = 10,     /* a shorter reconcile cannot have built large trees */
    UNUSABLE_AFTER_MS = 60000, /* see cor_manager_view_new() */
    RESYNC_SHORTEST_MS = 9 * 3600 * 1000,
    RESYNC_SPREAD_MS = 2 * 3600 * 1000,
};

/*
 * Queues every key. This happens when the controller starts, when one of its kinds comes or goes,
 * and about every ten hours in case a wake-up was missed.
 */
static void resync(void *arg)
{
    struct cor_controller_instance *instance = arg;
    cor_read_set_release(&instance->read_set);
    cor_dependencies_reset(instance->context.sources.dependencies);

    /* A key that we remember may have lost its object while we were not looking. */
    cor_auto_vec keys = {0};
    cor_map_each (const struct key_state, state, &instance->key_states)
        cor_vec_push(&keys, state->key);
    cor_predicate_add_keys(&instance->predicate, &keys);
    cor_wake_keys(&instance->wakeups, &keys);

    cor_wake_all(&instance->wakeups);
    cor_timer_start(&instance->resync,
                    RESYNC_SHORTEST_MS + cor_loop_random(instance->context.loop, RESYNC_SPREAD_MS));
}

static bool has_become_needed(const struct cor_controller_instance *instance,
                              const struct cor_source *source)
{
    if (!source->is_unneeded)
        return false;
    cor_auto(cor_view) view = cor_context_view_new(&instance->context);
    return source->watch->is_needed(view);
}

/*
 * Finds the kinds whose `is_needed` has become true. The controller then stops at once, so that no
 * key is reconciled before such a kind has been listed.
 */
static void update_needs(struct cor_controller_instance *instance)
{
    cor_each_source (source, &instance->context.sources) {
        if (!has_become_needed(instance, source))
            continue;
        source->is_unneeded = false;
        instance->is_started = false;
        cor_cluster_update_soon(source->cluster);
    }
}

/* Dropping a change is safe, because we resync when the controller starts or this kind syncs. */
static void on_change(void *arg, const struct cor_entry *before, const struct cor_entry *after)
{
    const struct cor_source *source = arg;
    struct cor_controller_instance *instance = source->owner;
    if (source->state == COR_KIND_SYNCED)
        update_needs(instance);
    if (instance->is_started && (source->is_dynamic || source->state == COR_KIND_SYNCED))
        cor_wake_for_change(&instance->wakeups, source, before, after);
}

static struct key_state *key_state_make(struct cor_controller_instance *instance, const char *key)
{
    struct key_state *state = cor_map_get(&instance->key_states, key);
    if (state)
        return state;

    state = cor_map_add(&instance->key_states, key, struct key_state, key);
    state->instance = instance;
    return state;
}

static void deliver(void *arg, const char *key, const char *message)
{
    struct cor_controller_instance *instance = arg;
    if (!cor_shared_informer_get(cor_primary_source(&instance->context.sources)->informer, key))
        return;
    cor_external_state_set_message(&key_state_make(instance, key)->history.external, message);
    cor_workqueue_add(instance->queue, key);
}

/* Until the controller runs, the cache cannot say which keys exist, and the messages wait. */
static void receive(void *arg)
{
    struct cor_controller_instance *instance = arg;
    if (instance->channel && instance->is_started && !instance->is_paused)
        cor_channel_receive(instance->channel, deliver, instance);
}

struct cor_controller_instance *cor_controller_new(const struct cor_controller_context *context,
                                                   struct cor_timer *ready)
{
    struct cor_controller_instance *instance = cor_alloc(sizeof *instance);
    struct cor_workqueue *queue = cor_workqueue_new(context->loop, ready);
    *instance = (struct cor_controller_instance){
        .context = *context,
        .ready = ready,
        .queue = queue,
        .external_waits.ready = ready,
        .wakeups = {.context = &instance->context,
                    .queue = queue,
                    .active_reconciles = &instance->active_reconciles},
        .predicate = {.context = &instance->context},
    };
    instance->context.read_set = &instance->read_set;
    instance->context.recent_writes = &instance->recent_writes;
    instance->context.external_waits = &instance->external_waits;
    cor_timer_init(&instance->resync, context->loop, resync, instance);

    const struct cor_controller *controller = context->controller;
    struct cor_sources *sources = &instance->context.sources;
    sources->controller = controller;
    sources->tracks_reads = controller->tracks_reads;
    sources->field_manager = controller->field_manager;
    cor_sources_subscribe(sources, context->cluster, controller->primary, controller->watches,
                          on_change, instance);
    instance->context.cluster = cor_primary_source(sources)->cluster;
    if (controller->dynamic_access)
        sources->dynamic = cor_dynamic_sources_new(&instance->wakeups, on_change, instance);
    sources->dependencies = cor_dependencies_new(cor_primary_source(sources), queue);
    instance->poller = cor_poller_new(&instance->context, queue);
    cor_timer_init(&instance->on_message, context->loop, receive, instance);
    if (controller->listen)
        instance->channel =
            cor_channel_new(context->loop, sources->settings, &instance->on_message);
    return instance;
}

static void key_state_free(struct key_state *state)
{
    cor_reconcile_free(state->run);
    json_decref(state->failures);
    cor_history_release(&state->history);
    free(state);
}

void cor_controller_free(struct cor_controller_instance *instance)
{
    if (!instance)
        return;
    cor_map_each (struct key_state, state, &instance->key_states)
        key_state_free(state);
    cor_map_release(&instance->key_states);
    cor_map_release(&instance->active_reconciles);
    cor_poller_free(instance->poller);
    cor_channel_close(instance->channel);
    cor_timer_stop(&instance->on_message);
    cor_dependencies_free(instance->context.sources.dependencies);
    cor_dynamic_sources_free(instance->context.sources.dynamic);
    cor_sources_release(&instance->context.sources);
    cor_read_set_release(&instance->read_set);
    cor_recent_writes_release(&instance->recent_writes);
    cor_predicate_release(&instance->predicate);
    free(instance->wakeups.fault);
    cor_workqueue_free(instance->queue);
    cor_timer_stop(&instance->resync);
    free(instance);
}

/* A controller whose CRD is missing costs no memory: none of its kinds is cached for it. */
static void update_informers(struct cor_controller_instance *instance)
{
    const struct cor_source *unserved = first_unserved(instance);
    const struct cor_kind *missing =
        unserved && !cor_shared_informer_is_starting(unserved->informer) ? unserved->watch->kind
                                                                         : NULL;
    if (missing && missing != instance->missing)
        cor_log_info("waiting for kind", "controller", instance->context.controller->name, "kind",
                     missing->name, "group", missing->group);
    instance->missing = missing;

    instance->wants_informers = !unserved;
    cor_each_source (source, &instance->context.sources)
        cor_source_want(source, instance->wants_informers && !source->is_unneeded);
}

static bool needs_other_cluster(const struct cor_sources *sources)
{
    cor_each_source (source, sources) {
        if (source->cluster != sources->cluster)
            return true;
    }
    return false;
}

/* See cor_manager_has_settled(). */
static bool is_settled(const struct cor_controller_instance *instance)
{
    if (needs_other_cluster(&instance->context.sources))
        return true;
    const struct cor_source *unserved = first_unserved(instance);
    if (unserved)
        return cor_shared_informer_served(unserved->informer) == COR_SERVED_NO;

    cor_each_source (source, &instance->context.sources) {
        bool is_decided = cor_source_is_required(source)
                              ? source->state == COR_KIND_SYNCED || cor_source_is_forbidden(source)
                              : !cor_shared_informer_is_starting(source->informer);
        if (!is_decided)
            return false;
    }
    return true;
}

/*
 * After an outage the caches catch up one by one, and reconciles wait for the last. Suppose that
 * the server was restored from a backup, and we planned from a fresh owner and a stale cache of its
 * children: we would create a second of each child that the backup had brought back.
 */
static void update_pause(struct cor_controller_instance *instance)
{
    const struct cor_controller_context *context = &instance->context;
    bool is_paused =
        cor_sources_are_down(&context->sources) || cor_sources_are_stale(&context->sources);

    /* A transient failure before the pause probably had the same cause, so try again now. */
    if (instance->is_paused && !is_paused) {
        cor_workqueue_retry_transient(instance->queue);
        cor_timer_hasten(instance->ready, 0);
    }
    instance->is_paused = is_paused;
}

void cor_controller_update(struct cor_controller_instance *instance, bool may_write)
{
    instance->may_write = may_write;
    update_needs(instance);
    update_informers(instance);
    update_pause(instance);

    bool can_run =
        may_write && instance->wants_informers && (instance->is_started || !instance->is_paused);
    bool has_changed = false;
    cor_each_source (source, &instance->context.sources) {
        enum cor_kind_state state = cor_shared_informer_state(source->informer);
        has_changed |= state != source->state;
        source->state = state;
        can_run &= cor_source_is_required(source)
                       ? state == COR_KIND_SYNCED
                       : !cor_shared_informer_is_starting(source->informer);
    }

    if (can_run && !instance->is_started)
        cor_log_info("controller started", "controller", instance->context.controller->name);
    if (can_run && (has_changed || !instance->is_started)) {
        resync(instance);
        cor_timer_hasten(instance->ready, 0);
    }
    instance->is_started = can_run;
    receive(instance);
    cor_dynamic_sources_update(instance->context.sources.dynamic);
    cor_poller_run(instance->poller, can_run);
    instance->has_settled |= is_settled(instance);
}

static void log_new_failures(const struct key_state *state,
                             const struct cor_reconcile_result *result)
{
    cor_auto_map known = {0};
    cor_each (message, state->failures)
        cor_map_put(&known, cor_as_str(message), message);
    cor_each (message, result->failures) {
        if (!cor_map_get(&known, cor_as_str(message)))
            cor_log_warn(result->retry ? "failed; retrying" : "invalid", "controller",
                         state->instance->context.controller->name, "key", state->key, "error",
                         cor_as_str(message));
    }
}

static void forget(struct cor_controller_instance *instance, const char *key)
{
    struct key_state *state = cor_map_remove(&instance->key_states, key);
    if (state)
        key_state_free(state);
}

static void on_reconciled(void *arg, const struct cor_reconcile_result *result)
{
    struct key_state *state = arg;
    struct cor_controller_instance *instance = state->instance;
    cor_reconcile_stats_add(&instance->stats, result,
                            cor_stopwatch_seconds() - state->started_seconds);
    if (result->is_dirty)
        cor_workqueue_add(instance->queue, state->key);

    /* A key that fails and asks for a recheck at once would spin, so that waits for the backoff. */
    if (result->has_recheck && (result->recheck_ms > 0 || result->retry == COR_RETRY_NONE))
        cor_workqueue_add_after(instance->queue, state->key, result->recheck_ms);
    if (result->wants_debounce)
        cor_workqueue_debounce(instance->queue, state->key, result->cpu_ms);
    else
        cor_workqueue_debounce_if_costly(instance->queue, state->key, result->cpu_ms);
    cor_workqueue_done(instance->queue, state->key, result->retry);
    if (busy_workers(instance) >= MAX_CONCURRENT_RECONCILES || !instance->is_started)
        cor_timer_hasten(instance->ready, 0);
    cor_map_remove(&instance->active_reconciles, state->key);

    cor_dynamic_sources_sweep_soon(instance->context.sources.dynamic);
    log_new_failures(state, result);
    json_decref(state->failures);
    state->failures = json_incref(result->failures);
    if (result->cpu_ms >= TRIM_FROM_CPU_MS)
        cor_loop_trim_heap_soon(instance->context.loop);
    cor_reconcile_free(cor_take(&state->run));

    /*
     * If we lost the Lease during this reconcile, its Warnings were not sent. Forget them, so that
     * they are sent if we lead again.
     */
    if (!instance->may_write)
        json_decref(cor_take(&state->history.warnings));
    if (cor_len(state->failures) == 0 && cor_history_is_empty(&state->history))
        forget(instance, state->key);
}

bool cor_controller_process_next(struct cor_controller_instance *instance)
{
    if (!instance->is_started || instance->is_paused ||
        busy_workers(instance) >= MAX_CONCURRENT_RECONCILES)
        return false;
    cor_dependencies_update(instance->context.sources.dependencies);
    const char *key = cor_workqueue_get(instance->queue);
    if (!key)
        return false;

    if (!cor_predicate_covers(&instance->predicate, key)) {
        forget(instance, key);
        cor_read_set_forget(&instance->read_set, key);
        cor_dynamic_sources_sweep_soon(instance->context.sources.dynamic);
        cor_workqueue_done(instance->queue, key, COR_RETRY_NONE);
        return true;
    }

    struct key_state *state = key_state_make(instance, key);
    state->run =
        cor_reconcile_new(&instance->context, state->key, &state->history, on_reconciled, state);
    state->started_seconds = cor_stopwatch_seconds();
    cor_map_put(&instance->active_reconciles, state->key, state->run);
    cor_reconcile_start(state->run);
    return true;
}

bool cor_controller_has_settled(const struct cor_controller_instance *instance)
{
    return instance->has_settled;
}

static bool is_current(const struct cor_source *source)
{
    enum cor_kind_state state = cor_shared_informer_state(source->informer);
    if (state == COR_KIND_UNSERVED || source->is_unneeded)
        return !cor_source_is_required(source);
    if (state == COR_KIND_UNKNOWN)
        return source->watch->is_dispensable;
    return !cor_shared_informer_has_failed_for(source->informer, UNUSABLE_AFTER_MS);
}

struct cor_view *cor_controller_view_new(const struct cor_controller_instance *instance)
{
    const struct cor_controller_context *context = &instance->context;
    cor_each_source (source, &context->sources) {
        if (!is_current(source))
            return NULL;
    }
    return cor_context_view_new(context);
}

const struct cor_controller_context *
cor_controller_context(const struct cor_controller_instance *instance)
{
    return &instance->context;
}

struct cor_channel *cor_controller_channel(const struct cor_controller_instance *instance)
{
    return instance->channel;
}

bool cor_controller_is_busy(const struct cor_controller_instance *instance)
{
    return instance->active_reconciles.len > 0;
}

bool cor_controller_is_started(const struct cor_controller_instance *instance)
{
    return instance->is_started;
}
