/*
 * The health of an object, and the conditions Ready, Reconciling and Stalled that report it.
 *
 * Most controllers need two functions. cor_health_of() judges a child, and cor_plan_set_health()
 * sets the conditions of the primary object.
 */
#ifndef CORACLE_HEALTH_H
#define CORACLE_HEALTH_H

#include <coracle/plan.h>

/* From best to worst. There will be no others. */
enum cor_health_state {
    COR_HEALTH_HEALTHY,     /* it runs what its spec asks for, and is ready */
    COR_HEALTH_PROGRESSING, /* it is on its way, or its status describes an older generation */
    COR_HEALTH_UNKNOWN,     /* it cannot be seen, because the place where it runs is unreachable */
    COR_HEALTH_FAILED,      /* it will not get there without help */
};

/* "Healthy", "Progressing", "Unknown" or "Failed". */
const char *cor_health_state_name(enum cor_health_state state);

struct cor_health {
    enum cor_health_state state;
    int64_t deadline; /* when it fails unless something changes first, as cor_view_now(); or 0 */
    char cause[320];  /* for people; it may be "" */

    COR_RESERVED(2);
};

/* A health with this cause, and no deadline. A cause that is too long is cut, and ends in "...". */
struct cor_health cor_health(enum cor_health_state state, const char *format, ...) COR_PRINTF(2, 3);

/* What is known about a workload besides its own status. Each member may be left zero. */
struct cor_health_evidence {
    const json_t *pods;   /* a list of its pods, or at least of those that are not ready */
    const json_t *events; /* a StatefulSet's, with `reason`, `message` and `lastTimestamp` */
    int64_t now;          /* cor_view_now() */

    /*
     * Since when its owner has waited for it, or 0. A StatefulSet has no deadline of its own. If
     * its pods or Events are not given, the time until it fails is counted from here.
     */
    int64_t waiting_since;

    COR_RESERVED(2);
};

/*
 * Knows Deployments, StatefulSets, DaemonSets, Jobs, PersistentVolumeClaims and Services. Any other
 * kind is judged by its conditions Ready, Reconciling and Stalled, and is healthy without them.
 * NULL stands for an object that does not exist yet, and is Progressing. There is a cause unless it
 * is healthy. Later releases may know more kinds and causes, but will need no other fields.
 */
struct cor_health cor_health_of(const json_t *object, struct cor_health_evidence evidence);

/*
 * The fields that cor_health_of() may read of the object, whatever its kind. Add them to the
 * `fields` of its watch. If one that it reads is missing there, `render` warns and a trial fails.
 */
#define COR_HEALTH_FIELDS                                                                          \
    "metadata.generation", "spec.paused", "spec.podManagementPolicy",                              \
        "spec.progressDeadlineSeconds", "spec.replicas", "spec.template.metadata.labels",          \
        "spec.type", "spec.updateStrategy", "status.availableReplicas",                            \
        "status.conditions.message", "status.conditions.reason", "status.conditions.status",       \
        "status.conditions.type", "status.currentNumberScheduled",                                 \
        "status.desiredNumberScheduled", "status.loadBalancer", "status.numberAvailable",          \
        "status.observedGeneration", "status.phase", "status.readyReplicas", "status.replicas",    \
        "status.updateRevision", "status.updatedNumberScheduled", "status.updatedReplicas"

/* The same for the pods. */
#define COR_HEALTH_POD_FIELDS                                                                      \
    "status.phase", "status.reason", "status.conditions.type", "status.conditions.status",         \
        "status.conditions.reason", "status.conditions.message",                                   \
        "status.conditions.lastTransitionTime", COR_CONTAINER_FIELDS_("status.containerStatuses"), \
        COR_CONTAINER_FIELDS_("status.initContainerStatuses")

/*
 * For `report`: sets `status.observedGeneration` and the conditions Ready, Reconciling and Stalled,
 * which Flux and `kubectl wait` read. Their reason is `reason`, or the name of the state if that is
 * NULL. Their message is the cause. The key is reconciled again at the deadline, if there is one.
 *
 * If a part of the plan has failed, the conditions report that instead, unless `health` is worse. A
 * failure counts as Failed if cor_needs_help() is true of its code, and otherwise as Progressing.
 * The message is then that of cor_view_failures_new(). The reason is the first that cor_blame()
 * gave, or "Failed".
 *
 * The primary's watch must keep "metadata.generation" and "status", as COR_FOR() does.
 */
void cor_plan_set_health(struct cor_plan *plan, struct cor_health health, const char *reason);

/*
 * Whether a failure with this code lasts until somebody acts. That is true of every code but
 * COR_OK, COR_E_UNAVAILABLE and COR_E_THROTTLED.
 */
bool cor_needs_help(enum cor_code failure);

/*
 * Setting the same conditions one by one. This is for an object with many parts, which is both
 * Stalled and Reconciling if some parts have failed while others are on their way. The convention
 * is called kstatus, after the Go package that defines it.
 */

struct cor_kstatus_cause {
    const char *reason;
    const char *message;
};

struct cor_kstatus {
    enum cor_health_state state; /* Ready is True if healthy, Unknown if unknown, else False */
    struct cor_kstatus_cause ready;

    /* Each of these conditions is True if it has a reason, and is removed otherwise. */
    struct cor_kstatus_cause stalled;
    struct cor_kstatus_cause reconciling;

    int64_t generation; /* the conditions' `observedGeneration`; 0 for none */
    int64_t deadline;   /* as in struct cor_health */

    COR_RESERVED(2);
};

/*
 * Unlike cor_plan_set_health(), it ignores failures and leaves `status.observedGeneration` alone.
 */
void cor_plan_set_kstatus(struct cor_plan *plan, struct cor_kstatus kstatus);

/* Some of the facts that cor_health_of() goes by, for a controller that acts on them itself. */

/* Whether `status.observedGeneration` has caught up with the generation, or is absent. */
bool cor_is_observed(const json_t *object);

/*
 * What a Deployment or a StatefulSet itself says is wrong, or NULL. That is the server's reason for
 * refusing its pods, or else that its rollout has passed its deadline. `events` is as in struct
 * cor_health_evidence, and may be NULL. The result is borrowed from the arguments.
 */
const char *cor_workload_failure(const json_t *workload, const json_t *events);

/*
 * Whether the pod runs or may yet run, even if it is terminating. It is false in the phases
 * Succeeded and Failed, and for a pod that is being deleted because its node is lost.
 */
bool cor_pod_is_live(const json_t *pod);

/* Whether it is live, is not being deleted, and has the condition Ready=True. */
bool cor_pod_is_ready(const json_t *pod);

/*
 * For a pod that is not ready: since when, as cor_view_now(). That is its deletion time, or else
 * the last transition of its Ready condition, or else its creation time. 0 if it has none.
 */
int64_t cor_pod_unready_since(const json_t *pod);

/* The status of its first container that is not ready, and has crashed or cannot start; or NULL. */
const json_t *cor_pod_failing_container(const json_t *pod);

/* The rest serves the macros above, and is not for programs. */

#define COR_CONTAINER_FIELDS_(list)                                                                \
    list ".name", list ".image", list ".ready", list ".restartCount",                              \
        list ".state.waiting.reason", list ".state.waiting.message",                               \
        list ".state.running.startedAt", COR_RUN_FIELDS_(list ".state.terminated"),                \
        COR_RUN_FIELDS_(list ".lastState.terminated")

#define COR_RUN_FIELDS_(run) run ".exitCode", run ".reason", run ".startedAt", run ".finishedAt"

#endif
