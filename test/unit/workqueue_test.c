#include "controller/workqueue.h"
#include "support/test.h"

static struct cor_loop *loop;
static struct cor_timer ready;
static struct cor_workqueue *queue;

static void ignore(void *arg)
{
    (void)arg;
}

static void set_up(void)
{
    loop = cor_loop_simulated_new(1, 0);
    cor_timer_init(&ready, loop, ignore, NULL);
    queue = cor_workqueue_new(loop, &ready);
}

static void tear_down(void)
{
    cor_workqueue_free(queue);
    cor_timer_stop(&ready);
    cor_loop_free(loop);
}

/* Takes `key` as soon as it is there, and returns how long that took. */
static uint64_t take(const char *key)
{
    uint64_t start_ms = cor_loop_now_ms(loop);
    while (cor_workqueue_stats(queue).depth == 0)
        ck_assert(cor_loop_step(loop, 2000000));
    ck_assert_str_eq(cor_workqueue_get(queue), key);
    return cor_loop_now_ms(loop) - start_ms;
}

START_TEST(a_key_waits_once_and_is_active_once)
{
    for (const char *const *key = COR_STRINGS("a", "b", "a"); *key; key++)
        cor_workqueue_add(queue, *key);
    ck_assert(cor_timer_is_running(&ready));
    take("a");
    cor_workqueue_add(queue, "a");
    cor_workqueue_add(queue, "a");
    cor_workqueue_add(queue, "c");
    ck_assert_uint_eq(cor_workqueue_stats(queue).depth, 2);

    cor_workqueue_done(queue, "a", COR_RETRY_NONE);
    take("b");
    take("c");
    take("a");
    cor_workqueue_done(queue, "a", COR_RETRY_NONE);
    ck_assert_ptr_null(cor_workqueue_get(queue));
}
END_TEST

START_TEST(the_earliest_addition_wins)
{
    cor_workqueue_add_after(queue, "a", 500);
    cor_workqueue_add_after(queue, "a", 100);
    cor_workqueue_add_after(queue, "a", 900);
    ck_assert_uint_eq(take("a"), 100);

    cor_workqueue_done(queue, "a", COR_RETRY_BACKOFF);
    cor_workqueue_add(queue, "a");
    ck_assert_uint_eq(take("a"), 0);
}
END_TEST

START_TEST(retries_double_to_a_ceiling_until_a_success)
{
    cor_workqueue_add(queue, "a");
    take("a");
    for (int failures = 0; failures < 80; failures++) {
        cor_workqueue_done(queue, "a", COR_RETRY_BACKOFF);
        ck_assert_uint_eq(take("a"), failures < 18 ? 5U << failures : 1000000);
    }

    cor_workqueue_add(queue, "a");
    cor_workqueue_done(queue, "a", COR_RETRY_NONE);
    take("a");
    cor_workqueue_done(queue, "a", COR_RETRY_BACKOFF);
    ck_assert_uint_eq(take("a"), 5);
}
END_TEST

START_TEST(many_failing_keys_are_retried_at_ten_a_second)
{
    for (int i = 0; i < 150; i++) {
        cor_auto_free char *key = cor_format("%d", i);
        cor_workqueue_add(queue, key);
        cor_workqueue_done(queue, cor_workqueue_get(queue), COR_RETRY_BACKOFF);
    }
    cor_loop_advance(loop, 5);
    ck_assert_uint_eq(cor_workqueue_stats(queue).depth, 100);
    cor_loop_advance(loop, 2000);
    ck_assert_uint_eq(cor_workqueue_stats(queue).depth, 120);
}
END_TEST

START_TEST(a_transient_failure_is_retried_at_least_every_30_s)
{
    cor_workqueue_add(queue, "a");
    take("a");
    for (int failures = 0; failures < 30; failures++) {
        cor_workqueue_done(queue, "a", COR_RETRY_TRANSIENT);
        ck_assert_uint_eq(take("a"), failures < 13 ? 5U << failures : 30000);
    }
    cor_loop_advance(loop, 25000);
    cor_workqueue_done(queue, "a", COR_RETRY_TRANSIENT);
    ck_assert_uint_eq(take("a"), 5000);
}
END_TEST

static void finish_all(enum cor_retry turn)
{
    for (const char *key; (key = cor_workqueue_get(queue));)
        cor_workqueue_done(queue, key, turn);
}

