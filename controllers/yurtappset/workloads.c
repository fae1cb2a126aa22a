/* The workloads that a set controls, as summaries that are sorted into its pools. */
#include "yurtappset/internal.h"

#include <stdlib.h>
#include <string.h>

const char *yas_pool_of(const json_t *workload)
{
    return meta_nonempty(cor_label(workload, YURT_POOL_LABEL));
}

/* What a summary is made from, besides what every object has. */
static const char *const *const summarized_fields = COR_STRINGS(
    ANNOTATION_FIELD(YAS_TEMPLATE_HASH), ANNOTATION_FIELD(YAS_SPEC_HASH),
    ANNOTATION_FIELD(YURT_PATCH_ANNOTATION), ANNOTATION_FIELD(YURT_NODE_POOL_ANNOTATION));

struct collector {
    const json_t *set;
    const struct cor_selector *selector;
    const struct cor_kind *kind;
    struct yas_workload_list *list;
    size_t capacity;
};

static struct yas_workload summary_of(const struct collector *collector, const json_t *object)
{
    const struct yas_shape *shape = yas_shape_of(collector->set);
    return (struct yas_workload){
        .kind = collector->kind,
        .ns = cor_namespace(collector->set),
        .name = cor_str_copy(cor_name(object)),
        .pool = cor_str_copy(yas_pool_of(object)),
        .revision = cor_str_copy(cor_label(object, YURT_REVISION_LABEL)),
        .created = cor_str_copy(cor_get_str_or(object, "", "metadata", "creationTimestamp")),
        .is_deleting = cor_is_deleting(object),
        .is_selected = cor_selector_matches(collector->selector, cor_labels(object)),
        .is_inherited = shape->inherits && shape->inherits(object),
        .has_hashes = yas_has_hashes(object),
    };
}

static void collect(void *arg, const json_t *object)
{
    struct collector *collector = arg;
    struct yas_workload_list *list = collector->list;
    if (list->len == collector->capacity) {
        collector->capacity *= 2;
        list->items = cor_resize(list->items, collector->capacity, sizeof *list->items);
    }
    list->items[list->len++] = summary_of(collector, object);
}

static int compare_pool_then_age(const void *left, const void *right)
{
    const struct yas_workload *a = left;
    const struct yas_workload *b = right;
    return strcmp(a->pool, b->pool)
               ?: strcmp(a->created, b->created)
               ?: strcmp(a->name, b->name) ?: strcmp(a->kind->name, b->kind->name);
}

static void sort_into_pools(struct yas_workloads *workloads)
{
    struct yas_workload_list *by_pool = &workloads->by_pool;
    by_pool->items = cor_resize(NULL, workloads->all.len + 1, sizeof *by_pool->items);
    yas_each_workload (workload, workloads->all) {
        if (workload->pool)
            by_pool->items[by_pool->len++] = *workload;
    }
    qsort(by_pool->items, by_pool->len, sizeof *by_pool->items, compare_pool_then_age);
}

/* Each pool's workloads come oldest first, so the first of a kind that can be active is. */
static void mark_active(struct yas_workloads *workloads)
{
    for (size_t i = 0; i < workloads->by_pool.len; i++) {
        struct yas_workload *workload = &workloads->by_pool.items[i];
        struct yas_workload_list in_pool = yas_workloads_in(workloads, workload->pool);
        workload->is_active =
            !workload->is_deleting && !yas_active_workload(in_pool, workload->kind);
    }
}

struct yas_workloads *yas_workloads_new(const struct cor_view *view, const json_t *object,
                                        const struct cor_selector *selector)
{
    struct yas_workloads *workloads = cor_alloc(sizeof *workloads);
    struct collector collector = {object, selector, .list = &workloads->all, .capacity = 4};
    workloads->all.items = cor_resize(NULL, collector.capacity, sizeof *workloads->all.items);

    const struct cor_kind *const kinds[] = {&kind_deployment, &kind_stateful_set};
    for (size_t i = 0; i < COR_COUNT(kinds); i++) {
        collector.kind = kinds[i];
        cor_view_visit_owned(view, kinds[i], object, summarized_fields, collect, &collector);
    }
    sort_into_pools(workloads);
    mark_active(workloads);
    return workloads;
}

void yas_workloads_free(struct yas_workloads *workloads)
{
    if (!workloads)
        return;
    yas_each_workload (workload, workloads->all) {
        free(workload->name);
        free(workload->pool);
        free(workload->revision);
        free(workload->created);
    }
    free(workloads->all.items);
    free(workloads->by_pool.items);
    free(workloads);
}

const json_t *yas_object_of(const struct cor_view *view, const struct yas_workload *workload)
{
    if (!workload)
        return NULL;
    return cor_view_get(view, workload->kind, (struct cor_key){workload->ns, workload->name});
}

/* A binary search, since a reconcile asks this for each of what may be thousands of pools. */
struct yas_workload_list yas_workloads_in(const struct yas_workloads *workloads, const char *pool)
{
    struct yas_workload_list by_pool = workloads->by_pool;
    size_t start = 0;
    for (size_t limit = by_pool.len; start < limit;) {
        size_t middle = start + (limit - start) / 2;
        if (strcmp(by_pool.items[middle].pool, pool) < 0)
            start = middle + 1;
        else
            limit = middle;
    }
    size_t end = start;
    while (end < by_pool.len && cor_str_equal(by_pool.items[end].pool, pool))
        end++;
    return (struct yas_workload_list){by_pool.items + start, end - start};
}

bool yas_is_active(const struct yas_workload *workload, const struct cor_kind *kind)
{
    return workload->is_active && workload->kind == kind;
}

const struct yas_workload *yas_active_workload(struct yas_workload_list in_pool,
                                               const struct cor_kind *kind)
{
    yas_each_workload (workload, in_pool) {
        if (yas_is_active(workload, kind))
            return workload;
    }
    return NULL;
}

const struct yas_workload *yas_running_workload(struct yas_workload_list in_pool,
                                                const struct cor_kind *kind)
{
    const struct cor_kind *other = kind == &kind_deployment ? &kind_stateful_set : &kind_deployment;
    return yas_active_workload(in_pool, kind) ?: yas_active_workload(in_pool, other);
}
