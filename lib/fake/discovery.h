/* The kinds that the offline server serves, and its discovery documents. */
#ifndef COR_FAKE_DISCOVERY_H
#define COR_FAKE_DISCOVERY_H

#include "base/vec.h"

#include <coracle/object.h>

/* Zeroed, it serves nothing. */
struct cor_fake_discovery {
    struct cor_vec kinds; /* borrowed */
};

void cor_fake_discovery_release(struct cor_fake_discovery *offering);

void cor_fake_discovery_set(struct cor_fake_discovery *offering, const struct cor_kind *kind,
                            bool is_served);

/* The kind that is served under that path, or NULL. */
const struct cor_kind *cor_fake_discovery_find(const struct cor_fake_discovery *offering,
                                               const char *group, const char *version,
                                               const char *plural);

/* Aggregated discovery of the core group, as at /api, or of all others, as at /apis. */
json_t *cor_fake_discovery_document_new(const struct cor_fake_discovery *offering, bool is_core);

#endif
