#include "yurtappset/v1beta1.h"

#include "yurtappset/node_pools.h"
#include "yurtappset/render.h"
#include "yurtappset/tweaks.h"
#include "yurtappset/warnings.h"

#include "builtin/kinds.h"
#include "openyurt/yurtappset.h"

#include <coracle/names.h>

static bool read_spec(struct yas_set *set, struct cor_error *err)
{
    if (!yurt_validate_v1beta1(set->object, err))
        return false;

    set->claim_value = cor_name(set->object);
    set->revision_labels = cor_copy(cor_labels(set->object)) ?: cor_object_new();
    cor_set_str(set->revision_labels, set->claim_value, YURT_SET_LABEL);

    json_auto_t *selector = cor_object_new();
    cor_set_str(selector, set->claim_value, "matchLabels", YURT_SET_LABEL);
    set->claim = cor_selector_new(selector, err);
    return set->claim || cor_wrap(err, "'metadata.name' cannot be the value of a label");
}

/* Each pool is described by the indexes of the tweaks that apply to it, in order. */
static bool find_pools(const struct cor_view *view, struct yas_set *set, struct cor_error *err)
{
    if (!yas_check_node_pools(view, err))
        return false;

    const json_t *spec = cor_get(set->object, "spec");
    bool asks_for_some = cor_len(cor_get(spec, "pools")) > 0 || cor_has(spec, "nodepoolSelector");
    set->pools = yas_chosen_pools_new(view, spec);
    set->has_no_targets = asks_for_some && cor_len(set->pools) == 0;
    cor_each (tweak, cor_get(set->blueprint, "workloadTweaks")) {
        json_auto_t *chosen = yas_chosen_pools_new(view, tweak);
        cor_each_member (pool, unused, chosen) {
            if (cor_has(set->pools, pool))
                cor_push(set->pools, cor_int_new((int64_t)cor_index_of(tweak)), pool);
        }
    }
    return true;
}

/* It dates from when the set had the other shape, and gets the set's label with its next update. */
static bool was_made_as_v1alpha1(const json_t *workload)
{
    return cor_annotation(workload, YURT_PATCH_ANNOTATION) &&
           !cor_annotation(workload, YURT_NODE_POOL_ANNOTATION);
}

static const json_t *template_of(const struct yas_set *set)
{
    return cor_get(set->blueprint, "workloadTemplate", yurt_template_key(set->kind));
}

static json_t *untweaked_new(const struct yas_set *set, const char *pool, const char *revision)
{
    const json_t *template = template_of(set);
    json_t *workload = cor_child_new(set->owner, set->kind, NULL);
    cor_set_all(workload, cor_labels(template), "metadata", "labels");
    cor_set_label(workload, YURT_SET_LABEL, cor_name(set->object));
    cor_set_all(workload, cor_annotations(template), "metadata", "annotations");
    cor_set_annotation(workload, YURT_NODE_POOL_ANNOTATION, pool);
    cor_set(workload, cor_get(template, "spec"), "spec");

    json_t *pod = cor_edit_object(workload, "spec", "template");
    cor_set_str(pod, pool, "spec", "nodeSelector", YURT_NODE_LABEL);

    /* OpenYurt does this for the one kind, and existing selectors may rely on it. */
    if (cor_kind_equal(set->kind, &kind_stateful_set))
        cor_set_all(pod, cor_labels(template), "metadata", "labels");
    yas_label(workload, pool, revision);
    return workload;
}

static json_t *draft_new(const struct yas_set *set, const char *pool, const char *revision,
                         struct cor_error *err)
{
    if (!cor_is_label_value(pool)) {
        cor_fail(err, COR_E_INVALID, "the name must be a label's value, of at most 63 bytes");
        return NULL;
    }

    json_auto_t *workload = untweaked_new(set, pool, revision);
    if (!yas_tweak(&workload, set, pool, err))
        return NULL;
    cor_set_label(workload, YURT_SET_LABEL, cor_name(set->object));
    return cor_take(&workload);
}

static bool is_confined(const struct yas_set *set, const char *pool, const json_t *draft)
{
    (void)set;
    return cor_is(draft, pool, "spec", "template", "spec", "nodeSelector", YURT_NODE_LABEL);
}

static void check_pool_names(const struct cor_view *view, const json_t *chooser, const char *path,
                             json_t *warnings)
{
    cor_each (entry, cor_get(chooser, "pools")) {
        const char *name = cor_as_str(entry);
        if (name && !yas_node_pool(view, name))
            yas_warn(warnings, "UnknownPool", "'%s.pools[%zu]' names no NodePool: '%s'", path,
                     cor_index_of(entry), name);
    }
}

static void check_container_names(const struct yas_set *set, const json_t *tweak, const char *path,
                                  json_t *warnings)
{
    cor_each (image, cor_get(tweak, "tweaks", "containerImages")) {
        const char *name = cor_get_str(image, "name");
        if (!yas_has_container(template_of(set), name))
            yas_warn(warnings, "UnknownContainer",
                     "'%s.tweaks.containerImages[%zu]' names no container of the template: '%s'",
                     path, cor_index_of(image), name);
    }
}

static void check_names(const struct cor_view *view, const struct yas_set *set, json_t *warnings)
{
    if (!set->has_no_targets)
        check_pool_names(view, cor_get(set->object, "spec"), "spec", warnings);
    cor_each (tweak, cor_get(set->blueprint, "workloadTweaks")) {
        cor_auto_free char *path =
            cor_format("spec.workload.workloadTweaks[%zu]", cor_index_of(tweak));
        check_pool_names(view, tweak, path, warnings);
        check_container_names(set, tweak, path, warnings);
    }
}

const struct yas_shape yas_shape_v1beta1 = {
    .api_version = "apps.openyurt.io/v1beta1",
    .blueprint_key = "workload",
    .update_condition = "AppUpdated",
    .spares_old_duplicates = true,
    .read = read_spec,
    .find_pools = find_pools,
    .inherits = was_made_as_v1alpha1,
    .draft_new = draft_new,
    .is_patched = yas_has_patches,
    .is_confined = is_confined,
    .check_names = check_names,
    .report = yas_report_v1beta1,
};
