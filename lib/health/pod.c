#include "health/pod.h"

#include "controller/checked_reads.h"

#include <coracle/timestamp.h>

#include <inttypes.h>

enum {
    CRASH_LOOP_RESTARTS = 2, /* one crash at the start is common, and often mends itself */
    LONG_RUN_S = 600,        /* after a run this long, the kubelet too forgets earlier crashes */
};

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

/* 0 if `text` is no timestamp. */
static int64_t seconds_of(const char *text)
{
    int64_t seconds = 0;
    cor_timestamp_parse(text, &seconds);
    return seconds;
}

int64_t cor_pod_unready_since(const json_t *pod)
{
    return seconds_of(cor_get_str(pod, "metadata", "deletionTimestamp")
                          ?: cor_get_str(cor_condition_of(pod, "Ready"), "lastTransitionTime")
                          ?: cor_get_str(pod, "metadata", "creationTimestamp"));
}

int64_t cor_container_exit_code(const json_t *container)
{
    return cor_get_int(container, 0, "state", "terminated", "exitCode")
               ?: cor_get_int(container, 0, "lastState", "terminated", "exitCode");
}

static const char *wait_reason(const json_t *container)
{
    return cor_get_str_or(container, "", "state", "waiting", "reason");
}

static bool is_failing(const json_t *container)
{
    return !cor_get_bool(container, false, "ready") &&
           (cor_container_exit_code(container) ||
            cor_is_among(wait_reason(container), stuck_reasons));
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

/* Why a pod is not ready. */

static const json_t *last_run(const json_t *container)
{
    return cor_get(container, "state", "terminated")
               ?: cor_get(container, "lastState", "terminated");
}

static bool was_long(const json_t *run)
{
    int64_t start, end;
    return cor_timestamp_parse(cor_get_str(run, "startedAt"), &start) &&
           cor_timestamp_parse(cor_get_str(run, "finishedAt"), &end) && end - start >= LONG_RUN_S;
}

/* The kubelet gives these reasons when it finds a container gone, as after its node's reboot. */
static bool was_lost(const json_t *run)
{
    return cor_is_among(cor_get_str(run, "reason"),
                        COR_STRINGS("Unknown", "ContainerStatusUnknown"));
}

/* The count of restarts is for the pod's whole life, so by itself it does not show a loop. */
static bool is_crash_looping(const json_t *container)
{
    if (cor_str_equal(wait_reason(container), "CrashLoopBackOff"))
        return true;
    return cor_get_int(container, 0, "restartCount") >= CRASH_LOOP_RESTARTS &&
           !was_long(last_run(container)) && !was_lost(last_run(container));
}

/*
 * A crash loop goes round several states. They all get the same words, or each step would cost a
 * write of the owner's status.
 */
struct cor_health cor_container_health(const json_t *container)
{
    const char *name = cor_get_str_or(container, "", "name");
    const char *reason = wait_reason(container);
    int64_t code = cor_container_exit_code(container);

    if (cor_is_among(reason, COR_STRINGS("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull",
                                         "InvalidImageName")))
        return cor_health(COR_HEALTH_FAILED, "cannot pull image \"%s\"",
                          cor_get_str_or(container, "", "image"));
    if (cor_is_among(reason, COR_STRINGS("CreateContainerConfigError", "CreateContainerError")))
        return cor_health(COR_HEALTH_FAILED, "cannot create container \"%s\": %s", name,
                          cor_get_str_or(container, reason, "state", "waiting", "message"));
    if (!is_crash_looping(container))
        return cor_health(COR_HEALTH_PROGRESSING, "container \"%s\" has crashed", name);
    if (cor_is(last_run(container), "OOMKilled", "reason"))
        return cor_health(COR_HEALTH_FAILED, "container \"%s\" keeps running out of memory", name);
    return cor_health(COR_HEALTH_FAILED, "container \"%s\" keeps crashing with exit code %" PRId64,
                      name, code);
}

/* If it was already running when the pod stopped being ready, an earlier crash is not the cause. */
static bool has_run_throughout(const json_t *container, const json_t *pod)
{
    int64_t start = seconds_of(cor_get_str(container, "state", "running", "startedAt"));
    return start != 0 && start < cor_pod_unready_since(pod);
}

struct cor_health cor_unready_pod_health(const json_t *pod)
{
    const json_t *container = cor_pod_failing_container(pod);
    if (cor_is_deleting(pod))
        return cor_health(COR_HEALTH_PROGRESSING, "pod \"%s\" is terminating", cor_name(pod));
    if (container && !has_run_throughout(container, pod))
        return cor_container_health(container);

    const json_t *scheduled = cor_condition_of(pod, "PodScheduled");
    if (cor_is(scheduled, "False", "status") && cor_is(scheduled, "Unschedulable", "reason"))
        return cor_health(COR_HEALTH_PROGRESSING, "cannot schedule a pod: %s",
                          cor_get_str_or(scheduled, "no node fits", "message"));
    return (struct cor_health){.state = COR_HEALTH_PROGRESSING};
}
