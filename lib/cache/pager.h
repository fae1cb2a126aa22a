/* Where a list stands: which page is next, and how many objects to ask for. */
#ifndef COR_CACHE_PAGER_H
#define COR_CACHE_PAGER_H

#include <stdbool.h>
#include <stddef.h>

/* Zero it to initialise it. */
struct cor_pager {
    char *token;       /* for the next page; NULL for the first */
    size_t items;      /* that were kept from the pages before it */
    unsigned halvings; /* of the page size */
    bool has_advanced; /* a page has arrived whole since the last one that broke off */
    unsigned expiries; /* how often this list has expired between two pages */
};

/* Call when the list is complete, or no longer wanted. The pager is then as new. */
void cor_pager_release(struct cor_pager *pager);

/* The `limit` for the next request; 0 for none. */
unsigned cor_pager_limit(const struct cor_pager *pager);

/* A page has arrived whole. */
void cor_pager_advance(struct cor_pager *pager, const char *token, size_t items);

/* A page has begun to arrive, and broken off. It will be asked for again. */
void cor_pager_note_break(struct cor_pager *pager);

/* Goes back to the first page. `has_expired` says that the server has forgotten the list. */
void cor_pager_rewind(struct cor_pager *pager, bool has_expired);

#endif
