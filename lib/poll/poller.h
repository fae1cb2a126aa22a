/*
 * The poller, which runs a controller's poll in rounds. A round first asks the controller for the
 * target of each primary object, a slice at a time. Then it sends a request to each target, four at
 * a time, and reads the replies into samples as they arrive, each within 10 s and 16 MiB. The next
 * round starts a minute after this one did, but never before it has ended.
 */
#ifndef COR_POLL_POLLER_H
#define COR_POLL_POLLER_H

#include "controller/reconcile.h"
#include "controller/workqueue.h"

struct cor_poller;

/*
 * Borrows both arguments, and lets the context's views show its samples. Returns NULL unless the
 * controller has a poll that is turned on and may run here. The functions below accept NULL.
 */
struct cor_poller *cor_poller_new(struct cor_controller_context *context,
                                  struct cor_workqueue *queue);
void cor_poller_free(struct cor_poller *poller);

/*
 * With `is_wanted`, starts to poll unless it is polling already. Without, stops and forgets its
 * samples.
 */
void cor_poller_run(struct cor_poller *poller, bool is_wanted);

#endif
