#include "deployable/internal.h"

#include <string.h>

enum {
    OUTPUT_LIMIT = 100 /* at one target; an agent could otherwise swell the status at will */
};

/* Whether it is a kind that holds data, and runs and grants nothing. */
static bool is_data(const char *group, const char *kind)
{
    return !*group && cor_is_among(kind, COR_STRINGS("ConfigMap", "Secret", "Endpoints"));
}

/* The copying of an hdpl's dependencies to one target. It goes on after a failure. */
struct copier {
    struct dpl_context *ctx;
    struct dpl_instance *instance;
    const char *requester;
    json_t *copied; /* so that an original that is named twice counts once */
    json_t *sent;   /* the kinds and names of the payloads */
    struct cor_error *first_error;
    bool has_failed;
};

static bool fail_dependency(struct cor_error *err, const json_t *ref)
{
    cor_wrap(err, "dependency %s '%s'", cor_kind_name(ref), cor_get_str_or(ref, "", "name"));
    return cor_blame(err, HYB_DEPENDENCY_FAILED);
}

static void *missing(struct cor_error *err, const char *ns)
{
    cor_fail(err, COR_E_INVALID, "it is not in namespace '%s'", ns);
    return NULL;
}

/* Originals. */

static const json_t *hub_original(const struct copier *copier, const json_t *ref,
                                  struct cor_error *err)
{
    const struct cor_view *view = copier->ctx->view;
    struct cor_key key = hyb_ref_key(ref, copier->requester);
    struct cor_served_kind served;
    const struct cor_kind *kind = hyb_check_hub(view, copier->requester, ref, key.ns, &served, err);
    if (!kind)
        return NULL;
    key.ns = served.is_namespaced ? key.ns : "";
    return hyb_get(view, kind, key) ?: missing(err, key.ns);
}

/*
 * A wrapper belongs to the namespace of its payload. A missing wrapper and another tenant's give
 * the same error, so that nobody can probe for names. A payload that names no namespace counts as
 * being in the wrapper's, since every tenant could otherwise copy it.
 */
static const json_t *wrapper_original(const struct copier *copier, const json_t *ref,
                                      struct cor_error *err)
{
    const struct cor_view *view = copier->ctx->view;
    struct cor_key key = hyb_ref_key(ref, copier->requester);
    const json_t *wrapper = hyb_get(view, hyb_wrapper_kind_of(ref), key);
    const json_t *payload = hyb_payload_at(wrapper, 0);
    const char *ns = meta_nonempty(cor_namespace(payload)) ?: key.ns;
    if (*cor_name(payload) && hyb_check_payload(view, copier->requester, payload, ns, err))
        return wrapper;

    cor_fail(err, COR_E_INVALID, "it is not in namespace '%s', or holds nothing that '%s' may use",
             key.ns, copier->requester);
    return NULL;
}

/* A hub object is read whole in every reconcile: its metadata does not show what has changed. */
static json_t *capture_new(const struct copier *copier, const json_t *ref, const json_t *original,
                           struct cor_error *err)
{
    const struct cor_view *view = copier->ctx->view;
    if (hyb_wrapper_kind_of(original))
        return hyb_captured_new(hyb_payload_at(original, 0), err);

    const json_t *whole =
        cor_view_read_as(view, hyb_listed_kind_of(view, original), cor_get_str(ref, "apiVersion"),
                         cor_key_of(original), err);
    return whole ? hyb_captured_new(whole, err) : NULL;
}

/* Whether the target has a copy of that very object, made from the wrapper at `from`. */
static bool has_copy(const struct copier *copier, const json_t *capture, const char *from)
{
    const struct dpl_instance *instance = copier->instance;
    bool is_remote = instance->target->is_remote;
    cor_each (child,
              cor_get(copier->ctx->children, is_remote ? instance->target->ns : instance->ns)) {
        const json_t *object = dpl_object_of(child);
        if (cor_str_equal(cor_annotation(child, HYB_DEPENDENCY_FROM), from) &&
            cor_str_equal(cor_kind_name(object), cor_kind_name(capture)) &&
            cor_str_equal(cor_name(object), cor_name(capture)))
            return true;
    }
    return false;
}

/*
 * An agent decides what a wrapper holds, and the copy goes to other clusters or to the hub. So it
 * must be data, unless an earlier release has made the copy, and must not replace the main object.
 */
