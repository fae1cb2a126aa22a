#include "cache/informer.h"
#include "support/script.h"
#include "support/test.h"

#define POD(name, version)                                                                         \
    "{'metadata':{'name':'" name "','uid':'u','resourceVersion':'" version "'}}"
#define PAGE(metadata, items) "{'metadata':{" metadata "},'items':[" items "]}"
#define EVENT(type, object) "{'type':'" type "','object':" object "}\n"
#define STATUS(code, more) "{'kind':'Status','code':" #code more "}"

#define LIST "/api/v1/pods?limit=500"
#define CHECK(name) "/api/v1/pods?fieldSelector=metadata.name%3D" name "&limit=1"
#define WATCH "/api/v1/pods?watch=true&resourceVersion="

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

static void start(const char *const *only_with, const char *label_selector)
{
    informer = cor_informer_new(&(struct cor_informer_options){
        .loop = loop,
        .client = client,
        .kind = "Pod",
        .resource = {.version = "v1", .plural = "pods"},
        .ns = "",
        .label_selector = label_selector,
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
    start(NULL, NULL);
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

static long watch_seconds(void)
{
    const struct cor_request *watch = script.pending.items[0];
    return strtol(strrchr(watch->target, '=') + 1, NULL, 10);
}

/* Expects a watch of one second, and ends it on time. */
static void catch_up(const char *target, const char *events)
{
    expect(target);
    ck_assert_int_eq(watch_seconds(), 1);
    ck_assert(cor_informer_is_stale(informer) ||
              cor_informer_state(informer) != COR_INFORMER_SYNCED);
    cor_loop_advance(loop, 1000);
    reply((struct reply){200, events});
}

static void expect_fresh(const char *target)
{
    ck_assert_uint_eq(expect(target), 0);
    ck_assert_int_gt(watch_seconds(), 1);
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_SYNCED);
    ck_assert(!cor_informer_is_stale(informer) && !cor_informer_is_failing(informer));
}

static void pass_check(void)
{
    exchange(CHECK("a"), 200, PAGE("'resourceVersion':'15'", POD("a", "3")));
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

START_TEST(a_list_that_breaks_goes_on_from_its_last_page_and_then_catches_up)
{
    exchange(LIST, 200, PAGE("'resourceVersion':'9','continue':'x'", POD("a", "3")));
    expect(LIST "&continue=x");
    reply((struct reply){200, "{'items':[" POD("half", "2"), .is_cut = true});
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_STARTING);

    exchange(LIST "&continue=x", 200, PAGE("'resourceVersion':'9'", POD("b", "1")));
    ck_assert(has("a") && has("b") && !has("half"));
    pass_check();
    catch_up(WATCH "9", "");
    expect_fresh(WATCH "9");
}
END_TEST

START_TEST(pages_shrink_only_while_none_gets_through)
{
    static const struct reply cut = {200, "{'items':[", .is_cut = true};
    expect(LIST);
    reply(cut);
    exchange("/api/v1/pods?limit=250", 0, NULL);
    exchange("/api/v1/pods?limit=250", 200, PAGE("'resourceVersion':'9','continue':'x'", ));
    for (int i = 0; i < 2; i++) {
        expect("/api/v1/pods?limit=250&continue=x");
        reply(cut);
    }
    expect("/api/v1/pods?limit=125&continue=x");
}
END_TEST

START_TEST(a_slow_list_is_stale_until_its_watch_has_caught_up)
{
    expect(LIST);
    cor_loop_advance(loop, 11000);
    reply((struct reply){200, PAGE("'resourceVersion':'10'", POD("a", "3"))});
    catch_up(WATCH "10", EVENT("ADDED", POD("b", "11")));
    expect_fresh(WATCH "11");
}
END_TEST

static const struct {
    struct reply reply;
    const char *next;
    uint64_t least_wait_ms; /* 0 for none at all */
    bool stays_fresh;
} endings[] = {
    {{200, EVENT("ADDED", POD("b", "11"))}, WATCH "11", 0, true},
    {{200, EVENT("BOOKMARK", "{'metadata':{'resourceVersion':'40'}}")}, CHECK("a"), 800},
    {{200, ""}, CHECK("a"), 800},
    {{410, STATUS(410, )}, LIST, 0},
    {{200, EVENT("ERROR", STATUS(410, ))}, LIST, 0},
    {{504, STATUS(504, ",'message':'Too large resource version'"), 1000}, LIST, 0},
    {{429, STATUS(429, ), 7000}, WATCH "10", 7000},
    {{200, EVENT("ERROR", STATUS(429, ))}, WATCH "10", 800},
    {{429, STATUS(429, ), 86400000}, WATCH "10", 30000},
    {{0}, CHECK("a"), 800},
    {{200, "{'type':'DELETED','object':" POD("a", "11")}, CHECK("a"), 800},
    {{401, STATUS(401, )}, CHECK("a"), 800},
    {{403, STATUS(403, )}, WATCH "10", 800},
    {{500, "oops"}, CHECK("a"), 800},
    {{200, EVENT("ERROR", STATUS(500, ))}, CHECK("a"), 800},
    {{400, STATUS(400, )}, LIST, 800},
    {{200, EVENT("SHUFFLED", POD("a", "11"))}, LIST, 800},
    {{200, "not json\n"}, LIST, 800},
};

START_TEST(how_a_watch_ends_decides_what_follows)
{
    sync_one_pod();
    reply(endings[_i].reply);
    ck_assert_int_eq(cor_informer_is_stale(informer), !endings[_i].stays_fresh);

    uint64_t waited_ms = expect(endings[_i].next);
    ck_assert_uint_ge(waited_ms, endings[_i].least_wait_ms);
    ck_assert_uint_le(waited_ms, 2 * endings[_i].least_wait_ms);
    ck_assert(has("a"));
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_SYNCED);
}
END_TEST

#define REBORN(version) "{'metadata':{'name':'a','uid':'v','resourceVersion':'" version "'}}"
#define AT(version, items) PAGE("'resourceVersion':'" version "'", items)

/* The newest change that the informer knows is pod a at version 3, and its watch is at 10. */
static const struct {
    const char *check;
    const char *events; /* of the catch-up; NULL if the check is enough to show a restore */
    const char *next;
} returns[] = {
    {AT("10", POD("a", "3")), "", WATCH "10"},
    {AT("99", POD("a", "3")), "", WATCH "10"},
    {AT("99", POD("a", "11")), EVENT("MODIFIED", POD("a", "11")), WATCH "11"},
    {AT("99", ), EVENT("DELETED", POD("a", "11")), WATCH "11"},
    {AT("9", POD("a", "3")), NULL, LIST},
    {AT("99", POD("a", "2")), NULL, LIST},
    {AT("99", POD("a", "7")), NULL, LIST},
    {AT("99", REBORN("3")), NULL, LIST},
    {AT("99", ), "", LIST},
    {AT("99", ), EVENT("DELETED", REBORN("11")), LIST},
};

START_TEST(after_an_outage_only_a_restored_server_is_listed)
{
    sync_one_pod();
    reply((struct reply){0});
    exchange(CHECK("a"), 0, NULL);
    exchange(CHECK("a"), 200, returns[_i].check);
    if (returns[_i].events)
        catch_up(WATCH "3", returns[_i].events);

    bool is_restored = cor_str_equal(returns[_i].next, LIST);
    expect(returns[_i].next);
    ck_assert_int_eq(cor_informer_is_stale(informer), is_restored);
    ck_assert_int_eq(cor_informer_has_found_restore(informer), is_restored);
}
END_TEST

START_TEST(a_restore_that_undoes_only_a_deletion_is_found)
{
    sync_one_pod();
    reply((struct reply){200, EVENT("DELETED", POD("a", "11")), .is_cut = true});
    exchange(CHECK("a"), 200, AT("99", ));
    catch_up(WATCH "11", "");
    expect_fresh(WATCH "11");

    reply((struct reply){0});
    exchange(CHECK("a"), 200, AT("99", POD("a", "3")));
    expect(LIST);
}
END_TEST

START_TEST(a_restore_that_undoes_only_our_own_write_is_found)
{
    sync_one_pod();
    cor_auto_free char *text = quoted_new(POD("a", "20"));
    cor_auto(cor_entry) written = cor_entry_new(fields, cor_span_of(text, strlen(text)));
    cor_informer_learn(informer, written);
    reply((struct reply){0});
    exchange(CHECK("a"), 200, AT("99", POD("a", "3")));
    expect(LIST);
}
END_TEST

static char *large_event_new(int version)
{
    return cor_format("{'type':'ADDED','object':{'metadata':{'name':'b','uid':'u',"
                      "'resourceVersion':'%d'},'filler':'%40000s'}}\n",
                      version, "");
}

START_TEST(a_large_backlog_ends_only_at_the_servers_version)
{
    sync_one_pod();
    reply((struct reply){429, STATUS(429, )});
    for (int version = 11; version <= 14; version++) {
        cor_auto_free char *target = cor_format(WATCH "%d", version - 1);
        cor_auto_free char *event = large_event_new(version);
        catch_up(target, event);
        if (version == 11)
            exchange(CHECK("b"), 200, AT("14", POD("b", "14")));
    }
    expect_fresh(WATCH "14");
}
END_TEST

START_TEST(a_catch_up_that_ends_late_is_repeated_but_not_for_ever)
{
    sync_one_pod();
    reply((struct reply){429, STATUS(429, )});
    for (int i = 0; i < 3; i++) {
        expect(WATCH "10");
        ck_assert(cor_informer_is_stale(informer));
        cor_loop_advance(loop, 12000);
        reply((struct reply){200, ""});
    }
    expect_fresh(WATCH "10");
}
END_TEST

START_TEST(a_new_leaders_catch_up_goes_on_until_nothing_is_left)
{
    sync_one_pod();
    cor_informer_catch_up(informer);
    ck_assert(cor_informer_is_stale(informer));
    pass_check();
    catch_up(WATCH "10", EVENT("ADDED", POD("b", "11")));
    catch_up(WATCH "11", "");
    expect_fresh(WATCH "11");
}
END_TEST

START_TEST(a_list_that_began_before_such_a_catch_up_is_not_enough)
{
    expect(LIST);
    cor_informer_catch_up(informer);
    reply((struct reply){200, AT("10", POD("a", "3"))});
    pass_check();
    catch_up(WATCH "10", "");
    expect_fresh(WATCH "10");
}
END_TEST

/* Ends with the next list under way, and the backoff at its longest. */
static void fail_for_long(int status)
{
    sync_one_pod();
    reply((struct reply){400});
    for (int i = 0; i < 20; i++) {
        ck_assert_uint_le(expect(LIST), 20000);
        reply((struct reply){status});
    }
    ck_assert_uint_ge(expect(LIST), 10000);
}

START_TEST(a_refusal_is_tried_again_within_20_s)
{
    fail_for_long(403);
    reply((struct reply){403});
    ck_assert_uint_ge(expect(LIST), 10000);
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

START_TEST(a_link_that_breaks_every_few_seconds_earns_no_backoff)
{
    sync_one_pod();
    for (int i = 0; i < 10; i++) {
        cor_loop_advance(loop, 6000);
        reply((struct reply){200, "", .is_cut = true});
        ck_assert_uint_lt(expect(CHECK("a")), 1000);
        pass_check();
        catch_up(WATCH "3", "");
        expect_fresh(WATCH "10");
    }
}
END_TEST

START_TEST(it_sends_nothing_while_the_server_is_down_and_then_resumes)
{
    sync_one_pod();
    cor_informer_learn_gone(informer, "a", "u", "3");
    cor_informer_hold(informer, true);
    cor_loop_advance(loop, 600000);
    ck_assert_uint_eq(script.pending.len, 0);
    ck_assert(cor_informer_is_stale(informer) && cor_informer_has_failed_for(informer, 500000));

    cor_informer_resume(informer, false);
    catch_up(WATCH "3", EVENT("DELETED", POD("a", "11")));
    ck_assert(cor_informer_is_stale(informer));
    cor_informer_end_restore_check(informer);
    expect_fresh(WATCH "11");
}
END_TEST

START_TEST(an_outage_does_not_cancel_the_pause_that_the_server_asked_for)
{
    sync_one_pod();
    reply((struct reply){429, .retry_after_ms = 9000});
    cor_informer_hold(informer, true);
    cor_informer_resume(informer, false);
    ck_assert_uint_ge(expect(WATCH "3"), 9000);
}
END_TEST

START_TEST(a_cache_that_stays_stale_while_others_work_stops_counting_as_synced)
{
    cor_informer_set_others_watching(informer, true);
    sync_one_pod();
    for (int i = 0; i < 4; i++) {
        ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_SYNCED);
        exchange(WATCH "10", 429, STATUS(429, ));
    }
    ck_assert(!cor_informer_is_stale(informer));
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_CANNOT_LIST);
    exchange(WATCH "10", 403, STATUS(403, ));
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_FORBIDDEN);

    catch_up(WATCH "10", "");
    expect_fresh(WATCH "10");
}
END_TEST

