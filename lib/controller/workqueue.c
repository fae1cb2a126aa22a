#include "controller/workqueue.h"

#include "base/dlist.h"
#include "base/map.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    FIRST_RETRY_MS = 5,
    LONGEST_RETRY_MS = 1000 * 1000,
    LONGEST_HINDERED_MS = 30000,
    LONG_WAIT_MS = 5000,
    RECALLED_RETRY_MS = 500,
    RECALL_GAP_MS = 30000,
    RETRY_SPACING_MS = 100,
    RETRY_BURST = 100,
    COSTLY_MS = 50,
    REST_FACTOR = 4,
    LONGEST_REST_MS = 5000,
};

/* A key has an item only while there is something to remember about it. */
struct item {
    struct cor_link link; /* in the line, or among the active or the hindered */
    struct cor_workqueue *queue;
    struct cor_timer delay;
    struct cor_timer rest;
    double since_seconds; /* when it joined the line, or became active */
    uint64_t taken_ms;
    uint32_t retry_ms; /* after its last failure; 0 since a success */
    bool is_wanted;    /* in line, or to be once it is neither active nor resting */
    bool is_active;
    bool is_hindered;   /* and waits for its retry */
    bool was_held_long; /* by a hindrance, before this turn */
    char key[];
};

struct cor_workqueue {
    struct cor_loop *loop;
    struct cor_timer *ready;
    struct cor_map items;
    struct cor_dlist line;
    struct cor_dlist active;
    struct cor_dlist hindered;
    uint64_t retries_paid_until_ms;
    struct cor_timer recall;
    uint64_t recall_allowed_ms;
    struct cor_workqueue_stats stats;
};

static void recall_now(void *arg);

struct cor_workqueue *cor_workqueue_new(struct cor_loop *loop, struct cor_timer *ready)
{
    struct cor_workqueue *queue = cor_alloc(sizeof *queue);
    queue->loop = loop;
    queue->ready = ready;
    cor_timer_init(&queue->recall, loop, recall_now, queue);
    return queue;
}

void cor_workqueue_free(struct cor_workqueue *queue)
{
    if (!queue)
        return;
    cor_map_each (struct item, item, &queue->items) {
        cor_timer_stop(&item->delay);
        cor_timer_stop(&item->rest);
        free(item);
    }
    cor_map_release(&queue->items);
    cor_timer_stop(&queue->recall);
    free(queue);
}

/* Ends what the item was doing, and counts the time that it took. */
static void clock_out(struct item *item, struct cor_histogram *durations)
{
    double now_seconds = cor_stopwatch_seconds();
    cor_histogram_observe(durations, &cor_workqueue_buckets, now_seconds - item->since_seconds);
    item->since_seconds = now_seconds;
}

static void line_up(struct item *item)
{
    item->since_seconds = cor_stopwatch_seconds();
    cor_dlist_append(&item->queue->line, &item->link);
    cor_timer_hasten(item->queue->ready, 0);
}

static void want(void *arg)
{
    struct item *item = arg;
    if (item->is_hindered)
        cor_dlist_remove(&item->queue->hindered, &item->link);
    item->is_hindered = false;
    if (!item->is_wanted && !item->is_active && !cor_timer_is_running(&item->rest))
        line_up(item);
    item->queue->stats.adds += !item->is_wanted;
    item->is_wanted = true;
}

/* After its turn and any rest, a key lines up again, waits for its delay or is forgotten. */
static void move_on(void *arg)
{
    struct item *item = arg;
    struct cor_workqueue *queue = item->queue;
    if (item->is_wanted)
        line_up(item);
    else if (!cor_timer_is_running(&item->delay))
        free(cor_map_remove(&queue->items, item->key));
    if (queue->items.len == 0)
        cor_map_release(&queue->items);
}

static struct item *item_make(struct cor_workqueue *queue, const char *key)
{
    struct item *item = cor_map_get(&queue->items, key);
    if (item)
        return item;

    item = cor_map_add(&queue->items, key, struct item, key);
    item->queue = queue;
    cor_timer_init(&item->delay, queue->loop, want, item);
    cor_timer_init(&item->rest, queue->loop, move_on, item);
    return item;
}

void cor_workqueue_add(struct cor_workqueue *queue, const char *key)
{
    want(item_make(queue, key));
}

void cor_workqueue_add_after(struct cor_workqueue *queue, const char *key, uint64_t delay_ms)
{
    queue->stats.retries++;
    cor_timer_hasten(&item_make(queue, key)->delay, delay_ms);
}

