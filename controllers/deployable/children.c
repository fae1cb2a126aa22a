#include "coracle/appservice.h"
#include "deployable/internal.h"

/*
 * A plan cannot change or delete an object that is unreadable. An agent could write such a wrapper
 * in order to fail every plan of the hdpl, so we do not count it as a child.
 */
static void add_hosted(json_t *list, const struct cor_view *view, const struct cor_kind *kind,
                       const char *host)
{
    cor_each (object, hyb_find(view, kind, &hyb_index_host, "", host)) {
        if (hyb_host_of(object) && !(hyb_wrapper_kind_of(object) && cor_is_unreadable(object)))
            cor_list_add(list, object);
    }
}

/*
 * Whether to leave `kind` out of the search for children. The RBAC of release 0.1 does not let us
 * list AppServices, and a look into a kind that is not synced discards the plan. So while they
 * cannot be listed, only an hdpl with an AppService template looks, and waits.
 */
static bool can_skip_kind(const struct cor_view *view, const struct cor_kind *kind,
                          struct cor_key key)
{
    return kind == &kind_app_service && !cor_view_shows(view, kind) &&
           !hyb_has_template_of_kind(cor_view_get(view, &kind_hybrid_deployable, key), kind);
}

/* The wrappers and listed objects that name the hdpl at `key` as their host, children or not. */
static json_t *hosted_new(const struct cor_view *view, struct cor_key key)
{
    cor_auto_free char *host = cor_format("%s/%s", key.ns, key.name);
    json_t *list = cor_array_new();
    hyb_each_wrapper_kind (kind)
        add_hosted(list, view, kind, host);

    const struct cor_kind *listed;
    for (size_t at = 0; (listed = hyb_next_listed_kind(view, &at));) {
        if (!can_skip_kind(view, listed, key))
            add_hosted(list, view, listed, host);
    }
    return list;
}

static bool belongs_to(const json_t *object, const json_t *hdpl)
{
    return hyb_is_hosted_by(object, hdpl) && !cor_controller_of(object) &&
           !hyb_is_from_agent(object);
}

bool dpl_is_child(const struct cor_view *view, const json_t *hdpl, const json_t *object)
{
    if (!belongs_to(object, hdpl))
        return false;
    if (hyb_wrapper_kind_of(object))
        return hyb_cluster_in(view, cor_namespace(object)) != NULL;

    struct cor_served_kind served;
    struct cor_error err;
    return hyb_check_hub(view, cor_namespace(hdpl), object, cor_namespace(object), &served, &err);
}

json_t *dpl_children_new(const struct cor_view *view, const json_t *hdpl)
{
    json_auto_t *hosted = hosted_new(view, cor_key_of(hdpl));
    cor_list_sort(hosted, cor_compare_age);

    json_t *children = cor_object_new();
    cor_each (object, hosted) {
        if (dpl_is_child(view, hdpl, object))
            cor_list_add(cor_edit_array(children, cor_namespace(object)), object);
    }
    return children;
}

static bool can_tell_if_child(const struct cor_view *view, const json_t *hdpl, const json_t *object,
                              struct cor_error *err)
{
    if (hyb_wrapper_kind_of(object))
        return hyb_check_clusters(view, err);

    struct cor_served_kind served;
    return hyb_check_hub(view, cor_namespace(hdpl), object, cor_namespace(object), &served, err) ||
           err->code != COR_E_UNAVAILABLE;
}

bool dpl_check_children_known(const struct cor_view *view, const json_t *hdpl,
                              struct cor_error *err)
{
    json_auto_t *hosted = hosted_new(view, cor_key_of(hdpl));
    cor_each (object, hosted) {
        if (!belongs_to(object, hdpl) || cor_is_deleting(object) ||
            can_tell_if_child(view, hdpl, object, err))
            continue;
        cor_auto_free char *key = hyb_key_new(object);
        return cor_wrap(err, "cannot tell whether to delete %s '%s'", cor_kind_name(object), key);
    }
    return true;
}

bool dpl_is_copy(const json_t *child)
{
    return cor_annotation(child, HYB_DEPENDENCY_FROM) != NULL;
}

const json_t *dpl_object_of(const json_t *child)
{
    return hyb_wrapper_kind_of(child) ? hyb_payload_at(child, 0) : child;
}

char *dpl_place_new(const json_t *child)
{
    if (!*cor_namespace(child))
        return cor_str_copy("the hub");
    return cor_format("%s '%s'", hyb_wrapper_kind_of(child) ? "cluster" : "the hub's namespace",
                      cor_namespace(child));
}

bool dpl_fail_name_taken(struct cor_error *err, const json_t *object)
{
    cor_auto_free char *key = hyb_key_new(object);
    cor_fail(err, COR_E_NOT_OURS, "the name of %s '%s' is taken", cor_kind_name(object), key);
    return cor_blame(err, HYB_NAME_CONFLICT);
}

const char *dpl_first_target_for(struct dpl_context *ctx, const struct dpl_instance *instance,
                                 const json_t *object)
{
    const char *ns = object ? cor_namespace(object) : instance->target->ns;
    const char *earlier =
        cor_get_str(ctx->first_targets, ns, cor_kind_name(object), cor_name(object));
    if (!earlier)
        cor_set_str(ctx->first_targets, instance->target->key, ns, cor_kind_name(object),
                    cor_name(object));
    return earlier;
}

bool dpl_want(struct dpl_context *ctx, const json_t *object)
{
    if (dpl_is_wanted(ctx, object))
        return false;
    cor_auto_free char *group = hyb_group_new(object);
    cor_set_bool(ctx->wanted, true, group, cor_kind_name(object), cor_namespace(object),
                 cor_name(object));
    return true;
}

bool dpl_is_wanted(const struct dpl_context *ctx, const json_t *object)
{
    cor_auto_free char *group = hyb_group_new(object);
    return cor_has(ctx->wanted, group, cor_kind_name(object), cor_namespace(object),
                   cor_name(object));
}

/* Each deletion has a group of its own, so that one refusal holds up no other. */
void dpl_plan_deletion(const struct dpl_context *ctx, const json_t *child, const char *why)
{
    cor_plan_group(ctx->plan, cor_uid(child), DPL_OTHER);
    cor_plan_delete(ctx->plan, child, COR_BACKGROUND, why);
}

void dpl_plan_teardown(const struct dpl_context *ctx)
{
    cor_each_member (ns, children, ctx->children) {
        cor_each (child, children)
            dpl_plan_deletion(ctx, child, "its Deployable is being deleted");
    }
    if (cor_plan_has_steps(ctx->plan))
        return;

    /* Removing the finalizer would abandon any child that we cannot recognise now. */
    struct cor_error err;
    if (dpl_check_children_known(ctx->view, ctx->hdpl, &err))
        cor_plan_remove_finalizer(ctx->plan, ctx->hdpl, HYB_FINALIZER, "its children have gone");
    else
        cor_plan_refuse(ctx->plan, DPL_OTHER, &err);
}

bool dpl_check_no_orphans(const struct cor_view *view, struct cor_key key, struct cor_error *err)
{
    json_auto_t *hosted = hosted_new(view, key);
    cor_each (object, hosted) {
        if (cor_is_deleting(object) || cor_controller_of(object))
            continue;
        cor_auto_free char *its_key = hyb_key_new(object);
        return cor_fail(
            err, COR_E_INVALID,
            "it does not exist; objects with its marks, such as %s '%s', are left alone",
            cor_kind_name(object), its_key);
    }
    return true;
}
