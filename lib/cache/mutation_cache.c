#include "cache/mutation_cache.h"

#include <stdlib.h>
#include <string.h>

enum {
    WORTH_A_SEARCH_BYTES = 256 /* a sibling could save little on a smaller delta */
};

/* A write whose reply is in the store, and whose event has not come yet. */
struct pending_write {
    struct cor_link link;
    char *key;
    char *version;  /* of the reply; for a deletion, the object's last */
    char *gone_uid; /* NULL if the object is there */
    uint64_t since_ms;
    bool precedes_list; /* the list under way began after the reply, and so includes the write */
};

static void pending_end(struct cor_mutation_cache *cache, struct pending_write *write)
{
    if (!write)
        return;
    cor_map_remove(&cache->pending, write->key);
    cor_dlist_remove(&cache->order, &write->link);
    free(write->key);
    free(write->version);
    free(write->gone_uid);
    free(write);
    if (cache->pending.len == 0)
        cor_map_release(&cache->pending);
}

static void pending_start(struct cor_mutation_cache *cache, const char *key, const char *version,
                          const char *gone_uid, uint64_t now_ms)
{
    struct pending_write *write = cor_alloc(sizeof *write);
    *write = (struct pending_write){
        .key = cor_str_copy(key),
        .version = cor_str_copy(version),
        .gone_uid = cor_str_copy(gone_uid),
        .since_ms = now_ms,
    };
    pending_end(cache, cor_map_get(&cache->pending, key));
    cor_map_put(&cache->pending, write->key, write);
    cor_dlist_append(&cache->order, &write->link);
}

static struct pending_write *pending_at(struct cor_link *link)
{
    return cor_container_of(link, struct pending_write, link);
}

void cor_mutation_cache_unstage(struct cor_mutation_cache *cache, size_t kept)
{
    while (cache->staged.len > kept)
        cor_entry_free(cache->staged.items[--cache->staged.len]);
}

static void discard_staged(struct cor_mutation_cache *cache)
{
    cor_mutation_cache_unstage(cache, 0);
    cor_vec_release(&cache->staged);
}

void cor_mutation_cache_release(struct cor_mutation_cache *cache)
{
    discard_staged(cache);
    while (cache->order.first)
        pending_end(cache, pending_at(cache->order.first));
    cor_buf_release(&cache->cursor);
    cor_packer_release(&cache->packer);
}

void cor_mutation_cache_begin_list(struct cor_mutation_cache *cache)
{
    discard_staged(cache);
    cor_map_each (struct pending_write, write, &cache->pending)
        write->precedes_list = true;
}

/* The stored entry, if it is the same as `entry`. So a relist holds unchanged objects only once. */
static struct cor_entry *unchanged_ref(const struct cor_mutation_cache *cache,
                                       const struct cor_entry *entry)
{
    const struct cor_entry *known = cor_store_get(cache->store, cor_entry_key(entry));
    bool is_same = known && strcmp(cor_entry_version(known), cor_entry_version(entry)) == 0 &&
                   cor_entry_is_alike(known, entry);
    return is_same ? cor_entry_ref(known) : NULL;
}

/*
 * Packs an object that comes alone, in an event or a reply. It keeps its sibling while they are
 * alike. Otherwise, if it is large enough to be worth a search, it gets one from the store.
 */
static struct cor_entry *packed_new(struct cor_mutation_cache *cache, const struct cor_entry *entry)
{
    const struct cor_entry *known = cor_store_get(cache->store, cor_entry_key(entry));
    cor_auto(cor_entry) packed =
        cor_entry_packed_new(&cache->packer, entry, cor_entry_sibling(known));
    if (cor_entry_sibling(packed) || cor_entry_size(packed) < WORTH_A_SEARCH_BYTES)
        return cor_take(&packed);
    const struct cor_entry *sibling = cor_store_find_sibling(cache->store, entry);
    return sibling ? cor_entry_packed_new(&cache->packer, entry, sibling) : cor_take(&packed);
}

/* A list comes in the order of names, which puts the objects of one owner side by side. */
void cor_mutation_cache_stage(struct cor_mutation_cache *cache, const struct cor_entry *entry)
{
    struct cor_vec *staged = &cache->staged;
    const struct cor_entry *previous = staged->len ? staged->items[staged->len - 1] : NULL;
    cor_vec_push(staged, unchanged_ref(cache, entry)
                             ?: cor_entry_packed_new(&cache->packer, entry, previous));
}

static int compare_key(const void *key, const void *item)
{
    return strcmp(key, cor_entry_key(*(const struct cor_entry *const *)item));
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(cor_entry_key(a), cor_entry_key(b));
}

/* The staged entries must be sorted. */
static const struct cor_entry *staged_get(const struct cor_mutation_cache *cache, const char *key)
{
    const struct cor_vec *staged = &cache->staged;
    void **found =
        staged->len ? bsearch(key, staged->items, staged->len, sizeof(void *), compare_key) : NULL;
    return found ? *found : NULL;
}

