/*
 * The work queue: the keys that one controller has yet to reconcile, first in, first out.
 *
 * A key is in the queue at most once. From cor_workqueue_get() to cor_workqueue_done() it is being
 * processed, and is not handed out again: any number of additions in that time queue it once more.
 */
#ifndef COR_CONTROLLER_WORKQUEUE_H
#define COR_CONTROLLER_WORKQUEUE_H

#include "base/loop.h"
#include "controller/metrics.h"

struct cor_workqueue;

/* `ready` is borrowed, and started whenever a key is queued. */
struct cor_workqueue *cor_workqueue_new(struct cor_loop *loop, struct cor_timer *ready);
void cor_workqueue_free(struct cor_workqueue *queue);

/* Queues the key now, even if it is backing off. Only debouncing can delay it. */
void cor_workqueue_add(struct cor_workqueue *queue, const char *key);

/* Queues it after `delay_ms`, even during a backoff. Cancelled if it is handed out before that. */
void cor_workqueue_add_after(struct cor_workqueue *queue, const char *key, uint64_t delay_ms);

/* The key that has waited longest, or NULL. It is valid until it is done. */
const char *cor_workqueue_get(struct cor_workqueue *queue);

/*
 * Call just before cor_workqueue_done(), with the processor time that the reconcile took. From
 * 50 ms, the key is held back for four times as long, up to 5 s. Its changes then come in batches,
 * and one large object that changes often cannot fill the loop.
 */
void cor_workqueue_debounce_if_costly(struct cor_workqueue *queue, const char *key,
                                      uint64_t cpu_ms);

/*
 * The same for a key that has called cor_plan_debounce(): it is held back for 50 times as long,
 * however little it took. A key with twice the children then waits twice as long, so the number of
 * its reconciles does not grow with them.
 */
void cor_workqueue_debounce(struct cor_workqueue *queue, const char *key, uint64_t cpu_ms);

enum cor_retry {
    COR_RETRY_NONE,

    /* After 5 ms, doubling with each failure in a row, up to 1000 s. */
    COR_RETRY_BACKOFF,

    /*
     * Likewise, but at least every 30 s: the cause can end with no change that would wake the key.
     */
    COR_RETRY_TRANSIENT,

    /*
     * After 1 s, doubling up to 30 s, for a failure outside the cluster. These are not rate
     * limited, or a few hundred dead devices would delay the retries of every other key. But they
     * take at most half of COR_MOST_EXTERNAL_CALLS, so that devices which keep timing out leave
     * room for calls to the others.
     */
    COR_RETRY_EXTERNAL,
};

/*
 * Retries are also rate limited, to 10 a second after a burst of 100. Only those that fail again
 * count, so when their common cause has gone, thousands of keys are retried without delay.
 */
void cor_workqueue_done(struct cor_workqueue *queue, const char *key, enum cor_retry retry);

/* Ends the present backoff of every key whose failure was transient. */
void cor_workqueue_retry_transient(struct cor_workqueue *queue);

struct cor_workqueue_stats cor_workqueue_stats(const struct cor_workqueue *queue);

#endif
