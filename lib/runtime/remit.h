/* Which keys a controller leaves alone: other namespaces, other shards, and suspended objects. */
#ifndef COR_RUNTIME_REMIT_H
#define COR_RUNTIME_REMIT_H

#include "runtime/pass.h"

struct cor_remit {
    const struct cor_pass_context *context;
    struct cor_map requests; /* by key, for each object that asks anything but "go on" */
    size_t suspended;
};

/* Borrows `context`, whose feeds must not be wanted yet. */
void cor_remit_init(struct cor_remit *remit, const struct cor_pass_context *context);
void cor_remit_release(struct cor_remit *remit);

/*
 * Whether `key` is ours to reconcile. An object that is gone is every shard's to clean up after.
 * Suspending and resuming are logged, and recorded as Events.
 */
bool cor_remit_covers(struct cor_remit *remit, const char *key);

/* Whether `primary`, which may be NULL, is not ours or is suspended. It announces nothing. */
bool cor_remit_excludes(const struct cor_pass_context *context, const struct cor_entry *primary);

/* Adds the keys that it remembers something about, borrowed and in no order. */
void cor_remit_add_keys(const struct cor_remit *remit, struct cor_vec *keys);

#endif
