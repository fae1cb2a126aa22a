#include "deployable/internal.h"

enum {
    STATUS_STORED_MS = 1000
};

/*
 * Whether the condition of that `type` may name these `children`. An agent could forge a wrapper in
 * order to raise the condition, so it takes one child that we seem to have sent. The signs of that
 * may be gone once the status has dropped the old target, so a stored condition is enough too.
 */
static bool may_name(const struct dpl_context *ctx, const char *type, const json_t *children)
{
    if (cor_condition_of(ctx->hdpl, type))
        return true;
    cor_each (child, children) {
        if (dpl_looks_sent(ctx, child))
            return true;
    }
    return false;
}

/* Removes a condition about old copies, unless one may exist that we cannot recognise now. */
static void remove_condition(const struct dpl_context *ctx, const char *type)
{
    struct cor_error err;
    if (cor_condition_of(ctx->hdpl, type) && dpl_check_children_known(ctx->view, ctx->hdpl, &err))
        dpl_status_condition(ctx, type, NULL);
}

/* Claims. */

/* A claim in a cluster may have been bound since its agent last spoke, so each counts as bound. */
static enum hyb_storage storage_in_cluster(const json_t *wrapper)
{
    const json_t *payload = hyb_payload_at(wrapper, 0);
    bool is_stub = cor_annotation(wrapper, HYB_DISCOVERY) && hyb_is_bare(payload);
    return is_stub ? HYB_NO_CLAIMS : hyb_storage_of(payload);
}

/*
 * A claim that is not bound has no data, and may go. If it is bound between this read and our
 * delete, its resource version changes, and the delete's precondition fails.
 */
static enum hyb_storage storage_on_hub(struct dpl_context *ctx, const json_t *child)
{
    if (!hyb_may_have_claims(child))
        return HYB_NO_CLAIMS;

    struct cor_error err;
    const json_t *whole = cor_view_whole(ctx->view, child, &err);
    if (!whole) {
        dpl_want(ctx, child);
        cor_plan_group(ctx->plan, cor_uid(child), DPL_OTHER);
        cor_plan_fail(ctx->plan, &err);
        return HYB_NO_CLAIMS;
    }
    enum hyb_storage storage = hyb_storage_of(whole);
    bool is_bound =
        cor_has(whole, "spec", "volumeName") || cor_is(whole, "Bound", "status", "phase");
    return storage == HYB_IS_CLAIM && !is_bound ? HYB_NO_CLAIMS : storage;
}

static enum hyb_storage storage_of(struct dpl_context *ctx, const json_t *child)
{
    return hyb_wrapper_kind_of(child) ? storage_in_cluster(child) : storage_on_hub(ctx, child);
}

static char *subject_new(const json_t *child, enum hyb_storage storage)
{
    const json_t *object = dpl_object_of(child);
    cor_auto_free char *place = dpl_place_new(child);
    if (storage == HYB_IS_CLAIM)
        return cor_format("claim '%.253s' in %s", cor_name(object), place);
    return cor_format("the claims %sof %s '%.253s' in %s",
                      storage == HYB_TAKES_CLAIMS ? "and the pods " : "", cor_kind_name(object),
                      cor_name(object), place);
}

/*
 * Whether ClaimLeftBehind is stored for the present spec. Once a workload is deleted we no longer
 * see its claims, so that condition is kept until the next edit.
 */
static bool is_in_status(const json_t *hdpl)
{
    const json_t *condition = cor_condition_of(hdpl, HYB_CLAIM_LEFT_BEHIND);
    return cor_get_int(condition, -1, "observedGeneration") == cor_generation(hdpl);
}

static bool leaves_claims(const json_t *hdpl)
{
    cor_each (entry, cor_get(hdpl, "spec", "hybridtemplates")) {
        if (hyb_storage_of(cor_get(entry, "template")) == HYB_LEAVES_CLAIMS)
            return true;
    }
    return false;
}

/*
 * A workload whose claims outlive it may be deleted, but afterwards nothing shows us those claims.
 * So it stays until ClaimLeftBehind has been stored; otherwise a crash could lose that message.
 */
static void keep(struct dpl_context *ctx, const json_t *child, enum hyb_storage storage)
{
    if (storage != HYB_LEAVES_CLAIMS) {
        dpl_want(ctx, child);
    } else if (hyb_keeps_conditions(ctx->view, ctx->hdpl) && !is_in_status(ctx->hdpl)) {
        dpl_want(ctx, child);
        cor_plan_recheck(ctx->plan, STATUS_STORED_MS);
    }
}

/*
 * Marks as wanted each of the `unwanted` children whose deletion could destroy data. The status and
 * a Warning say what is left behind.
 */
