#include "yurtappset/render.h"

#include "apps/workload.h"
#include "openyurt/yurtappset.h"

#include <string.h>

enum {
    NAME_LIMIT = 253,

    /* With five random characters it leaves room for the hash in its pods' revision label. */
    STATEFUL_SET_PREFIX_LIMIT = 47,
};

/*
 * A template that was pasted from a live Deployment brings these along. Others write them, and
 * putting the pasted values back would never end.
 */
static const char *const *const foreign_annotations =
    COR_STRINGS("deployment.kubernetes.io/revision", "deprecated.deployment.rollback.to",
                COR_LAST_APPLIED_ANNOTATION, YAS_TEMPLATE_STAMP, YAS_SPEC_STAMP);

void yas_label(json_t *workload, const char *pool, const char *revision)
{
    json_t *pod = cor_edit_object(workload, "spec", "template");
    cor_set_label(workload, COR_YURT_POOL_LABEL, pool);
    cor_set_label(workload, COR_YURT_REVISION_LABEL, revision);
    cor_set_label(pod, COR_YURT_POOL_LABEL, pool);
    cor_set_label(pod, COR_YURT_REVISION_LABEL, revision);
    cor_set_str(workload, pool, "spec", "selector", "matchLabels", COR_YURT_POOL_LABEL);
}

/* Leaves out nulls, which the server would store as "". */
static void copy_labels_and_annotations(json_t *to, const json_t *from)
{
    cor_each_member (key, value, cor_labels(from))
        cor_set(to, cor_get(value), "metadata", "labels", key);
    cor_each_member (key, value, cor_annotations(from))
        cor_set(to, cor_get(value), "metadata", "annotations", key);
}

/*
 * Takes no namespace, name or owner from the draft, or whoever may write a set could use the
 * controller's rights anywhere in the cluster.
 */
static json_t *confined_new(const struct yas_set *set, const json_t *draft)
{
    json_t *workload = cor_child_new(set->owner, set->kind, NULL);
    copy_labels_and_annotations(workload, draft);
    for (const char *const *key = foreign_annotations; *key; key++)
        cor_set_annotation(workload, *key, NULL);
    cor_set(workload, cor_get(draft, "spec"), "spec");
    copy_labels_and_annotations(cor_edit_object(workload, "spec", "template"),
                                cor_get(draft, "spec", "template"));
    return workload;
}

static struct cor_sha256 hash_of(const json_t *part)
{
    json_auto_t *normal = cor_workload_normal_form_new(part);
    return cor_json_sha256(normal);
}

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
    cor_unset(settings, "labels", COR_YURT_REVISION_LABEL);
    cor_unset(settings, "annotations", YAS_SPEC_STAMP);
    cor_unset(settings, "annotations", YAS_TEMPLATE_STAMP);
    return settings;
}

static void set_stamps(json_t *workload)
{
    json_auto_t *settings = settings_new(workload);
    struct cor_sha256 spec = hash_of(settings);
    struct cor_sha256 template = hash_of(cor_get(workload, "spec", "template"));
    cor_set_annotation(workload, YAS_SPEC_STAMP, spec.hex);
    cor_set_annotation(workload, YAS_TEMPLATE_STAMP, template.hex);
}

static void set_name_prefix(json_t *workload, const struct yas_set *set, const char *pool)
{
    const char *name = cor_name(set->object);
    cor_auto_buf prefix = {0};
    if (strlen(name) + strlen(pool) + strlen("--") <= NAME_LIMIT)
        cor_buf_printf(&prefix, "%s-%s-", name, pool);
    else
        cor_buf_printf(&prefix, "%.*s-", yas_stem_len(set, NAME_LIMIT - 1), name);

    if (cor_kind_equal(set->kind, &cor_kind_stateful_set)) {
        cor_buf_truncate(&prefix, STATEFUL_SET_PREFIX_LIMIT);
        for (char *dot; (dot = strchr(prefix.data, '.'));)
            *dot = '-'; /* Its pods' names are host names. */
    }
    cor_set_str(workload, cor_buf_str(&prefix), "metadata", "generateName");
}

json_t *yas_render_new(const struct yas_set *set, const char *pool, const char *revision,
                       struct cor_error *err)
{
    json_auto_t *draft = set->shape->draft_new(set, pool, revision, err);
    if (!draft)
        return NULL;

