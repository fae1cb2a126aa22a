/* Every claim and its users, for a command that looks once. It needs no daemon and no CRD. */
#ifndef CONTROLLERS_SHARED_CLAIMS_INVENTORY_H
#define CONTROLLERS_SHARED_CLAIMS_INVENTORY_H

#include <coracle/controller.h>

/* Ends in NULL. All but the claims, pods and built-in workloads are optional. */
extern const struct cor_watch *const vol_inventory_watches[];

/* One record for each claim, by namespace and name. */
json_t *vol_inventory_new(const struct cor_view *view);

#endif
