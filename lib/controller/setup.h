/* Controllers with their settings applied, so that each declaration is complete and checked. */
#ifndef COR_CONTROLLER_SETUP_H
#define COR_CONTROLLER_SETUP_H

#include <coracle/controller.h>

/* Fails with COR_E_BUG, and names the controller and the member. */
bool cor_declaration_check(const struct cor_controller *controller, struct cor_error *err);

struct cor_controller_set;

/* `controllers` ends in NULL, and is borrowed. Fails if one of them refuses the settings. */
struct cor_controller_set *cor_controller_set_new(const struct cor_controller *const *controllers,
                                                  const json_t *settings, struct cor_error *err);
void cor_controller_set_free(struct cor_controller_set *set);
COR_DEFINE_CLEANUP(cor_controller_set)

/* Ends in NULL. */
const struct cor_controller *const *
cor_controller_set_controllers(const struct cor_controller_set *set);

#endif
