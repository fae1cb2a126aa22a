/*
 * OpenYurt's webhook stores these defaults inside a set. Filling them in too makes a set mean the
 * same whether or not it has been through that webhook. They are the API server's own, except for
 * the pull policy of containers and the host ports.
 */
#include "openyurt/yurtappset.h"

#include "meta/patterns.h"

#include <string.h>

/* In each mapping at the pattern `where`, `key` defaults to `text` or, without one, `number`. */
struct rule {
    const char *where;
    const char *key;
    const char *text;
    int64_t number;
};

static const struct rule pod_rules[] = {
    {"", "dnsPolicy", .text = "ClusterFirst"},
    {"", "restartPolicy", .text = "Always"},
    {"", "schedulerName", .text = "default-scheduler"},
    {"", "terminationGracePeriodSeconds", .number = 30},
    {"containers[]", "imagePullPolicy", .text = "Always"},
    {0},
};

static const struct rule container_rules[] = {
    {"", "terminationMessagePath", .text = "/dev/termination-log"},
    {"", "terminationMessagePolicy", .text = "File"},
    {"ports[]", "protocol", .text = "TCP"},
    {"env[].valueFrom.fieldRef", "apiVersion", .text = "v1"},
    {"lifecycle.*.httpGet", "path", .text = "/"},
    {"lifecycle.*.httpGet", "scheme", .text = "HTTP"},
    {0},
};

static const struct rule probe_rules[] = {
    {"", "timeoutSeconds", .number = 1},
    {"", "periodSeconds", .number = 10},
    {"", "successThreshold", .number = 1},
    {"", "failureThreshold", .number = 3},
    {"httpGet", "path", .text = "/"},
    {"httpGet", "scheme", .text = "HTTP"},
    {0},
};

static const struct rule volume_rules[] = {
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

static const struct rule workload_rules[] = {
    {"volumeClaimTemplates[].spec", "volumeMode", .text = "Filesystem"},
    {0},
};

static bool is_blank(const json_t *mapping, const char *key)
{
    return !cor_has(mapping, key) || cor_is(mapping, "", key);
}

static bool is_zero(const json_t *mapping, const char *key)
{
    return cor_get_int(mapping, 1, key) == 0;
}

static void apply_rule(json_t *mapping, const void *arg)
{
    const struct rule *rule = arg;
    if (is_blank(mapping, rule->key))
        cor_put(mapping, cor_str_new(rule->text) ?: cor_int_new(rule->number), rule->key);
}

static void apply_rules(json_t *json, const struct rule *rules)
{
    for (const struct rule *rule = rules; rule->key; rule++)
        cor_pattern_edit(json, rule->where, apply_rule, rule);
}

static void default_probe(json_t *probe)
{
    for (const struct rule *rule = probe_rules; rule->key; rule++) {
        if (is_zero(probe, rule->key))
            cor_unset(probe, rule->key);
    }
    apply_rules(probe, probe_rules);
}

static void default_host_port(json_t *port, const void *unused)
{
    (void)unused;
    if (is_blank(port, "hostPort") || is_zero(port, "hostPort"))
        cor_set(port, cor_get(port, "containerPort"), "hostPort");
}

/* Whether `image` is tagged "latest", or has neither a tag nor a digest. */
static bool is_latest(const char *image)
{
    cor_auto_free char *name = cor_format("%.*s", (int)strcspn(image, "@"), image);
    const char *tag = strchr(strrchr(name, '/') ?: name, ':'); /* not a registry's port */
    return tag ? cor_str_equal(tag, ":latest") : !strchr(image, '@');
}

static void default_container(json_t *container, const void *pod)
{
    apply_rules(container, container_rules);
    default_probe(cor_edit(container, "livenessProbe"));
    default_probe(cor_edit(container, "readinessProbe"));
    default_probe(cor_edit(container, "startupProbe"));
    if (cor_get_bool(pod, false, "hostNetwork"))
        cor_pattern_edit(container, "ports[]", default_host_port, NULL);
    if (is_blank(container, "imagePullPolicy")) {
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
    apply_rules(volume, volume_rules);
}

static void default_pod(json_t *pod, const void *unused)
{
    (void)unused;
    apply_rules(pod, pod_rules);
    if (is_blank(pod, "securityContext"))
        cor_put(pod, cor_object_new(), "securityContext");
    cor_pattern_edit(pod, "containers[]", default_container, pod);
    cor_pattern_edit(pod, "initContainers[]", default_container, pod);
    cor_pattern_edit(pod, "volumes[]", default_volume, NULL);
}

static void default_workload_spec(json_t *spec, const void *selector)
{
    cor_set(spec, selector, "selector");
    apply_rules(spec, workload_rules);
    cor_pattern_edit(spec, "template.spec", default_pod, NULL);
}

void cor_yurt_default_v1alpha1(json_t *workload_template, const json_t *selector)
{
    cor_pattern_edit(workload_template, "*.spec", default_workload_spec, selector);
}
