/* A reconciler's calls to the outside, and its channel, on the simulated clock. */
#include "support/test.h"

#include "base/log.h"
#include "cli/plan/output.h"
#include "controller/manager.h"
#include "fake/outside.h"

#include <coracle/program.h>
#include <coracle/trial.h>

static const struct cor_kind probe_kind =
    COR_KIND("test.io", "v1", "Probe", "probes", .has_status = true);

static int reconciles;

static struct cor_http_request request_in(const json_t *call)
{
    struct cor_http_request request = {
        .url = cor_get_str(call, "url"),
        .query = cor_get(call, "query"),
        .headers = cor_get(call, "headers"),
        .certificate_authority = cor_get_str(call, "authority"),
        .timeout_ms = cor_get_int(call, 0, "timeout"),
        .max_age_ms = cor_get_int(call, 0, "maxAge"),
    };
    cor_each (segment, cor_get(call, "path"))
        request.path.items[request.path.len++] = cor_as_str(segment);
    return request;
}

static void plan_write(const json_t *call, struct cor_plan *plan)
{
    const char *method = cor_get_str(call, "method");
    if (cor_has(call, "text"))
        cor_plan_http_send_text(plan, method, request_in(call), cor_get_str(call, "text"), "asked");
    else
        cor_plan_http_send(plan, method, request_in(call), cor_get(call, "body"), "asked");
}

/* Reads `spec.get` into the status. Unless that gives "done", sends each of `spec.send`. */
static bool reconcile(const struct cor_view *view, const json_t *probe, struct cor_plan *plan,
                      struct cor_error *err)
{
    reconciles++;
    json_t *status = cor_plan_status(plan);
    cor_set_str(status, cor_view_message(view), "message");
    const json_t *get = cor_get(probe, "spec", "get");
    if (get) {
        json_t *got = cor_has(get, "asText")
                          ? cor_str_new(cor_view_http_get_text(view, request_in(get), err))
                          : cor_copy(cor_view_http_get(view, request_in(get), err));
        cor_put(status, got, "got");
        if (!got || cor_is(got, "done"))
            return got != NULL;
    }
    cor_each (call, cor_get(probe, "spec", "send"))
        plan_write(call, plan);
    return true;
}

static void report(const struct cor_view *view, const json_t *probe, struct cor_plan *plan)
{
    cor_each_outcome (outcome, view) {
        cor_set(cor_plan_status(plan), outcome->reply, "reply");
        cor_set_int(cor_plan_status(plan), outcome->code, "code");
    }
    struct cor_error err;
    const json_t *late = cor_get(probe, "spec", "getInReport");
    if (late && !cor_view_http_get(view, request_in(late), &err))
        cor_set_int(cor_plan_status(plan), err.code, "code");
}

static bool listen_to_nothing(struct cor_channel *channel, struct cor_error *err)
{
    (void)channel, (void)err;
    ck_abort_msg("a trial must start no thread");
}

static const struct cor_controller controller = {
    .name = "probe",
    .primary = COR_FOR(&probe_kind, "spec"),
    .reconcile_object = reconcile,
    .report = report,
    .listen = listen_to_nothing,
};

#define NAMED(name, spec)                                                                          \
    "{apiVersion: test.io/v1, kind: Probe, metadata: {name: " name "}, spec: " spec "}"
#define PROBE(spec) NAMED("a", spec)
#define POLLED PROBE("{get: {url: 'http://d/x', maxAge: 30000}}")

static const struct cor_key a = {"default", "a"};

static struct cor_trial *trial_new(void)
{
    reconciles = 0;
    return cor_trial_new(&controller, NULL, NULL);
}

static void answer(struct cor_trial *trial, const char *request, int status, const char *body)
{
    cor_trial_reply(trial, request, (struct cor_trial_reply){status, body});
}

static const json_t *status_of(const struct cor_trial *trial, const char *member)
{
    return cor_get(cor_trial_get(trial, &probe_kind, a), "status", member);
}

static int count_in(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

START_TEST(a_reply_serves_until_its_maximum_age_and_is_then_polled)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x", 200, "1");
    answer(trial, "GET http://d/x", 200, "2");
    cor_trial_step(trial, POLLED, 10000);
    ck_assert_int_eq(reconciles, 2);

    cor_trial_step(trial, PROBE("{get: {url: 'http://d/x', maxAge: 30000}, edited: true}"), 19999);
    ck_assert_int_eq(reconciles, 3);
    assert_json(status_of(trial, "got"), "1");
    cor_trial_step(trial, "", 1);
    assert_json(status_of(trial, "got"), "2");
}

