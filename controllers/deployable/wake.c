#include "deployable/wake.h"

#include "deployable/children.h"
#include "deployable/selection.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "hybrid/reasons.h"
#include "shared/hybrid/clusters.h"
#include "shared/hybrid/lookup.h"
#include "shared/hybrid/marks.h"
#include "shared/hybrid/settings.h"
#include "shared/hybrid/wrappers.h"

/* An interest is a topic and a key. The topic of a dependency is the name of its kind. */
#define RULE "(rule)"
#define DEPLOYER "(deployer)"
#define SEARCH "(search)"     /* for Deployers, from the key's namespace; "" is any */
#define CLUSTER "(cluster)"   /* of the key's name; "" is any */
#define SIBLING "(sibling)"   /* any, in the key's namespace */
#define CONFLICT "(conflict)" /* the key's name is the message in the status */

static char *interest_new(const char *topic, struct cor_key key)
{
    return cor_format("%s %s/%s", topic, key.ns, key.name);
}

static void add(json_t *interests, const char *topic, struct cor_key key)
{
    cor_auto_free char *interest = interest_new(topic, key);
    cor_push(interests, cor_str_new(interest));
}

static void add_search(json_t *interests, const char *ns)
{
    add(interests, SEARCH, (struct cor_key){ns, ""});
    add(interests, SEARCH, (struct cor_key){"", ""});
}

static void add_placement(json_t *interests, const json_t *placement, const char *ns)
{
    if (cor_has(placement, "placementRef"))
        add(interests, RULE, hyb_ref_key(cor_get(placement, "placementRef"), ns));
    cor_each (ref, cor_get(placement, "deployers"))
        add(interests, DEPLOYER, hyb_ref_key(ref, ns));
    if (cor_has(placement, "deployerLabels"))
        add_search(interests, ns);
}

static void hdpl_interests(const json_t *hdpl, json_t *interests)
{
    add_placement(interests, cor_get(hdpl, "spec", "placement"), cor_namespace(hdpl));
    cor_each (ref, cor_get(hdpl, "spec", "dependencies")) {
        struct cor_key key = hyb_ref_key(ref, cor_namespace(hdpl));
        add(interests, cor_kind_name(ref), key);
        add(interests, cor_kind_name(ref), (struct cor_key){"", key.name}); /* if cluster-scoped */
    }
    cor_each_member (target, entry, cor_get(hdpl, "status", HYB_TARGETS)) {
        if (cor_is(entry, HYB_NAME_CONFLICT, "reason"))
            add(interests, CONFLICT, (struct cor_key){"", cor_get_str_or(entry, "", "message")});
        if (cor_is(entry, HYB_MOVING, "reason"))
            add(interests, SIBLING, (struct cor_key){cor_namespace(hdpl), ""});
    }
}

static void add_clusters(json_t *interests, const json_t *refs, const char *field)
{
    cor_each (ref, refs)
        add(interests, CLUSTER, (struct cor_key){"", cor_get_str_or(ref, "", field)});
}

/* Any namespace may use a rule, and each sees other Deployers. */
static void rule_interests(const json_t *rule, json_t *interests)
{
    const json_t *spec = cor_get(rule, "spec");
    const json_t *decisions = cor_get(rule, "status", "decisions");
    bool uses_deployers = cor_has(spec, "deployerType") || cor_has(spec, "advisors");
    bool is_ocm = cor_has(spec, "clusters") || cor_has(cor_at(decisions, 0), "clusterName");
    if (uses_deployers)
        add(interests, SEARCH, (struct cor_key){"", ""});

    if (is_ocm) {
        add_clusters(interests, cor_get(spec, "clusters"), "name");
        add_clusters(interests, decisions, "clusterName");
    } else if (!uses_deployers && dpl_names_each(cor_get(spec, "targets"))) {
        add_clusters(interests, cor_get(spec, "targets"), "name");
    } else {
        add(interests, CLUSTER, (struct cor_key){"", ""});
    }
}

const struct cor_index dpl_index_hdpl_interest = {
    .compute = hdpl_interests,
    .spans_namespaces = true,
};

const struct cor_index dpl_index_rule_interest = {
    .compute = rule_interests,
    .spans_namespaces = true,
};

const struct cor_index dpl_index_decided_cluster = {
    .field = "status.decisions.clusterName",
    .spans_namespaces = true,
};

const struct cor_index dpl_index_marked = {.field = "metadata.labels[" HYB_CONTROLLED_BY "]"};

static void wake_hdpls(const struct cor_view *view, const char *topic, struct cor_key key,
                       struct cor_wakeups *wakeups)
{
    cor_auto_free char *interest = interest_new(topic, key);
    hyb_wake_each(wakeups, cor_view_find(view, &kind_hybrid_deployable, &dpl_index_hdpl_interest,
                                         "", interest));
}

