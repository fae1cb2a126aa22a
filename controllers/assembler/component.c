#include "assembler/internal.h"

#include <coracle/names.h>

struct asm_component asm_component_of(const json_t *ref, char *cluster)
{
    if (!cluster) {
        enum asm_form form = cor_is_kind(ref, &kind_hybrid_deployable) ? ASM_HDPL : ASM_OBJECT;
        return (struct asm_component){ref, form, .cluster_key = {"", ""}};
    }

    struct cor_key key = cor_key_split(cluster);
    key.ns = meta_nonempty(key.ns) ?: key.name;
    bool is_untyped = !meta_get_nonempty(ref, "apiVersion") && !meta_get_nonempty(ref, "kind");
    enum asm_form form = is_untyped || hyb_wrapper_kind_of(ref) ? ASM_WRAPPER : ASM_STUB;
    return (struct asm_component){ref, form, .cluster_key = key};
}

static bool check_complete(const struct asm_component *component, struct cor_error *err)
{
    const json_t *ref = component->ref;
    bool is_remote = component->form == ASM_WRAPPER || component->form == ASM_STUB;
    if (!meta_get_nonempty(ref, "name"))
        return hyb_fail(err, HYB_INVALID_COMPONENT, "it needs a 'name'");
    if (component->form != ASM_WRAPPER &&
        (!meta_get_nonempty(ref, "apiVersion") || !meta_get_nonempty(ref, "kind")))
        return hyb_fail(err, HYB_INVALID_COMPONENT, "it needs an 'apiVersion' and a 'kind'");
    if (is_remote && !*component->cluster_key.name)
        return hyb_fail(err, HYB_INVALID_COMPONENT, "it needs a 'cluster'");
    return true;
}

static bool check_hdpl(const struct asm_context *ctx, struct asm_component *component,
                       struct cor_error *err)
{
    component->key = hyb_ref_key(component->ref, ctx->ns);
    return cor_str_equal(component->key.ns, ctx->ns) ||
           hyb_fail(err, HYB_CROSS_NAMESPACE, "a Deployable must be in '%s'", ctx->ns);
}

static bool check_object(const struct asm_context *ctx, struct asm_component *component,
                         struct cor_error *err)
{
    component->key = hyb_ref_key(component->ref, ctx->ns);
    component->kind = hyb_check_hub(ctx->view, ctx->ns, component->ref, component->key.ns,
                                    &component->served, err);
    if (!component->kind)
        return false;
    if (!component->served.is_namespaced)
        component->key.ns = "";
    return hyb_check_capture(ctx->view, ctx->ns, component->ref, err);
}

static bool check_wrapper(const struct asm_context *ctx, struct asm_component *component,
                          struct cor_error *err)
{
    bool has_namespace = hyb_cluster_kind(ctx->view) == &kind_registry_cluster;
    const char *ns = has_namespace ? component->cluster_key.ns : component->cluster_key.name;
    component->key = hyb_ref_key(component->ref, ns);
    return cor_str_equal(component->key.ns, ns) ||
           hyb_fail(err, HYB_CROSS_NAMESPACE, "it must be in its cluster's namespace, '%s'", ns);
}

static bool check_payload(const struct asm_context *ctx, const json_t *payload, const char *ns,
                          struct cor_error *err)
{
    return hyb_check_payload(ctx->view, ctx->ns, payload, ns, err) &&
           hyb_check_capture(ctx->view, ctx->ns, payload, err);
}

static bool check_stub(const struct asm_context *ctx, struct asm_component *component,
                       struct cor_error *err)
{
    const char *ns = hyb_namespace_for(ctx->view, component->ref, ctx->ns);
    component->key = hyb_ref_key(component->ref, ns ?: "");
    return check_payload(ctx, component->ref, component->key.ns, err);
}

bool asm_component_check(const struct asm_context *ctx, struct asm_component *component,
                         struct cor_error *err)
{
    static __typeof__(asm_component_check) *const checks[] = {
        [ASM_HDPL] = check_hdpl,
        [ASM_OBJECT] = check_object,
        [ASM_WRAPPER] = check_wrapper,
        [ASM_STUB] = check_stub,
    };
    return check_complete(component, err) && checks[component->form](ctx, component, err);
}

static bool find_cluster(const struct cor_view *view, struct asm_component *component,
                         struct cor_error *err)
{
    if (!hyb_check_clusters(view, err))
        return false;
    component->cluster = hyb_cluster_get(view, component->cluster_key);
    if (!component->cluster)
        return hyb_fail(err, HYB_CLUSTER_NOT_FOUND, "there is no cluster '%s'",
                        component->cluster_key.name);
    return hyb_check_wrappers(view, err) &&
           (hyb_rule_kind(view) || hyb_fail_unserved(err, &kind_hybrid_placement_rule));
}

/* Taking over an object on its way out would bring it back. */
static bool check_present(const json_t *source, struct cor_error *err)
{
    if (!source)
        return hyb_fail(err, HYB_COMPONENT_NOT_FOUND, "it does not exist");
    return !cor_is_deleting(source) ||
           hyb_fail(err, HYB_COMPONENT_NOT_FOUND, "it is being deleted");
}

static bool find_wrapper(const struct cor_view *view, struct asm_component *component,
                         struct cor_error *err)
{
    const struct cor_kind *stated = hyb_wrapper_kind_of(component->ref);
    if (stated && !hyb_is_served(view, stated))
        return hyb_fail(err, HYB_UNKNOWN_KIND, "the hub does not serve its kind");

