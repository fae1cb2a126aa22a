/* Variables are gathered in a mapping by name, in which the last of a name takes the last place. */
#include "appservice/env.h"

#include "appservice/dependencies.h"
#include "appservice/mesh.h"
#include "appservice/ports.h"

#include <inttypes.h>

static json_t *define(json_t *variables, const char *name)
{
    cor_unset(variables, name);
    cor_set_str(variables, name, name, "name");
    return cor_edit(variables, name);
}

static void define_text(json_t *variables, const char *name, const char *text)
{
    cor_set_str(define(variables, name), text, "value");
}

static void define_number(json_t *variables, const char *name, int64_t number)
{
    cor_auto_free char *text = cor_format("%" PRId64, number);
    define_text(variables, name, text);
}

static void define_pod_field(json_t *variables, const char *name, const char *path)
{
    cor_set_str(define(variables, name), path, "valueFrom", "fieldRef", "fieldPath");
}

static void define_all(json_t *variables, const json_t *env)
{
    cor_each (variable, env) {
        const char *name = cor_get_str(variable, "name");
        if (name) /* A dependency may be invalid. */
            cor_set_all(define(variables, name), variable);
    }
}

static json_t *list_new(const json_t *variables)
{
    json_t *env = cor_array_new();
    cor_each_member (name, variable, variables)
        cor_append(env, variable);
    return env;
}

static void define_identity(json_t *variables, const struct asvc *service)
{
    define_text(variables, "TENANT_ID", service->ns);
    define_text(variables, "SERVICE_ID", service->name);
    define_text(variables, "SERVICE_NAME", service->alias);
}

static void define_dependency_list(json_t *variables, const struct asvc *service)
{
    if (cor_len(service->dependencies) == 0)
        return;
    cor_auto_buf list = {0};
    cor_each_member (name, dependency, service->dependencies) {
        cor_buf_separate(&list, ",");
        cor_buf_printf(&list, "%s:%s", cor_get_str_or(dependency, name, "spec", "alias"), name);
    }
    define_text(variables, "DEPEND_SERVICE", cor_buf_str(&list));
    define_number(variables, "DEPEND_SERVICE_COUNT", (int64_t)cor_len(service->dependencies));
}

static void define_connection(json_t *variables, const struct asvc *service, const json_t *entry)
{
    const json_t *dependency = asvc_dependency(service, entry);
    const json_t *port = asvc_first_port(cor_get(dependency, "spec"), asvc_port_is_inner);
    if (port) {
        cor_auto_free char *host_name = cor_format("%s_HOST", cor_get_str(entry, "envPrefix"));
        cor_auto_free char *port_name = cor_format("%s_PORT", cor_get_str(entry, "envPrefix"));
        cor_auto_free char *host = cor_format("%s.%s.svc", cor_name(dependency), service->ns);
        define_text(variables, host_name, asvc_has_mesh(service) ? "127.0.0.1" : host);
        define_number(variables, port_name, cor_get_int(port, 0, "port"));
    }
    define_all(variables, cor_get(dependency, "spec", "exports"));
}

json_t *asvc_env_new(const struct asvc *service)
{
    json_auto_t *variables = cor_object_new();
    define_identity(variables, service);
    define_pod_field(variables, "HOST_IP", "status.hostIP");
    define_pod_field(variables, "POD_IP", "status.podIP");

    const json_t *port = cor_at(cor_get(service->spec, "ports"), 0);
    if (port)
        define_number(variables, "PORT", cor_get_int(port, 0, "targetPort"));

    define_dependency_list(variables, service);
    cor_each (entry, cor_get(service->spec, "dependencies"))
        define_connection(variables, service, entry);
    define_all(variables, cor_get(service->spec, "exports"));
    define_all(variables, cor_get(service->spec, "env"));
    return list_new(variables);
}

json_t *asvc_mesh_env_new(const struct asvc *service)
{
    json_auto_t *variables = cor_object_new();
    define_identity(variables, service);
    define_dependency_list(variables, service);

    cor_auto_free char *plugin = asvc_mesh_plugin_new(service);
    define_text(variables, "PLUGIN_ID", plugin);

    const char *host = cor_view_setting(service->view, ASVC_XDS_HOST);
    if (host)
        define_text(variables, ASVC_XDS_HOST, host);
    else
        define_pod_field(variables, ASVC_XDS_HOST, "status.hostIP");
    define_text(variables, ASVC_XDS_PORT, cor_view_setting(service->view, ASVC_XDS_PORT) ?: "6101");
    return list_new(variables);
}
