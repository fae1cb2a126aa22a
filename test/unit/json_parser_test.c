#include "support/test.h"

#include "json/text.h"

#include <stdlib.h>

/* Returns whether our parser takes the text. If it does, jansson must make the same of it. */
static bool is_taken(const char *text, size_t len)
{
    cor_auto_free char *exact = memcpy(cor_alloc(len), text, len);
    json_auto_t *quick = cor_json_parse_quickly(exact, len);
    if (!quick)
        return false;

    /* As text, so that the order of members and the types of numbers count. */
    json_error_t problem;
    json_auto_t *slow =
        cor_with_whole_numbers(json_loadb(text, len, JSON_DECODE_ANY | JSON_ALLOW_NUL, &problem));
    if (!slow && strstr(problem.text, "too big"))
        return true; /* the table of numbers has those */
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
    "[1e400]",
    "[0100000000000000000000]",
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

static const struct {
    const char *text;
    const char *written;
} numbers[] = {
    {"1e20", "100000000000000000000"},
    {"100000000000000000000", "100000000000000000000"},
    {"-100000000000000000000", "-100000000000000000000"},
    {"1000000000000000000000", "1e+21"},
    {"9223372036854775807", "9223372036854775807"},
    {"9223372036854775808", "9223372036854776000"},
    {"-9223372036854775808", "-9223372036854775808"},
    {"-9223372036854775809", "-9223372036854776000"},
    {"-0", "0"},
    {"-0.0", "0"},
};

/* Its neighbour, which a double cannot hold, must stay exact. */
START_TEST(a_number_of_any_size_is_read_as_the_server_reads_it)
{
    cor_auto_free char *text = cor_format("[%s,9007199254740993]", numbers[_i].text);
    cor_auto_free char *expected = cor_format("[%s,9007199254740993]", numbers[_i].written);
    json_auto_t *json = json_of(text);
    cor_auto_buf written = {0};
    cor_json_write(&written, json);
    ck_assert_str_eq(written.data, expected);

    json_auto_t *again = json_of(written.data);
    ck_assert(cor_equal(json, again));
}

START_TEST(a_large_number_is_not_blamed_for_another_error)
{
    static const char text[] = "[100000000000000000000,]";
    struct cor_error err;
    ck_assert_ptr_null(cor_json_parse(text, strlen(text), &err));
    ck_assert_str_eq(err.message, "1:24: unexpected token");
}

START_TEST(nesting_is_limited)
{
    char text[2 * 2049];
    memset(text, '[', sizeof text / 2);
    memset(text + sizeof text / 2, ']', sizeof text / 2);
    ck_assert(is_taken(text + 1, sizeof text - 2));
    ck_assert(!is_taken(text, sizeof text));

    struct cor_error err;
    cor_json_explain(text, sizeof text, &err);
    ck_assert_str_eq(err.message,
                     "nested deeper than 2048 levels, under '[0][0][0][0][0][0][0][0]'");
}

START_TEST(an_explanation_names_the_field)
{
    static const char text[] = "{\"a\":{},\"b\":[1,{\"c\":{\"d\":1,\"\\u0000\":\"secret\"}}]}";
    struct cor_error err;
    cor_json_explain(text, strlen(text), &err);
    ck_assert_str_eq(err.message, "a key holds a NUL, under 'b[1].c'");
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
    add_table_test(tests, a_number_of_any_size_is_read_as_the_server_reads_it, numbers);
    tcase_add_test(tests, a_large_number_is_not_blamed_for_another_error);
    tcase_add_test(tests, nesting_is_limited);
    tcase_add_test(tests, an_explanation_names_the_field);
}
