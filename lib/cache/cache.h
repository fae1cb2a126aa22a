/* Everything that one process watches: its feeds, and the discovery that they follow. */
#ifndef COR_CACHE_CACHE_H
#define COR_CACHE_CACHE_H

#include "cache/feed.h"

struct cor_cache;

/* `on_review` is called from the loop whenever the state of some feed may have changed.
 * `namespaces` ends in NULL, or is NULL for all; it is borrowed. */
struct cor_cache *cor_cache_new(struct cor_loop *loop, struct cor_client *client,
                                const char *const *namespaces, void (*on_review)(void *arg),
                                void *arg);
void cor_cache_free(struct cor_cache *cache);

struct cor_discovery *cor_cache_discovery(struct cor_cache *cache);

/* The one feed that suits `watch`, which is borrowed. It lives as long as the cache. */
struct cor_feed *cor_cache_feed(struct cor_cache *cache, const struct cor_watch *watch);

/* Has every feed list again. None is synced until it has. */
void cor_cache_relist(struct cor_cache *cache);

/* Adds the metrics of each kind that is being watched. */
void cor_cache_measure(const struct cor_cache *cache, struct cor_page *page);

/* Shows the reply to one of our own requests to every feed of `kind`. */
void cor_cache_learn(struct cor_cache *cache, const struct cor_kind *kind, struct cor_span object);
void cor_cache_learn_gone(struct cor_cache *cache, const struct cor_kind *kind, const char *key,
                          const char *uid, const char *version);

#endif
