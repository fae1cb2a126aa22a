/* How a pod is doing. */
#ifndef COR_API_CORE_POD_H
#define COR_API_CORE_POD_H

#include "core/core.h"

#define COR_CONTAINER_STATE_FIELDS(list)                                                           \
    list ".name", list ".ready", list ".restartCount", list ".state.waiting.reason",               \
        list ".state.terminated.exitCode", list ".lastState.terminated.exitCode"

/* What a watch must keep for the functions here. */
#define COR_POD_STATE_FIELDS                                                                       \
    "status.phase", "status.reason", "status.conditions.type", "status.conditions.status",         \
        "status.conditions.reason", COR_CONTAINER_STATE_FIELDS("status.containerStatuses"),        \
        COR_CONTAINER_STATE_FIELDS("status.initContainerStatuses"),                                \
        "status.initContainerStatuses.state.running"

/* "" if it has none yet. */
const char *cor_pod_phase(const json_t *pod);

/* Whether its phase is Succeeded or Failed. */
bool cor_pod_has_ended(const json_t *pod);

/* Live: it has neither ended nor been given up with a lost node. It may be terminating. */
bool cor_pod_is_live(const json_t *pod);

/* Active: live, and not being deleted. */
bool cor_pod_is_active(const json_t *pod);

/* Ready: active, with the condition Ready=True. */
bool cor_pod_is_ready(const json_t *pod);

/* Of all its containers, init containers included. */
int64_t cor_pod_restarts(const json_t *pod);

bool cor_pod_runs_init_container(const json_t *pod, const char *name_prefix);

bool cor_pod_is_unschedulable(const json_t *pod);

/* The status of its first container that is not ready, and has crashed or cannot start; or NULL. */
const json_t *cor_pod_failing_container(const json_t *pod);

/* These take a container's status. The code is that of its last run; 0 if none has failed. */
int64_t cor_container_exit_code(const json_t *container);
const char *cor_container_wait_reason(const json_t *container); /* "" unless it waits */

/*
 * Why an active pod that is not ready will not become so by waiting, as in "container 'web' exited
 * with code 1". Owned; NULL if the pod is not failing.
 */
char *cor_pod_failure_new(const json_t *pod);

#endif
