#include "cache/store.h"

#include "cache/field_path.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIBLING_TRIES = 8 /* in each bucket */
};

const struct cor_index cor_index_namespace = {0};
const struct cor_index cor_index_controller = {.spans_namespaces = true};

struct bucket {
    struct cor_map entries;
    char name[];
};

/* Entries do not remember their buckets, to save memory. Those are found from the text again. */
struct indexer {
    const struct cor_index *index;
    struct cor_map buckets;
};

struct cor_store {
    const char *kind;
    struct cor_map entries;
    struct cor_vec indexers;
    cor_change_fn *on_change;
    void *arg;
};

struct cor_store *cor_store_new(const char *kind, const struct cor_vec *indexes,
                                cor_change_fn *on_change, void *arg)
{
    struct cor_store *store = cor_alloc(sizeof *store);
    *store = (struct cor_store){.kind = kind, .on_change = on_change, .arg = arg};
    cor_vec_each (const struct cor_index, index, indexes) {
        struct indexer *indexer = cor_alloc(sizeof *indexer);
        indexer->index = index;
        cor_vec_push(&store->indexers, indexer);
    }
    return store;
}

static void bucket_free(struct bucket *bucket)
{
    cor_map_release(&bucket->entries);
    free(bucket);
}

void cor_store_free(struct cor_store *store)
{
    if (!store)
        return;
    cor_vec_each (struct indexer, indexer, &store->indexers) {
        cor_map_each (struct bucket, bucket, &indexer->buckets)
            bucket_free(bucket);
        cor_map_release(&indexer->buckets);
        free(indexer);
    }
    cor_vec_release(&store->indexers);
    cor_map_each (struct cor_entry, entry, &store->entries)
        cor_entry_free(entry);
    cor_map_release(&store->entries);
    free(store);
}

struct membership {
    struct indexer *indexer;
    const struct cor_entry *entry;
};

static void add_to_bucket(void *arg, const char *name)
{
    const struct membership *membership = arg;
    struct cor_map *buckets = &membership->indexer->buckets;
    struct bucket *bucket = cor_map_get(buckets, name);
    if (!bucket)
        bucket = cor_map_add(buckets, name, struct bucket, name);
    cor_map_put(&bucket->entries, cor_entry_key(membership->entry), membership->entry);
}

/* If a newer entry for the same key has taken its place in the bucket, that one stays. */
static void remove_from_bucket(void *arg, const char *name)
{
    const struct membership *membership = arg;
    struct cor_map *buckets = &membership->indexer->buckets;
    struct bucket *bucket = cor_map_get(buckets, name);
    const char *key = cor_entry_key(membership->entry);
    if (!bucket || cor_map_get(&bucket->entries, key) != membership->entry)
        return;
    cor_map_remove(&bucket->entries, key);
    if (bucket->entries.len == 0)
        bucket_free(cor_map_remove(buckets, name));
}

char *cor_bucket_name_new(const struct cor_index *index, const char *ns, const char *value)
{
    return index->spans_namespaces ? cor_str_copy(value) : cor_format("%s/%s", ns, value);
}

/* A walk over the buckets of one index that hold one entry. */
struct bucket_walk {
    const struct cor_index *index;
    const struct cor_entry *entry;
    cor_bucket_fn *visit;
    void *arg;
};

/*
 * Builds the name as cor_bucket_name_new() does, from a namespace that is not a string of its own.
 */
static void visit_value(void *arg, const char *value)
{
    const struct bucket_walk *walk = arg;
    cor_auto_buf name = {0};
    if (!walk->index->spans_namespaces) {
        const char *key = cor_entry_key(walk->entry);
        const char *slash = strchr(key, '/');
        cor_buf_add(&name, key, slash ? (size_t)(slash - key) : 0);
        cor_buf_add_char(&name, '/');
    }
    cor_buf_add_str(&name, value);
    walk->visit(walk->arg, cor_buf_str(&name));
}

static void visit_computed_values(struct bucket_walk *walk, const char *kind, struct cor_span text)
{
    const char *field = walk->index->field;
    if (field && !cor_has_any_field(COR_STRINGS(field), text))
        return;
    json_auto_t *object = cor_entry_object_new(walk->entry, NULL, "", kind);
    json_auto_t *values = cor_array_new();
    walk->index->compute(object, values);
    cor_each (value, values)
        visit_value(walk, cor_as_str(value));
}

static void visit_buckets(struct bucket_walk *walk, const char *kind, struct cor_span text)
{
    const struct cor_index *index = walk->index;
    if (index->is_for_orphans && cor_controller_ref_in(cor_span_get(text, "metadata")).data)
        return;
    if (index == &cor_index_controller)
        cor_field_visit("uid", cor_controller_ref_in(cor_span_get(text, "metadata")), visit_value,
                        walk);
    else if (index->compute)
        visit_computed_values(walk, kind, text);
    else if (index->field)
        cor_field_visit(index->field, text, visit_value, walk);
    else
        visit_value(walk, "");
}

