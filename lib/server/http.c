#include "server/http.h"

#include "base/dlist.h"
#include "base/text.h"
#include "base/vec.h"
#include "metrics/exposition.h"
#include "server/acceptor.h"
#include "server/listener.h"
#include "server/tls_proxy.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <uv.h>

enum {
    CONNECTION_BYTES = 32 << 10, /* libmicrohttpd's room for the headers and its buffers */
    BODY_BUDGET = 16 << 20,      /* for all requests together */
    SMALL_BODY = 64 << 10,       /* up to this, a body is taken whatever the others hold */
    RUNS_PER_TURN = 4,
};

/*
 * Go's clients close an idle connection after 90 s. If we closed it first, one could send a POST
 * just as we did so, and that POST would fail.
 */
static const struct cor_http_limits usual_limits = {
    .connections = 64,
    .transfer_ms = 10000,
    .idle_ms = 120000,
};

struct cor_http_server {
    struct cor_loop *loop;
    struct cor_http_limits limits;
    char *address;
    struct cor_vec routes;
    size_t body_bytes;

    bool is_secure;
    struct cor_tls_cert *cert;       /* for new connections; or NULL */
    struct cor_tls_proxy *new_proxy; /* from on_accept() until its connection has a peer */

    struct cor_acceptor *acceptor;
    struct MHD_Daemon *daemon;
    uv_poll_t poll; /* of the daemon's own epoll descriptor */
    struct cor_timer turn;

    struct cor_dlist awaited; /* peers that we wait for, longest first */
    struct cor_dlist held;    /* peers that wait for a handler */
};

/* A connection. It is in one of the server's two lists until it is cut off. */
struct peer {
    struct cor_link link;
    struct cor_dlist *list;
    struct cor_http_server *server;
    struct MHD_Connection *connection;
    struct cor_tls_proxy *proxy; /* if the server is secure */
    struct cor_timer deadline;
};

struct cor_http_request {
    struct peer *peer;
    const struct cor_http_route *route;
    const char *subpath;
    struct cor_buf body;
    double began_seconds;
    unsigned refusal; /* the status that awaits the end of the body; or 0 */
    unsigned status;  /* once it has a response */
};

struct cor_http_reply {
    unsigned status;
    struct MHD_Response *response;
};

static void move(struct peer *peer, struct cor_dlist *list)
{
    cor_timer_stop(&peer->deadline);
    if (peer->list)
        cor_dlist_remove(peer->list, &peer->link);
    if (list)
        cor_dlist_append(list, &peer->link);
    peer->list = list;
}

/* libmicrohttpd's own timeout starts over with every byte, so it would never end a trickle. */
static void await(struct peer *peer, uint64_t limit_ms)
{
    if (!peer->list)
        return;
    move(peer, &peer->server->awaited);
    cor_timer_start(&peer->deadline, limit_ms);
}

