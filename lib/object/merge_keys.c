/* The patch strategies and merge keys that the OpenAPI schema of Kubernetes 1.34 declares. */
#include "object/merge_keys.h"

#include <string.h>

#define FIELDS(...) ((const struct cor_merge_field[]){__VA_ARGS__, {0}})

static const struct cor_merge_field metadata[] = {
    {"finalizers", .key = ""},
    {"ownerReferences", .key = "uid"},
    {0},
};

static const struct cor_merge_field status[] = {
    {"conditions", .key = "type"},
    {0},
};

static const struct cor_merge_field container[] = {
    {"env", .key = "name"},
    {"ports", .key = "containerPort"},
    {"volumeDevices", .key = "devicePath"},
    {"volumeMounts", .key = "mountPath"},
    {0},
};

static const struct cor_merge_field volume[] = {
    {"ephemeral",
     .fields = FIELDS({"volumeClaimTemplate", .fields = FIELDS({"metadata", .fields = metadata})})},
    {0},
};

static const struct cor_merge_field pod_spec[] = {
    {"containers", .key = "name", .fields = container},
    {"ephemeralContainers", .key = "name", .fields = container},
    {"hostAliases", .key = "ip"},
    {"imagePullSecrets", .key = "name"},
    {"initContainers", .key = "name", .fields = container},
    {"resourceClaims", .key = "name"},
    {"schedulingGates", .key = "name"},
    {"topologySpreadConstraints", .key = "topologyKey"},
    {"volumes", .key = "name", .fields = volume},
    {0},
};

static const struct cor_merge_field pod_status[] = {
    {"conditions", .key = "type"},
    {"hostIPs", .key = "ip"},
    {"podIPs", .key = "ip"},
    {"resourceClaimStatuses", .key = "name"},
    {0},
};

static const struct cor_merge_field pod[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = pod_spec},
    {"status", .fields = pod_status},
    {0},
};

static const struct cor_merge_field workload[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"template", .fields = pod})},
    {"status", .fields = status},
    {0},
};

static const struct cor_merge_field cron_job[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"jobTemplate", .fields = workload})},
    {0},
};

static const struct cor_merge_field disruption_budget[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"selector", .is_atomic = true})},
    {"status", .fields = status},
    {0},
};

static const struct cor_merge_field node[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"podCIDRs", .key = ""})},
    {"status", .fields = FIELDS({"addresses", .key = "type"}, {"conditions", .key = "type"})},
    {0},
};

static const struct cor_merge_field pod_template[] = {
    {"metadata", .fields = metadata},
    {"template", .fields = pod},
    {0},
};

static const struct cor_merge_field service[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"ports", .key = "port"})},
    {"status", .fields = status},
    {0},
};

static const struct cor_merge_field service_account[] = {
    {"metadata", .fields = metadata},
    {"secrets", .key = "name"},
    {0},
};

static const struct cor_merge_field kinds[] = {
    {"CronJob", .fields = cron_job},
    {"DaemonSet", .fields = workload},
    {"Deployment", .fields = workload},
    {"Job", .fields = workload},
    {"Node", .fields = node},
    {"Pod", .fields = pod},
    {"PodDisruptionBudget", .fields = disruption_budget},
    {"PodTemplate", .fields = pod_template},
    {"ReplicaSet", .fields = workload},
    {"ReplicationController", .fields = workload},
    {"Service", .fields = service},
    {"ServiceAccount", .fields = service_account},
    {"StatefulSet", .fields = workload},
    {0},
};

static const struct cor_merge_field other_kind = {
    .fields = FIELDS({"metadata", .fields = metadata}),
};

static const struct cor_merge_field other_field;

static const struct cor_merge_field *find(const struct cor_merge_field *fields, const char *name)
{
    for (; fields && fields->name; fields++) {
        if (strcmp(fields->name, name) == 0)
            return fields;
    }
    return NULL;
}

const struct cor_merge_field *cor_merge_root(const char *kind)
{
    return find(kinds, kind) ?: &other_kind;
}

const struct cor_merge_field *cor_merge_child(const struct cor_merge_field *parent,
                                              const char *name)
{
    return find(parent->fields, name) ?: &other_field;
}
