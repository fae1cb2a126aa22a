#ifndef CONTROLLERS_REGISTRY_H
#define CONTROLLERS_REGISTRY_H

#include <coracle/controller.h>

/* Every built-in controller, then NULL. */
extern const struct cor_controller *const builtin_controllers[];

#endif
