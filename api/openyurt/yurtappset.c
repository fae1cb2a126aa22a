#include "openyurt/yurtappset.h"

#include "builtin/defaults.h"
#include "builtin/kinds.h"
#include "meta/patterns.h"
#include "meta/values.h"

enum {
    DEFAULT_HISTORY_LIMIT = 10
};

const struct cor_kind kind_yurt_app_set = {
    .group = "apps.openyurt.io",
    .name = "YurtAppSet",
    .plural = "yurtappsets",
    .versions = COR_STRINGS("v1beta1", "v1alpha1"),
    .has_status = true,
    .follows_storage_version = true,
};

const struct cor_kind kind_node_pool = {
    .group = "apps.openyurt.io",
    .name = "NodePool",
    .plural = "nodepools",
    .versions = COR_STRINGS("v1beta2", "v1beta1", "v1alpha1"),
    .is_cluster_scoped = true,
    .follows_storage_version = true,
};

bool yurt_is_v1beta1(const json_t *set)
{
    return cor_has(set, "spec", "workload");
}

int64_t yurt_history_limit(const json_t *set)
{
    return cor_get_int(set, DEFAULT_HISTORY_LIMIT, "spec", "revisionHistoryLimit");
}

static const json_t *templates_of(const json_t *set)
{
    return cor_get(cor_get(set, "spec", "workload") ?: cor_get(set, "spec"), "workloadTemplate");
}

const char *yurt_template_key(const struct cor_kind *kind)
{
    return cor_kind_equal(kind, &kind_deployment) ? "deploymentTemplate" : "statefulSetTemplate";
}

const struct cor_kind *yurt_workload_kind(const json_t *set)
{
    bool is_deployment = cor_has(templates_of(set), yurt_template_key(&kind_deployment));
    bool is_stateful = cor_has(templates_of(set), yurt_template_key(&kind_stateful_set));
    if (is_deployment == is_stateful)
        return NULL;
    return is_deployment ? &kind_deployment : &kind_stateful_set;
}

const json_t *yurt_template(const json_t *set)
{
    return cor_get(templates_of(set), yurt_template_key(yurt_workload_kind(set)));
}

/*
 * OpenYurt's webhook stores these defaults inside a set. Filling them in too makes a set mean the
 * same whether or not it has been through that webhook. They are the API server's own, except for
 * the pull policy of containers and the host ports.
 */

static const struct field_default workload_defaults[] = {
    {"template.spec.containers[]", "imagePullPolicy", .text = "Always"},
    {"volumeClaimTemplates[].spec", "volumeMode", .text = "Filesystem"},
    {0},
};

static void default_host_port(json_t *port, const void *unused)
{
    (void)unused;
    if (meta_is_blank(port, "hostPort") || cor_get_int(port, 1, "hostPort") == 0)
        cor_set(port, cor_get(port, "containerPort"), "hostPort");
}

static void default_pod(json_t *pod, const void *unused)
{
    (void)unused;
    pod_default(pod);
    if (!cor_get_bool(pod, false, "hostNetwork"))
        return;
    pattern_edit(pod, "containers[].ports[]", default_host_port, NULL);
    pattern_edit(pod, "initContainers[].ports[]", default_host_port, NULL);
}

static void default_workload_spec(json_t *spec, const void *selector)
{
    cor_set(spec, selector, "selector");
    pattern_default(spec, workload_defaults);
    pattern_edit(spec, "template.spec", default_pod, NULL);
}

void yurt_default_v1alpha1(json_t *workload_template, const json_t *set)
{
    pattern_edit(workload_template, "*.spec", default_workload_spec,
                 cor_get(set, "spec", "selector"));
}
