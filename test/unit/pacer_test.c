#include "support/test.h"

#include "base/pacer.h"

enum {
    PACE_MS = 20
};

/* Of `count` that come every `gap_ms`. */
static int count_waits(struct cor_pacer *pacer, int count, uint64_t gap_ms, uint64_t pace_ms)
{
    int waits = 0;
    for (uint64_t now_ms = pacer->latest_ms; count-- > 0;)
        waits += cor_pacer_tick(pacer, now_ms += gap_ms, pace_ms);
    return waits;
}

START_TEST(a_burst_and_a_trickle_never_wait)
{
    struct cor_pacer pacer = {0};
    ck_assert_int_eq(count_waits(&pacer, COR_PACER_BURST - 1, 0, PACE_MS), 0);
    ck_assert_int_eq(count_waits(&pacer, 1000, PACE_MS, PACE_MS), 0);
}

START_TEST(a_stream_waits_until_it_has_paused)
{
    struct cor_pacer pacer = {0};
    ck_assert_int_eq(count_waits(&pacer, COR_PACER_BURST, 0, PACE_MS), 1);
    ck_assert_int_eq(count_waits(&pacer, 1000, PACE_MS, PACE_MS), 1000);
    ck_assert_int_eq(count_waits(&pacer, 1, 1000, PACE_MS), 0);
    ck_assert_int_eq(count_waits(&pacer, COR_PACER_BURST - 2, 0, PACE_MS), 0);
}

START_TEST(without_a_pace_nothing_waits)
{
    ck_assert_int_eq(count_waits(&(struct cor_pacer){0}, 1000, 0, 0), 0);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_burst_and_a_trickle_never_wait);
    tcase_add_test(tests, a_stream_waits_until_it_has_paused);
    tcase_add_test(tests, without_a_pace_nothing_waits);
}
