/* Entries by key and by index. */
#ifndef COR_CACHE_STORE_H
#define COR_CACHE_STORE_H

#include "base/map.h"
#include "base/vec.h"
#include "cache/entry.h"

#include <coracle/view.h>

/* Objects by the UID of their controller. */
extern const struct cor_index cor_index_controller;

/*
 * The name of the bucket for `value`. An index has one bucket for each value in each namespace, or
 * one for each value if it spans namespaces. Owned.
 */
char *cor_bucket_name_new(const struct cor_index *index, const char *ns, const char *value);

/* Calls `visit` with the name of each bucket that `entry`, an object of `kind`, belongs in. */
typedef void cor_bucket_fn(void *arg, const char *name);
void cor_index_visit(const struct cor_index *index, const char *kind, const struct cor_entry *entry,
                     cor_bucket_fn *visit, void *arg);

/*
 * `before` is NULL for an add, and `after` for a delete. Otherwise they have the same UID, and may
 * differ in nothing but the resource version.
 */
typedef void cor_change_fn(void *arg, const struct cor_entry *before,
                           const struct cor_entry *after);

struct cor_store;

/*
 * Borrows `kind`, the name of its objects' kind. `indexes` holds const struct cor_index.
 * `on_change` may read the store, but not change it.
 */
struct cor_store *cor_store_new(const char *kind, const struct cor_vec *indexes,
                                cor_change_fn *on_change, void *arg);
void cor_store_free(struct cor_store *store);

const struct cor_entry *cor_store_get(const struct cor_store *store, const char *key);

/* Consumes `entry`. One with another UID than its predecessor is a removal and an addition. */
void cor_store_put(struct cor_store *store, struct cor_entry *entry);
void cor_store_remove(struct cor_store *store, const char *key);

/* Every entry, by key. */
const struct cor_map *cor_store_entries(const struct cor_store *store);

/* Adds the entries that one of the store's indexes files under `ns` and `value`, in no order. */
void cor_store_find(const struct cor_store *store, const struct cor_index *index, const char *ns,
                    const char *value, struct cor_vec *found);
size_t cor_store_count(const struct cor_store *store, const struct cor_index *index, const char *ns,
                       const char *value);

/*
 * Another object with the same controller as `entry`, which need not be in the store. It looks only
 * at a few of those that share a bucket with `entry`, so NULL does not mean that there is none.
 */
const struct cor_entry *cor_store_find_sibling(const struct cor_store *store,
                                               const struct cor_entry *entry);

/* As cor_view_index_values(). */
void cor_store_index_values(const struct cor_store *store, const struct cor_index *index,
                            json_t *values);

#endif
