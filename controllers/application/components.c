#include "application/internal.h"

#define INVALID_SELECTOR "InvalidSelector"

enum {
    FEW_OBJECTS = 20
};

/*
 * The wrappers that carry an Application are left out. They have its labels, which often match its
 * selector, and there is one for each cluster.
 */
static void index_discovered(const json_t *wrapper, json_t *values)
{
    if (hyb_application_in(wrapper))
        return;

    cor_push(values, cor_str_new(""));
    cor_each_member (label, value, cor_labels(wrapper))
        cor_append(values, value);
}

const struct cor_index appl_index_discovered = {
    .compute = index_discovered,
    .spans_namespaces = true,
};

struct search {
    const struct cor_view *view;
    const json_t *app;
    const struct cor_selector *selector;
    const json_t *kinds;
    const json_t *targets;
    json_t *found; /* references, under keys that sort as they should */
};

static void add(const struct search *search, const json_t *object)
{
    cor_auto_free char *group = hyb_group_new(object);
    cor_auto_free char *key = cor_format("%s %s %s %s", group, cor_kind_name(object),
                                         cor_name(object), cor_namespace(object));
    cor_put(search->found, hyb_ref_new(object), key);
}

static bool is_in_same_namespace(const struct search *search, const json_t *object)
{
    return cor_str_equal(cor_namespace(object), cor_namespace(search->app));
}

static void consider_local(void *arg, const json_t *object)
{
    const struct search *search = arg;
    if (is_in_same_namespace(search, object) &&
        cor_selector_matches(search->selector, cor_labels(object)) && !hyb_is_from_agent(object))
        add(search, object);
}

static void consider_remote(void *arg, const json_t *wrapper)
{
    const struct search *search = arg;
    if (cor_selector_matches(search->selector, cor_labels(wrapper)) &&
        cor_has(search->targets, cor_namespace(wrapper)) &&
        hyb_searches_for(search->view, search->app, hyb_payload_at(wrapper, 0)))
        add(search, wrapper);
}

/*
 * Of the values in `matchLabels`, the first that has few objects in `index`, or else the one that
 * has the fewest. NULL if there are no values.
 */
static const char *rare_value(const struct search *search, const struct cor_kind *kind,
                              const struct cor_index *index)
{
    const char *rarest = NULL;
    size_t fewest = SIZE_MAX;
    cor_each_member (label, value, cor_get(search->app, "spec", "selector", "matchLabels")) {
        const char *text = cor_as_str(value);
        size_t count = cor_view_count(search->view, kind, index, cor_namespace(search->app), text);
        if (text && count <= FEW_OBJECTS)
            return text;
        if (text && count < fewest) {
            rarest = text;
            fewest = count;
        }
    }
    return rarest;
}

/*
 * Visits the objects of `kind` that have a label value which the selector demands. False if it
 * demands none. A change to any object that we visit or count wakes the Application, so the fewer
 * the better.
 */
static bool visit_by_value(struct search *search, const struct cor_kind *kind,
                           const struct cor_index *index, void (*consider)(void *, const json_t *))
{
    const char *ns = cor_namespace(search->app);
    const char *rare = rare_value(search, kind, index);
    if (rare) {
        cor_view_visit(search->view, kind, index, ns, rare, consider, search);
        return true;
    }
    const json_t *expressions = cor_get(search->app, "spec", "selector", "matchExpressions");
    const json_t *one_of = cor_find(expressions, "operator", "In");
    cor_each (value, cor_get(one_of, "values"))
        cor_view_visit(search->view, kind, index, ns, cor_as_str(value), consider, search);
    return one_of != NULL;
}

static void search_hub(struct search *search, const struct cor_kind *kind)
{
    if (!cor_has(search->kinds, kind->name, kind->group) || !hyb_is_served(search->view, kind))
        return;
    if (!visit_by_value(search, kind, &hyb_index_label_value, consider_local))
        cor_view_visit(search->view, kind, &cor_index_namespace, cor_namespace(search->app), "",
                       consider_local, search);
}

static void search_clusters(struct search *search, const struct cor_kind *kind)
{
    if (cor_len(search->targets) == 0 || !hyb_is_served(search->view, kind))
        return;
    if (!visit_by_value(search, kind, &appl_index_discovered, consider_remote))
        cor_view_visit(search->view, kind, &appl_index_discovered, "", "", consider_remote, search);
}

json_t *appl_components_new(const struct cor_view *view, const json_t *app, const json_t *targets,
                            struct cor_error *err)
{
    if (hyb_holds_hdpls(app) && !hyb_is_served(view, &kind_hybrid_deployable)) {
        hyb_fail_unserved(err, &kind_hybrid_deployable);
        return NULL;
    }

    const json_t *written = cor_get(app, "spec", "selector");
    cor_auto(cor_selector) selector = cor_selector_new(written, err);
    if (!selector) {
        hyb_fail(err, INVALID_SELECTOR, "'spec.selector': %s", err->message);
        return NULL;
    }
    if (!written || cor_selector_is_empty(selector))
        return cor_array_new();

    json_auto_t *kinds = hyb_component_kinds_new(app);
    json_auto_t *found = cor_object_new();
    struct search search = {view, app, selector, kinds, targets, found};
    search_hub(&search, &kind_hybrid_deployable);
    const struct cor_kind *listed;
    for (size_t at = 0; (listed = hyb_next_listed_kind(view, &at));)
        search_hub(&search, listed);
    hyb_each_wrapper_kind (kind)
        search_clusters(&search, kind);
    return meta_sorted_values_new(found);
}
