/*
 * Lists whose elements are named by the member `key`, or by their whole value if `key` is "".
 * Two elements may have one name, as port 53 has over TCP and UDP.
 */
#ifndef COR_OBJECT_KEYED_LIST_H
#define COR_OBJECT_KEYED_LIST_H

#include <coracle/json.h>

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
