#include "shared/hybrid/deployers.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/lookup.h"
#include "shared/hybrid/settings.h"

void hyb_watch_deployers(struct cor_setup *setup)
{
    static const char *const fields[] = {"spec", ANNOTATION_FIELD(HYB_DEPLOYER_IN_CLUSTER), NULL};
    static const struct cor_index *const indexes[] = {&hyb_index_all, &cor_index_namespace, NULL};
    struct cor_watch watch = {
        .kind = &kind_deployer,
        .fields = fields,
        .indexes = indexes,
        .is_optional = true,
        .is_cluster_wide = true,
    };
    cor_setup_watch(setup, &watch);
}

json_t *hyb_visible_deployers_new(const struct cor_view *view, const char *requester)
{
    json_auto_t *namespaces = hyb_trusted_new(view);
    json_t *visible = cor_array_new();
    if (cor_has(namespaces, "*")) {
        meta_list_add_all(visible, hyb_find(view, &kind_deployer, &hyb_index_all, "", ""));
        return visible;
    }

    meta_add_key(namespaces, requester);
    json_auto_t *in_order = cor_sorted_keys_new(namespaces);
    cor_each (ns, in_order) {
        meta_list_add_all(visible,
                          hyb_find(view, &kind_deployer, &cor_index_namespace, cor_as_str(ns), ""));
    }
    return visible;
}

json_t *hyb_implicit_deployer_new(const char *ns)
{
    json_t *deployer = hyb_object_new(&kind_deployer, (struct cor_key){ns, HYB_KUBERNETES});
    cor_set_str(deployer, HYB_KUBERNETES, "spec", "type");
    return deployer;
}

const char *hyb_deployer_type(const json_t *deployer)
{
    return meta_get_nonempty(deployer, "spec", "type") ?: HYB_KUBERNETES;
}

bool hyb_deployer_is_local(const json_t *deployer)
{
    return !cor_str_equal(cor_annotation(deployer, HYB_DEPLOYER_IN_CLUSTER), "false");
}

bool hyb_deployer_is_cluster_scoped(const json_t *deployer)
{
    return cor_is(deployer, "Cluster", "spec", "scope");
}
