#include "support/test.h"

#include "controller/setup.h"

#include "builtin/kinds.h"

static bool watch_the_chosen_kind(struct cor_setup *setup, struct cor_error *err)
{
    const char *name = cor_setup_setting(setup, "--kind");
    if (!name)
        return cor_fail(err, COR_E_INVALID, "no kind is chosen");
    cor_setup_watch(setup, &(struct cor_watch){.kind = cor_setup_kind(setup, "", name)});
    return true;
}

static bool rest(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                 struct cor_error *err)
{
    (void)view, (void)key, (void)plan, (void)err;
    return true;
}

static const struct cor_watch pods = {.kind = &cor_kind_pod};
static const struct cor_watch secrets = {.kind = &cor_kind_secret};
static const struct cor_controller fixed = {.name = "fixed", .primary = &pods, .reconcile = rest};
static const struct cor_controller flexible = {
    .name = "flexible",
    .primary = &pods,
    .watches = COR_WATCHES(&secrets),
    .reconcile = rest,
    .configure = watch_the_chosen_kind,
};

static struct cor_controller_set *lineup_new(const char *kind, struct cor_error *err)
{
    static const struct cor_controller *const controllers[] = {&fixed, &flexible, NULL};
    json_auto_t *settings = cor_object_new();
    cor_set_str(settings, kind, "--kind");
    return cor_controller_set_new(controllers, settings, err);
}

static const struct {
    const char *name, *plural;
} kinds[] = {
    {"WebHook", "webhooks"}, {"Policy", "policies"}, {"Gateway", "gateways"}, {"Class", "classes"},
    {"Box", "boxes"},        {"Patch", "patches"},   {"Mesh", "meshes"},      {"Y", "ys"},
};

START_TEST(a_chosen_kind_follows_the_declared_ones_and_outlives_the_settings)
{
    struct cor_error err;
    cor_auto(cor_controller_set) controller_set = lineup_new(kinds[_i].name, &err);
    const struct cor_controller *const *controllers =
        cor_controller_set_controllers(controller_set);
    ck_assert_ptr_eq(controllers[0], &fixed);
    ck_assert_ptr_eq(controllers[1]->primary, &pods);
    ck_assert_ptr_null(controllers[2]);

    const struct cor_watch *const *watches = controllers[1]->watches;
    ck_assert_ptr_eq(watches[0], &secrets);
    ck_assert_str_eq(watches[1]->kind->name, kinds[_i].name);
    ck_assert_str_eq(watches[1]->kind->plural, kinds[_i].plural);
    ck_assert_ptr_null(watches[2]);
}
END_TEST

static const char *const declared[] = {"Pod", "Secret"};

START_TEST(a_kind_is_not_declared_twice)
{
    struct cor_error err;
    cor_auto(cor_controller_set) controller_set = lineup_new(declared[_i], &err);
    const struct cor_watch *const *watches =
        cor_controller_set_controllers(controller_set)[1]->watches;
    ck_assert_ptr_eq(watches[0], &secrets);
    ck_assert_ptr_null(watches[1]);
}
END_TEST

START_TEST(an_empty_setting_is_unset_and_a_refusal_fails_the_lineup)
{
    struct cor_error err;
    ck_assert_ptr_null(lineup_new("", &err));
    ck_assert_str_eq(err.message, "no kind is chosen");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_chosen_kind_follows_the_declared_ones_and_outlives_the_settings, kinds);
    add_table_test(tests, a_kind_is_not_declared_twice, declared);
    tcase_add_test(tests, an_empty_setting_is_unset_and_a_refusal_fails_the_lineup);
}