    /* The stamps leave out the revision, so that a new one rolls only the pools that it changes. */
    json_auto_t *workload = confined_new(set, draft);
    yas_label(workload, pool, NULL);
    set_stamps(workload);
    yas_label(workload, pool, revision);
    set_name_prefix(workload, set, pool);

    /* Such a workload would be released and created again, without end. */
    if (!cor_selector_matches(set->claim, cor_labels(workload))) {
        cor_fail(err, COR_E_INVALID, "the workload's labels would not match the set's selector");
        return NULL;
    }
    return cor_take(&workload);
}

static bool differs_in(const char *stamp, const json_t *live, const json_t *rendered)
{
    return !cor_str_equal(cor_annotation(live, stamp), cor_annotation(rendered, stamp));
}

/* Whether `live` has the stamp that `rendered` would have with its number of replicas. */
static bool is_only_rescaled(const json_t *live, const json_t *rendered)
{
    json_auto_t *settings = settings_new(rendered);
    cor_set_int(settings, cor_workload_replicas(live), "spec", "replicas");
    struct cor_sha256 hash = hash_of(settings);
    return cor_str_equal(hash.hex, cor_annotation(live, YAS_SPEC_STAMP));
}

static bool has_other_settings(const json_t *live, const json_t *rendered)
{
    return differs_in(YAS_SPEC_STAMP, live, rendered) && !is_only_rescaled(live, rendered);
}

/* The selector is immutable, and replicas that nobody asks for are an autoscaler's to choose. */
static void replace_all_but_template(json_t *updated, const json_t *live, const json_t *rendered)
{
    cor_set(updated, cor_get(rendered, "spec"), "spec");
    cor_set(updated, cor_get(live, "spec", "template"), "spec", "template");
    cor_set(updated, cor_get(live, "spec", "selector"), "spec", "selector");
    if (!cor_has(rendered, "spec", "replicas"))
        cor_set(updated, cor_get(live, "spec", "replicas"), "spec", "replicas");
}

json_t *yas_updated_new(const struct yas_set *set, const json_t *live, const json_t *rendered)
{
    json_t *updated = cor_copy(live);
    if (has_other_settings(live, rendered))
        replace_all_but_template(updated, live, rendered);
    if (differs_in(YAS_TEMPLATE_STAMP, live, rendered))
        cor_set(updated, cor_get(rendered, "spec", "template"), "spec", "template");
    bool imposes_replicas =
        set->shape->undoes_scaling || differs_in(YAS_SPEC_STAMP, live, rendered);
    if (imposes_replicas && cor_has(rendered, "spec", "replicas"))
        cor_set(updated, cor_get(rendered, "spec", "replicas"), "spec", "replicas");
    copy_labels_and_annotations(updated, rendered);
    return updated;
}

bool yas_update_rewrites_spec(const json_t *live, const json_t *rendered)
{
    return differs_in(YAS_TEMPLATE_STAMP, live, rendered) || has_other_settings(live, rendered);
}

bool yas_is_stamped(const json_t *workload)
{
    return cor_annotation(workload, YAS_SPEC_STAMP) || cor_annotation(workload, YAS_TEMPLATE_STAMP);
}

json_t *yas_stamped_new(const json_t *live, const json_t *rendered)
{
    json_t *stamped = cor_copy(live);
    cor_set_annotation(stamped, YAS_SPEC_STAMP, cor_annotation(rendered, YAS_SPEC_STAMP));
    cor_set_annotation(stamped, YAS_TEMPLATE_STAMP, cor_annotation(rendered, YAS_TEMPLATE_STAMP));
    return stamped;
}

const char *yas_why_update(const json_t *live, const json_t *rendered)
{
    if (!yas_is_stamped(live))
        return "the previous controller had not brought it up to date";
    if (differs_in(YAS_TEMPLATE_STAMP, live, rendered))
        return "the pool's pod template changed";
    if (cor_has(rendered, "spec", "replicas") &&
        cor_workload_replicas(live) != cor_workload_replicas(rendered))
        return "the pool asks for another number of replicas";
    if (differs_in(YAS_SPEC_STAMP, live, rendered))
        return "the pool's workload settings changed";
    return "its labels or annotations are out of date";
}
