/* The runtime as a whole, under a small controller: a Note keeps `spec.count` Pages. */
#include "offline/server.h"
#include "runtime/runtime.h"
#include "support/relay.h"
#include "support/test.h"

static const struct cor_kind note_kind = {"test.io", "Note", "notes", COR_STRINGS("v1"),
                                          .has_status = true};
static const struct cor_kind page_kind = {"test.io", "Page", "pages", COR_STRINGS("v1")};
static const struct cor_kind font_kind = {"test.io", "Font", "fonts", COR_STRINGS("v1")};
static const struct cor_kind undeclared_kind = {"test.io", "Ink", "inks", COR_STRINGS("v1")};

static const struct cor_index orphans = {.is_for_orphans = true};

typedef void rule_fn(const struct cor_view *view, const json_t *note, struct cor_plan *plan);

static struct cor_loop *loop;
static struct cor_server *server;
static struct relay relay;
static struct cor_client *client;
static struct cor_runtime *runtime;

static rule_fn *rule;
static int reconciles;
static struct cor_buf writes;
static int refusal; /* of writes to Pages */

static void keep_pages(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    const json_t *pages = cor_view_owned(view, &page_kind, note);
    size_t wanted = cor_get_int(note, 0, "spec", "count");
    for (size_t i = cor_len(pages); i < wanted; i++) {
        json_auto_t *page = cor_child_new(note, &page_kind, NULL);
        cor_set_str(page, "page-", "metadata", "generateName");
        cor_set_label(page, "ours", "yes");
        cor_set_str(page, "untitled", "spec", "title");
        cor_plan_create(plan, page, "missing");
    }
    for (size_t i = wanted; i < cor_len(pages); i++)
        cor_plan_delete(plan, cor_at(pages, i), COR_BACKGROUND, "surplus");
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *note = cor_view_get(view, &note_kind, key);
    reconciles++;
    if (note)
        rule(view, note, plan);
    return !cor_has(note, "spec", "bad") || cor_fail(err, COR_E_INVALID, "'spec.bad' is set");
}

static void report(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    struct cor_condition ready = {.type = "Ready", .status = "True"};
    cor_each_outcome (outcome, view) {
        if (outcome->result == COR_FAILED)
            ready = (struct cor_condition){"Ready", "False", "Error", outcome->message};
    }
    if (cor_plan_set_condition(plan, ready) && ready.reason)
        cor_plan_announce(plan, COR_WARNING, ready.reason, "%s", ready.message);
    cor_set_int(cor_plan_status(plan), cor_len(cor_view_owned(view, &page_kind, note)), "pages");
    cor_edit_array(cor_plan_status(plan), "nothing");
}

static const struct cor_controller controller = {
    .name = "notes",
    .primary = &(const struct cor_watch){&note_kind, .access = COR_READ | COR_UPDATE_STATUS,
                                         .fields = COR_STRINGS("spec", "status")},
    .watches = COR_WATCHES(
        &(const struct cor_watch){
            &page_kind, "ours", COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE,
            COR_STRINGS("spec.title"), COR_INDEXES(&orphans), .is_owned = true},
        &(const struct cor_watch){&font_kind, .is_optional = true}),
    .reconcile = reconcile,
    .report = report,
};

static const struct cor_controller *const controllers[] = {&controller, NULL};

static int admit(void *arg, const struct cor_server_write *write, const char **message)
{
    (void)arg;
    cor_buf_separate(&writes, ", ");
    cor_buf_printf(&writes, "%s %s", write->verb, write->kind->name);
    *message = write->key.name;
    return write->kind == &page_kind ? refusal : 0;
}

static void set_up(void)
{
    static const struct cor_runtime_options options = {.controllers = controllers};
    loop = cor_loop_simulated_new(1, 0);
    server = cor_server_new(loop);
    cor_server_serve(server, &note_kind, true);
    cor_server_serve(server, &page_kind, true);
    cor_server_on_write(server, admit, NULL);
    relay_init(&relay, cor_server_transport(server));
    client = cor_client_new(loop, &relay.transport);
    runtime = cor_runtime_new(loop, client, &options);
    rule = keep_pages;
    reconciles = refusal = 0;
}

