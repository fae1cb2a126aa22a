#include "base/loop.h"

#include "base/heap.h"
#include "base/vec.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>
#include <uv.h>

enum {
    NS_PER_MS = 1000000,
    BACKOFF_FIRST_MS = 800,
    BACKOFF_LONGEST_MS = 30000,
    BACKOFF_RESET_MS = 120000,
    TRIM_DELAY_MS = 5000,
    TRIM_PAUSE_FACTOR = 200, /* so that trimming a large heap takes 0.5% of a core at most */
};

struct cor_loop {
    struct cor_vec heap; /* of running timers, soonest first */
    uint64_t timers_started;
    uint64_t random_state;
    struct cor_timer trim;
    uint64_t trim_cpu_ms; /* what the last trim took */

    bool is_simulated;
    bool is_stopping;
    uint64_t simulated_ms;
    uint64_t simulated_cpu_ms;
    int64_t simulated_epoch_seconds;

    uv_loop_t uv;
    uv_prepare_t before_poll;
    uv_timer_t alarm;
    uv_check_t after_poll;
};

static struct cor_timer *timer_at(const struct cor_loop *loop, size_t position)
{
    return position <= loop->heap.len ? loop->heap.items[position - 1] : NULL;
}

static bool is_sooner(const struct cor_timer *a, const struct cor_timer *b)
{
    return a->due_ms != b->due_ms ? a->due_ms < b->due_ms : a->order < b->order;
}

static void place(struct cor_timer *timer, size_t position)
{
    timer->loop->heap.items[position - 1] = timer;
    timer->position = position;
}

/* Moves `timer` from `position` up or down the heap to where it belongs. */
static void sift(struct cor_timer *timer, size_t position)
{
    const struct cor_loop *loop = timer->loop;
    for (; position > 1 && is_sooner(timer, timer_at(loop, position / 2)); position /= 2)
        place(timer_at(loop, position / 2), position);

    for (struct cor_timer *child; (child = timer_at(loop, 2 * position));) {
        struct cor_timer *sibling = timer_at(loop, 2 * position + 1);
        if (sibling && is_sooner(sibling, child))
            child = sibling;
        if (!is_sooner(child, timer))
            break;
        size_t below = child->position;
        place(child, position);
        position = below;
    }
    place(timer, position);
}

void cor_timer_init(struct cor_timer *timer, struct cor_loop *loop, void (*fire)(void *arg),
                    void *arg)
{
    *timer = (struct cor_timer){.loop = loop, .fire = fire, .arg = arg};
}

static uint64_t due_ms_after(const struct cor_loop *loop, uint64_t delay_ms)
{
    uint64_t now_ms = cor_loop_now_ms(loop);
    return delay_ms < UINT64_MAX - now_ms ? now_ms + delay_ms : UINT64_MAX;
}

void cor_timer_start(struct cor_timer *timer, uint64_t delay_ms)
{
    struct cor_loop *loop = timer->loop;
    timer->due_ms = due_ms_after(loop, delay_ms);
    timer->order = loop->timers_started++;
    if (!timer->position) {
        cor_vec_push(&loop->heap, timer);
        timer->position = loop->heap.len;
    }
    sift(timer, timer->position);
}

void cor_timer_start_at(struct cor_timer *timer, uint64_t due_ms)
{
    uint64_t from_ms = cor_loop_now_ms(timer->loop);
    cor_timer_start(timer, due_ms > from_ms ? due_ms - from_ms : 0);
}

void cor_timer_hasten(struct cor_timer *timer, uint64_t delay_ms)
{
    if (!timer->position || timer->due_ms > due_ms_after(timer->loop, delay_ms))
        cor_timer_start(timer, delay_ms);
}

void cor_timer_stop(struct cor_timer *timer)
{
    if (!timer->position)
        return;
    struct cor_vec *heap = &timer->loop->heap;
    struct cor_timer *last = cor_vec_pop(heap);
    if (last != timer)
        sift(last, timer->position);
    timer->position = 0;
}

bool cor_timer_is_running(const struct cor_timer *timer)
{
    return timer->position != 0;
}

static void fire(struct cor_timer *timer)
{
    cor_timer_stop(timer);
    timer->fire(timer->arg);
}

/*
 * If a uv_timer_t restarts itself with no delay, libuv runs it again without polling for I/O in
 * between. So our timers do not fire from one. A single uv_timer_t, the alarm, only ends the poll
 * in time. Our timers fire after the poll, and one that is started meanwhile waits for the next.
 */
static void on_alarm(uv_timer_t *alarm)
{
    (void)alarm;
}

static void set_alarm(uv_prepare_t *handle)
{
    struct cor_loop *loop = handle->data;
    const struct cor_timer *next = timer_at(loop, 1);
    uint64_t now_ms = cor_loop_now_ms(loop);
    uv_update_time(&loop->uv);
    if (next)
        uv_timer_start(&loop->alarm, on_alarm, next->due_ms > now_ms ? next->due_ms - now_ms : 0,
                       0);
    else
        uv_timer_stop(&loop->alarm);
}

static void fire_due_timers(uv_check_t *handle)
{
    struct cor_loop *loop = handle->data;
    uint64_t now_ms = cor_loop_now_ms(loop);
    uint64_t started = loop->timers_started;
    struct cor_timer *next;
    while ((next = timer_at(loop, 1)) && next->due_ms <= now_ms && next->order < started)
        fire(next);
}

