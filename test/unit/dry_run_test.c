/* A fake server stands for the cluster, so that it can change between a dry run's steps. */
#include "support/test.h"

#include "dryrun/dry_run.h"
#include "object/converge.h"

#include <coracle/patch.h>

static const struct cor_kind note_kind = {
    .group = "test.io",
    .name = "Note",
    .plural = "notes",
    .versions = COR_STRINGS("v1"),
};

static void apply_copy(const json_t *note, struct cor_plan *plan)
{
    json_auto_t *want = json_of("{'apiVersion':'test.io/v1','kind':'Note'}");
    cor_set_str(want, cor_namespace(note), "metadata", "namespace");
    cor_set_str(want, cor_name(note), "metadata", "name");
    cor_set(want, cor_get(note, "spec", "text"), "copy");
    if (!cor_is_converged(note, want))
        cor_plan_apply(plan, note, want, (struct cor_apply_options){0}, "the copy is old");
}

/* Copies `spec.text` to `copy`, or with `spec.restless` counts for ever. */
static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *cached = cor_view_get(view, &note_kind, key);
    const json_t *note = cached ? cor_view_whole(view, cached, err) : NULL;
    if (!note)
        return !cached;
    if (cor_has(note, "spec", "applies")) {
        apply_copy(note, plan);
        return true;
    }
    json_auto_t *want = cor_copy(note);
    cor_set(want, cor_get(note, "spec", "text"), "copy");
    if (cor_has(note, "spec", "restless"))
        cor_set_int(want, cor_get_int(note, 0, "spec", "restless") + 1, "spec", "restless");
    cor_plan_update(plan, note, want, "the copy is old");
    return true;
}

static const struct cor_controller copier = {
    .name = "copier",
    .primary = &(const struct cor_watch){.kind = &note_kind,
                                         .access = COR_READ | COR_CREATE | COR_UPDATE,
                                         .fields = COR_STRINGS("spec")},
    .reconcile = reconcile,
};

static const struct cor_controller *const controllers[] = {&copier, NULL};

static struct cor_loop *loop;
static struct cor_fake_server *cluster;
static struct cor_dry_run *dry_run;
static struct cor_error err;

static json_t *note_new(const char *spec)
{
    json_t *note = json_of(
        "{'apiVersion':'test.io/v1','kind':'Note','metadata':{'namespace':'a','name':'n'}}");
    cor_put(note, json_of(spec), "spec");
    return note;
}

static void store(const char *spec)
{
    json_auto_t *note = note_new(spec);
    cor_fake_server_put(cluster, note);
}

static void set_up(void)
{
    loop = cor_loop_simulated_new(1, 0);
    cluster = cor_fake_server_new(loop);
    cor_fake_server_serve(cluster, &note_kind, true);
    store("{'text':'first'}");
    dry_run = cor_dry_run_new(loop, cor_fake_server_transport(cluster),
                              &(struct cor_manager_options){.controllers = controllers});
}

static void tear_down(void)
{
    cor_dry_run_free(dry_run);
    cor_fake_server_free(cluster);
    cor_loop_free(loop);
}

static const char *only_copy_written(void)
{
    cor_auto_vec results = {0};
    cor_journal_list(cor_dry_run_journal(dry_run), &results);
    const struct cor_key_result *result = results.items[0];
    ck_assert_uint_eq(cor_dry_run_journal(dry_run)->writes, 1);
    return cor_get_str(((const struct cor_planned_write *)result->writes.items[0])->after, "copy");
}

START_TEST(writes_stay_in_the_overlay)
{
    uint64_t version = cor_storage_version(cor_fake_server_storage(cluster));
    json_auto_t *manifests = cor_array_new();
    cor_push(manifests, note_new("{'text':'applied'}"));

    ck_assert(cor_dry_run_sync(dry_run, &err));
    ck_assert(cor_dry_run_apply(dry_run, manifests, &err));
    ck_assert(cor_dry_run_run(dry_run, &err));

    ck_assert_str_eq(only_copy_written(), "applied");
    ck_assert_uint_eq(cor_storage_version(cor_fake_server_storage(cluster)), version);
}
END_TEST

static const struct {
    const char *manager; /* of `copy` in the cluster */
    const char *failure;
} managers[] = {
    {"coracle", NULL},
    {"editor", "conflict with \"editor\": .copy"},
};

START_TEST(an_apply_follows_the_managers_in_the_cluster)
{
    json_auto_t *note = note_new("{'text':'new','applies':true}");
    json_t *entry = json_of("{'operation':'Apply','fieldsV1':{'f:copy':{},'f:dropped':{}}}");
    cor_set_str(entry, managers[_i].manager, "manager");
    cor_push(note, entry, "metadata", "managedFields");
    cor_set_str(note, "old", "copy");
    cor_set_str(note, "old", "dropped");
    cor_fake_server_put(cluster, note);

    ck_assert(cor_dry_run_sync(dry_run, &err));
    ck_assert_msg(cor_dry_run_run(dry_run, &err), "%s", err.message);

    cor_auto_vec results = {0};
    cor_journal_list(cor_dry_run_journal(dry_run), &results);
    const struct cor_key_result *result = results.items[0];
    if (managers[_i].failure) {
        assert_contains(cor_as_str(cor_at(result->failures, 0)), managers[_i].failure);
    } else {
        const struct cor_planned_write *write = result->writes.items[0];
        ck_assert_str_eq(only_copy_written(), "new");
        ck_assert(!cor_has(write->after, "dropped") && cor_has(write->after, "spec"));
    }
}
END_TEST

