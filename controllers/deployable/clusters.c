#include "deployable/internal.h"

static bool is_live_wrapper(const json_t *child)
{
    return hyb_wrapper_kind_of(child) && !cor_is_deleting(child);
}

/*
 * Whether an older wrapper for the same object is still being deleted. If we created the new one
 * now, the agent could apply it first, and then delete the object as it cleans up after the old
 * one.
 */
static bool is_being_deleted(const struct dpl_context *ctx, const struct dpl_instance *instance,
                             const json_t *payload)
{
    cor_each (child, cor_get(ctx->children, instance->target->ns)) {
        if (cor_is_deleting(child) && hyb_same_identity(hyb_payload_at(child, 0), payload))
            return true;
    }
    return false;
}

static bool create(struct dpl_context *ctx, struct dpl_instance *instance, json_t *wrapper,
                   struct cor_error *err)
{
    if (is_being_deleted(ctx, instance, hyb_payload_at(wrapper, 0))) {
        dpl_add_progress(instance, "the earlier object is being deleted");
        return true;
    }
    hyb_avoid_name_clash(ctx->view, wrapper, ctx->hdpl, dpl_is_wanted(ctx, wrapper));
    if (hyb_get(ctx->view, hyb_wrapper_kind_of(wrapper), cor_key_of(wrapper)) ||
        !dpl_want(ctx, wrapper))
        return dpl_fail_name_taken(err, wrapper);

    hyb_set_host(wrapper, ctx->hdpl);
    dpl_add_progress(instance, "it is being sent");
    cor_plan_create(ctx->plan, wrapper, "it is missing");
    return true;
}

/* `want` is a copy of `wrapper`, perhaps with other annotations. */
static bool keep(struct dpl_context *ctx, struct dpl_instance *instance, const json_t *wrapper,
                 json_t *want, const json_t *payload, struct cor_error *err)
{
    dpl_fill_wrapper(ctx->view, want, payload, false);
    if (!cor_plan_update(ctx->plan, wrapper, want, "it is out of date"))
        return dpl_observe(ctx, instance, wrapper, payload, err);
    dpl_add_progress(instance, "it is being sent");
    return true;
}

/* The main wrapper. */

/*
 * The agent at once deletes what a wrapper stops carrying. So a template that names another object
 * gets another wrapper, and the old one is pruned as after a move.
 */
static bool holds_other_object(const json_t *wrapper, const struct dpl_instance *instance)
{
    const json_t *sent = hyb_payload_at(wrapper, 0);
    const char *name = meta_nonempty(cor_name(instance->template)) ?: cor_name(sent);
    return *cor_name(sent) &&
           (!cor_str_equal(cor_kind_name(sent), cor_kind_name(instance->template)) ||
            !cor_str_equal(cor_name(sent), name) ||
            !cor_str_equal(meta_nonempty(cor_namespace(sent)) ?: instance->ns, instance->ns));
}

/*
 * The wrapper with the target's main object, or NULL. While we wait for discovery, an agent's
 * answer counts even if it holds another object, so that we report the wrong answer.
 */
static const json_t *main_wrapper(const struct dpl_context *ctx,
                                  const struct dpl_instance *instance)
{
    cor_each (child, cor_get(ctx->children, instance->target->ns)) {
        bool is_awaited = dpl_is_answer(child) && dpl_awaits_discovery(ctx, instance);
        if (is_live_wrapper(child) && !dpl_is_copy(child) &&
            (is_awaited || !holds_other_object(child, instance)))
            return child;
    }
    return NULL;
}

/* An agent fails to apply a cluster-scoped object that names a namespace. */
static json_t *payload_new(const struct dpl_context *ctx, const struct dpl_instance *instance)
{
    json_t *payload = cor_copy(instance->template);
    cor_set_str(payload, hyb_namespace_for(ctx->view, payload, instance->ns), "metadata",
                "namespace");
    if (!*cor_name(payload))
        cor_set_str(payload,
                    meta_nonempty(cor_name(hyb_payload_at(instance->child, 0)))
                        ?: cor_name(ctx->hdpl),
                    "metadata", "name");
    return payload;
}

/*
 * A move from the hub to "local-cluster", which is the hub itself, would destroy the object: the
 * agent finds our old copy in place and reports it healthy, and we then delete that copy as
 * unwanted.
 */
static bool check_not_onto_itself(const struct dpl_context *ctx,
                                  const struct dpl_instance *instance, const json_t *payload,
                                  struct cor_error *err)
{
    if (!cor_str_equal(instance->target->ns, HYB_LOCAL_CLUSTER))
        return true;
    cor_each (child, cor_get(ctx->children, cor_namespace(payload))) {
        if (hyb_same_identity(child, payload))
            return hyb_fail(err, HYB_NAME_CONFLICT,
                            "cluster '" HYB_LOCAL_CLUSTER
                            "' is the hub itself, which has %s '%s' already",
                            cor_kind_name(child), cor_name(child));
    }
    return true;
}

