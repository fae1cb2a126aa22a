#include "base/log.h"
#include "leaderelection/elector.h"
#include "support/script.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

#define LEASES "/apis/coordination.k8s.io/v1/namespaces/n/leases"
#define GET "GET " LEASES "/l"
#define PUT "PUT " LEASES "/l?fieldManager=coracle"
#define POST "POST " LEASES "?fieldManager=coracle"

#define LEASE(spec)                                                                                \
    "{'metadata':{'uid':'u','resourceVersion':'7','labels':{'a':'b'}},'spec':{" spec "}}"
#define THEIRS(time)                                                                               \
    LEASE("'holderIdentity':'them','leaseDurationSeconds':30,'leaseTransitions':4,"                \
          "'renewTime':'" time "'")

static struct cor_loop *loop;
static struct script script;
static struct cor_client *client;
static struct cor_elector *elector;
static struct cor_buf news;
static char *stored; /* our last accepted claim */
static int version;

static void on_won(void *arg)
{
    cor_buf_add_str(arg, "won;");
}

static void on_lost(void *arg, const char *why)
{
    cor_buf_printf(arg, "lost: %s;", why);
}

static void on_resigned(void *arg)
{
    cor_buf_add_str(arg, "resigned;");
}

static void ignore(void *arg, const struct cor_response *response)
{
    (void)arg, (void)response;
}

static void start_elector(bool stands_by_on_loss)
{
    struct cor_election election = {{"n", "l"}, 15000,   10000, 2000,
                                    on_won,     on_lost, &news, stands_by_on_loss};
    cor_elector_free(cor_take(&elector));
    elector = cor_elector_new(loop, client, &election, &(struct cor_error){0});
    cor_loop_advance(loop, 0);
}

static void set_up(void)
{
    loop = cor_loop_simulated_new(1, 0);
    script_init(&script);
    client = cor_client_new(loop, &script.transport);
    version = 7;
    start_elector(false);
}

static void tear_down(void)
{
    cor_elector_free(cor_take(&elector));
    cor_client_free(client);
    script_release(&script);
    cor_loop_free(loop);
    cor_buf_release(&news);
    free(cor_take(&stored));
}

static json_t *body_new(const char *line)
{
    return json_of(script_find(&script, line)->body);
}

static void accept_write(const char *line)
{
    json_auto_t *lease = body_new(line);
    cor_auto_free char *next = cor_format("%d", ++version);
    cor_set_str(lease, next, "metadata", "resourceVersion");
    cor_set_str(lease, "u", "metadata", "uid");
    struct cor_buf text = {0};
    cor_json_write(&text, lease);
    free(stored);
    stored = cor_buf_take(&text);
    script_answer(&script, line, .status = 200, .body = stored);
}

static void win(void)
{
    script_answer(&script, GET, .status = 404);
    accept_write(POST);
    ck_assert_str_eq(cor_buf_str(&news), "won;");
    cor_buf_truncate(&news, 0);
}

static const struct cor_request *next_request(void)
{
    while (script.pending.len == 0)
        ck_assert(cor_loop_step(loop, 2400));
    return script.pending.items[0];
}

/* Answers every read alike, and returns how long it took for a claim to follow. */
static uint64_t wait_for_claim(struct reply reply)
{
    uint64_t start_ms = cor_loop_now_ms(loop);
    while (cor_str_equal(next_request()->method, "GET"))
        script_reply(&script, GET, reply);
    return cor_loop_now_ms(loop) - start_ms;
}

START_TEST(a_missing_lease_is_created_and_then_renewed_without_a_read)
{
    win();
    json_auto_t *created = json_of(stored);
    ck_assert_int_eq(cor_get_int(created, -1, "spec", "leaseTransitions"), 0);
    ck_assert_int_eq(cor_get_int(created, -1, "spec", "leaseDurationSeconds"), 15);

    cor_loop_advance(loop, 2000);
    ck_assert(script_find(&script, PUT)->is_urgent);
    ck_assert_uint_eq(script_find(&script, PUT)->timeout_ms, 5000);
    json_auto_t *renewed = body_new(PUT);
    cor_set_str(created, "1970-01-01T00:00:02.000000Z", "spec", "renewTime");
    ck_assert(cor_equal(renewed, created));
}