/* Whether the list lacks `write`, which must then stay pending. */
static bool is_ahead_of_list(const struct cor_mutation_cache *cache,
                             const struct pending_write *write, const char *list_version)
{
    if (write->precedes_list)
        return false;
    if (!cor_version_is_at_least(list_version, write->version))
        return true;

    /*
     * For a delete we know only the object's last version, not that of the deletion. If the list
     * still has the object at that version, the list was taken before our delete.
     */
    const struct cor_entry *listed = staged_get(cache, write->key);
    return listed && cor_str_equal(write->gone_uid, cor_entry_uid(listed)) &&
           cor_version_is_at_least(write->version, cor_entry_version(listed));
}

static void remove_unlisted(struct cor_mutation_cache *cache)
{
    cor_auto_vec unlisted = {0};
    cor_map_each (const struct cor_entry, entry, cor_store_entries(cache->store)) {
        const char *key = cor_entry_key(entry);
        if (!staged_get(cache, key) && !cor_map_get(&cache->pending, key))
            cor_vec_push(&unlisted, entry);
    }
    cor_vec_sort(&unlisted, compare_keys);
    cor_vec_each (const struct cor_entry, entry, &unlisted)
        cor_store_remove(cache->store, cor_entry_key(entry));
}

void cor_mutation_cache_commit_list(struct cor_mutation_cache *cache, const char *version)
{
    cor_vec_sort(&cache->staged, compare_keys);
    for (struct cor_link *link = cache->order.first, *next; link; link = next) {
        next = link->next;
        if (!is_ahead_of_list(cache, pending_at(link), version))
            pending_end(cache, pending_at(link));
    }

    remove_unlisted(cache);
    cor_vec_each (const struct cor_entry, entry, &cache->staged) {
        if (!cor_map_get(&cache->pending, cor_entry_key(entry)))
            cor_store_put(cache->store, cor_entry_ref(entry));
    }
    discard_staged(cache);
    cor_mutation_cache_advance(cache, version);
}

/* Whether the watch event shows `write`, or something later. */
static bool catches_up(const struct pending_write *write, const struct cor_entry *entry,
                       bool is_deleted)
{
    const char *version = cor_entry_version(entry);
    bool is_as_new = cor_version_is_at_least(version, write->version);
    if (!write->gone_uid)
        return is_as_new;

    /*
     * A watch with a selector also says DELETED when an object stops matching. If that happened
     * before our write, and the object came back, this event is not the one we are waiting for.
     */
    bool is_earlier = !is_as_new && cor_version_is_at_least(write->version, version);
    return is_deleted && !is_earlier && strcmp(write->gone_uid, cor_entry_uid(entry)) == 0;
}

void cor_mutation_cache_apply(struct cor_mutation_cache *cache, const struct cor_entry *entry,
                              bool is_deleted)
{
    cor_mutation_cache_advance(cache, cor_entry_version(entry));

    struct pending_write *write = cor_map_get(&cache->pending, cor_entry_key(entry));
    if (write && !catches_up(write, entry, is_deleted))
        return;
    pending_end(cache, write);

    if (is_deleted)
        cor_store_remove(cache->store, cor_entry_key(entry));
    else
        cor_store_put(cache->store, unchanged_ref(cache, entry) ?: packed_new(cache, entry));
}

void cor_mutation_cache_advance(struct cor_mutation_cache *cache, const char *version)
{
    cor_buf_truncate(&cache->cursor, 0);
    cor_buf_add_str(&cache->cursor, version);
}

void cor_mutation_cache_learn(struct cor_mutation_cache *cache, const struct cor_entry *entry,
                              uint64_t now_ms)
{
    const char *key = cor_entry_key(entry);
    const char *version = cor_entry_version(entry);
    const struct cor_entry *known = cor_store_get(cache->store, key);
    const struct pending_write *write = cor_map_get(&cache->pending, key);
    if (cor_version_is_at_least(cor_buf_str(&cache->cursor), version) ||
        (known && cor_version_is_at_least(cor_entry_version(known), version)) ||
        (write && cor_version_is_at_least(write->version, version)))
        return;

    pending_start(cache, key, version, NULL, now_ms);
    cor_store_put(cache->store, packed_new(cache, entry));
}

void cor_mutation_cache_learn_gone(struct cor_mutation_cache *cache, const char *key,
                                   const char *uid, const char *version, uint64_t now_ms)
{
    /*
     * If the store lacks the object, the watch has already shown its deletion, or never will.
     * Either way no event would come to end the pending write.
     */
    const struct cor_entry *known = cor_store_get(cache->store, key);
    if (!known || strcmp(cor_entry_uid(known), uid) != 0 ||
        !cor_version_is_at_least(version, cor_entry_version(known)))
        return;

    pending_start(cache, key, version, uid, now_ms);
    cor_store_remove(cache->store, key);
}

bool cor_mutation_cache_is_ahead(const struct cor_mutation_cache *cache, uint64_t *since_ms)
{
    const struct pending_write *oldest = pending_at(cache->order.first);
    if (oldest)
        *since_ms = oldest->since_ms;
    return oldest != NULL;
}
