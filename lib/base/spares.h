/*
 * Small blocks, kept for the next allocation of their size. A pass makes and frees thousands of
 * JSON nodes, and malloc keeps only seven of a size at hand.
 *
 * Every block is malloc's own: free() takes any of these, and any of its blocks can be given here.
 */
#ifndef COR_BASE_SPARES_H
#define COR_BASE_SPARES_H

#include <stddef.h>

enum {
    COR_SPARE_SIZES = 33,         /* in steps of 8 bytes */
    COR_SPARES_LIMIT = 512 << 10, /* bytes */
};

/* Zeroed, it holds none. */
struct cor_spares {
    struct cor_spare *by_size[COR_SPARE_SIZES];
    size_t bytes;
};

/* As malloc() and free(). */
void *cor_spares_take(struct cor_spares *spares, size_t size);
void cor_spares_give(struct cor_spares *spares, void *block);

/* Frees all that it holds. */
void cor_spares_release(struct cor_spares *spares);

#endif