START_TEST(a_renewal_needs_only_the_metadata_back_and_clears_the_managed_fields)
{
    script_answer(&script, GET, .status = 404);
    json_auto_t *created = body_new(POST);
    assert_contains(script_find(&script, POST)->accept, "as=PartialObjectMetadata");
    script_answer(&script, POST, .status = 201,
                  .body = "{'kind':'PartialObjectMetadata','apiVersion':'meta.k8s.io/v1',"
                          "'metadata':{'name':'l','namespace':'n','uid':'u','resourceVersion':'1',"
                          "'creationTimestamp':'x','managedFields':[{'manager':'coracle'}]}}");

    cor_loop_advance(loop, 2000);
    json_auto_t *renewed = body_new(PUT);
    cor_set_str(created, "1970-01-01T00:00:02.000000Z", "spec", "renewTime");
    ck_assert(cor_equal(cor_get(renewed, "spec"), cor_get(created, "spec")));
    cor_unset(renewed, "spec");
    assert_json(renewed,
                "{'metadata':{'name':'l','uid':'u','resourceVersion':'1','managedFields':[{}]}}");
}

START_TEST(a_cached_lease_handed_back_renews_nothing)
{
    win();
    for (int i = 0; i < 100 && cor_elector_leads(elector); i++) {
        if (script.pending.len == 0)
            cor_loop_advance(loop, 2000);
        else
            script_answer(&script, next_request()->body ? PUT : GET, .status = 200, .body = stored);
    }
    ck_assert_str_eq(cor_buf_str(&news), "lost: the Lease was not renewed in time;");
    ck_assert_uint_eq(cor_loop_now_ms(loop), 10000);
}

START_TEST(a_lease_is_taken_after_its_own_duration_by_our_clock)
{
    script_answer(&script, GET, .status = 200, .body = THEIRS("1960-01-01T00:00:00.000000Z"));
    next_request();
    struct reply renewed = {200, THEIRS("1960-01-01T00:00:02.000000Z")};
    ck_assert_uint_eq(wait_for_claim(renewed), 30000);

    json_auto_t *claim = body_new(PUT);
    assert_json(cor_get(claim, "metadata"), "{'uid':'u','resourceVersion':'7','labels':{'a':'b'}}");
    ck_assert_int_eq(cor_get_int(claim, 0, "spec", "leaseTransitions"), 5);
    ck_assert(
        cor_equal(cor_get(claim, "spec", "acquireTime"), cor_get(claim, "spec", "renewTime")));
    ck_assert(!cor_elector_leads(elector));
    accept_write(PUT);
    ck_assert(cor_elector_leads(elector));
}

START_TEST(a_vacant_lease_is_taken_at_once)
{
    script_answer(&script, GET, .status = 200, .body = THEIRS("x"));
    next_request();
    ck_assert_uint_eq(wait_for_claim((struct reply){200, LEASE("'leaseDurationSeconds':9")}), 0);
}

START_TEST(the_holder_of_a_deleted_lease_gets_time_to_notice)
{
    script_answer(&script, GET, .status = 200, .body = THEIRS("x"));
    next_request();
    ck_assert_uint_eq(wait_for_claim((struct reply){404}), 30000);
    script_find(&script, POST);
}

START_TEST(a_leader_creates_its_deleted_lease_again)
{
    win();
    cor_loop_advance(loop, 2000);
    script_answer(&script, PUT, .status = 409);
    script_answer(&script, GET, .status = 404);
    accept_write(POST);
    ck_assert(cor_elector_leads(elector));
    ck_assert_uint_eq(news.len, 0);
}

