/* The workloads and revisions that a set controls: finding, releasing, adopting, taking over. */
#include "yurtappset/internal.h"

const char *yas_pool_of(const json_t *workload)
{
    return meta_nonempty(cor_label(workload, YURT_POOL_LABEL));
}

json_t *yas_workloads_new(const struct cor_view *view, const json_t *set)
{
    json_t *workloads = cor_array_new();
    meta_list_add_all(workloads, cor_view_owned(view, &kind_deployment, set));
    meta_list_add_all(workloads, cor_view_owned(view, &kind_stateful_set, set));
    return workloads;
}

/* Grouping comes first, so that sorting compares names and not whole objects. */
json_t *yas_group_by_pool_new(const json_t *workloads)
{
    json_auto_t *groups = cor_object_new();
    cor_each (workload, workloads) {
        const char *pool = yas_pool_of(workload);
        if (pool)
            cor_list_add(cor_edit_array(groups, pool), workload);
    }

    json_t *by_pool = cor_object_new();
    json_auto_t *pools = cor_sorted_keys_new(groups);
    cor_each (pool, pools) {
        json_t *group = cor_edit_array(by_pool, cor_as_str(pool));
        meta_list_add_all(group, cor_get(groups, cor_as_str(pool)));
        cor_list_sort(group, cor_compare_age);
    }
    return by_pool;
}

json_t *yas_by_pool_new(const struct cor_view *view, const json_t *object,
                        const struct yas_set *set)
{
    if (set)
        return json_incref(set->by_pool);
    json_auto_t *workloads = yas_workloads_new(view, object);
    return yas_group_by_pool_new(workloads);
}

const json_t *yas_active_workload(const json_t *workloads, const struct cor_kind *kind)
{
    cor_each (workload, workloads) {
        if (cor_is_kind(workload, kind) && !cor_is_deleting(workload))
            return workload;
    }
    return NULL;
}

const json_t *yas_running_workload(const json_t *workloads, const struct cor_kind *kind)
{
    const struct cor_kind *other =
        cor_kind_equal(kind, &kind_deployment) ? &kind_stateful_set : &kind_deployment;
    return yas_active_workload(workloads, kind) ?: yas_active_workload(workloads, other);
}

json_t *yas_active_workloads_new(const json_t *by_pool, const struct cor_kind *kind)
{
    json_t *active = cor_array_new();
    cor_each_member (pool, workloads, by_pool) {
        if (kind && yas_active_workload(workloads, kind))
            cor_list_add(active, yas_active_workload(workloads, kind));
    }
    return active;
}

/* Releasing and adopting. */

static bool belongs(const struct yas_set *set, const json_t *workload)
{
    bool is_selected = cor_selector_matches(set->selector, cor_labels(workload));
    bool is_inherited = set->shape->inherits && set->shape->inherits(workload);
    return yas_pool_of(workload) && (is_selected || is_inherited);
}

bool yas_plan_releases(const struct yas_set *set, struct cor_plan *plan)
{
    cor_each (workload, set->workloads) {
        if (cor_is_deleting(workload) || belongs(set, workload))
            continue;
        cor_plan_group(plan, cor_name(workload), YAS_RELEASE);
        cor_plan_release(plan, workload, "its labels no longer place it in the set");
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
    if (cor_is_kind(orphan, &kind_controller_revision))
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

static bool has_vacant_pool(const struct yas_set *set)
{
    cor_each_member (pool, unused, set->pools) {
        if (!cor_has(set->by_pool, pool))
            return true;
    }
    return false;
}

bool yas_plan_adoptions(const struct cor_view *view, const struct yas_set *set,
                        struct cor_plan *plan)
{
    json_auto_t *revisions =
        adoptable_new(view, set, &kind_controller_revision, &yas_orphaned_revisions);
    cor_each (revision, revisions)
        adopt(set, revision, plan);

    /* With no room for an orphan, do not read any: each change to it would wake the set. */
    if (!has_vacant_pool(set))
        return cor_plan_has_steps(plan);

    json_auto_t *workloads = adoptable_new(view, set, set->kind, &yas_orphaned_workloads);
    json_auto_t *filled = cor_object_new();
    cor_each (workload, workloads) {
        const char *pool = yas_pool_of(workload);
        if (!cor_has(set->by_pool, pool) && meta_add_key(filled, pool))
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

/* The active workloads of `kind` that have no hash annotations. */
static json_t *unhashed_new(const json_t *by_pool, const struct cor_kind *kind)
{
    json_auto_t *active = yas_active_workloads_new(by_pool, kind);
    json_t *unhashed = cor_array_new();
    cor_each (workload, active) {
        if (!yas_has_hashes(workload))
            cor_list_add(unhashed, workload);
    }
    return unhashed;
}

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
    json_auto_t *unhashed = unhashed_new(set->by_pool, set->kind);
    json_auto_t *revisions = cor_len(unhashed) ? yas_current_revisions_new(view, set) : NULL;
    cor_each (workload, unhashed) {
        if (is_up_to_date(set, workload, revisions))
            take_over(set, workload, plan);
    }
    return cor_plan_has_steps(plan);
}

bool yas_awaits_takeover(const json_t *by_pool)
{
    json_auto_t *deployments = unhashed_new(by_pool, &kind_deployment);
    json_auto_t *stateful_sets = unhashed_new(by_pool, &kind_stateful_set);
    return cor_len(deployments) > 0 || cor_len(stateful_sets) > 0;
}
