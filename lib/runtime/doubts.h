/*
 * Writes of one key that got no definite answer, and so may or may not have happened.
 *
 * Mostly that mends itself: if one did happen, its event wakes the key. But an object that is being
 * deleted gets no pass after its finalizer has gone, so what it may have made has to be known
 * first.
 */
#ifndef COR_RUNTIME_DOUBTS_H
#define COR_RUNTIME_DOUBTS_H

#include "runtime/reads.h"
#include "runtime/step.h"

#include <coracle/view.h>

/* Zeroed is ready. */
struct cor_doubts {
    struct cor_reads objects; /* only says which: each pass reads them anew */
    uint64_t latest_ms;
};

void cor_doubts_release(struct cor_doubts *doubts);

bool cor_doubts_are_empty(const struct cor_doubts *doubts);

/* Remembers `step` if it is such a write, to an object that the controller may read by name. */
void cor_doubts_note(struct cor_doubts *doubts, const struct cor_step *step, uint64_t now_ms);

/*
 * Reads each of those objects, as cor_view_read() does, so that the cache learns of it. Fails until
 * every one is known to be there or, for good, not to be.
 */
bool cor_doubts_settle(const struct cor_doubts *doubts, const struct cor_view *view,
                       uint64_t now_ms, struct cor_error *err);

#endif
