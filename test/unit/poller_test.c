/* A poll on the simulated clock: Jars stand on Shelves, which say how much each of them holds. */
#include "base/log.h"
#include "controller/manager.h"
#include "fake/apiserver.h"
#include "support/script.h"
#include "support/test.h"

#include <stdio.h>
#include <unistd.h>

static const struct cor_kind jar_kind = {"test.io", "Jar", "jars", COR_STRINGS("v1")};
static const struct cor_kind shelf_kind = {"test.io", "Shelf", "shelves", COR_STRINGS("v1"), true};
static const struct cor_flag weigh_flag = {.name = "--weigh"};

enum {
    MINUTE_MS = 60000,
    NONE = -1,
};

#define JAR(name, grams) "{'name':'" name "','grams':" #grams "}"
#define JARS(jars) "{'shelf':{'rows':[1]},'jars':[" jars "]}"

static struct cor_loop *loop;
static struct cor_fake_server *server;
static struct script shelves;
static struct cor_client *client;
static struct cor_manager *manager;
static json_t *settings;
static FILE *log_file;
static int saved_stderr;

static json_t *seen; /* by name, the sample at the last reconcile */
static int reconciles;
static int namings;

static char *shelf_new(const struct cor_view *view, const json_t *jar)
{
    namings++;
    if (cor_has(jar, "spec", "peeks"))
        cor_view_get(view, &shelf_kind, cor_key_of(jar));
    return cor_str_copy(cor_get_str(jar, "spec", "shelf"));
}

static void read_jar(const json_t *jar, struct cor_samples *samples)
{
    ck_assert(!cor_has(jar, "noise"));
    cor_sample(samples, (struct cor_key){"n", cor_get_str_or(jar, "", "name")},
               cor_get_int(jar, 0, "grams"));
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)plan, (void)err;
    int64_t grams = NONE;
    cor_view_sample(view, cor_view_get(view, &jar_kind, key), &grams);
    cor_set_int(seen, grams, key.name);
    reconciles++;
    return true;
}

static const struct cor_controller jars = {
    .name = "jars",
    .primary = &(const struct cor_watch){&jar_kind, .fields = COR_STRINGS("spec"),
                                         .is_cluster_wide = true},
    .reconcile = reconcile,
    .poll =
        &(const struct cor_poll){
            .flag = &weigh_flag,
            .kind = &shelf_kind,
            .subresource = "proxy",
            .path = "scales",
            .target_new = shelf_new,
            .list = "jars",
            .fields = COR_STRINGS("name", "grams"),
            .read = read_jar,
        },
};

/* The test answers for the Shelves, and the server in memory for all else. */
static struct cor_transfer *route(struct cor_transport *transport,
                                  const struct cor_request *request)
{
    transport = request->is_proxied ? &shelves.transport : cor_fake_server_transport(server);
    return transport->start(transport, request);
}

static void cancel(struct cor_transport *transport, struct cor_transfer *transfer)
{
    transport = cor_vec_has(&shelves.pending, transfer) ? &shelves.transport
                                                        : cor_fake_server_transport(server);
    transport->cancel(transport, transfer);
}

static void set_up(void)
{
    static struct cor_transport router = {route, cancel};
    loop = cor_loop_simulated_new(1, 0);
    server = cor_fake_server_new(loop);
    cor_fake_server_serve(server, &jar_kind, true);
    script_init(&shelves);
    client = cor_client_new(loop, &router);
    settings = json_of("{'--weigh':'true'}");
    seen = cor_object_new();
    reconciles = namings = 0;
}

static void tear_down(void)
{
    cor_manager_free(cor_take(&manager));
    cor_client_free(client);
    script_release(&shelves);
    cor_fake_server_free(server);
    cor_loop_free(loop);
    json_decref(settings);
    json_decref(seen);
}

static void create_runtime(struct cor_manager_options options)
{
    static const struct cor_controller *const controllers[] = {&jars, NULL};
    options.controllers = controllers;
    options.settings = settings;
    manager = cor_manager_new(loop, client, &options);
}

static void start(void)
{
    create_runtime((struct cor_manager_options){.may_poll = true});
    cor_loop_advance(loop, 0);
}

