/* The status of an hdpl: an entry for each target, and the conditions that sum them up. */
#include "deployable/internal.h"
#include "shared/failure.h"

#include <coracle/timestamp.h>

/* In bytes. This also keeps it from nesting deeper than we can parse. */
enum {
    RESOURCE_STATUS_LIMIT = 4000
};

static void set_phase(json_t *entry, const char *phase, const char *reason, const char *message)
{
    cor_set_str(entry, phase, "phase");
    cor_set_str(entry, meta_nonempty(reason), "reason");
    cor_set_str(entry, meta_nonempty(message), "message");
}

static const json_t *stored_entry(const json_t *hdpl, const char *key)
{
    return cor_get(hdpl, "status", HYB_TARGETS, key);
}

/* The status that `reconcile` drafts. */

static json_t *entry_edit(const struct dpl_context *ctx, const struct dpl_target *target)
{
    json_t *entry = cor_edit_object(cor_plan_status(ctx->plan), HYB_TARGETS, target->key);
    cor_put(entry, dpl_outputs_new(ctx, target), "outputs");
    return entry;
}

void dpl_status_begin(const struct dpl_context *ctx)
{
    if (hyb_keeps_conditions(ctx->view, ctx->hdpl))
        cor_set_int(cor_plan_status(ctx->plan), cor_generation(ctx->hdpl), "observedGeneration");
    cor_unset(cor_plan_status(ctx->plan), HYB_TARGETS);
}

void dpl_status_skipped(const struct dpl_context *ctx, const struct dpl_target *target)
{
    cor_auto_free char *message = cor_format("there is no template of type '%s'", target->type);
    set_phase(entry_edit(ctx, target), "", HYB_NO_TEMPLATE, message);
}

static void describe(json_t *entry, const struct dpl_context *ctx,
                     const struct dpl_instance *instance)
{
    const json_t *same_as = cor_get(cor_plan_status(ctx->plan), HYB_TARGETS, instance->same_as);
    const struct cor_health *health = &instance->health;
    if (same_as)
        set_phase(entry, cor_get_str(same_as, "phase"), cor_get_str(same_as, "reason"),
                  cor_get_str(same_as, "message"));
    else if (instance->target->unreachable) /* Its agent's last report may be out of date. */
        set_phase(entry, HYB_PROPAGATED, HYB_CLUSTER_UNREACHABLE, instance->target->unreachable);
    else if (health->state == COR_HEALTH_HEALTHY && dpl_is_held_back(ctx, instance))
        set_phase(entry, HYB_PROPAGATED, HYB_AWAITING_ROLLOUT,
                  "it is healthy on an earlier version");
    else if (health->state == COR_HEALTH_HEALTHY)
        set_phase(entry, HYB_DEPLOYED, "", "");
    else if (health->state == COR_HEALTH_FAILED)
        set_phase(entry, HYB_FAILED, instance->reason, health->cause);
    else
        set_phase(entry, HYB_PROPAGATED, HYB_PROGRESSING, health->cause);
}

/* An agent could make this so large that the hdpl's status can no longer be written. */
static void copy_resource_status(json_t *entry, const json_t *wrapper)
{
    const json_t *status = cor_get_object(wrapper, "status", "resourceStatus");
    if (status && encoded_size(status) <= RESOURCE_STATUS_LIMIT)
        cor_set(entry, status, "resourceStatus");
}

void dpl_status_entry(struct dpl_context *ctx, const struct dpl_instance *instance)
{
    const struct dpl_target *target = instance->target;
    json_t *entry = entry_edit(ctx, target);
    describe(entry, ctx, instance);
    if (cor_is_kind(instance->child, &kind_ocm_deployable))
        copy_resource_status(entry, instance->child);

    bool is_healthy = health_of_target(entry).state == COR_HEALTH_HEALTHY;
    if (!is_healthy)
        meta_add_key(ctx->unhealthy,
                     target->is_remote || !instance->ns ? target->ns : instance->ns);
    if (hyb_keeps_conditions(ctx->view, ctx->hdpl) &&
        (is_healthy || cor_has(stored_entry(ctx->hdpl, target->key), HYB_WAS_DEPLOYED)))
        cor_set_bool(entry, true, HYB_WAS_DEPLOYED);

    int64_t left_s = instance->health.deadline - cor_view_now(ctx->view);
    if (left_s > 0)
        cor_plan_recheck(ctx->plan, (uint64_t)left_s * 1000);
}

