#include "runtime/remit.h"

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

static struct cor_feed *primaries(const struct cor_remit *remit)
{
    return cor_primary_source(&remit->context->sources)->feed;
}

void cor_remit_init(struct cor_remit *remit, const struct cor_pass_context *context)
{
    *remit = (struct cor_remit){.context = context};
    cor_feed_keep(primaries(remit), "metadata.annotations[" COR_SUSPEND_ANNOTATION "]");
}

void cor_remit_release(struct cor_remit *remit)
{
    cor_map_each (struct request, request, &remit->requests)
        free(request);
    cor_map_release(&remit->requests);
}

static bool is_in_our_namespaces(const struct cor_pass_context *context, const char *key)
{
    if (!context->namespaces)
        return true;
    cor_auto_free char *text = cor_str_copy(key);
    const char *ns = cor_key_split(text).ns;
    return !*ns || cor_is_among(ns, context->namespaces);
}

static bool is_in_our_shard(const struct cor_pass_context *context, const struct cor_entry *entry)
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

bool cor_remit_excludes(const struct cor_pass_context *context, const struct cor_entry *primary)
{
    return primary && (!is_in_our_namespaces(context, cor_entry_key(primary)) ||
                       !is_in_our_shard(context, primary) || wish_of(primary) == SUSPEND);
}

/* Returns the wish that it replaces. */
static enum wish remember(struct cor_remit *remit, const char *key, enum wish wish)
{
    cor_auto_free struct request *earlier = cor_map_remove(&remit->requests, key);
    enum wish before = earlier ? earlier->wish : GO_ON;
    if (wish != GO_ON)
        cor_map_add(&remit->requests, key, struct request, key)->wish = wish;
    remit->suspended += wish == SUSPEND;
    remit->suspended -= before == SUSPEND;
    return before;
}

static void announce(const struct cor_remit *remit, const struct cor_entry *entry, enum wish wish)
{
    const char *controller = remit->context->controller->name;
    cor_log(notices[wish].type == COR_WARNING ? COR_LOG_WARN : COR_LOG_INFO,
            COR_STRINGS(notices[wish].log, "controller", controller, "key", cor_entry_key(entry)));

    json_auto_t *object = cor_feed_object_new(primaries(remit), entry);
    struct cor_event *event =
        cor_event_new(object, notices[wish].type, notices[wish].reason, notices[wish].message);
    cor_recorder_add(remit->context->recorder, controller, event);
    cor_event_free(event);
}

bool cor_remit_covers(struct cor_remit *remit, const char *key)
{
    const struct cor_entry *entry = cor_feed_get(primaries(remit), key);
    bool is_ours =
        is_in_our_namespaces(remit->context, key) && is_in_our_shard(remit->context, entry);
    if (!is_ours || !entry) {
        remember(remit, key, GO_ON);
        return is_ours;
    }

    enum wish wish = wish_of(entry);
    if (remember(remit, key, wish) != wish)
        announce(remit, entry, wish);
    return wish != SUSPEND;
}

void cor_remit_add_keys(const struct cor_remit *remit, struct cor_vec *keys)
{
    cor_map_each (const struct request, request, &remit->requests)
        cor_vec_push(keys, request->key);
}
