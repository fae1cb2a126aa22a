/* A reconciler's calls to the outside, and its channel, on the simulated clock. */
#include "support/test.h"

#include "base/log.h"
#include "cli/plan/output.h"
#include "controller/manager.h"
#include "dryrun/journal.h"
#include "fake/outside.h"

#include <coracle/program.h>
#include <coracle/trial.h>

#include <stdlib.h>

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

static void plan_create(const struct cor_view *view, const json_t *probe, const char *name,
                        struct cor_plan *plan)
{
    if (!name || cor_view_has(view, &cor_kind_config_map, (struct cor_key){"default", name}))
        return;
    json_auto_t *want = cor_child_new(probe, &cor_kind_config_map, name);
    cor_plan_create(plan, want, "asked");
}

/*
 * Reads `spec.get` into the status. Unless that gives "done", sends each of `spec.send`, between
 * creating the ConfigMaps that `spec.createFirst` and `spec.create` name.
 */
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
            return got || cor_has(get, "mayFail");
    }
    plan_create(view, probe, cor_get_str(probe, "spec", "createFirst"), plan);
    cor_each (call, cor_get(probe, "spec", "send"))
        plan_write(call, plan);
    plan_create(view, probe, cor_get_str(probe, "spec", "create"), plan);
    if (cor_has(probe, "spec", "again"))
        cor_plan_again(plan);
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
    .watches = COR_WATCHES(
        &(const struct cor_watch){&cor_kind_config_map, "ours", .access = COR_READ | COR_CREATE}),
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

static const char *const other_requests[] = {
    "url: 'http://d/x', headers: {A: b}",         "url: 'http://d/x', headers: {Accept: text/csv}",
    "url: 'http://d/x', query: {a: b}",           "url: 'http://me:hunter2@d/x'",
    "url: 'http://d/x', authority: '-----BEGIN'",
};

START_TEST(a_reply_serves_no_other_request_and_goes_when_it_is_not_asked_for)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x", 200, "1");
    cor_trial_step(trial, POLLED, 0);
    bool has_query = strstr(other_requests[_i], "query");
    answer(trial, has_query ? "GET http://d/x?a=b" : "GET http://d/x", 200, "2");
    cor_auto_free char *other = cor_format(PROBE("{get: {maxAge: 30000, %s}}"), other_requests[_i]);
    cor_trial_step(trial, other, 0);
    assert_json(status_of(trial, "got"), "2");

    answer(trial, "GET http://d/x", 200, "3");
    cor_trial_step(trial, POLLED, 0);
    assert_json(status_of(trial, "got"), "3");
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

START_TEST(a_slow_call_after_a_write_to_the_cluster_makes_room_too)
{
    cor_auto(cor_trial) trial = trial_new();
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
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x?key=hunter2", failures[_i].status, failures[_i].body);
    const char *result =
        cor_trial_step(trial, PROBE("{get: {url: 'http://me:hunter2@d/x?key=hunter2'}}"), 91000);
    assert_contains(result, failures[_i].message);
    ck_assert_ptr_null(strstr(result, "hunter2"));
    ck_assert_int_eq(cor_as_int(status_of(trial, "code"), 0), failures[_i].code);
    ck_assert_int_eq(reconciles, 2 * 8); /* after 0, 1, 3, 7, 15, 31, 61 and 91 s */
}

static bool read_when_gone(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                           struct cor_error *err)
{
    (void)plan;
    reconciles++;
    return cor_view_has(view, &probe_kind, key) ||
           cor_view_http_get(view, (struct cor_http_request){.url = "http://d/x"}, err);
}

START_TEST(so_is_one_for_an_object_that_has_gone)
{
    struct cor_controller of_keys = controller;
    of_keys.reconcile_object = NULL;
    of_keys.reconcile = read_when_gone;
    cor_auto(cor_trial) trial = cor_trial_new(&of_keys, NULL, NULL);
    answer(trial, "GET http://d/x", 503, "");
    cor_trial_step(trial, PROBE("{}"), 0);
    cor_trial_remove(trial, &probe_kind, a);
    reconciles = 0;
    cor_trial_step(trial, "", 1000);
    ck_assert_int_eq(reconciles, 2 * 2);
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

START_TEST(devices_that_keep_timing_out_leave_room_for_the_others)
{
    cor_auto(cor_trial) trial = trial_new();
    cor_trial_reply(trial, "GET http://d/slow", (struct cor_trial_reply){200, .delay_ms = 60000});
    cor_auto_buf slow = {0};
    for (int i = 0; i < 600; i++)
        cor_buf_printf(
            &slow, NAMED("slow-%d", "{get: {url: 'http://d/slow', maxAge: 5000}}") "\n---\n", i);
    cor_trial_step(trial, slow.data, 35000);

    answer(trial, "GET http://d/x", 200, "1");
    cor_trial_step(trial, POLLED, 0);
    assert_json(status_of(trial, "got"), "1");

    answer(trial, "GET http://d/slow", 200, "1");
    ck_assert_int_eq(count_in(cor_trial_step(trial, "", 20000), "status Probe slow"), 600);
}

START_TEST(a_reply_that_is_not_json_is_not_kept)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x", 200, "<p>Starting</p>");
    answer(trial, "GET http://d/x", 200, "1");
    cor_trial_step(trial, POLLED, 1000);
    assert_json(status_of(trial, "got"), "1");
}

