#include "cache/informer.h"
#include "support/script.h"
#include "support/test.h"

#define POD(name, version)                                                                         \
    "{'metadata':{'name':'" name "','uid':'u','resourceVersion':'" version "'}}"
#define PAGE(metadata, items) "{'metadata':{" metadata "},'items':[" items "]}"
#define EVENT(type, object) "{'type':'" type "','object':" object "}\n"
#define STATUS(code, more) "{'kind':'Status','code':" #code more "}"

#define LIST "/api/v1/pods?limit=500"
#define CHECK "/api/v1/pods?limit=1"
#define WATCH "/api/v1/pods?watch=true&allowWatchBookmarks=true&resourceVersion="

static struct cor_loop *loop;
static struct script script;
static struct cor_client *client;
static struct cor_fields *fields;
static struct cor_vec indexes;
static struct cor_informer *informer;

static void ignore_change(void *arg, const struct cor_entry *before, const struct cor_entry *after)
{
    (void)arg, (void)before, (void)after;
}

static void ignore_state(void *arg)
{
    (void)arg;
}

static void start(const char *const *only_with)
{
    informer = cor_informer_new(&(struct cor_informer_options){
        .loop = loop,
        .client = client,
        .kind = "Pod",
        .resource = {.version = "v1", .plural = "pods"},
        .ns = "",
        .only_with = only_with,
        .fields = fields,
        .indexes = &indexes,
        .on_change = ignore_change,
        .on_state = ignore_state,
    });
}

static void set_up(void)
{
    loop = cor_loop_simulated_new(1, 0);
    script_init(&script);
    client = cor_client_new(loop, &script.transport);
    fields = cor_fields_new(NULL);
    start(NULL);
}

static void tear_down(void)
{
    cor_informer_free(informer);
    cor_fields_free(fields);
    cor_client_free(client);
    script_release(&script);
    cor_loop_free(loop);
}

/* Waits for the next request, checks it up to a watch's random timeout, and returns the wait. */
static uint64_t expect(const char *target)
{
    uint64_t start_ms = cor_loop_now_ms(loop);
    while (script.pending.len == 0)
        ck_assert_msg(cor_loop_step(loop, 100000), "no request for %s", target);

    const struct cor_request *request = script.pending.items[0];
    cor_auto_free char *asked = cor_str_copy(request->target);
    char *timeout = strstr(asked, "&timeoutSeconds=");
    if (timeout)
        *timeout = '\0';
    ck_assert_str_eq(asked, target);
    assert_contains(request->accept, "as=PartialObjectMetadata");
    return cor_loop_now_ms(loop) - start_ms;
}

static void reply(struct reply with)
{
    const struct cor_request *request = script.pending.items[0];
    cor_auto_free char *line = cor_format("GET %s", request->target);
    script_reply(&script, line, with);
}

static void exchange(const char *target, int status, const char *body)
{
    expect(target);
    reply((struct reply){.status = status, .body = body});
}

static bool has(const char *key)
{
    return cor_store_get(cor_informer_store(informer), key) != NULL;
}

static void sync_one_pod(void)
{
    exchange(LIST, 200, PAGE("'resourceVersion':'10'", POD("a", "3")));
    expect(WATCH "10");
}

START_TEST(a_list_shows_only_after_its_last_page)
{
    exchange(LIST, 200, PAGE("'resourceVersion':'9','continue':'x/y'", POD("a", "3")));
    exchange(LIST "&continue=x%2Fy", 200, PAGE("'resourceVersion':'9','continue':'z'", ));
    ck_assert(!has("a"));
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_STARTING);

    exchange(LIST "&continue=z", 200, PAGE("'resourceVersion':'9','continue':''", POD("b", "12")));
    ck_assert(has("a") && has("b"));
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_SYNCED);
    ck_assert_uint_eq(expect(WATCH "9"), 0);
}
END_TEST

START_TEST(pages_that_keep_expiring_give_way_to_one_reply)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        exchange(LIST, 200, PAGE("'resourceVersion':'9','continue':'x'", POD("a", "3")));
        exchange(LIST "&continue=x", 410, STATUS(410, ",'metadata':{'continue':'trap'}"));
    }
    exchange("/api/v1/pods", 200, PAGE("'resourceVersion':'20'", POD("b", "4")));
    ck_assert(!has("a") && has("b"));
}
END_TEST

