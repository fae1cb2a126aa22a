/*
 * The name of a new workload: "<set>-<pool>-" and five digits of a hash of the set, the pool and
 * the kind. A workload that comes back so finds its claims and its autoscaler again. The hash keeps
 * the pool "c" of set "a-b" apart from the pool "b-c" of set "a", and names that were cut apart.
 *
 * Existing workloads are found by owner and label, and keep whatever name they have.
 */
#ifndef CONTROLLERS_YURTAPPSET_NAMES_H
#define CONTROLLERS_YURTAPPSET_NAMES_H

#include "yurtappset/set.h"

/*
 * Names the rendered `workload` of `pool`. If something has that name for good, such as a workload
 * that the set has released, it gets the next free name of a fixed series. Returns false if the
 * name's holder is about to go, so that the pool should wait.
 */
bool yas_name_workload(const struct cor_view *view, const struct yas_set *set, const char *pool,
                       json_t *workload);

#endif
