/* Children that are owned by label. A Jar keeps a Lid in each namespace of its spec, and a Seal. */
#include "support/rig.h"
#include "support/test.h"

#include "base/log.h"
#include "base/self.h"
#include "controller/manager.h"
#include "controller/rbac.h"
#include "controller/setup.h"
#include "fake/storage.h"

#include <coracle/program.h>

static const struct cor_kind seal_kind =
    COR_KIND("test.io", "v1", "Seal", "seals", .is_cluster_scoped = true);

static json_t *lid_new(const json_t *jar, const char *ns)
{
    json_t *lid = cor_child_new(jar, &lid_kind, cor_name(jar));
    cor_set_str(lid, ns, "metadata", "namespace");
    cor_set(lid, cor_get(jar, "spec", "size"), "spec", "size");
    return lid;
}

static bool reconcile(const struct cor_view *view, const json_t *jar, struct cor_plan *plan,
                      struct cor_error *err)
{
    if (cor_has(jar, "spec", "reports") && cor_view_child(view, &lid_kind, jar, cor_name(jar)))
        return cor_fail(err, COR_E_INVALID, "it has one at home, and %zu in all",
                        cor_len(cor_view_owned(view, &lid_kind, jar)));
    if (cor_has(jar, "spec", "reports") && cor_view_child(view, &seal_kind, jar, cor_name(jar)))
        return cor_fail(err, COR_E_INVALID, "it is sealed");
    if (cor_has(jar, "spec", "invalid"))
        return cor_fail(err, COR_E_INVALID, "it is invalid");
    if (cor_has(jar, "spec", "prunesFirst"))
        cor_plan_prune_rest(plan, &lid_kind, "too early");
    cor_each (ns, cor_get(jar, "spec", "in")) {
        json_auto_t *lid = lid_new(jar, cor_as_str(ns));
        cor_plan_group(plan, cor_as_str(ns), 0);
        if (cor_has(jar, "spec", "tries"))
            cor_plan_ensure_dry_run(plan, lid);
        cor_plan_ensure(plan, lid);
    }
    cor_plan_group(plan, "", 0);
    json_auto_t *seal = cor_child_new(jar, &seal_kind, cor_name(jar));
    if (cor_has(jar, "spec", "sealed"))
        cor_plan_ensure(plan, seal);
    if (cor_has(jar, "spec", "kept"))
        cor_plan_prune(plan, &lid_kind, cor_get(jar, "spec", "kept"), "unwanted");
    else
        cor_plan_prune_rest(plan, &lid_kind, "unwanted");
    return true;
}

/* A child of the primary kind, with all of its parent's labels and annotations. */
static bool clone(const struct cor_view *view, const json_t *jar, struct cor_plan *plan,
                  struct cor_error *err)
{
    (void)view, (void)err;
    cor_auto_free char *name = cor_format("%s-copy", cor_name(jar));
    json_auto_t *copy = cor_child_new(jar, &jar_kind, name);
    cor_set(copy, cor_labels(jar), "metadata", "labels");
    cor_set(copy, cor_annotations(jar), "metadata", "annotations");
    cor_plan_ensure(plan, copy);
    return true;
}

static bool finalize(const struct cor_view *view, const json_t *jar, struct cor_plan *plan,
                     struct cor_error *err)
{
    (void)view, (void)jar, (void)plan, (void)err;
    return true;
}

static const struct cor_controller jars = {
    .name = "jars",
    .primary =
        &(const struct cor_watch){&jar_kind, .selector = "!ignored", .fields = COR_STRINGS("spec")},
    .watches =
        COR_WATCHES(COR_OWNS_BY_LABEL(&lid_kind, "spec"), COR_OWNS_BY_LABEL(&seal_kind, "spec")),
    .reconcile_object = reconcile,
};

static const struct cor_controller cloner = {
    .name = "cloner",
    .primary = COR_OWNS_BY_LABEL(&jar_kind, "metadata.annotations"),
    .reconcile_object = clone,
    .finalizer = COR_FINALIZER("test.io/clones", finalize),
};

