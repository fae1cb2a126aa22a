#include <coracle/health.h>

#include "controller/checked_reads.h"
#include "controller/field_check.h"
#include "health/pod.h"

#include <coracle/kinds.h>
#include <coracle/timestamp.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    CRASH_LOOP_RESTARTS = 2,  /* one crash at the start is common, and often mends itself */
    LONG_RUN_S = 600,         /* after a run this long, the kubelet too forgets earlier crashes */
    DEFAULT_DEADLINE_S = 600, /* a Deployment's, for the kinds that have none */
};

#define NOT_OBSERVED "its controller has not seen the latest change yet"

const char *cor_health_state_name(enum cor_health_state state)
{
    static const char *const names[] = {
        [COR_HEALTH_HEALTHY] = "Healthy",
        [COR_HEALTH_PROGRESSING] = "Progressing",
        [COR_HEALTH_UNKNOWN] = "Unknown",
        [COR_HEALTH_FAILED] = "Failed",
    };
    return names[state];
}

static void end_with_dots(struct cor_health *health)
{
    char *end = health->cause + sizeof health->cause - sizeof "...";
    while (end > health->cause && ((unsigned char)*end & 0xc0) == 0x80)
        end--; /* back to the start of a UTF-8 character */
    memcpy(end, "...", sizeof "...");
}

struct cor_health cor_health_make(enum cor_health_state state, const char *format, ...)
{
    struct cor_health health = {.state = state};
    va_list args;
    va_start(args, format);
    if (vsnprintf(health.cause, sizeof health.cause, format, args) >= (int)sizeof health.cause)
        end_with_dots(&health);
    va_end(args);
    return health;
}

/* Containers and pods. */

/* 0 if `text` is no timestamp. */
static int64_t seconds_of(const char *text)
{
    int64_t seconds = 0;
    cor_timestamp_parse(text, &seconds);
    return seconds;
}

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
    if (cor_str_equal(cor_container_wait_reason(container), "CrashLoopBackOff"))
        return true;
    return cor_get_int(container, 0, "restartCount") >= CRASH_LOOP_RESTARTS &&
           !was_long(last_run(container)) && !was_lost(last_run(container));
}

/*
 * `container` is from cor_pod_failing_container(). A crash loop goes round several states. They all
 * get the same words, or each step would cost a write of the owner's status.
 */
static struct cor_health health_of_container(const json_t *container)
{
    const char *name = cor_get_str_or(container, "", "name");
    const char *reason = cor_container_wait_reason(container);
    int64_t code = cor_container_exit_code(container);

    if (cor_is_among(reason, COR_STRINGS("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull",
                                         "InvalidImageName")))
        return cor_health_make(COR_HEALTH_FAILED, "cannot pull image \"%s\"",
                               cor_get_str_or(container, "", "image"));
    if (cor_is_among(reason, COR_STRINGS("CreateContainerConfigError", "CreateContainerError")))
        return cor_health_make(COR_HEALTH_FAILED, "cannot create container \"%s\": %s", name,
                               cor_get_str_or(container, reason, "state", "waiting", "message"));
    if (!is_crash_looping(container))
        return cor_health_make(COR_HEALTH_PROGRESSING, "container \"%s\" has crashed", name);
    if (cor_is(last_run(container), "OOMKilled", "reason"))
        return cor_health_make(COR_HEALTH_FAILED, "container \"%s\" keeps running out of memory",
                               name);
    return cor_health_make(COR_HEALTH_FAILED,
                           "container \"%s\" keeps crashing with exit code %" PRId64, name, code);
}

/* If it was already running when the pod stopped being ready, an earlier crash is not the cause. */
static bool has_run_throughout(const json_t *container, const json_t *pod)
{
    int64_t start = seconds_of(cor_get_str(container, "state", "running", "startedAt"));
    return start != 0 && start < cor_pod_unready_since(pod);
}