/* Only libmicrohttpd may close the socket. It does so when it finds it shut down. */
static void cut_off(void *arg)
{
    struct peer *peer = arg;
    move(peer, NULL);
    shutdown(
        MHD_get_connection_info(peer->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        SHUT_RDWR);
}

/*
 * At the limit, the client that we have waited for longest makes room. If the new one were turned
 * away instead, a few silent clients could lock out the kubelet and fail the liveness probe.
 */
static struct peer *peer_new(struct cor_http_server *server, struct MHD_Connection *connection)
{
    struct peer *peer = cor_alloc(sizeof *peer);
    *peer = (struct peer){.server = server, .connection = connection};
    cor_timer_init(&peer->deadline, server->loop, cut_off, peer);
    peer->proxy = cor_take(&server->new_proxy);
    move(peer, &server->awaited);
    await(peer, server->limits.transfer_ms);
    if (server->awaited.len + server->held.len > server->limits.connections)
        cut_off(cor_container_of(server->awaited.first, struct peer, link));
    return peer;
}

static void peer_free(struct peer *peer)
{
    move(peer, NULL);
    cor_tls_proxy_free(peer->proxy);
    free(peer);
}

static void on_connection(void *arg, struct MHD_Connection *connection, void **peer,
                          enum MHD_ConnectionNotificationCode what)
{
    struct cor_http_server *server = arg;
    if (what == MHD_CONNECTION_NOTIFY_STARTED)
        *peer = peer_new(server, connection);
    else
        peer_free(*peer);
}

static void *on_request_line(void *arg, const char *target, struct MHD_Connection *connection)
{
    (void)target;
    const struct cor_http_server *server = arg;
    struct cor_http_request *request = cor_alloc(sizeof *request);
    request->peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    await(request->peer, server->limits.transfer_ms);
    return request;
}

static void drop_body(struct cor_http_request *request)
{
    request->peer->server->body_bytes -= request->body.len;
    cor_buf_release(&request->body);
}

static void on_request_end(void *arg, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode why)
{
    (void)connection, (void)why;
    const struct cor_http_server *server = arg;
    struct cor_http_request *request = cor_take(state);
    if (!request)
        return;
    const struct cor_http_route *route = request->route;
    if (route && route->on_end)
        route->on_end(route->arg, request->status,
                      cor_stopwatch_seconds() - request->began_seconds);
    await(request->peer, server->limits.idle_ms);
    drop_body(request);
    free(request);
}

struct cor_http_reply *cor_http_reply_new(unsigned status, const char *content_type,
                                          struct cor_buf *body)
{
    size_t len = body->len;
    struct cor_http_reply *reply = cor_alloc(sizeof *reply);
    reply->status = status;
    reply->response =
        MHD_create_response_from_buffer(len, cor_buf_take(body), MHD_RESPMEM_MUST_FREE);
    MHD_add_response_header(reply->response, MHD_HTTP_HEADER_CONTENT_TYPE, content_type);
    MHD_add_response_header(reply->response, "X-Content-Type-Options", "nosniff");
    return reply;
}

void cor_http_reply_free(struct cor_http_reply *reply)
{
    if (!reply)
        return;
    MHD_destroy_response(reply->response);
    free(reply);
}

void cor_http_reply_hang_up(struct cor_http_reply *reply)
{
    MHD_add_response_header(reply->response, MHD_HTTP_HEADER_CONNECTION, "close");
}

static struct cor_http_reply *text_reply_new(unsigned status, const char *text)
{
    cor_auto_buf body = {0};
    cor_buf_add_str(&body, text);
    return cor_http_reply_new(status, "text/plain; charset=utf-8", &body);
}

void cor_http_respond(struct cor_http_request *request, const struct cor_http_reply *reply)
{
    struct peer *peer = request->peer;
    struct cor_http_server *server = peer->server;
    request->status = reply->status;
    MHD_queue_response(peer->connection, reply->status, reply->response);
    if (peer->list == &server->held) {
        MHD_resume_connection(peer->connection);
        cor_timer_hasten(&server->turn, 0);
    }
    await(peer, server->limits.transfer_ms);
}

void cor_http_respond_text(struct cor_http_request *request, unsigned status, const char *text)
{
    cor_auto(cor_http_reply) reply = text_reply_new(status, text);
    cor_http_respond(request, reply);
}

/* NULL if `route` is not for `path`. */
static const char *subpath_in(const struct cor_http_route *route, const char *path)
{
    if (!cor_starts_with(path, route->path))
        return NULL;
    const char *rest = path + strlen(route->path);
    if (!*rest)
        return rest;
    return route->has_subpaths && *rest == '/' ? rest + 1 : NULL;
}

static bool takes_method(const struct cor_http_route *route, const char *method)
{
    return cor_str_equal(route->method, cor_str_equal(method, "HEAD") ? "GET" : method);
}

static void refuse_method(struct cor_http_request *request, const char *allowed)
{
    cor_auto(cor_http_reply) reply =
        text_reply_new(MHD_HTTP_METHOD_NOT_ALLOWED, "method not allowed\n");
    MHD_add_response_header(reply->response, MHD_HTTP_HEADER_ALLOW, allowed);
    cor_http_respond(request, reply);
}

static char *complaint_new(const struct cor_http_route *route, unsigned status)
{
    switch (status) {
    case MHD_HTTP_LENGTH_REQUIRED:
        return cor_str_copy("the request has no Content-Length\n");
    case MHD_HTTP_CONTENT_TOO_LARGE:
        return cor_format("the body is longer than %zu bytes\n", route->body_limit);
    case MHD_HTTP_UNSUPPORTED_MEDIA_TYPE:
        return cor_format("the Content-Type is not %s\n", route->media_type);
    default:
        return cor_str_copy("too many long bodies at once\n");
    }
}

static void refuse_body(struct cor_http_request *request, unsigned status)
{
    cor_auto_free char *text = complaint_new(request->route, status);
    cor_http_respond_text(request, status, text);
}

static const char *header(const struct cor_http_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->peer->connection, MHD_HEADER_KIND, name);
}

