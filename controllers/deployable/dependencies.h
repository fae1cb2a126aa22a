/* Dependencies: objects that are copied to wherever an hdpl goes. */
#ifndef CONTROLLERS_DEPLOYABLE_DEPENDENCIES_H
#define CONTROLLERS_DEPLOYABLE_DEPENDENCIES_H

#include "deployable/pass.h"

/* Plans every copy for one target that can be made. `err` is the first that cannot. */
bool dpl_plan_dependencies(struct dpl_pass *pass, struct dpl_placed *placed, struct cor_error *err);

#endif
