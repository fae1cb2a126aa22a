/* Messages from a controller's channel, as its reconciler sees them. */
#include "support/probe.h"
#include "support/test.h"

START_TEST(a_message_wakes_its_key_and_outdates_its_reads)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "GET http://d/x", 200, "1");
    probe_reply(trial, "GET http://d/x", 200, "2");
    cor_trial_step(trial, POLLED, 0);

    ck_assert(cor_trial_send(trial, probe_a, "first") && cor_trial_send(trial, probe_a, "second"));
    ck_assert(cor_trial_send(trial, (struct cor_key){"default", "none"}, "lost"));
    ck_assert_str_eq(cor_trial_step(trial, "", 60000), "status Probe a");
    assert_json(probe_status(trial, "message"), "'second'");
    assert_json(probe_status(trial, "got"), "2");

    cor_trial_remove(trial, &probe_kind, probe_a);
    cor_trial_step(trial, "", 0);
    cor_trial_step(trial, POLLED, 0);
    ck_assert_ptr_null(probe_status(trial, "message"));
}

static bool count_key(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)view, (void)key, (void)plan, (void)err;
    probe_reconciles++;
    return true;
}

START_TEST(a_message_for_no_object_costs_no_reconcile)
{
    struct cor_controller counter = probe_controller;
    counter.reconcile_object = NULL;
    counter.reconcile = count_key;
    cor_auto(cor_trial) trial = cor_trial_new(&counter, NULL, NULL);
    ck_assert(cor_trial_send(trial, probe_a, "lost"));
    ck_assert_str_eq(cor_trial_step(trial, "", 0), "");
    ck_assert_int_eq(probe_reconciles, 0);
}

START_TEST(messages_wait_for_the_controller_within_limits)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    cor_auto_free char *longest = cor_format("%65536s", "");
    cor_auto_free char *too_long = cor_format("%65537s", "");
    ck_assert(cor_trial_send(trial, probe_a, "early") && !cor_trial_send(trial, probe_a, too_long));
    int kept = 0;
    for (int i = 0; i < 300; i++) {
        cor_auto_free char *name = cor_format("%d", i);
        kept += cor_trial_send(trial, (struct cor_key){"default", name}, longest);
    }
    ck_assert_int_eq(kept, 255);

    cor_trial_step(trial, PROBE("{}"), 0);
    assert_json(probe_status(trial, "message"), "'early'");
    ck_assert(cor_trial_send(trial, probe_a, longest));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_message_wakes_its_key_and_outdates_its_reads);
    tcase_add_test(tests, a_message_for_no_object_costs_no_reconcile);
    tcase_add_test(tests, messages_wait_for_the_controller_within_limits);
}
