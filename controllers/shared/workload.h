/* Questions about workloads: Deployments and StatefulSets, unless a name says otherwise. */
#ifndef CONTROLLERS_SHARED_WORKLOAD_H
#define CONTROLLERS_SHARED_WORKLOAD_H

#include "builtin/kinds.h"

#include <coracle/controller.h>
#include <coracle/health.h>

/* The pods that it asks for, and those that are ready. */
int64_t workload_replicas(const json_t *workload);
int64_t workload_ready_replicas(const json_t *workload);

/* Whether its status speaks of its present spec. */
bool workload_is_observed(const json_t *workload);

/* Whether it is observed, and counts no pod of an earlier template. */
bool workload_is_rolled_out(const json_t *workload);

/* Whether it is observed and has just the pods it asks for: all ready, or all of its template. */
bool workload_is_ready(const json_t *workload);
bool workload_is_updated(const json_t *workload);

/* The labels of its pod template, or NULL. */
const json_t *workload_pod_labels(const json_t *workload);

/* "True", "False" or "Unknown". A StatefulSet is available when all its replicas are. */
const char *workload_availability(const json_t *workload);

/* Whether a StatefulSet is replacing its pods. Meanwhile there may be no old pod to see. */
bool stateful_set_is_between_revisions(const json_t *stateful_set);

/* Whether a Job has the condition Complete or Failed. */
bool job_has_ended(const json_t *job);

/* The Events of StatefulSets: the only place where one says that its pods are refused. */

extern const struct cor_index index_involved_uid;

/* The members of a watch of them. It is optional, since the roles of release 0.1 forbid it. */
#define STATEFUL_SET_EVENTS                                                                        \
    .kind = &cor_kind_event, .field_selector = "involvedObject.kind=StatefulSet",                  \
    .fields = COR_STRINGS("involvedObject.name", "reason", "message", "lastTimestamp"),            \
    .indexes = COR_INDEXES(&index_involved_uid), .is_optional = true, .is_dispensable = true

/* The Events of `workload`, as a list; NULL unless it is a StatefulSet and the view shows them. */
const json_t *workload_events(const struct cor_view *view, const json_t *workload);

/* What cor_workload_failure() reads of the workload to find a refusal. */
#define WORKLOAD_REFUSAL_FIELDS                                                                    \
    "spec.replicas", "status.replicas", "status.readyReplicas", "status.conditions.type",          \
        "status.conditions.status", "status.conditions.message"

/* Comparing and hashing: normal_form.c. */

/*
 * A workload, or any part of one, in a form that is the same for all spellings of one meaning:
 * without the empty values that Go's types add or drop, and with quantities in thousandths. It is
 * for comparing and hashing. Hashes of it are stored in clusters, so it must never change.
 */
json_t *workload_normal_form_new(const json_t *json);

/* The hash of that, so the same however a value is spelled. */
struct cor_sha256 workload_hash(const json_t *json);

/* A pod template with its defaults, in normal form. Storing the template does not change this. */
json_t *pod_template_normal_form_new(const json_t *template);

#endif
