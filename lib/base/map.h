/*
 * A hash table from strings to pointers. It borrows both: a key must stay valid while it is in
 * the table, which is easiest if it is part of the value. The order of iteration differs from
 * run to run, so sort before it can show.
 */
#ifndef COR_BASE_MAP_H
#define COR_BASE_MAP_H

#include <coracle/memory.h>

/* These mix a value into `hash`. Their seed is secret, so the result differs from run to run. */
uint64_t cor_hash_word(uint64_t hash, uint64_t word);
uint64_t cor_hash_str(uint64_t hash, const char *text);

struct cor_map {
    struct cor_map_slot *slots;
    uint32_t len;
    uint32_t capacity; /* 0, or a power of two */
};

#define cor_auto_map __attribute__((cleanup(cor_map_release))) struct cor_map

/* Frees the table and leaves an empty, usable one. */
void cor_map_release(struct cor_map *map);

void *cor_map_get(const struct cor_map *map, const char *key);

/* Stores `key` and `value`, which must not be NULL. Returns the value replaced, if any. */
void *cor_map_put(struct cor_map *map, const char *key, const void *value);

/*
 * Stores and returns a new, zeroed `type` whose flexible array `member` holds a copy of `key`. The
 * map must not have that key. One free() releases both.
 */
#define cor_map_add(map, key, type, member)                                                        \
    ((type *)cor_map_add_block(map, key, sizeof(type), offsetof(type, member)))
void *cor_map_add_block(struct cor_map *map, const char *key, size_t size, size_t key_offset);

/* Returns the value removed, if any. */
void *cor_map_remove(struct cor_map *map, const char *key);

/* The next value at or after `*position`, which starts at 0; NULL at the end. */
void *cor_map_next(const struct cor_map *map, size_t *position);

/* cor_map_each(struct thing, value, &things) { ... }. The table must not change meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name. */
#define cor_map_each(type, value, map)                                                             \
    for (size_t value##_position = 0, value##_once = 1; value##_once; value##_once = 0)            \
        for (type * value; (value = cor_map_next(map, &value##_position));)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