static const struct {
    struct reply reply;
    const char *next;
    uint64_t least_wait_ms; /* 0 for none at all */
} endings[] = {
    {{200, EVENT("ADDED", POD("b", "11"))}, WATCH "11", 0},
    {{200, EVENT("BOOKMARK", "{'metadata':{'resourceVersion':'40'}}")}, WATCH "40", 0},
    {{200, ""}, WATCH "10", 800},
    {{410, STATUS(410, )}, LIST, 0},
    {{200, EVENT("ERROR", STATUS(410, ))}, LIST, 0},
    {{504, STATUS(504, ",'message':'Too large resource version'"), 1000}, LIST, 0},
    {{429, STATUS(429, ), 7000}, WATCH "10", 7000},
    {{200, EVENT("ERROR", STATUS(429, ))}, WATCH "10", 800},
    {{429, STATUS(429, ), 86400000}, WATCH "10", 30000},
    {{0}, CHECK, 800},
    {{200, "{'type':'DELETED','object':" POD("a", "11")}, CHECK, 800},
    {{403, STATUS(403, )}, LIST, 800},
    {{500, "oops"}, LIST, 800},
    {{200, EVENT("ERROR", STATUS(500, ))}, LIST, 800},
    {{200, EVENT("SHUFFLED", POD("a", "11"))}, LIST, 800},
    {{200, "not json\n"}, LIST, 800},
};

START_TEST(how_a_watch_ends_decides_what_follows)
{
    sync_one_pod();
    reply(endings[_i].reply);

    uint64_t waited_ms = expect(endings[_i].next);
    ck_assert_uint_ge(waited_ms, endings[_i].least_wait_ms);
    ck_assert_uint_le(waited_ms, 2 * endings[_i].least_wait_ms);
    ck_assert(has("a"));
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_SYNCED);
}
END_TEST

static const struct reply staling_replies[] = {
    {0},
    {200, "{'type':'DELETED','object':" POD("a", "11")},
    {410, STATUS(410, )},
    {502, "bad gateway"},
    {504, STATUS(504, ",'message':'Too large resource version'")},
};

START_TEST(a_watch_that_may_have_missed_changes_leaves_the_cache_stale)
{
    sync_one_pod();
    reply(staling_replies[_i]);
    ck_assert(cor_informer_is_stale(informer));
}
END_TEST

START_TEST(a_server_that_went_back_in_time_is_listed_again)
{
    sync_one_pod();
    reply((struct reply){0});
    exchange(CHECK, 200, PAGE("'resourceVersion':'15','continue':'x'", POD("z", "1")));
    exchange(WATCH "10", 0, NULL);
    exchange(CHECK, 200, PAGE("'resourceVersion':'9'", ));
    exchange(LIST, 200, PAGE("'resourceVersion':'9'", ));
    ck_assert(!has("a") && !has("z"));
}
END_TEST

START_TEST(a_server_that_was_out_of_reach_is_listed_whatever_its_version)
{
    sync_one_pod();
    reply((struct reply){0});
    exchange(CHECK, 0, NULL);
    ck_assert(cor_informer_is_stale(informer));
    exchange(LIST, 200, PAGE("'resourceVersion':'99'", ));
    ck_assert(!has("a") && !cor_informer_is_stale(informer));
}
END_TEST

/* Ends with the next list under way, and the backoff at its longest. */
static void fail_for_long(int status)
{
    sync_one_pod();
    reply((struct reply){500});
    for (int i = 0; i < 20; i++) {
        ck_assert_uint_le(expect(LIST), 30000);
        reply((struct reply){status});
    }
    ck_assert_uint_ge(expect(LIST), 15000);
}

START_TEST(a_refusal_is_tried_again_within_30_s)
{
    fail_for_long(403);
    reply((struct reply){403});
    ck_assert_uint_ge(expect(LIST), 15000);
}
END_TEST

