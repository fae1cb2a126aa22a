/* How the objects at one target are doing, on the hub or as a cluster's agent reports them. */
#include "deployable/internal.h"

#define UNAPPLIED "the cluster's agent has not applied this version"

void dpl_add_health(struct dpl_instance *instance, struct cor_health health, const char *reason)
{
    if (health.state <= instance->health.state)
        return;
    instance->health = health;
    instance->reason = reason;
}

void dpl_add_progress(struct dpl_instance *instance, const char *cause)
{
    dpl_add_health(instance, cor_health(COR_HEALTH_PROGRESSING, "%s", cause), NULL);
}

/* The older kind of wrapper has the whole status, but nothing that dates it. */
static json_t *reported_new(const json_t *wrapper)
{
    const json_t *status = cor_get_object(wrapper, "status", "resourceStatus");
    json_t *object = status ? cor_copy(cor_as_object(hyb_payload_at(wrapper, 0))) : NULL;
    if (object)
        cor_set(object, status, "status");
    return object;
}

json_t *dpl_live_new(const struct dpl_context *ctx, const json_t *child, struct cor_error *err)
{
    *err = (struct cor_error){0};
    if (cor_is_kind(child, &kind_manifest_work))
        return dpl_feedback_object_new(child);
    if (cor_is_kind(child, &kind_ocm_deployable))
        return reported_new(child);
    return cor_copy(cor_view_whole(ctx->view, child, err));
}

/*
 * Since when we have waited for the target to become healthy. Its status entry changes whenever it
 * makes progress, so the wait began at the entry's last change.
 */
static int64_t waiting_since(const struct dpl_context *ctx, const struct dpl_target *target)
{
    const json_t *entry = cor_get(ctx->hdpl, "status", HYB_TARGETS, target->key);
    int64_t now = cor_view_now(ctx->view);
    if (!cor_is_observed(ctx->hdpl))
        return now;

    /*
     * Marking the entry Unhealthy moved its time. If we counted from there, the target would be
     * Progressing again. So we give the earliest time there is; 0 would mean no wait at all.
     */
    if (cor_is(entry, HYB_UNHEALTHY, "reason"))
        return 1;
    bool is_waiting = cor_is(entry, HYB_PROGRESSING, "reason");
    return is_waiting ? time_or(cor_get_str(entry, "lastUpdateTime"), now) : now;
}

/*
 * The hash shows which template the feedback is about. But after an edit that was undone, feedback
 * from before the edit has that hash too. So the agent must also have read since the last edit.
 * If that read failed, the object's own condition "Available" is Unknown.
 */
static bool has_current_feedback(const json_t *work, const json_t *live)
{
    int64_t generation = cor_generation(work);
    const json_t *available = cor_condition_of(work, "Available");
    const json_t *payload = hyb_payload_at(work, 0);
    return meta_agree_on_annotation(live, payload, HYB_TEMPLATE_HASH) &&
           !cor_is(dpl_manifest_condition(work, payload, "Available"), "Unknown", "status") &&
           cor_get_int(available, generation, "observedGeneration") == generation;
}

static struct cor_health work_delivery(const json_t *work, const json_t *live)
{
    const json_t *payload = hyb_payload_at(work, 0);

    /* The message for the whole work says only that some manifest has failed. */
    const json_t *applied =
        dpl_manifest_condition(work, payload, "Applied") ?: cor_condition_of(work, "Applied");
    const json_t *available = dpl_manifest_condition(work, payload, "Available");
    if (dpl_work_is_observed(work) && cor_is(applied, "False", "status"))
        return cor_health(COR_HEALTH_FAILED, "%s",
                          meta_get_nonempty(applied, "message") ?: "the agent cannot apply it");
    if (!dpl_work_is_observed(work) || !cor_is(applied, "True", "status"))
        return cor_health(COR_HEALTH_PROGRESSING, UNAPPLIED);
    if (cor_is(available, "False", "status"))
        return cor_health(COR_HEALTH_PROGRESSING, "it is missing from the cluster");

    /* The agent applies and reads in two loops, so its feedback may be missing or out of date. */
    bool is_unread = dpl_manifest_status(work, payload) && !available;
    if (is_unread || (health_needs_status(payload) && !has_current_feedback(work, live)))
        return cor_health(COR_HEALTH_PROGRESSING,
                          "the cluster's agent has not reported its status");
    return (struct cor_health){.state = COR_HEALTH_HEALTHY};
}

static struct cor_health ocm_deployable_delivery(const json_t *wrapper)
{
    const json_t *status = cor_get(wrapper, "status");
    if (cor_is(status, HYB_FAILED, "phase"))
        return cor_health(COR_HEALTH_FAILED, "%s",
                          meta_get_nonempty(status, "message")
                              ?: cor_get_str_or(status, "the agent cannot apply it", "reason"));
    if (!cor_is(status, HYB_DEPLOYED, "phase"))
        return cor_health(COR_HEALTH_PROGRESSING, UNAPPLIED);
    return (struct cor_health){.state = COR_HEALTH_HEALTHY};
}

static void add_child_health(struct dpl_instance *instance, const json_t *child,
                             struct cor_health health, const char *reason)
{
    const json_t *object = dpl_object_of(child);
    int64_t deadline = health.deadline;
    if (dpl_is_copy(child))
        health = cor_health(health.state, "dependency %s '%s': %s", cor_kind_name(object),
                            cor_name(object), health.cause);
    health.deadline = deadline;
    dpl_add_health(instance, health, reason);
}

bool dpl_observe(const struct dpl_context *ctx, struct dpl_instance *instance, const json_t *child,
                 const json_t *template, struct cor_error *err)
{
    json_auto_t *live = NULL;
    if (health_needs_status(template) && !(live = dpl_live_new(ctx, child, err)) &&
        err->code != COR_OK)
        return false;

    /* First, whether the object is there in the version that we sent. Then, how it is doing. */
    struct cor_health health = {.state = COR_HEALTH_HEALTHY};
    if (cor_is_kind(child, &kind_manifest_work))
        health = work_delivery(child, live);
    else if (cor_is_kind(child, &kind_ocm_deployable))
        health = ocm_deployable_delivery(child);

    if (health.state != COR_HEALTH_HEALTHY) {
        add_child_health(instance, child, health, HYB_APPLY_FAILED);
    } else if (live) {
        struct cor_health_evidence evidence = {
            .now = cor_view_now(ctx->view), .waiting_since = waiting_since(ctx, instance->target)};
        add_child_health(instance, child, health_of(live, evidence), HYB_UNHEALTHY);
    }
    return true;
}
