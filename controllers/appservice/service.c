#include "appservice/service.h"

#include "builtin/kinds.h"
#include "coracle/appservice.h"
#include "rainbond/labels.h"

#include <stdlib.h>

static const struct cor_kind *workload_kind(const json_t *object)
{
    if (app_service_is_third_party(object))
        return NULL;
    return cor_is(object, "StatefulSet", "spec", "type") ? &kind_stateful_set : &kind_deployment;
}

static json_t *dependencies_new(const struct asvc *service)
{
    json_t *found = cor_object_new();
    cor_each (entry, cor_get(service->spec, "dependencies")) {
        struct cor_key key = {service->ns, cor_get_str_or(entry, "", "name")};
        const json_t *dependency = cor_view_get(service->view, &kind_app_service, key);
        if (dependency && !cor_is_unreadable(dependency))
            cor_put(found, app_service_defaulted_new(dependency), key.name);
    }
    return found;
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
        .cycle = cor_view_cycle(view, cor_key_of(object)),
    };
    if (service->kind)
        service->workload = cor_view_child(view, service->kind, object, service->name);
    service->dependencies = dependencies_new(service);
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

bool asvc_is_stateful(const struct asvc *service)
{
    return service->kind == &kind_stateful_set;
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

json_t *asvc_child_new(const struct asvc *service, const struct cor_kind *kind, const char *name)
{
    json_t *child = cor_child_new(service->object, kind, name);
    asvc_label(service, child);
    return child;
}

void asvc_plan_alone(const struct cor_kind *kind, const char *name, struct cor_plan *plan)
{
    cor_auto_free char *group = cor_format("%s/%s", kind->name, name);
    cor_plan_group(plan, group, ASVC_CHILD);
}
