#include "support/test.h"

#include <coracle/kinds.h>
#include <coracle/template.h>
#include <coracle/trial.h>

#include <math.h>

static struct cor_error err;

/* Consumes `value`. */
#define assert_gives(value, expected)                                                              \
    do {                                                                                           \
        json_auto_t *given = (value);                                                              \
        ck_assert_msg(given, "%s", err.message);                                                   \
        assert_json(given, expected);                                                              \
    } while (0)

#define assert_refused(value, cause)                                                               \
    do {                                                                                           \
        ck_assert_ptr_null(value);                                                                 \
        ck_assert_int_eq(err.code, COR_E_INVALID);                                                 \
        assert_contains(err.message, cause);                                                       \
    } while (0)

START_TEST(each_type_keeps_its_value)
{
    char buffer[] = "7";
    const char *text = "true";
    bool yes = true;
    int8_t a = -8;
    uint8_t b = 200;
    int16_t c = -16;
    uint16_t d = 60000;
    int e = -32;
    unsigned f = UINT32_MAX;
    int64_t g = INT64_MIN;
    size_t h = 64;
    long long i = INT64_MAX;
    unsigned long long j = INT64_MAX;
    float half = 0.5F;
    double whole = 2;
    json_auto_t *tree = json_of("{'a':[null]}");

    assert_gives(cor_template_new(&err,
                                  "[$buffer, $text, $yes, $a, $b, $c, $d, $e, $f, $g, $h, $i, $j,"
                                  " $half, $whole, $tree]",
                                  tree, whole, half, j, i, h, g, f, e, d, c, b, a, yes, text,
                                  buffer),
                 "['7','true',true,-8,200,-16,60000,-32,4294967295,-9223372036854775808,64,"
                 "9223372036854775807,9223372036854775807,0.5,2,{'a':[null]}]");
}

static const char *const awkward[] = {
    "",   "null", "no",         "010",  "1e3",       "$other",   "a: b", "x\"}\nadmin: true", "<<",
    "*a", "&a",   "!!binary x", "# no", "--- \n- 1", " padded ", "%s%n", "\xc2\xa0",
};

START_TEST(a_string_stays_a_string)
{
    const char *text = awkward[_i];
    int other = 1;
    json_auto_t *value = cor_template_new(&err, "a: $text\nb:\n  $text: $other", text, other);

    json_auto_t *want = json_pack("{sss{si}}", "a", text, "b", text, 1);
    ck_assert(cor_equal(value, want));
}

START_TEST(bytes_that_are_no_utf8_are_replaced)
{
    const char *text = "a\xff";
    assert_gives(cor_template_new(&err, "{$text: $text}", text), "{'a\\ufffd':'a\\ufffd'}");
}

START_TEST(quoted_text_is_left_alone)
{
    int n = 1;
    assert_gives(cor_template_new(&err, "a: \"$n\"\nb: '$(VAR)'\nc: |\n  echo $n\n'$n': $n", n),
                 "{'a':'$n','b':'$(VAR)','c':'echo $n\\n','$n':1}");
}

START_TEST(json_is_a_template_too)
{
    int n = 1;
    assert_gives(cor_template_new(&err, "{\"a\":$n,\"b\":[$n,null]}", n), "{'a':1,'b':[1,null]}");
    assert_gives(cor_template_new(&err, "{\"a\": \"$n\"}"), "{'a':'$n'}");
    assert_gives(cor_template_new(&err, "$n", n), "1");
}

START_TEST(null_leaves_out)
{
    const char *text = NULL;
    const json_t *tree = NULL;
    assert_gives(cor_template_new(&err,
                                  "{a: &x $text, b: [1, $tree, *x, 2], c: {$text: 1}, d: *x, "
                                  "<<: $tree, e: null}",
                                  text, tree),
                 "{'b':[1,2],'c':{},'e':null}");
    assert_refused(cor_template_new(&err, "$tree", tree), "gives no value");
}

START_TEST(the_later_of_two_members_wins)
{
    json_auto_t *labels = json_of("{'app':'theirs','tier':'web'}");
    const char *key = "app";
    assert_gives(cor_template_new(&err, "{<<: $labels, $key: too, app: ours}", labels, key),
                 "{'app':'ours','tier':'web'}");
}

START_TEST(each_use_is_a_copy)
{
    json_auto_t *tree = json_of("{'a':{}}");
    json_auto_t *value = cor_template_new(&err, "{p: $tree, q: $tree}", tree);
    cor_set_int(value, 1, "p", "a", "n");

    assert_json(value, "{'p':{'a':{'n':1}},'q':{'a':{}}}");
    assert_json(tree, "{'a':{}}");
}

START_TEST(a_member_goes_by_its_own_name_and_is_evaluated_once)
{
    const struct cor_key keys[] = {{"a", "b"}, {"c", "d"}};
    const struct cor_key *next = keys;
    assert_gives(cor_template_new(&err, "[$ns, $name]", next++->ns, keys[1].name), "['a','d']");
    ck_assert_ptr_eq(next, &keys[1]);
}

static const struct {
    const char *text;
    const char *message;
} mistakes[] = {
    {"a: $n\nb: $m", "template:2:4: no variable is given for '$m'"},
    {"a: '$n'", "the template has no unquoted '$n'"},
    {"a: $n-tls", "template:1:4: a placeholder must be a whole value"},
    {"a: x-$n", "template:1:4: a placeholder must be a whole value"},
    {"a: ${n}", "template:1:4: a placeholder must be a whole value"},
    {"a: $", "template:1:4: a placeholder must be a whole value"},
    {"{a:$n}", "template:1:"},
    {"{\"a\": $n, \"b\": $m}", "template:1:16: no variable is given for '$m'"},
    {"a: !!str $n", "template:1:4: a placeholder has its variable's type"},
    {"$n: a", "template:1:1: '$n' is a key, so it must be a string, not an integer"},
    {"<<: $n", "template:1:1: '<<' takes a mapping"},
    {"a: $n\n b: [", "template:"},
    {"a: $n\n---\nb: 1", "more than one document"},
    {"", "gives no value"},
    {NULL, "gives no value"},
};

