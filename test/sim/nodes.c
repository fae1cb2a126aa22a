#include "nodes.h"

#include "conditions.h"

#include "base/log.h"

#include "builtin/kinds.h"
#include "hybrid/keys.h"
#include "meta/values.h"
#include "shared/workload.h"

static const json_t *pod_spec_of(const json_t *workload)
{
    return cor_get(workload, "spec", "template", "spec");
}

bool has_broken_image(const json_t *workload)
{
    return cor_find(cor_get(pod_spec_of(workload), "containers"), "image", "broken") != NULL;
}

bool job_has_finished(const json_t *job)
{
    return meta_condition_is(job, "Complete", "True") || meta_condition_is(job, "Failed", "True");
}

bool claim_is_bound(const json_t *claim)
{
    return cor_is(claim, "Bound", "status", "phase");
}

bool is_running(const struct site *site, const json_t *object)
{
    if (cor_is_kind(object, &kind_deployment))
        return site->trouble != DOWN && workload_ready_replicas(object) > 0;
    return !cor_is_kind(object, &cor_kind_persistent_volume_claim) || claim_is_bound(object);
}

bool is_healthy(const struct site *site, const json_t *object)
{
    if (cor_is_kind(object, &cor_kind_job))
        return meta_condition_is(object, "Complete", "True");
    if (cor_is_kind(object, &kind_deployment) &&
        !(workload_is_ready(object) && workload_is_updated(object)))
        return false;
    return is_running(site, object);
}

/* Claims. */

static const char *claim_name_of(const json_t *volume)
{
    return cor_get_str(volume, "persistentVolumeClaim", "claimName");
}

static bool has_consumer(const json_t *objects, const json_t *claim)
{
    cor_each (object, objects) {
        cor_each (volume, cor_get(pod_spec_of(object), "volumes")) {
            if (cor_str_equal(claim_name_of(volume), cor_name(claim)))
                return true;
        }
    }
    return false;
}

static void advance_claim(const struct site *site, const json_t *objects, const json_t *claim,
                          json_t *status)
{
    bool waits = site->trouble == DISKLESS || (cor_is(claim, "lazy", "spec", "storageClassName") &&
                                               !has_consumer(objects, claim));
    if (!cor_has(status, "phase"))
        cor_set_str(status, "Pending", "phase");
    else if (!waits)
        cor_set_str(status, "Bound", "phase");
}

static bool has_its_claims(const struct site *site, const json_t *workload)
{
    cor_each (volume, cor_get(pod_spec_of(workload), "volumes")) {
        struct cor_key key = {cor_namespace(workload), claim_name_of(volume)};
        if (!claim_is_bound(cor_storage_get(site->ledger, &cor_kind_persistent_volume_claim, key)))
            return false;
    }
    return true;
}

/* Deployments. */

void count_pods(json_t *status, int64_t all, int64_t updated, int64_t ready)
{
    const char *const *names =
        COR_STRINGS("replicas", "updatedReplicas", "readyReplicas", "availableReplicas");
    const int64_t counts[] = {all, updated, ready, ready};

    /* The server leaves out a count of 0, and so the agent's feedback does. */
    for (size_t i = 0; i < COR_COUNT(counts); i++)
        cor_put(status, counts[i] ? cor_int_new(counts[i]) : NULL, names[i]);
    condition_set(status, "Available", ready ? "True" : "False",
                  ready ? "MinimumReplicasAvailable" : "MinimumReplicasUnavailable");
}

/* It is a rolling update: the old pods stay until the new ones are ready. */
static void advance_deployment(const struct site *site, const json_t *deployment, json_t *status)
{
    int64_t wanted = workload_replicas(deployment);
    int64_t ready = site->trouble == DOWN ? 0 : workload_ready_replicas(deployment);
    if (!workload_is_observed(deployment)) {
        cor_set_int(status, cor_generation(deployment), "observedGeneration");
        count_pods(status, ready + wanted, wanted, ready);
        condition_set(status, "Progressing", "True", "ReplicaSetUpdated");
    } else if (site->trouble == DOWN || has_broken_image(deployment)) {
        count_pods(status, ready + wanted, wanted, ready);
        cor_set_str(condition_set(status, "Progressing", "False", "ProgressDeadlineExceeded"),
                    "its ReplicaSet has timed out progressing", "message");
    } else if (has_its_claims(site, deployment)) {
        count_pods(status, wanted, wanted, wanted);
        condition_set(status, "Progressing", "True", "NewReplicaSetAvailable");
    }
}

/* Jobs. */

static void advance_job(const struct site *site, const json_t *job, json_t *status)
{
    if (job_has_finished(job) || site->trouble == DOWN)
        return;
    if (!cor_has(status, "active")) {
        cor_set_int(status, 1, "active");
        return;
    }

    bool fails = has_broken_image(job);
    cor_unset(status, "active");
    cor_set_int(status, 1, fails ? "failed" : "succeeded");
    if (fails)
        cor_set_str(condition_set(status, "Failed", "True", "BackoffLimitExceeded"),
                    "it has reached its backoff limit", "message");
    else
        condition_set(status, "Complete", "True", "CompletionsReached");
}

/* Any time to live counts as short. */
static bool has_expired(const json_t *object)
{
    return cor_has(object, "spec", "ttlSecondsAfterFinished") && job_has_finished(object);
}

/* Turns. */

static json_t *next_status_new(const struct site *site, const json_t *objects, const json_t *object)
{
    json_t *status = cor_copy(cor_get(object, "status")) ?: cor_object_new();
    if (cor_is_kind(object, &kind_deployment))
        advance_deployment(site, object, status);
    else if (cor_is_kind(object, &cor_kind_job))
        advance_job(site, object, status);
    else if (cor_is_kind(object, &cor_kind_persistent_volume_claim))
        advance_claim(site, objects, object, status);
    return status;
}

static bool advance(struct site *site, const json_t *objects, const json_t *object,
                    struct faults *faults)
{
    if (has_expired(object)) {
        cor_storage_remove(site->ledger, object);
        return true;
    }

    json_auto_t *status = next_status_new(site, objects, object);
    if (cor_len(status) == 0 || cor_equal(status, cor_get(object, "status")))
        return false;
    if (fault_strikes(faults, FAULT_SLOW_WORKLOAD))
        return true;

    json_t *advanced = cor_copy(object);
    cor_put(advanced, cor_take(&status), "status");
    const json_t *stored = cor_storage_put(site->ledger, advanced);
    cor_log_info(is_healthy(site, stored) ? "is healthy" : "is not healthy", "site", site->name,
                 "kind", cor_kind_name(stored), "name", cor_name(stored));
    return true;
}

bool nodes_take_turn(struct site *site, struct faults *faults)
{
    bool is_busy = false;
    const json_t *objects = site_objects(site);
    cor_each (object, objects) {
        if (site->cluster || cor_annotation(object, HYB_HOSTING))
            is_busy |= advance(site, objects, object, faults);
    }
    return is_busy;
}
