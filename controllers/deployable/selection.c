#include "deployable/selection.h"

#include "deployable/children.h"
#include "deployable/siblings.h"

#include "builtin/kinds.h"
#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/clusters.h"
#include "shared/hybrid/deployers.h"
#include "shared/hybrid/lookup.h"
#include "shared/hybrid/templates.h"
#include "shared/hybrid/wrappers.h"

#include <string.h>

static bool names_each(const json_t *refs)
{
    cor_each (ref, refs) {
        if (!meta_get_nonempty(ref, "name"))
            return false;
    }
    return cor_len(refs) > 0;
}

json_t *dpl_clusters_for_new(struct dpl_search *search, const json_t *refs)
{
    const struct cor_view *view = search->view;
    if (!hyb_check_clusters(view, search->err)) {
        dpl_unresolved(search, "%s", search->err->message);
        return NULL;
    }
    if (hyb_cluster_kind(view) != &kind_managed_cluster || !names_each(refs))
        return hyb_clusters_new(view);

    json_t *clusters = cor_array_new();
    cor_each (ref, refs) {
        const json_t *cluster = hyb_cluster_get(view, hyb_ref_key(ref, ""));
        if (cluster)
            cor_list_add(clusters, cluster);
    }
    return clusters;
}

/* What a reference leaves empty matches anything. A ManagedCluster has no namespace to match. */
static bool is_among(const json_t *candidate, const json_t *refs)
{
    struct cor_key own = cor_key_of(candidate);
    cor_each (ref, refs) {
        struct cor_key key = hyb_ref_key(ref, own.ns);
        if ((!*key.name || cor_str_equal(key.name, own.name)) &&
            (!*own.ns || cor_str_equal(key.ns, own.ns)))
            return true;
    }
    return false;
}

static json_t *matching_new(struct dpl_search *search, const json_t *rule, const json_t *candidates)
{
    const json_t *labels = cor_get(rule, "spec", "targetLabels");
    const json_t *refs = cor_get(rule, "spec", "targets");
    cor_auto(cor_selector) selector = cor_selector_new(labels, search->err);
    if (!selector) {
        dpl_unresolved(search, "'targetLabels' is invalid: %s", search->err->message);
        return NULL;
    }

    json_t *matching = cor_array_new();
    cor_each (candidate, candidates) {
        if ((!labels || cor_selector_matches(selector, cor_labels(candidate))) &&
            (cor_len(refs) == 0 || is_among(candidate, refs)))
            cor_list_add(matching, candidate);
    }
    return matching;
}

static const char *namespace_of(const json_t *candidate)
{
    return dpl_is_deployer(candidate) ? cor_namespace(candidate) : hyb_cluster_namespace(candidate);
}

/* Whether it is among the `keys` of targets. */
static bool is_listed(const json_t *keys, const json_t *candidate)
{
    cor_auto_free char *key = cor_format("%s/%s", namespace_of(candidate), cor_name(candidate));
    return cor_has(keys, key);
}

/* A claim may have been left behind there, so it counts only if the status has been lost. */
static bool has_child_at(const struct dpl_search *search, const json_t *candidate)
{
    bool is_local = dpl_is_deployer(candidate) && hyb_deployer_is_local(candidate);
    bool has_status = cor_len(cor_get(search->hdpl, "status", HYB_TARGETS)) > 0;
    cor_each (child, cor_get(search->children, namespace_of(candidate))) {
        bool is_claim = cor_is_kind(dpl_object_of(child), &kind_persistent_volume_claim);
        if (is_local == !hyb_wrapper_kind_of(child) && !(is_claim && has_status))
            return true;
    }
    return false;
}

static int compare_names(const json_t *a, const json_t *b)
{
    return strcmp(cor_name(a), cor_name(b)) ?: strcmp(cor_namespace(a), cor_namespace(b));
}

/* Those that are decided or in use come first, so a new candidate or an outage moves nothing. */
static json_t *established_new(const struct dpl_search *search, const json_t *rule,
                               const json_t *matching)
{
    json_t *ranked = cor_array_new();
    cor_each (candidate, matching) {
        if (is_among(candidate, cor_get(rule, "status", "decisions")))
            cor_list_add(ranked, candidate);
    }
    cor_each (candidate, matching) {
        if (is_listed(cor_get(search->hdpl, "status", HYB_TARGETS), candidate))
            cor_list_add(ranked, candidate);
    }
    cor_each (candidate, matching) {
        if (has_child_at(search, candidate))
            cor_list_add(ranked, candidate);
    }
    return ranked;
}

