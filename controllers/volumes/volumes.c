#include "volumes/volumes.h"

#include "volumes/admission.h"
#include "volumes/claim_runtime.h"
#include "volumes/settings.h"
#include "volumes/usage.h"
#include "volumes/wake.h"

#include "shared/claims/summary.h"
#include "shared/claims/watches.h"

/* The server may serve neither kind of TApp, but one that it serves must be in view. */
static bool sees_all_workloads(const struct cor_view *view)
{
    return cor_view_state(view, &kind_tapp) != COR_KIND_UNKNOWN &&
           cor_view_state(view, &kind_old_tapp) != COR_KIND_UNKNOWN;
}

static bool is_listed(const json_t *conflict, const json_t *conflicts)
{
    cor_each (known, conflicts) {
        if (cor_equal(cor_get(known, "kind"), cor_get(conflict, "kind")) &&
            cor_equal(cor_get(known, "name"), cor_get(conflict, "name")) &&
            cor_equal(cor_get(known, "reason"), cor_get(conflict, "reason")))
            return true;
    }
    return false;
}

static void warn_of_new_conflicts(const struct cor_view *view, struct cor_plan *plan,
                                  const char *ns, const json_t *stored, const json_t *summary)
{
    cor_each (conflict, cor_get(summary, "conflicts")) {
        if (is_listed(conflict, cor_get(stored, "conflicts")))
            continue;
        struct cor_key key = {ns, cor_get_str(conflict, "name")};
        cor_plan_event(plan, cor_view_get(view, vol_workload_kind(conflict), key), COR_WARNING,
                       "VolumeConflict", "%s", cor_get_str(conflict, "message"));
    }
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)err;
    const json_t *claim = cor_view_get(view, &kind_persistent_volume_claim, key);
    const json_t *runtime = cor_view_get(view, &kind_claim_runtime, key);
    if (!claim || (!runtime && cor_is_deleting(claim)) || !sees_all_workloads(view))
        return true; /* The garbage collector follows the owner reference. */
    if (runtime && !vol_claim_reference(runtime)) {
        cor_plan_warn(plan, "RuntimeNotOwned",
                      "PersistentVolumeClaimRuntime '%s' is not this claim's, and is left alone",
                      key.name);
        return true;
    }

    struct vol_summary_options options = {
        .stored = vol_stored_summary(runtime, claim),
        .exclusive_drivers = vol_exclusive_drivers(view),
    };
    json_auto_t *summary = vol_summary_new(view, claim, options);
    vol_update_usage(view, claim, summary);
    vol_plan_runtime(plan, runtime, claim, summary);
    warn_of_new_conflicts(view, plan, key.ns, options.stored, summary);
    return true;
}

const struct cor_controller volumes_controller = {
    .name = "volumes",
    .primary =
        VOL_WATCH(.kind = &kind_persistent_volume_claim, .fields = COR_STRINGS(VOL_CLAIM_FIELDS),
                  .indexes = COR_INDEXES(&vol_claims_by_stem, &vol_claims_by_volume,
                                         &vol_claims_by_class)),
    .watches = COR_WATCHES(
        /* It deletes none, but some servers let only those who may do so change an owner. */
        VOL_WATCH(VOL_RUNTIMES, .access = COR_CREATE | COR_UPDATE | COR_DELETE,
                  .map = vol_wake_namesake),
        VOL_WATCH(VOL_PODS, .map = vol_wake_for_pod),
        VOL_WATCH(VOL_DEPLOYMENTS, .map = vol_wake_for_workload),
        VOL_WATCH(VOL_REPLICA_SETS, .map = vol_wake_for_workload),
        VOL_WATCH(VOL_STATEFUL_SETS, .map = vol_wake_for_workload),
        VOL_WATCH(VOL_DAEMON_SETS, .map = vol_wake_for_workload),
        VOL_WATCH(VOL_JOBS, .map = vol_wake_for_workload),
        VOL_WATCH(VOL_TAPPS(kind_tapp), .map = vol_wake_for_workload),
        VOL_WATCH(VOL_TAPPS(kind_old_tapp), .map = vol_wake_for_workload),
        VOL_WATCH(VOL_VOLUMES, .indexes = COR_INDEXES(&vol_volumes_by_driver),
                  .map = vol_wake_for_volume),
        VOL_WATCH(VOL_ATTACHMENTS, .map = vol_wake_for_attachment),
        VOL_WATCH(VOL_CLASSES, .indexes = COR_INDEXES(&vol_classes_by_driver),
                  .map = vol_wake_for_class),
        VOL_WATCH(VOL_DRIVERS, .map = vol_wake_for_driver)),
    .flags = COR_FLAGS(&vol_flag_admission, &vol_flag_exclusive_drivers, &vol_flag_usage),
    .reconcile = reconcile,
    .webhook = &vol_webhook,
    .poll = &vol_usage_poll,
};
