/* The offline server's lists. Every page of one list comes from the same snapshot. */
#ifndef COR_FAKE_READS_H
#define COR_FAKE_READS_H

#include "base/vec.h"
#include "fake/request.h"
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

struct cor_stream {
    const struct cor_route *route;
    struct cor_buf *out;
    uint64_t start_version; /* changes up to this one are not reported */
};

/*
 * Adds the events since the version that the route asks for or, with none, an ADDED for each
 * object. If that version is too old, adds an ERROR and returns false: the watch is over.
 */
bool cor_stream_start(struct cor_stream *stream, const struct cor_storage *storage);

/* Adds the event, if any, that `revision` is to this watch. */
void cor_stream_report(struct cor_stream *stream, const struct cor_revision *revision);

/* Adds a BOOKMARK at the ledger's version, if the watch allows them. */
void cor_stream_bookmark(struct cor_stream *stream, const struct cor_storage *storage);

#endif
