#include "support/test.h"

#include "json/yaml.h"

struct example {
    const char *input;
    const char *expected;
};

static struct cor_error err;

static json_t *documents_of(const char *text)
{
    return cor_documents_new(text, strlen(text), "f", &err);
}

static const struct example documents[] = {
    {"", "[]"},
    {"---\n# nothing\n---\nnull\n--- 1\n---\na: b", "[1, {'a': 'b'}]"},
    {"[y, Off, yEs, ~, '1', !!str 1]", "[[true, false, 'yEs', null, '1', '1']]"},
    {"[+5, 1_000, 0x1F, 0b11, 0o17, 0644, 089]", "[[5, 1000, 31, 3, 15, 420, 89]]"},
    {"[.5, 1.10, 1e400, 1:30, 2001-01-01]", "[[0.5, 1.1, '1e400', '1:30', '2001-01-01']]"},
    {"{on: 1, 010: 2, 1.50: 3, a: 4, a: 5}", "[{'true': 1, '8': 2, '1.5': 3, 'a': 5}]"},
    {"[!!int '1', !!binary aGk=, !x 1, \"a\\0b\"]", "[[1, 'hi', '1', 'a\\u0000b']]"},
    {"[&a 1, *a, &a 2, *a]", "[[1, 1, 2, 2]]"},
    {"{a: 0, <<: [{a: 1, b: 1}, {b: 2, c: 2}], c: 3}", "[{'a': 1, 'b': 1, 'c': 3}]"},
    {"'<<': 1", "[{'<<': 1}]"},
    {"\xef\xbb\xbf\t{\"a\": \"\\ud83d\\ude00\"} {}\n", "[{'a': '😀'}, {}]"},
    {"{\"a\": 1}\n---\n{\"b\": 2}", "[{'a': 1}, {'b': 2}]"},
    {"a: |\r\n  b\r\n", "[{'a': 'b\\n'}]"},
};

START_TEST(reads_documents)
{
    json_auto_t *read = documents_of(documents[_i].input);
    assert_json(read, documents[_i].expected);
}

START_TEST(whole_numbers_become_integers)
{
    json_auto_t *read = documents_of("1e3");
    ck_assert_int_eq(cor_as_int(cor_at(read, 0), 0), 1000);
}

START_TEST(editing_an_alias_leaves_its_anchor_alone)
{
    json_auto_t *read = documents_of("{a: &a {x: {}}, b: *a, c: {<<: *a}}");
    cor_each_edit (document, read)
        cor_set_int(document, 1, "a", "x", "y");
    assert_json(read, "[{'a': {'x': {'y': 1}}, 'b': {'x': {}}, 'c': {'x': {}}}]");
}

static const struct example errors[] = {
    {"a: 1\nb: secret: c", "f:2:10: mapping values are not allowed in this context"},
    {"a:\n  'secret\n",
     "f:3:1: found unexpected end of stream while scanning a quoted scalar from line 2"},
    {"a:\n\tb: 1", "f:2:1: found a tab or a reserved character; indent with spaces, and quote text "
                   "that starts with '@', '`' or '%'"},
    {"a: 1\né: \xff", "f:2:4: invalid leading UTF-8 octet; save the file as UTF-8"},
    {"a: 1\nb: \x1b[0m", "f:2:4: found the control character U+001B"},
    {"a: 1\n---\n\xef\xbb\xbfx: 1\ny: 1",
     "f:3:1: found a byte order mark, as where files were joined; remove it"},
    {"a: {{ .Values.a }}",
     "f:1:5: a key cannot be a mapping; render a template first, or quote its '{{'"},
    {"a: .inf", "f:1:4: JSON has no infinity or NaN; quote the value if it is text"},
    {"a: 1\n[b]: 1", "f:2:1: a key cannot be a list"},
    {"~: 1", "f:1:1: a key cannot be null"},
    {"\"a\\0\": 1", "f:1:1: a key cannot hold a NUL"},
    {"a: !!int secret", "f:1:4: a value tagged !!int is not an integer"},
    {"a: !!binary ab-c", "f:1:4: a value tagged !!binary is not base64"},
    {"&a 1\n---\n*a", "f:3:1: alias without an anchor; quote text that starts with '*'"},
    {"&a [*a]", "f:1:5: alias inside its own anchor"},
    {"a:\n  <<: 1", "f:2:3: '<<' takes a mapping or a list of mappings"},
    {"{}\n{}\n{\"a\": 1]", "f:3:8: '}' expected"},
    {"{}\n{}\n[]", "f:3:1: expected another JSON object"},
    {"{a: 1}\n---\n~: 1", "f:3:1: a key cannot be null"},
};

