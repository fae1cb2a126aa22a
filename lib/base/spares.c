#include "base/spares.h"

#include <malloc.h>
#include <stdlib.h>

enum {
    STEP = 8
};

struct cor_spare {
    struct cor_spare *next;
};

/* glibc's blocks hold 24, 40, 56... bytes. With another allocator, fewer would be used again. */
static size_t rounded_up(size_t size)
{
    return size <= 24 ? 24 : ((size + 7) | 15) - 7;
}

void *cor_spares_take(struct cor_spares *spares, size_t size)
{
    size_t steps = rounded_up(size) / STEP;
    if (size >= COR_SPARE_SIZES * STEP || steps >= COR_SPARE_SIZES || !spares->by_size[steps])
        return malloc(size);

    struct cor_spare *spare = spares->by_size[steps];
    spares->by_size[steps] = spare->next;
    __builtin_prefetch(spare->next); /* after a wait for I/O, the caches have lost it */
    spares->bytes -= steps * STEP;
    return spare;
}

void cor_spares_give(struct cor_spares *spares, void *block)
{
    size_t steps = malloc_usable_size(block) / STEP;
    if (steps == 0 || steps >= COR_SPARE_SIZES || spares->bytes + steps * STEP > COR_SPARES_LIMIT) {
        free(block);
        return;
    }
    struct cor_spare *spare = block;
    spare->next = spares->by_size[steps];
    spares->by_size[steps] = spare;
    spares->bytes += steps * STEP;
}

void cor_spares_release(struct cor_spares *spares)
{
    for (size_t steps = 0; steps < COR_SPARE_SIZES; steps++) {
        for (struct cor_spare *spare; (spare = spares->by_size[steps]); free(spare))
            spares->by_size[steps] = spare->next;
    }
    spares->bytes = 0;
}
