/*
 * A controller's poll at work. A round names a target for each primary object, a slice at a time,
 * and then asks each target, four at a time. The next starts a minute after it, but never before
 * its end.
 */
#ifndef COR_POLL_POLLER_H
#define COR_POLL_POLLER_H

#include "controller/reconcile.h"
#include "controller/workqueue.h"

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

#endif