static json_t *jar_new(const char *name, const char *shelf)
{
    json_t *jar = json_of("{'apiVersion':'test.io/v1','kind':'Jar','metadata':{'namespace':'n'}}");
    cor_set_str(jar, name, "metadata", "name");
    cor_set_str(jar, shelf, "spec", "shelf");
    return jar;
}

static void put(const char *name, const char *shelf)
{
    json_auto_t *jar = jar_new(name, shelf);
    cor_fake_server_put(server, jar);
}

static void reply(const char *shelf, struct reply with)
{
    cor_auto_free char *line = cor_format("GET /apis/test.io/v1/shelves/%s/proxy/scales", shelf);
    ck_assert_uint_eq(script_find(&shelves, line)->timeout_ms, 10000);
    script_reply(&shelves, line, with);
    cor_loop_advance(loop, 0);
}

static void answer(const char *shelf, const char *body)
{
    reply(shelf, (struct reply){200, body});
}

static void weigh_one_jar(void)
{
    put("a", "top");
    start();
    answer("top", JARS(JAR("a", 5)));
    assert_json(seen, "{'a':5}");
}

static void capture_log(void)
{
    log_file = tmpfile();
    saved_stderr = dup(STDERR_FILENO);
    dup2(fileno(log_file), STDERR_FILENO);
    cor_log_configure(COR_LOG_INFO, COR_LOG_TEXT);
}

/* Ends the capture. */
static char *log_new(void)
{
    dup2(saved_stderr, STDERR_FILENO);
    close(saved_stderr);
    char text[8192] = "";
    rewind(log_file);
    ck_assert_uint_lt(fread(text, 1, sizeof text - 1, log_file), sizeof text - 1);
    fclose(log_file);
    return cor_str_copy(text);
}

static int count(const char *text, const char *part)
{
    int found = 0;
    for (; (text = strstr(text, part)); text++)
        found++;
    return found;
}

START_TEST(the_largest_value_from_the_named_target_counts)
{
    put("a", "top");
    put("b", "top");
    put("c", "low");
    put("d", NULL);
    start();
    ck_assert_uint_eq(shelves.pending.len, 2);
    answer("top", JARS(JAR("a", 5) "," JAR("a", 9) "," JAR("a", 7) "," JAR("c", 99) "," JAR(
                      "d", 1) ",{'name':'b','grams':0,'noise':[99999999999999999999]}"));
    answer("low", JARS(JAR("c", 3)));
    assert_json(seen, "{'a':9,'b':0,'c':3,'d':-1}");
}
END_TEST

START_TEST(each_minute_wakes_only_what_has_changed)
{
    weigh_one_jar();
    cor_loop_advance(loop, MINUTE_MS - 1);
    ck_assert_uint_eq(shelves.pending.len, 0);

    reconciles = 0;
    cor_loop_advance(loop, 1);
    answer("top", JARS(JAR("a", 5)));
    ck_assert_int_eq(reconciles, 0);
    cor_loop_advance(loop, MINUTE_MS);
    answer("top", JARS(JAR("a", 4)));
    assert_json(seen, "{'a':4}");
    cor_loop_advance(loop, MINUTE_MS);
    answer("top", "{'jars':null}");
    assert_json(seen, "{'a':-1}");
}
END_TEST

START_TEST(a_sample_goes_with_its_target)
{
    weigh_one_jar();
    put("a", NULL);
    cor_loop_advance(loop, MINUTE_MS);
    ck_assert_uint_eq(shelves.pending.len, 0);
    assert_json(seen, "{'a':-1}");
}
END_TEST

START_TEST(a_new_object_of_the_same_name_inherits_nothing)
{
    weigh_one_jar();
    cor_loop_advance(loop, MINUTE_MS);
    json_auto_t *jar = jar_new("a", "top");
    cor_fake_server_remove(server, jar);
    cor_fake_server_put(server, jar);
    answer("top", JARS(JAR("a", 6)));
    assert_json(seen, "{'a':-1}");

    cor_loop_advance(loop, MINUTE_MS);
    answer("top", JARS(JAR("a", 6)));
    assert_json(seen, "{'a':6}");
}
END_TEST

