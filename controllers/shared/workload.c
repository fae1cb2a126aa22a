#include "shared/workload.h"

#include <string.h>

int64_t workload_replicas(const json_t *workload)
{
    return cor_get_int(workload, 1, "spec", "replicas");
}

int64_t workload_ready_replicas(const json_t *workload)
{
    return cor_get_int(workload, 0, "status", "readyReplicas");
}

bool workload_is_observed(const json_t *workload)
{
    return cor_get_int(workload, 0, "status", "observedGeneration") >= cor_generation(workload);
}

bool workload_is_rolled_out(const json_t *workload)
{
    int64_t updated = cor_get_int(workload, 0, "status", "updatedReplicas");
    return workload_is_observed(workload) &&
           updated >= cor_get_int(workload, 0, "status", "replicas");
}

static bool has_settled_with(const json_t *workload, const char *count)
{
    int64_t wanted = workload_replicas(workload);
    return workload_is_observed(workload) &&
           cor_get_int(workload, 0, "status", "replicas") == wanted &&
           cor_get_int(workload, 0, "status", count) == wanted;
}

bool workload_is_ready(const json_t *workload)
{
    return has_settled_with(workload, "readyReplicas");
}

bool workload_is_updated(const json_t *workload)
{
    return has_settled_with(workload, "updatedReplicas");
}

const json_t *workload_pod_labels(const json_t *workload)
{
    return cor_labels(cor_get(workload, "spec", "template"));
}

const char *workload_availability(const json_t *workload)
{
    if (cor_is_kind(workload, &kind_deployment))
        return cor_get_str_or(cor_condition_of(workload, "Available"), "Unknown", "status");

    int64_t available = cor_get_int(workload, 0, "status", "availableReplicas");
    return available == workload_replicas(workload) ? "True" : "False";
}

const char *workload_stall(const json_t *workload)
{
    const json_t *progress = cor_condition_of(workload, "Progressing");
    bool has_stalled = cor_is(progress, "False", "status") ||
                       cor_is(progress, "ProgressDeadlineExceeded", "reason");
    return has_stalled ? cor_get_str_or(progress, "the rollout has stalled", "message") : NULL;
}

bool stateful_set_is_between_revisions(const json_t *stateful_set)
{
    if (!cor_is_kind(stateful_set, &kind_stateful_set))
        return false;
    const char *current = cor_get_str_or(stateful_set, "", "status", "currentRevision");
    const char *update = cor_get_str_or(stateful_set, "", "status", "updateRevision");
    return !cor_is(stateful_set, "OnDelete", "spec", "updateStrategy", "type") && *current &&
           *update && !cor_str_equal(current, update);
}

const struct cor_index index_involved_uid = {.field = "involvedObject.uid"};

const json_t *workload_events(const struct cor_view *view, const json_t *workload)
{
    if (!cor_is_kind(workload, &kind_stateful_set) || !cor_view_shows(view, &cor_kind_event))
        return NULL;
    return cor_view_find(view, &cor_kind_event, &index_involved_uid, cor_namespace(workload),
                         cor_uid(workload));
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
    return pods < workload_replicas(stateful_set) && workload_ready_replicas(stateful_set) >= pods;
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

const char *workload_refusal(const json_t *workload, const json_t *events)
{
    const json_t *failure = cor_condition_of(workload, "ReplicaFailure");
    if (cor_is(failure, "True", "status"))
        return cor_get_str_or(failure, "cannot create or delete pods", "message");
    return stateful_set_refusal(workload, events);
}
