/* The appservice controller: what it watches, and the order in which it keeps the children. */
#include "appservice/appservice.h"

#include "appservice/internal.h"
#include "shared/health.h"

#include <stdlib.h>

static const struct cor_kind *workload_kind(const json_t *object)
{
    if (app_service_is_third_party(object))
        return NULL;
    return cor_is(object, "StatefulSet", "spec", "type") ? &kind_stateful_set : &kind_deployment;
}

/*
 * A dependency is ready if its own status says so. We do not read its pods, so a change to one of
 * them wakes us only if it changes that status.
 */
static void find_dependencies(struct asvc *service)
{
    cor_each (entry, cor_get(service->spec, "dependencies")) {
        struct cor_key key = {service->ns, cor_get_str(entry, "name")};
        if (!key.name)
            return; /* The spec is invalid. */

        const json_t *dependency = cor_view_get(service->view, &kind_app_service, key);
        if (dependency && !cor_is_unreadable(dependency))
            cor_put(service->dependencies, app_service_defaulted_new(dependency), key.name);
        else if (!service->missing)
            service->missing = key.name;

        bool is_ready = cor_get_int(dependency, 0, "status", "readyReplicas") > 0;
        if (!service->awaited && !is_ready && !cor_has(service->cycle, key.name))
            service->awaited = key.name;
    }
}

struct asvc *asvc_new(const struct cor_view *view, const json_t *object)
{
    json_t *defaulted = app_service_defaulted_new(object);
    const json_t *spec = cor_get(defaulted, "spec");
    struct asvc *service = cor_alloc(sizeof *service);
    *service = (struct asvc){
        .view = view,
        .object = defaulted,
        .spec = spec,
        .name = cor_name(defaulted),
        .ns = cor_namespace(defaulted),
        .alias = cor_get_str(spec, "alias"),
        .kind = workload_kind(defaulted),
        .is_stopped = app_service_is_stopped(defaulted),
        .has_dependencies = cor_len(cor_get(spec, "dependencies")) > 0,
        .dependencies = cor_object_new(),
        .cycle = cor_view_cycle(view, cor_key_of(object)),
    };
    if (service->kind)
        service->workload = cor_view_child(view, service->kind, object, service->name);
    service->has_mesh = service->has_dependencies && cor_is(spec, "Mesh", "dependencyMode");
    find_dependencies(service);
    return service;
}

void asvc_free(struct asvc *service)
{
    if (!service)
        return;
    json_decref(service->object);
    json_decref(service->dependencies);
    free(service);
}

/* Never `creater_id`: Rainbond deletes objects that have it and are not in its database. */
void asvc_label(const struct asvc *service, json_t *object)
{
    cor_set_label(object, LABEL_CREATER, RAINBOND);
    cor_set_label(object, LABEL_CREATOR, RAINBOND);
    cor_set_label(object, LABEL_SERVICE_ID, service->name);
    cor_set_label(object, LABEL_SERVICE_ALIAS, service->alias);
    cor_set_label(object, LABEL_TENANT_ID, service->ns);
    cor_set_label(object, LABEL_TENANT_NAME, cor_get_str(service->spec, "tenantName"));
    cor_set_label(object, ASVC_LABEL, service->name);
    cor_set_label(object, "app.kubernetes.io/managed-by", "coracle");
}

void asvc_label_version(const struct asvc *service, json_t *object)
{
    cor_set_label(object, ASVC_NAME_LABEL, service->alias);
    cor_set_label(object, LABEL_VERSION, cor_get_str(service->spec, "version"));
}

json_t *asvc_child_new(const struct asvc *service, const struct cor_kind *kind, const char *name)
{
    json_t *child = cor_child_new(service->object, kind, name);
    asvc_label(service, child);
    return child;
}

static void converge(const struct asvc *service, struct cor_plan *plan)
{
    asvc_plan_services(service, plan);
    if (service->kind)
        asvc_plan_workload(service, plan);
    asvc_plan_storage(service, plan);
    asvc_plan_routes(service, plan);
}

static bool reconcile(const struct cor_view *view, const json_t *object, struct cor_plan *plan,
                      struct cor_error *err)
{
    cor_auto(asvc) service = asvc_new(view, object);
    bool is_valid = app_service_validate(object, err) && asvc_check_mesh_ports(service, err);
    if (is_valid && !asvc_check_mesh_images(service, err))
        cor_plan_refuse(plan, ASVC_REFUSE_MESH_IMAGE, err);
    else if (!is_valid || !asvc_check_pod_template(service, err))
        cor_plan_refuse(plan, ASVC_REFUSE_SPEC, err);
    else
        converge(service, plan);

