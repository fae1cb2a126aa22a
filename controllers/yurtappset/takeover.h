/*
 * Taking over the workloads that OpenYurt's controller left running, without restarting a pod.
 *
 * They have no stamps, and their specs cannot be compared with what we render. So one that OpenYurt
 * had brought up to date is believed to be, and gets the stamps of today's rendering and nothing
 * else. Any other had a rollout pending, and is updated like a workload with the wrong stamps.
 */
#ifndef CONTROLLERS_YURTAPPSET_TAKEOVER_H
#define CONTROLLERS_YURTAPPSET_TAKEOVER_H

#include "yurtappset/set.h"

/* Returns whether it planned anything. */
bool yas_plan_stamps(const struct cor_view *view, const struct yas_set *set, struct cor_plan *plan);

/*
 * Whether a pool's workload is still to be judged. Until then `observedGeneration`,
 * `currentRevision` and the update condition in the set's status are evidence, and must stay.
 */
bool yas_awaits_takeover(const struct cor_view *view, const json_t *object);

#endif
