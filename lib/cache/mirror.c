#include "cache/mirror.h"

#include <stdlib.h>
#include <string.h>

/* What a reply told us about one key, and the watch has yet to. */
struct lead {
    struct cor_link link;
    char *key;
    char *version;  /* of the reply; for a deletion, the object's last */
    char *gone_uid; /* NULL if the object is there */
    uint64_t since_ms;
    bool precedes_list; /* so the list under way has all that the reply had */
};

static void lead_end(struct cor_mirror *mirror, struct lead *lead)
{
    if (!lead)
        return;
    cor_map_remove(&mirror->leads, lead->key);
    cor_chain_remove(&mirror->order, &lead->link);
    free(lead->key);
    free(lead->version);
    free(lead->gone_uid);
    free(lead);
    if (mirror->leads.len == 0)
        cor_map_release(&mirror->leads);
}

static void lead_start(struct cor_mirror *mirror, const char *key, const char *version,
                       const char *gone_uid, uint64_t now_ms)
{
    struct lead *lead = cor_alloc(sizeof *lead);
    *lead = (struct lead){
        .key = cor_str_copy(key),
        .version = cor_str_copy(version),
        .gone_uid = cor_str_copy(gone_uid),
        .since_ms = now_ms,
    };
    lead_end(mirror, cor_map_get(&mirror->leads, key));
    cor_map_put(&mirror->leads, lead->key, lead);
    cor_chain_append(&mirror->order, &lead->link);
}

static struct lead *lead_at(struct cor_link *link)
{
    return cor_container_of(link, struct lead, link);
}

static void discard_staged(struct cor_mirror *mirror)
{
    cor_vec_each (struct cor_entry, entry, &mirror->staged)
        cor_entry_free(entry);
    cor_vec_release(&mirror->staged);
}

void cor_mirror_release(struct cor_mirror *mirror)
{
    discard_staged(mirror);
    while (mirror->order.first)
        lead_end(mirror, lead_at(mirror->order.first));
    cor_buf_release(&mirror->cursor);
    cor_packer_release(&mirror->packer);
}

void cor_mirror_begin_list(struct cor_mirror *mirror)
{
    discard_staged(mirror);
    cor_map_each (struct lead, lead, &mirror->leads)
        lead->precedes_list = true;
}

/* Sharing what has not changed keeps a second list from doubling the memory. */
static struct cor_entry *storable_new(struct cor_mirror *mirror, const struct cor_entry *entry)
{
    const struct cor_entry *known = cor_store_get(mirror->store, cor_entry_key(entry));
    bool is_known = known && strcmp(cor_entry_version(known), cor_entry_version(entry)) == 0 &&
                    cor_entry_is_alike(known, entry);
    return is_known ? cor_entry_copy(known) : cor_entry_packed_new(&mirror->packer, entry);
}