static const struct {
    struct reply reply;
    const char *logged;
} failures[] = {
    {{0}, "broke off"},
    {{403, "{'message':'not for you'}"}, "not for you"},
    {{429, "", 1000}, "HTTP status 429"},
    {{200, "<html>"}, "not a JSON list"},
    {{200, "{'jars':[" JAR("a", 6)}, "no complete 'jars'"},
    {{200, "{'pots':[" JAR("a", 6) "]}"}, "no complete 'jars'"},
    {{200, JARS(JAR("a", 6) ",{'name'}")}, "is malformed"},
    {{200, JARS(JAR("a", 1e400))}, "cannot read an element"},
};

START_TEST(a_failure_leaves_no_sample_and_is_logged_once)
{
    weigh_one_jar();
    capture_log();
    for (int round = 0; round < 3; round++) {
        cor_loop_advance(loop, MINUTE_MS);
        ck_assert_uint_eq(shelves.pending.len, 1);
        reply("top", failures[_i].reply);
        assert_json(seen, "{'a':-1}");
    }
    cor_auto_free char *logged = log_new();
    ck_assert_int_eq(count(logged, "cannot poll"), 1);
    assert_contains(logged, failures[_i].logged);
}
END_TEST

START_TEST(a_cause_is_news_again_only_after_an_answer)
{
    weigh_one_jar();
    capture_log();
    const struct reply replies[] = {
        {503, "reset from port 4001"},
        {503, "refused"},
        {503, "reset from port 53002"},
        {200, JARS()},
        {503, "refused"},
    };
    for (size_t i = 0; i < COR_COUNT(replies); i++) {
        cor_loop_advance(loop, MINUTE_MS);
        reply("top", replies[i]);
    }
    cor_auto_free char *logged = log_new();
    ck_assert_int_eq(count(logged, "reset"), 1);
    ck_assert_int_eq(count(logged, "refused"), 2);
    ck_assert_int_eq(count(logged, "polling again"), 1);
}
END_TEST

static const struct {
    const char *member;
    int len;
    const char *logged;
} sizes[] = {
    {"noise", (16 << 20) - 100, NULL},
    {"noise", 16 << 20, "the reply is over 16 MiB"},
    {"name", 256 << 10, "over 256 KiB"},
};

START_TEST(a_reply_has_limits)
{
    weigh_one_jar();
    capture_log();
    cor_loop_advance(loop, MINUTE_MS);
    cor_auto_free char *body =
        cor_format(JARS(JAR("a", 6) ",{'%s':'%*s'}"), sizes[_i].member, sizes[_i].len, "");
    answer("top", body);
    cor_auto_free char *logged = log_new();
    assert_json(seen, sizes[_i].logged ? "{'a':-1}" : "{'a':6}");
    ck_assert_int_eq(count(logged, sizes[_i].logged ?: "cannot poll"), sizes[_i].logged != NULL);
}
END_TEST

static const char *const odd_names[] = {"", "..", "top/exec", "top?x", "https:top:22", "a%2Fb"};

START_TEST(a_name_that_would_address_something_else_is_never_asked)
{
    put("a", odd_names[_i]);
    start();
    ck_assert_uint_eq(shelves.pending.len, 0);
    put("a", "top");
    cor_loop_advance(loop, MINUTE_MS);
    answer("top", JARS());
}
END_TEST

START_TEST(four_are_asked_at_a_time_and_rounds_never_overlap)
{
    const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    for (size_t i = 0; i < COR_COUNT(names); i++)
        put(names[i], names[i]);
    start();
    cor_loop_advance(loop, 3ULL * MINUTE_MS);
    for (size_t i = 1; i < COR_COUNT(names); i++) {
        ck_assert_uint_eq(shelves.pending.len, i < 4 ? 4 : 7 - i);
        answer(names[i], JARS());
    }
    ck_assert_int_eq(namings, 6);
    answer("a", JARS());
    ck_assert_int_eq(namings, 12);
    ck_assert_uint_eq(shelves.pending.len, 4);
}
END_TEST