struct cor_loop *cor_loop_new(void)
{
    struct cor_loop *loop = cor_alloc(sizeof *loop);
    if (uv_loop_init(&loop->uv) != 0 ||
        uv_random(NULL, NULL, &loop->random_state, sizeof loop->random_state, 0, NULL) != 0) {
        fputs("coracle: cannot start an event loop\n", stderr);
        abort();
    }
    uv_timer_init(&loop->uv, &loop->alarm);
    uv_prepare_init(&loop->uv, &loop->before_poll);
    uv_check_init(&loop->uv, &loop->after_poll);
    loop->before_poll.data = loop->after_poll.data = loop;
    uv_prepare_start(&loop->before_poll, set_alarm);
    uv_check_start(&loop->after_poll, fire_due_timers);
    return loop;
}

struct cor_loop *cor_loop_simulated_new(uint64_t seed, int64_t unix_seconds)
{
    struct cor_loop *loop = cor_alloc(sizeof *loop);
    loop->is_simulated = true;
    loop->random_state = seed;
    loop->simulated_epoch_seconds = unix_seconds;
    return loop;
}

void cor_loop_free(struct cor_loop *loop)
{
    if (!loop)
        return;
    cor_timer_stop(&loop->trim);
    assert(loop->heap.len == 0);
    if (!loop->is_simulated) {
        uv_close((uv_handle_t *)&loop->before_poll, NULL);
        uv_close((uv_handle_t *)&loop->alarm, NULL);
        uv_close((uv_handle_t *)&loop->after_poll, NULL);
        uv_run(&loop->uv, UV_RUN_NOWAIT);
        __attribute__((unused)) int status = uv_loop_close(&loop->uv);
        assert(status == 0);
    }
    cor_vec_release(&loop->heap);
    free(loop);
}

uv_loop_t *cor_loop_uv(struct cor_loop *loop)
{
    return loop->is_simulated ? NULL : &loop->uv;
}

void cor_loop_run(struct cor_loop *loop)
{
    loop->is_stopping = false;
    if (!loop->is_simulated)
        uv_run(&loop->uv, UV_RUN_DEFAULT);
    while (loop->is_simulated && !loop->is_stopping && cor_loop_step(loop, UINT32_MAX))
        ;
}

void cor_loop_stop(struct cor_loop *loop)
{
    loop->is_stopping = true;
    if (!loop->is_simulated)
        uv_stop(&loop->uv);
}

bool cor_loop_step(struct cor_loop *loop, uint64_t horizon_ms)
{
    struct cor_timer *next = timer_at(loop, 1);
    if (!next || next->due_ms - loop->simulated_ms > horizon_ms)
        return false;
    loop->simulated_ms = next->due_ms;
    fire(next);
    return true;
}

void cor_loop_advance(struct cor_loop *loop, uint64_t delay_ms)
{
    uint64_t end_ms = loop->simulated_ms + delay_ms;
    while (cor_loop_step(loop, end_ms - loop->simulated_ms))
        continue;
    loop->simulated_ms = end_ms;
}

static int64_t read_clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * COR_NS_PER_SECOND + now.tv_nsec;
}

uint64_t cor_loop_now_ms(const struct cor_loop *loop)
{
    if (loop->is_simulated)
        return loop->simulated_ms;
    return (uint64_t)read_clock_ns(CLOCK_BOOTTIME) / NS_PER_MS;
}

uint64_t cor_loop_cpu_ms(const struct cor_loop *loop)
{
    if (loop->is_simulated)
        return loop->simulated_cpu_ms;
    return (uint64_t)read_clock_ns(CLOCK_THREAD_CPUTIME_ID) / NS_PER_MS;
}

void cor_loop_spend_cpu(struct cor_loop *loop, uint64_t cpu_ms)
{
    loop->simulated_cpu_ms += cpu_ms;
}

int64_t cor_loop_unix_ns(const struct cor_loop *loop)
{
    if (loop->is_simulated)
        return loop->simulated_epoch_seconds * COR_NS_PER_SECOND +
               (int64_t)loop->simulated_ms * NS_PER_MS;
    return read_clock_ns(CLOCK_REALTIME);
}

int64_t cor_loop_unix_seconds(const struct cor_loop *loop)
{
    return cor_loop_unix_ns(loop) / COR_NS_PER_SECOND;
}

/* The SplitMix64 generator. */
uint64_t cor_loop_random(struct cor_loop *loop, uint64_t bound)
{
    uint64_t x = loop->random_state += 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return (x ^ (x >> 31)) % bound;
}

static void trim_heap(void *arg)
{
    struct cor_loop *loop = arg;
    uint64_t began_ms = cor_loop_cpu_ms(loop);
    cor_heap_trim();
    loop->trim_cpu_ms = cor_loop_cpu_ms(loop) - began_ms;
}

void cor_loop_trim_heap_soon(struct cor_loop *loop)
{
    if (loop->is_simulated || cor_timer_is_running(&loop->trim))
        return;
    cor_timer_init(&loop->trim, loop, trim_heap, loop);
    cor_timer_start(&loop->trim, MAX(TRIM_DELAY_MS, TRIM_PAUSE_FACTOR * loop->trim_cpu_ms));
}

uint64_t cor_backoff_next_ms(struct cor_backoff *backoff, struct cor_loop *loop)
{
    uint64_t now_ms = cor_loop_now_ms(loop);
    if (!backoff->base_ms || now_ms >= backoff->retried_ms + BACKOFF_RESET_MS)
        backoff->base_ms = BACKOFF_FIRST_MS;
    else if ((backoff->base_ms *= 2) > BACKOFF_LONGEST_MS)
        backoff->base_ms = BACKOFF_LONGEST_MS;

    uint64_t delay_ms = backoff->base_ms + cor_loop_random(loop, backoff->base_ms);
    backoff->retried_ms = now_ms + delay_ms;
    return delay_ms;
}
