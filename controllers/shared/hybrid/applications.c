#include "shared/hybrid/hybrid.h"
#include "shared/selectors.h"

#include <string.h>

/* People write "apps/v1" for a group, and "v1" or "core" for the core group. */
static char *group_new(const json_t *entry)
{
    const char *written = cor_get_str_or(entry, "", "group");
    char *group = cor_format("%.*s", (int)strcspn(written, "/"), written);
    if (cor_is_among(group, COR_STRINGS("v1", "core")))
        *group = '\0';
    return group;
}

json_t *hyb_component_kinds_new(const json_t *app)
{
    json_t *kinds = cor_object_new();
    cor_each (entry, cor_get_array(app, "spec", "componentKinds")) {
        cor_auto_free char *group = group_new(entry);
        const char *kind = cor_get_str_or(entry, "", "kind");
        if (*kind)
            cor_set_bool(kinds, true, kind, group);
    }
    return kinds;
}

bool hyb_discovery_is(const json_t *object, const char *state)
{
    return cor_str_equal(cor_annotation(object, HYB_DISCOVERY), state);
}

bool hyb_asks_for_all_namespaces(const json_t *app)
{
    return cor_str_equal(cor_annotation(app, HYB_DISCOVERY_CLUSTER_SCOPED), "true");
}

bool hyb_spans_namespaces(const struct cor_view *view, const json_t *app)
{
    return hyb_asks_for_all_namespaces(app) && hyb_is_trusted(view, cor_namespace(app));
}

bool hyb_searches_for(const struct cor_view *view, const json_t *app, const json_t *payload)
{
    json_auto_t *kinds = hyb_component_kinds_new(app);
    cor_auto_free char *group = hyb_group_new(payload);
    return meta_get_nonempty(payload, "apiVersion") &&
           cor_has(kinds, cor_kind_name(payload), group) &&
           (cor_str_equal(cor_namespace(payload), cor_namespace(app)) ||
            hyb_spans_namespaces(view, app));
}

bool hyb_holds_hdpls(const json_t *app)
{
    json_auto_t *kinds = hyb_component_kinds_new(app);
    return cor_has(kinds, kind_hybrid_deployable.name, kind_hybrid_deployable.group);
}

/* NULL for one that is malformed or asks for nothing. */
static struct cor_selector *selector_new(const json_t *app)
{
    struct cor_error ignored;
    cor_auto(cor_selector) selector = cor_selector_new(cor_get(app, "spec", "selector"), &ignored);
    return selector && !cor_selector_is_empty(selector) ? cor_take(&selector) : NULL;
}

bool hyb_selects(const json_t *app, const json_t *object)
{
    cor_auto(cor_selector) selector = selector_new(app);
    return selector && cor_selector_matches(selector, cor_labels(object));
}

/* All hdpls that can match, and few others if the selector asks for some label's value. */
static const json_t *candidates(const struct cor_view *view, const json_t *app)
{
    const struct cor_kind *kind = &kind_hybrid_deployable;
    cor_each_member (key, value, cor_get(app, "spec", "selector", "matchLabels"))
        return hyb_find(view, kind, &hyb_index_label_value, cor_namespace(app), cor_as_str(value));
    return hyb_find(view, kind, &cor_index_namespace, cor_namespace(app), "");
}

json_t *hyb_members_new(const struct cor_view *view, const json_t *app)
{
    json_t *members = cor_array_new();
    cor_auto(cor_selector) selector = selector_new(app);
    if (!selector || !hyb_holds_hdpls(app))
        return members;

    cor_each (hdpl, candidates(view, app)) {
        if (cor_str_equal(cor_namespace(hdpl), cor_namespace(app)) && !cor_is_deleting(hdpl) &&
            cor_selector_matches(selector, cor_labels(hdpl)))
            cor_list_add(members, hdpl);
    }
    return members;
}

json_t *hyb_applications_of_new(const struct cor_view *view, const json_t *hdpl)
{
    json_t *apps = cor_array_new();
    if (!hyb_is_served(view, &kind_application))
        return apps;

    json_auto_t *seen = cor_object_new();
    json_auto_t *likely =
        selector_candidates_new(view, &kind_application, cor_namespace(hdpl), hdpl);
    cor_each (app, likely) {
        if (meta_add_key(seen, cor_name(app)) && !cor_is_deleting(app) && hyb_holds_hdpls(app) &&
            hyb_selects(app, hdpl))
            cor_list_add(apps, app);
    }
    cor_list_sort(apps, cor_compare_age);
    return apps;
}

const char *hyb_rule_of(const json_t *app)
{
    return meta_nonempty(cor_annotation(app, HYB_PLACEMENT));
}

const json_t *hyb_deciding_application(const json_t *apps)
{
    cor_each (app, apps) {
        if (hyb_rule_of(app))
            return app;
    }
    return NULL;
}

bool hyb_is_placed_by(const json_t *hdpl, const char *rule)
{
    const char *ns = cor_namespace(hdpl);
    struct cor_key key = hyb_ref_key(cor_get(hdpl, "spec", "placement", "placementRef"), ns);
    return cor_str_equal(key.ns, ns) && cor_str_equal(key.name, rule);
}

bool hyb_is_being_assembled(const json_t *hdpl)
{
    return cor_annotation(hdpl, HYB_ASSEMBLED_FROM) && !cor_has(hdpl, "spec", "placement");
}
