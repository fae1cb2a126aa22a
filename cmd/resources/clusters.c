/* `get` and `describe` for the clusters of a hub, with the hdpls that run in each. */
#include "resources/hybrid.h"

#define CLUSTER_WATCH                                                                              \
    .fields =                                                                                      \
        COR_STRINGS(HYB_CLUSTER_FIELDS, "status.conditions.reason", "status.conditions.message"),  \
    .indexes = COR_INDEXES(&hyb_index_all, &cor_index_namespace), .is_optional = true,             \
    .is_cluster_wide = true

static const struct cor_watch managed_clusters = {.kind = &kind_managed_cluster, CLUSTER_WATCH};
static const struct cor_watch registry_clusters = {.kind = &kind_registry_cluster, CLUSTER_WATCH};

static const struct cor_watch deployers = {
    .kind = &kind_deployer,
    .fields = COR_STRINGS(ANNOTATION_FIELD(HYB_DEPLOYER_IN_CLUSTER)),
    .is_optional = true,
    .is_cluster_wide = true,
};

static bool check_view(const struct cor_view *view, struct cor_error *err)
{
    if (!hyb_check_clusters(view, err))
        return false;
    const struct cor_kind *kind = hyb_cluster_kind(view);
    return cor_view_shows(view, kind) ||
           cor_fail(err, COR_E_FORBIDDEN,
                    "listing %s is forbidden; 'get applications' shows where your own run",
                    kind->plural);
}

/* What runs where. */

/* A target is a cluster, or a Deployer on the hub or in a cluster. Gives NULL for the hub. */
static const json_t *cluster_of_target(const struct cor_view *view, const char *target)
{
    cor_auto_free char *text = cor_str_copy(target);
    struct cor_key key = cor_key_split(text);
    const struct cor_kind *kind = hyb_cluster_kind(view);
    const json_t *cluster =
        cor_view_get(view, kind, (struct cor_key){kind->is_cluster_scoped ? "" : key.ns, key.name});
    if (cluster && cor_str_equal(hyb_cluster_namespace(cluster), key.ns))
        return cluster;

    const json_t *deployer =
        cor_view_shows(view, deployers.kind) ? cor_view_get(view, deployers.kind, key) : NULL;
    return deployer && !hyb_deployer_is_local(deployer) ? hyb_cluster_in(view, key.ns) : NULL;
}

/* If an hdpl has several Deployers in one cluster, the one in the worst health counts. */
static void add_placed(json_t *placed, const json_t *cluster, const json_t *hdpl,
                       const struct cor_health *health)
{
    cor_auto_free char *key = cor_format("%s %s", cor_namespace(hdpl), cor_name(hdpl));
    json_t *entry = cor_edit_object(placed, hyb_cluster_namespace(cluster), cor_name(cluster), key);
    if (cor_get_int(entry, -1, "state") >= (int64_t)health->state)
        return;
    cor_set_int(entry, health->state, "state");
    cor_set_str(entry, cor_namespace(hdpl), "record", "namespace");
    cor_set_str(entry, cor_name(hdpl), "record", "name");
    hybrid_set_health(cor_edit(entry, "record"), health, "cause");
}

/* For each cluster, by its namespace and name, the hdpls that have a target there. */
static json_t *placed_new(const struct cor_view *view)
{
    json_t *placed = cor_object_new();
    cor_each (hdpl, hyb_find(view, &kind_hybrid_deployable, &hyb_index_all, "", "")) {
        cor_each_member (target, entry, cor_get(hdpl, "status", HYB_TARGETS)) {
            const json_t *cluster = cluster_of_target(view, target);
            struct cor_health health = hybrid_target_health(hdpl, entry);
            if (cluster && !hybrid_is_skipped(entry))
                add_placed(placed, cluster, hdpl, &health);
        }
    }
    return placed;
}

static void add_deployables(json_t *record, const json_t *placed)
{
    json_auto_t *in_order = meta_sorted_values_new(placed);
    json_t *deployables = cor_edit_array(record, "deployables");
    cor_each (entry, in_order)
        cor_append(deployables, cor_get(entry, "record"));
    hybrid_count(record, "deployables");
}

static void mark_deployables_unseen(json_t *record)
{
    cor_set_null(record, "deployables");
    cor_set_null(record, "healthy_deployables");
    cor_set_null(record, "total_deployables");
}

/* Records. */

/* What the cluster's Lease shows; "" if it has none, or if another agent renews it. */
static const char *agent_state(const json_t *connected)
{
    static const struct {
        const char *reason;
        const char *state;
    } states[] = {
        {HYB_NEVER_CONNECTED, "never connected"},
        {HYB_LEASE_RENEWED, "connected"},
        {HYB_LEASE_OVERDUE, "overdue"},
        {HYB_LEASE_LAPSED, "lapsed"},
    };
    for (size_t i = 0; i < COR_COUNT(states); i++) {
        if (cor_is(connected, states[i].reason, "reason"))
            return states[i].state;
    }
    return "";
}

