/*
 * A small HTTP/1.1 server, plain or over TLS: libmicrohttpd on the loop, with no thread of its own.
 *
 * A handler sees only whole requests that are within the limits. The server itself sends 404 for
 * an unknown path, 405 for another method, 411, 413 or 415 for a body that the route does not take,
 * 414 or 431 for a request line and headers that do not fit in 32 KiB, and 503 for a body of over
 * 64 KiB while it holds 16 MiB of bodies. A client that is too slow is disconnected.
 */
#ifndef COR_SERVER_HTTP_H
#define COR_SERVER_HTTP_H

#include "base/loop.h"
#include "server/tls.h"

#include <coracle/buf.h>
#include <coracle/error.h>

struct cor_http_server;
struct cor_http_request;
struct cor_http_reply;

struct cor_http_route {
    const char *method; /* "GET" stands for HEAD too */
    const char *path;
    bool has_subpaths; /* it also takes all that is below "<path>/" */
    size_t body_limit;
    const char *media_type; /* if set, a request must state this one, and its length */

    /* Must call cor_http_respond() once, before it returns or later. */
    void (*handle)(void *arg, struct cor_http_request *request);
    void *arg;

    /*
     * Set both or neither. For each request with this path and method, `on_begin` is called after
     * its headers, and `on_end` after its reply. `status` is 0 if it ended without a reply.
     */
    void (*on_begin)(void *arg);
    void (*on_end)(void *arg, unsigned status, double seconds);
};

/*
 * The times are deadlines: a client cannot extend one by sending a byte now and then. The time that
 * a handler takes does not count.
 */
struct cor_http_limits {
    unsigned connections; /* one more displaces the client that has kept us waiting longest */
    uint64_t transfer_ms; /* for each of: a first request line, the rest of a request, a reply */
    uint64_t idle_ms;     /* for a later request line */
};

struct cor_http_options {
    const char *address;                  /* as cor_listen() takes it */
    const struct cor_http_limits *limits; /* NULL for 64 connections, 10 s and 120 s */
    bool is_secure; /* TLS 1.2 or later; handshakes fail until cor_http_server_set_cert() */
};

/* Listens from now on, and serves while `loop` runs. That must be a real one. */
struct cor_http_server *cor_http_server_new(struct cor_loop *loop,
                                            const struct cor_http_options *options,
                                            struct cor_error *err);

/* Closes every connection. Requests that await their reply go too. Not from inside a handler. */
void cor_http_server_free(struct cor_http_server *server);
COR_DEFINE_CLEANUP(cor_http_server)

/* Where it listens, with the port that it got. */
const char *cor_http_server_address(const struct cor_http_server *server);

/* Takes `cert`, and shows it to new connections. Open ones keep what they began with. */
void cor_http_server_set_cert(struct cor_http_server *server, struct cor_tls_cert *cert);

/* Copies `route` and borrows its strings. */
void cor_http_server_route(struct cor_http_server *server, const struct cor_http_route *route);

/* A request is valid until it has a reply, even if its client leaves. Its text is decoded. */
const char *cor_http_subpath(const struct cor_http_request *request); /* after "<path>/", or "" */
const struct cor_buf *cor_http_body(const struct cor_http_request *request);

/* Whether the query has `name`: with that value, or with any or none if `value` is NULL. */
bool cor_http_query_has(const struct cor_http_request *request, const char *name,
                        const char *value);

/* Takes the content of `body`. One reply can serve many requests, which then share its memory. */
struct cor_http_reply *cor_http_reply_new(unsigned status, const char *content_type,
                                          struct cor_buf *body);
void cor_http_reply_free(struct cor_http_reply *reply);
COR_DEFINE_CLEANUP(cor_http_reply)

/* Has `reply` end its connection, so that the client's next request can go to another server. */
void cor_http_reply_hang_up(struct cor_http_reply *reply);

void cor_http_respond(struct cor_http_request *request, const struct cor_http_reply *reply);
void cor_http_respond_text(struct cor_http_request *request, unsigned status, const char *text);

#endif
