/*
 * A Lease lapses in two steps. Three periods after its last renewal, the condition AgentConnected
 * says that it is overdue. Two periods after that was written, the cluster stops being available.
 * So when the hub comes back from an outage and finds every Lease old, the agents still have two
 * periods in which to renew.
 */
#include "managedcluster/managedcluster.h"

#include "hybrid/agent.h"
#include "shared/hybrid/hybrid.h"

#include <coracle/timestamp.h>

#include <inttypes.h>
#include <sys/param.h>

/* The reasons of the condition Available are those of Open Cluster Management (OCM). */
#define REASON_AVAILABLE "ManagedClusterAvailable"
#define REASON_STOPPED "ManagedClusterLeaseUpdateStopped"

#define MESSAGE_RENEWED "its agent renews its Lease"
#define MESSAGE_NEVER "its agent has never connected"

enum {
    GRACE_PERIODS = 2,
    OVERDUE_PERIODS = AGENT_LEASE_PERIODS - GRACE_PERIODS,
};

struct heartbeat {
    const json_t *cluster;
    const json_t *lease;
    int64_t now;
    int64_t period_s;
    int64_t renewed; /* 0 for never */
};

/* The agent's clock may be far off, so the time at which the server stored `renewTime` counts. */
static int64_t renewal_of(const json_t *lease)
{
    int64_t stored = 0;
    cor_each (entry, cor_get(lease, "metadata", "managedFields")) {
        if (cor_has(entry, "fieldsV1", "f:spec", "f:renewTime"))
            stored = MAX(stored, time_or(cor_get_str(entry, "time"), 0));
    }
    return stored ?: time_or(cor_get_str(lease, "spec", "renewTime"), 0);
}

/* A time far ahead is not recent: it would keep a cluster available after its agent has gone. */
static bool is_recent(const struct heartbeat *beat, int64_t time)
{
    return imaxabs(beat->now - time) < OVERDUE_PERIODS * beat->period_s;
}

static void recheck_at(const struct heartbeat *beat, int64_t time, struct cor_plan *plan)
{
    cor_plan_recheck(plan, (uint64_t)(time - beat->now) * 1000);
}

static void set_connected(struct cor_plan *plan, const char *status, const char *reason,
                          const char *message)
{
    cor_plan_set_condition(
        plan, (struct cor_condition){HYB_AGENT_CONNECTED, status, reason, .message = message});
}

static void set_available(struct cor_plan *plan, const char *status, const char *reason,
                          const char *message)
{
    cor_plan_set_condition(
        plan, (struct cor_condition){HYB_CLUSTER_AVAILABLE, status, reason, .message = message});
}

/* Whether it was we who made the cluster unavailable. We write both conditions with one message. */
static bool is_marked_by_us(const json_t *cluster)
{
    const json_t *connected = cor_condition_of(cluster, HYB_AGENT_CONNECTED);
    return cor_is(connected, "False", "status") &&
           cor_is(hyb_cluster_availability(cluster), cor_get_str(connected, "message"), "message");
}

/*
 * If OCM's hub has accepted the cluster, it watches the Lease too, but goes by the agent's clock.
 * If that is far behind, OCM finds the Lease lapsed, and would undo each True that we write.
 */
static bool is_lapsed_for_ocm(const struct heartbeat *beat)
{
    int64_t claimed = time_or(cor_get_str(beat->lease, "spec", "renewTime"), 0);
    return cor_condition_of(beat->cluster, "HubAcceptedManagedCluster") &&
           beat->now - claimed >= AGENT_LEASE_PERIODS * beat->period_s;
}

static void report_renewed(const struct heartbeat *beat, struct cor_plan *plan)
{
    bool is_our_agent = agent_holds_lease(beat->lease);
    if (is_our_agent)
        set_connected(plan, "True", HYB_LEASE_RENEWED, MESSAGE_RENEWED);
    else
        cor_plan_remove_condition(plan, HYB_AGENT_CONNECTED);

    if ((is_our_agent || is_marked_by_us(beat->cluster)) && !is_lapsed_for_ocm(beat) &&
        !meta_condition_is(beat->cluster, HYB_CLUSTER_AVAILABLE, "True"))
        set_available(plan, "True", REASON_AVAILABLE, MESSAGE_RENEWED);
    recheck_at(beat, beat->renewed + OVERDUE_PERIODS * beat->period_s, plan);
}

/* An Unknown that OCM's hub has written stays as it is. */
static void report_gone(const struct heartbeat *beat, const char *reason, const char *message,
                        struct cor_plan *plan)
{
    set_connected(plan, "False", reason, message);
    if (!meta_condition_is(beat->cluster, HYB_CLUSTER_AVAILABLE, "Unknown") ||
        is_marked_by_us(beat->cluster))
        set_available(plan, "Unknown", REASON_STOPPED, message);
}

static void report_silence(const struct heartbeat *beat, struct cor_plan *plan)
{
    const json_t *connected = cor_condition_of(beat->cluster, HYB_AGENT_CONNECTED);
    int64_t overdue_since = cor_is(connected, "Unknown", "status")
                                ? time_or(cor_get_str(connected, "lastTransitionTime"), 0)
                                : beat->now;
    int64_t lapse = overdue_since + GRACE_PERIODS * beat->period_s;
    cor_auto_free char *message =
        cor_format("its agent last renewed its Lease at %s", cor_timestamp(beat->renewed).text);

    if (beat->now >= lapse || !hyb_cluster_is_available(beat->cluster)) {
        report_gone(beat, HYB_LEASE_LAPSED, message, plan);
    } else {
        set_connected(plan, "Unknown", HYB_LEASE_OVERDUE, message);
        recheck_at(beat, lapse, plan);
    }
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)err;
    const json_t *cluster = cor_view_get(view, &kind_managed_cluster, key);
    if (!cluster || cor_is_deleting(cluster) || !cor_view_shows(view, &cor_kind_lease))
        return true;

    const json_t *lease =
        cor_view_get(view, &cor_kind_lease, (struct cor_key){key.name, AGENT_LEASE});
    struct heartbeat beat = {cluster, lease, cor_view_now(view), agent_lease_period_s(cluster),
                             renewal_of(lease)};
    if (!lease)
        cor_plan_remove_condition(plan, HYB_AGENT_CONNECTED);
    else if (!beat.renewed)
        report_gone(&beat, HYB_NEVER_CONNECTED, MESSAGE_NEVER, plan);
    else if (is_recent(&beat, beat.renewed))
        report_renewed(&beat, plan);
    else
        report_silence(&beat, plan);
    return true;
}

static const struct cor_watch clusters = {
    .kind = &kind_managed_cluster,
    .access = COR_UPDATE_STATUS,
    .fields = COR_STRINGS("spec.leaseDurationSeconds", "status"),
    .is_cluster_wide = true,
};

/* The roles of release 0.1 do not let us list Leases. Every cluster is then left alone. */
static const struct cor_watch leases = {
    .kind = &cor_kind_lease,
    .only = &(const struct cor_key){"", AGENT_LEASE},
    .fields = COR_STRINGS("spec.holderIdentity", "spec.renewTime", "metadata.managedFields.manager",
                          "metadata.managedFields.time",
                          "metadata.managedFields.fieldsV1.f:spec.f:renewTime"),
    .is_optional = true,
    .is_dispensable = true,
    .is_cluster_wide = true,
};

const struct cor_controller managedcluster_controller = {
    .name = "managedcluster",
    .primary = &clusters,
    .watches = COR_WATCHES(&leases),
    .reconcile = reconcile,
    .tracks_reads = true,
};
