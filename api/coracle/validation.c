/* What makes an AppService valid, beyond the shape of each field that schema.c checks. */
#include "coracle/appservice.h"

#include "meta/values.h"

#include <coracle/names.h>
#include <coracle/quantity.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* `spec.extensions`. */

/* 0 unless `text` is a positive 32-bit integer. */
static int64_t millis_of(const char *text)
{
    if (!text || text[strspn(text, "0123456789")])
        return 0;
    int64_t millis = strtoll(text, NULL, 10);
    return millis <= INT32_MAX ? millis : 0;
}

static bool is_millis(const char *text)
{
    return millis_of(text) > 0;
}

static bool is_true(const char *text)
{
    return text && strcasecmp(text, "true") == 0;
}

static bool is_boolean(const char *text)
{
    return is_true(text) || strcasecmp(text, "false") == 0;
}

static const struct syntax *syntax_of(const char *key)
{
    static const struct syntax millis = {is_millis, "a positive whole number of millicores"};
    static const struct syntax boolean = {is_boolean, "true or false"};
    static const struct {
        const char *key;
        const struct syntax *syntax;
    } known[] = {
        {"cpulimit", &millis},
        {"cpurequest", &millis},
        {"hostname", &syntax_dns_label},
        {"hostnetwork", &boolean},
        {"schedulername", &syntax_dns_subdomain},
        {"selectnode", &syntax_dns_subdomain},
        {"shcedulername", &syntax_dns_subdomain}, /* as Rainbond spells it */
        {"startup_sequence", &boolean},
    };
    for (size_t i = 0; i < COR_COUNT(known); i++) {
        if (cor_str_equal(key, known[i].key))
            return known[i].syntax;
    }
    return NULL;
}

static bool check_extensions(const json_t *extensions, struct cor_error *err)
{
    cor_each_member (key, value, extensions) {
        const struct syntax *syntax = syntax_of(key);
        if (!syntax)
            return cor_fail(err, COR_E_INVALID, "'spec.extensions[%s]' is not a known extension",
                            key);
        if (!syntax->accepts(cor_get_str_or(value, "")))
            return cor_fail(err, COR_E_INVALID, "'spec.extensions[%s]' must be %s", key,
                            syntax->name);
    }
    return true;
}

struct app_service_extensions app_service_extensions(const json_t *service)
{
    const json_t *set = cor_get(service, "spec", "extensions");
    return (struct app_service_extensions){
        .hostname = cor_get_str(set, "hostname"),
        .node_name = cor_get_str(set, "selectnode"),
        .scheduler_name = cor_get_str(set, "schedulername") ?: cor_get_str(set, "shcedulername"),
        .cpu_request_millis = millis_of(cor_get_str(set, "cpurequest")),
        .cpu_limit_millis = millis_of(cor_get_str(set, "cpulimit")),
        .host_network = is_true(cor_get_str(set, "hostnetwork")),
        .startup_sequence = is_true(cor_get_str(set, "startup_sequence")),
    };
}

/*
 * What the CRD lets through, but the server would refuse in a pod template. We must find it first:
 * an OnDelete upgrade deletes the old StatefulSet before the server sees the new one, so a refusal
 * then would leave the service with no pods.
 */

static int64_t millis_or(const json_t *value, int64_t fallback)
{
    struct cor_quantity quantity;
    struct cor_error ignored;
    return value && cor_quantity_parse(value, &quantity, &ignored) ? cor_quantity_millis(quantity)
                                                                   : fallback;
}

/* An override is in thousandths, and 0 if there is none. */
static bool exceeds_limit(const json_t *resources, const char *name, int64_t request_override,
                          int64_t limit_override)
{
    int64_t request = request_override ?: millis_or(cor_get(resources, "requests", name), 0);
    int64_t limit = limit_override ?: millis_or(cor_get(resources, "limits", name), INT64_MAX);
    return request > limit;
}

static bool check_resources(const json_t *service, struct cor_error *err)
{
    const json_t *resources = cor_get(service, "spec", "resources");
    struct app_service_extensions set = app_service_extensions(service);
    const char *field = NULL;
    if (exceeds_limit(resources, "cpu", set.cpu_request_millis, set.cpu_limit_millis))
        field = set.cpu_request_millis ? "extensions[cpurequest]" : "resources.requests.cpu";
    else if (exceeds_limit(resources, "memory", 0, 0))
        field = "resources.requests.memory";
    return !field || cor_fail(err, COR_E_INVALID, "'spec.%s' must not be above the limit", field);
}

static bool check_mount_paths(const json_t *spec, struct cor_error *err)
{
    json_auto_t *used = cor_object_new();
    for (const char *const *list = COR_STRINGS("storage", "configFiles", "volumes"); *list; list++) {
        cor_each (entry, cor_get(spec, *list)) {
            if (!meta_add_key(used, cor_get_str(entry, "mountPath")))
                return cor_fail(err, COR_E_INVALID, "'spec.%s[%zu].mountPath' is already in use",
                                *list, cor_index_of(entry));
        }
    }
    return true;
}

static bool check_node_selector(const json_t *spec, struct cor_error *err)
{
    cor_each_member (key, value, cor_get(spec, "nodeSelector")) {
        if (!cor_is_label_key(key) || !cor_is_label_value(cor_as_str(value)))
            return cor_fail(err, COR_E_INVALID, "'spec.nodeSelector[%s]' must be a valid label",
                            key);
    }
    return true;
}

/* The rules that tie its fields to each other. */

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

static bool check_type(const json_t *spec, struct cor_error *err)
{
    if (cor_is(spec, "ThirdParty", "type"))
        return check_third_party(spec, err);
    if (!cor_has(spec, "image"))
        return cor_fail(err, COR_E_INVALID, "'spec.image' is required");
    if (cor_has(spec, "endpoints"))
        return cor_fail(err, COR_E_INVALID, "'spec.endpoints' is only for type ThirdParty");
    if (cor_has(spec, "storage") && !cor_is(spec, "StatefulSet", "type"))
        return cor_fail(err, COR_E_INVALID, "'spec.storage' is only for type StatefulSet");
    return true;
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
           check_extensions(cor_get(spec, "extensions"), err) && check_resources(stored, err) &&
           check_mount_paths(spec, err) && check_node_selector(spec, err);
}
