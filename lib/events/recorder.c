#include "events/recorder.h"

#include "base/dlist.h"
#include "base/log.h"
#include "base/map.h"
#include "base/self.h"
#include "base/text.h"
#include "client/resource.h"
#include "client/status.h"

#include <coracle/kinds.h>
#include <coracle/names.h>
#include <coracle/timestamp.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MESSAGE_LIMIT = 4096,
    WAITING_LIMIT = 1000,
    SENDING_LIMIT = 8,
    ATTEMPTS = 12,
    RETRY_MS = 10000,

    /* For correlation. */
    TABLE_ROWS = 4096,
    ID_LEN = 23, /* hex digits of a hash, so that a row's size does not depend on a message's */
    COMBINE_FROM = 10,
    COMBINE_GAP_MS = 600 * 1000,
    BURST = 25,
    REFILL_MS = 300 * 1000,
};

struct row {
    struct cor_link link;
    int64_t count;
    int64_t time;
    char id[ID_LEN + 1];
};

/* An LRU cache of at most TABLE_ROWS rows. struct cor_recorder says what their numbers mean. */
struct table {
    struct cor_map rows;
    struct cor_dlist by_use;
};

struct correlation {
    bool is_dropped;
    bool is_combined;
    int64_t count;         /* 1 for a new Event */
    int64_t first_unix_ns; /* unique to the Event, and the same for its repeats */
};

/* An Event on its way. A repeat sends the whole of it as its patch, so one text serves both. */
struct queued_event {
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
    struct cor_dlist waiting;
    struct cor_dlist sending;
    enum cor_code logged_code;
    struct cor_event_listener listener;

    /* By object and type. `time` is when its token bucket is full again. */
    struct table budgets;
    /* By those and the reason. `count` is of different messages, and `time` is that of the last. */
    struct table reasons;
    /* By those and the message. `count` is of its Events, and `time` is that of the first. */
    struct table messages;
    struct table versions; /* by object, its version and reason; see is_once_per_version */
    int64_t latest_unix_ns;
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
    *event = (struct cor_event){subject, type, cor_str_copy(reason), .message = start};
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

/* Correlating. */

static void drop_oldest(struct table *table)
{
    struct row *row = cor_container_of(cor_dlist_shift(&table->by_use), struct row, link);
    free(cor_map_remove(&table->rows, row->id));
}

static void table_release(struct table *table)
{
    while (table->by_use.len > 0)
        drop_oldest(table);
    cor_map_release(&table->rows);
}

/* A new row is zeroed. */
static struct row *row_make(struct table *table, const struct cor_buf *identity)
{
    struct cor_sha256 hash = cor_sha256(identity->data, identity->len);
    hash.hex[ID_LEN] = '\0';

