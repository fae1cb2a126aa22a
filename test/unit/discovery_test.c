#include "client/discovery.h"
#include "support/script.h"
#include "support/test.h"

#define AGGREGATED(items) "{'kind':'APIGroupDiscoveryList','items':[" items "]}"

static const char core[] = AGGREGATED(
    "{'metadata':{},'versions':[{'version':'v1','resources':["
    "{'resource':'nodes','scope':'Cluster','responseKind':{'group':'','kind':'Node'}}]}]}");

static const char groups[] = AGGREGATED(
    "{'metadata':{'name':'zoo.io'},'versions':[{'version':'v2','freshness':'Stale'},"
    "{'version':'v1','freshness':'Current','resources':["
    "{'resource':'herdedgeese','responseKind':{'kind':'Goose'},'verbs':['create']},"
    "{'resource':'geese','scope':'Namespaced','responseKind':{'kind':'Goose'},'verbs':['list'],"
    " 'subresources':[{'subresource':'scale'},{'subresource':'status'}]},"
    "{'resource':'countedgeese','responseKind':{'kind':'Goose'},'verbs':['get']},"
    "{'resource':'kindless'}]}]}");

static const char legacy_core[] = "{'kind':'APIVersions','versions':['v1']}";
static const char legacy_groups[] = "{'kind':'APIGroupList','groups':[{'name':'zoo.io',"
                                    "'versions':[{'version':'v1'},{'version':'v2'}]}]}";
static const char legacy_zoo[] = "{'kind':'APIResourceList','resources':["
                                 "{'name':'geese/status','kind':'Goose','namespaced':true},"
                                 "{'name':'geese','kind':'Goose','namespaced':true},"
                                 "{'name':'geese/scale','kind':'Scale','namespaced':true}]}";

static const struct cor_resource geese = {"zoo.io", "v1", "geese", true, true};

static struct cor_loop *loop;
static struct script script;
static struct cor_client *client;
static struct cor_discovery *discovery;
static struct cor_resource found;
static size_t refreshes;

static void on_refresh(void *arg, bool has_news)
{
    (void)arg;
    refreshes += has_news;
}

static void set_up(void)
{
    loop = cor_loop_simulated_new(1, 0);
    script_init(&script);
    client = cor_client_new(loop, &script.transport);
    discovery = cor_discovery_new(loop, client, on_refresh, NULL);
    refreshes = 0;
}

static void tear_down(void)
{
    cor_discovery_free(discovery);
    cor_client_free(client);
    script_release(&script);
    cor_loop_free(loop);
}

static enum cor_served find(const char *group, const char *version, const char *kind)
{
    return cor_discovery_find(discovery, group, version, kind, &found);
}

static uint64_t wait_for_round_ms(void)
{
    uint64_t start_ms = cor_loop_now_ms(loop);
    ck_assert(cor_loop_step(loop, UINT32_MAX));
    return cor_loop_now_ms(loop) - start_ms;
}

/* Returns how long the round took to start. */
static uint64_t serve_round(const char *api, const char *apis)
{
    uint64_t waited_ms = wait_for_round_ms();
    script_answer(&script, "GET /api", .status = 200, .body = api, .etag = "one");
    script_answer(&script, "GET /apis", .status = 200, .body = apis, .etag = "two");
    return waited_ms;
}

/* A routine round with aggregated discovery leaves the core group out. */
static uint64_t serve_routine_round(const char *apis)
{
    uint64_t waited_ms = wait_for_round_ms();
    script_answer(&script, "GET /apis", .status = 200, .body = apis, .etag = "two");
    return waited_ms;
}

static void assert_geese_are_served(void)
{
    ck_assert_int_eq(find("zoo.io", "v1", "Goose"), COR_SERVED_YES);
    ck_assert(cor_resource_equal(&found, &geese));
}

START_TEST(aggregated_discovery_tells_served_absent_and_broken_apart)
{
    ck_assert_int_eq(find("zoo.io", "v1", "Goose"), COR_SERVED_UNKNOWN);
    ck_assert_uint_eq(serve_round(core, groups), 0);
    ck_assert_uint_eq(refreshes, 1);

    assert_geese_are_served();
    ck_assert_int_eq(find("", "v1", "Node"), COR_SERVED_YES);
    ck_assert(cor_resource_equal(&found, &(struct cor_resource){"", "v1", "nodes", false, false}));
    ck_assert_int_eq(find("zoo.io", "v1", "Moose"), COR_SERVED_NO);
    ck_assert_int_eq(find("zoo.io", "v3", "Goose"), COR_SERVED_NO);
    ck_assert_int_eq(find("zoo.io", "v2", "Goose"), COR_SERVED_UNKNOWN);

    ck_assert_uint_eq(serve_routine_round(AGGREGATED("")), 30000);
    ck_assert_int_eq(find("zoo.io", "v1", "Goose"), COR_SERVED_NO);
}

