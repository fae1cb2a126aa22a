/* How traffic reaches a service: its Services and Ingresses, and a third party's Endpoints. */
#include "appservice/internal.h"

#include <inttypes.h>

/* Ports. */

bool asvc_port_is_inner(const json_t *port)
{
    return !cor_is(port, "Outer", "exposure");
}

static bool port_is_outer(const json_t *port)
{
    return !cor_is(port, "Inner", "exposure");
}

/* As in "tcp-80". Owned. */
static char *port_name_new(const json_t *port)
{
    const char *protocol = "tcp";
    if (cor_is(port, "UDP", "protocol"))
        protocol = "udp";
    else if (cor_is(port, "SCTP", "protocol"))
        protocol = "sctp";
    return cor_format("%s-%" PRId64, protocol, cor_get_int(port, 0, "port"));
}

json_t *asvc_ports_new(const json_t *spec, bool (*test)(const json_t *port))
{
    json_t *ports = cor_array_new();
    cor_each (port, cor_get(spec, "ports")) {
        if (test(port))
            cor_list_add(ports, port);
    }
    return ports;
}

json_t *asvc_target_ports_new(const json_t *spec)
{
    json_t *targets = cor_array_new();
    json_auto_t *seen = cor_object_new();
    cor_each (port, cor_get(spec, "ports")) {
        json_auto_t *target = cor_copy(port);
        cor_set(target, cor_get(port, "targetPort"), "port");
        cor_auto_free char *name = port_name_new(target);
        if (meta_add_key(seen, name))
            cor_push(targets, cor_take(&target));
    }
    return targets;
}

/* Services and Endpoints. */

enum role {
    INNER,
    OUTER,
    HEADLESS,
};

static const struct {
    const char *name_suffix;
    const char *type_label;
    const char *alias_suffix;
} roles[] = {
    [INNER] = {"", "inner", "Service"},
    [OUTER] = {"-out", "outer", "ServiceOUT"},
    [HEADLESS] = {ASVC_HEADLESS_SUFFIX, "stateful", "ServiceStateful"},
};

static char *service_name_new(const struct asvc *service, enum role role)
{
    return cor_format("%s%s", service->name, roles[role].name_suffix);
}

/* Gives the child a group of its own, so that its failure stops no other. */
static void start_group(const struct cor_kind *kind, const char *name, struct cor_plan *plan)
{
    cor_auto_free char *group = cor_format("%s/%s", kind->name, name);
    cor_plan_group(plan, group, ASVC_CHILD);
}

/* The entries of `spec.ports` that the Service carries; NULL if there is to be no such Service. */
static json_t *ports_new(const struct asvc *service, enum role role)
{
    if (role == HEADLESS)
        return service->kind == &kind_stateful_set ? asvc_target_ports_new(service->spec) : NULL;
    json_auto_t *ports =
        asvc_ports_new(service->spec, role == INNER ? asvc_port_is_inner : port_is_outer);
    return cor_len(ports) > 0 ? cor_take(&ports) : NULL;
}

static json_t *child_new(const struct asvc *service, const struct cor_kind *kind, enum role role)
{
    cor_auto_free char *name = service_name_new(service, role);
    cor_auto_free char *label = cor_format("%s%s", service->alias, roles[role].alias_suffix);
    json_t *child = asvc_child_new(service, kind, name);
    cor_set_label(child, LABEL_SERVICE_TYPE, roles[role].type_label);
    cor_set_label(child, ASVC_NAME_LABEL, label);
    return child;
}

static json_t *named_port_new(const json_t *port, const json_t *number)
{
    cor_auto_free char *name = port_name_new(port);
    json_t *named = cor_object_new();
    cor_set_str(named, name, "name");
    cor_set(named, number, "port");
    cor_set(named, cor_get(port, "protocol"), "protocol");
    return named;
}

/*
 * cor_plan_ensure() keeps the keys that others have added to a mapping. In a selector, such a key
 * would cut the Service off from its pods, so every key but ours is removed.
 */
static void select_pods(const struct asvc *service, json_t *want)
{
    const json_t *have = cor_view_get(service->view, &cor_kind_service, cor_key_of(want));
    cor_each_member (key, value, cor_get(have, "spec", "selector"))
        cor_set_null(want, "spec", "selector", key);
    cor_set_str(want, service->name, "spec", "selector", ASVC_LABEL);
}

static json_t *service_new(const struct asvc *service, enum role role, const json_t *ports)
{
    json_t *want = child_new(service, &cor_kind_service, role);
    json_t *spec = cor_edit_object(want, "spec");
    const char *outer_type = cor_get_str(service->spec, "outerServiceType");
    cor_set_str(spec, role == OUTER ? outer_type : "ClusterIP", "type");
    if (role == HEADLESS) {
        cor_set_str(spec, "None", "clusterIP");
        cor_set_bool(spec, true, "publishNotReadyAddresses");
    }

    if (service->kind)
        select_pods(service, want);
    else
        cor_set_null(spec, "selector");

    cor_each (port, ports) {
        json_t *named = named_port_new(port, cor_get(port, "port"));
        cor_set(named, cor_get(port, "targetPort"), "targetPort");
        cor_push(spec, named, "ports");
    }
    return want;
}

