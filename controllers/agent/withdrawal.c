/*
 * A work is withdrawn when somebody deletes it on the hub. It is evicted, as OCM calls it, when it
 * has been missing from the hub for an hour although we never saw it being deleted.
 */
#include "agent/internal.h"

#include <coracle/timestamp.h>

enum {
    MOST_OVERDUE_S = 60
};

const struct cor_watch agent_hub_namespace = {
    .kind = &cor_kind_namespace,
    .cluster = AGENT_HUB,
    .access = COR_READ,
    .is_uncached = true,
};

const struct cor_watch agent_hub_crd = {
    .kind = &cor_kind_custom_resource_definition,
    .cluster = AGENT_HUB,
    .access = COR_READ,
    .is_uncached = true,
};

/*
 * Sets `*is_going` if that object on the hub is gone, or is being deleted. A refusal is no failure,
 * because a credential that OCM has issued may not read it.
 */
static bool ask_if_going(const struct cor_view *view, const struct cor_kind *kind, const char *name,
                         bool *is_going, struct cor_error *err)
{
    const json_t *object = cor_view_read(view, kind, (struct cor_key){"", name}, err);
    *is_going |= object ? cor_is_deleting(object) : err->code == COR_E_NOT_FOUND;
    return object || err->code == COR_E_NOT_FOUND || err->code == COR_E_FORBIDDEN;
}

/*
 * Asks whether somebody has deleted the work on purpose. Deleting the cluster's namespace on the
 * hub, or the CRD, deletes every work too, but nobody means that as an order to empty the cluster.
 * The same goes for `coracle unjoin`, which first revokes our rights. An open watch outlives those
 * rights, so we do not go by the cache, but read from the hub.
 *
 * A refusal of the first two reads is ignored, and may mean that our rights have just gone. So the
 * work is read last: that read is then refused too, and fails the reconcile.
 */
static bool ask_hub(const struct cor_view *view, struct cor_key key, bool *is_deliberate,
                    struct cor_error *err)
{
    bool is_going = false;
    if (!ask_if_going(view, &cor_kind_namespace, key.ns, &is_going, err) ||
        !ask_if_going(view, &cor_kind_custom_resource_definition, AGENT_WORK_CRD_NAME, &is_going,
                      err))
        return false;

    *is_deliberate = !is_going;
    const json_t *work = cor_view_read(view, &kind_manifest_work, key, err);

    /*
     * We were told that the work is deleted, yet it reads as alive. This is how: an earlier write
     * of ours got no answer, so the runtime read the work as this reconcile began. Then it was
     * deleted, and the watch showed that. The read above has given us the runtime's reply, which is
     * older.
     */
    if (work && !cor_is_deleting(work))
        return cor_fail(err, COR_E_CONFLICT, "the work has changed while it was read");
    return work || err->code == COR_E_NOT_FOUND;
}

/*
 * Takes the manifests out of the copy, which tells `appliedwork` that the hub wants the objects
 * gone. The copy gets the latest `deleteOption` of `work`, which may be NULL.
 */
static void withdraw(const struct cor_view *view, const json_t *work, const json_t *applied,
                     struct cor_plan *plan, const char *why)
{
    json_auto_t *to_copy = agent_work_to_copy_new(work);
    cor_unset(to_copy, "spec", "workload");
    cor_unset(to_copy, "spec", "manifestConfigs");

    const json_t *copy = agent_copy_of(view, applied);
    json_auto_t *want = cor_copy(copy) ?: agent_copy_new(view, applied);
    agent_set_work(want, to_copy);
    cor_set_annotation(want, AGENT_RESTORED_AT, NULL);
    agent_plan_write(plan, copy, want, why);
    cor_plan_delete(plan, applied, COR_BACKGROUND, why);
}

/* A backup can bring back a work that was being deleted then, and has been replaced since. */
static bool is_for_other_work(const struct cor_view *view, const json_t *applied,
                              const json_t *work)
{
    json_auto_t *copied = agent_work_in_new(agent_copy_of(view, applied));
    return copied && !cor_str_equal(cor_uid(copied), cor_uid(work));
}

bool agent_plan_withdrawal(const struct cor_view *view, const json_t *work, const json_t *applied,
                           struct cor_plan *plan, struct cor_error *err)
{
    bool is_deliberate = applied && !is_for_other_work(view, applied, work);
    if (is_deliberate && !cor_is_deleting(applied) &&
        !ask_hub(view, cor_key_of(work), &is_deliberate, err))
        return false;
    if (!is_deliberate) {
        cor_plan_remove_finalizer(plan, work, AGENT_WORK_FINALIZER, "nothing is left to delete");
        return true;
    }

    if (!cor_is_deleting(applied))
        withdraw(view, work, applied, plan, "the work is being deleted");
    json_auto_t *results = agent_results_in_new(agent_copy_of(view, applied));
    cor_plan_set_condition(plan, (struct cor_condition){
                                     .type = "Deleting",
                                     .status = "True",
                                     .reason = "WorkDeleting",
                                     .message = cor_get_str(results, AGENT_LEFT_OVER)
                                                    ?: "The cluster is deleting the work's objects",
                                     .observed_generation = cor_generation(work),
                                 });
    return true;
}

/* `time` is NULL to call the eviction off. */
static bool set_eviction_time(const json_t *applied, const char *time, struct cor_plan *plan)
{
    json_auto_t *status = cor_copy(cor_get_object(applied, "status")) ?: cor_object_new();
    cor_set_str(status, time, "evictionStartTime");
    return cor_plan_update_status(plan, applied, status);
}

bool agent_plan_end_of_eviction(const json_t *applied, struct cor_plan *plan)
{
    return cor_has(applied, "status", "evictionStartTime") &&
           set_eviction_time(applied, NULL, plan);
}

/*
 * An eviction that is overdue starts again. We could not act when the hour was over, so we or the
 * hub were down, perhaps for the whole hour in which somebody could have put the work back.
 */
static bool is_eviction_under_way(const struct cor_view *view, const char *since)
{
    int64_t began;
    return cor_timestamp_parse(since, &began) &&
           cor_view_now(view) - began <= AGENT_GRACE_S + MOST_OVERDUE_S;
}

bool agent_plan_eviction(const struct cor_view *view, struct cor_key key, const json_t *applied,
                         struct cor_plan *plan, struct cor_error *err)
{
    if (!applied || cor_is_deleting(applied))
        return true;
    bool is_deliberate;
    if (!ask_hub(view, key, &is_deliberate, err))
        return false;

    const char *since = cor_get_str(applied, "status", "evictionStartTime");
    if (!is_deliberate) {
        agent_plan_end_of_eviction(applied, plan);
        cor_plan_recheck(plan, AGENT_GRACE_S * UINT64_C(1000));
    } else if (!is_eviction_under_way(view, since)) {
        set_eviction_time(applied, cor_timestamp(cor_view_now(view)).text, plan);
        cor_plan_event(
            plan, applied, COR_WARNING, "WorkMissing",
            "The hub has lost the work; its objects are deleted unless it is back within an hour");
    } else if (!agent_plan_wait(view, plan, since, AGENT_GRACE_S)) {
        json_auto_t *copied = agent_work_in_new(agent_copy_of(view, applied));
        withdraw(view, copied, applied, plan, "the hub has lacked the work for an hour");
    }
    return true;
}
