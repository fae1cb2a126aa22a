/*
 * The `unjoin` command.
 *
 * When a work is deleted, the agent deletes the work's objects, and we want those to stay. But the
 * agent first reads the work again, and deletes nothing if the hub refuses that read. So we revoke
 * the agent's access, wait until the hub refuses it, and only then delete the works.
 *
 * Each step starts from what the hub still has. The objects that show the cluster to be ours are
 * deleted last. So a second run finishes one that was interrupted.
 */
#include "join/commands.h"
#include "join/registration.h"
#include "join/tokens.h"

#include "cli/options.h"
#include "hybrid/agent.h"
#include "hybrid/kinds.h"

enum {
    /* An API server goes on accepting a deleted token for 10 s. */
    TOKEN_LAPSE_S = 15,
    CONFLICT_TIMEOUT_S = 30,
};

static const struct cor_kind kind_access_review = {
    .group = "authorization.k8s.io",
    .name = "SubjectAccessReview",
    .plural = "subjectaccessreviews",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
};

static bool delete_if_ours(struct api_client *hub, const struct part *part, struct cor_error *err)
{
    return !is_made_by_join(part->stored) || api_delete(hub, part->kind, part->stored, err);
}

/* Revoking. */

static bool revoke_access(struct api_client *hub, const struct registration *registration,
                          struct cor_error *err)
{
    for (enum part_id id = PART_COUNT; id-- > 0;) {
        if (part_gives_access(id) && !delete_if_ours(hub, &registration->parts[id], err))
            return false;
    }
    return tokens_revoke(hub, registration->cluster, NULL, err);
}

/* Asks whether the agent may read a work. */
static json_t *review_new(const char *cluster)
{
    cor_auto_free char *user = cor_format("system:serviceaccount:%s:%s", cluster, JOIN_ACCOUNT);
    cor_auto_free char *namespace_group = cor_format("system:serviceaccounts:%s", cluster);

    json_t *review = hyb_object_new(&kind_access_review, (struct cor_key){"", ""});
    cor_unset(review, "metadata");
    cor_set_str(review, user, "spec", "user");
    cor_push(review, cor_str_new("system:authenticated"), "spec", "groups");
    cor_push(review, cor_str_new("system:serviceaccounts"), "spec", "groups");
    cor_push(review, cor_str_new(namespace_group), "spec", "groups");

    json_t *request = cor_edit_object(review, "spec", "resourceAttributes");
    cor_set_str(request, "get", "verb");
    cor_set_str(request, kind_manifest_work.group, "group");
    cor_set_str(request, kind_manifest_work.plural, "resource");
    cor_set_str(request, cluster, "namespace");
    return review;
}

/* If somebody else's binding lets the account read works, we wait until its tokens have lapsed. */
static bool wait_until_refused(struct api_client *hub, const char *cluster, struct cor_error *err)
{
    json_auto_t *review = review_new(cluster);
    uint64_t deadline_ms = api_deadline_ms(hub, TOKEN_LAPSE_S);
    for (;;) {
        json_auto_t *answer = api_ask_new(hub, &kind_access_review, review, err);
        if (!answer)
            return false;
        if (!cor_get_bool(answer, true, "status", "allowed") || !api_pause(hub, deadline_ms))
            return true;
    }
}

/* Removing. */

/*
 * Removes the agent's finalizer, which the agent can no longer do. It also has the work orphan its
 * objects, in case an agent with some other credential still sees the deletion.
 */
static json_t *release_patch_new(const json_t *work)
{
    json_t *patch = cor_object_new();
    cor_set_str(patch, cor_resource_version(work), "metadata", "resourceVersion");
    json_t *kept = cor_edit_array(patch, "metadata", "finalizers");
    cor_each (finalizer, cor_get(work, "metadata", "finalizers")) {
        if (!cor_as_str_is(finalizer, AGENT_WORK_FINALIZER))
            cor_append(kept, finalizer);
    }
    cor_set_str(patch, "Orphan", "spec", "deleteOption", "propagationPolicy");
    cor_set_null(patch, "spec", "deleteOption", "selectivelyOrphans");
    return patch;
}

static bool remove_work(struct api_client *hub, const json_t *work, struct cor_error *err)
{
    json_auto_t *patch = release_patch_new(work);
    if (!api_patch(hub, &kind_manifest_work, cor_key_of(work), patch, err))
        return err->code == COR_E_NOT_FOUND;
    return api_delete(hub, &kind_manifest_work, work, err);
}