START_TEST(an_object_that_changes_after_the_list_is_planned_as_it_is_then)
{
    ck_assert(cor_dry_run_sync(dry_run, &err));
    store("{'text':'second'}");

    ck_assert_msg(cor_dry_run_run(dry_run, &err), "%s", err.message);
    ck_assert_str_eq(only_copy_written(), "second");
}
END_TEST

START_TEST(an_object_that_goes_after_the_list_is_no_empty_plan)
{
    json_auto_t *note = note_new("{}");
    ck_assert(cor_dry_run_sync(dry_run, &err));
    cor_fake_server_remove(cluster, note);

    ck_assert(!cor_dry_run_run(dry_run, &err));
    assert_contains(err.message, "cannot plan for Note 'n'");
}
END_TEST

START_TEST(a_read_that_fails_ends_it)
{
    ck_assert(cor_dry_run_sync(dry_run, &err));
    cor_fake_server_serve(cluster, &note_kind, false);

    ck_assert(!cor_dry_run_run(dry_run, &err));
    assert_contains(err.message, "cannot read Note 'a/n'");
}
END_TEST

START_TEST(a_cluster_for_no_controller_is_an_error)
{
    cor_fake_server_serve(cluster, &note_kind, false);

    ck_assert(!cor_dry_run_sync(dry_run, &err));
    assert_contains(err.message, "does not serve notes");
}
END_TEST

START_TEST(a_controller_that_never_settles_is_stopped)
{
    store("{'restless':0}");
    ck_assert(cor_dry_run_sync(dry_run, &err));

    ck_assert(!cor_dry_run_run(dry_run, &err));
    ck_assert_str_eq(err.message, "Note 'n' never settles");
}
END_TEST

static const struct {
    const char *api_version, *last, *live, *manifest, *applied;
} apply_cases[] = {
    {"a.io/v1", "{'a':1,'b':1}", "{'a':1,'b':1,'theirs':1}", "{'a':2}", "{'a':2,'theirs':1}"},
    {"a.io/v1", NULL, "{'a':1,'b':1}", "{'a':2}", "{'a':2,'b':1}"},
    {"a.io/v1", "{'a':1}", "{'a':5}", "{'a':1}", "{'a':1}"},
    {"a.io/v1", NULL, "{'l':[{'name':'x','d':1}]}", "{'l':[{'name':'x'}]}", "{'l':[{'name':'x'}]}"},
    {"apps/v1", "{'l':[{'name':'x'},{'name':'y'}]}", "{'l':[{'name':'x','d':1},{'name':'y'}]}",
     "{'l':[{'name':'x'}]}", "{'l':[{'name':'x','d':1}]}"},
};

static json_t *with_spec_new(const char *api_version, const char *spec)
{
    json_t *object = json_of("{'metadata':{'name':'n'}}");
    cor_set_str(object, api_version, "apiVersion");
    cor_put(object, json_of(spec), "spec");
    return object;
}

START_TEST(applying_keeps_what_others_set)
{
    const char *api_version = apply_cases[_i].api_version;
    json_auto_t *live = with_spec_new(api_version, apply_cases[_i].live);
    json_auto_t *manifest = with_spec_new(api_version, apply_cases[_i].manifest);
    cor_set_str(live, "stored", "metadata", "uid");
    cor_set_str(manifest, "dumped", "metadata", "uid");
    if (apply_cases[_i].last) {
        json_auto_t *last = with_spec_new(api_version, apply_cases[_i].last);
        cor_auto_buf text = {0};
        cor_json_write(&text, last);
        cor_set_annotation(live, COR_LAST_APPLIED_ANNOTATION, text.data);
    }

    json_auto_t *applied = cor_applied_new(live, manifest);

    assert_json(cor_get(applied, "spec"), apply_cases[_i].applied);
    ck_assert_str_eq(cor_uid(applied), "stored");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, writes_stay_in_the_overlay);
    add_table_test(tests, an_apply_follows_the_managers_in_the_cluster, managers);
    tcase_add_test(tests, an_object_that_changes_after_the_list_is_planned_as_it_is_then);
    tcase_add_test(tests, an_object_that_goes_after_the_list_is_no_empty_plan);
    tcase_add_test(tests, a_read_that_fails_ends_it);
    tcase_add_test(tests, a_cluster_for_no_controller_is_an_error);
    tcase_add_test(tests, a_controller_that_never_settles_is_stopped);
    add_table_test(tests, applying_keeps_what_others_set, apply_cases);
}
