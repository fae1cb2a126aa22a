/* Creates or updates the object of one manifest, by the manifest's strategy. */
#include "agent/internal.h"

#include <coracle/patch.h>

/* What it takes to plan the writes for one manifest. */
struct applier {
    const struct agent_context *ctx;
    const struct agent_manifest *manifest;
    bool was_applied; /* this very manifest, so that only drift can call for a write */
    json_t *want;
    json_t *result;
    bool needs_another_reconcile; /* before there is a result */
};

static bool is_forced(const struct agent_manifest *manifest)
{
    return cor_get_bool(manifest->apply_options, false, "force");
}

static bool adopts(const struct applier *applier)
{
    return is_forced(applier->manifest) ||
           cor_str_equal(cor_annotation(applier->ctx->work, AGENT_ADOPT), "true");
}

/*
 * When somebody edits a Deployable's object, our apply meets a conflict. The hub would see that and
 * ask for force, but it may be out of reach. So we force at once if the work owns the object.
 */
static bool may_force(const struct applier *applier, const json_t *live)
{
    return adopts(applier) || (cor_annotation(applier->ctx->work, HYB_HOSTING) &&
                               agent_is_owned_by(live, applier->ctx->applied));
}

/*
 * Several works can own one object, under one field manager. An apply that left out the other
 * works' owner references would remove them.
 */
static void apply(const struct applier *applier, const json_t *live, const char *why)
{
    json_auto_t *owners = agent_owners_new(live);
    cor_append_all(applier->want, owners, "metadata", "ownerReferences");
    agent_set_owner(applier->want, applier->ctx->applied, !applier->manifest->is_orphaned);
    struct cor_apply_options options = {
        .field_manager = meta_get_nonempty(applier->manifest->apply_options, "fieldManager"),
        .force = may_force(applier, live),
    };
    cor_plan_apply(applier->ctx->plan, live, applier->want, options, why);
}

/*
 * An apply of a bare Namespace sets no field, and so records no field manager. We need one to know
 * later that the Namespace is ours, so it is created instead.
 */
static void create(const struct applier *applier)
{
    if (applier->manifest->strategy == AGENT_SERVER_SIDE_APPLY &&
        !agent_is_bare_namespace(applier->want)) {
        apply(applier, NULL, "it is missing");
        return;
    }
    agent_set_owner(applier->want, applier->ctx->applied, !applier->manifest->is_orphaned);
    cor_plan_create(applier->ctx->plan, applier->want, "it is missing");
}

static void add_finalizers(json_t *to, const json_t *from)
{
    cor_each (finalizer, cor_get(from, "metadata", "finalizers"))
        cor_add_finalizer(to, cor_as_str(finalizer) ?: "");
}

static void update(const struct applier *applier, const json_t *live, const char *why)
{
    json_auto_t *updated = hyb_updated_new(live, applier->want);
    agent_set_owner(updated, applier->ctx->applied, !applier->manifest->is_orphaned);
    add_finalizers(updated, applier->want);
    cor_plan_update(applier->ctx->plan, live, updated, why);
}

static bool set_owner(const struct applier *applier, const json_t *live, bool is_owner)
{
    json_auto_t *want = cor_copy(live);
    agent_set_owner(want, applier->ctx->applied, is_owner);
    return cor_plan_update(applier->ctx->plan, live, want,
                           is_owner ? "the work owns it" : "it is to outlive the work");
}

/*
 * A field that `live` has and the manifest lacks is no drift, since it may be a default of the
 * server. The exception is `data` of a ConfigMap or a Secret, which has no defaults.
 */
static bool is_converged(const struct applier *applier, const json_t *live)
{
    bool is_data_exact =
        applier->manifest->strategy == AGENT_UPDATE &&
        (cor_is_kind(live, &cor_kind_config_map) || cor_is_kind(live, &cor_kind_secret));
    if (is_data_exact && cor_len(cor_get(live, "data")) != cor_len(cor_get(applier->want, "data")))
        return false;

    /* Others add finalizers of their own. */
    json_auto_t *want = cor_copy(applier->want);
    cor_set(want, cor_get(live, "metadata", "finalizers"), "metadata", "finalizers");
    add_finalizers(want, applier->want);
    return cor_is_converged(live, want);
}

