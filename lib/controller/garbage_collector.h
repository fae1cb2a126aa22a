/* Does for children that are owned by label what Kubernetes does for those with a reference. */
#ifndef COR_CONTROLLER_GARBAGE_COLLECTOR_H
#define COR_CONTROLLER_GARBAGE_COLLECTOR_H

#include "controller/plan.h"

/*
 * Deletes the children of primary objects that had `key` and are gone, once the server has
 * confirmed that. Each delete has a group of its own.
 */
void cor_collect_garbage(struct cor_plan *plan, struct cor_key key);

#endif
