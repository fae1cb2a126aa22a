#include "join/manifests.h"

#include "join/rbac.h"

#include "base/text.h"
#include "builtin/kinds.h"
#include "hybrid/agent.h"
#include "hybrid/kinds.h"

#include <coracle/template.h>

#include <string.h>

/* Of the Deployment, the ServiceAccount and the roles. */
#define NAME "coracle-agent"

#define SECRET_NAME NAME "-hub"
#define SECRET_KEY "kubeconfig"
#define SECRET_FOLDER "/etc/coracle/hub"

/* The agent reads its kubeconfig once. This annotation replaces the pod when that changes. */
#define KUBECONFIG_HASH "checksum/hub-kubeconfig"

static const struct cor_key own_key = {AGENT_NAMESPACE, NAME};

static void add_labels(json_t *labels)
{
    cor_set_str(labels, NAME, "app.kubernetes.io/name");
    cor_set_str(labels, NAME, "app.kubernetes.io/instance");
}

/* Consumes `object`. */
static void add(json_t *objects, json_t *object)
{
    add_labels(cor_edit_object(object, "metadata", "labels"));
    cor_push(objects, object);
}

static json_t *namespace_new(void)
{
    json_t *ns = hyb_object_new(&cor_kind_namespace, (struct cor_key){"", AGENT_NAMESPACE});
    cor_set_label(ns, "pod-security.kubernetes.io/enforce", "restricted");
    cor_set_label(ns, "pod-security.kubernetes.io/audit", "restricted");
    cor_set_label(ns, "pod-security.kubernetes.io/warn", "restricted");
    return ns;
}

static json_t *secret_new(const char *kubeconfig)
{
    cor_auto_buf base64 = {0};
    cor_buf_add_base64(&base64, kubeconfig, strlen(kubeconfig));
    json_t *secret =
        hyb_object_new(&cor_kind_secret, (struct cor_key){AGENT_NAMESPACE, SECRET_NAME});
    cor_set_str(secret, base64.data, "data", SECRET_KEY);
    return secret;
}

/*
 * The rights. The ClusterRole has one name whether or not the agent is confined, so that applying
 * a confined agent over another takes the wide rights away.
 */

static const struct rbac_rule everything[] = {{"*", "*", COR_STRINGS("*"), ANY_NAME}, {0}};

static void grant(json_t *objects, const char *ns, const char *name, const struct rbac_rule *rules)
{
    json_t *role = rbac_role_new((struct cor_key){ns, name}, rules);
    add(objects, role);
    add(objects, rbac_binding_new(role, own_key));
}

static void grant_confined(json_t *objects, const json_t *namespaces)
{
    const char *works = kind_applied_manifest_work.group;
    const struct cor_kind *crds = &cor_kind_custom_resource_definition;
    const char *const *keep =
        COR_STRINGS("get", "list", "watch", "create", "update", "patch", "delete");

    grant(
        objects, "", NAME,
        RBAC_RULES({works, "appliedmanifestworks", keep, ANY_NAME},
                   {works, "appliedmanifestworks/status", COR_STRINGS("update", "patch"), ANY_NAME},
                   {works, "appliedmanifestworks/finalizers", COR_STRINGS("update"), ANY_NAME},
                   {"", "namespaces", COR_STRINGS("get", "list", "watch"), ANY_NAME},
                   {crds->group, crds->plural, COR_STRINGS("list", "watch"), AGENT_CRD_NAME}));
    grant(objects, AGENT_NAMESPACE, NAME, RBAC_RULES({"", "secrets", keep, ANY_NAME}));

    /* That is where Kubernetes keeps the Events of cluster-scoped objects. */
    grant(objects, "default", NAME "-events",
          RBAC_RULES({"", "events", COR_STRINGS("create", "patch"), ANY_NAME}));
    cor_each_member (ns, unused, namespaces)
        grant(objects, ns, NAME, everything);
}

/* The Deployment. */

