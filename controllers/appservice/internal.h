/* An AppService as the reconciler works on it, and what all its children have in common. */
#ifndef CONTROLLERS_APPSERVICE_INTERNAL_H
#define CONTROLLERS_APPSERVICE_INTERNAL_H

#include <coracle/children.h>
#include <coracle/meter.h>

/* Why a write or a failure is in a plan. */
enum asvc_purpose {
    ASVC_CHILD,
    ASVC_WORKLOAD,

    /* A service that is refused for one of these reasons can be stopped, and nothing else. */
    ASVC_REFUSE_SPEC,
    ASVC_REFUSE_MESH_IMAGE,
};

/* The one label that selects a service's pods. */
#define ASVC_LABEL "coracle.dev/appservice"

/* The label by which Rainbond's own selectors find workloads and Services. */
#define ASVC_NAME_LABEL "name"

struct asvc {
    const struct cor_view *view;
    json_t *object; /* with its defaults */
    const json_t *spec;
    const char *name;
    const char *ns;
    const char *alias;

    const struct cor_kind *kind; /* of its workload; NULL for a third party */
    const json_t *workload;      /* the one that it controls, perhaps terminating; or NULL */
    bool is_stopped;

    json_t *dependencies; /* those that exist, by name, with their defaults */
    const json_t *cycle;  /* as cor_view_cycle() */
};

/* It accepts an invalid service, but nothing may be rendered from one. */
struct asvc *asvc_new(const struct cor_view *view, const json_t *object);
void asvc_free(struct asvc *service);
COR_DEFINE_CLEANUP(asvc)

bool asvc_is_stateful(const struct asvc *service);

/* Adds the labels that every child and pod has. */
void asvc_label(const struct asvc *service, json_t *object);

/* A child with its owner and those labels. */
json_t *asvc_child_new(const struct asvc *service, const struct cor_kind *kind, const char *name);

/* Directs the plan to a group for that child alone, so that its failure stops no other. */
void asvc_plan_alone(const struct cor_kind *kind, const char *name, struct cor_plan *plan);

/* The services that a service needs, and whether it must wait for them. */

bool asvc_has_dependencies(const struct asvc *service);

/* The service that an entry of `spec.dependencies` names, with its defaults; or NULL. */
const json_t *asvc_dependency(const struct asvc *service, const json_t *entry);

/* The name of the first dependency that does not exist, or NULL. */
const char *asvc_missing_dependency(const struct asvc *service);

/* The name of the first that is missing, or has nothing ready and is not in a cycle with us. */
const char *asvc_awaited_dependency(const struct asvc *service);

/* The condition DependenciesReady. */
void asvc_report_dependencies(const struct asvc *service, struct cor_plan *plan);

/* The entries of `spec.ports`. */

bool asvc_port_is_inner(const json_t *port);
bool asvc_port_is_outer(const json_t *port);
bool asvc_port_is_tcp(const json_t *port);

/* The first port of `spec` that passes `test`, or NULL. */
const json_t *asvc_first_port(const json_t *spec, bool (*test)(const json_t *port));

/* The ports of `spec` that pass `test`, as a list. */
json_t *asvc_ports_new(const json_t *spec, bool (*test)(const json_t *port));

/* What the container listens on: each target and protocol once, as a port that targets itself. */
json_t *asvc_target_ports_new(const json_t *spec);

/* As in "tcp-80". Owned. */
char *asvc_port_name_new(const json_t *port);

/* A service's Services, and the Endpoints of a third party. */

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

/* One Ingress for each of a service's routes. */

void asvc_plan_routes(const struct asvc *service, struct cor_plan *plan);

/* The environment variables of a service's containers. */

/* The `env` of the service's own container. */
json_t *asvc_env_new(const struct asvc *service);

/* The `env` of the mesh's containers, which get none of the user's variables. */
json_t *asvc_mesh_env_new(const struct asvc *service);

/* A service's config files. New content gets a new ConfigMap, so old pods keep the old. */

/* The ConfigMap of the files, and the pod's volume for it. Both are NULL if there are none. */
json_t *asvc_files_new(const struct asvc *service);
json_t *asvc_files_volume_new(const struct asvc *service);

/* The names of the ConfigMaps that the workload's template or a live pod mounts, as a mapping. */
json_t *asvc_mounted_config_maps_new(const struct asvc *service);

/* A service's pod template. It depends on neither its replicas, its state nor any status. */

json_t *asvc_pod_template_new(const struct asvc *service);

/* Adds the labels that a workload and its pods have besides those of every child. */
void asvc_label_version(const struct asvc *service, json_t *object);

/*
 * Readies a template for cor_plan_ensure(). Of fields that exclude each other, those that it does
 * not set become null, or the server would refuse to undo an edit that chose another.
 */
void asvc_pin_choices(json_t *template);

/* The sidecar through which a service can reach its dependencies on its own loopback. */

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

/* A service's Deployment or StatefulSet, as it should be. */

/* On a StatefulSet: the hash of its pod template. */
#define ASVC_TEMPLATE_HASH "coracle.dev/template-hash"

/* On the workload of a service with dependencies: a hash of all in the template that is its own. */
#define ASVC_OWN_HASH "coracle.dev/own-template-hash"

json_t *asvc_workload_new(const struct asvc *service);

/* The values of those annotations. The second needs no dependency to exist. */
struct cor_sha256 asvc_template_hash(const struct asvc *service);
struct cor_sha256 asvc_own_hash(const struct asvc *service);

bool asvc_upgrades_on_delete(const struct asvc *service);

/* Starting, upgrading and stopping the workload, with the ConfigMaps that it needs. */

/* Deletes the workload, or a third party's Endpoints. The service may be invalid. */
void asvc_plan_stop(const struct asvc *service, struct cor_plan *plan);

void asvc_plan_workload(const struct asvc *service, struct cor_plan *plan);

/* Whether a dependency keeps a valid service from starting, or from taking up a change. */
bool asvc_is_held(const struct asvc *service);

/* The status, conditions and Events of an AppService. */

void asvc_report(const struct cor_view *view, const json_t *object, struct cor_plan *plan);

/* The gauges of every app service and tenant, whether or not an AppService declares them. */

/* Pods must be watched with APP_INVENTORY_POD_FIELDS. */
extern const struct cor_meter asvc_meter;

#endif
