/*
 * A set's pools as the targets of a staged rollout.
 *
 * Only the pod template is staged. A pool that waits for its turn gets all the rest of the present
 * spec at once, so it can be scaled meanwhile.
 */
#include "yurtappset/internal.h"

#include <coracle/names.h>

#include <stdlib.h>

struct yas_rollout {
    struct rollout *shared;
    const struct cor_view *view;
    const struct yas_set *set;
    const char *revision;
    char *version;
    json_t *state;
    json_t *lent; /* a list of the names and labels that the targets borrow */

    /* The last good version, which is `set` if there is no other. NULL if it is unknown. */
    const struct yas_set *good;
    const char *good_revision;
    struct yas_set *owned_good;
};

struct yas_rollout *yas_rollout_new(const struct cor_view *view, const struct yas_set *set,
                                    const char *revision)
{
    const json_t *checkpoint = yas_checkpoint(view, set->object);
    struct yas_rollout *rollout = cor_alloc(sizeof *rollout);
    *rollout = (struct yas_rollout){
        .shared = rollout_new(view, set->object, "pool"),
        .view = view,
        .set = set,
        .revision = revision,
        .version = yas_version_new(set, checkpoint),
        .state = yas_rollout_state_new(checkpoint),
        .lent = cor_array_new(),
        .good = set,
        .good_revision = revision,
    };
    if (rollout->version) {
        rollout->good = rollout->owned_good = yas_good_set_new(view, set, checkpoint);
        rollout->good_revision = yas_good_revision(checkpoint);
    }
    rollout->shared->in.version = rollout->version;
    rollout->shared->in.can_roll_back = rollout->good != NULL;
    rollout->shared->in.state = rollout->state;
    return rollout;
}

void yas_rollout_free(struct yas_rollout *rollout)
{
    if (!rollout)
        return;
    rollout_free(rollout->shared);
    free(rollout->version);
    json_decref(rollout->state);
    json_decref(rollout->lent);
    yas_set_free(rollout->owned_good);
    free(rollout);
}

/* Where a pool stands. */

/* NULL if the last good version is unknown, or cannot be rendered for the pool. */
static json_t *good_rendering_new(const struct yas_rollout *rollout, const char *pool)
{
    struct cor_error ignored;
    return rollout->good ? yas_render_new(rollout->good, pool, rollout->good_revision, &ignored)
                         : NULL;
}

/* A cheap test that finds most updated pools: their pods are labelled with the new revision. */
static bool was_replaced_for_target(const struct yas_rollout *rollout, const json_t *workload)
{
    return !cor_str_equal(rollout->revision, rollout->good_revision) &&
           cor_is(workload_pod_labels(workload), rollout->revision, YURT_REVISION_LABEL);
}

static enum rollout_standing standing_of(const struct yas_rollout *rollout, const char *pool,
                                         const json_t *workload, const json_t *rendered)
{
    if (!rollout->version && (!workload || !rendered))
        return ROLLOUT_UNAFFECTED; /* There is no other version that it could keep. */
    if (!yas_has_template_of(workload, rendered))
        return ROLLOUT_OUTDATED;
    if (!rollout->version)
        return ROLLOUT_UNAFFECTED;
    if (was_replaced_for_target(rollout, workload))
        return ROLLOUT_UPDATED;
    json_auto_t *good = good_rendering_new(rollout, pool);
    return yas_has_template_of(workload, good) ? ROLLOUT_UNAFFECTED : ROLLOUT_UPDATED;
}

/* `refusal` says why the pool cannot get the present version, or is NULL. */
static void add_target(struct yas_rollout *rollout, const char *pool, const json_t *workload,
                       enum rollout_standing standing, const char *refusal)
{
    json_t *name = cor_str_new(pool);
    cor_push(rollout->lent, name);
    struct rollout_target target = {
        .key = cor_as_str(name),
        .name = cor_as_str(name),
        .standing = standing,
        .health = yas_pool_health(rollout->view, rollout->set->object, pool, workload),
    };
    if (refusal && standing == ROLLOUT_OUTDATED && target.health.state != COR_HEALTH_UNKNOWN) {
        target.refuses = true;
        target.health = cor_health(COR_HEALTH_FAILED, "%s", refusal);
    }
    rollout_add_target(rollout->shared, &target);
}

/* What a pool gets. */

