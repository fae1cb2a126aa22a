#include "controller/workqueue.h"

#include "base/dlist.h"
#include "base/map.h"
#include "client/client.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    FIRST_BACKOFF_MS = 5,
    LONGEST_BACKOFF_MS = 1000 * 1000,
    LONGEST_TRANSIENT_BACKOFF_MS = 30000,
    FIRST_EXTERNAL_BACKOFF_MS = 1000,

    MS_PER_TOKEN = 100,
    BUCKET_SIZE = 100,
    MOST_EXTERNAL_RETRIES = COR_MOST_EXTERNAL_CALLS / 2,

    COSTLY_FROM_CPU_MS = 50,
    COSTLY_FACTOR = 4,
    DEBOUNCE_FACTOR = 50,
    LONGEST_DEBOUNCE_MS = 5000,
};

/* A key has an item only while there is something to remember about it. */
struct item {
    struct cor_workqueue *queue;
    struct cor_dlist *list; /* the one of the queue's five that it is in, or NULL */
    struct cor_link link;
    bool is_dirty; /* it is queued, or will be once it is neither processed nor debounced */

    struct cor_timer delay;
    struct cor_timer debounce;
    struct cor_timer backoff;
    uint32_t backoff_ms;  /* after its last failure; 0 since a success */
    enum cor_retry retry; /* that its last reconcile asked for */
    bool has_token;       /* it took one from the bucket for this retry */
    bool has_slot;        /* it is among the queue's `external_retries` */

    double since_seconds; /* when it was queued, or handed out */
    uint64_t handed_out_ms;
    char key[];
};

struct cor_workqueue {
    struct cor_loop *loop;
    struct cor_timer *ready;
    struct cor_map items;

    struct cor_dlist queued;
    struct cor_dlist processing;
    struct cor_dlist backing_off;
    struct cor_dlist rate_limited;  /* their backoff is over, and they wait for a token */
    struct cor_dlist awaiting_slot; /* likewise, for a slot among the external retries */
    size_t external_retries;        /* queued or being processed */

    uint64_t bucket_full_ms; /* the token bucket, kept as the time at which it is full again */
    struct cor_timer next_token;
    struct cor_workqueue_stats stats;
};

static struct item *item_at(struct cor_link *link)
{
    return cor_container_of(link, struct item, link);
}

static void move_to(struct item *item, struct cor_dlist *list)
{
    if (item->list)
        cor_dlist_remove(item->list, &item->link);
    if (list)
        cor_dlist_append(list, &item->link);
    item->list = list;
}

/* Queues an item that is not being processed if it is dirty, or drops it if it awaits nothing. */
static void queue_or_drop(void *arg)
{
    struct item *item = arg;
    struct cor_workqueue *queue = item->queue;
    if (cor_timer_is_running(&item->debounce))
        return;
    if (item->is_dirty) {
        item->since_seconds = cor_stopwatch_seconds();
        move_to(item, &queue->queued);
        cor_timer_hasten(queue->ready, 0);
    } else if (!item->list && !cor_timer_is_running(&item->delay)) {
        free(cor_map_remove(&queue->items, item->key));
    }
    if (queue->items.len == 0)
        cor_map_release(&queue->items);
}

static void mark_dirty(void *arg)
{
    struct item *item = arg;
    if (item->is_dirty)
        return;
    item->is_dirty = true;
    item->queue->stats.adds++;
    if (item->list == &item->queue->processing)
        return;
    cor_timer_stop(&item->backoff);
    move_to(item, NULL);
    queue_or_drop(item);
}

/* Queues as many of the rate-limited keys as there are tokens. */
static void release_retries(void *arg)
{
    struct cor_workqueue *queue = arg;
    uint64_t now_ms = cor_loop_now_ms(queue->loop);
    uint64_t last_token_ms = now_ms + (BUCKET_SIZE - 1) * MS_PER_TOKEN;
    queue->bucket_full_ms = MAX(queue->bucket_full_ms, now_ms);

    while (queue->rate_limited.len > 0 && queue->bucket_full_ms <= last_token_ms) {
        struct item *item = item_at(queue->rate_limited.first);
        queue->bucket_full_ms += MS_PER_TOKEN;
        item->has_token = true;
        mark_dirty(item);
    }
    if (queue->rate_limited.len > 0)
        cor_timer_start(&queue->next_token, queue->bucket_full_ms - last_token_ms);
}

static void release_external_retries(struct cor_workqueue *queue)
{
    while (queue->awaiting_slot.len > 0 && queue->external_retries < MOST_EXTERNAL_RETRIES) {
        struct item *item = item_at(queue->awaiting_slot.first);
        queue->external_retries++;
        item->has_slot = true;
        mark_dirty(item);
    }
}

static void end_backoff(void *arg)
{
    struct item *item = arg;
    if (item->retry == COR_RETRY_EXTERNAL) {
        move_to(item, &item->queue->awaiting_slot);
        release_external_retries(item->queue);
        return;
    }
    cor_timer_stop(&item->backoff);
    move_to(item, &item->queue->rate_limited);
    release_retries(item->queue);
}

struct cor_workqueue *cor_workqueue_new(struct cor_loop *loop, struct cor_timer *ready)
{
    struct cor_workqueue *queue = cor_alloc(sizeof *queue);
    queue->loop = loop;
    queue->ready = ready;
    cor_timer_init(&queue->next_token, loop, release_retries, queue);
    return queue;
}