START_TEST(a_mistake_names_its_place)
{
    int n = 1;
    cor_auto_free char *call = cor_format("template_test.c:%d: ", __LINE__ + 1);
    json_t *value = cor_template_new(&err, mistakes[_i].text, n);

    assert_refused(value, mistakes[_i].message);
    ck_assert_ptr_eq(strstr(err.message, call), err.message);
    ck_assert_ptr_null(cor_template_new(NULL, mistakes[_i].text, n));
}

START_TEST(an_argument_that_cannot_be_used_is_refused)
{
    struct cor_key key = {"a", "b"};
    const char *name = "c";
    double ratio = NAN;
    uint64_t size = UINT64_MAX;

    assert_refused(cor_template_new(&err, "$name", name, name + 1), "argument 2 after");
    assert_refused(cor_template_new(&err, "$name", name, key.name), "two variables are named");
    assert_refused(cor_template_new(&err, "$ratio", ratio), "'ratio' is not finite");
    assert_refused(cor_template_new(&err, "$size", size), "'size' is not finite, or is too large");
}

/* A controller that takes its templates from the spec, so that each test can bring its own. */

static const struct cor_kind jar_kind =
    COR_KIND("test.io", "v1", "Jar", "jars", .has_status = true);

static bool reconcile(const struct cor_view *view, const json_t *jar, struct cor_plan *plan,
                      struct cor_error *unused)
{
    (void)unused;
    const char *name = cor_name(jar);
    cor_plan_child(plan, &cor_kind_config_map, "first", "{}");
    cor_plan_child(plan, &cor_kind_config_map, "lid", cor_get_str(jar, "spec", "child"), name);
    const char *text = cor_get_str_or(jar, "{of: $name}", "spec", "value");
    cor_set(cor_plan_status(plan), cor_view_template(view, text, name), "value");
    return true;
}

static const struct cor_controller controller = {
    .name = "jars",
    .primary = COR_FOR(&jar_kind, "spec"),
    .watches = COR_WATCHES(COR_OWNS(&cor_kind_config_map, "data")),
    .reconcile_object = reconcile,
};

static bool run(struct cor_trial *trial, const char *spec)
{
    cor_auto_free char *jar =
        cor_format("{apiVersion: test.io/v1, kind: Jar, metadata: {name: jam}, spec: %s}", spec);
    ck_assert(cor_trial_put(trial, jar, &err));
    return cor_trial_run(trial, 0, &err);
}

static const char *const children[] = {
    "{child: '{metadata: {labels: {a: b}}, data: {of: $name}}'}",
    "{child: '{apiVersion: v1, kind: ConfigMap, metadata: {name: lid, labels: {a: b}},"
    " data: {of: $name}}'}",
};

START_TEST(a_child_gets_its_identity_and_its_owner)
{
    cor_auto(cor_trial) trial = cor_trial_new(&controller, NULL, &err);
    ck_assert_msg(run(trial, children[_i]), "%s", err.message);

    const json_t *jar = cor_trial_get(trial, &jar_kind, (struct cor_key){"default", "jam"});
    const json_t *lid =
        cor_trial_get(trial, &cor_kind_config_map, (struct cor_key){"default", "lid"});
    ck_assert(cor_is_controlled_by(lid, jar));
    assert_json(cor_labels(lid), "{'a':'b'}");
    assert_json(cor_get(lid, "data"), "{'of':'jam'}");
    assert_json(cor_get(jar, "status", "value"), "{'of':'jam'}");
}

static const struct {
    const char *spec;
    const char *message;
} faults[] = {
    {"{child: 'data: {of: $nmae}'}", "template:1:12: no variable is given for '$nmae'"},
    {"{child: '[$name]'}", "a child must be a mapping, not a list"},
    {"{child: 'metadata: $name'}", "'metadata' must be a mapping"},
    {"{child: 'kind: $name'}", "'kind' must be 'ConfigMap'"},
    {"{child: 'metadata: {name: $name}'}", "'metadata.name' must be 'lid'"},
    {"{child: 'data: {of: $name}', value: '{}'}", "the template has no unquoted '$name'"},
};

START_TEST(a_mistake_in_a_reconciler_discards_the_plan)
{
    cor_auto(cor_trial) trial = cor_trial_new(&controller, NULL, &err);

    ck_assert(!run(trial, faults[_i].spec));
    assert_contains(err.message, "template_test.c:");
    assert_contains(err.message, faults[_i].message);
    ck_assert_str_eq(cor_trial_writes(trial), "");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_type_keeps_its_value);
    add_table_test(tests, a_string_stays_a_string, awkward);
    tcase_add_test(tests, bytes_that_are_no_utf8_are_replaced);
    tcase_add_test(tests, quoted_text_is_left_alone);
    tcase_add_test(tests, json_is_a_template_too);
    tcase_add_test(tests, null_leaves_out);
    tcase_add_test(tests, the_later_of_two_members_wins);
    tcase_add_test(tests, each_use_is_a_copy);
    tcase_add_test(tests, a_member_goes_by_its_own_name_and_is_evaluated_once);
    add_table_test(tests, a_mistake_names_its_place, mistakes);
    tcase_add_test(tests, an_argument_that_cannot_be_used_is_refused);
    add_table_test(tests, a_child_gets_its_identity_and_its_owner, children);
    add_table_test(tests, a_mistake_in_a_reconciler_discards_the_plan, faults);
}
