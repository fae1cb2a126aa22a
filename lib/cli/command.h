/* A program made of subcommands. Results go to stdout; logs and errors go to stderr. */
#ifndef COR_CLI_COMMAND_H
#define COR_CLI_COMMAND_H

#include "cli/flags.h"

#include <coracle/program.h>

#include <stdarg.h>
#include <stdio.h>

enum cor_exit {
    COR_EXIT_OK = 0,
    COR_EXIT_FAILED = 1,
    COR_EXIT_USAGE = 2,
};

/* Whether `stream` is a terminal that understands escape sequences. */
bool cor_is_terminal(FILE *stream);

/* Whether stdout is such a terminal, and $NO_COLOR is not set. */
bool cor_wants_colour(void);

/*
 * Adds formatted text with its control characters escaped. Names and messages come from a cluster
 * or a file, and could otherwise hold escape sequences for the user's terminal.
 */
void cor_buf_vprintf_printable(struct cor_buf *out, const char *format, va_list args)
    COR_PRINTF(2, 0);

/* Prints one line on stderr, escaped in that way. */
void cor_remark(const char *format, ...) COR_PRINTF(1, 2);

/* Prints "error: <message>" in the same way. Returns COR_EXIT_FAILED. */
enum cor_exit cor_complain(const char *message);

/* Adds to the summary of a plan. `results` holds struct cor_key_result. */
typedef void cor_summary_fn(json_t *summary, const struct cor_vec *results);

/* Edits a copy of an object, to keep out of a plan's diff what no reader needs. */
typedef void cor_abridge_fn(json_t *object);

/*
 * A program's command-line interface. cor_main() makes one with the library's commands, and
 * Coracle's own program makes one with more. The two functions are for `plan`.
 */
struct cor_cli {
    const struct cor_program *program;
    const struct cor_command *const *commands; /* ends in NULL */
    cor_summary_fn *summarize;                 /* or NULL */
    cor_abridge_fn *abridge;                   /* or NULL */
};

/* A command line that has been checked. */
struct cor_invocation {
    const struct cor_cli *cli;
    const struct cor_program *program;
    const struct cor_command *command;
    const struct cor_args *args;
    const struct cor_controller *const *controllers; /* those that --controllers selects */
    const json_t *settings;                          /* their flags and variables, by name */
};

struct cor_example {
    const char *purpose;
    const char *arguments; /* what follows the command's name; see cor_with_own_name_new() */
};

struct cor_command {
    const char *name;
    const char *operands;               /* as help shows them; NULL if it takes none */
    const char *const *first_operands;  /* for completion; or NULL */
    const char *const *second_operands; /* likewise */
    const char *summary;
    const char *details;                 /* a paragraph, with its line breaks; or NULL */
    const struct cor_flag *const *flags; /* see COR_FLAGS(); or NULL */
    const struct cor_example *examples;  /* see COR_EXAMPLES() */
    enum cor_exit (*perform)(const struct cor_invocation *invocation);
    bool waives_required_flags; /* a controller's required flag may be missing */
};

#define COR_EXAMPLES(...) ((const struct cor_example[]){__VA_ARGS__, {0}})

extern const struct cor_command cor_command_completion;
extern const struct cor_command cor_command_manifests;
extern const struct cor_command cor_command_manual;
extern const struct cor_command cor_command_plan;
extern const struct cor_command cor_command_rbac;
extern const struct cor_command cor_command_render;
extern const struct cor_command cor_command_run;
extern const struct cor_command cor_command_version;

/* What `--help` and `COMMAND --help` print. The second returns COR_EXIT_OK. */
void cor_print_overview(FILE *out, const struct cor_cli *cli);
enum cor_exit cor_print_help(const struct cor_program *program, const struct cor_command *command);

/* Prints a mistake in the command line, and where to find help. Returns COR_EXIT_USAGE. */
enum cor_exit cor_usage_error(const struct cor_invocation *invocation, const struct cor_error *err);

/* Does what the command line says, and returns the exit status. */
int cor_cli_main(const struct cor_cli *cli, int argc, char **argv);

/*
 * Checks the declarations of the program and its controllers, and that no two flags clash. Fails
 * with COR_E_BUG, naming the member at fault.
 */
bool cor_cli_check(const struct cor_cli *cli, struct cor_error *err);

/*
 * The hidden command that completion scripts run. The scripts know no flags themselves, so they
 * never go stale.
 */
#define COR_COMPLETE "__complete"

/*
 * Prints what the last of `words`, which follow the program's name, could become: a line for each,
 * with a tab before its description. If there is none, shells offer files.
 */
void cor_complete(const struct cor_cli *cli, size_t count, char **words);

#endif
