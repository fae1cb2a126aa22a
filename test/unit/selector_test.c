#include "support/selector_text.h"
#include "support/test.h"

#define EXPRESSION(members) "{'matchExpressions': [{'key': 'app', " members "}]}"

static void assert_selector(const struct cor_selector *selector, const char *text, bool matches)
{
    json_auto_t *labels = json_of("{'app': 'web', 'blank': '', 'size': '5'}");
    cor_auto_buf written = {0};
    ck_assert(write_selector(&written, selector));
    ck_assert_str_eq(cor_buf_str(&written), text);
    ck_assert_int_eq(cor_selector_matches(selector, labels), matches);
    ck_assert_int_eq(cor_selector_is_empty(selector), !*text);
}

struct accepted {
    const char *input;
    const char *written;
    bool matches;
};

static const struct accepted texts[] = {
    {" ", "", true},
    {"app=web", "app=web", true},
    {" app == db ", "app=db", false},
    {"app!=web", "app!=web", false},
    {"other!=web", "other!=web", true},
    {"blank=", "blank=", true},
    {"other=", "other=", false},
    {"app in(web, db)", "app in (db,web)", true},
    {"blank in ()", "blank in ()", true},
    {"other notin (a)", "other notin (a)", true},
    {"in in (in)", "in in (in)", false},
    {"size , !other,blank", "blank,!other,size", true},
    {"app,!size", "app,!size", false},
    {"size>4,size<10", "size>4,size<10", true},
    {"size>5", "size>5", false},
    {"app<1", "app<1", false},
    {"other<1", "other<1", false},
};

START_TEST(parses_text)
{
    struct cor_error err;
    cor_auto(cor_selector) selector = cor_selector_parse(texts[_i].input, &err);
    assert_selector(selector, texts[_i].written, texts[_i].matches);
}

static const struct accepted objects[] = {
    {"{}", "", true},
    {"{'matchLabels': null, 'matchExpressions': []}", "", true},
    {"{'matchLabels': {'size': '5', 'app': 'web'}}", "app=web,size=5", true},
    {EXPRESSION("'operator': 'In', 'values': ['web', 'db']"), "app in (db,web)", true},
    {EXPRESSION("'operator': 'NotIn', 'values': ['web']"), "app notin (web)", false},
    {EXPRESSION("'operator': 'Exists', 'values': []"), "app", true},
    {EXPRESSION("'operator': 'DoesNotExist'"), "!app", false},
};

START_TEST(reads_label_selectors)
{
    json_auto_t *json = json_of(objects[_i].input);
    struct cor_error err;
    cor_auto(cor_selector) selector = cor_selector_new(json, &err);
    assert_selector(selector, objects[_i].written, objects[_i].matches);
}

START_TEST(an_absent_selector_matches_nothing_and_has_no_text)
{
    struct cor_error err;
    cor_auto(cor_selector) absent = cor_selector_new(NULL, &err);
    cor_auto_buf text = {0};
    ck_assert_ptr_nonnull(absent);
    ck_assert(!cor_selector_matches(absent, NULL) && !cor_selector_matches(NULL, NULL));
    ck_assert(!cor_selector_is_empty(absent) && !cor_selector_is_empty(NULL));
    ck_assert(!write_selector(&text, absent) && !write_selector(&text, NULL));
}

struct refused {
    const char *input;
    const char *message;
};

static const struct refused bad_texts[] = {
    {"a,", "invalid selector 'a,': '' is not a valid label key"},
    {"=b", "'' is not a valid label key"},
    {"a=-", "'-' is not a valid label value"},
    {"a=b c", "expected ',' before 'c'"},
    {"!a=b", "expected ',' before '=b'"},
    {"a is b", "'is' is not one of"},
    {"a in b", "expected '('"},
    {"a in (b", "expected ')'"},
    {"a>b", "'b' is not an integer"},
    {"a>99999999999999999999", "is not an integer"},
};

START_TEST(refuses_bad_text)
{
    struct cor_error err;
    ck_assert_ptr_null(cor_selector_parse(bad_texts[_i].input, &err));
    assert_contains(err.message, bad_texts[_i].message);
}

static const struct refused bad_objects[] = {
    {"'a=b'", "a selector must be a mapping, not a string"},
    {"{'matchLabels': []}", "'matchLabels' must be a mapping"},
    {"{'matchLabels': {'a': 1}}", "'matchLabels.a': a label value must be a string"},
    {"{'matchLabels': {'a': 'b,c=d'}}", "'b,c=d' is not a valid label value"},
    {"{'matchLabels': {'a b': 'c'}}", "'a b' is not a valid label key"},
    {"{'matchExpressions': {}}", "'matchExpressions' must be a list"},
    {"{'matchExpressions': [null]}", "'matchExpressions[0]': operator '' is not one of"},
    {EXPRESSION("'operator': 'in', 'values': ['a']"), "operator 'in' is not one of"},
    {EXPRESSION("'operator': 'In'"), "operator 'In' needs 'values'"},
    {EXPRESSION("'operator': 'In', 'values': 'a'"), "'values' must be a list"},
    {EXPRESSION("'operator': 'Exists', 'values': ['a']"), "takes no 'values'"},
};

START_TEST(refuses_bad_label_selectors)
{
    json_auto_t *json = json_of(bad_objects[_i].input);
    struct cor_error err;
    ck_assert_ptr_null(cor_selector_new(json, &err));
    ck_assert_int_eq(err.code, COR_E_INVALID);
    assert_contains(err.message, bad_objects[_i].message);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, parses_text, texts);
    add_table_test(tests, reads_label_selectors, objects);
    tcase_add_test(tests, an_absent_selector_matches_nothing_and_has_no_text);
    add_table_test(tests, refuses_bad_text, bad_texts);
    add_table_test(tests, refuses_bad_label_selectors, bad_objects);
}
