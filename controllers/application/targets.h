/* The clusters that an Application is sent to. */
#ifndef CONTROLLERS_APPLICATION_TARGETS_H
#define CONTROLLERS_APPLICATION_TARGETS_H

#include <coracle/plan.h>

/*
 * Their namespaces, as the keys of a mapping; none unless `app`, which may be NULL, is discovering.
 * A target that is no cluster is a failure in the plan. So is a malformed one, which gives NULL.
 */
json_t *appl_targets_new(const struct cor_view *view, const json_t *app, struct cor_plan *plan);

#endif