START_TEST(a_watch_that_keeps_failing_at_one_place_gives_way_to_a_list)
{
    sync_one_pod();
    for (int i = 0; i < 3; i++) {
        exchange(i ? WATCH "3" : WATCH "10", 200, EVENT("ERROR", STATUS(500, )));
        pass_check();
    }
    exchange(WATCH "3", 200, EVENT("ERROR", STATUS(500, )));
    exchange(LIST, 200, AT("99", ));
    expect_fresh(WATCH "99");
}
END_TEST

START_TEST(a_first_list_that_gets_further_each_time_is_never_given_up)
{
    cor_informer_set_others_watching(informer, true);
    exchange(LIST, 200, PAGE("'resourceVersion':'9','continue':'x'", ));
    for (int i = 0; i < 10; i++) {
        exchange(LIST "&continue=x", 0, NULL);
        exchange(LIST "&continue=x", 200, PAGE("'resourceVersion':'9','continue':'x'", ));
    }
    for (int i = 0; i < 4; i++) {
        ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_STARTING);
        exchange(LIST "&continue=x", 0, NULL);
    }
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_CANNOT_LIST);
}
END_TEST

START_TEST(where_silence_is_limited_watches_end_before_the_limit)
{
    script.limits_silence = true;
    sync_one_pod();
    for (int i = 0; i < 20; i++) {
        expect(WATCH "10");
        ck_assert_int_le(watch_seconds(), COR_SILENCE_LIMIT_S - 7);
        cor_loop_advance(loop, 18000);
        reply((struct reply){200, ""});
        ck_assert(!cor_informer_is_failing(informer));
    }
}
END_TEST

