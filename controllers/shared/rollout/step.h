/* One call of rollout_advance(), as engine.c and slots.c share it. */
#ifndef CONTROLLERS_SHARED_ROLLOUT_STEP_H
#define CONTROLLERS_SHARED_ROLLOUT_STEP_H

#include "shared/rollout/engine.h"

/*
 * Under ROLLOUT_TARGETS, the state has one of these entries for a target:
 *
 *     none        it waits for its turn, or is healthy with the wanted version
 *     "Pending"   it is its turn, and no deadline runs yet
 *     a time      it has been changing since then, and the progress deadline runs from there
 *     "Failed"    it has failed with the wanted version, or has missed that deadline
 *
 * A reachable target with "Pending" or a time takes a slot.
 */
#define ENTRY_PENDING "Pending"
#define ENTRY_FAILED "Failed"

struct step {
    const struct rollout_input *in;
    struct rollout_output *out;
    struct rollout_target *targets;
    size_t len;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define each_target(target, step)                                                                  \
    for (struct rollout_target *target = (step)->targets; target < (step)->targets + (step)->len;  \
         target++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Returns whether `time` has come, and otherwise asks to be woken when it does. */
bool step_wait_until(const struct step *step, int64_t time);

/* Brings each target's entry up to date, and drops the entries of those that have gone. */
void step_follow_targets(const struct step *step);

/* Puts each target in the first stage that selects it, and fills in the counts of the output. */
void step_count_targets(const struct step *step);

/* Whether it is the target's turn, but it cannot be given the wanted version. */
bool step_refuses_turn(const struct step *step, const struct rollout_target *target);

/* Whether that is so, or its entry is "Failed". */
bool step_has_failed(const struct step *step, const struct rollout_target *target);

/*
 * Gives turns to the outdated targets of the first `open` stages, as far as there are slots. Each
 * stage has its own limit, and that of the last one with targets also bounds them all together.
 */
void step_give_turns(const struct step *step, size_t open);

#endif
