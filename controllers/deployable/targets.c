/* The list of targets that a placement comes to. */
#include "deployable/internal.h"

#include <stdlib.h>

void dpl_targets_release(struct dpl_targets *targets)
{
    for (size_t i = 0; i < targets->len; i++) {
        free(targets->items[i].key);
        free(targets->items[i].ns);
        free(targets->items[i].type);
    }
    free(targets->items);
    json_decref(targets->keys);
}

static void add_target(struct dpl_search *search, struct cor_key key, const char *type,
                       struct dpl_target target)
{
    struct dpl_targets *targets = search->targets;
    cor_auto_free char *text = cor_format("%s/%s", key.ns, key.name);
    if (!meta_add_key(targets->keys, text))
        return;

    target.key = cor_take(&text);
    target.ns = cor_str_copy(key.ns);
    target.type = cor_str_copy(type);
    targets->items = cor_resize(targets->items, targets->len + 1, sizeof target);
    targets->items[targets->len++] = target;
}

void dpl_add_local(struct dpl_search *search, const json_t *deployer)
{
    add_target(
        search, cor_key_of(deployer), hyb_deployer_type(deployer),
        (struct dpl_target){.place = hyb_get(search->view, &kind_deployer, cor_key_of(deployer)),
                            .is_cluster_scoped = hyb_deployer_is_cluster_scoped(deployer)});
}

static const char *why_unreachable(const json_t *cluster)
{
    if (!hyb_cluster_is_accepted(cluster))
        return "the hub has not accepted the cluster";
    return hyb_cluster_is_available(cluster) ? NULL : "the cluster is not available";
}

static void add_remote(struct dpl_search *search, struct cor_key key, const char *type,
                       const json_t *cluster)
{
    add_target(search, key, type,
               (struct dpl_target){
                   .place = cluster, .is_remote = true, .unreachable = why_unreachable(cluster)});
}

static const char *type_of_cluster(const struct cor_view *view, struct cor_key key)
{
    const json_t *set = cor_get(hyb_get(view, &kind_deployer_set, key), "spec");
    const json_t *entries = cor_get(set, "deployers");
    const json_t *chosen = cor_find(entries, "key", cor_get_str(set, "defaultDeployer"));
    return hyb_deployer_type(chosen ?: cor_at(entries, 0));
}

bool dpl_is_deployer(const json_t *object)
{
    return cor_str_equal(cor_kind_name(object), kind_deployer.name);
}

void dpl_add_decision(struct dpl_search *search, const json_t *chosen)
{
    if (!dpl_is_deployer(chosen)) {
        struct cor_key key = {hyb_cluster_namespace(chosen), cor_name(chosen)};
        add_remote(search, key, type_of_cluster(search->view, key), chosen);
    } else if (hyb_deployer_is_local(chosen)) {
        dpl_add_local(search, chosen);
    } else {
        add_remote(search, cor_key_of(chosen), hyb_deployer_type(chosen),
                   hyb_cluster_in(search->view, cor_namespace(chosen)));
    }
}

void dpl_add_named_cluster(struct dpl_search *search, const char *ns, const char *name)
{
    struct cor_key key = {meta_nonempty(ns) ?: name, name};
    const json_t *cluster = hyb_cluster_get(search->view, key);
    if (cluster)
        dpl_add_decision(search, cluster);
    else
        add_remote(search, key, type_of_cluster(search->view, key), NULL);
}
