/*
 * A cache of whole objects that we have read or written, for a kind whose informer keeps only
 * metadata. Each stays until its object changes, so that no resource version is read twice.
 */
#ifndef COR_CACHE_WHOLE_CACHE_H
#define COR_CACHE_WHOLE_CACHE_H

#include "base/map.h"
#include "cache/entry.h"

/* Zero it to initialise it. */
struct cor_whole_cache {
    struct cor_map entries;
    struct cor_packer packer;
};

/* Leaves an empty, usable one. */
void cor_whole_cache_release(struct cor_whole_cache *cache);

/* Keeps `object`, with its managed fields. */
void cor_whole_cache_put(struct cor_whole_cache *cache, struct cor_span object);
void cor_whole_cache_remove(struct cor_whole_cache *cache, const char *key);

/* The object at `key`, if it is there in that resource version; else NULL. */
const struct cor_entry *cor_whole_cache_get(const struct cor_whole_cache *cache, const char *key,
                                            const char *version);

#endif
