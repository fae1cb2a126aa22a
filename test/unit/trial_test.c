/* What the sample controller's own test leaves out. */
#include "support/test.h"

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

void add_tests(TCase *tests)
{
    tcase_add_test(tests, time_passes_only_when_asked);
    tcase_add_test(tests, refused_settings_are_an_error);
    add_table_test(tests, one_bad_object_keeps_all_out, faults);
}
