/*
 * The keys that one controller has yet to look at, first in, first out.
 *
 * A key waits at most once, and is active, from cor_queue_take() to cor_queue_finish(), at most
 * once. Any number of additions while it is active or resting give one more turn.
 */
#ifndef COR_RUNTIME_QUEUE_H
#define COR_RUNTIME_QUEUE_H

#include "base/loop.h"
#include "runtime/stats.h"

struct cor_queue;

/* `ready` is borrowed, and started whenever a key begins to wait. */
struct cor_queue *cor_queue_new(struct cor_loop *loop, struct cor_timer *ready);
void cor_queue_free(struct cor_queue *queue);

/* At once, whatever delay or backoff the key is in. Only a rest comes first. */
void cor_queue_add(struct cor_queue *queue, const char *key);

/* After `delay_ms`, unless the key is due, or has its turn, sooner. */
void cor_queue_add_after(struct cor_queue *queue, const char *key, uint64_t delay_ms);

/* The key that has waited longest, or NULL. It is valid until it is finished. */
const char *cor_queue_take(struct cor_queue *queue);

/*
 * Call just before cor_queue_finish(), with the processor time that the turn took. From 50 ms, the
 * key rests four times as long, up to 5 s, so that it cannot fill the loop by changing often.
 */
void cor_queue_charge(struct cor_queue *queue, const char *key, uint64_t cost_ms);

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
void cor_queue_finish(struct cor_queue *queue, const char *key, enum cor_turn turn);

/* Gives every hindered key a turn, and short waits after it. Recalls are kept 30 s apart. */
void cor_queue_recall(struct cor_queue *queue);

struct cor_queue_stats cor_queue_stats(const struct cor_queue *queue);

#endif
