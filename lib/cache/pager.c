#include "cache/pager.h"

#include <coracle/memory.h>

#include <stdlib.h>

enum {
    PAGE_SIZE = 500,
    MOST_HALVINGS = 6,
    PAGED_ATTEMPTS = 2,
};

void cor_pager_release(struct cor_pager *pager)
{
    free(pager->token);
    *pager = (struct cor_pager){0};
}

/*
 * The server forgets a list after some minutes. With outages between its pages, that may happen
 * every time. So then we ask for everything in one reply, which cannot expire.
 */
unsigned cor_pager_limit(const struct cor_pager *pager)
{
    return pager->expiries < PAGED_ATTEMPTS ? (unsigned)PAGE_SIZE >> pager->halvings : 0;
}

void cor_pager_advance(struct cor_pager *pager, const char *token, size_t items)
{
    free(pager->token);
    pager->token = cor_str_copy(token);
    pager->items = items;
    pager->has_advanced = true;
}

/*
 * If the list in one reply breaks off, we go back to pages. Pages get smaller only if no whole page
 * has arrived since the last break, or since the start. They shrink no sooner, because the server
 * compresses only large replies.
 */
void cor_pager_note_break(struct cor_pager *pager)
{
    if (cor_pager_limit(pager) == 0)
        pager->expiries--;
    else if (!pager->has_advanced && pager->halvings < MOST_HALVINGS)
        pager->halvings++;
    pager->has_advanced = false;
}

void cor_pager_rewind(struct cor_pager *pager, bool has_expired)
{
    pager->expiries += has_expired && pager->token;
    pager->items = 0;
    free(cor_take(&pager->token));
}
