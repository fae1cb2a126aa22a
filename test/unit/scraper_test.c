/* A runtime's metrics and readiness, under a controller whose Jars say how their reconcile ends. */
#include "controller/scraper.h"
#include "controller/workqueue.h"
#include "support/rig.h"
#include "support/test.h"

static const struct cor_index by_jar = {.field = "spec.jar"};

static const struct cor_metric lids = {"lids", "Lids.", COR_STRINGS("namespace", "jar")};
static const struct cor_metric all_lids = {"all_lids", "All lids.", COR_STRINGS("namespace")};

static struct cor_manager *manager;
static struct cor_scraper *scraper;

static struct cor_buf scraped;
static int scrapes;
static int measurements;

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *jar = cor_view_get(view, &jar_kind, key);
    int64_t code = cor_get_int(jar, COR_OK, "spec", "code");
    if (cor_has(jar, "spec", "recheck"))
        cor_plan_recheck(plan, 60000);
    return code == COR_OK || cor_fail(err, code, "as asked");
}

static void measure(const struct cor_view *view, struct cor_key key, json_t *totals,
                    struct cor_page *page)
{
    size_t count = cor_view_count(view, &lid_kind, &by_jar, key.ns, key.name);
    if (cor_str_equal(key.name, "tagged"))
        cor_view_get(view, &tag_kind, key);
    measurements++;
    cor_page_gauge(page, &lids, COR_STRINGS(key.ns, key.name), count);
    cor_set_int(totals, cor_get_int(totals, 0, "lids") + count, "lids");
}

static void sum_up(const char *ns, const json_t *totals, struct cor_page *page)
{
    cor_page_gauge(page, &all_lids, COR_STRINGS(ns), cor_get_int(totals, 0, "lids"));
}

static const struct cor_controller jars = {
    .name = "jars",
    .primary = &(const struct cor_watch){&jar_kind, .fields = COR_STRINGS("spec")},
    .watches = COR_WATCHES(&(const struct cor_watch){&lid_kind, .indexes = COR_INDEXES(&by_jar)},
                           &(const struct cor_watch){&tag_kind, .is_optional = true}),
    .reconcile = reconcile,
    .meter = &(const struct cor_meter){&by_jar, measure, sum_up},
};

/* It has a second feed of Jars, and no meter. */
static const struct cor_controller red_jars = {
    .name = "red",
    .primary = &(const struct cor_watch){&jar_kind, "red", .fields = COR_STRINGS("spec")},
    .reconcile = reconcile,
};

static void on_scraped(void *arg, struct cor_buf *text)
{
    (void)arg;
    scrapes++;
    cor_buf_truncate(&scraped, 0);
    cor_buf_add(&scraped, text->data, text->len);
}

static void start(bool is_standby)
{
    static const struct cor_controller *const controllers[] = {&jars, &red_jars, NULL};
    struct cor_manager_options options = {.controllers = controllers, .is_standby = is_standby};
    manager = cor_manager_new(loop, client, &options);
    scraper = cor_scraper_new(loop, manager, on_scraped, NULL);
}

static void set_up(void)
{
    set_up_rig(0);
    cor_fake_server_serve(server, &jar_kind, true);
    cor_fake_server_serve(server, &lid_kind, true);
    scrapes = measurements = 0;
}

static void tear_down(void)
{
    cor_scraper_free(scraper);
    cor_manager_free(manager);
    tear_down_rig();
    cor_buf_release(&scraped);
}

static json_t *object_new(const char *kind, const char *ns, const char *name, const char *spec)
{
    cor_auto_free char *text = cor_format("{'apiVersion':'test.io/v1','kind':'%s','spec':{%s},"
                                          "'metadata':{'namespace':'%s','name':'%s'}}",
                                          kind, spec, ns, name);
    return json_of(text);
}

static void put(const char *kind, const char *ns, const char *name, const char *spec)
{
    json_auto_t *object = object_new(kind, ns, name, spec);
    cor_fake_server_put(server, object);
}

static void scrape_after(uint64_t delay_ms)
{
    cor_loop_advance(loop, delay_ms);
    cor_scraper_ask(scraper);
    cor_loop_advance(loop, 0);
}

/* `line` has ' for ". */
static bool has_line(const char *line)
{
    cor_auto_free char *quoted = quoted_new(line);
    cor_auto_free char *whole = cor_format("\n%s\n", quoted);
    return strstr(cor_buf_str(&scraped), whole);
}

