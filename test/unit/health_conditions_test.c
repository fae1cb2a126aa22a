/* What cor_plan_set_health() makes of a health and of the plan's failures. */
#include "support/test.h"

#include <coracle/health.h>
#include <coracle/trial.h>

static const struct cor_kind jar_kind =
    COR_KIND("test.io", "v1", "Jar", "jars", .has_status = true);

static const struct row {
    enum cor_health_state state;
    const char *reason;
    struct cor_error failures[2];
    const char *conditions;
} rows[] = {
    {COR_HEALTH_HEALTHY, "Full", {}, "Ready=True Full: so"},
    {COR_HEALTH_HEALTHY, NULL, {}, "Ready=True Healthy: so"},
    {COR_HEALTH_PROGRESSING, "Low", {}, "Ready=False Low: so, Reconciling=True Low: so"},
    {COR_HEALTH_UNKNOWN, "Far", {}, "Ready=Unknown Far: so, Reconciling=True Far: so"},
    {COR_HEALTH_FAILED, "Split", {}, "Ready=False Split: so, Stalled=True Split: so"},

    {COR_HEALTH_HEALTHY,
     "Full",
     {{COR_E_UNAVAILABLE, NULL, "a"}},
     "Ready=False Failed: a, Reconciling=True Failed: a"},
    {COR_HEALTH_PROGRESSING,
     "Low",
     {{COR_E_THROTTLED, NULL, "a"}},
     "Ready=False Failed: a, Reconciling=True Failed: a"},
    {COR_HEALTH_UNKNOWN,
     "Far",
     {{COR_E_UNAVAILABLE, NULL, "a"}},
     "Ready=Unknown Far: so, Reconciling=True Far: so"},
    {COR_HEALTH_FAILED,
     "Split",
     {{COR_E_INVALID, "Bad", "a"}},
     "Ready=False Bad: a, Stalled=True Bad: a"},
    {COR_HEALTH_HEALTHY,
     "Full",
     {{COR_E_FORBIDDEN, NULL, "a"}, {COR_E_UNAVAILABLE, "Late", "b"}},
     "Ready=False Late: a; b, Stalled=True Late: a; b"},
};

static const struct row *row;
static int64_t deadline; /* after it, the health is Failed */

static bool reconcile(const struct cor_view *view, const json_t *jar, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)view, (void)jar, (void)err;
    for (size_t i = 0; i < COR_COUNT(row->failures) && row->failures[i].code; i++) {
        cor_plan_group(plan, row->failures[i].message, 0);
        cor_plan_fail(plan, &row->failures[i]);
    }
    return true;
}

static void report(const struct cor_view *view, const json_t *jar, struct cor_plan *plan)
{
    (void)jar;
    deadline = deadline ?: cor_view_now(view) + 60;
    struct cor_health health =
        cor_health(cor_view_now(view) < deadline ? row->state : COR_HEALTH_FAILED, "so");
    health.deadline = deadline;
    cor_plan_set_health(plan, health, row->reason);
}

static const struct cor_controller controller = {
    .name = "jars",
    .primary = COR_FOR(&jar_kind, "spec"),
    .reconcile_object = reconcile,
    .report = report,
};

static struct cor_trial *trial_new(const struct row *its_row)
{
    struct cor_error err;
    row = its_row;
    deadline = 0;
    struct cor_trial *trial = cor_trial_new(&controller, NULL, &err);
    ck_assert(
        cor_trial_put(trial, "{apiVersion: test.io/v1, kind: Jar, metadata: {name: jam}}", &err));
    return trial;
}

static void assert_conditions_after(struct cor_trial *trial, uint64_t ms, const char *expected)
{
    struct cor_error err;
    ck_assert_int_eq(cor_trial_run(trial, ms, &err), row->failures[0].code == COR_OK);

    const json_t *jar = cor_trial_get(trial, &jar_kind, (struct cor_key){"default", "jam"});
    cor_auto_buf text = {0};
    cor_each (condition, cor_get(jar, "status", "conditions")) {
        cor_buf_separate(&text, ", ");
        cor_buf_printf(&text, "%s=%s %s: %s", cor_get_str(condition, "type"),
                       cor_get_str(condition, "status"), cor_get_str(condition, "reason"),
                       cor_get_str(condition, "message"));
        ck_assert_int_eq(cor_get_int(condition, -1, "observedGeneration"), cor_generation(jar));
    }
    ck_assert_str_eq(cor_buf_str(&text), expected);
    ck_assert_int_eq(cor_get_int(jar, -1, "status", "observedGeneration"), cor_generation(jar));
}

START_TEST(the_worse_of_health_and_failures_is_reported)
{
    cor_auto(cor_trial) trial = trial_new(&rows[_i]);
    assert_conditions_after(trial, 0, row->conditions);
}

START_TEST(the_key_is_reconciled_at_the_deadline)
{
    cor_auto(cor_trial) trial = trial_new(&(struct row){COR_HEALTH_PROGRESSING, "Low"});
    assert_conditions_after(trial, 59000, "Ready=False Low: so, Reconciling=True Low: so");
    assert_conditions_after(trial, 2000, "Ready=False Low: so, Stalled=True Low: so");
}

void add_tests(TCase *tests)
{
    add_table_test(tests, the_worse_of_health_and_failures_is_reported, rows);
    tcase_add_test(tests, the_key_is_reconciled_at_the_deadline);
}
