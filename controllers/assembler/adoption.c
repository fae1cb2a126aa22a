#include "assembler/internal.h"

#include <coracle/names.h>

enum {
    NAME_LIMIT = 63
};

const struct cor_index asm_index_origin = {.field = ANNOTATION_FIELD(HYB_ASSEMBLED_FROM)};

static bool is_template_of(const json_t *template, const json_t *hdpl,
                           const struct asm_component *component)
{
    cor_auto_free char *group = hyb_group_new(component->subject);
    struct cor_kind kind = {.group = group, .name = cor_kind_name(component->subject)};
    struct cor_key key = component->subject_key;
    const char *ns = meta_nonempty(cor_namespace(template)) ?: cor_namespace(hdpl);
    return cor_is_kind(template, &kind) && cor_str_equal(cor_name(template), key.name) &&
           (!*key.ns || cor_str_equal(ns, key.ns));
}

static bool has_template_of(const json_t *hdpl, const struct asm_component *component)
{
    /* A name that was cut short can be the same for like objects in different clusters. */
    cor_auto_free char *origin = cor_str_copy(cor_annotation(hdpl, HYB_ASSEMBLED_FROM));
    if (origin && !cor_str_equal(cor_key_split(origin).ns, component->cluster_key.name))
        return false;

    cor_each (entry, cor_get(hdpl, "spec", "hybridtemplates")) {
        if (is_template_of(cor_get(entry, "template"), hdpl, component))
            return true;
    }
    return false;
}

static bool is_free(const struct asm_context *ctx, const char *name)
{
    return cor_is_dns_subdomain(name) && !asm_hdpl_get(ctx, name) && !cor_has(ctx->hdpls, name);
}

/*
 * A name for the hdpl of a component that has not been assembled: that of an hdpl which has its
 * template anyway, else a free one. NULL with NameConflict if there is neither.
 */
static char *hdpl_name_new(const struct asm_context *ctx, const struct asm_component *component,
                           struct cor_error *err)
{
    cor_auto_free char *raw = hyb_raw_name_new(
        component->cluster_key.name, cor_kind_name(component->subject), component->subject_key);
    cor_auto_free char *plain = hyb_cut_name_new(raw, NAME_LIMIT);
    cor_auto_free char *hashed = hyb_hashed_name_new(raw);

    if (has_template_of(asm_hdpl_get(ctx, plain), component))
        return cor_take(&plain);
    if (has_template_of(asm_hdpl_get(ctx, hashed), component))
        return cor_take(&hashed);
    if (is_free(ctx, plain))
        return cor_take(&plain);
    if (is_free(ctx, hashed))
        return cor_take(&hashed);
    hyb_fail(err, HYB_NAME_CONFLICT, "Deployable '%s' stands for something else", hashed);
    return NULL;
}

/*
 * Taking an object over has three steps, one in each reconcile: create the hdpl without a
 * placement, label the object as hosted by it, and give the hdpl its placement. The order matters
 * if we stop half way. An object labelled first would name an hdpl that does not exist. An hdpl
 * placed first would find an unlabelled object in its way, and report a name conflict.
 */

/* Once it has a placement, the hdpl is assembled, and its source no longer matters. */
static bool is_placed_or_deleting(const json_t *hdpl)
{
    return cor_has(hdpl, "spec", "placement") || cor_is_deleting(hdpl);
}

static bool plan_membership(const struct asm_context *ctx, const json_t *hdpl, bool is_member)
{
    if (asm_is_member(hdpl, ctx->application) == is_member)
        return false;
    json_auto_t *want = cor_copy(hdpl);
    asm_set_member(want, ctx->application, is_member);
    return cor_plan_update(ctx->plan, hdpl, want,
                           is_member ? "it is a component" : "it is no longer a component");
}

/*
 * Adds an hdpl that needs no assembling to the Application. One whose template is a stub counts as
 * assembled only when an agent has filled that in, and fails the component if no agent does.
 */
static bool join(struct asm_context *ctx, const json_t *hdpl, struct cor_error *err)
{
    if (meta_add_key(ctx->hdpls, cor_name(hdpl)) && !cor_is_deleting(hdpl))
        plan_membership(ctx, hdpl, true);

    bool is_stub = hyb_discovery_is(hdpl, HYB_ENABLED);
    if (is_stub || cor_is_deleting(hdpl))
        ctx->is_waiting = true;
    if (!is_stub)
        return true;

    cor_each_member (key, entry, cor_get(hdpl, "status", HYB_TARGETS)) {
        const char *message = cor_get_str_or(entry, "", "message");
        if (cor_is(entry, HYB_COMPONENT_NOT_FOUND, "reason"))
            return hyb_fail(err, HYB_COMPONENT_NOT_FOUND, "%s", message);
        if (cor_is(entry, HYB_NOT_DISCOVERED, "reason"))
            return hyb_fail(err, HYB_NOT_DISCOVERED, "%s", message);
    }
    return true;
}

static bool add_template(const struct asm_context *ctx, const struct asm_component *component,
                         const char *type, json_t *hdpl, struct cor_error *err)
{
    json_t *template = asm_component_template_new(ctx, component, err);
    if (!template)
        return false;

    json_t *entry = cor_object_new();
    cor_set_str(entry, type, "deployerType");
    cor_put(entry, template, "template");
    json_t *entries = cor_array_new();
    cor_push(entries, entry);
    cor_append_all(entries, cor_get(hdpl, "spec", "hybridtemplates"));
    cor_put(hdpl, entries, "spec", "hybridtemplates");

    asm_set_member(hdpl, ctx->application, true);
    if (component->form == ASM_STUB)
        cor_set_annotation(hdpl, HYB_DISCOVERY, HYB_ENABLED);
    return true;
}

