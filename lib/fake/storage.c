#include "fake/storage.h"

#include "base/dlist.h"
#include "base/map.h"
#include "object/object.h"

#include <coracle/timestamp.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* One key. It stays when its object is deleted, so that the next one there gets another UID. */
struct slot {
    json_t *object; /* or NULL */
    unsigned creations;
    char id[];
};

struct change {
    struct cor_link link;
    struct cor_revision revision;
};

/* Everything of one kind. */
struct table {
    struct cor_map slots;
    struct cor_dlist history;   /* of struct change, oldest first */
    uint64_t forgotten_version; /* of the last change dropped from the history */
    char id[];
};

struct cor_storage {
    struct cor_loop *loop;
    struct cor_map tables;
    uint64_t version;
    cor_revision_fn *on_change;
    void *arg;
};

struct cor_storage *cor_storage_new(struct cor_loop *loop, uint64_t version,
                                    cor_revision_fn *on_change, void *arg)
{
    struct cor_storage *storage = cor_alloc(sizeof *storage);
    *storage =
        (struct cor_storage){.loop = loop, .version = version, .on_change = on_change, .arg = arg};
    return storage;
}

static void forget_oldest(struct table *table)
{
    struct change *oldest = cor_container_of(cor_dlist_shift(&table->history), struct change, link);
    table->forgotten_version = oldest->revision.number;
    json_decref((json_t *)oldest->revision.before);
    json_decref((json_t *)oldest->revision.after);
    free(oldest);
}

static void table_free(struct table *table)
{
    while (table->history.first)
        forget_oldest(table);
    cor_map_each (struct slot, slot, &table->slots) {
        json_decref(slot->object);
        free(slot);
    }
    cor_map_release(&table->slots);
    free(table);
}

void cor_storage_free(struct cor_storage *storage)
{
    if (!storage)
        return;
    cor_map_each (struct table, table, &storage->tables)
        table_free(table);
    cor_map_release(&storage->tables);
    free(storage);
}

uint64_t cor_storage_version(const struct cor_storage *storage)
{
    return storage->version;
}

static const struct table *find_table(const struct cor_storage *storage,
                                      const struct cor_kind *kind)
{
    cor_auto_free char *id = cor_format("%s/%s", kind->group, kind->name);
    return cor_map_get(&storage->tables, id);
}

static struct table *table_for(struct cor_storage *storage, const json_t *object)
{
    cor_auto_free char *group = cor_api_group_new(cor_get_str_or(object, "", "apiVersion"));
    cor_auto_free char *id = cor_format("%s/%s", group, cor_kind_name(object));

    return cor_map_get(&storage->tables, id) ?: cor_map_add(&storage->tables, id, struct table, id);
}

static char *slot_id_new(struct cor_key key)
{
    return cor_format("%s/%s", key.ns, key.name);
}

static struct slot *slot_for(struct table *table, const json_t *object)
{
    cor_auto_free char *id = slot_id_new(cor_key_of(object));
    return cor_map_get(&table->slots, id) ?: cor_map_add(&table->slots, id, struct slot, id);
}

static struct slot *find_slot(const struct cor_storage *storage, const struct cor_kind *kind,
                              struct cor_key key)
{
    const struct table *table = find_table(storage, kind);
    cor_auto_free char *id = slot_id_new(key);
    return table ? cor_map_get(&table->slots, id) : NULL;
}

const json_t *cor_storage_get(const struct cor_storage *storage, const struct cor_kind *kind,
                              struct cor_key key)
{
    const struct slot *slot = find_slot(storage, kind, key);
    return slot ? slot->object : NULL;
}

static int compare_objects(const json_t *a, const json_t *b)
{
    int order = strcmp(cor_namespace(a), cor_namespace(b));
    order = order ?: strcmp(cor_kind_name(a), cor_kind_name(b));
    order = order ?: strcmp(cor_name(a), cor_name(b));
    return order
               ?: strcmp(cor_get_str_or(a, "", "apiVersion"), cor_get_str_or(b, "", "apiVersion"));
}

json_t *cor_storage_list_new(const struct cor_storage *storage, const struct cor_kind *kind)
{
    const struct table *wanted = kind ? find_table(storage, kind) : NULL;
    json_t *list = cor_array_new();
    cor_map_each (const struct table, table, &storage->tables) {
        if (kind && table != wanted)
            continue;
        cor_map_each (const struct slot, slot, &table->slots) {
            if (slot->object)
                cor_list_add(list, slot->object);
        }
    }
    cor_list_sort(list, compare_objects);
    return list;
}

