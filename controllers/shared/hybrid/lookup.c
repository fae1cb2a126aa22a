#include "shared/hybrid/hybrid.h"

const struct cor_index hyb_index_all = {.spans_namespaces = true};

const struct cor_index hyb_index_label_value = {.field = "metadata.labels.*"};

bool hyb_is_served(const struct cor_view *view, const struct cor_kind *kind)
{
    return kind && cor_view_state(view, kind) != COR_KIND_UNSERVED;
}

bool hyb_fail_unserved(struct cor_error *err, const struct cor_kind *kind)
{
    return hyb_fail(err, HYB_MISSING_API, "the hub lacks the CRD '%s.%s'", kind->plural,
                    kind->group);
}

const json_t *hyb_get(const struct cor_view *view, const struct cor_kind *kind, struct cor_key key)
{
    return hyb_is_served(view, kind) ? cor_view_get(view, kind, key) : NULL;
}

const json_t *hyb_find(const struct cor_view *view, const struct cor_kind *kind,
                       const struct cor_index *index, const char *ns, const char *value)
{
    return hyb_is_served(view, kind) ? cor_view_find(view, kind, index, ns, value) : NULL;
}

void hyb_visit_keys(const struct cor_view *view, const struct cor_kind *kind,
                    const struct cor_index *index, const char *value,
                    void (*visit)(void *arg, struct cor_key key), void *arg)
{
    if (hyb_is_served(view, kind))
        cor_view_visit_keys(view, kind, index, "", value, visit, arg);
}

bool hyb_discover(const struct cor_view *view, const json_t *object, struct cor_served_kind *served,
                  struct cor_error *err)
{
    /* The error keeps its code, and so is retried: nobody is woken when a kind is installed. */
    return cor_view_discover(view, cor_get_str_or(object, "", "apiVersion"), cor_kind_name(object),
                             served, err) ||
           cor_blame(err, HYB_UNKNOWN_KIND);
}

const char *hyb_namespace_for(const struct cor_view *view, const json_t *object, const char *ns)
{
    struct cor_served_kind served;
    struct cor_error err;
    return hyb_discover(view, object, &served, &err) && !served.is_namespaced ? NULL : ns;
}

static const struct cor_kind *newest_served(const struct cor_view *view,
                                            const struct cor_kind *outdated)
{
    if (hyb_is_served(view, outdated->successor))
        return outdated->successor;
    return hyb_is_served(view, outdated) ? outdated : NULL;
}

const struct cor_kind *hyb_cluster_kind(const struct cor_view *view)
{
    return newest_served(view, &kind_registry_cluster);
}

const struct cor_kind *hyb_wrapper_kind(const struct cor_view *view)
{
    const char *choice = cor_view_setting(view, HYB_FLAG_WRAPPER) ?: "auto";
    if (cor_str_equal(choice, "auto"))
        return newest_served(view, &kind_ocm_deployable);

    const struct cor_kind *kind =
        cor_str_equal(choice, "deployable") ? &kind_ocm_deployable : &kind_manifest_work;
    return hyb_is_served(view, kind) ? kind : NULL;
}

bool hyb_check_wrappers(const struct cor_view *view, struct cor_error *err)
{
    bool wants_older = cor_str_equal(cor_view_setting(view, HYB_FLAG_WRAPPER), "deployable");
    return hyb_wrapper_kind(view) ||
           hyb_fail_unserved(err, wants_older ? &kind_ocm_deployable : &kind_manifest_work);
}

const struct cor_kind *hyb_rule_kind(const struct cor_view *view)
{
    return newest_served(view, &kind_ocm_placement_rule);
}

void hyb_wake_key(struct cor_wakeups *wakeups, const char *key)
{
    cor_auto_free char *text = cor_str_copy(key ?: "");
    struct cor_key parts = cor_key_split(text);
    if (*parts.ns)
        cor_wake(wakeups, parts);
}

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