START_TEST(without_a_maximum_age_each_reconcile_asks_and_nothing_is_polled)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x", 200, "one");
    answer(trial, "GET http://d/x", 200, "two");
    cor_trial_step(trial, PROBE("{get: {url: 'http://d/x', asText: true}}"), 3600000);
    assert_json(status_of(trial, "got"), "'one'");
    cor_trial_step(trial, PROBE("{get: {url: 'http://d/x', asText: true}, edited: true}"), 0);
    assert_json(status_of(trial, "got"), "'two'");
}

START_TEST(other_headers_are_another_request)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x", 200, "1");
    answer(trial, "GET http://d/x", 200, "2");
    cor_trial_step(trial, POLLED, 0);
    cor_trial_step(trial, PROBE("{get: {url: 'http://d/x', maxAge: 30000, headers: {A: b}}}"), 0);
    assert_json(status_of(trial, "got"), "2");
}

START_TEST(a_key_whose_object_has_gone_is_not_polled)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x", 200, "1");
    answer(trial, "GET http://d/x", 200, "2");
    answer(trial, "GET http://d/x", 200, "3");
    cor_trial_step(trial, POLLED, 0);
    cor_trial_remove(trial, &probe_kind, a);
    cor_trial_step(trial, "", 3600000);
    cor_trial_step(trial, POLLED, 0);
    assert_json(status_of(trial, "got"), "2");
}

START_TEST(slow_calls_hold_up_only_their_own_keys)
{
    cor_auto(cor_trial) trial = trial_new();
    const char *method = _i ? "PUT" : "GET";
    cor_auto_free char *request = cor_format("%s http://d/slow", method);
    cor_trial_reply(trial, request, (struct cor_trial_reply){200, "1", .delay_ms = 9000});
    cor_auto_buf slow = {0};
    for (int i = 0; i < 200; i++)
        cor_buf_printf(&slow, NAMED("slow-%d", "%s") "\n---\n", i,
                       _i ? "{send: [{method: PUT, url: 'http://d/slow'}]}"
                          : "{get: {url: 'http://d/slow'}}");
    ck_assert_int_eq(count_in(cor_trial_step(trial, slow.data, 0), "status"), 0);

    answer(trial, "GET http://d/x", 200, "1");
    ck_assert_str_eq(cor_trial_step(trial, POLLED, 0), "status Probe a");
    ck_assert_int_eq(count_in(cor_trial_step(trial, "", 9000), "status"), 200);
    ck_assert_int_eq(reconciles, 2 + 200 * (_i ? 1 : 2));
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
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x?key=hunter2", failures[_i].status, failures[_i].body);
    const char *result =
        cor_trial_step(trial, PROBE("{get: {url: 'http://me:hunter2@d/x?key=hunter2'}}"), 91000);
    assert_contains(result, failures[_i].message);
    ck_assert_ptr_null(strstr(result, "hunter2"));
    ck_assert_int_eq(cor_as_int(status_of(trial, "code"), 0), failures[_i].code);
    ck_assert_int_eq(reconciles, 2 * 8); /* after 0, 1, 3, 7, 15, 31, 61 and 91 s */
}

START_TEST(many_dead_devices_do_not_delay_each_others_retries)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x", 0, "");
    cor_auto_buf dead = {0};
    for (int i = 0; i < 300; i++)
        cor_buf_printf(&dead, NAMED("dead-%d", "{get: {url: 'http://d/x'}}") "\n---\n", i);
    cor_trial_step(trial, dead.data, 1000);
    ck_assert_int_eq(reconciles, 2 * 2 * 300);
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
    cor_auto(cor_trial) trial = trial_new();
    cor_auto_free char *probe = cor_format(PROBE("{send: [%s]}"), requests[_i].call);
    const char *result = cor_trial_step(trial, probe, 0);
    if (strstr(result, "no reply is scripted")) {
        cor_auto_free char *writes = cor_format("%s, status Probe a", requests[_i].result);
        ck_assert_str_eq(cor_trial_writes(trial), writes);
        return;
    }
    assert_contains(result, requests[_i].result);
    ck_assert_str_eq(cor_trial_writes(trial), "status Probe a");
    ck_assert_int_eq(cor_as_int(status_of(trial, "code"), 0), COR_E_INVALID);
}

START_TEST(writes_go_in_order_and_a_failure_skips_the_rest)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "DELETE http://d/old", 404, "");
    answer(trial, "PUT http://d/x", 404, "");
    answer(trial, "PUT http://d/x", 204, "");
    answer(trial, "POST http://d/new", 201, "{\"id\": 7}");
    const char *probe =
        PROBE("{send: [{method: DELETE, url: 'http://d/old'}, {method: PUT, url: 'http://d/x'},"
              " {method: POST, url: 'http://d/new'}]}");
    assert_contains(cor_trial_step(trial, probe, 999), "PUT 'http://d/x' was answered with 404");
    ck_assert_str_eq(cor_trial_writes(trial),
                     "DELETE http://d/old, PUT http://d/x, status Probe a");

    ck_assert_str_eq(cor_trial_step(trial, "", 3600000),
                     "DELETE http://d/old, PUT http://d/x, POST http://d/new, status Probe a");
    assert_json(status_of(trial, "reply"), "{'id':7}");
}

