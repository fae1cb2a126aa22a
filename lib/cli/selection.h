/* The --controllers flag. */
#ifndef COR_CLI_SELECTION_H
#define COR_CLI_SELECTION_H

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

#endif
