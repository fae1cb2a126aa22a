/*
 * JSON text to jansson's values. jansson's own parser takes a byte at a time, and refuses an
 * integer beyond 64 bits, which is how the API server writes 1e20. So the parser here reads the
 * structure and all that is plain. It leaves escapes, reals and error messages to jansson.
 */
#include "json/text.h"

#include "json/simd.h"
#include "json/span.h"

#include <math.h>
#include <string.h>

enum {
    DEPTH_LIMIT = JSON_PARSER_MAX_DEPTH,
    SHARED_DEPTH = 3, /* that of `metadata.labels` and `spec.containers` in a list of objects */
    SHARED_COUNT = 24,
    SAFE_DIGITS = 18, /* this many digits cannot overflow an int64_t */
    PATH_STEPS = 8,   /* the most that a message spells out */
};

/* An object or a list that later objects may repeat. */
struct shared {
    struct cor_span text; /* where it was last seen */
    json_t *value;        /* owned; NULL if the place is free */
};

struct reader {
    const char *at;
    const char *end;
    int depth;
    struct shared *shared; /* the SHARED_COUNT that were seen last; or NULL */
};

static char peek(struct reader *reader)
{
    for (; reader->at < reader->end; reader->at++) {
        char c = *reader->at;
        if (c > ' ' || (c != ' ' && c != '\n' && c != '\r' && c != '\t'))
            return c;
    }
    return '\0';
}

static bool take_char(struct reader *reader, char c)
{
    bool is_next = peek(reader) == c;
    reader->at += is_next;
    return is_next;
}

static bool take_text(struct reader *reader, struct cor_span text)
{
    bool is_next = (size_t)(reader->end - reader->at) >= text.len &&
                   memcmp(reader->at, text.data, text.len) == 0;
    reader->at += is_next ? text.len : 0;
    return is_next;
}

static bool take_word(struct reader *reader, const char *word)
{
    return take_text(reader, (struct cor_span){word, strlen(word)});
}

/* Leaves the next scalar to jansson. An integer beyond 64 bits becomes a real, as in the server. */
static json_t *rare_scalar_new(struct reader *reader)
{
    struct cor_span token = cor_span_of(reader->at, (size_t)(reader->end - reader->at));
    reader->at += token.len;
    size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL;
    json_t *scalar = json_loadb(token.data, token.len, flags, NULL);
    return scalar ? cor_with_whole_numbers(scalar)
                  : json_loadb(token.data, token.len, flags | JSON_DECODE_INT_AS_REAL, NULL);
}

/* Plain bytes are printable ASCII that stands for itself in a string. */
static const char *skip_plain(const char *at, const char *end)
{
    for (; end - at >= COR_SIMD_BYTES; at += COR_SIMD_BYTES) {
        uint32_t others = cor_simd_match(at, '"', 0) | cor_simd_match(at, '\\', 0) |
                          cor_simd_match(at, 0x00, 0x1f) | cor_simd_match(at, 0x80, 0x7f);
        if (others)
            return at + __builtin_ctz(others);
    }
    while (at < end && *at != '"' && *at != '\\' && (signed char)*at >= ' ')
        at++;
    return at;
}

/* The content of the string that is next. Absent, with nothing taken, unless all of it is plain. */
static struct cor_span take_plain_string(struct reader *reader)
{
    const char *content = reader->at + 1;
    const char *stop = skip_plain(content, reader->end);
    if (stop == reader->end || *stop != '"')
        return (struct cor_span){0};
    reader->at = stop + 1;
    return (struct cor_span){content, (size_t)(stop - content)};
}

static json_t *string_new(struct reader *reader)
{
    struct cor_span plain = take_plain_string(reader);
    return plain.data ? json_stringn_nocheck(plain.data, plain.len) : rare_scalar_new(reader);
}

