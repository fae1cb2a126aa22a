/* Which of a controller's functions plans for a key. */
#ifndef COR_CONTROLLER_RECONCILER_H
#define COR_CONTROLLER_RECONCILER_H

#include "controller/plan.h"

/* As `reconcile` in struct cor_controller, on the plan's view. */
bool cor_call_reconciler(const struct cor_controller *controller, struct cor_key key,
                         struct cor_plan *plan, struct cor_error *err);

#endif
