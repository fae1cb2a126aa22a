#include "cache/delta.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    SHORTEST_PIECE = sizeof(uint64_t),
    LONGEST_PIECE = UINT8_MAX,
    SLOT_BITS = 11,
    USUAL_TEXT_BYTES = 4096,
};

/* A delta is a series of steps. Each stands for literal bytes and then a piece of the base. */
struct step {
    struct cor_span literal;
    size_t piece_at;
    size_t piece_len;
};

/*
 * A step is written in four parts:
 *
 *     1 byte     the literal's length, and the two flags
 *     1 byte     the piece's length
 *     2 bytes    the piece's place, unless IS_AHEAD
 *     n bytes    the literal; or, if IS_REPEAT, one byte that says how far back the delta has it
 *
 * Siblings differ mostly in timestamps, and both flags are for those. A timestamp is as long as the
 * one that it replaces, so the reader can work out the next piece's place: IS_AHEAD. And a pod has
 * the same few timestamps in many fields: IS_REPEAT.
 */
enum {
    LONGEST_LITERAL = 0x3f,
    IS_AHEAD = 0x40,
    IS_REPEAT = 0x80,
    SHORTEST_REPEAT = 2,
    FARTHEST_REPEAT = UINT8_MAX,
};

/* Where the next piece starts, if the literal before it replaces as many bytes of the base. */
static size_t place_ahead(const struct step *step, size_t literal_len)
{
    return step->piece_at + step->piece_len + literal_len;
}

/* Finding the steps. */

struct cor_differ {
    struct cor_span base;
    uint16_t places[1 << SLOT_BITS]; /* by slot_of(): where the base may have those bytes */
};

static uint64_t word_at(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static size_t slot_of(const char *bytes)
{
    return (word_at(bytes) * 0x9e3779b97f4a7c15) >> (64 - SLOT_BITS);
}

struct cor_differ *cor_differ_new(struct cor_span base)
{
    struct cor_differ *differ = cor_alloc(sizeof *differ);
    differ->base = (struct cor_span){base.data, MIN(base.len, UINT16_MAX)};
    for (size_t end = differ->base.len; end >= SHORTEST_PIECE; end--)
        differ->places[slot_of(base.data + end - SHORTEST_PIECE)] =
            (uint16_t)(end - SHORTEST_PIECE);
    return differ;
}

void cor_differ_free(struct cor_differ *differ)
{
    free(differ);
}

/* How many bytes at the start of `text` match the base at `at`; 0 if under SHORTEST_PIECE. */
static inline size_t piece_len_at(struct cor_span base, size_t at, struct cor_span text)
{
    size_t most = at < base.len ? MIN(LONGEST_PIECE, MIN(base.len - at, text.len)) : 0;
    size_t len = 0;
    while (len + SHORTEST_PIECE <= most &&
           word_at(base.data + at + len) == word_at(text.data + len))
        len += SHORTEST_PIECE;
    while (len > 0 && len < most && base.data[at + len] == text.data[len])
        len++;
    return len;
}

/*
 * The first step of `text`, which is not empty and follows the step `last`. The literal grows byte
 * by byte until a piece matches. Two places in the base are tried: where the last piece would go
 * on, and where the index has seen those bytes.
 */
static struct step next_step(const struct cor_differ *differ, const struct step *last,
                             struct cor_span text)
{
    for (size_t literal_len = 0;
         literal_len <= LONGEST_LITERAL && literal_len + SHORTEST_PIECE <= text.len;
         literal_len++) {
        struct cor_span literal = {text.data, literal_len};
        struct cor_span rest = {text.data + literal_len, text.len - literal_len};
        size_t ahead_at = place_ahead(last, literal_len);
        size_t found_at = differ->places[slot_of(rest.data)];
        size_t ahead_len = piece_len_at(differ->base, ahead_at, rest);
        size_t found_len = found_at == ahead_at ? 0 : piece_len_at(differ->base, found_at, rest);
        if (found_len > ahead_len)
            return (struct step){literal, found_at, found_len};
        if (ahead_len > 0)
            return (struct step){literal, ahead_at, ahead_len};
    }
    size_t literal_len = MIN(text.len, LONGEST_LITERAL);
    return (struct step){
        {text.data, literal_len}, MIN(place_ahead(last, literal_len), differ->base.len), 0};
}

/* Writing. */

/* Looks for `literal` between `start` and `end`. Returns how far before `end` it begins, or 0. */
static size_t distance_back_to(struct cor_span literal, const char *start, const char *end)
{
    if (literal.len < SHORTEST_REPEAT)
        return 0;
    size_t reach = MIN((size_t)(end - start), FARTHEST_REPEAT);
    for (const char *at = end - reach; (at = memchr(at, *literal.data, (size_t)(end - at))); at++) {
        if ((size_t)(end - at) >= literal.len && memcmp(at, literal.data, literal.len) == 0)
            return (size_t)(end - at);
    }
    return 0;
}

/* The delta begins at `start` in `out`. */
static void write_step(struct cor_buf *out, size_t start, const struct step *last, struct step step)
{
    char *to = cor_buf_reserve(out, 4 + step.literal.len);
    bool is_ahead = step.piece_at == place_ahead(last, step.literal.len);
    size_t distance = distance_back_to(step.literal, out->data + start, to);

    *to++ = (char)(step.literal.len | (is_ahead ? IS_AHEAD : 0) | (distance ? IS_REPEAT : 0));
    *to++ = (char)step.piece_len;
    if (!is_ahead)
        to = mempcpy(to, &(uint16_t){(uint16_t)step.piece_at}, sizeof(uint16_t));
    if (distance)
        *to++ = (char)distance;
    else
        to = mempcpy(to, step.literal.data, step.literal.len);
    cor_buf_commit(out, to);
}

void cor_delta_write(struct cor_buf *out, const struct cor_differ *differ, struct cor_span text)
{
    size_t start = out->len;
    struct step last = {0};
    while (text.len > 0) {
        struct step step = next_step(differ, &last, text);
        write_step(out, start, &last, step);
        size_t done = step.literal.len + step.piece_len;
        text = (struct cor_span){text.data + done, text.len - done};
        last = step;
    }
}

/* Reading. */

/* Replaces `step` with the one that follows it, at `from`. Returns where that one ends. */
static inline const char *read_step(struct step *step, const char *from)
{
    const char *start = from;
    uint8_t head = (uint8_t)*from++;
    size_t literal_len = head & LONGEST_LITERAL;
    uint16_t piece_at = (uint16_t)place_ahead(step, literal_len);
    uint8_t piece_len = (uint8_t)*from++;
    if (!(head & IS_AHEAD)) {
        memcpy(&piece_at, from, sizeof piece_at);
        from += sizeof piece_at;
    }
    const char *literal = head & IS_REPEAT ? start - (uint8_t)*from : from;
    *step = (struct step){{literal, literal_len}, piece_at, piece_len};
    return from + (head & IS_REPEAT ? 1 : literal_len);
}

void cor_delta_expand(struct cor_buf *out, struct cor_span base, struct cor_span delta)
{
    cor_buf_reserve(out, MIN(base.len, USUAL_TEXT_BYTES) + delta.len);
    struct step step = {0};
    for (size_t at = 0; at < delta.len;) {
        at = (size_t)(read_step(&step, delta.data + at) - delta.data);
        cor_buf_add(out, step.literal.data, step.literal.len);
        cor_buf_add(out, base.data + step.piece_at, step.piece_len);
    }
}
