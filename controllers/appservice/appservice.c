#include "appservice/appservice.h"

#include "appservice/gauges.h"
#include "appservice/lifecycle.h"
#include "appservice/mesh.h"
#include "appservice/report.h"
#include "appservice/routes.h"
#include "appservice/services.h"
#include "appservice/workload.h"
#include "shared/health.h"

#include "coracle/appservice.h"
#include "meta/objects.h"
#include "networking/networking.h"
#include "rainbond/census.h"

static void converge(const struct asvc *service, struct cor_plan *plan)
{
    asvc_plan_services(service, plan);
    if (service->kind)
        asvc_plan_workload(service, plan);
    asvc_plan_routes(service, plan);
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *object = cor_view_get(view, &cor_kind_app_service, key);
    if (!object || cor_is_deleting(object))
        return true; /* The garbage collector follows the children's owner references. */

    cor_auto(asvc) service = asvc_new(view, object);
    if (!cor_app_service_validate(object, err) || !asvc_check_mesh_ports(service, err))
        cor_plan_refuse(plan, ASVC_REFUSE_SPEC, err);
    else if (!asvc_check_mesh_images(service, err))
        cor_plan_refuse(plan, ASVC_REFUSE_MESH_IMAGE, err);
    else
        converge(service, plan);

    if (service->is_stopped)
        asvc_plan_stop(service, plan);
    return true;
}

static const struct cor_index by_dependency = {.field = "spec.dependencies.name"};

static const struct cor_watch app_services = {
    .kind = &cor_kind_app_service,
    .access = COR_UPDATE_STATUS,
    .fields = COR_STRINGS("metadata.generation", "spec", "status"),
    .indexes = COR_INDEXES(&by_dependency),
    .depends_on = &by_dependency,
};

/* An object with a service's label, which wakes that service. */
#define MEMBER                                                                                     \
    .selector = COR_APP_SELECTOR, .indexes = COR_INDEXES(&cor_index_service_id),                   \
    .names_primary = COR_APP_ID_FIELD

#define CHILD MEMBER, .access = COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE, .is_owned = true

/* `spec` comes last, so that no longer path narrows it. */
#define WORKLOAD_FIELDS                                                                            \
    COR_CHILD_FIELDS, COR_ANNOTATION_FIELD(ASVC_TEMPLATE_HASH),                                    \
        COR_ANNOTATION_FIELD(ASVC_OWN_HASH), HEALTH_WORKLOAD_FIELDS, "spec"

static const struct cor_watch deployments = {
    .kind = &cor_kind_deployment,
    .fields = COR_STRINGS(COR_APP_DEPLOYMENT_FIELDS, WORKLOAD_FIELDS),
    CHILD,
};

static const struct cor_watch stateful_sets = {
    .kind = &cor_kind_stateful_set,
    .fields = COR_STRINGS(COR_APP_STATEFUL_SET_FIELDS, WORKLOAD_FIELDS),
    CHILD,
};

static const struct cor_watch replica_sets = {
    .kind = &cor_kind_replica_set,
    .fields = COR_STRINGS(COR_APP_REPLICA_SET_FIELDS),
    MEMBER,
};

static const struct cor_watch pods = {
    .kind = &cor_kind_pod,
    .fields = COR_STRINGS(COR_CENSUS_POD_FIELDS, HEALTH_POD_FIELDS, "spec.volumes.configMap.name"),
    MEMBER,
};

static const struct cor_watch services = {
    .kind = &cor_kind_service,
    .fields = COR_STRINGS(COR_CHILD_FIELDS, "spec"),
    CHILD,
};

static const struct cor_watch endpoints = {
    .kind = &cor_kind_endpoints,
    .fields = COR_STRINGS(COR_CHILD_FIELDS, COR_APP_ENDPOINTS_FIELDS, "subsets.ports"),
    CHILD,
};

/* Only metadata is asked for, and no annotation that could hold a copy of the data is kept. */
static const struct cor_watch config_maps = {
    .kind = &cor_kind_config_map,
    .fields = COR_STRINGS(COR_CHILD_FIELDS),
    CHILD,
};

static const struct cor_watch ingresses = {
    .kind = &cor_kind_ingress,
    .fields = COR_STRINGS("metadata.annotations", "spec"),
    CHILD,
};

/* A service's StatefulSet has the service's name. */
static const struct cor_watch events = {
    COR_STATEFUL_SET_EVENTS,
    .names_primary = "involvedObject.name",
};

const struct cor_controller cor_controller_appservice = {
    .name = "appservice",
    .primary = &app_services,
    .watches = COR_WATCHES(&deployments, &stateful_sets, &replica_sets, &pods, &services,
                           &endpoints, &config_maps, &ingresses, &events),
    .environment = COR_STRINGS(ASVC_MESH_IMAGE, ASVC_PROBE_IMAGE, ASVC_IMAGE_DOMAIN, ASVC_XDS_HOST,
                               ASVC_XDS_PORT),
    .reconcile = reconcile,
    .report = asvc_report,
    .meter = &asvc_meter,
};
