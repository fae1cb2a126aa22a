/* A program made of subcommands. Results go to stdout; logs and errors go to stderr. */
#ifndef COR_CMD_COMMAND_H
#define COR_CMD_COMMAND_H

#include "flags.h"
#include "usage.h"

#include <coracle/controller.h>

struct cor_subject;

struct cor_program {
    const char *name;
    const char *version;
    const char *summary;
    const struct cor_command *const *commands;       /* ends in NULL */
    const struct cor_controller *const *controllers; /* likewise */
    const struct cor_subject *const *subjects;       /* likewise */
};

/* A command line that has been checked. */
struct cor_invocation {
    const struct cor_program *program;
    const struct cor_command *command;
    const struct cor_args *args;
    const struct cor_controller *const *controllers; /* those that --controllers selects */
    const json_t *settings;                          /* theirs, by name */
};

struct cor_example {
    const char *purpose;
    const char *arguments; /* what follows the command's name */
};

struct cor_command {
    const char *name;
    const char *operands; /* as help shows them; NULL if it takes none */
    const char *summary;
    const char *details;                 /* a paragraph, with its line breaks; or NULL */
    const struct cor_flag *const *flags; /* see COR_FLAGS() */
    const struct cor_example *examples;  /* see COR_EXAMPLES() */
    enum cor_exit (*perform)(const struct cor_invocation *invocation);
};

#define COR_EXAMPLES(...) ((const struct cor_example[]){__VA_ARGS__, {0}})

extern const struct cor_command cor_command_describe;
extern const struct cor_command cor_command_get;
extern const struct cor_command cor_command_plan;
extern const struct cor_command cor_command_rbac;
extern const struct cor_command cor_command_render;
extern const struct cor_command cor_command_run;
extern const struct cor_command cor_command_version;

/* Prints a mistake in the command line, and where to find help. Returns COR_EXIT_USAGE. */
enum cor_exit cor_usage_error(const struct cor_invocation *invocation, const struct cor_error *err);

/* Does what the command line says, and returns the exit status. */
int cor_program_main(const struct cor_program *program, int argc, char **argv);

#endif
