/* What every fuzz target shares. A target's file defines `fuzz_target` and nothing else of the
 * engine.
 */
#ifndef FUZZ_SUPPORT_TARGET_H
#define FUZZ_SUPPORT_TARGET_H

#include "json/span.h"

#include <coracle/json.h>

struct target {
    /* Adds inputs to start from: a string stands for its bytes, and anything else for its JSON. */
    void (*add_seeds)(json_t *seeds);

    /* Ends the process if the code under test does wrong by `input`. */
    void (*check)(struct cor_span input);

    /* The share of mutations that edit an input as a JSON tree, if it is one, and not as bytes. */
    unsigned tree_percent;
};

extern const struct target fuzz_target;

/* Adds the input that `seed` stands for. */
void write_seed(struct cor_buf *out, const json_t *seed);

/* A finding: prints the message and aborts. */
__attribute__((noreturn)) void report_finding(const char *format, ...) COR_PRINTF(1, 2);

#define require(condition, ...) ((condition) ? (void)0 : report_finding(__VA_ARGS__))

/* A finding that shows both sides, unless they are equal. */
void require_equal(const json_t *got, const json_t *want, const char *what);

/* A finding unless `err` blames the input, in a message of valid UTF-8. */
void require_refusal(const struct cor_error *err);

/* `input` as jansson alone reads it; NULL if it is no JSON, or has a key twice. */
json_t *strict_json_new(struct cor_span input);

/* A copy without null members, inside lists too. */
json_t *bare_new(const json_t *json);

/* `input` up to its first NUL. Owned. */
char *input_text_new(struct cor_span input);

/* Chance that depends on nothing but its seed, so that a finding replays. */
struct dice {
    uint64_t state;
};

struct dice dice_for(struct cor_span input);

/* A number in [0, bound), or 0. */
size_t roll(struct dice *dice, size_t bound);

/* An element of `list`; NULL if it has none. */
const json_t *draw(struct dice *dice, const json_t *list);

#endif
