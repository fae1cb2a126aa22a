/* A service's pod template, before `spec.podTemplate` and `spec.podSecurity` are applied. */
#include "appservice/internal.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEFAULT_PROBE_PERIOD_SECONDS = 5,
    FILES_HASH_LEN = 10,
    FILE_MODE = 0644,
};

/*
 * Environment variables. They are gathered in a mapping by name. A second definition of a name
 * replaces the first and moves to the end, so that it can refer to all the variables before it.
 */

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
    const json_t *dependency = cor_get(service->dependencies, cor_get_str(entry, "name"));
    json_auto_t *inner_ports = asvc_ports_new(cor_get(dependency, "spec"), asvc_port_is_inner);
    const json_t *port = cor_at(inner_ports, 0);
    if (port) {
        cor_auto_free char *host_name = cor_format("%s_HOST", cor_get_str(entry, "envPrefix"));
        cor_auto_free char *port_name = cor_format("%s_PORT", cor_get_str(entry, "envPrefix"));
        cor_auto_free char *host = cor_format("%s.%s.svc", cor_name(dependency), service->ns);
        define_text(variables, host_name, service->has_mesh ? "127.0.0.1" : host);
        define_number(variables, port_name, cor_get_int(port, 0, "port"));
    }
    define_all(variables, cor_get(dependency, "spec", "exports"));
}

static json_t *env_new(const struct asvc *service)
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

    cor_auto_free char *plugin = cor_format(ASVC_PLUGIN_PREFIX "%s", service->name);
    define_text(variables, "PLUGIN_ID", plugin);

    const char *host = cor_view_setting(service->view, ASVC_XDS_HOST);
    if (host)
        define_text(variables, ASVC_XDS_HOST, host);
    else
        define_pod_field(variables, ASVC_XDS_HOST, "status.hostIP");
    define_text(variables, ASVC_XDS_PORT, cor_view_setting(service->view, ASVC_XDS_PORT) ?: "6101");
    return list_new(variables);
}

/* Config files. */

static struct cor_sha256 hash_files(const json_t *contents)
{
    cor_auto_buf bytes = {0};
    json_auto_t *names = cor_sorted_keys_new(contents);
    cor_each (entry, names) {
        const char *name = cor_as_str(entry);
        cor_buf_add(&bytes, name, strlen(name) + 1);
        cor_buf_add_str(&bytes, cor_get_str_or(contents, "", name));
        cor_buf_add_char(&bytes, '\0');
    }
    return cor_sha256(bytes.data, bytes.len);
}

/* New content gets a new name, so the old pods keep the old files during a rollout. */
json_t *asvc_config_files_new(const struct asvc *service)
{
    json_auto_t *contents = cor_object_new();
    cor_each (file, cor_get(service->spec, "configFiles"))
        cor_set(contents, cor_get(file, "content"), cor_get_str(file, "name"));
    if (cor_len(contents) == 0)
        return NULL;

    cor_auto_free char *name =
        cor_format("%s-files-%.*s", service->name, FILES_HASH_LEN, hash_files(contents).hex);
    json_t *config_map = asvc_child_new(service, &cor_kind_config_map, name);
    cor_set_bool(config_map, true, "immutable");
    cor_put(config_map, cor_take(&contents), "data");
    return config_map;
}

static void add_files_volume(const struct asvc *service, json_t *pod)
{
    json_auto_t *config_map = asvc_config_files_new(service);
    if (!config_map)
        return;
    json_t *volume = cor_object_new();
    cor_set_str(volume, APP_SERVICE_FILES_VOLUME, "name");
    cor_set_str(volume, cor_name(config_map), "configMap", "name");
    cor_set_int(volume, FILE_MODE, "configMap", "defaultMode");
    cor_push(pod, volume, "volumes");
}

/* The container, and the pod around it. */

static bool is_for_windows(const struct asvc *service)
{
    return cor_is(service->spec, "Windows", "os");
}

static void copy_fields(json_t *to, const json_t *from, const char *const *keys)
{
    for (; *keys; keys++)
        cor_set(to, cor_get(from, *keys), *keys);
}

static void add_ports(const struct asvc *service, json_t *container)
{
    json_auto_t *targets = asvc_target_ports_new(service->spec);
    cor_each (target, targets) {
        json_t *port = cor_object_new();
        cor_set(port, cor_get(target, "port"), "containerPort");
        cor_set(port, cor_get(target, "protocol"), "protocol");
        cor_push(container, port, "ports");
    }
}

static void add_default_probe(const struct asvc *service, json_t *container)
{
    const json_t *port = cor_find(cor_get(service->spec, "ports"), "protocol", "TCP");
    if (!port || cor_has(container, "readinessProbe"))
        return;
    cor_set(container, cor_get(port, "targetPort"), "readinessProbe", "tcpSocket", "port");
    cor_set_int(container, DEFAULT_PROBE_PERIOD_SECONDS, "readinessProbe", "periodSeconds");
}

static void override_cpu(json_t *container, const char *bound, int64_t millis)
{
    if (millis == 0)
        return;
    cor_auto_free char *quantity = cor_format("%" PRId64 "m", millis);
    cor_set_str(container, quantity, "resources", bound, "cpu");
}

static char *windows_path_new(const char *path)
{
    char *converted = cor_format("%s%s", *path == '/' ? "c:" : "", path);
    for (char *slash = converted; (slash = strchr(slash, '/'));)
        *slash = '\\';
    return converted;
}

