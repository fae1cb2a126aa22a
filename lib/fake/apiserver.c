/*
 * The fake API server as a transport. A request is handled in a later turn of the loop than the one
 * that sent it, and a watch's events are delivered in a later turn than their change, as they would
 * be over a network.
 */
#include "fake/apiserver.h"

#include "fake/request.h"
#include "fake/secrets.h"
#include "object/builtin.h"

#include <assert.h>
#include <stdlib.h>

enum {
    CHUNK_BYTES = 16384,
};

/* What the transport hands out as a struct cor_transfer. */
struct transfer {
    struct cor_fake_request request;
    enum {
        RECEIVED,
        WATCHING,
        ENDING
    } phase;
    struct cor_timer turn;
    struct cor_error error;

    /* While it is watching. */
    struct cor_link link;
    struct cor_timer deadline;
};

static void stop_watching(struct transfer *transfer)
{
    if (transfer->phase == WATCHING)
        cor_dlist_remove(&transfer->request.server->watches, &transfer->link);
    cor_timer_stop(&transfer->deadline);
    transfer->phase = ENDING;
}

static void transfer_free(struct transfer *transfer)
{
    stop_watching(transfer);
    cor_timer_stop(&transfer->turn);
    transfer->request.server->open_transfers--;
    cor_fake_request_release(&transfer->request);
    free(transfer);
}

static void end_watch(struct transfer *transfer)
{
    stop_watching(transfer);
    cor_timer_hasten(&transfer->turn, 0);
}

static void on_watch_expired(void *arg)
{
    struct transfer *transfer = arg;
    cor_fake_watch_bookmark(&transfer->request);
    end_watch(transfer);
}

static void on_client_timeout(void *arg)
{
    struct transfer *transfer = arg;
    cor_fail(&transfer->error, COR_E_UNAVAILABLE, "the request timed out");
    end_watch(transfer);
}

/* A watch ends cleanly after its timeoutSeconds, unless the client's own timeout comes first. */
static void keep_watching(struct transfer *transfer)
{
    struct cor_fake_request *request = &transfer->request;
    transfer->phase = WATCHING;
    cor_dlist_append(&request->server->watches, &transfer->link);

    uint64_t client_ms = request->http.timeout_ms ?: COR_DEFAULT_TIMEOUT_MS;
    uint64_t seconds = cor_fake_query_number(request, "timeoutSeconds");
    bool expires_first = seconds && seconds <= client_ms / 1000;
    cor_timer_init(&transfer->deadline, request->server->loop,
                   expires_first ? on_watch_expired : on_client_timeout, transfer);
    cor_timer_start(&transfer->deadline, expires_first ? seconds * 1000 : client_ms);
}

static void report_change(void *arg, const struct cor_revision *revision)
{
    struct cor_fake_server *server = arg;
    for (struct cor_link *link = server->watches.first; link; link = link->next) {
        struct transfer *watch = cor_container_of(link, struct transfer, link);
        cor_fake_watch_report(&watch->request, revision);
        if (watch->request.response.len)
            cor_timer_hasten(&watch->turn, 0);
    }
}

static void handle(struct transfer *transfer)
{
    struct cor_fake_request *request = &transfer->request;
    transfer->phase = ENDING;
    if (cor_fake_discovery(request) || !cor_fake_parse(request))
        return;

    if (!cor_str_equal(request->http.method, "GET"))
        cor_fake_write(request);
    else if (*request->key.name)
        cor_fake_get(request);
    else if (!cor_is(request->query, "true", "watch"))
        cor_fake_list(request);
    else if (cor_fake_watch_start(request))
        keep_watching(transfer);
}

/* Delivers the response so far in chunks that are cut anywhere, as a network would. */
static void deliver(struct transfer *transfer)
{
    const struct cor_request *http = &transfer->request.http;
    cor_auto_buf ready = transfer->request.response;
    transfer->request.response = (struct cor_buf){0};

    for (size_t at = 0; at < ready.len; at += CHUNK_BYTES) {
        size_t len = ready.len - at < CHUNK_BYTES ? ready.len - at : CHUNK_BYTES;
        if (!http->on_data(http->arg, ready.data + at, len)) {
            cor_fail(&transfer->error, COR_E_UNAVAILABLE, "the receiver broke off");
            stop_watching(transfer);
            return;
        }
    }
}