START_TEST(errors_give_the_place_and_no_value)
{
    ck_assert_ptr_null(documents_of(errors[_i].input));
    ck_assert_int_eq(err.code, COR_E_INVALID);
    ck_assert_str_eq(err.message, errors[_i].expected);
}

#define NBSP "\u00a0"

static const struct example stray_spaces[] = {
    {"a:" NBSP "1\nb: 2", "f:1:3: found a no-break space (U+00A0)"},
    {"a: 1\nb:" NBSP "2\nc: 3", "f:2:3: found a no-break space"},
    {"a: 1\nb:" NBSP "\n  c: 3", "f:2:3: found a no-break space"},
    {"a: 1\nb: " NBSP "\n  c: 3", "f:2:4: found a no-break space"},
    {"a:\n  B:" NBSP "2", "f:2:5: found a no-break space"},
    {"a:\n  b" NBSP ":" NBSP "2", "f:2:4: found a no-break space"},
    {"a" NBSP ": 1", "f:1:2: found a no-break space"},
    {"'a':" NBSP "1", "f:1:5: found a no-break space"},
    {"a:\n" NBSP NBSP "b: 1", "f:2:1: found a no-break space"},
    {"a: 1\n" NBSP "\nb: 2", "f:2:1: found a no-break space"},
    {"a: |\n" NBSP " text\nb: 2", "f:2:1: found a no-break space"},
    {"a:\n- b:" NBSP "1", "f:2:5: found a no-break space"},
    {"a:\n-" NBSP "b: 1", "f:2:2: found a no-break space"},
    {"a:\n  -" NBSP "b", "f:2:4: found a no-break space"},
    {"a: 1\n---" NBSP "\nb: 2", "f:2:4: found a no-break space"},
    {"a: {b:" NBSP "1}", "f:1:7: found a no-break space"},
    {"a: [1," NBSP "2]", "f:1:7: found a no-break space"},
    {"{\"a\":" NBSP "\"b\"}", "f:1:6: found a no-break space"},
    {"{\"a\":" NBSP "{\"b\": 1}}", "f:1:6: found a no-break space"},
    {"{\"a\": \"b\"" NBSP "}", "f:1:10: found a no-break space"},
    {"{\n" NBSP "\"a\": 1\n}", "f:2:1: found a no-break space"},
    {"{}\n{\"a\":" NBSP "1}", "f:2:6: found a no-break space"},
    {"{}\n{}" NBSP, "f:2:3: found a no-break space"},
    {"\ufeffa:\u202f1\nb: 2", "f:1:3: found a no-break space (U+202F)"},
    {"a\u200b: 1", "f:1:2: found a zero-width space (U+200B)"},
    {"a:\n\u3000b: 1", "f:2:1: found a full-width space (U+3000)"},
    {"a:\n  -\u3000你好", "f:2:4: found a full-width space"},
    {"a:\u20031", "f:1:3: found a Unicode space (U+2003)"},
    {"a: x" NBSP "y\nb: c: d", "f:2:5: mapping values are not allowed"},
    {"a: '" NBSP "x'\nb: c: d", "f:2:5: mapping values are not allowed"},
    {"a: 'x:" NBSP "' y", "f:1:10: did not find expected key"},
    {"a: |\n  " NBSP "x\nb: c: d", "f:3:5: mapping values are not allowed"},
};

START_TEST(names_a_space_that_only_looks_like_one)
{
    ck_assert_ptr_null(documents_of(stray_spaces[_i].input));
    assert_contains(err.message, stray_spaces[_i].expected);
}

