/* What the API server demands of the `metadata` of any custom resource. No CRD describes that. */
#ifndef API_META_OBJECT_META_H
#define API_META_OBJECT_META_H

#include "meta/fault.h"

/* As schema_prune(), for the metadata of `object`. */
void object_meta_prune(json_t *object, const json_t *stored, const struct fault_handler *handler);

/* Reports all else that is wrong with it. */
void object_meta_check(const json_t *object, const struct fault_handler *handler);

#endif
