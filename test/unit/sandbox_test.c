#include "support/test.h"

#include "fake/sandbox.h"

static const struct cor_kind counter_kind = {
    .group = "example.com",
    .name = "Counter",
    .plural = "counters",
    .versions = COR_STRINGS("v1"),
};

static const struct cor_watch counters = {
    .kind = &counter_kind,
    .access = COR_UPDATE,
    .fields = COR_STRINGS("spec"),
};

/* Counts `spec.at` up to `spec.to`, one write at a time. */
static bool count(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                  struct cor_error *err)
{
    const json_t *have = cor_view_get(view, &counter_kind, key);
    if (!cor_has(have, "spec", "to"))
        return cor_fail(err, COR_E_INVALID, "no goal");

    int64_t at = cor_get_int(have, 0, "spec", "at");
    json_auto_t *want = cor_copy(have);
    cor_set_int(want, at + (at != cor_get_int(have, 0, "spec", "to")), "spec", "at");
    cor_plan_update(plan, have, want, "counting");
    return true;
}

static const struct cor_controller counter = {
    .name = "counter",
    .primary = &counters,
    .reconcile = count,
};
static const struct cor_controller *const controllers[] = {&counter, NULL};

static struct cor_sandbox *sandbox_with_new(const char *spec)
{
    json_auto_t *object = json_of("{'apiVersion':'example.com/v1','kind':'Counter',"
                                  "'metadata':{'namespace':'shop','name':'a'}}");
    cor_put(object, json_of(spec), "spec");
    struct cor_sandbox *sandbox = cor_sandbox_new(controllers, 0);
    cor_fake_server_put(cor_sandbox_server(sandbox), object);
    return sandbox;
}

START_TEST(settling_runs_to_the_end_while_the_clock_stands_still)
{
    struct cor_error err;
    cor_auto(cor_sandbox) sandbox = sandbox_with_new("{'to':20}");

    ck_assert(cor_sandbox_settle(sandbox, &err));

    json_auto_t *objects = cor_fake_server_objects_new(cor_sandbox_server(sandbox));
    assert_json(cor_get(cor_at(objects, 0), "spec"), "{'at':20,'to':20}");
    ck_assert_uint_eq(cor_loop_now_ms(cor_sandbox_loop(sandbox)), 0);
}
END_TEST

START_TEST(a_controller_that_never_stops_writing_is_an_error)
{
    struct cor_error err;
    cor_auto(cor_sandbox) sandbox = sandbox_with_new("{'to':-1}");

    ck_assert(!cor_sandbox_settle(sandbox, &err));

    assert_contains(err.message, "keep writing");
}
END_TEST

START_TEST(failures_go_with_a_restart_and_return_on_settling)
{
    struct cor_error err;
    cor_auto(cor_sandbox) sandbox = sandbox_with_new("{}");
    ck_assert(cor_sandbox_settle(sandbox, &err));

    cor_sandbox_restart(sandbox);
    json_auto_t *while_stopped = cor_sandbox_failures_new(sandbox);
    ck_assert(cor_sandbox_settle(sandbox, &err));
    json_auto_t *failures = cor_sandbox_failures_new(sandbox);

    assert_json(while_stopped, "[]");
    ck_assert_uint_eq(cor_len(failures), 1);
    ck_assert_str_eq(cor_as_str(cor_at(failures, 0)), "Counter 'shop/a': no goal");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, settling_runs_to_the_end_while_the_clock_stands_still);
    tcase_add_test(tests, a_controller_that_never_stops_writing_is_an_error);
    tcase_add_test(tests, failures_go_with_a_restart_and_return_on_settling);
}
