/*
 * The workload that a pool should have, and how a live one is compared with it.
 *
 * The server and its webhooks alter what we send, so the two specs cannot be compared. Instead each
 * workload has two annotations with hashes of what we rendered for it: one of the pod template, and
 * one of the rest, its settings. Pods restart only when the first changes.
 */
#include "yurtappset/internal.h"

#include <string.h>

/* What YAS_SPEC_HASH is a hash of. */
static json_t *settings_new(const json_t *workload)
{
    json_t *settings = cor_object_new();
    cor_set(settings, cor_labels(workload), "labels");
    cor_set(settings, cor_annotations(workload), "annotations");
    cor_each_member (key, value, cor_get(workload, "spec")) {
        if (!cor_str_equal(key, "template"))
            cor_put(settings, meta_share(value), "spec", key);
    }
    cor_unset(settings, "labels", YURT_REVISION_LABEL);
    cor_unset(settings, "annotations", YAS_SPEC_HASH);
    cor_unset(settings, "annotations", YAS_TEMPLATE_HASH);
    return settings;
}

void yas_set_spec_hash(json_t *workload)
{
    json_auto_t *settings = settings_new(workload);
    cor_set_annotation(workload, YAS_SPEC_HASH, workload_hash(settings).hex);
}

static void set_hashes(json_t *workload)
{
    yas_set_spec_hash(workload);
    cor_set_annotation(workload, YAS_TEMPLATE_HASH,
                       workload_hash(cor_get(workload, "spec", "template")).hex);
}

bool yas_has_template_of(const json_t *live, const json_t *rendered)
{
    return live && rendered && cor_str_equal(cor_kind_name(live), cor_kind_name(rendered)) &&
           meta_agree_on_annotation(live, rendered, YAS_TEMPLATE_HASH);
}

bool yas_has_hashes(const json_t *workload)
{
    return cor_annotation(workload, YAS_SPEC_HASH) || cor_annotation(workload, YAS_TEMPLATE_HASH);
}

bool yas_is_rewrite_requested(const json_t *workload)
{
    const char *hash = cor_annotation(workload, YAS_TEMPLATE_HASH);
    const size_t len = sizeof(struct cor_sha256) - 1;
    return hash && (strlen(hash) != len || strspn(hash, "0123456789abcdef") != len);
}

/* Whether `live` has the hash that `rendered` would have with its number of replicas. */
static bool is_only_rescaled(const json_t *live, const json_t *rendered)
{
    json_auto_t *settings = settings_new(rendered);
    cor_set_int(settings, workload_replicas(live), "spec", "replicas");
    struct cor_sha256 hash = workload_hash(settings);
    return cor_str_equal(hash.hex, cor_annotation(live, YAS_SPEC_HASH));
}

struct yas_changes yas_changes_since(const json_t *live, const json_t *rendered)
{
    bool settings = !meta_agree_on_annotation(live, rendered, YAS_SPEC_HASH);
    return (struct yas_changes){
        .template = !meta_agree_on_annotation(live, rendered, YAS_TEMPLATE_HASH),
        .settings = settings,
        .settings_but_replicas = settings && !is_only_rescaled(live, rendered),
    };
}

/*
 * A template that was pasted from a live Deployment brings these along. They are not the user's to
 * set: whoever owns one would change it, we would put the pasted value back, and so on for ever.
 */
static const char *const *const foreign_annotations = COR_STRINGS(
    DEPLOYMENT_REVISION_ANNOTATION, "deprecated.deployment.rollback.to",
    COR_LAST_APPLIED_ANNOTATION, YAS_TEMPLATE_HASH, YAS_SPEC_HASH, YAS_EARLIER_TEMPLATES);

json_t *yas_template_workload_new(const struct yas_set *set, const json_t *workload_template)
{
    const json_t *template = cor_get(workload_template, yurt_template_key(set->kind));
    json_t *workload = cor_child_new(set->owner, set->kind, NULL);
    cor_set_all(workload, cor_labels(template), "metadata", "labels");
    cor_set_all(workload, cor_annotations(template), "metadata", "annotations");
    cor_set(workload, cor_get(template, "spec"), "spec");
    return workload;
}

void yas_set_labels(json_t *workload, const char *pool, const char *revision)
{
    json_t *pod = cor_edit_object(workload, "spec", "template");
    cor_set_label(workload, YURT_POOL_LABEL, pool);
    cor_set_label(workload, YURT_REVISION_LABEL, revision);
    cor_set_label(pod, YURT_POOL_LABEL, pool);
    cor_set_label(pod, YURT_REVISION_LABEL, revision);
    cor_set_str(workload, pool, "spec", "selector", "matchLabels", YURT_POOL_LABEL);
}

/* Leaves out nulls, which the server would store as "". */
static void copy_labels_and_annotations(json_t *to, const json_t *from)
{
    cor_each_member (key, value, cor_labels(from))
        cor_set(to, cor_get(value), "metadata", "labels", key);
    cor_each_member (key, value, cor_annotations(from))
        cor_set(to, cor_get(value), "metadata", "annotations", key);
}

static void drop_nulls(json_t *mapping)
{
    cor_each_member (key, value, mapping) {
        if (!cor_has(value))
            cor_unset(mapping, key);
    }
}

/*
 * Takes no namespace, name or owner from the draft, or whoever may write a set could use the
 * controller's rights anywhere in the cluster. It moves the spec out of the draft.
 */
static json_t *sanitized_new(const struct yas_set *set, json_t *draft)
{
    json_t *workload = cor_child_new(set->owner, set->kind, NULL);
    copy_labels_and_annotations(workload, draft);
    for (const char *const *key = foreign_annotations; *key; key++)
        cor_set_annotation(workload, *key, NULL);
    cor_put(workload, json_incref(cor_edit(draft, "spec")), "spec");
    cor_unset(draft, "spec");
    drop_nulls(cor_edit(workload, "spec", "template", "metadata", "labels"));
    drop_nulls(cor_edit(workload, "spec", "template", "metadata", "annotations"));
    return workload;
}

json_t *yas_render_new(const struct yas_set *set, const char *pool, const char *revision,
                       struct cor_error *err)
{
    json_auto_t *draft = set->shape->draft_new(set, pool, revision, err);
    if (!draft)
        return NULL;

    /* The hashes leave out the revision, so that a new one rolls only the pools that it changes. */
    json_auto_t *workload = sanitized_new(set, draft);
    yas_set_labels(workload, pool, NULL);
    set_hashes(workload);
    yas_set_labels(workload, pool, revision);

    /* Such a workload would be released and created again, without end. */
    if (!cor_selector_matches(set->selector, cor_labels(workload))) {
        cor_fail(err, COR_E_INVALID, "the workload's labels would not match the set's selector");
        return NULL;
    }
    return cor_take(&workload);
}
