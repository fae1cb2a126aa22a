#include "cluster/cluster.h"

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

struct cor_cluster {
    struct cor_shared_informer_context context;
    struct cor_vec informers;
    struct cor_timer review;
    bool has_news;      /* from discovery, since the last review */
    size_t resumptions; /* of all feeds, at the last review */
    void (*on_review)(void *arg);
    void *arg;
};

/* Whoever gets through to the server first ends the waits of all that lost it. */
static void recall_if_answered(struct cor_cluster *cluster)
{
    size_t resumptions = 0;
    cor_vec_each (const struct cor_shared_informer, shared, &cluster->informers)
        resumptions += cor_shared_informer_resumptions(shared);
    if (cluster->has_news || resumptions > cluster->resumptions) {
        cor_vec_each (struct cor_shared_informer, shared, &cluster->informers)
            cor_shared_informer_recall(shared);
    }
    cluster->resumptions = resumptions;
}

static void review(void *arg)
{
    struct cor_cluster *cluster = arg;
    recall_if_answered(cluster);
    cor_vec_each (struct cor_shared_informer, shared, &cluster->informers)
        cor_shared_informer_review(shared, cluster->has_news);
    cluster->has_news = false;
    cluster->on_review(cluster->arg);
}

static void on_discovery(void *arg, bool has_news)
{
    struct cor_cluster *cluster = arg;
    cluster->has_news |= has_news;
    cor_timer_hasten(&cluster->review, 0);
}

struct cor_cluster *cor_cluster_new(struct cor_loop *loop, struct cor_client *client,
                                    const char *const *namespaces, void (*on_review)(void *arg),
                                    void *arg)
{
    struct cor_cluster *cluster = cor_alloc(sizeof *cluster);
    cluster->on_review = on_review;
    cluster->arg = arg;
    cor_timer_init(&cluster->review, loop, review, cluster);
    cluster->context = (struct cor_shared_informer_context){
        .loop = loop,
        .client = client,
        .discovery = cor_discovery_new(loop, client, on_discovery, cluster),
        .namespaces = namespaces,
        .review = &cluster->review,
    };
    return cluster;
}

void cor_cluster_free(struct cor_cluster *cluster)
{
    if (!cluster)
        return;
    cor_vec_each (struct cor_shared_informer, shared, &cluster->informers)
        cor_shared_informer_free(shared);
    cor_vec_release(&cluster->informers);
    cor_discovery_free(cluster->context.discovery);
    cor_timer_stop(&cluster->review);
    free(cluster);
}

struct cor_discovery *cor_cluster_discovery(struct cor_cluster *cluster)
{
    return cluster->context.discovery;
}

struct cor_shared_informer *cor_cluster_informer(struct cor_cluster *cluster,
                                                 const struct cor_watch *watch)
{
    cor_vec_each (struct cor_shared_informer, shared, &cluster->informers) {
        if (cor_shared_informer_suits(shared, watch))
            return shared;
    }
    struct cor_shared_informer *shared = cor_shared_informer_new(&cluster->context, watch);
    cor_vec_push(&cluster->informers, shared);
    return shared;
}

void cor_cluster_relist(struct cor_cluster *cluster)
{
    cor_vec_each (struct cor_shared_informer, shared, &cluster->informers)
        cor_shared_informer_relist(shared);
    cor_timer_hasten(&cluster->review, 0);
}

static const struct cor_shared_informer *first_feed_of(const struct cor_cluster *cluster,
                                                       const struct cor_kind *kind)
{
    cor_vec_each (const struct cor_shared_informer, shared, &cluster->informers) {
        if (cor_kind_equal(cor_shared_informer_kind(shared), kind))
            return shared;
    }
    return NULL;
}

static void measure_kind(const struct cor_cluster *cluster, const struct cor_kind *kind,
                         struct cor_page *page)
{
    struct cor_shared_informer_usage usage = {0};
    cor_vec_each (const struct cor_shared_informer, shared, &cluster->informers) {
        if (cor_kind_equal(cor_shared_informer_kind(shared), kind))
            cor_shared_informer_add_usage(shared, &usage);
    }
    if (usage.informers == 0)
        return;

    const char *const *labels = COR_STRINGS(kind->group, kind->name);
    cor_page_gauge(page, &objects, labels, (double)usage.objects);
    cor_page_gauge(page, &bytes, labels, (double)usage.bytes);
    cor_page_gauge(page, &failing, labels, usage.failing > 0);
}

void cor_cluster_measure(const struct cor_cluster *cluster, struct cor_page *page)
{
    cor_vec_each (const struct cor_shared_informer, shared, &cluster->informers) {
        if (shared == first_feed_of(cluster, cor_shared_informer_kind(shared)))
            measure_kind(cluster, cor_shared_informer_kind(shared), page);
    }
}

void cor_cluster_learn(struct cor_cluster *cluster, const struct cor_kind *kind,
                       struct cor_span object)
{
    cor_vec_each (struct cor_shared_informer, shared, &cluster->informers) {
        if (cor_kind_equal(cor_shared_informer_kind(shared), kind))
            cor_shared_informer_learn(shared, object);
    }
}

void cor_cluster_learn_gone(struct cor_cluster *cluster, const struct cor_kind *kind,
                            const char *key, const char *uid, const char *version)
{
    cor_vec_each (struct cor_shared_informer, shared, &cluster->informers) {
        if (cor_kind_equal(cor_shared_informer_kind(shared), kind))
            cor_shared_informer_learn_gone(shared, key, uid, version);
    }
}
