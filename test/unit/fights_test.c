/* Writes that a mutating webhook alters, and writes that somebody else undoes. */
#include "controller/admitted.h"
#include "controller/manager.h"
#include "support/rig.h"
#include "support/test.h"

#include <coracle/children.h>
#include <coracle/patch.h>

/* The controller: a Shelf keeps a Jar and a Lid, which get its `spec.jar` and `spec.lid`. */

static const struct cor_kind shelf_kind = {"test.io", "Shelf", "shelves", COR_STRINGS("v1"),
                                           .has_status = true};

static void ensure(const json_t *shelf, const struct cor_kind *kind, const char *member,
                   struct cor_plan *plan)
{
    json_auto_t *want = cor_child_new(shelf, kind, "x");
    cor_set(want, cor_get(shelf, "spec", member), "spec");
    cor_plan_group(plan, cor_has(shelf, "spec", "together") ? "" : member, 0);
    if (cor_has(want, "spec"))
        cor_plan_ensure(plan, want);
}

/* With `spec.own`, the Shelf also gets those members as its metadata. */
static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)err;
    const json_t *shelf = cor_view_get(view, &shelf_kind, key);
    json_auto_t *want = cor_copy(shelf);
    cor_set_all(want, cor_get(shelf, "spec", "own"), "metadata");
    if (cor_plan_update(plan, shelf, want, "it lacks its marks")) {
        cor_plan_again(plan);
        return true;
    }
    ensure(shelf, &jar_kind, "jar", plan);
    ensure(shelf, &lid_kind, "lid", plan);
    return true;
}

static void report(const struct cor_view *view, const json_t *shelf, struct cor_plan *plan)
{
    struct cor_condition ready = {.type = "Ready", .status = "True"};
    cor_each_outcome (outcome, view) {
        if (outcome->result == COR_FAILED)
            ready = (struct cor_condition){"Ready", "False", "Error", outcome->message};
    }
    if (cor_has(shelf, "spec", "reports"))
        cor_plan_set_condition(plan, ready);
}

#define CHILD                                                                                      \
    .access = COR_READ | COR_CREATE | COR_UPDATE, .is_owned = true,                                \
    .fields = COR_STRINGS(COR_CHILD_FIELDS, "spec", "status")

static const struct cor_controller controller = {
    .name = "shelves",
    .primary =
        &(const struct cor_watch){&shelf_kind, .access = COR_UPDATE | COR_UPDATE_STATUS,
                                  .fields = COR_STRINGS("metadata.finalizers", "spec", "status")},
    .watches = COR_WATCHES(&(const struct cor_watch){&jar_kind, CHILD},
                           &(const struct cor_watch){&lid_kind, CHILD}),
    .reconcile = reconcile,
    .report = report,
    .tracks_reads = true,
};

/* The cluster. */

/* Edits an object on its way into the server. `stored` is NULL for a create. */
typedef void webhook_fn(json_t *object, const json_t *stored);

static webhook_fn *webhook;
static struct cor_manager *manager;
static struct cor_buf writes; /* "create Jar, record Jar" */
static struct cor_buf warnings;
static struct cor_buf notices; /* the other Events */
static int stamps;
static bool refuses_records;
static bool refuses_lids;

static bool is_record(const json_t *body)
{
    return json_object_get(cor_annotations(body), COR_ADMITTED_ANNOTATION) != NULL;
}

/* The fake server stores the body after this, so the body is made to say what the webhook wants. */
static void call_webhook(const struct cor_fake_server_write *write)
{
    json_t *body = (json_t *)write->body;
    json_auto_t *object = cor_merge_patched_new(write->stored, body);
    webhook(object, write->stored);
    json_auto_t *altered = cor_merge_diff_new(write->stored, object);
    json_object_clear(body);
    json_object_update(body, altered);
}

static int admit(void *arg, const struct cor_fake_server_write *write, const char **message)
{
    (void)arg;
    (void)message;
    if (cor_str_equal(write->kind->name, "Event")) {
        cor_buf_printf(cor_is(write->body, "Normal", "type") ? &notices : &warnings, "%s: %s\n",
                       cor_get_str_or(write->body, "", "reason"),
                       cor_get_str_or(write->body, "", "message"));
        return 0;
    }
    cor_buf_separate(&writes, ", ");
    cor_buf_printf(&writes, "%s %s", is_record(write->body) ? "record" : write->verb,
                   write->kind->name);
    if (refuses_records && is_record(write->body))
        return 500;
    if (refuses_lids && write->kind == &lid_kind)
        return 403;
    if (webhook)
        call_webhook(write);
    return 0;
}