    if (service->is_stopped)
        asvc_plan_stop(service, plan);
    return true;
}

static const struct cor_index by_dependency = {.field = "spec.dependencies.name"};
static const struct cor_index by_type = {.field = "spec.type", .spans_namespaces = true};

static void add_if_selectorless(const json_t *service, json_t *values)
{
    if (!cor_len(cor_get(service, "spec", "selector")))
        cor_push(values, cor_str_new(""));
}

static const struct cor_index selectorless = {.compute = add_if_selectorless,
                                              .spans_namespaces = true};

/* From Kubernetes 1.33 on, each request for Endpoints gets a warning that they are deprecated. */
static bool has_third_party(const struct cor_view *view)
{
    return cor_view_count(view, &kind_app_service, &by_type, "", "ThirdParty") > 0 ||
           cor_view_count(view, &cor_kind_service, &selectorless, "", "") > 0;
}

static const struct cor_watch app_services = {
    .kind = &kind_app_service,
    .access = COR_UPDATE_STATUS,
    .fields = COR_STRINGS("metadata.generation", "spec", "status"),
    .indexes = COR_INDEXES(&by_dependency, &by_type),
    .depends_on = &by_dependency,
};

/* An object with a service's label. */
#define MEMBER .selector = APP_SELECTOR, .indexes = COR_INDEXES(&index_service_id)

#define OWNED .access = COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE, .is_owned = true
#define CHILD MEMBER, OWNED

/* `spec` comes last, so that no longer path narrows it. */
#define WORKLOAD_FIELDS                                                                            \
    COR_CHILD_FIELDS, ANNOTATION_FIELD(ASVC_TEMPLATE_HASH), ANNOTATION_FIELD(ASVC_OWN_HASH),       \
        COR_HEALTH_FIELDS, "spec"

static const struct cor_watch deployments = {
    .kind = &kind_deployment,
    .fields = COR_STRINGS(APP_DEPLOYMENT_FIELDS, WORKLOAD_FIELDS),
    CHILD,
};

static const struct cor_watch stateful_sets = {
    .kind = &kind_stateful_set,
    .fields = COR_STRINGS(APP_STATEFUL_SET_FIELDS, WORKLOAD_FIELDS),
    CHILD,
};

static const struct cor_watch replica_sets = {
    .kind = &cor_kind_replica_set,
    .fields = COR_STRINGS(APP_REPLICA_SET_FIELDS),
    MEMBER,
};

static const struct cor_watch pods = {
    .kind = &cor_kind_pod,
    .fields =
        COR_STRINGS(APP_INVENTORY_POD_FIELDS, COR_HEALTH_POD_FIELDS, "spec.volumes.configMap.name"),
    .access = COR_DELETE,
    MEMBER,
};

static const struct cor_watch services = {
    .kind = &cor_kind_service,
    .fields = COR_STRINGS(COR_CHILD_FIELDS, "spec"),
    .selector = APP_SELECTOR,
    .indexes = COR_INDEXES(&index_service_id, &selectorless),
    OWNED,
};

static const struct cor_watch endpoints = {
    .kind = &cor_kind_endpoints,
    .fields = COR_STRINGS(COR_CHILD_FIELDS, APP_ENDPOINTS_FIELDS, "subsets.ports"),
    .is_needed = has_third_party,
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

/* The roles of release 0.1 forbid these three. */

static const struct cor_watch claims = {
    .kind = &cor_kind_persistent_volume_claim,
    .access = COR_UPDATE,
    .fields = COR_STRINGS("spec.resources.requests.storage", "status.phase", "status.capacity",
                          "status.conditions.type", "status.conditions.status",
                          "status.conditions.message"),
    .is_optional = true,
    .is_dispensable = true,
};

static const struct cor_watch cron_jobs = {APP_CRON_JOBS};
static const struct cor_watch events = {STATEFUL_SET_EVENTS};

const struct cor_controller appservice_controller = {
    .name = "appservice",
    .primary = &app_services,
    .watches = COR_WATCHES(&deployments, &stateful_sets, &replica_sets, &pods, &services,
                           &endpoints, &config_maps, &ingresses, &claims, &cron_jobs, &events),
    .tracks_reads = true,
    .environment = COR_STRINGS(ASVC_MESH_IMAGE, ASVC_PROBE_IMAGE, ASVC_IMAGE_DOMAIN, ASVC_XDS_HOST,
                               ASVC_XDS_PORT),
    .reconcile_object = reconcile,
    .report = asvc_report,
    .meter = &asvc_meter,
};
