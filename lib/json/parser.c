#include "json/parser.h"

#include "base/simd.h"
#include "json/span.h"
#include "json/text.h"

#include <string.h>

enum {
    DEPTH_LIMIT = 100,
    PART_DEPTH = 2,
    SAFE_DIGITS = 18, /* so many cannot overflow */
};

struct reader {
    const char *at;
    const char *end;
    int depth;
    struct cor_repeats *repeats;
    size_t parts; /* met so far */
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

static bool take_text(struct reader *reader, const char *text, size_t len)
{
    bool is_next = (size_t)(reader->end - reader->at) >= len && memcmp(reader->at, text, len) == 0;
    reader->at += is_next ? len : 0;
    return is_next;
}

static bool take_word(struct reader *reader, const char *word)
{
    return take_text(reader, word, strlen(word));
}

/* Leaves the next scalar to jansson. */
static json_t *rare_scalar_new(struct reader *reader)
{
    struct cor_span token = cor_span_of(reader->at, (size_t)(reader->end - reader->at));
    reader->at += token.len;
    return cor_with_whole_numbers(
        json_loadb(token.data, token.len, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL));
}

/* Plain bytes are printable ASCII that stands for itself in a string. */
static const char *skip_plain(const char *at, const char *end)
{
    for (; end - at >= COR_LANES; at += COR_LANES) {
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

/* Text that starts with a whole object or array starts with that very value. */
static json_t *part_new(struct reader *reader)
{
    struct cor_repeat *last = &reader->repeats->parts[reader->parts++ % COR_REPEATS];
    const char *start = reader->at;
    if (!last->value || !take_text(reader, last->text.data, last->text.len)) {
        json_decref(last->value);
        last->value = value_new(reader);
        cor_buf_truncate(&last->text, 0);
        cor_buf_add(&last->text, start, (size_t)(reader->at - start));
    }
    return json_incref(last->value);
}

static bool is_at_part(struct reader *reader)
{
    return reader->repeats && reader->depth == PART_DEPTH &&
           (peek(reader) == '{' || peek(reader) == '[');
}

static bool read_value_of(struct reader *reader, json_t *object, struct cor_span key)
{
    if (!take_char(reader, ':'))
        return false;
    json_t *value = is_at_part(reader) ? part_new(reader) : value_new(reader);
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

void cor_repeats_release(struct cor_repeats *repeats)
{
    for (size_t i = 0; i < COR_REPEATS; i++) {
        cor_buf_release(&repeats->parts[i].text);
        json_decref(cor_take(&repeats->parts[i].value));
    }
}

json_t *cor_json_parse_quickly(const char *text, size_t len, struct cor_repeats *repeats)
{
    if (len == 0)
        return NULL;
    struct reader reader = {.at = text, .end = text + len, .repeats = repeats};
    json_auto_t *json = value_new(&reader);
    peek(&reader);
    return reader.at == reader.end ? cor_take(&json) : NULL;
}
