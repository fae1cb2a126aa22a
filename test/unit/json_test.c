#include "support/test.h"

START_TEST(reads_anything_unexpected_as_absent)
{
    json_auto_t *json =
        json_of("{'a.b': {'s': 'x', 'i': 0, 'b': false}, 'n': null, 'z': '\\u0000'}");
    ck_assert_str_eq(cor_get_str(json, "a.b", "s"), "x");
    ck_assert_int_eq(cor_get_int(json, 7, "a.b", "i"), 0);
    ck_assert(!cor_get_bool(json, true, "a.b", "b"));

    ck_assert(!cor_has(json, "n") && !cor_has(json, NULL) && !cor_has(json, "a.b", "s", "deeper"));
    ck_assert(!cor_get_str(json, "z") && !cor_get_array(json, "a.b") && !cor_get_object(NULL, "a"));
    ck_assert(!cor_is(json, NULL, "missing"));
    ck_assert_int_eq(cor_get_int(json, 7, "a.b", "s"), 7);
    ck_assert_str_eq(cor_get_str_or(json, "none", "a.b", "i"), "none");
}

static const struct {
    const char *a;
    const char *b;
    bool equal;
} pairs[] = {
    {"{'a': 1, 'b': [2]}", "{'b': [2], 'a': 1}", true},
    {"{'a': null}", "{'b': null}", false},
    {"{'a': 1}", "{'a': 1, 'b': 1}", false},
    {"[1, 2]", "[2, 1]", false},
    {"[1]", "[1, null]", false},
    {"[]", "{}", false},
    {"1", "'1'", false},
    {"true", "false", false},
    {"'a\\u0000b'", "'a\\u0000c'", false},
    {"9007199254740993", "9007199254740992", false},
    {"9223372036854775807", "9223372036854775808.0", false},
};

START_TEST(compares_deeply)
{
    json_auto_t *a = json_of(pairs[_i].a);
    json_auto_t *b = json_of(pairs[_i].b);
    ck_assert_int_eq(cor_equal(a, b), pairs[_i].equal);
    ck_assert_int_eq(cor_equal(b, a), pairs[_i].equal);
}

START_TEST(compares_numbers_by_value)
{
    json_auto_t *real = json_real(3);
    assert_json(real, "3");
}

START_TEST(editing_makes_the_way_only_to_store_something)
{
    json_auto_t *json = json_of("{'a': 1, 'gone': 1}");
    json_auto_t *empty = cor_object_new();
    cor_set_int(json, 2, "a", "b");
    cor_push(json, cor_bool_new(true), "c", "d");
    cor_set_str(json, "x\xff", "e");
    cor_set_str(json, NULL, "gone");
    cor_unset(json, "no", "such");
    cor_set_all(json, empty, "none");
    cor_append(json, NULL, "none");
    assert_json(json, "{'a': {'b': 2}, 'c': {'d': [true]}, 'e': 'x\\ufffd'}");
}

START_TEST(what_is_stored_is_a_copy)
{
    json_auto_t *source = json_of("{'a': [{}]}");
    json_auto_t *json = cor_object_new();
    cor_set_all(json, source, "all");
    cor_append_all(json, cor_get(source, "a"), "items");
    cor_each_edit (item, cor_edit(source, "a"))
        cor_set_int(item, 1, "b");
    assert_json(json, "{'all': {'a': [{}]}, 'items': [{}]}");
}

START_TEST(an_array_can_be_appended_to_itself)
{
    json_auto_t *list = json_of("[1, 2]");
    cor_append_all(list, list);
    assert_json(list, "[1, 2, 1, 2]");
}

START_TEST(a_member_may_be_removed_while_it_is_visited)
{
    json_auto_t *json = json_of("{'a': 1, 'b': 2, 'c': 3, 'd': 1}");
    cor_each_member (key, value, json) {
        if (cor_as_int(value, 0) == 3)
            break;
        cor_unset(json, key);
    }
    assert_json(json, "{'c': 3, 'd': 1}");
}

static int compare_names(const json_t *a, const json_t *b)
{
    return strcmp(cor_get_str(a, "name"), cor_get_str(b, "name"));
}

START_TEST(lists_share_and_sort_their_items)
{
    json_auto_t *items = json_of("[{'name': 'b'}, {'name': 'c'}, {'name': 'a'}]");
    json_auto_t *list = cor_array_new();
    cor_each (item, items)
        cor_list_add(list, item);
    cor_list_sort(list, compare_names);
    cor_remove_at(list, 1);
    assert_json(list, "[{'name': 'a'}, {'name': 'c'}]");
    ck_assert_ptr_eq(cor_find(list, "name", "c"), cor_at(items, 1));
}

static const struct {
    const char *input;
    const char *canonical;
} forms[] = {
    {"{'b': [null, true], 'B': {}, 'é': 1}", "{\"B\":{},\"b\":[null,true],\"é\":1}"},
    {"'<&>\\u2028\\u0000\\n\\\\/€'", "\"\\u003c\\u0026\\u003e\\u2028\\u0000\\n\\\\/€\""},
    {"[3.0, -0.0, 0.1, -12.5, 0.000001, 1e-7]", "[3,0,0.1,-12.5,0.000001,1e-7]"},
    {"[1.5e20, 1e21, 0.30000000000000004]", "[150000000000000000000,1e+21,0.30000000000000004]"},
};

START_TEST(writes_the_canonical_form)
{
    json_auto_t *json = json_of(forms[_i].input);
    cor_auto_buf text = {0};
    cor_json_write(&text, json);
    ck_assert_str_eq(text.data, forms[_i].canonical);
}

START_TEST(parses_whole_reals_as_integers)
{
    json_auto_t *json = json_of("[{'a': 3.0}]");
    ck_assert_int_eq(cor_get_int(cor_at(json, 0), 0, "a"), 3);
}

START_TEST(a_parse_error_gives_the_place_and_no_value)
{
    static const char text[] = "{\n\"a\": secret}";
    struct cor_error err;
    ck_assert_ptr_null(cor_json_parse(text, strlen(text), &err));
    ck_assert_str_eq(err.message, "2:11: invalid token");
    ck_assert_ptr_null(cor_json_parse(NULL, 0, &err));
    ck_assert_str_eq(err.message, "1:0: unexpected token");
}

START_TEST(hashes_the_canonical_form)
{
    json_auto_t *json = json_of("{ }");
    struct cor_sha256 hash = cor_json_sha256(json);
    ck_assert_str_eq(hash.hex, "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reads_anything_unexpected_as_absent);
    add_table_test(tests, compares_deeply, pairs);
    tcase_add_test(tests, compares_numbers_by_value);
    tcase_add_test(tests, editing_makes_the_way_only_to_store_something);
    tcase_add_test(tests, what_is_stored_is_a_copy);
    tcase_add_test(tests, an_array_can_be_appended_to_itself);
    tcase_add_test(tests, a_member_may_be_removed_while_it_is_visited);
    tcase_add_test(tests, lists_share_and_sort_their_items);
    add_table_test(tests, writes_the_canonical_form, forms);
    tcase_add_test(tests, parses_whole_reals_as_integers);
    tcase_add_test(tests, a_parse_error_gives_the_place_and_no_value);
    tcase_add_test(tests, hashes_the_canonical_form);
}
