/*
 * Edits JSON as a tree. It learns from examples which members and values go under each key, so most
 * of its edits are ones that a reader gets past its first check.
 */
#ifndef FUZZ_SUPPORT_MUTATOR_H
#define FUZZ_SUPPORT_MUTATOR_H

#include "support/target.h"

/* Edits `len` bytes in place, within `room`, and returns their new number. */
typedef size_t mutate_bytes_fn(uint8_t *bytes, size_t len, size_t room);

struct mutator;

/* `examples` is a list. `mutate_bytes` is used on keys and strings. */
struct mutator *mutator_new(const json_t *examples, mutate_bytes_fn *mutate_bytes);
void mutator_free(struct mutator *mutator);
COR_DEFINE_CLEANUP(mutator)

/* Makes one edit somewhere inside `tree`, which is an object or an array. */
void mutate_tree(const struct mutator *mutator, json_t *tree, struct dice *dice);

#endif
