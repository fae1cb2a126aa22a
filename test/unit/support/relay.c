#include "support/relay.h"

#include <coracle/buf.h>
#include <coracle/json.h>

#include <stdlib.h>
#include <string.h>

struct relayed {
    struct relay *relay;
    struct cor_request request;
    struct cor_transfer *transfer;
    struct cor_buf held;
    bool is_forbidden;
    bool is_broken;
    bool is_stale;
};

static void relayed_free(struct relayed *relayed)
{
    cor_vec_remove(&relayed->relay->transfers, relayed);
    cor_buf_release(&relayed->held);
    free(relayed);
}

static bool on_data(void *arg, const char *data, size_t len)
{
    struct relayed *relayed = arg;
    const struct relay *relay = relayed->relay;
    if (!relayed->request.is_watch || !relay->holds_events ||
        !strstr(relayed->request.target, relay->only_holds ?: ""))
        return relayed->request.on_data(relayed->request.arg, data, len);
    cor_buf_add(&relayed->held, data, len);
    return true;
}

static bool loses_reply(struct relay *relay, const struct cor_request *request)
{
    bool is_lost = strcmp(request->method, "GET") != 0 && relay->replies_to_lose > 0;
    relay->replies_to_lose -= is_lost;
    return is_lost;
}

static void add_as_stale(struct cor_buf *out, const struct cor_response *discovery)
{
    json_auto_t *groups =
        cor_json_parse(discovery->body, discovery->body_len, &(struct cor_error){0});
    cor_each_edit (group, cor_edit(groups, "items")) {
        cor_each_edit (version, cor_edit(group, "versions"))
            cor_set_str(version, "Stale", "freshness");
    }
    cor_json_write(out, groups);
}

static void on_done(void *arg, const struct cor_response *response)
{
    struct relayed *relayed = arg;
    struct cor_request request = relayed->request;
    struct cor_response shown = *response;
    cor_auto_buf body = {0};
    if (relayed->is_stale) {
        add_as_stale(&body, response);
        shown.body = body.data;
        shown.body_len = body.len;
    } else if (relayed->is_forbidden) {
        shown = (struct cor_response){.status = 403, .body = ""};
    } else if (relayed->is_broken || loses_reply(relayed->relay, &request)) {
        shown = (struct cor_response){.body = ""};
        cor_fail(&shown.error, COR_E_UNAVAILABLE, "the link broke");
    }
    relayed_free(relayed);
    request.on_done(request.arg, &shown);
}

static struct cor_transfer *start(struct cor_transport *transport,
                                  const struct cor_request *request)
{
    struct relay *relay = (struct relay *)transport;
    struct relayed *relayed = cor_alloc(sizeof *relayed);
    relayed->relay = relay;
    relayed->request = *request;
    relayed->is_forbidden = relay->forbidden && strstr(request->target, relay->forbidden);
    relayed->is_broken = relay->unreachable && strstr(request->target, relay->unreachable);
    relayed->is_broken |= relay->fails_discovery && strcmp(request->target, "/apis") == 0;
    relayed->is_stale = relay->has_stale_core && strcmp(request->target, "/api") == 0;
    cor_vec_push(&relay->transfers, relayed);

    struct cor_request onward = *request;
    onward.target = relayed->is_forbidden || relayed->is_broken ? "/nowhere" : request->target;
    onward.on_data = request->on_data ? on_data : NULL;
    onward.on_done = on_done;
    onward.arg = relayed;
    relayed->transfer = relay->server->start(relay->server, &onward);
    return (struct cor_transfer *)relayed;
}

static void cancel(struct cor_transport *transport, struct cor_transfer *transfer)
{
    struct relay *relay = (struct relay *)transport;
    struct relayed *relayed = (struct relayed *)transfer;
    relay->server->cancel(relay->server, relayed->transfer);
    relayed_free(relayed);
}

void relay_init(struct relay *relay, struct cor_transport *server)
{
    *relay = (struct relay){.transport = {.start = start, .cancel = cancel}, .server = server};
}

void relay_release(struct relay *relay)
{
    cor_vec_release(&relay->transfers);
}

void relay_cut(struct relay *relay)
{
    for (size_t i = relay->transfers.len; i-- > 0;) {
        struct relayed *relayed = relay->transfers.items[i];
        if (!relayed->request.is_watch)
            continue;
        relay->server->cancel(relay->server, relayed->transfer);
        relayed->is_broken = true;
        on_done(relayed, &(struct cor_response){0});
    }
}

void relay_flush(struct relay *relay)
{
    relay->holds_events = false;
    cor_vec_each (struct relayed, relayed, &relay->transfers) {
        if (relayed->held.len > 0)
            on_data(relayed, relayed->held.data, relayed->held.len);
        cor_buf_release(&relayed->held);
    }
}
