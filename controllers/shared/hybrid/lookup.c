#include "shared/hybrid/hybrid.h"

const struct cor_index hyb_index_all = {.spans_namespaces = true};

const struct cor_index hyb_index_label_value = {.field = "metadata.labels.*"};

bool hyb_is_served(const struct cor_view *view, const struct cor_kind *kind)
{
    return kind && cor_view_state(view, kind) != COR_KIND_UNSERVED;
}

bool hyb_fail_unserved(struct cor_error *err, const struct cor_kind *kind)
{
    return hyb_fail(err, HYB_MISSING_API, "the hub lacks the CRD '%s.%s'", kind->plural,
                    kind->group);
}

const json_t *hyb_get(const struct cor_view *view, const struct cor_kind *kind, struct cor_key key)
{
    return hyb_is_served(view, kind) ? cor_view_get(view, kind, key) : NULL;
}

const json_t *hyb_find(const struct cor_view *view, const struct cor_kind *kind,
                       const struct cor_index *index, const char *ns, const char *value)
{
    return hyb_is_served(view, kind) ? cor_view_find(view, kind, index, ns, value) : NULL;
}

void hyb_visit_keys(const struct cor_view *view, const struct cor_kind *kind,
                    const struct cor_index *index, const char *value,
                    void (*visit)(void *arg, struct cor_key key), void *arg)
{
    if (hyb_is_served(view, kind))
        cor_view_visit_keys(view, kind, index, "", value, visit, arg);
}

bool hyb_discover(const struct cor_view *view, const json_t *object, struct cor_served_kind *served,
                  struct cor_error *err)
{
    /* The error keeps its code, and so is retried: nobody is woken when a kind is installed. */
    return cor_view_discover(view, cor_get_str_or(object, "", "apiVersion"), cor_kind_name(object),
                             served, err) ||
           cor_blame(err, HYB_UNKNOWN_KIND);
}

const char *hyb_namespace_for(const struct cor_view *view, const json_t *object, const char *ns)
{
    struct cor_served_kind served;
    struct cor_error err;
    return hyb_discover(view, object, &served, &err) && !served.is_namespaced ? NULL : ns;
}

static const struct cor_kind *newest_served(const struct cor_view *view,
                                            const struct cor_kind *outdated)
{
    if (hyb_is_served(view, outdated->successor))
        return outdated->successor;
    return hyb_is_served(view, outdated) ? outdated : NULL;
}

const struct cor_kind *hyb_cluster_kind(const struct cor_view *view)
{
    return newest_served(view, &kind_registry_cluster);
}

const struct cor_kind *hyb_wrapper_kind(const struct cor_view *view)
{
    const char *choice = cor_view_setting(view, HYB_FLAG_WRAPPER) ?: "auto";
    if (cor_str_equal(choice, "auto"))
        return newest_served(view, &kind_ocm_deployable);

    const struct cor_kind *kind =
        cor_str_equal(choice, "deployable") ? &kind_ocm_deployable : &kind_manifest_work;
    return hyb_is_served(view, kind) ? kind : NULL;
}

bool hyb_check_wrappers(const struct cor_view *view, struct cor_error *err)
{
    bool wants_older = cor_str_equal(cor_view_setting(view, HYB_FLAG_WRAPPER), "deployable");
    return hyb_wrapper_kind(view) ||
           hyb_fail_unserved(err, wants_older ? &kind_ocm_deployable : &kind_manifest_work);
}

const struct cor_kind *hyb_rule_kind(const struct cor_view *view)
{
    return newest_served(view, &kind_ocm_placement_rule);
}

void hyb_wake_key(struct cor_wakeups *wakeups, const char *key)
{
    cor_auto_free char *text = cor_str_copy(key ?: "");
    struct cor_key parts = cor_key_split(text);
    if (*parts.ns)
        cor_wake(wakeups, parts);
}
