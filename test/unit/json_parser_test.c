#include "support/test.h"

#include "json/text.h"

#include <stdlib.h>

/* Returns whether the shortcut takes the text. If it does, jansson must make the same of it. */
static bool is_taken(const char *text, size_t len)
{
    cor_auto_free char *exact = memcpy(cor_alloc(len), text, len);
    json_auto_t *quick = cor_json_parse_quickly(exact, len);
    if (!quick)
        return false;

    /* As text, so that the order of members and the types of numbers count. */
    json_auto_t *slow =
        cor_with_whole_numbers(json_loadb(text, len, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL));
    cor_auto_free char *have = json_dumps(quick, JSON_ENCODE_ANY);
    cor_auto_free char *want = json_dumps(slow, JSON_ENCODE_ANY);
    if (!want || !cor_str_equal(have, want))
        ck_abort_msg("%.*s gives %s, not %s", (int)len, text, have, want ?: "an error");
    return true;
}

static const char *const valid[] = {
    "{\"b\":{},\"a\":[[],true,false,null],\"b\":\"the last of two, and longer than a vector\"}",
    " [ 0 ,\t10,\r\n-1, -0, 1.0, 1e3, 0.5, 999999999999999999,9223372036854775807] ",
    ("{\"\\u00e9\\n\":\"\\ud83d\\ude00 \\u0000\",\"é\":\"sixteen and more bytes, then "
     "é\",\"\":\"\"}"),
    "7",
    "{\"m\":{\"l\":{\"a\":1},\"n\":2,\"o\":[[3]]}}",
    "\"\x7f\"",
};

static const char *const refused[] = {
    "",
    " ",
    "[1,]",
    "[01]",
    "[1 2]",
    "{\"a\"}",
    "{a:1}",
    "[tru]",
    "{} {}",
    "[\"\t\"]",
    "\"\xff\"",
    "[9223372036854775808]",
    "\"\\ud83d\"",
    "{\"\\u0000\":1}",
    "[\"a line break, after a whole vector\n, and more of it\"]",
};

START_TEST(takes_valid_text)
{
    ck_assert(is_taken(valid[_i], strlen(valid[_i])));
}

START_TEST(leaves_invalid_text_to_jansson)
{
    ck_assert(!is_taken(refused[_i], strlen(refused[_i])));
}

START_TEST(agrees_with_jansson_on_every_cut_and_every_changed_byte)
{
    cor_auto_free char *text = cor_str_copy(valid[_i]);
    size_t len = strlen(text);
    for (size_t at = 0; at < len; at++) {
        is_taken(text, at);
        for (int byte = 0; byte < 256; byte++) {
            text[at] = (char)byte;
            is_taken(text, len);
        }
        text[at] = valid[_i][at];
    }
}

START_TEST(deep_text_is_parsed_all_the_same)
{
    char text[2000];
    memset(text, '[', sizeof text / 2);
    memset(text + sizeof text / 2, ']', sizeof text / 2);
    ck_assert(!is_taken(text, sizeof text));
    json_auto_t *json = cor_json_parse(text, sizeof text, &(struct cor_error){0});
    ck_assert_uint_eq(cor_len(json), 1);
}

START_TEST(a_read_only_list_shares_only_what_lies_below_the_members_of_its_objects)
{
    const char *text = "[{\"m\":{\"l\":{\"a\":1},\"n\":[2]}},{\"m\":{\"l\":{\"a\":1},\"n\":[2]}},"
                       "{\"m\":{\"l\":{\"a\":2}}}]";
    json_auto_t *list = cor_json_parse_read_only_list(text, strlen(text));
    json_auto_t *plain = cor_json_parse_quickly(text, strlen(text));
    ck_assert(cor_equal(list, plain));
    ck_assert_ptr_eq(cor_get(cor_at(list, 0), "m", "l"), cor_get(cor_at(list, 1), "m", "l"));
    ck_assert_ptr_ne(cor_get(cor_at(list, 0), "m"), cor_get(cor_at(list, 1), "m"));
}

void add_tests(TCase *tests)
{
    add_table_test(tests, takes_valid_text, valid);
    add_table_test(tests, leaves_invalid_text_to_jansson, refused);
    add_table_test(tests, agrees_with_jansson_on_every_cut_and_every_changed_byte, valid);
    tcase_add_test(tests, a_read_only_list_shares_only_what_lies_below_the_members_of_its_objects);
    tcase_add_test(tests, deep_text_is_parsed_all_the_same);
}
