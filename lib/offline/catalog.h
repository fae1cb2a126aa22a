/* The kinds that the offline server serves, and its discovery documents. */
#ifndef COR_OFFLINE_CATALOG_H
#define COR_OFFLINE_CATALOG_H

#include "base/vec.h"

#include <coracle/object.h>

/* Zeroed, it serves nothing. */
struct cor_catalog {
    struct cor_vec kinds; /* borrowed */
};

void cor_catalog_release(struct cor_catalog *catalog);

void cor_catalog_set(struct cor_catalog *catalog, const struct cor_kind *kind, bool is_served);

/* The kind that is served under that path, or NULL. */
const struct cor_kind *cor_catalog_find(const struct cor_catalog *catalog, const char *group,
                                        const char *version, const char *plural);

/* Aggregated discovery of the core group, as at /api, or of all others, as at /apis. */
json_t *cor_catalog_document_new(const struct cor_catalog *catalog, bool is_core);

#endif
