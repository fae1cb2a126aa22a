/* The validating webhook, for a workload that is being created, changed or scaled. */
#include "volumes/volumes.h"

#include "shared/claims/claims.h"

/* A workload as a request would leave it, and as it is now. */
struct change {
    const struct cor_view *view;
    const char *ns;
    const json_t *after;
    const json_t *before; /* NULL for a new one */
    struct cor_verdict *verdict;
};

/* `workload` as a user of the claim, with the pods that its stored form has there. */
static struct vol_user user_as(const json_t *workload, const struct vol_use *use,
                               const struct vol_users *users)
{
    struct vol_user user = {workload, .declares = use, .use = use ? *use : (struct vol_use){0}};
    for (size_t i = 0; i < users->len; i++) {
        if (vol_compare_workloads(workload, users->items[i].root) == 0)
            user.node = users->items[i].node;
    }
    return user;
}

/*
 * A conflict that the workload had before the request is only warned of, so that the user can still
 * edit it. It is denied again if the request adds pods to it.
 */
static void validate_use(const struct change *change, const struct vol_use *use,
                         const struct vol_use *old_use)
{
    const struct cor_view *view = change->view;
    const json_t *claim = cor_view_get(view, &cor_kind_persistent_volume_claim,
                                       (struct cor_key){change->ns, use->claim});
    const char *exclusive_drivers = cor_view_setting(view, vol_flag_exclusive_drivers.name);
    struct vol_sharing sharing = vol_sharing_of(view, claim, exclusive_drivers);
    if (sharing.limit == VOL_SHARED)
        return;

    cor_auto(vol_users) users = vol_users_new(view, claim);
    struct vol_user after = user_as(change->after, use, users);
    struct vol_user before = user_as(change->before, old_use, users);
    struct vol_findings findings = vol_check(sharing, &after, users, users->len);
    struct vol_findings old_findings = vol_check(sharing, &before, users, users->len);

    for (enum vol_reason reason = 0; reason < VOL_REASON_COUNT; reason++) {
        enum vol_severity severity = findings.severity[reason];
        if (severity == VOL_FINE)
            continue;
        bool is_about_count = reason == VOL_TOO_MANY_PODS || reason == VOL_MAY_NOT_SHARE_NODE;
        bool is_worse = old_findings.severity[reason] != VOL_DENIAL ||
                        (is_about_count && after.use.pods > before.use.pods);
        cor_auto_free char *message = vol_message_new(&findings, reason, &after);
        if (severity == VOL_DENIAL && is_worse)
            cor_verdict_deny(change->verdict, message);
        else
            cor_verdict_warn(change->verdict, message);
    }
}

/*
 * If we denied a ReplicaSet or a pod that a controller makes, only that controller would see why.
 * So its owner is checked instead. Jobs and TApps are checked whoever makes them.
 */
static bool should_validate(const json_t *workload)
{
    bool stands_alone = cor_is_kind(workload, &cor_kind_job) || vol_is_tapp(workload);
    return vol_workload_kind(workload) && (stands_alone || !cor_controller_of(workload));
}

static void validate_change(const struct change *change)
{
    if (!should_validate(change->after) ||
        cor_equal(cor_get(change->after, "spec"), cor_get(change->before, "spec")))
        return;

    cor_auto_free struct vol_uses *uses = vol_named_uses_new(change->after);
    cor_auto_free struct vol_uses *old_uses = vol_named_uses_new(change->before);
    for (size_t i = 0; i < uses->len; i++)
        validate_use(change, &uses->items[i], vol_uses_find(old_uses, uses->items[i].claim));
}

/* The cached workload that a Scale is about, or NULL. */
static const json_t *scaled_workload(const struct cor_view *view, const struct cor_review *review)
{
    for (const struct cor_watch *const *watch = vol_workload_watches; *watch; watch++) {
        const struct cor_kind *kind = (*watch)->kind;
        if (!cor_str_equal(kind->group, review->group) ||
            !cor_str_equal(kind->plural, review->plural) || !cor_view_shows(view, kind))
            continue;
        const json_t *workload = cor_view_get(view, kind, review->key);
        return cor_str_equal(cor_uid(workload), cor_uid(review->object)) ? workload : NULL;
    }
    return NULL;
}

static void validate_scaling(const struct cor_view *view, const struct cor_review *review,
                             struct cor_verdict *verdict)
{
    int64_t replicas = cor_get_int(review->object, 0, "spec", "replicas");
    int64_t old_replicas = cor_get_int(review->old_object, 0, "spec", "replicas");
    const json_t *workload = scaled_workload(view, review);
    if (!workload || replicas <= old_replicas)
        return;

    json_auto_t *before = cor_copy(workload);
    json_auto_t *after = cor_copy(workload);
    cor_set_int(before, old_replicas, "spec", "replicas");
    cor_set_int(after, replicas, "spec", "replicas");
    cor_set_int(after, cor_generation(workload) + 1, "metadata", "generation");
    validate_change(&(struct change){view, review->key.ns, after, before, verdict});
}

static void validate(const struct cor_view *view, const struct cor_review *review,
                     struct cor_verdict *verdict)
{
    /* A pod's volumes cannot change, and an update is checked only against what it replaces. */
    bool is_update = cor_str_equal(review->operation, "UPDATE") && review->old_object &&
                     !cor_is_kind(review->object, &cor_kind_pod);
    if (!is_update && !cor_str_equal(review->operation, "CREATE"))
        return;

    if (cor_str_equal(review->subresource, "scale"))
        validate_scaling(view, review, verdict);
    else if (!*review->subresource)
        validate_change(
            &(struct change){view, review->key.ns, review->object, review->old_object, verdict});
}

const struct cor_webhook vol_webhook = {
    .flag = &vol_flag_admission,
    .path = "/tke/storage/workload",
    .configuration = "volume-decorator",
    .name = "volume-decorator.storage.tkestack.io",
    .judge = validate,
    .blind_warning = "volume checks skipped: cache not ready",
};