static bool keep_named_lids(const struct cor_view *view, const json_t *jar, struct cor_plan *plan,
                            struct cor_error *err)
{
    (void)view, (void)err;
    cor_each (name, cor_get(jar, "spec", "lids"))
        cor_plan_child(plan, &lid_kind, cor_as_str(name), "{}");
    cor_plan_prune_rest(plan, &lid_kind, "unwanted");
    return true;
}

static const struct cor_controller referrer = {
    .name = "referrer",
    .primary = &(const struct cor_watch){&jar_kind, .fields = COR_STRINGS("spec")},
    .watches = COR_WATCHES(&(const struct cor_watch){
        &lid_kind, .access = COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE,
        .fields = COR_STRINGS(COR_CHILD_FIELDS), .is_owned = true}),
    .reconcile_object = keep_named_lids,
};

static struct cor_error err;
static struct cor_controller_set *set;
static struct cor_manager_options options;
static struct cor_manager *manager;
static struct cor_buf writes;
static const char *refused_ns;

static int note_write(void *arg, const struct cor_fake_server_write *write, const char **message)
{
    (void)arg;
    if (cor_kind_equal(write->kind, &cor_kind_event))
        return 0;
    cor_buf_separate(&writes, ", ");
    cor_buf_printf(&writes, "%s %s %s/%s", write->verb, write->kind->name, write->key.ns,
                   write->key.name);
    *message = "no";
    return cor_str_equal(write->key.ns, refused_ns) ? 403 : 0;
}

static void stop(void)
{
    cor_manager_free(cor_take(&manager));
}

static void use(const struct cor_controller *controller)
{
    stop();
    cor_controller_set_free(set);
    set = cor_controller_set_new((const struct cor_controller *[]){controller, NULL}, NULL, &err);
    options.controllers = cor_controller_set_controllers(set);
}

static void set_up(void)
{
    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    cor_self_set("pantry", "1");
    set_up_rig(1767225600);
    cor_fake_server_serve(server, &jar_kind, true);
    cor_fake_server_serve(server, &lid_kind, true);
    cor_fake_server_serve(server, &seal_kind, true);
    cor_fake_server_on_write(server, note_write, NULL);
    options = (struct cor_manager_options){0};
    refused_ns = NULL;
    use(&jars);
}

static void tear_down(void)
{
    stop();
    cor_controller_set_free(cor_take(&set));
    cor_buf_release(&writes);
    tear_down_rig();
}

/* Starts the controller if it is stopped, and returns what it writes in that time. */
static const char *run_for(uint64_t duration_ms)
{
    cor_buf_truncate(&writes, 0);
    manager = manager ?: cor_manager_new(loop, client, &options);
    uint64_t end_ms = cor_loop_now_ms(loop) + duration_ms;
    while (cor_loop_step(loop, end_ms - cor_loop_now_ms(loop)))
        ck_assert_msg(writes.len < 2000, "it keeps writing: %.200s", writes.data);
    return cor_buf_str(&writes);
}

#define expect_writes(want)                                                                        \
    do {                                                                                           \
        const char *have = run_for(0);                                                             \
        ck_assert_str_eq(have, want);                                                              \
    } while (0)

static void expect_failure(const char *part)
{
    json_auto_t *failures = cor_manager_failures_new(manager);
    ck_assert_uint_eq(cor_len(failures), 1);
    assert_contains(cor_as_str(cor_at(failures, 0)), part);
}

static const json_t *stored(const struct cor_kind *kind, const char *ns, const char *name)
{
    return cor_storage_get(cor_fake_server_storage(server), kind, (struct cor_key){ns, name});
}

static void put_jar_as(const char *name, const char *metadata, const char *spec)
{
    cor_auto_free char *text = cor_format(
        "{'apiVersion':'test.io/v1','kind':'Jar','metadata':{%s},'spec':{%s}}", metadata, spec);
    json_auto_t *jar = json_of(text);
    cor_set_str(jar, name, "metadata", "name");
    cor_set_str(jar, "home", "metadata", "namespace");
    cor_fake_server_put(server, jar);
}

static void put_jar(const char *spec)
{
    put_jar_as("jam", "", spec);
}

