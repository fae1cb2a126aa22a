/*
 * Replacing the pod that a StatefulSet's rolling update is stuck on.
 *
 * A StatefulSet replaces a pod only while all its pods are ready. So once a bad template has broken
 * one, correcting the template has no effect until somebody deletes that pod. We do so in steps:
 *
 * 1. When we write a new template to a broken StatefulSet, we also give it a partition of 0.
 *    Without any, its controller may create a deleted pod again from the old template.
 * 2. We wait until the controller has observed that write.
 * 3. We delete the pod that the controller waits for, if it is old. The next must wait until its
 *    successor is ready, so a second bad template costs no more than that one pod.
 *
 * Release 0.1 set no partition, so an upgrade of Coracle alone does not get to step 3.
 */
#include "appservice/internal.h"

#include <inttypes.h>

enum {
    GRACE_SECONDS = 60 /* for a pod that runs, and may yet get ready */
};

static const json_t *partition_of(const json_t *workload)
{
    return cor_get(workload, "spec", "updateStrategy", "rollingUpdate", "partition");
}

static json_t *live_pods_new(const struct asvc *service)
{
    json_auto_t *members =
        app_members_new(service->view, &cor_kind_pod, cor_key_of(service->object));
    json_t *pods = cor_array_new();
    cor_each (pod, members) {
        if (cor_is_controlled_by(pod, service->workload) && cor_pod_is_live(pod))
            cor_list_add(pods, pod);
    }
    return pods;
}

static bool may_be_broken(const struct asvc *service)
{
    json_auto_t *pods = live_pods_new(service);
    cor_each (pod, pods) {
        if (!cor_pod_is_ready(pod))
            return true;
    }
    return stateful_set_is_between_revisions(service->workload);
}

json_t *asvc_partition_new(const struct asvc *service)
{
    const json_t *present = partition_of(service->workload);
    if (present || !service->workload)
        return cor_copy(present);
    return may_be_broken(service) && asvc_has_new_template(service) ? cor_int_new(0) : NULL;
}

/* Whether a pod is terminating, or has the new template and is not ready. */
static bool is_replacing_a_pod(const json_t *workload, const json_t *pods)
{
    cor_each (pod, pods) {
        bool is_new =
            cor_is(workload, cor_label(pod, REVISION_HASH_LABEL), "status", "updateRevision");
        if (cor_is_deleting(pod) || (is_new && !cor_pod_is_ready(pod)))
            return true;
    }
    return false;
}

/* The controller goes through the ordinals, and stops at a pod that is missing or not ready. */
static const json_t *awaited_pod(const struct asvc *service)
{
    for (int64_t ordinal = 0;; ordinal++) {
        cor_auto_free char *name = cor_format("%s-%" PRId64, service->name, ordinal);
        const json_t *pod = cor_view_child(service->view, &cor_kind_pod, service->workload, name);
        if (cor_pod_is_ready(pod))
            continue;
        /* Somebody may have raised the partition, to keep the pods below it as they are. */
        bool may_be_replaced = ordinal >= cor_as_int(partition_of(service->workload), 0);
        return pod && cor_pod_is_live(pod) && may_be_replaced ? pod : NULL;
    }
}

static int64_t grace_left_seconds(const struct asvc *service, const json_t *pod)
{
    const json_t *failing = cor_pod_failing_container(pod);
    if (pod_is_unschedulable(pod) || (failing && !cor_has(failing, "state", "running")))
        return 0;
    return cor_pod_unready_since(pod) + GRACE_SECONDS - cor_view_now(service->view);
}

void asvc_plan_stuck_pod(const struct asvc *service, struct cor_plan *plan)
{
    const json_t *workload = service->workload;
    if (!partition_of(workload) || !workload_is_observed(workload) ||
        !meta_get_nonempty(workload, "status", "updateRevision"))
        return;

    json_auto_t *pods = live_pods_new(service);
    const json_t *pod = is_replacing_a_pod(workload, pods) ? NULL : awaited_pod(service);
    if (!pod)
        return;
    int64_t left = grace_left_seconds(service, pod);
    if (left > 0)
        cor_plan_recheck(plan, (uint64_t)left * 1000);
    else
        cor_plan_delete(plan, pod, COR_BACKGROUND, "it is old, and holds up the rolling update");
}
