#include "support/test.h"

#include "meta/values.h"

START_TEST(an_empty_string_is_blank_but_another_type_is_not)
{
    json_auto_t *json = json_of("{'empty': '', 'null': null, 'text': 'a', 'zero': 0}");

    ck_assert_ptr_null(meta_get_nonempty(json, "empty"));
    ck_assert_ptr_null(meta_get_nonempty(json, "absent"));
    ck_assert_str_eq(meta_get_nonempty(json, "text"), "a");
    ck_assert(meta_is_blank(json, "empty") && meta_is_blank(json, "null"));
    ck_assert(!meta_is_blank(json, "text") && !meta_is_blank(json, "zero"));
}

START_TEST(a_default_replaces_only_what_is_absent)
{
    json_auto_t *json = json_of("{'empty': '', 'null': null, 'list': []}");

    meta_put_if_absent(json, cor_int_new(1), "empty");
    meta_put_if_absent(json, cor_int_new(2), "null");
    meta_put_if_absent(json, cor_int_new(3), "absent");
    meta_put_if_absent(cor_edit(json, "list"), cor_int_new(4), "key");
    meta_put_if_absent(NULL, cor_int_new(5), "key");

    assert_json(json, "{'empty': '', 'null': 2, 'list': [], 'absent': 3}");
}

START_TEST(a_key_is_new_once)
{
    json_auto_t *set = cor_object_new();

    ck_assert(meta_add_key(set, "a"));
    ck_assert(meta_add_key(set, ""));
    ck_assert(!meta_add_key(set, "a"));
    ck_assert_uint_eq(cor_len(set), 2);
}

START_TEST(values_are_sorted_by_their_keys)
{
    json_auto_t *mapping = json_of("{'b': 'x', 'a': 'y', 'B': 'z'}");
    json_auto_t *values = meta_sorted_values_new(mapping);

    assert_json(values, "['z', 'y', 'x']");
    ck_assert(meta_contains(values, "x") && !meta_contains(values, "a"));
}

START_TEST(an_absent_annotation_agrees_only_with_another)
{
    json_auto_t *empty = json_of("{'metadata': {'annotations': {'a': ''}}}");

    ck_assert(meta_agree_on_annotation(empty, empty, "a"));
    ck_assert(meta_agree_on_annotation(empty, NULL, "b"));
    ck_assert(!meta_agree_on_annotation(empty, NULL, "a"));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_empty_string_is_blank_but_another_type_is_not);
    tcase_add_test(tests, a_default_replaces_only_what_is_absent);
    tcase_add_test(tests, a_key_is_new_once);
    tcase_add_test(tests, values_are_sorted_by_their_keys);
    tcase_add_test(tests, an_absent_annotation_agrees_only_with_another);
}
