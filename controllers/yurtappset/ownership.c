#include "yurtappset/ownership.h"

#include "yurtappset/inventory.h"

#include "builtin/kinds.h"
#include "openyurt/yurtappset.h"
#include "shared/selectors.h"

const struct cor_index yas_orphans = {.is_for_orphans = true};
const struct cor_index yas_orphans_by_label_value = {.field = "metadata.labels.*",
                                                     .is_for_orphans = true};

static bool is_claimed(const struct yas_set *set, const json_t *child)
{
    return cor_selector_matches(set->claim, cor_labels(child));
}

static bool belongs(const struct yas_set *set, const json_t *workload)
{
    bool is_inherited = set->shape->inherits && set->shape->inherits(workload);
    return yas_pool_of(workload) && (is_claimed(set, workload) || is_inherited);
}

bool yas_plan_releases(const struct cor_view *view, const struct yas_set *set,
                       struct cor_plan *plan)
{
    json_auto_t *workloads = yas_workloads_new(view, set->object);
    cor_each (workload, workloads) {
        if (cor_is_deleting(workload) || belongs(set, workload))
            continue;
        cor_plan_group(plan, cor_name(workload), YAS_RELEASE);
        cor_plan_release(plan, workload, "its labels no longer place it in the set");
    }
    return cor_plan_has_steps(plan);
}

/* A matching selector alone is no proof that a set made it. */
static bool looks_like_pool_workload(const json_t *orphan)
{
    return yas_pool_of(orphan) && cor_label(orphan, YURT_REVISION_LABEL);
}

static bool can_adopt(const struct yas_set *set, const json_t *orphan)
{
    if (cor_is_deleting(orphan) || !is_claimed(set, orphan))
        return false;
    if (cor_is_kind(orphan, &kind_controller_revision))
        return cor_has(orphan, "data", "spec", set->shape->blueprint_key);
    return cor_is_kind(orphan, set->kind) && looks_like_pool_workload(orphan) &&
           cor_has(set->pools, yas_pool_of(orphan));
}

/* Oldest first. */
static json_t *adoptable_new(const struct cor_view *view, const struct yas_set *set,
                             const struct cor_kind *kind)
{
    const struct cor_index *index = set->claim_value ? &yas_orphans_by_label_value : &yas_orphans;
    const char *ns = cor_namespace(set->object);
    json_t *adoptable = cor_array_new();
    cor_each (orphan, cor_view_find(view, kind, index, ns, set->claim_value ?: "")) {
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

bool yas_plan_adoptions(const struct cor_view *view, const struct yas_set *set,
                        struct cor_plan *plan)
{
    json_auto_t *revisions = adoptable_new(view, set, &kind_controller_revision);
    cor_each (revision, revisions)
        adopt(set, revision, plan);

    json_auto_t *workloads = adoptable_new(view, set, set->kind);
    json_auto_t *occupied = yas_workloads_by_pool_new(view, set->object);
    cor_each (workload, workloads) {
        if (cor_has(occupied, yas_pool_of(workload)))
            continue;
        adopt(set, workload, plan);
        cor_list_add(cor_edit_array(occupied, yas_pool_of(workload)), workload);
    }
    return cor_plan_has_steps(plan);
}

void yas_wake_adopters(const struct cor_view *view, const json_t *orphan,
                       struct cor_wakeups *wakeups)
{
    /* Most Deployments of a cluster are orphans. They must not cost a look at every set. */
    if (!looks_like_pool_workload(orphan) && !cor_is_kind(orphan, &kind_controller_revision))
        return;

    /* A v1beta1 set is named by a label. A v1alpha1 set is found by its selector. */
    const char *named = cor_label(orphan, YURT_SET_LABEL);
    if (named)
        cor_wake(wakeups, (struct cor_key){cor_namespace(orphan), named});
    json_auto_t *sets =
        meta_may_select_new(view, &kind_yurt_app_set, cor_namespace(orphan), orphan);
    cor_each (object, sets) {
        struct cor_error err;
        cor_auto(yas_set) set = yas_set_new(view, object, &err);
        if (set && can_adopt(set, orphan))
            cor_wake(wakeups, cor_key_of(object));
    }
}