START_TEST(a_claim_whose_reply_was_lost_is_recognised)
{
    script_answer(&script, GET, .status = 404);
    json_auto_t *claim = body_new(POST);
    script_answer(&script, POST, .status = 0);
    cor_set_str(claim, "1", "metadata", "resourceVersion");
    cor_auto_buf text = {0};
    cor_json_write(&text, claim);
    ck_assert_uint_le(wait_for_claim((struct reply){200, text.data}), 2400);
    accept_write(PUT);
    assert_contains(stored, "\"leaseTransitions\":0");
    ck_assert(cor_elector_leads(elector));
}

START_TEST(another_holder_ends_the_leadership)
{
    win();
    cor_loop_advance(loop, 2000);
    script_answer(&script, PUT, .status = 409);
    script_answer(&script, GET, .status = 200, .body = THEIRS("x"));
    ck_assert_str_eq(news.data, "lost: the Lease has another holder;");
    cor_loop_advance(loop, 60000);
    ck_assert_uint_eq(script.pending.len, 0);
}

START_TEST(the_deadline_counts_from_when_the_renewal_was_sent)
{
    win();
    cor_loop_advance(loop, 2000 + 4000);
    accept_write(PUT);
    cor_loop_advance(loop, 6000 - 1);
    ck_assert(cor_elector_leads(elector));

    cor_loop_advance(loop, 1);
    ck_assert_str_eq(news.data, "lost: the Lease was not renewed in time;");
    struct cor_call *write = cor_client_send(client, &(struct cor_request){"PUT", "/a"});
    ck_assert_uint_eq(script.pending.len, 0);
    cor_call_cancel(write);
}

/* Answers the next read, and returns whether that brought a warning. */
static bool warns_of(struct reply reply)
{
    cor_auto_free char *text = NULL;
    size_t len;
    FILE *real = stderr;
    next_request();
    stderr = open_memstream(&text, &len);
    cor_log_configure(COR_LOG_WARN, COR_LOG_TEXT);
    script_reply(&script, GET, reply);
    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    fclose(stderr);
    stderr = real;
    return strstr(text, "cannot use the Lease");
}

START_TEST(a_standby_logs_each_outage_once)
{
    ck_assert(warns_of((struct reply){503}));
    ck_assert(!warns_of((struct reply){503}));
    ck_assert(!warns_of((struct reply){200, THEIRS("x")}));
    ck_assert(warns_of((struct reply){503}));
}

START_TEST(a_release_that_cannot_read_the_lease_says_so)
{
    win();
    cor_elector_resign(elector, on_resigned);
    ck_assert(warns_of((struct reply){503}));
    ck_assert_str_eq(news.data, "resigned;");
}

START_TEST(resigning_vacates_the_lease_despite_a_renewal_in_flight)
{
    win();
    cor_loop_advance(loop, 2000);
    cor_elector_resign(elector, on_resigned);
    script_answer(&script, GET, .status = 200, .body = stored);
    script_answer(&script, PUT, .status = 409);
    script_answer(&script, GET, .status = 200, .body = stored);

    json_auto_t *vacant = body_new(PUT);
    assert_json(cor_get(vacant, "spec"),
                "{'holderIdentity':'','leaseDurationSeconds':1,'leaseTransitions':0,"
                "'acquireTime':'1970-01-01T00:00:02.000000Z',"
                "'renewTime':'1970-01-01T00:00:02.000000Z'}");
    accept_write(PUT);
    ck_assert_str_eq(news.data, "resigned;");
}

START_TEST(resigning_leaves_a_successor_alone)
{
    win();
    cor_elector_resign(elector, on_resigned);
    script_answer(&script, GET, .status = 200, .body = THEIRS("x"));
    ck_assert_uint_eq(script.pending.len, 0);
    ck_assert_str_eq(news.data, "resigned;");
}

