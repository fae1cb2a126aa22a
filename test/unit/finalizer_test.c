/* struct cor_finalizer and `reconcile_object`, on a Lamp whose cleanup deletes a ConfigMap. */
#include "support/test.h"

#include "controller/rbac.h"
#include "controller/setup.h"

#include <coracle/kinds.h>
#include <coracle/trial.h>

static const struct cor_kind lamp_kind =
    COR_KIND("test.io", "v1", "Lamp", "lamps", .has_status = true);

#define OURS "test.io/cleanup"
#define LAMP(metadata, spec)                                                                       \
    "{apiVersion: test.io/v1, kind: Lamp, metadata: {name: desk, " metadata "}, spec: {" spec "}}"
#define BULB(metadata) "{apiVersion: v1, kind: ConfigMap, metadata: {name: desk, " metadata "}}"

#define UPDATE "update Lamp desk"
#define STATUS "status Lamp desk"
#define CREATE "create ConfigMap desk"
#define DELETE "delete ConfigMap desk"

static const struct cor_key desk = {"default", "desk"};
static int reconciles, finalizations;

static bool light(const struct cor_view *view, const json_t *lamp, struct cor_plan *plan,
                  struct cor_error *err)
{
    (void)err;
    reconciles++;
    ck_assert(lamp && !cor_is_deleting(lamp));
    json_auto_t *bulb = cor_child_new(lamp, &cor_kind_config_map, cor_name(lamp));
    if (!cor_view_has(view, &cor_kind_config_map, cor_key_of(lamp)))
        cor_plan_create(plan, bulb, "it is dark");
    return true;
}

/* `spec.cleanup` picks what it does besides deleting the ConfigMap. */
static bool clean_up(const struct cor_view *view, const json_t *lamp, struct cor_plan *plan,
                     struct cor_error *err)
{
    finalizations++;
    const json_t *bulb = cor_view_get(view, &cor_kind_config_map, cor_key_of(lamp));
    cor_plan_group(plan, "bulb", 1);
    if (bulb)
        cor_plan_delete(plan, bulb, COR_BACKGROUND, "its lamp is going");

    if (bulb && cor_is(lamp, "hold", "spec", "cleanup"))
        cor_plan_hold(plan, "until the bulb has gone");
    if (bulb && cor_is(lamp, "again", "spec", "cleanup"))
        cor_plan_again(plan);
    if (cor_is(lamp, "status", "spec", "cleanup"))
        cor_set_str(cor_plan_status(plan), "Cooling", "phase");
    if (cor_is(lamp, "event", "spec", "cleanup"))
        cor_plan_event(plan, lamp, COR_NORMAL, "Dark", "the bulb is out");
    if (cor_is(lamp, "label", "spec", "cleanup")) {
        json_auto_t *want = cor_copy(lamp);
        cor_set_label(want, "state", "off");
        cor_plan_update(plan, lamp, want, "it is off");
    }
    if (cor_is(lamp, "undeclared", "spec", "cleanup"))
        cor_view_get(view, &cor_kind_secret, desk);
    if (cor_is(lamp, "fail", "spec", "cleanup"))
        return cor_fail(err, COR_E_INVALID, "too hot to touch");
    return !cor_is(lamp, "silent", "spec", "cleanup");
}

static void report(const struct cor_view *view, const json_t *lamp, struct cor_plan *plan)
{
    (void)lamp;
    cor_auto_free char *failures = cor_view_failures_new(view, NULL, NULL);
    cor_set_str(cor_plan_status(plan), *failures ? failures : NULL, "failures");
}

static const struct cor_controller lamps = {
    .name = "lamps",
    .primary = COR_FOR(&lamp_kind, "spec"),
    .watches = COR_WATCHES(&(const struct cor_watch){
        &cor_kind_config_map, .access = COR_CREATE | COR_DELETE, .is_owned = true}),
    .reconcile_object = light,
    .report = report,
    .finalizer = COR_FINALIZER(OURS, clean_up),
    .tracks_reads = true,
};

static struct cor_trial *trial;

static void free_trial(void)
{
    cor_trial_free(cor_take(&trial));
}

static const json_t *lamp(void)
{
    return cor_trial_get(trial, &lamp_kind, desk);
}

