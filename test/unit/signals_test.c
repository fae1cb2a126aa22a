/* SIGTERM and SIGINT. Check runs each test in a process of its own. */
#include "cli/signals.h"
#include "support/test.h"

#include <signal.h>

static int received;

static void on_signal(void *loop, int number)
{
    received = number;
    cor_loop_stop(loop);
}

START_TEST(the_first_signal_reaches_the_loop)
{
    cor_signals_catch();
    cor_auto(cor_loop) loop = cor_loop_new();
    struct cor_signal_listener *listener = cor_signal_listener_new(loop, on_signal, loop);

    raise(SIGINT);
    cor_loop_run(loop);

    ck_assert_int_eq(received, SIGINT);
    cor_signal_listener_free(listener);
}

START_TEST(the_second_ends_the_process_without_the_loop)
{
    cor_signals_catch();
    cor_auto(cor_loop) loop = cor_loop_new();
    cor_signal_listener_new(loop, on_signal, loop);

    raise(SIGINT);
    raise(SIGTERM);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_first_signal_reaches_the_loop);
    tcase_add_exit_test(tests, the_second_ends_the_process_without_the_loop, 128 + SIGTERM);
}
