/* The controller that turns a hybrid Deployable, an "hdpl", into hub objects and wrappers. */
#ifndef COR_CONTROLLERS_DEPLOYABLE_DEPLOYABLE_H
#define COR_CONTROLLERS_DEPLOYABLE_DEPLOYABLE_H

#include <coracle/controller.h>

extern const struct cor_controller cor_controller_deployable;

#endif
