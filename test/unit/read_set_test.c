/* Waking by reads, through the manager: each Jar's `spec` says what its reconcile looks up. */
#include "controller/manager.h"
#include "support/rig.h"
#include "support/test.h"

static const struct cor_index by_color = {.field = "spec.color"};

static struct cor_manager *manager;
static struct cor_buf reconciled; /* the names of the Jars, in order */
static char *seen_size;           /* `spec.size` of the Lid that was last got */

static json_t *object_new(const char *kind, const char *name, const char *spec)
{
    cor_auto_free char *text = cor_format(
        "{'apiVersion':'test.io/v1','kind':'%s','metadata':{'namespace':'n','name':'%s'},"
        "'spec':{%s}}",
        kind, name, spec);
    return json_of(text);
}

static void put(const char *kind, const char *name, const char *spec)
{
    json_auto_t *object = object_new(kind, name, spec);
    cor_fake_server_put(server, object);
}

static void delete_object(const char *kind, const char *name)
{
    json_auto_t *object = object_new(kind, name, "");
    cor_fake_server_remove(server, object);
}

static void note_key(void *arg, struct cor_key key)
{
    (void)arg;
    cor_buf_printf(&reconciled, "(%s/%s)", key.ns, key.name);
}

static void select_lids(const struct cor_view *view, const char *text)
{
    cor_auto(cor_selector) selector = cor_selector_parse(text, &(struct cor_error){0});
    cor_each (name, cor_view_select_names(view, &lid_kind, "n", selector))
        cor_buf_printf(&reconciled, ":%s", cor_as_str(name));
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)err;
    cor_buf_separate(&reconciled, " ");
    cor_buf_add_str(&reconciled, key.name);

    const json_t *jar = cor_view_get(view, &jar_kind, key);
    const json_t *spec = cor_get(jar, "spec");
    struct cor_key lid = {key.ns, cor_get_str(spec, "get")};
    if (lid.name) {
        free(seen_size);
        seen_size = cor_str_copy(cor_get_str(cor_view_get(view, &lid_kind, lid), "spec", "size"));
    }
    cor_auto(cor_view) scope = cor_view_scope_new(view);
    cor_view_find(scope, &lid_kind, &by_color, key.ns, cor_get_str(spec, "find"));
    cor_view_count(view, &lid_kind, &by_color, key.ns, cor_get_str(spec, "count"));
    cor_view_visit_keys(view, &lid_kind, &by_color, key.ns, cor_get_str(spec, "keys"), note_key,
                        NULL);
    if (cor_has(spec, "has"))
        cor_view_has(view, &lid_kind, (struct cor_key){key.ns, cor_get_str(spec, "has")});
    if (cor_has(spec, "select"))
        select_lids(view, cor_get_str(spec, "select"));
    if (cor_has(spec, "values")) {
        json_auto_t *values = cor_object_new();
        cor_view_index_values(view, &lid_kind, &by_color, values);
    }
    if (cor_has(spec, "label")) {
        put("Lid", "x", ""); /* its event comes before the reply to the write */
        json_auto_t *want = cor_copy(jar);
        cor_set_label(want, "seen", "yes");
        cor_plan_update(plan, jar, want, "labelling");
    }
    return true;
}

static void report(const struct cor_view *view, const json_t *jar, struct cor_plan *plan)
{
    (void)plan;
    cor_view_find(view, &lid_kind, &by_color, "n", cor_get_str(jar, "spec", "report"));
}

static bool do_nothing(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                       struct cor_error *err)
{
    return view && key.name && plan && err;
}

static const struct cor_controller jars = {
    .name = "jars",
    .primary = &(const struct cor_watch){&jar_kind, .access = COR_UPDATE, COR_STRINGS("spec")},
    .watches = COR_WATCHES(
        &(const struct cor_watch){&lid_kind, .fields = COR_STRINGS("spec.shape"),
                                  .indexes = COR_INDEXES(&by_color, &cor_index_labels)}),
    .reconcile = reconcile,
    .report = report,
    .tracks_reads = true,
};

/* It has the cache keep a field of Lids that the other does not declare. */
static const struct cor_controller lids = {
    .name = "lids",
    .primary = &(const struct cor_watch){&lid_kind, .fields = COR_STRINGS("spec.size")},
    .reconcile = do_nothing,
};

