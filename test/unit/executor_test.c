/* What becomes of a plan's writes when replies are lost, refused or overtaken. */
#include "support/notes.h"

static void stall_events_then_keep_pages(const struct cor_view *view, const json_t *note,
                                         struct cor_plan *plan)
{
    relay.holds_events = true;
    keep_pages(view, note, plan);
    cor_plan_recheck(plan, 1000);
}

START_TEST(late_events_double_nothing)
{
    rule = stall_events_then_keep_pages;
    put_note("'count':2");
    assert_writes_within(5000, "create Page, create Page, status Note");

    put_note("'count':0");
    relay_flush(&relay);
    assert_writes_within(5000, "delete Page, delete Page, status Note");
}
END_TEST

START_TEST(a_lost_reply_doubles_nothing)
{
    rule = stall_events_then_keep_pages;
    relay.replies_to_lose = 3;
    put_note("'count':2");
    cor_loop_advance(loop, 5000);

    json_auto_t *objects = cor_fake_server_objects_new(server);
    ck_assert_int_eq(relay.replies_to_lose, 0);
    ck_assert_uint_eq(cor_len(objects), 3);
    ck_assert_int_eq(cor_get_int(cor_find(objects, "kind", "Note"), 0, "status", "pages"), 2);
}
END_TEST

static void keep_a_page_per_group(const struct cor_view *view, const json_t *note,
                                  struct cor_plan *plan)
{
    relay.holds_events = reconciles == 1 || relay.holds_events;
    json_auto_t *present = cor_object_new();
    cor_each (page, cor_view_owned(view, &page_kind, note))
        cor_set_bool(present, true, cor_label(page, "ours"));
    for (int i = 0; i < cor_get_int(note, 0, "spec", "count"); i++) {
        cor_auto_free char *group = cor_format("%d", i);
        json_auto_t *page = cor_child_new(note, &page_kind, NULL);
        cor_set_str(page, "page-", "metadata", "generateName");
        cor_set_label(page, "ours", group);
        cor_plan_group(plan, group, 0);
        if (!cor_has(present, group))
            cor_plan_create(plan, page, "missing");
    }
}

START_TEST(a_first_attempt_that_shows_up_in_mid_plan_is_not_doubled)
{
    rule = keep_a_page_per_group;
    relay.replies_to_lose = 20;
    put_note("'count':20");
    while (reconciles < 2)
        ck_assert(cor_loop_step(loop, 1000));
    relay_flush(&relay);
    cor_loop_advance(loop, 5000);

    json_auto_t *objects = cor_fake_server_objects_new(server);
    ck_assert_uint_eq(cor_len(objects), 1 + 20);
}
END_TEST

static void waver(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    cor_plan_recheck(plan, 1000);
    if (reconciles != 2)
        stall_events_then_keep_pages(view, note, plan);
}

START_TEST(a_name_outlives_a_pass_that_does_not_need_it)
{
    rule = waver;
    relay.replies_to_lose = 1;
    put_note("'count':1");
    cor_loop_advance(loop, 5000);

    json_auto_t *objects = cor_fake_server_objects_new(server);
    ck_assert_uint_eq(cor_len(objects), 1 + 1);
}
END_TEST

static const struct {
    int pages;
    bool rechecks;
    bool is_held_back;
} debounces[] = {{.is_held_back = true}, {.pages = 1}, {.rechecks = true}};

static bool rechecks;

static void work_hard_and_debounce(const struct cor_view *view, const json_t *note,
                                   struct cor_plan *plan)
{
    rule = keep_pages;
    keep_pages(view, note, plan);
    cor_loop_spend_cpu(loop, 10);
    cor_plan_debounce(plan);
    if (rechecks)
        cor_plan_recheck(plan, 0);
}

START_TEST(a_debounced_key_waits_unless_its_work_is_under_way)
{
    rule = work_hard_and_debounce;
    rechecks = debounces[_i].rechecks;
    put_note(debounces[_i].pages ? "'count':1" : "'count':0");
    cor_loop_advance(loop, 0);

    int before = reconciles;
    put_note("'count':2");
    cor_loop_advance(loop, 499);
    ck_assert_int_eq(reconciles == before, debounces[_i].is_held_back);
    cor_loop_advance(loop, 1);
    ck_assert_int_gt(reconciles, before);
}
END_TEST

static void ignore(void *arg, const json_t *page)
{
    (void)arg, (void)page;
}

static void visit_all_of_each_page(const struct cor_view *view, const json_t *note,
                                   struct cor_plan *plan)
{
    keep_pages(view, note, plan);
    cor_view_visit_owned(view, &page_kind, note, COR_STRINGS("*"), ignore, NULL);
}

