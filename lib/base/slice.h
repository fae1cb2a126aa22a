/* A share of a long job, after which the loop must get a turn. */
#ifndef COR_BASE_SLICE_H
#define COR_BASE_SLICE_H

#include "base/loop.h"

enum {
    COR_SLICE_STEPS = 256 /* time alone is no limit, since a simulated clock stands still */
};

struct cor_slice {
    const struct cor_loop *loop;
    uint64_t end_ms;
    int steps_left;
};

static inline struct cor_slice cor_slice_of(const struct cor_loop *loop, uint64_t duration_ms,
                                            int steps)
{
    return (struct cor_slice){loop, cor_loop_now_ms(loop) + duration_ms, steps};
}

/* Counts a step that was taken. Returns whether there is room for another. */
static inline bool cor_slice_goes_on(struct cor_slice *slice)
{
    return --slice->steps_left > 0 && cor_loop_now_ms(slice->loop) < slice->end_ms;
}

#endif
