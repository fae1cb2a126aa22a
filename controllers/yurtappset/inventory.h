/* The workloads that a set controls. The lists share the view's objects. */
#ifndef CONTROLLERS_YURTAPPSET_INVENTORY_H
#define CONTROLLERS_YURTAPPSET_INVENTORY_H

#include <coracle/view.h>

/* The pool that a workload's label names, or NULL. */
const char *yas_pool_of(const json_t *workload);

/* All of them, of both kinds, by pool name and then oldest first. */
json_t *yas_workloads_new(const struct cor_view *view, const json_t *set);

/* The same as a mapping from pool name to list, without those that name no pool. */
json_t *yas_workloads_by_pool_new(const struct cor_view *view, const json_t *set);

/* The one in a pool's list that counts: the oldest of `kind` that is not terminating, or NULL. */
const json_t *yas_serving(const json_t *workloads, const struct cor_kind *kind);

/* That one of each pool, as a list in the order of their names. `kind` may be NULL, for none. */
json_t *yas_serving_new(const struct cor_view *view, const json_t *set,
                        const struct cor_kind *kind);

#endif