static const struct {
    struct reply reply;
    enum cor_informer_state state;
} first_failures[] = {
    {{0}, COR_INFORMER_STARTING},
    {{500}, COR_INFORMER_CANNOT_LIST},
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
    pass_check();
    catch_up(WATCH "10", "");
    expect(LIST);
    ck_assert(!has("a"));
}
END_TEST

START_TEST(watches_that_are_slowly_refused_have_not_recovered)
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
    for (int i = 0; i < 3; i++) {
        exchange(i ? WATCH "3" : WATCH "10", 0, NULL);
        pass_check();
    }
    ck_assert(cor_informer_has_failed_for(informer, 5000));
}
END_TEST

START_TEST(an_unwanted_object_still_moves_the_cursor)
{
    cor_informer_free(informer);
    start(COR_STRINGS("metadata.labels"), NULL);
    sync_one_pod();
    reply((struct reply){200, EVENT("ADDED", POD("b", "11"))});
    ck_assert_uint_eq(expect(WATCH "11"), 0);
    ck_assert(!has("a") && !has("b"));
}
END_TEST

START_TEST(the_servers_version_from_before_an_outage_ends_no_catch_up)
{
    sync_one_pod();
    reply((struct reply){0});
    pass_check();
    exchange(WATCH "3", 0, NULL);
    cor_informer_hold(informer, true);
    cor_informer_resume(informer, false);
    cor_informer_end_restore_check(informer);

    cor_auto_free char *event = large_event_new(16);
    catch_up(WATCH "3", event);
    ck_assert(cor_informer_is_stale(informer));
}
END_TEST

