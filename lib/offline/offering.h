/* The kinds that the offline server serves, and its discovery documents. */
#ifndef COR_OFFLINE_OFFERING_H
#define COR_OFFLINE_OFFERING_H

#include "base/vec.h"

#include <coracle/object.h>

/* Zeroed, it serves nothing. */
struct cor_offering {
    struct cor_vec kinds; /* borrowed */
};

void cor_offering_release(struct cor_offering *offering);

void cor_offering_set(struct cor_offering *offering, const struct cor_kind *kind, bool is_served);

/* The kind that is served under that path, or NULL. */
const struct cor_kind *cor_offering_find(const struct cor_offering *offering, const char *group,
                                         const char *version, const char *plural);

/* Aggregated discovery of the core group, as at /api, or of all others, as at /apis. */
json_t *cor_offering_document_new(const struct cor_offering *offering, bool is_core);

#endif
