#include "appservice/pod.h"

#include "appservice/env.h"
#include "appservice/files.h"
#include "appservice/mesh.h"
#include "appservice/ports.h"

#include "coracle/appservice.h"
#include "rainbond/labels.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEFAULT_PROBE_PERIOD_SECONDS = 5
};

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
    const json_t *port = asvc_first_port(service->spec, asvc_port_is_tcp);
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
}

static json_t *container_new(const struct asvc *service)
{
    json_t *container = cor_object_new();
    cor_set_str(container, service->name, "name");
    copy_fields(
        container, service->spec,
        COR_STRINGS("image", "command", "args", "resources", "readinessProbe", "livenessProbe"));
    cor_put(container, asvc_env_new(service), "env");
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

    json_t *files = asvc_files_volume_new(service);
    if (files)
        cor_push(pod, files, "volumes");
    apply_extensions(service, pod);
    return pod;
}

void asvc_label_version(const struct asvc *service, json_t *object)
{
    cor_set_label(object, ASVC_NAME_LABEL, service->alias);
    cor_set_label(object, LABEL_VERSION, cor_get_str(service->spec, "version"));
}

json_t *asvc_pod_template_new(const struct asvc *service)
{
    json_t *template = cor_object_new();
    asvc_label(service, template);
    asvc_label_version(service, template);
    cor_set_annotation(template, "coracle.dev/restarted-at",
                       cor_get_str(service->spec, "restartedAt"));
    cor_put(template, pod_spec_new(service), "spec");
    return template;
}

static void forbid_unset(json_t *object, const char *const *choices)
{
    for (; object && *choices; choices++) {
        if (!cor_has(object, *choices))
            cor_set_null(object, *choices);
    }
}

void asvc_pin_choices(json_t *template)
{
    json_t *pod = cor_edit(template, "spec");
    cor_each_edit (container, cor_edit(pod, "containers")) {
        const char *const *handlers = COR_STRINGS("exec", "grpc", "httpGet", "tcpSocket");
        forbid_unset(cor_edit(container, "readinessProbe"), handlers);
        forbid_unset(cor_edit(container, "livenessProbe"), handlers);
        cor_each_edit (variable, cor_edit(container, "env")) {
            forbid_unset(variable, COR_STRINGS("value", "valueFrom"));
            forbid_unset(
                cor_edit(variable, "valueFrom"),
                COR_STRINGS("configMapKeyRef", "fieldRef", "resourceFieldRef", "secretKeyRef"));
        }
    }

    /* The server copies each of these two to the other, so neither can be removed alone. */
    cor_set(pod, cor_get(pod, "serviceAccountName"), "serviceAccount");
}
