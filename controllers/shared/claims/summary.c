/* All that is known about a claim, as the `Spec` of its PersistentVolumeClaimRuntime. */
#include "shared/claims/claims.h"

#include "coracle/appservice.h"
#include "meta/values.h"

#include <coracle/timestamp.h>

#include <stdlib.h>

enum {
    MOST_WORKLOADS = 1000,
    MOST_CONFLICTS = 100,
};

const struct cor_index vol_attachments_by_volume = {.field = "spec.source.persistentVolumeName"};

static json_t *reference_new(const json_t *workload)
{
    json_t *reference = cor_object_new();
    cor_set(reference, cor_get(workload, "apiVersion"), "apiVersion");
    cor_set_str(reference, cor_kind_name(workload), "kind");
    cor_set_str(reference, cor_name(workload), "name");
    return reference;
}

/* By kind, name and UID. The operator that this one replaces left some UIDs empty. */
static json_t *timestamps_new(const json_t *stored)
{
    json_t *timestamps = cor_object_new();
    cor_each (entry, cor_get(stored, "workloads"))
        cor_set_str(timestamps, cor_get_str(entry, "timestamp"), cor_kind_name(entry),
                    cor_get_str_or(entry, "", "name"), cor_get_str_or(entry, "", "uid"));
    return timestamps;
}

static json_t *entry_new(const struct vol_user *user, const json_t *timestamps, int64_t now)
{
    const json_t *root = user->root;
    json_t *entry = reference_new(root);
    cor_set_str(entry, cor_namespace(root), "namespace");
    cor_set_str(entry, cor_uid(root), "uid");
    cor_set_bool(entry, !user->use.is_writable && !user->has_live_writer, "readOnly");
    if (!cor_is_kind(root, &kind_daemon_set))
        cor_set_int(entry, user->declares ? user->use.pods : user->live_pods, "replicas");

    const json_t *by_uid = cor_get(timestamps, cor_kind_name(root), cor_name(root));
    const char *since = cor_get_str(by_uid, cor_uid(root)) ?: cor_get_str(by_uid, "");
    cor_set_str(entry, since ?: cor_timestamp(now).text, "timestamp");
    return entry;
}

static int compare_users(const void *a, const void *b)
{
    return vol_compare_workloads(((const struct vol_user *)a)->root,
                                 ((const struct vol_user *)b)->root);
}

/* A user that we may not list has not gone, so its entry stays. */
static void add_unseen_users(json_t *workloads, const struct cor_view *view,
                             const struct cor_kind *kind, const json_t *stored)
{
    if (cor_view_state(view, kind) != COR_KIND_UNKNOWN)
        return;
    cor_each (entry, cor_get(stored, "workloads")) {
        if (cor_is_kind(entry, kind))
            cor_list_add(workloads, entry);
    }
}

/* Those out of sight, and then the rest by kind and name. This leaves `users` in that order. */
static json_t *workloads_new(const struct cor_view *view, struct vol_users *users,
                             struct vol_summary_options options)
{
    if (users->len > 0)
        qsort(users->items, users->len, sizeof *users->items, compare_users);
    json_auto_t *timestamps = timestamps_new(options.stored);
    json_t *workloads = cor_array_new();
    add_unseen_users(workloads, view, &kind_app_service, options.stored);
    add_unseen_users(workloads, view, &cor_kind_cron_job, options.stored);
    size_t most = options.lists_all_users ? SIZE_MAX : MOST_WORKLOADS;
    for (size_t i = 0; i < users->len && cor_len(workloads) < most; i++)
        cor_push(workloads, entry_new(&users->items[i], timestamps, cor_view_now(view)));
    return workloads;
}

static json_t *mounted_nodes_new(const struct cor_view *view, const json_t *claim,
                                 const struct vol_users *users)
{
    json_auto_t *nodes = cor_object_new();
    cor_each_member (name, node, users->nodes) {
        if (cor_has(node, "isMounted"))
            meta_add_key(nodes, name);
    }
    const char *volume = cor_get_str(claim, "spec", "volumeName");
    cor_each (attachment, cor_view_find(view, &cor_kind_volume_attachment,
                                        &vol_attachments_by_volume, "", volume)) {
        const char *node = cor_get_str(attachment, "spec", "nodeName");
        if (node && cor_get_bool(attachment, false, "status", "attached"))
            meta_add_key(nodes, node);
    }
    return cor_sorted_keys_new(nodes);
}

