/*
 * The targets of an hdpl as those of a staged rollout.
 *
 * A target that waits for its turn is planned like any other, but from the revision that it has.
 * So its dependencies stay up to date, and its health is known.
 */
#include "deployable/internal.h"

#include <stdlib.h>
#include <string.h>

struct dpl_rollout {
    struct dpl_context *ctx;
    struct dpl_history history;
    bool keeps_history;

    struct rollout *shared; /* NULL unless the hdpl is staged */
    char *version;
};

/* What a target has. */

static const json_t *template_for(const json_t *source, const struct dpl_target *target)
{
    return hyb_template_of(source, target->type);
}

/* `source` is the hdpl or one of its revisions, and may be NULL. */
static bool has_template_of(const struct dpl_context *ctx, const struct dpl_target *target,
                            const json_t *source)
{
    struct cor_error ignored;
    json_auto_t *template = hyb_normalised_new(template_for(source, target), &ignored);
    struct dpl_instance instance = {.target = target, .template = template};
    if (!template)
        return false;
    return target->is_remote ? dpl_cluster_has(ctx, &instance) : dpl_hub_has(ctx, &instance);
}

static bool has_anything_in(const struct dpl_context *ctx, const struct dpl_target *target,
                            const char *ns)
{
    cor_each (child, cor_get(ctx->children, ns)) {
        if (target->is_remote == (hyb_wrapper_kind_of(child) != NULL) && !dpl_is_copy(child) &&
            !dpl_is_in_discovery(child) && !cor_is_deleting(child))
            return true;
    }
    return false;
}

/* A Deployer of cluster scope leaves the namespace to the template. */
static bool has_anything(const struct dpl_context *ctx, const struct dpl_target *target)
{
    return has_anything_in(ctx, target, target->ns) || has_anything_in(ctx, target, "") ||
           (target->is_cluster_scoped &&
            has_anything_in(ctx, target, cor_namespace(template_for(ctx->hdpl, target))));
}

/*
 * The revision that the target runs, or NULL if the history lacks that. A target that runs nothing
 * gets the last good one.
 */
static const json_t *revision_to_keep(const struct dpl_rollout *rollout,
                                      const struct dpl_target *target)
{
    const json_t *good = dpl_last_good(&rollout->history);
    if (has_template_of(rollout->ctx, target, good))
        return good;
    cor_each (revision, rollout->history.revisions) {
        if (revision != good && has_template_of(rollout->ctx, target, revision))
            return revision;
    }
    return has_anything(rollout->ctx, target) ? NULL : good;
}

/* Starting. */

/* A stub does not count as a version. The first version is the template that discovery gives. */
static bool awaits_discovery(const json_t *hdpl)
{
    cor_each (entry, cor_get(hdpl, "spec", "hybridtemplates")) {
        const char *type = hyb_template_type(entry);
        if (dpl_is_stub(hdpl, type, cor_get(entry, "template")))
            return true;
    }
    return false;
}

/* Whether no target runs another version than the present one. */
static bool is_first_version(const struct dpl_context *ctx, const struct dpl_targets *targets)
{
    for (size_t i = 0; i < targets->len; i++) {
        const struct dpl_target *target = &targets->items[i];
        if (template_for(ctx->hdpl, target) && !has_template_of(ctx, target, ctx->hdpl) &&
            has_anything(ctx, target))
            return false;
    }
    return true;
}

static bool has_template_for_any(const json_t *revision, const struct dpl_targets *targets)
{
    for (size_t i = 0; i < targets->len; i++) {
        if (template_for(revision, &targets->items[i]))
            return true;
    }
    return false;
}

static void start_staging(struct dpl_rollout *rollout, const struct dpl_targets *targets)
{
    const struct dpl_context *ctx = rollout->ctx;
    struct dpl_history *history = &rollout->history;
    bool is_first = !dpl_last_good(history) && is_first_version(ctx, targets);
    if (is_first)
        dpl_history_promote(history);
    else if (!history->present || history->present != dpl_last_good(history))
        rollout->version = dpl_version_new(ctx->hdpl, history);

    rollout->shared = rollout_new(ctx->view, ctx->hdpl, "target");
    rollout->shared->in.version = rollout->version;
    rollout->shared->in.can_roll_back = has_template_for_any(dpl_last_good(history), targets);
    rollout->shared->in.state = cor_get(ctx->hdpl, "status", HYB_ROLLOUT);
    if (!rollout->keeps_history)
        rollout_hold(rollout->shared, "the CRD of Deployables is too old to keep a rollout's "
                                      "state: apply the one from this release");
    else if (!history->present)
        rollout_hold(rollout->shared, "the templates have over 256 KiB, too much to keep a copy");
}

struct dpl_rollout *dpl_rollout_new(struct dpl_context *ctx, const struct dpl_targets *targets)
{
    struct dpl_rollout *rollout = cor_alloc(sizeof *rollout);
    rollout->ctx = ctx;
    if (awaits_discovery(ctx->hdpl))
        return rollout;

    rollout->keeps_history = hyb_keeps_conditions(ctx->view, ctx->hdpl);
    dpl_history_read(ctx->hdpl, &rollout->history);
    if (rollout_is_staged(ctx->hdpl))
        start_staging(rollout, targets);
    return rollout;
}

