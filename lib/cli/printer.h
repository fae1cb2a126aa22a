/* Printing objects in a form that kubectl takes. */
#ifndef COR_CLI_PRINTER_H
#define COR_CLI_PRINTER_H

#include "cli/flags.h"

#include <coracle/json.h>

extern const struct cor_flag cor_flag_manifest_output;

/*
 * Prints `objects` as that flag says. Each is shown as `shown_new` makes it, one at a time, so that
 * the output is never held whole.
 */
void cor_manifests_print(const struct cor_args *args, const json_t *objects,
                         json_t *(*shown_new)(const json_t *object));

/* The same, in the `format` "yaml" or "json". */
void cor_manifests_print_as(const char *format, const json_t *objects,
                            json_t *(*shown_new)(const json_t *object));

#endif
