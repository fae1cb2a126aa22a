/* Managed clusters in either dialect, and Deployers. */
#include "shared/hybrid/hybrid.h"

void hyb_watch_clusters(struct cor_setup *setup, const struct cor_watch *model)
{
    struct cor_watch watch = *model;
    watch.is_optional = true;
    watch.is_cluster_wide = true;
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
    return cor_condition_of(cluster, HYB_CLUSTER_AVAILABLE)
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

void hyb_watch_deployers(struct cor_setup *setup)
{
    static const char *const fields[] = {"spec", ANNOTATION_FIELD(HYB_DEPLOYER_IN_CLUSTER), NULL};
    static const struct cor_index *const indexes[] = {&hyb_index_all, &cor_index_namespace, NULL};
    struct cor_watch watch = {
        .kind = &kind_deployer,
        .fields = fields,
        .indexes = indexes,
        .is_optional = true,
        .is_cluster_wide = true,
    };
    cor_setup_watch(setup, &watch);
}

json_t *hyb_visible_deployers_new(const struct cor_view *view, const char *requester)
{
    json_auto_t *namespaces = hyb_trusted_new(view);
    json_t *visible = cor_array_new();
    if (cor_has(namespaces, "*")) {
        meta_list_add_all(visible, hyb_find(view, &kind_deployer, &hyb_index_all, "", ""));
        return visible;
    }

    meta_add_key(namespaces, requester);
    json_auto_t *in_order = cor_sorted_keys_new(namespaces);
    cor_each (ns, in_order) {
        meta_list_add_all(visible,
                          hyb_find(view, &kind_deployer, &cor_index_namespace, cor_as_str(ns), ""));
    }
    return visible;
}

json_t *hyb_implicit_deployer_new(const char *ns)
{
    json_t *deployer = hyb_object_new(&kind_deployer, (struct cor_key){ns, HYB_KUBERNETES});
    cor_set_str(deployer, HYB_KUBERNETES, "spec", "type");
    return deployer;
}

const char *hyb_deployer_type(const json_t *deployer)
{
    return meta_get_nonempty(deployer, "spec", "type") ?: HYB_KUBERNETES;
}

bool hyb_deployer_is_local(const json_t *deployer)
{
    return !cor_str_equal(cor_annotation(deployer, HYB_DEPLOYER_IN_CLUSTER), "false");
}

bool hyb_deployer_is_cluster_scoped(const json_t *deployer)
{
    return cor_is(deployer, "Cluster", "spec", "scope");
}
