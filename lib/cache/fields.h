/* A set of fields, written as in cor_watch.fields, and the pruning of JSON text down to them. */
#ifndef COR_CACHE_FIELDS_H
#define COR_CACHE_FIELDS_H

#include "cache/field_path.h"
#include "json/span.h"

#include <coracle/json.h>

struct cor_fields;

/* The members that say which object this is. They are lifted out of the text, not left in it. */
enum cor_identity_field {
    COR_IDENTITY_NAMESPACE,
    COR_IDENTITY_NAME,
    COR_IDENTITY_UID,
    COR_IDENTITY_VERSION,
    COR_IDENTITY_COUNT,
};

/* The fields at `paths`, which may be NULL, and the metadata that is kept of every object. */
struct cor_fields *cor_fields_new(const char *const *paths);
void cor_fields_free(struct cor_fields *fields);
COR_DEFINE_CLEANUP(cor_fields)

/* Widens `fields` by one path, which may be NULL, or by all of `other`. */
void cor_fields_add(struct cor_fields *fields, const char *path);
void cor_fields_merge(struct cor_fields *fields, const struct cor_fields *other);

/* Whether nothing but `metadata` is kept, so that PartialObjectMetadata is enough. */
bool cor_fields_are_metadata(const struct cor_fields *fields);

/* Whether the top-level member `key` is kept whole. */
bool cor_fields_keep_whole(const struct cor_fields *fields, const char *key);

enum cor_keeping {
    COR_NOT_KEPT,
    COR_KEPT_IN_PART,
    COR_KEPT_WHOLE, /* the members that say which object this is count as kept */
};

/* How much of the member `key` is kept. If it is a part, `*fields` moves on to that member's. */
enum cor_keeping cor_fields_enter(const struct cor_fields **fields, const char *key);

/* Whether every top-level member that is kept is one of `keys`. */
bool cor_fields_keep_only(const struct cor_fields *fields, const char *const *keys);

/* Whether everything that `other` keeps is kept. */
bool cor_fields_include(const struct cor_fields *fields, const struct cor_fields *other);

/* Whether everything that the merge patch `patch` replaces or removes is kept whole. */
bool cor_fields_cover(const struct cor_fields *fields, const json_t *patch);

/*
 * Adds the kept part of the object that starts `text` to `out`, in one pass, and fills `identity`,
 * which starts zeroed. Returns false if the object is malformed.
 */
bool cor_fields_prune(const struct cor_fields *fields, struct cor_span text, struct cor_buf *out,
                      struct cor_span identity[COR_IDENTITY_COUNT]);

#endif