static json_t *number_new(struct reader *reader)
{
    const char *at = reader->at;
    int64_t number = 0;
    while (at < reader->end && *at >= '0' && *at <= '9' && at - reader->at < SAFE_DIGITS)
        number = number * 10 + (*at++ - '0');

    bool is_plain = at > reader->at && (*reader->at != '0' || at == reader->at + 1) &&
                    at < reader->end && (*at == ',' || *at == '}' || *at == ']');
    if (!is_plain)
        return rare_scalar_new(reader);
    reader->at = at;
    return json_integer(number);
}

static json_t *value_new(struct reader *reader);

static bool read_element(struct reader *reader, json_t *array)
{
    return json_array_append_new(array, value_new(reader)) == 0;
}

/*
 * The pods of one service have mostly the same labels, containers and conditions, and building a
 * tree for each copy is most of what a scrape costs. Without this, the sync benchmark of
 * docs/reference/performance.md takes about a fifth more CPU. No other file knows about this
 * sharing.
 */
static json_t *shared_value_new(struct reader *reader)
{
    if (peek(reader) != '{' && peek(reader) != '[')
        return value_new(reader);

    const char *start = reader->at;
    struct shared *oldest = reader->shared;
    for (struct shared *each = reader->shared; each < reader->shared + SHARED_COUNT; each++) {
        if (each->value && take_text(reader, each->text)) {
            each->text.data = start;
            return json_incref(each->value);
        }
        if (oldest->value && (!each->value || each->text.data < oldest->text.data))
            oldest = each;
    }

    json_t *value = value_new(reader);
    json_decref(oldest->value);
    *oldest = (struct shared){{start, (size_t)(reader->at - start)}, json_incref(value)};
    return value;
}

static bool read_value_of(struct reader *reader, json_t *object, struct cor_span key)
{
    if (!take_char(reader, ':'))
        return false;
    bool is_shared = reader->shared && reader->depth == SHARED_DEPTH;
    json_t *value = is_shared ? shared_value_new(reader) : value_new(reader);
    return json_object_setn_new_nocheck(object, key.data, key.len, value) == 0;
}

static bool read_member(struct reader *reader, json_t *object)
{
    if (peek(reader) != '"')
        return false;
    struct cor_span plain = take_plain_string(reader);
    if (plain.data)
        return read_value_of(reader, object, plain);

    json_auto_t *decoded = rare_scalar_new(reader);
    const char *key = cor_as_str(decoded);
    return key && read_value_of(reader, object, (struct cor_span){key, strlen(key)});
}

/* Fills `empty`, which it consumes, up to `closer`. */
static inline json_t *collection_new(struct reader *reader, json_t *empty, char closer,
                                     bool (*read_part)(struct reader *, json_t *))
{
    json_auto_t *collection = empty;
    reader->at++;
    if (++reader->depth > DEPTH_LIMIT)
        return NULL;
    if (peek(reader) != closer) {
        do {
            if (!read_part(reader, collection))
                return NULL;
        } while (take_char(reader, ','));
    }
    reader->depth--;
    return take_char(reader, closer) ? cor_take(&collection) : NULL;
}

static json_t *value_new(struct reader *reader)
{
    switch (peek(reader)) {
    case '{':
        return collection_new(reader, json_object(), '}', read_member);
    case '[':
        return collection_new(reader, json_array(), ']', read_element);
    case '"':
        return string_new(reader);
    case 't':
        return take_word(reader, "true") ? json_true() : NULL;
    case 'f':
        return take_word(reader, "false") ? json_false() : NULL;
    case 'n':
        return take_word(reader, "null") ? json_null() : NULL;
    default:
        return number_new(reader);
    }
}

static json_t *parse(const char *text, size_t len, struct shared *shared)
{
    if (len == 0)
        return NULL;
    struct reader reader = {.at = text, .end = text + len, .shared = shared};
    json_auto_t *json = value_new(&reader);
    peek(&reader);
    return reader.at == reader.end ? cor_take(&json) : NULL;
}

json_t *cor_json_parse_quickly(const char *text, size_t len)
{
    return parse(text, len, NULL);
}

