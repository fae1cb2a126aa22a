/* A doubly linked queue whose links live inside its items. Zeroed lists and links are ready. */
#ifndef COR_BASE_DLIST_H
#define COR_BASE_DLIST_H

#include <stddef.h>

struct cor_link {
    struct cor_link *prev;
    struct cor_link *next;
};

struct cor_dlist {
    struct cor_link *first;
    struct cor_link *last;
    size_t len;
};

/* The `type` that has `pointer` as its `member`; NULL for NULL. */
#define cor_container_of(pointer, type, member)                                                    \
    ((type *)cor_container_at(pointer, offsetof(type, member)))

static inline void *cor_container_at(void *pointer, size_t offset)
{
    return pointer ? (char *)pointer - offset : NULL;
}

static inline void cor_dlist_append(struct cor_dlist *list, struct cor_link *link)
{
    *link = (struct cor_link){.prev = list->last};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
    list->len++;
}

/* `link` must be in `list`. */
static inline void cor_dlist_remove(struct cor_dlist *list, struct cor_link *link)
{
    *(link->prev ? &link->prev->next : &list->first) = link->next;
    *(link->next ? &link->next->prev : &list->last) = link->prev;
    *link = (struct cor_link){0};
    list->len--;
}

/* Removes and returns the first link, or NULL. */
static inline struct cor_link *cor_dlist_shift(struct cor_dlist *list)
{
    struct cor_link *link = list->first;
    if (link)
        cor_dlist_remove(list, link);
    return link;
}

#endif
