/* What the runs have reached. The rules prove nothing about a case that never comes up. */
#ifndef SIM_ROLLOUTS_MILESTONES_H
#define SIM_ROLLOUTS_MILESTONES_H

#include <coracle/buf.h>

#include <stdint.h>

enum milestone {
    COMPLETION,
    TURN,
    TURN_INTO_LAST_SLOT,
    TURN_WHILE_SLOWED,
    CATCH_UP,
    KEPT_VERSION,
    SOAK_RESTART,
    APPROVAL,
    PAUSE,
    HOLD,
    HALT_BY_CRASH,
    HALT_BY_DEADLINE,
    TOLERATED_FAILURE,
    ROLLBACK,
    RETRY,
    GOING_BACK,
    INTERRUPTION,
    SCALING_IN_ROLLOUT,
    MILESTONE_COUNT,
};

struct milestones {
    uint64_t reached[MILESTONE_COUNT];
};

/* Adds a list of the counts, for people. */
void milestones_describe(const struct milestones *milestones, struct cor_buf *text);

/* The name of one that was never reached, or NULL. */
const char *milestones_missing(const struct milestones *milestones);

#endif