void dpl_status_unresolved(const struct dpl_context *ctx, const struct cor_error *err)
{
    json_t *entries = cor_edit(cor_plan_status(ctx->plan), HYB_TARGETS);
    cor_each_member (key, entry, entries) {
        if (cor_as_object(entry))
            set_phase(cor_edit(entries, key), HYB_FAILED, hyb_reason_of(err), err->message);
    }
    dpl_status_condition(ctx, HYB_MOVING, NULL);
}

void dpl_status_condition(const struct dpl_context *ctx, const char *type, const char *message)
{
    if (!message)
        cor_plan_remove_condition(ctx->plan, type);
    else if (hyb_keeps_conditions(ctx->view, ctx->hdpl))
        cor_plan_set_condition(
            ctx->plan, (struct cor_condition){type, "True", type, message,
                                              .observed_generation = cor_generation(ctx->hdpl)});
}

void dpl_status_waiting_for_siblings(const struct dpl_context *ctx, const char *message)
{
    json_t *entries = cor_edit(cor_plan_status(ctx->plan), HYB_TARGETS);
    cor_each_member (key, entry, entries) {
        if (cor_is(entry, HYB_DEPLOYED, "phase")) {
            set_phase(cor_edit(entries, key), HYB_DEPLOYED, HYB_MOVING, message);
            return;
        }
    }
}

/* What `report` adds to it. */

/* Adds the failures of targets to their entries. Returns the first other failure, or NULL. */
static const struct cor_outcome *report_failures(const struct cor_view *view, struct cor_plan *plan)
{
    const struct cor_outcome *other = NULL;
    json_auto_t *failed = cor_object_new();
    cor_each_outcome (outcome, view) {
        if (outcome->result != COR_FAILED || !meta_add_key(failed, outcome->group))
            continue;
        if (outcome->purpose != DPL_TARGET) {
            cor_plan_warn(plan, hyb_reason_of(outcome), "%s", outcome->message);
            other = other ?: outcome;
            continue;
        }
        json_t *entry = cor_edit_object(cor_plan_status(plan), HYB_TARGETS, outcome->group);
        set_phase(entry, HYB_FAILED, hyb_reason_of(outcome), outcome->message);
    }
    return other;
}

/* An unresolved placement fails every entry alike, and report_failures() has warned of it once. */
static void warn_if_failed(const char *key, const json_t *entry, const json_t *stored,
                           struct cor_plan *plan)
{
    const char *reason = cor_get_str(entry, "reason");
    const char *message = cor_get_str(entry, "message");
    if (cor_is(entry, HYB_FAILED, "phase") && reason && message &&
        !cor_str_equal(reason, HYB_PLACEMENT_UNRESOLVED))
        failure_warn_if_new(plan, stored,
                            (struct failure_warning){reason, message, .subject = key});
}

/*
 * A reconcile that stopped before the targets has left the stored entries as they were. If those
 * are about an earlier spec, they must not claim that the present one is deployed.
 */
static void unset_deployed_if_outdated(json_t *entry, const json_t *hdpl, const json_t *status)
{
    int64_t generation = cor_generation(hdpl);
    if (cor_is(entry, HYB_DEPLOYED, "phase") &&
        cor_get_int(status, generation, "observedGeneration") != generation)
        set_phase(entry, HYB_PROPAGATED, HYB_PROGRESSING, "this version has not been looked at");
}

