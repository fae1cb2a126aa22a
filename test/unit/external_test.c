/* A reconciler's calls to the outside, on the simulated clock. */
#include "support/probe.h"
#include "support/test.h"

#include "external/request.h"

static int count_in(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

START_TEST(a_reply_serves_until_its_maximum_age_and_is_then_polled)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "GET http://d/x", 200, "1");
    probe_reply(trial, "GET http://d/x", 200, "2");
    cor_trial_step(trial, POLLED, 10000);
    ck_assert_int_eq(probe_reconciles, 2);

    cor_trial_step(trial, PROBE("{get: {url: 'http://d/x', maxAge: 30000}, edited: true}"), 19999);
    ck_assert_int_eq(probe_reconciles, 3);
    assert_json(probe_status(trial, "got"), "1");
    cor_trial_step(trial, "", 1);
    assert_json(probe_status(trial, "got"), "2");
}

START_TEST(without_a_maximum_age_each_reconcile_asks_and_nothing_is_polled)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "GET http://d/x", 200, "one");
    probe_reply(trial, "GET http://d/x", 200, "two");
    cor_trial_step(trial, PROBE("{get: {url: 'http://d/x', asText: true}}"), 3600000);
    assert_json(probe_status(trial, "got"), "'one'");
    cor_trial_step(trial, PROBE("{get: {url: 'http://d/x', asText: true}, edited: true}"), 0);
    assert_json(probe_status(trial, "got"), "'two'");
}

static const char *const other_requests[] = {
    "url: 'http://d/x', headers: {A: b}",         "url: 'http://d/x', headers: {Accept: text/csv}",
    "url: 'http://d/x', query: {a: b}",           "url: 'http://me:hunter2@d/x'",
    "url: 'http://d/x', authority: '-----BEGIN'",
};

START_TEST(a_reply_serves_no_other_request_and_goes_when_it_is_not_asked_for)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "GET http://d/x", 200, "1");
    cor_trial_step(trial, POLLED, 0);
    bool has_query = strstr(other_requests[_i], "query");
    probe_reply(trial, has_query ? "GET http://d/x?a=b" : "GET http://d/x", 200, "2");
    cor_auto_free char *other = cor_format(PROBE("{get: {maxAge: 30000, %s}}"), other_requests[_i]);
    cor_trial_step(trial, other, 0);
    assert_json(probe_status(trial, "got"), "2");

    probe_reply(trial, "GET http://d/x", 200, "3");
    cor_trial_step(trial, POLLED, 0);
    assert_json(probe_status(trial, "got"), "3");
}

START_TEST(a_key_whose_object_has_gone_is_not_polled)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "GET http://d/x", 200, "1");
    probe_reply(trial, "GET http://d/x", 200, "2");
    probe_reply(trial, "GET http://d/x", 200, "3");
    cor_trial_step(trial, POLLED, 0);
    cor_trial_remove(trial, &probe_kind, probe_a);
    cor_trial_step(trial, "", 3600000);
    cor_trial_step(trial, POLLED, 0);
    assert_json(probe_status(trial, "got"), "2");
}

START_TEST(slow_calls_hold_up_only_their_own_keys)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    const char *method = _i ? "PUT" : "GET";
    cor_auto_free char *request = cor_format("%s http://d/slow", method);
    cor_trial_reply(trial, request, (struct cor_trial_reply){200, "1", .delay_ms = 9000});
    cor_auto_buf slow = {0};
    for (int i = 0; i < 200; i++)
        cor_buf_printf(&slow, NAMED("slow-%d", "%s") "\n---\n", i,
                       _i ? "{send: [{method: PUT, url: 'http://d/slow'}]}"
                          : "{get: {url: 'http://d/slow'}}");
    ck_assert_int_eq(count_in(cor_trial_step(trial, slow.data, 0), "status"), 0);

    probe_reply(trial, "GET http://d/x", 200, "1");
    ck_assert_str_eq(cor_trial_step(trial, POLLED, 0), "status Probe a");
    ck_assert_int_eq(count_in(cor_trial_step(trial, "", 9000), "status"), 200);
    ck_assert_int_eq(probe_reconciles, 2 + 200 * (_i ? 1 : 2));
}

