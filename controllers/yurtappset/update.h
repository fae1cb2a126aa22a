/* Bringing a live workload to its rendering, without undoing what others have added to it. */
#ifndef CONTROLLERS_YURTAPPSET_UPDATE_H
#define CONTROLLERS_YURTAPPSET_UPDATE_H

#include "yurtappset/set.h"

/*
 * Plans the update of `cached`, if it needs one. False if that takes the whole object and it has
 * not been read: see cor_view_whole().
 */
bool yas_plan_update(const struct cor_view *view, const struct yas_set *set, const json_t *cached,
                     const json_t *rendered, struct cor_plan *plan, struct cor_error *err);

#endif
