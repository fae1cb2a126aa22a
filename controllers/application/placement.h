/* The annotation `coracle.dev/placement`, by which an Application places all its hdpls. */
#ifndef CONTROLLERS_APPLICATION_PLACEMENT_H
#define CONTROLLERS_APPLICATION_PLACEMENT_H

#include <coracle/plan.h>

/* Points each hdpl of `app` at the rule that it names, if it names one. */
void appl_plan_placement(const struct cor_view *view, const json_t *app, struct cor_plan *plan);

#endif
