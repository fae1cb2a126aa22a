/*
 * The changes that concern a key while its pass is under way. They call for another pass, unless
 * they turn out to be the pass's own writes: the watch may show one before its reply does.
 */
#ifndef COR_CONTROLLER_NEWS_H
#define COR_CONTROLLER_NEWS_H

#include "cache/entry.h"

/* Zeroed, there is none. */
struct cor_news {
    json_t *changes; /* {"<uid>": "<resource version>"} */
    bool is_certain; /* it has one that no write can account for */
};

void cor_news_release(struct cor_news *news);

/* `changed` is the object as it is now, or NULL if it is gone. */
void cor_news_add(struct cor_news *news, const struct cor_entry *changed);

/* Takes back the change that left `object` as it is. */
void cor_news_dismiss(struct cor_news *news, struct cor_span object);

bool cor_news_is_empty(const struct cor_news *news);

#endif