START_TEST(a_slow_call_after_a_write_to_the_cluster_makes_room_too)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    cor_trial_reply(trial, "PUT http://d/slow", (struct cor_trial_reply){200, .delay_ms = 9000});
    cor_auto_buf slow = {0};
    for (int i = 0; i < 40; i++)
        cor_buf_printf(&slow, NAMED("slow-%d", "{createFirst: c%d, send: [%s]}") "\n---\n", i, i,
                       "{method: PUT, url: 'http://d/slow'}");
    ck_assert_int_eq(count_in(cor_trial_step(trial, slow.data, 0), "PUT"), 40);
}

static const struct {
    int status;
    const char *body;
    enum cor_code code;
    const char *message;
} failures[] = {
    {0, "", COR_E_UNAVAILABLE, "cannot reach 'http://d/x'"},
    {302, "", COR_E_REJECTED, "GET 'http://d/x' was answered with 302"},
    {304, "", COR_E_REJECTED, "with 304"},
    {401, "hunter2", COR_E_UNAUTHORIZED, "with 401"},
    {403, "{\"kind\":\"Status\",\"message\":\"hunter2\"}", COR_E_FORBIDDEN, "with 403"},
    {404, "", COR_E_NOT_FOUND, "with 404"},
    {409, "", COR_E_REJECTED, "with 409"},
    {429, "", COR_E_THROTTLED, "with 429"},
    {503, "", COR_E_UNAVAILABLE, "with 503"},
    {200, "hunter2", COR_E_REJECTED, "the reply of 'http://d/x' is not JSON"},
};

START_TEST(a_failed_read_is_reported_without_secrets_and_retried_slowly)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "GET http://d/x?key=hunter2", failures[_i].status, failures[_i].body);
    const char *result =
        cor_trial_step(trial, PROBE("{get: {url: 'http://me:hunter2@d/x?key=hunter2'}}"), 91000);
    assert_contains(result, failures[_i].message);
    ck_assert_ptr_null(strstr(result, "hunter2"));
    ck_assert_int_eq(cor_as_int(probe_status(trial, "code"), 0), failures[_i].code);
    ck_assert_int_eq(probe_reconciles, 2 * 8); /* after 0, 1, 3, 7, 15, 31, 61 and 91 s */
}

static bool read_when_gone(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                           struct cor_error *err)
{
    (void)plan;
    probe_reconciles++;
    return cor_view_has(view, &probe_kind, key) ||
           cor_view_http_get(view, (struct cor_http_request){.url = "http://d/x"}, err);
}

START_TEST(so_is_one_for_an_object_that_has_gone)
{
    struct cor_controller of_keys = probe_controller;
    of_keys.reconcile_object = NULL;
    of_keys.reconcile = read_when_gone;
    cor_auto(cor_trial) trial = cor_trial_new(&of_keys, NULL, NULL);
    probe_reply(trial, "GET http://d/x", 503, "");
    cor_trial_step(trial, PROBE("{}"), 0);
    cor_trial_remove(trial, &probe_kind, probe_a);
    probe_reconciles = 0;
    cor_trial_step(trial, "", 1000);
    ck_assert_int_eq(probe_reconciles, 2 * 2);
}

START_TEST(many_dead_devices_do_not_delay_each_others_retries)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "GET http://d/x", 0, "");
    cor_auto_buf dead = {0};
    for (int i = 0; i < 300; i++)
        cor_buf_printf(&dead, NAMED("dead-%d", "{get: {url: 'http://d/x'}}") "\n---\n", i);
    cor_trial_step(trial, dead.data, 1000);
    ck_assert_int_eq(probe_reconciles, 2 * 2 * 300);
}