START_TEST(naming_targets_gives_the_loop_turns)
{
    for (int i = 0; i < 600; i++) {
        cor_auto_free char *name = cor_format("j%d", i);
        put(name, "top");
    }
    create_runtime((struct cor_manager_options){.may_poll = true});
    for (int before = 0; cor_loop_step(loop, 0); before = namings)
        ck_assert_int_le(namings - before, 256);
    ck_assert_int_eq(namings, 600);
    ck_assert_uint_eq(shelves.pending.len, 1);
}
END_TEST

START_TEST(only_objects_that_we_look_after_are_asked_about)
{
    const char *const others[] = {
        "{'annotations':{'" COR_SUSPEND_ANNOTATION "':'true'}}",
        "{'labels':{'theirs':''}}",
        "{'namespace':'far'}",
    };
    json_auto_t *other = jar_new("b", "low");
    json_auto_t *metadata = json_of(others[_i]);
    cor_set_all(other, metadata, "metadata");
    cor_fake_server_put(server, other);
    put("a", "top");

    cor_auto(cor_selector) shard = cor_selector_parse("!theirs", &(struct cor_error){0});
    create_runtime((struct cor_manager_options){
        .may_poll = true, .shard = shard, .namespaces = COR_STRINGS("n")});
    cor_loop_advance(loop, 0);
    answer("top", JARS());
    ck_assert_uint_eq(shelves.pending.len, 0);
    cor_manager_free(cor_take(&manager));
}
END_TEST

START_TEST(it_takes_the_flag_a_daemon_and_the_lead)
{
    put("a", "top");
    if (_i == 0)
        cor_unset(settings, "--weigh");
    create_runtime((struct cor_manager_options){.may_poll = _i != 1, .is_standby = true});
    cor_loop_advance(loop, MINUTE_MS);
    ck_assert_uint_eq(shelves.pending.len, 0);
    cor_manager_lead(manager);
    cor_loop_advance(loop, 1000); /* to catch up */
    ck_assert_uint_eq(shelves.pending.len, _i == 2);
}
END_TEST

START_TEST(a_controller_that_stops_asks_no_more_and_forgets)
{
    weigh_one_jar();
    cor_loop_advance(loop, MINUTE_MS);
    cor_fake_server_serve(server, &jar_kind, false);
    cor_loop_advance(loop, MINUTE_MS);
    ck_assert_uint_eq(shelves.pending.len, 0);

    cor_fake_server_serve(server, &jar_kind, true);
    cor_loop_advance(loop, MINUTE_MS);
    assert_json(seen, "{'a':-1}");
    answer("top", JARS(JAR("a", 5)));
    assert_json(seen, "{'a':5}");
}
END_TEST

START_TEST(a_target_named_from_a_broken_view_is_not_asked)
{
    json_auto_t *jar = jar_new("a", "top");
    cor_set_bool(jar, true, "spec", "peeks");
    cor_fake_server_put(server, jar);
    start();
    ck_assert_int_eq(namings, 1);
    ck_assert_uint_eq(shelves.pending.len, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_largest_value_from_the_named_target_counts);
    tcase_add_test(tests, each_minute_wakes_only_what_has_changed);
    tcase_add_test(tests, a_sample_goes_with_its_target);
    tcase_add_test(tests, a_new_object_of_the_same_name_inherits_nothing);
    add_table_test(tests, a_failure_leaves_no_sample_and_is_logged_once, failures);
    tcase_add_test(tests, a_cause_is_news_again_only_after_an_answer);
    add_table_test(tests, a_reply_has_limits, sizes);
    add_table_test(tests, a_name_that_would_address_something_else_is_never_asked, odd_names);
    tcase_add_test(tests, four_are_asked_at_a_time_and_rounds_never_overlap);
    tcase_add_test(tests, naming_targets_gives_the_loop_turns);
    tcase_add_loop_test(tests, only_objects_that_we_look_after_are_asked_about, 0, 3);
    tcase_add_loop_test(tests, it_takes_the_flag_a_daemon_and_the_lead, 0, 3);
    tcase_add_test(tests, a_controller_that_stops_asks_no_more_and_forgets);
    tcase_add_test(tests, a_target_named_from_a_broken_view_is_not_asked);
}
