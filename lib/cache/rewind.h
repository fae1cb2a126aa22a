/*
 * Where the first watch after an outage begins.
 *
 * A backup of an idle cluster may have every change that we know, so restoring it passes the
 * restore check. But our cursor is later than those changes, and the restored server gives the
 * versions in between to new ones. A watch from the cursor would never show them. So we watch from
 * the newest change that we know. If nothing was restored, the stretch up to the cursor is empty,
 * or has only objects that came and went before our list.
 */
#ifndef COR_CACHE_REWIND_H
#define COR_CACHE_REWIND_H

#include "cache/entry.h"

/* Zero it to initialise it. */
struct cor_rewind {
    char *version; /* to watch from; NULL for the cursor */
    bool has_expired;
};

/* Call when the watch brings anything, since from then on the cursor is its place. */
void cor_rewind_release(struct cor_rewind *rewind);

/* `newest` is the object of the newest change that we know, or NULL. */
void cor_rewind_begin(struct cor_rewind *rewind, const struct cor_entry *newest,
                      const char *cursor);

/* The server has refused `version` with `expiry`. Moves it on, to the cursor at the furthest. */
void cor_rewind_note_expiry(struct cor_rewind *rewind, const struct cor_error *expiry,
                            const char *cursor);

#endif
