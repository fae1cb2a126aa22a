/*
 * A hub and one managed cluster in memory, with the real agent between them.
 *
 * The story's strangers are the cluster's own objects, and all its other objects are the hub's. The
 * hub runs the controllers if the family has "controllers", and the agent is confined to the
 * namespace "shop" if it has "confined". audit.h says what must hold at every step, and outcome.h
 * where each round must end.
 */
#ifndef SIM_PAIR_PAIR_H
#define SIM_PAIR_PAIR_H

#include "faults.h"

/* `verdict` gets what goes wrong first. Returns the number of the agent's writes. */
size_t pair_run(const json_t *story, struct faults *faults, struct cor_buf *verdict);

#endif