static void tear_down(void)
{
    cor_runtime_free(runtime);
    cor_client_free(client);
    relay_release(&relay);
    cor_server_free(server);
    cor_loop_free(loop);
    cor_buf_release(&writes);
}

static void put(const char *kind, const char *metadata, const char *spec)
{
    cor_auto_free char *text = cor_format(
        "{'apiVersion':'test.io/v1','kind':'%s','metadata':{'namespace':'n',%s},'spec':{%s}}", kind,
        metadata, spec);
    json_auto_t *object = json_of(text);
    cor_server_put(server, object);
}

static void put_note(const char *spec)
{
    put("Note", "'name':'todo'", spec);
}

static json_t *stored_new(const char *kind)
{
    json_auto_t *objects = cor_server_objects_new(server);
    return cor_copy(cor_find(objects, "kind", kind));
}

#define assert_writes_within(delay_ms, expected)                                                   \
    do {                                                                                           \
        cor_loop_advance(loop, delay_ms);                                                          \
        ck_assert_str_eq(cor_buf_str(&writes), expected);                                          \
        cor_buf_truncate(&writes, 0);                                                              \
    } while (0)

static void assert_failure(const char *part)
{
    json_auto_t *failures = cor_runtime_failures_new(runtime);
    ck_assert_uint_eq(cor_len(failures), 1);
    assert_contains(cor_as_str(cor_at(failures, 0)), part);
}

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

START_TEST(a_plan_without_follow_up_takes_one_pass)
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

START_TEST(an_edit_during_such_a_pass_gets_another)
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
    cor_server_put(server, page);
    cor_loop_advance(loop, 0);
    ck_assert_int_eq(reconciles, 2);

    cor_set_str(page, "watched", "spec", "title");
    cor_server_put(server, page);
    cor_loop_advance(loop, 0);
    ck_assert_int_eq(reconciles, 3);
}
END_TEST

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

    json_auto_t *objects = cor_server_objects_new(server);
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

    json_auto_t *objects = cor_server_objects_new(server);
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

    json_auto_t *objects = cor_server_objects_new(server);
    ck_assert_uint_eq(cor_len(objects), 1 + 1);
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

START_TEST(the_first_to_reach_the_server_ends_the_waits_of_all)
{
    put_note("'count':0");
    assert_writes_within(0, "status Note");
    for (int count = 1; count <= 10; count++) {
        relay.unreachable = "/";
        relay_cut(&relay);
        cor_auto_free char *spec = cor_format("'count':%d", count);
        put_note(spec);
        assert_writes_within(600 * 1000, "");

        relay.unreachable = NULL;
        while (relay.transfers.len == 0)
            ck_assert(cor_loop_step(loop, 30000));
        assert_writes_within(1000, "create Page, status Note");
    }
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
    cor_server_put(server, page);
    put_note("'count':1");
    assert_writes_within(5000, "");

    relay.unreachable = NULL;
    assert_writes_within(30000, "status Note");
}
END_TEST

START_TEST(a_kind_that_stays_out_of_reach_does_not_hold_the_controller_for_ever)
{
    cor_server_serve(server, &font_kind, true);
    cor_loop_advance(loop, 0);
    relay.unreachable = "/fonts";
    relay_cut(&relay);
    put_note("'count':1");
    assert_writes_within(20000, "create Page, status Note");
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

    json_auto_t *failures = cor_runtime_failures_new(runtime);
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
    cor_server_remove(server, note);
    assert_writes_within(1000, "");
    ck_assert_int_gt(reconciles, 2);
}
END_TEST

static void write_undeclared(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    keep_pages(view, note, plan);
    json_auto_t *ink = cor_child_new(note, &undeclared_kind, "ink");
    cor_plan_create(plan, ink, "why not");
}

