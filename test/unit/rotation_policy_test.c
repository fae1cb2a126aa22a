#include "base/text.h"
#include "support/test.h"
#include "webhook/certs.h"
#include "webhook/rotation_policy.h"
#include "webhook/secret.h"

#include <coracle/patch.h>

#include <inttypes.h>
#include <sys/param.h>

#define DAY INT64_C(86400)
#define START INT64_C(1800000000)
#define OUR_SERVICE "{'service':{'namespace':'n','name':'s','port':443}}"

static const struct cor_webhook_client_config by_service = {{"n", "s"}, NULL};
static const struct cor_webhook_client_config by_url = {{"n", "s"}, "127.0.0.1:9443"};

static struct cor_rotation_input world;
static json_t *secret;
static json_t *configuration;

static void configure(const char *client_config)
{
    cor_auto_free char *text = cor_format("{'metadata':{'resourceVersion':'7'},'webhooks':["
                                          "{'name':'other','clientConfig':" OUR_SERVICE "},"
                                          "{'name':'w','clientConfig':%s}]}",
                                          client_config);
    json_decref(configuration);
    configuration = json_of(text);
}

static void set_up(void)
{
    world = (struct cor_rotation_input){&by_service, "w", START, .knows_configuration = true};
    configure(OUR_SERVICE);
}

static void tear_down(void)
{
    json_decref(cor_take(&secret));
    json_decref(cor_take(&configuration));
}

static struct cor_rotation decide(void)
{
    world.secret = secret;
    world.configuration = configuration;
    return cor_rotation_decide(&world);
}

static void pass(int64_t seconds)
{
    world.now += seconds;
    world.configuration_age_s += seconds;
}

static json_t *client_config(void)
{
    return cor_edit(json_array_get(cor_edit(configuration, "webhooks"), 1), "clientConfig");
}

static void issue_at(enum cor_slot slot, const struct cor_webhook_client_config *client_config,
                     int64_t time)
{
    json_auto_t *hosts = cor_webhook_hosts_new(client_config);
    cor_auto_issued issued = {0};
    ck_assert(cor_issue(&issued, hosts, time, &(struct cor_error){0}));
    secret = secret ?: cor_tls_secret_new((struct cor_key){"n", "s-tls"});
    cor_tls_secret_store(secret, slot, &issued, world.now);
}

static void trust(void)
{
    json_auto_t *patch = cor_rotation_trust_patch_new(&world);
    const json_t *change = cor_at(cor_get(patch, "webhooks"), 0);
    cor_set_all(client_config(), cor_get(change, "clientConfig"));
    world.configuration_age_s = 0;
}

/* Does what is due, and returns what that was. */
static enum cor_rotation_action step(void)
{
    enum cor_rotation_action action = decide().action;
    if (action == COR_ROTATION_ISSUE || action == COR_ROTATION_PREPARE)
        issue_at(action == COR_ROTATION_ISSUE ? COR_SLOT_SERVED : COR_SLOT_NEXT,
                 world.client_config, world.now);
    if (action == COR_ROTATION_TRUST)
        trust();
    if (action == COR_ROTATION_PROMOTE)
        cor_tls_secret_promote(secret, world.now);
    return action;
}

static void install(void)
{
    ck_assert_int_eq(step(), COR_ROTATION_ISSUE);
    ck_assert_int_eq(step(), COR_ROTATION_TRUST);
    ck_assert_int_eq(step(), COR_ROTATION_NONE);
}

static char *decoded_new(const char *base64)
{
    cor_auto_buf text = {0};
    ck_assert(cor_buf_add_from_base64(&text, base64, strlen(base64)));
    return cor_buf_take(&text);
}

static void set_entry(const char *name, const char *text)
{
    cor_auto_buf encoded = {0};
    cor_buf_add_base64(&encoded, text, strlen(text));
    cor_set_str(secret, cor_buf_str(&encoded), "data", name);
}