/* Those where the rest of its Application is, and then those that can take something new. */
static json_t *newcomers_new(const struct dpl_search *search, const json_t *matching)
{
    json_t *ranked = cor_array_new();
    json_auto_t *of_siblings = dpl_sibling_targets_new(search->view, search->hdpl);
    cor_each (candidate, matching) {
        if (is_listed(of_siblings, candidate))
            cor_list_add(ranked, candidate);
    }
    cor_each (candidate, matching) {
        if (hyb_cluster_is_schedulable(candidate))
            cor_list_add(ranked, candidate);
    }
    return ranked;
}

/* Returns whether there are enough then. */
static bool add_up_to(struct dpl_search *search, const json_t *candidates, int64_t count)
{
    cor_each (candidate, candidates) {
        if ((int64_t)search->targets->len < count)
            dpl_add_decision(search, candidate);
    }
    return (int64_t)search->targets->len >= count;
}

static bool choose(struct dpl_search *search, const json_t *rule, json_t *matching)
{
    int64_t replicas = cor_get_int(rule, INT64_MAX, "spec", "replicas");
    if (replicas < 0)
        return dpl_unresolved(search, "'replicas' is negative");
    if (replicas > 0 && cor_len(matching) == 0)
        return dpl_unresolved(search, "no cluster matches");
    if (!cor_has(rule, "spec", "replicas")) {
        add_up_to(search, matching, replicas);
        return true;
    }

    cor_list_sort(matching, compare_names);
    json_auto_t *established = established_new(search, rule, matching);
    if (add_up_to(search, established, replicas))
        return true;
    json_auto_t *newcomers = newcomers_new(search, matching);
    add_up_to(search, newcomers, replicas);
    return search->targets->len > 0 ||
           dpl_unresolved(search,
                          "each cluster that matches is unaccepted, unavailable or tainted");
}

static bool choose_clusters(struct dpl_search *search, const json_t *rule)
{
    json_auto_t *clusters = dpl_clusters_for_new(search, cor_get(rule, "spec", "targets"));
    json_auto_t *matching = clusters ? matching_new(search, rule, clusters) : NULL;
    return matching && choose(search, rule, matching);
}

static bool choose_deployers(struct dpl_search *search, const json_t *rule, const json_t *deployers)
{
    json_auto_t *matching = matching_new(search, rule, deployers);
    if (matching && cor_len(matching) == 0)
        return dpl_unresolved(search, "no Deployer matches");
    return matching && choose(search, rule, matching);
}

static bool choose_implicit_deployer(struct dpl_search *search, const json_t *rule)
{
    const json_t *entry = hyb_template_entry(search->hdpl, HYB_KUBERNETES);
    const char *ns = cor_namespace(cor_get(entry, "template"));
    json_auto_t *deployers = cor_array_new();
    cor_push(deployers,
             hyb_implicit_deployer_new(meta_nonempty(ns) ?: cor_namespace(search->hdpl)));
    return choose(search, rule, deployers);
}

static json_t *deployers_of_type_new(const struct dpl_search *search, const char *type)
{
    json_auto_t *visible = hyb_visible_deployers_new(search->view, cor_namespace(search->hdpl));
    json_t *deployers = cor_array_new();
    cor_each (deployer, visible) {
        if (cor_str_equal(hyb_deployer_type(deployer), type))
            cor_list_add(deployers, deployer);
    }
    return deployers;
}

static bool is_resource_of(const json_t *resource, const struct cor_kind *kind)
{
    return cor_is(resource, kind->group, "group") && cor_is(resource, kind->plural, "resource");
}

static bool by_deployer_type(struct dpl_search *search, const json_t *rule, const char *type)
{
    json_auto_t *deployers = deployers_of_type_new(search, type);
    if (cor_len(deployers) == 0 && cor_str_equal(type, HYB_KUBERNETES))
        return choose_implicit_deployer(search, rule);

    const json_t *aim = cor_get(cor_at(deployers, 0), "spec", "placementTarget");
    if (is_resource_of(aim, &kind_managed_cluster) || is_resource_of(aim, &kind_registry_cluster))
        return choose_clusters(search, rule);
    if (cor_len(aim) > 0 && !cor_is(aim, kind_deployer.plural, "resource"))
        return dpl_unresolved(search, "its Deployer places on neither clusters nor Deployers");
    return choose_deployers(search, rule, deployers);
}

bool dpl_select(struct dpl_search *search, const json_t *rule)
{
    const char *type = cor_get_str_or(rule, "", "spec", "deployerType");
    return *type ? by_deployer_type(search, rule, type) : choose_clusters(search, rule);
}