void cor_mirror_stage(struct cor_mirror *mirror, const struct cor_entry *entry)
{
    cor_vec_push(&mirror->staged, storable_new(mirror, entry));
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
static const struct cor_entry *staged_get(const struct cor_mirror *mirror, const char *key)
{
    const struct cor_vec *staged = &mirror->staged;
    void **found =
        staged->len ? bsearch(key, staged->items, staged->len, sizeof(void *), compare_key) : NULL;
    return found ? *found : NULL;
}

static bool is_ahead_of_list(const struct cor_mirror *mirror, const struct lead *lead,
                             const char *list_version)
{
    if (lead->precedes_list)
        return false;
    if (!cor_version_reaches(list_version, lead->version))
        return true;

    /* A deletion has no version of its own. The list is older if it still has the object. */
    const struct cor_entry *listed = staged_get(mirror, lead->key);
    return listed && cor_str_equal(lead->gone_uid, cor_entry_uid(listed)) &&
           cor_version_reaches(lead->version, cor_entry_version(listed));
}

static void remove_unlisted(struct cor_mirror *mirror)
{
    cor_auto_vec unlisted = {0};
    cor_map_each (const struct cor_entry, entry, cor_store_entries(mirror->store)) {
        const char *key = cor_entry_key(entry);
        if (!staged_get(mirror, key) && !cor_map_get(&mirror->leads, key))
            cor_vec_push(&unlisted, entry);
    }
    cor_vec_sort(&unlisted, compare_keys);
    cor_vec_each (const struct cor_entry, entry, &unlisted)
        cor_store_remove(mirror->store, cor_entry_key(entry));
}

void cor_mirror_commit_list(struct cor_mirror *mirror, const char *version)
{
    cor_vec_sort(&mirror->staged, compare_keys);
    for (struct cor_link *link = mirror->order.first, *next; link; link = next) {
        next = link->next;
        if (!is_ahead_of_list(mirror, lead_at(link), version))
            lead_end(mirror, lead_at(link));
    }

    remove_unlisted(mirror);
    cor_vec_each (const struct cor_entry, entry, &mirror->staged) {
        if (!cor_map_get(&mirror->leads, cor_entry_key(entry)))
            cor_store_put(mirror->store, cor_entry_copy(entry));
    }
    discard_staged(mirror);
    cor_mirror_advance(mirror, version);
}

static bool catches_up(const struct lead *lead, const struct cor_entry *entry, bool is_deleted)
{
    const char *version = cor_entry_version(entry);
    bool reaches = cor_version_reaches(version, lead->version);
    if (!lead->gone_uid)
        return reaches;

    /* An object can leave a selection more than once, and an earlier exit is not ours. */
    bool is_earlier = !reaches && cor_version_reaches(lead->version, version);
    return is_deleted && !is_earlier && strcmp(lead->gone_uid, cor_entry_uid(entry)) == 0;
}

void cor_mirror_apply(struct cor_mirror *mirror, const struct cor_entry *entry, bool is_deleted)
{
    cor_mirror_advance(mirror, cor_entry_version(entry));

    struct lead *lead = cor_map_get(&mirror->leads, cor_entry_key(entry));
    if (lead && !catches_up(lead, entry, is_deleted))
        return;
    lead_end(mirror, lead);

    if (is_deleted)
        cor_store_remove(mirror->store, cor_entry_key(entry));
    else
        cor_store_put(mirror->store, storable_new(mirror, entry));
}

void cor_mirror_advance(struct cor_mirror *mirror, const char *version)
{
    cor_buf_truncate(&mirror->cursor, 0);
    cor_buf_add_str(&mirror->cursor, version);
}

void cor_mirror_learn(struct cor_mirror *mirror, const struct cor_entry *entry, uint64_t now_ms)
{
    const char *key = cor_entry_key(entry);
    const char *version = cor_entry_version(entry);
    const struct cor_entry *known = cor_store_get(mirror->store, key);
    const struct lead *lead = cor_map_get(&mirror->leads, key);
    if (cor_version_reaches(cor_buf_str(&mirror->cursor), version) ||
        (known && cor_version_reaches(cor_entry_version(known), version)) ||
        (lead && cor_version_reaches(lead->version, version)))
        return;

    lead_start(mirror, key, version, NULL, now_ms);
    cor_store_put(mirror->store, cor_entry_packed_new(&mirror->packer, entry));
}

void cor_mirror_learn_gone(struct cor_mirror *mirror, const char *key, const char *uid,
                           const char *version, uint64_t now_ms)
{
    /* For an object that the store lacks, no event may ever come to end a lead. */
    const struct cor_entry *known = cor_store_get(mirror->store, key);
    if (!known || strcmp(cor_entry_uid(known), uid) != 0 ||
        !cor_version_reaches(version, cor_entry_version(known)))
        return;

    lead_start(mirror, key, version, uid, now_ms);
    cor_store_remove(mirror->store, key);
}

bool cor_mirror_is_ahead(const struct cor_mirror *mirror, uint64_t *since_ms)
{
    const struct lead *oldest = lead_at(mirror->order.first);
    if (oldest)
        *since_ms = oldest->since_ms;
    return oldest != NULL;
}
