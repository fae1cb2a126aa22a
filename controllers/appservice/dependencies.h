/* The services that a service needs, and whether it must wait for them. */
#ifndef CONTROLLERS_APPSERVICE_DEPENDENCIES_H
#define CONTROLLERS_APPSERVICE_DEPENDENCIES_H

#include "appservice/service.h"

bool asvc_has_dependencies(const struct asvc *service);

/* The service that an entry of `spec.dependencies` names, with its defaults; or NULL. */
const json_t *asvc_dependency(const struct asvc *service, const json_t *entry);

/* The name of the first dependency that does not exist, or NULL. */
const char *asvc_missing_dependency(const struct asvc *service);

/* The name of the first that is missing, or has nothing ready and is not in a cycle with us. */
const char *asvc_awaited_dependency(const struct asvc *service);

/* The condition DependenciesReady. */
void asvc_report_dependencies(const struct asvc *service, struct cor_plan *plan);

#endif
