#include "controller/read_set.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 16
};

/*
 * One look-up by one key. Thousands of keys may share a look-up, and so a chain. Each read knows
 * the pointer that leads to it, so that it can leave its chain without walking that.
 */
struct cor_read {
    uint64_t hash;
    const char *key;
    struct cor_read *next;
    struct cor_read **led_by;
};

struct reader {
    struct cor_read *reads;
    size_t len;
    char key[];
};

static uint64_t hash_of(struct cor_lookup lookup)
{
    uint64_t hash = cor_hash_word(lookup.type, (uintptr_t)lookup.source);
    return cor_hash_str(cor_hash_word(hash, (uintptr_t)lookup.index), lookup.name);
}

void cor_lookups_add(struct cor_lookups *lookups, struct cor_lookup lookup)
{
    if (lookups->len == lookups->capacity) {
        lookups->capacity = 2 * lookups->capacity ?: FIRST_CAPACITY;
        lookups->hashes = cor_resize(lookups->hashes, lookups->capacity, sizeof *lookups->hashes);
    }
    lookups->hashes[lookups->len++] = hash_of(lookup);
}

void cor_lookups_release(struct cor_lookups *lookups)
{
    free(lookups->hashes);
    *lookups = (struct cor_lookups){0};
}

static int compare_hashes(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static void drop_repeats(struct cor_lookups *lookups)
{
    qsort(lookups->hashes, lookups->len, sizeof *lookups->hashes, compare_hashes);
    size_t kept = 1;
    for (size_t i = 1; i < lookups->len; i++) {
        if (lookups->hashes[i] != lookups->hashes[kept - 1])
            lookups->hashes[kept++] = lookups->hashes[i];
    }
    lookups->len = kept;
}

static struct cor_read **chain_of(const struct cor_read_set *set, uint64_t hash)
{
    return &set->chains[hash & (set->chain_count - 1)];
}

static void link_reads(struct cor_read_set *set, const struct reader *reader)
{
    for (struct cor_read *read = reader->reads; read < reader->reads + reader->len; read++) {
        read->led_by = chain_of(set, read->hash);
        read->next = *read->led_by;
        if (read->next)
            read->next->led_by = &read->next;
        *read->led_by = read;
    }
}

static void unlink_reads(const struct reader *reader)
{
    for (struct cor_read *read = reader->reads; read < reader->reads + reader->len; read++) {
        *read->led_by = read->next;
        if (read->next)
            read->next->led_by = read->led_by;
    }
}

/* Keeps at least one chain for every two reads. */
static void make_room(struct cor_read_set *set)
{
    if (set->read_count < 2 * set->chain_count)
        return;
    while (set->read_count >= 2 * set->chain_count)
        set->chain_count = 2 * set->chain_count ?: FIRST_CAPACITY;
    free(set->chains);
    set->chains = cor_alloc(set->chain_count * sizeof(struct cor_read *));
    cor_map_each (const struct reader, reader, &set->readers)
        link_reads(set, reader);
}

static void reader_free(struct reader *reader)
{
    free(reader->reads);
    free(reader);
}

void cor_read_set_release(struct cor_read_set *set)
{
    cor_map_each (struct reader, reader, &set->readers)
        reader_free(reader);
    cor_map_release(&set->readers);
    free(set->chains);
    *set = (struct cor_read_set){0};
}

void cor_read_set_forget(struct cor_read_set *set, const char *key)
{
    struct reader *reader = cor_map_remove(&set->readers, key);
    if (!reader)
        return;
    unlink_reads(reader);
    set->read_count -= reader->len;
    reader_free(reader);
}

void cor_read_set_replace(struct cor_read_set *set, const char *key, struct cor_lookups *lookups)
{
    cor_read_set_forget(set, key);
    if (lookups->len == 0)
        return;
    drop_repeats(lookups);
    set->read_count += lookups->len;
    make_room(set);

    struct reader *reader = cor_map_add(&set->readers, key, struct reader, key);
    reader->len = lookups->len;
    reader->reads = cor_alloc(reader->len * sizeof *reader->reads);
    for (size_t i = 0; i < reader->len; i++)
        reader->reads[i] = (struct cor_read){.hash = lookups->hashes[i], .key = reader->key};
    link_reads(set, reader);
}

void cor_read_set_find(const struct cor_read_set *set, struct cor_lookup lookup,
                       struct cor_vec *keys)
{
    if (set->read_count == 0)
        return;
    uint64_t hash = hash_of(lookup);
    for (const struct cor_read *read = *chain_of(set, hash); read; read = read->next) {
        if (read->hash == hash)
            cor_vec_push(keys, read->key);
    }
}

/* A search for the readers that one change concerns. */
struct search {
    const struct cor_read_set *set;
    const struct cor_source *source;
    const struct cor_index *index;
    struct cor_vec *keys;
};

static void add_readers(const struct search *search, enum cor_lookup_type type, const char *name)
{
    cor_read_set_find(search->set, (struct cor_lookup){type, search->source, search->index, name},
                      search->keys);
}

static void add_name(void *names, const char *name)
{
    cor_set_bool(names, true, name);
}

/* The buckets of the index that hold `entry`, which may be NULL, as the keys of a mapping. */
static json_t *buckets_new(const struct search *search, const struct cor_entry *entry)
{
    json_t *names = cor_object_new();
    if (entry)
        cor_index_visit(search->index, search->source->watch->kind->name, entry, add_name, names);
    return names;
}

/* The object is in `buckets` on one side of the change, and in `others` on the other side. */
static void add_bucket_readers(const struct search *search, const json_t *buckets,
                               const json_t *others)
{
    cor_each_member (name, unused, buckets) {
        add_readers(search, COR_LOOKUP_BUCKET, name);
        if (!cor_has(others, name)) {
            add_readers(search, COR_LOOKUP_COUNT, name);
            add_readers(search, COR_LOOKUP_BUCKETS, "");
        }
    }
}

void cor_read_set_find_readers(const struct cor_read_set *set, const struct cor_source *source,
                               const struct cor_entry *before, const struct cor_entry *after,
                               struct cor_vec *keys)
{
    if (set->read_count == 0)
        return;
    struct search search = {.set = set, .source = source, .keys = keys};
    add_readers(&search, COR_LOOKUP_OBJECT, cor_entry_key(after ?: before));
    if (!before || !after)
        add_readers(&search, COR_LOOKUP_PRESENCE, cor_entry_key(after ?: before));

    cor_vec_each (const struct cor_index, index, &source->indexes) {
        search.index = index;
        json_auto_t *old_buckets = buckets_new(&search, before);
        json_auto_t *new_buckets = buckets_new(&search, after);
        add_bucket_readers(&search, old_buckets, new_buckets);
        add_bucket_readers(&search, new_buckets, old_buckets);
    }
}