static json_t *record_new(const json_t *cluster)
{
    json_t *record = cor_object_new();
    cor_set_str(record, cor_name(cluster), "name");
    cor_set_str(record, hyb_cluster_namespace(cluster), "namespace");
    cor_set_str(record, cor_kind_name(cluster), "kind");
    cor_set_bool(record, hyb_cluster_is_accepted(cluster), "accepted");
    cor_set_bool(record, cor_is_deleting(cluster), "terminating");
    cor_set_bool(record, hyb_cluster_is_schedulable(cluster) && !cor_is_deleting(cluster),
                 "schedulable");

    /* To the controllers, a cluster with no condition is available. We show it as unknown. */
    const json_t *condition = hyb_cluster_availability(cluster);
    bool is_available = hyb_cluster_is_available(cluster);
    if (condition)
        cor_set_bool(record, is_available, "available");
    else
        cor_set_null(record, "available");

    const json_t *connected = cor_condition_of(cluster, HYB_AGENT_CONNECTED);
    const json_t *warning = cor_is(connected, "True", "status") ? NULL : connected;
    cor_set_str(record, agent_state(connected), "agent");
    cor_set_str(record, cor_get_str_or(is_available ? warning : condition, "", "message"),
                "message");

    json_t *taints = cor_edit_array(record, "taints");
    cor_each (taint, cor_get(cluster, "spec", "taints"))
        cor_push(taints, cor_str_new(cor_get_str_or(taint, "", "key")));
    return record;
}

static json_t *records_new(const struct cor_view *view)
{
    bool is_forbidden = cor_view_state(view, &kind_hybrid_deployable) == COR_KIND_UNKNOWN;
    json_auto_t *placed = is_forbidden ? NULL : placed_new(view);
    json_t *records = cor_array_new();
    cor_each (cluster, cor_view_find(view, hyb_cluster_kind(view), &hyb_index_all, "", "")) {
        json_t *record = record_new(cluster);
        if (is_forbidden)
            mark_deployables_unseen(record);
        else
            add_deployables(record,
                            cor_get(placed, hyb_cluster_namespace(cluster), cor_name(cluster)));
        cor_push(records, record);
    }
    return records;
}

/* Text. */

static void write_available(struct cor_buf *cell, const json_t *record, const char *key)
{
    if (!cor_has(record, key))
        cor_buf_add_str(cell, "unknown");
    else
        cor_buf_add_str(cell, cor_get_bool(record, false, key) ? "yes" : "no");
}

static const struct column cluster_columns[] = {
    {"NAME", .key = "name"},
    {"NAMESPACE", .key = "namespace", .is_wide = true},
    {"ACCEPTED", .key = "accepted"},
    {"AVAILABLE", .key = "available", .write = write_available},
    {"SCHEDULABLE", .key = "schedulable", .is_wide = true},
    {"HEALTHY", .key = "healthy_deployables", .out_of = "total_deployables"},
    {"TAINTS", .key = "taints", .write = column_first_few},
    {"AGENT", .key = "agent"},
    {0},
};

static const struct column cluster_fields[] = {
    {"Name", .key = "name"},
    {"Namespace", .key = "namespace"},
    {"Kind", .key = "kind"},
    {"Accepted", .key = "accepted"},
    {"Available", .key = "available", .write = write_available},
    {"Agent", .key = "agent"},
    {"Message", .key = "message"},
    {"Taints", .key = "taints"},
    {"Terminating", .key = "terminating"},
    {"Schedulable", .key = "schedulable"},
    {"Healthy", .key = "healthy_deployables", .out_of = "total_deployables"},
    {0},
};

static const struct column deployable_columns[] = {
    {"NAMESPACE", .key = "namespace"},
    {"NAME", .key = "name"},
    {"HEALTH", .key = "health"},
    {"CAUSE", .key = "cause"},
    {0},
};

static void write_sections(struct cor_buf *out, const json_t *record)
{
    table_write_section(out, "Deployables", deployable_columns, cor_get(record, "deployables"));
}

const struct resource_type resource_clusters = {
    .names = COR_STRINGS("clusters", "cluster", "managedclusters", "managedcluster", "mcl"),
    .watches =
        COR_WATCHES(&managed_clusters, &registry_clusters, &hybrid_optional_hdpls, &deployers),
    .is_cluster_wide = true,
    .check_view = check_view,
    .records_new = records_new,
    .columns = cluster_columns,
    .name_keys = COR_STRINGS("name"),
    .fields = cluster_fields,
    .write_sections = write_sections,
};