static void restart(void)
{
    static const struct cor_controller *const controllers[] = {&controller, NULL};
    static const struct cor_manager_options options = {.controllers = controllers};
    cor_manager_free(manager);
    manager = cor_manager_new(loop, client, &options);
}

static void set_up(void)
{
    set_up_rig(0);
    cor_fake_server_serve(server, &shelf_kind, true);
    cor_fake_server_serve(server, &jar_kind, true);
    cor_fake_server_serve(server, &lid_kind, true);
    cor_fake_server_on_write(server, admit, NULL);
    webhook = NULL;
    refuses_records = refuses_lids = false;
    restart();
}

static void tear_down(void)
{
    cor_manager_free(cor_take(&manager));
    tear_down_rig();
    cor_buf_release(&writes);
    cor_buf_release(&warnings);
    cor_buf_release(&notices);
}

static const json_t *stored(const struct cor_kind *kind)
{
    return cor_storage_get(cor_fake_server_storage(server), kind, (struct cor_key){"n", "x"});
}

/* Applies a merge patch, past the webhook. It creates the Shelf if need be. */
static void edit(const struct cor_kind *kind, const char *text)
{
    json_auto_t *blank = json_of(
        "{'apiVersion':'test.io/v1','kind':'Shelf','metadata':{'namespace':'n','name':'x'}}");
    json_auto_t *patch = json_of(text);
    json_auto_t *edited = cor_merge_patched_new(stored(kind) ?: blank, patch);
    cor_fake_server_put(server, edited);
}

#define assert_writes_within(delay_ms, expected)                                                   \
    do {                                                                                           \
        cor_loop_advance(loop, delay_ms);                                                          \
        ck_assert_str_eq(cor_buf_str(&writes), expected);                                          \
        cor_buf_truncate(&writes, 0);                                                              \
    } while (0)

#define assert_writes(expected) assert_writes_within(0, expected)

static void assert_converged(void)
{
    assert_writes_within(120000, "");
    restart();
    assert_writes_within(120000, "");
    ck_assert_str_eq(cor_buf_str(&warnings), "");
}

static const char *image(void)
{
    return cor_get_str(stored(&jar_kind), "spec", "image");
}

static const char *record(void)
{
    return cor_annotation(stored(&jar_kind), COR_ADMITTED_ANNOTATION);
}

/* Mutating webhooks. */

static void mirror_and_stamp(json_t *object, const json_t *old)
{
    (void)old;
    const char *name = cor_get_str(object, "spec", "image");
    if (name && !strchr(name, '/')) {
        cor_auto_free char *mirrored = cor_format("mirror/%s", name);
        cor_set_str(object, mirrored, "spec", "image");
    }
    cor_set_int(object, ++stamps, "spec", "stamp");
}

static void start_behind_mirror(void)
{
    webhook = mirror_and_stamp;
    edit(&shelf_kind, "{'spec':{'jar':{'image':'a','size':1}}}");
    assert_writes("create Jar, record Jar");
}

START_TEST(without_a_webhook_nothing_is_recorded)
{
    edit(&shelf_kind, "{'spec':{'jar':{'image':'a'}}}");
    assert_writes("create Jar");
    edit(&shelf_kind, "{'spec':{'jar':{'image':'b'}}}");
    assert_writes("update Jar");
    ck_assert_ptr_null(record());
    assert_converged();
}
END_TEST

START_TEST(an_altered_write_is_the_converged_state)
{
    start_behind_mirror();
    assert_converged();

    /* Clusters store this. The hashes are those of "a" and "mirror/a", with their quotes. */
    ck_assert_str_eq(record(), "{\"spec.image\":\"ac8d8342bbb2362d d226766b13ba3ccf\"}");
    ck_assert_str_eq(notices.data,
                     "WriteAltered: admission has altered spec.image of Jar 'x'; accepting that\n");
}
END_TEST

START_TEST(a_change_of_the_parent_reaches_the_child)
{
    start_behind_mirror();
    edit(&shelf_kind, "{'spec':{'jar':{'size':2}}}");
    assert_writes("update Jar");
    edit(&shelf_kind, "{'spec':{'jar':{'image':'b'}}}");
    assert_writes("update Jar, record Jar");
    ck_assert_str_eq(image(), "mirror/b");
    assert_converged();
}
END_TEST

