#ifndef COR_CONTROLLERS_REGISTRY_H
#define COR_CONTROLLERS_REGISTRY_H

#include <coracle/controller.h>

/* Every built-in controller, then NULL. */
extern const struct cor_controller *const cor_controllers[];

#endif
