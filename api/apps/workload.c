#include "apps/workload.h"

#include <string.h>

int64_t cor_workload_replicas(const json_t *workload)
{
    return cor_get_int(workload, 1, "spec", "replicas");
}

int64_t cor_workload_ready_replicas(const json_t *workload)
{
    return cor_get_int(workload, 0, "status", "readyReplicas");
}

bool cor_workload_is_observed(const json_t *workload)
{
    return cor_get_int(workload, 0, "status", "observedGeneration") >= cor_generation(workload);
}

bool cor_workload_is_rolled_out(const json_t *workload)
{
    int64_t updated = cor_get_int(workload, 0, "status", "updatedReplicas");
    return cor_workload_is_observed(workload) &&
           updated >= cor_get_int(workload, 0, "status", "replicas");
}

static bool has_settled_with(const json_t *workload, const char *count)
{
    int64_t wanted = cor_workload_replicas(workload);
    return cor_workload_is_observed(workload) &&
           cor_get_int(workload, 0, "status", "replicas") == wanted &&
           cor_get_int(workload, 0, "status", count) == wanted;
}

bool cor_workload_is_ready(const json_t *workload)
{
    return has_settled_with(workload, "readyReplicas");
}

bool cor_workload_is_updated(const json_t *workload)
{
    return has_settled_with(workload, "updatedReplicas");
}

const json_t *cor_workload_pod_labels(const json_t *workload)
{
    return cor_labels(cor_get(workload, "spec", "template"));
}

const char *cor_workload_availability(const json_t *workload)
{
    if (cor_is_kind(workload, &cor_kind_deployment))
        return cor_get_str_or(cor_condition_of(workload, "Available"), "Unknown", "status");

    int64_t available = cor_get_int(workload, 0, "status", "availableReplicas");
    return available == cor_workload_replicas(workload) ? "True" : "False";
}

const char *cor_workload_stall(const json_t *workload)
{
    const json_t *progress = cor_condition_of(workload, "Progressing");
    bool has_stalled = cor_is(progress, "False", "status") ||
                       cor_is(progress, "ProgressDeadlineExceeded", "reason");
    return has_stalled ? cor_get_str_or(progress, "the rollout has stalled", "message") : NULL;
}

/* Only a message names the new ReplicaSet, as in: ReplicaSet "web-7d4b9" is progressing. */
bool cor_workload_rolls_away_from(const json_t *workload, const char *replica_set)
{
    const char *message = cor_get_str_or(cor_condition_of(workload, "Progressing"), "", "message");
    cor_auto_free char *quoted = cor_format("\"%s\"", replica_set);
    return !cor_workload_is_rolled_out(workload) && strchr(message, '"') &&
           !strstr(message, quoted);
}
