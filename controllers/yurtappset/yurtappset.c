/* The controller: what it watches, how it reads a set, and the steps of a reconcile. */
#include "yurtappset/internal.h"

#include <stdlib.h>
#include <string.h>

const struct yas_shape *yas_shape_of(const json_t *object)
{
    return yurt_is_v1beta1(object) ? &yas_shape_v1beta1 : &yas_shape_v1alpha1;
}

static json_t *owner_new(const json_t *object, const char *api_version)
{
    json_t *owner = cor_object_new();
    cor_set_str(owner, api_version, "apiVersion");
    cor_set_str(owner, kind_yurt_app_set.name, "kind");
    cor_put(owner, meta_share(cor_get(object, "metadata")), "metadata");
    return owner;
}

static void read_revision_spec(struct yas_set *set)
{
    set->revision_spec = cor_copy(cor_get(set->object, "spec", set->shape->revision_key));
    if (set->shape->fill_defaults)
        set->shape->fill_defaults(set->revision_spec, set->object);
}

static bool read_set(struct yas_set *set, struct cor_error *err)
{
    if (cor_is_unreadable(set->object))
        return cor_fail(err, COR_E_INVALID, "the set holds JSON that cannot be represented");
    if (!set->shape->read(set, err))
        return false;

    set->kind = yurt_workload_kind(set->object);
    set->owner = owner_new(set->object, set->shape->api_version);
    read_revision_spec(set);
    return true;
}

struct yas_set *yas_set_new(const struct cor_view *view, const json_t *object,
                            struct cor_error *err)
{
    cor_auto(yas_set) set = cor_alloc(sizeof(*set));
    set->object = object;
    set->shape = yas_shape_of(object);
    if (!read_set(set, err)) {
        cor_blame(err, "InvalidSpec");
        return NULL;
    }
    set->workloads = yas_workloads_new(view, object, set->selector);
    return set->shape->find_pools(view, set, err) ? cor_take(&set) : NULL;
}

struct yas_set *yas_unchecked_set_new(const json_t *object)
{
    struct yas_set *set = cor_alloc(sizeof *set);
    set->object = object;
    set->shape = yas_shape_of(object);
    set->pools = yas_listed_pools_by_name_new(object);
    read_revision_spec(set);
    return set;
}

void yas_set_free(struct yas_set *set)
{
    if (!set)
        return;
    json_decref(set->owner);
    cor_selector_free(set->selector);
    json_decref(set->pools);
    json_decref(set->revision_spec);
    json_decref(set->revision_labels);
    yas_workloads_free(set->workloads);
    json_decref(set->owned_object);
    free(set);
}

bool yas_is_observed(const json_t *object)
{
    return cor_get_int(object, 0, "status", "observedGeneration") == cor_generation(object);
}

int yas_name_prefix_len(const struct yas_set *set, size_t limit)
{
    const char *name = cor_name(set->object);
    size_t len = strnlen(name, limit);
    while (len > 0 && strchr(".-", name[len - 1]))
        len--;
    return (int)len;
}

static void plan_staged_pools(const struct cor_view *view, const struct yas_set *set,
                              const char *revision, struct cor_plan *plan)
{
    cor_auto(yas_rollout) rollout = yas_rollout_new(view, set, revision);
    yas_plan_pools(view, set, revision, rollout, plan);
    yas_rollout_finish(rollout, plan);
}

static void plan_all_pools(const struct cor_view *view, const struct yas_set *set,
                           const char *revision, struct cor_plan *plan)
{
    yas_plan_pools(view, set, revision, NULL, plan);
    yas_prune_checkpoints(view, set->object, NULL, plan);
    cor_plan_remove_condition(plan, ROLLOUT_CONDITION);
}

static void converge(const struct cor_view *view, const struct yas_set *set, struct cor_plan *plan)
{
    /*
     * No cor_plan_again() here, since that would skip `report`, which records an Event for each
     * release. Losing a workload wakes the set anyway.
     */
    if (yas_plan_releases(view, set, plan))
        return;

    if (yas_plan_adoptions(view, set, plan) || yas_plan_takeovers(view, set, plan)) {
        cor_plan_again(plan);
        return;
    }

    const json_t *target = yas_target_revision(view, set);
    if (!target) {
        yas_plan_revision(view, set, plan);
        cor_plan_again(plan);
        return;
    }

    bool is_staged = rollout_is_staged(set->object) && !set->has_no_targets;
    if (is_staged && !yas_checkpoint(view, set->object)) {
        yas_plan_first_checkpoint(view, set, cor_name(target), plan);
        cor_plan_again(plan);
        return;
    }

    cor_plan_no_follow_up(plan);
    if (is_staged)
        plan_staged_pools(view, set, cor_name(target), plan);
    else if (!set->has_no_targets)
        plan_all_pools(view, set, cor_name(target), plan);
    yas_plan_history(view, set, target, plan);
}