static void drop(const struct cor_kind *kind, const char *ns, const char *name)
{
    json_auto_t *object = cor_copy(stored(kind, ns, name));
    cor_fake_server_remove(server, object);
}

static void start_with_one_lid(void)
{
    put_jar("'in':['a']");
    expect_writes("create Lid a/jam");
}

START_TEST(children_are_marked_in_place_of_a_reference)
{
    put_jar_as("jam", "'uid':'u-1'", "'in':['a'],'sealed':true");
    expect_writes("create Seal /jam, create Lid a/jam");

    const json_t *lid = stored(&lid_kind, "a", "jam");
    assert_json(cor_labels(lid), "{'coracle.dev/owner-uid':'u-1'}");
    ck_assert_str_eq(cor_annotation(lid, "coracle.dev/owner"), "pantry/jars/home/jam");
    ck_assert_str_eq(cor_annotation(lid, "coracle.dev/owned-as"), "a/jam");
    ck_assert(!cor_has(lid, "metadata", "ownerReferences"));
    ck_assert_str_eq(cor_annotation(stored(&seal_kind, "", "jam"), "coracle.dev/owned-as"), "jam");

    stop();
    expect_writes("");
    drop(&jar_kind, "home", "jam");
    expect_writes("delete Lid a/jam, delete Seal /jam");
}

START_TEST(a_change_to_a_child_wakes_its_owner)
{
    put_jar("'in':['a'],'size':1");
    expect_writes("create Lid a/jam");
    json_auto_t *lid = cor_copy(stored(&lid_kind, "a", "jam"));
    cor_set_int(lid, 2, "spec", "size");
    cor_fake_server_put(server, lid);
    expect_writes("update Lid a/jam");
    drop(&lid_kind, "a", "jam");
    expect_writes("create Lid a/jam");
}

START_TEST(look_ups_and_dry_runs_know_them_too)
{
    put_jar("'in':['a','home']");
    run_for(0);
    put_jar("'reports':true");
    run_for(0);
    expect_failure("it has one at home, and 2 in all");

    put_jar("'in':['a'],'size':2,'tries':true,'kept':{'a/jam':true,'home/jam':true}");
    expect_writes("dry-run Lid a/jam, update Lid a/jam");
}

START_TEST(a_cluster_scoped_child_is_found_by_its_name)
{
    put_jar("'sealed':true");
    expect_writes("create Seal /jam");
    put_jar("'reports':true");
    run_for(0);
    expect_failure("it is sealed");
}

START_TEST(a_name_may_be_longer_than_a_label)
{
    cor_auto_free char *name = cor_format("%0253d", 1);
    put_jar_as(name, "", "'in':['a']");
    run_for(0);
    ck_assert(stored(&lid_kind, "a", name));
    stop();
    drop(&jar_kind, "home", name);
    run_for(0);
    ck_assert(!stored(&lid_kind, "a", name));
}

START_TEST(pruning_spares_what_is_kept_by_its_key)
{
    put_jar("'in':['a','b']");
    expect_writes("create Lid a/jam, create Lid b/jam");
    put_jar("'kept':{'b/jam':true,'jam':true}");
    expect_writes("delete Lid a/jam");
}

START_TEST(pruning_the_rest_spares_what_is_ensured_even_in_vain)
{
    put_jar("'in':['a','b'],'size':1");
    expect_writes("create Lid a/jam, create Lid b/jam");

    refused_ns = "a";
    put_jar("'in':['a'],'size':2");
    run_for(0);
    expect_failure("cannot update Lid 'jam'");
    ck_assert(stored(&lid_kind, "a", "jam") && !stored(&lid_kind, "b", "jam"));
}

START_TEST(pruning_the_rest_is_the_same_with_owner_references)
{
    use(&referrer);
    put_jar("'lids':['a','b']");
    expect_writes("create Lid home/a, create Lid home/b");
    put_jar("'lids':['b']");
    expect_writes("delete Lid home/a");
}

START_TEST(pruning_before_ensuring_is_a_bug)
{
    start_with_one_lid();
    put_jar("'in':['a'],'prunesFirst':true");
    expect_writes("");
    expect_failure("Lid 'jam' is ensured after it was pruned");
}

