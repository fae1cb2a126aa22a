/*
 * API requests over a transport: what a refusal means, when to resend, and how many at once.
 *
 * A request that gets a 429, or a 5xx with Retry-After, is resent after that pause, up to ten
 * times. There are two exceptions. A watch is left to its informer. A POST that got a 5xx is left
 * to its sender, since it may have been stored. After a 401, a request is resent once if the
 * credentials have changed. A proxied or external request is never resent.
 *
 * At most 16 writes are in flight, and 16 reads that are not streamed. The rest wait in order. An
 * urgent request never waits, is resent only after a 401, and does not count as a write in the
 * functions below.
 *
 * If a request is for one object and its reply fails cor_reply_check(), it counts as unanswered:
 * its sender gets status 0 and COR_E_UNAVAILABLE.
 */
#ifndef COR_CLIENT_CLIENT_H
#define COR_CLIENT_CLIENT_H

#include "base/loop.h"
#include "client/transport.h"

struct cor_client;
struct cor_call;

/* Borrows `loop` and `transport`. */
struct cor_client *cor_client_new(struct cor_loop *loop, struct cor_transport *transport);

enum {
    COR_MOST_EXTERNAL_CALLS = 256
};

/*
 * The same for servers outside the cluster. Up to COR_MOST_EXTERNAL_CALLS reads are in flight, and
 * as many writes.
 */
struct cor_client *cor_external_client_new(struct cor_loop *loop, struct cor_transport *transport);

/* Every call must be done or cancelled. */
void cor_client_free(struct cor_client *client);
COR_DEFINE_CLEANUP(cor_client)

/*
 * Like a transport's `start`, but copies the target and the body, and `on_done` finds
 * response->error filled for every status but 2xx and 304. The call is valid until `on_done`
 * starts.
 */
struct cor_call *cor_client_send(struct cor_client *client, const struct cor_request *request);

/* No callback follows. Accepts NULL. */
void cor_call_cancel(struct cor_call *call);

/* For shutdown: no further write is sent, whether it is waiting already or comes later. */
void cor_client_hold_writes(struct cor_client *client);

/*
 * For when leadership is lost: withdraws every write, and each later one until writes are resumed.
 * No further byte of a withdrawn write is sent, even after they are resumed.
 *
 * A write in flight still gets its reply. Any other fails in the loop's next turn, with status 0.
 * Its error is COR_E_UNAVAILABLE if an earlier attempt may have been stored. Otherwise it is
 * COR_E_CONFLICT, so that its sender plans again.
 */
void cor_client_withdraw_writes(struct cor_client *client);
void cor_client_resume_writes(struct cor_client *client);

/* The same for reads that are not streamed, except that those in flight fail too. */
void cor_client_withdraw_reads(struct cor_client *client);
void cor_client_resume_reads(struct cor_client *client);

/*
 * `guard` is asked before each write starts, resends included, and again as its body is sent. If it
 * returns false, that acts as cor_client_withdraw_writes().
 */
void cor_client_guard_writes(struct cor_client *client, bool (*guard)(void *arg), void *arg);

/*
 * Applies the guard of `client` to the writes of `external` too. Those then also count in
 * cor_client_has_unanswered_writes(client). Borrows `external` until it is called with NULL.
 */
void cor_client_share_guard(struct cor_client *client, struct cor_client *external);

/* The writes that have been sent and not yet answered. */
size_t cor_client_writes_in_flight(const struct cor_client *client);

/* Whether the write that got `response` may yet take effect: it got no answer, or a 5xx. */
bool cor_response_may_land(const struct cor_response *response);

/* Whether a write may still land: one in flight, or a recent one with no answer or a 5xx. */
bool cor_client_has_unanswered_writes(const struct cor_client *client);

/* Called for every attempt that ends, resends included. `status` is 0 if there was no response. */
typedef void cor_attempt_fn(void *arg, const struct cor_request *request, int status,
                            uint64_t duration_ms);
void cor_client_observe(struct cor_client *client, cor_attempt_fn *on_attempt, void *arg);

#endif
