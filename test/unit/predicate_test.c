/* Objects that a controller leaves alone: suspended ones, and those of other shards. */
#include "support/notes.h"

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
    restart_with((struct cor_manager_options){.shard = shard});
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
    restart_with((struct cor_manager_options){.shard = shard});
    cor_loop_advance(loop, 1000);
    rule = depart_during_a_read;
    departure = departures[_i];
    put("Note", "'name':'todo','labels':{'shard':'a'}", "'count':0");
    cor_loop_advance(loop, 60000);

    json_auto_t *page = stored_new("Page");
    json_auto_t *failures = cor_manager_failures_new(manager);
    ck_assert_ptr_null(page);
    assert_json(failures, "[]");
}
END_TEST

START_TEST(a_suspended_object_that_goes_unseen_is_no_longer_counted)
{
    put("Note", "'name':'todo','annotations':{'coracle.dev/suspend':'true'}", "'count':1");
    assert_writes_within(0, "create Event");
    assert_metric("coracle_suspended_objects{controller=\"notes\"} 1");

    cor_fake_server_serve(server, &page_kind, false);
    assert_writes_within(60000, "");
    json_auto_t *note = stored_new("Note");
    cor_fake_server_remove(server, note);
    cor_fake_server_serve(server, &page_kind, true);
    assert_writes_within(60000, "");
    assert_metric("coracle_suspended_objects{controller=\"notes\"} 0");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up_notes, tear_down_notes);
    tcase_add_test(tests, a_suspended_object_gets_no_writes);
    tcase_add_test(tests, an_object_outside_the_shard_is_neither_reconciled_nor_gone);
    add_table_test(tests, a_pass_does_not_plan_from_an_object_that_is_no_longer_ours, departures);
    tcase_add_test(tests, a_suspended_object_that_goes_unseen_is_no_longer_counted);
}
