#include "builtin/defaults.h"

#include "builtin/kinds.h"
#include "meta/patterns.h"
#include "meta/values.h"

#include <string.h>

static const struct field_default pod_rules[] = {
    {"", "dnsPolicy", .text = "ClusterFirst"},
    {"", "restartPolicy", .text = "Always"},
    {"", "schedulerName", .text = "default-scheduler"},
    {"", "terminationGracePeriodSeconds", .number = 30},
    {0},
};

static const struct field_default container_rules[] = {
    {"", "terminationMessagePath", .text = "/dev/termination-log"},
    {"", "terminationMessagePolicy", .text = "File"},
    {"ports[]", "protocol", .text = "TCP"},
    {"env[].valueFrom.fieldRef", "apiVersion", .text = "v1"},
    {"lifecycle.*.httpGet", "path", .text = "/"},
    {"lifecycle.*.httpGet", "scheme", .text = "HTTP"},
    {0},
};

static const struct field_default probe_rules[] = {
    {"", "timeoutSeconds", .number = 1},
    {"", "periodSeconds", .number = 10},
    {"", "successThreshold", .number = 1},
    {"", "failureThreshold", .number = 3},
    {"httpGet", "path", .text = "/"},
    {"httpGet", "scheme", .text = "HTTP"},
    {0},
};

static const struct field_default volume_rules[] = {
    {"secret", "defaultMode", .number = 0644},
    {"configMap", "defaultMode", .number = 0644},
    {"downwardAPI", "defaultMode", .number = 0644},
    {"downwardAPI.items[].fieldRef", "apiVersion", .text = "v1"},
    {"projected", "defaultMode", .number = 0644},
    {"projected.sources[].downwardAPI.items[].fieldRef", "apiVersion", .text = "v1"},
    {"projected.sources[].serviceAccountToken", "expirationSeconds", .number = 3600},
    {"iscsi", "iscsiInterface", .text = "default"},
    {"rbd", "pool", .text = "rbd"},
    {"rbd", "user", .text = "admin"},
    {"rbd", "keyring", .text = "/etc/ceph/keyring"},
    {"azureDisk", "cachingMode", .text = "ReadWrite"},
    {"azureDisk", "fsType", .text = "ext4"},
    {"azureDisk", "kind", .text = "Shared"},
    {"scaleIO", "storageMode", .text = "ThinProvisioned"},
    {"scaleIO", "fsType", .text = "xfs"},
    {"ephemeral.volumeClaimTemplate.spec", "volumeMode", .text = "Filesystem"},
    {0},
};

static void default_probe(json_t *probe)
{
    for (const struct field_default *rule = probe_rules; rule->key; rule++) {
        if (cor_get_int(probe, 1, rule->key) == 0)
            cor_unset(probe, rule->key);
    }
    pattern_default(probe, probe_rules);
}

/* Whether `image` is tagged "latest", or has neither a tag nor a digest. */
static bool is_latest(const char *image)
{
    cor_auto_free char *name = cor_format("%.*s", (int)strcspn(image, "@"), image);
    const char *tag = strchr(strrchr(name, '/') ?: name, ':'); /* not a registry's port */
    return tag ? cor_str_equal(tag, ":latest") : !strchr(image, '@');
}

static void default_pull_policy(json_t *mapping, const char *key, const char *image_key)
{
    if (meta_is_blank(mapping, key)) {
        bool pulls = is_latest(cor_get_str_or(mapping, "", image_key));
        cor_set_str(mapping, pulls ? "Always" : "IfNotPresent", key);
    }
}

static void default_container(json_t *container, const void *unused)
{
    (void)unused;
    pattern_default(container, container_rules);
    default_probe(cor_edit(container, "livenessProbe"));
    default_probe(cor_edit(container, "readinessProbe"));
    default_probe(cor_edit(container, "startupProbe"));
    default_pull_policy(container, "imagePullPolicy", "image");
}

static bool has_source(const json_t *volume)
{
    cor_each_member (key, value, volume) {
        if (cor_has(value) && !cor_str_equal(key, "name"))
            return true;
    }
    return false;
}

static void default_volume(json_t *volume, const void *unused)
{
    (void)unused;
    if (!has_source(volume))
        cor_put(volume, cor_object_new(), "emptyDir");
    pattern_default(volume, volume_rules);
}

