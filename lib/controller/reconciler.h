/* Which of a controller's functions plans for a key. */
#ifndef COR_CONTROLLER_RECONCILER_H
#define COR_CONTROLLER_RECONCILER_H

#include "controller/plan.h"

/*
 * The primary object at `key`. NULL if it is gone, or is one of the controller's own children: a
 * controller whose children are of its primary kind would otherwise make children of those too.
 */
const json_t *cor_primary_get(const struct cor_view *view, const struct cor_source *source,
                              struct cor_key key);

/* As `reconcile` in struct cor_controller, on the plan's view. */
bool cor_call_reconciler(const struct cor_controller *controller, struct cor_key key,
                         struct cor_plan *plan, struct cor_error *err);

#endif