    const json_t *wrapper = NULL;
    hyb_each_wrapper_kind (kind) {
        if (!wrapper && (!stated || kind == stated))
            wrapper = hyb_get(view, kind, component->key);
    }
    if (!check_present(wrapper, err))
        return false;
    component->source = cor_view_whole(view, wrapper, err);
    return component->source != NULL;
}

/*
 * The Application listed the wrapper in this assembler for what it held then, and nobody has looked
 * at it since. The agent may meanwhile have put another object into it.
 */
static bool check_searched_for(const struct asm_context *ctx, const json_t *payload,
                               struct cor_error *err)
{
    const char *handover = cor_annotation(ctx->application, HYB_CREATE_ASSEMBLER) ?: "";
    return !cor_is_among(handover, COR_STRINGS("true", HYB_COMPLETED)) ||
           hyb_searches_for(ctx->view, ctx->application, payload) ||
           hyb_fail(err, HYB_NOT_ADOPTABLE,
                    "the Application has not searched for the kind or the namespace of the object "
                    "in it");
}

static bool check_deployer_type(const json_t *wrapper, struct cor_error *err)
{
    return cor_is_label_value(cor_annotation(wrapper, HYB_DEPLOYER_TYPE) ?: "") ||
           hyb_fail(err, HYB_NOT_ADOPTABLE, "its annotation '" HYB_DEPLOYER_TYPE "' is no name");
}

static bool identify_payload(const struct asm_context *ctx, struct asm_component *component,
                             struct cor_error *err)
{
    size_t count = hyb_payload_count(component->source);
    bool has_namespace = hyb_namespace_position(component->source) < count;
    if (count - has_namespace != 1)
        return hyb_fail(err, HYB_NOT_ADOPTABLE, "it must hold exactly one object");

    const json_t *payload = hyb_payload_at(component->source, 0);
    json_auto_t *normal = hyb_normalised_new(payload, err);
    if (!normal)
        return false;

    /*
     * Anybody may have written the wrapper, so we do not default a missing namespace to the
     * assembler's. Only a trusted namespace may then take the payload.
     */
    if (!check_payload(ctx, payload, cor_namespace(payload), err))
        return cor_wrap(err, "the object in it");
    if (!*cor_name(payload))
        return hyb_fail(err, HYB_NOT_ADOPTABLE, "the object in it has no name");
    if (!check_searched_for(ctx, payload, err) || !check_deployer_type(component->source, err))
        return false;

    component->subject = payload;
    component->subject_key = cor_key_of(payload);
    if (!*component->subject_key.ns)
        component->subject_key.ns = hyb_namespace_for(ctx->view, payload, ctx->ns) ?: "";
    return true;
}

bool asm_component_identify(const struct asm_context *ctx, struct asm_component *component,
                            struct cor_error *err)
{
    if (component->form != ASM_OBJECT && !find_cluster(ctx->view, component, err))
        return false;
    if (component->form == ASM_WRAPPER)
        return find_wrapper(ctx->view, component, err) && identify_payload(ctx, component, err);

    component->subject = component->ref;
    component->subject_key = component->key;
    return true;
}

static bool is_hosted_elsewhere(const struct asm_context *ctx, const json_t *source,
                                const char *hdpl_name)
{
    cor_auto_free char *text = cor_str_copy(hyb_host_of(source) ?: "");
    const json_t *host = cor_view_get(ctx->view, &kind_hybrid_deployable, cor_key_split(text));
    return host && host != asm_hdpl_get(ctx, hdpl_name);
}

bool asm_component_check_source(const struct asm_context *ctx, struct asm_component *component,
                                const char *hdpl_name, struct cor_error *err)
{
    if (component->form == ASM_STUB)
        return true;
    if (component->form == ASM_OBJECT)
        component->source = hyb_get(ctx->view, component->kind, component->key);

    if (!check_present(component->source, err))
        return false;
    if (cor_controller_of(component->source) || hyb_is_from_agent(component->source))
        return hyb_fail(err, HYB_NOT_ADOPTABLE, "another controller manages it");
    if (!is_hosted_elsewhere(ctx, component->source, hdpl_name))
        return true;

    cor_fail(err, COR_E_NOT_OURS, "another Deployable hosts it");
    return cor_blame(err, HYB_ALREADY_HOSTED);
}

static json_t *stub_new(const json_t *ref)
{
    json_t *stub = cor_object_new();
    cor_set(stub, cor_get(ref, "apiVersion"), "apiVersion");
    cor_set(stub, cor_get(ref, "kind"), "kind");
    cor_set(stub, cor_get(ref, "name"), "metadata", "name");
    if (meta_get_nonempty(ref, "namespace"))
        cor_set(stub, cor_get(ref, "namespace"), "metadata", "namespace");
    return stub;
}

json_t *asm_component_template_new(const struct asm_context *ctx,
                                   const struct asm_component *component, struct cor_error *err)
{
    if (component->form == ASM_STUB)
        return stub_new(component->ref);
    if (component->form == ASM_WRAPPER)
        return hyb_template_from_new(component->subject, err);

    const json_t *whole = cor_view_read_as(
        ctx->view, component->kind, cor_get_str(component->ref, "apiVersion"), component->key, err);
    return whole ? hyb_template_from_new(whole, err) : NULL;
}
