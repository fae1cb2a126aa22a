/* What the sample controller's own test leaves out. */
#include "support/test.h"

#include <coracle/kinds.h>
#include <coracle/trial.h>

static const struct cor_kind clock_kind = {
    "test.io", "Clock", "clocks", COR_STRINGS("v1"), .is_cluster_scoped = true, .has_status = true};

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)key, (void)err;
    cor_set_int(cor_plan_status(plan), cor_view_now(view) % 3600, "seconds");
    cor_set_str(cor_plan_status(plan), cor_view_setting(view, "ZONE"), "zone");
    cor_set_str(cor_plan_status(plan), cor_view_setting(view, "--face"), "face");
    cor_plan_recheck(plan, 60000);
    return true;
}

static bool configure(struct cor_setup *setup, struct cor_error *err)
{
    return cor_setup_setting(setup, "ZONE") || cor_fail(err, COR_E_INVALID, "no zone");
}

static const struct cor_controller controller = {
    .name = "clocks",
    .primary = &(const struct cor_watch){&clock_kind, .access = COR_UPDATE_STATUS,
                                         .fields = COR_STRINGS("status")},
    .flags = COR_FLAGS(&(const struct cor_flag){"--face", .help = "Its look", .value_name = "NAME",
                                                .fallback = "round"}),
    .environment = COR_STRINGS("ZONE"),
    .configure = configure,
    .reconcile = reconcile,
};

#define CLOCK "{apiVersion: test.io/v1, kind: Clock, metadata: {name: wall}}"

static const struct cor_key wall = {"", "wall"};
static struct cor_error err;

static struct cor_trial *trial_new(void)
{
    json_auto_t *settings = json_of("{'ZONE':'north'}");
    return cor_trial_new(&controller, settings, &err);
}

START_TEST(time_passes_only_when_asked)
{
    cor_auto(cor_trial) trial = trial_new();
    ck_assert(cor_trial_put(trial, CLOCK, &err) && cor_trial_run(trial, 59000, &err));
    ck_assert_str_eq(cor_trial_writes(trial), "status Clock wall");
    ck_assert(cor_trial_run(trial, 61000, &err));
    ck_assert_str_eq(cor_trial_writes(trial), "status Clock wall, status Clock wall");

    ck_assert(cor_trial_put(trial, CLOCK, &err));
    assert_json(cor_get(cor_trial_get(trial, &clock_kind, wall), "status"),
                "{'seconds':120,'zone':'north','face':'round'}");
}

START_TEST(refused_settings_are_an_error)
{
    ck_assert_ptr_null(cor_trial_new(&controller, NULL, &err));
    ck_assert_str_eq(err.message, "no zone");

    json_auto_t *misspelt = json_of("{'ZONE':'north','--fase':'square'}");
    ck_assert_ptr_null(cor_trial_new(&controller, misspelt, &err));
    assert_contains(err.message, "'--fase' must be a setting");
}

static const struct {
    const char *text;
    const char *message;
} faults[] = {
    {CLOCK "\n---\n[", "text:"},
    {CLOCK "\n---\n{apiVersion: v1, kind: Pod}", "declares no kind 'Pod' in 'v1'"},
    {CLOCK "\n---\n{apiVersion: test.io/v9, kind: Clock}", "no kind 'Clock' in 'test.io/v9'"},
    {CLOCK "\n---\n{apiVersion: test.io/v1, kind: Clock}", "a Clock has no 'metadata.name'"},
};

START_TEST(one_bad_object_keeps_all_out)
{
    cor_auto(cor_trial) trial = trial_new();
    ck_assert(!cor_trial_put(trial, faults[_i].text, &err));
    assert_contains(err.message, faults[_i].message);
    ck_assert_ptr_null(cor_trial_get(trial, &clock_kind, wall));
}

