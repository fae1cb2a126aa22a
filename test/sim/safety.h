/*
 * What must hold for hybrid applications at every step:
 *
 * - A Deployable that ran somewhere still does, and so does an Application as a whole.
 * - A bound claim stays for as long as its Deployable.
 * - A finished Job is not run again in the same site with the same template.
 * - A target is Deployed only for a version that has been healthy there.
 *
 * Coracle acts on a view that lags, and catches up only when a round ends. So what others do to a
 * Deployable can excuse it from a check for the rest of that round.
 */
#ifndef SIM_SAFETY_H
#define SIM_SAFETY_H

#include "fleet.h"

struct safety;

/* Borrows both. A failure goes to `verdict`, if that is empty. */
struct safety *safety_new(struct fleet *fleet, struct cor_buf *verdict);
void safety_free(struct safety *safety);

void safety_begin_round(struct safety *safety);

/* Call it after each step of Coracle, the agents or the nodes. */
void safety_check(struct safety *safety);

/* Call it instead after an act of a user: what is lost by that is not Coracle's doing. */
void safety_note_act(struct safety *safety);

/* Call it when the hub stops serving a kind. */
void safety_note_unserved(struct safety *safety, const struct cor_kind *kind);

#endif
