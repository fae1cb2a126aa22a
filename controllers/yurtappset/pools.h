/* Gives each wanted pool one workload that is up to date, and every other pool none. */
#ifndef CONTROLLERS_YURTAPPSET_POOLS_H
#define CONTROLLERS_YURTAPPSET_POOLS_H

#include "yurtappset/set.h"

/* Plans one group per pool, in name order, so that a pool fails alone. */
void yas_plan_pools(const struct cor_view *view, const struct yas_set *set, const char *revision,
                    struct cor_plan *plan);

/* Whether a pool's second workload is left running, as the previous controller left it. */
bool yas_is_spared(const struct yas_set *set, const json_t *duplicate);

#endif