static const struct {
    const char *member;
    const char *key;
    const char *value;
} strangers[] = {
    {"labels", "coracle.dev/owner-uid", NULL},
    {"annotations", "coracle.dev/owner", NULL},
    {"annotations", "coracle.dev/owner", "cellar/jars/home/jam"},
    {"annotations", "coracle.dev/owner", "pantry/pots/home/jam"},
    {"annotations", "coracle.dev/owner", "pantry/jars/jam"},
    {"annotations", "coracle.dev/owner", "pantry/jars/home/.."},
    {"annotations", "coracle.dev/owner", "pantry/jars/home/jam/status"},
    {"annotations", "coracle.dev/owned-as", "b/jam"},
};

START_TEST(a_stranger_is_neither_overwritten_nor_deleted)
{
    start_with_one_lid();
    json_auto_t *lid = cor_copy(stored(&lid_kind, "a", "jam"));
    cor_set_str(lid, strangers[_i].value, "metadata", strangers[_i].member, strangers[_i].key);
    cor_fake_server_put(server, lid);
    put_jar("'in':['a'],'size':2");
    expect_writes("");
    expect_failure("Lid 'a/jam' exists and does not belong to this Jar");

    put_jar("");
    expect_writes("");
    drop(&jar_kind, "home", "jam");
    expect_writes("");
    json_auto_t *failures = cor_manager_failures_new(manager);
    assert_json(failures, "[]");
}

START_TEST(children_of_an_earlier_object_are_replaced)
{
    put_jar("'in':['a','b']");
    run_for(0);
    stop();
    drop(&jar_kind, "home", "jam");
    put_jar_as("jam", "'uid':'u-2'", "'in':['a']");
    expect_writes("delete Lid a/jam, delete Lid b/jam, create Lid a/jam");
    ck_assert_str_eq(cor_label(stored(&lid_kind, "a", "jam"), COR_OWNER_UID_LABEL), "u-2");
}

START_TEST(they_go_even_if_the_successor_is_invalid)
{
    start_with_one_lid();
    put_jar("'invalid':true");
    expect_writes("");
    stop();
    drop(&jar_kind, "home", "jam");
    put_jar("'invalid':true");
    expect_writes("delete Lid a/jam");
}

START_TEST(an_owner_outside_the_selector_keeps_its_children_until_it_goes)
{
    start_with_one_lid();
    put_jar_as("jam", "'labels':{'ignored':'yes'}", "");
    expect_writes("");
    stop();
    expect_writes("");

    drop(&jar_kind, "home", "jam");
    assert_contains(run_for(301000), "delete Lid a/jam");
}

START_TEST(an_owner_that_is_not_ours_to_reconcile_keeps_its_children)
{
    start_with_one_lid();
    put_jar_as("jam", "'annotations':{'coracle.dev/suspend':'true'}", "");
    expect_writes("");

    stop();
    put_jar("");
    cor_auto(cor_selector) shard = cor_selector_parse("shard=other", &err);
    options.shard = shard;
    expect_writes("");

    stop();
    drop(&jar_kind, "home", "jam");
    options.shard = NULL;
    options.namespaces = COR_STRINGS("a");
    expect_writes("");
    stop();
}

START_TEST(an_owner_that_the_cache_has_not_seen_keeps_its_children)
{
    start_with_one_lid();
    json_auto_t *lid = cor_copy(stored(&lid_kind, "a", "jam"));
    relay.holds_events = true;
    relay.only_holds = "jars";

    /* Another process has made this child. */
    put_jar_as("plum", "'uid':'u-3'", "'in':['a']");
    cor_unset(lid, "metadata", "uid");
    cor_set_str(lid, "plum", "metadata", "name");
    cor_set_label(lid, COR_OWNER_UID_LABEL, "u-3");
    cor_set_annotation(lid, "coracle.dev/owner", "pantry/jars/home/plum");
    cor_set_annotation(lid, "coracle.dev/owned-as", "a/plum");
    cor_fake_server_put(server, lid);
    expect_writes("");
}

