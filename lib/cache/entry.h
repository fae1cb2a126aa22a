/* One object as the cache holds it: its identity and its pruned text, in one immutable block. */
#ifndef COR_CACHE_ENTRY_H
#define COR_CACHE_ENTRY_H

#include "base/vec.h"
#include "cache/fields.h"

#include <coracle/object.h>

struct cor_entry;

/* NULL if `object` is malformed or has no usable name. */
struct cor_entry *cor_entry_new(const struct cor_fields *fields, struct cor_span object);

/* The same object, with no more than `fields`. */
struct cor_entry *cor_entry_pruned_new(const struct cor_entry *entry,
                                       const struct cor_fields *fields);

/* Entries are reference counted. Each reference is given up with cor_entry_free(). */
struct cor_entry *cor_entry_ref(const struct cor_entry *entry);
void cor_entry_free(struct cor_entry *entry);
COR_DEFINE_CLEANUP(cor_entry)

/*
 * Packs entries as deltas from a base (cache/delta.h). There are two levels of base. One is the
 * first entry that the packer was given. The other is a sibling: an entry that is far more alike,
 * such as another pod of the same workload, and that is itself packed against the first.
 *
 * An entry keeps its base in memory, even after that object has changed or gone. Zero a packer to
 * initialise it.
 */
struct cor_packer {
    struct cor_delta_base *first;
    struct cor_delta_base *sibling; /* the last that was tried */
};

/* Entries that it has packed stay valid. */
void cor_packer_release(struct cor_packer *packer);

/*
 * A packed copy of `entry`, which must come from cor_entry_new(). It takes no more memory, and
 * usually far less. `sibling` is an entry to try as its base, or NULL. If `sibling` is itself
 * packed against a sibling, that one is tried instead.
 */
struct cor_entry *cor_entry_packed_new(struct cor_packer *packer, const struct cor_entry *entry,
                                       const struct cor_entry *sibling);

/* The sibling that `entry` is packed against. NULL if there is none, or `entry` is NULL. */
const struct cor_entry *cor_entry_sibling(const struct cor_entry *entry);

/* "namespace/name", or "name". */
const char *cor_entry_key(const struct cor_entry *entry);
const char *cor_entry_uid(const struct cor_entry *entry);
const char *cor_entry_version(const struct cor_entry *entry);

/*
 * The pruned text. If the entry is packed, the text is expanded into the scratch buffer `room`,
 * replacing its content. So here and below, the result is valid until `room` is next used.
 */
struct cor_span cor_entry_text(const struct cor_entry *entry, struct cor_buf *room);

/* How many bytes the text takes in memory, packed or not. */
size_t cor_entry_size(const struct cor_entry *entry);

/* One member of `metadata`, other than those above. */
struct cor_span cor_entry_metadata(const struct cor_entry *entry, const char *key,
                                   struct cor_buf *room);

/* The owner reference with `controller: true`, if there is one. */
struct cor_span cor_entry_controller(const struct cor_entry *entry, struct cor_buf *room);

/* The labels, owned; NULL if there are none. */
json_t *cor_entry_labels_new(const struct cor_entry *entry);

/* Whether they are the same object, and differ in nothing but the resource version. */
bool cor_entry_is_alike(const struct cor_entry *a, const struct cor_entry *b);

/* The same, but it compares only `fields`. For NULL it compares all that the entries hold. */
bool cor_entry_is_alike_within(const struct cor_entry *a, const struct cor_entry *b,
                               const struct cor_fields *fields);

/* Orders entries by namespace, then name. */
int cor_entry_compare(const void *a, const void *b);

/*
 * The object as a tree, cut down to `fields` unless that is NULL. An object that does not parse is
 * logged, and the result then has only its metadata and passes cor_is_unreadable().
 */
json_t *cor_entry_object_new(const struct cor_entry *entry, const struct cor_fields *fields,
                             const char *api_version, const char *kind);

/* The same for each of `entries`, as a list. It is faster, but the objects are read-only. */
json_t *cor_entry_objects_new(const struct cor_vec *entries, const struct cor_fields *fields,
                              const char *api_version, const char *kind);

/* The same as cor_entry_controller(), in the text of any `metadata`. */
struct cor_span cor_controller_ref_in(struct cor_span metadata);

/*
 * Only resource versions that are plain numbers have an order. Any others are equal or unrelated.
 */
bool cor_version_is_ordered(const char *version);

/* Whether resource version `a` is known to be `b` or later. Both must be of one resource. */
bool cor_version_is_at_least(const char *a, const char *b);

#endif
