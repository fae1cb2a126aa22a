/* What a run of writes does to the pods that are running. */
#ifndef CMD_PODS_H
#define CMD_PODS_H

#include "base/vec.h"

#include <coracle/json.h>

struct pod_effects;

struct pod_effects *pod_effects_new(void);
void pod_effects_free(struct pod_effects *effects);
COR_DEFINE_CLEANUP(pod_effects)

/*
 * Takes in one write, in its turn: to a workload, or to a wrapper that carries some to another
 * cluster. `before` is NULL for a create, and `after` for a delete.
 */
void pod_effects_note(struct pod_effects *effects, const json_t *before, const json_t *after);

enum pod_effect {
    PODS_STAY,
    PODS_RESTART,
    PODS_STOP,
};

/* The workloads with that net effect, as {"kind", "namespace", "name"} and perhaps "cluster". */
json_t *pod_effects_list_new(const struct pod_effects *effects, enum pod_effect which);

/* Adds "restarts" and "stops" to the summary of a plan. */
void summarize_pods(json_t *summary, const struct cor_vec *results);

#endif
