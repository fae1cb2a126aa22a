/* One Ingress for each of a service's routes. */
#ifndef CONTROLLERS_APPSERVICE_ROUTES_H
#define CONTROLLERS_APPSERVICE_ROUTES_H

#include "appservice/service.h"

void asvc_plan_routes(const struct asvc *service, struct cor_plan *plan);

#endif