static bool reconcile(const struct cor_view *view, const json_t *object, struct cor_plan *plan,
                      struct cor_error *err)
{
    cor_auto(yas_set) set = yas_set_new(view, object, err);
    if (set)
        converge(view, set, plan);
    else
        cor_plan_refuse(plan, YAS_REFUSE, err);
    return true;
}

static const struct cor_watch sets = {
    .kind = &kind_yurt_app_set,
    .access = COR_READ | COR_UPDATE_STATUS,
    .fields = COR_STRINGS("metadata.generation", ANNOTATION_FIELD(COR_SUSPEND_ANNOTATION),
                          ROLLOUT_FIELDS, "spec", "status"),
    .indexes = COR_INDEXES(&cor_index_namespace),
};

static const char *const workload_fields[] = {
    "metadata.annotations",
    ("!metadata.annotations[" COR_LAST_APPLIED_ANNOTATION "]"),
    COR_HEALTH_FIELDS,
    "spec.template",

    /*
     * For drift.c. One path ends in "none", a field that never exists, so only its empty parent is
     * cached. That is enough to show who wrote there.
     */
    "metadata.managedFields.manager",
    "metadata.managedFields.operation",
    ("metadata.managedFields.fieldsV1.f:metadata.f:annotations[f:" YAS_TEMPLATE_HASH "]"),
    "metadata.managedFields.fieldsV1.f:spec.f:selector.none",
    "metadata.managedFields.fieldsV1.f:spec.f:template.f:metadata",
    "metadata.managedFields.fieldsV1.f:spec.f:template.f:spec.none",
    NULL,
};

#define OWNED_BY_A_SET "metadata.ownerReferences.kind=YurtAppSet"

/*
 * Only a workload with one of these is cached. If another has a name that a set wants, the server
 * refuses the create, and the reconciler runs again with that workload in view. If it is being
 * deleted, the set waits for the name. So such workloads are cached too: their going wakes the set.
 */
static const char *const workload_marks[] = {
    ("metadata.labels[" YURT_POOL_LABEL "]"),
    ("metadata.labels[" YURT_REVISION_LABEL "]"),
    OWNED_BY_A_SET,
    "metadata.deletionTimestamp",
    NULL,
};

static const struct cor_watch deployments = {
    .kind = &kind_deployment,
    .access = COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE,
    .fields = workload_fields,
    .only_with = workload_marks,
    .only_with_is_hint = true,
    .indexes = COR_INDEXES(&yas_orphaned_workloads),
    .is_owned = true,
};

static const struct cor_watch stateful_sets = {
    .kind = &kind_stateful_set,
    .access = COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE,
    .fields = workload_fields,
    .only_with = workload_marks,
    .only_with_is_hint = true,
    .indexes = COR_INDEXES(&yas_orphaned_workloads),
    .is_owned = true,
};

/* Those that a set owns or could adopt. This leaves out all of StatefulSets and DaemonSets. */
static const struct cor_watch revisions = {
    .kind = &cor_kind_controller_revision,
    .access = COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE,
    .fields = COR_STRINGS(YAS_REVISION_FIELDS),
    .only_with = COR_STRINGS(OWNED_BY_A_SET, "data.spec.workloadTemplate", "data.spec.workload"),
    .indexes = COR_INDEXES(&yas_orphaned_revisions),
    .is_owned = true,
};

static const struct cor_watch node_pools = {
    .kind = &kind_node_pool,
    .fields = COR_STRINGS("status.readyNodeNum", "status.unreadyNodeNum"),
    .indexes = COR_INDEXES(&cor_index_namespace, &cor_index_labels, &yas_unreachable_node_pools),
    .is_optional = true,
};

/*
 * Only pods that are not ready are cached, so a healthy fleet's pods take no memory. A pod that no
 * kubelet has taken up is Pending, and has no condition Ready yet.
 */
static const struct cor_watch pods = {
    .kind = &cor_kind_pod,
    .selector = YURT_POOL_LABEL,
    .fields = COR_STRINGS(COR_HEALTH_POD_FIELDS),
    .only_with = COR_STRINGS("status.conditions.status=False", "status.phase=Pending",
                             "metadata.deletionTimestamp"),
    .indexes = COR_INDEXES(&yas_pods_by_workload),
    .is_optional = true,
    .is_dispensable = true,
};

static const struct cor_watch events = {STATEFUL_SET_EVENTS};

const struct cor_watch *const yas_watches[] = {
    &sets, &deployments, &stateful_sets,    &revisions, &node_pools,
    &pods, &events,      &rollout_policies, NULL,
};

const struct cor_controller yurtappset_controller = {
    .name = "yurtappset",
    .primary = &sets,
    .watches = yas_watches + 1,
    .reconcile_object = reconcile,
    .report = yas_update_status,
    .meter = &yas_meter,
    .tracks_reads = true,
};
