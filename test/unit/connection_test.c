/* The libcurl transport, against a loopback socket on which the test plays the server. */
#include "base/text.h"
#include "client/connection.h"
#include "client/multi.h"
#include "client/status.h"
#include "server/listener.h"
#include "support/test.h"
#include "support/turn.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define OK_HEAD "HTTP/1.1 200 OK\r\n"
#define EMPTY_OK OK_HEAD "Content-Length: 0\r\n\r\n"

struct outcome {
    bool is_done;
    bool limits_silence;
    int status;
    struct cor_error error;
    uint64_t retry_after_ms;
    char etag[16];
    char body[64];
    char streamed[64];
};

static struct cor_loop *loop;
static struct cor_connection *connection;
static struct cor_transport *transport;
static int listener;
static int peer;
static char request_text[1024];

static void connect_to(const char *address)
{
    char path[] = P_tmpdir "/coracle-XXXXXX";
    int file = mkstemp(path);
    dprintf(file,
            "current-context: x\ncontexts: [{name: x, context: {cluster: c, user: u}}]\n"
            "clusters: [{name: c, cluster: {server: 'http://%s/prefix/'}}]\n"
            "users: [{name: u, user: {token: s3cret}}]\n",
            address);
    close(file);
    struct cor_error err;
    connection = cor_connection_new(loop, &(struct cor_kubeconfig_options){path, NULL}, &err);
    unlink(path);
    ck_assert_msg(connection, "%s", err.message);
    transport = cor_connection_transport(connection);
}

static void set_up(void)
{
    listener = cor_listen("127.0.0.1:0", NULL);
    ck_assert_int_ge(listener, 0);
    cor_auto_free char *address = cor_listener_address_new(listener);
    loop = cor_loop_new();
    connect_to(address);
}

static void tear_down(void)
{
    cor_connection_free(connection);
    cor_loop_free(loop);
}

static void accept_peer(void)
{
    while ((peer = accept4(listener, NULL, NULL, SOCK_NONBLOCK)) < 0)
        turn_briefly(loop);
}

static void read_request_until(const char *ending)
{
    memset(request_text, 0, sizeof request_text);
    for (size_t len = 0; !cor_ends_with(request_text, ending); len = strlen(request_text)) {
        if (read(peer, request_text + len, sizeof request_text - len - 1) <= 0)
            turn_briefly(loop);
    }
}

/* Passes over connections that are closed unused, or that bring another request. */
static void await_request(const char *line)
{
    do {
        accept_peer();
        memset(request_text, 0, sizeof request_text);
        while (read(peer, request_text, sizeof request_text - 1) < 0)
            turn_briefly(loop);
    } while (!cor_starts_with(request_text, line));
}

static void respond(const char *text)
{
    ck_assert_int_eq(write(peer, text, strlen(text)), strlen(text));
}

static bool on_data(void *arg, const char *data, size_t len)
{
    struct outcome *outcome = arg;
    strncat(outcome->streamed, data, len);
    return !strstr(outcome->streamed, "bad");
}

static void on_done(void *arg, const struct cor_response *response)
{
    struct outcome *outcome = arg;
    ck_assert(!outcome->is_done);
    outcome->is_done = true;
    outcome->status = response->status;
    outcome->limits_silence = response->limits_silence;
    outcome->error = response->error;
    outcome->retry_after_ms = response->retry_after_ms;
    snprintf(outcome->etag, sizeof outcome->etag, "%s", response->etag ?: "");
    snprintf(outcome->body, sizeof outcome->body, "%s", response->body);
}

static struct cor_transfer *start(struct outcome *outcome, struct cor_request request)
{
    *outcome = (struct outcome){0};
    request.method = request.method ?: "GET";
    request.target = request.target ?: "/a";
    request.on_done = on_done;
    request.arg = outcome;
    return transport->start(transport, &request);
}

static void await(const struct outcome *outcome)
{
    while (!outcome->is_done)
        turn_briefly(loop);
}

