#include "health/pod.h"

#include "controller/checked_reads.h"

#include <coracle/timestamp.h>

static const char *const *const stuck_reasons = COR_STRINGS(
    "CrashLoopBackOff", "ImagePullBackOff", "ErrImagePull", "InvalidImageName", "ErrImageNeverPull",
    "CreateContainerConfigError", "CreateContainerError", "RunContainerError");

bool cor_pod_has_ended(const json_t *pod)
{
    return cor_is_among(cor_get_str(pod, "status", "phase"), COR_STRINGS("Succeeded", "Failed"));
}

bool cor_pod_is_live(const json_t *pod)
{
    bool is_lost = cor_is_deleting(pod) && cor_is(pod, "NodeLost", "status", "reason");
    return !cor_pod_has_ended(pod) && !is_lost;
}

bool cor_pod_is_ready(const json_t *pod)
{
    return cor_pod_is_live(pod) && !cor_is_deleting(pod) &&
           cor_is(cor_condition_of(pod, "Ready"), "True", "status");
}

int64_t cor_pod_unready_since(const json_t *pod)
{
    int64_t seconds = 0;
    cor_timestamp_parse(cor_get_str(pod, "metadata", "deletionTimestamp")
                            ?: cor_get_str(cor_condition_of(pod, "Ready"), "lastTransitionTime")
                            ?: cor_get_str(pod, "metadata", "creationTimestamp"),
                        &seconds);
    return seconds;
}

int64_t cor_container_exit_code(const json_t *container)
{
    return cor_get_int(container, 0, "state", "terminated", "exitCode")
               ?: cor_get_int(container, 0, "lastState", "terminated", "exitCode");
}

const char *cor_container_wait_reason(const json_t *container)
{
    return cor_get_str_or(container, "", "state", "waiting", "reason");
}

static bool is_failing(const json_t *container)
{
    return !cor_get_bool(container, false, "ready") &&
           (cor_container_exit_code(container) ||
            cor_is_among(cor_container_wait_reason(container), stuck_reasons));
}

const json_t *cor_pod_failing_container(const json_t *pod)
{
    for (const char *const *list = COR_STRINGS("initContainerStatuses", "containerStatuses"); *list;
         list++) {
        cor_each (container, cor_get(pod, "status", *list)) {
            if (is_failing(container))
                return container;
        }
    }
    return NULL;
}