static bool chime(const struct cor_view *view, const json_t *clock, struct cor_plan *plan,
                  struct cor_error *error)
{
    (void)view, (void)error;
    json_auto_t *bell = cor_child_new(clock, &cor_kind_config_map, cor_name(clock));
    cor_set_str(bell, "hall", "metadata", "namespace");
    if (cor_plan_ensure(plan, bell) == COR_CHILD_WRITTEN && cor_has(clock, "spec", "chimes")) {
        cor_plan_event(plan, clock, COR_NORMAL, "Hung", "the bell is up, at last");
        cor_plan_event(plan, bell, COR_WARNING, "Loud", "mind your ears");
    }
    return true;
}

static const struct cor_controller bells = {
    .name = "bells",
    .primary = COR_FOR(&clock_kind, "spec"),
    .watches = COR_WATCHES(COR_OWNS(&cor_kind_config_map, "data")),
    .reconcile_object = chime,
};

#define CLOCK_WITH(metadata, spec)                                                                 \
    "{apiVersion: test.io/v1, kind: Clock, metadata: {name: wall, " metadata "}, spec: {" spec "}" \
    "}"
#define CREATE "create ConfigMap hall/wall"

START_TEST(events_are_those_of_the_latest_run)
{
    cor_auto(cor_trial) trial = cor_trial_new(&bells, NULL, &err);
    ck_assert_str_eq(cor_trial_step(trial, CLOCK_WITH("", "chimes: true"), 0), CREATE);
    const char *both = "Normal Hung Clock wall: the bell is up, at last\n"
                       "Warning Loud ConfigMap hall/wall: mind your ears";
    ck_assert_str_eq(cor_trial_events(trial), both);
    ck_assert_str_eq(cor_trial_step(trial, "", 0), "");
    ck_assert_str_eq(cor_trial_events(trial), "");

    /* A repeat reaches the server as a patch of the first Event. */
    cor_trial_delete(trial, &cor_kind_config_map, (struct cor_key){"hall", "wall"});
    ck_assert_str_eq(cor_trial_step(trial, "", 0), CREATE);
    ck_assert_str_eq(cor_trial_events(trial), both);
}

static const struct {
    const char *write;
    bool matches;
} patterns[] = {
    {CREATE, true},
    {"create ConfigMap", true},
    {"create", true},
    {"create Config", false},
    {"create ConfigMap hall", false},
    {"create ConfigMap wall", false},
    {"update ConfigMap hall/wall", false},
};

START_TEST(a_write_fails_by_its_verb_kind_and_name)
{
    cor_auto(cor_trial) trial = cor_trial_new(&bells, NULL, &err);
    cor_trial_fail_write(trial, patterns[_i].write, 403, 1);
    ck_assert(cor_trial_put(trial, CLOCK, &err));
    ck_assert(cor_trial_run(trial, 0, &err) != patterns[_i].matches);
    ck_assert_str_eq(cor_trial_writes(trial), CREATE);
    ck_assert_str_eq(cor_trial_step(trial, "", 60000), patterns[_i].matches ? CREATE : "");
}

START_TEST(a_write_fails_as_often_as_asked)
{
    cor_auto(cor_trial) trial = cor_trial_new(&bells, NULL, &err);
    cor_trial_fail_write(trial, CREATE, 403, 2);
    ck_assert_str_eq(cor_trial_step(trial, CLOCK, 60000), CREATE ", " CREATE ", " CREATE);
}

START_TEST(a_write_fails_until_told_otherwise)
{
    cor_auto(cor_trial) trial = cor_trial_new(&bells, NULL, &err);
    cor_trial_fail_write(trial, CREATE, 403, COR_TRIAL_ALWAYS);
    assert_contains(cor_trial_step(trial, CLOCK, 60000), "the trial refuses this write");
    cor_trial_restart(trial);
    assert_contains(cor_trial_step(trial, "", 0), "error: Clock 'wall': ");

    cor_trial_fail_write(trial, CREATE, 0, 0);
    ck_assert_str_eq(cor_trial_step(trial, "", 60000), CREATE);
}

