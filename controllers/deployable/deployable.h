/* The controller that turns a hybrid Deployable, an "hdpl", into hub objects and wrappers. */
#ifndef CONTROLLERS_DEPLOYABLE_DEPLOYABLE_H
#define CONTROLLERS_DEPLOYABLE_DEPLOYABLE_H

#include <coracle/controller.h>

extern const struct cor_controller deployable_controller;

#endif