START_TEST(devices_that_keep_timing_out_leave_room_for_the_others)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    cor_trial_reply(trial, "GET http://d/slow", (struct cor_trial_reply){200, .delay_ms = 60000});
    cor_auto_buf slow = {0};
    for (int i = 0; i < 600; i++)
        cor_buf_printf(
            &slow, NAMED("slow-%d", "{get: {url: 'http://d/slow', maxAge: 5000}}") "\n---\n", i);
    cor_trial_step(trial, slow.data, 35000);

    probe_reply(trial, "GET http://d/x", 200, "1");
    cor_trial_step(trial, POLLED, 0);
    assert_json(probe_status(trial, "got"), "1");

    probe_reply(trial, "GET http://d/slow", 200, "1");
    ck_assert_int_eq(count_in(cor_trial_step(trial, "", 20000), "status Probe slow"), 600);
}

START_TEST(a_reply_that_is_not_json_is_not_kept)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "GET http://d/x", 200, "<p>Starting</p>");
    probe_reply(trial, "GET http://d/x", 200, "1");
    cor_trial_step(trial, POLLED, 1000);
    assert_json(probe_status(trial, "got"), "1");
}

START_TEST(a_failed_read_that_is_put_up_with_is_polled)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "GET http://d/x", 503, "");
    probe_reply(trial, "GET http://d/x", 200, "1");
    cor_trial_step(trial, PROBE("{get: {url: 'http://d/x', maxAge: 5000, mayFail: true}}"), 4999);
    ck_assert_ptr_null(probe_status(trial, "got"));
    cor_trial_step(trial, "", 1);
    assert_json(probe_status(trial, "got"), "1");
}

static const struct {
    const char *call;
    const char *result;
} requests[] = {
    {"{method: PUT, url: 'http://d/a/', path: ['b/../c?d#e', 'f g'], body: {k: 1}}",
     "PUT http://d/a/b%2F..%2Fc%3Fd%23e/f%20g {\"k\":1}"},
    {"{method: POST, url: 'http://d/a/?x=1#y', query: {b: '&c=d', a: ''}, text: hello}",
     "POST http://d/a/?x=1&a=&b=%26c%3Dd hello"},
    {"{method: GET, url: 'https://d:8'}", "GET https://d:8/"},
    {"{method: GET, url: 'http://d', text: a}", "a GET cannot have a body"},
    {"{method: put, url: 'http://d'}", "the method must be"},
    {"{method: PUT}", "the URL must start with"},
    {"{method: PUT, url: 'file:///etc/passwd'}", "the URL must start with"},
    {"{method: PUT, url: \"http://d/a\\r\\nX: y\"}", "the URL is malformed"},
    {"{method: DELETE, url: 'http://d', path: [users, null]}", "segment 2 of the path"},
    {"{method: DELETE, url: 'http://d', path: [users, '']}", "segment 2 of the path"},
    {"{method: DELETE, url: 'http://d', path: ['..']}", "segment 1 of the path"},
    {"{method: PUT, url: 'http://d', query: {a: 1}}", "'a' in the query must be a string"},
    {"{method: PUT, url: 'http://d', query: [a]}", "must be mappings"},
    {"{method: PUT, url: 'http://d', headers: {A: \"b\\r\\nC: d\"}}", "the header 'A' must be"},
    {"{method: PUT, url: 'http://d', headers: {'A: b': c}}", "the name of a header"},
    {"{method: PUT, url: 'http://d', headers: {content-length: '1'}}", "cannot be set"},
    {"{method: PUT, url: 'http://d', authority: ''}", "is not PEM"},
    {"{method: PUT, url: 'http://d', timeout: 300001}", "at most 5 minutes"},
};

START_TEST(text_stays_text_and_a_malformed_request_is_not_sent)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    cor_auto_free char *probe = cor_format(PROBE("{send: [%s]}"), requests[_i].call);
    const char *result = cor_trial_step(trial, probe, 0);
    if (strstr(result, "no reply is scripted")) {
        cor_auto_free char *writes = cor_format("%s, status Probe a", requests[_i].result);
        ck_assert_str_eq(cor_trial_writes(trial), writes);
        return;
    }
    assert_contains(result, requests[_i].result);
    ck_assert_str_eq(cor_trial_writes(trial), "status Probe a");
    ck_assert_int_eq(cor_as_int(probe_status(trial, "code"), 0), COR_E_INVALID);
}

