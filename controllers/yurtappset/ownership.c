/* The workloads and revisions that a set controls: releasing, adopting, taking over. */
#include "yurtappset/internal.h"

/* Releasing and adopting. */

static bool belongs(const struct yas_workload *workload)
{
    return workload->pool && (workload->is_selected || workload->is_inherited);
}

bool yas_plan_releases(const struct cor_view *view, const struct yas_set *set,
                       struct cor_plan *plan)
{
    yas_each_workload (workload, set->workloads->all) {
        if (workload->is_deleting || belongs(workload))
            continue;
        cor_auto(cor_view) scope = cor_view_scope_new(view);
        cor_plan_group(plan, workload->name, YAS_RELEASE);
        cor_plan_release(plan, yas_object_of(scope, workload),
                         "its labels no longer place it in the set");
    }
    return cor_plan_has_steps(plan);
}

/* A set looks for orphans under its `selector_value`, or under "" if it has none. */
static void file_under_label_values(const json_t *orphan, json_t *values)
{
    cor_push(values, cor_str_new(""));
    cor_each_member (key, value, cor_labels(orphan))
        cor_push(values, cor_str_new(cor_as_str(value) ?: ""));
}

/*
 * Most Deployments of a cluster have no owner, and a change to one that a set finds here wakes that
 * set. So the index leaves out all that have no pool label.
 */
const struct cor_index yas_orphaned_workloads = {
    .field = "metadata.labels[" YURT_POOL_LABEL "]",
    .is_for_orphans = true,
    .compute = file_under_label_values,
};

const struct cor_index yas_orphaned_revisions = {
    .is_for_orphans = true,
    .compute = file_under_label_values,
};

static bool can_adopt(const struct yas_set *set, const json_t *orphan)
{
    if (cor_is_deleting(orphan) || !cor_selector_matches(set->selector, cor_labels(orphan)))
        return false;
    if (cor_is_kind(orphan, &cor_kind_controller_revision))
        return cor_has(orphan, "data", "spec", set->shape->revision_key);

    /* A matching selector alone is no proof that a set made it. */
    return cor_has(set->pools, yas_pool_of(orphan)) && cor_label(orphan, YURT_REVISION_LABEL);
}

/* Oldest first. */
static json_t *adoptable_new(const struct cor_view *view, const struct yas_set *set,
                             const struct cor_kind *kind, const struct cor_index *index)
{
    const char *ns = cor_namespace(set->object);
    json_t *adoptable = cor_array_new();
    cor_each (orphan, cor_view_find(view, kind, index, ns, set->selector_value ?: "")) {
        if (can_adopt(set, orphan))
            cor_list_add(adoptable, orphan);
    }
    cor_list_sort(adoptable, cor_compare_age);
    return adoptable;
}

static void adopt(const struct yas_set *set, const json_t *orphan, struct cor_plan *plan)
{
    cor_plan_group(plan, cor_name(orphan), YAS_ADOPT);
    cor_plan_adopt(plan, orphan, set->owner);
}

static bool is_vacant(const struct yas_set *set, const char *pool)
{
    return yas_workloads_in(set->workloads, pool).len == 0;
}

static bool has_vacant_pool(const struct yas_set *set)
{
    cor_each_member (pool, unused, set->pools) {
        if (is_vacant(set, pool))
            return true;
    }
    return false;
}

bool yas_plan_adoptions(const struct cor_view *view, const struct yas_set *set,
                        struct cor_plan *plan)
{
    json_auto_t *revisions =
        adoptable_new(view, set, &cor_kind_controller_revision, &yas_orphaned_revisions);
    cor_each (revision, revisions)
        adopt(set, revision, plan);

    /* With no room for an orphan, do not read any: each change to it would wake the set. */
    if (!has_vacant_pool(set))
        return cor_plan_has_steps(plan);

    json_auto_t *workloads = adoptable_new(view, set, set->kind, &yas_orphaned_workloads);
    json_auto_t *filled = cor_object_new();
    cor_each (workload, workloads) {
        const char *pool = yas_pool_of(workload);
        if (is_vacant(set, pool) && meta_add_key(filled, pool))
            adopt(set, workload, plan);
    }
    return cor_plan_has_steps(plan);
}

/*
 * Taking over the workloads that OpenYurt's controller left running, without restarting a pod.
 *
 * They have no hash annotations, and their specs cannot be compared with what we render. So if
 * OpenYurt had brought one up to date, we believe it, and add only the hashes of today's rendering.
 * Any other had a rollout pending, and is later updated like a workload with the wrong hashes.
 */

static bool is_up_to_date(const struct yas_set *set, const json_t *workload,
                          const json_t *revisions)
{
    const json_t *pool = cor_get(set->pools, yas_pool_of(workload));
    return pool && cor_has(revisions, cor_label(workload, YURT_REVISION_LABEL)) &&
           (!set->shape->has_pool_patch || set->shape->has_pool_patch(workload, pool));
}

static void take_over(const struct yas_set *set, const json_t *workload, struct cor_plan *plan)
{
    struct cor_error err;
    const char *pool = yas_pool_of(workload);
    json_auto_t *rendered =
        yas_render_new(set, pool, cor_label(workload, YURT_REVISION_LABEL), &err);
    if (!rendered)
        return; /* yas_plan_pools() reports this, once the other pools have been taken over. */

    json_auto_t *hashed = cor_copy(workload);
    cor_set_annotation(hashed, YAS_SPEC_HASH, cor_annotation(rendered, YAS_SPEC_HASH));
    cor_set_annotation(hashed, YAS_TEMPLATE_HASH, cor_annotation(rendered, YAS_TEMPLATE_HASH));
    cor_plan_group(plan, pool, YAS_TAKE_OVER);
    cor_plan_update(plan, workload, hashed, "taking it over as it runs");
}

bool yas_plan_takeovers(const struct cor_view *view, const struct yas_set *set,
                        struct cor_plan *plan)
{
    json_auto_t *revisions = NULL;
    yas_each_workload (workload, set->workloads->by_pool) {
        if (workload->has_hashes || !yas_is_active(workload, set->kind))
            continue;
        revisions = revisions ?: yas_current_revisions_new(view, set);
        cor_auto(cor_view) scope = cor_view_scope_new(view);
        const json_t *object = yas_object_of(scope, workload);
        if (is_up_to_date(set, object, revisions))
            take_over(set, object, plan);
    }
    return cor_plan_has_steps(plan);
}

bool yas_awaits_takeover(const struct cor_view *view, const json_t *object)
{
    cor_auto(yas_workloads) workloads = yas_workloads_new(view, object, NULL);
    yas_each_workload (workload, workloads->by_pool) {
        if (workload->is_active && !workload->has_hashes)
            return true;
    }
    return false;
}