#define assert_line(line) ck_assert_msg(has_line(line), "no %s in\n%s", line, scraped.data)
#define assert_none(name) ck_assert_msg(!strstr(scraped.data, "\n" name "{"), "%s", scraped.data)

#define RESULT(result) "controller_runtime_reconcile_total{controller='jars',result='" result "'} "
#define OF_JARS "{controller='jars'} "
#define OF_QUEUE "{controller='jars',name='jars'} "
#define OF_LIDS "{group='test.io',kind='Lid'} "
#define BLOCKED_BY_LIDS "coracle_controller_blocked{controller='jars',group='test.io',kind='Lid',"

START_TEST(a_standby_has_zeros_and_caches_but_no_gauges)
{
    put("Lid", "n", "a", "'jar':'jam'");
    start(true);
    ck_assert(!cor_manager_has_settled(manager));
    scrape_after(0);
    ck_assert(cor_manager_has_settled(manager));
    assert_line(RESULT("success") "0");
    assert_line("coracle_cache_objects" OF_LIDS "1");
    assert_none("coracle_controller_blocked");
    assert_none("lids");

    cor_manager_lead(manager);
    ck_assert(cor_manager_has_settled(manager));
    scrape_after(1000); /* to catch up */
    assert_line("lids{namespace='n',jar='jam'} 1");
}
END_TEST

static void put_failing(const char *name, enum cor_code code)
{
    cor_auto_free char *spec = cor_format("'code':%d", code);
    put("Jar", "n", name, spec);
}

START_TEST(reconciles_are_counted_by_how_they_end)
{
    put("Jar", "n", "fine", "");
    put("Jar", "n", "later", "'recheck':true");
    put_failing("invalid", COR_E_INVALID);
    put_failing("refused", COR_E_FORBIDDEN);
    put_failing("raced", COR_E_CONFLICT);
    start(false);
    scrape_after(5); /* time for one retry */

    assert_line(RESULT("success") "1");
    assert_line(RESULT("requeue_after") "1");
    assert_line(RESULT("requeue") "2");
    assert_line(RESULT("error") "3");
    assert_line("controller_runtime_reconcile_errors_total" OF_JARS "3");
    assert_line("controller_runtime_terminal_reconcile_errors_total" OF_JARS "1");
    assert_line("controller_runtime_reconcile_time_seconds_count" OF_JARS "7");
    assert_line("workqueue_adds_total" OF_QUEUE "7");
    assert_line("workqueue_retries_total" OF_QUEUE "5");
    assert_line("workqueue_queue_duration_seconds_count" OF_QUEUE "7");
    assert_line("workqueue_work_duration_seconds_count" OF_QUEUE "7");
}
END_TEST

START_TEST(a_queue_knows_what_waits_and_what_is_under_way)
{
    struct cor_timer ready;
    start(false);
    cor_timer_init(&ready, loop, NULL, NULL);
    struct cor_workqueue *queue = cor_workqueue_new(loop, &ready);
    for (const char *const *key = COR_STRINGS("a", "b", "c", "c"); *key; key++)
        cor_workqueue_add(queue, *key);
    cor_workqueue_get(queue);
    cor_workqueue_get(queue);

    struct cor_workqueue_stats stats = cor_workqueue_stats(queue);
    ck_assert_uint_eq(stats.adds, 3);
    ck_assert_uint_eq(stats.depth, 1);
    ck_assert_double_gt(stats.longest_seconds, 0);
    ck_assert_double_ge(stats.unfinished_seconds, stats.longest_seconds);
    ck_assert_double_le(stats.unfinished_seconds, 2 * stats.longest_seconds);

    cor_workqueue_done(queue, "a", COR_RETRY_NONE);
    cor_workqueue_done(queue, "b", COR_RETRY_NONE);
    ck_assert_double_eq(cor_workqueue_stats(queue).unfinished_seconds, 0);
    cor_workqueue_free(queue);
    cor_timer_stop(&ready);
}
END_TEST

START_TEST(the_feeds_of_one_kind_are_one_series)
{
    json_auto_t *jar = object_new("Jar", "n", "red", "");
    cor_set_label(jar, "red", "yes");
    cor_fake_server_put(server, jar);
    put("Jar", "n", "plain", "");
    start(false);
    scrape_after(0);

    const char *series = "coracle_cache_objects{group=\"test.io\",kind=\"Jar\"}";
    assert_line("coracle_cache_objects{group='test.io',kind='Jar'} 3");
    ck_assert(!strstr(strstr(scraped.data, series) + 1, series));
    assert_line("coracle_cache_bytes" OF_LIDS "0");
    ck_assert(!strstr(scraped.data, "Tag"));
}
END_TEST