#define assert_step(text, duration_ms, want)                                                       \
    ck_assert_str_eq(cor_trial_step(trial, text, duration_ms), want)
#define assert_finalizers(want) assert_json(cor_get(lamp(), "metadata", "finalizers"), want)

static void assert_fails(uint64_t duration_ms, const char *message)
{
    const char *result = cor_trial_step(trial, "", duration_ms);
    assert_contains(result, "error: ");
    assert_contains(result, message);
}

static void start(const char *text)
{
    trial = cor_trial_new(&lamps, NULL, NULL);
    assert_step(text, 0, UPDATE ", " CREATE);
}

static void start_and_delete(const char *text)
{
    start(text);
    cor_trial_delete(trial, &lamp_kind, desk);
}

START_TEST(it_is_added_first_and_once)
{
    start(LAMP("", ""));
    assert_finalizers("['" OURS "']");
    assert_step(LAMP("", "watts: 40"), 0, "");
    cor_trial_restart(trial);
    assert_step("", 0, "");
    ck_assert_int_eq(finalizations, 0);
}

START_TEST(nothing_is_reconciled_until_it_is_stored)
{
    trial = cor_trial_new(&lamps, NULL, NULL);
    cor_trial_fail_write(trial, UPDATE, 403, COR_TRIAL_ALWAYS);
    cor_trial_step(trial, LAMP("", ""), 0);
    assert_fails(10000, "refuses this write");
    ck_assert_int_eq(reconciles, 0);
    ck_assert(cor_has(lamp(), "status", "failures"));

    cor_trial_fail_write(trial, UPDATE, 0, 0);
    assert_step("", 60000, UPDATE ", " CREATE ", " STATUS);
}

static const char *const plain_cleanups[] = {
    LAMP("", ""),
    LAMP("", "cleanup: hold"),
    LAMP("", "cleanup: again"),
    LAMP("", "cleanup: status"),
};

START_TEST(it_is_removed_after_the_cleanup)
{
    start_and_delete(plain_cleanups[_i]);
    assert_step("", 0, DELETE ", " UPDATE);
    ck_assert_ptr_null(lamp());
    assert_step("", 60000, "");
}

START_TEST(a_cleanup_with_nothing_to_do_only_removes_it)
{
    start_and_delete(LAMP("", ""));
    cor_trial_restart(trial);
    cor_trial_remove(trial, &cor_kind_config_map, desk);
    assert_step("", 0, UPDATE);
    ck_assert_ptr_null(lamp());
}

START_TEST(a_cleanup_sends_its_events)
{
    start_and_delete(LAMP("", "cleanup: event"));
    assert_step("", 0, DELETE ", " UPDATE);
    ck_assert_str_eq(cor_trial_events(trial), "Normal Dark Lamp desk: the bulb is out");
}

START_TEST(a_cleanup_may_edit_its_own_object)
{
    start_and_delete(LAMP("", "cleanup: label"));
    assert_step("", 0, DELETE ", " UPDATE ", " UPDATE);
    ck_assert_ptr_null(lamp());
}

START_TEST(a_refused_cleanup_keeps_it_and_is_reported)
{
    start_and_delete(LAMP("", ""));
    cor_trial_fail_write(trial, DELETE, 403, COR_TRIAL_ALWAYS);
    assert_fails(10000, "refuses this write");
    assert_finalizers("['" OURS "']");
    assert_contains(cor_get_str(lamp(), "status", "failures"), "ConfigMap");

    cor_trial_fail_write(trial, DELETE, 0, 0);
    assert_step("", 60000, DELETE ", " UPDATE);
    ck_assert_ptr_null(lamp());
}

static const struct {
    const char *lamp;
    const char *message;
} failed_cleanups[] = {
    {LAMP("", "cleanup: fail"), "too hot to touch"},
    {LAMP("", "cleanup: silent"), "without setting an error"},
    {LAMP("", "cleanup: undeclared"), "kind 'Secret' is not declared"},
};

START_TEST(a_failed_cleanup_keeps_it_and_drops_its_writes)
{
    start_and_delete(failed_cleanups[_i].lamp);
    assert_fails(10000, failed_cleanups[_i].message);
    assert_finalizers("['" OURS "']");
    ck_assert_ptr_nonnull(cor_trial_get(trial, &cor_kind_config_map, desk));

    assert_step(LAMP("", ""), 0, DELETE ", " UPDATE);
    ck_assert_ptr_null(lamp());
}

