/* Controllers with their settings applied, so that each declaration is complete. */
#ifndef COR_RUNTIME_LINEUP_H
#define COR_RUNTIME_LINEUP_H

#include <coracle/controller.h>

struct cor_lineup;

/* `controllers` ends in NULL, and is borrowed. Fails if one of them refuses the settings. */
struct cor_lineup *cor_lineup_new(const struct cor_controller *const *controllers,
                                  const json_t *settings, struct cor_error *err);
void cor_lineup_free(struct cor_lineup *lineup);
COR_DEFINE_CLEANUP(cor_lineup)

/* Ends in NULL. */
const struct cor_controller *const *cor_lineup_controllers(const struct cor_lineup *lineup);

#endif
