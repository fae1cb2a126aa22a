/* The server on a real loop, with plain sockets on the loopback interface as its clients. */
#include "support/test.h"

#include "base/text.h"
#include "server/healthz.h"
#include "server/listener.h"

#include <arpa/inet.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
#include <uv.h>

enum {
    BODY_LIMIT = 1 << 20,
    LONG_MS = 3600000,
    AMPLE_MS = 1000,
    SHORT_MS = 50,
};

#define CLOSE " HTTP/1.1\r\nHost: x\r\nConnection: close\r\n"
#define KEEP " HTTP/1.1\r\nHost: x\r\n"

static struct cor_loop *loop;
static struct cor_http_server *server;
static struct cor_http_request *held;
static struct cor_buf received;
static bool is_warm;

static void echo(void *arg, struct cor_http_request *request)
{
    cor_auto_free char *text =
        cor_format("%s<%s>", (const char *)arg, cor_buf_str(cor_http_body(request)));
    cor_http_respond_text(request, 200, text);
}

static void hold(void *arg, struct cor_http_request *request)
{
    (void)arg;
    held = request;
}

static bool always(void *arg)
{
    (void)arg;
    return true;
}

static bool as_told(void *flag)
{
    return *(bool *)flag;
}

static void start(struct cor_http_limits limits)
{
    static const struct cor_check checks[] = {{"ping", always}, {"warm", as_told}, {0}};
    static struct cor_probe probe = {"/readyz", checks, &is_warm};
    static const struct cor_http_route routes[] = {
        {"GET", "/echo", .handle = echo, .arg = (void *)"got"},
        {"POST", "/echo", .body_limit = BODY_LIMIT, .handle = echo, .arg = (void *)"posted"},
        {"GET", "/later", .handle = hold},
    };

    struct cor_error err;
    signal(SIGPIPE, SIG_IGN);
    loop = cor_loop_new();
    server = cor_http_server_new(loop, &(struct cor_http_options){"127.0.0.1:0", &limits}, &err);
    ck_assert_msg(server, "%s", err.message);
    for (size_t i = 0; i < COR_COUNT(routes); i++)
        cor_http_server_route(server, &routes[i]);
    cor_probe_serve(&probe, server);
}

static void start_patient(void)
{
    start((struct cor_http_limits){4, LONG_MS, LONG_MS});
}

static void stop(void)
{
    cor_http_server_free(server);
    cor_loop_free(loop);
    cor_buf_release(&received);
    held = NULL;
    is_warm = false;
}

static void end_run(void *arg)
{
    cor_loop_stop(arg);
}

static void run_for(uint64_t delay_ms)
{
    struct cor_timer timer;
    cor_timer_init(&timer, loop, end_run, loop);
    cor_timer_start(&timer, delay_ms);
    cor_loop_run(loop);
}

