/* Claims, whose data we cannot move, and so never delete because a placement has changed. */
#ifndef CONTROLLERS_DEPLOYABLE_CLAIMS_H
#define CONTROLLERS_DEPLOYABLE_CLAIMS_H

#include "deployable/pass.h"

/*
 * Of the children that no target wants, the `surplus`, wants each that could take data with it
 * after all. The status and a Warning say what is left behind.
 */
void dpl_leave_claims_behind(struct dpl_pass *pass, const json_t *surplus);

#endif
