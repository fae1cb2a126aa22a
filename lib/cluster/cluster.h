/*
 * One API server as this process knows it: its client, what it serves, the informers that cache its
 * objects, and whether it is up or down.
 *
 * When the link drops:
 *
 *  1. Watches break. Their caches are then stale (cache/informer.c), and no controller plans from a
 *     stale cache (controller/controller.c).
 *  2. The cluster holds those informers back, and probes the server. If that fails, the cluster is
 *     down: all informers are held, keys collect in the work queues, and the probe repeats.
 *  3. Once a probe is answered, the informers resume their watches and catch up. Meanwhile a few of
 *     them check that the server has not come back from a backup. If it has, all of them list.
 *  4. A controller goes on when those checks have passed and the last of its caches has caught up.
 *
 * Clusters share nothing but the loop, so one that is down does not stop work on another.
 */
#ifndef COR_CLUSTER_CLUSTER_H
#define COR_CLUSTER_CLUSTER_H

#include "cluster/prober.h"
#include "cluster/shared_informer.h"
#include "events/recorder.h"

/* Other modules read these members, and never change them. */
struct cor_cluster {
    const char *name; /* see cor_cluster_set_name() */
    struct cor_loop *loop;
    struct cor_client *client;
    struct cor_discovery *discovery;
    struct cor_prober *prober;
    struct cor_recorder *recorder;
    const char *const *namespaces; /* those to watch: ends in NULL, or is NULL for all */
    struct cor_vec informers;      /* of struct cor_shared_informer */
    struct cor_map dynamic_kinds;  /* of struct cor_dynamic_kind */
    unsigned discovery_rounds;     /* that have ended */
    bool lists_once;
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

/*
 * Names it for `cluster` in struct cor_watch, and for the log. Borrows `name`, which may be NULL.
 */
void cor_cluster_set_name(struct cor_cluster *cluster, const char *name);

/* Finds or makes the informer for `watch`, which is borrowed. It lives as long as the cluster. */
struct cor_shared_informer *cor_cluster_informer(struct cor_cluster *cluster,
                                                 const struct cor_watch *watch);

/*
 * A kind of coracle/dynamic.h in one version, and the informer that all controllers share for it.
 */
struct cor_dynamic_kind {
    struct cor_kind kind;
    struct cor_shared_informer *informer;

    /* What `kind` points to. */
    struct cor_resource resource;
    const char *versions[2];
    char *name;

    char id[];
};

/* Finds or makes the one for a discovered resource. It lives as long as the cluster. */
const struct cor_dynamic_kind *cor_cluster_dynamic_kind(struct cor_cluster *cluster,
                                                        const char *name,
                                                        const struct cor_resource *resource);

/*
 * Says that some state has changed. Informers are then started and stopped, and `on_update` is
 * called, from the loop. That cannot be done at once, because the caller may be such an informer.
 */
void cor_cluster_update_soon(struct cor_cluster *cluster);

/* For a command that reads once: the informers that start from now on list, and never watch. */
void cor_cluster_list_once(struct cor_cluster *cluster);

/* Makes each cache stale until it has every change that the server has stored by now. */
void cor_cluster_catch_up(struct cor_cluster *cluster);

/* Shows the reply to one of our own requests to every informer of `kind`, ahead of its watch. */
void cor_cluster_learn(struct cor_cluster *cluster, const struct cor_kind *kind,
                       struct cor_span object);
void cor_cluster_learn_gone(struct cor_cluster *cluster, const struct cor_kind *kind,
                            const char *key, const char *uid, const char *version);

#endif