START_TEST(a_wait_for_a_reply_counts_as_a_pause)
{
    fail_for_long(0);
    cor_loop_advance(loop, 35000);
    reply((struct reply){0});
    ck_assert_uint_lt(expect(LIST), 1600);
}
END_TEST

START_TEST(it_waits_while_the_server_is_down_and_lists_when_it_is_up)
{
    sync_one_pod();
    reply((struct reply){0});
    cor_informer_set_server_state(informer, COR_SERVER_DOWN);
    cor_loop_advance(loop, 600000);
    ck_assert_uint_eq(script.pending.len, 0);
    ck_assert(has("a") && cor_informer_is_stale(informer));

    cor_informer_set_server_state(informer, COR_SERVER_UP);
    ck_assert_uint_lt(expect(LIST), 1000);
    reply((struct reply){200, PAGE("'resourceVersion':'10'", )});
    ck_assert(!cor_informer_is_failing(informer) && !cor_informer_is_stale(informer));

    expect(WATCH "10");
    reply((struct reply){429, .retry_after_ms = 9000});
    cor_informer_set_server_state(informer, COR_SERVER_DOWN);
    cor_informer_set_server_state(informer, COR_SERVER_UP);
    ck_assert_uint_ge(expect(LIST), 9000);
}
END_TEST

START_TEST(watches_that_keep_breaking_are_checked_every_10_s)
{
    sync_one_pod();
    uint64_t waited_ms = 0;
    for (int i = 0; i < 10; i++) {
        reply((struct reply){0});
        waited_ms = expect(CHECK);
        reply((struct reply){200, PAGE("'resourceVersion':'10'", )});
        expect(WATCH "10");
    }
    ck_assert_uint_eq(waited_ms, 10000);
}
END_TEST

START_TEST(a_watch_that_outlives_an_outage_goes_on_and_lists_when_it_breaks)
{
    sync_one_pod();
    cor_informer_set_server_state(informer, COR_SERVER_DOWN);
    cor_informer_set_server_state(informer, COR_SERVER_UP);
    cor_loop_advance(loop, 5000);
    ck_assert_uint_eq(script.pending.len, 1);
    ck_assert(!cor_informer_is_stale(informer));
    exchange(WATCH "10", 0, NULL);
    exchange(CHECK, 200, PAGE("'resourceVersion':'99'", ));
    expect(LIST);
}
END_TEST

START_TEST(a_cache_that_stays_stale_while_others_work_stops_counting_as_synced)
{
    cor_informer_set_server_state(informer, COR_SERVER_WORKS);
    sync_one_pod();
    reply((struct reply){0});
    exchange(CHECK, 0, NULL);
    exchange(LIST, 0, NULL);
    ck_assert(cor_informer_is_stale(informer));
    exchange(LIST, 0, NULL);
    ck_assert(!cor_informer_is_stale(informer));
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_CANNOT_LIST);

    exchange(LIST, 200, PAGE("'resourceVersion':'99'", ));
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_SYNCED);
}
END_TEST

START_TEST(where_silence_is_limited_watches_end_before_the_limit)
{
    script.limits_silence = true;
    sync_one_pod();
    reply((struct reply){429, STATUS(429, )});
    for (int i = 0; i < 20; i++) {
        expect(WATCH "10");
        const struct cor_request *watch = script.pending.items[0];
        long seconds = strtol(strrchr(watch->target, '=') + 1, NULL, 10);
        ck_assert_int_le(seconds, COR_SILENCE_LIMIT_S - 10);
        cor_loop_advance(loop, 20000);
        reply((struct reply){200, ""});
        ck_assert(!cor_informer_is_failing(informer));
    }
}
END_TEST

static const struct {
    struct reply reply;
    enum cor_informer_state state;
} first_failures[] = {
    {{0}, COR_INFORMER_CANNOT_LIST},
    {{200, "{'metadata':{'resourceVersion':'9'},'items':[" POD("a", "3")},
     COR_INFORMER_CANNOT_LIST},
    {{200, PAGE(, POD("a", "3"))}, COR_INFORMER_CANNOT_LIST},
    {{403, STATUS(403, )}, COR_INFORMER_FORBIDDEN},
    {{404, "404 page not found"}, COR_INFORMER_UNSERVED},
};

