#include "json/span.h"

#include "json/nesting.h"

#include <jansson.h>
#include <string.h>

static const struct cor_span absent;

static bool is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static const char *skip_space(const char *at, const char *end)
{
    while (at < end && is_space(*at))
        at++;
    return at;
}

/* A word is a number, true, false or null. */
static bool ends_word(char c)
{
    return is_space(c) || c == ',' || c == ':' || c == '"' || c == '{' || c == '}' || c == '[' ||
           c == ']' || c == '\0';
}

static struct cor_span value_at(const char *at, const char *end)
{
    at = skip_space(at, end);
    if (at == end)
        return absent;

    const char *after = at;
    if (*at == '"') {
        after = cor_string_scan(at + 1, end);
    } else if (*at == '{' || *at == '[') {
        after = cor_nesting_scan(&(struct cor_nesting){0}, at, end);
    } else {
        while (after < end && !ends_word(*after))
            after++;
    }
    return after && after > at ? (struct cor_span){at, (size_t)(after - at)} : absent;
}

struct cor_span cor_span_of(const char *text, size_t len)
{
    return text ? value_at(text, text + len) : absent;
}

static bool opens_with(struct cor_span span, char c)
{
    return span.len >= 2 && span.data[0] == c;
}

bool cor_span_is_object(struct cor_span span)
{
    return opens_with(span, '{');
}

bool cor_span_is_array(struct cor_span span)
{
    return opens_with(span, '[');
}

bool cor_span_is_true(struct cor_span span)
{
    return span.len == 4 && memcmp(span.data, "true", 4) == 0;
}

bool cor_span_equal(struct cor_span a, struct cor_span b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

bool cor_span_is(struct cor_span span, const char *text)
{
    return opens_with(span, '"') && span.len - 2 == strlen(text) &&
           memcmp(span.data + 1, text, span.len - 2) == 0;
}

bool cor_span_add_str(struct cor_buf *out, struct cor_span span)
{
    if (!opens_with(span, '"') || memchr(span.data, '\0', span.len))
        return false;
    if (!memchr(span.data, '\\', span.len)) {
        cor_buf_add(out, span.data + 1, span.len - 2);
        return true;
    }
    json_auto_t *decoded = json_loadb(span.data, span.len, JSON_DECODE_ANY, NULL);
    if (decoded)
        cor_buf_add_str(out, json_string_value(decoded));
    return decoded != NULL;
}

char *cor_span_str_new(struct cor_span span)
{
    struct cor_buf text = {0};
    return cor_span_add_str(&text, span) ? cor_buf_take(&text) : NULL;
}

struct cor_span cor_span_get(struct cor_span object, const char *key)
{
    for (struct cor_walk member = cor_walk_of(object); cor_walk_next(&member);) {
        if (cor_span_is(member.key, key))
            return member.value;
    }
    return absent;
}

struct cor_walk cor_walk_of(struct cor_span collection)
{
    bool is_object = cor_span_is_object(collection);
    if (!is_object && !cor_span_is_array(collection))
        return (struct cor_walk){0};
    return (struct cor_walk){
        .at = collection.data + 1,
        .end = collection.data + collection.len,
        .closer = is_object ? '}' : ']',
    };
}

static bool take_char(struct cor_walk *walk, char c)
{
    walk->at = skip_space(walk->at, walk->end);
    if (walk->at == walk->end || *walk->at != c)
        return false;
    walk->at++;
    return true;
}

static bool take_value(struct cor_walk *walk, struct cor_span *value)
{
    *value = value_at(walk->at, walk->end);
    if (value->data)
        walk->at = value->data + value->len;
    return value->data != NULL;
}

static bool take_key(struct cor_walk *walk)
{
    return take_value(walk, &walk->key) && opens_with(walk->key, '"') && take_char(walk, ':');
}

bool cor_walk_next(struct cor_walk *walk)
{
    if (walk->at && !take_char(walk, walk->closer)) {
        bool is_first = !walk->value.data;
        if ((is_first || take_char(walk, ',')) && (walk->closer == ']' || take_key(walk)) &&
            take_value(walk, &walk->value))
            return true;
        walk->is_malformed = true;
    }
    walk->at = NULL;
    return false;
}
