#include "yurtappset/internal.h"

#include "shared/selectors.h"

#include <string.h>

const char *yas_pool_of(const json_t *workload)
{
    return meta_nonempty(cor_label(workload, YURT_POOL_LABEL));
}

static int compare_pool_then_age(const json_t *a, const json_t *b)
{
    return strcmp(yas_pool_of(a) ?: "", yas_pool_of(b) ?: "") ?: cor_compare_age(a, b);
}

json_t *yas_workloads_new(const struct cor_view *view, const json_t *set)
{
    json_t *workloads = cor_array_new();
    meta_list_add_all(workloads, cor_view_owned(view, &kind_deployment, set));
    meta_list_add_all(workloads, cor_view_owned(view, &kind_stateful_set, set));
    cor_list_sort(workloads, compare_pool_then_age);
    return workloads;
}

json_t *yas_workloads_by_pool_new(const struct cor_view *view, const json_t *set)
{
    json_auto_t *workloads = yas_workloads_new(view, set);
    json_t *by_pool = cor_object_new();
    cor_each (workload, workloads) {
        if (yas_pool_of(workload))
            cor_list_add(cor_edit_array(by_pool, yas_pool_of(workload)), workload);
    }
    return by_pool;
}

const json_t *yas_active_workload(const json_t *workloads, const struct cor_kind *kind)
{
    cor_each (workload, workloads) {
        if (cor_is_kind(workload, kind) && !cor_is_deleting(workload))
            return workload;
    }
    return NULL;
}

json_t *yas_active_workloads_new(const struct cor_view *view, const json_t *set,
                                 const struct cor_kind *kind)
{
    json_auto_t *by_pool = yas_workloads_by_pool_new(view, set);
    json_t *active = cor_array_new();
    cor_each_member (pool, workloads, by_pool) {
        if (kind && yas_active_workload(workloads, kind))
            cor_list_add(active, yas_active_workload(workloads, kind));
    }
    return active;
}

const struct cor_index yas_orphans = {.is_for_orphans = true};
const struct cor_index yas_orphans_by_label_value = {.field = "metadata.labels.*",
                                                     .is_for_orphans = true};

static bool is_selected(const struct yas_set *set, const json_t *child)
{
    return cor_selector_matches(set->selector, cor_labels(child));
}

static bool belongs(const struct yas_set *set, const json_t *workload)
{
    bool is_inherited = set->shape->inherits && set->shape->inherits(workload);
    return yas_pool_of(workload) && (is_selected(set, workload) || is_inherited);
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
    if (cor_is_deleting(orphan) || !is_selected(set, orphan))
        return false;
    if (cor_is_kind(orphan, &kind_controller_revision))
        return cor_has(orphan, "data", "spec", set->shape->revision_key);
    return cor_is_kind(orphan, set->kind) && looks_like_pool_workload(orphan) &&
           cor_has(set->pools, yas_pool_of(orphan));
}

/* Oldest first. */
static json_t *adoptable_new(const struct cor_view *view, const struct yas_set *set,
                             const struct cor_kind *kind)
{
    const struct cor_index *index =
        set->selector_value ? &yas_orphans_by_label_value : &yas_orphans;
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

static json_t *unstamped_new(const struct cor_view *view, const struct yas_set *set)
{
    json_auto_t *active = yas_active_workloads_new(view, set->object, set->kind);
    json_t *unstamped = cor_array_new();
    cor_each (workload, active) {
        if (!yas_has_hashes(workload) && cor_has(set->pools, yas_pool_of(workload)))
            cor_list_add(unstamped, workload);
    }
    return unstamped;
}

static bool status_says_done(const struct yas_set *set)
{
    return cor_get_int(set->object, -1, "status", "observedGeneration") ==
               cor_generation(set->object) &&
           !meta_condition_is(set->object, set->shape->update_condition, "False");
}

static void add_name(json_t *names, const char *name)
{
    if (meta_nonempty(name))
        meta_add_key(names, name);
}

/*
 * The revisions that an up-to-date workload may be labelled with. Go drops fields that it does not
 * know, so the newest may not look like the set; and OpenYurt 1.4 labels Deployments with
 * `status.currentRevision`, which it never advances. For those two the status has to vouch.
 */
static json_t *current_revisions_new(const struct cor_view *view, const struct yas_set *set)
{
    json_t *names = yas_matching_revisions_new(view, set);
    if (status_says_done(set)) {
        add_name(names, cor_name(yas_newest_revision(view, set)));
        add_name(names, cor_get_str(set->object, "status", "currentRevision"));
    }
    return names;
}

static bool is_current(const struct yas_set *set, const json_t *workload, const json_t *revisions)
{
    const json_t *pool = cor_get(set->pools, yas_pool_of(workload));
    return cor_has(revisions, cor_label(workload, YURT_REVISION_LABEL)) &&
           (!set->shape->has_pool_patch || set->shape->has_pool_patch(workload, pool));
}

static void take_over(const struct yas_set *set, const json_t *workload, struct cor_plan *plan)
{
    struct cor_error err;
    const char *pool = yas_pool_of(workload);
    json_auto_t *rendered =
        yas_render_new(set, pool, cor_label(workload, YURT_REVISION_LABEL), &err);
    if (!rendered)
        return; /* The pool fails in its turn, and holds up no other. */

    json_auto_t *stamped = yas_stamped_new(workload, rendered);
    cor_plan_group(plan, pool, YAS_TAKE_OVER);
    cor_plan_update(plan, workload, stamped, "taking it over as it runs");
}

bool yas_plan_takeovers(const struct cor_view *view, const struct yas_set *set,
                        struct cor_plan *plan)
{
    json_auto_t *unstamped = unstamped_new(view, set);
    json_auto_t *revisions = cor_len(unstamped) ? current_revisions_new(view, set) : NULL;
    cor_each (workload, unstamped) {
        if (is_current(set, workload, revisions))
            take_over(set, workload, plan);
    }
    return cor_plan_has_steps(plan);
}

static bool has_unstamped(const struct cor_view *view, const json_t *object,
                          const struct cor_kind *kind)
{
    json_auto_t *active = yas_active_workloads_new(view, object, kind);
    cor_each (workload, active) {
        if (!yas_has_hashes(workload))
            return true;
    }
    return false;
}

bool yas_awaits_takeover(const struct cor_view *view, const json_t *object)
{
    return has_unstamped(view, object, &kind_deployment) ||
           has_unstamped(view, object, &kind_stateful_set);
}
