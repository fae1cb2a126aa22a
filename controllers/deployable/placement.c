/* Follows `spec.placement`, through any rule or Placement that it refers to, to the targets. */
#include "deployable/internal.h"

const struct cor_index dpl_index_decision_of = {.field = "metadata.labels[" HYB_DECISION_OF "]"};

static bool lacks_crd(struct dpl_search *search, const struct cor_kind *kind)
{
    hyb_fail_unserved(search->err, kind);
    return cor_blame(search->err, HYB_PLACEMENT_UNRESOLVED);
}

/* Deployers. */

static json_t *named_deployer_new(struct dpl_search *search, const json_t *ref)
{
    struct cor_key key = hyb_ref_key(ref, cor_namespace(search->hdpl));
    const json_t *deployer = hyb_get(search->view, &kind_deployer, key);
    if (deployer)
        return cor_copy(deployer);
    if (!*key.name || cor_str_equal(key.name, HYB_KUBERNETES))
        return hyb_implicit_deployer_new(key.ns);
    dpl_unresolved(search, "there is no Deployer '%s/%s'", key.ns, key.name);
    return NULL;
}

static bool by_deployers(struct dpl_search *search, const json_t *refs)
{
    cor_each (ref, refs) {
        json_auto_t *deployer = named_deployer_new(search, ref);
        if (!deployer)
            return false;
        dpl_add_local(search, deployer);
    }
    return true;
}

static bool by_deployer_labels(struct dpl_search *search, const json_t *labels)
{
    cor_auto(cor_selector) selector = cor_selector_new(labels, search->err);
    if (!selector)
        return dpl_unresolved(search, "'deployerLabels' is invalid: %s", search->err->message);

    json_auto_t *deployers = hyb_visible_deployers_new(search->view, cor_namespace(search->hdpl));
    cor_each (deployer, deployers) {
        if (cor_selector_matches(selector, cor_labels(deployer)))
            dpl_add_local(search, deployer);
    }
    return search->targets->len > 0 ||
           dpl_unresolved(search, "no Deployer matches 'deployerLabels'");
}

/* Rules. */

static bool follow_decision(struct dpl_search *search, const json_t *ref)
{
    if (dpl_is_deployer(ref)) {
        json_auto_t *deployer = named_deployer_new(search, ref);
        if (deployer)
            dpl_add_decision(search, deployer);
        return deployer != NULL;
    }

    struct cor_key key = hyb_ref_key(ref, "");
    const char *const *kinds =
        COR_STRINGS("", kind_managed_cluster.name, kind_registry_cluster.name);
    if (!*key.name || !cor_is_among(cor_kind_name(ref), kinds))
        return dpl_unresolved(search, "a decision names neither a cluster nor a Deployer");
    dpl_add_named_cluster(search, key.ns, key.name);
    return true;
}

/* A rule with advisors is decided by others. We evaluate the rest, so they need no operator. */
static bool by_hybrid_rule(struct dpl_search *search, const json_t *rule)
{
    if (cor_len(cor_get(rule, "spec", "advisors")) == 0) {
        const char *type = meta_get_nonempty(rule, "spec", "deployerType");
        return type ? dpl_choose_by_deployer_type(search, rule, type)
                    : dpl_choose_clusters(search, rule);
    }

    const json_t *decisions = cor_get(rule, "status", "decisions");
    cor_each (ref, decisions) {
        if (!follow_decision(search, ref))
            return false;
    }
    return cor_len(decisions) > 0 || dpl_unresolved(search, "it has no decisions");
}

static bool by_ocm_rule(struct dpl_search *search, const json_t *rule)
{
    const json_t *decisions = cor_get(rule, "status", "decisions");
    cor_each (decision, decisions)
        dpl_add_named_cluster(search, cor_get_str_or(decision, "", "clusterNamespace"),
                              cor_get_str_or(decision, "", "clusterName"));
    if (cor_len(decisions) > 0)
        return true;

    const json_t *refs = cor_get(rule, "spec", "clusters");
    if (!refs || cor_len(cor_get(rule, "spec")) > 1)
        return dpl_unresolved(search, "it has no decisions");
    return dpl_choose_named_clusters(search, refs);
}

