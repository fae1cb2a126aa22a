#include "apps/defaults.h"

#include "apps/workload.h"
#include "core/pod_defaults.h"
#include "meta/patterns.h"

static const struct cor_field_default common_defaults[] = {
    {"", "revisionHistoryLimit", .number = 10},
    {0},
};

static const struct cor_field_default deployment_defaults[] = {
    {"", "replicas", .number = 1},
    {"", "progressDeadlineSeconds", .number = 600},
    {"strategy", "type", .text = "RollingUpdate"},
    {"strategy.rollingUpdate", "maxSurge", .text = "25%"},
    {"strategy.rollingUpdate", "maxUnavailable", .text = "25%"},
    {0},
};

static const struct cor_field_default stateful_set_defaults[] = {
    {"", "replicas", .number = 1},
    {"", "serviceName", .text = ""},
    {"", "podManagementPolicy", .text = "OrderedReady"},
    {"updateStrategy", "type", .text = "RollingUpdate"},
    {"updateStrategy.rollingUpdate", "partition", .number = 0},
    {"persistentVolumeClaimRetentionPolicy", "whenDeleted", .text = "Retain"},
    {"persistentVolumeClaimRetentionPolicy", "whenScaled", .text = "Retain"},
    {"volumeClaimTemplates[]", "apiVersion", .text = "v1"},
    {"volumeClaimTemplates[]", "kind", .text = "PersistentVolumeClaim"},
    {"volumeClaimTemplates[].spec", "volumeMode", .text = "Filesystem"},
    {"volumeClaimTemplates[].status", "phase", .text = "Pending"},
    {0},
};

static const struct cor_field_default daemon_set_defaults[] = {
    {"updateStrategy", "type", .text = "RollingUpdate"},
    {"updateStrategy.rollingUpdate", "maxSurge", .number = 0},
    {"updateStrategy.rollingUpdate", "maxUnavailable", .number = 1},
    {0},
};

static void add_mapping(json_t *mapping, const void *key)
{
    cor_edit_object(mapping, key);
}

static void default_pod(json_t *pod, const void *unused)
{
    (void)unused;
    cor_pod_default(pod);
    cor_pattern_edit(pod, "containers[]", add_mapping, "resources");
    cor_pattern_edit(pod, "initContainers[]", add_mapping, "resources");

    /* These are two spellings of one field. */
    json_auto_t *account =
        cor_copy(cor_get(pod, "serviceAccountName") ?: cor_get(pod, "serviceAccount"));
    cor_set(pod, account, "serviceAccountName");
    cor_set(pod, account, "serviceAccount");
}

static void default_spec(json_t *spec, const struct cor_field_default *own)
{
    cor_pattern_default(spec, common_defaults);
    cor_pattern_default(spec, own);
    cor_pattern_edit(spec, "template.spec", default_pod, NULL);
}

void cor_deployment_default(json_t *deployment)
{
    json_t *spec = cor_edit_object(deployment, "spec");
    if (!cor_is(spec, "Recreate", "strategy", "type"))
        cor_edit_object(spec, "strategy", "rollingUpdate");
    default_spec(spec, deployment_defaults);
}

void cor_stateful_set_default(json_t *stateful_set)
{
    json_t *spec = cor_edit_object(stateful_set, "spec");
    if (!cor_has(spec, "updateStrategy", "type"))
        cor_edit_object(spec, "updateStrategy", "rollingUpdate");
    cor_edit_object(spec, "persistentVolumeClaimRetentionPolicy");
    cor_pattern_edit(spec, "volumeClaimTemplates[]", add_mapping, "status");
    default_spec(spec, stateful_set_defaults);
}

void cor_daemon_set_default(json_t *daemon_set)
{
    json_t *spec = cor_edit_object(daemon_set, "spec");
    if (!cor_is(spec, "OnDelete", "updateStrategy", "type"))
        cor_edit_object(spec, "updateStrategy", "rollingUpdate");
    default_spec(spec, daemon_set_defaults);
}

json_t *cor_pod_template_normal_form_new(const json_t *template)
{
    json_auto_t *defaulted = cor_copy(template);
    cor_pattern_edit(defaulted, "spec", default_pod, NULL);
    return cor_workload_normal_form_new(defaulted);
}
