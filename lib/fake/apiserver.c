#include "fake/apiserver.h"

#include "base/dlist.h"
#include "fake/reads.h"
#include "fake/writes.h"
#include "object/builtin.h"

#include <assert.h>
#include <stdlib.h>

enum {
    CHUNK_BYTES = 16384,
};

struct cor_fake_server {
    struct cor_transport transport;
    struct cor_loop *loop;
    struct cor_storage *storage;
    struct cor_fake_discovery offering;
    struct cor_pages pages;
    struct cor_writes writes;
    struct cor_dlist watches; /* of exchanges in the phase WATCHING */
    size_t exchanges;
};

/* A request and its answer: what the transport hands out as a transfer. */
struct exchange {
    struct cor_fake_server *server;
    struct cor_request request;
    enum {
        UNANSWERED,
        WATCHING,
        ENDING
    } phase;
    struct cor_timer turn;

    struct cor_route route;
    struct cor_answer answer;
    struct cor_error error;

    struct cor_link link;
    struct cor_stream stream;
    struct cor_timer deadline;
};

static void stop_watching(struct exchange *exchange)
{
    if (exchange->phase == WATCHING)
        cor_dlist_remove(&exchange->server->watches, &exchange->link);
    cor_timer_stop(&exchange->deadline);
    exchange->phase = ENDING;
}

static void exchange_free(struct exchange *exchange)
{
    stop_watching(exchange);
    cor_timer_stop(&exchange->turn);
    cor_route_release(&exchange->route);
    cor_buf_release(&exchange->answer.body);
    exchange->server->exchanges--;
    free(exchange);
}

static void end_watch(struct exchange *exchange)
{
    stop_watching(exchange);
    cor_timer_hasten(&exchange->turn, 0);
}

static void on_watch_expired(void *arg)
{
    struct exchange *exchange = arg;
    cor_stream_bookmark(&exchange->stream, exchange->server->storage);
    end_watch(exchange);
}

static void on_client_timeout(void *arg)
{
    struct exchange *exchange = arg;
    cor_fail(&exchange->error, COR_E_UNAVAILABLE, "the request timed out");
    end_watch(exchange);
}

/* A watch ends cleanly after its timeoutSeconds, unless the client's patience ends first. */
static void start_deadline(struct exchange *exchange)
{
    uint64_t client_ms = exchange->request.timeout_ms ?: COR_DEFAULT_TIMEOUT_MS;
    uint64_t seconds = cor_route_number(&exchange->route, "timeoutSeconds");
    bool expires_first = seconds && seconds <= client_ms / 1000;
    cor_timer_init(&exchange->deadline, exchange->server->loop,
                   expires_first ? on_watch_expired : on_client_timeout, exchange);
    cor_timer_start(&exchange->deadline, expires_first ? seconds * 1000 : client_ms);
}

static void start_watch(struct exchange *exchange)
{
    exchange->answer.status = 200;
    exchange->stream =
        (struct cor_stream){.route = &exchange->route, .out = &exchange->answer.body};
    if (!cor_stream_start(&exchange->stream, exchange->server->storage))
        return;
    exchange->phase = WATCHING;
    cor_dlist_append(&exchange->server->watches, &exchange->link);
    start_deadline(exchange);
}

static void report_change(void *arg, const struct cor_revision *revision)
{
    struct cor_fake_server *server = arg;
    for (struct cor_link *link = server->watches.first; link; link = link->next) {
        struct exchange *watch = cor_container_of(link, struct exchange, link);
        cor_stream_report(&watch->stream, revision);
        if (watch->answer.body.len)
            cor_timer_hasten(&watch->turn, 0);
    }
}

static bool answer_discovery(struct exchange *exchange)
{
    bool is_core = cor_str_equal(exchange->request.target, "/api");
    if (!is_core && !cor_str_equal(exchange->request.target, "/apis"))
        return false;
    json_auto_t *document = cor_fake_discovery_document_new(&exchange->server->offering, is_core);
    cor_answer_json(&exchange->answer, 200, document);
    return true;
}

static void answer_get(const struct cor_storage *storage, const struct cor_route *route,
                       struct cor_answer *answer)
{
    const json_t *object = cor_storage_get(storage, route->kind, route->key);
    if (object)
        cor_route_answer(route, 200, object, answer);
    else
        cor_route_not_found(route, answer);
}

