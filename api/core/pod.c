#include "core/pod.h"

#include "meta/objects.h"

#include <string.h>

static const char *const *const status_lists =
    COR_STRINGS("initContainerStatuses", "containerStatuses");

static const char *const *const stuck_reasons = COR_STRINGS(
    "CrashLoopBackOff", "ImagePullBackOff", "ErrImagePull", "InvalidImageName", "ErrImageNeverPull",
    "CreateContainerConfigError", "CreateContainerError", "RunContainerError");

const char *cor_pod_phase(const json_t *pod)
{
    return cor_get_str_or(pod, "", "status", "phase");
}

bool cor_pod_has_ended(const json_t *pod)
{
    return cor_is_among(cor_pod_phase(pod), COR_STRINGS("Succeeded", "Failed"));
}

bool cor_pod_is_live(const json_t *pod)
{
    bool is_lost = cor_is_deleting(pod) && cor_is(pod, "NodeLost", "status", "reason");
    return !cor_pod_has_ended(pod) && !is_lost;
}

bool cor_pod_is_active(const json_t *pod)
{
    return cor_pod_is_live(pod) && !cor_is_deleting(pod);
}

bool cor_pod_is_ready(const json_t *pod)
{
    return cor_pod_is_active(pod) && cor_condition_is(pod, "Ready", "True");
}

int64_t cor_pod_restarts(const json_t *pod)
{
    int64_t restarts = 0;
    for (const char *const *list = status_lists; *list; list++) {
        cor_each (container, cor_get(pod, "status", *list)) {
            int64_t count = cor_get_int(container, 0, "restartCount");
            restarts += count > 0 && count <= INT32_MAX ? count : 0;
        }
    }
    return restarts;
}

bool cor_pod_runs_init_container(const json_t *pod, const char *name_prefix)
{
    cor_each (container, cor_get(pod, "status", "initContainerStatuses")) {
        const char *name = cor_get_str_or(container, "", "name");
        if (cor_has(container, "state", "running") &&
            strncmp(name, name_prefix, strlen(name_prefix)) == 0)
            return true;
    }
    return false;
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
    for (const char *const *list = status_lists; *list; list++) {
        cor_each (container, cor_get(pod, "status", *list)) {
            if (is_failing(container))
                return container;
        }
    }
    return NULL;
}

bool cor_pod_is_unschedulable(const json_t *pod)
{
    const json_t *scheduled = cor_condition_of(pod, "PodScheduled");
    return cor_is(scheduled, "False", "status") && cor_is(scheduled, "Unschedulable", "reason");
}

char *cor_pod_failure_new(const json_t *pod)
{
    if (!cor_pod_is_active(pod) || cor_pod_is_ready(pod))
        return NULL;
    if (cor_pod_is_unschedulable(pod))
        return cor_str_copy("Unschedulable");

    const json_t *container = cor_pod_failing_container(pod);
    if (!container)
        return NULL;
    const char *name = cor_get_str_or(container, "", "name");
    long long code = cor_container_exit_code(container);
    return code ? cor_format("container '%s' exited with code %lld", name, code)
                : cor_format("container '%s' is in %s", name, cor_container_wait_reason(container));
}