/* Makes `rendered` agree with `workload` on the pod template, so that no update replaces that. */
static void keep_template(json_t *rendered, const json_t *workload)
{
    cor_set_annotation(rendered, YAS_TEMPLATE_HASH, cor_annotation(workload, YAS_TEMPLATE_HASH));
    cor_set_label(rendered, YURT_REVISION_LABEL, cor_label(workload, YURT_REVISION_LABEL));

    /* It tells which patch made the pods, so it stays with them. */
    const char *patch = cor_annotation(workload, YURT_PATCH_ANNOTATION);
    if (patch && !cor_str_equal(patch, cor_annotation(rendered, YURT_PATCH_ANNOTATION))) {
        cor_set_annotation(rendered, YURT_PATCH_ANNOTATION, patch);
        yas_set_spec_hash(rendered);
    }
}

/* Replaces `*rendered` by the last good version, at the present scale. False if there is none. */
static bool use_good_version(const struct yas_rollout *rollout, const char *pool,
                             const json_t *workload, json_t **rendered)
{
    json_auto_t *good = good_rendering_new(rollout, pool);
    if (!good)
        return false;

    /* If the present spec cannot be rendered, the pool stays as large as it is. */
    const json_t *scaled = *rendered ?: cor_has(good, "spec", "replicas") ? workload : NULL;
    if (scaled) {
        cor_set(good, cor_get(scaled, "spec", "replicas"), "spec", "replicas");
        yas_set_spec_hash(good);
    }
    json_decref(*rendered);
    *rendered = cor_take(&good);
    return true;
}

static bool is_same_kind(const json_t *a, const json_t *b)
{
    return cor_str_equal(cor_kind_name(a), cor_kind_name(b));
}

static bool keep_version(const struct yas_rollout *rollout, const char *pool,
                         const json_t *workload, json_t **rendered)
{
    if (workload && !*rendered)
        return true; /* The pool fails, and so nothing is written. */
    if ((!workload || !is_same_kind(workload, *rendered)) &&
        !use_good_version(rollout, pool, workload, rendered))
        return false;
    if (workload)
        keep_template(*rendered, workload);
    return !workload || is_same_kind(workload, *rendered);
}

bool yas_rollout_stage_pool(struct yas_rollout *rollout, const char *pool, const json_t *workload,
                            json_t **rendered, const struct cor_error *err)
{
    if (!cor_is_label_value(pool))
        return true; /* No version can be rendered for it. */

    enum rollout_standing standing = standing_of(rollout, pool, workload, *rendered);
    add_target(rollout, pool, workload, standing,
               *rendered ? rollout_stored_refusal(rollout->set->object, pool) : err->message);

    switch (rollout_action_for(&rollout->shared->in, pool, standing)) {
    case ROLLOUT_KEEP:
        return keep_version(rollout, pool, workload, rendered);
    case ROLLOUT_REVERT:
        return use_good_version(rollout, pool, workload, rendered);
    default:
        return true;
    }
}

/* The next step. */

/*
 * Stages select pools by their NodePools' labels. But a NodePool that we read wakes the set
 * whenever a node comes or goes, so we read them only while there is something to roll out.
 */
static void add_labels(struct yas_rollout *rollout)
{
    struct rollout *shared = rollout->shared;
    bool is_at_rest = !rollout->version;
    for (size_t i = 0; i < shared->len; i++)
        is_at_rest &= shared->targets[i].standing != ROLLOUT_OUTDATED;
    if (is_at_rest || !cor_view_shows(rollout->view, &kind_node_pool))
        return;

    for (size_t i = 0; i < shared->len; i++) {
        cor_auto(cor_view) scope = cor_view_scope_new(rollout->view);
        struct cor_key key = {"", shared->targets[i].name};
        shared->targets[i].labels = cor_labels(cor_view_get(scope, &kind_node_pool, key));
        cor_push(rollout->lent, meta_share(shared->targets[i].labels));
    }
}

void yas_rollout_finish(struct yas_rollout *rollout, struct cor_plan *plan)
{
    struct rollout *shared = rollout->shared;
    add_labels(rollout);
    rollout_finish(shared, 0, plan);

    /*
     * If some pools have just got their turn, the next reconcile updates them at once. So leave the
     * status to that one, and save a write.
     */
    if (!cor_plan_has_steps(plan) && rollout_has_new_work(shared))
        cor_plan_again(plan);

    const struct rollout_output *out = &shared->out;
    bool is_good = !rollout->version || out->phase == ROLLOUT_COMPLETE;
    yas_plan_checkpoint(rollout->view, rollout->set, is_good ? rollout->revision : NULL, out->state,
                        plan);
}
