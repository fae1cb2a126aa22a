/* Starting, upgrading and stopping the workload, with the ConfigMaps that it needs. */
#ifndef CONTROLLERS_APPSERVICE_LIFECYCLE_H
#define CONTROLLERS_APPSERVICE_LIFECYCLE_H

#include "appservice/service.h"

/* Deletes the workload, or a third party's Endpoints. The service may be invalid. */
void asvc_plan_stop(const struct asvc *service, struct cor_plan *plan);

void asvc_plan_workload(const struct asvc *service, struct cor_plan *plan);

/* Whether a dependency keeps a valid service from starting, or from taking up a change. */
bool asvc_is_held(const struct asvc *service);

#endif