START_TEST(a_visit_cannot_see_more_than_was_declared)
{
    put_note("'count':1");
    assert_writes_within(0, "create Page, status Note");
    rule = visit_all_of_each_page;
    put_note("'count':2");
    assert_writes_within(0, "");
    assert_failure("asks for a field that is not declared");
}
END_TEST

static void create_out_of_sight(const struct cor_view *view, const json_t *note,
                                struct cor_plan *plan)
{
    (void)view;
    json_auto_t *page = cor_child_new(note, &page_kind, NULL);
    cor_set_str(page, "page-", "metadata", "generateName");
    cor_plan_create(plan, page, "missing");
    cor_plan_again(plan);
}

START_TEST(writes_without_effect_are_slowed_down)
{
    rule = create_out_of_sight;
    put_note("");
    cor_loop_advance(loop, 0);
    ck_assert_int_eq(reconciles, 17);
    assert_failure("do not have their effect");
}
END_TEST

START_TEST(a_refusal_is_reported_once_and_retried)
{
    refusal = _i ? 500 : 422;
    put_note("'count':2");
    assert_writes_within(0, "create Page, status Note, create Event");
    assert_failure("Note 'n/todo': cannot create Page 'page-*****': page-*****");
    assert_writes_within(15, "create Page, create Page");

    refusal = 0;
    assert_writes_within(20, "create Page, create Page, status Note");
}
END_TEST

static void fail_one_group(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    struct cor_error err;
    cor_fail(&err, COR_E_INVALID, "hopeless");
    cor_plan_group(plan, "bad", 0);
    cor_plan_fail(plan, &err);
    keep_pages(view, note, plan);
    cor_plan_group(plan, "good", 0);
    keep_pages(view, note, plan);
}

START_TEST(a_failure_stops_its_own_group_alone)
{
    rule = fail_one_group;
    put_note("'count':1");
    assert_writes_within(60000, "create Page, status Note, create Event");
    ck_assert_int_eq(reconciles, 2);
}
END_TEST

START_TEST(an_invalid_object_gets_a_status_and_no_retry)
{
    put_note("'count':1,'bad':true");
    assert_writes_within(60000, "status Note, create Event");
    ck_assert_int_eq(reconciles, 1);
    assert_failure("'spec.bad' is set");
}
END_TEST

START_TEST(a_conflict_is_quiet_unless_it_lasts)
{
    put_note("'count':1");
    assert_writes_within(0, "create Page, status Note");
    refusal = 409;
    put_note("'count':0");
    assert_writes_within(5, "delete Page, delete Page");

    json_auto_t *failures = cor_manager_failures_new(manager);
    ck_assert_uint_eq(cor_len(failures), 0);

    cor_loop_advance(loop, 30000);
    assert_contains(cor_buf_str(&writes), "status Note, create Event");
    assert_failure("cannot delete Page");
}
END_TEST

static void keep_cover(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    struct cor_error err;
    json_auto_t *want = cor_child_new(note, &page_kind, "cover");
    const json_t *have = cor_view_get(view, &page_kind, cor_key_of(want));
    if (!have)
        cor_plan_create(plan, want, "missing");
    else if (!cor_fail(&err, COR_E_NOT_OURS, "taken by '%s'", cor_get_str(have, "spec", "body")))
        cor_plan_fail(plan, &err);
}

START_TEST(an_unwatched_object_in_the_way_comes_into_view)
{
    rule = keep_cover;
    put("Page", "'name':'cover'", "'body':'a stranger'");
    put_note("");
    assert_writes_within(0, "create Page, status Note, create Event");
    assert_failure("taken by 'a stranger'");
}
END_TEST

static void adopt_and_edit(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    struct cor_error err;

    cor_each (orphan, cor_view_find(view, &page_kind, &orphans, "n", "")) {
        cor_plan_adopt(plan, orphan, note);
        cor_plan_again(plan);
    }
    cor_each (cached, cor_view_owned(view, &page_kind, note)) {
        const json_t *page = cor_view_whole(view, cached, &err);
        json_auto_t *want = cor_copy(page);
        if (!page)
            continue;
        cor_set_str(want, "new", "spec", "body");
        cor_plan_update(plan, page, want, "edited");
    }
}

START_TEST(a_whole_read_allows_any_change)
{
    rule = adopt_and_edit;
    put("Page", "'name':'p','labels':{'ours':'yes'}", "'body':'old','size':3");
    put_note("");
    assert_writes_within(0, "update Page, update Page, status Note");
    json_auto_t *page = stored_new("Page");
    assert_json(cor_get(page, "spec"), "{'body':'new','size':3}");
}
END_TEST