START_TEST(a_missing_object_that_no_watch_can_explain_counts_as_a_restore)
{
    sync_one_pod();
    reply((struct reply){0});
    exchange(CHECK("a"), 200, AT("99", ));
    exchange(WATCH "3", 200, EVENT("ERROR", STATUS(410, )));
    exchange(WATCH "10", 200, EVENT("ERROR", STATUS(410, )));
    ck_assert(cor_informer_has_found_restore(informer));
    cor_informer_relist(informer);
    ck_assert(!cor_informer_has_found_restore(informer));
}
END_TEST

START_TEST(versions_without_an_order_are_no_sign_of_a_restore)
{
    exchange(LIST, 200, AT("x", POD("a", "x")));
    exchange(WATCH "x", 0, NULL);
    ck_assert_ptr_null(cor_informer_newest_version(informer));
    exchange(CHECK("a"), 200, AT("y", POD("a", "x")));
    expect(LIST);
    ck_assert(!cor_informer_has_found_restore(informer));
}
END_TEST

#define EXPIRY(message) EVENT("ERROR", STATUS(410, ",'message':'" message "'"))

static const struct {
    const char *first;
    const char *second; /* or NULL */
    const char *next;
} rewinds[] = {
    {EXPIRY("too old resource version: 3 (7)"), NULL, WATCH "7"},
    {EXPIRY("too old resource version: 3 (7)"), EXPIRY("too old: 7 (8)"), WATCH "10"},
    {EXPIRY("too old resource version: 3 (12)"), NULL, WATCH "10"},
    {EXPIRY("too old resource version: 3 (0)"), NULL, WATCH "10"},
    {EXPIRY("it is too old"), NULL, WATCH "10"},
    {EXPIRY("it is too old"), EXPIRY("it is too old"), LIST},
    {EVENT("ADDED", POD("b", "5")) EXPIRY("too old resource version: 5 (7)"), NULL, LIST},
};

