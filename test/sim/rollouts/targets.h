/* The pools or clusters of a rollout: what is written for each, and what really runs there. */
#ifndef SIM_ROLLOUTS_TARGETS_H
#define SIM_ROLLOUTS_TARGETS_H

#include "faults.h"
#include "rollouts/spec.h"

/* The truth about one target. */
struct truth {
    int image;    /* in its Deployment or ManifestWork on the hub; 0 if it has none */
    int replicas; /* likewise */
    int healthy;  /* the image with which it is healthy, or 0 */
    int crashed;  /* the image whose pods keep crashing there, or 0 */
    bool is_reachable;
};

struct targets;

/* Borrows all. */
struct targets *targets_new(const json_t *family, struct cor_loop *loop, struct cor_storage *hub,
                            struct faults *faults);
void targets_free(struct targets *targets);

/* Call it after each step of the loop. Returns whether anything has changed, on the hub too. */
bool targets_refresh(struct targets *targets);

/* One for each target, as of the last refresh. */
const struct truth *targets_truth(const struct targets *targets);

/* Whether a Deployment or an agent has yet to react to a change. */
bool targets_are_busy(const struct targets *targets);

void targets_set_offline(struct targets *targets, int target, bool is_offline);

/* Its pods are not ready for that long. */
void targets_disturb(struct targets *targets, int target, uint64_t duration_ms);

/* Its Deployment or ManifestWork on the hub, or NULL. */
const json_t *targets_workload(const struct targets *targets, int target);

#endif
