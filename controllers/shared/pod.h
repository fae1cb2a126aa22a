/* How a pod is doing, beyond what coracle/health.h says, and what it holds of its node. */
#ifndef CONTROLLERS_SHARED_POD_H
#define CONTROLLERS_SHARED_POD_H

#include "builtin/kinds.h"

#include <coracle/health.h>

#define CONTAINER_STATE_FIELDS(list)                                                               \
    list ".name", list ".ready", list ".restartCount", list ".state.waiting.reason",               \
        list ".state.terminated.exitCode", list ".lastState.terminated.exitCode"

/* What a watch must keep for the functions here. */
#define POD_STATE_FIELDS                                                                           \
    "status.phase", "status.reason", "status.conditions.type", "status.conditions.status",         \
        "status.conditions.reason", CONTAINER_STATE_FIELDS("status.containerStatuses"),            \
        CONTAINER_STATE_FIELDS("status.initContainerStatuses"),                                    \
        "status.initContainerStatuses.state.running"

/* "" if it has none yet. */
const char *pod_phase(const json_t *pod);

/* Whether its phase is Succeeded or Failed. */
bool pod_has_ended(const json_t *pod);

/* Whether it is cor_pod_is_live(), and not being deleted. */
bool pod_is_active(const json_t *pod);

/* Of all its containers, init containers included. */
int64_t pod_restarts(const json_t *pod);

bool pod_runs_init_container(const json_t *pod, const char *name_prefix);

bool pod_is_unschedulable(const json_t *pod);

/*
 * Why an active pod that is not ready will not become so by waiting, as in "container 'web' exited
 * with code 1". Owned; NULL if the pod is not failing.
 */
char *pod_failure_new(const json_t *pod);

/* The CPU and memory that pods hold on their nodes, counted as the scheduler counts them. */

#define RESOURCE_FIELDS(holder)                                                                    \
    holder ".resources.requests.cpu", holder ".resources.requests.memory",                         \
        holder ".resources.limits.cpu", holder ".resources.limits.memory"

/* What a watch must keep for the functions here. */
#define POD_RESOURCE_FIELDS                                                                        \
    RESOURCE_FIELDS("spec"), RESOURCE_FIELDS("spec.containers"),                                   \
        RESOURCE_FIELDS("spec.initContainers"), "spec.initContainers.restartPolicy",               \
        "spec.overhead"

/* Never negative. Values are rounded up, and sums stop at INT64_MAX. */
struct resources {
    int64_t cpu_request_millis;
    int64_t cpu_limit_millis;
    int64_t memory_request_bytes;
    int64_t memory_limit_bytes;
};

/* A quantity that is missing, malformed or negative counts as 0. */
struct resources pod_resources(const json_t *pod);

/* If true, pod_resources() is the same for both. This is much quicker than calling it. */
bool pod_resources_are_alike(const json_t *a, const json_t *b);

void resources_add(struct resources *total, struct resources more);

#endif
