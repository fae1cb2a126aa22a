#include "shared/workload.h"

#include "meta/values.h"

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

bool stateful_set_is_between_revisions(const json_t *stateful_set)
{
    if (!cor_is_kind(stateful_set, &kind_stateful_set))
        return false;
    const char *current = cor_get_str_or(stateful_set, "", "status", "currentRevision");
    const char *update = cor_get_str_or(stateful_set, "", "status", "updateRevision");
    return !cor_is(stateful_set, "OnDelete", "spec", "updateStrategy", "type") && *current &&
           *update && !cor_str_equal(current, update);
}

bool job_has_ended(const json_t *job)
{
    return meta_condition_is(job, "Complete", "True") || meta_condition_is(job, "Failed", "True");
}

const struct cor_index index_involved_uid = {.field = "involvedObject.uid"};

const json_t *workload_events(const struct cor_view *view, const json_t *workload)
{
    if (!cor_is_kind(workload, &kind_stateful_set) || !cor_view_shows(view, &cor_kind_event))
        return NULL;
    return cor_view_find(view, &cor_kind_event, &index_involved_uid, cor_namespace(workload),
                         cor_uid(workload));
}