static const char *state_of(const json_t *claim, bool has_volume, bool is_in_use)
{
    const char *phase = cor_get_str_or(claim, "", "status", "phase");
    bool is_bound = cor_str_equal(phase, "Bound");
    if (cor_is_deleting(claim))
        return "Deleting";
    if (!*phase || cor_str_equal(phase, "Pending"))
        return "Creating";
    if (cor_str_equal(phase, "Lost") || (is_bound && !has_volume))
        return "Lost";
    if (!is_bound)
        return "Unknown";
    return is_in_use ? "InUse" : "Available";
}

static json_t *status_new(const json_t *claim, bool has_volume, bool is_in_use)
{
    const char *state = state_of(claim, has_volume, is_in_use);
    json_t *status = cor_array_new();
    cor_push(status, cor_str_new(state));
    if (cor_is_among(state, COR_STRINGS("InUse", "Available")) &&
        (meta_condition_is(claim, "Resizing", "True") ||
         meta_condition_is(claim, "FileSystemResizePending", "True")))
        cor_push(status, cor_str_new("Expanding"));
    return status;
}

static json_t *finding_new(const struct vol_findings *findings, enum vol_reason reason,
                           const struct vol_user *user)
{
    cor_auto_free char *message = vol_message_new(findings, reason, user);
    json_t *finding = reference_new(user->root);
    cor_set_str(finding, vol_reason_name(reason), "reason");
    cor_set_str(finding, message, "message");
    return finding;
}

/*
 * A conflict is what the webhook would have denied, had it seen the users arrive one by one. A
 * warning is anything else that it would say of a user today, beside all the others.
 */
static json_t *findings_new(struct vol_sharing sharing, const struct vol_users *users,
                            bool lists_warnings)
{
    json_t *lists = cor_object_new();
    json_t *conflicts = cor_edit_array(lists, "conflicts");
    json_t *warnings = cor_edit_array(lists, "warnings");
    cor_auto_free struct vol_representatives *few = vol_representatives_new(sharing, users);
    for (size_t i = 0; i < users->len; i++) {
        struct vol_findings on_arrival = vol_check_quickly(few, i, i);
        struct vol_findings today =
            lists_warnings ? vol_check_quickly(few, i, users->len) : (struct vol_findings){0};
        for (enum vol_reason reason = 0; reason < VOL_REASON_COUNT; reason++) {
            if (on_arrival.severity[reason] == VOL_DENIAL && cor_len(conflicts) < MOST_CONFLICTS)
                cor_push(conflicts, finding_new(&on_arrival, reason, &users->items[i]));
            else if (today.severity[reason] != VOL_FINE)
                cor_push(warnings, finding_new(&today, reason, &users->items[i]));
        }
    }
    return lists;
}

json_t *vol_summary_new(const struct cor_view *view, const json_t *claim,
                        struct vol_summary_options options)
{
    cor_auto(vol_users) users = vol_users_new(view, claim);
    json_t *nodes = mounted_nodes_new(view, claim, users);
    bool has_volume = options.may_lack_volumes || vol_volume_of(view, claim);
    struct vol_sharing sharing = vol_sharing_of(view, claim, options.exclusive_drivers);
    /* The findings need the users in order of age, so they come before the workloads. */
    json_auto_t *findings = findings_new(sharing, users, options.lists_warnings);
    json_t *workloads = workloads_new(view, users, options);
    bool is_in_use = cor_len(workloads) > 0 || cor_len(nodes) > 0;

    json_t *summary = cor_object_new();
    cor_put(summary, status_new(claim, has_volume, is_in_use), "status");
    cor_put(summary, workloads, "workloads");
    cor_put(summary, nodes, "mountedNodes");
    cor_set_int(summary, cor_get_int(options.stored, 0, "usageBytes"), "usageBytes");
    cor_each_member (name, list, findings) {
        if (cor_len(list) > 0)
            cor_set(summary, list, name);
    }
    return summary;
}

const json_t *vol_claim_reference(const json_t *runtime)
{
    cor_each (reference, cor_get(runtime, "metadata", "ownerReferences")) {
        if (cor_is_kind(reference, &cor_kind_persistent_volume_claim) &&
            cor_is(reference, cor_name(runtime), "name"))
            return reference;
    }
    return NULL;
}

const json_t *vol_stored_summary(const json_t *runtime, const json_t *claim)
{
    bool is_its_own = cor_is(vol_claim_reference(runtime), cor_uid(claim), "uid");
    return is_its_own ? cor_get(runtime, "Spec") : NULL;
}
