/*
 * One API server as this process knows it: its client, what it serves, the informers that cache its
 * objects, and whether it is up or down.
 *
 * When the link drops:
 *
 *  1. Watches break. Each informer marks its cache stale (cache/informer.c), and no controller
 * plans from a stale cache (controller/controller.c).
 *  2. Each informer tries to catch up: it checks that the server has not gone back in time, and
 *     watches on. If only a connection was lost, that is all.
 *  3. Meanwhile the cluster probes the server, by asking discovery. If that fails, the cluster is
 *     down. Its informers then send nothing, keys collect in the work queues, and the probe repeats
 *     every few seconds.
 *  4. Once the probe is answered, the cluster is up. Every informer that has lost its watch lists
 *     again, because the server may have come back from a backup.
 *  5. A controller goes on when the last of its caches is fresh, and retries what failed meanwhile.
 *
 * Clusters share nothing but the loop, so one that is down does not stop work on another.
 */
#ifndef COR_CLUSTER_CLUSTER_H
#define COR_CLUSTER_CLUSTER_H

#include "cluster/shared_informer.h"
#include "events/recorder.h"

/* Other modules read these members, and never change them. */
struct cor_cluster {
    struct cor_loop *loop;
    struct cor_client *client;
    struct cor_discovery *discovery;
    struct cor_recorder *recorder;
    const char *const *namespaces; /* those to watch: ends in NULL, or is NULL for all */
    struct cor_vec informers;      /* of struct cor_shared_informer */
    bool is_down;

    struct cor_timer update;   /* see cor_cluster_update_soon() */
    bool has_discovery_result; /* a round has succeeded since the last update */
    void (*on_update)(void *arg);
    void *arg;
};

/*
 * `on_update` is called from the loop whenever the cluster or one of its informers may have changed
 * its state. Borrows `loop`, `client` and `namespaces`.
 */
struct cor_cluster *cor_cluster_new(struct cor_loop *loop, struct cor_client *client,
                                    const char *const *namespaces, void (*on_update)(void *arg),
                                    void *arg);
void cor_cluster_free(struct cor_cluster *cluster);

/* The one informer that suits `watch`, which is borrowed. It lives as long as the cluster. */
struct cor_shared_informer *cor_cluster_informer(struct cor_cluster *cluster,
                                                 const struct cor_watch *watch);

/*
 * Says that some state has changed. Informers are then started and stopped, and `on_update` is
 * called, from the loop. That cannot be done at once, because the caller may be such an informer.
 */
void cor_cluster_update_soon(struct cor_cluster *cluster);

/* Has every informer list again. None is synced until it has. */
void cor_cluster_relist(struct cor_cluster *cluster);

/* Shows the reply to one of our own requests to every informer of `kind`, ahead of its watch. */
void cor_cluster_learn(struct cor_cluster *cluster, const struct cor_kind *kind,
                       struct cor_span object);
void cor_cluster_learn_gone(struct cor_cluster *cluster, const struct cor_kind *kind,
                            const char *key, const char *uid, const char *version);

#endif
