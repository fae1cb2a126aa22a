/* How far the rules let one rollout have come: that of one version, from an edit or a retry on. */
#ifndef SIM_ROLLOUTS_ATTEMPT_H
#define SIM_ROLLOUTS_ATTEMPT_H

#include "rollouts/beliefs.h"

struct attempt {
    struct version version;
    int retries;

    /* What the controller may have done or seen. */
    uint64_t approved;   /* stages */
    int passed;          /* a number of stages */
    uint64_t healthy_ms; /* since when the next stage has soaked; or 0 */
    uint64_t failed;     /* targets */
    bool may_halt;
    bool may_roll_back;

    /* What it must heed. */
    bool is_halted;
    uint64_t turns_before_halt;
    bool is_slowed; /* by an edit of the stages */
};

/* Takes it as far as `beliefs` allow. */
void attempt_advance(struct attempt *attempt, const struct beliefs *beliefs, uint64_t now_ms);

/* Why a target must not get an image, in the order in which the rules are asked. */
enum objection {
    NOT_WANTED,
    HALTED,
    NOT_RUNNING,
    TOO_EARLY,
    NOT_APPROVED,
    NO_SLOT,
    NO_OBJECTION,
};

/* `changing` are the other targets that hold a slot for certain. */
enum objection attempt_judge(const struct attempt *attempt, const struct beliefs *beliefs,
                             int target, int image, uint64_t changing);

#endif