START_TEST(a_refused_read_proves_nothing)
{
    start_with_one_lid();
    relay.forbidden = "jars/jam";
    drop(&jar_kind, "home", "jam");
    expect_writes("");
    expect_failure("cannot read Jar 'jam'");

    relay.forbidden = NULL;
    assert_contains(run_for(60000), "delete Lid a/jam");
}

START_TEST(a_bad_namespace_fails_its_own_group_alone)
{
    options.namespaces = COR_STRINGS("home", "a");
    put_jar("'in':['elsewhere','a']");
    expect_writes("create Lid a/jam");
    expect_failure("cannot keep Lid 'jam' in namespace 'elsewhere', which is not watched");

    put_jar("'in':['No/good','a'],'size':1");
    expect_writes("update Lid a/jam");
    expect_failure("'metadata.namespace' is 'No/good'");
    stop();
}

START_TEST(a_child_of_the_primary_kind_is_not_reconciled)
{
    use(&cloner);
    put_jar_as("jam",
               "'uid':'u-1','labels':{'coracle.dev/owner-uid':'u-0'},'annotations':{"
               "'coracle.dev/owner':'cellar/jars/home/plum','coracle.dev/owned-as':'home/jam',"
               "'coracle.dev/content-hash':'0'}",
               "");
    expect_writes("update Jar home/jam, create Jar home/jam-copy");

    const json_t *copy = stored(&jar_kind, "home", "jam-copy");
    ck_assert_str_eq(cor_label(copy, COR_OWNER_UID_LABEL), "u-1");
    ck_assert_str_eq(cor_annotation(copy, "coracle.dev/owner"), "pantry/cloner/home/jam");
    ck_assert(!cor_annotation(copy, COR_CONTENT_ANNOTATION));
}

START_TEST(the_role_allows_the_read_that_confirms_a_deletion)
{
    json_auto_t *rules = cor_controller_rules_new(options.controllers[0], COR_RBAC_NAMESPACE);
    assert_json(cor_at(rules, 1),
                "{'apiGroups':['test.io'],'resources':['jars'],'verbs':['get','list','watch']}");
    ck_assert_uint_eq(cor_len(rules), 3);
}

START_TEST(the_watch_must_allow_deleting)
{
    struct cor_controller faulty = jars;
    faulty.watches = COR_WATCHES(&(const struct cor_watch){&lid_kind, .is_owned_by_label = true});
    ck_assert(!cor_declaration_check(&faulty, &err));
    assert_contains(err.message, "'is_owned_by_label' needs COR_DELETE");
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, children_are_marked_in_place_of_a_reference);
    tcase_add_test(tests, a_change_to_a_child_wakes_its_owner);
    tcase_add_test(tests, look_ups_and_dry_runs_know_them_too);
    tcase_add_test(tests, a_cluster_scoped_child_is_found_by_its_name);
    tcase_add_test(tests, a_name_may_be_longer_than_a_label);
    tcase_add_test(tests, pruning_spares_what_is_kept_by_its_key);
    tcase_add_test(tests, pruning_the_rest_spares_what_is_ensured_even_in_vain);
    tcase_add_test(tests, pruning_the_rest_is_the_same_with_owner_references);
    tcase_add_test(tests, pruning_before_ensuring_is_a_bug);
    add_table_test(tests, a_stranger_is_neither_overwritten_nor_deleted, strangers);
    tcase_add_test(tests, children_of_an_earlier_object_are_replaced);
    tcase_add_test(tests, they_go_even_if_the_successor_is_invalid);
    tcase_add_test(tests, an_owner_outside_the_selector_keeps_its_children_until_it_goes);
    tcase_add_test(tests, an_owner_that_is_not_ours_to_reconcile_keeps_its_children);
    tcase_add_test(tests, an_owner_that_the_cache_has_not_seen_keeps_its_children);
    tcase_add_test(tests, a_refused_read_proves_nothing);
    tcase_add_test(tests, a_bad_namespace_fails_its_own_group_alone);
    tcase_add_test(tests, a_child_of_the_primary_kind_is_not_reconciled);
    tcase_add_test(tests, the_role_allows_the_read_that_confirms_a_deletion);
    tcase_add_test(tests, the_watch_must_allow_deleting);
}
