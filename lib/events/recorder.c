#include "events/recorder.h"

#include "base/dlist.h"
#include "base/log.h"
#include "base/self.h"
#include "base/text.h"
#include "client/operation.h"
#include "events/correlator.h"
#include "object/builtin.h"

#include <coracle/names.h>
#include <coracle/timestamp.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MESSAGE_LIMIT = 4096,
    WAITING_LIMIT = 1000,
    SENDING_LIMIT = 8,
    ATTEMPTS = 12,
    RETRY_MS = 10000,
};

/* An Event on its way. A repeat sends the whole of it as its patch, so one text serves both. */
struct dispatch {
    struct cor_link link;
    struct cor_recorder *recorder;
    char *ns;
    char *name;
    char *body;
    bool is_repeat;
    int attempts;
    struct cor_call *call;
    struct cor_timer retry;
};

struct cor_recorder {
    struct cor_loop *loop;
    struct cor_client *client;
    struct cor_resource resource;
    struct cor_correlator *correlator;
    struct cor_dlist waiting;
    struct cor_dlist sending;
    enum cor_code logged_code;
};

struct cor_event *cor_event_new(const json_t *object, enum cor_event_type type, const char *reason,
                                const char *message)
{
    json_t *subject = cor_object_new();
    cor_set(subject, cor_get(object, "apiVersion"), "apiVersion");
    cor_set(subject, cor_get(object, "kind"), "kind");
    for (const char *const *key = COR_STRINGS("namespace", "name", "uid", "resourceVersion"); *key;
         key++)
        cor_set(subject, cor_get(object, "metadata", *key), *key);

    char *start = cor_format("%.*s", (int)cor_utf8_prefix(message, MESSAGE_LIMIT), message);
    struct cor_event *event = cor_alloc(sizeof *event);
    *event = (struct cor_event){subject, type, cor_str_copy(reason), start};
    return event;
}

void cor_event_free(struct cor_event *event)
{
    if (!event)
        return;
    json_decref(event->subject);
    free(event->reason);
    free(event->message);
    free(event);
}

static struct dispatch *dispatch_at(struct cor_link *link)
{
    return cor_container_of(link, struct dispatch, link);
}

static void dispatch_free(struct dispatch *dispatch)
{
    cor_call_cancel(dispatch->call);
    cor_timer_stop(&dispatch->retry);
    free(dispatch->ns);
    free(dispatch->name);
    free(dispatch->body);
    free(dispatch);
}

struct cor_recorder *cor_recorder_new(struct cor_loop *loop, struct cor_client *client)
{
    struct cor_recorder *recorder = cor_alloc(sizeof *recorder);
    recorder->loop = loop;
    recorder->client = client;
    recorder->resource = cor_resource_of(&cor_builtin_event);
    recorder->correlator = cor_correlator_new(loop);
    return recorder;
}

void cor_recorder_free(struct cor_recorder *recorder)
{
    if (!recorder)
        return;
    while (recorder->waiting.len > 0)
        dispatch_free(dispatch_at(cor_dlist_shift(&recorder->waiting)));
    while (recorder->sending.len > 0)
        dispatch_free(dispatch_at(cor_dlist_shift(&recorder->sending)));
    cor_correlator_free(recorder->correlator);
    free(recorder);
}

static void on_reply(void *arg, const struct cor_response *response);

static struct cor_key key_of(const struct dispatch *dispatch)
{
    return (struct cor_key){dispatch->ns, dispatch->name};
}

static void send_now(void *arg)
{
    struct dispatch *dispatch = arg;
    const struct cor_recorder *recorder = dispatch->recorder;
    struct cor_request request = {
        .body = dispatch->body,
        .body_len = strlen(dispatch->body),
        .on_done = on_reply,
        .arg = dispatch,
    };
    struct cor_error ignored; /* the key was checked before it began to wait */
    dispatch->call =
        cor_operation_send(recorder->client, dispatch->is_repeat ? COR_OP_MERGE : COR_OP_CREATE,
                           &recorder->resource, key_of(dispatch), request, &ignored);
}

static bool is_being_sent(const struct cor_recorder *recorder, const char *name)
{
    for (struct cor_link *link = recorder->sending.first; link; link = link->next) {
        if (strcmp(dispatch_at(link)->name, name) == 0)
            return true;
    }
    return false;
}

