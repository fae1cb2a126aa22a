#include "fake/statuses.h"

#include <coracle/kinds.h>

json_t *cor_fake_condition_new(const char *type, const char *status, const char *message)
{
    json_t *condition = cor_object_new();
    cor_set_str(condition, type, "type");
    cor_set_str(condition, status, "status");
    cor_set_str(condition, message, "message");
    return condition;
}

static json_t *workload_status_new(const json_t *workload, const char *failure)
{
    bool is_daemon_set = cor_is_kind(workload, &cor_kind_daemon_set);
    int64_t wanted = is_daemon_set ? 1 : cor_get_int(workload, 1, "spec", "replicas");
    int64_t ready = failure ? 0 : wanted;

    json_t *status = cor_object_new();
    cor_set_int(status, cor_generation(workload), "observedGeneration");
    cor_set_int(status, wanted, is_daemon_set ? "currentNumberScheduled" : "replicas");
    cor_set_int(status, wanted, is_daemon_set ? "updatedNumberScheduled" : "updatedReplicas");
    cor_set_int(status, ready, is_daemon_set ? "numberReady" : "readyReplicas");
    cor_set_int(status, ready, is_daemon_set ? "numberAvailable" : "availableReplicas");
    if (is_daemon_set)
        cor_set_int(status, wanted, "desiredNumberScheduled");
    cor_push(status, cor_fake_condition_new("Available", failure ? "False" : "True", NULL),
             "conditions");
    if (failure)
        cor_push(status, cor_fake_condition_new("Progressing", "False", failure), "conditions");
    return status;
}

json_t *cor_fake_status_new(const json_t *object, const char *failure)
{
    if (cor_is_kind(object, &cor_kind_deployment) || cor_is_kind(object, &cor_kind_stateful_set) ||
        cor_is_kind(object, &cor_kind_daemon_set))
        return workload_status_new(object, failure);

    json_auto_t *status = cor_object_new();
    if (cor_is_kind(object, &cor_kind_job)) {
        cor_push(status, cor_fake_condition_new(failure ? "Failed" : "Complete", "True", failure),
                 "conditions");
    } else if (cor_is_kind(object, &cor_kind_persistent_volume_claim)) {
        cor_set_str(status, "Bound", "phase");
    } else if (cor_is_kind(object, &cor_kind_service) &&
               cor_is(object, "LoadBalancer", "spec", "type")) {
        json_t *ingress = cor_object_new();
        cor_set_str(ingress, "load-balancer.invalid", "hostname");
        cor_push(status, ingress, "loadBalancer", "ingress");
    }
    return cor_len(status) > 0 ? cor_take(&status) : NULL;
}