const char *cor_workqueue_take(struct cor_workqueue *queue)
{
    struct item *item = cor_container_of(cor_dlist_shift(&queue->line), struct item, link);
    if (!item)
        return NULL;
    /* The pass that begins now will ask again for any delay that it still needs. */
    cor_timer_stop(&item->delay);
    item->is_wanted = false;
    item->is_active = true;
    item->taken_ms = cor_loop_now_ms(queue->loop);
    cor_dlist_append(&queue->active, &item->link);
    clock_out(item, &queue->stats.waits);
    return item->key;
}

/* A token bucket, kept as the time at which it is full again. */
static uint64_t pay_for_retry_ms(struct cor_workqueue *queue)
{
    uint64_t now_ms = cor_loop_now_ms(queue->loop);
    if (queue->retries_paid_until_ms < now_ms)
        queue->retries_paid_until_ms = now_ms;
    queue->retries_paid_until_ms += RETRY_SPACING_MS;

    uint64_t covered_ms = now_ms + RETRY_BURST * RETRY_SPACING_MS;
    return queue->retries_paid_until_ms > covered_ms ? queue->retries_paid_until_ms - covered_ms
                                                     : 0;
}

static uint64_t backoff_ms(struct item *item, enum cor_turn turn)
{
    item->retry_ms = item->retry_ms ? MIN(2 * item->retry_ms, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
    if (turn != COR_TURN_HINDERED)
        return item->retry_ms;
    uint64_t lasted_ms = cor_loop_now_ms(item->queue->loop) - item->taken_ms;
    return MIN(item->retry_ms, LONGEST_HINDERED_MS - MIN(lasted_ms, LONGEST_HINDERED_MS));
}

static void retry(struct item *item, enum cor_turn turn)
{
    /* A key that is about to have another turn anyway takes nothing from the bucket. */
    uint64_t paid_ms = item->is_wanted ? 0 : pay_for_retry_ms(item->queue);
    uint64_t own_ms = backoff_ms(item, turn);
    uint64_t wait_ms = MAX(paid_ms, own_ms);
    cor_timer_start(&item->delay, wait_ms);

    item->is_hindered = turn == COR_TURN_HINDERED && !item->is_wanted;
    item->was_held_long = turn == COR_TURN_HINDERED && wait_ms >= LONG_WAIT_MS;
    if (item->is_hindered)
        cor_dlist_append(&item->queue->hindered, &item->link);
}

static void succeed(struct item *item)
{
    if (item->was_held_long)
        cor_workqueue_recall(item->queue);
    item->was_held_long = false;
    item->retry_ms = 0;
}

static void recall_now(void *arg)
{
    struct cor_workqueue *queue = arg;
    queue->recall_allowed_ms = cor_loop_now_ms(queue->loop) + RECALL_GAP_MS;
    queue->retries_paid_until_ms = 0; /* the retries that were paid for will not happen */
    while (queue->hindered.first) {
        struct item *item = cor_container_of(queue->hindered.first, struct item, link);
        item->retry_ms = MIN(item->retry_ms, RECALLED_RETRY_MS);
        item->was_held_long = false;
        want(item);
    }
}

void cor_workqueue_recall(struct cor_workqueue *queue)
{
    if (queue->hindered.len > 0)
        cor_timer_start_at(&queue->recall, queue->recall_allowed_ms);
}

void cor_workqueue_charge(struct cor_workqueue *queue, const char *key, uint64_t cost_ms)
{
    struct item *item = cor_map_get(&queue->items, key);
    uint64_t rest_ms = REST_FACTOR * cost_ms;
    if (cost_ms >= COSTLY_MS)
        cor_timer_start(&item->rest, rest_ms < LONGEST_REST_MS ? rest_ms : LONGEST_REST_MS);
}

void cor_workqueue_finish(struct cor_workqueue *queue, const char *key, enum cor_turn turn)
{
    struct item *item = cor_map_get(&queue->items, key);
    item->is_active = false;
    cor_dlist_remove(&queue->active, &item->link);
    clock_out(item, &queue->stats.turns);
    queue->stats.retries += turn != COR_TURN_DONE;
    if (turn == COR_TURN_DONE)
        succeed(item);
    else
        retry(item, turn);

    if (!cor_timer_is_running(&item->rest))
        move_on(item);
}

struct cor_workqueue_stats cor_workqueue_stats(const struct cor_workqueue *queue)
{
    struct cor_workqueue_stats stats = queue->stats;
    double now_seconds = cor_stopwatch_seconds();
    stats.depth = queue->line.len;
    for (struct cor_link *link = queue->active.last; link; link = link->prev) {
        stats.longest_seconds =
            now_seconds - cor_container_of(link, struct item, link)->since_seconds;
        stats.unfinished_seconds += stats.longest_seconds;
    }
    return stats;
}
