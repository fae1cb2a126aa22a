/*
 * API requests over a transport: what a refusal means, when to resend, and how many at once.
 *
 * A 429, or a 5xx with Retry-After, is resent after that pause, up to ten times. A watch is left
 * to its informer, and a POST that met a 5xx to its sender, since it may have been stored. A 401 is
 * resent once if the credentials have changed. At most 16 writes and 16 reads that are not streamed
 * are in flight, and the rest wait in order. An urgent request never waits, is resent only after a
 * 401, and is not among the "writes" below. A proxied or external request is never resent.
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

/* The same for requests to the outside, with that many reads and that many writes in flight. */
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

/* For shutdown: writes that are waiting, for their turn or a resend, and later ones stay unsent. */
void cor_client_hold_writes(struct cor_client *client);

/*
 * For the end of a leader's term: withdraws every write, and each later one until writes are
 * resumed. No more of a withdrawn write is sent, not even after that. One in flight still gets its
 * reply. Any other fails in the loop's next turn, with status 0: as COR_E_UNAVAILABLE if an earlier
 * attempt may have been stored, and otherwise as COR_E_CONFLICT, for its sender to plan again.
 */
void cor_client_withdraw_writes(struct cor_client *client);
void cor_client_resume_writes(struct cor_client *client);

/* The same for reads that are not streamed, except that those in flight fail too. */
void cor_client_withdraw_reads(struct cor_client *client);
void cor_client_resume_reads(struct cor_client *client);

/*
 * Has `guard` asked before each write is started, resends included, and again as its body
 * leaves. A refusal acts as cor_client_withdraw_writes().
 */
void cor_client_guard_writes(struct cor_client *client, bool (*guard)(void *arg), void *arg);

/*
 * Has the guard of `client` guard `external` too, whose unanswered writes then count as its own.
 * Borrows `external` until it is called with NULL.
 */
void cor_client_share_guard(struct cor_client *client, struct cor_client *external);

/* The writes that have been sent and not yet answered. */
size_t cor_client_writes_in_flight(const struct cor_client *client);

/* Whether the write that got `response` may yet take effect: it got no answer, or a 5xx. */
bool cor_response_may_land(const struct cor_response *response);

/* Whether a write may still land: one in flight, or a recent one with no answer or a 5xx. */
bool cor_client_has_unanswered_writes(const struct cor_client *client);

/* Hears of every attempt that ends, resends included. `status` is 0 if there was no response. */
typedef void cor_attempt_fn(void *arg, const struct cor_request *request, int status,
                            uint64_t duration_ms);
void cor_client_observe(struct cor_client *client, cor_attempt_fn *on_attempt, void *arg);

#endif
