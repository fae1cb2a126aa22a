/* A path is not compiled. Each step is read, and at once applied to the values found so far. */
#include "agent/jsonpath.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_PATH = 1024
};

#define KEY_ENDS ".[]()=!<>,{} "

struct reader {
    const char *at;
    struct cor_error *err;
};

static bool take(struct reader *reader, const char *text)
{
    bool is_next = strncmp(reader->at, text, strlen(text)) == 0;
    reader->at += is_next ? strlen(text) : 0;
    return is_next;
}

static bool fail(const struct reader *reader, const char *expected)
{
    if (!*reader->at)
        return cor_fail(reader->err, COR_E_INVALID, "the path ends where it needs %s", expected);
    return cor_fail(reader->err, COR_E_INVALID, "the path needs %s at '%s'", expected, reader->at);
}

static bool expect(struct reader *reader, const char *text)
{
    cor_auto_free char *quoted = cor_format("'%s'", text);
    return take(reader, text) || fail(reader, quoted);
}

static void skip_spaces(struct reader *reader)
{
    reader->at += strspn(reader->at, " ");
}

/* The text up to one of `ends`. A backslash makes the next character a part of it. */
static char *take_text_new(struct reader *reader, const char *ends)
{
    struct cor_buf text = {0};
    for (; *reader->at && !strchr(ends, *reader->at); reader->at++) {
        reader->at += reader->at[0] == '\\' && reader->at[1];
        cor_buf_add_char(&text, *reader->at);
    }
    return cor_buf_take(&text);
}

static bool is_at_quote(const struct reader *reader)
{
    return *reader->at == '"' || *reader->at == '\'';
}

static char *take_quoted_new(struct reader *reader)
{
    const char quote[] = {*reader->at++, '\0'};
    cor_auto_free char *text = take_text_new(reader, quote);
    return expect(reader, quote) ? cor_take(&text) : NULL;
}

static bool take_number(struct reader *reader, int64_t *number)
{
    char *end;
    int64_t value = strtoll(reader->at, &end, 10);
    if (end == reader->at)
        return false;
    *number = value;
    reader->at = end;
    return true;
}

/* Members and elements. Each function adds to `found` what one step makes of `values`. */

static void add_members(json_t *found, const json_t *values, const char *key)
{
    cor_each (value, values) {
        if (cor_has(value, key))
            cor_list_add(found, cor_get(value, key));
    }
}

static void add_all(json_t *found, const json_t *values)
{
    cor_each (value, values) {
        json_auto_t *keys = cor_as_object(value) ? cor_sorted_keys_new(value) : NULL;
        cor_each (key, keys) {
            if (cor_has(value, cor_as_str(key)))
                cor_list_add(found, cor_get(value, cor_as_str(key)));
        }
        cor_each (element, value)
            cor_list_add(found, element);
    }
}

static bool add_dotted(json_t *found, const json_t *values, struct reader *reader)
{
    if (*reader->at == '.')
        return cor_fail(reader->err, COR_E_INVALID, "Coracle's agent does not implement '..'");
    if (take(reader, "*")) {
        add_all(found, values);
        return true;
    }
    cor_auto_free char *key = take_text_new(reader, KEY_ENDS);
    add_members(found, values, key);
    return *key || fail(reader, "a key");
}

/* A negative position counts from the end. */
static int64_t from_start(int64_t position, const json_t *list)
{
    return position < 0 ? position + (int64_t)cor_len(list) : position;
}

static bool add_slice(json_t *found, const json_t *values, struct reader *reader)
{
    int64_t first = 0;
    int64_t end = INT64_MAX;
    bool has_first = take_number(reader, &first);
    bool is_range = take(reader, ":");
    if (is_range)
        take_number(reader, &end);

    cor_each (list, values) {
        cor_each (element, list) {
            int64_t position = (int64_t)cor_index_of(element);
            if (is_range ? position >= from_start(first, list) && position < from_start(end, list)
                         : position == from_start(first, list))
                cor_list_add(found, element);
        }
    }
    return has_first || is_range || fail(reader, "an index, a quoted key, '*' or a test");
}

/* Tests. */

enum order {
    LESS = 1 << 0,
    EQUAL = 1 << 1,
    GREATER = 1 << 2,
    UNRELATED = 1 << 3,
};

static enum order order_of(const json_t *a, const json_t *b)
{
    if (cor_equal(a, b))
        return EQUAL;
    if (cor_as_str(a) && cor_as_str(b))
        return strcmp(cor_as_str(a), cor_as_str(b)) < 0 ? LESS : GREATER;
    if (cor_type_of(a) == COR_INT && cor_type_of(b) == COR_INT)
        return cor_as_int(a, 0) < cor_as_int(b, 0) ? LESS : GREATER;
    return UNRELATED;
}