static void wake_through_rules(const struct cor_view *view, const char *topic, const char *name,
                               struct cor_wakeups *wakeups)
{
    const struct cor_kind *kinds[] = {&kind_hybrid_placement_rule, &kind_ocm_placement_rule};
    cor_auto_free char *interest = interest_new(topic, (struct cor_key){"", name});
    for (size_t i = 0; i < COR_COUNT(kinds); i++) {
        cor_each (rule, hyb_find(view, kinds[i], &dpl_index_rule_interest, "", interest))
            dpl_wake_for_rule(view, rule, wakeups);
    }
}

void dpl_wake_waiting_siblings(const struct cor_view *view, const json_t *object,
                               struct cor_wakeups *wakeups)
{
    wake_hdpls(view, SIBLING, (struct cor_key){cor_namespace(object), ""}, wakeups);
}

void dpl_wake_for_hdpl(const struct cor_view *view, const json_t *hdpl, struct cor_wakeups *wakeups)
{
    dpl_wake_waiting_siblings(view, hdpl, wakeups);
    wake_hdpls(view, cor_kind_name(hdpl), cor_key_of(hdpl), wakeups);
}

/* Those that depend on an hdpl hold copies of its outputs. */
static void wake_for_output_of(const struct cor_view *view, struct cor_key key,
                               struct cor_wakeups *wakeups)
{
    cor_wake(wakeups, key);
    wake_hdpls(view, kind_hybrid_deployable.name, key, wakeups);
}

static void wake_for_output(const struct cor_view *view, const json_t *object,
                            struct cor_wakeups *wakeups)
{
    const char *name = cor_label(object, HYB_OUTPUT_OF);
    if (!name)
        return;
    wake_for_output_of(view, (struct cor_key){cor_namespace(object), name}, wakeups);
    cor_auto_free char *key = cor_str_copy(cor_annotation(object, HYB_OUTPUT_OF));
    if (key)
        wake_for_output_of(view, cor_key_split(key), wakeups);
}

void dpl_wake_for_object(const struct cor_view *view, const json_t *object,
                         struct cor_wakeups *wakeups)
{
    hyb_wake_key(wakeups, hyb_host_of(object));
    wake_hdpls(view, cor_kind_name(object), cor_key_of(object), wakeups);
    wake_for_output(view, object, wakeups);

    struct cor_error conflict;
    dpl_fail_in_the_way(&conflict, object);
    wake_hdpls(view, CONFLICT, (struct cor_key){"", conflict.message}, wakeups);
}

void dpl_wake_for_rule(const struct cor_view *view, const json_t *rule, struct cor_wakeups *wakeups)
{
    wake_hdpls(view, RULE, cor_key_of(rule), wakeups);
}

void dpl_wake_for_decision(const struct cor_view *view, const json_t *decision,
                           struct cor_wakeups *wakeups)
{
    struct cor_key key = {cor_namespace(decision), cor_label(decision, HYB_DECISION_OF) ?: ""};
    wake_hdpls(view, RULE, key, wakeups);
}

void dpl_wake_for_deployer(const struct cor_view *view, const json_t *deployer,
                           struct cor_wakeups *wakeups)
{
    const char *ns = cor_namespace(deployer);
    wake_hdpls(view, DEPLOYER, cor_key_of(deployer), wakeups);
    wake_hdpls(view, SEARCH, (struct cor_key){hyb_is_trusted(view, ns) ? "" : ns, ""}, wakeups);
    wake_through_rules(view, SEARCH, "", wakeups);
}

/* An OCM rule may name a cluster by its namespace. */
static void wake_for_cluster_at(const struct cor_view *view, struct cor_key key,
                                struct cor_wakeups *wakeups)
{
    wake_through_rules(view, CLUSTER, "", wakeups);
    wake_through_rules(view, CLUSTER, key.name, wakeups);
    wake_through_rules(view, CLUSTER, key.ns, wakeups);
    if (!cor_view_shows(view, &kind_placement_decision))
        return;
    cor_each (decision, cor_view_find(view, &kind_placement_decision, &dpl_index_decided_cluster,
                                      "", key.name))
        dpl_wake_for_decision(view, decision, wakeups);
}

void dpl_wake_for_deployer_set(const struct cor_view *view, const json_t *set,
                               struct cor_wakeups *wakeups)
{
    wake_for_cluster_at(view, cor_key_of(set), wakeups);
}

/* The wrappers in its namespace are children only while it exists. */
void dpl_wake_for_cluster(const struct cor_view *view, const json_t *cluster,
                          struct cor_wakeups *wakeups)
{
    const char *ns = hyb_cluster_namespace(cluster);
    wake_for_cluster_at(view, (struct cor_key){ns, cor_name(cluster)}, wakeups);
    hyb_each_wrapper_kind (kind) {
        cor_each (wrapper, hyb_find(view, kind, &dpl_index_marked, ns, HYB_CONTROLLER))
            hyb_wake_key(wakeups, hyb_host_of(wrapper));
    }
}
