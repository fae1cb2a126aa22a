#include "deployable/internal.h"

#include <string.h>

/* The copying to one target. */
struct errand {
    struct dpl_pass *pass;
    struct dpl_placed *placed;
    const char *requester;
    json_t *copied; /* so that an original that is named twice counts once */
    json_t *sent;   /* the kinds and names of the payloads */
    struct cor_error *first_error;
    bool has_failed;
};

static bool blame(struct cor_error *err, const json_t *ref)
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

static const json_t *hub_original(const struct errand *errand, const json_t *ref,
                                  struct cor_error *err)
{
    const struct cor_view *view = errand->pass->view;
    struct cor_key key = hyb_ref_key(ref, errand->requester);
    struct cor_served_kind served;
    const struct cor_kind *kind = hyb_check_hub(view, errand->requester, ref, key.ns, &served, err);
    if (!kind)
        return NULL;
    key.ns = served.is_namespaced ? key.ns : "";
    return hyb_get(view, kind, key) ?: missing(err, key.ns);
}

/*
 * Only its payload can say whose a wrapper is, so one answer serves for missing and refused. A
 * payload that names no namespace is taken to be of the wrapper's, lest it be every tenant's.
 */
static const json_t *wrapper_original(const struct errand *errand, const json_t *ref,
                                      struct cor_error *err)
{
    const struct cor_view *view = errand->pass->view;
    struct cor_key key = hyb_ref_key(ref, errand->requester);
    const json_t *wrapper = hyb_get(view, hyb_wrapper_kind_of(ref), key);
    const json_t *payload = hyb_payload_at(wrapper, 0);
    const char *ns = meta_nonempty(cor_namespace(payload)) ?: key.ns;
    if (*cor_name(payload) && hyb_check_payload(view, errand->requester, payload, ns, err))
        return wrapper;

    cor_fail(err, COR_E_INVALID, "it is not in namespace '%s', or holds nothing that '%s' may use",
             key.ns, errand->requester);
    return NULL;
}

/* A hub object is read whole on every pass: its metadata does not show what has changed. */
static json_t *capture_new(const struct errand *errand, const json_t *ref, const json_t *original,
                           struct cor_error *err)
{
    const struct cor_view *view = errand->pass->view;
    if (hyb_wrapper_kind_of(original))
        return hyb_captured_new(hyb_payload_at(original, 0), err);

    const json_t *whole =
        cor_view_read_as(view, hyb_listed_kind_of(view, original), cor_get_str(ref, "apiVersion"),
                         cor_key_of(original), err);
    return whole ? hyb_captured_new(whole, err) : NULL;
}

/* Copies. */

static bool copy_to_hub(const struct errand *errand, const json_t *ref, const json_t *capture,
                        const char *from, struct cor_error *err)
{
    struct cor_served_kind served;
    const struct cor_kind *kind = hyb_check_hub(errand->pass->view, errand->requester, capture,
                                                errand->placed->ns, &served, err);
    if (!kind)
        return blame(err, ref);
    struct cor_key key = {served.is_namespaced ? errand->placed->ns : "", cor_name(capture)};
    return dpl_plan_local_copy(errand->pass, errand->placed, kind, key, capture, from, err);
}

static bool copy_to_cluster(const struct errand *errand, const char *name, json_t *capture,
                            const char *from, struct cor_error *err)
{
    const char *ns = hyb_namespace_for(errand->pass->view, capture, errand->placed->ns);
    cor_set_str(capture, ns, "metadata", "namespace");
    if (!meta_add_key(cor_edit_object(errand->sent, cor_kind_name(capture)), cor_name(capture)))
        return hyb_fail(err, HYB_NAME_CONFLICT, "two dependencies would both become %s '%s'",
                        cor_kind_name(capture), cor_name(capture));
    return dpl_plan_remote_copy(errand->pass, errand->placed, name, capture, from, err);
}

static bool is_at_target(const struct errand *errand, const json_t *original)
{
    const char *ns = cor_namespace(original);
    if (hyb_wrapper_kind_of(original))
        return errand->placed->target->is_remote && cor_str_equal(ns, errand->placed->target->ns);
    return !errand->placed->target->is_remote && (!*ns || cor_str_equal(ns, errand->placed->ns));
}

static bool is_repeat(struct errand *errand, const json_t *original, const char *key)
{
    const char *api_version = cor_get_str(original, "apiVersion");
    bool was_copied = cor_has(errand->copied, api_version, cor_kind_name(original), key);
    cor_set_bool(errand->copied, true, api_version, cor_kind_name(original), key);
    return was_copied;
}

