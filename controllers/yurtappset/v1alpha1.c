#include "yurtappset/v1alpha1.h"

#include "yurtappset/inventory.h"
#include "yurtappset/render.h"

#include "openyurt/yurtappset.h"
#include "shared/workload.h"

#include <coracle/patch.h>

#include <string.h>

/* The path in a pod's spec. */
#define REQUIRED_TERMS                                                                             \
    "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution",                  \
        "nodeSelectorTerms"

static const json_t *selector_of(const struct yas_set *set)
{
    return cor_get(set->object, "spec", "selector");
}

static bool read_spec(struct yas_set *set, struct cor_error *err)
{
    if (!yurt_validate_v1alpha1(set->object, err))
        return false;

    const json_t *templates = yurt_workload_template(set->object);
    const char *template_key = yurt_template_key(yurt_template_kind(templates));
    set->revision_labels = cor_copy(cor_labels(cor_get(templates, template_key)));
    cor_each_member (key, value, cor_get(selector_of(set), "matchLabels"))
        set->claim_value = set->claim_value ?: cor_as_str(value);
    set->claim = cor_selector_new(selector_of(set), err);
    return set->claim != NULL;
}

/* A webhook injected an overrider's changes. They are not in the set, so we would undo them. */
static bool check_no_overrider(const struct yas_set *set, struct cor_error *err)
{
    const char *overrider = cor_get_str_or(set->object, "", "status", "overriderRef");
    if (!*overrider)
        return true;
    cor_fail(err, COR_E_INVALID,
             "YurtAppOverrider '%s' is not supported: move its changes into pool patches, then "
             "clear 'status.overriderRef'",
             overrider);
    return cor_blame(err, "OverriderUnsupported");
}

/*
 * A selector that was edited away from a workload would leave it running unowned. Someone who takes
 * a workload out of the set relabels the workload, not its pods.
 */
static bool check_selector(const struct cor_view *view, const struct yas_set *set,
                           struct cor_error *err)
{
    json_auto_t *workloads = yas_workloads_new(view, set->object);
    cor_each (workload, workloads) {
        if (cor_is_deleting(workload) || cor_selector_matches(set->claim, cor_labels(workload)) ||
            cor_selector_matches(set->claim, workload_pod_labels(workload)))
            continue;
        cor_fail(err, COR_E_INVALID,
                 "'spec.selector' no longer matches %s '%s': put the selector back, or delete the "
                 "workload",
                 cor_kind_name(workload), cor_name(workload));
        return cor_blame(err, "SelectorChanged");
    }
    return true;
}

static bool find_pools(const struct cor_view *view, struct yas_set *set, struct cor_error *err)
{
    set->pools = cor_object_new();
    cor_each (pool, cor_get(set->object, "spec", "topology", "pools"))
        cor_set(set->pools, pool, cor_get_str(pool, "name"));
    return check_no_overrider(set, err) && check_selector(view, set, err);
}

static void complete(const struct yas_set *set, json_t *blueprint)
{
    yurt_default_v1alpha1(blueprint, selector_of(set));
}

/* The workload as it is in every pool. */
static json_t *common_part_new(const struct yas_set *set)
{
    const json_t *template = cor_get(set->blueprint, yurt_template_key(set->kind));
    json_t *workload = cor_child_new(set->owner, set->kind, NULL);
    cor_set_all(workload, cor_labels(template), "metadata", "labels");
    cor_set_all(workload, cor_get(selector_of(set), "matchLabels"), "metadata", "labels");
    cor_set_all(workload, cor_annotations(template), "metadata", "annotations");
    cor_set(workload, cor_get(template, "spec"), "spec");
    cor_set_int(workload, yurt_history_limit(set->object), "spec", "revisionHistoryLimit");
    return workload;
}