START_TEST(a_hold_keeps_it_until_the_child_has_gone)
{
    start(LAMP("", "cleanup: hold"));
    assert_step(BULB("finalizers: [other.io/slow]"), 0, "");
    cor_trial_delete(trial, &lamp_kind, desk);
    assert_step("", 60000, DELETE);
    cor_trial_restart(trial);
    assert_step("", 60000, "");
    assert_finalizers("['" OURS "']");

    cor_trial_remove(trial, &cor_kind_config_map, desk);
    assert_step("", 0, UPDATE);
    ck_assert_ptr_null(lamp());
}

START_TEST(a_refused_removal_is_reported_and_survives_a_restart)
{
    start_and_delete(LAMP("", ""));
    cor_trial_fail_write(trial, UPDATE, 403, COR_TRIAL_ALWAYS);
    assert_fails(0, "refuses this write");
    assert_contains(cor_trial_writes(trial), DELETE ", " UPDATE ", " STATUS);
    assert_contains(cor_get_str(lamp(), "status", "failures"), "Lamp");

    cor_trial_fail_write(trial, UPDATE, 0, 0);
    cor_trial_restart(trial);
    assert_step("", 0, UPDATE);
    ck_assert_ptr_null(lamp());
}

static const int passing_statuses[] = {409, 429, 500};

START_TEST(a_failed_removal_is_retried)
{
    start_and_delete(LAMP("", ""));
    cor_trial_fail_write(trial, UPDATE, passing_statuses[_i], 1);
    cor_expect(cor_trial_step(trial, "", 120000), DELETE ", " UPDATE ", *" UPDATE);
    ck_assert_ptr_null(lamp());
}

START_TEST(the_finalizers_of_others_stay)
{
    start(LAMP("finalizers: [a.io/a, b.io/b]", ""));
    assert_finalizers("['a.io/a','b.io/b','" OURS "']");
    cor_trial_delete(trial, &lamp_kind, desk);
    assert_step("", 0, DELETE ", " UPDATE);
    assert_finalizers("['a.io/a','b.io/b']");

    finalizations = reconciles = 0;
    cor_trial_restart(trial);
    assert_step("", 60000, "");
    ck_assert_int_eq(finalizations + reconciles, 0);
}

START_TEST(an_object_that_is_deleted_before_it_had_ours_is_left_alone)
{
    trial = cor_trial_new(&lamps, NULL, NULL);
    ck_assert(cor_trial_put(trial, LAMP("finalizers: [a.io/a]", ""), &(struct cor_error){0}));
    cor_trial_delete(trial, &lamp_kind, desk);
    assert_step("", 60000, "");
    assert_finalizers("['a.io/a']");
    ck_assert_int_eq(finalizations + reconciles, 0);
}

START_TEST(an_object_that_is_gone_is_not_finalized)
{
    start(LAMP("", ""));
    cor_trial_remove(trial, &lamp_kind, desk);
    assert_step("", 60000, "");
    ck_assert_int_eq(finalizations, 0);
}

START_TEST(without_a_finalizer_only_live_objects_are_reconciled)
{
    struct cor_controller plain = lamps;
    plain.finalizer = NULL;
    trial = cor_trial_new(&plain, NULL, NULL);
    assert_step(LAMP("finalizers: [a.io/a]", ""), 0, CREATE);

    reconciles = 0;
    cor_trial_delete(trial, &lamp_kind, desk);
    cor_trial_remove(trial, &cor_kind_config_map, desk);
    assert_step("", 0, "");
    cor_trial_remove(trial, &lamp_kind, desk);
    assert_step("", 0, "");
    ck_assert_int_eq(reconciles, 0);
    free_trial();
}

static bool light_by_key(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                         struct cor_error *err)
{
    const json_t *object = cor_view_get(view, &lamp_kind, key);
    return !object || light(view, object, plan, err);
}

START_TEST(it_serves_a_reconciler_of_keys_too)
{
    struct cor_controller by_key = lamps;
    by_key.reconcile_object = NULL;
    by_key.reconcile = light_by_key;
    trial = cor_trial_new(&by_key, NULL, NULL);
    assert_step(LAMP("", ""), 0, UPDATE ", " CREATE);
    cor_trial_delete(trial, &lamp_kind, desk);
    assert_step("", 0, DELETE ", " UPDATE);
    free_trial();
}