static void fail_keys(int count)
{
    for (int i = 0; i < count; i++) {
        cor_auto_free char *key = cor_format("%d", i);
        cor_workqueue_add(queue, key);
    }
    finish_all(COR_RETRY_TRANSIENT);
}

START_TEST(retries_that_succeed_are_not_rate_limited)
{
    fail_keys(2000);
    cor_loop_advance(loop, 5);
    finish_all(COR_RETRY_TRANSIENT);
    ck_assert_uint_eq(cor_workqueue_stats(queue).adds, 2000 + 100);

    cor_loop_advance(loop, 100);
    finish_all(COR_RETRY_NONE);
    ck_assert_uint_eq(cor_workqueue_stats(queue).adds, 2000 + 100 + 2000);
}
END_TEST

START_TEST(only_transient_failures_are_retried_early)
{
    cor_workqueue_add(queue, "refused");
    finish_all(COR_RETRY_BACKOFF);
    fail_keys(1);
    cor_workqueue_retry_transient(queue);
    ck_assert_uint_eq(take("0"), 0);
    ck_assert_uint_eq(take("refused"), 5);
}
END_TEST

static void finish_at_cost(const char *key, uint64_t cost_ms, bool has_failed)
{
    cor_workqueue_debounce_if_costly(queue, key, cost_ms);
    cor_workqueue_done(queue, key, has_failed ? COR_RETRY_BACKOFF : COR_RETRY_NONE);
}

START_TEST(a_key_is_debounced_in_proportion_to_its_cost)
{
    const uint64_t delays_ms[][2] = {{49, 0}, {50, 200}, {300, 1200}, {3600000, 5000}, {0, 0}};
    cor_workqueue_add(queue, "a");
    take("a");
    for (size_t i = 0; i < COR_COUNT(delays_ms); i++) {
        finish_at_cost("a", delays_ms[i][0], false);
        cor_workqueue_add(queue, "a");
        ck_assert_uint_eq(take("a"), delays_ms[i][1]);
    }
}
END_TEST

START_TEST(a_key_that_batches_its_changes_waits_longer_and_from_any_cost)
{
    const uint64_t delays_ms[][2] = {{1, 50}, {30, 1500}, {300, 5000}, {0, 0}};
    cor_workqueue_add(queue, "a");
    take("a");
    for (size_t i = 0; i < COR_COUNT(delays_ms); i++) {
        cor_workqueue_debounce(queue, "a", delays_ms[i][0]);
        cor_workqueue_done(queue, "a", COR_RETRY_NONE);
        cor_workqueue_add(queue, "a");
        ck_assert_uint_eq(take("a"), delays_ms[i][1]);
    }
}
END_TEST

START_TEST(debouncing_holds_up_no_other_key_and_loses_no_addition)
{
    cor_workqueue_add(queue, "a");
    take("a");
    cor_workqueue_add(queue, "a");
    finish_at_cost("a", 100, false);
    cor_workqueue_add(queue, "b");
    ck_assert_uint_eq(take("b"), 0);
    ck_assert_uint_eq(take("a"), 400);

    finish_at_cost("a", 100, true);
    ck_assert_uint_eq(take("a"), 400);

    cor_workqueue_add_after(queue, "a", 900);
    finish_at_cost("a", 100, false);
    ck_assert_uint_eq(take("a"), 900);

    finish_at_cost("a", 100, false);
    cor_loop_advance(loop, 1000);
    ck_assert_ptr_null(cor_workqueue_get(queue));

    finish_at_cost("b", 100, false); /* the queue is freed while this one is debounced */
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_key_waits_once_and_is_active_once);
    tcase_add_test(tests, the_earliest_addition_wins);
    tcase_add_test(tests, retries_double_to_a_ceiling_until_a_success);
    tcase_add_test(tests, many_failing_keys_are_retried_at_ten_a_second);
    tcase_add_test(tests, a_transient_failure_is_retried_at_least_every_30_s);
    tcase_add_test(tests, retries_that_succeed_are_not_rate_limited);
    tcase_add_test(tests, only_transient_failures_are_retried_early);
    tcase_add_test(tests, a_key_is_debounced_in_proportion_to_its_cost);
    tcase_add_test(tests, a_key_that_batches_its_changes_waits_longer_and_from_any_cost);
    tcase_add_test(tests, debouncing_holds_up_no_other_key_and_loses_no_addition);
}