/* Frees the transfer first, because `on_done` may go on to free the server. */
static void finish(struct transfer *transfer)
{
    struct cor_request http = transfer->request.http;
    cor_auto_buf body = transfer->request.response;
    struct cor_response response = {
        .status = transfer->request.status,
        .error = transfer->error,
        .body = cor_buf_str(&body),
        .body_len = body.len,
    };
    transfer->request.response = (struct cor_buf){0};
    transfer_free(transfer);
    http.on_done(http.arg, &response);
}

static void take_turn(void *arg)
{
    struct transfer *transfer = arg;
    if (transfer->phase == RECEIVED)
        handle(transfer);
    if (transfer->request.http.on_data && transfer->request.status / 100 == 2)
        deliver(transfer);
    if (transfer->phase == ENDING)
        finish(transfer);
}

static struct cor_transfer *start(struct cor_transport *transport,
                                  const struct cor_request *request)
{
    struct cor_fake_server *server = cor_container_of(transport, struct cor_fake_server, transport);
    struct transfer *transfer = cor_alloc(sizeof *transfer);
    transfer->request = (struct cor_fake_request){.server = server, .http = *request};
    server->open_transfers++;
    cor_timer_init(&transfer->turn, server->loop, take_turn, transfer);
    cor_timer_start(&transfer->turn, 0);
    return (struct cor_transfer *)transfer;
}

static void cancel(struct cor_transport *transport, struct cor_transfer *transfer)
{
    (void)transport;
    transfer_free((struct transfer *)transfer);
}

static struct cor_fake_server *server_new(struct cor_loop *loop, uint64_t version)
{
    struct cor_fake_server *server = cor_alloc(sizeof *server);
    server->transport = (struct cor_transport){.start = start, .cancel = cancel};
    server->loop = loop;
    server->storage = cor_storage_new(loop, version, report_change, server);
    cor_fake_server_serve(server, &cor_kind_event, true);
    return server;
}

struct cor_fake_server *cor_fake_server_new(struct cor_loop *loop)
{
    /* To a client, resource version 0 means "any", so not even an empty list may have it. */
    return server_new(loop, 1);
}

struct cor_fake_server *cor_fake_server_layer_new(struct cor_loop *loop)
{
    struct cor_fake_server *server = server_new(loop, INT64_MAX); /* etcd's highest revision */
    server->fills_defaults = true;
    return server;
}

void cor_fake_server_free(struct cor_fake_server *server)
{
    if (!server)
        return;
    assert(server->open_transfers == 0);
    cor_fake_drop_snapshots(server);
    cor_vec_release(&server->kinds);
    cor_storage_free(server->storage);
    free(server);
}

struct cor_transport *cor_fake_server_transport(struct cor_fake_server *server)
{
    return &server->transport;
}

struct cor_storage *cor_fake_server_storage(struct cor_fake_server *server)
{
    return server->storage;
}

void cor_fake_server_serve(struct cor_fake_server *server, const struct cor_kind *kind,
                           bool is_served)
{
    cor_vec_each (const struct cor_kind, known, &server->kinds) {
        if (cor_kind_equal(known, kind))
            cor_vec_remove(&server->kinds, known);
    }
    if (is_served) {
        cor_vec_push(&server->kinds, kind);
        return;
    }
    for (struct cor_link *link = server->watches.first, *next; link; link = next) {
        struct transfer *watch = cor_container_of(link, struct transfer, link);
        next = link->next;
        if (cor_kind_equal(watch->request.kind, kind))
            end_watch(watch);
    }
}

void cor_fake_server_put(struct cor_fake_server *server, const json_t *object)
{
    json_t *copy = cor_copy(object);
    cor_fake_fold_string_data(copy);
    cor_storage_put(server->storage, copy);
}

void cor_fake_server_remove(struct cor_fake_server *server, const json_t *object)
{
    cor_storage_remove(server->storage, object);
}

json_t *cor_fake_server_objects_new(const struct cor_fake_server *server)
{
    return cor_storage_list_new(server->storage, NULL);
}

void cor_fake_server_on_write(struct cor_fake_server *server, cor_admit_fn *admit, void *arg)
{
    server->admit = admit;
    server->admit_arg = arg;
}

void cor_fake_server_mutate_updates(struct cor_fake_server *server, cor_mutate_fn *mutate)
{
    server->mutate = mutate;
}
