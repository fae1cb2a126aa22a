/*
 * What Kubernetes makes of the Deployments, Jobs and claims that Deployables bring to a site.
 *
 * The image "broken" never starts. A pod waits for its claims. A claim of the class "lazy" waits
 * for a Deployment that mounts it.
 */
#ifndef SIM_NODES_H
#define SIM_NODES_H

#include "faults.h"
#include "site.h"

/* Takes each object one step on, unless it is slow. Returns whether any had a step to take. */
bool nodes_take_turn(struct site *site, struct faults *faults);

/* Writes the numbers of pods, and the condition Available, into a Deployment's status. */
void count_pods(json_t *status, int64_t all, int64_t updated, int64_t ready);

bool has_broken_image(const json_t *workload);
bool job_has_finished(const json_t *job);
bool claim_is_bound(const json_t *claim);

/* Whether `object` is of use, in whatever version: a Deployment has a pod, a claim is bound. */
bool is_running(const struct site *site, const json_t *object);

/* Whether it has become all that its present spec asks for. */
bool is_healthy(const struct site *site, const json_t *object);

#endif
