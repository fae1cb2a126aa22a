/* What a run of writes does to the pods that are running. */
#ifndef COR_CMD_PODS_H
#define COR_CMD_PODS_H

#include "base/vec.h"

#include <coracle/json.h>

struct cor_pod_effects;

struct cor_pod_effects *cor_pod_effects_new(void);
void cor_pod_effects_free(struct cor_pod_effects *effects);
COR_DEFINE_CLEANUP(cor_pod_effects)

/*
 * Takes in one write, in its turn: to a workload, or to a wrapper that carries some to another
 * cluster. `before` is NULL for a create, and `after` for a delete.
 */
void cor_pod_effects_note(struct cor_pod_effects *effects, const json_t *before,
                          const json_t *after);

enum cor_pod_effect {
    COR_PODS_STAY,
    COR_PODS_RESTART,
    COR_PODS_STOP,
};

/* The workloads with that net effect, as {"kind", "namespace", "name"} and perhaps "cluster". */
json_t *cor_pod_effects_list_new(const struct cor_pod_effects *effects, enum cor_pod_effect which);

/* Adds "restarts" and "stops" to the summary of a plan. */
void cor_summarize_pods(json_t *summary, const struct cor_vec *chapters);

#endif