static const struct cor_controller *const controllers[] = {&jars, &lids, NULL};

#define assert_reconciled(expected)                                                                \
    do {                                                                                           \
        cor_loop_advance(loop, 0);                                                                 \
        ck_assert_str_eq(cor_buf_str(&reconciled), expected);                                      \
        cor_buf_truncate(&reconciled, 0);                                                          \
    } while (0)

static void set_up(void)
{
    set_up_rig(0);
    cor_fake_server_serve(server, &jar_kind, true);
    cor_fake_server_serve(server, &lid_kind, true);
    manager = cor_manager_new(loop, client, &(struct cor_manager_options){controllers});
}

static void tear_down(void)
{
    cor_manager_free(manager);
    tear_down_rig();
    cor_buf_release(&reconciled);
    free(cor_take(&seen_size));
}

START_TEST(an_object_that_was_missed_wakes_its_reader_as_it_comes_changes_and_goes)
{
    put("Jar", "a", "'get':'x'");
    put("Jar", "b", "'get':'y'");
    assert_reconciled("a b");
    put("Lid", "x", "'shape':'round'");
    assert_reconciled("a");
    put("Lid", "x", "'shape':'square'");
    assert_reconciled("a");
    delete_object("Lid", "x");
    assert_reconciled("a");
}
END_TEST

START_TEST(asking_whether_an_object_exists_wakes_only_as_it_comes_and_goes)
{
    put("Jar", "a", "'has':'x'");
    assert_reconciled("a");
    put("Lid", "x", "'shape':'round'");
    assert_reconciled("a");
    put("Lid", "x", "'shape':'square'");
    assert_reconciled("");
    delete_object("Lid", "x");
    assert_reconciled("a");
}
END_TEST

/* Lid "x" goes from one set of labels to another. With NULL it does not exist. */
static const struct {
    const char *selector;
    const char *before;
    const char *after;
    const char *reconciled; /* "a", and then the Lids that it selects */
} relabellings[] = {
    {"k in (1,2)", "{'k':'1'}", "{'k':'1','other':'1'}", ""},
    {"k in (1,2)", "{'k':'3'}", "{'k':'4'}", ""},
    {"k in (1,2)", NULL, "{'k':'3'}", ""},
    {"k in (1,2,2)", "{'k':'3'}", "{'k':'2'}", "a:x"},
    {"k in (1,2)", "{'k':'1'}", "{}", "a"},
    {"k in (1,2)", "{'k':'1'}", NULL, "a"},
    {"k=", "{}", "{'k':''}", "a:x"},
    {"k", "{'k':'1'}", "{'k':'2'}", ""},
    {"k", "{}", "{'k':'1'}", "a:x"},
    {"!k", "{}", "{'other':'1'}", ""},
    {"!k", "{}", "{'k':'1'}", "a"},
    {"!k", NULL, "{}", "a:x"},
    {"k notin (1)", "{'k':'2'}", "{'k':'3'}", ""},
    {"k notin (1)", "{'k':'1'}", "{'k':'2'}", "a:x"},
    {"k!=1", "{'k':'2'}", NULL, "a"},
    {"j!=1,k=1", "{'k':'1'}", "{'j':'1','k':'1'}", "a"},
    {"j!=1,k=1", NULL, "{}", ""},
    {"j=1,k=1", "{'j':'1'}", "{'j':'1','k':'1'}", "a:x"},
    {"k>1", "{'k':'1'}", "{'k':'2'}", "a:x"},
    {"", "{}", "{'k':'1'}", ""},
    {"", NULL, "{}", "a:x"},
};

static void label_lid(const char *labels)
{
    json_auto_t *lid = object_new("Lid", "x", "");
    if (labels) {
        cor_put(lid, json_of(labels), "metadata", "labels");
        cor_fake_server_put(server, lid);
    } else {
        cor_fake_server_remove(server, lid);
    }
}

START_TEST(a_selection_wakes_only_for_the_labels_that_it_names)
{
    cor_auto_free char *spec = cor_format("'select':'%s'", relabellings[_i].selector);
    put("Jar", "a", spec);
    if (relabellings[_i].before)
        label_lid(relabellings[_i].before);
    cor_loop_advance(loop, 0);
    cor_buf_truncate(&reconciled, 0);

    label_lid(relabellings[_i].after);
    assert_reconciled(relabellings[_i].reconciled);
}
END_TEST

