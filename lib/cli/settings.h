/* The flags and environment variables that controllers declare. */
#ifndef COR_CLI_SETTINGS_H
#define COR_CLI_SETTINGS_H

#include "cli/flags.h"

#include <coracle/controller.h>

/*
 * A command's `own` flags and, if --controllers is among them, those of all `controllers`. It ends
 * in NULL, and is released with free().
 */
const struct cor_flag **cor_all_flags_new(const struct cor_flag *const *own,
                                          const struct cor_controller *const *controllers);

/* The values that `controllers` will see, by name. */
json_t *cor_settings_new(const struct cor_controller *const *controllers,
                         const struct cor_args *args);

#endif