START_TEST(a_write_that_may_still_land_keeps_the_lease_held)
{
    win();
    cor_client_send(client, &(struct cor_request){"PUT", "/a", .on_done = ignore});
    script_answer(&script, "PUT /a", .status = 0);
    cor_elector_resign(elector, on_resigned);
    ck_assert_uint_eq(script.pending.len, 0);
    cor_loop_advance(loop, 0);
    ck_assert_str_eq(news.data, "resigned;");
}

static void lose_in_an_outage(void)
{
    while (cor_elector_leads(elector))
        ck_assert(cor_loop_step(loop, 10000));
    ck_assert_str_eq(news.data, "lost: the Lease was not renewed in time;");
    cor_buf_truncate(&news, 0);
    next_request();
}

START_TEST(a_lost_lease_that_still_names_us_is_regained_at_once)
{
    start_elector(true);
    win();
    lose_in_an_outage();
    script_answer(&script, GET, .status = 0);

    ck_assert_uint_le(wait_for_claim((struct reply){200, stored}), 2400);
    accept_write(PUT);
    ck_assert_str_eq(news.data, "won;");
    ck_assert_uint_eq(cor_elector_losses(elector), 1);
}

START_TEST(a_deposed_leader_waits_out_its_successor)
{
    start_elector(true);
    win();
    cor_loop_advance(loop, 2000);
    script_answer(&script, PUT, .status = 409);
    ck_assert_uint_eq(wait_for_claim((struct reply){200, THEIRS("x")}), 30000);
    accept_write(PUT);
    ck_assert_str_eq(news.data, "lost: the Lease has another holder;won;");
}

START_TEST(a_lease_deleted_after_we_lost_it_may_have_had_another_holder)
{
    start_elector(true);
    win();
    lose_in_an_outage();
    ck_assert_uint_eq(wait_for_claim((struct reply){404}), 15000);
}

START_TEST(a_write_of_an_earlier_term_keeps_the_lease_held)
{
    start_elector(true);
    win();
    cor_client_send(client, &(struct cor_request){"PUT", "/a", .on_done = ignore});
    script_answer(&script, "PUT /a", .status = 0);
    lose_in_an_outage();
    script_answer(&script, GET, .status = 200, .body = stored);
    accept_write(PUT);

    cor_elector_resign(elector, on_resigned);
    ck_assert_uint_eq(script.pending.len, 0);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_missing_lease_is_created_and_then_renewed_without_a_read);
    tcase_add_test(tests, a_renewal_needs_only_the_metadata_back_and_clears_the_managed_fields);
    tcase_add_test(tests, a_cached_lease_handed_back_renews_nothing);
    tcase_add_test(tests, a_lease_is_taken_after_its_own_duration_by_our_clock);
    tcase_add_test(tests, a_vacant_lease_is_taken_at_once);
    tcase_add_test(tests, the_holder_of_a_deleted_lease_gets_time_to_notice);
    tcase_add_test(tests, a_leader_creates_its_deleted_lease_again);
    tcase_add_test(tests, a_claim_whose_reply_was_lost_is_recognised);
    tcase_add_test(tests, another_holder_ends_the_leadership);
    tcase_add_test(tests, the_deadline_counts_from_when_the_renewal_was_sent);
    tcase_add_test(tests, a_standby_logs_each_outage_once);
    tcase_add_test(tests, a_release_that_cannot_read_the_lease_says_so);
    tcase_add_test(tests, resigning_vacates_the_lease_despite_a_renewal_in_flight);
    tcase_add_test(tests, resigning_leaves_a_successor_alone);
    tcase_add_test(tests, a_write_that_may_still_land_keeps_the_lease_held);
    tcase_add_test(tests, a_lost_lease_that_still_names_us_is_regained_at_once);
    tcase_add_test(tests, a_deposed_leader_waits_out_its_successor);
    tcase_add_test(tests, a_lease_deleted_after_we_lost_it_may_have_had_another_holder);
    tcase_add_test(tests, a_write_of_an_earlier_term_keeps_the_lease_held);
}