START_TEST(writes_go_in_order_and_a_failure_skips_the_rest)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "DELETE http://d/old", 404, "");
    probe_reply(trial, "PUT http://d/x", 404, "");
    probe_reply(trial, "PUT http://d/x", 204, "");
    probe_reply(trial, "POST http://d/new", 201, "{\"id\": 7}");
    const char *probe =
        PROBE("{send: [{method: DELETE, url: 'http://d/old'}, {method: PUT, url: 'http://d/x'},"
              " {method: POST, url: 'http://d/new'}]}");
    assert_contains(cor_trial_step(trial, probe, 999), "PUT 'http://d/x' was answered with 404");
    ck_assert_str_eq(cor_trial_writes(trial),
                     "DELETE http://d/old, PUT http://d/x, status Probe a");

    ck_assert_str_eq(cor_trial_step(trial, "", 3600000),
                     "DELETE http://d/old, PUT http://d/x, POST http://d/new, status Probe a");
    assert_json(probe_status(trial, "reply"), "{'id':7}");
}

START_TEST(a_write_that_has_no_effect_is_repeated_ever_more_slowly)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "GET http://d/x", 200, "1");
    probe_reply(trial, "PUT http://d/x", 200, "");
    ck_assert_int_eq(count_in(cor_trial_step(trial, STUBBORN, 1000), "PUT"), 3);
    ck_assert_str_eq(cor_trial_events(trial), "");
    ck_assert_int_eq(count_in(cor_trial_step(trial, "", 90000), "PUT"), 6);
    ck_assert_str_eq(cor_trial_events(trial), "Warning WritesReverted Probe a: PUT 'http://d/x' "
                                              "succeeds, but is needed again; backing off");

    probe_reply(trial, "GET http://d/x", 200, "\"done\"");
    ck_assert_str_eq(cor_trial_step(trial, "", 30000), "status Probe a");

    /* Once it has obeyed, the next write is followed up at once again. */
    probe_reply(trial, "GET http://d/x", 200, "1");
    probe_reply(trial, "GET http://d/x", 200, "\"done\"");
    ck_assert_str_eq(cor_trial_step(trial, "", 300000),
                     "PUT http://d/x, status Probe a, status Probe a");
}

START_TEST(a_write_that_got_no_answer_outdates_the_reads_too)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "GET http://d/x", 200, "1");
    probe_reply(trial, "GET http://d/x", 200, "\"done\"");
    cor_trial_reply(trial, "PUT http://d/x", (struct cor_trial_reply){200, .delay_ms = 10000});
    assert_contains(cor_trial_step(trial, STUBBORN, 10000), "timed out");
    ck_assert_str_eq(cor_trial_step(trial, "", 1000), "status Probe a");
}

START_TEST(edits_in_quick_succession_are_no_fight)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "GET http://d/x", 200, "1");
    cor_trial_reply(trial, "PUT http://d/x", (struct cor_trial_reply){200, .delay_ms = 1000});
    for (int i = 0; i < 8; i++) {
        cor_auto_free char *probe = cor_format(
            PROBE("{get: {url: 'http://d/x'}, send: [{method: PUT, url: 'http://d/x', body: %d}]}"),
            i);
        cor_trial_step(trial, probe, i == 0 ? 500 : 1000);
        ck_assert_str_eq(cor_trial_events(trial), "");
    }
    probe_reply(trial, "GET http://d/x", 200, "\"done\"");
    cor_trial_step(trial, "", 500);
    assert_json(probe_status(trial, "got"), "'done'");
}

START_TEST(a_name_clash_does_not_repeat_a_write)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "GET http://d/x", 200, "1");
    probe_reply(trial, "GET http://d/x", 200, "\"done\"");
    probe_reply(trial, "POST http://d/x", 201, "");
    cor_trial_step(trial, "{apiVersion: v1, kind: ConfigMap, metadata: {name: taken}}", 0);
    const char *probe = PROBE("{get: {url: 'http://d/x', maxAge: 30000}, create: taken,"
                              " send: [{method: POST, url: 'http://d/x'}]}");
    ck_assert_str_eq(cor_trial_step(trial, probe, 0),
                     "POST http://d/x, create ConfigMap taken, status Probe a");
}