static void exceed_access(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    keep_pages(view, note, plan);
    cor_plan_delete(plan, note, COR_BACKGROUND, "why not");
}

static void trust_unserved(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    if (cor_view_get(view, &font_kind, cor_key_of(note)))
        return;
    cor_plan_event(plan, note, COR_WARNING, "NoFont", "there is no font");
    keep_pages(view, note, plan);
}

static void edit_unkept(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    const json_t *page = cor_view_get(view, &page_kind, (struct cor_key){cor_namespace(note), "p"});
    json_auto_t *want = cor_copy(page);
    cor_set_str(want, "blind", "spec", "body");
    cor_plan_update(plan, page, want, "why not");
}

static void send_pruned(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    cor_plan_create(plan,
                    cor_view_get(view, &page_kind, (struct cor_key){cor_namespace(note), "p"}),
                    "why not");
}

static const struct {
    rule_fn *rule;
    const char *fault;
} faults[] = {
    {write_undeclared, "kind 'Ink' is not declared"},
    {exceed_access, "kind 'Note' is not declared with that access"},
    {trust_unserved, "kind 'Font' is not synced"},
    {edit_unkept, "not kept whole"},
    {send_pruned, "perhaps pruned"},
};

START_TEST(a_plan_beyond_the_declaration_is_discarded_whole)
{
    rule = faults[_i].rule;
    put("Page", "'name':'p','labels':{'ours':'yes'}", "");
    put_note("'count':1");
    assert_writes_within(1000, "");
    assert_failure(faults[_i].fault);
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
    cor_server_serve(server, &page_kind, false);
    put_note("'count':1");
    assert_writes_within(100000, "");
    ck_assert_uint_eq(relay.transfers.len, 0);

    cor_server_serve(server, &page_kind, true);
    assert_writes_within(30000, "create Page, status Note");

    reconciles = 0;
    cor_server_serve(server, &font_kind, true);
    assert_writes_within(30000, "");
    ck_assert_int_gt(reconciles, 0);

    cor_server_serve(server, &page_kind, false);
    assert_writes_within(100000, "");
    ck_assert_uint_eq(relay.transfers.len, 0);
}
END_TEST

static void restart_with(struct cor_runtime_options options)
{
    options.controllers = controllers;
    cor_runtime_free(runtime);
    runtime = cor_runtime_new(loop, client, &options);
}

START_TEST(a_suspended_object_gets_no_writes)
{
    put("Note", "'name':'todo','annotations':{'coracle.dev/suspend':'true'}", "'count':1");
    assert_writes_within(0, "create Event");
    put("Note", "'name':'todo','annotations':{'coracle.dev/suspend':'true'}", "'count':2");
    assert_writes_within(60000, "");

    put("Note", "'name':'todo','annotations':{'coracle.dev/suspend':'false'}", "'count':1");
    assert_writes_within(0, "create Event, create Page, status Note");

    put("Note", "'name':'todo','annotations':{'coracle.dev/suspend':'yes'}", "'count':2");
    assert_writes_within(0, "create Event, create Page, status Note");
}
END_TEST

START_TEST(an_object_outside_the_shard_is_neither_reconciled_nor_gone)
{
    cor_auto(cor_selector) shard = cor_selector_parse("shard=a", &(struct cor_error){0});
    restart_with((struct cor_runtime_options){.shard = shard});
    put("Note", "'name':'todo','labels':{'shard':'a'}", "'count':1");
    assert_writes_within(0, "create Page, status Note");

    reconciles = 0;
    put("Note", "'name':'todo','labels':{'shard':'b'}", "'count':0");
    assert_writes_within(0, "");
    ck_assert_int_eq(reconciles, 0);
}
END_TEST

static const char *const departures[] = {
    "'name':'todo','labels':{'shard':'b'}",
    "'name':'todo','labels':{'shard':'a'},'annotations':{'coracle.dev/suspend':'true'}",
};
static const char *departure;

