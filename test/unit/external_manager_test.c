/* Calls to the outside as leadership ends, and under `plan`. */
#include "support/probe.h"
#include "support/test.h"

#include "base/log.h"
#include "cli/plan/output.h"
#include "controller/manager.h"
#include "dryrun/journal.h"
#include "fake/outside.h"

#include <stdlib.h>

static bool is_leading;

static bool leads(void *arg)
{
    (void)arg;
    return is_leading;
}

static void ignore(void *arg)
{
    (void)arg;
}

/* A manager outside any trial, for what only `run` and `plan` do with one. */
struct leader {
    struct cor_loop *loop;
    struct cor_fake_server *server;
    struct cor_buf writes;
    struct cor_fake_outside *outside;
    struct cor_client *client;
    struct cor_journal journal;
    struct cor_manager_options options;
    struct cor_manager *manager;
};

static const struct cor_controller *const controllers[] = {&probe_controller, NULL};

static void put(struct leader *leader, const char *text)
{
    json_auto_t *probe = cor_template_new(NULL, text);
    cor_set_str(probe, "default", "metadata", "namespace");
    cor_fake_server_put(leader->server, probe);
}

static void answer_after(struct leader *leader, const char *request, uint64_t delay_ms)
{
    cor_fake_outside_script(leader->outside, request,
                            (struct cor_trial_reply){200, "1", .delay_ms = delay_ms});
}

static struct leader *leader_new(const char *probe, bool is_dry_run)
{
    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    struct leader *leader = cor_alloc(sizeof *leader);
    leader->loop = cor_loop_simulated_new(1, 0);
    leader->server = cor_fake_server_new(leader->loop);
    cor_fake_server_serve(leader->server, &probe_kind, true);
    cor_fake_server_serve(leader->server, &cor_kind_config_map, true);
    put(leader, probe);

    leader->outside = cor_fake_outside_new(leader->loop, &leader->writes);
    leader->client = cor_client_new(leader->loop, cor_fake_server_transport(leader->server));
    is_leading = true;
    cor_client_guard_writes(leader->client, leads, NULL);
    cor_journal_init(&leader->journal, leader->server);
    leader->options = (struct cor_manager_options){
        controllers, .external = cor_fake_outside_transport(leader->outside),
        .observer = is_dry_run ? &leader->journal.observer : NULL, .is_dry_run = is_dry_run};
    leader->manager = cor_manager_new(leader->loop, leader->client, &leader->options);
    return leader;
}

static void leader_free(struct leader *leader)
{
    cor_manager_free(leader->manager);
    cor_journal_release(&leader->journal);
    cor_client_free(leader->client);
    cor_fake_outside_free(leader->outside);
    cor_buf_release(&leader->writes);
    cor_fake_server_free(leader->server);
    cor_loop_free(leader->loop);
    free(leader);
}
COR_DEFINE_CLEANUP(leader)

enum ending {
    GOES_ON,
    LEASE_LAPSES,
    STANDS_BY,
    STOPS,
    ENDING_COUNT,
};

static void end_term(struct leader *leader, enum ending ending)
{
    is_leading = ending != LEASE_LAPSES;
    if (ending == STANDS_BY)
        cor_manager_stand_by(leader->manager);
    if (ending == STOPS)
        cor_manager_stop(leader->manager, ignore, NULL);
}

START_TEST(a_write_is_not_sent_if_the_term_ends_during_its_read)
{
    cor_auto(leader) leader = leader_new(STUBBORN, false);
    answer_after(leader, "GET http://d/x", 5000);
    cor_loop_advance(leader->loop, 1000);
    end_term(leader, _i);
    cor_loop_advance(leader->loop, 4500);
    ck_assert_str_eq(cor_buf_str(&leader->writes), _i == GOES_ON ? "PUT http://d/x" : "");

    if (_i == STANDS_BY) {
        cor_manager_lead(leader->manager);
        cor_loop_advance(leader->loop, 20000);
        assert_contains(cor_buf_str(&leader->writes), "PUT http://d/x");
    }
}

#define TWO_WRITES                                                                                 \
    PROBE("{send: [{method: PUT, url: 'http://d/1'}, {method: GET, url: 'http://d/2'}]}")

START_TEST(nor_if_it_ends_during_the_write_before)
{
    cor_auto(leader) leader = leader_new(TWO_WRITES, false);
    answer_after(leader, "PUT http://d/1", 5000);
    answer_after(leader, "GET http://d/2", 5000);
    cor_loop_advance(leader->loop, 1000);
    end_term(leader, _i);
    cor_loop_advance(leader->loop, 5000);
    ck_assert_str_eq(cor_buf_str(&leader->writes),
                     _i == GOES_ON ? "PUT http://d/1, GET http://d/2" : "PUT http://d/1");
}

