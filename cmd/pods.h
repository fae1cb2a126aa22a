/* What a run of writes does to the pods that are running. */
#ifndef CMD_PODS_H
#define CMD_PODS_H

#include "base/vec.h"

#include <coracle/json.h>

/*
 * Adds one write to `effects`, a mapping that starts empty. Writes must come in order. A write
 * counts if it is to a workload, or to a wrapper that carries workloads to another cluster.
 * `before` is NULL for a create, and `after` for a delete.
 */
void pod_effects_note(json_t *effects, const json_t *before, const json_t *after);

enum pod_effect {
    PODS_STAY,
    PODS_RESTART,
    PODS_STOP,
};

/* The workloads with that net effect, as {"kind", "namespace", "name"} and perhaps "cluster". */
json_t *pod_effects_list_new(const json_t *effects, enum pod_effect which);

/* Adds "restarts" and "stops" to the summary of a plan. */
void summarize_pods(json_t *summary, const struct cor_vec *results);

#endif
