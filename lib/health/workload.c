#include "health/workload.h"

#include "controller/checked_reads.h"
#include "health/pod.h"

#include <coracle/kinds.h>

#include <inttypes.h>
#include <string.h>

enum {
    DEFAULT_DEADLINE_S = 600 /* a Deployment's, for the kinds that have none */
};

/* What the workload and its Events say is wrong. */

/* What a Deployment says once its rollout has passed its deadline; otherwise NULL. */
static const char *stall_of(const json_t *workload)
{
    const json_t *progress = cor_condition_of(workload, "Progressing");
    bool has_stalled = cor_is(progress, "False", "status") ||
                       cor_is(progress, "ProgressDeadlineExceeded", "reason");
    return has_stalled ? cor_get_str_or(progress, "the rollout has stalled", "message") : NULL;
}

static const char *time_of(const json_t *event)
{
    return cor_get_str_or(event, "", "lastTimestamp");
}

static const json_t *latest(const json_t *events, const char *reason)
{
    const json_t *found = NULL;
    cor_each (event, events) {
        if (cor_is(event, reason, "reason") && strcmp(time_of(event), time_of(found)) >= 0)
            found = event;
    }
    return found;
}

/* A StatefulSet that waits for one pod to get ready does not even try to create the next. */
static bool should_be_creating(const json_t *stateful_set)
{
    int64_t pods = cor_get_int(stateful_set, 0, "status", "replicas");
    return pods < cor_get_int(stateful_set, 1, "spec", "replicas") &&
           cor_get_int(stateful_set, 0, "status", "readyReplicas") >= pods;
}

/* An Event outlives its cause by an hour, so it counts only until a create succeeds. */
static const char *stateful_set_refusal(const json_t *stateful_set, const json_t *events)
{
    static const char preamble_end[] = "failed error: ";
    const json_t *failure = latest(events, "FailedCreate");
    if (!failure || !should_be_creating(stateful_set) ||
        strcmp(time_of(latest(events, "SuccessfulCreate")), time_of(failure)) > 0)
        return NULL;

    const char *message = cor_get_str_or(failure, "cannot create pods", "message");
    const char *cause = strstr(message, preamble_end);
    return cause ? cause + strlen(preamble_end) : message;
}

/* The server's reason for refusing the workload's pods, or NULL. */
static const char *refusal_of(const json_t *workload, const json_t *events)
{
    const json_t *failure = cor_condition_of(workload, "ReplicaFailure");
    if (cor_is(failure, "True", "status"))
        return cor_get_str_or(failure, "cannot create or delete pods", "message");
    return stateful_set_refusal(workload, events);
}

const char *cor_workload_failure(const json_t *workload, const json_t *events)
{
    return refusal_of(workload, events) ?: stall_of(workload);
}

/* What its pods show. */

static bool has_present_template(const json_t *pod, const json_t *workload)
{
    cor_each_member (key, value, cor_labels(cor_get(workload, "spec", "template"))) {
        if (!cor_is(value, cor_label(pod, key)))
            return false;
    }
    const char *revision = cor_get_str(workload, "status", "updateRevision");
    const char *its_revision = cor_label(pod, "controller-revision-hash");
    return !revision || !its_revision || cor_str_equal(revision, its_revision);
}

/*
 * A pod that is terminating or has an earlier template is on its way out, and is no trouble. Only
 * a StatefulSet waits for such pods: for a name to be free, and for each pod in order to be ready.
 */
static bool blocks_rollout(const json_t *pod, const json_t *workload)
{
    bool is_stateful = cor_is_kind(workload, &cor_kind_stateful_set);
    if (cor_pod_is_ready(pod) || cor_pod_has_ended(pod))
        return false;
    if (cor_is_deleting(pod))
        return is_stateful;
    return has_present_template(pod, workload) ||
           (is_stateful && !cor_is(workload, "Parallel", "spec", "podManagementPolicy"));
}

/*
 * A template can change while its labels stay, as when a pool's patch is mended. Then only the
 * ReplicaSet shows that a pod is old, and only a message of the Deployment names the new one:
 *
 *     ReplicaSet "web-7d4b9" is progressing.
 *
 * When the user goes back to an earlier template, the message is stale until a pod comes or goes.
 * So it is believed only during a rollout.
 */
static bool is_of_old_replica_set(const json_t *pod, const json_t *workload)
{
    const char *replica_set = cor_get_str(cor_controller_of(pod), "name");
    const json_t *status = cor_get(workload, "status");
    if (!replica_set ||
        cor_get_int(status, 0, "updatedReplicas") >= cor_get_int(status, 0, "replicas"))
        return false;
    const char *message = cor_get_str_or(cor_condition_of(workload, "Progressing"), "", "message");
    cor_auto_free char *quoted = cor_format("\"%s\"", replica_set);
    return strchr(message, '"') && !strstr(message, quoted);
}

/* Turns Progressing into Failed once it has lasted from `since` for the workload's deadline. */
static struct cor_health with_deadline(struct cor_health health, int64_t since,
                                       const json_t *workload, int64_t now)
{
    int32_t deadline_s =
        (int32_t)cor_get_int(workload, DEFAULT_DEADLINE_S, "spec", "progressDeadlineSeconds");
    if (health.state != COR_HEALTH_PROGRESSING || since == 0)
        return health;
    if (now < since + deadline_s)
        health.deadline = since + deadline_s;
    else
        health.state = COR_HEALTH_FAILED;
    return health;
}

