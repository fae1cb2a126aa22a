/* What tells one manifest's object from another's, and the names that a server would generate. */
#ifndef COR_OBJECT_IDENTITY_H
#define COR_OBJECT_IDENTITY_H

#include <coracle/object.h>

/* The API server generates a name from the start of `generateName` and a random suffix. */
enum {
    COR_NAME_SUFFIX_LEN = 5,
    COR_NAME_PREFIX_LIMIT = 63 - COR_NAME_SUFFIX_LEN,
};

#define COR_NAME_SUFFIX_LETTERS "bcdfghjklmnpqrstvwxz2456789"

/* "group/kind/namespace/name", which is the same in every version of the kind. Owned. */
char *cor_identity_new(const json_t *object);

/*
 * Names each of `manifests` that has only a `generateName`, so that no other has its identity. The
 * suffix depends on `seed`, and on how many of that kind, namespace and prefix came before it.
 */
void cor_generate_names(json_t *manifests, size_t seed);

/*
 * What applying `manifests` in order to an empty cluster leaves: the last copy of each object, in
 * the place of the first. That copy is edited to keep the status, UID, creation time and generation
 * of an earlier one, where it has none of its own. The list shares the objects.
 */
json_t *cor_last_copies_new(json_t *manifests);

#endif