static bool copy(struct errand *errand, const json_t *ref, struct cor_error *err)
{
    const json_t *original = hyb_wrapper_kind_of(ref) ? wrapper_original(errand, ref, err)
                                                      : hub_original(errand, ref, err);
    if (!original)
        return blame(err, ref);

    cor_auto_free char *from = hyb_key_new(original);
    if (is_repeat(errand, original, from))
        return true;
    if (is_at_target(errand, original)) {
        dpl_want(errand->pass, original); /* it may be a former child */
        return true;
    }

    json_auto_t *capture = capture_new(errand, ref, original, err);
    if (!capture || !hyb_check_content(errand->pass->view, errand->requester, capture, err))
        return blame(err, ref);
    return errand->placed->target->is_remote
               ? copy_to_cluster(errand, cor_name(original), capture, from, err)
               : copy_to_hub(errand, ref, capture, from, err);
}

static void note_failure(struct errand *errand, const struct cor_error *err)
{
    if (!errand->has_failed)
        *errand->first_error = *err;
    errand->has_failed = true;
}

static void try_copy(struct errand *errand, const json_t *ref)
{
    struct cor_error err;
    if (!copy(errand, ref, &err))
        note_failure(errand, &err);
}

/* Other hdpls. */

static const json_t *hdpl_original(const struct errand *errand, const json_t *ref,
                                   struct cor_error *err)
{
    const struct cor_view *view = errand->pass->view;
    struct cor_key key = hyb_ref_key(ref, errand->requester);
    if (cor_str_equal(key.ns, errand->requester) || hyb_is_trusted(view, errand->requester))
        return hyb_get(view, &kind_hybrid_deployable, key) ?: missing(err, key.ns);
    cor_fail(err, COR_E_INVALID, "namespace '%s' may not use namespace '%s'", errand->requester,
             key.ns);
    return NULL;
}

/* Whoever may write an hdpl may write its status, so each output is checked like any reference. */
static void copy_outputs(struct errand *errand, const json_t *ref)
{
    struct cor_error err;
    const json_t *other = hdpl_original(errand, ref, &err);
    if (!other) {
        blame(&err, ref);
        note_failure(errand, &err);
    }

    json_auto_t *entries = meta_sorted_values_new(cor_get(other, "status", "perDeployerStatus"));
    cor_each (entry, entries) {
        cor_each (output, cor_get(entry, "outputs"))
            try_copy(errand, output);
    }
}

bool dpl_plan_dependencies(struct dpl_pass *pass, struct dpl_placed *placed, struct cor_error *err)
{
    json_auto_t *copied = cor_object_new();
    json_auto_t *sent = cor_object_new();
    struct errand errand = {
        .pass = pass,
        .placed = placed,
        .requester = cor_namespace(pass->hdpl),
        .copied = copied,
        .sent = sent,
        .first_error = err,
    };
    cor_each (ref, cor_get(pass->hdpl, "spec", "dependencies")) {
        if (cor_is_kind(ref, &kind_hybrid_deployable))
            copy_outputs(&errand, ref);
        else
            try_copy(&errand, ref);
    }
    return !errand.has_failed;
}

const struct cor_index dpl_index_output = {.field = "metadata.labels[" HYB_OUTPUT_OF "]"};

static int compare_refs(const json_t *a, const json_t *b)
{
    return strcmp(cor_get_str(a, "name"), cor_get_str(b, "name"))
               ?: strcmp(cor_kind_name(a), cor_kind_name(b));
}

/* The label holds a name alone, which the hdpls of other namespaces may have too. */
static void add_outputs(json_t *refs, const struct dpl_pass *pass, const struct cor_kind *kind,
                        const char *ns)
{
    const json_t *hdpl = pass->hdpl;
    cor_each (object, hyb_find(pass->view, kind, &dpl_index_output, ns, cor_name(hdpl))) {
        cor_auto_free char *key = hyb_key_new(hdpl);
        if (cor_str_equal(ns, cor_namespace(hdpl)) ||
            cor_str_equal(cor_annotation(object, HYB_OUTPUT_OF), key))
            cor_push(refs, hyb_ref_new(object));
    }
}

static void add_hub_outputs(json_t *refs, const struct dpl_pass *pass, const char *ns)
{
    const char *const *names = COR_STRINGS("ConfigMap", "Secret", "Endpoints");
    const struct cor_kind *kind;
    for (size_t i = 0; (kind = hyb_listed_kind_at(pass->view, i)); i++) {
        if (!*kind->group && cor_is_among(kind->name, names))
            add_outputs(refs, pass, kind, ns);
    }
}

json_t *dpl_outputs_new(const struct dpl_pass *pass, const struct dpl_target *target)
{
    json_auto_t *refs = cor_array_new();
    if (target->is_remote) {
        hyb_each_wrapper_kind (kind)
            add_outputs(refs, pass, kind, target->ns);
    } else {
        add_hub_outputs(refs, pass, target->ns);
    }
    cor_list_sort(refs, compare_refs);
    return cor_len(refs) > 0 ? cor_take(&refs) : NULL;
}