/* OCM's Placements. */

/*
 * OCM spreads a Placement's clusters over several PlacementDecisions, and rewrites them one by one.
 * In between, a cluster can be in none of them, and we would withdraw from it. So we act only when
 * they add up to the number in the Placement's status.
 */
static bool by_decisions(struct dpl_search *search, const json_t *placement)
{
    if (!cor_view_shows(search->view, &kind_placement_decision))
        return dpl_unresolved(search, "cannot list PlacementDecisions");

    cor_each (group, cor_view_find(search->view, &kind_placement_decision, &dpl_index_decision_of,
                                   cor_namespace(placement), cor_name(placement))) {
        cor_each (decision, cor_get(group, "status", "decisions"))
            dpl_add_named_cluster(search, "", cor_get_str_or(decision, "", "clusterName"));
    }

    int64_t decided = (int64_t)search->targets->len;
    if (decided == 0 && cor_get_int(placement, 1, "spec", "numberOfClusters") != 0)
        return dpl_unresolved(search, "it has chosen no cluster");
    return decided == cor_get_int(placement, decided, "status", "numberOfSelectedClusters") ||
           dpl_unresolved(search, "its decisions are incomplete");
}

/* A Placement sees the clusters that are bound to its namespace, which are not every tenant's. */
static bool by_placement(struct dpl_search *search, struct cor_key key)
{
    const char *requester = cor_namespace(search->hdpl);
    if (!cor_str_equal(key.ns, requester) && !hyb_is_trusted(search->view, requester))
        return dpl_unresolved(search, "only a trusted namespace may use a Placement outside '%s'",
                              requester);
    if (!hyb_is_served(search->view, &kind_placement))
        return lacks_crd(search, &kind_placement);
    if (!cor_view_shows(search->view, &kind_placement))
        return dpl_unresolved(search, "cannot list Placements");

    const json_t *placement = cor_view_get(search->view, &kind_placement, key);
    if (!placement)
        return dpl_unresolved(search, "there is no Placement '%s/%s'", key.ns, key.name);
    return by_decisions(search, placement) ||
           dpl_unresolved(search, "Placement '%s/%s': %s", key.ns, key.name, search->err->message);
}

/* References. */

static bool by_rule(struct dpl_search *search, const json_t *ref)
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
        return dpl_unresolved(search, "PlacementRule '%s/%s' holds JSON that cannot be read",
                              key.ns, key.name);
    if (rule) {
        bool is_resolved =
            cor_is_kind(rule, hybrid) ? by_hybrid_rule(search, rule) : by_ocm_rule(search, rule);
        return is_resolved || dpl_unresolved(search, "PlacementRule '%s/%s': %s", key.ns, key.name,
                                             search->err->message);
    }

    /* A reference by name alone may also mean a Placement in the hdpl's own namespace. */
    if (!*group && !*cor_kind_name(ref) && cor_str_equal(key.ns, cor_namespace(search->hdpl)) &&
        cor_view_shows(search->view, &kind_placement) &&
        cor_view_get(search->view, &kind_placement, key))
        return by_placement(search, key);
    if (!hyb_rule_kind(search->view))
        return lacks_crd(search, hybrid);
    return dpl_unresolved(search, "there is no PlacementRule '%s/%s'", key.ns, key.name);
}

bool dpl_find_targets(const struct cor_view *view, const json_t *hdpl, struct dpl_targets *targets,
                      struct cor_error *err)
{
    targets->keys = cor_object_new();
    struct dpl_search search = {view, hdpl, targets, err};
    const json_t *placement = cor_get(hdpl, "spec", "placement");
    if (cor_has(placement, "placementRef"))
        return by_rule(&search, cor_get(placement, "placementRef"));
    if (cor_has(placement, "deployers"))
        return by_deployers(&search, cor_get(placement, "deployers"));
    if (cor_has(placement, "deployerLabels"))
        return by_deployer_labels(&search, cor_get(placement, "deployerLabels"));
    return true;
}
