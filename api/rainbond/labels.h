/* The labels by which Rainbond ties objects to an app service and a tenant. */
#ifndef API_RAINBOND_LABELS_H
#define API_RAINBOND_LABELS_H

#define LABEL_SERVICE_ID "service_id"
#define LABEL_SERVICE_ALIAS "service_alias"
#define LABEL_TENANT_ID "tenant_id"
#define LABEL_TENANT_NAME "tenant_name"
#define LABEL_VERSION "version"

/* One of these two has the value RAINBOND. Releases before 5.2 use the second spelling. */
#define LABEL_CREATOR "creator"
#define LABEL_CREATER "creater"
#define RAINBOND "Rainbond"

/* The role of a Service: "inner", "outer" or "stateful". */
#define LABEL_SERVICE_TYPE "service_type"

/* THIRD_PARTY on Endpoints whose addresses are outside the cluster. */
#define LABEL_SERVICE_KIND "service-kind"
#define THIRD_PARTY "third_party"

/* These are only shown. */
#define LABEL_START_STAMP "creater_id"
#define LABEL_APP_ID "app_id"
#define LABEL_APP_NAME "rainbond_app"

/* How the name of the init container that waits for a service's dependencies begins. */
#define MESH_PROBE_PREFIX "probe-mesh-"

#endif
