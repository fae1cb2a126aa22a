#include "client/client.h"
#include "support/script.h"
#include "support/test.h"

static struct cor_loop *loop;
static struct script script;
static struct cor_client *client;
static size_t done;
static enum cor_code last_code;

static void set_up(void)
{
    loop = cor_loop_simulated_new(1, 0);
    script_init(&script);
    client = cor_client_new(loop, &script.transport);
    done = 0;
}

static void tear_down(void)
{
    cor_client_free(client);
    script_release(&script);
    cor_loop_free(loop);
}

static void on_done(void *arg, const struct cor_response *response)
{
    (void)arg;
    done++;
    last_code = response->error.code;
}

static struct cor_call *send(const char *method, const char *target)
{
    struct cor_request request = {.method = method, .target = target, .on_done = on_done};
    return cor_client_send(client, &request);
}

static void assert_resent_after(uint64_t delay_ms)
{
    cor_loop_advance(loop, delay_ms - 1);
    ck_assert_uint_eq(script.pending.len, 0);
    cor_loop_advance(loop, 1);
    ck_assert_uint_eq(script.pending.len, 1);
}

static const struct {
    const char *method;
    struct reply reply;
    bool is_watch;
    enum cor_code code;
} finals[] = {
    {"GET", {.status = 200, .retry_after_ms = 1000}, false, COR_OK},
    {"GET", {.status = 304}, false, COR_OK},
    {"GET", {.status = 0}, false, COR_E_UNAVAILABLE},
    {"GET", {.status = 401}, false, COR_E_UNAUTHORIZED},
    {"GET", {.status = 403, .retry_after_ms = 1000}, false, COR_E_FORBIDDEN},
    {"GET", {.status = 429}, true, COR_E_THROTTLED},
    {"GET", {.status = 503}, false, COR_E_UNAVAILABLE},
    {"POST", {.status = 504, .retry_after_ms = 1000}, false, COR_E_UNAVAILABLE},
};

START_TEST(a_final_reply_reaches_the_caller_with_its_meaning)
{
    struct cor_request request = {finals[_i].method, "/a", .is_watch = finals[_i].is_watch,
                                  .on_done = on_done};
    cor_client_send(client, &request);
    cor_auto_free char *line = cor_format("%s /a", request.method);
    script_reply(&script, line, finals[_i].reply);
    ck_assert_uint_eq(done, 1);
    ck_assert_int_eq(last_code, finals[_i].code);
}

static const struct {
    struct reply reply;
    uint64_t pause_ms;
} pauses[] = {
    {{.status = 429}, 1000},
    {{.status = 429, .retry_after_ms = 7000}, 7000},
    {{.status = 503, .retry_after_ms = 3600000}, 60000},
};

START_TEST(a_request_is_resent_ten_times_after_the_pause_asked_for)
{
    send("PATCH", "/a");
    for (int i = 0; i < 10; i++) {
        script_reply(&script, "PATCH /a", pauses[_i].reply);
        assert_resent_after(pauses[_i].pause_ms);
    }
    ck_assert_uint_eq(done, 0);
    script_reply(&script, "PATCH /a", pauses[_i].reply);
    ck_assert_uint_eq(done, 1);
}

START_TEST(a_resend_carries_a_copy_of_the_target_and_the_body)
{
    char text[] = "/a";
    struct cor_request request = {"POST", text, .body = text, .body_len = 2, .on_done = on_done};
    cor_client_send(client, &request);
    text[1] = 'b';
    script_answer(&script, "POST /a", .status = 429);
    assert_resent_after(1000);
    ck_assert_mem_eq(script_find(&script, "POST /a")->body, "/a", 2);
    script_answer(&script, "POST /a", .status = 201);
}

START_TEST(every_call_sent_with_old_credentials_is_resent_once)
{
    send("GET", "/a");
    send("GET", "/b");
    script.has_new_credentials = true;
    script_answer(&script, "GET /a", .status = 401);
    script_answer(&script, "GET /b", .status = 401);
    cor_loop_advance(loop, 0);
    ck_assert_uint_eq(done, 0);

    script_answer(&script, "GET /a", .status = 200);
    script_answer(&script, "GET /b", .status = 401);
    ck_assert_uint_eq(done, 2);
    ck_assert_int_eq(last_code, COR_E_UNAUTHORIZED);
}

START_TEST(writes_past_sixteen_wait_in_order_and_hold_up_no_read)
{
    struct cor_call *busy[16];
    for (size_t i = 0; i < COR_COUNT(busy); i++)
        busy[i] = send("PUT", "/busy");
    struct cor_call *withdrawn = send("PUT", "/withdrawn");
    send("PUT", "/first");
    send("PUT", "/second");
    send("GET", "/read");
    script_answer(&script, "GET /read", .status = 200);
    ck_assert_uint_eq(cor_client_writes_in_flight(client), 16);

    cor_call_cancel(withdrawn);
    cor_call_cancel(busy[0]);
    script_answer(&script, "PUT /first", .status = 200);
    script_answer(&script, "PUT /second", .status = 200);
    for (size_t i = 1; i < COR_COUNT(busy); i++)
        cor_call_cancel(busy[i]);
    ck_assert_uint_eq(done, 3);
    ck_assert_uint_eq(cor_client_writes_in_flight(client), 0);
}

static bool collect(void *text, const char *data, size_t len)
{
    cor_buf_add(text, data, len);
    return true;
}