static const char *const hand_edits[] = {
    "{'spec':{'image':'mirror/z'}}",
    "{'spec':{'image':null}}",
    "{'spec':{'size':7}}",
};

START_TEST(a_hand_edit_is_undone)
{
    start_behind_mirror();
    restart();
    edit(&jar_kind, hand_edits[_i]);
    assert_writes("update Jar");
    ck_assert_str_eq(image(), "mirror/a");
    ck_assert_int_eq(cor_get_int(stored(&jar_kind), 0, "spec", "size"), 1);
    assert_converged();
}
END_TEST

static void step_until_written(void)
{
    while (!stored(&jar_kind))
        ck_assert(cor_loop_step(loop, 1000));
}

START_TEST(an_edit_right_after_our_write_is_not_taken_for_admission)
{
    edit(&shelf_kind, "{'spec':{'jar':{'image':'a'}}}");
    step_until_written();
    edit(&jar_kind, "{'spec':{'image':'z'}}");
    assert_writes_within(1000, "create Jar, update Jar");
    ck_assert_str_eq(image(), "a");
}
END_TEST

START_TEST(a_status_right_after_our_write_costs_no_second_change)
{
    webhook = mirror_and_stamp;
    edit(&shelf_kind, "{'spec':{'jar':{'image':'a'}}}");
    step_until_written();
    edit(&jar_kind, "{'status':{'seen':true}}");
    assert_writes_within(1000, "create Jar, record Jar");
}
END_TEST

START_TEST(a_crash_before_the_record_is_harmless)
{
    refuses_records = true;
    start_behind_mirror();
    refuses_records = false;
    restart();
    assert_writes("update Jar, record Jar");
    assert_converged();
}
END_TEST

START_TEST(a_field_that_changes_at_every_write_may_have_any_value)
{
    webhook = mirror_and_stamp;
    edit(&shelf_kind, "{'spec':{'jar':{'image':'a','stamp':0}}}");
    assert_writes("create Jar, record Jar, record Jar");
    assert_converged();

    edit(&jar_kind, "{'spec':{'image':'mirror/z'}}");
    assert_writes("update Jar");
}
END_TEST

static void add_to_lists(json_t *object, const json_t *old)
{
    (void)old;
    if (!cor_find(cor_get(object, "spec", "containers"), "name", "sidecar")) {
        json_t *containers = json_of("[{'name':'sidecar'}]");
        cor_append_all(containers, cor_get(object, "spec", "containers"));
        cor_put(object, containers, "spec", "containers");
    }
    if (cor_len(cor_get(object, "spec", "args")) == 1)
        cor_push(object, cor_str_new("--added"), "spec", "args");
}

START_TEST(additions_to_our_lists_are_kept)
{
    webhook = add_to_lists;
    edit(&shelf_kind, "{'spec':{'jar':{'containers':[{'name':'app'}],'args':['-v']}}}");
    assert_writes("create Jar, update Jar, record Jar");
    assert_converged();

    edit(&jar_kind, "{'spec':{'args':['-v','--by-hand']}}");
    assert_writes("update Jar");
    assert_json(cor_get(stored(&jar_kind), "spec"),
                "{'containers':[{'name':'sidecar'},{'name':'app'}],'args':['-v','--added']}");
}
END_TEST

static void freeze_spec(json_t *object, const json_t *old)
{
    cor_set(object, cor_get(old, "spec"), "spec");
}

static void start_frozen(webhook_fn *freeze)
{
    edit(&shelf_kind, "{'spec':{'jar':{'image':'a'}}}");
    assert_writes("create Jar");
    webhook = freeze;
    edit(&shelf_kind, "{'spec':{'jar':{'image':'b'}}}");
}

START_TEST(a_write_that_is_undone_completely_is_recorded)
{
    start_frozen(freeze_spec);
    assert_writes("update Jar, record Jar");
    assert_converged();
}
END_TEST

START_TEST(the_record_goes_once_our_value_is_stored)
{
    start_frozen(freeze_spec);
    assert_writes("update Jar, record Jar");
    webhook = NULL;
    edit(&shelf_kind, "{'spec':{'jar':{'size':2}}}");
    assert_writes("update Jar, record Jar");
    ck_assert_ptr_null(record());

    edit(&jar_kind, "{'spec':{'image':'a'}}");
    assert_writes("update Jar");
}
END_TEST

