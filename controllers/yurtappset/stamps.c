#include "yurtappset/stamps.h"

#include "builtin/defaults.h"
#include "meta/values.h"
#include "openyurt/yurtappset.h"
#include "shared/workload.h"

#include <string.h>

/* What the spec stamp is a hash of. */
static json_t *settings_new(const json_t *workload)
{
    json_t *settings = cor_object_new();
    cor_set(settings, cor_labels(workload), "labels");
    cor_set(settings, cor_annotations(workload), "annotations");
    cor_each_member (key, value, cor_get(workload, "spec")) {
        if (!cor_str_equal(key, "template"))
            cor_set(settings, value, "spec", key);
    }
    cor_unset(settings, "labels", YURT_REVISION_LABEL);
    cor_unset(settings, "annotations", YAS_SPEC_STAMP);
    cor_unset(settings, "annotations", YAS_TEMPLATE_STAMP);
    return settings;
}

void yas_set_stamps(json_t *workload)
{
    json_auto_t *settings = settings_new(workload);
    struct cor_sha256 spec = workload_hash(settings);
    struct cor_sha256 template = workload_hash(cor_get(workload, "spec", "template"));
    cor_set_annotation(workload, YAS_SPEC_STAMP, spec.hex);
    cor_set_annotation(workload, YAS_TEMPLATE_STAMP, template.hex);
}

bool yas_is_stamped(const json_t *workload)
{
    return cor_annotation(workload, YAS_SPEC_STAMP) || cor_annotation(workload, YAS_TEMPLATE_STAMP);
}

bool yas_is_rewrite_asked(const json_t *workload)
{
    const char *stamp = cor_annotation(workload, YAS_TEMPLATE_STAMP);
    const size_t len = sizeof(struct cor_sha256) - 1;
    return stamp && (strlen(stamp) != len || strspn(stamp, "0123456789abcdef") != len);
}

json_t *yas_stamped_new(const json_t *live, const json_t *rendered)
{
    json_t *stamped = cor_copy(live);
    cor_set_annotation(stamped, YAS_SPEC_STAMP, cor_annotation(rendered, YAS_SPEC_STAMP));
    cor_set_annotation(stamped, YAS_TEMPLATE_STAMP, cor_annotation(rendered, YAS_TEMPLATE_STAMP));
    return stamped;
}

/* Whether `live` has the stamp that `rendered` would have with its number of replicas. */
static bool is_only_rescaled(const json_t *live, const json_t *rendered)
{
    json_auto_t *settings = settings_new(rendered);
    cor_set_int(settings, workload_replicas(live), "spec", "replicas");
    struct cor_sha256 hash = workload_hash(settings);
    return cor_str_equal(hash.hex, cor_annotation(live, YAS_SPEC_STAMP));
}

struct yas_changes yas_changes_since(const json_t *live, const json_t *rendered)
{
    bool settings = !meta_agree_on_annotation(live, rendered, YAS_SPEC_STAMP);
    return (struct yas_changes){
        .template = !meta_agree_on_annotation(live, rendered, YAS_TEMPLATE_STAMP),
        .settings = settings,
        .settings_but_replicas = settings && !is_only_rescaled(live, rendered),
    };
}
