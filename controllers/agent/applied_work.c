/* The controller `appliedwork`: it makes the cluster match our copy of a work. */
#include "agent/internal.h"

enum {
    MOST_MESSAGES = 100 /* in the results of one work */
};

/* Manifests are applied in waves, so that what an object refers to is there before it. */
static const char *const *const waves[] = {
    COR_STRINGS("Namespace", "CustomResourceDefinition", "PriorityClass", "StorageClass",
                "RuntimeClass", "ClusterRole"),
    COR_STRINGS("ServiceAccount", "Role", "ConfigMap", "Secret", "PersistentVolume", "LimitRange",
                "ResourceQuota", "NetworkPolicy"),
    COR_STRINGS("ClusterRoleBinding", "RoleBinding", "PersistentVolumeClaim", "Service"),
    NULL, /* every other kind */

    /* These would turn away the objects above until their own pods run. */
    COR_STRINGS("APIService", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"),
};

static size_t wave_of(const struct agent_manifest *manifest)
{
    size_t usual = 0;
    for (size_t i = 0; i < COR_COUNT(waves); i++) {
        if (!waves[i])
            usual = i;
        else if (cor_is_among(cor_kind_name(manifest->given), waves[i]))
            return i;
    }
    return usual;
}

/*
 * A refused manifest gets no new result: the controller `manifestwork` makes the same checks, and
 * reports the refusal itself.
 */
static void plan_manifest(const struct agent_context *ctx, const struct agent_manifest *manifest,
                          json_t *results)
{
    const json_t *last = cor_get(ctx->results, manifest->hash);
    if (manifest->refusal.code == COR_OK) {
        cor_plan_group(ctx->plan, manifest->hash,
                       agent_was_applied(last) ? AGENT_FOR_REPAIR : AGENT_FOR_NEW_MANIFEST);
        cor_put(results, agent_plan_manifest(ctx, manifest, last), manifest->hash);
        return;
    }

    /*
     * COR_E_INVALID is not retried. Whatever mends the manifest changes something that we have
     * read.
     */
    struct cor_error err;
    cor_auto_free char *group = cor_format("manifest %zu", manifest->ordinal);
    cor_fail(&err, COR_E_INVALID, "%s: %s", group, manifest->refusal.message);
    cor_plan_group(ctx->plan, group, 0);
    cor_plan_fail(ctx->plan, &err);
    agent_keep_results(results, ctx->results, manifest);
}

/* The draft assumes that every write succeeds. report() adds the failures before it is stored. */
static void draft_results(struct cor_plan *plan, const json_t *copy, const json_t *results)
{
    cor_plan_report_in(plan, copy);
    agent_set_results(cor_plan_status(plan), results);
}

static void plan_manifests(const struct agent_context *ctx, const json_t *copy)
{
    json_auto_t *results = cor_object_new();
    for (size_t wave = 0; wave < COR_COUNT(waves); wave++) {
        agent_each_manifest (manifest, ctx->manifests) {
            if (wave_of(manifest) == wave)
                plan_manifest(ctx, manifest, results);
        }
        cor_plan_barrier(ctx->plan);
    }
    draft_results(ctx->plan, copy, results);
}

/*
 * An option that we do not know may have been meant to keep objects, so it stops all pruning. A hub
 * that was restored from a backup may have lost manifests, so we give its owner an hour to put them
 * back.
 */
static bool may_prune(const struct agent_context *ctx, const json_t *copy)
{
    struct cor_error ignored;
    return ctx->work && agent_check_options(ctx->work, &ignored) &&
           !agent_plan_wait(ctx->view, ctx->plan, cor_annotation(copy, AGENT_RESTORED_AT),
                            AGENT_GRACE_S);
}

/*
 * When the hub withdraws a work, `manifestwork` empties the copy and then deletes the
 * AppliedManifestWork. If the copy is not empty, somebody else has deleted that, or its CRD. We
 * then release the objects, before the garbage collector would take them.
 */
static void plan_teardown(struct agent_context ctx, const json_t *copy)
{
    bool is_withdrawn = hyb_payload_count(ctx.work) == 0 && may_prune(&ctx, copy);
    ctx.manifests = &(struct agent_manifests){0};
    cor_auto_buf stuck = {0};
    if (agent_plan_pruning(&ctx, is_withdrawn, &stuck)) {
        json_auto_t *results = cor_object_new();
        cor_set_str(results, stuck.data, AGENT_LEFT_OVER);
        if (is_withdrawn)
            draft_results(ctx.plan, copy, results);
        return;
    }

    cor_plan_group(ctx.plan, "", 0);
    if (copy)
        cor_plan_delete(ctx.plan, copy, COR_BACKGROUND, "its work has gone");
    cor_plan_remove_finalizer(ctx.plan, ctx.applied, AGENT_APPLIED_FINALIZER,
                              "it owns nothing any more");
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)err;
    const json_t *applied = cor_view_get(view, &kind_applied_manifest_work, key);
    if (!applied || !agent_manages(view, applied))
        return true;

    const json_t *copy = agent_copy_of(view, applied);
    json_auto_t *work = agent_work_in_new(copy);
    struct agent_context ctx = {.view = view, .plan = plan, .applied = applied, .work = work};
    if (cor_is_deleting(applied)) {
        plan_teardown(ctx, copy);
        return true;
    }

    /* If OCM's agent has served the work since we made the copy, the copy may be out of date. */
    if (!work || !agent_is_ours(view, applied))
        return true;

    cor_auto_free struct agent_manifests *manifests = agent_manifests_new(view, work);
    json_auto_t *results = agent_results_in_new(copy);
    ctx.manifests = manifests;
    ctx.results = results;
    if (agent_plan_inventory(&ctx)) {
        cor_plan_again(plan);
        return true;
    }
    plan_manifests(&ctx, copy);
    if (may_prune(&ctx, copy))
        agent_plan_pruning(&ctx, true, NULL);
    return true;
}