    struct row *row = cor_map_get(&table->rows, hash.hex);
    if (row) {
        cor_dlist_remove(&table->by_use, &row->link);
    } else {
        if (table->by_use.len == TABLE_ROWS)
            drop_oldest(table);
        row = cor_alloc(sizeof *row);
        memcpy(row->id, hash.hex, sizeof row->id);
        cor_map_put(&table->rows, row->id, row);
    }
    cor_dlist_append(&table->by_use, &row->link);
    return row;
}

/* A token bucket. Each Event puts off the time at which the bucket is full again. */
static bool take_token(struct row *budget, int64_t now_ms)
{
    int64_t full_ms = MAX(budget->time, now_ms) + REFILL_MS;
    if (full_ms - now_ms > (int64_t)BURST * REFILL_MS)
        return false;
    budget->time = full_ms;
    return true;
}

static bool should_combine(struct row *reason, bool is_new_message, int64_t now_ms)
{
    if (now_ms - reason->time > COMBINE_GAP_MS)
        reason->count = 0;
    reason->time = now_ms;
    reason->count += is_new_message;
    return reason->count >= COMBINE_FROM;
}

static bool is_first_of_version(struct cor_recorder *recorder, const struct cor_event *event)
{
    cor_auto_buf identity = {0};
    cor_buf_printf(&identity, "%s %s %s", cor_get_str_or(event->subject, "", "uid"),
                   cor_get_str_or(event->subject, "", "resourceVersion"), event->reason);
    return row_make(&recorder->versions, &identity)->count++ == 0;
}

/* The time becomes part of the Event's name, so no two may have the same. */
static int64_t unique_unix_ns(struct cor_recorder *recorder)
{
    int64_t now_ns = cor_loop_unix_ns(recorder->loop);
    if (now_ns <= recorder->latest_unix_ns)
        now_ns = recorder->latest_unix_ns + 1;
    return recorder->latest_unix_ns = now_ns;
}

static struct correlation correlate(struct cor_recorder *recorder, const char *controller,
                                    const struct cor_event *event)
{
    int64_t now_ms = (int64_t)cor_loop_now_ms(recorder->loop);
    cor_auto_buf identity = {0};
    cor_buf_printf(&identity, "%s %s %d", controller, cor_get_str_or(event->subject, "", "uid"),
                   event->type);
    if (!take_token(row_make(&recorder->budgets, &identity), now_ms))
        return (struct correlation){.is_dropped = true};

    cor_buf_printf(&identity, " %s", event->reason);
    size_t without_message = identity.len;
    struct row *reason = row_make(&recorder->reasons, &identity);
    cor_buf_printf(&identity, "\n%s", event->message);
    struct row *message = row_make(&recorder->messages, &identity);

    bool is_combined = should_combine(reason, message->count == 0, now_ms);
    if (is_combined) {
        cor_buf_truncate(&identity, without_message);
        message = row_make(&recorder->messages, &identity);
    }
    if (message->count++ == 0)
        message->time = unique_unix_ns(recorder);
    return (struct correlation){
        .is_combined = is_combined,
        .count = message->count,
        .first_unix_ns = message->time,
    };
}

/* Sending. */

static struct queued_event *queued_at(struct cor_link *link)
{
    return cor_container_of(link, struct queued_event, link);
}

static void queued_free(struct queued_event *queued)
{
    cor_call_cancel(queued->call);
    cor_timer_stop(&queued->retry);
    free(queued->ns);
    free(queued->name);
    free(queued->body);
    free(queued);
}

struct cor_recorder *cor_recorder_new(struct cor_loop *loop, struct cor_client *client)
{
    struct cor_recorder *recorder = cor_alloc(sizeof *recorder);
    recorder->loop = loop;
    recorder->client = client;
    recorder->resource = cor_resource_of(&cor_kind_event);
    return recorder;
}

void cor_recorder_drop_all(struct cor_recorder *recorder)
{
    while (recorder->waiting.len > 0)
        queued_free(queued_at(cor_dlist_shift(&recorder->waiting)));
    while (recorder->sending.len > 0)
        queued_free(queued_at(cor_dlist_shift(&recorder->sending)));
}

void cor_recorder_free(struct cor_recorder *recorder)
{
    if (!recorder)
        return;
    cor_recorder_drop_all(recorder);
    table_release(&recorder->budgets);
    table_release(&recorder->reasons);
    table_release(&recorder->messages);
    table_release(&recorder->versions);
    free(recorder);
}

static void on_reply(void *arg, const struct cor_response *response);

static struct cor_key key_of(const struct queued_event *queued)
{
    return (struct cor_key){queued->ns, queued->name};
}

static void send_now(void *arg)
{
    struct queued_event *queued = arg;
    const struct cor_recorder *recorder = queued->recorder;
    struct cor_request request = {
        .body = queued->body,
        .body_len = strlen(queued->body),
        .on_done = on_reply,
        .arg = queued,
    };
    /* This cannot fail, since cor_recorder_add() has checked the key. */
    queued->call =
        cor_operation_send(recorder->client, queued->is_repeat ? COR_OP_MERGE : COR_OP_CREATE,
                           &recorder->resource, key_of(queued), request, NULL);
}

static bool is_being_sent(const struct cor_recorder *recorder, const char *name)
{
    for (struct cor_link *link = recorder->sending.first; link; link = link->next) {
        if (strcmp(queued_at(link)->name, name) == 0)
            return true;
    }
    return false;
}

/* A repeat waits while its Event is being sent. Otherwise a lower count could land last. */
static void send_waiting(struct cor_recorder *recorder)
{
    struct queued_event *next;
    while ((next = queued_at(recorder->waiting.first)) && recorder->sending.len < SENDING_LIMIT &&
           !is_being_sent(recorder, next->name)) {
        cor_dlist_append(&recorder->sending, cor_dlist_shift(&recorder->waiting));
        send_now(next);
    }
}

static void log_refusal(struct cor_recorder *recorder, const struct cor_error *err)
{
    bool is_harmless = cor_status_is_race(err) || err->code == COR_E_NOT_FOUND ||
                       err->code == COR_E_NAMESPACE_TERMINATING;
    if (is_harmless || err->code == recorder->logged_code)
        return;
    recorder->logged_code = err->code;
    if (err->code != COR_OK)
        cor_log_warn("cannot record Events", "error", err->message);
}

static void on_reply(void *arg, const struct cor_response *response)
{
    struct queued_event *queued = arg;
    struct cor_recorder *recorder = queued->recorder;
    queued->call = NULL;

    bool is_unanswered = response->status == 0 && response->error.code == COR_E_UNAVAILABLE;
    if (queued->is_repeat && response->error.code == COR_E_NOT_FOUND) {
        queued->is_repeat = false; /* the server has expired the first Event: create it again */
        send_now(queued);
    } else if (is_unanswered && ++queued->attempts < ATTEMPTS) {
        cor_timer_start(&queued->retry, RETRY_MS);
    } else {
        log_refusal(recorder, &response->error);
        cor_dlist_remove(&recorder->sending, &queued->link);
        queued_free(queued);
        send_waiting(recorder);
    }
}

/* "<name>.<time>". If the object's name makes that invalid or too long, its UID stands in. */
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

static char *event_text_new(const struct queued_event *queued, const char *controller,
                            const struct cor_event *event, struct correlation correlation)
{
    cor_auto_free char *component = cor_format("%s-%s", cor_self_name(), controller);
    cor_auto_free char *message = cor_format(
        "%s%s", correlation.is_combined ? "(combined from similar events): " : "", event->message);
    int64_t now = cor_loop_unix_seconds(queued->recorder->loop);

    json_auto_t *object = cor_object_new();
    cor_set_str(object, "v1", "apiVersion");
    cor_set_str(object, "Event", "kind");
    cor_set_str(object, queued->ns, "metadata", "namespace");
    cor_set_str(object, queued->name, "metadata", "name");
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

void cor_recorder_listen(struct cor_recorder *recorder, struct cor_event_listener listener)
{
    recorder->listener = listener;
}

void cor_recorder_add(struct cor_recorder *recorder, const char *controller,
                      const struct cor_event *event)
{
    if (recorder->listener.on_event)
        recorder->listener.on_event(recorder->listener.arg, event);
    if (recorder->waiting.len >= WAITING_LIMIT)
        return;
    if (event->is_once_per_version && !is_first_of_version(recorder, event))
        return;
    struct correlation correlation = correlate(recorder, controller, event);
    if (correlation.is_dropped)
        return;

    struct queued_event *queued = cor_alloc(sizeof *queued);
    *queued = (struct queued_event){
        .recorder = recorder,
        .ns = cor_str_copy(cor_get_str_or(event->subject, "default", "namespace")),
        .name = event_name_new(event->subject, correlation.first_unix_ns),
        .is_repeat = correlation.count > 1,
    };
    if (!cor_key_check(&recorder->resource, key_of(queued), NULL)) {
        queued_free(queued);
        return;
    }

    queued->body = event_text_new(queued, controller, event, correlation);
    cor_timer_init(&queued->retry, recorder->loop, send_now, queued);
    cor_dlist_append(&recorder->waiting, &queued->link);
    send_waiting(recorder);
}
