/*
 * A controller's poll at work. A round names a target for each primary object, a slice at a time,
 * and then asks each target, four at a time. The next starts a minute after it, but never before
 * its end.
 */
#ifndef COR_POLL_POLLER_H
#define COR_POLL_POLLER_H

#include "client/client.h"
#include "controller/reconcile.h"
#include "controller/workqueue.h"

#include <coracle/poll.h>

struct cor_poller;

/*
 * Borrows both arguments, and lets the context's views show its samples. NULL, which the others
 * accept, unless the controller has a poll that is turned on and may run here.
 */
struct cor_poller *cor_poller_new(struct cor_controller_context *context,
                                  struct cor_workqueue *queue);
void cor_poller_free(struct cor_poller *poller);

/* Starts a round unless it is polling already; or stops, and forgets all that it found. */
void cor_poller_run(struct cor_poller *poller, bool is_wanted);

/* One request of a poll. Its reply is read into samples as it arrives, within 10 s and 16 MiB. */

struct cor_poll_request;

/* `failure` is NULL if the whole reply has been read. The callback may free the inquiry. */
typedef void cor_poll_reply_fn(void *arg, const struct cor_error *failure);

/* What it points to is borrowed for the inquiry's life. */
struct cor_poll_request_options {
    struct cor_client *client;
    const struct cor_poll *poll;
    const char *target;
    struct cor_samples *samples;
    cor_poll_reply_fn *on_done;
    void *arg;
};

/* Sends the request. NULL, and no callback, if no object can have the target's name. */
struct cor_poll_request *cor_poll_request_new(const struct cor_poll_request_options *options,
                                              struct cor_error *err);

/* Cancels the request if it is under way. Accepts NULL. */
void cor_poll_request_free(struct cor_poll_request *fetch);

#endif
