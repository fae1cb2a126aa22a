/*
 * The event loop, and the one source of time and random numbers.
 *
 * A real loop is libuv's. A simulated one has no I/O, moves its clock only when told to and draws
 * from a seed, so everything built on this header runs offline and replays exactly.
 */
#ifndef COR_BASE_LOOP_H
#define COR_BASE_LOOP_H

#include <coracle/memory.h>

enum {
    COR_NS_PER_SECOND = 1000000000
};

struct cor_loop;
struct uv_loop_s;

struct cor_loop *cor_loop_new(void);
struct cor_loop *cor_loop_simulated_new(uint64_t seed, int64_t unix_seconds);

/* Runs pending libuv close callbacks. Every timer must be stopped and every handle closing. */
void cor_loop_free(struct cor_loop *loop);
COR_DEFINE_CLEANUP(cor_loop)

/* NULL for a simulated loop. */
struct uv_loop_s *cor_loop_uv(struct cor_loop *loop);

/* Runs until cor_loop_stop(). A simulated loop skips every wait, and ends with its last timer. */
void cor_loop_run(struct cor_loop *loop);
void cor_loop_stop(struct cor_loop *loop);

/*
 * Fires a simulated loop's next timer, moving the clock to it, if it is due within `horizon_ms`.
 * Returns whether there was one.
 */
bool cor_loop_step(struct cor_loop *loop, uint64_t horizon_ms);

/* Moves a simulated loop's clock by `delay_ms`, firing every timer on the way. */
void cor_loop_advance(struct cor_loop *loop, uint64_t delay_ms);

/* A fresh reading of a monotonic clock that goes on while the machine sleeps. */
uint64_t cor_loop_now_ms(const struct cor_loop *loop);

/* The processor time that the loop's thread has used. */
uint64_t cor_loop_cpu_ms(const struct cor_loop *loop);

/* For tests: adds to the processor time of a simulated loop, and leaves its clock alone. */
void cor_loop_spend_cpu(struct cor_loop *loop, uint64_t cpu_ms);

/* The time of day. It can jump, so use it for timestamps and never to measure a duration. */
int64_t cor_loop_unix_ns(const struct cor_loop *loop);
int64_t cor_loop_unix_seconds(const struct cor_loop *loop);

/* A number in [0, bound), for jitter and names: not for secrets. */
uint64_t cor_loop_random(struct cor_loop *loop, uint64_t bound);

/*
 * Call it after freeing what may have been much memory. A real loop gives the unused part of the
 * heap back to the system some seconds later.
 */
void cor_loop_trim_heap_soon(struct cor_loop *loop);

/*
 * A one-shot timer, embedded in its owner. Timers that are due together fire in the order started.
 * A stopped timer can be freed at once, also from any timer's callback.
 */
struct cor_timer {
    struct cor_loop *loop;
    void (*fire)(void *arg);
    void *arg;
    uint64_t due_ms;
    uint64_t order;
    size_t position; /* in the loop's heap, from 1; 0 while stopped */
};

void cor_timer_init(struct cor_timer *timer, struct cor_loop *loop, void (*fire)(void *arg),
                    void *arg);

/* Starts or restarts it. It never fires inside this call; 0 means after the next poll for I/O. */
void cor_timer_start(struct cor_timer *timer, uint64_t delay_ms);

/* The same, but `due_ms` is a time on the clock of cor_loop_now_ms(). It may have passed. */
void cor_timer_start_at(struct cor_timer *timer, uint64_t due_ms);

/* As cor_timer_start(), unless it is already due sooner. */
void cor_timer_hasten(struct cor_timer *timer, uint64_t delay_ms);

/* Harmless on a stopped or zeroed timer. */
void cor_timer_stop(struct cor_timer *timer);
bool cor_timer_is_running(const struct cor_timer *timer);

/*
 * The pause before trying a server again: 0.8 s, doubling to 30 s, times a random 1 to 2. It starts
 * over after two minutes without a failure, since one good reply proves little. Zero it to
 * initialise it.
 */
struct cor_backoff {
    uint64_t base_ms;
    uint64_t retried_ms;
};

uint64_t cor_backoff_next_ms(struct cor_backoff *backoff, struct cor_loop *loop);

/* A time slice: as much of a long job as may run before the loop gets to serve I/O again. */

enum {
    COR_SLICE_STEPS = 256 /* ends a slice on a simulated loop, whose clock stands still */
};

struct cor_slice {
    const struct cor_loop *loop;
    uint64_t end_ms;
    int steps_left;
};

static inline struct cor_slice cor_slice_of(const struct cor_loop *loop, uint64_t duration_ms,
                                            int steps)
{
    return (struct cor_slice){loop, cor_loop_now_ms(loop) + duration_ms, steps};
}

/* Counts a step that was taken. Returns whether there is room for another. */
static inline bool cor_slice_goes_on(struct cor_slice *slice)
{
    return --slice->steps_left > 0 && cor_loop_now_ms(slice->loop) < slice->end_ms;
}

#endif