static bool has_media_type(const struct cor_http_request *request, const char *wanted)
{
    const char *type = header(request, MHD_HTTP_HEADER_CONTENT_TYPE) ?: "";
    size_t len = strcspn(type, "; \t");
    return len == strlen(wanted) && strncasecmp(type, wanted, len) == 0;
}

/*
 * A client that is cut off while it is sending may never read our refusal. So the refusal waits for
 * the end of the body, unless that is too long to wait for.
 */
static void begin(struct cor_http_request *request, const struct cor_http_route *route)
{
    request->route = route;
    request->began_seconds = cor_stopwatch_seconds();
    if (route->on_begin)
        route->on_begin(route->arg);

    const char *length = header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (length && strtoull(length, NULL, 10) > route->body_limit)
        refuse_body(request, MHD_HTTP_CONTENT_TOO_LARGE);
    else if (route->media_type && !length)
        request->refusal = MHD_HTTP_LENGTH_REQUIRED;
    else if (route->media_type && !has_media_type(request, route->media_type))
        request->refusal = MHD_HTTP_UNSUPPORTED_MEDIA_TYPE;
}

/* After a refusal from here, the connection is closed with the body unread. */
static void take_headers(struct cor_http_request *request, const char *method, const char *path)
{
    cor_auto_buf allowed = {0};
    cor_vec_each (const struct cor_http_route, route, &request->peer->server->routes) {
        request->subpath = subpath_in(route, path);
        if (!request->subpath)
            continue;
        if (takes_method(route, method)) {
            begin(request, route);
            return;
        }
        cor_buf_separate(&allowed, ", ");
        cor_buf_add_str(&allowed, route->method);
    }
    if (allowed.len)
        refuse_method(request, allowed.data);
    else
        cor_http_respond_text(request, MHD_HTTP_NOT_FOUND, "not found\n");
}

/* No reply can be queued in the middle of a body, so the rest of a refused one is dropped. */
static void take_piece(struct cor_http_request *request, const char *data, size_t len)
{
    struct cor_http_server *server = request->peer->server;
    if (request->refusal)
        return;
    if (request->body.len + len > SMALL_BODY && server->body_bytes + len > BODY_BUDGET)
        request->refusal = MHD_HTTP_SERVICE_UNAVAILABLE;
    else if (!cor_buf_add_within(&request->body, data, len, request->route->body_limit))
        request->refusal = MHD_HTTP_CONTENT_TOO_LARGE;
    else
        server->body_bytes += len;
    if (request->refusal)
        drop_body(request);
}

static void dispatch(struct cor_http_request *request)
{
    if (request->refusal)
        refuse_body(request, request->refusal);
    else
        request->route->handle(request->route->arg, request);
    if (!request->status) {
        move(request->peer, &request->peer->server->held);
        MHD_suspend_connection(request->peer->connection);
    }
}

/* Called for the headers, for each piece of the body, and once more when that is complete. */
static enum MHD_Result on_progress(void *arg, struct MHD_Connection *connection, const char *path,
                                   const char *method, const char *version, const char *data,
                                   size_t *len, void **state)
{
    (void)arg, (void)connection, (void)version;
    struct cor_http_request *request = *state;
    if (!request->peer->list || request->status)
        return MHD_NO;

    if (!request->route)
        take_headers(request, method, path);
    else if (*len)
        take_piece(request, data, *len);
    else
        dispatch(request);
    *len = 0;
    return MHD_YES;
}

const char *cor_http_subpath(const struct cor_http_request *request)
{
    return request->subpath;
}

const struct cor_buf *cor_http_body(const struct cor_http_request *request)
{
    return &request->body;
}

struct search {
    const char *name;
    const char *value;
    bool is_found;
};

static enum MHD_Result compare_parameter(void *arg, enum MHD_ValueKind kind, const char *name,
                                         const char *value)
{
    (void)kind;
    struct search *search = arg;
    search->is_found |= cor_str_equal(name, search->name) &&
                        (!search->value || cor_str_equal(value, search->value));
    return MHD_YES;
}

bool cor_http_query_has(const struct cor_http_request *request, const char *name, const char *value)
{
    struct search search = {.name = name, .value = value};
    MHD_get_connection_values(request->peer->connection, MHD_GET_ARGUMENT_KIND, compare_parameter,
                              &search);
    return search.is_found;
}

/*
 * MHD_run() does a bounded amount of work. If more is left, the descriptor does not become readable
 * again; only MHD_get_timeout() tells. One request takes several runs, so we do a few at once.
 * Otherwise each would wait behind all of the loop's other work.
 */
