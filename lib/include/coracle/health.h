/* How an object is doing, and the conditions by which a controller tells others. */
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

/* A cause that is too long is cut, and ends in "...". */
struct cor_health cor_health_make(enum cor_health_state state, const char *format, ...)
    COR_PRINTF(2, 3);

/* What is known about a workload besides its own status. All zero is nothing. */
struct cor_health_evidence {
    const json_t *pods;   /* a list of its pods, or at least of those that are not ready */
    const json_t *events; /* a StatefulSet's, with `reason`, `message` and `lastTimestamp` */
    int64_t now;          /* cor_view_now() */

    /*
     * Since when its owner has waited for it, or 0. This dates the trouble of a StatefulSet whose
     * pods or Events cannot be seen.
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
 * All that it may read of the object, whatever its kind. If it reads a field that the watch does
 * not keep, `render` warns and a trial fails, as for the controller's own reads.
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
 * which Flux and `kubectl wait` read. They get `reason`, or the state's name for NULL, and the
 * cause as their message. The key is reconciled again at the deadline, if there is one.
 *
 * The plan's failed outcomes count as Failed if one of them cor_needs_help(), and else as
 * Progressing. Unless `health` is worse than that, they take its place: the message is then
 * cor_view_failures_new(), and the reason is the first that cor_blame() gave, or "Failed".
 *
 * The primary's watch must keep "metadata.generation" and "status", as COR_FOR() does.
 */
void cor_plan_set_health(struct cor_plan *plan, struct cor_health health, const char *reason);

/* Whether a failure lasts until somebody helps, unlike one in an outage. False for COR_OK. */
bool cor_needs_help(enum cor_code failure);

/*
 * The same conditions one by one, for an object with many parts, some of which may have failed
 * while others are on their way. The convention is called kstatus, after a Go package.
 */

struct cor_kstatus_cause {
    const char *reason;
    const char *message;
};

struct cor_kstatus {
    enum cor_health_state state;          /* Ready is True, Unknown, or else False */
    struct cor_kstatus_cause ready;       /* why Ready is so */
    struct cor_kstatus_cause stalled;     /* True; with no reason, it is removed */
    struct cor_kstatus_cause reconciling; /* likewise */
    int64_t generation;                   /* the conditions' `observedGeneration`; 0 for none */
    int64_t deadline;                     /* as in struct cor_health */

    COR_RESERVED(2);
};

/* It looks at no outcome, and leaves `status.observedGeneration` to the caller. */
void cor_plan_set_kstatus(struct cor_plan *plan, struct cor_kstatus kstatus);

/* Some of the facts that cor_health_of() goes by, for a controller that acts on them itself. */

/* Whether its status is about its present generation, or names none. */
bool cor_is_observed(const json_t *object);

/* The server's reason for refusing a workload's pods, or NULL. `events` may be NULL. */
const char *cor_workload_refusal(const json_t *workload, const json_t *events);

/* What a Deployment says once its rollout has passed its deadline; otherwise NULL. */
const char *cor_workload_stall(const json_t *workload);

/* Whether it has neither ended nor been given up with a lost node. It may be terminating. */
bool cor_pod_is_live(const json_t *pod);

/* Whether it is live, is not being deleted, and has the condition Ready=True. */
bool cor_pod_is_ready(const json_t *pod);

/* When it stopped being ready, or began to exist; 0 if it does not say. */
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
