/*
 * Holds the controller to the rules of a rollout.
 *
 * The auditor works out for itself which stage may be open and which targets are changing, from
 * what the user has asked for and what really runs. It judges in two ways:
 *
 *   - Each write of an image must be right by something that the controller may believe.
 *   - Whenever the controller has caught up, it must have done all that the facts call for.
 */
#ifndef SIM_ROLLOUTS_AUDIT_H
#define SIM_ROLLOUTS_AUDIT_H

#include "rollouts/beliefs.h"
#include "rollouts/milestones.h"

struct rollout_audit;

/* `first` is taken to be rolled out already. `verdict` gets the first broken rule. */
struct rollout_audit *rollout_audit_new(const struct facts *first, struct milestones *milestones,
                                        struct cor_buf *verdict);
void rollout_audit_free(struct rollout_audit *audit);

/* Call it after each change. */
void rollout_audit_change(struct rollout_audit *audit, const struct facts *facts);

/* The server has refused a request in a way that the controller must take to be lasting. */
void rollout_audit_refusal(struct rollout_audit *audit);

/* The controller has been told of every change, and has no write under way or to retry. */
void rollout_audit_caught_up(struct rollout_audit *audit, const struct facts *facts);

#endif
