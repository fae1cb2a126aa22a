/* Choosing among clusters or Deployers, for a rule that no other operator decides. */
#include "deployable/internal.h"

#include <string.h>

static bool names_each(const json_t *refs)
{
    cor_each (ref, refs) {
        if (!meta_get_nonempty(ref, "name"))
            return false;
    }
    return cor_len(refs) > 0;
}

/* The clusters that `refs` can match. Most rules name one, and need not look at the others. */
static json_t *clusters_for_new(struct dpl_search *search, const json_t *refs)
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

/* The references in a list for each name, so that a candidate meets only those that concern it. */
static json_t *by_name_new(const json_t *refs)
{
    json_t *by_name = cor_object_new();
    cor_each (ref, refs)
        cor_list_add(cor_edit_array(by_name, hyb_ref_key(ref, "").name), ref);
    return by_name;
}

/*
 * Whether any of `refs` names the namespace `ns`, or none. A ManagedCluster has no namespace, so
 * any reference matches it.
 */
static bool any_reaches(const json_t *refs, const char *ns)
{
    cor_each (ref, refs) {
        if (!*ns || cor_str_equal(hyb_ref_key(ref, ns).ns, ns))
            return true;
    }
    return false;
}

/* `refs` is from by_name_new(). What a reference leaves empty matches anything. */
static bool is_among(const json_t *candidate, const json_t *refs)
{
    struct cor_key own = cor_key_of(candidate);
    return any_reaches(cor_get(refs, own.name), own.ns) || any_reaches(cor_get(refs, ""), own.ns);
}

static json_t *matching_new(struct dpl_search *search, const json_t *rule, const json_t *candidates)
{
    const json_t *labels = cor_get(rule, "spec", "targetLabels");
    json_auto_t *refs = by_name_new(cor_get(rule, "spec", "targets"));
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

/*
 * Whether the hdpl's children show that it runs at `candidate`. A claim may be left from a move,
 * and an agent can forge a wrapper, and neither must draw the hdpl there. So those two count only
 * if the hdpl has lost its status, as after a restore.
 */
static bool has_child_at(const struct dpl_search *search, const json_t *children,
                         const json_t *candidate)
{
    const char *ns = namespace_of(candidate);
    bool is_local = dpl_is_deployer(candidate) && hyb_deployer_is_local(candidate);
    bool has_status = cor_len(cor_get(search->hdpl, "status", HYB_TARGETS)) > 0;
    if (!is_local && (has_status || !dpl_was_sent_to(search->view, search->hdpl, children, ns)))
        return false;

    cor_each (child, cor_get(children, ns)) {
        bool is_claim = cor_is_kind(child, &cor_kind_persistent_volume_claim);
        if (is_local == !hyb_wrapper_kind_of(child) && !(is_claim && has_status))
            return true;
    }
    return false;
}

static int compare_names(const json_t *a, const json_t *b)
{
    return strcmp(cor_name(a), cor_name(b)) ?: strcmp(cor_namespace(a), cor_namespace(b));
}

/*
 * The `matching` candidates that the rule has decided on, then those in the hdpl's status, then
 * those that have its children. They come first, so that a new candidate or an outage moves
 * nothing. One may be listed twice.
 */
static json_t *in_use_new(const struct dpl_search *search, const json_t *rule,
                          const json_t *matching)
{
    json_t *ranked = cor_array_new();
    json_auto_t *decisions = by_name_new(cor_get(rule, "status", "decisions"));
    cor_each (candidate, matching) {
        if (is_among(candidate, decisions))
            cor_list_add(ranked, candidate);
    }
    cor_each (candidate, matching) {
        if (is_listed(cor_get(search->hdpl, "status", HYB_TARGETS), candidate))
            cor_list_add(ranked, candidate);
    }
    json_auto_t *children = dpl_children_new(search->view, search->hdpl);
    cor_each (candidate, matching) {
        if (has_child_at(search, children, candidate))
            cor_list_add(ranked, candidate);
    }
    return ranked;
}

/* Those where the rest of its Application is, and then those that can take something new. */
static json_t *preferred_new(const struct dpl_search *search, const json_t *matching)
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

/* Adds `candidates` in order until there are `count` targets. Returns whether there are. */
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
    json_auto_t *in_use = in_use_new(search, rule, matching);
    if (add_up_to(search, in_use, replicas))
        return true;
    json_auto_t *preferred = preferred_new(search, matching);
    add_up_to(search, preferred, replicas);
    return search->targets->len > 0 ||
           dpl_unresolved(search,
                          "each cluster that matches is unaccepted, unavailable or tainted");
}

bool dpl_choose_clusters(struct dpl_search *search, const json_t *rule)
{
    json_auto_t *clusters = clusters_for_new(search, cor_get(rule, "spec", "targets"));
    json_auto_t *matching = clusters ? matching_new(search, rule, clusters) : NULL;
    return matching && choose(search, rule, matching);
}

static bool is_resource_of(const json_t *resource, const struct cor_kind *kind)
{
    return cor_is(resource, kind->group, "group") && cor_is(resource, kind->plural, "resource");
}

bool dpl_choose_by_deployer_type(struct dpl_search *search, const json_t *rule, const char *type)
{
    json_auto_t *visible = hyb_visible_deployers_new(search->view, cor_namespace(search->hdpl));
    json_auto_t *deployers = cor_array_new();
    cor_each (deployer, visible) {
        if (cor_str_equal(hyb_deployer_type(deployer), type))
            cor_list_add(deployers, deployer);
    }
    if (cor_len(deployers) == 0 && cor_str_equal(type, HYB_KUBERNETES)) {
        const char *ns = cor_namespace(hyb_template_of(search->hdpl, type));
        cor_push(deployers,
                 hyb_implicit_deployer_new(meta_nonempty(ns) ?: cor_namespace(search->hdpl)));
        return choose(search, rule, deployers);
    }

    const json_t *placement_target = cor_get(cor_at(deployers, 0), "spec", "placementTarget");
    if (is_resource_of(placement_target, &kind_managed_cluster) ||
        is_resource_of(placement_target, &kind_registry_cluster))
        return dpl_choose_clusters(search, rule);
    if (cor_len(placement_target) > 0 &&
        !cor_is(placement_target, kind_deployer.plural, "resource"))
        return dpl_unresolved(search, "its Deployer places on neither clusters nor Deployers");

    json_auto_t *matching = matching_new(search, rule, deployers);
    if (matching && cor_len(matching) == 0)
        return dpl_unresolved(search, "no Deployer matches");
    return matching && choose(search, rule, matching);
}

bool dpl_choose_named_clusters(struct dpl_search *search, const json_t *refs)
{
    json_auto_t *clusters = clusters_for_new(search, refs);
    json_auto_t *named = by_name_new(refs);
    cor_each (cluster, clusters) {
        if (cor_has(named, cor_name(cluster)) || cor_has(named, hyb_cluster_namespace(cluster)))
            dpl_add_decision(search, cluster);
    }
    return clusters && (search->targets->len > 0 || cor_len(refs) == 0 ||
                        dpl_unresolved(search, "it names no cluster that exists"));
}