/* Leaves an idle connection and an easy handle that has been used. */
static void warm_up(struct cor_request request)
{
    struct outcome outcome;
    start(&outcome, request);
    accept_peer();
    read_request_until(request.body ?: "\r\n\r\n");
    respond(OK_HEAD "ETag: old\r\nContent-Length: 3\r\n\r\nold");
    await(&outcome);
    ck_assert_str_eq(outcome.etag, "old");
}

static const struct cor_request plain_get;
static const struct cor_request patch = {"PATCH", .content_type = "a/b", .body = "{}",
                                         .body_len = 2};

START_TEST(a_request_has_our_headers_and_nothing_of_the_one_before)
{
    warm_up(patch);
    assert_contains(request_text, "PATCH /prefix/a HTTP/1.1\r\n");
    assert_contains(request_text, "Content-Type: a/b\r\n");
    assert_contains(request_text, "Accept: application/json\r\n");

    struct outcome outcome;
    start(&outcome, (struct cor_request){.accept = "c/d", .if_none_match = "tag"});
    read_request_until("\r\n\r\n");
    assert_contains(request_text, "GET /prefix/a HTTP/1.1\r\n");
    ck_assert_str_eq(strstr(request_text, "User-Agent"),
                     "User-Agent: coracle/" CORACLE_VERSION
                     "\r\nAccept: c/d\r\nIf-None-Match: tag\r\n\r\n");
    respond(EMPTY_OK);
    await(&outcome);
    ck_assert_str_eq(outcome.etag, "");
    ck_assert_str_eq(outcome.body, "");
}

static const struct {
    const char *reply;
    struct outcome outcome;
} replies[] = {
    {OK_HEAD "Content-Length: 4\r\n\r\ngood", {.status = 200, .streamed = "good"}},
    {OK_HEAD "Content-Length: 3\r\n\r\nbad",
     {.status = 200, .error.code = COR_E_UNAVAILABLE, .streamed = "bad"}},
    {OK_HEAD "Content-Length: 9\r\n\r\ncut",
     {.status = 200, .error.code = COR_E_UNAVAILABLE, .streamed = "cut"}},
    {"HTTP/1.1 429 No\r\nretry-after: 7\r\n\r\nslow",
     {.status = 429, .retry_after_ms = 7000, .body = "slow"}},
    {"HTTP/1.1 503 No\r\nRetry-After: -1\r\n\r\n", {.status = 503}},
    {"HTTP/1.1 302 No\r\nLocation: /b\r\n\r\n", {.status = 302}},
    {"SSH-2.0\r\n", {.error.code = COR_E_UNAVAILABLE}},
};

START_TEST(a_reply_is_streamed_only_if_it_is_a_success)
{
    const struct outcome *expected = &replies[_i].outcome;
    struct outcome outcome;
    start(&outcome, (struct cor_request){.on_data = on_data});
    accept_peer();
    read_request_until("\r\n\r\n");
    respond(replies[_i].reply);
    close(peer);
    await(&outcome);

    ck_assert_int_eq(outcome.status, expected->status);
    ck_assert_int_eq(outcome.error.code, expected->error.code);
    ck_assert_uint_eq(outcome.retry_after_ms, expected->retry_after_ms);
    ck_assert_str_eq(outcome.body, expected->body);
    ck_assert_str_eq(outcome.streamed, expected->streamed);
}

START_TEST(a_write_is_not_repeated_when_a_reused_connection_closes)
{
    warm_up(plain_get);
    struct outcome outcome;
    start(&outcome, patch);
    read_request_until("{}");
    close(peer);
    await(&outcome);

    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.error.message, "lost the connection");
    int second = accept4(listener, NULL, NULL, SOCK_NONBLOCK);
    ck_assert(second < 0 || read(second, request_text, sizeof request_text) <= 0);
}

