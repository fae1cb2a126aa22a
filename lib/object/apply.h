/* What `kubectl apply` makes of a manifest. */
#ifndef COR_OBJECT_APPLY_H
#define COR_OBJECT_APPLY_H

#include <coracle/json.h>

/*
 * `live`, which may be NULL, with all that `manifest` sets and without what the last manifest that
 * kubectl applied set besides. Metadata that the server assigns is never taken from `manifest`.
 */
json_t *cor_applied_new(const json_t *live, const json_t *manifest);

#endif
