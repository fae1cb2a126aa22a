/* The end of a move: old copies go only when the new ones are healthy, and claims never do. */
#ifndef CONTROLLERS_DEPLOYABLE_MOVES_H
#define CONTROLLERS_DEPLOYABLE_MOVES_H

#include "deployable/pass.h"

/* Deletes the children that none of the planned `targets` wants, or says what that waits for. */
void dpl_plan_pruning(struct dpl_pass *pass, const struct dpl_targets *targets);

#endif