static const struct {
    struct cor_controller controller;
    const char *message;
} mistakes[] = {
    {{.finalizer = COR_FINALIZER(OURS, clean_up)}, "'reconcile' must be set"},
    {{.reconcile = light_by_key, .reconcile_object = light}, "excludes 'reconcile_object'"},
    {{.reconcile_object = light, .finalizer = COR_FINALIZER(OURS, NULL)}, "needs 'finalize'"},
    {{.reconcile_object = light, .finalizer = COR_FINALIZER(NULL, clean_up)}, "spelled like"},
    {{.reconcile_object = light, .finalizer = COR_FINALIZER("plain", clean_up)}, "spelled like"},
    {{.reconcile_object = light, .finalizer = COR_FINALIZER("a/b c", clean_up)}, "spelled like"},
};

START_TEST(a_bad_declaration_is_refused)
{
    struct cor_controller controller = mistakes[_i].controller;
    controller.name = lamps.name;
    controller.primary = lamps.primary;
    struct cor_error err;
    ck_assert_ptr_null(cor_trial_new(&controller, NULL, &err));
    assert_contains(err.message, mistakes[_i].message);
}

START_TEST(a_watch_that_cannot_write_cannot_have_one)
{
    struct cor_controller controller = lamps;
    controller.primary = &(const struct cor_watch){&lamp_kind, .field_selector = "metadata.name=a"};
    struct cor_error err;
    ck_assert_ptr_null(cor_trial_new(&controller, NULL, &err));
    assert_contains(err.message, "'field_selector' cannot write");
}

static json_t *lamp_verbs_new(const struct cor_controller *controller)
{
    struct cor_error err;
    cor_auto(cor_controller_set) set =
        cor_controller_set_new((const struct cor_controller *[]){controller, NULL}, NULL, &err);
    json_auto_t *rules =
        cor_controller_rules_new(cor_controller_set_controllers(set)[0], COR_RBAC_ANY);
    cor_each (rule, rules) {
        cor_each (resource, cor_get(rule, "resources")) {
            if (cor_is(resource, "lamps"))
                return cor_copy(cor_get(rule, "verbs"));
        }
    }
    return NULL;
}

START_TEST(the_role_gains_the_right_to_patch)
{
    struct cor_controller plain = lamps;
    plain.finalizer = NULL;
    json_auto_t *without = lamp_verbs_new(&plain);
    json_auto_t *with = lamp_verbs_new(&lamps);
    assert_json(without, "['list','watch']");
    assert_json(with, "['list','watch','patch']");
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, free_trial);
    tcase_add_test(tests, it_is_added_first_and_once);
    tcase_add_test(tests, nothing_is_reconciled_until_it_is_stored);
    add_table_test(tests, it_is_removed_after_the_cleanup, plain_cleanups);
    tcase_add_test(tests, a_cleanup_with_nothing_to_do_only_removes_it);
    tcase_add_test(tests, a_cleanup_sends_its_events);
    tcase_add_test(tests, a_cleanup_may_edit_its_own_object);
    tcase_add_test(tests, a_refused_cleanup_keeps_it_and_is_reported);
    add_table_test(tests, a_failed_cleanup_keeps_it_and_drops_its_writes, failed_cleanups);
    tcase_add_test(tests, a_hold_keeps_it_until_the_child_has_gone);
    tcase_add_test(tests, a_refused_removal_is_reported_and_survives_a_restart);
    add_table_test(tests, a_failed_removal_is_retried, passing_statuses);
    tcase_add_test(tests, the_finalizers_of_others_stay);
    tcase_add_test(tests, an_object_that_is_deleted_before_it_had_ours_is_left_alone);
    tcase_add_test(tests, an_object_that_is_gone_is_not_finalized);
    tcase_add_test(tests, without_a_finalizer_only_live_objects_are_reconciled);
    tcase_add_test(tests, it_serves_a_reconciler_of_keys_too);
    add_table_test(tests, a_bad_declaration_is_refused, mistakes);
    tcase_add_test(tests, a_watch_that_cannot_write_cannot_have_one);
    tcase_add_test(tests, the_role_gains_the_right_to_patch);
}
