/* Tells a steady stream of things from a burst of them. */
#ifndef COR_BASE_PACER_H
#define COR_BASE_PACER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/param.h>

enum {
    COR_PACER_BURST = 50
};

/* Zeroed, nothing has happened yet. */
struct cor_pacer {
    uint64_t latest_ms;
    uint64_t ahead; /* how many have come sooner than the pace allows, up to a burst */
};

/* Counts one. Returns whether the next should wait for `pace_ms`, which it never does for 0. */
static inline bool cor_pacer_tick(struct cor_pacer *pacer, uint64_t now_ms, uint64_t pace_ms)
{
    if (pace_ms == 0)
        return false;
    uint64_t allowed = MIN(now_ms / pace_ms - pacer->latest_ms / pace_ms, pacer->ahead);
    *pacer = (struct cor_pacer){now_ms, MIN(pacer->ahead - allowed + 1, COR_PACER_BURST)};
    return pacer->ahead == COR_PACER_BURST;
}

#endif
