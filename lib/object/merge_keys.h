/* Which parts of the built-in kinds a strategic merge patch treats unlike a JSON merge patch. */
#ifndef COR_OBJECT_MERGE_KEYS_H
#define COR_OBJECT_MERGE_KEYS_H

#include <stdbool.h>

struct cor_merge_field {
    const char *name;

    /* For a list that merges: the member that names an element, or "" for a set of scalars. */
    const char *key;

    /* Those of a mapping, or of a list's elements, up to one with no name. May be NULL. */
    const struct cor_merge_field *fields;

    /* For a mapping that a patch replaces whole. */
    bool is_atomic;
};

/* Neither returns NULL: what is not listed has no special rule. Every kind has `metadata`. */
const struct cor_merge_field *cor_merge_root(const char *kind);
const struct cor_merge_field *cor_merge_child(const struct cor_merge_field *parent,
                                              const char *name);

#endif
