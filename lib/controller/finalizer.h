/* A controller's declared finalizer: see struct cor_finalizer. */
#ifndef COR_CONTROLLER_FINALIZER_H
#define COR_CONTROLLER_FINALIZER_H

#include "controller/plan.h"

/* `object` may be NULL. */
bool cor_has_finalizer(const json_t *object, const char *name);

/*
 * Plans in place of the reconciler, if the primary object lacks `finalizer` or is being deleted.
 * Returns whether it did. `finalizer` may be NULL.
 */
bool cor_finalizer_plan(const struct cor_finalizer *finalizer, struct cor_plan *plan);

#endif