START_TEST(streams_never_wait)
{
    cor_auto_buf text = {0};
    struct cor_request request = {"GET", "/s", .on_data = collect, .on_done = on_done,
                                  .arg = &text};
    for (int i = 0; i < 20; i++)
        cor_client_send(client, &request);
    ck_assert_uint_eq(script.pending.len, 20);
    while (script.pending.len > 0)
        script_answer(&script, "GET /s", .status = 200, .body = "x");
    ck_assert_uint_eq(text.len, 20);
}

START_TEST(held_writes_stay_unsent)
{
    struct cor_call *throttled = send("PUT", "/throttled");
    send("PUT", "/sent");
    script_answer(&script, "PUT /throttled", .status = 429);
    cor_client_hold_writes(client);
    struct cor_call *later = send("PUT", "/later");
    cor_loop_advance(loop, 5000);
    ck_assert_uint_eq(cor_client_writes_in_flight(client), 1);

    script_answer(&script, "PUT /sent", .status = 200);
    ck_assert_uint_eq(script.pending.len, 0);
    cor_call_cancel(throttled);
    cor_call_cancel(later);
}

START_TEST(a_call_cancelled_in_its_pause_is_not_resent)
{
    struct cor_call *call = send("GET", "/a");
    script_answer(&script, "GET /a", .status = 429);
    cor_call_cancel(call);
    cor_loop_advance(loop, 5000);
    ck_assert_uint_eq(script.pending.len + done, 0);
}

static bool read_flag(void *flag)
{
    return *(bool *)flag;
}

START_TEST(a_guard_stops_resends_and_bodies_but_no_read)
{
    bool may_write = true;
    cor_client_guard_writes(client, read_flag, &may_write);
    send("PUT", "/throttled");
    script_answer(&script, "PUT /throttled", .status = 429);
    struct cor_call *connecting = send("PUT", "/connecting");
    const struct cor_request *request = script_find(&script, "PUT /connecting");
    ck_assert(request->may_send(request->arg));

    may_write = false;
    cor_loop_advance(loop, 5000);
    ck_assert_uint_eq(script.pending.len, 1);
    ck_assert_uint_eq(done, 1);
    ck_assert(!request->may_send(request->arg));
    send("GET", "/read");
    script_answer(&script, "GET /read", .status = 200);
    cor_call_cancel(connecting);
}

START_TEST(withdrawn_writes_stay_unsent_after_writes_are_resumed)
{
    send("PUT", "/throttled");
    script_answer(&script, "PUT /throttled", .status = 429);
    for (int i = 0; i < 16; i++)
        send("PUT", "/in-flight");
    send("PUT", "/waiting");
    cor_client_withdraw_writes(client);
    send("PUT", "/later");
    cor_client_resume_writes(client);

    cor_loop_advance(loop, 0);
    ck_assert_uint_eq(done, 3);
    ck_assert_int_eq(last_code, COR_E_CONFLICT);
    for (int i = 0; i < 16; i++) {
        const struct cor_request *request = script_find(&script, "PUT /in-flight");
        ck_assert(!request->may_send(request->arg));
        script_answer(&script, "PUT /in-flight", .status = 429);
    }
    cor_loop_advance(loop, 60000);
    ck_assert_uint_eq(script.pending.len, 0);

    send("PUT", "/next-term");
    script_answer(&script, "PUT /next-term", .status = 409);
}

START_TEST(a_write_withdrawn_after_a_5xx_counts_as_unanswered)
{
    send("PUT", "/a");
    script_answer(&script, "PUT /a", .status = 504, .retry_after_ms = 1000);
    cor_client_withdraw_writes(client);
    cor_loop_advance(loop, 0);
    ck_assert_int_eq(last_code, COR_E_UNAVAILABLE);
}

START_TEST(an_urgent_write_is_neither_held_nor_resent)
{
    cor_client_hold_writes(client);
    cor_client_send(client,
                    &(struct cor_request){"PUT", "/a", .is_urgent = true, .on_done = on_done});
    script_answer(&script, "PUT /a", .status = 429);
    ck_assert_int_eq(last_code, COR_E_THROTTLED);
}

START_TEST(an_unanswered_write_may_land_for_a_minute)
{
    send("PUT", "/refused");
    ck_assert(cor_client_has_unanswered_writes(client));
    script_answer(&script, "PUT /refused", .status = 409);
    ck_assert(!cor_client_has_unanswered_writes(client));

    send("PUT", "/lost");
    script_answer(&script, "PUT /lost", .status = 0);
    cor_loop_advance(loop, 59999);
    ck_assert(cor_client_has_unanswered_writes(client));
    cor_loop_advance(loop, 1);
    ck_assert(!cor_client_has_unanswered_writes(client));
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_table_test(tests, a_final_reply_reaches_the_caller_with_its_meaning, finals);
    add_table_test(tests, a_request_is_resent_ten_times_after_the_pause_asked_for, pauses);
    tcase_add_test(tests, a_resend_carries_a_copy_of_the_target_and_the_body);
    tcase_add_test(tests, every_call_sent_with_old_credentials_is_resent_once);
    tcase_add_test(tests, writes_past_sixteen_wait_in_order_and_hold_up_no_read);
    tcase_add_test(tests, streams_never_wait);
    tcase_add_test(tests, held_writes_stay_unsent);
    tcase_add_test(tests, a_call_cancelled_in_its_pause_is_not_resent);
    tcase_add_test(tests, a_guard_stops_resends_and_bodies_but_no_read);
    tcase_add_test(tests, withdrawn_writes_stay_unsent_after_writes_are_resumed);
    tcase_add_test(tests, a_write_withdrawn_after_a_5xx_counts_as_unanswered);
    tcase_add_test(tests, an_urgent_write_is_neither_held_nor_resent);
    tcase_add_test(tests, an_unanswered_write_may_land_for_a_minute);
}
