/*
 * Nine tenths of a list is skipped, and all of that passes through here. A block of 64 bytes is
 * turned into masks of one bit a byte, so that strings are blanked out without a branch.
 */
#include "json/nesting.h"

#include "base/simd.h"

enum {
    BLOCK = 64,
    BRACKET_SHAPE = '{' ^ '[', /* the one bit in which braces differ from square brackets */
};

static inline uint64_t block_match(const char *block, uint8_t wanted, uint8_t any)
{
    return cor_simd_match(block, wanted, any) |
           (uint64_t)cor_simd_match(block + COR_LANES, wanted, any) << 16 |
           (uint64_t)cor_simd_match(block + 2 * COR_LANES, wanted, any) << 32 |
           (uint64_t)cor_simd_match(block + 3 * COR_LANES, wanted, any) << 48;
}

static uint64_t lowest_bit(uint64_t bits)
{
    return bits & -bits;
}

/* The bytes that follow a backslash which is not itself one of them. */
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

/* Takes in a bracket, and returns whether it is the last. So is one that closes nothing. */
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
    struct cor_nesting state = *nesting; /* in registers: text might alias the caller's */
    const char *after = NULL;
    for (; !after && end - at >= BLOCK; at += BLOCK)
        after = scan_block(&state, at);
    for (; !after && at < end; at++)
        after = scan_byte(&state, *at) ? at + 1 : NULL;
    *nesting = state;
    return after;
}

static const char *find_quote_or_backslash(const char *at, const char *end)
{
    for (; end - at >= COR_LANES; at += COR_LANES) {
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
