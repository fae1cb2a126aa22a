/* The volumes controller: it keeps a PersistentVolumeClaimRuntime beside each claim. */
#include "volumes/volumes.h"

#include "shared/claims/claims.h"

#include <stdlib.h>
#include <string.h>

const struct cor_flag vol_flag_admission = {
    .name = "--workload-admission",
    .help = "Serve the webhook that warns of workloads that may get stuck on a claim",
};

const struct cor_flag vol_flag_exclusive_drivers = {
    .name = "--exclusive-drivers",
    .value_name = "NAME,...",
    .fallback = VOL_EXCLUSIVE_DRIVERS,
    .help = "CSI drivers whose volumes are held to one writer; may be empty",
};

static const struct cor_flag flag_usage = {
    .name = "--volume-usage",
    .help = "Ask the kubelets how full each mounted claim is; needs 'get' on nodes/proxy",
};

/* Usage: how full each mounted claim is, as its kubelet reports it. */

enum {
    LEAST_CHANGE_BYTES = 1 << 20
};

static void prefer_node(void *arg, const json_t *pod)
{
    char **first = arg;
    const char *node = cor_get_str_or(pod, "", "spec", "nodeName");
    if (!*node || !cor_is(pod, "Running", "status", "phase") || !vol_pod_is_live(pod))
        return;
    if (!*first || strcmp(node, *first) < 0) {
        free(*first);
        *first = cor_str_copy(node);
    }
}

/* Every node that mounts a claim sees the same file system, so the first by name will do. */
static char *node_new(const struct cor_view *view, const json_t *claim)
{
    char *first = NULL;
    vol_visit_pods(view, claim, prefer_node, &first);
    return first;
}

static void read_pod(const json_t *pod, struct cor_samples *samples)
{
    cor_each (volume, cor_get(pod, "volume")) {
        struct cor_key claim = {cor_get_str(volume, "pvcRef", "namespace"),
                                cor_get_str(volume, "pvcRef", "name")};
        int64_t used_bytes = cor_get_int(volume, -1, "usedBytes");
        if (claim.ns && claim.name && used_bytes >= 0)
            cor_sample(samples, claim, used_bytes);
    }
}

static const struct cor_poll usage_poll = {
    .flag = &flag_usage,
    .name = "usage",
    .caution = "Lets --volume-usage read the kubelets' statistics. This permission also allows "
               "running commands in any container.",
    .kind = &cor_kind_node,
    .subresource = "proxy",
    .path = "stats/summary",
    .target_new = node_new,
    .list = "pods",
    .fields = COR_STRINGS("volume.pvcRef", "volume.usedBytes"),
    .read = read_pod,
};

/* Puts the claim's sample in place of `usageBytes`, if it differs enough to be worth a write. */
static void update_usage(const struct cor_view *view, const json_t *claim, json_t *summary)
{
    int64_t stored = cor_get_int(summary, 0, "usageBytes");
    int64_t sample;
    if (cor_view_sample(view, claim, &sample) &&
        (stored <= 0 || llabs(sample - stored) >= LEAST_CHANGE_BYTES))
        cor_set_int(summary, sample, "usageBytes");
}

/* The reconciler. */

/* The claim owns its runtime object, but does not control it. */
static void plan_creation(struct cor_plan *plan, const json_t *claim, const json_t *summary)
{
    json_auto_t *runtime = cor_child_new(claim, &kind_claim_runtime, cor_name(claim));
    cor_each_edit (reference, cor_edit(runtime, "metadata", "ownerReferences")) {
        cor_unset(reference, "controller");
        cor_unset(reference, "blockOwnerDeletion");
    }
    cor_set(runtime, summary, "Spec");
    cor_plan_create(plan, runtime, "the claim has none");
}

/* Without the members that say nothing: null, [] and 0. */
static json_t *without_zeros_new(const json_t *summary)
{
    json_t *kept = cor_object_new();
    cor_each_member (key, value, summary) {
        if (cor_len(value) > 0 || cor_as_int(value, 0) != 0)
            cor_set(kept, value, key);
    }
    return kept;
}

/*
 * A claim may be deleted and created again before the garbage collector removes its runtime object.
 * The new claim then takes that object over.
 */
static void plan_refresh(struct cor_plan *plan, const json_t *runtime, const json_t *claim,
                         const json_t *summary)
{
    json_auto_t *stored = without_zeros_new(vol_stored_summary(runtime, claim));
    json_auto_t *current = without_zeros_new(summary);
    if (cor_equal(stored, current))
        return;

    json_auto_t *want = cor_copy(runtime);
    cor_each_edit (reference, cor_edit(want, "metadata", "ownerReferences")) {
        if (reference == vol_claim_reference(want))
            cor_set_str(reference, cor_uid(claim), "uid");
    }
    cor_set(want, summary, "Spec");
    cor_plan_update(plan, runtime, want, "the claim's state or users changed");
}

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
    const json_t *claim = cor_view_get(view, &cor_kind_persistent_volume_claim, key);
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
        .exclusive_drivers = cor_view_setting(view, vol_flag_exclusive_drivers.name),
    };
    json_auto_t *summary = vol_summary_new(view, claim, options);
    update_usage(view, claim, summary);
    if (runtime)
        plan_refresh(plan, runtime, claim, summary);
    else
        plan_creation(plan, claim, summary);
    warn_of_new_conflicts(view, plan, key.ns, options.stored, summary);
    return true;
}

const struct cor_controller volumes_controller = {
    .name = "volumes",
    .primary = VOL_WATCH(.kind = &cor_kind_persistent_volume_claim,
                         .fields = COR_STRINGS(VOL_CLAIM_FIELDS)),
    .watches = COR_WATCHES(
        /* It deletes none, but some servers let only those who may delete change an owner. */
        VOL_WATCH(VOL_RUNTIMES, .access = COR_CREATE | COR_UPDATE | COR_DELETE),
        VOL_WORKLOAD_WATCHES, &vol_app_services, VOL_WATCH(VOL_VOLUMES), VOL_WATCH(VOL_ATTACHMENTS),
        VOL_WATCH(VOL_CLASSES), VOL_WATCH(VOL_DRIVERS)),
    .tracks_reads = true,
    .flags = COR_FLAGS(&vol_flag_admission, &vol_flag_exclusive_drivers, &flag_usage),
    .reconcile = reconcile,
    .webhook = &vol_webhook,
    .poll = &usage_poll,
};
