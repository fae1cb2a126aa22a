#include "support/test.h"

#include "json/span.h"

static struct cor_span span_of(const char *text)
{
    return cor_span_of(text, strlen(text));
}

/* Each key and value that a walk finds, and "!" if it ends badly. */
static const struct {
    const char *text;
    const char *found;
} walks[] = {
    {" [ ] ", ""},
    {"1", ""},
    {"[1", ""},
    {"[1 , \"]\\\"\",[{}],1e999]", "1|\"]\\\"\"|[{}]|1e999|"},
    {"{\"a\" : {\"b\":\"\\\\\"},\"\\u0000\":null}", "\"a\"{\"b\":\"\\\\\"}|\"\\u0000\"null|"},
    {"[1,]", "1|!"},
    {"[1 2]", "1|!"},
    {"[1}", "1|!"},
    {"{a:1}", "!"},
    {"{\"a\"}", "!"},
};

START_TEST(walks_collections)
{
    cor_auto_buf found = {0};
    struct cor_walk walk = cor_walk_of(span_of(walks[_i].text));
    while (cor_walk_next(&walk)) {
        cor_buf_add(&found, walk.key.data, walk.key.len);
        cor_buf_printf(&found, "%.*s|", (int)walk.value.len, walk.value.data);
    }
    cor_buf_add_str(&found, walk.is_malformed ? "!" : "");
    ck_assert_str_eq(found.data, walks[_i].found);
}

START_TEST(finds_only_direct_members)
{
    struct cor_span object = span_of("{\"x\":{\"a\":1,\"b\":1},\"ab\":\"c\",\"a\":true}");
    ck_assert(cor_span_is_true(cor_span_get(object, "a")));
    ck_assert(cor_span_is(cor_span_get(object, "ab"), "c"));
    ck_assert_ptr_null(cor_span_get(object, "b").data);
    ck_assert_ptr_null(cor_span_get(cor_span_of(NULL, 0), "a").data);
}

static const struct {
    const char *json;
    const char *content;
} strings[] = {
    {"\"\"", ""},          {"\"é\"", "é"},    {"\"\\ud83d\\ude00\\n\"", "😀\n"},
    {"\"\\u0000\"", NULL}, {"\"\\q\"", NULL}, {"\"open", NULL},
    {"12", NULL},
};

START_TEST(decodes_strings)
{
    cor_auto_free char *content = cor_span_str_new(span_of(strings[_i].json));
    ck_assert_pstr_eq(content, strings[_i].content);
}

START_TEST(copes_with_any_depth)
{
    const size_t depth = 1000000;
    cor_auto_free char *text = cor_alloc(2 * depth);
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    ck_assert_uint_eq(cor_span_of(text, 2 * depth).len, 2 * depth);
    ck_assert_ptr_null(cor_span_of(text, 2 * depth - 1).data);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, walks_collections, walks);
    tcase_add_test(tests, finds_only_direct_members);
    add_table_test(tests, decodes_strings, strings);
    tcase_add_test(tests, copes_with_any_depth);
}
