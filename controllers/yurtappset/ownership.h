/* Which workloads and revisions a set takes on, and which it lets go. */
#ifndef CONTROLLERS_YURTAPPSET_OWNERSHIP_H
#define CONTROLLERS_YURTAPPSET_OWNERSHIP_H

#include "yurtappset/set.h"

#include <coracle/controller.h>

/* With these a set finds its orphans without a look at the whole namespace. */
extern const struct cor_index yas_orphans;
extern const struct cor_index yas_orphans_by_label_value;

/* These return whether they planned anything. */
bool yas_plan_releases(const struct cor_view *view, const struct yas_set *set,
                       struct cor_plan *plan);
bool yas_plan_adoptions(const struct cor_view *view, const struct yas_set *set,
                        struct cor_plan *plan);

/* Wakes the sets that could adopt a workload or a revision: see meta_may_select_new(). */
cor_map_fn yas_wake_adopters;

#endif
