/*
 * Where the first watch after an outage begins: a little before the cursor.
 *
 * Say that the newest change that we know has version 70, and a list or a bookmark has moved our
 * cursor on to 90. A backup taken at 75 has every change that we know, so restoring it passes the
 * restore check. The restored server then gives the versions from 76 on to new changes, and a watch
 * from 90 would miss those up to 90. So we watch from 70. If nothing was restored, the stretch up
 * to the cursor is empty, or has only objects that came and went before our list.
 */
#ifndef COR_CACHE_REWIND_H
#define COR_CACHE_REWIND_H

#include "cache/entry.h"

/* Zero it to initialise it. */
struct cor_rewind {
    char *version; /* to watch from; NULL for the cursor */
    bool has_expired;
};

/* Call when the watch brings an event or a bookmark. From then on the cursor is right again. */
void cor_rewind_release(struct cor_rewind *rewind);

/* `newest` is the object of the newest change that we know, or NULL. */
void cor_rewind_begin(struct cor_rewind *rewind, const struct cor_entry *newest,
                      const char *cursor);

/* The server has answered that `version` is too old. Moves it forward, but not past the cursor. */
void cor_rewind_note_expiry(struct cor_rewind *rewind, const struct cor_error *expiry,
                            const char *cursor);

#endif