static bool plan_new_hdpl(const struct asm_context *ctx, const struct asm_component *component,
                          const char *type, const char *name, struct cor_error *err)
{
    json_auto_t *hdpl = hyb_object_new(&kind_hybrid_deployable, (struct cor_key){ctx->ns, name});
    cor_set_annotation(hdpl, HYB_ASSEMBLED_FROM, component->origin);
    if (!add_template(ctx, component, type, hdpl, err))
        return false;
    cor_plan_create(ctx->plan, hdpl, "it is a new component");
    return true;
}

static bool plan_template(const struct asm_context *ctx, const struct asm_component *component,
                          const char *type, const json_t *hdpl, struct cor_error *err)
{
    const json_t *whole = cor_view_whole(ctx->view, hdpl, err);
    json_auto_t *want = cor_copy(whole);
    if (!whole || !add_template(ctx, component, type, want, err))
        return false;
    cor_plan_update(ctx->plan, whole, want, "it lacks the component's template");
    return true;
}

static bool plan_host_labels(struct cor_plan *plan, const json_t *source, const json_t *hdpl)
{
    if (!source || hyb_is_hosted_by(source, hdpl))
        return false;
    json_auto_t *want = cor_copy(source);
    hyb_set_host(want, hdpl);
    /*
     * With this annotation, the hdpl would take the object for a copy of a dependency that it does
     * not have, and delete it.
     */
    cor_set_annotation(want, HYB_DEPENDENCY_FROM, NULL);
    return cor_plan_update(plan, source, want, "a Deployable takes it over");
}

/* Two references that differ can still lead to one source, or to one hdpl. */
static bool is_duplicate(struct asm_context *ctx, const struct asm_component *component,
                         const char *name)
{
    if (component->source && !meta_add_key(ctx->sources, cor_uid(component->source)))
        return true;
    return !meta_add_key(ctx->hdpls, name);
}

static bool adopt(struct asm_context *ctx, struct asm_component *component, const char *name,
                  struct cor_error *err)
{
    if (!asm_component_check_source(ctx, component, name, err))
        return false;
    if (is_duplicate(ctx, component, name))
        return true;

    ctx->is_waiting = true;
    const json_t *hdpl = asm_hdpl_get(ctx, name);
    cor_auto_free char *type = asm_template_type_new(ctx, component);
    if (!hdpl)
        return plan_new_hdpl(ctx, component, type, name, err);

    /* A wrapper supplies one template. Its agent could otherwise add another for each type. */
    bool is_captured = component->form == ASM_WRAPPER && cor_annotation(hdpl, HYB_ASSEMBLED_FROM) &&
                       cor_len(cor_get(hdpl, "spec", "hybridtemplates")) > 0;
    if (!is_captured && !hyb_template_entry(hdpl, type))
        return plan_template(ctx, component, type, hdpl, err);
    if (plan_membership(ctx, hdpl, true) || plan_host_labels(ctx->plan, component->source, hdpl))
        return true;
    return asm_plan_placement(ctx, component, hdpl, err);
}

static bool plan_source(struct asm_context *ctx, struct asm_component *component,
                        const json_t *assembled, struct cor_error *err)
{
    if (!asm_component_identify(ctx, component, err))
        return false;
    cor_auto_free char *name =
        assembled ? cor_str_copy(cor_name(assembled)) : hdpl_name_new(ctx, component, err);
    if (!name)
        return false;

    const json_t *hdpl = asm_hdpl_get(ctx, name);
    return is_placed_or_deleting(hdpl) ? join(ctx, hdpl, err) : adopt(ctx, component, name, err);
}

bool asm_plan_component(struct asm_context *ctx, const json_t *ref, const char *cluster,
                        struct cor_error *err)
{
    cor_auto_free char *cluster_copy = cor_str_copy(cluster);
    struct asm_component component = asm_component_of(ref, cluster_copy);
    if (!asm_component_check(ctx, &component, err))
        return false;

    cor_auto_free char *group = hyb_group_new(ref);
    cor_auto_free char *origin =
        cor_format("%s/%s/%s/%s/%s", component.cluster_key.name, group, cor_kind_name(ref),
                   component.key.ns, component.key.name);
    component.origin = origin;
    if (!meta_add_key(ctx->origins, origin))
        return true;

    if (component.form == ASM_HDPL) {
        const json_t *hdpl = asm_hdpl_get(ctx, component.key.name);
        return hdpl ? join(ctx, hdpl, err)
                    : hyb_fail(err, HYB_COMPONENT_NOT_FOUND, "it does not exist");
    }
    const json_t *hdpl = cor_at(
        cor_view_find(ctx->view, &kind_hybrid_deployable, &asm_index_origin, ctx->ns, origin), 0);
    return is_placed_or_deleting(hdpl) ? join(ctx, hdpl, err)
                                       : plan_source(ctx, &component, hdpl, err);
}

void asm_plan_removals(const struct asm_context *ctx, const json_t *listed)
{
    cor_each (ref, listed) {
        const json_t *hdpl = asm_hdpl_get(ctx, cor_get_str_or(ref, "", "name"));
        if (!hdpl || cor_has(ctx->hdpls, cor_name(hdpl)))
            continue;
        cor_auto_free char *group = cor_format("former component '%s'", cor_name(hdpl));
        cor_plan_group(ctx->plan, group, 0);
        plan_membership(ctx, hdpl, false);
    }
}