START_TEST(the_record_goes_once_the_parent_asks_for_what_is_stored)
{
    start_frozen(freeze_spec);
    assert_writes("update Jar, record Jar");
    webhook = NULL;
    edit(&shelf_kind, "{'spec':{'jar':{'image':'a'}}}");
    assert_writes("record Jar");
    edit(&shelf_kind, "{'spec':{'jar':{'image':'b'}}}");
    assert_writes("update Jar");
}
END_TEST

static void freeze_spec_and_stamp(json_t *object, const json_t *old)
{
    freeze_spec(object, old);
    cor_set_int(object, ++stamps, "unwatched");
}

START_TEST(an_undone_write_is_recorded_though_an_unwatched_field_was_stamped)
{
    start_frozen(freeze_spec_and_stamp);
    assert_writes("update Jar, record Jar");
    assert_converged();
}
END_TEST

static void freeze_all(json_t *object, const json_t *old)
{
    freeze_spec(object, old);
    cor_set(object, cor_get(old, "metadata"), "metadata");
}

START_TEST(a_record_that_is_undone_is_given_up)
{
    start_frozen(freeze_all);
    assert_writes("update Jar, record Jar");
    for (const char *const *seen = COR_STRINGS("{'status':1}", "{'status':2}"); *seen; seen++) {
        edit(&jar_kind, *seen);
        assert_writes("record Jar");
    }
    edit(&jar_kind, "{'status':3}");
    assert_writes_within(120000, "");
}
END_TEST

static void rewrite_metadata(json_t *object, const json_t *old)
{
    (void)old;
    if (cor_label(object, "tier"))
        cor_set_label(object, "tier", "theirs");
    cor_unset(object, "metadata", "finalizers");
}

START_TEST(an_altered_label_does_not_hold_up_the_controller)
{
    webhook = rewrite_metadata;
    edit(&shelf_kind, "{'spec':{'own':{'labels':{'tier':'ours'}},'jar':{}}}");
    assert_writes("update Shelf, record Shelf, create Jar");
    assert_converged();
}
END_TEST

START_TEST(a_plain_update_drops_the_entry_of_a_field_that_it_has_set)
{
    webhook = rewrite_metadata;
    edit(&shelf_kind, "{'spec':{'own':{'labels':{'tier':'ours'}}}}");
    assert_writes("update Shelf, record Shelf");
    webhook = NULL;
    edit(&shelf_kind, _i ? "{'spec':{'own':{'labels':{'tier':null}}}}"
                         : "{'spec':{'own':{'labels':{'tier':'new'}}}}");
    assert_writes("update Shelf, record Shelf");
    ck_assert_ptr_null(cor_annotation(stored(&shelf_kind), COR_ADMITTED_ANNOTATION));
}
END_TEST

START_TEST(a_dry_run_can_tell_what_admission_will_do)
{
    webhook = add_to_lists;
    edit(&shelf_kind, "{'spec':{'jar':{'args':['-v']}}}");
    assert_writes("create Jar, update Jar, record Jar");

    json_auto_t *patch = json_of("{'spec':{'args':['-v'],'containers':null,'size':{'n':[2]}}}");
    json_auto_t *updated = cor_merge_patched_new(stored(&jar_kind), patch);
    json_auto_t *admitted = cor_admitted_new(stored(&jar_kind), updated);
    assert_json(cor_get(admitted, "spec"), "{'args':['-v','--added'],'size':{'n':[2]}}");
}
END_TEST

START_TEST(a_missing_finalizer_is_never_accepted)
{
    webhook = rewrite_metadata;
    edit(&shelf_kind, "{'spec':{'own':{'finalizers':['test.io/f']},'jar':{}}}");
    cor_loop_advance(loop, 60000);
    ck_assert_ptr_null(stored(&jar_kind));
    ck_assert_ptr_null(strstr(writes.data, "record"));
    ck_assert_uint_lt(writes.len, 40 * strlen("update Shelf, "));
}
END_TEST

static const char *const bad_records[] = {
    "",
    "{",
    "[]",
    "null",
    "{\"spec.image\":7}",
    "{\"spec.image\":\"*\"}",
    "{\"spec.image\":\" *\"}",
};

