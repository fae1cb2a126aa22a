/*
 * Backing off when another writer keeps undoing what we write.
 *
 * If we set the same fields to the same values twice in a row, somebody has undone the first write.
 * That begins a fight, and each further write of that change is a round. The first few rounds go
 * out at once, since people do edit by hand. After those, each round waits twice as long as the one
 * before, and a Warning stands. A write that asks for anything new never waits. The fight ends once
 * we have had nothing to repeat for a minute.
 */
#ifndef COR_CONTROLLER_FIGHTS_H
#define COR_CONTROLLER_FIGHTS_H

#include "controller/live_reads.h"
#include "controller/plan.h"

/*
 * One controller's latest write to each set of an object's fields, as a hash in a table of fixed
 * size. If two share a slot, a fight is noticed some rounds late. Zero it to initialise it.
 */
struct cor_recent_writes {
    uint32_t *slots;
};

void cor_recent_writes_release(struct cor_recent_writes *recent);

/* The fights of one key. Zero it to initialise it. */
struct cor_fights {
    struct cor_map by_id;
    uint32_t refused; /* a hash of the last write that the server refused */
};

void cor_fights_release(struct cor_fights *fights);

/* Call as a reconcile starts. Asks for the objects whose other writer we may have to name. */
void cor_fights_ask_for_reads(const struct cor_fights *fights, struct cor_live_reads *reads);

/*
 * Call before sending the steps from `first` on. If all of them are rounds that have to wait, it
 * fails the first and returns true. They go or wait together, because each may rely on those
 * before. A write that was refused last time does not count, nor do those after it.
 */
bool cor_fights_hold_back(struct cor_fights *fights, struct cor_step *first,
                          const struct cor_live_reads *reads, uint64_t now_ms);

/* Call for each step as its reconcile ends. */
void cor_fights_count(struct cor_fights *fights, struct cor_recent_writes *recent,
                      const struct cor_step *step, uint64_t now_ms);

/* Call after counting. Ends the fights that are over, and has the rest warned of and rechecked. */
void cor_fights_report(struct cor_fights *fights, struct cor_plan *plan, uint64_t now_ms);

#endif
