/* The offline server's watches: changes to the ledger as lines of events. */
#ifndef COR_FAKE_WATCH_H
#define COR_FAKE_WATCH_H

#include "fake/route.h"
#include "fake/storage.h"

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
