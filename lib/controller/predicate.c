#include "controller/predicate.h"

#include "base/log.h"

#include <stdlib.h>
#include <string.h>

enum suspension {
    RUNNING,
    SUSPENDED,
    MISSPELLED,
};

struct annotated {
    enum suspension suspension;
    char key[];
};

/* What is logged and recorded when an object enters each of these states. */
static const struct {
    const char *log;
    enum cor_event_type type;
    const char *reason;
    const char *message;
} notices[] = {
    [RUNNING] = {"resumed", COR_NORMAL, "Resumed", "Writes go on"},
    [SUSPENDED] = {"suspended", COR_NORMAL, "Suspended",
                   "Nothing is written while " COR_SUSPEND_ANNOTATION " is \"true\""},
    [MISSPELLED] = {"not suspended: the annotation is neither true nor false", COR_WARNING,
                    "NotSuspended",
                    "Writes go on: " COR_SUSPEND_ANNOTATION " must be \"true\" or \"false\""},
};

static struct cor_shared_informer *primaries(const struct cor_predicate *predicate)
{
    return cor_primary_source(&predicate->context->sources)->informer;
}

void cor_predicate_release(struct cor_predicate *predicate)
{
    cor_map_each (struct annotated, annotated, &predicate->annotated)
        free(annotated);
    cor_map_release(&predicate->annotated);
}

static bool is_in_our_namespaces(const struct cor_controller_context *context, const char *key)
{
    if (!context->cluster->namespaces)
        return true;
    cor_auto_free char *text = cor_str_copy(key);
    const char *ns = cor_key_split(text).ns;
    return !*ns || cor_is_among(ns, context->cluster->namespaces);
}

static bool is_in_our_shard(const struct cor_controller_context *context,
                            const struct cor_entry *entry)
{
    if (!context->shard || !entry)
        return true;
    json_auto_t *labels = cor_entry_labels_new(entry);
    return cor_selector_matches(context->shard, labels);
}

static enum suspension suspension_of(const struct cor_entry *entry)
{
    cor_auto_buf room = {0};
    struct cor_span value =
        cor_span_get(cor_entry_metadata(entry, "annotations", &room), COR_SUSPEND_ANNOTATION);
    if (!value.data || cor_span_is(value, "false"))
        return RUNNING;
    return cor_span_is(value, "true") ? SUSPENDED : MISSPELLED;
}

bool cor_predicate_excludes(const struct cor_controller_context *context,
                            const struct cor_entry *primary)
{
    return primary && (!is_in_our_namespaces(context, cor_entry_key(primary)) ||
                       !is_in_our_shard(context, primary) || suspension_of(primary) == SUSPENDED);
}

/* Returns the suspension that it replaces. */
static enum suspension remember(struct cor_predicate *predicate, const char *key,
                                enum suspension suspension)
{
    cor_auto_free struct annotated *earlier = cor_map_remove(&predicate->annotated, key);
    enum suspension before = earlier ? earlier->suspension : RUNNING;
    if (suspension != RUNNING)
        cor_map_add(&predicate->annotated, key, struct annotated, key)->suspension = suspension;
    predicate->suspended += suspension == SUSPENDED;
    predicate->suspended -= before == SUSPENDED;
    return before;
}

static void announce(const struct cor_predicate *predicate, const struct cor_entry *entry,
                     enum suspension suspension)
{
    const char *controller = predicate->context->controller->name;
    cor_log(notices[suspension].type == COR_WARNING ? COR_LOG_WARN : COR_LOG_INFO,
            COR_STRINGS(notices[suspension].log, "controller", controller, "key",
                        cor_entry_key(entry)));

    json_auto_t *object = cor_shared_informer_object_new(primaries(predicate), entry);
    struct cor_event *event = cor_event_new(
        object, notices[suspension].type, notices[suspension].reason, notices[suspension].message);
    cor_recorder_add(predicate->context->cluster->recorder, controller, event);
    cor_event_free(event);
}

bool cor_predicate_covers(struct cor_predicate *predicate, const char *key)
{
    const struct cor_entry *entry = cor_shared_informer_get(primaries(predicate), key);
    bool is_ours =
        is_in_our_namespaces(predicate->context, key) && is_in_our_shard(predicate->context, entry);
    if (!is_ours || !entry) {
        remember(predicate, key, RUNNING);
        return is_ours;
    }

    enum suspension suspension = suspension_of(entry);
    if (remember(predicate, key, suspension) != suspension)
        announce(predicate, entry, suspension);
    return suspension != SUSPENDED;
}

void cor_predicate_add_keys(const struct cor_predicate *predicate, struct cor_vec *keys)
{
    cor_map_each (const struct annotated, annotated, &predicate->annotated)
        cor_vec_push(keys, annotated->key);
}
