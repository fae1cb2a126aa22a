#include "openyurt/yurtappset.h"

#include "apps/apps.h"

enum {
    DEFAULT_HISTORY_LIMIT = 10
};

const struct cor_kind cor_kind_yurt_app_set = {
    .group = "apps.openyurt.io",
    .name = "YurtAppSet",
    .plural = "yurtappsets",
    .versions = COR_STRINGS("v1beta1", "v1alpha1"),
    .has_status = true,
    .follows_storage_version = true,
};

const struct cor_kind cor_kind_node_pool = {
    .group = "apps.openyurt.io",
    .name = "NodePool",
    .plural = "nodepools",
    .versions = COR_STRINGS("v1beta2", "v1beta1", "v1alpha1"),
    .is_cluster_scoped = true,
    .follows_storage_version = true,
};

bool cor_node_pool_is_unreachable(const json_t *node_pool)
{
    return cor_get_int(node_pool, 0, "status", "readyNodeNum") == 0 &&
           cor_get_int(node_pool, 0, "status", "unreadyNodeNum") > 0;
}

bool cor_yurt_is_v1beta1(const json_t *set)
{
    return cor_has(set, "spec", "workload");
}

int64_t cor_yurt_history_limit(const json_t *set)
{
    return cor_get_int(set, DEFAULT_HISTORY_LIMIT, "spec", "revisionHistoryLimit");
}

const json_t *cor_yurt_workload_template(const json_t *set)
{
    return cor_get(cor_get(set, "spec", "workload") ?: cor_get(set, "spec"), "workloadTemplate");
}

const char *cor_yurt_template_key(const struct cor_kind *kind)
{
    return cor_kind_equal(kind, &cor_kind_deployment) ? "deploymentTemplate"
                                                      : "statefulSetTemplate";
}

const struct cor_kind *cor_yurt_template_kind(const json_t *workload_template)
{
    bool is_deployment = cor_has(workload_template, cor_yurt_template_key(&cor_kind_deployment));
    bool is_stateful = cor_has(workload_template, cor_yurt_template_key(&cor_kind_stateful_set));
    if (is_deployment == is_stateful)
        return NULL;
    return is_deployment ? &cor_kind_deployment : &cor_kind_stateful_set;
}
