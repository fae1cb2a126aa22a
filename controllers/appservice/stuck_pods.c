/*
 * Replacing the pod that a StatefulSet's rolling update is stuck on.
 *
 * A StatefulSet replaces a pod only while all its pods are ready. So once a bad template has broken
 * one, correcting the template has no effect until somebody deletes that pod. We do so in steps:
 *
 * 1. When we write a new template to a broken StatefulSet, we also give it a partition of 0.
 * Without any, its controller may create a deleted pod again from the old template.
 * 2. We wait until the controller has observed that write.
 * 3. We delete the first pod that is old and stuck. The next must wait until the new one is ready,
 *    so a second bad template takes down no more pods than were down already.
 *
 * A StatefulSet without a partition never gets to step 3. So upgrading Coracle deletes no pod.
 */
#include "appservice/internal.h"

enum {
    /* A pod of the last good revision may be unready only for a moment, as when its peer restarts.
     */
    GRACE_SECONDS = 60
};

static const json_t *partition_of(const json_t *workload)
{
    return cor_get(workload, "spec", "updateStrategy", "rollingUpdate", "partition");
}

static bool has_revision(const json_t *pod, const json_t *workload, const char *which)
{
    return cor_is(workload, cor_label(pod, REVISION_HASH_LABEL), "status", which);
}

static json_t *unready_pods_new(const struct asvc *service)
{
    json_auto_t *members = app_members_new(service->view, &kind_pod, cor_key_of(service->object));
    json_t *pods = cor_array_new();
    cor_each (pod, members) {
        if (cor_is_controlled_by(pod, service->workload) && pod_is_live(pod) && !pod_is_ready(pod))
            cor_list_add(pods, pod);
    }
    return pods;
}

static bool may_be_broken(const struct asvc *service)
{
    json_auto_t *unready = unready_pods_new(service);
    return cor_len(unready) > 0 || stateful_set_is_between_revisions(service->workload);
}

json_t *asvc_partition_new(const struct asvc *service)
{
    const json_t *present = partition_of(service->workload);
    if (present || !service->workload)
        return cor_copy(present);
    return may_be_broken(service) && asvc_has_new_template(service) ? cor_int_new(0) : NULL;
}

/* The pod that the controller waits for, if it is old. NULL while any other is coming or going. */
static const json_t *blocking_pod(const struct asvc *service, const json_t *unready)
{
    const json_t *first = NULL;
    int64_t lowest = INT64_MAX;
    cor_each (pod, unready) {
        if (cor_is_deleting(pod) || has_revision(pod, service->workload, "updateRevision"))
            return NULL;
        int64_t ordinal = stateful_set_ordinal(cor_name(pod), service->name);
        if (ordinal < lowest) {
            lowest = ordinal;
            first = pod;
        }
    }
    /* Somebody may have raised the partition, to keep the pods below it as they are. */
    return lowest >= cor_as_int(partition_of(service->workload), 0) ? first : NULL;
}

static int64_t grace_left_seconds(const struct asvc *service, const json_t *pod)
{
    cor_auto_free char *failure = pod_failure_new(pod);
    if (failure || !has_revision(pod, service->workload, "currentRevision"))
        return 0;
    return pod_unready_since(pod) + GRACE_SECONDS - cor_view_now(service->view);
}

void asvc_plan_stuck_pod(const struct asvc *service, struct cor_plan *plan)
{
    const json_t *workload = service->workload;
    if (!partition_of(workload) || !workload_is_observed(workload) ||
        !meta_get_nonempty(workload, "status", "updateRevision"))
        return;

    json_auto_t *unready = unready_pods_new(service);
    const json_t *pod = blocking_pod(service, unready);
    if (!pod)
        return;
    int64_t left = grace_left_seconds(service, pod);
    if (left > 0)
        cor_plan_recheck(plan, (uint64_t)left * 1000);
    else
        cor_plan_delete(plan, pod, COR_BACKGROUND, "it is old, and holds up the rolling update");
}