START_TEST(a_silent_timeout_fails_its_neighbours_and_later_requests_connect_anew)
{
    warm_up(plain_get);
    struct outcome hasty;
    struct outcome patient;
    start(&hasty, (struct cor_request){.timeout_ms = 1});
    start(&patient, (struct cor_request){.timeout_ms = 3600000});
    await(&patient);
    ck_assert_int_eq(hasty.status, 0);
    ck_assert_str_eq(hasty.etag, "");
    assert_contains(patient.error.message, "timed out");

    while (accept(listener, NULL, NULL) >= 0)
        continue;
    warm_up(plain_get);
}

START_TEST(over_http_1_a_silent_request_takes_the_watches_along)
{
    warm_up(plain_get);
    struct outcome watch;
    struct outcome hasty;
    start(&watch, (struct cor_request){.is_watch = true, .timeout_ms = 3600000});
    start(&hasty, (struct cor_request){.timeout_ms = 1});
    await(&hasty);
    turn_briefly(loop);
    ck_assert(watch.is_done && watch.limits_silence);
}

START_TEST(a_proxied_timeout_fails_nobody_else_and_has_the_server_probed)
{
    warm_up(plain_get);
    int ordinary_peer = peer;
    struct outcome ordinary;
    start(&ordinary, plain_get);
    read_request_until("\r\n\r\n");

    struct outcome patient;
    start(&patient, (struct cor_request){.is_proxied = true, .timeout_ms = 3600000});
    accept_peer();
    read_request_until("\r\n\r\n");
    respond(OK_HEAD "Content-Length: 2\r\n\r\n");
    int patient_peer = peer;

    struct outcome hasty;
    start(&hasty, (struct cor_request){.is_proxied = true, .timeout_ms = 1});
    await(&hasty);
    assert_contains(hasty.error.message, "timed out");
    await_request("GET /prefix/livez ");

    peer = patient_peer;
    respond("ok");
    peer = ordinary_peer;
    respond(EMPTY_OK);
    await(&patient);
    await(&ordinary);
    ck_assert_int_eq(patient.error.code, COR_OK);
    ck_assert_int_eq(ordinary.error.code, COR_OK);
}

START_TEST(a_proxied_reply_that_stalls_at_a_brace_is_nudged)
{
    struct outcome outcome;
    struct cor_transfer *transfer = start(&outcome, (struct cor_request){.is_proxied = true});
    accept_peer();
    read_request_until("\r\n\r\n");
    respond(OK_HEAD "\r\n{}");
    uint64_t quiet_ms = cor_loop_now_ms(loop);
    await_request("GET /prefix/livez ");
    ck_assert_uint_lt(cor_loop_now_ms(loop) - quiet_ms, 29000); /* not the routine probe */
    transport->cancel(transport, transfer);
}

START_TEST(a_proxied_refusal_is_not_collected_without_end)
{
    struct outcome outcome;
    start(&outcome, (struct cor_request){.is_proxied = true, .on_data = on_data});
    accept_peer();
    read_request_until("\r\n\r\n");
    respond("HTTP/1.1 500 No\r\n\r\n");
    static const char filler[1 << 16];
    while (!outcome.is_done) {
        send(peer, filler, sizeof filler, MSG_NOSIGNAL);
        turn_briefly(loop);
    }
    assert_contains(outcome.error.message, "larger than 1 MiB");
}

START_TEST(a_cancelled_watch_closes_without_a_callback)
{
    struct outcome outcome;
    struct cor_transfer *watch =
        start(&outcome, (struct cor_request){.is_watch = true, .on_data = on_data});
    accept_peer();
    read_request_until("\r\n\r\n");
    respond(OK_HEAD "\r\nevent");
    while (!*outcome.streamed)
        turn_briefly(loop);

    transport->cancel(transport, watch);
    while (read(peer, request_text, 1) != 0)
        turn_briefly(loop);
    ck_assert(!outcome.is_done);
}

