/*
 * The keys that one controller has yet to look at, first in, first out.
 *
 * A key waits at most once, and is active, from cor_workqueue_take() to cor_workqueue_finish(), at
 * most once. Any number of additions while it is active or resting give one more turn.
 */
#ifndef COR_CONTROLLER_WORKQUEUE_H
#define COR_CONTROLLER_WORKQUEUE_H

#include "base/loop.h"
#include "controller/metrics.h"

struct cor_workqueue;

/* `ready` is borrowed, and started whenever a key begins to wait. */
struct cor_workqueue *cor_workqueue_new(struct cor_loop *loop, struct cor_timer *ready);
void cor_workqueue_free(struct cor_workqueue *queue);

/* At once, whatever delay or backoff the key is in. Only a rest comes first. */
void cor_workqueue_add(struct cor_workqueue *queue, const char *key);

/* After `delay_ms`, unless the key is due, or has its turn, sooner. */
void cor_workqueue_add_after(struct cor_workqueue *queue, const char *key, uint64_t delay_ms);

/* The key that has waited longest, or NULL. It is valid until it is finished. */
const char *cor_workqueue_take(struct cor_workqueue *queue);

/*
 * Call just before cor_workqueue_finish(), with the processor time that the turn took. From 50 ms,
 * the key rests four times as long, up to 5 s, so that it cannot fill the loop by changing often.
 */
void cor_workqueue_charge(struct cor_workqueue *queue, const char *key, uint64_t cost_ms);

enum cor_turn {
    COR_TURN_DONE,
    COR_TURN_FAILED,
    COR_TURN_HINDERED, /* it failed by something that may pass unannounced, such as an outage */
};

/*
 * A key that failed returns after 5 ms, doubling with each failure in a row to 1000 s; or later,
 * if the queue has had over 100 retries and goes on having over 10 a second. For a hindered key the
 * doubling stops at 30 s from the start of its turn, and its success after a long wait is a recall.
 */
void cor_workqueue_finish(struct cor_workqueue *queue, const char *key, enum cor_turn turn);

/* Gives every hindered key a turn, and short waits after it. Recalls are kept 30 s apart. */
void cor_workqueue_recall(struct cor_workqueue *queue);

struct cor_workqueue_stats cor_workqueue_stats(const struct cor_workqueue *queue);

#endif