#define STUBBORN                                                                                   \
    PROBE("{get: {url: 'http://d/x', maxAge: 300000}, send: [{method: PUT, url: 'http://d/x'}]}")

START_TEST(a_write_that_has_no_effect_is_repeated_ever_more_slowly)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x", 200, "1");
    answer(trial, "PUT http://d/x", 200, "");
    ck_assert_int_eq(count_in(cor_trial_step(trial, STUBBORN, 1000), "PUT"), 3);
    ck_assert_str_eq(cor_trial_events(trial), "");
    ck_assert_int_eq(count_in(cor_trial_step(trial, "", 90000), "PUT"), 6);
    ck_assert_str_eq(cor_trial_events(trial), "Warning WritesReverted Probe a: PUT 'http://d/x' "
                                              "succeeds, but is needed again; backing off");

    answer(trial, "GET http://d/x", 200, "\"done\"");
    ck_assert_str_eq(cor_trial_step(trial, "", 30000), "status Probe a");
}

START_TEST(a_write_that_got_no_answer_outdates_the_reads_too)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x", 200, "1");
    answer(trial, "GET http://d/x", 200, "\"done\"");
    cor_trial_reply(trial, "PUT http://d/x", (struct cor_trial_reply){200, .delay_ms = 10000});
    assert_contains(cor_trial_step(trial, STUBBORN, 10000), "timed out");
    ck_assert_str_eq(cor_trial_step(trial, "", 1000), "status Probe a");
}

START_TEST(a_report_sends_no_request)
{
    cor_auto(cor_trial) trial = trial_new();
    ck_assert_str_eq(cor_trial_step(trial, PROBE("{getInReport: {url: 'http://d/x'}}"), 0),
                     "status Probe a");
    ck_assert_int_eq(cor_as_int(status_of(trial, "code"), 0), COR_E_PENDING);
}

START_TEST(a_crash_during_a_call_loses_nothing)
{
    cor_auto(cor_trial) trial = trial_new();
    cor_trial_reply(trial, "GET http://d/x", (struct cor_trial_reply){200, "1", .delay_ms = 5000});
    cor_trial_step(trial, POLLED, 1000);
    cor_trial_restart(trial);
    ck_assert_str_eq(cor_trial_step(trial, "", 5000), "status Probe a");
}

START_TEST(a_message_wakes_its_key_and_outdates_its_reads)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x", 200, "1");
    answer(trial, "GET http://d/x", 200, "2");
    cor_trial_step(trial, POLLED, 0);

    ck_assert(cor_trial_send(trial, a, "first") && cor_trial_send(trial, a, "second"));
    ck_assert(cor_trial_send(trial, (struct cor_key){"default", "none"}, "lost"));
    ck_assert_str_eq(cor_trial_step(trial, "", 60000), "status Probe a");
    assert_json(status_of(trial, "message"), "'second'");
    assert_json(status_of(trial, "got"), "2");

    cor_trial_remove(trial, &probe_kind, a);
    cor_trial_step(trial, "", 0);
    cor_trial_step(trial, POLLED, 0);
    ck_assert_ptr_null(status_of(trial, "message"));
}

START_TEST(messages_wait_for_the_controller_within_limits)
{
    cor_auto(cor_trial) trial = trial_new();
    cor_auto_free char *longest = cor_format("%65536s", "");
    cor_auto_free char *too_long = cor_format("%65537s", "");
    ck_assert(cor_trial_send(trial, a, "early") && !cor_trial_send(trial, a, too_long));
    int kept = 0;
    for (int i = 0; i < 300; i++) {
        cor_auto_free char *name = cor_format("%d", i);
        kept += cor_trial_send(trial, (struct cor_key){"default", name}, longest);
    }
    ck_assert_int_eq(kept, 255);

    cor_trial_step(trial, PROBE("{}"), 0);
    assert_json(status_of(trial, "message"), "'early'");
    ck_assert(cor_trial_send(trial, a, longest));
}

static bool is_leading;

static bool leads(void *arg)
{
    (void)arg;
    return is_leading;
}

static void ignore(void *arg)
{
    (void)arg;
}

enum ending {
    GOES_ON,
    LEASE_LAPSES,
    STANDS_BY,
    STOPS,
    ENDING_COUNT,
};

