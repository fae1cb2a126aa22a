/* The objects that -f names. */
#ifndef COR_CMD_INPUTS_H
#define COR_CMD_INPUTS_H

#include <coracle/controller.h>

/* For all files together. A macro, so that help texts can spell it. */
#define COR_INPUTS_MAX_MIB 64

struct cor_input_options {
    /*
     * Ends in NULL. Each is a file, "-" for standard input, or a folder, which stands for the
     * .yaml, .yml and .json files directly in it, by name, other than hidden ones and a
     * kustomization.
     */
    const char *const *paths;

    /* As kubectl's -n: an object may have this namespace or none. NULL allows any. */
    const char *ns;

    /* Objects of the kinds that these declare get their scope and version checked. */
    const struct cor_controller *const *controllers;
};

/*
 * An array of the objects, in the order read. A namespaced one that names no namespace gets `ns`,
 * or "default". One without a name, and two with one identity, are errors that name their files.
 */
json_t *cor_inputs_new(const struct cor_input_options *options, struct cor_error *err);

#endif