static int count_authorities(void)
{
    cor_auto_free char *pem = cor_tls_secret_authorities_new(secret);
    int count = 0;
    for (const char *at = pem; (at = strstr(at, "BEGIN CERTIFICATE")); at++)
        count++;
    return count;
}

static void assert_a_call_would_succeed(void)
{
    cor_auto_free char *pem = cor_tls_secret_certificate_new(secret, COR_SLOT_SERVED);
    cor_auto_free char *bundle = decoded_new(cor_get_str(client_config(), "caBundle"));
    cor_auto(cor_certs) served = cor_certs_new(pem);
    cor_auto(cor_certs) trusted = cor_certs_new(bundle);
    ck_assert(cor_certs_lead_to(served, trusted) && cor_certs_are_for(served, "s.n.svc"));
    ck_assert(cor_certs_start(served) < world.now && world.now < cor_certs_end(served));
}

/* As long as told, but a week at a time through the quiet months. */
static int64_t sleep_s(struct cor_rotation rotation)
{
    int64_t quiet_s = rotation.expiry - 120 * DAY - 10000 - world.now;
    return MAX(rotation.wait_s, MIN(quiet_s, 7 * DAY));
}

START_TEST(three_years_pass_without_a_gap)
{
    install();
    cor_auto_buf diary = {0};
    while (world.now < START + 3 * 365 * DAY) {
        enum cor_rotation_action action = step();
        assert_a_call_would_succeed();
        if (action == COR_ROTATION_NONE) {
            pass(sleep_s(decide()));
            continue;
        }
        int64_t age_s = world.now - START;
        cor_buf_printf(&diary, "%c%" PRId64 "d%" PRId64 " ", "-IPTM"[action], age_s / DAY,
                       age_s % DAY);
        ck_assert_int_le(count_authorities(), 2);
    }
    /* Prepare, trust and move on: every 245 days, less the hour of backdating. */
    ck_assert_str_eq(diary.data, "P244d82800 T244d82800 M244d83100 "
                                 "P489d79200 T489d79200 M489d79500 "
                                 "P734d75600 T734d75600 M734d75900 "
                                 "P979d72000 T979d72000 M979d72300 ");
}

static void prepare(void)
{
    install();
    pass(250 * DAY);
    ck_assert_int_eq(step(), COR_ROTATION_PREPARE);
}

START_TEST(the_next_pair_waits_until_the_bundle_has_been_out_a_while)
{
    prepare();
    pass(30 * DAY);
    ck_assert_int_eq(decide().action, COR_ROTATION_TRUST);
    trust();
    ck_assert_int_eq(decide().action, COR_ROTATION_NONE);
    ck_assert_int_eq(decide().wait_s, 5);
    pass(5);
    ck_assert_int_eq(step(), COR_ROTATION_PROMOTE);
    ck_assert(!cor_has(secret, "data", "next.crt") && !cor_has(secret, "data", "next.key"));
}

START_TEST(a_configuration_that_cannot_be_read_holds_a_rotation_up)
{
    prepare();
    json_decref(cor_take(&configuration));
    pass(DAY);
    world.knows_configuration = false;
    ck_assert_int_eq(decide().action, COR_ROTATION_NONE);
    world.knows_configuration = true;
    ck_assert_int_eq(decide().action, COR_ROTATION_PROMOTE);
}

START_TEST(a_spoiled_next_pair_is_made_again)
{
    prepare();
    cor_set(secret, cor_get(secret, "data", "tls.key"), "data", "next.key");
    ck_assert_int_eq(step(), COR_ROTATION_TRUST);
    pass(DAY);
    ck_assert_int_eq(step(), COR_ROTATION_PREPARE);
}

START_TEST(a_cluster_that_was_off_until_after_the_expiry_starts_afresh)
{
    prepare();
    pass(400 * DAY);
    ck_assert_str_eq(decide().fault, "the certificate has expired");
    install();
    ck_assert_int_eq(count_authorities(), 1);
    ck_assert_uint_eq(cor_len(cor_get(secret, "data")), 3);
}

