/* When the runtime reconciles: changes, outages, kinds that come and go, leading and stopping. */
#include "support/notes.h"

START_TEST(a_converged_object_costs_nothing_more)
{
    put_note("'count':2");
    assert_writes_within(0, "create Page, create Page, status Note");
    ck_assert_int_eq(reconciles, 2);

    assert_writes_within(8 * 3600 * 1000, "");
    ck_assert_int_eq(reconciles, 2);
    assert_writes_within(3 * 3600 * 1000, "");
    ck_assert_int_eq(reconciles, 3);
}
END_TEST

static void keep_pages_at_once(const struct cor_view *view, const json_t *note,
                               struct cor_plan *plan)
{
    keep_pages(view, note, plan);
    cor_plan_no_follow_up(plan);
    if (reconciles == 1 && cor_has(note, "spec", "grows"))
        put_note("'count':3");
}

START_TEST(a_plan_without_follow_up_takes_one_reconcile)
{
    rule = keep_pages_at_once;
    relay.holds_events = _i; /* the reply is first, or the watch may be */
    put_note("'count':2");
    assert_writes_within(0, "create Page, create Page, status Note");
    relay_flush(&relay);
    assert_writes_within(0, "");
    ck_assert_int_eq(reconciles, 1);
}
END_TEST

START_TEST(an_edit_during_such_a_reconcile_gets_another)
{
    rule = keep_pages_at_once;
    put_note("'count':2,'grows':true");
    cor_loop_advance(loop, 0);
    json_auto_t *note = stored_new("Note");
    ck_assert_int_eq(cor_get_int(note, 0, "status", "pages"), 3);
}
END_TEST

START_TEST(only_a_change_to_a_kept_field_wakes_the_owner)
{
    put_note("'count':1");
    assert_writes_within(0, "create Page, status Note");
    json_auto_t *page = stored_new("Page");

    cor_set_str(page, "unwatched", "spec", "body");
    cor_fake_server_put(server, page);
    cor_loop_advance(loop, 0);
    ck_assert_int_eq(reconciles, 2);

    cor_set_str(page, "watched", "spec", "title");
    cor_fake_server_put(server, page);
    cor_loop_advance(loop, 0);
    ck_assert_int_eq(reconciles, 3);
}
END_TEST

static const int passing_refusals[] = {401, 403, 404, 429, 503};

START_TEST(the_end_of_a_long_refusal_is_found_within_30_s)
{
    refusal = passing_refusals[_i];
    put_note("'count':1");
    cor_loop_advance(loop, 1400 * 1000);

    refusal = 0;
    cor_loop_advance(loop, 30000);
    json_auto_t *page = stored_new("Page");
    ck_assert_ptr_nonnull(page);
}
END_TEST

static size_t probes;
static size_t lists;
static size_t informer_requests;

static void count_attempt(void *arg, const struct cor_request *request, int status,
                          uint64_t duration_ms)
{
    (void)arg, (void)status, (void)duration_ms;
    probes += cor_str_equal(request->target, "/livez");
    lists += strstr(request->target, "limit=500") != NULL;
    informer_requests += request->on_data != NULL;
}

START_TEST(work_goes_on_a_second_after_the_probe_getting_through)
{
    put_note("'count':0");
    assert_writes_within(0, "status Note");
    cor_client_observe(client, count_attempt, NULL);
    for (int count = 1; count <= 10; count++) {
        relay.unreachable = "/";
        relay_cut(&relay);
        cor_auto_free char *spec = cor_format("'count':%d", count);
        put_note(spec);
        assert_writes_within(600 * 1000, "");

        relay.unreachable = NULL;
        for (probes = 0; probes == 0;)
            ck_assert(cor_loop_step(loop, 5000));
        assert_writes_within(1000, "create Page, status Note");
    }
    ck_assert_uint_eq(lists, 0);
}
END_TEST

