/* The mistakes in a controller's declaration that can be found without running it. */
#ifndef COR_CONTROLLER_DECLARATION_H
#define COR_CONTROLLER_DECLARATION_H

#include <coracle/controller.h>

/* Fails with COR_E_BUG, and names the controller and the member. */
bool cor_declaration_check(const struct cor_controller *controller, struct cor_error *err);

#endif
