#include "application/components.h"

#include "application/couriers.h"
#include "application/request.h"

#include "hybrid/kinds.h"
#include "hybrid/reasons.h"
#include "meta/values.h"
#include "shared/hybrid/applications.h"
#include "shared/hybrid/clusters.h"
#include "shared/hybrid/lookup.h"
#include "shared/hybrid/marks.h"
#include "shared/hybrid/settings.h"
#include "shared/hybrid/wrappers.h"

#define INVALID_SELECTOR "InvalidSelector"

const struct cor_index appl_manifest_works_by_payload_kind = {
    .field = "spec.workload.manifests.kind",
    .spans_namespaces = true,
};

const struct cor_index appl_ocm_deployables_by_payload_kind = {
    .field = "spec.template.kind",
    .spans_namespaces = true,
};

struct search {
    const struct cor_view *view;
    const json_t *app;
    const struct cor_selector *selector;
    const json_t *kinds;
    json_t *found; /* references, under keys that sort as they should */
};

static bool matches(const struct cor_selector *selector, const json_t *object)
{
    return cor_selector_matches(selector, cor_labels(object));
}

static void add(const struct search *search, const json_t *object)
{
    cor_auto_free char *group = hyb_group_new(object);
    cor_auto_free char *key = cor_format("%s %s %s %s", group, cor_kind_name(object),
                                         cor_name(object), cor_namespace(object));
    cor_put(search->found, hyb_ref_new(object), key);
}

static bool is_at_home(const struct search *search, const json_t *object)
{
    return cor_str_equal(cor_namespace(object), cor_namespace(search->app));
}

static void consider_local(void *arg, const json_t *object)
{
    const struct search *search = arg;
    if (is_at_home(search, object) && matches(search->selector, object) &&
        !hyb_is_from_agent(object))
        add(search, object);
}

static bool is_wanted_payload(const struct search *search, const json_t *payload)
{
    cor_auto_free char *group = hyb_group_new(payload);
    return meta_get_nonempty(payload, "apiVersion") &&
           cor_has(search->kinds, cor_kind_name(payload), group) &&
           (is_at_home(search, payload) || appl_spans_namespaces(search->view, search->app));
}

static void consider_remote(void *arg, const json_t *wrapper)
{
    const struct search *search = arg;
    if (matches(search->selector, wrapper) && !appl_is_courier(wrapper) &&
        is_wanted_payload(search, hyb_payload_at(wrapper, 0)) &&
        hyb_cluster_in(search->view, cor_namespace(wrapper)))
        add(search, wrapper);
}

/*
 * All that is sought is filed in `index` under `value`, and also under each label value that the
 * selector demands. Whichever of these holds the fewest objects is walked.
 */
static void walk(struct search *search, const struct cor_kind *kind, const struct cor_index *index,
                 const char *value, void (*consider)(void *search, const json_t *object))
{
    const struct cor_view *view = search->view;
    if (!hyb_is_served(view, kind))
        return;

    const char *ns = cor_namespace(search->app);
    cor_each_member (label, demand, cor_get(search->app, "spec", "selector", "matchLabels")) {
        const char *text = cor_as_str(demand);
        if (text && cor_view_count(view, kind, &hyb_index_label_value, ns, text) <
                        cor_view_count(view, kind, index, ns, value)) {
            index = &hyb_index_label_value;
            value = text;
        }
    }
    cor_view_visit(view, kind, index, ns, value, consider, search);
}

static void search_hub_for(struct search *search, const struct cor_kind *kind)
{
    if (cor_has(search->kinds, kind->name, kind->group))
        walk(search, kind, &cor_index_namespace, "", consider_local);
}

static void search_hub(struct search *search)
{
    search_hub_for(search, &kind_hybrid_deployable);
    const struct cor_kind *kind;
    for (size_t i = 0; (kind = hyb_listed_kind_at(search->view, i)); i++)
        search_hub_for(search, kind);
}

static void search_clusters(struct search *search)
{
    cor_each_member (name, groups, search->kinds) {
        walk(search, &kind_manifest_work, &appl_manifest_works_by_payload_kind, name,
             consider_remote);
        walk(search, &kind_ocm_deployable, &appl_ocm_deployables_by_payload_kind, name,
             consider_remote);
    }
}

json_t *appl_components_new(const struct cor_view *view, const json_t *app, struct cor_error *err)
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
    struct search search = {view, app, selector, kinds, found};
    search_hub(&search);
    if (appl_is_discovering(app))
        search_clusters(&search);
    return meta_sorted_values_new(found);
}
