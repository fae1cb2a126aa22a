#include "cache/store.h"

#include "cache/field_path.h"

#include <stdlib.h>
#include <string.h>

const struct cor_index cor_index_namespace = {0};
const struct cor_index cor_index_controller = {.spans_namespaces = true};

struct bucket {
    struct cor_map entries;
    char name[];
};

/* An index keeps nothing in the entries: where one is filed is read from its text again. */
struct filing {
    const struct cor_index *index;
    struct cor_map buckets;
};

struct cor_store {
    const char *kind;
    struct cor_map entries;
    struct cor_vec filings;
    bool files_by_controller; /* some index does, or by the lack of one */
    cor_change_fn *on_change;
    void *arg;
};

struct cor_store *cor_store_new(const char *kind, const struct cor_vec *indexes,
                                cor_change_fn *on_change, void *arg)
{
    struct cor_store *store = cor_alloc(sizeof *store);
    *store = (struct cor_store){.kind = kind, .on_change = on_change, .arg = arg};
    cor_vec_each (const struct cor_index, index, indexes) {
        struct filing *filing = cor_alloc(sizeof *filing);
        filing->index = index;
        store->files_by_controller |= index == &cor_index_controller || index->is_for_orphans;
        cor_vec_push(&store->filings, filing);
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
    cor_vec_each (struct filing, filing, &store->filings) {
        cor_map_each (struct bucket, bucket, &filing->buckets)
            bucket_free(bucket);
        cor_map_release(&filing->buckets);
        free(filing);
    }
    cor_vec_release(&store->filings);
    cor_map_each (struct cor_entry, entry, &store->entries)
        cor_entry_free(entry);
    cor_map_release(&store->entries);
    free(store);
}

static void add_to_bucket(struct filing *filing, const char *name, const struct cor_entry *entry)
{
    struct bucket *bucket = cor_map_get(&filing->buckets, name);
    if (!bucket)
        bucket = cor_map_add(&filing->buckets, name, struct bucket, name);
    cor_map_put(&bucket->entries, cor_entry_key(entry), entry);
}

/* Leaves a successor of `entry` where it is. */
static void remove_from_bucket(struct filing *filing, const char *name,
                               const struct cor_entry *entry)
{
    struct bucket *bucket = cor_map_get(&filing->buckets, name);
    if (!bucket || cor_map_get(&bucket->entries, cor_entry_key(entry)) != entry)
        return;
    cor_map_remove(&bucket->entries, cor_entry_key(entry));
    if (bucket->entries.len == 0)
        bucket_free(cor_map_remove(&filing->buckets, name));
}

typedef void bucket_fn(struct filing *filing, const char *name, const struct cor_entry *entry);

struct placement {
    struct filing *filing;
    const struct cor_entry *entry;
    bucket_fn *apply;
};

static void place_by_value(void *arg, const char *value)
{
    const struct placement *placement = arg;
    cor_auto_buf name = {0};
    if (!placement->filing->index->spans_namespaces) {
        const char *key = cor_entry_key(placement->entry);
        const char *slash = strchr(key, '/');
        cor_buf_add(&name, key, slash ? (size_t)(slash - key) : 0);
        cor_buf_add_char(&name, '/');
    }
    cor_buf_add_str(&name, value);
    placement->apply(placement->filing, cor_buf_str(&name), placement->entry);
}

static void place_by_computed_values(struct placement *placement, struct cor_span text,
                                     const char *kind)
{
    const char *field = placement->filing->index->field;
    if (field && !cor_has_any_field(COR_STRINGS(field), text))
        return;
    json_auto_t *object = cor_entry_object_new(placement->entry, "", kind);
    json_auto_t *values = cor_array_new();
    placement->filing->index->compute(object, values);
    cor_each (value, values)
        place_by_value(placement, cor_as_str(value));
}

static void for_each_bucket(struct cor_store *store, const struct cor_entry *entry,
                            bucket_fn *apply)
{
    cor_auto_buf room = {0};
    struct cor_span text = cor_entry_text(entry, &room);
    struct cor_span controller = {0};
    if (store->files_by_controller)
        controller = cor_controller_in(cor_span_get(text, "metadata"));
    cor_vec_each (struct filing, filing, &store->filings) {
        const struct cor_index *index = filing->index;
        struct placement placement = {filing, entry, apply};
        if (index->is_for_orphans && controller.data)
            continue;
        if (index == &cor_index_controller)
            cor_field_visit("uid", controller, place_by_value, &placement);
        else if (index->compute)
            place_by_computed_values(&placement, text, store->kind);
        else if (index->field)
            cor_field_visit(index->field, text, place_by_value, &placement);
        else
            place_by_value(&placement, "");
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

    for_each_bucket(store, entry, add_to_bucket);
    if (before && !cor_entry_is_alike(before, entry))
        for_each_bucket(store, before, remove_from_bucket);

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
    for_each_bucket(store, before, remove_from_bucket);
    store->on_change(store->arg, before, NULL);
}

const struct cor_map *cor_store_entries(const struct cor_store *store)
{
    return &store->entries;
}

static const struct bucket *bucket_get(const struct cor_store *store, const struct cor_index *index,
                                       const char *ns, const char *value)
{
    cor_auto_free char *name = index->spans_namespaces ? NULL : cor_format("%s/%s", ns, value);
    cor_vec_each (const struct filing, filing, &store->filings) {
        if (filing->index == index)
            return cor_map_get(&filing->buckets, name ?: value);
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

void cor_store_index_values(const struct cor_store *store, const struct cor_index *index,
                            json_t *values)
{
    cor_vec_each (const struct filing, filing, &store->filings) {
        if (filing->index != index)
            continue;
        cor_map_each (const struct bucket, bucket, &filing->buckets) {
            cor_auto_free char *name = cor_str_copy(bucket->name);
            struct cor_key key =
                index->spans_namespaces ? (struct cor_key){"", name} : cor_key_split(name);
            cor_set_bool(values, true, key.ns, key.name);
        }
    }
}