START_TEST(a_failed_read_that_is_put_up_with_is_polled)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x", 503, "");
    answer(trial, "GET http://d/x", 200, "1");
    cor_trial_step(trial, PROBE("{get: {url: 'http://d/x', maxAge: 5000, mayFail: true}}"), 4999);
    ck_assert_ptr_null(status_of(trial, "got"));
    cor_trial_step(trial, "", 1);
    assert_json(status_of(trial, "got"), "1");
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

    /* Once it has obeyed, the next write is followed up at once again. */
    answer(trial, "GET http://d/x", 200, "1");
    answer(trial, "GET http://d/x", 200, "\"done\"");
    ck_assert_str_eq(cor_trial_step(trial, "", 300000),
                     "PUT http://d/x, status Probe a, status Probe a");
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

START_TEST(edits_in_quick_succession_are_no_fight)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x", 200, "1");
    cor_trial_reply(trial, "PUT http://d/x", (struct cor_trial_reply){200, .delay_ms = 1000});
    for (int i = 0; i < 8; i++) {
        cor_auto_free char *probe = cor_format(
            PROBE("{get: {url: 'http://d/x'}, send: [{method: PUT, url: 'http://d/x', body: %d}]}"),
            i);
        cor_trial_step(trial, probe, i == 0 ? 500 : 1000);
        ck_assert_str_eq(cor_trial_events(trial), "");
    }
    answer(trial, "GET http://d/x", 200, "\"done\"");
    cor_trial_step(trial, "", 500);
    assert_json(status_of(trial, "got"), "'done'");
}

START_TEST(a_name_clash_does_not_repeat_a_write)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "GET http://d/x", 200, "1");
    answer(trial, "GET http://d/x", 200, "\"done\"");
    answer(trial, "POST http://d/x", 201, "");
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
    cor_auto(cor_trial) trial = trial_new();
    cor_trial_reply(trial, "GET http://d/x", (struct cor_trial_reply){200, "1", .delay_ms = 5000});
    for (const char *const *put = COR_STRINGS("PUT http://d/old", "PUT http://d/new"); *put; put++)
        cor_trial_reply(trial, *put, (struct cor_trial_reply){200, .delay_ms = 5000});
    cor_trial_step(trial, SENDING("", "old"), 1000);
    if (!interruptions[_i].edit)
        cor_trial_delete(trial, &probe_kind, a);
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
    struct cor_controller tidy = controller;
    tidy.finalizer = COR_FINALIZER("test.io/cleanup", delete_if_there);
    cor_auto(cor_trial) trial = cor_trial_new(&tidy, NULL, NULL);
    answer(trial, "GET http://d/x", 200, "1");
    answer(trial, "DELETE http://d/x", 503, "");
    cor_trial_reply(trial, "PUT http://d/x", (struct cor_trial_reply){201, .delay_ms = 15000});
    cor_trial_step(trial, PROBE("{send: [{method: PUT, url: 'http://d/x'}]}"), 1000);
    cor_trial_delete(trial, &probe_kind, a);
    ck_assert_str_eq(cor_trial_step(trial, "", 18999), ""); /* the PUT times out after 10 s */
    assert_contains(cor_trial_step(trial, "", 1), "was answered with 503");

    /* The cleanup's own writes are not waited for. */
    answer(trial, "DELETE http://d/x", 204, "");
    ck_assert_str_eq(cor_trial_step(trial, "", 9999), "DELETE http://d/x, update Probe a");
}

START_TEST(but_not_for_one_that_never_left)
{
    struct cor_controller tidy = controller;
    tidy.finalizer = COR_FINALIZER("test.io/cleanup", delete_if_there);
    cor_auto(cor_trial) trial = cor_trial_new(&tidy, NULL, NULL);
    answer(trial, "GET http://d/x", 404, "");
    answer(trial, "PUT http://d/x", 0, "");
    cor_trial_step(trial, PROBE("{send: [{method: PUT, url: 'http://d/x'}]}"), 0);
    cor_trial_delete(trial, &probe_kind, a);
    ck_assert_str_eq(cor_trial_step(trial, "", 0), "update Probe a");
}