static bool check_from_cluster(const struct copier *copier, const json_t *capture, const char *from,
                               struct cor_error *err)
{
    const json_t *template = copier->instance->template;
    const char *name = meta_nonempty(cor_name(template)) ?: cor_name(copier->ctx->hdpl);
    if (cor_str_equal(cor_kind_name(capture), cor_kind_name(template)) &&
        cor_str_equal(cor_name(capture), name))
        return cor_fail(err, COR_E_INVALID, "it holds the object that the template names");
    cor_auto_free char *group = hyb_group_new(capture);
    return is_data(group, cor_kind_name(capture)) || has_copy(copier, capture, from) ||
           cor_fail(err, COR_E_INVALID,
                    "only a ConfigMap, a Secret or Endpoints can be copied out of a wrapper");
}

/* Copies. */

static bool copy_to_hub(const struct copier *copier, const json_t *ref, const json_t *capture,
                        const char *from, struct cor_error *err)
{
    struct cor_served_kind served;
    const struct cor_kind *kind = hyb_check_hub(copier->ctx->view, copier->requester, capture,
                                                copier->instance->ns, &served, err);
    if (!kind)
        return fail_dependency(err, ref);
    struct cor_key key = {served.is_namespaced ? copier->instance->ns : "", cor_name(capture)};
    return dpl_plan_copy_on_hub(copier->ctx, copier->instance, kind, key, capture, from, err);
}

static bool copy_to_cluster(const struct copier *copier, const char *name, json_t *capture,
                            const char *from, struct cor_error *err)
{
    const char *ns = hyb_namespace_for(copier->ctx->view, capture, copier->instance->ns);
    cor_set_str(capture, ns, "metadata", "namespace");
    if (!meta_add_key(cor_edit_object(copier->sent, cor_kind_name(capture)), cor_name(capture)))
        return hyb_fail(err, HYB_NAME_CONFLICT, "two dependencies would both become %s '%s'",
                        cor_kind_name(capture), cor_name(capture));
    return dpl_plan_copy_in_cluster(copier->ctx, copier->instance, name, capture, from, err);
}

static bool is_at_target(const struct copier *copier, const json_t *original)
{
    const char *ns = cor_namespace(original);
    if (hyb_wrapper_kind_of(original))
        return copier->instance->target->is_remote &&
               cor_str_equal(ns, copier->instance->target->ns);
    return !copier->instance->target->is_remote &&
           (!*ns || cor_str_equal(ns, copier->instance->ns));
}

static bool is_repeat(struct copier *copier, const json_t *original, const char *key)
{
    const char *api_version = cor_get_str(original, "apiVersion");
    bool was_copied = cor_has(copier->copied, api_version, cor_kind_name(original), key);
    cor_set_bool(copier->copied, true, api_version, cor_kind_name(original), key);
    return was_copied;
}

static bool copy(struct copier *copier, const json_t *ref, struct cor_error *err)
{
    const json_t *original = hyb_wrapper_kind_of(ref) ? wrapper_original(copier, ref, err)
                                                      : hub_original(copier, ref, err);
    if (!original)
        return fail_dependency(err, ref);

    cor_auto_free char *from = hyb_key_new(original);
    if (is_repeat(copier, original, from))
        return true;
    if (is_at_target(copier, original)) {
        dpl_want(copier->ctx, original); /* If it is a copy that we made earlier, it must stay. */
        return true;
    }

    json_auto_t *capture = capture_new(copier, ref, original, err);
    if (!capture || !hyb_check_content(copier->ctx->view, copier->requester, capture, err))
        return fail_dependency(err, ref);
    if (hyb_wrapper_kind_of(original) && !check_from_cluster(copier, capture, from, err))
        return fail_dependency(err, ref);
    return copier->instance->target->is_remote
               ? copy_to_cluster(copier, cor_name(original), capture, from, err)
               : copy_to_hub(copier, ref, capture, from, err);
}

static void add_failure(struct copier *copier, const struct cor_error *err)
{
    if (!copier->has_failed)
        *copier->first_error = *err;
    copier->has_failed = true;
}

static void try_copy(struct copier *copier, const json_t *ref)
{
    struct cor_error err;
    if (!copy(copier, ref, &err))
        add_failure(copier, &err);
}

/* Other hdpls. */

static const json_t *hdpl_original(const struct copier *copier, const json_t *ref,
                                   struct cor_error *err)
{
    const struct cor_view *view = copier->ctx->view;
    struct cor_key key = hyb_ref_key(ref, copier->requester);
    if (!cor_str_equal(key.ns, copier->requester) && !hyb_is_trusted(view, copier->requester)) {
        cor_fail(err, COR_E_INVALID, "namespace '%s' may not use namespace '%s'", copier->requester,
                 key.ns);
        return NULL;
    }
    const json_t *hdpl = hyb_get(view, &kind_hybrid_deployable, key);
    if (cor_is_unreadable(hdpl)) {
        cor_fail(err, COR_E_INVALID, "it holds JSON that cannot be read");
        return NULL;
    }
    return hdpl ?: missing(err, key.ns);
}