START_TEST(an_unchanged_document_is_not_fetched_again)
{
    serve_round(core, groups);
    cor_discovery_refresh(discovery);
    wait_for_round_ms();
    ck_assert_str_eq(script_find(&script, "GET /api")->if_none_match, "one");
    script_answer(&script, "GET /api", .status = 304);
    ck_assert_str_eq(script_find(&script, "GET /apis")->if_none_match, "two");
    script_answer(&script, "GET /apis", .status = 304);
    ck_assert_uint_eq(refreshes, 2);
    assert_geese_are_served();
}

static const struct reply failures[] = {
    {.status = 0},
    {.status = 404},
    {.status = 200, .body = "<html>Please sign in</html>"},
    {.status = 200, .body = "{'kind':'Status','items':[]}"},
    {.status = 200, .body = "{'kind':'APIGroupDiscoveryList'}"},
    {.status = 200, .body = "{'kind':'APIGroupDiscoveryList','items':[{}"},
    {.status = 200, .body = AGGREGATED("{} {}")},
};

START_TEST(a_failure_keeps_what_was_known_and_is_retried_soon)
{
    serve_round(core, groups);
    wait_for_round_ms();
    script_reply(&script, "GET /apis", failures[_i]);

    ck_assert_uint_eq(refreshes, 1);
    assert_geese_are_served();
    uint64_t waited_ms = wait_for_round_ms();
    ck_assert(waited_ms >= 800 && waited_ms < 1600);
}

START_TEST(refreshes_are_five_seconds_apart_and_none_is_lost)
{
    serve_round(core, groups);
    cor_discovery_refresh(discovery);
    ck_assert_uint_eq(wait_for_round_ms(), 0);

    cor_discovery_refresh(discovery);
    script_answer(&script, "GET /api", .status = 304);
    script_answer(&script, "GET /apis", .status = 304);
    ck_assert_uint_eq(serve_round(core, groups), 5000);
    ck_assert_uint_eq(serve_routine_round(groups), 30000);
}

START_TEST(legacy_discovery_asks_only_about_what_was_looked_up)
{
    serve_round(legacy_core, legacy_groups);
    ck_assert_int_eq(find("farm.io", "v1", "Goose"), COR_SERVED_NO);
    ck_assert_int_eq(find("zoo.io", "v1", "Goose"), COR_SERVED_UNKNOWN);

    ck_assert_uint_eq(serve_round(legacy_core, legacy_groups), 0);
    ck_assert_int_eq(find("", "v1", "Node"), COR_SERVED_UNKNOWN);
    script_answer(&script, "GET /apis/zoo.io/v1", .status = 200, .body = legacy_zoo);
    script_answer(&script, "GET /api/v1", .status = 200, .body = "{'resources':[]}");

    ck_assert_uint_eq(refreshes, 2);
    assert_geese_are_served();
    ck_assert_int_eq(find("zoo.io", "v1", "Scale"), COR_SERVED_NO);
    ck_assert_int_eq(find("", "v1", "Node"), COR_SERVED_NO);
}

START_TEST(a_broken_legacy_api_is_unknown_and_spares_the_others)
{
    serve_round(legacy_core, legacy_groups);
    find("zoo.io", "v1", "Goose");
    find("zoo.io", "v2", "Goose");
    serve_round(legacy_core, legacy_groups);
    script_answer(&script, "GET /apis/zoo.io/v1", .status = 200, .body = legacy_zoo);
    script_answer(&script, "GET /apis/zoo.io/v2", .status = 200, .body = legacy_zoo);

    serve_round(legacy_core, legacy_groups);
    script_answer(&script, "GET /apis/zoo.io/v1", .status = 0);
    script_answer(&script, "GET /apis/zoo.io/v2", .status = 503);
    ck_assert_uint_eq(refreshes, 3);
    assert_geese_are_served();
    ck_assert_int_eq(find("zoo.io", "v2", "Goose"), COR_SERVED_UNKNOWN);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, aggregated_discovery_tells_served_absent_and_broken_apart);
    tcase_add_test(tests, an_unchanged_document_is_not_fetched_again);
    add_table_test(tests, a_failure_keeps_what_was_known_and_is_retried_soon, failures);
    tcase_add_test(tests, refreshes_are_five_seconds_apart_and_none_is_lost);
    tcase_add_test(tests, legacy_discovery_asks_only_about_what_was_looked_up);
    tcase_add_test(tests, a_broken_legacy_api_is_unknown_and_spares_the_others);
}
