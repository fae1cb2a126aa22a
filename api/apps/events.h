/* The Events of StatefulSets: the only place where one says that its pods are refused. */
#ifndef COR_API_APPS_EVENTS_H
#define COR_API_APPS_EVENTS_H

#include "core/core.h"

#include <coracle/controller.h>

extern const struct cor_index cor_index_involved_uid;

/* The members of a watch of them. It is optional, since the roles of release 0.1 forbid it. */
#define COR_STATEFUL_SET_EVENTS                                                                    \
    .kind = &cor_kind_event, .field_selector = "involvedObject.kind=StatefulSet",                  \
    .fields = COR_STRINGS("involvedObject.name", "reason", "message", "lastTimestamp"),            \
    .indexes = COR_INDEXES(&cor_index_involved_uid), .is_optional = true, .is_dispensable = true

/* The Events of `workload`, as a list; NULL unless it is a StatefulSet and the view shows them. */
const json_t *cor_workload_events(const struct cor_view *view, const json_t *workload);

/* What the function below reads of the workload. */
#define COR_WORKLOAD_REFUSAL_FIELDS                                                                \
    "spec.replicas", "status.replicas", "status.readyReplicas", "status.conditions.type",          \
        "status.conditions.status", "status.conditions.message"

/* The server's reason for refusing a workload's pods, or NULL. `events` may be NULL. */
const char *cor_workload_refusal(const json_t *workload, const json_t *events);

#endif
