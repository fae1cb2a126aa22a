#include "yurtappset/node_pools.h"

#include "openyurt/yurtappset.h"

static const struct cor_index by_label_value = {.field = "metadata.labels.*"};

static void file_under_own_name(const json_t *set, json_t *values)
{
    cor_push(values, cor_str_new(cor_name(set)));
}

const struct cor_index yas_sets_using_node_pools = {
    .field = "spec.workload",
    .compute = file_under_own_name,
};

const struct cor_index yas_sets_by_listed_pool = {
    .field = "spec.topology.pools.name",
    .spans_namespaces = true,
};

static void wake_set(void *wakeups, const json_t *set)
{
    cor_wake(wakeups, cor_key_of(set));
}

static void wake_sets(const struct cor_view *view, const json_t *node_pool,
                      struct cor_wakeups *wakeups)
{
    if (node_pool_is_unreachable(node_pool))
        cor_view_visit(view, &kind_yurt_app_set, &yas_sets_by_listed_pool, "", cor_name(node_pool),
                       wake_set, wakeups);

    /* The index alone gives their keys. To parse a set for each of its pools would be quadratic. */
    json_auto_t *sets = cor_object_new();
    cor_view_index_values(view, &kind_yurt_app_set, &yas_sets_using_node_pools, sets);
    cor_each_member (ns, names, sets) {
        cor_each_member (name, unused, names)
            cor_wake(wakeups, (struct cor_key){ns, name});
    }
}

const struct cor_watch yas_node_pools = {
    .kind = &kind_node_pool,
    .fields = COR_STRINGS(NODE_POOL_NODE_FIELDS),
    .indexes = COR_INDEXES(&cor_index_namespace, &by_label_value),
    .map = wake_sets,
    .is_optional = true,
};

const json_t *yas_node_pool(const struct cor_view *view, const char *name)
{
    return cor_view_shows(view, &kind_node_pool)
               ? cor_view_get(view, &kind_node_pool, (struct cor_key){"", name})
               : NULL;
}

bool yas_check_node_pools(const struct cor_view *view, struct cor_error *err)
{
    enum cor_kind_state state = cor_view_state(view, &kind_node_pool);
    if (state == COR_KIND_SYNCED)
        return true;
    if (state == COR_KIND_UNSERVED)
        cor_fail(err, COR_E_NOT_FOUND, "cannot list NodePools: the CRD '%s.%s' is not installed",
                 kind_node_pool.plural, kind_node_pool.group);
    else
        cor_fail(err, COR_E_UNAVAILABLE,
                 "cannot list NodePools: the server refuses or fails to; Coracle's log says why");
    return cor_blame(err, YAS_NODE_POOLS_UNAVAILABLE);
}

/* All that can match, and few others if the selector asks for some label's value. */
static const json_t *candidates(const struct cor_view *view, const json_t *selector)
{
    cor_each_member (key, value, cor_get(selector, "matchLabels"))
        return cor_view_find(view, &kind_node_pool, &by_label_value, "", cor_as_str(value));
    return selector ? cor_view_find(view, &kind_node_pool, &cor_index_namespace, "", "") : NULL;
}

json_t *yas_chosen_pools_new(const struct cor_view *view, const json_t *chooser)
{
    json_t *chosen = cor_object_new();
    cor_each (entry, cor_get(chooser, "pools")) {
        const char *name = cor_as_str(entry);
        if (name && yas_node_pool(view, name))
            cor_put(chosen, cor_array_new(), name);
    }

    struct cor_error err;
    cor_auto(cor_selector) selector = cor_selector_new(cor_get(chooser, "nodepoolSelector"), &err);
    cor_each (node_pool, candidates(view, cor_get(chooser, "nodepoolSelector"))) {
        if (cor_selector_matches(selector, cor_labels(node_pool)))
            cor_put(chosen, cor_array_new(), cor_name(node_pool));
    }
    return chosen;
}
