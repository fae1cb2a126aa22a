#include "cli/daemon_objects.h"

#include "cli/monitor.h"

#include <coracle/template.h>

#define METRICS_PORT "8080"
#define PROBE_PORT "8081"

void cor_namespace_restrict(json_t *ns)
{
    cor_set_label(ns, "pod-security.kubernetes.io/enforce", "restricted");
    cor_set_label(ns, "pod-security.kubernetes.io/audit", "restricted");
    cor_set_label(ns, "pod-security.kubernetes.io/warn", "restricted");
}

static const char binding_template[] =
    "apiVersion: rbac.authorization.k8s.io/v1\n"
    "kind: $kind\n"
    "metadata: $metadata\n"
    "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: $role_kind, name: $role_name}\n"
    "subjects: [{kind: ServiceAccount, namespace: $ns, name: $name}]\n";

json_t *cor_role_binding_new(const json_t *role, struct cor_key account)
{
    const json_t *metadata = cor_get(role, "metadata");
    const char *role_kind = cor_kind_name(role);
    const char *role_name = cor_name(role);
    cor_auto_free char *kind = cor_format("%sBinding", role_kind);
    return cor_template_new(NULL, binding_template, kind, metadata, role_kind, role_name,
                            account.ns, account.name);
}

static const char container_template[] = "name: $name\n"
                                         "image: $image\n"
                                         "args: [$command]\n"
                                         "ports:\n"
                                         "- {name: metrics, containerPort: " METRICS_PORT "}\n"
                                         "- {name: probes, containerPort: " PROBE_PORT "}\n"
                                         "livenessProbe:\n"
                                         "  httpGet: {path: /healthz, port: probes}\n"
                                         "  periodSeconds: 20\n"
                                         "  timeoutSeconds: 5\n"
                                         "readinessProbe:\n"
                                         "  httpGet: {path: /readyz, port: probes}\n"
                                         "  periodSeconds: 5\n"
                                         "  timeoutSeconds: 5\n"
                                         "resources:\n"
                                         "  requests: {cpu: 10m, memory: 32Mi}\n"
                                         "securityContext:\n"
                                         "  allowPrivilegeEscalation: false\n"
                                         "  capabilities: {drop: [ALL]}\n"
                                         "  readOnlyRootFilesystem: true\n"
                                         "terminationMessagePolicy: FallbackToLogsOnError\n";

json_t *cor_daemon_container_new(const char *name, const char *image, const char *command)
{
    return cor_template_new(NULL, container_template, name, image, command);
}

/* The kubelet would expand "$(NAME)" in an argument. It turns "$$" back into "$". */
void cor_container_add_flag(json_t *container, const char *flag, const char *value)
{
    cor_auto_buf text = {0};
    cor_buf_printf(&text, "%s%s", flag, value ? "=" : "");
    for (; value && *value; value++) {
        if (*value == '$')
            cor_buf_add_char(&text, '$');
        cor_buf_add_char(&text, *value);
    }
    cor_push(container, cor_str_new(text.data), "args");
}

void cor_container_add_monitor_flags(json_t *container)
{
    cor_container_add_flag(container, cor_flag_probe_address.name, ":" PROBE_PORT);
    cor_container_add_flag(container, cor_flag_metrics_address.name, ":" METRICS_PORT);
}

/* The grace period covers the 20 s for which a daemon waits for its writes in flight. */
static const char deployment_template[] =
    "apiVersion: apps/v1\n"
    "kind: Deployment\n"
    "metadata: {name: $name, namespace: $ns, labels: $labels}\n"
    "spec:\n"
    "  replicas: $replicas\n"
    "  strategy: {type: $strategy}\n"
    "  selector: {matchLabels: $labels}\n"
    "  template:\n"
    "    metadata: {labels: $labels}\n"
    "    spec:\n"
    "      serviceAccountName: $name\n"
    "      terminationGracePeriodSeconds: 35\n"
    "      securityContext:\n"
    "        runAsNonRoot: true\n"
    "        runAsUser: 65532\n"
    "        runAsGroup: 65532\n"
    "        seccompProfile: {type: RuntimeDefault}\n"
    "      containers: [$container]\n";

json_t *cor_daemon_deployment_new(struct cor_daemon_deployment options)
{
    /* A rolling update runs the old pod beside the new, and without a Lease both would write. */
    const char *strategy = options.elects_leader ? "RollingUpdate" : "Recreate";
    return cor_template_new(NULL, deployment_template, options.key.name, options.key.ns,
                            options.replicas, strategy, options.labels, options.container);
}
