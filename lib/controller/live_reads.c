#include "controller/live_reads.h"

#include <stdlib.h>
#include <string.h>

void cor_live_reads_release(struct cor_live_reads *reads)
{
    cor_vec_each (struct cor_live_read, read, &reads->in_order) {
        cor_entry_free(read->entry);
        json_decref(read->managers);
        free(read->api_version);
        free(read->ns);
        free(read->name);
        free(read->message);
        free(read);
    }
    cor_vec_release(&reads->in_order);
    cor_vec_release(&reads->name_clashes);
    cor_map_release(&reads->by_id);
    cor_packer_release(&reads->packer);
    reads->fetched = 0;
}

static char *id_new(const struct cor_source *source, const char *api_version, struct cor_key key)
{
    return cor_format("%s %zu %zu %s%s", api_version, source->position, strlen(key.ns), key.ns,
                      key.name);
}

struct cor_live_read *cor_live_reads_get(const struct cor_live_reads *reads,
                                         const struct cor_source *source, const char *api_version,
                                         struct cor_key key)
{
    if (reads->by_id.len == 0)
        return NULL;
    cor_auto_free char *id = id_new(source, api_version, key);
    return cor_map_get(&reads->by_id, id);
}

struct cor_live_read *cor_live_reads_make(struct cor_live_reads *reads,
                                          const struct cor_source *source, const char *api_version,
                                          struct cor_key key)
{
    cor_auto_free char *id = id_new(source, api_version, key);
    struct cor_live_read *read = cor_map_get(&reads->by_id, id);
    if (read)
        return read;

    read = cor_map_add(&reads->by_id, id, struct cor_live_read, id);
    read->packer = &reads->packer;
    read->source = source;
    read->api_version = cor_str_copy(api_version);
    read->ns = cor_str_copy(key.ns);
    read->name = cor_str_copy(key.name);
    read->code = COR_E_PENDING;
    cor_vec_push(&reads->in_order, read);
    return read;
}

bool cor_live_reads_are_pending(const struct cor_live_reads *reads)
{
    for (size_t i = reads->fetched; i < reads->in_order.len; i++) {
        const struct cor_live_read *read = reads->in_order.items[i];
        if (read->code == COR_E_PENDING)
            return true;
    }
    return false;
}

struct cor_key cor_live_read_key(const struct cor_live_read *read)
{
    return (struct cor_key){read->ns, read->name};
}

const json_t *cor_live_read_borrow(struct cor_live_read *read)
{
    const char *kind = read->source->watch->kind->name;
    if (read->borrowers++ == 0)
        read->object = cor_entry_object_new(read->entry, NULL, read->api_version, kind);
    return read->object;
}

void cor_live_read_return(struct cor_live_read *read)
{
    if (--read->borrowers == 0)
        json_decref(cor_take(&read->object));
}

static void keep_managers(struct cor_live_read *read, struct cor_span object)
{
    struct cor_span text = cor_span_get(cor_span_get(object, "metadata"), "managedFields");
    json_decref(read->managers);
    read->managers = text.data ? cor_json_parse(text.data, text.len, NULL) : NULL;
}

void cor_live_read_recall(struct cor_live_read *read, const struct cor_entry *whole)
{
    cor_entry_free(read->entry);
    read->entry = cor_entry_ref(whole);
    read->code = COR_OK;
}

void cor_live_read_succeed(struct cor_live_read *read, struct cor_span object)
{
    const char *extra = read->source->watch->reads_managed_fields ? "metadata.managedFields" : NULL;
    cor_auto(cor_fields) everything = cor_fields_new(COR_STRINGS("*", extra));
    cor_auto(cor_entry) entry = cor_entry_new(everything, object);
    if (!entry) {
        cor_live_read_fail(read, COR_E_UNAVAILABLE, "the reply is not a named object");
        return;
    }
    cor_auto(cor_entry) packed = cor_entry_packed_new(read->packer, entry, NULL);
    cor_live_read_recall(read, packed);
    if (read->wants_managers)
        keep_managers(read, object);
}

void cor_live_read_fail(struct cor_live_read *read, enum cor_code code, const char *message)
{
    cor_entry_free(cor_take(&read->entry));
    free(read->message);
    read->code = code;
    read->message = cor_str_copy(message);
}