START_TEST(a_malformed_record_is_replaced)
{
    start_behind_mirror();
    json_auto_t *jar = cor_copy(stored(&jar_kind));
    cor_set_annotation(jar, COR_ADMITTED_ANNOTATION, bad_records[_i]);
    cor_fake_server_put(server, jar);
    assert_writes("update Jar, record Jar");
    assert_converged();
}
END_TEST

/* Other writers. */

static void revert_image(void)
{
    edit(&jar_kind, "{'spec':{'image':'z'},'metadata':{'managedFields':["
                    "{'manager':'coracle','time':'3','fieldsV1':{'f:spec':{'f:image':{}}}},"
                    "{'manager':'rival','time':'1','fieldsV1':{'f:spec':{'f:image':{}}}},"
                    "{'manager':'bystander','time':'2','fieldsV1':{'f:spec':{'f:size':{}}}}]}}");
}

/* Leaves the image reverted, with our next write due in a second. */
static void start_fight(void)
{
    edit(&shelf_kind, "{'spec':{'jar':{'image':'a'}}}");
    assert_writes("create Jar");
    for (int i = 0; i < 5; i++) {
        revert_image();
        assert_writes("update Jar");
    }
    ck_assert_str_eq(cor_buf_str(&warnings), "");
    revert_image();
    assert_writes("");
}

START_TEST(rounds_wait_twice_as_long_each_time_up_to_a_limit)
{
    start_fight();
    for (int delay_s = 1; delay_s < 2000; delay_s *= 2) {
        assert_writes_within((delay_s < 300 ? delay_s : 300) * 1000 - 1, "");
        assert_writes_within(1, "update Jar");
        revert_image();
    }
    ck_assert_str_eq(
        warnings.data,
        "WritesReverted: 'rival' keeps reverting spec.image of Jar 'x'; backing off\n");
}
END_TEST

START_TEST(other_work_and_new_wishes_do_not_wait)
{
    start_fight();
    edit(&shelf_kind, "{'spec':{'lid':{}}}");
    assert_writes("create Lid");
    edit(&shelf_kind, "{'spec':{'jar':{'image':'b'}}}");
    assert_writes("update Jar");
    revert_image();
    assert_writes("");
}
END_TEST

START_TEST(the_status_shows_a_write_that_waits)
{
    start_fight();
    edit(&shelf_kind, "{'spec':{'reports':true}}");
    assert_writes("status Shelf");
    assert_contains(cor_get_str(cor_condition_of(stored(&shelf_kind), "Ready"), "message"),
                    "keeps reverting spec.image");
    assert_writes_within(1000, "update Jar, status Shelf");
    ck_assert(cor_is(cor_condition_of(stored(&shelf_kind), "Ready"), "True", "status"));
}
END_TEST

START_TEST(a_quiet_minute_ends_the_fight)
{
    start_fight();
    assert_writes_within(61000, "update Jar");
    json_auto_t *standing = cor_manager_warnings_new(manager);
    ck_assert_uint_eq(cor_len(standing), 0);
    for (int i = 0; i < 3; i++) {
        revert_image();
        assert_writes("update Jar");
    }
}
END_TEST

START_TEST(a_spec_that_goes_back_and_forth_is_no_fight)
{
    edit(&shelf_kind, "{'spec':{'jar':{'image':'a'}}}");
    assert_writes("create Jar");
    for (int i = 0; i < 20; i++) {
        edit(&shelf_kind,
             i % 2 ? "{'spec':{'jar':{'image':'a'}}}" : "{'spec':{'jar':{'image':'b'}}}");
        assert_writes("update Jar");
    }
    assert_converged();
}
END_TEST

START_TEST(fields_that_are_reverted_in_turn_back_off)
{
    edit(&shelf_kind, "{'spec':{'jar':{'image':'a','size':1}}}");
    for (int i = 0; i < 20; i++) {
        cor_loop_advance(loop, 0);
        edit(&jar_kind, i % 2 ? "{'spec':{'image':'z'}}" : "{'spec':{'size':9}}");
    }
    ck_assert_uint_lt(writes.len, 10 * strlen("update Jar, "));
    assert_contains(cor_buf_str(&warnings), "WritesReverted");
}
END_TEST

