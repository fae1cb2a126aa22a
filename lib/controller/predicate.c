#include "controller/predicate.h"

#include "base/log.h"

#include <stdlib.h>
#include <string.h>

enum wish {
    GO_ON,
    SUSPEND,
    UNCLEAR,
};

struct request {
    enum wish wish;
    char key[];
};

/* What is said when an object's wish becomes this one. */
static const struct {
    const char *log;
    enum cor_event_type type;
    const char *reason;
    const char *message;
} notices[] = {
    [GO_ON] = {"resumed", COR_NORMAL, "Resumed", "Writes go on"},
    [SUSPEND] = {"suspended", COR_NORMAL, "Suspended",
                 "Nothing is written while " COR_SUSPEND_ANNOTATION " is \"true\""},
    [UNCLEAR] = {"not suspended: the annotation is neither true nor false", COR_WARNING,
                 "NotSuspended",
                 "Writes go on: " COR_SUSPEND_ANNOTATION " must be \"true\" or \"false\""},
};

static struct cor_shared_informer *primaries(const struct cor_predicate *predicate)
{
    return cor_primary_source(&predicate->context->sources)->informer;
}

void cor_predicate_init(struct cor_predicate *predicate,
                        const struct cor_controller_context *context)
{
    *predicate = (struct cor_predicate){.context = context};
}

void cor_predicate_release(struct cor_predicate *predicate)
{
    cor_map_each (struct request, request, &predicate->requests)
        free(request);
    cor_map_release(&predicate->requests);
}

static bool is_in_our_namespaces(const struct cor_controller_context *context, const char *key)
{
    if (!context->namespaces)
        return true;
    cor_auto_free char *text = cor_str_copy(key);
    const char *ns = cor_key_split(text).ns;
    return !*ns || cor_is_among(ns, context->namespaces);
}

static bool is_in_our_shard(const struct cor_controller_context *context,
                            const struct cor_entry *entry)
{
    if (!context->shard || !entry)
        return true;
    json_auto_t *labels = cor_entry_labels_new(entry);
    return cor_selector_matches(context->shard, labels);
}

static enum wish wish_of(const struct cor_entry *entry)
{
    cor_auto_buf room = {0};
    struct cor_span value =
        cor_span_get(cor_entry_metadata(entry, "annotations", &room), COR_SUSPEND_ANNOTATION);
    if (!value.data || cor_span_is(value, "false"))
        return GO_ON;
    return cor_span_is(value, "true") ? SUSPEND : UNCLEAR;
}

bool cor_predicate_excludes(const struct cor_controller_context *context,
                            const struct cor_entry *primary)
{
    return primary && (!is_in_our_namespaces(context, cor_entry_key(primary)) ||
                       !is_in_our_shard(context, primary) || wish_of(primary) == SUSPEND);
}

/* Returns the wish that it replaces. */
static enum wish remember(struct cor_predicate *predicate, const char *key, enum wish wish)
{
    cor_auto_free struct request *earlier = cor_map_remove(&predicate->requests, key);
    enum wish before = earlier ? earlier->wish : GO_ON;
    if (wish != GO_ON)
        cor_map_add(&predicate->requests, key, struct request, key)->wish = wish;
    predicate->suspended += wish == SUSPEND;
    predicate->suspended -= before == SUSPEND;
    return before;
}

static void announce(const struct cor_predicate *predicate, const struct cor_entry *entry,
                     enum wish wish)
{
    const char *controller = predicate->context->controller->name;
    cor_log(notices[wish].type == COR_WARNING ? COR_LOG_WARN : COR_LOG_INFO,
            COR_STRINGS(notices[wish].log, "controller", controller, "key", cor_entry_key(entry)));

    json_auto_t *object = cor_shared_informer_object_new(primaries(predicate), entry);
    struct cor_event *event =
        cor_event_new(object, notices[wish].type, notices[wish].reason, notices[wish].message);
    cor_recorder_add(predicate->context->recorder, controller, event);
    cor_event_free(event);
}

bool cor_predicate_covers(struct cor_predicate *predicate, const char *key)
{
    const struct cor_entry *entry = cor_shared_informer_get(primaries(predicate), key);
    bool is_ours =
        is_in_our_namespaces(predicate->context, key) && is_in_our_shard(predicate->context, entry);
    if (!is_ours || !entry) {
        remember(predicate, key, GO_ON);
        return is_ours;
    }

    enum wish wish = wish_of(entry);
    if (remember(predicate, key, wish) != wish)
        announce(predicate, entry, wish);
    return wish != SUSPEND;
}

void cor_predicate_add_keys(const struct cor_predicate *predicate, struct cor_vec *keys)
{
    cor_map_each (const struct request, request, &predicate->requests)
        cor_vec_push(keys, request->key);
}
