/* The clusters that an Application is sent to. */
#include "application/internal.h"

#include <string.h>

static bool is_empty_or(const json_t *ref, const char *field, const char *text)
{
    return meta_is_blank(ref, field) || cor_is(ref, text, field);
}

static bool may_refer_to(const json_t *ref, const struct cor_kind *kind)
{
    cor_auto_free char *api_version = cor_api_version_new(kind->group, kind->versions[0]);
    return is_empty_or(ref, "kind", kind->name) && is_empty_or(ref, "apiVersion", api_version);
}

/* The values under which `appl_index_cluster` files a cluster that is not being deleted. */
#define ANY_CLUSTER "any"
#define ANSWERING_CLUSTER "answering"

static void index_cluster(const json_t *cluster, json_t *values)
{
    if (cor_is_deleting(cluster))
        return;
    cor_push(values, cor_str_new(ANY_CLUSTER));
    if (cor_condition_of(cluster, HYB_AGENT_CONNECTED) && hyb_cluster_is_accepted(cluster) &&
        hyb_cluster_is_available(cluster))
        cor_push(values, cor_str_new(ANSWERING_CLUSTER));
}

const struct cor_index appl_index_cluster = {.compute = index_cluster, .spans_namespaces = true};

static bool is_target(struct cor_key cluster, const json_t *ref)
{
    return cor_is(ref, cluster.name, "name") &&
           (!*cluster.ns || is_empty_or(ref, "namespace", cluster.ns));
}

struct cluster_search {
    const json_t *target; /* NULL for every cluster */
    json_t *namespaces;
};

static void consider_cluster(void *arg, struct cor_key cluster)
{
    const struct cluster_search *search = arg;

    /* The hub's own objects are found without an agent. */
    if (!cor_str_equal(cluster.name, HYB_LOCAL_CLUSTER) &&
        (!search->target || is_target(cluster, search->target)))
        meta_add_key(search->namespaces, meta_nonempty(cluster.ns) ?: cluster.name);
}

static json_t *namespaces_new(const struct cor_view *view, const char *filed_under,
                              const json_t *target)
{
    struct cluster_search search = {target, cor_object_new()};
    hyb_visit_keys(view, hyb_cluster_kind(view), &appl_index_cluster, filed_under, consider_cluster,
                   &search);
    return search.namespaces;
}

/* Only Coracle's agent says when it has finished, and it reads only ManifestWorks. */
json_t *appl_answering_new(const struct cor_view *view)
{
    return hyb_wrapper_kind(view) == &kind_manifest_work
               ? namespaces_new(view, ANSWERING_CLUSTER, NULL)
               : cor_object_new();
}

/* Parses the annotation by which an Application limits discovery to one cluster. */
static json_t *target_new(const char *text, struct cor_error *err)
{
    json_auto_t *ref = cor_json_parse(text, strlen(text), err);
    if (ref && !meta_get_nonempty(ref, "name"))
        cor_fail(err, COR_E_INVALID, "it must be an object with a 'name'");
    else if (ref && !may_refer_to(ref, &kind_managed_cluster) &&
             !may_refer_to(ref, &kind_registry_cluster))
        cor_fail(err, COR_E_INVALID, "it must refer to a ManagedCluster or a Cluster");
    else if (ref)
        return cor_take(&ref);
    hyb_fail(err, HYB_INVALID_TARGET, "annotation '%s': %s", HYB_DISCOVERY_TARGET, err->message);
    return NULL;
}

json_t *appl_targets_new(const struct cor_view *view, const json_t *app, struct cor_plan *plan,
                         struct cor_error *err)
{
    if (!appl_is_discovering(app))
        return cor_object_new();
    if (!hyb_check_clusters(view, err))
        return NULL;
    const char *text = meta_nonempty(cor_annotation(app, HYB_DISCOVERY_TARGET));
    if (!text)
        return namespaces_new(view, ANY_CLUSTER, NULL);

    json_auto_t *target = target_new(text, err);
    if (!target)
        return NULL;
    json_t *namespaces = namespaces_new(view, ANY_CLUSTER, target);
    if (cor_len(namespaces) == 0) {
        hyb_fail(err, HYB_CLUSTER_NOT_FOUND, "there is no remote cluster '%s'",
                 cor_get_str(target, "name"));
        cor_plan_refuse(plan, 0, err);
    }
    return namespaces;
}
