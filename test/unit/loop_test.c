#include "support/test.h"

#include "base/loop.h"
#include "base/vec.h"

#include <uv.h>

static struct cor_vec fired;

static void record(void *timer)
{
    cor_vec_push(&fired, timer);
}

START_TEST(timers_fire_by_time_and_then_in_the_order_started)
{
    cor_auto(cor_loop) loop = cor_loop_simulated_new(_i, 0);
    struct cor_timer timers[100];
    for (size_t i = 0; i < COR_COUNT(timers); i++)
        cor_timer_init(&timers[i], loop, record, &timers[i]);
    for (int step = 0; step < 1000; step++) {
        struct cor_timer *timer = &timers[cor_loop_random(loop, COR_COUNT(timers))];
        if (cor_loop_random(loop, 4))
            cor_timer_start(timer, cor_loop_random(loop, 20));
        else
            cor_timer_stop(timer);
    }
    size_t running = 0;
    for (size_t i = 0; i < COR_COUNT(timers); i++)
        running += cor_timer_is_running(&timers[i]);

    cor_loop_advance(loop, 20);

    ck_assert_uint_eq(fired.len, running);
    for (size_t i = 1; i < fired.len; i++) {
        const struct cor_timer *a = fired.items[i - 1];
        const struct cor_timer *b = fired.items[i];
        ck_assert(a->due_ms < b->due_ms || (a->due_ms == b->due_ms && a->order < b->order));
    }
    cor_vec_release(&fired);
}

START_TEST(hastening_never_delays)
{
    cor_auto(cor_loop) loop = cor_loop_simulated_new(1, 100);
    struct cor_timer timer;
    cor_timer_init(&timer, loop, record, &timer);
    cor_timer_hasten(&timer, 5000);
    cor_timer_hasten(&timer, 2000);
    cor_timer_hasten(&timer, 9000);

    ck_assert(!cor_loop_step(loop, 1999));
    ck_assert(cor_loop_step(loop, 2000));
    ck_assert(!cor_timer_is_running(&timer));
    ck_assert_uint_eq(cor_loop_now_ms(loop), 2000);
    ck_assert_int_eq(cor_loop_unix_seconds(loop), 102);
    cor_vec_release(&fired);
}

START_TEST(the_longest_delay_does_not_wrap_around)
{
    cor_auto(cor_loop) loop = cor_loop_simulated_new(1, 0);
    struct cor_timer never;
    struct cor_timer soon;
    cor_timer_init(&never, loop, record, &never);
    cor_timer_init(&soon, loop, record, &soon);
    cor_loop_advance(loop, 10);
    cor_timer_start(&never, UINT64_MAX);
    cor_timer_start(&soon, 1);
    cor_timer_hasten(&soon, UINT64_MAX);

    cor_loop_advance(loop, 1);

    ck_assert(cor_timer_is_running(&never) && !cor_timer_is_running(&soon));
    cor_timer_stop(&never);
    cor_vec_release(&fired);
}

START_TEST(backoff_doubles_to_its_ceiling_and_starts_over)
{
    static const uint64_t bases_ms[] = {800, 1600, 3200, 6400, 12800, 25600, 30000, 30000};
    cor_auto(cor_loop) loop = cor_loop_simulated_new(1, 0);
    struct cor_backoff backoff = {0};
    for (size_t i = 0; i < COR_COUNT(bases_ms); i++) {
        uint64_t delay_ms = cor_backoff_next_ms(&backoff, loop);
        ck_assert(delay_ms >= bases_ms[i] && delay_ms < 2 * bases_ms[i]);
        cor_loop_advance(loop, delay_ms + 119999);
    }
    cor_loop_advance(loop, 1);
    ck_assert_uint_lt(cor_backoff_next_ms(&backoff, loop), 1600);
}

struct spinner {
    struct cor_timer timer;
    uv_async_t wakeup;
    int turns;
};

static void spin(void *arg)
{
    struct spinner *spinner = arg;
    spinner->turns++;
    uv_async_send(&spinner->wakeup);
    cor_timer_start(&spinner->timer, 0);
}

static void stop_spinning(uv_async_t *wakeup)
{
    struct spinner *spinner = wakeup->data;
    cor_timer_stop(&spinner->timer);
    cor_loop_stop(spinner->timer.loop);
    uv_close((uv_handle_t *)wakeup, NULL);
}

START_TEST(a_real_loop_looks_at_io_between_the_turns_of_a_timer)
{
    struct spinner spinner = {.wakeup.data = &spinner};
    cor_auto(cor_loop) loop = cor_loop_new();
    uv_async_init(cor_loop_uv(loop), &spinner.wakeup, stop_spinning);
    cor_timer_init(&spinner.timer, loop, spin, &spinner);
    cor_timer_start(&spinner.timer, 2);

    cor_loop_run(loop);

    ck_assert_int_eq(spinner.turns, 1);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, timers_fire_by_time_and_then_in_the_order_started, 0, 5);
    tcase_add_test(tests, hastening_never_delays);
    tcase_add_test(tests, the_longest_delay_does_not_wrap_around);
    tcase_add_test(tests, backoff_doubles_to_its_ceiling_and_starts_over);
    tcase_add_test(tests, a_real_loop_looks_at_io_between_the_turns_of_a_timer);
}
