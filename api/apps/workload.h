/* What Deployments and StatefulSets have in common. */
#ifndef COR_API_APPS_WORKLOAD_H
#define COR_API_APPS_WORKLOAD_H

#include "apps/apps.h"

/* The pods that it asks for, and those that are ready. */
int64_t cor_workload_replicas(const json_t *workload);
int64_t cor_workload_ready_replicas(const json_t *workload);

/* Whether its status speaks of its present spec. */
bool cor_workload_is_observed(const json_t *workload);

/* Whether it is observed, and counts no pod of an earlier template. */
bool cor_workload_is_rolled_out(const json_t *workload);

/* Whether it is observed and has just the pods it asks for: all ready, or all of its template. */
bool cor_workload_is_ready(const json_t *workload);
bool cor_workload_is_updated(const json_t *workload);

/* The labels of its pod template, or NULL. */
const json_t *cor_workload_pod_labels(const json_t *workload);

/* "True", "False" or "Unknown". A StatefulSet is available when all its replicas are. */
const char *cor_workload_availability(const json_t *workload);

/* What a Deployment says once its rollout has passed its deadline; otherwise NULL. */
const char *cor_workload_stall(const json_t *workload);

/*
 * Whether a Deployment says that it is rolling out another ReplicaSet than the one of that name.
 * It learns that the user has gone back to an earlier one only when some pod comes or goes.
 */
bool cor_workload_rolls_away_from(const json_t *workload, const char *replica_set);

/*
 * A workload, or any part of one, in a form that is the same for all spellings of one meaning:
 * without the empty values that Go's types add or drop, and with quantities in thousandths. It is
 * for comparing and hashing. Hashes of it are stored in clusters, so it must never change.
 */
json_t *cor_workload_normal_form_new(const json_t *json);

/* The hash of that, so the same however a value is spelled. */
struct cor_sha256 cor_workload_hash(const json_t *json);

#endif