START_TEST(a_failed_list_is_never_an_empty_one)
{
    expect(LIST);
    reply(first_failures[_i].reply);
    ck_assert_int_eq(cor_informer_state(informer), first_failures[_i].state);
    ck_assert(!has("a"));
}
END_TEST

START_TEST(a_watch_that_never_shows_our_write_is_replaced_by_a_list)
{
    sync_one_pod();
    cor_informer_learn_gone(informer, "a", "u", "3");
    cor_loop_advance(loop, 59999);
    expect(WATCH "10");
    cor_loop_advance(loop, 1);
    expect(LIST);
    ck_assert(!has("a"));
}
END_TEST

START_TEST(a_quiet_watch_that_stands_has_recovered)
{
    sync_one_pod();
    reply((struct reply){429, STATUS(429, )});
    expect(WATCH "10");
    cor_loop_advance(loop, 90000);
    ck_assert(!cor_informer_is_failing(informer));
}
END_TEST

START_TEST(watches_that_are_slowly_refused_have_not)
{
    sync_one_pod();
    for (int i = 0; i < 8; i++) {
        expect(WATCH "10");
        cor_loop_advance(loop, 15000);
        reply((struct reply){429, STATUS(429, ), 20000});
    }
    ck_assert(cor_informer_has_failed_for(informer, 200000));
}
END_TEST

START_TEST(checks_between_broken_watches_do_not_hide_how_long_that_has_lasted)
{
    sync_one_pod();
    for (int i = 0; i < 10; i++) {
        exchange(WATCH "10", 0, NULL);
        exchange(CHECK, 200, PAGE("'resourceVersion':'15'", ));
    }
    exchange(WATCH "10", 0, NULL);
    ck_assert(cor_informer_has_failed_for(informer, 60000));

    exchange(CHECK, 200, PAGE("'resourceVersion':'15'", ));
    cor_loop_advance(loop, 30000);
    exchange(WATCH "10", 0, NULL);
    ck_assert(!cor_informer_has_failed_for(informer, 60000));
}
END_TEST

START_TEST(an_unwanted_object_still_moves_the_cursor)
{
    cor_informer_free(informer);
    start(COR_STRINGS("metadata.labels"));
    sync_one_pod();
    reply((struct reply){200, EVENT("ADDED", POD("b", "11"))});
    ck_assert_uint_eq(expect(WATCH "11"), 0);
    ck_assert(!has("a") && !has("b"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_list_shows_only_after_its_last_page);
    tcase_add_test(tests, pages_that_keep_expiring_give_way_to_one_reply);
    add_table_test(tests, how_a_watch_ends_decides_what_follows, endings);
    add_table_test(tests, a_watch_that_may_have_missed_changes_leaves_the_cache_stale,
                   staling_replies);
    tcase_add_test(tests, a_server_that_went_back_in_time_is_listed_again);
    tcase_add_test(tests, a_server_that_was_out_of_reach_is_listed_whatever_its_version);
    tcase_add_test(tests, a_refusal_is_tried_again_within_30_s);
    tcase_add_test(tests, a_wait_for_a_reply_counts_as_a_pause);
    tcase_add_test(tests, it_waits_while_the_server_is_down_and_lists_when_it_is_up);
    tcase_add_test(tests, a_cache_that_stays_stale_while_others_work_stops_counting_as_synced);
    tcase_add_test(tests, watches_that_keep_breaking_are_checked_every_10_s);
    tcase_add_test(tests, a_watch_that_outlives_an_outage_goes_on_and_lists_when_it_breaks);
    tcase_add_test(tests, where_silence_is_limited_watches_end_before_the_limit);
    add_table_test(tests, a_failed_list_is_never_an_empty_one, first_failures);
    tcase_add_test(tests, a_watch_that_never_shows_our_write_is_replaced_by_a_list);
    tcase_add_test(tests, a_quiet_watch_that_stands_has_recovered);
    tcase_add_test(tests, watches_that_are_slowly_refused_have_not);
    tcase_add_test(tests, checks_between_broken_watches_do_not_hide_how_long_that_has_lasted);
    tcase_add_test(tests, an_unwanted_object_still_moves_the_cursor);
}
