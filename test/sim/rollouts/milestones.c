#include "rollouts/milestones.h"

#include <inttypes.h>

static const char *const names[MILESTONE_COUNT] = {
    [COMPLETION] = "completions",
    [TURN] = "turns",
    [TURN_INTO_LAST_SLOT] = "turns that took the last slot",
    [TURN_WHILE_SLOWED] = "turns after an edit of the stages",
    [CATCH_UP] = "catch-ups",
    [KEPT_VERSION] = "workloads made from the last good version",
    [SOAK_RESTART] = "soaks begun again",
    [APPROVAL] = "approvals",
    [PAUSE] = "pauses",
    [HOLD] = "holds",
    [HALT_BY_CRASH] = "halts by a crash",
    [HALT_BY_DEADLINE] = "halts by the deadline",
    [TOLERATED_FAILURE] = "completions despite a failure",
    [ROLLBACK] = "targets rolled back",
    [RETRY] = "retries after a halt",
    [GOING_BACK] = "targets taken back by an edit",
    [INTERRUPTION] = "edits while targets changed",
    [SCALING_IN_ROLLOUT] = "waiting targets scaled",
};

void milestones_describe(const struct milestones *milestones, struct cor_buf *text)
{
    for (int i = 0; i < MILESTONE_COUNT; i++) {
        cor_buf_separate(text, ", ");
        cor_buf_printf(text, "%" PRIu64 " %s", milestones->reached[i], names[i]);
    }
}

const char *milestones_missing(const struct milestones *milestones)
{
    for (int i = 0; i < MILESTONE_COUNT; i++) {
        if (milestones->reached[i] == 0)
            return names[i];
    }
    return NULL;
}
