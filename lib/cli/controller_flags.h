/* The --controllers flag, and the flags and environment variables that controllers declare. */
#ifndef COR_CLI_CONTROLLER_FLAGS_H
#define COR_CLI_CONTROLLER_FLAGS_H

#include "cli/flags.h"

#include <coracle/controller.h>

extern const struct cor_flag cor_flag_controllers;

/*
 * Those of `all` that the comma-separated `list` selects, in their order and ending in NULL, to be
 * released with free(). "*" stands for all of them, and "-name" leaves one out wherever it stands;
 * a list of nothing but those starts from all. An unknown name or an empty selection is an error.
 */
const struct cor_controller **cor_selection_new(const struct cor_controller *const *all,
                                                const char *list, struct cor_error *err);

/* Fails if `args` turn on a webhook or a poll of a controller that the selection leaves out. */
bool cor_selection_check(const struct cor_controller *const *all,
                         const struct cor_controller *const *selection, const struct cor_args *args,
                         struct cor_error *err);

/*
 * A command's `own` flags and, if --controllers is among them, those of all `controllers`. It ends
 * in NULL, and is released with free(). An own flag that is newer than release 0.1 is left out if
 * a controller has one with its name or its letter.
 */
const struct cor_flag **cor_all_flags_new(const struct cor_flag *const *own,
                                          const struct cor_controller *const *controllers);

/* The values that `controllers` will see, by name. */
json_t *cor_settings_new(const struct cor_controller *const *controllers,
                         const struct cor_args *args);

#endif
