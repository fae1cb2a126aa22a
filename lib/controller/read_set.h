/*
 * What each key's latest reconcile looked up, so that a change can wake exactly the keys whose
 * reconcile it would alter. See `tracks_reads` in struct cor_controller.
 *
 * A reconciler is a pure function of its look-ups: while none of their answers changes, running it
 * again gives the same plan. A look-up that found nothing counts like any other, because the object
 * may appear.
 *
 * Look-ups are kept as 64-bit hashes, not as text, which makes each cost about 40 bytes. Two that
 * collide cost a needless reconcile, never a missed one.
 */
#ifndef COR_CONTROLLER_READ_SET_H
#define COR_CONTROLLER_READ_SET_H

#include "controller/source.h"

enum cor_lookup_type {
    COR_LOOKUP_OBJECT,   /* the object at a key */
    COR_LOOKUP_PRESENCE, /* whether there is one */
    COR_LOOKUP_BUCKET,   /* the objects that an index files under one value */
    COR_LOOKUP_COUNT,    /* how many those are, or which */
    COR_LOOKUP_BUCKETS,  /* all the values of an index */
    COR_LOOKUP_KIND,     /* see cor_kind_lookup() */
};

struct cor_lookup {
    enum cor_lookup_type type;
    const struct cor_source *source;
    const struct cor_index *index; /* NULL for a look-up by key */
    const char *name;              /* the key, or see cor_bucket_name_new(); "" for all values */
};

/* Whether a dynamic source is ready. With NULL, whether discovery has a kind that it lacked. */
static inline struct cor_lookup cor_kind_lookup(const struct cor_source *source)
{
    return (struct cor_lookup){COR_LOOKUP_KIND, source, .name = ""};
}

/* The look-ups of one reconcile, as the view collects them. Zero it to initialise it. */
struct cor_lookups {
    uint64_t *hashes;
    size_t len;
    size_t capacity;
};

void cor_lookups_add(struct cor_lookups *lookups, struct cor_lookup lookup);
void cor_lookups_release(struct cor_lookups *lookups);

/* Those of all the keys of one controller. Zero it to initialise it. */
struct cor_read_set {
    struct cor_map readers;   /* by key */
    struct cor_read **chains; /* a hash table of every reader's reads */
    size_t chain_count;       /* 0, or a power of two */
    size_t read_count;
};

/* Forgets every key, and leaves an empty, usable set. */
void cor_read_set_release(struct cor_read_set *set);

/* Makes `lookups` all that `key` has read. It sorts them and drops the repeats. */
void cor_read_set_replace(struct cor_read_set *set, const char *key, struct cor_lookups *lookups);
void cor_read_set_forget(struct cor_read_set *set, const char *key);

/* Adds the keys that have made `lookup`. They are borrowed and unsorted. */
void cor_read_set_find(const struct cor_read_set *set, struct cor_lookup lookup,
                       struct cor_vec *keys);

/*
 * Adds the keys that have a look-up whose answer changes when an object of `source` goes from
 * `before` to `after`. Either may be NULL. The keys are borrowed, unsorted, and may repeat.
 */
void cor_read_set_find_readers(const struct cor_read_set *set, const struct cor_source *source,
                               const struct cor_entry *before, const struct cor_entry *after,
                               struct cor_vec *keys);

#endif