void pod_default(json_t *pod)
{
    pattern_default(pod, pod_rules);
    if (meta_is_blank(pod, "securityContext"))
        cor_put(pod, cor_object_new(), "securityContext");
    pattern_edit(pod, "containers[]", default_container, NULL);
    pattern_edit(pod, "initContainers[]", default_container, NULL);
    pattern_edit(pod, "volumes[]", default_volume, NULL);
}

static const struct field_default common_defaults[] = {
    {"", "revisionHistoryLimit", .number = 10},
    {0},
};

static const struct field_default deployment_defaults[] = {
    {"", "replicas", .number = 1},
    {"", "progressDeadlineSeconds", .number = 600},
    {"strategy", "type", .text = "RollingUpdate"},
    {"strategy.rollingUpdate", "maxSurge", .text = "25%"},
    {"strategy.rollingUpdate", "maxUnavailable", .text = "25%"},
    {0},
};

static const struct field_default stateful_set_defaults[] = {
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

static const struct field_default daemon_set_defaults[] = {
    {"updateStrategy", "type", .text = "RollingUpdate"},
    {"updateStrategy.rollingUpdate", "maxSurge", .number = 0},
    {"updateStrategy.rollingUpdate", "maxUnavailable", .number = 1},
    {0},
};

static void add_mapping(json_t *mapping, const void *key)
{
    cor_edit_object(mapping, key);
}

static void default_to_false(json_t *mapping, const void *key)
{
    if (!cor_has(mapping, key))
        cor_set_bool(mapping, false, key);
}

/*
 * These two add the server's other defaults. pod_default() cannot have them, since hashes of its
 * result are stored in clusters.
 */

static void complete_container(json_t *container, const void *unused)
{
    (void)unused;
    static const struct field_default rules[] = {{"*.grpc", "service", .text = ""}, {0}};
    pattern_default(container, rules);
    pattern_edit(container, "env[].valueFrom.fileKeyRef", default_to_false, "optional");
    cor_edit_object(container, "resources");
}

static void complete_volume(json_t *volume, const void *unused)
{
    (void)unused;
    static const struct field_default rules[] = {{"hostPath", "type", .text = ""}, {0}};
    pattern_default(volume, rules);
    pattern_edit(volume, "azureDisk", default_to_false, "readOnly");
    if (cor_get_object(volume, "image"))
        default_pull_policy(cor_edit(volume, "image"), "pullPolicy", "reference");
}

void pod_default_service_account(json_t *pod)
{
    json_auto_t *account =
        cor_copy(cor_get(pod, "serviceAccountName") ?: cor_get(pod, "serviceAccount"));
    cor_set(pod, account, "serviceAccountName");
    cor_set(pod, account, "serviceAccount");
}

void pod_template_default(json_t *template)
{
    json_t *pod = cor_edit(template, "spec");
    if (!cor_as_object(pod))
        return;
    pod_default(pod);
    pattern_edit(pod, "containers[]", complete_container, NULL);
    pattern_edit(pod, "initContainers[]", complete_container, NULL);
    pattern_edit(pod, "volumes[]", complete_volume, NULL);
    pod_default_service_account(pod);
}

static void default_spec(json_t *spec, const struct field_default *own)
{
    pattern_default(spec, common_defaults);
    pattern_default(spec, own);
    pod_template_default(cor_edit(spec, "template"));
}

void deployment_default(json_t *deployment)
{
    json_t *spec = cor_edit_object(deployment, "spec");
    if (!cor_is(spec, "Recreate", "strategy", "type"))
        cor_edit_object(spec, "strategy", "rollingUpdate");
    default_spec(spec, deployment_defaults);
}

void stateful_set_default(json_t *stateful_set)
{
    json_t *spec = cor_edit_object(stateful_set, "spec");
    if (!cor_has(spec, "updateStrategy", "type"))
        cor_edit_object(spec, "updateStrategy", "rollingUpdate");
    cor_edit_object(spec, "persistentVolumeClaimRetentionPolicy");
    pattern_edit(spec, "volumeClaimTemplates[]", add_mapping, "status");
    default_spec(spec, stateful_set_defaults);
}

void daemon_set_default(json_t *daemon_set)
{
    json_t *spec = cor_edit_object(daemon_set, "spec");
    if (!cor_is(spec, "OnDelete", "updateStrategy", "type"))
        cor_edit_object(spec, "updateStrategy", "rollingUpdate");
    default_spec(spec, daemon_set_defaults);
}