static void add_failures(const struct cor_view *view, json_t *results)
{
    size_t failures = 0;
    cor_each_outcome (outcome, view) {
        if (outcome->result != COR_FAILED || outcome->purpose == 0)
            continue;
        if (outcome->purpose == AGENT_FOR_PRUNING) {
            cor_set_str(results, outcome->message, AGENT_LEFT_OVER);
            continue;
        }
        json_t *result = cor_edit_object(results, outcome->group);
        cor_set_str(result, ++failures <= MOST_MESSAGES ? outcome->message : "see the agent's log",
                    "failure");
        if (outcome->purpose == AGENT_FOR_REPAIR)
            cor_set_bool(result, true, "wasApplied");
    }
}

static bool has_new_success(const json_t *results, const json_t *stored)
{
    cor_each_member (hash, result, results) {
        if (cor_as_object(result) && agent_was_applied(result) &&
            !agent_was_applied(cor_get(stored, hash)))
            return true;
    }
    return false;
}

static void report(const struct cor_view *view, const json_t *applied, struct cor_plan *plan)
{
    json_t *copy = cor_plan_status(plan);
    if (!cor_is_kind(copy, &cor_kind_secret))
        return; /* No results have been drafted. */
    json_auto_t *results = agent_results_in_new(copy);
    add_failures(view, results);
    agent_set_results(copy, results);

    /*
     * Pruning may have waited for that manifest to be applied. Storing the results does not wake
     * this controller, so ask for another reconcile.
     */
    json_auto_t *stored = agent_results_in_new(agent_copy_of(view, applied));
    if (has_new_success(results, stored))
        cor_plan_recheck(plan, 0);
}

static bool configure(struct cor_setup *setup, struct cor_error *err)
{
    (void)err;
    agent_watch_copies(setup, COR_UPDATE | COR_DELETE);
    return true;
}

static const struct cor_watch applied_works = {
    .kind = &kind_applied_manifest_work,
    .access = COR_UPDATE | COR_UPDATE_STATUS,
    .fields = COR_STRINGS("metadata.finalizers", "spec", "status"),
    .indexes = COR_INDEXES(&agent_index_listed),
};

const struct cor_controller agent_applied_work_controller = {
    .name = "appliedwork",
    .primary = &applied_works,
    .configure = configure,
    .reconcile = reconcile,
    .report = report,
    .has_finalizer = true,
    .tracks_reads = true,
    .dynamic_access = COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE,
    .field_manager = AGENT_FIELD_MANAGER,
};
