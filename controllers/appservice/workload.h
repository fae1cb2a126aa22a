/* A service's Deployment or StatefulSet, as it should be. */
#ifndef CONTROLLERS_APPSERVICE_WORKLOAD_H
#define CONTROLLERS_APPSERVICE_WORKLOAD_H

#include "appservice/service.h"

/* On a StatefulSet: the hash of its pod template. */
#define ASVC_TEMPLATE_HASH "coracle.dev/template-hash"

/* On the workload of a service with dependencies: a hash of all in the template that is its own. */
#define ASVC_OWN_HASH "coracle.dev/own-template-hash"

json_t *asvc_workload_new(const struct asvc *service);

/* The values of those annotations. The second needs no dependency to exist. */
struct cor_sha256 asvc_template_hash(const struct asvc *service);
struct cor_sha256 asvc_own_hash(const struct asvc *service);

bool asvc_upgrades_on_delete(const struct asvc *service);

#endif
