#include "cache/entry.h"

#include "base/log.h"
#include "cache/delta.h"
#include "object/object.h"
#include "json/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    TYPICAL_BYTES = 1024 /* the largest block that glibc's per-thread cache serves */
};

struct cor_entry {
    struct cor_entry *base; /* if set, the text is held as a delta from this one's */
    uint32_t text_len;      /* of the delta, if it is held as one */
    uint32_t references : 31;
    uint32_t is_logged : 1; /* as unreadable */
    char data[]; /* the text; then the key, the UID and the resource version, each with a NUL */
};

static bool add_key(struct cor_buf *out, const struct cor_span identity[])
{
    size_t start = out->len;
    cor_span_add_str(out, identity[COR_IDENTITY_NAMESPACE]);
    if (out->len > start)
        cor_buf_add_char(out, '/');
    start = out->len;
    return cor_span_add_str(out, identity[COR_IDENTITY_NAME]) && out->len > start;
}

/* Adds the key, the UID and the resource version. */
static void add_identity(struct cor_buf *out, const struct cor_entry *entry)
{
    const char *start = cor_entry_key(entry);
    cor_buf_add(out, start, (size_t)(strchr(cor_entry_version(entry), '\0') - start));
}

static struct cor_entry *block_new(const struct cor_buf *data, size_t text_len)
{
    struct cor_entry *entry = cor_resize(NULL, sizeof *entry + data->len + 1, 1);
    *entry = (struct cor_entry){.text_len = (uint32_t)text_len, .references = 1};
    memcpy(entry->data, data->data, data->len + 1);
    return entry;
}

/* Starts large enough for most entries, so that it need not grow in steps. */
static struct cor_buf typical_buf(void)
{
    struct cor_buf buf = {.data = cor_resize(NULL, TYPICAL_BYTES, 1), .capacity = TYPICAL_BYTES};
    buf.data[0] = '\0';
    return buf;
}

struct cor_entry *cor_entry_new(const struct cor_fields *fields, struct cor_span object)
{
    cor_auto_buf data = {0};
    struct cor_span identity[COR_IDENTITY_COUNT] = {0};
    if (!cor_fields_prune(fields, object, &data, identity))
        return NULL;

    size_t text_len = data.len;
    if (!add_key(&data, identity))
        return NULL;
    cor_buf_add_char(&data, '\0');
    cor_span_add_str(&data, identity[COR_IDENTITY_UID]);
    cor_buf_add_char(&data, '\0');
    cor_span_add_str(&data, identity[COR_IDENTITY_VERSION]);

    return block_new(&data, text_len);
}

struct cor_entry *cor_entry_ref(const struct cor_entry *entry)
{
    struct cor_entry *shared = (struct cor_entry *)entry;
    if (shared)
        shared->references++;
    return shared;
}

void cor_entry_free(struct cor_entry *entry)
{
    if (!entry || --entry->references > 0)
        return;
    cor_entry_free(entry->base);
    free(entry);
}

static struct cor_span held_text(const struct cor_entry *entry)
{
    return (struct cor_span){entry->data, entry->text_len};
}

/* An entry that is ready to have others packed against it. */
struct cor_delta_base {
    struct cor_entry *entry;
    struct cor_buf room; /* for its text, which `differ` borrows */
    struct cor_differ *differ;
};

static struct cor_delta_base *base_new(const struct cor_entry *entry)
{
    struct cor_delta_base *base = cor_alloc(sizeof *base);
    base->entry = cor_entry_ref(entry);
    base->differ = cor_differ_new(cor_entry_text(entry, &base->room));
    return base;
}

static void base_free(struct cor_delta_base *base)
{
    if (!base)
        return;
    cor_differ_free(base->differ);
    cor_buf_release(&base->room);
    cor_entry_free(base->entry);
    free(base);
}

void cor_packer_release(struct cor_packer *packer)
{
    base_free(cor_take(&packer->sibling));
    base_free(cor_take(&packer->first));
}

/* NULL unless the delta takes fewer bytes than `limit`. */
static struct cor_entry *packed_against_new(const struct cor_delta_base *base,
                                            const struct cor_entry *entry, size_t limit)
{
    cor_auto_buf data = typical_buf();
    cor_delta_write(&data, base->differ, held_text(entry));
    size_t delta_len = data.len;
    if (delta_len >= limit)
        return NULL;

    add_identity(&data, entry);
    struct cor_entry *packed = block_new(&data, delta_len);
    packed->base = cor_entry_ref(base->entry);
    return packed;
}

