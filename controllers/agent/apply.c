#include "agent/internal.h"

#include <coracle/patch.h>

/* One manifest on its way to its object. */
struct job {
    const struct agent_site *site;
    const struct agent_manifest *manifest;
    bool was_applied; /* this very manifest, so that only drift can call for a write */
    json_t *want;
    json_t *result;
};

static bool is_forced(const struct agent_manifest *manifest)
{
    return cor_get_bool(manifest->apply_options, false, "force");
}

static bool adopts(const struct job *job)
{
    return is_forced(job->manifest) ||
           cor_str_equal(cor_annotation(job->site->work, AGENT_ADOPT), "true");
}

/*
 * When somebody edits a Deployable's object, the hub answers our conflict by asking for force. We
 * do not wait for that, since the hub may be out of reach.
 */
static bool may_force(const struct job *job, const json_t *live)
{
    return adopts(job) || (cor_annotation(job->site->work, HYB_HOSTING) &&
                           agent_is_owned_by(live, job->site->applied));
}

/* Works share a field manager, so an apply that left out the other works' references would drop
 * them. */
static void apply(const struct job *job, const json_t *live, const char *why)
{
    json_auto_t *owners = agent_owners_new(live);
    cor_append_all(job->want, owners, "metadata", "ownerReferences");
    agent_set_owner(job->want, job->site->applied, !job->manifest->is_orphaned);
    struct cor_apply_options options = {
        .field_manager = meta_get_nonempty(job->manifest->apply_options, "fieldManager"),
        .force = may_force(job, live),
    };
    cor_plan_apply(job->site->plan, live, job->want, options, why);
}

/* Applying a bare Namespace would leave no field manager, by which to know later that it is ours.
 */
static void create(const struct job *job)
{
    if (job->manifest->strategy == AGENT_SERVER_SIDE_APPLY && !agent_is_bare_namespace(job->want)) {
        apply(job, NULL, "it is missing");
        return;
    }
    agent_set_owner(job->want, job->site->applied, !job->manifest->is_orphaned);
    cor_plan_create(job->site->plan, job->want, "it is missing");
}

static void update(const struct job *job, const json_t *live, const char *why)
{
    json_auto_t *updated = hyb_updated_new(live, job->want);
    agent_set_owner(updated, job->site->applied, !job->manifest->is_orphaned);
    cor_each (finalizer, cor_get(job->want, "metadata", "finalizers"))
        finalizer_add(updated, cor_as_str(finalizer) ?: "");
    cor_plan_update(job->site->plan, live, updated, why);
}

static bool set_owner(const struct job *job, const json_t *live, bool is_owner)
{
    json_auto_t *want = cor_copy(live);
    agent_set_owner(want, job->site->applied, is_owner);
    return cor_plan_update(job->site->plan, live, want,
                           is_owner ? "the work owns it" : "it is to outlive the work");
}

/*
 * What an update would remove besides cannot be told from the server's defaults, except in the data
 * of a ConfigMap or a Secret.
 */
static bool is_converged(const struct job *job, const json_t *live)
{
    bool is_data_exact = job->manifest->strategy == AGENT_UPDATE &&
                         (cor_is_kind(live, &kind_config_map) || cor_is_kind(live, &kind_secret));
    if (is_data_exact && cor_len(cor_get(live, "data")) != cor_len(cor_get(job->want, "data")))
        return false;

    /* Others add finalizers of their own. */
    json_auto_t *want = cor_copy(job->want);
    cor_set(want, cor_get(live, "metadata", "finalizers"), "metadata", "finalizers");
    cor_each (finalizer, cor_get(job->want, "metadata", "finalizers"))
        finalizer_add(want, cor_as_str(finalizer) ?: "");
    return cor_is_converged(live, want);
}

/*
 * An orphan of ours that has lost its last field has no field manager left either. If it is really
 * the cluster's own, it has nothing that we could overwrite, and we never delete it.
 */
static bool may_be_our_orphan(const struct job *job, const json_t *live)
{
    return job->manifest->is_orphaned && hyb_is_bare(live) && !cor_labels(live) &&
           !cor_annotations(live) && !cor_has(live, "metadata", "managedFields");
}

/* An object of the cluster's own will do if it is as the manifest asks. It never becomes ours. */
static bool check_foreign(const struct job *job, const json_t *live, struct cor_error *err)
{
    return job->manifest->strategy == AGENT_CREATE_ONLY || cor_is_converged(live, job->want) ||
           cor_fail(err, COR_E_INVALID, "%s '%s' " AGENT_FOREIGN_MESSAGE,
                    cor_kind_name(live), cor_name(live));
}

static void converge(const struct job *job, const json_t *live)
{
    const struct agent_manifest *manifest = job->manifest;
    if (manifest->strategy == AGENT_UPDATE)
        agent_keep_filled_in(job->want, live);

    const char *why = job->was_applied ? "it has drifted" : "its manifest is new";
    if (manifest->strategy == AGENT_CREATE_ONLY || (job->was_applied && is_converged(job, live)))
        set_owner(job, live, !manifest->is_orphaned);
    else if (manifest->strategy == AGENT_UPDATE)
        update(job, live, why);
    else
        apply(job, live, why);
}

static bool plan_existing(struct job *job, const json_t *have, struct cor_error *err)
{
    const struct agent_manifest *manifest = job->manifest;
    if (cor_is_deleting(have))
        return cor_fail(err, COR_E_INVALID, "%s '%s' is being deleted; it will be created again",
                        cor_kind_name(have), cor_name(have));

    const json_t *live = cor_view_whole(job->site->view, have, err);
    if (!live || !agent_keep_ignored(job->want, live, manifest, !job->was_applied, err))
        return false;
    if (!agent_has_written(live) && !adopts(job) && !may_be_our_orphan(job, live))
        return check_foreign(job, live, err);

    /* An apply cannot remove a reference that OCM's agent has added, so this is a write of its own.
     */
    if (manifest->is_orphaned && set_owner(job, live, false)) {
        if (!job->was_applied)
            json_decref(cor_take(&job->result));
    } else if (job->was_applied && agent_can_complete(manifest) && agent_is_complete(live)) {
        cor_auto_free char *message = agent_completion_message_new(manifest, live);
        cor_set_str(job->result, message, "complete");
    } else {
        converge(job, live);
    }
    return true;
}

static bool plan_writes(struct job *job, struct cor_error *err)
{
    const struct agent_manifest *manifest = job->manifest;
    if (manifest->strategy == AGENT_READ_ONLY)
        return true;
    json_auto_t *want = agent_desired_new(manifest, err);
    if (!want)
        return false;
    job->want = want;

    const json_t *have = agent_object_of(job->site->view, manifest);
    if (have)
        return plan_existing(job, have, err);
    create(job);
    return true;
}

json_t *agent_plan_manifest(const struct agent_site *site, const struct agent_manifest *manifest,
                            const json_t *last)
{
    if (cor_has(last, "complete"))
        return cor_copy(last);

    struct job job = {
        .site = site,
        .manifest = manifest,
        .was_applied = agent_was_applied(last),
        .result = cor_object_new(),
    };
    struct cor_error err;
    if (!plan_writes(&job, &err))
        cor_plan_fail(site->plan, &err);
    return job.result;
}
