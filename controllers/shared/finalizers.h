/* Adding and removing a finalizer. The watch must keep "metadata.finalizers". */
#ifndef CONTROLLERS_SHARED_FINALIZERS_H
#define CONTROLLERS_SHARED_FINALIZERS_H

#include <coracle/plan.h>

/* Adds it to an object that is being edited, unless it is there. */
void finalizer_add(json_t *object, const char *finalizer);

/* Returns whether that takes a write. */
bool finalizer_plan_addition(struct cor_plan *plan, const json_t *object, const char *finalizer);

void finalizer_plan_removal(struct cor_plan *plan, const json_t *object, const char *finalizer,
                            const char *why);

#endif