START_TEST(after_an_outage_it_watches_from_as_near_its_newest_change_as_it_can)
{
    sync_one_pod();
    reply((struct reply){0});
    pass_check();
    exchange(WATCH "3", 200, rewinds[_i].first);
    if (rewinds[_i].second) {
        cor_loop_advance(loop, 0);
        reply((struct reply){200, rewinds[_i].second});
    }
    ck_assert_uint_eq(expect(rewinds[_i].next), 0);
}
END_TEST

#define SELECTED "/api/v1/pods?labelSelector=ours"
#define WATCH_SELECTED SELECTED "&watch=true&allowWatchBookmarks=true&resourceVersion="

START_TEST(a_watch_with_a_selector_gets_a_bookmark_soon_after_catching_up)
{
    cor_informer_free(informer);
    start(NULL, "ours");
    exchange(SELECTED "&limit=500", 200, AT("10", ));
    expect(WATCH_SELECTED "10");
    ck_assert_int_ge(watch_seconds(), 1800);
    reply((struct reply){429, STATUS(429, )});
    catch_up(WATCH_SELECTED "10", "");

    expect_fresh(WATCH_SELECTED "10");
    ck_assert_int_eq(watch_seconds(), 5);
    cor_loop_advance(loop, 5000);
    reply((struct reply){200, EVENT("BOOKMARK", "{'metadata':{'resourceVersion':'40'}}")});
    expect_fresh(WATCH_SELECTED "40");
    ck_assert_int_ge(watch_seconds(), 1800);
}
END_TEST

START_TEST(it_makes_its_own_check_once_another_has_given_up)
{
    sync_one_pod();
    cor_informer_hold(informer, true);
    cor_informer_resume(informer, true);
    exchange(CHECK("a"), 403, STATUS(403, ));
    ck_assert(cor_informer_has_given_up_check(informer) && !cor_informer_is_checking(informer));

    cor_informer_hold(informer, true);
    cor_informer_resume(informer, false);
    expect(WATCH "3");
    cor_informer_check_alone(informer);
    expect(CHECK("a"));
}
END_TEST

START_TEST(a_page_that_the_server_keeps_refusing_starts_the_list_over)
{
    exchange(LIST, 200, PAGE("'resourceVersion':'9','continue':'x'", POD("a", "3")));
    for (int i = 0; i < 4; i++)
        exchange(LIST "&continue=x", 500, STATUS(500, ));
    expect(LIST);
}
END_TEST

START_TEST(watches_that_end_at_once_are_failures)
{
    cor_informer_set_others_watching(informer, true);
    sync_one_pod();
    for (int i = 0; i < 3; i++) {
        exchange(i ? WATCH "3" : WATCH "10", 200, "");
        ck_assert(cor_informer_is_failing(informer));
        pass_check();
    }
    exchange(WATCH "3", 200, "");
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_CANNOT_LIST);
}
END_TEST

