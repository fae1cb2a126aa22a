#include "cache/delta.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    SHORTEST_PIECE = sizeof(uint64_t),
    SLOT_BITS = 11,
};

/*
 * A delta is a series of these steps. Each is followed by some literal bytes, and stands for those
 * bytes and then a piece of the model.
 */
struct step {
    uint8_t own_len;
    uint8_t piece_len;
    uint16_t piece_at;
};

struct cor_differ {
    struct cor_span model;
    uint16_t places[1 << SLOT_BITS]; /* by slot_of(): where the model may have those bytes */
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

/* How many bytes, up to `most`, they start with in common; but 0 if that is less than a word. */
static size_t common_len(const char *a, const char *b, size_t most)
{
    size_t len = 0;
    while (len + SHORTEST_PIECE <= most && word_at(a + len) == word_at(b + len))
        len += SHORTEST_PIECE;
    while (len > 0 && len < most && a[len] == b[len])
        len++;
    return len;
}

struct cor_differ *cor_differ_new(struct cor_span model)
{
    struct cor_differ *differ = cor_alloc(sizeof *differ);
    differ->model = (struct cor_span){model.data, MIN(model.len, UINT16_MAX)};
    for (size_t end = differ->model.len; end >= SHORTEST_PIECE; end--)
        differ->places[slot_of(model.data + end - SHORTEST_PIECE)] =
            (uint16_t)(end - SHORTEST_PIECE);
    return differ;
}

void cor_differ_free(struct cor_differ *differ)
{
    free(differ);
}

/* The first step of `text`, which is not empty. */
static struct step next_step(const struct cor_differ *differ, struct cor_span text)
{
    const struct cor_span model = differ->model;
    for (size_t own = 0; own <= UINT8_MAX && own + SHORTEST_PIECE <= text.len; own++) {
        size_t at = differ->places[slot_of(text.data + own)];
        size_t most = MIN(UINT8_MAX, MIN(model.len - at, text.len - own));
        size_t len = common_len(model.data + at, text.data + own, most);
        if (len > 0)
            return (struct step){(uint8_t)own, (uint8_t)len, (uint16_t)at};
    }
    return (struct step){.own_len = (uint8_t)MIN(text.len, UINT8_MAX)};
}

void cor_delta_write(struct cor_buf *out, const struct cor_differ *differ, struct cor_span text)
{
    while (text.len > 0) {
        struct step step = next_step(differ, text);
        cor_buf_add(out, (const char *)&step, sizeof step);
        cor_buf_add(out, text.data, step.own_len);
        size_t done = (size_t)step.own_len + step.piece_len;
        text = (struct cor_span){text.data + done, text.len - done};
    }
}

void cor_delta_expand(struct cor_buf *out, struct cor_span model, struct cor_span delta)
{
    struct step step;
    for (size_t at = 0; at < delta.len; at += sizeof step + step.own_len) {
        memcpy(&step, delta.data + at, sizeof step);
        cor_buf_add(out, delta.data + at + sizeof step, step.own_len);
        cor_buf_add(out, model.data + step.piece_at, step.piece_len);
    }
}