static const struct {
    const char *entry;
    const char *replacement; /* another entry, of a pair that has nothing to do with this one */
    const char *fault;
} damages[] = {
    {"tls.crt", NULL, "certificate is unreadable"},
    {"tls.crt", "tls.key", "certificate is unreadable"},
    {"tls.key", NULL, "key is unreadable"},
    {"tls.key", "tls.crt", "key is unreadable"},
    {"tls.key", "tls.key", "is not the certificate's"},
    {"ca.crt", NULL, "no authority"},
    {"ca.crt", "ca.crt", "no authority"},
};

START_TEST(a_damaged_pair_is_replaced)
{
    issue_at(COR_SLOT_SERVED, &by_service, START);
    json_auto_t *other = cor_take(&secret);
    install();
    cor_set(secret, cor_get(other, "data", damages[_i].replacement), "data", damages[_i].entry);

    assert_contains(decide().fault, damages[_i].fault);
    install();
    assert_a_call_would_succeed();
}

START_TEST(a_pair_from_the_future_is_replaced)
{
    issue_at(COR_SLOT_SERVED, &by_service, START + DAY);
    ck_assert_str_eq(decide().fault, "the certificate is not valid yet");
    install();
}

START_TEST(a_pair_that_is_spoiled_again_and_again_leaves_a_small_bundle)
{
    for (int i = 0; i < 12; i++) {
        install();
        set_entry("tls.key", "spoiled");
    }
    ck_assert_int_eq(count_authorities(), 8);
}

START_TEST(a_write_changes_only_our_entries)
{
    secret = json_of("{'metadata':{'labels':{'app.kubernetes.io/managed-by':'coracle','a':'b'}},"
                     "'type':'Opaque','data':{'note':'aGk='}}");
    json_auto_t *before = cor_copy(secret);
    install();
    json_auto_t *change = cor_merge_diff_new(before, secret);
    json_auto_t *entries = cor_sorted_keys_new(cor_get(change, "data"));
    ck_assert_uint_eq(cor_len(change), 1);
    assert_json(entries, "['ca.crt','tls.crt','tls.key']");
}

START_TEST(a_foreign_or_immutable_secret_is_served_and_never_written)
{
    issue_at(COR_SLOT_SERVED, &by_service, START);
    if (_i)
        cor_set_bool(secret, true, "immutable");
    else
        cor_set_label(secret, "app.kubernetes.io/managed-by", "Helm");

    ck_assert_int_eq(step(), COR_ROTATION_TRUST);
    pass(364 * DAY);
    ck_assert_int_eq(decide().action, COR_ROTATION_NONE);
    ck_assert_ptr_null(decide().fault);
    pass(DAY);
    ck_assert_int_eq(decide().action, COR_ROTATION_NONE);
    ck_assert_str_eq(decide().fault, "the certificate has expired");
}

START_TEST(a_foreign_secret_without_its_authority_leaves_the_bundle_alone)
{
    issue_at(COR_SLOT_SERVED, &by_service, START);
    cor_unset(secret, "metadata", "labels");
    cor_unset(secret, "data", "ca.crt");
    ck_assert_ptr_null(decide().fault);
    ck_assert_int_eq(decide().action, COR_ROTATION_NONE);
}

START_TEST(the_patch_sets_one_field_and_leaves_keys_out)
{
    issue_at(COR_SLOT_SERVED, &by_service, START);
    cor_auto_free char *expected =
        cor_format("{'metadata':{'resourceVersion':'7'},"
                   "'webhooks':[{'name':'w','clientConfig':{'caBundle':'%s'}}]}",
                   cor_get_str(secret, "data", "ca.crt"));
    cor_auto_free char *authority = cor_tls_secret_authorities_new(secret);
    cor_auto_free char *key = cor_tls_secret_key_new(secret, COR_SLOT_SERVED);
    cor_auto_free char *both = cor_format("%s%s", key, authority);
    set_entry("ca.crt", both);

    ck_assert_int_eq(decide().action, COR_ROTATION_TRUST);
    json_auto_t *patch = cor_rotation_trust_patch_new(&world);
    assert_json(patch, expected);
}