/* A node has to satisfy only one term, so the pool's requirements go into every one. */
static void confine_to_nodes(json_t *pod, const json_t *pool_term)
{
    const json_t *expressions = cor_get(pool_term, "matchExpressions");
    const json_t *fields = cor_get(pool_term, "matchFields");
    if (cor_len(expressions) == 0 && cor_len(fields) == 0)
        return; /* No node would satisfy an empty term. */

    json_t *terms = cor_edit_array(pod, REQUIRED_TERMS);
    if (cor_len(terms) == 0)
        cor_push(terms, cor_object_new());
    cor_each_edit (term, terms) {
        cor_append_all(term, expressions, "matchExpressions");
        cor_append_all(term, fields, "matchFields");
    }
}

static void place_in_pool(json_t *workload, const json_t *pool)
{
    json_t *pod = cor_edit_object(workload, "spec", "template", "spec");
    confine_to_nodes(pod, cor_get(pool, "nodeSelectorTerm"));
    cor_append_all(pod, cor_get(pool, "tolerations"), "tolerations");
    cor_set_int(workload, cor_get_int(pool, 0, "replicas"), "spec", "replicas");
}

static void note_patch(json_t *workload, const json_t *patch)
{
    cor_auto_buf text = {0};
    if (patch)
        cor_json_write(&text, patch);
    cor_set_annotation(workload, YURT_PATCH_ANNOTATION, cor_buf_str(&text));
}

static bool has_patch_of(const json_t *workload, const json_t *pool)
{
    const char *text = cor_annotation(workload, YURT_PATCH_ANNOTATION) ?: "";
    if (!*text)
        return !cor_has(pool, "patch");

    struct cor_error err;
    json_auto_t *patch = cor_json_parse(text, strlen(text), &err);
    return patch && cor_equal(patch, cor_get(pool, "patch"));
}

static json_t *draft_new(const struct yas_set *set, const char *pool, const char *revision,
                         struct cor_error *err)
{
    const json_t *patch = cor_get(set->pools, pool, "patch");
    json_auto_t *workload = common_part_new(set);
    place_in_pool(workload, cor_get(set->pools, pool));
    note_patch(workload, patch);
    yas_label(workload, pool, revision);
    if (!patch)
        return cor_take(&workload);

    json_auto_t *patched = cor_strategic_patched_new(workload, patch, err);
    if (patched && yurt_validate_patched(patched, "patch", err))
        return cor_take(&patched);
    cor_wrap(err, "cannot apply the patch");
    return NULL;
}

static bool is_patched(const struct yas_set *set, const char *pool)
{
    return cor_has(set->pools, pool, "patch");
}

static bool has_equal(const json_t *list, const json_t *wanted)
{
    cor_each (element, list) {
        if (cor_equal(element, wanted))
            return true;
    }
    return false;
}

static bool every_term_requires(const json_t *terms, const char *list, const json_t *requirement)
{
    cor_each (term, terms) {
        if (!has_equal(cor_get(term, list), requirement))
            return false;
    }
    return cor_len(terms) > 0;
}

static bool is_confined(const struct yas_set *set, const char *pool, const json_t *draft)
{
    const json_t *terms = cor_get(draft, "spec", "template", "spec", REQUIRED_TERMS);
    cor_each_member (list, requirements, cor_get(set->pools, pool, "nodeSelectorTerm")) {
        cor_each (requirement, requirements) {
            if (!every_term_requires(terms, list, requirement))
                return false;
        }
    }
    return true;
}

const struct yas_shape yas_shape_v1alpha1 = {
    .api_version = "apps.openyurt.io/v1alpha1",
    .blueprint_key = "workloadTemplate",
    .update_condition = "PoolUpdated",
    .undoes_scaling = true,
    .read = read_spec,
    .find_pools = find_pools,
    .complete = complete,
    .agrees_with_pool = has_patch_of,
    .draft_new = draft_new,
    .is_patched = is_patched,
    .is_confined = is_confined,
    .report = yas_report_v1alpha1,
};