/*
 * NULL if `sibling` is a poor base. The caller then packs `entry` against the first, which lets it
 * serve as a sibling for the objects that follow. A good delta is under two thirds of the sibling's
 * own, and under a sixth of the text: varied pods take the least memory with those limits.
 */
static struct cor_entry *packed_against_sibling_new(struct cor_packer *packer,
                                                    const struct cor_entry *entry,
                                                    const struct cor_entry *sibling)
{
    if (!sibling || sibling->base != packer->first->entry)
        return NULL;
    if (!packer->sibling || packer->sibling->entry != sibling) {
        base_free(packer->sibling);
        packer->sibling = base_new(sibling);
    }
    size_t limit = MIN((size_t)sibling->text_len * 2 / 3, entry->text_len / 6);
    return packed_against_new(packer->sibling, entry, limit);
}

struct cor_entry *cor_entry_packed_new(struct cor_packer *packer, const struct cor_entry *entry,
                                       const struct cor_entry *sibling)
{
    if (!packer->first) {
        packer->first = base_new(entry);
        return cor_entry_ref(entry);
    }
    return packed_against_sibling_new(packer, entry, cor_entry_sibling(sibling) ?: sibling)
               ?: packed_against_new(packer->first, entry, entry->text_len)
               ?: cor_entry_ref(entry);
}

