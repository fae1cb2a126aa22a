#include "deployable/placement.h"

#include "hybrid/clusters.h"
#include "hybrid/deployers.h"
#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "hybrid/lookup.h"
#include "hybrid/reasons.h"
#include "hybrid/templates.h"
#include "hybrid/wrappers.h"

#include <stdlib.h>
#include <string.h>

struct search {
    const struct cor_view *view;
    const json_t *hdpl;
    const json_t *children;
    struct dpl_targets *targets;
    struct cor_error *err;
};

#define unresolved(search, ...) hyb_fail((search)->err, HYB_PLACEMENT_UNRESOLVED, __VA_ARGS__)

/* Targets. */

void dpl_targets_free(struct dpl_targets *targets)
{
    if (!targets)
        return;
    for (size_t i = 0; i < targets->len; i++) {
        free(targets->items[i].key);
        free(targets->items[i].ns);
        free(targets->items[i].type);
    }
    free(targets->items);
    json_auto_t *keys = targets->keys;
    free(targets);
}

static void add_target(struct search *search, struct cor_key key, const char *type,
                       struct dpl_target traits)
{
    struct dpl_targets *targets = search->targets;
    cor_auto_free char *text = cor_format("%s/%s", key.ns, key.name);
    if (cor_has(targets->keys, text))
        return;
    cor_set_bool(targets->keys, true, text);

    traits.key = cor_take(&text);
    traits.ns = cor_str_copy(key.ns);
    traits.type = cor_str_copy(type);
    targets->items = cor_resize(targets->items, targets->len + 1, sizeof traits);
    targets->items[targets->len++] = traits;
}

static void add_local(struct search *search, const json_t *deployer)
{
    add_target(search, cor_key_of(deployer), hyb_deployer_type(deployer),
               (struct dpl_target){.is_cluster_scoped = hyb_deployer_is_cluster_scoped(deployer)});
}

static void add_remote(struct search *search, struct cor_key key, const char *type,
                       const json_t *cluster)
{
    add_target(search, key, type,
               (struct dpl_target){.is_remote = true, .has_cluster = cluster != NULL});
}

static const char *type_of_cluster(const struct cor_view *view, struct cor_key key)
{
    const json_t *set = cor_get(hyb_get(view, &cor_kind_deployer_set, key), "spec");
    const json_t *entries = cor_get(set, "deployers");
    const json_t *chosen = cor_find(entries, "key", cor_get_str(set, "defaultDeployer"));
    return hyb_deployer_type(chosen ?: cor_at(entries, 0));
}

static bool is_deployer(const json_t *object)
{
    return cor_str_equal(cor_kind_name(object), cor_kind_deployer.name);
}

/* `chosen` is a Deployer or a cluster. */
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
    struct cor_key key = {*ns ? ns : name, name};
    const json_t *cluster = hyb_cluster_get(search->view, key);
    if (cluster)
        add_decision(search, cluster);
    else
        add_remote(search, key, type_of_cluster(search->view, key), NULL);
}

/* Deployers. */

