#include "base/text.h"
#include "events/recorder.h"
#include "support/rig.h"
#include "support/test.h"

static struct cor_recorder *recorder;
static json_t *subject;
static json_t *stored;

static void set_up(void)
{
    set_up_rig(16);
    recorder = cor_recorder_new(loop, client);
    subject = json_of("{'apiVersion':'v1','kind':'Pod','metadata':{'namespace':'n','name':'p',"
                      "'uid':'u','resourceVersion':'3'}}");
}

static void tear_down(void)
{
    json_decref(cor_take(&stored));
    json_decref(subject);
    cor_recorder_free(recorder);
    tear_down_rig();
}

static COR_PRINTF(1, 2) void warn(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    cor_auto_buf message = {0};
    cor_buf_vprintf(&message, format, args);
    va_end(args);
    struct cor_event *event = cor_event_new(subject, COR_WARNING, "Odd", message.data);
    cor_recorder_add(recorder, "test", event);
    cor_event_free(event);
}

static const json_t *events_after(uint64_t delay_ms)
{
    cor_loop_advance(loop, delay_ms);
    json_decref(stored);
    return stored = cor_fake_server_objects_new(server);
}

START_TEST(a_repeat_raises_the_count)
{
    warn("one");
    warn("one");
    cor_loop_advance(loop, 4000);
    warn("one");

    ck_assert_uint_eq(cor_len(events_after(0)), 1);
    json_auto_t *event = cor_copy(cor_at(stored, 0));
    ck_assert_str_eq(cor_name(event), "p.3b9aca000");
    cor_unset(event, "metadata");
    assert_json(event, "{'apiVersion':'v1','kind':'Event','type':'Warning','reason':'Odd',"
                       "'message':'one','count':3,'source':{'component':'coracle-test'},"
                       "'reportingComponent':'coracle-test','involvedObject':{'apiVersion':'v1',"
                       "'kind':'Pod','namespace':'n','name':'p','uid':'u','resourceVersion':'3'},"
                       "'firstTimestamp':'1970-01-01T00:00:16Z',"
                       "'lastTimestamp':'1970-01-01T00:00:20Z'}");
}
END_TEST

START_TEST(a_repeat_of_an_expired_event_creates_it_again)
{
    warn("one");
    cor_fake_server_remove(server, cor_at(events_after(0), 0));
    warn("one");
    ck_assert_int_eq(cor_get_int(cor_at(events_after(0), 0), 0, "count"), 2);
}
END_TEST

START_TEST(many_messages_fold_into_one_and_then_are_rationed)
{
    for (int i = 1; i <= 30; i++)
        warn("number %d", i);
    ck_assert_uint_eq(cor_len(events_after(0)), 10);
    ck_assert_str_eq(cor_get_str(cor_at(stored, 9), "message"),
                     "(combined from similar events): number 25");

    cor_loop_advance(loop, 300000);
    warn("earned");
    warn("not earned");
    assert_contains(cor_get_str(cor_at(events_after(0), 9), "message"), "): earned");

    cor_loop_advance(loop, 600001);
    warn("after a pause");
    ck_assert_str_eq(cor_get_str(cor_at(events_after(0), 10), "message"), "after a pause");
}
END_TEST

START_TEST(an_odd_name_without_a_namespace_still_gets_its_event)
{
    cor_unset(subject, "metadata", "namespace");
    cor_set_str(subject, "system:odd", "metadata", "name");
    warn("one");
    const json_t *event = cor_at(events_after(0), 0);
    ck_assert_str_eq(cor_namespace(event), "default");
    ck_assert_str_eq(cor_name(event), "u.3b9aca000");
}
END_TEST

START_TEST(a_namespace_that_no_url_can_name_holds_up_no_other_event)
{
    cor_set_str(subject, "a/b", "metadata", "namespace");
    for (int i = 0; i < 9; i++)
        warn("number %d", i);
    ck_assert_uint_eq(relay.transfers.len, 0);

    cor_set_str(subject, "n", "metadata", "namespace");
    warn("fine");
    ck_assert_uint_eq(cor_len(events_after(0)), 1);
}
END_TEST

START_TEST(only_a_broken_link_earns_another_try)
{
    relay.replies_to_lose = 20;
    warn("one");
    cor_loop_advance(loop, 1000000);
    ck_assert_int_eq(relay.replies_to_lose, 20 - 12);

    relay.forbidden = "events";
    warn("two");
    cor_loop_advance(loop, 1);
    relay.forbidden = NULL;
    ck_assert_uint_eq(cor_len(events_after(1000000)), 1);
}
END_TEST

static void warn_once_per_version(const char *controller)
{
    struct cor_event *event = cor_event_new(subject, COR_WARNING, "Odd", "odd");
    event->is_once_per_version = true;
    cor_recorder_add(recorder, controller, event);
    cor_event_free(event);
}

START_TEST(many_may_report_what_is_sent_once_per_version)
{
    warn_once_per_version("one");
    warn_once_per_version("one");
    warn_once_per_version("two");
    ck_assert_uint_eq(cor_len(events_after(1)), 1);
    ck_assert_int_eq(cor_get_int(cor_at(stored, 0), 0, "count"), 1);

    cor_set_str(subject, "4", "metadata", "resourceVersion");
    warn_once_per_version("one");
    ck_assert_int_eq(cor_get_int(cor_at(events_after(1), 0), 0, "count"), 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_repeat_raises_the_count);
    tcase_add_test(tests, a_repeat_of_an_expired_event_creates_it_again);
    tcase_add_test(tests, many_messages_fold_into_one_and_then_are_rationed);
    tcase_add_test(tests, an_odd_name_without_a_namespace_still_gets_its_event);
    tcase_add_test(tests, a_namespace_that_no_url_can_name_holds_up_no_other_event);
    tcase_add_test(tests, many_may_report_what_is_sent_once_per_version);
    tcase_add_test(tests, only_a_broken_link_earns_another_try);
}