/* The runtime keeps quiet about a conflict, and about no other refusal. */
START_TEST(the_status_decides_what_the_runtime_does)
{
    cor_auto(cor_trial) trial = trial_new();
    cor_trial_fail_write(trial, "status", 409, 1);
    ck_assert_str_eq(cor_trial_step(trial, CLOCK, 0), "status Clock wall");
    cor_trial_restart(trial);
    cor_trial_fail_write(trial, "status", 422, 1);
    assert_contains(cor_trial_step(trial, "", 0), "the trial refuses this write");
}

START_TEST(a_failure_that_cannot_happen_is_an_error)
{
    cor_auto(cor_trial) trial = trial_new();
    cor_trial_fail_write(trial, "patch Clock", 500, 1);
    assert_contains(cor_trial_step(trial, "", 0), "cannot fail 'patch Clock': the verbs are");
    cor_trial_fail_write(trial, "status", 200, 1);
    assert_contains(cor_trial_step(trial, "", 0), "status 200 is not from 400 to 599");
}

START_TEST(a_deleted_object_stays_until_its_finalizers_have_gone)
{
    cor_auto(cor_trial) trial = cor_trial_new(&bells, NULL, &err);
    cor_trial_delete(trial, &clock_kind, wall);
    cor_trial_step(trial, CLOCK_WITH("finalizers: [a.io/a, a.io/b]", ""), 5000);
    cor_trial_delete(trial, &clock_kind, wall);
    cor_trial_step(trial, CLOCK_WITH("finalizers: [a.io/b]", ""), 5000);
    cor_trial_delete(trial, &clock_kind, wall);
    const json_t *clock = cor_trial_get(trial, &clock_kind, wall);
    assert_json(cor_get(clock, "metadata", "deletionTimestamp"), "'2026-01-01T00:00:05Z'");
    ck_assert_int_eq(cor_generation(clock), 2);

    cor_trial_step(trial, CLOCK, 0);
    ck_assert_ptr_null(cor_trial_get(trial, &clock_kind, wall));
    cor_trial_step(trial, CLOCK, 0);
    ck_assert_ptr_nonnull(cor_trial_get(trial, &clock_kind, wall));
}

START_TEST(a_step_gives_any_error_as_text)
{
    cor_auto(cor_trial) trial = trial_new();
    ck_assert_str_eq(cor_trial_step(trial, "{apiVersion: test.io/v1, kind: Clock}", 0),
                     "error: a Clock has no 'metadata.name'");
    ck_assert_str_eq(cor_trial_step(NULL, CLOCK, 0), "error: the trial has not started");
}

START_TEST(an_expectation_that_holds_returns)
{
    cor_expect(NULL, NULL);
    cor_expect("a[0]? \\", "a[0]? \\");
    cor_expect("error: shop/home\nfailed", "error: *failed");
}

static const char *const mismatches[][2] = {
    {"a", "b"}, {"ab", "a"}, {NULL, "*"}, {"", NULL}, {"a", "[a]"}, {"a", "?"},
};

START_TEST(an_expectation_that_fails_exits)
{
    cor_expect(mismatches[_i][0], mismatches[_i][1]);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, events_are_those_of_the_latest_run);
    add_table_test(tests, a_write_fails_by_its_verb_kind_and_name, patterns);
    tcase_add_test(tests, a_write_fails_as_often_as_asked);
    tcase_add_test(tests, a_write_fails_until_told_otherwise);
    tcase_add_test(tests, the_status_decides_what_the_runtime_does);
    tcase_add_test(tests, a_failure_that_cannot_happen_is_an_error);
    tcase_add_test(tests, a_deleted_object_stays_until_its_finalizers_have_gone);
    tcase_add_test(tests, a_step_gives_any_error_as_text);
    tcase_add_test(tests, an_expectation_that_holds_returns);
    tcase_add_loop_exit_test(tests, an_expectation_that_fails_exits, 1, 0, COR_COUNT(mismatches));
    tcase_add_test(tests, time_passes_only_when_asked);
    tcase_add_test(tests, refused_settings_are_an_error);
    add_table_test(tests, one_bad_object_keeps_all_out, faults);
}