START_TEST(a_steady_stream_of_pod_events_is_read_in_batches)
{
    struct outcome outcome;
    struct cor_request request = {
        .target = "/api/v1/pods?watch=true", .is_watch = true, .on_data = on_data};
    struct cor_transfer *watch = start(&outcome, request);
    accept_peer();
    read_request_until("\r\n\r\n");
    respond(OK_HEAD "\r\n");

    /* Each event is sent once the last was read, and the 30 beyond the burst take 20 ms each. */
    uint64_t started_ms = cor_loop_now_ms(loop);
    for (int i = 0; i < 80; i++) {
        *outcome.streamed = '\0';
        respond("event");
        while (!*outcome.streamed)
            turn_briefly(loop);
    }
    ck_assert_uint_ge(cor_loop_now_ms(loop) - started_ms, 500);
    transport->cancel(transport, watch);
}

static bool accepts_watch(const struct cor_multi *multi, const char *target)
{
    return cor_multi_accepts(multi, &(struct cor_request){.target = target, .is_watch = true});
}

START_TEST(a_watch_of_a_custom_kind_or_of_one_name_does_not_share_the_connection_of_pods)
{
    struct cor_multi multi;
    cor_multi_init(&multi, loop, &(struct cor_request){.target = "/api/v1/pods", .is_watch = true},
                   NULL);
    ck_assert(accepts_watch(&multi, "/apis/apps/v1/namespaces/n/deployments?watch=true"));
    ck_assert(!accepts_watch(&multi, "/apis/test.io/v1/namespaces/pods/jars?watch=true"));
    ck_assert(!accepts_watch(&multi, "/api/v1/pods?fieldSelector=metadata.name%3Dweb&watch=true"));
    cor_multi_release(&multi);
}

static bool log_header(json_t *warnings, const char *header)
{
    cor_auto_free char *text = cor_warning_text_new(header);
    return text && cor_warnings_log(warnings, text);
}

START_TEST(unknown_fields_are_told_from_other_warnings)
{
    json_auto_t *texts = json_of("['v1 is deprecated', 'unknown field \\'spec.a[0].b\\'']");
    json_auto_t *fields = cor_warned_fields_new(texts);
    assert_json(fields, "['spec.a[0].b']");

    cor_remove_at(texts, 1);
    ck_assert_ptr_null(cor_warned_fields_new(texts));
}

START_TEST(a_warning_is_logged_once_and_few_are_remembered)
{
    json_auto_t *warnings = cor_object_new();
    ck_assert(log_header(warnings, "299 - \"unknown field \\\"a\\\"\""));
    ck_assert(cor_has(warnings, "unknown field \"a\""));
    ck_assert(!log_header(warnings, "299 other \"unknown field \\\"a\\\"\""));
    ck_assert(!log_header(warnings, "110 - \"a proxy's\""));
    for (int i = 0; i < 1000; i++) {
        cor_auto_free char *header = cor_format("299 - \"%d\\", i);
        ck_assert(log_header(warnings, header));
    }
    ck_assert_uint_le(cor_len(warnings), 256);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_request_has_our_headers_and_nothing_of_the_one_before);
    add_table_test(tests, a_reply_is_streamed_only_if_it_is_a_success, replies);
    tcase_add_test(tests, a_write_is_not_repeated_when_a_reused_connection_closes);
    tcase_add_test(tests, a_silent_timeout_fails_its_neighbours_and_later_requests_connect_anew);
    tcase_add_test(tests, over_http_1_a_silent_request_takes_the_watches_along);
    tcase_add_test(tests, a_proxied_timeout_fails_nobody_else_and_has_the_server_probed);
    tcase_add_test(tests, a_proxied_reply_that_stalls_at_a_brace_is_nudged);
    tcase_add_test(tests, a_proxied_refusal_is_not_collected_without_end);
    tcase_add_test(tests, a_cancelled_watch_closes_without_a_callback);
    tcase_add_test(tests, a_steady_stream_of_pod_events_is_read_in_batches);
    tcase_add_test(tests,
                   a_watch_of_a_custom_kind_or_of_one_name_does_not_share_the_connection_of_pods);
    tcase_add_test(tests, a_warning_is_logged_once_and_few_are_remembered);
    tcase_add_test(tests, unknown_fields_are_told_from_other_warnings);
}
