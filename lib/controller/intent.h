/*
 * What one write asks for: the fields that it changes, and their new values.
 *
 * It outlives the write, to be compared with the next. So it holds only hashes, 8 bytes a field.
 */
#ifndef COR_CONTROLLER_INTENT_H
#define COR_CONTROLLER_INTENT_H

#include <coracle/json.h>

/* Zero it to initialise it. */
struct cor_intent {
    struct cor_intent_field *fields; /* in the order of their paths' hashes */
    size_t len;
};

void cor_intent_release(struct cor_intent *intent);

/* The intent of turning `have`, which may be NULL, into `want`. */
struct cor_intent cor_intent_of_change(const json_t *have, const json_t *want);

/* The same for a status, without the times at which it changed: they differ at each attempt. */
struct cor_intent cor_intent_of_status(const json_t *have, const json_t *want);

/* One that takes all of `text` as a single field, which is much cheaper. */
struct cor_intent cor_intent_of_text(const char *text);

/* Whether it asks for `value`, which may be NULL, at `path` as cor_diff_visit() writes that. */
bool cor_intent_has(const struct cor_intent *intent, const char *path, const json_t *value);

/*
 * Whether an object has at `path` just what the intent asks for there. `state` is the intent of
 * creating that object as it is.
 */
bool cor_intent_is_met(const struct cor_intent *intent, const struct cor_intent *state,
                       const char *path);

/* Whether it asks for all that `other` does. */
bool cor_intent_covers(const struct cor_intent *intent, const struct cor_intent *other);

/* Adds the fields of `other`. Where both have one, the value of `other` wins. */
void cor_intent_merge(struct cor_intent *intent, const struct cor_intent *other);

/* A hash of it and of `salt`, which is the same in every run. */
uint32_t cor_intent_hash(const struct cor_intent *intent, const char *salt);

/* The same, of its paths alone. */
uint32_t cor_intent_hash_paths(const struct cor_intent *intent, const char *salt);

#endif
