/*
 * Accepting what admission has made of our writes.
 *
 * A mutating webhook may store another value than the one that we sent. The reconciler then finds
 * that field wrong, and would send the same value again for ever. This ends in three steps:
 *
 * 1. After a write, its key keeps what the write asked for and what the server replied.
 * 2. The next reconcile wants to change the object again. If the last write asked for each of those
 *    changes, and each field is still as in the reply, then admission has altered our write. In
 *    place of the change, we write the record: an annotation that lists those fields.
 * 3. From then on, a change is dropped if the record lists all its fields, with the values that the
 *    reconciler wants and those that the object has. Any other change is sent whole.
 *
 * The record maps the path of each field to two hashes, "<what we want> <what was stored>". Some
 * webhooks store a new value at every write, such as the time. If our writing the record changes a
 * field, its second hash becomes "*", which matches any value.
 *
 * If we crash before the record is written, the next process sends the change once more, and starts
 * again from step 1.
 */
#ifndef COR_CONTROLLER_ADMITTED_H
#define COR_CONTROLLER_ADMITTED_H

#include "controller/plan.h"

#include <coracle/children.h>

/* The last write to each object that a key has just written. Zero it to initialise it. */
struct cor_last_writes {
    struct cor_map by_id;
};

void cor_last_writes_release(struct cor_last_writes *writes);

/* Whether `plan` has made a new update, which the next reconcile must check for alterations. */
bool cor_last_writes_need_recheck(const struct cor_last_writes *writes,
                                  const struct cor_plan *plan);

/*
 * Forgets the writes that a reconcile did not need. Call it as one ends, unless a conflict or a
 * lost reply has cut it short.
 */
void cor_last_writes_expire(struct cor_last_writes *writes);

/* Keeps the writes of `plan`, if another reconcile is to follow at once. Call it after expiring. */
void cor_last_writes_add(struct cor_last_writes *writes, const struct cor_plan *plan,
                         bool has_follow_up);

/* Whether the server said that it does not know some fields of the last write to `object`. */
bool cor_last_write_had_unknown_fields(const struct cor_last_writes *writes, const json_t *object);

/* A quick test: if it is false, there is no need to call cor_is_admitted(). */
bool cor_may_be_admitted(const struct cor_last_writes *writes, const json_t *have,
                         const json_t *want);

/*
 * Whether admission accounts for all differences between `have` and `want`, so that no change is to
 * be sent. `is_complete` is as for cor_plan_accepts(). If the record on `have` must be brought up
 * to date, `*patch` becomes the merge patch for that, which is owned. Otherwise it becomes NULL.
 */
bool cor_is_admitted(struct cor_last_writes *writes, const struct cor_source *source,
                     const json_t *have, const json_t *want, bool is_complete, json_t **patch);

/* What the record of `stored` says that admission will make of `updated`. This is for dry runs. */
json_t *cor_admitted_new(const json_t *stored, const json_t *updated);

#endif
