/*
 * Which keys a controller leaves alone: other namespaces, other shards, and suspended objects.
 * Unlike a predicate of controller-runtime, it is asked as a key leaves the queue, not for each
 * event.
 */
#ifndef COR_CONTROLLER_PREDICATE_H
#define COR_CONTROLLER_PREDICATE_H

#include "controller/reconcile.h"

/* Zero it, and then set `context`, which it borrows. */
struct cor_predicate {
    const struct cor_controller_context *context;
    struct cor_map annotated; /* by key, for each object whose suspend annotation is not "false" */
    size_t suspended;
};

void cor_predicate_release(struct cor_predicate *predicate);

/*
 * Whether `key` is ours to reconcile. An object that is gone has no labels to tell its shard, so
 * every shard reconciles its key. Suspending and resuming are logged, and recorded as Events.
 */
bool cor_predicate_covers(struct cor_predicate *predicate, const char *key);

/* Whether `primary`, which may be NULL, is not ours or is suspended. It announces nothing. */
bool cor_predicate_excludes(const struct cor_controller_context *context,
                            const struct cor_entry *primary);

/* Adds the keys that it remembers something about, borrowed and in no order. */
void cor_predicate_add_keys(const struct cor_predicate *predicate, struct cor_vec *keys);

#endif
