/*
 * The numbered pods of StatefulSets and TApps. Nothing here takes time in proportion to `replicas`.
 * A TApp may have no schema, so a field of the wrong type counts as absent.
 */
#ifndef CONTROLLERS_SHARED_CLAIMS_INSTANCES_H
#define CONTROLLERS_SHARED_CLAIMS_INSTANCES_H

#include <coracle/object.h>

/* The pod spec of the instance numbered `id`; NULL if there is no such instance, or it has none. */
const json_t *vol_instance_spec(const json_t *workload, const char *id);

/* How many instances each template has, by name. With no replicas, the default one has 0. */
json_t *vol_tapp_counts_new(const json_t *tapp);

/* The pod spec of the template of that name, or NULL. */
const json_t *vol_tapp_spec(const json_t *tapp, const char *template);

bool vol_tapp_is_completed(const json_t *tapp);

#endif
