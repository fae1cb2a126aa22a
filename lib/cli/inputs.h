/* Reading the objects in the files that -f names. */
#ifndef COR_CLI_INPUTS_H
#define COR_CLI_INPUTS_H

#include "cli/flags.h"
#include "object/validator.h"

#include <coracle/controller.h>

/* For all files together. A macro, so that help texts can spell it. */
#define COR_INPUTS_MAX_MIB 64

/* The members of the flag -f, for a command to put in a struct cor_flag of its own. */
#define COR_INPUTS_FLAG                                                                            \
    .name = "--filename", .letter = 'f', .value_name = "PATH",                                     \
    .help = "A file, a folder of .yaml, .yml and .json files, or - for stdin; repeatable"

struct cor_input_options {
    /*
     * Ends in NULL. Each is a file, "-" for standard input, or a folder, which stands for the
     * .yaml, .yml and .json files directly in it, by name, other than hidden ones and a
     * kustomization.
     */
    const char *const *paths;

    /* As kubectl's -n: an object may have this namespace or none. NULL allows any. */
    const char *ns;
    bool allows_other_namespaces; /* `ns` is then only the default */

    /* Objects of the kinds that these declare get their spelling, version and scope checked. */
    const struct cor_controller *const *controllers;
    const struct cor_watch *const *watches; /* or NULL */

    size_t name_seed;      /* see cor_generate_names() */
    bool keeps_every_copy; /* of an object that is given more than once */

    /*
     * Optional. It is told of each file. A bad object is then reported to it and left out, and does
     * not make the whole call fail.
     */
    struct cor_validator *validator;
};

/*
 * An array of the objects, in the order read. A namespaced one that names no namespace gets `ns`,
 * or "default". One with only a `generateName` gets a name. Of an object that is given more than
 * once, cor_last_copies_new() keeps the last copy. An error names the file.
 */
json_t *cor_inputs_new(const struct cor_input_options *options, struct cor_error *err);

#endif