const struct cor_entry *cor_entry_sibling(const struct cor_entry *entry)
{
    return entry && entry->base && entry->base->base ? entry->base : NULL;
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

const char *cor_entry_key(const struct cor_entry *entry)
{
    return entry->data + entry->text_len;
}

const char *cor_entry_uid(const struct cor_entry *entry)
{
    return after(cor_entry_key(entry));
}

const char *cor_entry_version(const struct cor_entry *entry)
{
    return after(cor_entry_uid(entry));
}

struct cor_span cor_entry_text(const struct cor_entry *entry, struct cor_buf *room)
{
    if (!entry->base)
        return held_text(entry);
    cor_buf_truncate(room, 0);
    cor_auto_buf base_room = {0};
    cor_delta_expand(room, cor_entry_text(entry->base, &base_room), held_text(entry));
    return (struct cor_span){room->data, room->len};
}

size_t cor_entry_size(const struct cor_entry *entry)
{
    return entry->text_len;
}

struct cor_span cor_entry_metadata(const struct cor_entry *entry, const char *key,
                                   struct cor_buf *room)
{
    return cor_span_get(cor_span_get(cor_entry_text(entry, room), "metadata"), key);
}

struct cor_span cor_entry_controller(const struct cor_entry *entry, struct cor_buf *room)
{
    return cor_controller_ref_in(cor_span_get(cor_entry_text(entry, room), "metadata"));
}

static json_t *parse(struct cor_span text)
{
    return cor_json_parse_quickly(text.data, text.len);
}

json_t *cor_entry_labels_new(const struct cor_entry *entry)
{
    cor_auto_buf room = {0};
    return parse(cor_entry_metadata(entry, "labels", &room));
}

bool cor_entry_is_alike(const struct cor_entry *a, const struct cor_entry *b)
{
    cor_auto_buf a_room = {0};
    cor_auto_buf b_room = {0};
    bool have_same_base = a->base == b->base; /* equal texts have equal deltas */
    struct cor_span a_text = have_same_base ? held_text(a) : cor_entry_text(a, &a_room);
    struct cor_span b_text = have_same_base ? held_text(b) : cor_entry_text(b, &b_room);
    return cor_span_equal(a_text, b_text) && strcmp(cor_entry_uid(a), cor_entry_uid(b)) == 0;
}

/* The text, cut down to `fields` unless that is NULL. */
static struct cor_span text_within(const struct cor_entry *entry, const struct cor_fields *fields,
                                   struct cor_buf *room)
{
    if (!fields)
        return cor_entry_text(entry, room);
    cor_auto_buf whole = {0};
    struct cor_span identity[COR_IDENTITY_COUNT] = {0};
    cor_buf_truncate(room, 0);
    cor_fields_prune(fields, cor_entry_text(entry, &whole), room, identity);
    return (struct cor_span){room->data, room->len};
}

struct cor_entry *cor_entry_pruned_new(const struct cor_entry *entry,
                                       const struct cor_fields *fields)
{
    cor_auto_buf data = typical_buf();
    size_t text_len = text_within(entry, fields, &data).len;
    add_identity(&data, entry);
    return block_new(&data, text_len);
}

bool cor_entry_is_alike_within(const struct cor_entry *a, const struct cor_entry *b,
                               const struct cor_fields *fields)
{
    if (cor_entry_is_alike(a, b))
        return true;
    cor_auto_buf a_room = {0};
    cor_auto_buf b_room = {0};
    return fields && strcmp(cor_entry_uid(a), cor_entry_uid(b)) == 0 &&
           cor_span_equal(text_within(a, fields, &a_room), text_within(b, fields, &b_room));
}

int cor_entry_compare(const void *a, const void *b)
{
    const unsigned char *left = (const unsigned char *)cor_entry_key(a);
    const unsigned char *right = (const unsigned char *)cor_entry_key(b);
    while (*left && *left == *right) {
        left++;
        right++;
    }
    /* By bytes, "a-b/x" would come before "a/x". Namespace "a" must come first. */
    return (*left == '/' ? 1 : *left) - (*right == '/' ? 1 : *right);
}

static json_t *unreadable_new(const struct cor_entry *entry, const char *kind, struct cor_span text)
{
    struct cor_error err;
    cor_json_explain(text.data, text.len, &err);
    if (!entry->is_logged)
        cor_log_warn("leaving an unreadable object alone", "kind", kind, "object",
                     cor_entry_key(entry), "error", err.message);
    ((struct cor_entry *)entry)->is_logged = true;

    cor_auto_buf room = {0};
    json_t *object = cor_object_new();
    cor_put(object, parse(cor_span_get(cor_entry_text(entry, &room), "metadata")), "metadata");
    cor_set_str(object, err.message, "metadata", COR_UNREADABLE_MARK);
    return object;
}

/*
 * Puts back into `object` what pruning took out of the entry's text, and returns it. It must edit
 * nothing deeper than `metadata`, which is all that cor_json_parse_read_only_list() allows.
 */
static json_t *with_identity(json_t *object, const struct cor_entry *entry, const char *api_version,
                             const char *kind)
{
    cor_set_str(object, api_version, "apiVersion");
    cor_set_str(object, kind, "kind");

    json_t *metadata = cor_edit_object(object, "metadata");
    const char *key = cor_entry_key(entry);
    const char *slash = strchr(key, '/');
    if (slash)
        cor_put(metadata, cor_strn_new(key, (size_t)(slash - key)), "namespace");
    cor_set_str(metadata, slash ? slash + 1 : key, "name");
    cor_set_str(metadata, cor_entry_uid(entry), "uid");
    cor_set_str(metadata, cor_entry_version(entry), "resourceVersion");
    return object;
}

json_t *cor_entry_object_new(const struct cor_entry *entry, const struct cor_fields *fields,
                             const char *api_version, const char *kind)
{
    cor_auto_buf room = {0};
    struct cor_span text = text_within(entry, fields, &room);
    json_t *object = parse(text) ?: unreadable_new(entry, kind, text);
    return with_identity(object, entry, api_version, kind);
}

json_t *cor_entry_objects_new(const struct cor_vec *entries, const struct cor_fields *fields,
                              const char *api_version, const char *kind)
{
    cor_auto_buf list = {0};
    cor_auto_buf room = {0};
    cor_vec_each (const struct cor_entry, entry, entries) {
        struct cor_span text = text_within(entry, fields, &room);
        cor_buf_add_char(&list, list.len == 0 ? '[' : ',');
        cor_buf_add(&list, text.data, text.len);
    }
    cor_buf_add_char(&list, ']');

    json_t *objects = cor_json_parse_read_only_list(list.data, list.len);
    if (objects) {
        for (size_t i = 0; i < entries->len; i++)
            with_identity(json_array_get(objects, i), entries->items[i], api_version, kind);
        return objects;
    }

    /* One unreadable object fails the whole list, and must not hide the others. */
    objects = cor_array_new();
    cor_vec_each (const struct cor_entry, entry, entries)
        cor_push(objects, cor_entry_object_new(entry, fields, api_version, kind));
    return objects;
}

struct cor_span cor_controller_ref_in(struct cor_span metadata)
{
    struct cor_walk owner = cor_walk_of(cor_span_get(metadata, "ownerReferences"));
    while (cor_walk_next(&owner)) {
        if (cor_span_is_true(cor_span_get(owner.value, "controller")))
            return owner.value;
    }
    return (struct cor_span){0};
}

bool cor_version_is_ordered(const char *version)
{
    return *version >= '1' && version[strspn(version, "0123456789")] == '\0';
}

bool cor_version_is_at_least(const char *a, const char *b)
{
    if (!cor_version_is_ordered(a) || !cor_version_is_ordered(b))
        return strcmp(a, b) == 0;
    size_t a_len = strlen(a);
    size_t b_len = strlen(b);
    return a_len != b_len ? a_len > b_len : strcmp(a, b) >= 0;
}
