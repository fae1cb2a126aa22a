#include "appservice/routes.h"

#include "appservice/ports.h"
#include "appservice/services.h"

#include "builtin/kinds.h"
#include "meta/values.h"

static char *backend_name_new(const struct asvc *service, const json_t *route)
{
    json_auto_t *outer_ports = asvc_ports_new(service->spec, asvc_port_is_outer);
    cor_each (port, outer_ports) {
        if (asvc_port_is_tcp(port) && cor_equal(cor_get(port, "port"), cor_get(route, "port")))
            return asvc_service_name_new(service, ASVC_OUTER);
    }
    return asvc_service_name_new(service, ASVC_INNER);
}

static json_t *rule_new(const json_t *route, const char *backend)
{
    json_t *path = cor_object_new();
    cor_set(path, cor_get(route, "path"), "path");
    cor_set_str(path, "Prefix", "pathType");
    cor_set_str(path, backend, "backend", "service", "name");
    cor_set(path, cor_get(route, "port"), "backend", "service", "port", "number");

    json_t *rule = cor_object_new();
    cor_set(rule, cor_get(route, "host"), "host");
    cor_push(rule, path, "http", "paths");
    return rule;
}

static json_t *tls_new(const json_t *route)
{
    json_t *tls = cor_object_new();
    cor_append(tls, cor_get(route, "host"), "hosts");
    cor_set(tls, cor_get(route, "tlsSecretName"), "secretName");
    return tls;
}

static json_t *ingress_new(const struct asvc *service, const char *name, const json_t *route,
                           const char *backend)
{
    json_t *ingress = asvc_child_new(service, &kind_ingress, name);
    cor_set_all(ingress, cor_get(route, "annotations"), "metadata", "annotations");
    cor_set(ingress, cor_get(route, "ingressClassName"), "spec", "ingressClassName");
    cor_push(ingress, rule_new(route, backend), "spec", "rules");
    if (cor_has(route, "tlsSecretName"))
        cor_push(ingress, tls_new(route), "spec", "tls");
    return ingress;
}

/* An Ingress waits until its Service is known to be ours, or it could expose a stranger's. */
static void keep_route(const struct asvc *service, const char *name, const json_t *route,
                       struct cor_plan *plan)
{
    cor_auto_free char *backend = backend_name_new(service, route);
    if (asvc_owns_service(service, backend)) {
        json_auto_t *ingress = ingress_new(service, name, route, backend);
        asvc_plan_alone(&kind_ingress, name, plan);
        cor_plan_ensure(plan, ingress);
    } else {
        cor_plan_again(plan);
    }
}

void asvc_plan_routes(const struct asvc *service, struct cor_plan *plan)
{
    json_auto_t *kept = cor_object_new();
    cor_each (route, cor_get(service->spec, "routes")) {
        cor_auto_free char *name = cor_format("%s.%s", service->name, cor_get_str(route, "name"));
        meta_add_key(kept, name);
        keep_route(service, name, route, plan);
    }

    cor_plan_group(plan, "surplus Ingresses", ASVC_CHILD);
    cor_plan_prune(plan, &kind_ingress, kept, "its route is gone");
}