/* Of a pod that is not ready, however long that has lasted. */
static struct cor_health pod_trouble(const json_t *pod)
{
    const json_t *container = cor_pod_failing_container(pod);
    if (cor_is_deleting(pod))
        return cor_health_make(COR_HEALTH_PROGRESSING, "pod \"%s\" is terminating", cor_name(pod));
    if (container && !has_run_throughout(container, pod))
        return health_of_container(container);

    const json_t *scheduled = cor_condition_of(pod, "PodScheduled");
    if (cor_is(scheduled, "False", "status") && cor_is(scheduled, "Unschedulable", "reason"))
        return cor_health_make(COR_HEALTH_PROGRESSING, "cannot schedule a pod: %s",
                               cor_get_str_or(scheduled, "no node fits", "message"));
    return (struct cor_health){.state = COR_HEALTH_PROGRESSING};
}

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
        with_deadline(pod_trouble(pod), cor_pod_unready_since(pod), workload, now);
    if (health.state != COR_HEALTH_FAILED)
        return health;
    if (!*health.cause)
        health = cor_health_make(COR_HEALTH_FAILED, "pod \"%s\" does not get ready", cor_name(pod));
    if (!cor_is_deleting(pod) && !has_present_template(pod, workload))
        return cor_health_make(
            COR_HEALTH_FAILED,
            "pod \"%s\" of an earlier version blocks the rollout until you delete "
            "it: %s",
            cor_name(pod), health.cause);
    return health;
}

/* The first failed pod; else the first cause and the nearest deadline. Healthy if none holds up. */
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

/* Workloads. */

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
        return cor_health_make(COR_HEALTH_PROGRESSING, "%" PRId64 " of %" PRId64 " pods available",
                               pods.available, pods.wanted);
    if (cor_get_bool(workload, false, "spec", "paused"))
        return cor_health_make(COR_HEALTH_PROGRESSING, "its rollout is paused");
    if (lacks_updates(pods) && cor_is(workload, "OnDelete", "spec", "updateStrategy", "type"))
        return cor_health_make(COR_HEALTH_PROGRESSING, "it waits for you to delete its old pods");
    return cor_health_make(COR_HEALTH_PROGRESSING, "old pods are being replaced");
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

static struct cor_health health_of_workload(const json_t *workload,
                                            struct cor_health_evidence evidence)
{
    struct counts pods = counts_of(workload);
    if (cor_get_int(workload, 0, "status", "observedGeneration") < cor_generation(workload))
        return cor_health_make(COR_HEALTH_PROGRESSING, NOT_OBSERVED);
    if (is_complete(pods))
        return (struct cor_health){.state = COR_HEALTH_HEALTHY};

    const char *refusal = cor_workload_refusal(workload, evidence.events);
    if (refusal)
        return cor_health_make(COR_HEALTH_FAILED, "%s", refusal);

    struct cor_health pod = worst_pod(workload, evidence);
    if (pod.state == COR_HEALTH_FAILED)
        return pod;

    const char *stall = cor_workload_stall(workload);
    if (stall && !is_rolling_back(workload, evidence.pods))
        return cor_health_make(COR_HEALTH_FAILED, "%s", *pod.cause ? pod.cause : stall);

    struct cor_health health = *pod.cause ? pod : progress(workload, pods);
    health.deadline = pod.deadline;
    if (!health.deadline && is_timed_by_owner(workload, pods, evidence))
        return with_deadline(health, evidence.waiting_since, workload, evidence.now);
    return health;
}

/* Other kinds. */

static bool is_true(const json_t *object, const char *type)
{
    return cor_is(cor_condition_of(object, type), "True", "status");
}

static struct cor_health from_condition(enum cor_health_state state, const json_t *object,
                                        const char *type)
{
    const json_t *condition = cor_condition_of(object, type);
    return cor_health_make(state, "%s",
                           cor_get_str(condition, "message")
                               ?: cor_get_str_or(condition, "it gives no reason", "reason"));
}