static int dial_port_of(const char *address)
{
    struct sockaddr_in to = {
        .sin_family = AF_INET,
        .sin_port = htons(strtol(strrchr(address, ':') + 1, NULL, 10)),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    int client = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert_int_eq(connect(client, (struct sockaddr *)&to, sizeof to), 0);
    return client;
}

/* Stops early if the server hangs up. */
static void say(int client, const char *text)
{
    for (size_t left = strlen(text); left > 0; run_for(0)) {
        ssize_t sent = send(client, text, left, MSG_DONTWAIT);
        if (sent < 0 && errno != EAGAIN)
            return;
        text += sent > 0 ? sent : 0;
        left -= sent > 0 ? sent : 0;
    }
}

static int dial(const char *text)
{
    int client = dial_port_of(cor_http_server_address(server));
    run_for(0);
    say(client, text);
    return client;
}

/* Adds what has come to `received`. */
static bool is_open(int client)
{
    char piece[65536];
    ssize_t len;
    while ((len = recv(client, piece, sizeof piece, MSG_DONTWAIT)) > 0)
        cor_buf_add(&received, piece, len);
    return len < 0 && errno == EAGAIN;
}

/* All that comes before the server hangs up. If it never does, the test times out. */
static const char *hear_out(int client)
{
    cor_buf_truncate(&received, 0);
    while (is_open(client))
        run_for(1);
    close(client);
    return cor_buf_str(&received);
}

static void hear(int client, const char *ending)
{
    cor_buf_truncate(&received, 0);
    for (; !cor_ends_with(cor_buf_str(&received), ending); run_for(1))
        ck_assert(is_open(client));
}

static int dial_and_be_held(void)
{
    held = NULL;
    int client = dial("GET /later" CLOSE "\r\n");
    while (!held)
        run_for(1);
    return client;
}

static void assert_reply(const char *reply, int status, const char *body)
{
    cor_auto_free char *first = cor_format("HTTP/1.1 %d ", status);
    ck_assert_msg(cor_starts_with(reply, first), "no %d: %.200s", status, reply);
    ck_assert(!body || strstr(reply, "\r\n\r\n"));
    if (body)
        ck_assert_str_eq(strstr(reply, "\r\n\r\n") + 4, body);
}

static void assert_serves(void)
{
    assert_reply(hear_out(dial("GET /echo" CLOSE "\r\n")), 200, "got<>");
}

static char *filler_new(size_t len)
{
    return memset(cor_alloc(len + 1), 'x', len);
}

#define WARM_FAILED "[+]ping ok\n[-]warm failed: reason withheld\nreadyz check failed\n"

static const struct {
    const char *request;
    int status;
    const char *body;
} exchanges[] = {
    {"GET /echo?a=b" CLOSE "\r\n", 200, "got<>"},
    {"HEAD /echo" CLOSE "\r\n", 200, ""},
    {"POST /echo" CLOSE "Content-Length: 2\r\n\r\nhi", 200, "posted<hi>"},
    {"POST /echo" CLOSE "Transfer-Encoding: chunked\r\n\r\n1\r\nh\r\n1\r\ni\r\n0\r\n\r\n", 200,
     "posted<hi>"},
    {"GET /" KEEP "\r\n", 404, "not found\n"},
    {"GET /echo/more" KEEP "\r\n", 404},
    {"GET /readyzz" KEEP "\r\n", 404},
    {"PUT /echo" KEEP "\r\n", 405},
    {"GET /echo" KEEP "Content-Length: 1\r\n\r\n", 413, "the body is longer than 0 bytes\n"},
    {"POST /echo" KEEP "Content-Length: 1048577\r\n\r\n", 413},
    {"POST /echo" KEEP "Content-Length: many\r\n\r\n", 400},

    {"GET /readyz/" CLOSE "\r\n", 500, WARM_FAILED},
    {"GET /readyz?exclude=ping2&exclude" CLOSE "\r\n", 500, WARM_FAILED},
    {"GET /readyz?exclude=other&exclude=warm" CLOSE "\r\n", 200, "ok"},
    {"GET /readyz?verbose&exclude=warm" CLOSE "\r\n", 200,
     "[+]ping ok\n[+]warm excluded: ok\nreadyz check passed\n"},
    {"GET /readyz/ping" CLOSE "\r\n", 200, "ok"},
    {"GET /readyz/warm" CLOSE "\r\n", 500},
    {"GET /readyz/other" CLOSE "\r\n", 404},
};

START_TEST(requests_get_their_replies)
{
    start_patient();
    assert_reply(hear_out(dial(exchanges[_i].request)), exchanges[_i].status, exchanges[_i].body);
    stop();
}
END_TEST

START_TEST(a_probe_asks_its_checks_each_time)
{
    start_patient();
    assert_reply(hear_out(dial("GET /readyz" CLOSE "\r\n")), 500, WARM_FAILED);
    is_warm = true;
    assert_reply(hear_out(dial("GET /readyz" CLOSE "\r\n")), 200, "ok");
    stop();
}
END_TEST

START_TEST(a_refused_method_names_the_others)
{
    start_patient();
    const char *reply = hear_out(dial("DELETE /echo" KEEP "\r\n"));
    assert_contains(reply, "\r\nAllow: GET, POST\r\n");
    stop();
}
END_TEST

START_TEST(a_body_of_unknown_length_may_reach_the_limit_but_not_pass_it)
{
    start_patient();
    cor_auto_free char *body = filler_new(BODY_LIMIT + _i);
    cor_auto_free char *request =
        cor_format("POST /echo" CLOSE "Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n",
                   BODY_LIMIT + _i, body);
    assert_reply(hear_out(dial(request)), _i ? 413 : 200, NULL);
    ck_assert(_i || strstr(received.data, body));
    stop();
}
END_TEST

START_TEST(long_headers_are_refused)
{
    start_patient();
    cor_auto_free char *filler = filler_new(33 << 10);
    cor_auto_free char *header = cor_format("GET /echo" CLOSE "A: %s\r\n\r\n", filler);
    cor_auto_free char *target = cor_format("GET /%s" CLOSE "\r\n", filler);
    cor_auto_free char *token = cor_format("GET /echo" CLOSE "A: %.12000s\r\n\r\n", filler);
    assert_reply(hear_out(dial(header)), 431, NULL);
    assert_reply(hear_out(dial(target)), 414, NULL);
    assert_reply(hear_out(dial(token)), 200, "got<>");
    stop();
}
END_TEST

static const char *const beginnings[] = {
    "GET /",
    "GET /echo" KEEP "A: ",
    "POST /echo" KEEP "Content-Length: 1000000\r\n\r\n",
    "GET /echo" KEEP "\r\nGET /echo" KEEP "A: ",
};

START_TEST(a_trickle_is_cut_off)
{
    start((struct cor_http_limits){4, SHORT_MS, LONG_MS});
    int client = dial(beginnings[_i]);
    for (; is_open(client); run_for(SHORT_MS / 10))
        say(client, "x");
    close(client);
    stop();
}
END_TEST

START_TEST(silence_is_cut_off)
{
    start((struct cor_http_limits){4, SHORT_MS, LONG_MS});
    ck_assert_str_eq(hear_out(dial("")), "");
    stop();
}
END_TEST

START_TEST(a_connection_is_kept_until_it_idles)
{
    start((struct cor_http_limits){4, LONG_MS, AMPLE_MS});
    const char *replies = hear_out(dial("GET /echo" KEEP "\r\nGET /readyz/ping" KEEP "\r\n"));
    assert_contains(replies, "got<>HTTP/1.1 200 ");
    stop();
}
END_TEST

START_TEST(a_reply_that_is_not_taken_is_dropped)
{
    start((struct cor_http_limits){4, AMPLE_MS, LONG_MS});
    int client = dial_and_be_held();
    cor_auto_free char *body = filler_new(32 << 20); /* more than the kernel will buffer */
    cor_http_respond_text(held, 200, body);
    run_for(AMPLE_MS + SHORT_MS);
    ck_assert_uint_lt(strlen(hear_out(client)), strlen(body));
    stop();
}
END_TEST

START_TEST(a_newcomer_displaces_the_longest_silence)
{
    start_patient();
    int waiting = dial_and_be_held();
    int silent[] = {dial(""), dial(""), dial("")};
    assert_serves();

    hear_out(silent[0]);
    say(silent[1], "GET /echo" KEEP "\r\n");
    hear(silent[1], "got<>");
    cor_http_respond_text(held, 200, "late");
    assert_reply(hear_out(waiting), 200, "late");
    stop();
}
END_TEST

START_TEST(it_serves_after_a_crowd_has_come_at_once)
{
    start_patient();
    for (int i = 0; i < 50; i++)
        dial_port_of(cor_http_server_address(server));
    assert_serves();
    stop();
}
END_TEST

static void count_turn(uv_check_t *check)
{
    ++*(int *)check->data;
}

static int turns_in(uint64_t delay_ms)
{
    int turns = 0;
    uv_check_t check = {.data = &turns};
    uv_check_init(cor_loop_uv(loop), &check);
    uv_check_start(&check, count_turn);
    run_for(delay_ms);
    uv_close((uv_handle_t *)&check, NULL);
    run_for(0);
    return turns;
}

START_TEST(a_client_waits_while_descriptors_have_run_out)
{
    start_patient();
    int client = dial_port_of(cor_http_server_address(server));
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max});
    say(client, "GET /echo" CLOSE "\r\n");
    ck_assert_int_lt(turns_in(SHORT_MS), 10);
    ck_assert(is_open(client) && received.len == 0);

    setrlimit(RLIMIT_NOFILE, &usual);
    assert_reply(hear_out(client), 200, "got<>");
    stop();
}
END_TEST

