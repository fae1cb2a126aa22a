/* What the files of the appservice controller share. */
#ifndef CONTROLLERS_APPSERVICE_INTERNAL_H
#define CONTROLLERS_APPSERVICE_INTERNAL_H

#include "coracle/appservice.h"
#include "meta/values.h"
#include "shared/apps/apps.h"
#include "shared/fields.h"

#include <coracle/children.h>

/* Why a write or a failure is in a plan. */
enum asvc_purpose {
    ASVC_CHILD,
    ASVC_WORKLOAD,
    ASVC_RESIZE,

    /* A service that is refused for one of these reasons can be stopped, and nothing else. */
    ASVC_REFUSE_SPEC,
    ASVC_REFUSE_MESH_IMAGE,
};

/* The one label that selects a service's pods. */
#define ASVC_LABEL "coracle.dev/appservice"

/* The label by which Rainbond's own selectors find workloads and Services. */
#define ASVC_NAME_LABEL "name"

/* On a StatefulSet: the hash of its pod template. */
#define ASVC_TEMPLATE_HASH "coracle.dev/template-hash"

/* On a workload with dependencies: the hash of its pod template without what they add to it. */
#define ASVC_OWN_HASH "coracle.dev/own-template-hash"

/* The daemon's environment variables. Their names, and the spelling, are Rainbond's. */
#define ASVC_MESH_IMAGE "TCPMESH_DEFAULT_IMAGE_NAME"
#define ASVC_PROBE_IMAGE "PROBE_MESH_IMAGE_NAME"
#define ASVC_IMAGE_DOMAIN "BUILD_IMAGE_REPOSTORY_DOMAIN"
#define ASVC_XDS_HOST "XDS_HOST_IP"
#define ASVC_XDS_PORT "XDS_HOST_PORT"

/* appservice.c: an AppService as the reconciler works on it. */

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

    bool has_dependencies; /* in its spec, whether or not they exist */
    bool has_mesh;         /* it reaches them through a sidecar */
    json_t *dependencies;  /* those that exist, by name, with their defaults */
    const json_t *cycle;   /* as cor_view_cycle() */
    const char *missing;   /* the first that does not exist, or NULL */
    const char *awaited;   /* the first that is missing or not ready, outside its cycle; or NULL */
};

/* It accepts an invalid service, but nothing may be rendered from one. */
struct asvc *asvc_new(const struct cor_view *view, const json_t *object);
void asvc_free(struct asvc *service);
COR_DEFINE_CLEANUP(asvc)

/* Adds the labels that every child and pod has. */
void asvc_label(const struct asvc *service, json_t *object);

/* Adds the labels `name` and `version`, which only the workload and its pods have. */
void asvc_label_version(const struct asvc *service, json_t *object);

/* A child with its owner, and the labels of asvc_label(). */
json_t *asvc_child_new(const struct asvc *service, const struct cor_kind *kind, const char *name);

/* services.c: its ports, Services, Endpoints and Ingresses. */

#define ASVC_HEADLESS_SUFFIX "-headless"

bool asvc_port_is_inner(const json_t *port);

/* The ports of `spec` that pass `test`, as a list. */
json_t *asvc_ports_new(const json_t *spec, bool (*test)(const json_t *port));

/* What the container listens on: each target and protocol once, as a port that targets itself. */
json_t *asvc_target_ports_new(const json_t *spec);

void asvc_plan_services(const struct asvc *service, struct cor_plan *plan);
void asvc_plan_routes(const struct asvc *service, struct cor_plan *plan);

/* pod_template.c: its pod template, which depends on neither its replicas, state nor status. */

/* Fails with COR_E_INVALID if `spec.podTemplate` cannot be merged, or the pod could not run. */
bool asvc_check_pod_template(const struct asvc *service, struct cor_error *err);

/* Of a service that has passed that check. */
json_t *asvc_pod_template_new(const struct asvc *service);

