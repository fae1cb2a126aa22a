/* Which workloads and revisions a set takes on, and which it lets go. */
#ifndef YAS_OWNERSHIP_H
#define YAS_OWNERSHIP_H

#include "yurtappset/set.h"

#include <coracle/controller.h>

/* With these a set and an orphan find each other without a look at the whole namespace. */
extern const struct cor_index yas_orphans;
extern const struct cor_index yas_orphans_by_label_value;
extern const struct cor_index yas_sets_by_label_value;
extern const struct cor_index yas_sets_with_expressions;

/* These return whether they planned anything. */
bool yas_plan_releases(const struct cor_view *view, const struct yas_set *set,
                       struct cor_plan *plan);
bool yas_plan_adoptions(const struct cor_view *view, const struct yas_set *set,
                        struct cor_plan *plan);

/* Wakes the sets that could adopt a workload or a revision. */
cor_map_fn yas_wake_adopters;

#endif