/*
 * An object that is to outlive its work has no owner reference, so only its field managers show
 * that it is ours. Once it has lost its last field, those are gone too. It is safe to take such an
 * empty object for ours: it has nothing to overwrite, and we never delete it.
 */
static bool may_be_our_orphan(const struct applier *applier, const json_t *live)
{
    return applier->manifest->is_orphaned && hyb_is_bare(live) && !cor_labels(live) &&
           !cor_annotations(live) && !cor_has(live, "metadata", "managedFields");
}

/* An object of the cluster's own will do if it is as the manifest asks. It never becomes ours. */
static bool check_foreign(const struct applier *applier, const json_t *live, struct cor_error *err)
{
    return applier->manifest->strategy == AGENT_CREATE_ONLY ||
           cor_is_converged(live, applier->want) ||
           cor_fail(err, COR_E_INVALID, "%s '%s' " AGENT_FOREIGN_MESSAGE, cor_kind_name(live),
                    cor_name(live));
}

static void converge(const struct applier *applier, const json_t *live)
{
    const struct agent_manifest *manifest = applier->manifest;
    if (manifest->strategy == AGENT_UPDATE)
        agent_keep_filled_in(applier->want, live);

    const char *why = applier->was_applied ? "it has drifted" : "its manifest is new";
    if (manifest->strategy == AGENT_CREATE_ONLY ||
        (applier->was_applied && is_converged(applier, live)))
        set_owner(applier, live, !manifest->is_orphaned);
    else if (manifest->strategy == AGENT_UPDATE)
        update(applier, live, why);
    else
        apply(applier, live, why);
}

static bool plan_existing(struct applier *applier, const json_t *have, struct cor_error *err)
{
    const struct agent_manifest *manifest = applier->manifest;
    if (cor_is_deleting(have))
        return cor_fail(err, COR_E_INVALID, "%s '%s' is being deleted; it will be created again",
                        cor_kind_name(have), cor_name(have));

    const json_t *live = cor_view_whole(applier->ctx->view, have, err);
    if (!live || !agent_keep_ignored(applier->want, live, manifest, !applier->was_applied, err))
        return false;
    if (!agent_has_written(live) && !adopts(applier) && !may_be_our_orphan(applier, live))
        return check_foreign(applier, live, err);

    /*
     * An apply cannot remove a reference that OCM's agent has added, so that takes a write of its
     * own. The manifest is applied in the next reconcile.
     */
    if (manifest->is_orphaned && set_owner(applier, live, false)) {
        applier->needs_another_reconcile = !applier->was_applied;
    } else if (applier->was_applied && agent_can_complete(manifest) && agent_is_complete(live)) {
        cor_auto_free char *message = agent_completion_message_new(manifest, live);
        cor_set_str(applier->result, message, "complete");
    } else {
        converge(applier, live);
    }
    return true;
}

static bool plan_writes(struct applier *applier, struct cor_error *err)
{
    const struct agent_manifest *manifest = applier->manifest;
    if (manifest->strategy == AGENT_READ_ONLY)
        return true;
    json_auto_t *want = agent_desired_new(manifest, err);
    if (!want)
        return false;
    applier->want = want;

    const json_t *have = agent_object_of(applier->ctx->view, manifest);
    if (have)
        return plan_existing(applier, have, err);
    create(applier);
    return true;
}

json_t *agent_plan_manifest(const struct agent_context *ctx, const struct agent_manifest *manifest,
                            const json_t *last)
{
    if (cor_has(last, "complete"))
        return cor_copy(last);

    json_auto_t *result = cor_object_new();
    struct applier applier = {
        .ctx = ctx,
        .manifest = manifest,
        .was_applied = agent_was_applied(last),
        .result = result,
    };
    struct cor_error err;
    if (!plan_writes(&applier, &err))
        cor_plan_fail(ctx->plan, &err);
    return applier.needs_another_reconcile ? NULL : cor_take(&result);
}
