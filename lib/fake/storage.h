/*
 * The fake API server's storage: objects by kind and key, numbered changes, and recent history.
 * A stored object never changes, so whoever holds a reference to it holds a snapshot.
 */
#ifndef COR_FAKE_STORAGE_H
#define COR_FAKE_STORAGE_H

#include "base/loop.h"

#include <coracle/object.h>

enum {
    COR_STORAGE_HISTORY = 1000 /* changes remembered for each kind */
};

struct cor_storage;

struct cor_revision {
    uint64_t number;      /* the resource version */
    const json_t *before; /* NULL for a creation */
    const json_t *after;  /* NULL for a removal */
};

typedef void cor_revision_fn(void *arg, const struct cor_revision *revision);

/* The first change gets `version` + 1. `on_change` sees each one, and must not make another. */
struct cor_storage *cor_storage_new(struct cor_loop *loop, uint64_t version,
                                    cor_revision_fn *on_change, void *arg);
void cor_storage_free(struct cor_storage *storage);

/* The number of the latest change. */
uint64_t cor_storage_version(const struct cor_storage *storage);

/* NULL if there is none. Valid until that object is replaced or removed. */
const json_t *cor_storage_get(const struct cor_storage *storage, const struct cor_kind *kind,
                              struct cor_key key);

/* A list of the objects of `kind`, or of all if that is NULL, by namespace, kind and name. */
json_t *cor_storage_list_new(const struct cor_storage *storage, const struct cor_kind *kind);

/*
 * Consumes `object`, completes its metadata as cor_fake_server_put() describes, and lends what is
 * stored afterwards. Storing what is already there changes nothing, not even the resource version.
 */
const json_t *cor_storage_put(struct cor_storage *storage, json_t *object);

/* Consumes and stores `object`, which another server holds, with the resource version it has. */
void cor_storage_import(struct cor_storage *storage, json_t *object);

/* Drops what is stored at `key`, and tells no watch of it. */
void cor_storage_forget(struct cor_storage *storage, const struct cor_kind *kind,
                        struct cor_key key);

/* Removes the object with the kind and key of `object`, if there is one. */
void cor_storage_remove(struct cor_storage *storage, const json_t *object);

/*
 * Shows `visit` the changes to `kind` after `version`. If the history does not reach back that
 * far, it shows none and returns false.
 */
bool cor_storage_replay(const struct cor_storage *storage, const struct cor_kind *kind,
                        uint64_t version, cor_revision_fn *visit, void *arg);

/* Forgets the history, so that no watch can resume from a version that has been given out. */
void cor_storage_compact(struct cor_storage *storage);

/* Writes `version` into an object's or a list's metadata. */
void cor_storage_stamp(json_t *object, uint64_t version);

#endif