/* The Note changes while the pass waits for its read. */
static void depart_during_a_read(const struct cor_view *view, const json_t *note,
                                 struct cor_plan *plan)
{
    if (departure)
        put("Note", cor_take(&departure), "'count':1");
    if (cor_view_read(view, &note_kind, cor_key_of(note), &(struct cor_error){0}))
        keep_pages(view, note, plan);
}

START_TEST(a_pass_does_not_plan_from_an_object_that_is_no_longer_ours)
{
    cor_auto(cor_selector) shard = cor_selector_parse("shard=a", &(struct cor_error){0});
    restart_with((struct cor_runtime_options){.shard = shard});
    cor_loop_advance(loop, 1000);
    rule = depart_during_a_read;
    departure = departures[_i];
    put("Note", "'name':'todo','labels':{'shard':'a'}", "'count':0");
    cor_loop_advance(loop, 60000);

    json_auto_t *page = stored_new("Page");
    json_auto_t *failures = cor_runtime_failures_new(runtime);
    ck_assert_ptr_null(page);
    assert_json(failures, "[]");
}
END_TEST

static void look_next_door(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    if (!cor_view_get(view, &page_kind, (struct cor_key){"other", "p"}))
        keep_pages(view, note, plan);
}

static void count_next_door(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    if (cor_view_count(view, &page_kind, &orphans, "other", "") == 0)
        keep_pages(view, note, plan);
}

static void visit_next_door(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    cor_view_visit(view, &page_kind, &orphans, "other", "", NULL, NULL);
    keep_pages(view, note, plan);
}

static rule_fn *const glances[] = {look_next_door, count_next_door, visit_next_door};

START_TEST(a_namespace_that_is_not_watched_is_not_empty)
{
    restart_with((struct cor_runtime_options){.namespaces = COR_STRINGS("m", "n")});
    put_note("'count':1");
    assert_writes_within(0, "create Page, status Note");

    rule = glances[_i];
    put_note("'count':2");
    assert_writes_within(0, "");
    assert_failure("not watched in namespace 'other'");
}
END_TEST

START_TEST(a_new_leader_lists_before_it_writes)
{
    restart_with((struct cor_runtime_options){.is_standby = true});
    put_note("'count':2");
    assert_writes_within(10000, "");

    relay.holds_events = true;
    put_note("'count':1");
    cor_runtime_lead(runtime);
    assert_writes_within(0, "create Page, status Note");
}
END_TEST

static void assert_metric(const char *line)
{
    cor_auto(cor_page) page = cor_page_new();
    cor_auto_buf text = {0};
    cor_runtime_measure(runtime, page);
    cor_page_print(page, &text);
    ck_assert_msg(strstr(text.data, line), "the metrics lack %s", line);
}

START_TEST(a_new_leader_goes_on_without_an_optional_kind_that_it_can_no_longer_list)
{
    cor_server_serve(server, &font_kind, true);
    restart_with((struct cor_runtime_options){.is_standby = true});
    put_note("'count':1");
    assert_writes_within(10000, "");

    relay.forbidden = "/fonts";
    cor_runtime_lead(runtime);
    assert_writes_within(0, "create Page, status Note");
}
END_TEST

START_TEST(a_new_leader_shows_the_kind_that_holds_it_back)
{
    restart_with((struct cor_runtime_options){.is_standby = true});
    put_note("'count':1");
    assert_writes_within(10000, "");

    relay.forbidden = "/pages";
    cor_runtime_lead(runtime);
    assert_writes_within(10000, "");
    assert_metric("kind=\"Page\",reason=\"forbidden\"} 1");
    ck_assert(cor_runtime_has_settled(runtime));

    relay.forbidden = NULL;
    assert_writes_within(60000, "create Page, status Note");
}
END_TEST

