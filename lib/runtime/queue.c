#include "runtime/queue.h"

#include "base/chain.h"
#include "base/map.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_RETRY_MS = 5,
    LONGEST_RETRY_MS = 1000 * 1000,
    RETRY_SPACING_MS = 100,
    RETRY_BURST = 100,
    COSTLY_MS = 50,
    REST_FACTOR = 4,
    LONGEST_REST_MS = 5000,
};

/* A key has an item only while there is something to remember about it. */
struct item {
    struct cor_link link; /* in the line, or among the active */
    struct cor_queue *queue;
    struct cor_timer delay;
    struct cor_timer rest;
    double since_seconds; /* when it joined the line, or became active */
    uint32_t retry_ms;    /* after its last failure; 0 since a success */
    bool is_wanted;       /* in line, or to be once it is neither active nor resting */
    bool is_active;
    char key[];
};

struct cor_queue {
    struct cor_loop *loop;
    struct cor_timer *ready;
    struct cor_map items;
    struct cor_chain line;
    struct cor_chain active;
    uint64_t retries_paid_until_ms;
    struct cor_queue_stats stats;
};

struct cor_queue *cor_queue_new(struct cor_loop *loop, struct cor_timer *ready)
{
    struct cor_queue *queue = cor_alloc(sizeof *queue);
    queue->loop = loop;
    queue->ready = ready;
    return queue;
}

void cor_queue_free(struct cor_queue *queue)
{
    if (!queue)
        return;
    cor_map_each (struct item, item, &queue->items) {
        cor_timer_stop(&item->delay);
        cor_timer_stop(&item->rest);
        free(item);
    }
    cor_map_release(&queue->items);
    free(queue);
}

/* Ends what the item was doing, and counts the time that it took. */
static void clock_out(struct item *item, struct cor_histogram *durations)
{
    double now_seconds = cor_stopwatch_seconds();
    cor_histogram_observe(durations, &cor_queue_buckets, now_seconds - item->since_seconds);
    item->since_seconds = now_seconds;
}

static void line_up(struct item *item)
{
    item->since_seconds = cor_stopwatch_seconds();
    cor_chain_append(&item->queue->line, &item->link);
    cor_timer_hasten(item->queue->ready, 0);
}

static void want(void *arg)
{
    struct item *item = arg;
    if (!item->is_wanted && !item->is_active && !cor_timer_is_running(&item->rest))
        line_up(item);
    item->queue->stats.adds += !item->is_wanted;
    item->is_wanted = true;
}

/* After its turn and any rest, a key lines up again, waits for its delay or is forgotten. */
static void move_on(void *arg)
{
    struct item *item = arg;
    struct cor_queue *queue = item->queue;
    if (item->is_wanted)
        line_up(item);
    else if (!cor_timer_is_running(&item->delay))
        free(cor_map_remove(&queue->items, item->key));
    if (queue->items.len == 0)
        cor_map_release(&queue->items);
}

static struct item *item_make(struct cor_queue *queue, const char *key)
{
    struct item *item = cor_map_get(&queue->items, key);
    if (item)
        return item;

    size_t size = strlen(key) + 1;
    item = cor_alloc(sizeof *item + size);
    item->queue = queue;
    cor_timer_init(&item->delay, queue->loop, want, item);
    cor_timer_init(&item->rest, queue->loop, move_on, item);
    memcpy(item->key, key, size);
    cor_map_put(&queue->items, item->key, item);
    return item;
}

void cor_queue_add(struct cor_queue *queue, const char *key)
{
    want(item_make(queue, key));
}

void cor_queue_add_after(struct cor_queue *queue, const char *key, uint64_t delay_ms)
{
    queue->stats.retries++;
    cor_timer_hasten(&item_make(queue, key)->delay, delay_ms);
}

const char *cor_queue_take(struct cor_queue *queue)
{
    struct item *item = cor_container_of(cor_chain_shift(&queue->line), struct item, link);
    if (!item)
        return NULL;
    /* The pass that begins now will ask again for any delay that it still needs. */
    cor_timer_stop(&item->delay);
    item->is_wanted = false;
    item->is_active = true;
    cor_chain_append(&queue->active, &item->link);
    clock_out(item, &queue->stats.waits);
    return item->key;
}

/* A token bucket, kept as the time at which it is full again. */
static uint64_t pay_for_retry_ms(struct cor_queue *queue)
{
    uint64_t now_ms = cor_loop_now_ms(queue->loop);
    if (queue->retries_paid_until_ms < now_ms)
        queue->retries_paid_until_ms = now_ms;
    queue->retries_paid_until_ms += RETRY_SPACING_MS;

    uint64_t covered_ms = now_ms + RETRY_BURST * RETRY_SPACING_MS;
    return queue->retries_paid_until_ms > covered_ms ? queue->retries_paid_until_ms - covered_ms
                                                     : 0;
}

static void retry(struct item *item)
{
    item->retry_ms = item->retry_ms ? 2 * item->retry_ms : FIRST_RETRY_MS;
    if (item->retry_ms > LONGEST_RETRY_MS)
        item->retry_ms = LONGEST_RETRY_MS;

    /* A key that is about to have another turn anyway takes nothing from the bucket. */
    uint64_t wait_ms = item->is_wanted ? 0 : pay_for_retry_ms(item->queue);
    cor_timer_start(&item->delay, wait_ms > item->retry_ms ? wait_ms : item->retry_ms);
}

void cor_queue_charge(struct cor_queue *queue, const char *key, uint64_t cost_ms)
{
    struct item *item = cor_map_get(&queue->items, key);
    uint64_t rest_ms = REST_FACTOR * cost_ms;
    if (cost_ms >= COSTLY_MS)
        cor_timer_start(&item->rest, rest_ms < LONGEST_REST_MS ? rest_ms : LONGEST_REST_MS);
}

void cor_queue_finish(struct cor_queue *queue, const char *key, bool has_failed)
{
    struct item *item = cor_map_get(&queue->items, key);
    item->is_active = false;
    cor_chain_remove(&queue->active, &item->link);
    clock_out(item, &queue->stats.turns);
    queue->stats.retries += has_failed;
    if (has_failed)
        retry(item);
    else
        item->retry_ms = 0;

    if (!cor_timer_is_running(&item->rest))
        move_on(item);
}

size_t cor_queue_waiting(const struct cor_queue *queue)
{
    return queue->line.len;
}

struct cor_queue_stats cor_queue_stats(const struct cor_queue *queue)
{
    struct cor_queue_stats stats = queue->stats;
    double now_seconds = cor_stopwatch_seconds();
    stats.depth = queue->line.len;
    for (struct cor_link *link = queue->active.last; link; link = link->prev) {
        stats.longest_seconds =
            now_seconds - cor_container_of(link, struct item, link)->since_seconds;
        stats.unfinished_seconds += stats.longest_seconds;
    }
    return stats;
}