static json_t *named_deployer_new(struct search *search, const json_t *ref)
{
    struct cor_key key = hyb_ref_key(ref, cor_namespace(search->hdpl));
    const json_t *deployer = hyb_get(search->view, &cor_kind_deployer, key);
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

/* Plain rules. */

bool dpl_names_each(const json_t *refs)
{
    cor_each (ref, refs) {
        if (!*cor_get_str_or(ref, "", "name"))
            return false;
    }
    return cor_len(refs) > 0;
}

/* The clusters that `refs` can match. Most rules name one, and need not look at the others. */
static json_t *clusters_for_new(const struct cor_view *view, const json_t *refs)
{
    if (hyb_cluster_kind(view) != &cor_kind_managed_cluster || !dpl_names_each(refs))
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

static json_t *matching_new(struct search *search, const json_t *rule, const json_t *candidates)
{
    const json_t *labels = cor_get(rule, "spec", "targetLabels");
    const json_t *refs = cor_get(rule, "spec", "targets");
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

static bool has_child_at(const struct search *search, const json_t *candidate)
{
    bool is_local = is_deployer(candidate) && hyb_deployer_is_local(candidate);
    const char *ns =
        is_deployer(candidate) ? cor_namespace(candidate) : hyb_cluster_namespace(candidate);
    cor_each (child, cor_get(search->children, ns)) {
        if (is_local == !hyb_wrapper_kind_of(child))
            return true;
    }
    return false;
}

static int compare_names(const json_t *a, const json_t *b)
{
    return strcmp(cor_name(a), cor_name(b)) ?: strcmp(cor_namespace(a), cor_namespace(b));
}

/* Those that are decided or in use come first, so that a new candidate moves nothing. */
static json_t *by_preference_new(const struct search *search, const json_t *rule, json_t *matching)
{
    cor_list_sort(matching, compare_names);
    json_t *ranked = cor_array_new();
    cor_each (candidate, matching) {
        if (is_among(candidate, cor_get(rule, "status", "decisions")))
            cor_list_add(ranked, candidate);
    }
    cor_each (candidate, matching) {
        if (has_child_at(search, candidate))
            cor_list_add(ranked, candidate);
    }
    cor_each (candidate, matching)
        cor_list_add(ranked, candidate);
    return ranked;
}

static bool choose(struct search *search, const json_t *rule, json_t *matching)
{
    int64_t replicas = cor_get_int(rule, INT64_MAX, "spec", "replicas");
    if (replicas < 0)
        return unresolved(search, "'replicas' is negative");

    json_auto_t *ranked =
        replicas < (int64_t)cor_len(matching) ? by_preference_new(search, rule, matching) : NULL;
    cor_each (candidate, ranked ?: matching) {
        if ((int64_t)search->targets->len < replicas)
            add_decision(search, candidate);
    }
    return true;
}

static bool choose_clusters(struct search *search, const json_t *rule)
{
    json_auto_t *clusters = clusters_for_new(search->view, cor_get(rule, "spec", "targets"));
    json_auto_t *matching = matching_new(search, rule, clusters);
    return matching && choose(search, rule, matching);
}

static bool choose_deployers(struct search *search, const json_t *rule, const json_t *deployers)
{
    json_auto_t *matching = matching_new(search, rule, deployers);
    if (matching && cor_len(matching) == 0)
        return unresolved(search, "no Deployer matches");
    return matching && choose(search, rule, matching);
}

static bool choose_implicit_deployer(struct search *search, const json_t *rule)
{
    const json_t *entry = hyb_template_entry(search->hdpl, HYB_KUBERNETES);
    const char *ns = cor_namespace(cor_get(entry, "template"));
    json_auto_t *deployers = cor_array_new();
    cor_push(deployers, hyb_implicit_deployer_new(*ns ? ns : cor_namespace(search->hdpl)));
    return choose(search, rule, deployers);
}

static json_t *deployers_of_type_new(const struct search *search, const char *type)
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

static bool by_deployer_type(struct search *search, const json_t *rule, const char *type)
{
    json_auto_t *deployers = deployers_of_type_new(search, type);
    if (cor_len(deployers) == 0 && cor_str_equal(type, HYB_KUBERNETES))
        return choose_implicit_deployer(search, rule);

    const json_t *aim = cor_get(cor_at(deployers, 0), "spec", "placementTarget");
    if (is_resource_of(aim, &cor_kind_managed_cluster) ||
        is_resource_of(aim, &cor_kind_registry_cluster))
        return choose_clusters(search, rule);
    if (cor_len(aim) > 0 && !cor_is(aim, cor_kind_deployer.plural, "resource"))
        return unresolved(search, "its Deployer places on neither clusters nor Deployers");
    return choose_deployers(search, rule, deployers);
}

/* Rules that somebody else decides. */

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
        COR_STRINGS("", cor_kind_managed_cluster.name, cor_kind_registry_cluster.name);
    if (!*key.name || !cor_is_among(cor_kind_name(ref), kinds))
        return unresolved(search, "a decision names neither a cluster nor a Deployer");
    add_named_cluster(search, key.ns, key.name);
    return true;
}

static bool by_advice(struct search *search, const json_t *decisions)
{
    cor_each (ref, decisions) {
        if (!follow_decision(search, ref))
            return false;
    }
    return cor_len(decisions) > 0 || unresolved(search, "it has no decisions");
}

static bool by_hybrid_rule(struct search *search, const json_t *rule)
{
    const char *type = cor_get_str_or(rule, "", "spec", "deployerType");
    if (cor_len(cor_get(rule, "spec", "advisors")) > 0)
        return by_advice(search, cor_get(rule, "status", "decisions"));
    return *type ? by_deployer_type(search, rule, type) : choose_clusters(search, rule);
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

    json_auto_t *clusters = clusters_for_new(search->view, refs);
    cor_each (cluster, clusters) {
        if (cor_find(refs, "name", cor_name(cluster)) ||
            cor_find(refs, "name", hyb_cluster_namespace(cluster)))
            add_decision(search, cluster);
    }
    return true;
}

static bool by_rule(struct search *search, const json_t *ref)
{
    const struct cor_kind *hybrid = &cor_kind_hybrid_placement_rule;
    const struct cor_kind *ocm = &cor_kind_ocm_placement_rule;
    struct cor_key key = hyb_ref_key(ref, cor_namespace(search->hdpl));
    cor_auto_free char *group = hyb_group_new(ref);

    const json_t *rule = NULL;
    if (!cor_str_equal(group, ocm->group))
        rule = hyb_get(search->view, hybrid, key);
    if (!rule && !cor_str_equal(group, hybrid->group))
        rule = hyb_get(search->view, ocm, key);
    if (!rule)
        return unresolved(search, "there is no PlacementRule '%s/%s'", key.ns, key.name);

    return (cor_is_kind(rule, hybrid) ? by_hybrid_rule(search, rule) : by_ocm_rule(search, rule)) ||
           unresolved(search, "PlacementRule '%s/%s': %s", key.ns, key.name, search->err->message);
}

static bool resolve(struct search *search, const json_t *placement)
{
    if (cor_has(placement, "placementRef"))
        return by_rule(search, cor_get(placement, "placementRef"));
    if (cor_has(placement, "deployers"))
        return by_deployers(search, cor_get(placement, "deployers"));
    if (cor_has(placement, "deployerLabels"))
        return by_deployer_labels(search, cor_get(placement, "deployerLabels"));
    return true;
}

struct dpl_targets *dpl_targets_new(const struct cor_view *view, const json_t *hdpl,
                                    const json_t *children, struct cor_error *err)
{
    cor_auto(dpl_targets) targets = cor_alloc(sizeof *targets);
    targets->keys = cor_object_new();
    struct search search = {view, hdpl, children, targets, err};
    return resolve(&search, cor_get(hdpl, "spec", "placement")) ? cor_take(&targets) : NULL;
}