START_TEST(a_report_sends_no_request)
{
    cor_auto(cor_trial) trial = trial_new();
    answer(trial, "PUT http://d/x", 204, "");
    const char *probe =
        PROBE("{getInReport: {url: 'http://d/x'}, send: [{method: PUT, url: 'http://d/x'}]}");
    ck_assert_str_eq(cor_trial_step(trial, probe, 0), "PUT http://d/x, status Probe a");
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

static bool count_key(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)view, (void)key, (void)plan, (void)err;
    reconciles++;
    return true;
}

START_TEST(a_message_for_no_object_costs_no_reconcile)
{
    struct cor_controller counter = controller;
    counter.reconcile_object = NULL;
    counter.reconcile = count_key;
    cor_auto(cor_trial) trial = cor_trial_new(&counter, NULL, NULL);
    ck_assert(cor_trial_send(trial, a, "lost"));
    ck_assert_str_eq(cor_trial_step(trial, "", 0), "");
    ck_assert_int_eq(reconciles, 0);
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

/* A manager outside any trial, for what only `run` and `plan` do with one. */
struct leader {
    struct cor_loop *loop;
    struct cor_fake_server *server;
    struct cor_buf writes;
    struct cor_fake_outside *outside;
    struct cor_client *client;
    struct cor_journal journal;
    struct cor_manager_options options;
    struct cor_manager *manager;
};

static const struct cor_controller *const controllers[] = {&controller, NULL};

static void put(struct leader *leader, const char *text)
{
    json_auto_t *probe = cor_template_new(NULL, text);
    cor_set_str(probe, "default", "metadata", "namespace");
    cor_fake_server_put(leader->server, probe);
}

static void answer_after(struct leader *leader, const char *request, uint64_t delay_ms)
{
    cor_fake_outside_script(leader->outside, request,
                            (struct cor_trial_reply){200, "1", .delay_ms = delay_ms});
}

static struct leader *leader_new(const char *probe, bool is_dry_run)
{
    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    struct leader *leader = cor_alloc(sizeof *leader);
    leader->loop = cor_loop_simulated_new(1, 0);
    leader->server = cor_fake_server_new(leader->loop);
    cor_fake_server_serve(leader->server, &probe_kind, true);
    cor_fake_server_serve(leader->server, &cor_kind_config_map, true);
    put(leader, probe);

    leader->outside = cor_fake_outside_new(leader->loop, &leader->writes);
    leader->client = cor_client_new(leader->loop, cor_fake_server_transport(leader->server));
    is_leading = true;
    cor_client_guard_writes(leader->client, leads, NULL);
    cor_journal_init(&leader->journal, leader->server);
    leader->options = (struct cor_manager_options){
        controllers, .external = cor_fake_outside_transport(leader->outside),
        .observer = is_dry_run ? &leader->journal.observer : NULL, .is_dry_run = is_dry_run};
    leader->manager = cor_manager_new(leader->loop, leader->client, &leader->options);
    return leader;
}

static void leader_free(struct leader *leader)
{
    cor_manager_free(leader->manager);
    cor_journal_release(&leader->journal);
    cor_client_free(leader->client);
    cor_fake_outside_free(leader->outside);
    cor_buf_release(&leader->writes);
    cor_fake_server_free(leader->server);
    cor_loop_free(leader->loop);
    free(leader);
}
COR_DEFINE_CLEANUP(leader)

enum ending {
    GOES_ON,
    LEASE_LAPSES,
    STANDS_BY,
    STOPS,
    ENDING_COUNT,
};

static void end_term(struct leader *leader, enum ending ending)
{
    is_leading = ending != LEASE_LAPSES;
    if (ending == STANDS_BY)
        cor_manager_stand_by(leader->manager);
    if (ending == STOPS)
        cor_manager_stop(leader->manager, ignore, NULL);
}

START_TEST(a_write_is_not_sent_if_the_term_ends_during_its_read)
{
    cor_auto(leader) leader = leader_new(STUBBORN, false);
    answer_after(leader, "GET http://d/x", 5000);
    cor_loop_advance(leader->loop, 1000);
    end_term(leader, _i);
    cor_loop_advance(leader->loop, 4500);
    ck_assert_str_eq(cor_buf_str(&leader->writes), _i == GOES_ON ? "PUT http://d/x" : "");

    if (_i == STANDS_BY) {
        cor_manager_lead(leader->manager);
        cor_loop_advance(leader->loop, 20000);
        assert_contains(cor_buf_str(&leader->writes), "PUT http://d/x");
    }
}

#define TWO_WRITES                                                                                 \
    PROBE("{send: [{method: PUT, url: 'http://d/1'}, {method: GET, url: 'http://d/2'}]}")

START_TEST(nor_if_it_ends_during_the_write_before)
{
    cor_auto(leader) leader = leader_new(TWO_WRITES, false);
    answer_after(leader, "PUT http://d/1", 5000);
    answer_after(leader, "GET http://d/2", 5000);
    cor_loop_advance(leader->loop, 1000);
    end_term(leader, _i);
    cor_loop_advance(leader->loop, 5000);
    ck_assert_str_eq(cor_buf_str(&leader->writes),
                     _i == GOES_ON ? "PUT http://d/1, GET http://d/2" : "PUT http://d/1");
}

START_TEST(a_slow_read_of_an_earlier_term_does_not_delay_the_next)
{
    cor_auto(leader) leader =
        leader_new(NAMED("slow", "{get: {url: 'http://d/slow', timeout: 300000}}"), false);
    answer_after(leader, "GET http://d/slow", 200000);
    answer_after(leader, "PUT http://d/x", 0);
    cor_loop_advance(leader->loop, 1000);
    end_term(leader, STANDS_BY);
    put(leader, PROBE("{send: [{method: PUT, url: 'http://d/x'}]}"));

    cor_manager_lead(leader->manager);
    cor_loop_advance(leader->loop, 10000);
    ck_assert_str_eq(cor_buf_str(&leader->writes), "PUT http://d/x");
}

/* The elector asks the cluster's client. */
START_TEST(the_lease_is_not_given_up_while_a_write_may_land)
{
    cor_auto(leader) leader =
        leader_new(PROBE("{send: [{method: PUT, url: 'http://d/x'}]}"), false);
    answer_after(leader, "PUT http://d/x", _i ? 15000 : 5000);
    cor_loop_advance(leader->loop, 1000);
    end_term(leader, STOPS);
    ck_assert(cor_client_has_unanswered_writes(leader->client));
    cor_loop_advance(leader->loop, 10000);
    ck_assert_int_eq(cor_client_has_unanswered_writes(leader->client), _i);
}

#define BLINKING(rest)                                                                             \
    PROBE("{send: [{method: GET, url: 'http://d/on'}, {method: GET, url: 'http://d/off'},"         \
          " {method: GET, url: 'http://d/on'}]" rest "}")

START_TEST(plan_sends_no_write_and_shows_each_of_one_reconcile)
{
    cor_auto(leader) leader = leader_new(BLINKING(""), true);
    cor_loop_advance(leader->loop, 1000);
    put(leader, BLINKING(", again: true"));
    cor_loop_advance(leader->loop, 1000);

    cor_auto_vec results = {0};
    cor_journal_list(&leader->journal, &results);
    const struct cor_key_result *result = results.items[0];
    json_auto_t *urls = cor_array_new();
    cor_vec_each (const struct cor_planned_write, write, &result->writes)
        cor_append(urls, cor_get(write->request, "url"));
    assert_json(urls, "['http://d/on','http://d/off','http://d/on']");
    ck_assert_str_eq(cor_buf_str(&leader->writes), "");
    assert_json(result->failures, "[]");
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
    cor_auto(cor_trial) trial = trial_new();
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
    tcase_add_test(tests, a_path_can_be_made_longer_up_to_its_limit);
    tcase_add_test(tests, a_trial_fails_if_a_request_lacks_a_header);
    tcase_add_test(tests, a_crash_during_a_call_loses_nothing);
    tcase_add_test(tests, a_message_wakes_its_key_and_outdates_its_reads);
    tcase_add_test(tests, a_message_for_no_object_costs_no_reconcile);
    tcase_add_test(tests, messages_wait_for_the_controller_within_limits);
    tcase_add_loop_test(tests, a_write_is_not_sent_if_the_term_ends_during_its_read, 0,
                        ENDING_COUNT);
    tcase_add_loop_test(tests, nor_if_it_ends_during_the_write_before, 0, ENDING_COUNT);
    tcase_add_test(tests, a_slow_read_of_an_earlier_term_does_not_delay_the_next);
    tcase_add_loop_test(tests, the_lease_is_not_given_up_while_a_write_may_land, 0, 2);
    tcase_add_test(tests, plan_sends_no_write_and_shows_each_of_one_reconcile);
    add_table_test(tests, plan_masks_the_writes_of_a_controller_that_can_read_secrets, readers);
}