static json_t *mount_new(const struct asvc *service, const char *volume, const json_t *entry)
{
    const char *path = cor_get_str(entry, "mountPath");
    cor_auto_free char *converted = is_for_windows(service) ? windows_path_new(path) : NULL;
    json_t *mount = cor_object_new();
    cor_set_str(mount, volume, "name");
    cor_set_str(mount, converted ?: path, "mountPath");
    return mount;
}

/* Entries for one claim share a volume, because a pod that has two for it may never start. */
static const char *volume_name(const struct asvc *service, const json_t *entry)
{
    const char *claim = cor_get_str(entry, "claimName");
    const json_t *first =
        claim ? cor_find(cor_get(service->spec, "volumes"), "claimName", claim) : entry;
    return cor_get_str(first, "name");
}

static void add_mounts(const struct asvc *service, json_t *container)
{
    cor_each (claim, cor_get(service->spec, "storage"))
        cor_push(container, mount_new(service, cor_get_str(claim, "name"), claim), "volumeMounts");
    cor_each (file, cor_get(service->spec, "configFiles")) {
        json_t *mount = mount_new(service, APP_SERVICE_FILES_VOLUME, file);
        cor_set(mount, cor_get(file, "name"), "subPath");
        cor_set_bool(mount, true, "readOnly");
        cor_push(container, mount, "volumeMounts");
    }
    cor_each (volume, cor_get(service->spec, "volumes")) {
        json_t *mount = mount_new(service, volume_name(service, volume), volume);
        cor_set(mount, cor_get(volume, "subPath"), "subPath");
        if (!cor_has(volume, "claimName") || cor_get_bool(volume, false, "readOnly"))
            cor_set_bool(mount, true, "readOnly");
        cor_push(container, mount, "volumeMounts");
    }
}

static json_t *container_new(const struct asvc *service)
{
    json_t *container = cor_object_new();
    cor_set_str(container, service->name, "name");
    copy_fields(container, service->spec,
                COR_STRINGS("image", "command", "args", "envFrom", "resources", "readinessProbe",
                            "livenessProbe"));
    cor_put(container, env_new(service), "env");
    add_ports(service, container);
    add_default_probe(service, container);
    add_mounts(service, container);

    struct app_service_extensions extensions = app_service_extensions(service->object);
    override_cpu(container, "requests", extensions.cpu_request_millis);
    override_cpu(container, "limits", extensions.cpu_limit_millis);
    return container;
}

/* By affinity rather than `nodeName`, so that the scheduler still checks that the pod fits. */
static void require_node(json_t *pod, const char *node)
{
    json_t *requirement = cor_object_new();
    cor_set_str(requirement, "metadata.name", "key");
    cor_set_str(requirement, "In", "operator");
    cor_push(requirement, cor_str_new(node), "values");

    json_t *term = cor_object_new();
    cor_push(term, requirement, "matchFields");
    cor_push(pod, term, "affinity", "nodeAffinity",
             "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms");
}

static void apply_extensions(const struct asvc *service, json_t *pod)
{
    struct app_service_extensions extensions = app_service_extensions(service->object);
    cor_set_str(pod, extensions.hostname, "hostname");
    cor_set_str(pod, extensions.scheduler_name, "schedulerName");
    if (extensions.node_name)
        require_node(pod, extensions.node_name);
    if (extensions.host_network) {
        cor_set_bool(pod, true, "hostNetwork");
        cor_set_str(pod, "ClusterFirstWithHostNet", "dnsPolicy");
    }
}

/* The CRD lets each entry have just one of the three sources. */
static void add_volumes(const struct asvc *service, json_t *pod)
{
    cor_each (entry, cor_get(service->spec, "volumes")) {
        if (!cor_is(entry, volume_name(service, entry), "name"))
            continue;
        json_t *volume = cor_object_new();
        cor_set(volume, cor_get(entry, "name"), "name");
        cor_set(volume, cor_get(entry, "claimName"), "persistentVolumeClaim", "claimName");
        cor_set(volume, cor_get(entry, "secretName"), "secret", "secretName");
        cor_set(volume, cor_get(entry, "configMapName"), "configMap", "name");
        cor_push(pod, volume, "volumes");
    }
}

/* OnRootMismatch keeps the kubelet from changing the group of every file at each start. */
static void set_user(const struct asvc *service, json_t *pod)
{
    const json_t *user = cor_get(service->spec, "runAsUser");
    if (!user)
        return;
    json_t *context = cor_edit_object(pod, "securityContext");
    cor_set(context, user, "runAsUser");
    cor_set(context, user, "runAsGroup");
    cor_set(context, user, "fsGroup");
    cor_set_str(context, "OnRootMismatch", "fsGroupChangePolicy");
}

static json_t *pod_spec_new(const struct asvc *service)
{
    json_t *pod = cor_object_new();
    cor_push(pod, container_new(service), "containers");
    asvc_add_mesh(service, pod);
    copy_fields(pod, service->spec,
                COR_STRINGS("imagePullSecrets", "serviceAccountName", "nodeSelector"));
    cor_set_bool(pod, false, "enableServiceLinks");

    const char *os = is_for_windows(service) ? "windows" : "linux";
    cor_set_str(pod, os, "os", "name");
    cor_set_str(pod, os, "nodeSelector", "kubernetes.io/os");

    add_files_volume(service, pod);
    add_volumes(service, pod);
    set_user(service, pod);
    apply_extensions(service, pod);
    return pod;
}

json_t *asvc_rendered_template_new(const struct asvc *service)
{
    json_t *template = cor_object_new();
    asvc_label(service, template);
    asvc_label_version(service, template);
    cor_set_annotation(template, "coracle.dev/restarted-at",
                       cor_get_str(service->spec, "restartedAt"));
    cor_put(template, pod_spec_new(service), "spec");
    return template;
}
