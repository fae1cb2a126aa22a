/* The sidecar through which a service can reach its dependencies on its own loopback. */
#ifndef CONTROLLERS_APPSERVICE_MESH_H
#define CONTROLLERS_APPSERVICE_MESH_H

#include "appservice/service.h"

/* The daemon's settings. Their names, and the spelling, are Rainbond's. */
#define ASVC_MESH_IMAGE "TCPMESH_DEFAULT_IMAGE_NAME"
#define ASVC_PROBE_IMAGE "PROBE_MESH_IMAGE_NAME"
#define ASVC_IMAGE_DOMAIN "BUILD_IMAGE_REPOSTORY_DOMAIN"
#define ASVC_XDS_HOST "XDS_HOST_IP"
#define ASVC_XDS_PORT "XDS_HOST_PORT"

bool asvc_has_mesh(const struct asvc *service);

/* These fail with COR_E_INVALID, and pass a service that has no mesh. */
bool asvc_check_mesh_ports(const struct asvc *service, struct cor_error *err);
bool asvc_check_mesh_images(const struct asvc *service, struct cor_error *err);

/* The sidecar's id towards the xDS server. Owned. */
char *asvc_mesh_plugin_new(const struct asvc *service);

/* Adds the mesh's containers, if any, to a pod's spec. */
void asvc_add_mesh(const struct asvc *service, json_t *pod);

/* The ConfigMap that tells the xDS server what to forward; NULL without a mesh. */
json_t *asvc_mesh_config_new(const struct asvc *service);

#endif
