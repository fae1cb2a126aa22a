/* A server that comes back from a backup while the link is down. */
#include "base/text.h"
#include "controller/controller.h"
#include "support/notes.h"

static json_t *backup;

/* The restored objects have their old UIDs, and lower resource versions than any since. */
static void restore(void)
{
    relay.unreachable = "/";
    relay_cut(&relay);
    cor_loop_advance(loop, 0);
    ck_assert_uint_eq(relay.transfers.len, 0);

    cor_fake_server_free(server);
    server = cor_fake_server_new(loop);
    relay.server = cor_fake_server_transport(server);
    serve_notes();
    cor_each (object, backup)
        cor_fake_server_put(server, object);
    json_decref(backup);
}

static void pass_the_old_version(void)
{
    for (int i = 0; i < 50; i++) {
        cor_auto_free char *spec = cor_format("'n':%d", i);
        put("Filler", "'name':'filler'", spec);
    }
}

START_TEST(a_child_that_the_backup_brings_back_is_not_made_again)
{
    put_note("'count':1");
    assert_writes_within(0, "create Page, status Note");
    backup = cor_fake_server_objects_new(server);
    put_note("'count':0");
    assert_writes_within(0, "delete Page, status Note");

    restore();
    if (_i)
        pass_the_old_version();
    put_note("'count':1,'edited':true");
    relay.unreachable = NULL;
    assert_writes_within(5000, "status Note");
}
END_TEST

/* The note has changed again, and so proves nothing. Only the missing page shows the restore. */
START_TEST(a_child_that_the_backup_lacks_is_made_again)
{
    put_note("'count':0");
    assert_writes_within(0, "status Note");
    backup = cor_fake_server_objects_new(server);
    put_note("'count':1");
    assert_writes_within(0, "create Page, status Note");

    restore();
    pass_the_old_version();
    put_note("'count':1,'edited':true");
    relay.unreachable = NULL;
    assert_writes_within(5000, "create Page, status Note");
}
END_TEST

/* The note that comes back was stored before our watch's version, so no event tells of it. */
START_TEST(a_restore_that_one_kind_shows_has_the_others_listed_too)
{
    put("Page", "'name':'stray','labels':{'ours':'yes'}", "");
    backup = cor_fake_server_objects_new(server);
    for (int i = 0; i < 5; i++) {
        cor_auto_free char *spec = cor_format("'n':%d", i);
        put("Page", "'name':'stray','labels':{'ours':'yes'}", spec);
    }
    assert_writes_within(0, "");

    restore();
    put_note("'count':1");
    pass_the_old_version();
    relay.unreachable = NULL;
    assert_writes_within(5000, "create Page, status Note");
}
END_TEST

/* The first list comes after the backup, so our watches start at a version that the backup has not
 * reached. */
START_TEST(a_restore_that_loses_nothing_hides_no_later_change)
{
    backup = cor_fake_server_objects_new(server);
    pass_the_old_version();
    cor_loop_advance(loop, 0);

    restore();
    put_note("'count':1");
    pass_the_old_version();
    relay.unreachable = NULL;
    assert_writes_within(5000, "create Page, status Note");
}
END_TEST

START_TEST(no_kind_is_trusted_before_every_check_has_ended)
{
    cor_fake_server_serve(server, &font_kind, true);
    put("Font", "'name':'serif'", "");
    put_note("'count':0");
    assert_writes_within(30000, "status Note");

    relay.unreachable = "/fonts?fieldSelector";
    relay_cut(&relay);
    cor_loop_advance(loop, 3000);
    assert_metric("coracle_watch_failing{group=\"test.io\",kind=\"Note\"} 0");
    const struct cor_controller_instance *notes = cor_manager_controllers(manager)->items[0];
    const struct cor_sources *sources = &cor_controller_context(notes)->sources;
    ck_assert(cor_shared_informer_is_stale(cor_primary_source(sources)->informer));
}
END_TEST

static int look_ups;

static void count_look_up(void *arg, const struct cor_request *request, int status,
                          uint64_t duration_ms)
{
    (void)arg, (void)status, (void)duration_ms;
    look_ups += cor_ends_with(request->target, "limit=1");
}

/* Two kinds in three namespaces make six informers. */
START_TEST(four_informers_check_for_all_unless_the_server_refuses_them)
{
    const struct cor_controller_instance *notes = cor_manager_controllers(manager)->items[0];
    const struct cor_controller *controllers[] = {cor_controller_context(notes)->controller, NULL};
    struct cor_manager_options options = {controllers, COR_STRINGS("a", "b", "c")};
    cor_manager_free(manager);
    manager = cor_manager_new(loop, client, &options);
    cor_loop_advance(loop, 10000);

    relay.unreachable = "/";
    relay_cut(&relay);
    cor_loop_advance(loop, 3000);
    relay.unreachable = NULL;
    relay.forbidden = _i ? "limit=1" : NULL;
    cor_client_observe(client, count_look_up, NULL);
    cor_loop_advance(loop, 600);
    ck_assert_int_eq(look_ups, _i ? 6 : 4);
    cor_manager_free(cor_take(&manager));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up_notes, tear_down_notes);
    tcase_add_loop_test(tests, a_child_that_the_backup_brings_back_is_not_made_again, 0, 2);
    tcase_add_test(tests, a_child_that_the_backup_lacks_is_made_again);
    tcase_add_test(tests, a_restore_that_one_kind_shows_has_the_others_listed_too);
    tcase_add_test(tests, a_restore_that_loses_nothing_hides_no_later_change);
    tcase_add_test(tests, no_kind_is_trusted_before_every_check_has_ended);
    tcase_add_loop_test(tests, four_informers_check_for_all_unless_the_server_refuses_them, 0, 2);
}
