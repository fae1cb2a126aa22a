/* The rules that tie an AppService's fields to each other. */
#include "coracle/appservice.h"

#include "coracle/extensions.h"
#include "coracle/pod_rules.h"
#include "coracle/schema.h"

static const char *const pod_fields[] = {
    "image",        "command", "args",         "imagePullSecrets", "serviceAccountName",
    "nodeSelector", "env",     "resources",    "readinessProbe",   "livenessProbe",
    "configFiles",  "storage", "dependencies", "extensions",
};

static bool check_third_party(const json_t *spec, struct cor_error *err)
{
    for (size_t i = 0; i < COR_COUNT(pod_fields); i++) {
        if (cor_has(spec, pod_fields[i]))
            return cor_fail(err, COR_E_INVALID, "'spec.%s' must not be set for type ThirdParty",
                            pod_fields[i]);
    }
    if (!cor_len(cor_get(spec, "ports")))
        return cor_fail(err, COR_E_INVALID, "'spec.ports' needs a port for type ThirdParty");
    return true;
}

static bool check_workload(const json_t *spec, struct cor_error *err)
{
    if (!cor_has(spec, "image"))
        return cor_fail(err, COR_E_INVALID, "'spec.image' is required");
    if (cor_has(spec, "endpoints"))
        return cor_fail(err, COR_E_INVALID, "'spec.endpoints' is only for type ThirdParty");
    if (cor_has(spec, "storage") && !cor_is(spec, "StatefulSet", "type"))
        return cor_fail(err, COR_E_INVALID, "'spec.storage' is only for type StatefulSet");
    return true;
}

static bool check_type(const json_t *spec, struct cor_error *err)
{
    return cor_is(spec, "ThirdParty", "type") ? check_third_party(spec, err)
                                              : check_workload(spec, err);
}

static bool has_tcp_port(const json_t *spec, const json_t *number)
{
    cor_each (port, cor_get(spec, "ports")) {
        if (cor_equal(cor_get(port, "port"), number) && cor_is(port, "TCP", "protocol"))
            return true;
    }
    return false;
}

static bool check_routes(const json_t *spec, struct cor_error *err)
{
    cor_each (route, cor_get(spec, "routes")) {
        if (!has_tcp_port(spec, cor_get(route, "port")))
            return cor_fail(err, COR_E_INVALID,
                            "'spec.routes[%zu].port' must be a TCP port of 'spec.ports'",
                            cor_index_of(route));
    }
    return true;
}

static bool check_dependencies(const json_t *spec, const char *own_name, struct cor_error *err)
{
    cor_each (dependency, cor_get(spec, "dependencies")) {
        if (cor_is(dependency, own_name, "name"))
            return cor_fail(err, COR_E_INVALID,
                            "'spec.dependencies[%zu].name' must not be the service itself",
                            cor_index_of(dependency));
    }
    if (cor_is(spec, "Mesh", "dependencyMode") && cor_is(spec, "Windows", "os"))
        return cor_fail(err, COR_E_INVALID, "'spec.dependencyMode' must not be Mesh on Windows");
    return true;
}

bool app_service_validate(const json_t *service, struct cor_error *err)
{
    json_auto_t *stored = cor_copy(service);
    cor_unset(stored, "status"); /* ours to replace, whatever it holds */
    schema_default(&app_service_schema, stored);

    const json_t *spec = cor_get(stored, "spec");
    return schema_check(&app_service_schema, stored, err) && check_type(spec, err) &&
           check_routes(spec, err) && check_dependencies(spec, cor_name(stored), err) &&
           app_service_check_extensions(cor_get(spec, "extensions"), err) &&
           app_service_check_pod(stored, err);
}
