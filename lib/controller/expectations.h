/*
 * Writes of one key that got no definite answer, and so may or may not have happened.
 *
 * Mostly that mends itself: if one did happen, its event wakes the key. But until then the cache
 * may be behind, and the write may even land late. A controller with a finalizer can afford
 * neither: it deletes one child because another exists, and gets no pass after its finalizer has
 * gone.
 */
#ifndef COR_CONTROLLER_EXPECTATIONS_H
#define COR_CONTROLLER_EXPECTATIONS_H

#include "controller/live_reads.h"
#include "controller/plan.h"

#include <coracle/view.h>

/* Zeroed is ready. */
struct cor_doubts {
    struct cor_live_reads objects; /* only says which: each pass reads them anew */
    uint64_t latest_ms;
    bool has_delete;
};

void cor_doubts_release(struct cor_doubts *doubts);

bool cor_doubts_are_empty(const struct cor_doubts *doubts);

/* Remembers `step` if it is such a write, to an object that the controller may read by name. */
void cor_doubts_note(struct cor_doubts *doubts, const struct cor_step *step, uint64_t now_ms);

/* Whether one of the writes is so recent that it may not have reached the server yet. */
bool cor_doubts_may_land(const struct cor_doubts *doubts, uint64_t now_ms);

/*
 * Reads each of those objects, as cor_view_read() does, so that the cache learns of it. Fails until
 * every one has been read. One that is missing counts as read unless `awaits_missing`.
 */
bool cor_doubts_settle(const struct cor_doubts *doubts, const struct cor_view *view,
                       bool awaits_missing, struct cor_error *err);

#endif