START_TEST(a_write_is_not_sent_if_the_term_ends_during_its_read)
{
    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    cor_auto_buf writes = {0};
    cor_auto(cor_loop) loop = cor_loop_simulated_new(1, 0);
    cor_auto(cor_fake_server) server = cor_fake_server_new(loop);
    cor_fake_server_serve(server, &probe_kind, true);
    json_auto_t *probe = cor_template_new(NULL, STUBBORN);
    cor_set_str(probe, "default", "metadata", "namespace");
    cor_fake_server_put(server, probe);

    struct cor_fake_outside *outside = cor_fake_outside_new(loop, &writes);
    cor_fake_outside_script(outside, "GET http://d/x",
                            (struct cor_trial_reply){200, "1", .delay_ms = 5000});
    cor_auto(cor_client) client = cor_client_new(loop, cor_fake_server_transport(server));
    is_leading = true;
    cor_client_guard_writes(client, leads, NULL);
    struct cor_manager_options options = {COR_CONTROLLERS(&controller),
                                          .external = cor_fake_outside_transport(outside)};
    struct cor_manager *manager = cor_manager_new(loop, client, &options);
    cor_loop_advance(loop, 1000);

    is_leading = _i != LEASE_LAPSES;
    if (_i == STANDS_BY)
        cor_manager_stand_by(manager);
    if (_i == STOPS)
        cor_manager_stop(manager, ignore, NULL);
    cor_loop_advance(loop, 4500);
    ck_assert_str_eq(cor_buf_str(&writes), _i == GOES_ON ? "PUT http://d/x" : "");

    if (_i == STANDS_BY) {
        cor_manager_lead(manager);
        cor_loop_advance(loop, 20000);
        assert_contains(cor_buf_str(&writes), "PUT http://d/x");
    }
    cor_manager_free(manager);
    cor_fake_outside_free(outside);
}

static const struct cor_watch secrets = {.kind = &cor_kind_secret};

static const struct {
    struct cor_controller controller;
    const char *shown;
} readers[] = {
    {{.primary = COR_FOR(&probe_kind, "spec")}, "['http://d/x?a=b',{'c':'d'}]"},
    {{.primary = &secrets}, "['http://d/x?***','***']"},
    {{.primary = COR_FOR(&probe_kind, "spec"), .watches = COR_WATCHES(&secrets)},
     "['http://d/x?***','***']"},
    {{.primary = COR_FOR(&probe_kind, "spec"), .dynamic_access = COR_READ},
     "['http://d/x?***','***']"},
    {{.primary = COR_FOR(&probe_kind, "spec"), .environment = COR_STRINGS("TOKEN")},
     "['http://d/x?***','***']"},
};

START_TEST(plan_masks_the_writes_of_a_controller_that_can_read_secrets)
{
    json_auto_t *request =
        json_of("{'method':'PUT','url':'http://d/x','query':'?a=b','body':{'c':'d'}}");
    struct cor_key_result result = {.controller = &readers[_i].controller, .key = a};
    struct cor_planned_write write = {.verb = COR_VERB_SEND, .request = request};

    json_auto_t *record = cor_plan_output_write_new(&result, &write, NULL);

    json_auto_t *shown = cor_array_new();
    cor_append(shown, cor_get(record, "url"));
    cor_append(shown, cor_get(record, "body"));
    assert_json(shown, readers[_i].shown);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_reply_serves_until_its_maximum_age_and_is_then_polled);
    tcase_add_test(tests, without_a_maximum_age_each_reconcile_asks_and_nothing_is_polled);
    tcase_add_test(tests, other_headers_are_another_request);
    tcase_add_test(tests, a_key_whose_object_has_gone_is_not_polled);
    tcase_add_loop_test(tests, slow_calls_hold_up_only_their_own_keys, 0, 2);
    add_table_test(tests, a_failed_read_is_reported_without_secrets_and_retried_slowly, failures);
    tcase_add_test(tests, many_dead_devices_do_not_delay_each_others_retries);
    add_table_test(tests, text_stays_text_and_a_malformed_request_is_not_sent, requests);
    tcase_add_test(tests, writes_go_in_order_and_a_failure_skips_the_rest);
    tcase_add_test(tests, a_write_that_has_no_effect_is_repeated_ever_more_slowly);
    tcase_add_test(tests, a_write_that_got_no_answer_outdates_the_reads_too);
    tcase_add_test(tests, a_report_sends_no_request);
    tcase_add_test(tests, a_crash_during_a_call_loses_nothing);
    tcase_add_test(tests, a_message_wakes_its_key_and_outdates_its_reads);
    tcase_add_test(tests, messages_wait_for_the_controller_within_limits);
    tcase_add_loop_test(tests, a_write_is_not_sent_if_the_term_ends_during_its_read, 0,
                        ENDING_COUNT);
    add_table_test(tests, plan_masks_the_writes_of_a_controller_that_can_read_secrets, readers);
}