START_TEST(a_forbidden_kind_shows_and_does_not_keep_it_unready)
{
    relay.forbidden = "lids";
    start(false);
    scrape_after(0);
    ck_assert(cor_manager_has_settled(manager));
    assert_line(BLOCKED_BY_LIDS "reason='forbidden'} 1");
    assert_line("coracle_watch_failing" OF_LIDS "1");

    relay.forbidden = NULL;
    scrape_after(2000);
    assert_none("coracle_controller_blocked");
    assert_line("coracle_watch_failing" OF_LIDS "0");
}
END_TEST

START_TEST(an_unserved_kind_shows_and_does_not_keep_it_unready)
{
    cor_fake_server_serve(server, &lid_kind, false);
    start(false);
    scrape_after(0);
    ck_assert(cor_manager_has_settled(manager));
    assert_line(BLOCKED_BY_LIDS "reason='unserved'} 1");
}
END_TEST

START_TEST(a_kind_that_may_be_listed_but_not_watched_blocks_its_controller)
{
    relay.forbidden = "lids?watch";
    start(false);
    scrape_after(10000);
    assert_line(BLOCKED_BY_LIDS "reason='forbidden'} 1");
    assert_line("coracle_watch_failing" OF_LIDS "1");
}
END_TEST

START_TEST(it_is_unready_while_discovery_fails)
{
    relay.forbidden = "/api";
    start(false);
    scrape_after(10000);
    ck_assert(!cor_manager_has_settled(manager));
    assert_contains(scraped.data, "kind=\"Jar\",reason=\"unavailable\"} 1");

    relay.forbidden = NULL;
    cor_loop_advance(loop, 60000);
    ck_assert(cor_manager_has_settled(manager));
}
END_TEST

START_TEST(a_meter_sees_primaries_and_indexed_keys_by_namespace)
{
    put("Jar", "a", "bare", "");
    put("Jar", "a", "jam", "");
    put("Lid", "a", "one", "'jar':'jam'");
    put("Lid", "a", "two", "'jar':'lost'");
    put("Lid", "b", "one", "'jar':'jam'");
    start(false);
    scrape_after(0);

    assert_line("lids{namespace='a',jar='bare'} 0\n"
                "lids{namespace='a',jar='jam'} 1\n"
                "lids{namespace='a',jar='lost'} 1\n"
                "lids{namespace='b',jar='jam'} 1");
    assert_line("all_lids{namespace='a'} 2\nall_lids{namespace='b'} 1");
}
END_TEST

START_TEST(a_meter_that_cannot_see_gives_nothing)
{
    put("Jar", "n", "jam", "");
    put("Jar", "n", "tagged", "");
    start(false);
    scrape_after(0);
    assert_none("lids");
    assert_line(RESULT("success") "2");
}
END_TEST

START_TEST(a_large_scrape_takes_many_turns_and_is_shared)
{
    for (int i = 0; i < 1000; i++) {
        cor_auto_free char *name = cor_format("jar-%d", i);
        put("Jar", "n", name, "");
    }
    start(false);
    cor_loop_advance(loop, 0);

    cor_scraper_ask(scraper);
    cor_loop_step(loop, 0);
    ck_assert_int_gt(measurements, 0);
    ck_assert_int_lt(measurements, 1000);
    cor_scraper_ask(scraper);
    cor_loop_advance(loop, 0);
    ck_assert_int_eq(scrapes, 1);
    ck_assert_int_eq(measurements, 1000);

    cor_scraper_ask(scraper); /* to be dropped half done */
    cor_loop_step(loop, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_standby_has_zeros_and_caches_but_no_gauges);
    tcase_add_test(tests, reconciles_are_counted_by_how_they_end);
    tcase_add_test(tests, a_queue_knows_what_waits_and_what_is_under_way);
    tcase_add_test(tests, the_feeds_of_one_kind_are_one_series);
    tcase_add_test(tests, a_forbidden_kind_shows_and_does_not_keep_it_unready);
    tcase_add_test(tests, an_unserved_kind_shows_and_does_not_keep_it_unready);
    tcase_add_test(tests, a_kind_that_may_be_listed_but_not_watched_blocks_its_controller);
    tcase_add_test(tests, it_is_unready_while_discovery_fails);
    tcase_add_test(tests, a_meter_sees_primaries_and_indexed_keys_by_namespace);
    tcase_add_test(tests, a_meter_that_cannot_see_gives_nothing);
    tcase_add_test(tests, a_large_scrape_takes_many_turns_and_is_shared);
}