START_TEST(while_the_cluster_is_down_it_is_probed_and_no_informer_sends_anything)
{
    put_note("'count':0");
    assert_writes_within(0, "status Note");
    relay.unreachable = "/";
    relay_cut(&relay);
    cor_loop_advance(loop, 60000);

    cor_client_observe(client, count_attempt, NULL);
    cor_loop_advance(loop, 100000);
    ck_assert(probes >= 20 && probes <= 27);
    ck_assert_uint_eq(informer_requests, 0);
    assert_metric("kind=\"Page\",reason=\"unavailable\"} 1");
}
END_TEST

START_TEST(winning_the_lease_has_a_cluster_that_is_down_probed_at_once)
{
    cor_loop_advance(loop, 0);
    cor_manager_stand_by(manager);
    relay.unreachable = "/";
    relay_cut(&relay);
    put_note("'count':0");
    cor_loop_advance(loop, 100000);
    cor_client_observe(client, count_attempt, NULL);
    while (probes == 0)
        ck_assert(cor_loop_step(loop, 10000));

    relay.unreachable = NULL;
    cor_manager_lead(manager);
    assert_writes_within(1000, "status Note");
}
END_TEST

static int jar_reconciles;

static bool count_jar(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)view, (void)key, (void)plan, (void)err;
    jar_reconciles++;
    return true;
}

START_TEST(one_cluster_being_down_does_not_stop_work_on_another)
{
    static const struct cor_watch jar_watch = {&jar_kind};
    static const struct cor_controller jars = {"jars", &jar_watch, .reconcile = count_jar};
    static const struct cor_controller *const controllers[] = {&jars, NULL};
    struct cor_fake_server *other = cor_fake_server_new(loop);
    struct cor_client *other_client = cor_client_new(loop, cor_fake_server_transport(other));
    cor_fake_server_serve(other, &jar_kind, true);
    cor_manager_add_cluster(manager, other_client, &(struct cor_manager_options){controllers});
    put_note("'count':0");
    assert_writes_within(0, "status Note");

    relay.unreachable = "/";
    relay_cut(&relay);
    put_note("'count':1");
    assert_writes_within(60000, "");
    json_auto_t *jar = json_of("{'apiVersion':'test.io/v1','kind':'Jar',"
                               "'metadata':{'namespace':'n','name':'a'}}");
    cor_fake_server_put(other, jar);
    cor_loop_advance(loop, 0);
    ck_assert_int_eq(jar_reconciles, 1);

    relay.unreachable = NULL;
    assert_writes_within(6000, "create Page, status Note");
    cor_manager_free(cor_take(&manager));
    cor_client_free(other_client);
    cor_fake_server_free(other);
}
END_TEST

START_TEST(nothing_is_planned_from_children_that_are_out_of_reach)
{
    put_note("'count':0");
    assert_writes_within(0, "status Note");
    relay.unreachable = "/pages?labelSelector";
    relay_cut(&relay);

    /* As a backup would bring it back. */
    json_auto_t *note = stored_new("Note");
    json_auto_t *page = cor_child_new(note, &page_kind, "restored");
    cor_set_label(page, "ours", "yes");
    cor_fake_server_put(server, page);
    put_note("'count':1");
    assert_writes_within(5000, "");

    relay.unreachable = NULL;
    assert_writes_within(30000, "status Note");
}
END_TEST

START_TEST(a_kind_that_stays_out_of_reach_does_not_hold_the_controller_for_ever)
{
    cor_fake_server_serve(server, &font_kind, true);
    cor_loop_advance(loop, 0);
    relay.unreachable = "/fonts";
    relay_cut(&relay);
    put_note("'count':1");
    assert_writes_within(20000, "create Page, status Note");
}
END_TEST

START_TEST(discovery_failing_alone_stops_nothing)
{
    put_note("'count':0");
    assert_writes_within(0, "status Note");
    relay.fails_discovery = true;
    cor_loop_advance(loop, 100000);
    put_note("'count':1");
    assert_writes_within(0, "create Page, status Note");
}
END_TEST

static void keep_pages_with_fonts(const struct cor_view *view, const json_t *note,
                                  struct cor_plan *plan)
{
    ck_assert_int_eq(cor_view_state(view, &font_kind), COR_KIND_SYNCED);
    keep_pages(view, note, plan);
}

