/* The view's answers to what an author may well pass it: absent names, Secrets and settings. */
#include "support/test.h"

#include <coracle/program.h>
#include <coracle/trial.h>

static const struct cor_kind box_kind =
    COR_KIND("test.io", "v1", "Box", "boxes", .has_status = true);

static bool reconcile(const struct cor_view *view, const json_t *box, struct cor_plan *plan,
                      struct cor_error *err)
{
    struct cor_key key = {cor_get_str(box, "spec", "ns"), cor_get_str(box, "spec", "name")};
    const json_t *secret = cor_view_get(view, &cor_kind_secret, key);
    ck_assert(cor_view_has(view, &cor_kind_secret, key) == (secret != NULL));
    if (!key.ns || !key.name) {
        ck_assert(!cor_view_read(view, &cor_kind_secret, key, err) && err->code == COR_E_NOT_FOUND);
        ck_assert_ptr_null(cor_view_child(view, &cor_kind_secret, box, key.name));
    }
    if (cor_has(box, "spec", "count"))
        cor_view_count(view, &cor_kind_secret, &cor_index_namespace, key.ns, "");
    const json_t *node = cor_view_get(view, &cor_kind_node, (struct cor_key){.name = "n"});
    cor_set_str(cor_plan_status(plan), cor_name(node), "node");

    const char *text = cor_view_secret_text(view, secret, cor_get_str_or(box, "a", "spec", "key"));
    cor_set_str(cor_plan_status(plan), text ? cor_view_format(view, "<%s>", text) : "none", "text");
    cor_view_setting(view, cor_get_str_or(box, "--lid", "spec", "setting"));
    return true;
}

static const struct cor_watch secrets = {&cor_kind_secret, .access = COR_READ,
                                         .fields = COR_STRINGS("data.a"),
                                         .indexes = COR_INDEXES(&cor_index_namespace)};

static const struct cor_controller boxes = {
    .name = "boxes",
    .primary = COR_FOR(&box_kind, "spec"),
    .watches = COR_WATCHES(&secrets, &(const struct cor_watch){&cor_kind_node}),
    .flags = COR_FLAGS(
        &(const struct cor_flag){"--lid", .help = "A", .value_name = "B", .is_required = true}),
    .environment = COR_STRINGS("SIZE"),
    .reconcile_object = reconcile,
};

#define BOX(spec) "{apiVersion: test.io/v1, kind: Box, metadata: {name: b}, spec: " spec "}"
#define SECRET(a) "{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {a: '" a "'}}"

static struct cor_trial *trial_new(void)
{
    json_auto_t *settings = json_of("{'--lid':'on'}");
    return cor_trial_new(&boxes, settings, NULL);
}

static const char *text_in(const struct cor_trial *trial)
{
    return cor_get_str(cor_trial_get(trial, &box_kind, (struct cor_key){"default", "b"}), "status",
                       "text");
}

static const char *const nameless[] = {BOX("{}"), BOX("{ns: default}"), BOX("{name: s}")};

START_TEST(a_key_with_a_part_missing_finds_nothing)
{
    cor_auto(cor_trial) trial = trial_new();
    ck_assert_str_eq(cor_trial_step(trial, nameless[_i], 0), "status Box b");
    ck_assert_str_eq(text_in(trial), "none");
}

START_TEST(a_missing_namespace_never_hides_what_exists)
{
    cor_auto(cor_trial) trial = trial_new();
    cor_trial_step(trial, BOX("{}") "\n---\n{apiVersion: v1, kind: Node, metadata: {name: 'n'}}",
                   0);
    const json_t *box = cor_trial_get(trial, &box_kind, (struct cor_key){"default", "b"});
    assert_json(cor_get(box, "status", "node"), "'n'");

    const char *result = cor_trial_step(trial, BOX("{count: true}"), 0);
    assert_contains(result, "a look-up of kind 'Secret' has a NULL namespace");
}

static const struct {
    const char *secret;
    const char *text;
} values[] = {
    {SECRET("w6QK"), "<\xc3\xa4\n>"},
    {SECRET(""), "<>"},
    {SECRET("YQBi"), "none"}, /* a NUL */
    {SECRET("/w=="), "none"}, /* not UTF-8 */
    {SECRET("?"), "none"},
};

/* The Secret comes second, so this also shows that the reads are tracked without being asked to. */
START_TEST(a_secrets_value_is_text_or_absent)
{
    cor_auto(cor_trial) trial = trial_new();
    cor_trial_step(trial, BOX("{ns: default, name: s}"), 0);
    ck_assert(cor_trial_put(trial, values[_i].secret, NULL) && cor_trial_run(trial, 0, NULL));
    ck_assert_str_eq(text_in(trial), values[_i].text);
}

START_TEST(an_undeclared_key_of_a_secret_is_reported)
{
    cor_auto(cor_trial) trial = trial_new();
    const char *result =
        cor_trial_step(trial, SECRET("") "\n---\n" BOX("{ns: default, name: s, key: b}"), 0);
    assert_contains(result, "undeclared field \"data.b\"");
}

START_TEST(a_misspelt_or_missing_setting_is_reported)
{
    cor_auto(cor_trial) trial = trial_new();
    ck_assert_str_eq(cor_trial_step(trial, BOX("{setting: SIZE}"), 0), "status Box b");
    const char *result = cor_trial_step(trial, BOX("{setting: lid}"), 0);
    assert_contains(result, "reads the setting 'lid', which is in neither");

    struct cor_error err;
    ck_assert_ptr_null(cor_trial_new(&boxes, NULL, &err));
    ck_assert_str_eq(err.message, "the setting '--lid' is required");
}

START_TEST(only_what_has_a_health_can_be_made_healthy)
{
    cor_auto(cor_trial) trial = trial_new();
    cor_trial_make_healthy(trial, &cor_kind_secret, (struct cor_key){"default", "s"});
    ck_assert_str_eq(cor_trial_step(trial, "", 0),
                     "error: cannot make Secret 's' healthy: there is none");
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_key_with_a_part_missing_finds_nothing, nameless);
    tcase_add_test(tests, a_missing_namespace_never_hides_what_exists);
    add_table_test(tests, a_secrets_value_is_text_or_absent, values);
    tcase_add_test(tests, an_undeclared_key_of_a_secret_is_reported);
    tcase_add_test(tests, a_misspelt_or_missing_setting_is_reported);
    tcase_add_test(tests, only_what_has_a_health_can_be_made_healthy);
}
