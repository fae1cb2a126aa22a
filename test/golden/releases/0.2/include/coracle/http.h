/*
 * HTTP calls to anything outside the cluster, such as a device.
 *
 * A reconciler still does no I/O. It asks the view for a resource, and puts its writes in the plan.
 * A call carries none of the cluster's credentials, follows no redirect, and obeys HTTPS_PROXY,
 * HTTP_PROXY and NO_PROXY. While it is under way only its own key waits, for up to 256 keys of a
 * controller at a time. A reply may have up to 1 MiB.
 *
 * A call fails unless it is answered with a 2xx:
 *
 *     COR_E_INVALID        the request is malformed, and was not sent
 *     COR_E_UNAVAILABLE    no answer in time, or a 5xx
 *     COR_E_UNAUTHORIZED, COR_E_FORBIDDEN, COR_E_NOT_FOUND, COR_E_THROTTLED    401, 403, 404, 429
 *     COR_E_REJECTED       any other status, or a body that is not what was asked for
 *
 * A key that fails after a call is retried after 1 s, doubling to 30 s, or later if over a hundred
 * others are being retried. The log and messages name the method, the host and the path, and
 * nothing else of a request or its reply.
 */
#ifndef CORACLE_HTTP_H
#define CORACLE_HTTP_H

#include <coracle/plan.h>

/* Up to 8 segments of a path. None may be NULL, "", "." or "..". */
struct cor_segments {
    const char *items[8];
    size_t len;
};

#define COR_SEGMENTS(...)                                                                          \
    ((struct cor_segments){{__VA_ARGS__}, COR_COUNT(((const char *[]){__VA_ARGS__}))})

/* It borrows all that it points to, until the function that it is passed to returns. */
struct cor_http_request {
    const char *url; /* http or https. Text from users belongs in `path` or `query` */

    /* Optional. Each is escaped as it is added, so it stays one value whatever it holds. */
    struct cor_segments path; /* goes after that of `url`: COR_SEGMENTS("lamps", id) */
    const json_t *query;      /* a mapping of strings */
    const json_t *headers;    /* likewise */

    const char *certificate_authority; /* PEM, to trust in place of the system's; or NULL */

    uint64_t timeout_ms; /* for the whole call: at most 5 minutes, and 0 for 10 s */

    /*
     * For a read. The key's later reconciles get the same reply for this long. Then the key is
     * reconciled again, so this is also how often the resource is polled. With 0, each reconcile
     * asks anew, and nothing is polled. A failure is never kept for a later reconcile.
     */
    uint64_t max_age_ms;

    COR_RESERVED(4);
};

/* A copy of `request`, with these segments after those of its `path`. */
struct cor_http_request cor_http_join_path(struct cor_http_request request,
                                           struct cor_segments path);

/*
 * GETs a resource that is JSON. As with cor_view_read(), the first call gives NULL with
 * COR_E_PENDING: carry on as after any failure, because the plan will be discarded and the
 * reconciler run again once all that it asked for has arrived.
 *
 * `report` gets the replies that `reconcile` got, and COR_E_PENDING for any other request. The
 * `plan` command really sends these GETs. `render` answers them from `--replies`.
 */
const json_t *cor_view_http_get(const struct cor_view *view, struct cor_http_request request,
                                struct cor_error *err);

/* The same for a resource that is any text. */
const char *cor_view_http_get_text(const struct cor_view *view, struct cor_http_request request,
                                   struct cor_error *err);

/*
 * Adds a write to the current group: "PUT", "POST", "PATCH", "DELETE", or "GET" for a device that
 * takes commands that way. `body` is sent as JSON, and may be NULL. A DELETE that meets a 404 has
 * succeeded. `report` finds the reply in the write's struct cor_outcome. Only a leader sends the
 * write. The `plan` command shows it, and `render` treats it as done.
 *
 * The write has no precondition, and is planned again after a crash or a lost reply. So plan it
 * only if a read or the status shows that it is needed, and prefer writes that can be repeated.
 *
 * Once it is sent, the replies to the key's earlier reads are dropped. If this reconcile has made
 * such a read, another reconcile follows at once, to see the effect of the write. If that one
 * writes too, the next waits 1 s, and so on, doubling to 30 s. A new generation of the primary
 * object resets this backoff.
 */
void cor_plan_http_send(struct cor_plan *plan, const char *method, struct cor_http_request request,
                        const json_t *body, const char *why);

/* The same with a body of text/plain, unless `headers` has another Content-Type. */
void cor_plan_http_send_text(struct cor_plan *plan, const char *method,
                             struct cor_http_request request, const char *body, const char *why);

#endif
