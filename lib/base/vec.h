/* A growable array of pointers. It owns its storage but not what the pointers point to. */
#ifndef COR_BASE_VEC_H
#define COR_BASE_VEC_H

#include <coracle/memory.h>

struct cor_vec {
    void **items;
    size_t len;
    size_t capacity;
};

#define cor_auto_vec __attribute__((cleanup(cor_vec_release))) struct cor_vec

/* Frees the storage and leaves an empty, usable vector. */
void cor_vec_release(struct cor_vec *vec);

/* `item` must not be NULL. */
void cor_vec_push(struct cor_vec *vec, const void *item);

/* Removes and returns the last item, which must be there. */
static inline void *cor_vec_pop(struct cor_vec *vec)
{
    return vec->items[--vec->len];
}

/* Removes the first occurrence of `item`, if any, keeping the order of the rest. */
void cor_vec_remove(struct cor_vec *vec, const void *item);

bool cor_vec_has(const struct cor_vec *vec, const void *item);

/* `compare` gets the items themselves. */
void cor_vec_sort(struct cor_vec *vec, int (*compare)(const void *a, const void *b));

/* cor_vec_each(struct thing, item, &things) { ... }. Items pushed meanwhile are visited too. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name. */
#define cor_vec_each(type, item, vec)                                                              \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                   \
        for (type * item; item##_index < (vec)->len && (item = (vec)->items[item##_index]);        \
             item##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