/* Whoever may write an hdpl may write its status, so each output is checked like any reference. */
static void add_outputs_of(struct copier *copier, const json_t *ref, json_t *refs)
{
    struct cor_error err;
    const json_t *other = hdpl_original(copier, ref, &err);
    if (!other) {
        fail_dependency(&err, ref);
        add_failure(copier, &err);
    }

    json_auto_t *entries = meta_sorted_values_new(cor_get(other, "status", "perDeployerStatus"));
    cor_each (entry, entries) {
        cor_each (output, cor_get(entry, "outputs"))
            cor_append(refs, output);
    }
}

/* The dependencies, with each hdpl replaced by its outputs. Those come last. */
static json_t *refs_new(struct copier *copier)
{
    const json_t *given = cor_get(copier->instance->source, "spec", "dependencies");
    json_t *refs = cor_array_new();
    cor_each (ref, given) {
        if (!cor_is_kind(ref, &kind_hybrid_deployable))
            cor_append(refs, ref);
    }
    cor_each (ref, given) {
        if (cor_is_kind(ref, &kind_hybrid_deployable))
            add_outputs_of(copier, ref, refs);
    }
    return refs;
}

bool dpl_plan_dependencies(struct dpl_context *ctx, struct dpl_instance *instance,
                           struct cor_error *err)
{
    json_auto_t *copied = cor_object_new();
    json_auto_t *sent = cor_object_new();
    struct copier copier = {
        .ctx = ctx,
        .instance = instance,
        .requester = cor_namespace(ctx->hdpl),
        .copied = copied,
        .sent = sent,
        .first_error = err,
    };

    /*
     * If two dependencies become the same object, the first wins. An agent can choose what a
     * wrapper holds, so wrappers come last.
     */
    json_auto_t *refs = refs_new(&copier);
    cor_each (ref, refs) {
        if (!hyb_wrapper_kind_of(ref))
            try_copy(&copier, ref);
    }
    cor_each (ref, refs) {
        if (hyb_wrapper_kind_of(ref))
            try_copy(&copier, ref);
    }

    /*
     * A target that waits for its turn has an earlier revision, whose dependencies may have been
     * deleted since. That is no failure: the copies stay as they are.
     */
    return !copier.has_failed || (dpl_is_held_back(ctx, instance) && err->code == COR_E_INVALID);
}

const struct cor_index dpl_index_output = {.field = "metadata.labels[" HYB_OUTPUT_OF "]"};

static int compare_refs(const json_t *a, const json_t *b)
{
    return strcmp(cor_get_str(a, "name"), cor_get_str(b, "name"))
               ?: strcmp(cor_kind_name(a), cor_kind_name(b));
}

/*
 * The label holds only the hdpl's name, and another namespace may have an hdpl of that name. So
 * outside the hdpl's namespace, an output must also have the whole key as an annotation.
 */
static void add_outputs(json_t *refs, const struct dpl_context *ctx, const struct cor_kind *kind,
                        const char *ns)
{
    const json_t *hdpl = ctx->hdpl;
    cor_each (object, hyb_find(ctx->view, kind, &dpl_index_output, ns, cor_name(hdpl))) {
        cor_auto_free char *key = hyb_key_new(hdpl);
        if (cor_str_equal(ns, cor_namespace(hdpl)) ||
            cor_str_equal(cor_annotation(object, HYB_OUTPUT_OF), key))
            cor_push(refs, hyb_ref_new(object));
    }
}

static void add_hub_outputs(json_t *refs, const struct dpl_context *ctx, const char *ns)
{
    const struct cor_kind *kind;
    for (size_t at = 0; (kind = hyb_next_listed_kind(ctx->view, &at));) {
        if (is_data(kind->group, kind->name))
            add_outputs(refs, ctx, kind, ns);
    }
}

json_t *dpl_outputs_new(const struct dpl_context *ctx, const struct dpl_target *target)
{
    json_auto_t *refs = cor_array_new();
    if (target->is_remote) {
        hyb_each_wrapper_kind (kind)
            add_outputs(refs, ctx, kind, target->ns);
    } else {
        add_hub_outputs(refs, ctx, target->ns);
    }
    cor_list_sort(refs, compare_refs);
    while (target->is_remote && cor_len(refs) > OUTPUT_LIMIT)
        cor_remove_at(refs, cor_len(refs) - 1);
    return cor_len(refs) > 0 ? cor_take(&refs) : NULL;
}
