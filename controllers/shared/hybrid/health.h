/* The health of a hybrid Deployable as its stored status tells it, under any release's CRD. */
#ifndef CONTROLLERS_SHARED_HYBRID_HEALTH_H
#define CONTROLLERS_SHARED_HYBRID_HEALTH_H

#include "shared/health.h"

/* Of one entry of `status.perDeployerStatus`, which may be NULL. */
struct health health_of_target(const json_t *entry);

struct health health_of_deployable(const json_t *hdpl);

/* The same as a member of an Application that places all by `rule`, which may be NULL. */
struct health health_of_member(const json_t *hdpl, const char *rule);

/* What a watch must keep for these. */
#define HEALTH_DEPLOYABLE_FIELDS                                                                   \
    "metadata.generation", "status.observedGeneration", "status.conditions",                       \
        "status.perDeployerStatus"

#endif