START_TEST(a_handler_may_take_longer_than_a_client)
{
    start((struct cor_http_limits){4, AMPLE_MS, LONG_MS});
    int client = dial_and_be_held();
    run_for(AMPLE_MS + SHORT_MS);
    cor_http_respond_text(held, 200, "late");
    assert_reply(hear_out(client), 200, "late");
    stop();
}
END_TEST

START_TEST(a_request_outlives_its_client_and_ends_with_the_server)
{
    start_patient();
    close(dial_and_be_held());
    assert_serves();
    cor_http_respond_text(held, 200, "late");

    int client = dial_and_be_held();
    stop();
    ck_assert(!is_open(client));
}
END_TEST

static const struct {
    const char *address;
    const char *problem;
} bad_addresses[] = {
    {"8080", "it has no port"},        {"127.0.0.1", "it has no port"},
    {"127.0.0.1:", "from 0 to 65535"}, {":65536", "from 0 to 65535"},
    {":-1", "from 0 to 65535"},        {":http", "from 0 to 65535"},
    {"::1:80", "'[::1]:8080'"},        {"[::1]", "'[::1]:8080'"},
    {"[:80", "'[::1]:8080'"},          {"http://127.0.0.1:80", "HOST:PORT"},
};

START_TEST(a_malformed_address_is_explained)
{
    struct cor_error err;
    ck_assert_int_eq(cor_listen(bad_addresses[_i].address, &err), -1);
    ck_assert_int_eq(err.code, COR_E_INVALID);
    assert_contains(err.message, bad_addresses[_i].address);
    assert_contains(err.message, bad_addresses[_i].problem);
}
END_TEST

