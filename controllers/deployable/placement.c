#include "deployable/internal.h"

#include <stdlib.h>
#include <string.h>

/* The search for the targets of one hdpl. */
struct search {
    const struct cor_view *view;
    const json_t *hdpl;
    struct dpl_targets *targets;
    struct cor_error *err;
};

/* Gives up, with PlacementUnresolved. It is false. */
#define unresolved(search, ...) hyb_fail((search)->err, HYB_PLACEMENT_UNRESOLVED, __VA_ARGS__)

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

static void add_target(struct search *search, struct cor_key key, const char *type,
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

/* Adds a Deployer as a local target, even if it says that it is remote. */
static void add_local(struct search *search, const json_t *deployer)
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

static void add_remote(struct search *search, struct cor_key key, const char *type,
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

/* Whether an object or a reference is a Deployer. */
static bool is_deployer(const json_t *object)
{
    return cor_str_equal(cor_kind_name(object), kind_deployer.name);
}

/* Adds what a rule has chosen: a Deployer, local or remote, or a cluster. */
static void add_decision(struct search *search, const json_t *chosen)
{
    if (!is_deployer(chosen)) {
        struct cor_key key = {hyb_cluster_namespace(chosen), cor_name(chosen)};
        add_remote(search, key, type_of_cluster(search->view, key), chosen);
    } else if (hyb_deployer_is_local(chosen)) {
        add_local(search, chosen);
    } else {
        add_remote(search, cor_key_of(chosen), hyb_deployer_type(chosen),
                   hyb_cluster_in(search->view, cor_namespace(chosen)));
    }
}

/* A cluster that is missing is a target all the same: it fails, and so nothing is deleted. */
static void add_named_cluster(struct search *search, const char *ns, const char *name)
{
    struct cor_key key = {meta_nonempty(ns) ?: name, name};
    const json_t *cluster = hyb_cluster_get(search->view, key);
    if (cluster)
        add_decision(search, cluster);
    else
        add_remote(search, key, type_of_cluster(search->view, key), NULL);
}

/* Choosing among clusters or Deployers, for a hybrid rule without advisors. */

static bool names_each(const json_t *refs)
{
    cor_each (ref, refs) {
        if (!meta_get_nonempty(ref, "name"))
            return false;
    }
    return cor_len(refs) > 0;
}

/* The clusters that `refs` can match. Most rules name one, and need not look at the others. */
static json_t *clusters_for_new(struct search *search, const json_t *refs)
{
    const struct cor_view *view = search->view;
    if (!hyb_check_clusters(view, search->err)) {
        unresolved(search, "%s", search->err->message);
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

/* Whether any of `refs` can mean something in `ns`. All can in a ManagedCluster's, which is "". */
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

static json_t *matching_new(struct search *search, const json_t *rule, const json_t *candidates)
{
    const json_t *labels = cor_get(rule, "spec", "targetLabels");
    json_auto_t *refs = by_name_new(cor_get(rule, "spec", "targets"));
    cor_auto(cor_selector) selector = cor_selector_new(labels, search->err);
    if (!selector) {
        unresolved(search, "'targetLabels' is invalid: %s", search->err->message);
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
    return is_deployer(candidate) ? cor_namespace(candidate) : hyb_cluster_namespace(candidate);
}

/* Whether it is among the `keys` of targets. */
static bool is_listed(const json_t *keys, const json_t *candidate)
{
    cor_auto_free char *key = cor_format("%s/%s", namespace_of(candidate), cor_name(candidate));
    return cor_has(keys, key);
}

/*
 * A move leaves claims behind, and an agent can forge wrappers. Neither must draw the hdpl there.
 * So they show that a candidate is in use only if the hdpl has lost its status, as after a restore.
 */
static bool has_child_at(const struct search *search, const json_t *children,
                         const json_t *candidate)
{
    const char *ns = namespace_of(candidate);
    bool is_local = is_deployer(candidate) && hyb_deployer_is_local(candidate);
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

/* Those that are decided or in use come first, so a new candidate or an outage moves nothing. */
static json_t *in_use_new(const struct search *search, const json_t *rule, const json_t *matching)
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
static json_t *preferred_new(const struct search *search, const json_t *matching)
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
static bool add_up_to(struct search *search, const json_t *candidates, int64_t count)
{
    cor_each (candidate, candidates) {
        if ((int64_t)search->targets->len < count)
            add_decision(search, candidate);
    }
    return (int64_t)search->targets->len >= count;
}

static bool choose(struct search *search, const json_t *rule, json_t *matching)
{
    int64_t replicas = cor_get_int(rule, INT64_MAX, "spec", "replicas");
    if (replicas < 0)
        return unresolved(search, "'replicas' is negative");
    if (replicas > 0 && cor_len(matching) == 0)
        return unresolved(search, "no cluster matches");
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
           unresolved(search, "each cluster that matches is unaccepted, unavailable or tainted");
}

static bool choose_clusters(struct search *search, const json_t *rule)
{
    json_auto_t *clusters = clusters_for_new(search, cor_get(rule, "spec", "targets"));
    json_auto_t *matching = clusters ? matching_new(search, rule, clusters) : NULL;
    return matching && choose(search, rule, matching);
}

static bool is_resource_of(const json_t *resource, const struct cor_kind *kind)
{
    return cor_is(resource, kind->group, "group") && cor_is(resource, kind->plural, "resource");
}

static bool by_deployer_type(struct search *search, const json_t *rule, const char *type)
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
        return choose_clusters(search, rule);
    if (cor_len(placement_target) > 0 &&
        !cor_is(placement_target, kind_deployer.plural, "resource"))
        return unresolved(search, "its Deployer places on neither clusters nor Deployers");

    json_auto_t *matching = matching_new(search, rule, deployers);
    if (matching && cor_len(matching) == 0)
        return unresolved(search, "no Deployer matches");
    return matching && choose(search, rule, matching);
}

const struct cor_index dpl_index_decision_of = {.field = "metadata.labels[" HYB_DECISION_OF "]"};

static bool lacks_crd(struct search *search, const struct cor_kind *kind)
{
    hyb_fail_unserved(search->err, kind);
    return cor_blame(search->err, HYB_PLACEMENT_UNRESOLVED);
}

/* Deployers. */

static json_t *named_deployer_new(struct search *search, const json_t *ref)
{
    struct cor_key key = hyb_ref_key(ref, cor_namespace(search->hdpl));
    const json_t *deployer = hyb_get(search->view, &kind_deployer, key);
    if (deployer)
        return cor_copy(deployer);
    if (!*key.name || cor_str_equal(key.name, HYB_KUBERNETES))
        return hyb_implicit_deployer_new(key.ns);
    unresolved(search, "there is no Deployer '%s/%s'", key.ns, key.name);
    return NULL;
}

static bool by_deployers(struct search *search, const json_t *refs)
{
    cor_each (ref, refs) {
        json_auto_t *deployer = named_deployer_new(search, ref);
        if (!deployer)
            return false;
        add_local(search, deployer);
    }
    return true;
}

static bool by_deployer_labels(struct search *search, const json_t *labels)
{
    cor_auto(cor_selector) selector = cor_selector_new(labels, search->err);
    if (!selector)
        return unresolved(search, "'deployerLabels' is invalid: %s", search->err->message);

    json_auto_t *deployers = hyb_visible_deployers_new(search->view, cor_namespace(search->hdpl));
    cor_each (deployer, deployers) {
        if (cor_selector_matches(selector, cor_labels(deployer)))
            add_local(search, deployer);
    }
    return search->targets->len > 0 || unresolved(search, "no Deployer matches 'deployerLabels'");
}

/* Rules. */

static bool follow_decision(struct search *search, const json_t *ref)
{
    if (is_deployer(ref)) {
        json_auto_t *deployer = named_deployer_new(search, ref);
        if (deployer)
            add_decision(search, deployer);
        return deployer != NULL;
    }

    struct cor_key key = hyb_ref_key(ref, "");
    const char *const *kinds =
        COR_STRINGS("", kind_managed_cluster.name, kind_registry_cluster.name);
    if (!*key.name || !cor_is_among(cor_kind_name(ref), kinds))
        return unresolved(search, "a decision names neither a cluster nor a Deployer");
    add_named_cluster(search, key.ns, key.name);
    return true;
}

/* A rule with advisors is decided by others. We evaluate the rest, so they need no operator. */
static bool by_hybrid_rule(struct search *search, const json_t *rule)
{
    if (cor_len(cor_get(rule, "spec", "advisors")) == 0) {
        const char *type = meta_get_nonempty(rule, "spec", "deployerType");
        return type ? by_deployer_type(search, rule, type) : choose_clusters(search, rule);
    }

    const json_t *decisions = cor_get(rule, "status", "decisions");
    cor_each (ref, decisions) {
        if (!follow_decision(search, ref))
            return false;
    }
    return cor_len(decisions) > 0 || unresolved(search, "it has no decisions");
}

static bool by_ocm_rule(struct search *search, const json_t *rule)
{
    const json_t *decisions = cor_get(rule, "status", "decisions");
    cor_each (decision, decisions)
        add_named_cluster(search, cor_get_str_or(decision, "", "clusterNamespace"),
                          cor_get_str_or(decision, "", "clusterName"));
    if (cor_len(decisions) > 0)
        return true;

    const json_t *refs = cor_get(rule, "spec", "clusters");
    if (!refs || cor_len(cor_get(rule, "spec")) > 1)
        return unresolved(search, "it has no decisions");

    json_auto_t *clusters = clusters_for_new(search, refs);
    json_auto_t *named = by_name_new(refs);
    cor_each (cluster, clusters) {
        if (cor_has(named, cor_name(cluster)) || cor_has(named, hyb_cluster_namespace(cluster)))
            add_decision(search, cluster);
    }
    return clusters && (search->targets->len > 0 || cor_len(refs) == 0 ||
                        unresolved(search, "it names no cluster that exists"));
}

/* OCM's Placements. */

/*
 * OCM spreads a Placement's clusters over several PlacementDecisions, and rewrites them one by one.
 * In between, a cluster can be in none of them, and we would withdraw from it. So we act only when
 * they add up to the number in the Placement's status.
 */
static bool by_decisions(struct search *search, const json_t *placement)
{
    if (!cor_view_shows(search->view, &kind_placement_decision))
        return unresolved(search, "cannot list PlacementDecisions");

    cor_each (group, cor_view_find(search->view, &kind_placement_decision, &dpl_index_decision_of,
                                   cor_namespace(placement), cor_name(placement))) {
        cor_each (decision, cor_get(group, "status", "decisions"))
            add_named_cluster(search, "", cor_get_str_or(decision, "", "clusterName"));
    }

    int64_t decided = (int64_t)search->targets->len;
    if (decided == 0 && cor_get_int(placement, 1, "spec", "numberOfClusters") != 0)
        return unresolved(search, "it has chosen no cluster");
    return decided == cor_get_int(placement, decided, "status", "numberOfSelectedClusters") ||
           unresolved(search, "its decisions are incomplete");
}

/* A Placement sees the clusters that are bound to its namespace, which are not every tenant's. */
static bool by_placement(struct search *search, struct cor_key key)
{
    const char *requester = cor_namespace(search->hdpl);
    if (!cor_str_equal(key.ns, requester) && !hyb_is_trusted(search->view, requester))
        return unresolved(search, "only a trusted namespace may use a Placement outside '%s'",
                          requester);
    if (!hyb_is_served(search->view, &kind_placement))
        return lacks_crd(search, &kind_placement);
    if (!cor_view_shows(search->view, &kind_placement))
        return unresolved(search, "cannot list Placements");

    const json_t *placement = cor_view_get(search->view, &kind_placement, key);
    if (!placement)
        return unresolved(search, "there is no Placement '%s/%s'", key.ns, key.name);
    return by_decisions(search, placement) ||
           unresolved(search, "Placement '%s/%s': %s", key.ns, key.name, search->err->message);
}

/* References. */

static bool by_rule(struct search *search, const json_t *ref)
{
    const struct cor_kind *hybrid = &kind_hybrid_placement_rule;
    const struct cor_kind *ocm = &kind_ocm_placement_rule;
    struct cor_key key = hyb_ref_key(ref, cor_namespace(search->hdpl));
    cor_auto_free char *group = hyb_group_new(ref);

    if (cor_str_equal(cor_kind_name(ref), kind_placement.name))
        return by_placement(search, key);

    const json_t *rule = NULL;
    if (!cor_str_equal(group, ocm->group))
        rule = hyb_get(search->view, hybrid, key);
    if (!rule && !cor_str_equal(group, hybrid->group))
        rule = hyb_get(search->view, ocm, key);
    if (cor_is_unreadable(rule)) /* It would pass for an empty rule, which chooses every cluster. */
        return unresolved(search, "PlacementRule '%s/%s' holds JSON that cannot be read", key.ns,
                          key.name);
    if (rule) {
        bool is_resolved =
            cor_is_kind(rule, hybrid) ? by_hybrid_rule(search, rule) : by_ocm_rule(search, rule);
        return is_resolved || unresolved(search, "PlacementRule '%s/%s': %s", key.ns, key.name,
                                         search->err->message);
    }

    /* A reference by name alone may also mean a Placement in the hdpl's own namespace. */
    if (!*group && !*cor_kind_name(ref) && cor_str_equal(key.ns, cor_namespace(search->hdpl)) &&
        cor_view_shows(search->view, &kind_placement) &&
        cor_view_get(search->view, &kind_placement, key))
        return by_placement(search, key);
    if (!hyb_rule_kind(search->view))
        return lacks_crd(search, hybrid);
    return unresolved(search, "there is no PlacementRule '%s/%s'", key.ns, key.name);
}

bool dpl_find_targets(const struct cor_view *view, const json_t *hdpl, struct dpl_targets *targets,
                      struct cor_error *err)
{
    targets->keys = cor_object_new();
    struct search search = {view, hdpl, targets, err};
    const json_t *placement = cor_get(hdpl, "spec", "placement");
    if (cor_has(placement, "placementRef"))
        return by_rule(&search, cor_get(placement, "placementRef"));
    if (cor_has(placement, "deployers"))
        return by_deployers(&search, cor_get(placement, "deployers"));
    if (cor_has(placement, "deployerLabels"))
        return by_deployer_labels(&search, cor_get(placement, "deployerLabels"));
    return true;
}