static bool try_remove_works(struct api_client *hub, const char *cluster, struct cor_error *err)
{
    json_auto_t *works = api_list_new(hub, &kind_manifest_work, cluster, NULL, err);
    cor_each (work, works) {
        if (!remove_work(hub, work, err))
            return false;
    }
    return works != NULL;
}

/* The hub's controllers may write to a work until they have seen that its cluster is gone. */
static bool remove_works(struct api_client *hub, const char *cluster, struct cor_error *err)
{
    uint64_t deadline_ms = api_deadline_ms(hub, CONFLICT_TIMEOUT_S);
    while (!try_remove_works(hub, cluster, err)) {
        if (err->code != COR_E_CONFLICT || !api_pause(hub, deadline_ms))
            return false;
    }
    return true;
}

/* The ManagedCluster goes first, or the hub's controllers would create the works again. */
static bool remove_cluster(struct api_client *hub, const struct registration *registration,
                           struct cor_error *err)
{
    const struct part *parts = registration->parts;
    return api_delete(hub, parts[PART_CLUSTER].kind, parts[PART_CLUSTER].stored, err) &&
           remove_works(hub, registration->cluster, err) &&
           api_delete(hub, parts[PART_LEASE].kind, parts[PART_LEASE].stored, err) &&
           delete_if_ours(hub, &parts[PART_NAMESPACE], err);
}

/* Whether `join` made the cluster, or our agent has taken it over from another. */
static bool is_ours(const struct registration *registration)
{
    const struct part *parts = registration->parts;
    return is_made_by_join(parts[PART_NAMESPACE].stored) ||
           is_made_by_join(parts[PART_CLUSTER].stored) ||
           agent_holds_lease(parts[PART_LEASE].stored);
}

static enum cor_exit leave_alone(const struct registration *registration)
{
    if (!registration->parts[PART_CLUSTER].stored) {
        cor_remark("The hub has no cluster '%s'.", registration->cluster);
        return COR_EXIT_OK;
    }
    cor_auto_free char *message = cor_format(
        "cluster '%s' stays, because Coracle's agent does not serve it, and another agent could"
        " delete its workloads; any credential from 'join' is revoked",
        registration->cluster);
    return cor_complain(message);
}

static void print_what_is_left(const char *cluster)
{
    printf("Cluster '%s' has left the hub. Its workloads go on running.\n"
           "\n"
           "On the hub, take it out of each PlacementRule that names it. A rule that chooses by\n"
           "labels may start a second copy elsewhere. See 'coracle get deployables -A'.\n"
           "\n"
           "In the cluster, the agent undoes changes to the workloads until you stop it:\n"
           "  kubectl --context CLUSTER delete namespace %s\n"
           "Its AppliedManifestWorks own the workloads, so do not simply delete them or their\n"
           "CRD. Remove them as docs/guides/manage-an-agent.md says, before the cluster joins a "
           "hub again.\n",
           cluster, AGENT_NAMESPACE);
}

static enum cor_exit unjoin(const struct cor_invocation *invocation)
{
    struct cor_error err;
    const char *cluster = cluster_operand(invocation->args, &err);
    if (!cluster)
        return cor_usage_error(invocation, &err);

    cor_auto(api_client) hub = api_client_new(invocation->args, &err);
    cor_auto(registration) registration = hub ? registration_new(hub, cluster, &err) : NULL;
    if (!registration || !revoke_access(hub, registration, &err))
        return hub_complain(&err);
    if (!is_ours(registration))
        return leave_alone(registration);
    if (!wait_until_refused(hub, cluster, &err) || !remove_cluster(hub, registration, &err))
        return hub_complain(&err);

    print_what_is_left(cluster);
    return COR_EXIT_OK;
}

const struct cor_command command_unjoin = {
    .name = "unjoin",
    .operands = "NAME",
    .summary = "Remove a cluster from this hub, and leave its workloads running",
    .details =
        "Run it against the hub, as an administrator. It revokes the agent's credential, and then\n"
        "deletes the ManagedCluster, its ManifestWorks and all that 'join' made, the namespace\n"
        "included. It does not touch the cluster. If it is interrupted, run it again.",
    .flags = COR_FLAGS(&cor_flag_kubeconfig, &cor_flag_context),
    .examples = COR_EXAMPLES({"Let the cluster east go its own way", "east"}),
    .perform = unjoin,
};
