/* What the public headers promise a controller's author, tried through those headers alone. */
#include "support/rig.h"
#include "support/test.h"

#include <coracle/children.h>
#include <coracle/trial.h>

#define JAR "{apiVersion: test.io/v1, kind: Jar, metadata: {name: a}}"
#define LID "{apiVersion: test.io/v1, kind: Lid, metadata: {name: x}}"

static const struct cor_kind shelf_kind = {"test.io", "Shelf", "shelves", COR_STRINGS("v1"),
                                           .is_cluster_scoped = true};
static const unsigned ensuring = COR_READ | COR_CREATE | COR_UPDATE;

static struct cor_watch jars;
static struct cor_watch lids;
static struct cor_watch shelves;
static const struct cor_watch *const watches[] = {&lids, &shelves, NULL};
static struct cor_controller controller;
static struct cor_trial *trial;
static struct cor_error error;

static bool (*rule)(const struct cor_view *view, const json_t *jar, struct cor_plan *plan);
static struct cor_buf reconciled; /* "<name>@<seconds since the first> " for each reconcile */
static int64_t first_time;

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)err;
    if (reconciled.len == 0)
        first_time = cor_view_now(view);
    cor_buf_printf(&reconciled, "%s@%d ", key.name, (int)(cor_view_now(view) - first_time));
    return !rule || rule(view, cor_view_get(view, &jar_kind, key), plan);
}

static void set_up(void)
{
    jars = (struct cor_watch){&jar_kind};
    lids = (struct cor_watch){&lid_kind, .access = ensuring};
    shelves = (struct cor_watch){&shelf_kind, .access = ensuring};
    controller = (struct cor_controller){"jars", &jars, watches, .reconcile = reconcile};
    rule = NULL;
}

static void tear_down(void)
{
    cor_trial_free(cor_take(&trial));
    cor_buf_release(&reconciled);
}

static bool run(const char *objects, uint64_t duration_ms)
{
    trial = cor_trial_new(&controller, NULL, &error);
    ck_assert_msg(trial && cor_trial_put(trial, objects, &error), "%s", error.message);
    return cor_trial_run(trial, duration_ms, &error);
}

static void fail_a_group(struct cor_plan *plan)
{
    struct cor_error err;
    cor_fail(&err, COR_E_REJECTED, "no");
    cor_plan_group(plan, "other", 0);
    cor_plan_fail(plan, &err);
}

static bool fail_and_wait_until_700_s(const struct cor_view *view, const json_t *jar,
                                      struct cor_plan *plan)
{
    (void)jar;
    fail_a_group(plan);
    if (cor_view_now(view) < first_time + 700)
        cor_plan_recheck(plan, (first_time + 700 - cor_view_now(view)) * 1000);
    return true;
}

START_TEST(a_failing_group_does_not_delay_a_recheck)
{
    rule = fail_and_wait_until_700_s;
    ck_assert(!run(JAR, 720 * 1000));
    assert_contains(reconciled.data, "a@655 a@700 ");
}
END_TEST

static bool fail_and_recheck_at_once(const struct cor_view *view, const json_t *jar,
                                     struct cor_plan *plan)
{
    (void)view, (void)jar;
    fail_a_group(plan);
    cor_plan_recheck(plan, 0);
    return true;
}

START_TEST(a_recheck_without_delay_still_backs_off)
{
    rule = fail_and_recheck_at_once;
    ck_assert(!run(JAR, 720 * 1000));
    assert_contains(reconciled.data, "a@163 a@327 a@655 ");
}
END_TEST

static void map_by_undeclared_index(const struct cor_view *view, const json_t *object,
                                    struct cor_wakeups *wakeups)
{
    cor_each (jar, cor_view_find(view, &jar_kind, &cor_index_namespace, cor_namespace(object), ""))
        cor_wake(wakeups, cor_key_of(jar));
}

START_TEST(a_fault_in_a_map_function_is_reported)
{
    lids.map = map_by_undeclared_index;
    if (_i == 0) {
        ck_assert(!run(LID, 0));
    } else {
        ck_assert(run(JAR, 0) && cor_trial_put(trial, LID, &error));
        ck_assert(!cor_trial_run(trial, 0, &error));
    }
    assert_contains(error.message,
                    "Lid 'default/x': cannot map it: kind 'Jar' is not declared with that index");
}
END_TEST

static void map_to_b(const struct cor_view *view, const json_t *object, struct cor_wakeups *wakeups)
{
    (void)view;
    cor_wake(wakeups, (struct cor_key){cor_namespace(object), "b"});
}

START_TEST(the_map_of_the_primary_runs_at_the_start)
{
    jars.map = map_to_b;
    ck_assert(run(JAR, 0));
    ck_assert_str_eq(reconciled.data, "a@0 b@0 ");
}
END_TEST

static bool fail_in_silence(const struct cor_view *view, const json_t *jar, struct cor_plan *plan)
{
    (void)view, (void)jar, (void)plan;
    return false;
}

START_TEST(failing_without_an_error_is_a_bug)
{
    rule = fail_in_silence;
    ck_assert(!run(JAR, 0));
    assert_contains(error.message, "the reconciler failed without setting an error");
}
END_TEST

static bool refuse_in_silence(struct cor_setup *setup, struct cor_error *err)
{
    (void)setup, (void)err;
    return false;
}

START_TEST(so_is_refusing_the_settings_without_one)
{
    controller.configure = refuse_in_silence;
    ck_assert_ptr_null(cor_trial_new(&controller, NULL, &error));
    ck_assert_int_eq(error.code, COR_E_BUG);
    assert_contains(error.message, "'configure' failed without setting an error");
}
END_TEST

static const struct bad_child {
    const struct cor_kind *kind;
    const char *metadata; /* merged into that of a proper child */
    const char *error;
} bad_children[] = {
    {&lid_kind, "{'ownerReferences':[]}", "does not name the primary object as its controller"},
    {&lid_kind, "{'ownerReferences':[{'uid':'other','controller':true}]}",
     "does not name the primary"},
    {&lid_kind, "{'namespace':'other'}",
     "is outside namespace 'default', so Jar 'a' cannot own it"},
    {&shelf_kind, "{}", "is outside namespace 'default'"},
};
static const struct bad_child *bad_child;

static bool ensure_bad_child(const struct cor_view *view, const json_t *jar, struct cor_plan *plan)
{
    (void)view;
    json_auto_t *child = cor_child_new(jar, bad_child->kind, "x");
    json_auto_t *metadata = json_of(bad_child->metadata);
    cor_set_all(cor_edit(child, "metadata"), metadata);
    ck_assert_int_eq(cor_plan_ensure(plan, child), COR_CHILD_FAILED);
    return true;
}

START_TEST(a_child_without_a_legal_owner_is_refused)
{
    bad_child = &bad_children[_i];
    rule = ensure_bad_child;
    ck_assert(!run(JAR, 0));
    assert_contains(error.message, bad_child->error);
    ck_assert_str_eq(cor_trial_writes(trial), "");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_failing_group_does_not_delay_a_recheck);
    tcase_add_test(tests, a_recheck_without_delay_still_backs_off);
    tcase_add_loop_test(tests, a_fault_in_a_map_function_is_reported, 0, 2);
    tcase_add_test(tests, the_map_of_the_primary_runs_at_the_start);
    tcase_add_test(tests, failing_without_an_error_is_a_bug);
    tcase_add_test(tests, so_is_refusing_the_settings_without_one);
    add_table_test(tests, a_child_without_a_legal_owner_is_refused, bad_children);
}