/* Names the fields of `spec.podTemplate` that Kubernetes does not know; NULL if there are none. */
char *asvc_unknown_fields_new(const struct asvc *service);

/* Calls `edit` on each container and init container in the spec of a pod. */
void asvc_edit_containers(json_t *pod, void (*edit)(json_t *container));

/* merge.c: `spec.podTemplate` as a patch. */

/* If `rendered` is NULL, the result is the patch without its directives. */
json_t *asvc_merged_new(const json_t *rendered, const json_t *patch, struct cor_error *err);

/* Where a container sets one of several fields that exclude each other, makes the rest null. */
void asvc_exclude_alternatives(json_t *container);

/* pod.c: the part of the template that its other fields give. */

json_t *asvc_rendered_template_new(const struct asvc *service);

/* The ConfigMap of `spec.configFiles`, or NULL if there are none. */
json_t *asvc_config_files_new(const struct asvc *service);

/* The `env` of the mesh's containers, which get none of the user's variables. */
json_t *asvc_mesh_env_new(const struct asvc *service);

/* mesh.c: the sidecar through which it can reach its dependencies on its own loopback. */

/* Followed by the service's name, this is the sidecar's id towards the xDS server. */
#define ASVC_PLUGIN_PREFIX "tcpmesh"

/* These fail with COR_E_INVALID, and accept a service that has no mesh. */
bool asvc_check_mesh_ports(const struct asvc *service, struct cor_error *err);
bool asvc_check_mesh_images(const struct asvc *service, struct cor_error *err);

/* Adds the mesh's containers, if any, to a pod's spec. */
void asvc_add_mesh(const struct asvc *service, json_t *pod);

/* The ConfigMap that tells the xDS server what to forward; NULL without a mesh. */
json_t *asvc_mesh_config_new(const struct asvc *service);

/* workload.c: its Deployment or StatefulSet, as it should be. */

json_t *asvc_workload_new(const struct asvc *service);

bool asvc_upgrades_on_delete(const struct asvc *service);

/* Whether its StatefulSet was rendered from another pod template. */
bool asvc_has_new_template(const struct asvc *service);

/*
 * While a dependency is missing, the full template cannot be rendered. This hash can, and so tells
 * whether the user has changed the service itself meanwhile.
 */
struct cor_sha256 asvc_own_hash(const struct asvc *service);

/* storage.c: the claims of its StatefulSet. */

/* For an entry of `spec.storage`. It has the size of the live StatefulSet's, if there is one. */
json_t *asvc_claim_template_new(const struct asvc *service, const json_t *storage);

void asvc_plan_storage(const struct asvc *service, struct cor_plan *plan);

/* Names the first claim that is smaller than its size, and why; NULL if there is none. */
char *asvc_pending_resize_new(const struct asvc *service);

/* stuck_pods.c: the rolling update of a StatefulSet that has a broken pod. */

/* The `partition` that its rolling update is to have, or NULL for none. */
json_t *asvc_partition_new(const struct asvc *service);

/* Deletes the old pod that keeps the StatefulSet from rolling out its template, if there is one. */
void asvc_plan_stuck_pod(const struct asvc *service, struct cor_plan *plan);

/* lifecycle.c: starting, upgrading and stopping its Deployment or StatefulSet. */

void asvc_plan_workload(const struct asvc *service, struct cor_plan *plan);

/* Deletes the workload, or a third party's Endpoints. The service may be invalid. */
void asvc_plan_stop(const struct asvc *service, struct cor_plan *plan);

/* Whether a dependency keeps a valid service from starting, or from taking up a change. */
bool asvc_is_held(const struct asvc *service);

/* report.c: its status, conditions and Events. */

void asvc_report(const struct cor_view *view, const json_t *object, struct cor_plan *plan);

/* meter.c: the gauges of every app service and tenant, with or without an AppService. */

extern const struct cor_meter asvc_meter;

#endif
