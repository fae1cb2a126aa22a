#include "base/log.h"
#include "support/script.h"
#include "support/test.h"
#include "webhook/cert_rotator.h"
#include "webhook/secret.h"

#include <stdio.h>
#include <stdlib.h>

#define SECRETS "/api/v1/namespaces/n/secrets"
#define CONFIGURATIONS "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
#define LIST_SECRET "GET " SECRETS "?fieldSelector=metadata.name%3Ds-tls&limit=500"
#define LIST_CONFIGURATION "GET " CONFIGURATIONS "?fieldSelector=metadata.name%3Dc&limit=500"
#define POST "POST " SECRETS "?fieldManager=coracle"
#define PUT "PUT " SECRETS "/s-tls?fieldManager=coracle"
#define PATCH "PATCH " CONFIGURATIONS "/c?fieldManager=coracle"

#define LIST(items) "{'metadata':{'resourceVersion':'1'},'items':[" items "]}"
#define CONFIGURATION                                                                              \
    "{'metadata':{'name':'c','uid':'u','resourceVersion':'1'},"                                    \
    "'webhooks':[{'name':'w','clientConfig':{'service':{'namespace':'n','name':'s'}}}]}"

#define DAY_MS INT64_C(86400000)
#define START 1800000000

static const struct cor_webhook_client_config client_config = {{"n", "s"}};
static struct cor_loop *loop;
static struct script script;
static struct cor_client *client;
static struct cor_cert_rotator *rotator;
static int pairs;
static int version;
static json_t *secret; /* as last stored */

static void on_pair(void *arg, const char *certificate, const char *key)
{
    (void)arg;
    assert_contains(certificate, "BEGIN CERTIFICATE");
    assert_contains(key, "BEGIN PRIVATE KEY");
    pairs++;
}

static void set_up(void)
{
    static const struct cor_webhook webhook = {.configuration = "c", .name = "w"};
    loop = cor_loop_simulated_new(1, START);
    script_init(&script);
    client = cor_client_new(loop, &script.transport);
    rotator = cor_cert_rotator_new(
        &(struct cor_cert_rotator_options){loop, client, "n", &webhook, client_config, on_pair});
    pairs = 0;
    version = 1;
    cor_loop_advance(loop, 0);
}

static void tear_down(void)
{
    cor_cert_rotator_free(rotator);
    cor_client_free(client);
    script_release(&script);
    cor_loop_free(loop);
    json_decref(cor_take(&secret));
}

static void answer(const char *line, int status, const char *body)
{
    script_answer(&script, line, .status = status, .body = body);
    cor_loop_advance(loop, 0);
}

static void lead(void)
{
    cor_cert_rotator_lead(rotator);
    cor_loop_advance(loop, 0);
    answer(LIST_CONFIGURATION, 200, LIST(CONFIGURATION));
    ck_assert_uint_eq(cor_client_writes_in_flight(client), 0);

    json_auto_t *list = json_of(LIST(""));
    if (secret)
        cor_append(list, secret, "items");
    cor_auto_buf text = {0};
    cor_json_write(&text, list);
    answer(LIST_SECRET, 200, text.data);
}

static void start_leading(void)
{
    answer(LIST_SECRET, 200, LIST(""));
    lead();
}

/* Gives `object` the next version, and shows it to the watch of `collection`. Returns its text. */
static char *store(json_t *object, const char *collection)
{
    cor_auto_free char *number = cor_format("%d", ++version);
    cor_set_str(object, number, "metadata", "resourceVersion");
    cor_set_str(object, "u", "metadata", "uid");
    cor_auto_buf text = {0};
    cor_json_write(&text, object);
    cor_auto_free char *event = cor_format("{\"type\":\"MODIFIED\",\"object\":%s}\n", text.data);
    cor_vec_each (const struct cor_request, request, &script.pending) {
        if (request->is_watch && strstr(request->target, collection))
            ck_assert(request->on_data(request->arg, event, strlen(event)));
    }
    return cor_buf_take(&text);
}

