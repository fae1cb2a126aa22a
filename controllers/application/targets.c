#include "application/targets.h"

#include "application/request.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "hybrid/reasons.h"
#include "meta/values.h"
#include "shared/hybrid/clusters.h"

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

static bool check_target(const json_t *ref, struct cor_error *err)
{
    if (!meta_get_nonempty(ref, "name"))
        return cor_fail(err, COR_E_INVALID, "it must be an object with a 'name'");
    if (!may_refer_to(ref, &kind_managed_cluster) && !may_refer_to(ref, &kind_registry_cluster))
        return cor_fail(err, COR_E_INVALID, "it must refer to a ManagedCluster or a Cluster");
    return true;
}

static json_t *target_new(const char *text, struct cor_error *err)
{
    json_auto_t *ref = cor_json_parse(text, strlen(text), err);
    if (ref && check_target(ref, err))
        return cor_take(&ref);
    hyb_fail(err, HYB_INVALID_TARGET, "annotation '%s': %s", HYB_DISCOVERY_TARGET, err->message);
    return NULL;
}

static bool is_target(const json_t *cluster, const json_t *ref)
{
    const char *ns = cor_namespace(cluster);
    return cor_is(ref, cor_name(cluster), "name") && (!*ns || is_empty_or(ref, "namespace", ns));
}

/* A NULL `target` stands for every cluster. */
static json_t *namespaces_new(const struct cor_view *view, const json_t *target)
{
    json_t *namespaces = cor_object_new();
    json_auto_t *clusters = hyb_clusters_new(view);
    cor_each (cluster, clusters) {
        /* The hub's own objects are found without an agent. */
        if (!cor_str_equal(cor_name(cluster), HYB_LOCAL_CLUSTER) &&
            (!target || is_target(cluster, target)))
            meta_add_key(namespaces, hyb_cluster_namespace(cluster));
    }
    return namespaces;
}

static json_t *narrowed_new(const struct cor_view *view, const char *text, struct cor_plan *plan)
{
    struct cor_error err;
    json_auto_t *target = target_new(text, &err);
    json_t *namespaces = target ? namespaces_new(view, target) : NULL;
    if (cor_len(namespaces) > 0)
        return namespaces;

    if (target)
        hyb_fail(&err, HYB_CLUSTER_NOT_FOUND, "there is no remote cluster '%s'",
                 cor_get_str(target, "name"));
    cor_plan_refuse(plan, 0, &err);
    return namespaces;
}

json_t *appl_targets_new(const struct cor_view *view, const json_t *app, struct cor_plan *plan)
{
    if (!appl_is_discovering(app))
        return cor_object_new();

    struct cor_error err;
    if (!hyb_check_clusters(view, &err)) {
        cor_plan_refuse(plan, 0, &err);
        return NULL;
    }
    const char *text = cor_annotation(app, HYB_DISCOVERY_TARGET);
    return text && *text ? narrowed_new(view, text, plan) : namespaces_new(view, NULL);
}
