/* A service's Services, and the Endpoints of a third party. */
#ifndef CONTROLLERS_APPSERVICE_SERVICES_H
#define CONTROLLERS_APPSERVICE_SERVICES_H

#include "appservice/service.h"

enum asvc_role {
    ASVC_INNER,
    ASVC_OUTER,
    ASVC_HEADLESS,
    ASVC_ROLE_COUNT,
};

/* Owned. */
char *asvc_service_name_new(const struct asvc *service, enum asvc_role role);

/* Whether that Service exists and is ours, so that other children may refer to it. */
bool asvc_owns_service(const struct asvc *service, const char *name);

void asvc_plan_services(const struct asvc *service, struct cor_plan *plan);

#endif