static void accept_secret(const char *line)
{
    json_t *written = json_of(script_find(&script, line)->body);
    ck_assert_str_eq(cor_resource_version(written), cor_resource_version(secret));
    json_decref(secret);
    secret = written;
    cor_auto_free char *text = store(secret, SECRETS);
    answer(line, 200, text);
}

static void accept_patch(void)
{
    json_auto_t *patch = json_of(script_find(&script, PATCH)->body);
    json_auto_t *configuration = json_of(CONFIGURATION);
    cor_each_edit (webhook, cor_edit(configuration, "webhooks"))
        cor_set_all(webhook, cor_get(cor_at(cor_get(patch, "webhooks"), 0), "clientConfig"),
                    "clientConfig");
    cor_auto_free char *text = store(configuration, CONFIGURATIONS);
    answer(PATCH, 200, text);
}

static void plant(int64_t issued_at)
{
    json_auto_t *hosts = cor_webhook_hosts_new(&client_config);
    cor_auto_issued issued = {0};
    ck_assert(cor_issue(&issued, hosts, issued_at, &(struct cor_error){0}));
    secret = cor_tls_secret_new((struct cor_key){"n", "s-tls"});
    cor_tls_secret_store(secret, COR_SLOT_SERVED, &issued, START);
    answer(LIST_SECRET, 200, LIST(""));
    free(store(secret, SECRETS));
    cor_loop_advance(loop, 0);
}

static void spoil_secret(void)
{
    cor_unset(secret, "data", "tls.key");
    free(store(secret, SECRETS));
    cor_loop_advance(loop, 0);
}

static uint64_t wait_for_write(void)
{
    uint64_t start_ms = cor_loop_now_ms(loop);
    while (cor_client_writes_in_flight(client) == 0)
        ck_assert(cor_loop_step(loop, DAY_MS));
    return cor_loop_now_ms(loop) - start_ms;
}

START_TEST(a_deposed_leader_gives_up_its_write_and_starts_afresh_in_its_next_term)
{
    start_leading();
    script_find(&script, POST);
    cor_cert_rotator_stand_by(rotator);
    cor_loop_advance(loop, 120000);
    ck_assert_uint_eq(cor_client_writes_in_flight(client), 0);
    ck_assert(cor_cert_rotator_awaits_leader(rotator));

    lead();
    accept_secret(POST);
    ck_assert_int_eq(pairs, 1);
}

START_TEST(a_standby_writes_nothing_and_reads_only_the_secret)
{
    answer(LIST_SECRET, 200, LIST(""));
    cor_loop_advance(loop, DAY_MS);
    ck_assert_uint_eq(script.pending.len, 1);
    ck_assert_uint_eq(cor_client_writes_in_flight(client), 0);
}

START_TEST(a_standby_whose_clock_is_behind_takes_the_pair_once_it_is_valid)
{
    plant(START + COR_CERTIFICATE_BACKDATING_S + 600);
    ck_assert_int_eq(pairs, 0);
    ck_assert(!cor_cert_rotator_awaits_leader(rotator));
    cor_loop_advance(loop, 660000);
    ck_assert_int_eq(pairs, 1);
}

START_TEST(a_standby_awaits_a_leader_only_for_what_a_leader_would_mend)
{
    ck_assert(!cor_cert_rotator_awaits_leader(rotator));
    plant(START - 400 * DAY_MS / 1000);
    ck_assert(cor_cert_rotator_awaits_leader(rotator));

    cor_set_bool(secret, true, "immutable");
    spoil_secret();
    ck_assert(!cor_cert_rotator_awaits_leader(rotator));

    cor_unset(secret, "immutable");
    spoil_secret();
    ck_assert(cor_cert_rotator_awaits_leader(rotator));
    lead();
    ck_assert(!cor_cert_rotator_awaits_leader(rotator));
}