START_TEST(a_suspended_object_that_goes_unseen_is_no_longer_counted)
{
    put("Note", "'name':'todo','annotations':{'coracle.dev/suspend':'true'}", "'count':1");
    assert_writes_within(0, "create Event");
    assert_metric("coracle_suspended_objects{controller=\"notes\"} 1");

    cor_server_serve(server, &page_kind, false);
    assert_writes_within(60000, "");
    json_auto_t *note = stored_new("Note");
    cor_server_remove(server, note);
    cor_server_serve(server, &page_kind, true);
    assert_writes_within(60000, "");
    assert_metric("coracle_suspended_objects{controller=\"notes\"} 0");
}
END_TEST

static void set_flag(void *arg)
{
    *(bool *)arg = true;
}

START_TEST(stopping_waits_for_the_write_in_flight_and_sends_no_other)
{
    put_note("'count':3");
    while (cor_client_writes_in_flight(client) == 0)
        ck_assert(cor_loop_step(loop, 0));

    bool has_stopped = false;
    cor_runtime_stop(runtime, set_flag, &has_stopped);
    assert_writes_within(100, "create Page");
    ck_assert(has_stopped);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_converged_object_costs_nothing_more);
    tcase_add_loop_test(tests, a_plan_without_follow_up_takes_one_pass, 0, 2);
    tcase_add_test(tests, an_edit_during_such_a_pass_gets_another);
    tcase_add_test(tests, only_a_change_to_a_kept_field_wakes_the_owner);
    tcase_add_test(tests, late_events_double_nothing);
    tcase_add_test(tests, a_lost_reply_doubles_nothing);
    tcase_add_loop_test(tests, a_refusal_is_reported_once_and_retried, 0, 2);
    add_table_test(tests, the_end_of_a_long_refusal_is_found_within_30_s, passing_refusals);
    tcase_add_test(tests, the_first_to_reach_the_server_ends_the_waits_of_all);
    tcase_add_test(tests, nothing_is_planned_from_children_that_are_out_of_reach);
    tcase_add_test(tests, a_kind_that_stays_out_of_reach_does_not_hold_the_controller_for_ever);
    tcase_add_test(tests, a_conflict_is_retried_as_soon_as_the_cache_has_caught_up);
    tcase_add_test(tests, a_failure_stops_its_own_group_alone);
    tcase_add_test(tests, an_invalid_object_gets_a_status_and_no_retry);
    tcase_add_test(tests, a_conflict_is_quiet_unless_it_lasts);
    tcase_add_test(tests, a_first_attempt_that_shows_up_in_mid_plan_is_not_doubled);
    tcase_add_test(tests, a_name_outlives_a_pass_that_does_not_need_it);
    tcase_add_test(tests, writes_without_effect_are_slowed_down);
    tcase_add_test(tests, an_unwatched_object_in_the_way_comes_into_view);
    tcase_add_test(tests, a_whole_read_allows_any_change);
    tcase_add_test(tests, an_owner_that_is_gone_adopts_nothing);
    add_table_test(tests, a_plan_beyond_the_declaration_is_discarded_whole, faults);
    tcase_add_test(tests, a_forbidden_kind_holds_the_controller_back);
    tcase_add_test(tests, kinds_may_come_and_go);
    tcase_add_test(tests, a_suspended_object_gets_no_writes);
    tcase_add_test(tests, an_object_outside_the_shard_is_neither_reconciled_nor_gone);
    add_table_test(tests, a_pass_does_not_plan_from_an_object_that_is_no_longer_ours, departures);
    add_table_test(tests, a_namespace_that_is_not_watched_is_not_empty, glances);
    tcase_add_test(tests, a_new_leader_lists_before_it_writes);
    tcase_add_test(tests, a_new_leader_goes_on_without_an_optional_kind_that_it_can_no_longer_list);
    tcase_add_test(tests, a_new_leader_shows_the_kind_that_holds_it_back);
    tcase_add_test(tests, a_suspended_object_that_goes_unseen_is_no_longer_counted);
    tcase_add_test(tests, stopping_waits_for_the_write_in_flight_and_sends_no_other);
}
