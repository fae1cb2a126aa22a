/* How an object is doing: one answer, for every controller and command. */
#ifndef CONTROLLERS_SHARED_HEALTH_H
#define CONTROLLERS_SHARED_HEALTH_H

#include "shared/pod.h"
#include "shared/workload.h"

/* From best to worst. */
enum health_state {
    HEALTH_HEALTHY,     /* it runs what its spec asks for, and is ready */
    HEALTH_PROGRESSING, /* it is on its way, or its status describes an older generation */
    HEALTH_UNKNOWN,     /* we cannot see it, because the place where it runs is unreachable */
    HEALTH_FAILED,      /* it will not get there without help */
    HEALTH_STATE_COUNT,
};

/* "Healthy", "Progressing", "Unknown" or "Failed". */
const char *health_state_name(enum health_state state);

enum {
    HEALTH_CAUSE_SIZE = 320,
    HEALTH_DEADLINE_S = 600, /* a Deployment's default, for the kinds that have none */
};

struct health {
    enum health_state state;
    int64_t deadline;              /* when it fails unless something changes first; or 0 */
    char cause[HEALTH_CAUSE_SIZE]; /* "" if it is healthy; a longer text is cut and ends in "..." */
};

struct health health_make(enum health_state state, const char *format, ...) COR_PRINTF(2, 3);

/* What is known about a workload besides its own status. All zero is nothing. */
struct health_evidence {
    const json_t *pods;   /* a list of its pods, or at least of those that are not ready */
    const json_t *events; /* as from workload_events() */
    int64_t now;

    /*
     * Since when its owner has waited for it, or 0. This dates the trouble of a StatefulSet whose
     * pods or Events cannot be seen: see kstatus_waiting_since().
     */
    int64_t waiting_since;
};

/*
 * Knows Deployments, StatefulSets, DaemonSets, Jobs, claims, Services and AppServices. Any other
 * kind is judged by its conditions Ready, Reconciling and Stalled, and is healthy without them.
 */
struct health health_of(const json_t *object, struct health_evidence evidence);

/* Whether its status is about its present generation, or names none. */
bool health_is_observed(const json_t *object);

/* Whether health_of() could find fault with an object like this. If not, it is enough to exist. */
bool health_needs_status(const json_t *object);

/* Whether a failed write or step stays failed until somebody helps, unlike one in an outage. */
bool health_needs_help(enum cor_code failure);

/* What a watch must keep for health_of(). */
#define HEALTH_WORKLOAD_FIELDS                                                                     \
    WORKLOAD_REFUSAL_FIELDS, "metadata.generation", "spec.paused", "spec.podManagementPolicy",     \
        "spec.progressDeadlineSeconds", "spec.template.metadata.labels", "spec.updateStrategy",    \
        "status.observedGeneration", "status.updatedReplicas", "status.availableReplicas",         \
        "status.updateRevision", "status.conditions.reason"

#define HEALTH_RUN_FIELDS(run) run ".reason", run ".startedAt", run ".finishedAt"

#define HEALTH_CONTAINER_FIELDS(list)                                                              \
    list ".image", list ".state.waiting.message", list ".state.running.startedAt",                 \
        HEALTH_RUN_FIELDS(list ".state.terminated"),                                               \
        HEALTH_RUN_FIELDS(list ".lastState.terminated")

#define HEALTH_POD_FIELDS                                                                          \
    POD_STATE_FIELDS, "status.conditions.message", "status.conditions.lastTransitionTime",         \
        HEALTH_CONTAINER_FIELDS("status.containerStatuses"),                                       \
        HEALTH_CONTAINER_FIELDS("status.initContainerStatuses")

#endif