void cor_workqueue_free(struct cor_workqueue *queue)
{
    if (!queue)
        return;
    cor_map_each (struct item, item, &queue->items) {
        cor_timer_stop(&item->delay);
        cor_timer_stop(&item->debounce);
        cor_timer_stop(&item->backoff);
        free(item);
    }
    cor_map_release(&queue->items);
    cor_timer_stop(&queue->next_token);
    free(queue);
}

static struct item *item_make(struct cor_workqueue *queue, const char *key)
{
    struct item *item = cor_map_get(&queue->items, key);
    if (item)
        return item;

    item = cor_map_add(&queue->items, key, struct item, key);
    item->queue = queue;
    cor_timer_init(&item->delay, queue->loop, mark_dirty, item);
    cor_timer_init(&item->debounce, queue->loop, queue_or_drop, item);
    cor_timer_init(&item->backoff, queue->loop, end_backoff, item);
    return item;
}

void cor_workqueue_add(struct cor_workqueue *queue, const char *key)
{
    mark_dirty(item_make(queue, key));
}

void cor_workqueue_add_after(struct cor_workqueue *queue, const char *key, uint64_t delay_ms)
{
    queue->stats.retries++;
    cor_timer_hasten(&item_make(queue, key)->delay, delay_ms);
}

static void observe_duration(struct item *item, struct cor_histogram *durations)
{
    double now_seconds = cor_stopwatch_seconds();
    cor_histogram_observe(durations, &cor_workqueue_buckets, now_seconds - item->since_seconds);
    item->since_seconds = now_seconds;
}

const char *cor_workqueue_get(struct cor_workqueue *queue)
{
    struct item *item = item_at(queue->queued.first);
    if (!item)
        return NULL;
    /* The reconcile that begins now will ask again for any delay that it still needs. */
    cor_timer_stop(&item->delay);
    item->is_dirty = false;
    item->handed_out_ms = cor_loop_now_ms(queue->loop);
    move_to(item, &queue->processing);
    observe_duration(item, &queue->stats.queue_durations);
    return item->key;
}

static void debounce_for(struct cor_workqueue *queue, const char *key, uint64_t delay_ms)
{
    struct item *item = cor_map_get(&queue->items, key);
    if (delay_ms > 0)
        cor_timer_start(&item->debounce, MIN(delay_ms, LONGEST_DEBOUNCE_MS));
}

void cor_workqueue_debounce_if_costly(struct cor_workqueue *queue, const char *key, uint64_t cpu_ms)
{
    if (cpu_ms >= COSTLY_FROM_CPU_MS)
        debounce_for(queue, key, COSTLY_FACTOR * cpu_ms);
}

void cor_workqueue_debounce(struct cor_workqueue *queue, const char *key, uint64_t cpu_ms)
{
    debounce_for(queue, key, DEBOUNCE_FACTOR * cpu_ms);
}

static void back_off(struct item *item)
{
    item->queue->stats.retries++;
    item->backoff_ms = MIN(2 * item->backoff_ms, LONGEST_BACKOFF_MS) ?: FIRST_BACKOFF_MS;
    if (item->retry == COR_RETRY_EXTERNAL)
        item->backoff_ms =
            MIN(MAX(item->backoff_ms, FIRST_EXTERNAL_BACKOFF_MS), LONGEST_TRANSIENT_BACKOFF_MS);
    if (item->is_dirty)
        return; /* something changed during the reconcile, which is reason to try again now */

    /* The ceiling counts from the start of the reconcile, which may have waited for a timeout. */
    uint64_t due_ms = cor_loop_now_ms(item->queue->loop) + item->backoff_ms;
    if (item->retry == COR_RETRY_TRANSIENT)
        due_ms = MIN(due_ms, item->handed_out_ms + LONGEST_TRANSIENT_BACKOFF_MS);
    cor_timer_start_at(&item->backoff, due_ms);
    move_to(item, &item->queue->backing_off);
}

void cor_workqueue_done(struct cor_workqueue *queue, const char *key, enum cor_retry retry)
{
    struct item *item = cor_map_get(&queue->items, key);
    move_to(item, NULL);
    observe_duration(item, &queue->stats.work_durations);

    item->retry = retry;
    if (retry == COR_RETRY_NONE)
        item->backoff_ms = 0;
    else
        back_off(item);

    if (retry == COR_RETRY_NONE && item->has_token) {
        queue->bucket_full_ms -= MS_PER_TOKEN;
        release_retries(queue);
    }
    if (item->has_slot) {
        queue->external_retries--;
        release_external_retries(queue);
    }
    item->has_token = item->has_slot = false;
    queue_or_drop(item);
}

void cor_workqueue_retry_transient(struct cor_workqueue *queue)
{
    for (struct cor_link *link = queue->backing_off.first, *next; link; link = next) {
        next = link->next;
        if (item_at(link)->retry == COR_RETRY_TRANSIENT)
            end_backoff(item_at(link));
    }
}

struct cor_workqueue_stats cor_workqueue_stats(const struct cor_workqueue *queue)
{
    struct cor_workqueue_stats stats = queue->stats;
    double now_seconds = cor_stopwatch_seconds();
    stats.depth = queue->queued.len;
    for (struct cor_link *link = queue->processing.last; link; link = link->prev) {
        stats.longest_seconds = now_seconds - item_at(link)->since_seconds;
        stats.unfinished_seconds += stats.longest_seconds;
    }
    return stats;
}
