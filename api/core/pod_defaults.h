/* What the API server fills into a pod template. */
#ifndef COR_API_CORE_POD_DEFAULTS_H
#define COR_API_CORE_POD_DEFAULTS_H

#include <coracle/json.h>

/*
 * `pod` is the template's `spec`. Parts of the wrong type are passed over. Hashes of the result are
 * stored in clusters, so adding a default here would restart pods.
 */
void cor_pod_default(json_t *pod);

#endif
