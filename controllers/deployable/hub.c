#include "deployable/internal.h"

/* The object carries its template's hash, so its cached metadata shows whether it is up to date. */
static json_t *rendered_new(const json_t *hdpl, const json_t *template, struct cor_key key)
{
    json_t *want = cor_copy(template);
    cor_set_str(want, key.name, "metadata", "name");
    cor_set_str(want, meta_nonempty(key.ns), "metadata", "namespace");
    cor_set_annotation(want, HYB_TEMPLATE_HASH, cor_json_sha256(template).hex);
    hyb_set_host(want, hdpl);
    dpl_remove_ttl(want);
    return want;
}

/* It is read in the template's version, since the two are to be merged. */
static bool update(struct dpl_context *ctx, const struct cor_kind *kind, const json_t *child,
                   const json_t *want, struct cor_error *err)
{
    const json_t *live =
        cor_view_read_as(ctx->view, kind, cor_get_str(want, "apiVersion"), cor_key_of(child), err);
    if (!live && err->code != COR_E_NOT_FOUND)
        return false;
    if (!live || !dpl_is_child(ctx->view, ctx->hdpl, live))
        return cor_fail(err, COR_E_CONFLICT, "%s '%s' has changed", kind->name, cor_name(child));

    json_auto_t *updated = hyb_updated_new(live, want);
    cor_set_annotation(updated, HYB_DEPENDENCY_FROM, cor_annotation(want, HYB_DEPENDENCY_FROM));
    cor_plan_update(ctx->plan, live, updated, "its template has changed");
    return true;
}

static bool check_free(const struct dpl_context *ctx, const json_t *have, struct cor_error *err)
{
    return !have || dpl_is_child(ctx->view, ctx->hdpl, have) || dpl_fail_name_taken(err, have);
}

static bool ensure(struct dpl_context *ctx, struct dpl_instance *instance,
                   const struct cor_kind *kind, const json_t *want, struct cor_error *err)
{
    const json_t *have = hyb_get(ctx->view, kind, cor_key_of(want));
    if (!have) {
        dpl_add_progress(instance, "it is being created");
        cor_plan_create(ctx->plan, want, "it is missing");
        return true;
    }
    if (cor_is_deleting(have)) {
        dpl_add_progress(instance, "the earlier object is being deleted");
        return true;
    }
    if (!meta_agree_on_annotation(have, want, HYB_TEMPLATE_HASH) ||
        !meta_agree_on_annotation(have, want, HYB_DEPENDENCY_FROM)) {
        dpl_add_progress(instance, "it is being updated");
        return update(ctx, kind, have, want, err);
    }
    return dpl_observe(ctx, instance, have, want, err);
}

static const char *name_for(const struct dpl_context *ctx, const json_t *template,
                            const struct cor_kind *kind, const char *ns)
{
    if (*cor_name(template))
        return cor_name(template);
    cor_each (child, cor_get(ctx->children, ns)) {
        if (cor_is_kind(child, kind) && !dpl_is_copy(child))
            return cor_name(child);
    }
    return cor_name(ctx->hdpl);
}

static const char *namespace_for(const struct dpl_instance *instance)
{
    const char *named = cor_namespace(instance->template);
    return instance->target->is_cluster_scoped && *named ? named : instance->target->ns;
}

bool dpl_hub_has(const struct dpl_context *ctx, const struct dpl_instance *instance)
{
    struct cor_sha256 hash = cor_json_sha256(instance->template);
    const char *ns =
        hyb_namespace_for(ctx->view, instance->template, namespace_for(instance)) ?: "";
    bool has_child = false;
    cor_each (child, cor_get(ctx->children, ns)) {
        if (dpl_is_copy(child) || cor_is_deleting(child) || hyb_wrapper_kind_of(child))
            continue;
        if (cor_str_equal(cor_annotation(child, HYB_TEMPLATE_HASH), hash.hex))
            return true;
        has_child = true;
    }
    return !has_child && dpl_has_run(ctx, instance->target, ns, hash.hex);
}

bool dpl_plan_on_hub(struct dpl_context *ctx, struct dpl_instance *instance, struct cor_error *err)
{
    const json_t *template = instance->template;
    instance->ns = namespace_for(instance);

    struct cor_served_kind served;
    const struct cor_kind *kind =
        hyb_check_hub(ctx->view, cor_namespace(ctx->hdpl), template, instance->ns, &served, err);
    if (!kind)
        return false;
    /* Such an object would not count as a child, and so could never be changed or deleted. */
    if (hyb_is_from_agent(template))
        return hyb_fail(err, HYB_INVALID_TEMPLATE, "the template has an agent's annotations");

    const char *ns = served.is_namespaced ? instance->ns : "";
    struct cor_key key = {ns, name_for(ctx, template, kind, ns)};
    const json_t *have = hyb_get(ctx->view, kind, key);
    if (!check_free(ctx, have, err))
        return false;
    instance->child = have;
    if (instance->is_stub) {
        dpl_fail_undiscovered(instance);
        return true;
    }

    json_auto_t *want = rendered_new(ctx->hdpl, template, key);
    instance->same_as = dpl_first_target_for(ctx, instance, want);
    if (instance->same_as || !dpl_want(ctx, want))
        return true;
    return dpl_plan_job(ctx, instance, ns, cor_annotation(want, HYB_TEMPLATE_HASH)) ||
           ensure(ctx, instance, kind, want, err);
}

bool dpl_plan_copy_on_hub(struct dpl_context *ctx, struct dpl_instance *instance,
                          const struct cor_kind *kind, struct cor_key key, const json_t *capture,
                          const char *from, struct cor_error *err)
{
    json_auto_t *want = rendered_new(ctx->hdpl, capture, key);
    cor_set_annotation(want, HYB_DEPENDENCY_FROM, from);
    return check_free(ctx, hyb_get(ctx->view, kind, key), err) &&
           (!dpl_want(ctx, want) || ensure(ctx, instance, kind, want, err));
}
