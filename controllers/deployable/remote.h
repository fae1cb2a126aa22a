/* Remote targets: wrappers in the namespaces of clusters. */
#ifndef CONTROLLERS_DEPLOYABLE_REMOTE_H
#define CONTROLLERS_DEPLOYABLE_REMOTE_H

#include "deployable/pass.h"

/* Plans the main wrapper of a remote target, and fills in the rest of `placed`. */
bool dpl_plan_remote(struct dpl_pass *pass, struct dpl_placed *placed, struct cor_error *err);

/*
 * Plans a wrapper for `payload`, the checked copy of the dependency at `from`. A new one is called
 * `name` if that is free.
 */
bool dpl_plan_remote_copy(struct dpl_pass *pass, struct dpl_placed *placed, const char *name,
                          const json_t *payload, const char *from, struct cor_error *err);

#endif
