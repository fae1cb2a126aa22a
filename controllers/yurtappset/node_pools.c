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

/* The index alone gives their keys. To parse a set for each of its pools would be quadratic. */
static void wake_sets(const struct cor_view *view, const json_t *node_pool,
                      struct cor_wakeups *wakeups)
{
    (void)node_pool;
    json_auto_t *sets = cor_object_new();
    cor_view_index_values(view, &cor_kind_yurt_app_set, &yas_sets_using_node_pools, sets);
    cor_each_member (ns, names, sets) {
        cor_each_member (name, unused, names)
            cor_wake(wakeups, (struct cor_key){ns, name});
    }
}

const struct cor_watch yas_node_pools = {
    .kind = &cor_kind_node_pool,
    .indexes = COR_INDEXES(&cor_index_namespace, &by_label_value),
    .map = wake_sets,
    .is_optional = true,
};

bool yas_check_node_pools(const struct cor_view *view, struct cor_error *err)
{
    enum cor_kind_state state = cor_view_state(view, &cor_kind_node_pool);
    if (state == COR_KIND_SYNCED)
        return true;
    cor_fail(err, COR_E_UNAVAILABLE, "cannot list NodePools: %s",
             state == COR_KIND_UNSERVED ? "their CRD is not installed"
                                        : "the server refuses or fails to; Coracle's log says why");
    return cor_blame(err, YAS_NODE_POOLS_UNAVAILABLE);
}

/* All that can match, and few others if the selector asks for some label's value. */
static const json_t *candidates(const struct cor_view *view, const json_t *selector)
{
    cor_each_member (key, value, cor_get(selector, "matchLabels"))
        return cor_view_find(view, &cor_kind_node_pool, &by_label_value, "", cor_as_str(value));
    return selector ? cor_view_find(view, &cor_kind_node_pool, &cor_index_namespace, "", "") : NULL;
}

json_t *yas_chosen_pools_new(const struct cor_view *view, const json_t *chooser)
{
    json_t *chosen = cor_object_new();
    cor_each (entry, cor_get(chooser, "pools")) {
        const char *name = cor_as_str(entry);
        if (name && cor_view_get(view, &cor_kind_node_pool, (struct cor_key){"", name}))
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