#define SENDING(metadata, path)                                                                    \
    NAMED("a" metadata,                                                                            \
          "{get: {url: 'http://d/x'}, send: [{method: PUT, url: 'http://d/" path "'}]}")

static const struct {
    const char *edit; /* NULL to delete it */
    const char *writes;
} interruptions[] = {
    {SENDING("", "old"), "PUT http://d/old"},
    {SENDING("", "new"), "PUT http://d/new"},
    {SENDING(", annotations: {coracle.dev/suspend: 'true'}", "old"), ""},
    {NULL, ""},
};

START_TEST(a_change_during_a_slow_read_is_seen_before_any_write)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    cor_trial_reply(trial, "GET http://d/x", (struct cor_trial_reply){200, "1", .delay_ms = 5000});
    for (const char *const *put = COR_STRINGS("PUT http://d/old", "PUT http://d/new"); *put; put++)
        cor_trial_reply(trial, *put, (struct cor_trial_reply){200, .delay_ms = 5000});
    cor_trial_step(trial, SENDING("", "old"), 1000);
    if (!interruptions[_i].edit)
        cor_trial_delete(trial, &probe_kind, probe_a);
    ck_assert_str_eq(cor_trial_step(trial, interruptions[_i].edit ?: "", 5000),
                     interruptions[_i].writes);
}

static bool delete_if_there(const struct cor_view *view, const json_t *probe, struct cor_plan *plan,
                            struct cor_error *err)
{
    (void)probe;
    struct cor_http_request request = {.url = "http://d/x"};
    if (!cor_view_http_get(view, request, err))
        return err->code == COR_E_NOT_FOUND;
    cor_plan_http_send(plan, "DELETE", request, NULL, "asked");
    return true;
}

START_TEST(a_cleanup_waits_for_a_write_that_may_yet_land)
{
    struct cor_controller tidy = probe_controller;
    tidy.finalizer = COR_FINALIZER("test.io/cleanup", delete_if_there);
    cor_auto(cor_trial) trial = cor_trial_new(&tidy, NULL, NULL);
    probe_reply(trial, "GET http://d/x", 200, "1");
    probe_reply(trial, "DELETE http://d/x", 503, "");
    cor_trial_reply(trial, "PUT http://d/x", (struct cor_trial_reply){201, .delay_ms = 15000});
    cor_trial_step(trial, PROBE("{send: [{method: PUT, url: 'http://d/x'}]}"), 1000);
    cor_trial_delete(trial, &probe_kind, probe_a);
    ck_assert_str_eq(cor_trial_step(trial, "", 18999), ""); /* the PUT times out after 10 s */
    assert_contains(cor_trial_step(trial, "", 1), "was answered with 503");

    /* The cleanup's own writes are not waited for. */
    probe_reply(trial, "DELETE http://d/x", 204, "");
    ck_assert_str_eq(cor_trial_step(trial, "", 9999), "DELETE http://d/x, update Probe a");
}

START_TEST(but_not_for_one_that_never_left)
{
    struct cor_controller tidy = probe_controller;
    tidy.finalizer = COR_FINALIZER("test.io/cleanup", delete_if_there);
    cor_auto(cor_trial) trial = cor_trial_new(&tidy, NULL, NULL);
    probe_reply(trial, "GET http://d/x", 404, "");
    probe_reply(trial, "PUT http://d/x", 0, "");
    cor_trial_step(trial, PROBE("{send: [{method: PUT, url: 'http://d/x'}]}"), 0);
    cor_trial_delete(trial, &probe_kind, probe_a);
    ck_assert_str_eq(cor_trial_step(trial, "", 0), "update Probe a");
}

START_TEST(a_report_sends_no_request)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    probe_reply(trial, "PUT http://d/x", 204, "");
    const char *probe =
        PROBE("{getInReport: {url: 'http://d/x'}, send: [{method: PUT, url: 'http://d/x'}]}");
    ck_assert_str_eq(cor_trial_step(trial, probe, 0), "PUT http://d/x, status Probe a");
    ck_assert_int_eq(cor_as_int(probe_status(trial, "code"), 0), COR_E_PENDING);
}

