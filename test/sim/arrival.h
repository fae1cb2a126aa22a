/* Where Deployables must end up, worked out from their rules and not from another run. */
#ifndef SIM_ARRIVAL_H
#define SIM_ARRIVAL_H

#include "fleet.h"

/*
 * Whether every Deployable is Ready, is healthy in its present version at each of its targets, and
 * has nothing but claims elsewhere. Otherwise it adds the reason to `why`. Nothing is asked while
 * an image is broken, and nothing of a Deployable with a target that is missing or in trouble.
 */
bool have_all_arrived(struct fleet *fleet, struct cor_buf *why);

#endif