static void take_turn(void *arg)
{
    struct cor_http_server *server = arg;
    MHD_UNSIGNED_LONG_LONG delay_ms = 0;
    for (int run = 0; run < RUNS_PER_TURN && delay_ms == 0; run++) {
        MHD_run(server->daemon);
        if (MHD_get_timeout(server->daemon, &delay_ms) != MHD_YES)
            return;
    }
    cor_timer_hasten(&server->turn, delay_ms);
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    take_turn(poll->data);
}

/* Puts a plain socket in place of `*socket`. */
static bool terminate_tls(struct cor_http_server *server, int *socket)
{
    struct cor_tls_proxy_options options = {server->loop, server->cert, take_turn, server};
    server->new_proxy = server->cert ? cor_tls_proxy_new(socket, &options) : NULL;
    return server->new_proxy;
}

/*
 * MHD_add_connection() calls on_connection(), where the new peer takes `new_proxy`. If it refuses
 * the connection instead, it closes the socket, and we free the proxy.
 */
static void on_accept(void *arg, int socket)
{
    struct cor_http_server *server = arg;
    if (server->is_secure && !terminate_tls(server, &socket)) {
        close(socket);
        return;
    }
    struct sockaddr unnamed = {.sa_family = AF_UNSPEC};
    MHD_add_connection(server->daemon, socket, &unnamed, sizeof unnamed);
    cor_tls_proxy_free(cor_take(&server->new_proxy));
    take_turn(server);
}

/*
 * libmicrohttpd's own limit is twice ours, to leave room for connections that are cut off but not
 * yet closed.
 */
static struct MHD_Daemon *start_daemon(struct cor_http_server *server)
{
    unsigned flags = MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME;

    /* clang-format off */
    return MHD_start_daemon(flags, 0, NULL, NULL, on_progress, server,
        MHD_OPTION_CONNECTION_LIMIT, 2 * server->limits.connections,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, server,
        MHD_OPTION_URI_LOG_CALLBACK, on_request_line, server,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, server,
        MHD_OPTION_END);
    /* clang-format on */
}

struct cor_http_server *cor_http_server_new(struct cor_loop *loop,
                                            const struct cor_http_options *options,
                                            struct cor_error *err)
{
    int listener = cor_listen(options->address, err);
    if (listener < 0)
        return NULL;

    cor_auto_free struct cor_http_server *server = cor_alloc(sizeof *server);
    server->loop = loop;
    server->limits = *(options->limits ?: &usual_limits);
    server->is_secure = options->is_secure;
    server->daemon = start_daemon(server);
    if (!server->daemon) {
        close(listener);
        cor_fail(err, COR_E_IO, "cannot start a server on '%s'", options->address);
        return NULL;
    }
    server->address = cor_listener_address_new(listener);
    server->acceptor = cor_acceptor_new(loop, listener, on_accept, server);
    cor_timer_init(&server->turn, loop, take_turn, server);
    uv_poll_init(cor_loop_uv(loop), &server->poll,
                 MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    server->poll.data = server;
    uv_poll_start(&server->poll, UV_READABLE, on_readable);
    return cor_take(&server);
}

static void on_closed(uv_handle_t *poll)
{
    free(poll->data);
}

void cor_http_server_free(struct cor_http_server *server)
{
    if (!server)
        return;
    cor_acceptor_free(server->acceptor);
    uv_close((uv_handle_t *)&server->poll, on_closed);

    /* libmicrohttpd aborts if it is stopped with a connection suspended. */
    for (struct cor_link *link = server->held.first; link; link = link->next)
        MHD_resume_connection(cor_container_of(link, struct peer, link)->connection);
    MHD_stop_daemon(server->daemon);
    cor_timer_stop(&server->turn);
    cor_tls_cert_free(server->cert);

    cor_vec_each (struct cor_http_route, route, &server->routes)
        free(route);
    cor_vec_release(&server->routes);
    free(server->address);
}

const char *cor_http_server_address(const struct cor_http_server *server)
{
    return server->address;
}

void cor_http_server_set_cert(struct cor_http_server *server, struct cor_tls_cert *cert)
{
    cor_tls_cert_free(server->cert);
    server->cert = cert;
}

void cor_http_server_route(struct cor_http_server *server, const struct cor_http_route *route)
{
    cor_vec_push(&server->routes, memcpy(cor_alloc(sizeof *route), route, sizeof *route));
}