START_TEST(a_slow_read_of_an_earlier_term_does_not_delay_the_next)
{
    cor_auto(leader) leader =
        leader_new(NAMED("slow", "{get: {url: 'http://d/slow', timeout: 300000}}"), false);
    answer_after(leader, "GET http://d/slow", 200000);
    answer_after(leader, "PUT http://d/x", 0);
    cor_loop_advance(leader->loop, 1000);
    end_term(leader, STANDS_BY);
    put(leader, PROBE("{send: [{method: PUT, url: 'http://d/x'}]}"));

    cor_manager_lead(leader->manager);
    cor_loop_advance(leader->loop, 10000);
    ck_assert_str_eq(cor_buf_str(&leader->writes), "PUT http://d/x");
}

/* The elector asks the cluster's client. */
START_TEST(the_lease_is_not_given_up_while_a_write_may_land)
{
    cor_auto(leader) leader =
        leader_new(PROBE("{send: [{method: PUT, url: 'http://d/x'}]}"), false);
    answer_after(leader, "PUT http://d/x", _i ? 15000 : 5000);
    cor_loop_advance(leader->loop, 1000);
    end_term(leader, STOPS);
    ck_assert(cor_client_has_unanswered_writes(leader->client));
    cor_loop_advance(leader->loop, 10000);
    ck_assert_int_eq(cor_client_has_unanswered_writes(leader->client), _i);
}

#define BLINKING(rest)                                                                             \
    PROBE("{send: [{method: GET, url: 'http://d/on'}, {method: GET, url: 'http://d/off'},"         \
          " {method: GET, url: 'http://d/on'}]" rest "}")

START_TEST(plan_sends_no_write_and_shows_each_of_one_reconcile)
{
    cor_auto(leader) leader = leader_new(BLINKING(""), true);
    cor_loop_advance(leader->loop, 1000);
    put(leader, BLINKING(", again: true"));
    cor_loop_advance(leader->loop, 1000);

    cor_auto_vec results = {0};
    cor_journal_list(&leader->journal, &results);
    const struct cor_key_result *result = results.items[0];
    json_auto_t *urls = cor_array_new();
    cor_vec_each (const struct cor_planned_write, write, &result->writes)
        cor_append(urls, cor_get(write->request, "url"));
    assert_json(urls, "['http://d/on','http://d/off','http://d/on']");
    ck_assert_str_eq(cor_buf_str(&leader->writes), "");
    assert_json(result->failures, "[]");
}

static const struct cor_watch secrets = {.kind = &cor_kind_secret};

static const struct {
    struct cor_controller controller;
    const char *shown;
} readers[] = {
    {{.primary = COR_FOR(&probe_kind, "spec")}, "['http://d/x?a=b',{'c':'d'}]"},
    {{.primary = &secrets}, "['http://d/x?***','***']"},
    {{.primary = COR_FOR(&probe_kind, "spec"), .watches = COR_WATCHES(&secrets)},
     "['http://d/x?***','***']"},
    {{.primary = COR_FOR(&probe_kind, "spec"), .dynamic_access = COR_READ},
     "['http://d/x?***','***']"},
    {{.primary = COR_FOR(&probe_kind, "spec"), .environment = COR_STRINGS("TOKEN")},
     "['http://d/x?***','***']"},
};

START_TEST(plan_masks_the_writes_of_a_controller_that_can_read_secrets)
{
    json_auto_t *request =
        json_of("{'method':'PUT','url':'http://d/x','query':'?a=b','body':{'c':'d'}}");
    struct cor_key_result result = {.controller = &readers[_i].controller, .key = probe_a};
    struct cor_planned_write write = {.verb = COR_VERB_SEND, .request = request};

    json_auto_t *record = cor_plan_output_write_new(&result, &write, NULL);

    json_auto_t *shown = cor_array_new();
    cor_append(shown, cor_get(record, "url"));
    cor_append(shown, cor_get(record, "body"));
    assert_json(shown, readers[_i].shown);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_write_is_not_sent_if_the_term_ends_during_its_read, 0,
                        ENDING_COUNT);
    tcase_add_loop_test(tests, nor_if_it_ends_during_the_write_before, 0, ENDING_COUNT);
    tcase_add_test(tests, a_slow_read_of_an_earlier_term_does_not_delay_the_next);
    tcase_add_loop_test(tests, the_lease_is_not_given_up_while_a_write_may_land, 0, 2);
    tcase_add_test(tests, plan_sends_no_write_and_shows_each_of_one_reconcile);
    add_table_test(tests, plan_masks_the_writes_of_a_controller_that_can_read_secrets, readers);
}
