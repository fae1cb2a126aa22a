#include "shared/hybrid/clusters.h"

#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/lookup.h"

void hyb_watch_clusters(struct cor_setup *setup, const char *const *fields)
{
    static const struct cor_index *const indexes[] = {&hyb_index_all, &cor_index_namespace, NULL};
    struct cor_watch watch = {
        .fields = fields,
        .indexes = indexes,
        .is_optional = true,
        .is_cluster_wide = true,
    };
    watch.kind = &kind_managed_cluster;
    cor_setup_watch(setup, &watch);
    watch.kind = &kind_registry_cluster;
    cor_setup_watch(setup, &watch);
}

bool hyb_cluster_is_accepted(const json_t *cluster)
{
    return cor_get_bool(cluster, true, "spec", "hubAcceptsClient");
}

const json_t *hyb_cluster_availability(const json_t *cluster)
{
    return cor_condition_of(cluster, "ManagedClusterConditionAvailable")
               ?: cor_condition_of(cluster, "OK"); /* of a registry Cluster */
}

bool hyb_cluster_is_available(const json_t *cluster)
{
    const json_t *condition = hyb_cluster_availability(cluster);
    return !condition || cor_is(condition, "True", "status");
}

bool hyb_cluster_is_schedulable(const json_t *cluster)
{
    return hyb_cluster_is_accepted(cluster) && hyb_cluster_is_available(cluster) &&
           cor_len(cor_get(cluster, "spec", "taints")) == 0;
}

bool hyb_check_clusters(const struct cor_view *view, struct cor_error *err)
{
    return hyb_cluster_kind(view) || hyb_fail_unserved(err, &kind_managed_cluster);
}

json_t *hyb_clusters_new(const struct cor_view *view)
{
    json_t *clusters = cor_array_new();
    cor_each (cluster, hyb_find(view, hyb_cluster_kind(view), &hyb_index_all, "", "")) {
        if (!cor_is_deleting(cluster))
            cor_list_add(clusters, cluster);
    }
    return clusters;
}

const json_t *hyb_cluster_get(const struct cor_view *view, struct cor_key key)
{
    const struct cor_kind *kind = hyb_cluster_kind(view);
    if (kind == &kind_managed_cluster)
        key.ns = "";
    const json_t *cluster = hyb_get(view, kind, key);
    return cor_is_deleting(cluster) ? NULL : cluster;
}

const json_t *hyb_cluster_in(const struct cor_view *view, const char *ns)
{
    const struct cor_kind *kind = hyb_cluster_kind(view);
    if (kind == &kind_managed_cluster)
        return hyb_cluster_get(view, (struct cor_key){"", ns});

    cor_each (cluster, hyb_find(view, kind, &cor_index_namespace, ns, "")) {
        if (!cor_is_deleting(cluster))
            return cluster;
    }
    return NULL;
}

const char *hyb_cluster_namespace(const json_t *cluster)
{
    return meta_nonempty(cor_namespace(cluster)) ?: cor_name(cluster);
}
