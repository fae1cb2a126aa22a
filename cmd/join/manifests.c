#include "join/manifests.h"

#include "join/rbac.h"

#include "base/text.h"
#include "builtin/kinds.h"
#include "cli/daemon_objects.h"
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
    cor_namespace_restrict(ns);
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
    add(objects, cor_role_binding_new(role, own_key));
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

static json_t *container_new(const struct agent_install *install)
{
    json_t *agent = cor_daemon_container_new("agent", install->image, "agent");
    cor_set_str(agent, "IfNotPresent", "imagePullPolicy");
    cor_push(agent,
             cor_template_new(NULL, "{name: hub, mountPath: " SECRET_FOLDER ", readOnly: true}"),
             "volumeMounts");

    /* The chart has the same arguments, in the same order. */
    cor_container_add_flag(agent, "--hub-kubeconfig", SECRET_FOLDER "/" SECRET_KEY);
    cor_container_add_flag(agent, "--agent-namespace", AGENT_NAMESPACE);
    cor_container_add_monitor_flags(agent);
    cor_container_add_flag(agent, "--log-level", "info");
    cor_container_add_flag(agent, "--log-format", "text");
    cor_container_add_flag(agent, "--cluster-name", install->cluster);
    cor_each_member (ns, unused, install->namespaces)
        cor_container_add_flag(agent, "--namespace", ns);
    return agent;
}

static json_t *deployment_new(const struct agent_install *install)
{
    json_auto_t *agent = container_new(install);
    json_auto_t *labels = cor_object_new();
    add_labels(labels);
    json_t *deployment = cor_daemon_deployment_new(
        (struct cor_daemon_deployment){own_key, labels, agent, .replicas = 1});

    json_t *pod = cor_edit(deployment, "spec", "template");
    struct cor_sha256 hash = cor_sha256(install->hub_kubeconfig, strlen(install->hub_kubeconfig));
    cor_set_annotation(pod, KUBECONFIG_HASH, hash.hex);
    cor_push(pod, cor_template_new(NULL, "{name: hub, secret: {secretName: " SECRET_NAME "}}"),
             "spec", "volumes");
    return deployment;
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