START_TEST(a_refused_write_does_not_let_the_round_before_it_out)
{
    refuses_lids = true;
    edit(&shelf_kind, "{'spec':{'together':true,'jar':{'image':'a'},'lid':{}}}");
    assert_writes("create Jar, create Lid, create Lid");
    for (int i = 0; i < 5; i++) {
        revert_image();
        assert_writes("update Jar, create Lid, create Lid");
    }
    revert_image();
    assert_writes("");
}
END_TEST

START_TEST(objects_that_have_one_name_in_turn_are_in_no_fight)
{
    for (int i = 0; i < 10; i++) {
        edit(&shelf_kind, "{'spec':{'reports':true}}");
        assert_writes("status Shelf");
        json_auto_t *shelf = cor_copy(stored(&shelf_kind));
        cor_fake_server_remove(server, shelf);
    }
}
END_TEST

START_TEST(a_reverted_status_backs_off)
{
    edit(&shelf_kind, "{'spec':{'reports':true}}");
    for (int i = 0; i < 5; i++) {
        assert_writes("status Shelf");
        cor_loop_advance(loop, i < 4 ? 1000 : 0); /* so each has another `lastTransitionTime` */
        edit(&shelf_kind, "{'status':null}");
    }
    assert_writes_within(999, "");
    assert_writes_within(1, "status Shelf");
    assert_contains(cor_buf_str(&warnings), "another writer keeps reverting status.conditions[0].");
}
END_TEST

START_TEST(a_child_that_keeps_being_deleted_backs_off)
{
    edit(&shelf_kind, "{'spec':{'jar':{}}}");
    for (int i = 0; i < 5; i++) {
        assert_writes("create Jar");
        json_auto_t *jar = cor_copy(stored(&jar_kind));
        cor_fake_server_remove(server, jar);
    }
    assert_writes_within(999, "");
    assert_writes_within(1, "create Jar");
    assert_contains(cor_buf_str(&warnings), "another writer keeps deleting Jar 'x'");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, without_a_webhook_nothing_is_recorded);
    tcase_add_test(tests, an_altered_write_is_the_converged_state);
    tcase_add_test(tests, a_change_of_the_parent_reaches_the_child);
    add_table_test(tests, a_hand_edit_is_undone, hand_edits);
    tcase_add_test(tests, an_edit_right_after_our_write_is_not_taken_for_admission);
    tcase_add_test(tests, a_status_right_after_our_write_costs_no_second_change);
    tcase_add_test(tests, a_crash_before_the_record_is_harmless);
    tcase_add_test(tests, a_field_that_changes_at_every_write_may_have_any_value);
    tcase_add_test(tests, additions_to_our_lists_are_kept);
    tcase_add_test(tests, a_write_that_is_undone_completely_is_recorded);
    tcase_add_test(tests, the_record_goes_once_our_value_is_stored);
    tcase_add_test(tests, the_record_goes_once_the_parent_asks_for_what_is_stored);
    tcase_add_test(tests, an_undone_write_is_recorded_though_an_unwatched_field_was_stamped);
    tcase_add_test(tests, a_record_that_is_undone_is_given_up);
    tcase_add_test(tests, an_altered_label_does_not_hold_up_the_controller);
    tcase_add_loop_test(tests, a_plain_update_drops_the_entry_of_a_field_that_it_has_set, 0, 2);
    tcase_add_test(tests, a_dry_run_can_tell_what_admission_will_do);
    tcase_add_test(tests, a_missing_finalizer_is_never_accepted);
    add_table_test(tests, a_malformed_record_is_replaced, bad_records);
    tcase_add_test(tests, rounds_wait_twice_as_long_each_time_up_to_a_limit);
    tcase_add_test(tests, other_work_and_new_wishes_do_not_wait);
    tcase_add_test(tests, the_status_shows_a_write_that_waits);
    tcase_add_test(tests, a_quiet_minute_ends_the_fight);
    tcase_add_test(tests, a_spec_that_goes_back_and_forth_is_no_fight);
    tcase_add_test(tests, fields_that_are_reverted_in_turn_back_off);
    tcase_add_test(tests, a_refused_write_does_not_let_the_round_before_it_out);
    tcase_add_test(tests, objects_that_have_one_name_in_turn_are_in_no_fight);
    tcase_add_test(tests, a_reverted_status_backs_off);
    tcase_add_test(tests, a_child_that_keeps_being_deleted_backs_off);
}