START_TEST(after_every_kind_was_refused_none_is_left_behind)
{
    cor_fake_server_serve(server, &font_kind, true);
    rule = keep_pages_with_fonts;
    for (int count = 1; count <= 5; count++) {
        cor_loop_advance(loop, 1000);
        relay.forbidden = "test.io/v1/";
        relay_cut(&relay);
        cor_auto_free char *spec = cor_format("'count':%d", count);
        put_note(spec);
        assert_writes_within(200000, "");
        relay.forbidden = NULL;
        assert_writes_within(31000, "create Page, status Note");
    }
}
END_TEST

static struct cor_timer cut;

static void cut_watches(void *arg)
{
    (void)arg;
    relay_cut(&relay);
}

static void read_then_lose_the_link(const struct cor_view *view, const json_t *note,
                                    struct cor_plan *plan)
{
    if (reconciles == 1)
        cor_timer_start(&cut, 0);
    if (cor_view_whole(view, note, &(struct cor_error){0}))
        keep_pages(view, note, plan);
}

START_TEST(a_reconcile_does_not_plan_again_from_a_cache_that_has_gone_stale)
{
    cor_timer_init(&cut, loop, cut_watches, NULL);
    rule = read_then_lose_the_link;
    put_note("'count':1");
    assert_writes_within(500, "");
    assert_writes_within(3000, "create Page, status Note");
}
END_TEST

START_TEST(a_conflict_is_retried_as_soon_as_the_cache_has_caught_up)
{
    put_note("'count':0");
    assert_writes_within(0, "status Note");
    put_note("'count':1");
    assert_writes_within(0, "create Page, status Note");
    refusal = 409;
    put_note("'count':0");
    cor_loop_advance(loop, 42000);

    refusal = 0;
    relay_cut(&relay);
    cor_loop_advance(loop, 2000);
    ck_assert_ptr_null(stored_new("Page"));
}
END_TEST

START_TEST(a_forbidden_kind_holds_the_controller_back)
{
    relay.forbidden = "/pages";
    put_note("'count':1");
    assert_writes_within(100000, "");
    relay.forbidden = NULL;
    assert_writes_within(60000, "create Page, status Note");
}
END_TEST

START_TEST(kinds_may_come_and_go)
{
    cor_fake_server_serve(server, &page_kind, false);
    put_note("'count':1");
    assert_writes_within(100000, "");
    ck_assert_uint_eq(relay.transfers.len, 0);

    cor_fake_server_serve(server, &page_kind, true);
    assert_writes_within(30000, "create Page, status Note");

    reconciles = 0;
    cor_fake_server_serve(server, &font_kind, true);
    assert_writes_within(30000, "");
    ck_assert_int_gt(reconciles, 0);

    cor_fake_server_serve(server, &page_kind, false);
    assert_writes_within(100000, "");
    ck_assert_uint_eq(relay.transfers.len, 0);
}
END_TEST

START_TEST(a_new_leader_catches_up_before_it_writes_and_lists_nothing)
{
    restart_with((struct cor_manager_options){.is_standby = true});
    put_note("'count':2");
    assert_writes_within(10000, "");

    relay.holds_events = true;
    put_note("'count':1");
    cor_loop_advance(loop, 0);
    relay.holds_events = false;
    cor_client_observe(client, count_attempt, NULL);
    cor_manager_lead(manager);
    assert_writes_within(2000, "create Page, status Note");
    ck_assert_uint_eq(lists, 0);
}
END_TEST

START_TEST(a_new_leader_goes_on_without_an_optional_kind_that_it_can_no_longer_list)
{
    cor_fake_server_serve(server, &font_kind, true);
    restart_with((struct cor_manager_options){.is_standby = true});
    put_note("'count':1");
    assert_writes_within(10000, "");

    relay.forbidden = "/fonts";
    cor_manager_lead(manager);
    assert_writes_within(5000, "create Page, status Note");
}
END_TEST

