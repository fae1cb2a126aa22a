/* What a workload and its Events say of why it lacks pods. */
#include <coracle/health.h>

#include "controller/checked_reads.h"

#include <string.h>

const char *cor_workload_stall(const json_t *workload)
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

const char *cor_workload_refusal(const json_t *workload, const json_t *events)
{
    const json_t *failure = cor_condition_of(workload, "ReplicaFailure");
    if (cor_is(failure, "True", "status"))
        return cor_get_str_or(failure, "cannot create or delete pods", "message");
    return stateful_set_refusal(workload, events);
}