static void answer_request(struct exchange *exchange)
{
    struct cor_fake_server *server = exchange->server;
    struct cor_route *route = &exchange->route;
    struct cor_answer *answer = &exchange->answer;
    exchange->phase = ENDING;
    if (answer_discovery(exchange) ||
        !cor_route_parse(route, &server->offering, &exchange->request, answer))
        return;

    if (!cor_str_equal(exchange->request.method, "GET"))
        cor_writes_answer(&server->writes, route, &exchange->request, answer);
    else if (*route->key.name)
        answer_get(server->storage, route, answer);
    else if (cor_is(route->query, "true", "watch"))
        start_watch(exchange);
    else
        cor_pages_answer(&server->pages, server->storage, route, answer);
}

/* Hands over what has gathered in pieces, cut anywhere, as a network would. */
static void stream(struct exchange *exchange)
{
    cor_auto_buf ready = exchange->answer.body;
    exchange->answer.body = (struct cor_buf){0};
    for (size_t at = 0; at < ready.len; at += CHUNK_BYTES) {
        size_t len = ready.len - at < CHUNK_BYTES ? ready.len - at : CHUNK_BYTES;
        if (!exchange->request.on_data(exchange->request.arg, ready.data + at, len)) {
            cor_fail(&exchange->error, COR_E_UNAVAILABLE, "the receiver broke off");
            stop_watching(exchange);
            return;
        }
    }
}

/* Frees the exchange first, because `on_done` may go on to free the server. */
static void finish(struct exchange *exchange)
{
    struct cor_request request = exchange->request;
    cor_auto_buf body = exchange->answer.body;
    struct cor_response response = {
        .status = exchange->answer.status,
        .error = exchange->error,
        .body = cor_buf_str(&body),
        .body_len = body.len,
    };
    exchange->answer.body = (struct cor_buf){0};
    exchange_free(exchange);
    request.on_done(request.arg, &response);
}

static void take_turn(void *arg)
{
    struct exchange *exchange = arg;
    if (exchange->phase == UNANSWERED)
        answer_request(exchange);
    if (exchange->request.on_data && exchange->answer.status / 100 == 2)
        stream(exchange);
    if (exchange->phase == ENDING)
        finish(exchange);
}

static struct cor_transfer *start(struct cor_transport *transport,
                                  const struct cor_request *request)
{
    struct exchange *exchange = cor_alloc(sizeof *exchange);
    exchange->server = cor_container_of(transport, struct cor_fake_server, transport);
    exchange->request = *request;
    exchange->server->exchanges++;
    cor_timer_init(&exchange->turn, exchange->server->loop, take_turn, exchange);
    cor_timer_start(&exchange->turn, 0);
    return (struct cor_transfer *)exchange;
}

static void cancel(struct cor_transport *transport, struct cor_transfer *transfer)
{
    (void)transport;
    exchange_free((struct exchange *)transfer);
}

static struct cor_fake_server *server_new(struct cor_loop *loop, uint64_t version)
{
    struct cor_fake_server *server = cor_alloc(sizeof *server);
    server->transport = (struct cor_transport){.start = start, .cancel = cancel};
    server->loop = loop;
    server->storage = cor_storage_new(loop, version, report_change, server);
    server->writes = (struct cor_writes){.loop = loop, .storage = server->storage};
    cor_fake_server_serve(server, &cor_builtin_event, true);
    return server;
}

struct cor_fake_server *cor_fake_server_new(struct cor_loop *loop)
{
    return server_new(loop, 1); /* a client reads 0 as "any", so not even an empty list has that */
}

struct cor_fake_server *cor_fake_server_layer_new(struct cor_loop *loop)
{
    struct cor_fake_server *server = server_new(loop, INT64_MAX); /* etcd's are signed */
    server->writes.fills_defaults = true;
    return server;
}

void cor_fake_server_free(struct cor_fake_server *server)
{
    if (!server)
        return;
    assert(server->exchanges == 0);
    cor_pages_release(&server->pages);
    cor_fake_discovery_release(&server->offering);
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

const struct cor_fake_discovery *cor_fake_server_discovery(const struct cor_fake_server *server)
{
    return &server->offering;
}

void cor_fake_server_serve(struct cor_fake_server *server, const struct cor_kind *kind,
                           bool is_served)
{
    cor_fake_discovery_set(&server->offering, kind, is_served);
    if (is_served)
        return;
    for (struct cor_link *link = server->watches.first, *next; link; link = next) {
        struct exchange *watch = cor_container_of(link, struct exchange, link);
        next = link->next;
        if (cor_kind_equal(watch->route.kind, kind))
            end_watch(watch);
    }
}

void cor_fake_server_put(struct cor_fake_server *server, const json_t *object)
{
    cor_storage_put(server->storage, cor_copy(object));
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
    server->writes.admit = admit;
    server->writes.admit_arg = arg;
}
