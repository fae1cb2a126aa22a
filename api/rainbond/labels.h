/* The labels by which Rainbond ties objects to an app service and a tenant. */
#ifndef COR_API_RAINBOND_LABELS_H
#define COR_API_RAINBOND_LABELS_H

#define COR_LABEL_SERVICE_ID "service_id"
#define COR_LABEL_SERVICE_ALIAS "service_alias"
#define COR_LABEL_TENANT_ID "tenant_id"
#define COR_LABEL_TENANT_NAME "tenant_name"
#define COR_LABEL_VERSION "version"

/* One of these two has the value COR_RAINBOND. Releases before 5.2 use the second spelling. */
#define COR_LABEL_CREATOR "creator"
#define COR_LABEL_CREATER "creater"
#define COR_RAINBOND "Rainbond"

/* The role of a Service: "inner", "outer" or "stateful". */
#define COR_LABEL_SERVICE_TYPE "service_type"

/* COR_THIRD_PARTY on Endpoints whose addresses are outside the cluster. */
#define COR_LABEL_SERVICE_KIND "service-kind"
#define COR_THIRD_PARTY "third_party"

/* These are only shown. */
#define COR_LABEL_START_STAMP "creater_id"
#define COR_LABEL_APP_ID "app_id"
#define COR_LABEL_APP_NAME "rainbond_app"

/* How the name of the init container that waits for a service's dependencies begins. */
#define COR_MESH_PROBE_PREFIX "probe-mesh-"

#endif
