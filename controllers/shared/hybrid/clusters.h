/* Managed clusters, in either dialect. Those that are being deleted are left out. */
#ifndef CONTROLLERS_SHARED_HYBRID_CLUSTERS_H
#define CONTROLLERS_SHARED_HYBRID_CLUSTERS_H

#include <coracle/controller.h>

/* The name under which a hub manages itself. */
#define HYB_LOCAL_CLUSTER "local-cluster"

/* Declares both cluster kinds, with their labels and `fields`, which may be NULL. */
void hyb_watch_clusters(struct cor_setup *setup, const char *const *fields);

/* What a watch must keep for the questions below. */
#define HYB_CLUSTER_FIELDS                                                                         \
    "spec.hubAcceptsClient", "spec.taints.key", "status.conditions.type", "status.conditions.status"

/* Each is false only if the cluster says so, since a hub without OCM fills in none of this. */
bool hyb_cluster_is_accepted(const json_t *cluster);
bool hyb_cluster_is_available(const json_t *cluster);

/* The condition that says whether it is available, or NULL. */
const json_t *hyb_cluster_availability(const json_t *cluster);

/* Whether it is accepted and available and has no taint, and so may be chosen for something new. */
bool hyb_cluster_is_schedulable(const json_t *cluster);

/* A list of all of them, by namespace and name. */
json_t *hyb_clusters_new(const struct cor_view *view);

/* The cluster at `key`, or NULL. Its namespace matters only for a registry Cluster. */
const json_t *hyb_cluster_get(const struct cor_view *view, struct cor_key key);

/* The first cluster whose wrappers live in `ns`, or NULL. */
const json_t *hyb_cluster_in(const struct cor_view *view, const char *ns);

/* Where its wrappers live. */
const char *hyb_cluster_namespace(const json_t *cluster);

/* Fails if the hub serves no kind of cluster. Nothing may then be removed for want of one. */
bool hyb_check_clusters(const struct cor_view *view, struct cor_error *err);

#endif