/* Reads the Page in a scope that ends before the view's own read is used. */
static void edit_after_scope(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    struct cor_error err;
    struct cor_key key = {cor_namespace(note), "p"};
    struct cor_view *scope = cor_view_scope_new(view);
    json_auto_t *first = json_incref((json_t *)cor_view_read(scope, &page_kind, key, &err));
    cor_view_free(scope);
    ck_assert(!first || first->refcount == 1);

    scope = cor_view_scope_new(view);
    cor_view_read(scope, &page_kind, key, &err);
    const json_t *page = cor_view_read(view, &page_kind, key, &err);
    cor_view_free(scope);
    if (!page)
        return;
    json_auto_t *want = cor_copy(page);
    cor_set_str(want, "new", "spec", "body");
    cor_plan_update(plan, page, want, "edited");
}

START_TEST(a_whole_object_is_held_parsed_only_while_a_view_lends_it)
{
    rule = edit_after_scope;
    put("Page", "'name':'p','labels':{'ours':'yes'}", "'body':'old'");
    put_note("");
    assert_writes_within(0, "update Page, status Note");
}
END_TEST

START_TEST(an_owner_that_is_gone_adopts_nothing)
{
    put_note("");
    assert_writes_within(0, "status Note");
    rule = adopt_and_edit;
    relay.holds_events = true;
    put("Page", "'name':'p','labels':{'ours':'yes'}", "");
    put_note("'count':0");
    cor_loop_advance(loop, 0);

    json_auto_t *note = stored_new("Note");
    relay_flush(&relay);
    relay.holds_events = true;
    cor_fake_server_remove(server, note);
    assert_writes_within(1000, "");
    ck_assert_int_gt(reconciles, 2);
}
END_TEST

static void plan_page(const json_t *note, const char *name, struct cor_plan *plan)
{
    json_auto_t *page = cor_child_new(note, &page_kind, name);
    cor_plan_create(plan, page, "missing");
}

/* Without the barrier, the status would go out beside the first of the two creates. */
static void set_status_after_pages(const struct cor_view *view, const json_t *note,
                                   struct cor_plan *plan)
{
    (void)view;
    if (reconciles > 1)
        return;
    plan_page(note, "a", plan);
    plan_page(note, "b", plan);
    cor_plan_barrier(plan);
    cor_plan_group(plan, "last", 0);
    json_auto_t *status = json_of("{'pages':0}");
    ck_assert(cor_plan_update_status(plan, note, status));
    cor_plan_again(plan);
}

START_TEST(a_group_behind_a_barrier_waits_for_the_others_to_succeed_or_fail)
{
    rule = set_status_after_pages;
    refusal = _i ? 422 : 0;
    put_note("'count':0");
    cor_loop_advance(loop, 0);
    const char *first = _i ? "create Page, status Note" : "create Page, create Page, status Note";
    ck_assert_msg(strncmp(writes.data, first, strlen(first)) == 0, "%s", writes.data);
}
END_TEST

static void report_in_page(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    cor_plan_report_in(plan, cor_view_get(view, &page_kind, (struct cor_key){"n", "log"}));
    cor_set(cor_plan_status(plan), cor_get(note, "spec", "title"), "spec", "title");
}

START_TEST(a_report_in_another_object_must_stay_within_its_kept_fields)
{
    rule = report_in_page; /* The controller's `report` adds a member that Pages do not keep. */
    put("Page", "'name':'log','labels':{'ours':'yes'}", "");
    put_note("'title':'x'");
    assert_writes_within(1000, "");
    assert_failure("the report reaches fields that are not kept whole");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up_notes, tear_down_notes);
    tcase_add_test(tests, late_events_double_nothing);
    tcase_add_test(tests, a_lost_reply_doubles_nothing);
    tcase_add_test(tests, a_first_attempt_that_shows_up_in_mid_plan_is_not_doubled);
    tcase_add_test(tests, a_name_outlives_a_pass_that_does_not_need_it);
    tcase_add_test(tests, writes_without_effect_are_slowed_down);
    tcase_add_loop_test(tests, a_refusal_is_reported_once_and_retried, 0, 2);
    tcase_add_test(tests, a_failure_stops_its_own_group_alone);
    tcase_add_test(tests, an_invalid_object_gets_a_status_and_no_retry);
    tcase_add_test(tests, a_conflict_is_quiet_unless_it_lasts);
    tcase_add_test(tests, an_unwatched_object_in_the_way_comes_into_view);
    tcase_add_test(tests, a_whole_read_allows_any_change);
    tcase_add_test(tests, a_whole_object_is_held_parsed_only_while_a_view_lends_it);
    add_table_test(tests, a_debounced_key_waits_unless_its_work_is_under_way, debounces);
    tcase_add_test(tests, a_visit_cannot_see_more_than_was_declared);
    tcase_add_test(tests, an_owner_that_is_gone_adopts_nothing);
    tcase_add_loop_test(tests, a_group_behind_a_barrier_waits_for_the_others_to_succeed_or_fail, 0,
                        2);
    tcase_add_test(tests, a_report_in_another_object_must_stay_within_its_kept_fields);
}