START_TEST(a_secret_that_cannot_be_read_is_not_taken_for_absent)
{
    cor_cert_rotator_lead(rotator);
    cor_loop_advance(loop, 0);
    answer(LIST_SECRET, _i ? 403 : 404, NULL);
    ck_assert_uint_eq(cor_client_writes_in_flight(client), 0);

    cor_loop_advance(loop, 1600);
    answer(LIST_SECRET, 200, LIST(""));
    script_find(&script, POST);
}

START_TEST(the_leader_rotates_by_its_own_timers)
{
    plant(START - 243 * DAY_MS / 1000);
    lead();
    accept_patch();
    ck_assert_int_eq(pairs, 1);

    ck_assert_uint_eq(wait_for_write(), 2 * DAY_MS - 3600000);
    accept_secret(PUT);
    accept_patch();
    ck_assert_int_eq(pairs, 1);

    ck_assert_uint_eq(wait_for_write(), 300000);
    accept_secret(PUT);
    ck_assert_int_eq(pairs, 2);
    ck_assert_uint_eq(cor_client_writes_in_flight(client), 0);
}

START_TEST(the_loser_of_a_race_takes_the_pair_that_was_stored)
{
    start_leading();
    secret = json_of(script_find(&script, POST)->body);
    answer(POST, 409, "{'reason':'AlreadyExists'}");
    ck_assert_int_eq(pairs, 0);

    free(store(secret, SECRETS));
    wait_for_write();
    script_find(&script, PATCH);
    ck_assert_int_eq(pairs, 1);
}

START_TEST(writes_that_are_always_undone_slow_down)
{
    start_leading();
    accept_secret(POST);
    accept_patch();
    uint64_t waited_ms = 0;
    for (int i = 0; i < 12; i++) {
        spoil_secret();
        waited_ms = wait_for_write();
        ck_assert(i > 8 || waited_ms == 0);
        accept_secret(PUT);
        wait_for_write();
        accept_patch();
    }
    ck_assert_uint_eq(waited_ms, 30000);
}

START_TEST(a_refusal_is_retried_and_logged_once_without_the_key_that_it_quotes)
{
    cor_auto_free char *log = NULL;
    size_t len;
    FILE *real = stderr;
    stderr = open_memstream(&log, &len);
    cor_log_configure(COR_LOG_WARN, COR_LOG_TEXT);

    start_leading();
    for (int i = 0; i < 3; i++) {
        json_auto_t *sent = json_of(script_find(&script, POST)->body);
        cor_auto_free char *refusal =
            cor_format("{'message':'denied: %s'}", cor_get_str(sent, "data", "tls.key"));
        answer(POST, 403, refusal);
        ck_assert_uint_ge(wait_for_write(), 800);
    }
    fclose(stderr);
    stderr = real;

    assert_contains(log, "quotes the Secret");
    ck_assert_ptr_null(strstr(log, "denied"));
    ck_assert_ptr_eq(strchr(log, '\n'), log + len - 1);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_deposed_leader_gives_up_its_write_and_starts_afresh_in_its_next_term);
    tcase_add_test(tests, a_standby_writes_nothing_and_reads_only_the_secret);
    tcase_add_test(tests, a_standby_whose_clock_is_behind_takes_the_pair_once_it_is_valid);
    tcase_add_test(tests, a_standby_awaits_a_leader_only_for_what_a_leader_would_mend);
    tcase_add_loop_test(tests, a_secret_that_cannot_be_read_is_not_taken_for_absent, 0, 2);
    tcase_add_test(tests, the_leader_rotates_by_its_own_timers);
    tcase_add_test(tests, the_loser_of_a_race_takes_the_pair_that_was_stored);
    tcase_add_test(tests, writes_that_are_always_undone_slow_down);
    tcase_add_test(tests, a_refusal_is_retried_and_logged_once_without_the_key_that_it_quotes);
}