static const struct {
    const char *url;
    const char *client_config;
    bool is_ours;
} callers[] = {
    {NULL, OUR_SERVICE, true},
    {NULL, "{'service':{'namespace':'m','name':'s'}}", false},
    {NULL, "{'service':{'namespace':'n','name':'t'}}", false},
    {NULL, "{'url':'https://s.n.svc/x'}", false},
    {"127.0.0.1:9443", "{'url':'https://127.0.0.1:9443/x'}", true},
    {"127.0.0.1:944", "{'url':'https://127.0.0.1:9443/x'}", false},
    {"127.0.0.1:9443", OUR_SERVICE, false},
    {"[::1]:9443", "{'url':'https://[::1]:9443/x'}", true},
    {"hook.test:443", "{'url':'https://Hook.test/x'}", true},
};

START_TEST(only_a_webhook_that_calls_us_is_patched)
{
    struct cor_webhook_client_config client_config = {{"n", "s"}, callers[_i].url};
    world.client_config = &client_config;
    configure(callers[_i].client_config);
    ck_assert_int_eq(step(), COR_ROTATION_ISSUE);
    ck_assert_int_eq(step(), callers[_i].is_ours ? COR_ROTATION_TRUST : COR_ROTATION_NONE);
}

START_TEST(a_bundle_that_cert_manager_injects_is_left_alone)
{
    prepare();
    cor_set_annotation(configuration, "cert-manager.io/inject-ca-from", "n/c");
    ck_assert_int_eq(decide().wait_s, 300);
    pass(300);
    ck_assert_int_eq(step(), COR_ROTATION_PROMOTE);
    ck_assert_int_eq(step(), COR_ROTATION_NONE);
}

START_TEST(a_pair_for_another_host_stays_while_the_configuration_calls_that_host)
{
    install();
    world.client_config = &by_url;
    ck_assert_str_eq(decide().fault, "the certificate is for another host");
    ck_assert_int_eq(decide().action, COR_ROTATION_NONE);

    json_decref(cor_take(&configuration));
    world.knows_configuration = false;
    ck_assert_int_eq(decide().action, COR_ROTATION_NONE);

    world.knows_configuration = true;
    configure("{'url':'https://127.0.0.1:9443/x'}");
    install();
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, three_years_pass_without_a_gap);
    tcase_add_test(tests, the_next_pair_waits_until_the_bundle_has_been_out_a_while);
    tcase_add_test(tests, a_configuration_that_cannot_be_read_holds_a_rotation_up);
    tcase_add_test(tests, a_spoiled_next_pair_is_made_again);
    tcase_add_test(tests, a_cluster_that_was_off_until_after_the_expiry_starts_afresh);
    add_table_test(tests, a_damaged_pair_is_replaced, damages);
    tcase_add_test(tests, a_pair_from_the_future_is_replaced);
    tcase_add_test(tests, a_pair_that_is_spoiled_again_and_again_leaves_a_small_bundle);
    tcase_add_test(tests, a_write_changes_only_our_entries);
    tcase_add_loop_test(tests, a_foreign_or_immutable_secret_is_served_and_never_written, 0, 2);
    tcase_add_test(tests, a_foreign_secret_without_its_authority_leaves_the_bundle_alone);
    tcase_add_test(tests, the_patch_sets_one_field_and_leaves_keys_out);
    add_table_test(tests, only_a_webhook_that_calls_us_is_patched, callers);
    tcase_add_test(tests, a_bundle_that_cert_manager_injects_is_left_alone);
    tcase_add_test(tests, a_pair_for_another_host_stays_while_the_configuration_calls_that_host);
}
