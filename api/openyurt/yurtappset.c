#include "openyurt/yurtappset.h"

#include "builtin/kinds.h"

enum {
    DEFAULT_HISTORY_LIMIT = 10
};

const struct cor_kind kind_yurt_app_set = {
    .group = "apps.openyurt.io",
    .name = "YurtAppSet",
    .plural = "yurtappsets",
    .versions = COR_STRINGS("v1beta1", "v1alpha1"),
    .has_status = true,
    .follows_storage_version = true,
};

const struct cor_kind kind_node_pool = {
    .group = "apps.openyurt.io",
    .name = "NodePool",
    .plural = "nodepools",
    .versions = COR_STRINGS("v1beta2", "v1beta1", "v1alpha1"),
    .is_cluster_scoped = true,
    .follows_storage_version = true,
};

bool node_pool_is_unreachable(const json_t *node_pool)
{
    return cor_get_int(node_pool, 0, "status", "readyNodeNum") == 0 &&
           cor_get_int(node_pool, 0, "status", "unreadyNodeNum") > 0;
}

bool yurt_is_v1beta1(const json_t *set)
{
    return cor_has(set, "spec", "workload");
}

int64_t yurt_history_limit(const json_t *set)
{
    return cor_get_int(set, DEFAULT_HISTORY_LIMIT, "spec", "revisionHistoryLimit");
}

const json_t *yurt_workload_template(const json_t *set)
{
    return cor_get(cor_get(set, "spec", "workload") ?: cor_get(set, "spec"), "workloadTemplate");
}

const char *yurt_template_key(const struct cor_kind *kind)
{
    return cor_kind_equal(kind, &kind_deployment) ? "deploymentTemplate" : "statefulSetTemplate";
}

const struct cor_kind *yurt_template_kind(const json_t *workload_template)
{
    bool is_deployment = cor_has(workload_template, yurt_template_key(&kind_deployment));
    bool is_stateful = cor_has(workload_template, yurt_template_key(&kind_stateful_set));
    if (is_deployment == is_stateful)
        return NULL;
    return is_deployment ? &kind_deployment : &kind_stateful_set;
}