START_TEST(a_new_leader_shows_the_kind_that_holds_it_back)
{
    restart_with((struct cor_manager_options){.is_standby = true});
    put_note("'count':1");
    assert_writes_within(10000, "");

    relay.forbidden = "/pages";
    cor_manager_lead(manager);
    assert_writes_within(10000, "");
    assert_metric("kind=\"Page\",reason=\"forbidden\"} 1");
    ck_assert(cor_manager_has_settled(manager));

    relay.forbidden = NULL;
    assert_writes_within(60000, "create Page, status Note");
}
END_TEST

static void start_creating_three_pages(void)
{
    put_note("'count':3");
    while (cor_client_writes_in_flight(client) == 0)
        ck_assert(cor_loop_step(loop, 0));
}

START_TEST(a_deposed_leader_writes_nothing_until_it_leads_again)
{
    start_creating_three_pages();
    cor_manager_stand_by(manager);
    assert_writes_within(600 * 1000, "create Page");
    json_auto_t *failures = cor_manager_failures_new(manager);
    assert_json(failures, "[]");
    assert_metric("workqueue_depth{controller=\"notes\",name=\"notes\"} 0");

    cor_manager_lead(manager);
    assert_writes_within(2000, "create Page, create Page, status Note");
}
END_TEST

START_TEST(a_plan_does_not_go_on_in_the_next_term)
{
    start_creating_three_pages();
    cor_manager_stand_by(manager);
    put_note("'count':1");
    cor_manager_lead(manager);
    assert_writes_within(10000, "create Page, status Note");
}
END_TEST

static void set_flag(void *arg)
{
    *(bool *)arg = true;
}

START_TEST(stopping_waits_for_the_write_in_flight_and_sends_no_other)
{
    start_creating_three_pages();

    bool has_stopped = false;
    cor_manager_stop(manager, set_flag, &has_stopped);
    assert_writes_within(100, "create Page");
    ck_assert(has_stopped);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up_notes, tear_down_notes);
    tcase_add_test(tests, a_converged_object_costs_nothing_more);
    tcase_add_loop_test(tests, a_plan_without_follow_up_takes_one_reconcile, 0, 2);
    tcase_add_test(tests, an_edit_during_such_a_reconcile_gets_another);
    tcase_add_test(tests, only_a_change_to_a_kept_field_wakes_the_owner);
    add_table_test(tests, the_end_of_a_long_refusal_is_found_within_30_s, passing_refusals);
    tcase_add_test(tests, work_goes_on_a_second_after_the_probe_getting_through);
    tcase_add_test(tests, while_the_cluster_is_down_it_is_probed_and_no_informer_sends_anything);
    tcase_add_test(tests, winning_the_lease_has_a_cluster_that_is_down_probed_at_once);
    tcase_add_test(tests, one_cluster_being_down_does_not_stop_work_on_another);
    tcase_add_test(tests, nothing_is_planned_from_children_that_are_out_of_reach);
    tcase_add_test(tests, a_kind_that_stays_out_of_reach_does_not_hold_the_controller_for_ever);
    tcase_add_test(tests, discovery_failing_alone_stops_nothing);
    tcase_add_test(tests, after_every_kind_was_refused_none_is_left_behind);
    tcase_add_test(tests, a_reconcile_does_not_plan_again_from_a_cache_that_has_gone_stale);
    tcase_add_test(tests, a_conflict_is_retried_as_soon_as_the_cache_has_caught_up);
    tcase_add_test(tests, a_forbidden_kind_holds_the_controller_back);
    tcase_add_test(tests, kinds_may_come_and_go);
    tcase_add_test(tests, a_new_leader_catches_up_before_it_writes_and_lists_nothing);
    tcase_add_test(tests, a_new_leader_goes_on_without_an_optional_kind_that_it_can_no_longer_list);
    tcase_add_test(tests, a_new_leader_shows_the_kind_that_holds_it_back);
    tcase_add_test(tests, a_deposed_leader_writes_nothing_until_it_leads_again);
    tcase_add_test(tests, a_plan_does_not_go_on_in_the_next_term);
    tcase_add_test(tests, stopping_waits_for_the_write_in_flight_and_sends_no_other);
}
