#include "json/span.h"

#include "json/simd.h"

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

bool cor_span_holds(struct cor_span array, const char *member, const char *text)
{
    for (struct cor_walk item = cor_walk_of(array); cor_walk_next(&item);) {
        if (cor_span_is(member ? cor_span_get(item.value, member) : item.value, text))
            return true;
    }
    return false;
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

/*
 * Finding the end of a value. The caches skip nine tenths of the text of a list, and all of that
 * passes through here, so it has to be fast. A block of 64 bytes is turned into masks of one bit a
 * byte, so that the brackets inside strings can be masked out without a branch.
 */

enum {
    BLOCK = 64,
    BRACKET_SHAPE = '{' ^ '[', /* the one bit in which braces differ from square brackets */
};

static inline uint64_t block_match(const char *block, uint8_t wanted, uint8_t any)
{
    return cor_simd_match(block, wanted, any) |
           (uint64_t)cor_simd_match(block + COR_SIMD_BYTES, wanted, any) << 16 |
           (uint64_t)cor_simd_match(block + 2 * COR_SIMD_BYTES, wanted, any) << 32 |
           (uint64_t)cor_simd_match(block + 3 * COR_SIMD_BYTES, wanted, any) << 48;
}

static uint64_t lowest_bit(uint64_t bits)
{
    return bits & -bits;
}

/* The bytes that are escaped: each follows a backslash that is not itself escaped. */
static uint64_t find_escaped(struct cor_nesting *nesting, const char *block)
{
    uint64_t escaped = nesting->after_backslash;
    uint64_t backslashes = block_match(block, '\\', 0);
    uint64_t escape = 0;
    for (uint64_t left = backslashes & ~escaped; left; left &= ~(escape | escaped)) {
        escape = lowest_bit(left);
        escaped |= escape << 1;
    }
    nesting->after_backslash = escape >> (BLOCK - 1);
    return escaped;
}

/* The bytes that have an odd number of quotes before them. */
static uint64_t find_quoted(struct cor_nesting *nesting, uint64_t quotes)
{
    uint64_t quoted = quotes ^ nesting->in_string;
#pragma GCC unroll 6
    for (int reach = 1; reach < BLOCK; reach *= 2)
        quoted ^= quoted << reach;
    nesting->in_string = quoted >> (BLOCK - 1);
    return quoted;
}

/* Counts a bracket, and returns whether the value ends there, as it does at a stray closer. */
static bool step(struct cor_nesting *nesting, bool opens)
{
    nesting->depth += (size_t)opens - (!opens && nesting->depth > 0);
    return nesting->depth == 0;
}

static const char *scan_block(struct cor_nesting *nesting, const char *block)
{
    uint64_t escaped = find_escaped(nesting, block);
    uint64_t ignored = escaped | find_quoted(nesting, block_match(block, '"', 0) & ~escaped);
    uint64_t opening = block_match(block, '{', BRACKET_SHAPE) & ~ignored;
    uint64_t closing = block_match(block, '}', BRACKET_SHAPE) & ~ignored;

    /* Most brackets are those of a "{}" in managedFields, which leaves the depth as it is. */
    uint64_t empty = nesting->depth > 0 ? opening & closing >> 1 : 0;
    for (uint64_t left = (opening | closing) & ~(empty | empty << 1); left; left &= left - 1) {
        if (step(nesting, opening & lowest_bit(left))) {
            *nesting = (struct cor_nesting){0};
            return block + __builtin_ctzll(left) + 1;
        }
    }
    return NULL;
}

/* The same for one byte. Returns whether it is the last. */
static bool scan_byte(struct cor_nesting *nesting, char c)
{
    bool is_escaped = nesting->after_backslash;
    nesting->after_backslash = !is_escaped && c == '\\';
    nesting->in_string ^= !is_escaped && c == '"';
    if (is_escaped || nesting->in_string)
        return false;
    bool opens = c == '{' || c == '[';
    return (opens || c == '}' || c == ']') && step(nesting, opens);
}

const char *cor_nesting_scan(struct cor_nesting *nesting, const char *at, const char *end)
{
    struct cor_nesting state = *nesting; /* a local copy can stay in registers */
    const char *after = NULL;
    for (; !after && end - at >= BLOCK; at += BLOCK)
        after = scan_block(&state, at);
    for (; !after && at < end; at++)
        after = scan_byte(&state, *at) ? at + 1 : NULL;
    *nesting = state;
    return after;
}

static inline const char *find_quote_or_backslash(const char *at, const char *end)
{
    for (; end - at >= COR_SIMD_BYTES; at += COR_SIMD_BYTES) {
        uint32_t found = cor_simd_match(at, '"', 0) | cor_simd_match(at, '\\', 0);
        if (found)
            return at + __builtin_ctz(found);
    }
    while (at < end && *at != '"' && *at != '\\')
        at++;
    return at;
}

const char *cor_string_scan(const char *at, const char *end)
{
    at = find_quote_or_backslash(at, end);
    while (end - at >= 2 && *at == '\\')
        at = find_quote_or_backslash(at + 2, end);
    return at < end && *at == '"' ? at + 1 : NULL;
}
