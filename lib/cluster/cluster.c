#include "cluster/cluster.h"

#include "base/log.h"

#include <stdlib.h>

static void set_down(struct cor_cluster *cluster, bool is_down)
{
    if (is_down && !cluster->is_down)
        cor_log_info("the API server is down; waiting for it");
    if (!is_down && cluster->is_down)
        cor_log_info("the API server is up again");
    cluster->is_down = is_down;
}

static bool any_informer(const struct cor_cluster *cluster,
                         bool (*test)(const struct cor_shared_informer *))
{
    cor_vec_each (const struct cor_shared_informer, informer, &cluster->informers) {
        if (test(informer))
            return true;
    }
    return false;
}

static enum cor_server_state server_state(const struct cor_cluster *cluster)
{
    if (cluster->is_down)
        return COR_SERVER_DOWN;
    return any_informer(cluster, cor_shared_informer_works) ? COR_SERVER_WORKS : COR_SERVER_UP;
}

/* Discovery failing while every watch works is no outage: we go on with the kinds that we know. */
static void update(void *arg)
{
    struct cor_cluster *cluster = arg;
    bool is_in_doubt = cluster->is_down || any_informer(cluster, cor_shared_informer_is_stale);
    set_down(cluster, is_in_doubt && cor_discovery_finds_server_down(cluster->discovery));

    enum cor_server_state server = server_state(cluster);
    cor_vec_each (struct cor_shared_informer, informer, &cluster->informers)
        cor_shared_informer_update(informer, server);
    cluster->has_discovery_result = false;

    /* This is the probe. Its result brings us back here, so it repeats for as long as it must. */
    if (is_in_doubt)
        cor_discovery_refresh(cluster->discovery);
    cluster->on_update(cluster->arg);
}

void cor_cluster_update_soon(struct cor_cluster *cluster)
{
    cor_timer_hasten(&cluster->update, 0);
}

static void on_discovery(void *arg, bool has_result)
{
    struct cor_cluster *cluster = arg;
    cluster->has_discovery_result |= has_result;
    cor_cluster_update_soon(cluster);
}

struct cor_cluster *cor_cluster_new(struct cor_loop *loop, struct cor_client *client,
                                    const char *const *namespaces, void (*on_update)(void *arg),
                                    void *arg)
{
    struct cor_cluster *cluster = cor_alloc(sizeof *cluster);
    *cluster = (struct cor_cluster){
        .loop = loop,
        .client = client,
        .discovery = cor_discovery_new(loop, client, on_discovery, cluster),
        .recorder = cor_recorder_new(loop, client),
        .namespaces = namespaces,
        .on_update = on_update,
        .arg = arg,
    };
    cor_timer_init(&cluster->update, loop, update, cluster);
    return cluster;
}

void cor_cluster_free(struct cor_cluster *cluster)
{
    if (!cluster)
        return;
    cor_recorder_free(cluster->recorder);
    cor_vec_each (struct cor_shared_informer, informer, &cluster->informers)
        cor_shared_informer_free(informer);
    cor_vec_release(&cluster->informers);
    cor_discovery_free(cluster->discovery);
    cor_timer_stop(&cluster->update);
    free(cluster);
}

struct cor_shared_informer *cor_cluster_informer(struct cor_cluster *cluster,
                                                 const struct cor_watch *watch)
{
    cor_vec_each (struct cor_shared_informer, informer, &cluster->informers) {
        if (cor_shared_informer_suits(informer, watch))
            return informer;
    }
    struct cor_shared_informer *informer = cor_shared_informer_new(cluster, watch);
    cor_vec_push(&cluster->informers, informer);
    return informer;
}

void cor_cluster_relist(struct cor_cluster *cluster)
{
    cor_vec_each (struct cor_shared_informer, informer, &cluster->informers)
        cor_shared_informer_relist(informer);
    cor_cluster_update_soon(cluster);
}

void cor_cluster_learn(struct cor_cluster *cluster, const struct cor_kind *kind,
                       struct cor_span object)
{
    cor_vec_each (struct cor_shared_informer, informer, &cluster->informers) {
        if (cor_kind_equal(cor_shared_informer_kind(informer), kind))
            cor_shared_informer_learn(informer, object);
    }
}

void cor_cluster_learn_gone(struct cor_cluster *cluster, const struct cor_kind *kind,
                            const char *key, const char *uid, const char *version)
{
    cor_vec_each (struct cor_shared_informer, informer, &cluster->informers) {
        if (cor_kind_equal(cor_shared_informer_kind(informer), kind))
            cor_shared_informer_learn_gone(informer, key, uid, version);
    }
}
