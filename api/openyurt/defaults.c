/*
 * OpenYurt's webhook stores these defaults inside a set. Filling them in too makes a set mean the
 * same whether or not it has been through that webhook. They are the API server's own, except for
 * the pull policy of containers and the host ports.
 */
#include "openyurt/yurtappset.h"

#include "builtin/defaults.h"
#include "meta/patterns.h"
#include "meta/values.h"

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

void yurt_default_v1alpha1(json_t *workload_template, const json_t *selector)
{
    pattern_edit(workload_template, "*.spec", default_workload_spec, selector);
}