static const char *const addresses[] = {"127.0.0.1:0", "[127.0.0.1]:0", "localhost:0", ":0"};

START_TEST(an_address_is_reached_over_ipv4_and_cannot_be_had_twice)
{
    struct cor_error err;
    int listener = cor_listen(addresses[_i], &err);
    ck_assert_msg(listener >= 0, "%s", err.message);
    cor_auto_free char *bound = cor_listener_address_new(listener);
    close(dial_port_of(bound));

    ck_assert_int_eq(cor_listen(bound, &err), -1);
    ck_assert_int_eq(err.code, COR_E_IO);
    assert_contains(err.message, strerror(EADDRINUSE));
    close(listener);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, requests_get_their_replies, exchanges);
    tcase_add_test(tests, a_probe_asks_its_checks_each_time);
    tcase_add_test(tests, a_refused_method_names_the_others);
    tcase_add_loop_test(tests, a_body_of_unknown_length_may_reach_the_limit_but_not_pass_it, 0, 2);
    tcase_add_test(tests, long_headers_are_refused);
    add_table_test(tests, a_trickle_is_cut_off, beginnings);
    tcase_add_test(tests, silence_is_cut_off);
    tcase_add_test(tests, a_connection_is_kept_until_it_idles);
    tcase_add_test(tests, a_reply_that_is_not_taken_is_dropped);
    tcase_add_test(tests, a_newcomer_displaces_the_longest_silence);
    tcase_add_test(tests, it_serves_after_a_crowd_has_come_at_once);
    tcase_add_test(tests, a_client_waits_while_descriptors_have_run_out);
    tcase_add_test(tests, a_handler_may_take_longer_than_a_client);
    tcase_add_test(tests, a_request_outlives_its_client_and_ends_with_the_server);
    add_table_test(tests, a_malformed_address_is_explained, bad_addresses);
    add_table_test(tests, an_address_is_reached_over_ipv4_and_cannot_be_had_twice, addresses);
}
