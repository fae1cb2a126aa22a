/* Merge keys: which lists of the built-in kinds have one, and how to work with such lists. */
#ifndef COR_OBJECT_MERGE_KEYS_H
#define COR_OBJECT_MERGE_KEYS_H

#include <coracle/json.h>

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

/*
 * Lists whose elements are named by the member `key`, or by their whole value if `key` is "".
 * Two elements may have one name, as port 53 has over TCP and UDP.
 */

/* NULL if `item` has none. */
const json_t *cor_keyed_name(const json_t *item, const char *key);

/* Finds names in constant time. It does not follow changes to the list. */
struct cor_keyed_index {
    const char *key;
    json_t *positions;
};

#define cor_auto_keyed_index                                                                       \
    __attribute__((cleanup(cor_keyed_index_release))) struct cor_keyed_index

struct cor_keyed_index cor_keyed_index_of(const json_t *list, const char *key);
void cor_keyed_index_release(struct cor_keyed_index *index);

/* Does nothing if the name is there already. */
void cor_keyed_index_add(struct cor_keyed_index *index, const json_t *item, size_t position);

/* The position of the first element named like `item`, or -1. */
int64_t cor_keyed_index_find(const struct cor_keyed_index *index, const json_t *item);

/* Removes from `list` every element named in `unwanted`. */
void cor_keyed_remove(json_t *list, const json_t *unwanted, const char *key);

/*
 * Puts the elements of `list` that are named in `order` in that order. Each of the others goes
 * before the first of those that followed it in `before`, or else at the end.
 */
void cor_keyed_arrange(json_t *list, const json_t *order, const json_t *before, const char *key);

#endif