void dpl_rollout_free(struct dpl_rollout *rollout)
{
    if (!rollout)
        return;
    dpl_history_release(&rollout->history);
    rollout_free(rollout->shared);
    free(rollout->version);
    free(rollout);
}

/* One target. */

static enum rollout_standing standing_of(const struct dpl_rollout *rollout,
                                         const struct dpl_target *target)
{
    const struct dpl_context *ctx = rollout->ctx;
    const struct dpl_history *history = &rollout->history;
    if (has_template_of(ctx, target, ctx->hdpl)) {
        bool is_new = !cor_equal(template_for(ctx->hdpl, target),
                                 template_for(dpl_last_good(history), target));
        return is_new ? ROLLOUT_UPDATED : ROLLOUT_UNAFFECTED;
    }

    /* Between rollouts, a target that has no earlier version to keep gets the present one. */
    bool has_none = !rollout->version && revision_to_keep(rollout, target) == history->present;
    return has_none ? ROLLOUT_UNAFFECTED : ROLLOUT_OUTDATED;
}

void dpl_rollout_choose(const struct dpl_rollout *rollout, struct dpl_instance *instance)
{
    const struct dpl_target *target = instance->target;
    instance->source = rollout->ctx->hdpl;
    if (!rollout->shared)
        return;

    instance->standing = standing_of(rollout, target);
    enum rollout_action action =
        rollout_action_for(&rollout->shared->in, target->key, instance->standing);
    if (action == ROLLOUT_UPDATE)
        return;

    const json_t *revision = action == ROLLOUT_REVERT ? dpl_last_good(&rollout->history)
                                                      : revision_to_keep(rollout, target);
    instance->source = template_for(revision, target) ? revision : NULL;
}

static void keep_copies(struct dpl_context *ctx, const struct dpl_instance *instance)
{
    const struct dpl_target *target = instance->target;
    cor_each (child, cor_get(ctx->children, target->is_remote ? target->ns : instance->ns)) {
        if (dpl_is_copy(child))
            dpl_want(ctx, child);
    }
}

void dpl_rollout_observe(struct dpl_rollout *rollout, const struct dpl_instance *instance,
                         const struct cor_error *err)
{
    const struct dpl_target *target = instance->target;
    if (!rollout->shared || instance->same_as)
        return;
    if (rollout->version || dpl_is_held_back(rollout->ctx, instance))
        keep_copies(rollout->ctx, instance);

    struct rollout_target seen = {
        .key = target->key,
        .name = target->place ? cor_name(target->place) : strchr(target->key, '/') + 1,
        .labels = cor_labels(target->place),
        .standing = instance->standing,
        .health = instance->health,
    };

    /* An outage or a conflict says nothing about the version, and must not halt the rollout. */
    const char *refusal =
        err ? err->message : rollout_stored_refusal(rollout->ctx->hdpl, target->key);
    if (target->unreachable || (target->is_remote && !target->place)) {
        seen.health.state = COR_HEALTH_UNKNOWN;
    } else if (err && (!cor_needs_help(err->code) || err->code == COR_E_CONFLICT)) {
        seen.health.state = COR_HEALTH_PROGRESSING;
    } else if (refusal && seen.standing == ROLLOUT_OUTDATED &&
               !dpl_is_held_back(rollout->ctx, instance)) {
        seen.refuses = true;
        seen.health = cor_health(COR_HEALTH_FAILED, "%s", refusal);
    }
    rollout_add_target(rollout->shared, &seen);
}

/* The next step. */

static void advance(struct dpl_rollout *rollout)
{
    const struct dpl_context *ctx = rollout->ctx;
    struct rollout *shared = rollout->shared;

    /*
     * If no target has a template, as after a typing error in `deployerType`, the new version has
     * been tried nowhere. The rollout must not complete, or that would become the last good
     * version.
     */
    if (shared->len == 0 && cor_len(ctx->children) > 0) {
        cor_plan_remove_condition(ctx->plan, ROLLOUT_CONDITION);
        return;
    }
    rollout_finish(shared, cor_generation(ctx->hdpl), ctx->plan);
    if (!rollout->keeps_history)
        return;

    bool has_completed = rollout->version && shared->out.phase == ROLLOUT_COMPLETE;
    if (has_completed)
        dpl_history_promote(&rollout->history);
    cor_set(cor_plan_status(ctx->plan), cor_len(shared->out.state) ? shared->out.state : NULL,
            HYB_ROLLOUT);

    /* Our own status does not wake us, and the next step goes by what is stored. */
    if (has_completed || rollout_has_new_work(shared))
        cor_plan_recheck(ctx->plan, 0);
}

void dpl_rollout_finish(struct dpl_rollout *rollout)
{
    struct cor_plan *plan = rollout->ctx->plan;
    if (rollout->shared) {
        advance(rollout);
    } else {
        dpl_history_promote(&rollout->history);
        cor_unset(cor_plan_status(plan), HYB_ROLLOUT);
    }

    if (rollout->keeps_history)
        dpl_history_store(&rollout->history, plan);
    if (!rollout->shared || !rollout->keeps_history)
        cor_plan_remove_condition(plan, ROLLOUT_CONDITION);
}