json_t *cor_json_parse_read_only_list(const char *text, size_t len)
{
    struct shared shared[SHARED_COUNT] = {0};
    json_t *list = parse(text, len, shared);
    for (size_t i = 0; i < SHARED_COUNT; i++)
        json_decref(shared[i].value);
    return list;
}

static json_t *whole_number_new(const json_t *json)
{
    double number = json_real_value(json);
    bool is_whole =
        json_is_real(json) && fabs(number) < 0x1p63 && number == (double)(int64_t)number;
    return is_whole ? json_integer((int64_t)number) : NULL;
}

json_t *cor_with_whole_numbers(json_t *json)
{
    cor_each_edit (item, json)
        json_array_set_new(json, cor_index_of(item), cor_with_whole_numbers(json_incref(item)));
    for (void *member = json_object_iter(json); member;
         member = json_object_iter_next(json, member))
        json_object_iter_set_new(
            json, member, cor_with_whole_numbers(json_incref(json_object_iter_value(member))));

    json_t *whole = whole_number_new(json);
    if (!whole)
        return json;
    json_decref(json);
    return whole;
}

/* Errors. */

/* Has jansson read what our parser refused, and fills `err` with the cause. Returns its place. */
static json_error_t diagnose(const char *text, size_t len, size_t flags, struct cor_error *err)
{
    json_error_t problem;
    flags |= JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL;
    json_auto_t *json = json_loadb(len ? text : "", len, flags, &problem);

    /* What follows " near " quotes the input, which may be a secret. */
    const char *quote = strstr(problem.text, " near ");
    int cause_len = (int)(quote ? (size_t)(quote - problem.text) : strlen(problem.text));
    if (json)
        cor_fail(err, COR_E_INVALID, "invalid token"); /* jansson skips a NUL after a number */
    else if (json_error_code(&problem) == json_error_stack_overflow)
        cor_fail(err, COR_E_INVALID, "nested deeper than %d levels", DEPTH_LIMIT);
    else if (json_error_code(&problem) == json_error_null_byte_in_key)
        cor_fail(err, COR_E_INVALID, "a key holds a NUL");
    else
        cor_fail(err, COR_E_INVALID, "%.*s", cause_len, problem.text);
    return problem;
}

json_t *cor_json_parse(const char *text, size_t len, struct cor_error *err)
{
    json_t *json = cor_json_parse_quickly(text, len);
    if (!json) {
        json_error_t problem = diagnose(text, len, JSON_DECODE_ANY, err);
        cor_wrap(err, "%d:%d", problem.line, problem.column);
    }
    return json;
}

json_t *cor_json_parse_first(const char *text, size_t len, size_t *used, struct cor_error *err)
{
    struct reader reader = {.at = text, .end = text + len};
    json_t *json = value_new(&reader);
    *used = json ? (size_t)(reader.at - text)
                 : (size_t)diagnose(text, len, JSON_DISABLE_EOF_CHECK, err).position;
    return json;
}

/* Finds the value in `collection` that covers `at`, and adds its key or index to `path`. */
static struct cor_span step_towards(struct cor_buf *path, struct cor_span collection,
                                    const char *at)
{
    size_t index = 0;
    for (struct cor_walk part = cor_walk_of(collection); cor_walk_next(&part); index++) {
        if (at < part.value.data || at >= part.value.data + part.value.len)
            continue;
        if (part.key.data) {
            cor_buf_separate(path, ".");
            cor_span_add_str(path, part.key);
        } else {
            cor_buf_printf(path, "[%zu]", index);
        }
        return part.value;
    }
    return (struct cor_span){0};
}

void cor_json_explain(const char *text, size_t len, struct cor_error *err)
{
    const char *fault = text + diagnose(text, len, JSON_DECODE_ANY, err).position - 1;
    cor_auto_buf path = {0};
    struct cor_span value = {text, len};
    for (int i = 0; i < PATH_STEPS; i++)
        value = step_towards(&path, value, fault);
    if (path.len > 0)
        cor_fail(err, COR_E_INVALID, "%s, under '%s'", err->message, path.data);
}