START_TEST(each_sort_of_index_look_up_wakes_only_when_its_answer_can_change)
{
    put("Jar", "blue", "'find':'blue'");
    put("Jar", "count", "'count':'red'");
    put("Jar", "red", "'find':'red'");
    put("Jar", "report", "'report':'red'");
    put("Jar", "values", "'values':true");
    assert_reconciled("blue count red report values");
    put("Lid", "x", "'color':'red'");
    assert_reconciled("count red report values");
    put("Lid", "x", "'color':'red','shape':'round'");
    assert_reconciled("red report");
    put("Lid", "x", "'color':'blue'");
    assert_reconciled("blue count red report values");
}
END_TEST

START_TEST(the_keys_of_a_bucket_come_in_order_and_wake_only_when_they_change)
{
    put("Lid", "y", "'color':'red'");
    put("Jar", "a", "'keys':'red'");
    assert_reconciled("a(n/y)");
    put("Lid", "x", "'color':'red'");
    assert_reconciled("a(n/x)(n/y)");
    put("Lid", "x", "'color':'red','shape':'round'");
    assert_reconciled("");
    put("Lid", "y", "'color':'blue'");
    assert_reconciled("a(n/x)");
}
END_TEST

START_TEST(only_the_latest_reconcile_counts)
{
    put("Jar", "a", "'get':'x'");
    put("Jar", "b", "'get':'x'");
    assert_reconciled("a b");
    put("Jar", "a", "'get':'y'");
    delete_object("Jar", "b");
    assert_reconciled("a b");
    put("Lid", "x", "");
    assert_reconciled("");
    put("Lid", "y", "");
    assert_reconciled("a");
}
END_TEST

START_TEST(a_field_of_another_controller_is_unseen_and_wakes_nobody)
{
    put("Lid", "x", "'size':'big'");
    put("Jar", "a", "'get':'x'");
    assert_reconciled("a");
    ck_assert_pstr_eq(seen_size, NULL);
    put("Lid", "x", "'size':'small'");
    assert_reconciled("");
}
END_TEST

static int refuse(void *arg, const struct cor_fake_server_write *write, const char **message)
{
    (void)arg;
    *message = write->key.name;
    return 422;
}

/* The retry is 5 ms away, so nothing but the Lid can cause the second reconcile. */
START_TEST(a_change_while_the_first_write_is_under_way_is_not_missed)
{
    cor_fake_server_on_write(server, refuse, NULL);
    put("Jar", "a", "'get':'x','label':true");
    assert_reconciled("a a");
}
END_TEST

START_TEST(many_readers_share_one_look_up_and_come_and_go)
{
    cor_auto_buf odd = {0};
    for (int round = 0; round < 2; round++) {
        for (int i = 100; i < 400; i++) {
            cor_auto_free char *name = cor_format("%d", i);
            put("Jar", name, round == 1 && i % 2 == 0 ? "'get':'y'" : "'get':'x'");
        }
        cor_loop_advance(loop, 100);
    }
    for (int i = 101; i < 400; i += 2) {
        cor_buf_separate(&odd, " ");
        cor_buf_printf(&odd, "%d", i);
    }
    cor_buf_truncate(&reconciled, 0);
    put("Lid", "x", "");
    cor_loop_advance(loop, 100);
    ck_assert(cor_str_equal(reconciled.data, odd.data));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, an_object_that_was_missed_wakes_its_reader_as_it_comes_changes_and_goes);
    tcase_add_test(tests, asking_whether_an_object_exists_wakes_only_as_it_comes_and_goes);
    add_table_test(tests, a_selection_wakes_only_for_the_labels_that_it_names, relabellings);
    tcase_add_test(tests, each_sort_of_index_look_up_wakes_only_when_its_answer_can_change);
    tcase_add_test(tests, the_keys_of_a_bucket_come_in_order_and_wake_only_when_they_change);
    tcase_add_test(tests, only_the_latest_reconcile_counts);
    tcase_add_test(tests, a_field_of_another_controller_is_unseen_and_wakes_nobody);
    tcase_add_test(tests, a_change_while_the_first_write_is_under_way_is_not_missed);
    tcase_add_test(tests, many_readers_share_one_look_up_and_come_and_go);
}
