/* Everything that one process watches: its feeds, and the discovery that they follow. */
#ifndef COR_CLUSTER_CLUSTER_H
#define COR_CLUSTER_CLUSTER_H

#include "cluster/shared_informer.h"

struct cor_cluster;

/* `on_review` is called from the loop whenever the state of some feed may have changed.
 * `namespaces` ends in NULL, or is NULL for all; it is borrowed. */
struct cor_cluster *cor_cluster_new(struct cor_loop *loop, struct cor_client *client,
                                    const char *const *namespaces, void (*on_review)(void *arg),
                                    void *arg);
void cor_cluster_free(struct cor_cluster *cluster);

struct cor_discovery *cor_cluster_discovery(struct cor_cluster *cluster);

/* The one feed that suits `watch`, which is borrowed. It lives as long as the cache. */
struct cor_shared_informer *cor_cluster_informer(struct cor_cluster *cluster,
                                                 const struct cor_watch *watch);

/* Has every feed list again. None is synced until it has. */
void cor_cluster_relist(struct cor_cluster *cluster);

/* Adds the metrics of each kind that is being watched. */
void cor_cluster_measure(const struct cor_cluster *cluster, struct cor_page *page);

/* Shows the reply to one of our own requests to every feed of `kind`. */
void cor_cluster_learn(struct cor_cluster *cluster, const struct cor_kind *kind,
                       struct cor_span object);
void cor_cluster_learn_gone(struct cor_cluster *cluster, const struct cor_kind *kind,
                            const char *key, const char *uid, const char *version);

#endif