static void leave_claims_behind(struct dpl_context *ctx, const json_t *unwanted)
{
    json_auto_t *with_claims = cor_array_new();
    cor_each (child, unwanted) {
        if (storage_of(ctx, child) != HYB_NO_CLAIMS)
            cor_list_add(with_claims, child);
    }

    bool are_named = may_name(ctx, HYB_CLAIM_LEFT_BEHIND, with_claims);
    auto_shortlist left = {0};
    cor_each (child, with_claims) {
        enum hyb_storage storage = storage_of(ctx, child);
        if (!are_named) {
            if (storage != HYB_LEAVES_CLAIMS)
                dpl_want(ctx, child);
            continue;
        }
        keep(ctx, child, storage);
        cor_auto_free char *subject = subject_new(child, storage);
        shortlist_add(&left, subject, NULL);
    }

    if (left.count == 0) {
        if (!leaves_claims(ctx->hdpl) || !is_in_status(ctx->hdpl))
            remove_condition(ctx, HYB_CLAIM_LEFT_BEHIND);
        return;
    }
    cor_auto_buf message = {0};
    cor_buf_add_str(&message, "Coracle moves no data, and leaves behind ");
    shortlist_write(&message, &left);
    dpl_status_condition(ctx, HYB_CLAIM_LEFT_BEHIND, cor_buf_str(&message));
    cor_plan_warn(ctx->plan, HYB_CLAIM_LEFT_BEHIND, "%s", cor_buf_str(&message));
}

/* Deleting. */

/*
 * The children that no target wants. Those at an unhealthy target are left out: planning for it may
 * have stopped before it named all the children that it needs.
 */
static json_t *unwanted_new(const struct dpl_context *ctx)
{
    json_t *unwanted = cor_array_new();
    json_auto_t *namespaces = cor_sorted_keys_new(ctx->children);
    cor_each (ns, namespaces) {
        if (cor_has(ctx->unhealthy, cor_as_str(ns)))
            continue;
        cor_each (child, cor_get(ctx->children, cor_as_str(ns))) {
            if (!dpl_is_wanted(ctx, child) && !cor_is_deleting(child))
                cor_list_add(unwanted, child);
        }
    }
    return unwanted;
}

/* `until` finishes the sentence. */
static char *hold_message_new(const json_t *unwanted, const char *until)
{
    auto_shortlist places = {0};
    json_auto_t *seen = cor_object_new();
    cor_each (child, unwanted) {
        cor_auto_free char *place = dpl_place_new(child);
        if (meta_add_key(seen, place))
            shortlist_add(&places, place, NULL);
    }

    struct cor_buf message = {0};
    cor_buf_add_str(&message, "the old copy stays in ");
    shortlist_write(&message, &places);
    cor_buf_printf(&message, " until %s", until);
    return cor_buf_take(&message);
}

static void prune(const struct dpl_context *ctx, const json_t *unwanted)
{
    remove_condition(ctx, HYB_MOVING);
    cor_each (child, unwanted) {
        struct cor_error err;
        if (dpl_check_job_seen(ctx, child, &err))
            dpl_plan_deletion(ctx, child, "no target wants it");
        else
            cor_plan_refuse(ctx->plan, DPL_OTHER, &err);
    }
}

/* Returns whether the old copies must stay, and if so says what they wait for. */
static bool hold_if_early(const struct dpl_context *ctx, const struct dpl_targets *targets,
                          const json_t *unwanted)
{
    const json_t *entries = cor_get(cor_plan_status(ctx->plan), HYB_TARGETS);
    bool is_healthy = !cor_plan_has_steps(ctx->plan) && dpl_has_arrived(entries, targets->keys);
    struct cor_error err;
    if (is_healthy && dpl_check_siblings(ctx, targets, &err))
        return false;
    if (!may_name(ctx, HYB_MOVING, unwanted))
        return true;

    cor_auto_free char *message =
        hold_message_new(unwanted, is_healthy ? err.message : "the new one is healthy");
    dpl_status_condition(ctx, HYB_MOVING, message);
    cor_plan_hold(ctx->plan, "%s", message);
    if (is_healthy)
        dpl_status_waiting_for_siblings(ctx, message);
    return true;
}

void dpl_plan_pruning(struct dpl_context *ctx, const struct dpl_targets *targets)
{
    json_auto_t *candidates = unwanted_new(ctx);
    leave_claims_behind(ctx, candidates);

    /* That has marked some of them as wanted. */
    json_auto_t *unwanted = unwanted_new(ctx);
    bool is_move = cor_len(unwanted) > 0 && targets->len > 0;
    if (!is_move || !hold_if_early(ctx, targets, unwanted))
        prune(ctx, unwanted);
}