static json_t *subset_new(const json_t *endpoints, const json_t *ports)
{
    json_auto_t *readiness = cor_object_new();
    cor_each (endpoint, endpoints)
        cor_set(readiness, cor_get(endpoint, "ready"), cor_get_str(endpoint, "ip"));

    json_t *subset = cor_object_new();
    cor_set_null(subset, "addresses");
    cor_set_null(subset, "notReadyAddresses");
    json_auto_t *ips = cor_sorted_keys_new(readiness);
    cor_each (ip, ips) {
        json_t *address = cor_object_new();
        cor_set(address, ip, "ip");
        bool is_ready = cor_get_bool(readiness, true, cor_as_str(ip));
        cor_push(subset, address, is_ready ? "addresses" : "notReadyAddresses");
    }
    cor_each (port, ports)
        cor_push(subset, named_port_new(port, cor_get(port, "targetPort")), "ports");
    return subset;
}

static json_t *endpoints_new(const struct asvc *service, enum role role, const json_t *ports)
{
    json_t *want = child_new(service, &cor_kind_endpoints, role);
    cor_set_label(want, LABEL_SERVICE_KIND, THIRD_PARTY);

    const json_t *endpoints = cor_get(service->spec, "endpoints");
    if (cor_len(endpoints) > 0)
        cor_push(want, subset_new(endpoints, ports), "subsets");
    else
        cor_set_null(want, "subsets");
    return want;
}

/*
 * Endpoints direct the traffic of the Service with their name, whoever owns that. So they come
 * after the Service in its group, and are skipped if it turns out to be someone else's.
 */
static void keep_service(const struct asvc *service, enum role role, const json_t *ports,
                         json_t *kept, struct cor_plan *plan)
{
    json_auto_t *want = service_new(service, role, ports);
    meta_add_key(kept, cor_name(want));
    start_group(&cor_kind_service, cor_name(want), plan);
    enum cor_child_state state = cor_plan_ensure(plan, want);

    if (!service->kind && !service->is_stopped && state != COR_CHILD_FAILED) {
        json_auto_t *endpoints = endpoints_new(service, role, ports);
        cor_plan_ensure(plan, endpoints);
    }
}

void asvc_plan_services(const struct asvc *service, struct cor_plan *plan)
{
    json_auto_t *kept = cor_object_new();
    for (enum role role = 0; role < COR_COUNT(roles); role++) {
        json_auto_t *ports = ports_new(service, role);
        if (ports)
            keep_service(service, role, ports, kept, plan);
    }

    cor_plan_group(plan, "surplus Services", ASVC_CHILD);
    if (!service->kind && !service->is_stopped) /* Stopping deletes them all. */
        cor_plan_prune(plan, &cor_kind_endpoints, kept, "no port needs it");
    cor_plan_prune(plan, &cor_kind_service, kept, "no port needs it");
}

/* Ingresses: one for each route. */

static enum role backend_role(const struct asvc *service, const json_t *route)
{
    cor_each (port, cor_get(service->spec, "ports")) {
        bool is_routed = cor_equal(cor_get(port, "port"), cor_get(route, "port"));
        if (is_routed && cor_is(port, "TCP", "protocol") && port_is_outer(port))
            return OUTER;
    }
    return INNER;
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

static json_t *ingress_new(const struct asvc *service, const char *name, const json_t *route,
                           const char *backend)
{
    json_t *ingress = asvc_child_new(service, &cor_kind_ingress, name);
    cor_set_all(ingress, cor_get(route, "annotations"), "metadata", "annotations");
    cor_set(ingress, cor_get(route, "ingressClassName"), "spec", "ingressClassName");
    cor_push(ingress, rule_new(route, backend), "spec", "rules");
    if (cor_has(route, "tlsSecretName")) {
        json_t *tls = cor_object_new();
        cor_append(tls, cor_get(route, "host"), "hosts");
        cor_set(tls, cor_get(route, "tlsSecretName"), "secretName");
        cor_push(ingress, tls, "spec", "tls");
    }
    return ingress;
}

/*
 * An Ingress waits until its Service exists and is ours. If someone else had taken the Service's
 * name, the Ingress would expose their pods.
 */
void asvc_plan_routes(const struct asvc *service, struct cor_plan *plan)
{
    json_auto_t *kept = cor_object_new();
    cor_each (route, cor_get(service->spec, "routes")) {
        cor_auto_free char *name = cor_format("%s.%s", service->name, cor_get_str(route, "name"));
        cor_auto_free char *backend = service_name_new(service, backend_role(service, route));
        meta_add_key(kept, name);
        if (cor_view_child(service->view, &cor_kind_service, service->object, backend)) {
            json_auto_t *ingress = ingress_new(service, name, route, backend);
            start_group(&cor_kind_ingress, name, plan);
            cor_plan_ensure(plan, ingress);
        } else {
            cor_plan_again(plan);
        }
    }

    cor_plan_group(plan, "surplus Ingresses", ASVC_CHILD);
    cor_plan_prune(plan, &cor_kind_ingress, kept, "its route is gone");
}
