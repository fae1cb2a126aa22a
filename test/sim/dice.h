/* Chance that replays: the same seed gives the same throws, on any machine. */
#ifndef SIM_DICE_H
#define SIM_DICE_H

#include <coracle/json.h>

struct dice {
    uint64_t state;
};

/* In [0, bound). The high bits of a linear congruential generator, mixed. */
static inline uint64_t dice_roll(struct dice *dice, uint64_t bound)
{
    dice->state = dice->state * 6364136223846793005U + 1442695040888963407U;
    uint64_t mixed = (dice->state ^ dice->state >> 31) * 0x9e3779b97f4a7c15U;
    return (mixed >> 24) % bound;
}

static inline bool dice_one_in(struct dice *dice, uint64_t odds)
{
    return dice_roll(dice, odds) == 0;
}

/* An element of a list that has some. */
static inline const json_t *dice_pick(struct dice *dice, const json_t *list)
{
    return cor_at(list, dice_roll(dice, cor_len(list)));
}

#endif