static bool create_main(struct dpl_context *ctx, struct dpl_instance *instance,
                        const json_t *payload, struct cor_error *err)
{
    if (!hyb_check_wrappers(ctx->view, err) || !check_not_onto_itself(ctx, instance, payload, err))
        return false;

    cor_auto_free char *prefix =
        hyb_payload_prefix_new(cor_kind_name(payload), cor_key_of(payload));
    json_auto_t *wrapper = hyb_wrapper_new(hyb_wrapper_kind(ctx->view), instance->target->ns,
                                           prefix, ctx->hdpl, payload);
    if (!dpl_awaits_discovery(ctx, instance))
        dpl_fill_wrapper(ctx->view, wrapper, payload, false);
    else if (!dpl_ask_for_discovery(ctx, wrapper, err))
        return false;
    return create(ctx, instance, wrapper, err);
}

static const char *namespace_for(const struct dpl_context *ctx, const struct dpl_instance *instance)
{
    return meta_nonempty(cor_namespace(instance->template)) ?: cor_namespace(ctx->hdpl);
}

bool dpl_cluster_has(const struct dpl_context *ctx, const struct dpl_instance *instance)
{
    struct dpl_instance found = *instance;
    found.ns = namespace_for(ctx, instance);
    found.child = main_wrapper(ctx, &found);
    json_auto_t *payload = payload_new(ctx, &found);
    struct cor_sha256 hash = cor_json_sha256(payload);
    if (!found.child)
        return dpl_has_run(ctx, found.target, found.target->ns, hash.hex);

    /* The older kind of wrapper has no hash, and neither has a work from release 0.1. */
    const json_t *sent = hyb_payload_at(found.child, 0);
    const char *sent_hash = cor_annotation(sent, HYB_TEMPLATE_HASH);
    return sent_hash ? cor_str_equal(sent_hash, hash.hex) : hyb_same_payload(sent, payload);
}

bool dpl_plan_in_cluster(struct dpl_context *ctx, struct dpl_instance *instance,
                         struct cor_error *err)
{
    const struct dpl_target *target = instance->target;
    const char *requester = cor_namespace(ctx->hdpl);
    instance->ns = namespace_for(ctx, instance);
    if (!hyb_check_payload(ctx->view, requester, instance->template, instance->ns, err))
        return false;
    if (!target->place)
        return hyb_fail(err, HYB_CLUSTER_NOT_FOUND, "there is no cluster for '%s'", target->key);

    instance->child = main_wrapper(ctx, instance);
    instance->same_as = dpl_first_target_for(ctx, instance, NULL);
    if (instance->same_as)
        return true;
    if (instance->child)
        dpl_want(ctx, instance->child);

    json_auto_t *payload = payload_new(ctx, instance);
    bool is_job = !instance->is_stub && cor_is_kind(payload, &cor_kind_job);
    if (is_job && dpl_plan_job(ctx, instance, target->ns, cor_json_sha256(payload).hex))
        return true;
    if (!instance->child)
        return create_main(ctx, instance, payload, err);
    if (instance->is_stub || dpl_is_in_discovery(instance->child))
        return dpl_plan_discovery(ctx, instance, payload, err);
    json_auto_t *want = cor_copy(instance->child);
    return keep(ctx, instance, instance->child, want, payload, err);
}

/* Copies. */

static const json_t *copy_of(const struct dpl_context *ctx, const struct dpl_instance *instance,
                             const json_t *payload)
{
    cor_each (child, cor_get(ctx->children, instance->target->ns)) {
        if (is_live_wrapper(child) && dpl_is_copy(child) &&
            hyb_same_identity(hyb_payload_at(child, 0), payload))
            return child;
    }
    return NULL;
}

bool dpl_plan_copy_in_cluster(struct dpl_context *ctx, struct dpl_instance *instance,
                              const char *name, const json_t *payload, const char *from,
                              struct cor_error *err)
{
    const json_t *have = copy_of(ctx, instance, payload);
    if (!have && !hyb_check_wrappers(ctx->view, err))
        return false;

    struct cor_key key = {instance->target->ns, name};
    json_auto_t *want = have ? cor_copy(have) : hyb_object_new(hyb_wrapper_kind(ctx->view), key);
    cor_set_annotation(want, HYB_DEPENDENCY_FROM, from);
    if (have) {
        dpl_want(ctx, have);
        return keep(ctx, instance, have, want, payload, err);
    }
    dpl_fill_wrapper(ctx->view, want, payload, false);
    return create(ctx, instance, want, err);
}
