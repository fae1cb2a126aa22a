/*
 * The mutation cache: keeps a store in step with three sources that overtake each other. Those are
 * lists, watch events, and the replies to this process's own requests.
 *
 * A reply goes into the store at once. Otherwise the next reconcile would see the object as it was
 * before our write, and repeat the write. The watch may then still deliver older versions of that
 * object, which would undo the reply. So the write counts as pending, and the object's events are
 * ignored, until the watch reaches the version of the reply.
 */
#ifndef COR_CACHE_MUTATION_CACHE_H
#define COR_CACHE_MUTATION_CACHE_H

#include "base/dlist.h"
#include "cache/store.h"

/* Zero it, and then set `store`, which it borrows. */
struct cor_mutation_cache {
    struct cor_store *store;
    struct cor_packer packer;
    struct cor_buf cursor;  /* the resource version that lists and events have reached */
    struct cor_vec staged;  /* the entries of a list under way */
    struct cor_map pending; /* the writes that the watch has yet to show, by key */
    struct cor_dlist order; /* of the pending writes, oldest first */
};

void cor_mutation_cache_release(struct cor_mutation_cache *cache);

/* A list. Beginning one discards any other; nothing shows in the store until it is committed. */
void cor_mutation_cache_begin_list(struct cor_mutation_cache *cache);
void cor_mutation_cache_stage(struct cor_mutation_cache *cache, const struct cor_entry *entry);
void cor_mutation_cache_commit_list(struct cor_mutation_cache *cache, const char *version);

/* Drops all but the first `kept` staged entries, before a page is asked for again. */
void cor_mutation_cache_unstage(struct cor_mutation_cache *cache, size_t kept);

/* Watch events. */
void cor_mutation_cache_apply(struct cor_mutation_cache *cache, const struct cor_entry *entry,
                              bool is_deleted);
void cor_mutation_cache_advance(struct cor_mutation_cache *cache, const char *version);

/* Replies: the object exists as `entry`; or it was deleted, or no longer matches the selector. */
void cor_mutation_cache_learn(struct cor_mutation_cache *cache, const struct cor_entry *entry,
                              uint64_t now_ms);
void cor_mutation_cache_learn_gone(struct cor_mutation_cache *cache, const char *key,
                                   const char *uid, const char *version, uint64_t now_ms);

/* Whether any write is pending. If so, `*since_ms` is when the reply to the oldest one came. */
bool cor_mutation_cache_is_ahead(const struct cor_mutation_cache *cache, uint64_t *since_ms);

#endif