void cor_index_visit(const struct cor_index *index, const char *kind, const struct cor_entry *entry,
                     cor_bucket_fn *visit, void *arg)
{
    cor_auto_buf room = {0};
    struct bucket_walk walk = {index, entry, visit, arg};
    visit_buckets(&walk, kind, cor_entry_text(entry, &room));
}

/*
 * Calls add_to_bucket() or remove_from_bucket() for each bucket of each index that holds `entry`.
 */
static void update_indexes(struct cor_store *store, const struct cor_entry *entry,
                           cor_bucket_fn *update)
{
    cor_auto_buf room = {0};
    struct cor_span text = cor_entry_text(entry, &room);
    cor_vec_each (struct indexer, indexer, &store->indexers) {
        struct membership membership = {indexer, entry};
        struct bucket_walk walk = {indexer->index, entry, update, &membership};
        visit_buckets(&walk, store->kind, text);
    }
}

const struct cor_entry *cor_store_get(const struct cor_store *store, const char *key)
{
    return cor_map_get(&store->entries, key);
}

void cor_store_put(struct cor_store *store, struct cor_entry *entry)
{
    cor_auto(cor_entry) before = cor_map_put(&store->entries, cor_entry_key(entry), entry);
    if (before == entry)
        return;

    update_indexes(store, entry, add_to_bucket);
    /* If they are alike, they have the same buckets, and `entry` has replaced `before` in each. */
    if (before && !cor_entry_is_alike(before, entry))
        update_indexes(store, before, remove_from_bucket);

    bool is_replaced = before && strcmp(cor_entry_uid(before), cor_entry_uid(entry)) != 0;
    if (is_replaced)
        store->on_change(store->arg, before, NULL);
    store->on_change(store->arg, is_replaced ? NULL : before, entry);
}

void cor_store_remove(struct cor_store *store, const char *key)
{
    cor_auto(cor_entry) before = cor_map_remove(&store->entries, key);
    if (!before)
        return;
    update_indexes(store, before, remove_from_bucket);
    store->on_change(store->arg, before, NULL);
}

const struct cor_map *cor_store_entries(const struct cor_store *store)
{
    return &store->entries;
}

static const struct bucket *bucket_get(const struct cor_store *store, const struct cor_index *index,
                                       const char *ns, const char *value)
{
    cor_auto_free char *name = cor_bucket_name_new(index, ns, value);
    cor_vec_each (const struct indexer, indexer, &store->indexers) {
        if (indexer->index == index)
            return cor_map_get(&indexer->buckets, name);
    }
    return NULL;
}

void cor_store_find(const struct cor_store *store, const struct cor_index *index, const char *ns,
                    const char *value, struct cor_vec *found)
{
    const struct bucket *bucket = bucket_get(store, index, ns, value);
    if (!bucket)
        return;
    cor_map_each (const struct cor_entry, entry, &bucket->entries)
        cor_vec_push(found, entry);
}

size_t cor_store_count(const struct cor_store *store, const struct cor_index *index, const char *ns,
                       const char *value)
{
    const struct bucket *bucket = bucket_get(store, index, ns, value);
    return bucket ? bucket->entries.len : 0;
}

struct sibling_search {
    const struct indexer *indexer;
    const char *key;
    struct cor_span controller;
    const struct cor_entry *found;
};

static void search_bucket(void *arg, const char *name)
{
    struct sibling_search *search = arg;
    const struct bucket *bucket = cor_map_get(&search->indexer->buckets, name);
    if (!bucket)
        return;
    cor_auto_buf room = {0};
    size_t tries = 0;
    cor_map_each (const struct cor_entry, other, &bucket->entries) {
        if (search->found || tries++ == SIBLING_TRIES)
            return;
        if (strcmp(cor_entry_key(other), search->key) != 0 &&
            cor_span_equal(cor_entry_controller(other, &room), search->controller))
            search->found = other;
    }
}

const struct cor_entry *cor_store_find_sibling(const struct cor_store *store,
                                               const struct cor_entry *entry)
{
    cor_auto_buf room = {0};
    struct sibling_search search = {.key = cor_entry_key(entry),
                                    .controller = cor_entry_controller(entry, &room)};
    if (!search.controller.data)
        return NULL;
    cor_vec_each (const struct indexer, indexer, &store->indexers) {
        search.indexer = indexer;
        if (!search.found && !indexer->index->compute) /* that would parse the object */
            cor_index_visit(indexer->index, store->kind, entry, search_bucket, &search);
    }
    return search.found;
}

void cor_store_index_values(const struct cor_store *store, const struct cor_index *index,
                            json_t *values)
{
    cor_vec_each (const struct indexer, indexer, &store->indexers) {
        if (indexer->index != index)
            continue;
        cor_map_each (const struct bucket, bucket, &indexer->buckets) {
            cor_auto_free char *name = cor_str_copy(bucket->name);
            struct cor_key key =
                index->spans_namespaces ? (struct cor_key){"", name} : cor_key_split(name);
            cor_set_bool(values, true, key.ns, key.name);
        }
    }
}