static const char container[] =
    "name: agent\n"
    "image: $image\n"
    "imagePullPolicy: IfNotPresent\n"
    "args:\n"
    "- agent\n"
    "- --hub-kubeconfig=" SECRET_FOLDER "/" SECRET_KEY "\n"
    "- --agent-namespace=" AGENT_NAMESPACE "\n"
    "- --health-probe-bind-address=:8081\n"
    "- --metrics-bind-address=:8080\n"
    "- --log-level=info\n"
    "- --log-format=text\n"
    "ports:\n"
    "- {name: metrics, containerPort: 8080}\n"
    "- {name: probes, containerPort: 8081}\n"
    "livenessProbe:\n"
    "  {httpGet: {path: /healthz, port: probes}, periodSeconds: 20, timeoutSeconds: 5}\n"
    "readinessProbe:\n"
    "  {httpGet: {path: /readyz, port: probes}, periodSeconds: 5, timeoutSeconds: 5}\n"
    "resources:\n"
    "  requests: {cpu: 10m, memory: 32Mi}\n"
    "securityContext:\n"
    "  allowPrivilegeEscalation: false\n"
    "  capabilities: {drop: [ALL]}\n"
    "  readOnlyRootFilesystem: true\n"
    "terminationMessagePolicy: FallbackToLogsOnError\n"
    "volumeMounts:\n"
    "- {name: hub, mountPath: " SECRET_FOLDER ", readOnly: true}\n";

/* Agents elect no leader, so the old pod must have stopped before a new one starts. */
static const char deployment[] =
    "apiVersion: apps/v1\n"
    "kind: Deployment\n"
    "metadata: {namespace: " AGENT_NAMESPACE ", name: " NAME "}\n"
    "spec:\n"
    "  replicas: 1\n"
    "  strategy: {type: Recreate}\n"
    "  selector: {matchLabels: $labels}\n"
    "  template:\n"
    "    metadata: {labels: $labels, annotations: {" KUBECONFIG_HASH ": $hex}}\n"
    "    spec:\n"
    "      serviceAccountName: " NAME "\n"
    "      terminationGracePeriodSeconds: 35\n"
    "      securityContext:\n"
    "        runAsNonRoot: true\n"
    "        runAsUser: 65532\n"
    "        runAsGroup: 65532\n"
    "        seccompProfile: {type: RuntimeDefault}\n"
    "      containers: [$agent]\n"
    "      volumes: [{name: hub, secret: {secretName: " SECRET_NAME "}}]\n";

static void add_flag(json_t *agent, const char *flag, const char *value)
{
    cor_auto_free char *argument = cor_format("%s=%s", flag, value);
    cor_push(agent, cor_str_new(argument), "args");
}

static json_t *container_new(const struct agent_install *install)
{
    json_t *agent = cor_template_new(NULL, container, install->image);
    add_flag(agent, "--cluster-name", install->cluster);
    cor_each_member (ns, unused, install->namespaces)
        add_flag(agent, "--namespace", ns);
    return agent;
}

static json_t *deployment_new(const struct agent_install *install)
{
    struct cor_sha256 hash = cor_sha256(install->hub_kubeconfig, strlen(install->hub_kubeconfig));
    json_auto_t *agent = container_new(install);
    json_auto_t *labels = cor_object_new();
    add_labels(labels);
    return cor_template_new(NULL, deployment, labels, hash.hex, agent);
}

json_t *install_manifests_new(const struct agent_install *install)
{
    json_t *objects = cor_array_new();
    add(objects, namespace_new());
    add(objects, hyb_object_new(&cor_kind_service_account, own_key));
    if (install->namespaces) {
        /* It gets no labels, so that `kubectl delete --selector` spares it. */
        cor_push(objects, agent_crd_new());
        grant_confined(objects, install->namespaces);
    } else {
        grant(objects, "", NAME, everything);
    }
    add(objects, secret_new(install->hub_kubeconfig));
    add(objects, deployment_new(install));
    return objects;
}