static const struct example spaces_in_text[] = {
    {"a: note:" NBSP "b" NBSP, "{'a': 'note:" NBSP "b" NBSP "'}"},
    {"a: \u3000b # c:" NBSP "d", "{'a': '\u3000b'}"},
    {"a" NBSP "b: [c" NBSP "d]", "{'a" NBSP "b': ['c" NBSP "d']}"},
    {"a:\n  \u3000\u3000你好", "{'a': '\u3000\u3000你好'}"},
    {"a: [\u200fשלום]", "{'a': ['\u200fשלום']}"},
    {"- Note:" NBSP "a\n- \u3000b", "['Note:" NBSP "a', '\u3000b']"},
    {"'" NBSP "a': ['b:" NBSP "c']", "{'" NBSP "a': ['b:" NBSP "c']}"},
    {"a: |\n  " NBSP "b:" NBSP "c\n", "{'a': '" NBSP "b:" NBSP "c\\n'}"},
};

START_TEST(keeps_such_a_space_in_text)
{
    json_auto_t *read = documents_of(spaces_in_text[_i].input);
    assert_json(cor_at(read, 0), spaces_in_text[_i].expected);
}

static void repeat(struct cor_buf *text, const char *part, int count)
{
    while (count-- > 0)
        cor_buf_add_str(text, part);
}

static void nest(struct cor_buf *text, const char *inside, int depth)
{
    repeat(text, "[", depth);
    cor_buf_add_str(text, inside);
    repeat(text, "]", depth);
}

START_TEST(limits_nesting)
{
    cor_auto_buf text = {0};
    nest(&text, "1", 200);
    json_auto_t *deepest = documents_of(text.data);
    ck_assert_ptr_nonnull(deepest);

    cor_buf_truncate(&text, 0);
    nest(&text, "1", 100000);
    ck_assert_ptr_null(documents_of(text.data));
    ck_assert_str_eq(err.message, "f:1:201: nested deeper than 200 levels");
}

/* Brackets and quotes in a string do not count, and the surrogates keep YAML from reading it. */
START_TEST(limits_nesting_in_json)
{
    cor_auto_buf text = {0};
    cor_buf_add_str(&text, "{}\n{\"\\ud83d\\ude00\\\"[\":");
    nest(&text, "", 199 + _i);
    cor_buf_add_str(&text, "}");
    json_auto_t *read = documents_of(text.data);
    ck_assert_str_eq(read ? "read" : err.message,
                     _i ? "f:2:219: nested deeper than 200 levels" : "read");
}

START_TEST(limits_nesting_through_aliases)
{
    cor_auto_buf text = {0};
    cor_buf_add_str(&text, "- &a ");
    nest(&text, "", 100);
    cor_buf_add_str(&text, "\n- ");
    nest(&text, "*a", 100);
    ck_assert_ptr_null(documents_of(text.data));
    ck_assert_str_eq(err.message, "f:2:103: nested deeper than 200 levels");
}

/* The first is over the limit on values, the second over that on bytes, but in no one document. */
static const struct {
    const char *open, *part, *close;
    int parts;
} bombs[] = {{"[", "1,", "]", 1000}, {"'", "x", "'", 100000}};

START_TEST(limits_what_aliases_expand_to)
{
    cor_auto_buf text = {0};
    for (int document = 0; document < 2; document++) {
        cor_buf_printf(&text, "\n---\n- &a %s", bombs[_i].open);
        repeat(&text, bombs[_i].part, bombs[_i].parts);
        cor_buf_add_str(&text, bombs[_i].close);
        repeat(&text, "\n- *a", 600);
    }
    ck_assert_ptr_null(documents_of(text.data));
    assert_contains(err.message, "aliases expand to more than 1000000 values or 64 MiB");
}

static const struct {
    const char *open, *part, *close;
} empties[] = {
    {"[", "{},", "0]"},   {"{\"a\":[", "[ ],", "0]}"}, {"", "{}", ""},
    {"", "--- {}\n", ""}, {"", "- {}\n", ""},          {"a: &a {}\nb:\n", "- *a\n", ""},
};

START_TEST(limits_empty_items_and_documents)
{
    cor_auto_buf text = {0};
    cor_buf_add_str(&text, empties[_i].open);
    repeat(&text, empties[_i].part, 200001);
    cor_buf_add_str(&text, empties[_i].close);
    ck_assert_ptr_null(documents_of(text.data));
    assert_contains(err.message, "more than 200000 list items or documents are {} or []");
}

