/* What Coracle's own kinds add to coracle/health.h. */
#ifndef CONTROLLERS_SHARED_HEALTH_H
#define CONTROLLERS_SHARED_HEALTH_H

#include "shared/pod.h"
#include "shared/workload.h"

#include <coracle/health.h>

enum {
    HEALTH_STATE_COUNT = COR_HEALTH_FAILED + 1
};

/* As cor_health_of(), for an object that may be an AppService. */
struct cor_health health_of(const json_t *object, struct cor_health_evidence evidence);

/* Whether health_of() could find fault with an object like this. If not, it is enough to exist. */
bool health_needs_status(const json_t *object);

#endif