/* A repeat must not overtake what it repeats. */
static void send_waiting(struct cor_recorder *recorder)
{
    struct dispatch *next;
    while ((next = dispatch_at(recorder->waiting.first)) && recorder->sending.len < SENDING_LIMIT &&
           !is_being_sent(recorder, next->name)) {
        cor_dlist_append(&recorder->sending, cor_dlist_shift(&recorder->waiting));
        send_now(next);
    }
}

static void log_refusal(struct cor_recorder *recorder, const struct cor_error *err)
{
    bool is_harmless = err->code == COR_E_ALREADY_EXISTS || err->code == COR_E_NOT_FOUND ||
                       err->code == COR_E_NAMESPACE_TERMINATING;
    if (is_harmless || err->code == recorder->logged_code)
        return;
    recorder->logged_code = err->code;
    if (err->code != COR_OK)
        cor_log_warn("cannot record Events", "error", err->message);
}

static void on_reply(void *arg, const struct cor_response *response)
{
    struct dispatch *dispatch = arg;
    struct cor_recorder *recorder = dispatch->recorder;
    dispatch->call = NULL;

    if (dispatch->is_repeat && response->error.code == COR_E_NOT_FOUND) {
        dispatch->is_repeat = false;
        send_now(dispatch);
    } else if (response->status == 0 && ++dispatch->attempts < ATTEMPTS) {
        cor_timer_start(&dispatch->retry, RETRY_MS);
    } else {
        log_refusal(recorder, &response->error);
        cor_dlist_remove(&recorder->sending, &dispatch->link);
        dispatch_free(dispatch);
        send_waiting(recorder);
    }
}

/* An object's name need not be valid in an Event's, or leave room for the time. Its UID does. */
static char *event_name_new(const json_t *subject, int64_t unix_ns)
{
    for (const char *const *key = COR_STRINGS("name", "uid"); *key; key++) {
        cor_auto_free char *name =
            cor_format("%s.%" PRIx64, cor_get_str_or(subject, "", *key), unix_ns);
        if (cor_is_dns_subdomain(name))
            return cor_take(&name);
    }
    return cor_format("%s.%" PRIx64, cor_self_name(), unix_ns);
}

static char *event_text_new(const struct dispatch *dispatch, const char *controller,
                            const struct cor_event *event, struct cor_correlation correlation)
{
    cor_auto_free char *component = cor_format("%s-%s", cor_self_name(), controller);
    cor_auto_free char *message = cor_format(
        "%s%s", correlation.is_combined ? "(combined from similar events): " : "", event->message);
    int64_t now = cor_loop_unix_seconds(dispatch->recorder->loop);

    json_auto_t *object = cor_object_new();
    cor_set_str(object, "v1", "apiVersion");
    cor_set_str(object, "Event", "kind");
    cor_set_str(object, dispatch->ns, "metadata", "namespace");
    cor_set_str(object, dispatch->name, "metadata", "name");
    cor_set(object, event->subject, "involvedObject");
    cor_set_str(object, event->type == COR_WARNING ? "Warning" : "Normal", "type");
    cor_set_str(object, event->reason, "reason");
    cor_set_str(object, message, "message");
    cor_set_str(object, component, "source", "component");
    cor_set_str(object, component, "reportingComponent");
    cor_set_int(object, correlation.count, "count");
    cor_set_str(object, cor_timestamp(correlation.first_unix_ns / COR_NS_PER_SECOND).text,
                "firstTimestamp");
    cor_set_str(object, cor_timestamp(now).text, "lastTimestamp");

    struct cor_buf text = {0};
    cor_json_write(&text, object);
    return cor_buf_take(&text);
}

void cor_recorder_add(struct cor_recorder *recorder, const char *controller,
                      const struct cor_event *event)
{
    if (recorder->waiting.len >= WAITING_LIMIT)
        return;
    struct cor_correlation correlation = cor_correlate(recorder->correlator, controller, event);
    if (correlation.is_dropped)
        return;

    struct dispatch *dispatch = cor_alloc(sizeof *dispatch);
    *dispatch = (struct dispatch){
        .recorder = recorder,
        .ns = cor_str_copy(cor_get_str_or(event->subject, "default", "namespace")),
        .name = event_name_new(event->subject, correlation.first_unix_ns),
        .is_repeat = correlation.count > 1,
    };
    if (!cor_key_check(&recorder->resource, key_of(dispatch), &(struct cor_error){0})) {
        dispatch_free(dispatch);
        return;
    }

    dispatch->body = event_text_new(dispatch, controller, event, correlation);
    cor_timer_init(&dispatch->retry, recorder->loop, send_now, dispatch);
    cor_dlist_append(&recorder->waiting, &dispatch->link);
    send_waiting(recorder);
}