START_TEST(one_denial_does_not_make_a_kind_forbidden)
{
    cor_informer_set_others_watching(informer, true);
    sync_one_pod();
    exchange(WATCH "10", 403, STATUS(403, ));
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_SYNCED);
    exchange(WATCH "10", 403, STATUS(403, ));
    ck_assert_int_eq(cor_informer_state(informer), COR_INFORMER_FORBIDDEN);
}
END_TEST

START_TEST(the_first_answer_of_a_proxy_counts_as_a_lost_link)
{
    script.has_audit_id = true;
    sync_one_pod();
    script.has_audit_id = false;
    cor_loop_advance(loop, 20000);
    reply((struct reply){(int[]){200, 400, 404}[_i]});
    ck_assert(cor_informer_is_stale(informer) && cor_informer_has_lost_link(informer));

    pass_check();
    catch_up(WATCH "3", "");
    expect_fresh(WATCH "10");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_list_shows_only_after_its_last_page);
    tcase_add_test(tests, pages_that_keep_expiring_give_way_to_one_reply);
    tcase_add_test(tests, a_list_that_breaks_goes_on_from_its_last_page_and_then_catches_up);
    tcase_add_test(tests, pages_shrink_only_while_none_gets_through);
    tcase_add_test(tests, a_slow_list_is_stale_until_its_watch_has_caught_up);
    add_table_test(tests, how_a_watch_ends_decides_what_follows, endings);
    add_table_test(tests, after_an_outage_only_a_restored_server_is_listed, returns);
    tcase_add_test(tests, a_restore_that_undoes_only_a_deletion_is_found);
    tcase_add_test(tests, a_restore_that_undoes_only_our_own_write_is_found);
    tcase_add_test(tests, a_large_backlog_ends_only_at_the_servers_version);
    tcase_add_test(tests, a_catch_up_that_ends_late_is_repeated_but_not_for_ever);
    tcase_add_test(tests, a_new_leaders_catch_up_goes_on_until_nothing_is_left);
    tcase_add_test(tests, a_list_that_began_before_such_a_catch_up_is_not_enough);
    tcase_add_test(tests, a_refusal_is_tried_again_within_20_s);
    tcase_add_test(tests, a_wait_for_a_reply_counts_as_a_pause);
    tcase_add_test(tests, a_link_that_breaks_every_few_seconds_earns_no_backoff);
    tcase_add_test(tests, it_sends_nothing_while_the_server_is_down_and_then_resumes);
    tcase_add_test(tests, an_outage_does_not_cancel_the_pause_that_the_server_asked_for);
    tcase_add_test(tests, a_cache_that_stays_stale_while_others_work_stops_counting_as_synced);
    tcase_add_test(tests, a_watch_that_keeps_failing_at_one_place_gives_way_to_a_list);
    tcase_add_test(tests, a_first_list_that_gets_further_each_time_is_never_given_up);
    tcase_add_test(tests, where_silence_is_limited_watches_end_before_the_limit);
    add_table_test(tests, a_failed_list_is_never_an_empty_one, first_failures);
    tcase_add_test(tests, a_watch_that_never_shows_our_write_is_replaced_by_a_list);
    tcase_add_test(tests, watches_that_are_slowly_refused_have_not_recovered);
    tcase_add_test(tests, checks_between_broken_watches_do_not_hide_how_long_that_has_lasted);
    tcase_add_test(tests, an_unwanted_object_still_moves_the_cursor);
    tcase_add_test(tests, the_servers_version_from_before_an_outage_ends_no_catch_up);
    tcase_add_test(tests, a_missing_object_that_no_watch_can_explain_counts_as_a_restore);
    tcase_add_test(tests, versions_without_an_order_are_no_sign_of_a_restore);
    add_table_test(tests, after_an_outage_it_watches_from_as_near_its_newest_change_as_it_can,
                   rewinds);
    tcase_add_test(tests, a_watch_with_a_selector_gets_a_bookmark_soon_after_catching_up);
    tcase_add_test(tests, it_makes_its_own_check_once_another_has_given_up);
    tcase_add_test(tests, a_page_that_the_server_keeps_refusing_starts_the_list_over);
    tcase_add_test(tests, watches_that_end_at_once_are_failures);
    tcase_add_test(tests, one_denial_does_not_make_a_kind_forbidden);
    tcase_add_loop_test(tests, the_first_answer_of_a_proxy_counts_as_a_lost_link, 0, 3);
}
