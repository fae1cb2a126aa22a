#include "core/pod_defaults.h"

#include "meta/patterns.h"
#include "meta/values.h"

#include <string.h>

static const struct cor_field_default pod_rules[] = {
    {"", "dnsPolicy", .text = "ClusterFirst"},
    {"", "restartPolicy", .text = "Always"},
    {"", "schedulerName", .text = "default-scheduler"},
    {"", "terminationGracePeriodSeconds", .number = 30},
    {0},
};

static const struct cor_field_default container_rules[] = {
    {"", "terminationMessagePath", .text = "/dev/termination-log"},
    {"", "terminationMessagePolicy", .text = "File"},
    {"ports[]", "protocol", .text = "TCP"},
    {"env[].valueFrom.fieldRef", "apiVersion", .text = "v1"},
    {"lifecycle.*.httpGet", "path", .text = "/"},
    {"lifecycle.*.httpGet", "scheme", .text = "HTTP"},
    {0},
};

static const struct cor_field_default probe_rules[] = {
    {"", "timeoutSeconds", .number = 1},
    {"", "periodSeconds", .number = 10},
    {"", "successThreshold", .number = 1},
    {"", "failureThreshold", .number = 3},
    {"httpGet", "path", .text = "/"},
    {"httpGet", "scheme", .text = "HTTP"},
    {0},
};

static const struct cor_field_default volume_rules[] = {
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
    for (const struct cor_field_default *rule = probe_rules; rule->key; rule++) {
        if (cor_get_int(probe, 1, rule->key) == 0)
            cor_unset(probe, rule->key);
    }
    cor_pattern_default(probe, probe_rules);
}

/* Whether `image` is tagged "latest", or has neither a tag nor a digest. */
static bool is_latest(const char *image)
{
    cor_auto_free char *name = cor_format("%.*s", (int)strcspn(image, "@"), image);
    const char *tag = strchr(strrchr(name, '/') ?: name, ':'); /* not a registry's port */
    return tag ? cor_str_equal(tag, ":latest") : !strchr(image, '@');
}

static void default_container(json_t *container, const void *unused)
{
    (void)unused;
    cor_pattern_default(container, container_rules);
    default_probe(cor_edit(container, "livenessProbe"));
    default_probe(cor_edit(container, "readinessProbe"));
    default_probe(cor_edit(container, "startupProbe"));
    if (cor_is_blank(container, "imagePullPolicy")) {
        bool pulls = is_latest(cor_get_str_or(container, "", "image"));
        cor_set_str(container, pulls ? "Always" : "IfNotPresent", "imagePullPolicy");
    }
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
    cor_pattern_default(volume, volume_rules);
}

void cor_pod_default(json_t *pod)
{
    cor_pattern_default(pod, pod_rules);
    if (cor_is_blank(pod, "securityContext"))
        cor_put(pod, cor_object_new(), "securityContext");
    cor_pattern_edit(pod, "containers[]", default_container, NULL);
    cor_pattern_edit(pod, "initContainers[]", default_container, NULL);
    cor_pattern_edit(pod, "volumes[]", default_volume, NULL);
}
