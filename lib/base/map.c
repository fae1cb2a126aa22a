/*
 * Open addressing with linear probing. Removal shifts later slots back, so there are no tombstones.
 */
#include "base/map.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

/*
 * Slots are a large part of what a cached object takes. In the slot a hash would be padded to eight
 * bytes, so the hashes follow the slots as an array of their own.
 */
struct cor_map_slot {
    const char *key; /* NULL if the slot is free */
    void *value;
};

static uint32_t *hashes_of(const struct cor_map *map)
{
    return (uint32_t *)(map->slots + map->capacity);
}

/* Tenants choose the object names that are keys. With a secret seed they cannot make collisions. */
static uint64_t seeds[2];

__attribute__((constructor)) static void seed_from_kernel(void)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): this is how the kernel hands it over. */
    memcpy(seeds, (const void *)getauxval(AT_RANDOM), sizeof seeds);
}

static uint64_t fold_product(uint64_t a, uint64_t b)
{
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t cor_hash_word(uint64_t hash, uint64_t word)
{
    return fold_product(hash ^ word, seeds[1] | 1);
}

uint64_t cor_hash_str(uint64_t hash, const char *text)
{
    size_t len = strlen(text);
    uint64_t word;
    hash += seeds[0] + len;
    for (; len >= sizeof word; text += sizeof word, len -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = cor_hash_word(hash, word);
    }
    word = 0;
    memcpy(&word, text, len);
    return fold_product(cor_hash_word(hash, word), 0x9e3779b97f4a7c15);
}

static uint32_t hash_of(const char *key)
{
    return (uint32_t)cor_hash_str(0, key);
}

/* The slot that holds `key`, or the free one where it would go. */
static struct cor_map_slot *probe(const struct cor_map *map, const char *key, uint32_t hash)
{
    uint32_t mask = map->capacity - 1;
    for (uint32_t i = hash & mask;; i = (i + 1) & mask) {
        struct cor_map_slot *slot = &map->slots[i];
        if (!slot->key || (hashes_of(map)[i] == hash && strcmp(slot->key, key) == 0))
            return slot;
    }
}

static void fill(struct cor_map *map, struct cor_map_slot *slot, struct cor_map_slot content,
                 uint32_t hash)
{
    *slot = content;
    hashes_of(map)[slot - map->slots] = hash;
}

static void grow(struct cor_map *map)
{
    struct cor_map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 4;
    map->slots = cor_alloc(map->capacity * (sizeof *map->slots + sizeof(uint32_t)));
    for (uint32_t i = 0; i < old.capacity; i++) {
        uint32_t hash = hashes_of(&old)[i];
        if (old.slots[i].key)
            fill(map, probe(map, old.slots[i].key, hash), old.slots[i], hash);
    }
    free(old.slots);
}

void cor_map_release(struct cor_map *map)
{
    free(map->slots);
    *map = (struct cor_map){0};
}

void *cor_map_get(const struct cor_map *map, const char *key)
{
    return map->len ? probe(map, key, hash_of(key))->value : NULL;
}

void *cor_map_put(struct cor_map *map, const char *key, const void *value)
{
    assert(value);
    if (map->len >= map->capacity / 4 * 3)
        grow(map);

    uint32_t hash = hash_of(key);
    struct cor_map_slot *slot = probe(map, key, hash);
    void *replaced = slot->value;
    if (!replaced)
        map->len++;
    fill(map, slot, (struct cor_map_slot){key, (void *)value}, hash);
    return replaced;
}

void *cor_map_add_block(struct cor_map *map, const char *key, size_t size, size_t key_offset)
{
    size_t key_size = strlen(key) + 1;
    char *block = cor_alloc(size + key_size);
    cor_map_put(map, memcpy(block + key_offset, key, key_size), block);
    return block;
}

void *cor_map_remove(struct cor_map *map, const char *key)
{
    if (!map->len)
        return NULL;
    struct cor_map_slot *slot = probe(map, key, hash_of(key));
    void *removed = slot->value;
    if (!removed)
        return NULL;

    uint32_t mask = map->capacity - 1;
    uint32_t hole = (uint32_t)(slot - map->slots);
    for (uint32_t i = (hole + 1) & mask; map->slots[i].key; i = (i + 1) & mask) {
        uint32_t hash = hashes_of(map)[i];
        bool probed_past_hole = ((i - hash) & mask) >= ((i - hole) & mask);
        if (probed_past_hole) {
            fill(map, &map->slots[hole], map->slots[i], hash);
            hole = i;
        }
    }
    map->slots[hole] = (struct cor_map_slot){0};
    map->len--;
    return removed;
}

void *cor_map_next(const struct cor_map *map, size_t *position)
{
    while (*position < map->capacity) {
        void *value = map->slots[(*position)++].value;
        if (value)
            return value;
    }
    return NULL;
}
