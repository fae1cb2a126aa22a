/* Local targets: objects on the hub. */
#ifndef CONTROLLERS_DEPLOYABLE_LOCAL_H
#define CONTROLLERS_DEPLOYABLE_LOCAL_H

#include "deployable/pass.h"

/* Plans the main object of a local target, and fills in the rest of `placed`. */
bool dpl_plan_local(struct dpl_pass *pass, struct dpl_placed *placed, struct cor_error *err);

/*
 * Plans `capture`, of the dependency whose key is `from`, as an object of `kind` at `key`. The
 * caller has checked that it may go there.
 */
bool dpl_plan_local_copy(struct dpl_pass *pass, struct dpl_placed *placed,
                         const struct cor_kind *kind, struct cor_key key, const json_t *capture,
                         const char *from, struct cor_error *err);

#endif
