/* What a controller tells of itself: its metrics, and its keys' failures and warnings. */
#include "controller/controller_state.h"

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

static const char *blocking_reason(const struct cor_source *source)
{
    if (cor_shared_informer_served(source->informer) == COR_SERVED_NO)
        return "unserved";
    return cor_source_is_forbidden(source) ? "forbidden" : "unavailable";
}

static void add_blocking_kind(const struct cor_controller_instance *instance,
                              const struct cor_source *source, struct cor_page *page)
{
    const struct cor_kind *kind = source->watch->kind;
    const char *reason = blocking_reason(source);
    cor_page_gauge(page, &blocked,
                   COR_STRINGS(instance->context.controller->name, kind->group, kind->name, reason),
                   1);
}

/* A kind whose first list is still under way does not count as blocking. */
static void measure_blocking_kinds(const struct cor_controller_instance *instance,
                                   struct cor_page *page)
{
    const struct cor_source *unserved = first_unserved(instance);
    if (unserved) {
        if (instance->missing || cor_discovery_failure(unserved->cluster->discovery))
            add_blocking_kind(instance, unserved, page);
        return;
    }
    cor_each_source (source, &instance->context.sources) {
        bool is_missing =
            cor_source_is_required(source) && cor_shared_informer_failure(source->informer);
        bool awaits_server =
            source->cluster->is_down && cor_shared_informer_is_stale(source->informer);
        if (is_missing || awaits_server)
            add_blocking_kind(instance, source, page);
    }
}

void cor_controller_measure(const struct cor_controller_instance *instance, struct cor_page *page)
{
    const char *name = instance->context.controller->name;
    struct cor_workqueue_stats queue = cor_workqueue_stats(instance->queue);
    size_t suspended_count = instance->predicate.suspended;

    /* Keys from when we led are now the new leader's, and would be counted twice. */
    if (!instance->may_write)
        queue.depth = suspended_count = 0;

    cor_workqueue_stats_measure(&queue, name, page);
    cor_reconcile_stats_measure(&instance->stats, name, busy_workers(instance),
                                MAX_CONCURRENT_RECONCILES, page);
    cor_page_gauge(page, &suspended, COR_STRINGS(name), (double)suspended_count);
    measure_blocking_kinds(instance, page);
}

static void add_line(json_t *lines, const struct key_state *state, const char *message)
{
    const char *kind = state->instance->context.controller->primary->kind->name;
    cor_auto_free char *line = cor_format("%s '%s': %s", kind, state->key, message);
    cor_push(lines, cor_str_new(line));
}

void cor_controller_add_failures(const struct cor_controller_instance *instance, json_t *failures)
{
    if (instance->wakeups.fault)
        cor_push(failures, cor_str_new(instance->wakeups.fault));
    cor_map_each (const struct key_state, state, &instance->key_states) {
        cor_each (message, state->failures)
            add_line(failures, state, cor_as_str(message));
    }
}

static bool has_failed_with(const struct key_state *state, const char *message)
{
    cor_each (failure, state->failures) {
        if (cor_is(failure, message))
            return true;
    }
    return false;
}

void cor_controller_add_warnings(const struct cor_controller_instance *instance, json_t *warnings)
{
    cor_map_each (const struct key_state, state, &instance->key_states) {
        cor_each_member (reason, messages, state->history.warnings) {
            cor_each_member (message, unused, messages) {
                if (!has_failed_with(state, message))
                    add_line(warnings, state, message);
            }
        }
    }
}