/* Its cause is "" for a pod that is merely starting. */
static struct cor_health pod_health(const json_t *pod, const json_t *workload, int64_t now)
{
    struct cor_health health =
        with_deadline(cor_unready_pod_health(pod), cor_pod_unready_since(pod), workload, now);
    if (health.state != COR_HEALTH_FAILED)
        return health;
    if (!*health.cause)
        health = cor_health(COR_HEALTH_FAILED, "pod \"%s\" does not get ready", cor_name(pod));
    if (!cor_is_deleting(pod) && !has_present_template(pod, workload))
        return cor_health(COR_HEALTH_FAILED,
                          "pod \"%s\" of an earlier version blocks the rollout until you delete "
                          "it: %s",
                          cor_name(pod), health.cause);
    return health;
}

/*
 * The health of the first pod that has failed. If none has, it has the first cause and the nearest
 * deadline among the pods that block the rollout. It is healthy if no pod does.
 */
static struct cor_health worst_pod(const json_t *workload, struct cor_health_evidence evidence)
{
    struct cor_health worst = {.state = COR_HEALTH_HEALTHY};
    int64_t deadline = 0;
    cor_each (pod, evidence.pods) {
        if (!blocks_rollout(pod, workload) || is_of_old_replica_set(pod, workload))
            continue;
        struct cor_health health = pod_health(pod, workload, evidence.now);
        if (health.state == COR_HEALTH_FAILED)
            return health;
        if (!*worst.cause)
            worst = health;
        if (health.deadline && (!deadline || health.deadline < deadline))
            deadline = health.deadline;
    }
    worst.deadline = deadline;
    return worst;
}

/* Its counts of pods, and the verdict. */

struct counts {
    int64_t wanted;
    int64_t exempt; /* of those, by a StatefulSet's partition, from being updated */
    int64_t existing;
    int64_t updated;
    int64_t available;
};

static struct counts counts_of(const json_t *workload)
{
    const json_t *status = cor_get(workload, "status");
    if (cor_is_kind(workload, &cor_kind_daemon_set))
        return (struct counts){
            .wanted = cor_get_int(status, 0, "desiredNumberScheduled"),
            .existing = cor_get_int(status, 0, "currentNumberScheduled"),
            .updated = cor_get_int(status, 0, "updatedNumberScheduled"),
            .available = cor_get_int(status, 0, "numberAvailable"),
        };
    return (struct counts){
        .wanted = (int32_t)cor_get_int(workload, 1, "spec", "replicas"),
        .exempt = (int32_t)cor_get_int(workload, 0, "spec", "updateStrategy", "rollingUpdate",
                                       "partition"),
        .existing = cor_get_int(status, 0, "replicas"),
        .updated = cor_get_int(status, 0, "updatedReplicas"),
        .available = cor_get_int(status, 0, "availableReplicas"),
    };
}

static bool lacks_updates(struct counts pods)
{
    return pods.updated < pods.wanted - pods.exempt;
}

static bool is_complete(struct counts pods)
{
    return !lacks_updates(pods) && pods.available >= pods.wanted && pods.existing <= pods.wanted;
}

static struct cor_health progress(const json_t *workload, struct counts pods)
{
    if (pods.available < pods.wanted)
        return cor_health(COR_HEALTH_PROGRESSING, "%" PRId64 " of %" PRId64 " pods available",
                          pods.available, pods.wanted);
    if (cor_get_bool(workload, false, "spec", "paused"))
        return cor_health(COR_HEALTH_PROGRESSING, "its rollout is paused");
    if (lacks_updates(pods) && cor_is(workload, "OnDelete", "spec", "updateStrategy", "type"))
        return cor_health(COR_HEALTH_PROGRESSING, "it waits for you to delete its old pods");
    return cor_health(COR_HEALTH_PROGRESSING, "old pods are being replaced");
}

/*
 * After the user goes back from a stalled rollout, the Deployment goes on saying that it has
 * stalled until the broken pods have gone. They are then the only ones that are not ready.
 */
static bool is_rolling_back(const json_t *workload, const json_t *pods)
{
    bool has_broken_pod = false;
    cor_each (pod, pods) {
        if (blocks_rollout(pod, workload))
            return false;
        has_broken_pod |=
            cor_pod_is_live(pod) && !cor_pod_is_ready(pod) && !has_present_template(pod, workload);
    }
    return has_broken_pod;
}

/* A StatefulSet has no deadline. Without its pods and Events, only its owner knows the time. */
static bool is_timed_by_owner(const json_t *workload, struct counts pods,
                              struct cor_health_evidence evidence)
{
    return cor_is_kind(workload, &cor_kind_stateful_set) && pods.available < pods.wanted &&
           (!evidence.pods || !evidence.events);
}

struct cor_health cor_workload_health(const json_t *workload, struct cor_health_evidence evidence)
{
    struct counts pods = counts_of(workload);
    if (cor_get_int(workload, 0, "status", "observedGeneration") < cor_generation(workload))
        return cor_health(COR_HEALTH_PROGRESSING, COR_NOT_OBSERVED);
    if (is_complete(pods))
        return (struct cor_health){.state = COR_HEALTH_HEALTHY};

    const char *refusal = refusal_of(workload, evidence.events);
    if (refusal)
        return cor_health(COR_HEALTH_FAILED, "%s", refusal);

    struct cor_health pod = worst_pod(workload, evidence);
    if (pod.state == COR_HEALTH_FAILED)
        return pod;

    const char *stall = stall_of(workload);
    if (stall && !is_rolling_back(workload, evidence.pods))
        return cor_health(COR_HEALTH_FAILED, "%s", *pod.cause ? pod.cause : stall);

    struct cor_health health = *pod.cause ? pod : progress(workload, pods);
    health.deadline = pod.deadline;
    if (!health.deadline && is_timed_by_owner(workload, pods, evidence))
        return with_deadline(health, evidence.waiting_since, workload, evidence.now);
    return health;
}