#define TYPE(kind) "apiVersion: v1, kind: " kind
#define OBJECT(kind) "{'apiVersion': 'v1', 'kind': '" kind "'}"

static const struct example manifests[] = {
    {"{" TYPE("AllowList") "}", "[" OBJECT("AllowList") "]"},
    {"{" TYPE("List") "}", "[]"},
    {"{" TYPE("PodList") ", items: null}", "[]"},
    {"{" TYPE("List") ", items: [{" TYPE("A") "}, {" TYPE("BList") ", items: [{}]}]}",
     "[" OBJECT("A") "," OBJECT("B") "]"},
};

START_TEST(replaces_lists_by_their_items)
{
    const char *text = manifests[_i].input;
    json_auto_t *read = cor_manifests_new(text, strlen(text), "f", &err);
    assert_json(read, manifests[_i].expected);
}

static const struct example bad_manifests[] = {
    {"---\n\n- a", "f:3:1: expected a Kubernetes object, not a list"},
    {"{" TYPE("A") "}\n---\nkind: B", "f:3:1: the object has no 'apiVersion'"},
    {"\n {\"kind\": 1}", "f:2:2: 'kind' must be a string"},
    {"{" TYPE("List") ", items: [{}]}", "f:1:1: 'items[0]': the object has no 'kind'"},
    {"{" TYPE("List") ", items: {}}", "f:1:1: 'items' must be a list"},
};

START_TEST(refuses_what_is_no_object)
{
    const char *text = bad_manifests[_i].input;
    ck_assert_ptr_null(cor_manifests_new(text, strlen(text), "f", &err));
    ck_assert_str_eq(err.message, bad_manifests[_i].expected);
}

static const struct example written[] = {
    {"{'b': [1, {'d': null, 'c': 0.5}], 'a': {}, 'c': []}",
     "a: {}\nb:\n- 1\n- c: 0.5\n  d: null\nc: []\n"},
    {"{'on': '010', '<<': '', 'a': '1:30'}", "\"<<\": \"\"\na: \"1:30\"\n\"on\": \"010\"\n"},
    {"['a: b', 'é', '10.0.0.1']", "- 'a: b'\n- é\n- 10.0.0.1\n"},
    {"['b:" NBSP "c', 'd" NBSP "e']", "- \"b:" NBSP "c\"\n- d" NBSP "e\n"},
    {"['a\\nb', 'a\\n', ' a\\n\\n']", "- |-\n  a\n  b\n- |\n  a\n- |2+\n   a\n\n"},
    {"['a\\r\\n', '\\u001b[0m', 'a\\u2028b']", "- \"a\\r\\n\"\n- \"\\e[0m\"\n- \"a\\Lb\"\n"},
};

START_TEST(writes_what_reads_back_the_same)
{
    json_auto_t *json = json_of(written[_i].input);
    cor_auto_buf text = {0};
    cor_yaml_write(&text, json);
    ck_assert_str_eq(text.data, written[_i].expected);

    json_auto_t *read = documents_of(text.data);
    assert_json(cor_at(read, 0), written[_i].input);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, reads_documents, documents);
    tcase_add_test(tests, whole_numbers_become_integers);
    tcase_add_test(tests, editing_an_alias_leaves_its_anchor_alone);
    add_table_test(tests, errors_give_the_place_and_no_value, errors);
    add_table_test(tests, names_a_space_that_only_looks_like_one, stray_spaces);
    add_table_test(tests, keeps_such_a_space_in_text, spaces_in_text);
    tcase_add_test(tests, limits_nesting);
    tcase_add_loop_test(tests, limits_nesting_in_json, 0, 2);
    tcase_add_test(tests, limits_nesting_through_aliases);
    add_table_test(tests, limits_what_aliases_expand_to, bombs);
    add_table_test(tests, limits_empty_items_and_documents, empties);
    add_table_test(tests, replaces_lists_by_their_items, manifests);
    add_table_test(tests, refuses_what_is_no_object, bad_manifests);
    add_table_test(tests, writes_what_reads_back_the_same, written);
}
