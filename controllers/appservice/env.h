/* The environment variables of a service's containers. */
#ifndef CONTROLLERS_APPSERVICE_ENV_H
#define CONTROLLERS_APPSERVICE_ENV_H

#include "appservice/service.h"

/* The `env` of the service's own container. */
json_t *asvc_env_new(const struct asvc *service);

/* The `env` of the mesh's containers, which get none of the user's variables. */
json_t *asvc_mesh_env_new(const struct asvc *service);

#endif
