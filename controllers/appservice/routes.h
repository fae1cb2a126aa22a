/* One Ingress for each of a service's routes. */
#ifndef ASVC_ROUTES_H
#define ASVC_ROUTES_H

#include "appservice/service.h"

void asvc_plan_routes(const struct asvc *service, struct cor_plan *plan);

#endif
