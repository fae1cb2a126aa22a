/* The offline server's lists. Every page of one list comes from the same snapshot. */
#ifndef COR_FAKE_LIST_H
#define COR_FAKE_LIST_H

#include "base/vec.h"
#include "fake/route.h"
#include "fake/storage.h"

/* The lists that have pages left. Zeroed is ready. */
struct cor_pages {
    struct cor_vec snapshots; /* oldest first */
    uint64_t lists_started;
};

void cor_pages_release(struct cor_pages *pages);

/* Answers a list request. A token expires with its list's last page, or 64 unfinished lists on. */
void cor_pages_answer(struct cor_pages *pages, const struct cor_storage *storage,
                      const struct cor_route *route, struct cor_answer *answer);

#endif
