#include "yurtappset/inventory.h"

#include "builtin/kinds.h"
#include "meta/values.h"
#include "openyurt/yurtappset.h"

#include <string.h>

const char *yas_pool_of(const json_t *workload)
{
    return meta_nonempty(cor_label(workload, YURT_POOL_LABEL));
}

static int compare_pool_then_age(const json_t *a, const json_t *b)
{
    return strcmp(yas_pool_of(a) ?: "", yas_pool_of(b) ?: "") ?: cor_compare_age(a, b);
}

json_t *yas_workloads_new(const struct cor_view *view, const json_t *set)
{
    json_t *workloads = cor_array_new();
    meta_list_add_all(workloads, cor_view_owned(view, &kind_deployment, set));
    meta_list_add_all(workloads, cor_view_owned(view, &kind_stateful_set, set));
    cor_list_sort(workloads, compare_pool_then_age);
    return workloads;
}

json_t *yas_workloads_by_pool_new(const struct cor_view *view, const json_t *set)
{
    json_auto_t *workloads = yas_workloads_new(view, set);
    json_t *by_pool = cor_object_new();
    cor_each (workload, workloads) {
        if (yas_pool_of(workload))
            cor_list_add(cor_edit_array(by_pool, yas_pool_of(workload)), workload);
    }
    return by_pool;
}

const json_t *yas_serving(const json_t *workloads, const struct cor_kind *kind)
{
    cor_each (workload, workloads) {
        if (cor_is_kind(workload, kind) && !cor_is_deleting(workload))
            return workload;
    }
    return NULL;
}

json_t *yas_serving_new(const struct cor_view *view, const json_t *set, const struct cor_kind *kind)
{
    json_auto_t *by_pool = yas_workloads_by_pool_new(view, set);
    json_t *serving = cor_array_new();
    cor_each_member (pool, workloads, by_pool) {
        if (kind && yas_serving(workloads, kind))
            cor_list_add(serving, yas_serving(workloads, kind));
    }
    return serving;
}
