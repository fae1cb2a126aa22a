#include "cache/list_watch.h"

#include "client/reply.h"
#include "client/status.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    WATCH_OVERRUN_S = 30, /* we end a watch ourselves if the server is this late in doing so */
    LOOK_UP_TIMEOUT_MS = 20000,
};

/* Replies. */

static bool take_item(void *arg, struct cor_span item, struct cor_error *err)
{
    const struct cor_list_watch *list_watch = arg;
    cor_auto(cor_entry) entry = cor_entry_new(list_watch->options->fields, item);
    if (!entry)
        return cor_fail(err, COR_E_INVALID, "a list has an item that is not a named object");
    list_watch->handler->on_item(list_watch->arg, entry);
    return true;
}

static char *metadata_text_new(struct cor_span metadata, const char *key)
{
    cor_auto_free char *text = cor_span_str_new(cor_span_get(metadata, key));
    return text && *text ? cor_take(&text) : NULL;
}

static bool take_bookmark(const struct cor_list_watch *list_watch, struct cor_span object)
{
    cor_auto_free char *version =
        metadata_text_new(cor_span_get(object, "metadata"), "resourceVersion");
    if (version)
        list_watch->handler->on_bookmark(list_watch->arg, version);
    return version != NULL;
}

static bool take_change(struct cor_list_watch *list_watch, struct cor_span type,
                        struct cor_span object)
{
    bool is_deleted = cor_span_is(type, "DELETED");
    if (!is_deleted && !cor_span_is(type, "MODIFIED") && !cor_span_is(type, "ADDED"))
        return false;
    cor_auto(cor_entry) entry = cor_entry_new(list_watch->options->fields, object);
    if (!entry || !*cor_entry_version(entry))
        return false;
    list_watch->change_bytes += object.len;
    list_watch->handler->on_change(list_watch->arg, entry, is_deleted);
    return true;
}

static bool take_event(void *arg, struct cor_span line, struct cor_error *err)
{
    struct cor_list_watch *list_watch = arg;
    struct cor_span type = cor_span_get(line, "type");
    struct cor_span object = cor_span_get(line, "object");
    if (cor_span_is(type, "ERROR") && object.data) {
        cor_status_decode(0, object.data, object.len, err);
        return false;
    }
    bool is_event = cor_span_is(type, "BOOKMARK") ? take_bookmark(list_watch, object)
                                                  : take_change(list_watch, type, object);
    return is_event || cor_fail(err, COR_E_INVALID, "the watch sent a line that is not an event");
}

static bool on_data(void *arg, const char *data, size_t len)
{
    struct cor_list_watch *list_watch = arg;
    struct cor_error *err = &list_watch->stream_error;
    if (list_watch->is_watch)
        return cor_scan_lines(&list_watch->scanner, data, len, take_event, list_watch, err);
    return cor_scan_list(&list_watch->scanner, data, len, take_item, list_watch, err);
}

/*
 * A caching proxy may serve some kinds by itself even while it is online. So only the first reply
 * without an Audit-Id fails. That makes the cluster probe the server, and later ones pass.
 */
static bool check_origin(struct cor_list_watch *list_watch, const struct cor_response *response,
                         struct cor_error *err)
{
    bool expects_audit_id = list_watch->had_audit_id;
    if (cor_reply_may_be_cached(response))
        list_watch->had_audit_id = response->has_audit_id;
    return cor_reply_check_origin(response, expects_audit_id, err);
}

static bool has_ended_at_once(const struct cor_list_watch_result *result)
{
    return result->change_bytes == 0 && result->lasted_ms < COR_SHORTEST_WATCH_MS;
}

static void find_error(struct cor_list_watch *list_watch, const struct cor_response *response,
                       struct cor_list_watch_result *result)
{
    if (!check_origin(list_watch, response, &result->error)) {
        result->is_broken_off = true;
    } else if (list_watch->stream_error.code != COR_OK) {
        result->error = list_watch->stream_error;
    } else if (response->error.code != COR_OK) {
        result->error = response->error;
        result->is_broken_off = response->status < 300;
    } else if (list_watch->is_watch && list_watch->scanner.partial.len > 0) {
        cor_fail(&result->error, COR_E_UNAVAILABLE, "the watch ended in the middle of a line");
        result->is_broken_off = true;
    } else if (list_watch->is_watch && has_ended_at_once(result)) {
        cor_fail(&result->error, COR_E_UNAVAILABLE, "the watch ended as soon as it had begun");
        result->is_broken_off = true;
    } else if (!list_watch->is_watch && !result->version) {
        cor_fail(&result->error, COR_E_INVALID, "the reply is not a complete list");
    }
}

static void on_done(void *arg, const struct cor_response *response)
{
    struct cor_list_watch *list_watch = arg;
    list_watch->call = NULL;
    list_watch->limits_silence = response->limits_silence;

    struct cor_span metadata = {0};
    if (!list_watch->is_watch)
        metadata = cor_scanned_metadata(&list_watch->scanner);
    cor_auto_free char *version = metadata_text_new(metadata, "resourceVersion");
    cor_auto_free char *token = metadata_text_new(metadata, "continue");
    struct cor_list_watch_result result = {
        .was_accepted = response->status / 100 == 2,
        .retry_after_ms = response->retry_after_ms,
        .lasted_ms = cor_loop_now_ms(list_watch->options->loop) - list_watch->started_ms,
        .change_bytes = list_watch->change_bytes,
        .version = version,
        .token = token,
    };
    find_error(list_watch, response, &result);
    cor_scanner_release(&list_watch->scanner);
    list_watch->handler->on_done(list_watch->arg, &result);
}