/* The orders that the next operator accepts; 0 if there is none. */
static unsigned take_operator(struct reader *reader)
{
    static const struct {
        const char *text;
        unsigned orders;
    } operators[] = {
        {"==", EQUAL},        {"!=", LESS | GREATER | UNRELATED},
        {"<=", LESS | EQUAL}, {">=", GREATER | EQUAL},
        {"<", LESS},          {">", GREATER},
    };
    for (size_t i = 0; i < COR_COUNT(operators); i++) {
        if (take(reader, operators[i].text))
            return operators[i].orders;
    }
    return 0;
}

static json_t *take_literal_new(struct reader *reader)
{
    if (is_at_quote(reader)) {
        cor_auto_free char *text = take_quoted_new(reader);
        return cor_str_new(text);
    }
    int64_t number;
    if (take_number(reader, &number))
        return cor_int_new(number);
    bool is_true = take(reader, "true");
    if (is_true || take(reader, "false"))
        return cor_bool_new(is_true);
    fail(reader, "a string, a whole number, 'true' or 'false'");
    return NULL;
}

static const json_t *value_at(const json_t *value, const json_t *keys)
{
    cor_each (key, keys)
        value = cor_get(value, cor_as_str(key));
    return value;
}

static bool add_passing(json_t *found, const json_t *values, struct reader *reader)
{
    skip_spaces(reader);
    if (!expect(reader, "@"))
        return false;
    json_auto_t *keys = cor_array_new();
    while (take(reader, ".")) {
        cor_auto_free char *key = take_text_new(reader, KEY_ENDS);
        cor_push(keys, cor_str_new(key));
    }

    skip_spaces(reader);
    unsigned orders = take_operator(reader);
    skip_spaces(reader);
    json_auto_t *literal = orders ? take_literal_new(reader) : NULL;
    if (orders && !literal)
        return false;
    skip_spaces(reader);

    cor_each (list, values) {
        cor_each (element, list) {
            const json_t *tested = value_at(element, keys);
            if (tested && (!orders || orders & order_of(tested, literal)))
                cor_list_add(found, element);
        }
    }
    return expect(reader, ")");
}

/* Steps. */

static bool add_bracketed(json_t *found, const json_t *values, struct reader *reader)
{
    if (take(reader, "?("))
        return add_passing(found, values, reader);
    if (take(reader, "*")) {
        add_all(found, values);
        return true;
    }
    if (!is_at_quote(reader))
        return add_slice(found, values, reader);

    cor_auto_free char *key = take_quoted_new(reader);
    add_members(found, values, key);
    return key != NULL;
}

static bool add_step(json_t *found, const json_t *values, struct reader *reader)
{
    if (take(reader, "["))
        return add_bracketed(found, values, reader) && expect(reader, "]");
    return take(reader, ".") ? add_dotted(found, values, reader) : fail(reader, "'.' or '['");
}

json_t *jsonpath_find_new(const json_t *root, const char *path, struct cor_error *err)
{
    if (strnlen(path, LONGEST_PATH + 1) > LONGEST_PATH) {
        cor_fail(err, COR_E_INVALID, "the path is longer than %d bytes", LONGEST_PATH);
        return NULL;
    }
    struct reader reader = {cor_str_equal(path, ".") ? "" : path, err};
    take(&reader, "$");

    json_auto_t *values = cor_array_new();
    if (root)
        cor_list_add(values, root);
    while (*reader.at) {
        json_auto_t *before = cor_take(&values);
        values = cor_array_new();
        if (!add_step(values, before, &reader))
            return NULL;
    }
    return cor_take(&values);
}

char *jsonpath_take_last_key(char *path, struct cor_error *err)
{
    char *dot = NULL;
    for (char *at = path; *at; at++) {
        if (*at == '.')
            dot = at;
        at += at[0] == '\\' && at[1];
    }
    struct reader reader = {dot ? dot + 1 : "", err};
    cor_auto_free char *key = take_text_new(&reader, KEY_ENDS "*");
    if (!dot || !*key || *reader.at) {
        cor_fail(err, COR_E_INVALID, "the path must end in '.' and a key");
        return NULL;
    }
    *dot = '\0';
    return cor_take(&key);
}

/* Pointers. */

static char *take_token_new(struct reader *reader)
{
    struct cor_buf token = {0};
    while (*reader->at && *reader->at != '/') {
        if (take(reader, "~1"))
            cor_buf_add_char(&token, '/');
        else if (take(reader, "~0"))
            cor_buf_add_char(&token, '~');
        else
            cor_buf_add_char(&token, *reader->at++);
    }
    return cor_buf_take(&token);
}

const json_t *jsonpath_at_pointer(const json_t *root, const char *pointer)
{
    struct reader reader = {.at = pointer};
    while (root && take(&reader, "/")) {
        cor_auto_free char *token = take_token_new(&reader);
        bool is_index = cor_as_array(root) && *token && !token[strspn(token, "0123456789")];
        root = is_index ? cor_at(root, strtoul(token, NULL, 10)) : cor_get(root, token);
    }
    return *reader.at ? NULL : root;
}
