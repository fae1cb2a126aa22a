#include "cache/cache.h"

#include <stdlib.h>

static const struct cor_metric objects = {
    .name = "coracle_cache_objects",
    .help = "Objects in the cache.",
    .labels = COR_STRINGS("group", "kind"),
};

static const struct cor_metric bytes = {
    .name = "coracle_cache_bytes",
    .help = "The size of the text that the cache keeps of them.",
    .labels = COR_STRINGS("group", "kind"),
};

static const struct cor_metric failing = {
    .name = "coracle_watch_failing",
    .help = "1 from a failed list or watch until it recovers, else 0.",
    .labels = COR_STRINGS("group", "kind"),
};

struct cor_cache {
    struct cor_feed_context context;
    struct cor_vec feeds;
    struct cor_timer review;
    bool has_news;      /* from discovery, since the last review */
    size_t resumptions; /* of all feeds, at the last review */
    void (*on_review)(void *arg);
    void *arg;
};

/* Whoever gets through to the server first ends the waits of all that lost it. */
static void recall_if_answered(struct cor_cache *cache)
{
    size_t resumptions = 0;
    cor_vec_each (const struct cor_feed, feed, &cache->feeds)
        resumptions += cor_feed_resumptions(feed);
    if (cache->has_news || resumptions > cache->resumptions) {
        cor_vec_each (struct cor_feed, feed, &cache->feeds)
            cor_feed_recall(feed);
    }
    cache->resumptions = resumptions;
}

static void review(void *arg)
{
    struct cor_cache *cache = arg;
    recall_if_answered(cache);
    cor_vec_each (struct cor_feed, feed, &cache->feeds)
        cor_feed_review(feed, cache->has_news);
    cache->has_news = false;
    cache->on_review(cache->arg);
}

static void on_discovery(void *arg, bool has_news)
{
    struct cor_cache *cache = arg;
    cache->has_news |= has_news;
    cor_timer_hasten(&cache->review, 0);
}

struct cor_cache *cor_cache_new(struct cor_loop *loop, struct cor_client *client,
                                const char *const *namespaces, void (*on_review)(void *arg),
                                void *arg)
{
    struct cor_cache *cache = cor_alloc(sizeof *cache);
    cache->on_review = on_review;
    cache->arg = arg;
    cor_timer_init(&cache->review, loop, review, cache);
    cache->context = (struct cor_feed_context){
        .loop = loop,
        .client = client,
        .discovery = cor_discovery_new(loop, client, on_discovery, cache),
        .namespaces = namespaces,
        .review = &cache->review,
    };
    return cache;
}

void cor_cache_free(struct cor_cache *cache)
{
    if (!cache)
        return;
    cor_vec_each (struct cor_feed, feed, &cache->feeds)
        cor_feed_free(feed);
    cor_vec_release(&cache->feeds);
    cor_discovery_free(cache->context.discovery);
    cor_timer_stop(&cache->review);
    free(cache);
}

struct cor_discovery *cor_cache_discovery(struct cor_cache *cache)
{
    return cache->context.discovery;
}

struct cor_feed *cor_cache_feed(struct cor_cache *cache, const struct cor_watch *watch)
{
    cor_vec_each (struct cor_feed, feed, &cache->feeds) {
        if (cor_feed_suits(feed, watch))
            return feed;
    }
    struct cor_feed *feed = cor_feed_new(&cache->context, watch);
    cor_vec_push(&cache->feeds, feed);
    return feed;
}

void cor_cache_relist(struct cor_cache *cache)
{
    cor_vec_each (struct cor_feed, feed, &cache->feeds)
        cor_feed_relist(feed);
    cor_timer_hasten(&cache->review, 0);
}

static const struct cor_feed *first_feed_of(const struct cor_cache *cache,
                                            const struct cor_kind *kind)
{
    cor_vec_each (const struct cor_feed, feed, &cache->feeds) {
        if (cor_kind_equal(cor_feed_kind(feed), kind))
            return feed;
    }
    return NULL;
}

static void measure_kind(const struct cor_cache *cache, const struct cor_kind *kind,
                         struct cor_page *page)
{
    struct cor_feed_usage usage = {0};
    cor_vec_each (const struct cor_feed, feed, &cache->feeds) {
        if (cor_kind_equal(cor_feed_kind(feed), kind))
            cor_feed_add_usage(feed, &usage);
    }
    if (usage.informers == 0)
        return;

    const char *const *labels = COR_STRINGS(kind->group, kind->name);
    cor_page_gauge(page, &objects, labels, (double)usage.objects);
    cor_page_gauge(page, &bytes, labels, (double)usage.bytes);
    cor_page_gauge(page, &failing, labels, usage.failing > 0);
}

void cor_cache_measure(const struct cor_cache *cache, struct cor_page *page)
{
    cor_vec_each (const struct cor_feed, feed, &cache->feeds) {
        if (feed == first_feed_of(cache, cor_feed_kind(feed)))
            measure_kind(cache, cor_feed_kind(feed), page);
    }
}

void cor_cache_learn(struct cor_cache *cache, const struct cor_kind *kind, struct cor_span object)
{
    cor_vec_each (struct cor_feed, feed, &cache->feeds) {
        if (cor_kind_equal(cor_feed_kind(feed), kind))
            cor_feed_learn(feed, object);
    }
}

void cor_cache_learn_gone(struct cor_cache *cache, const struct cor_kind *kind, const char *key,
                          const char *uid, const char *version)
{
    cor_vec_each (struct cor_feed, feed, &cache->feeds) {
        if (cor_kind_equal(cor_feed_kind(feed), kind))
            cor_feed_learn_gone(feed, key, uid, version);
    }
}