void cor_storage_stamp(json_t *object, uint64_t version)
{
    cor_auto_free char *text = cor_format("%" PRIu64, version);
    cor_set_str(object, text, "metadata", "resourceVersion");
}

/* Puts `object`, which is consumed and may be NULL, in `slot` as the next revision. */
static void commit(struct cor_storage *storage, struct table *table, struct slot *slot,
                   json_t *object)
{
    struct change *change = cor_alloc(sizeof *change);
    change->revision = (struct cor_revision){++storage->version, slot->object, object};
    slot->object = json_incref(object);

    cor_dlist_append(&table->history, &change->link);
    if (table->history.len > COR_STORAGE_HISTORY)
        forget_oldest(table);
    storage->on_change(storage->arg, &change->revision);
}

static void fill_in(json_t *object, const char *field, const char *value)
{
    if (!*cor_get_str_or(object, "", "metadata", field))
        cor_set_str(object, value, "metadata", field);
}

static void complete_new(const struct cor_storage *storage, const struct table *table,
                         struct slot *slot, json_t *object)
{
    cor_auto_free char *seed = cor_format("%s/%s/%u", table->id, slot->id, ++slot->creations);
    struct cor_sha256 sum = cor_sha256(seed, strlen(seed));
    cor_auto_free char *uid = cor_format("%.8s-%.4s-%.4s-%.4s-%.12s", sum.hex, sum.hex + 8,
                                         sum.hex + 12, sum.hex + 16, sum.hex + 20);
    struct cor_timestamp now = cor_timestamp(cor_loop_unix_seconds(storage->loop));

    fill_in(object, "uid", uid);
    fill_in(object, "creationTimestamp", now.text);
    if (cor_generation(object) < 1)
        cor_set_int(object, 1, "metadata", "generation");
}

static void complete_successor(json_t *object, const json_t *stored)
{
    int64_t generation = cor_generation(stored);
    if (generation < INT64_MAX && !cor_equal(cor_get(object, "spec"), cor_get(stored, "spec")))
        generation++;

    fill_in(object, "uid", cor_uid(stored));
    fill_in(object, "creationTimestamp", cor_get_str(stored, "metadata", "creationTimestamp"));
    cor_set_str(object, cor_resource_version(stored), "metadata", "resourceVersion");
    if (cor_generation(object) < generation)
        cor_set_int(object, generation, "metadata", "generation");
}

const json_t *cor_storage_put(struct cor_storage *storage, json_t *object)
{
    struct table *table = table_for(storage, object);
    struct slot *slot = slot_for(table, object);

    /* Another UID is another object, and watchers must see the first one go. */
    if (slot->object && *cor_uid(object) && strcmp(cor_uid(object), cor_uid(slot->object)) != 0)
        commit(storage, table, slot, NULL);

    if (slot->object)
        complete_successor(object, slot->object);
    else
        complete_new(storage, table, slot, object);

    if (cor_equal(object, slot->object)) {
        json_decref(object);
    } else {
        cor_storage_stamp(object, storage->version + 1);
        commit(storage, table, slot, object);
    }
    return slot->object;
}

void cor_storage_import(struct cor_storage *storage, json_t *object)
{
    struct table *table = table_for(storage, object);
    commit(storage, table, slot_for(table, object), object);
}

void cor_storage_forget(struct cor_storage *storage, const struct cor_kind *kind,
                        struct cor_key key)
{
    struct slot *slot = find_slot(storage, kind, key);
    if (slot)
        json_decref(cor_take(&slot->object));
}

void cor_storage_remove(struct cor_storage *storage, const json_t *object)
{
    struct table *table = table_for(storage, object);
    struct slot *slot = slot_for(table, object);
    if (slot->object)
        commit(storage, table, slot, NULL);
}

bool cor_storage_replay(const struct cor_storage *storage, const struct cor_kind *kind,
                        uint64_t version, cor_revision_fn *visit, void *arg)
{
    const struct table *table = find_table(storage, kind);
    if (!table)
        return true;
    if (version < table->forgotten_version)
        return false;

    for (struct cor_link *link = table->history.first; link; link = link->next) {
        const struct change *change = cor_container_of(link, struct change, link);
        if (change->revision.number > version)
            visit(arg, &change->revision);
    }
    return true;
}

void cor_storage_compact(struct cor_storage *storage)
{
    storage->version++;
    cor_map_each (struct table, table, &storage->tables) {
        while (table->history.first)
            forget_oldest(table);
        table->forgotten_version = storage->version;
    }
}
