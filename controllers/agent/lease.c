/* The controller `lease`: it renews the cluster's Lease on the hub. */
#include "agent/internal.h"

#include <coracle/timestamp.h>

#include <string.h>

static int64_t period_s(const struct cor_view *view, const char *cluster_name)
{
    const json_t *cluster =
        cor_view_shows(view, &kind_managed_cluster)
            ? cor_view_get(view, &kind_managed_cluster, (struct cor_key){"", cluster_name})
            : NULL;
    return agent_lease_period_s(cluster);
}

/* A time in the future means that our clock has been set back. */
static bool was_renewed_by_us(const struct cor_view *view, const json_t *lease)
{
    int64_t renewed;
    return cor_is(lease, AGENT_LEASE_HOLDER, "spec", "holderIdentity") &&
           cor_timestamp_parse(cor_get_str(lease, "spec", "renewTime"), &renewed) &&
           renewed <= cor_view_now(view);
}

/* The server takes a Lease's times only with microseconds. */
static char *micro_time_new(int64_t seconds)
{
    struct cor_timestamp time = cor_timestamp(seconds);
    return cor_format("%.*s.000000Z", (int)strcspn(time.text, "Z"), time.text);
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)err;
    const json_t *lease = cor_view_get(view, &cor_kind_lease, key);
    if (was_renewed_by_us(view, lease) &&
        agent_plan_wait(view, plan, cor_get_str(lease, "spec", "renewTime"),
                        period_s(view, key.ns)))
        return true;

    json_auto_t *want = cor_copy(lease) ?: hyb_object_new(&cor_kind_lease, key);
    cor_auto_free char *now = micro_time_new(cor_view_now(view));
    cor_set_str(want, AGENT_LEASE_HOLDER, "spec", "holderIdentity");
    cor_set_str(want, now, "spec", "renewTime");
    agent_plan_write(plan, lease, want, "the cluster is alive");
    return true;
}

static bool configure(struct cor_setup *setup, struct cor_error *err)
{
    (void)err;
    static const char *const fields[] = {"spec.leaseDurationSeconds", NULL};
    struct cor_key key = {"", cor_setup_setting(setup, AGENT_SETTING_CLUSTER)};
    struct cor_watch cluster = {
        .kind = &kind_managed_cluster,
        .cluster = AGENT_HUB,
        .only = &key,
        .fields = fields,
        .is_optional = true,
    };
    cor_setup_watch(setup, &cluster);

    /*
     * The runtime runs no reconcile while a cluster that the controller watches is down. This watch
     * is there only for that: when our own cluster is down, the Lease lapses, and the hub learns of
     * it.
     */
    agent_watch_namespace(setup, 0);
    return true;
}

static const struct cor_watch leases = {
    .kind = &cor_kind_lease,
    .cluster = AGENT_HUB,
    .only = &(const struct cor_key){"", AGENT_LEASE},
    .access = COR_CREATE | COR_UPDATE,
    .fields = COR_STRINGS("spec"),
};

const struct cor_controller agent_lease_controller = {
    .name = "lease",
    .primary = &leases,
    .configure = configure,
    .reconcile = reconcile,
    .tracks_reads = true,
    .field_manager = AGENT_LEASE_HOLDER,
};