START_TEST(a_crash_during_a_call_loses_nothing)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    cor_trial_reply(trial, "GET http://d/x", (struct cor_trial_reply){200, "1", .delay_ms = 5000});
    cor_trial_step(trial, POLLED, 1000);
    cor_trial_restart(trial);
    ck_assert_str_eq(cor_trial_step(trial, "", 5000), "status Probe a");
}

START_TEST(a_path_can_be_made_longer_up_to_its_limit)
{
    struct cor_http_request request = {"http://d", COR_SEGMENTS("1", "2", "3", "4", "5", "6")};
    request = cor_http_join_path(request, COR_SEGMENTS("7", "8"));
    cor_auto(cor_external_request) longest = cor_external_request_new("GET", &request, "", NULL);
    ck_assert_str_eq(longest->endpoint.url, "http://d/1/2/3/4/5/6/7/8");

    struct cor_error err;
    request = cor_http_join_path(request, COR_SEGMENTS("9"));
    ck_assert_ptr_null(cor_external_request_new("GET", &request, "", &err));
    assert_contains(err.message, "more than 8 segments");
}

START_TEST(a_trial_fails_if_a_request_lacks_a_header)
{
    cor_auto(cor_trial) trial = probe_trial_new();
    cor_trial_reply(trial, "GET http://d/x",
                    (struct cor_trial_reply){200, "1", .needs_header = "A: b"});
    ck_assert_str_eq(cor_trial_step(trial, PROBE("{get: {url: 'http://d/x', headers: {A: c}}}"), 0),
                     "error: 'GET http://d/x' lacks the header 'A: b'");
    ck_assert_str_eq(cor_trial_step(trial, PROBE("{get: {url: 'http://d/x', headers: {A: b}}}"), 0),
                     "");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_reply_serves_until_its_maximum_age_and_is_then_polled);
    tcase_add_test(tests, without_a_maximum_age_each_reconcile_asks_and_nothing_is_polled);
    add_table_test(tests, a_reply_serves_no_other_request_and_goes_when_it_is_not_asked_for,
                   other_requests);
    tcase_add_test(tests, a_key_whose_object_has_gone_is_not_polled);
    tcase_add_loop_test(tests, slow_calls_hold_up_only_their_own_keys, 0, 2);
    tcase_add_test(tests, a_slow_call_after_a_write_to_the_cluster_makes_room_too);
    add_table_test(tests, a_failed_read_is_reported_without_secrets_and_retried_slowly, failures);
    tcase_add_test(tests, so_is_one_for_an_object_that_has_gone);
    tcase_add_test(tests, many_dead_devices_do_not_delay_each_others_retries);
    tcase_add_test(tests, devices_that_keep_timing_out_leave_room_for_the_others);
    tcase_add_test(tests, a_reply_that_is_not_json_is_not_kept);
    tcase_add_test(tests, a_failed_read_that_is_put_up_with_is_polled);
    add_table_test(tests, text_stays_text_and_a_malformed_request_is_not_sent, requests);
    tcase_add_test(tests, writes_go_in_order_and_a_failure_skips_the_rest);
    tcase_add_test(tests, a_write_that_has_no_effect_is_repeated_ever_more_slowly);
    tcase_add_test(tests, a_write_that_got_no_answer_outdates_the_reads_too);
    tcase_add_test(tests, edits_in_quick_succession_are_no_fight);
    tcase_add_test(tests, a_name_clash_does_not_repeat_a_write);
    add_table_test(tests, a_change_during_a_slow_read_is_seen_before_any_write, interruptions);
    tcase_add_test(tests, a_cleanup_waits_for_a_write_that_may_yet_land);
    tcase_add_test(tests, but_not_for_one_that_never_left);
    tcase_add_test(tests, a_report_sends_no_request);
    tcase_add_test(tests, a_crash_during_a_call_loses_nothing);
    tcase_add_test(tests, a_path_can_be_made_longer_up_to_its_limit);
    tcase_add_test(tests, a_trial_fails_if_a_request_lacks_a_header);
}