static void set_update_time(json_t *entry, const json_t *stored, int64_t now)
{
    cor_set(entry, cor_get(stored, "lastUpdateTime"), "lastUpdateTime");
    if (!cor_equal(entry, stored))
        cor_set_str(entry, cor_timestamp(now).text, "lastUpdateTime");
}

static void report_targets(struct hyb_status status, const json_t *entries)
{
    auto_tally targets = {0};
    const char *failure = NULL;
    const json_t *remark = NULL; /* an entry that is skipped, or that waits for siblings */
    json_auto_t *keys = cor_sorted_keys_new(entries);
    cor_each (key, keys) {
        const json_t *entry = cor_get(entries, cor_as_str(key));
        bool is_skipped = cor_is(entry, HYB_NO_TEMPLATE, "reason");
        if (cor_is(entry, HYB_MOVING, "reason") || (is_skipped && !remark))
            remark = entry;
        if (is_skipped)
            continue;
        struct cor_health health = health_of_target(entry);
        tally_add(&targets, cor_as_str(key), &health);
        if (health.state == COR_HEALTH_FAILED && !failure)
            failure = cor_get_str(entry, "reason");
    }

    struct cor_kstatus_cause cause = {cor_get_str(remark, "reason"),
                                      cor_get_str(remark, "message")};
    if (cor_len(entries) == 0)
        hyb_report_cause(status, COR_HEALTH_HEALTHY,
                         (struct cor_kstatus_cause){"Undeployed", "it asks for no targets"});
    else if (targets.total == 0)
        hyb_report_cause(status, COR_HEALTH_FAILED, cause);
    else if (cor_str_equal(cause.reason, HYB_MOVING) && tally_state(&targets) == COR_HEALTH_HEALTHY)
        hyb_report_cause(status, COR_HEALTH_PROGRESSING, cause);
    else
        hyb_report_parts(status, &targets, "target", failure);
}

static void report_conditions(const json_t *hdpl, const struct cor_outcome *failure,
                              struct cor_plan *plan)
{
    struct hyb_status status = {plan, cor_generation(hdpl)};
    cor_set_int(cor_plan_status(plan), status.generation, "observedGeneration");
    if (failure)
        hyb_report_failure(status, failure->code,
                           (struct cor_kstatus_cause){hyb_reason_of(failure), failure->message});
    else if (cor_is_deleting(hdpl))
        hyb_report_cause(status, COR_HEALTH_PROGRESSING,
                         (struct cor_kstatus_cause){HYB_PROGRESSING, "it is being deleted"});
    else if (!cor_has(hdpl, "spec", "placement"))
        hyb_report_cause(status, COR_HEALTH_PROGRESSING,
                         (struct cor_kstatus_cause){HYB_NOT_PLACED, "it has no placement"});
    else
        report_targets(status, cor_get(cor_plan_status(plan), HYB_TARGETS));
}

void dpl_report(const struct cor_view *view, const json_t *hdpl, struct cor_plan *plan)
{
    const struct cor_outcome *failure = report_failures(view, plan);
    dpl_history_drop_secrets(hdpl, plan);
    rollout_report_refusal(view, cor_get(hdpl, "status", HYB_ROLLOUT), plan);

    json_t *entries = cor_edit(cor_plan_status(plan), HYB_TARGETS);
    cor_each_member (key, entry, entries) {
        if (!cor_as_object(entry))
            continue;
        unset_deployed_if_outdated(cor_edit(entries, key), hdpl, cor_plan_status(plan));
        warn_if_failed(key, entry, stored_entry(hdpl, key), plan);
        set_update_time(cor_edit(entries, key), stored_entry(hdpl, key), cor_view_now(view));
    }

    /* Its assembler is about to write to it, and a status of ours would only get in the way. */
    bool is_brand_new = hyb_is_being_assembled(hdpl) && !cor_condition_of(hdpl, "Ready");
    if (hyb_keeps_conditions(view, hdpl) && !is_brand_new)
        report_conditions(hdpl, failure, plan);
}