static struct cor_health job_health(const json_t *job, struct cor_health_evidence evidence)
{
    if (is_true(job, "Complete"))
        return (struct cor_health){.state = COR_HEALTH_HEALTHY};
    if (is_true(job, "Failed"))
        return from_condition(COR_HEALTH_FAILED, job, "Failed");
    if (is_true(job, "Suspended"))
        return cor_health_make(COR_HEALTH_PROGRESSING, "it is suspended");

    /* A Job retries what crashes, and gives up by itself. It waits for ever for an image. */
    cor_each (pod, evidence.pods) {
        const json_t *container = cor_pod_failing_container(pod);
        if (container && cor_pod_is_live(pod) && !cor_is_deleting(pod) &&
            !cor_container_exit_code(container))
            return health_of_container(container);
    }
    return cor_health_make(COR_HEALTH_PROGRESSING, "it has not finished");
}

/* A pending claim may only be waiting for its first consumer, so no time makes it a failure. */
static struct cor_health claim_health(const json_t *claim)
{
    if (cor_is(claim, "Bound", "status", "phase"))
        return (struct cor_health){.state = COR_HEALTH_HEALTHY};
    if (cor_is(claim, "Lost", "status", "phase"))
        return cor_health_make(COR_HEALTH_FAILED, "its volume is lost");
    return cor_health_make(COR_HEALTH_PROGRESSING, "it is not bound yet");
}

static struct cor_health service_health(const json_t *service)
{
    if (cor_is(service, "LoadBalancer", "spec", "type") &&
        cor_len(cor_get(service, "status", "loadBalancer", "ingress")) == 0)
        return cor_health_make(COR_HEALTH_PROGRESSING, "its load balancer has no address yet");
    return (struct cor_health){.state = COR_HEALTH_HEALTHY};
}

bool cor_is_observed(const json_t *object)
{
    int64_t generation = cor_generation(object);
    return cor_get_int(object, generation, "status", "observedGeneration") >= generation;
}

static struct cor_health health_by_conditions(const json_t *object)
{
    if (!cor_is_observed(object))
        return cor_health_make(COR_HEALTH_PROGRESSING, NOT_OBSERVED);
    if (is_true(object, "Stalled"))
        return from_condition(COR_HEALTH_FAILED, object, "Stalled");
    if (is_true(object, "Reconciling"))
        return from_condition(COR_HEALTH_PROGRESSING, object, "Reconciling");
    if (cor_condition_of(object, "Ready") && !is_true(object, "Ready"))
        return from_condition(COR_HEALTH_PROGRESSING, object, "Ready");
    return (struct cor_health){.state = COR_HEALTH_HEALTHY};
}

static struct cor_health health_by_kind(const json_t *object, struct cor_health_evidence evidence)
{
    if (!object)
        return cor_health_make(COR_HEALTH_PROGRESSING, "it does not exist yet");
    if (cor_is_deleting(object))
        return cor_health_make(COR_HEALTH_PROGRESSING, "it is being deleted");
    if (cor_is_unreadable(object))
        return cor_health_make(COR_HEALTH_FAILED, "it holds JSON that cannot be read");
    if (cor_is_kind(object, &cor_kind_deployment) || cor_is_kind(object, &cor_kind_stateful_set) ||
        cor_is_kind(object, &cor_kind_daemon_set))
        return health_of_workload(object, evidence);
    if (cor_is_kind(object, &cor_kind_job))
        return job_health(object, evidence);
    if (cor_is_kind(object, &cor_kind_persistent_volume_claim))
        return claim_health(object);
    if (cor_is_kind(object, &cor_kind_service))
        return service_health(object);
    return health_by_conditions(object);
}

struct cor_health cor_health_of(const json_t *object, struct cor_health_evidence evidence)
{
    cor_field_check_set_in_health(true);
    struct cor_health health = health_by_kind(object, evidence);
    cor_field_check_set_in_health(false);
    return health;
}