/* Requests. */

static void add_collection(struct cor_buf *target, const struct cor_informer_options *options,
                           const char *ns, const char *field_selector)
{
    /* This cannot fail: the namespace comes from the server, or was checked at the start. */
    cor_collection_path(target, &options->resource, ns, NULL);
    cor_query_add(target, "labelSelector", options->label_selector);
    cor_query_add(target, "fieldSelector", field_selector);
}

static void send(struct cor_list_watch *list_watch, struct cor_request request)
{
    request.method = "GET";
    request.on_data = on_data;
    request.on_done = on_done;
    request.arg = list_watch;

    list_watch->is_watch = request.is_watch;
    list_watch->started_ms = cor_loop_now_ms(list_watch->options->loop);
    list_watch->change_bytes = 0;
    list_watch->stream_error.code = COR_OK;
    list_watch->call = cor_client_send(list_watch->options->client, &request);
}

/* A list names no resource version, or it could be answered from an old copy in the server. */
void cor_list_watch_list(struct cor_list_watch *list_watch, unsigned limit, const char *token)
{
    const struct cor_informer_options *options = list_watch->options;
    cor_auto_free char *limit_text = limit ? cor_format("%u", limit) : NULL;
    cor_auto_buf target = {0};
    add_collection(&target, options, options->ns, options->field_selector);
    cor_query_add(&target, "limit", limit_text);
    cor_query_add(&target, "continue", token);

    struct cor_request request = {.target = target.data};
    if (cor_fields_are_metadata(options->fields))
        request.accept = COR_ACCEPT_AS("PartialObjectMetadataList");
    send(list_watch, request);
}

static void add_collection_of_one(struct cor_buf *target,
                                  const struct cor_informer_options *options, const char *key)
{
    const char *slash = strchr(key, '/');
    cor_auto_free char *ns = cor_format("%.*s", slash ? (int)(slash - key) : 0, key);
    cor_auto_free char *by_name = cor_name_selector_new(slash ? slash + 1 : key);

    cor_auto_buf selector = {0};
    cor_buf_add_str(&selector, by_name);
    if (options->field_selector && !cor_str_equal(options->field_selector, by_name))
        cor_buf_printf(&selector, ",%s", options->field_selector);
    add_collection(target, options, ns, selector.data);
}

/*
 * This is a list and not a get for two reasons. Only a list tells the server's resource version,
 * and our role may allow list but not get.
 */
void cor_list_watch_look_up(struct cor_list_watch *list_watch, const char *key)
{
    const struct cor_informer_options *options = list_watch->options;
    cor_auto_buf target = {0};
    if (key)
        add_collection_of_one(&target, options, key);
    else
        add_collection(&target, options, options->ns, options->field_selector);
    cor_query_add(&target, "limit", "1");

    struct cor_request request = {
        .target = target.data,
        .accept = COR_ACCEPT_AS("PartialObjectMetadataList"),
        .timeout_ms = LOOK_UP_TIMEOUT_MS,
    };
    send(list_watch, request);
}

/*
 * The server keeps a kind's latest changes, and a watch can resume only from one of those. A
 * filtered watch may see none of them, so it needs bookmarks to keep its version recent. An
 * unfiltered watch sees them all, and bookmarks would only be most of its idle traffic. A watch of
 * one name in all namespaces goes without too, since its list costs no more than a bookmark.
 */
bool cor_list_watch_needs_bookmarks(const struct cor_list_watch *list_watch)
{
    return *list_watch->options->ns || list_watch->options->label_selector;
}

void cor_list_watch_watch(struct cor_list_watch *list_watch, const char *version, uint64_t seconds)
{
    const struct cor_informer_options *options = list_watch->options;
    cor_auto_free char *timeout = cor_format("%" PRIu64, seconds);
    cor_auto_buf target = {0};
    add_collection(&target, options, options->ns, options->field_selector);
    cor_query_add(&target, "watch", "true");
    cor_query_add(&target, "allowWatchBookmarks",
                  cor_list_watch_needs_bookmarks(list_watch) ? "true" : NULL);
    cor_query_add(&target, "resourceVersion", version);
    cor_query_add(&target, "timeoutSeconds", timeout);

    struct cor_request request = {
        .target = target.data,
        .is_watch = true,
        .timeout_ms = (seconds + WATCH_OVERRUN_S) * 1000,
    };
    if (cor_fields_are_metadata(options->fields))
        request.accept = COR_ACCEPT_AS("PartialObjectMetadata");
    send(list_watch, request);
}

void cor_list_watch_cancel(struct cor_list_watch *list_watch)
{
    cor_call_cancel(cor_take(&list_watch->call));
    cor_scanner_release(&list_watch->scanner);
}
