/* How the object that a child stands for is doing, on the hub or in a managed cluster. */
#ifndef CONTROLLERS_DEPLOYABLE_OBSERVE_H
#define CONTROLLERS_DEPLOYABLE_OBSERVE_H

#include "deployable/pass.h"

/*
 * That object with its status: read whole from the hub, or as far as an agent has reported it. NULL
 * with COR_OK if the agent has not.
 */
json_t *dpl_live_new(const struct dpl_pass *pass, const json_t *child, struct cor_error *err);

/* Notes the health of a `child` that is up to date, and was made from `template`. */
bool dpl_observe(const struct dpl_pass *pass, struct dpl_placed *placed, const json_t *child,
                 const json_t *template, struct cor_error *err);

#endif
