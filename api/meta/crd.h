/* The CRDs under manifests/crds. The build turns them into tables: see codegen/. */
#ifndef API_META_CRD_H
#define API_META_CRD_H

#include "meta/schema.h"

#include <coracle/object.h>

/* One served version of a custom kind. */
struct crd {
    const char *api_version; /* NULL after the last */
    const char *kind;
    const struct schema *schema; /* it leaves `metadata` open: see object_meta.h */
    bool has_status;             /* as a subresource, so that applying a file does not set it */
};

extern const struct crd shipped_crds[];

/* The one with the kind and apiVersion of `object`, or NULL. */
const struct crd *crd_of(const json_t *object);

/* The schema of the newest version of `kind`, which must be one that we ship. */
const struct schema *crd_schema(const struct cor_kind *kind);

/*
 * For a reconciler, which may be given an object that another release's CRD let through. Returns a
 * copy of the name and the spec of `object`, with its defaults. NULL with COR_E_INVALID, naming the
 * field, if our CRD would refuse them, or if a string holds a NUL.
 */
json_t *crd_validated_new(const struct cor_kind *kind, const json_t *object, struct cor_error *err);

#endif
