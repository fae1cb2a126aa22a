/* The parts of the `render` command, for a program that adds flags of its own to it. */
#ifndef COR_CLI_RENDER_H
#define COR_CLI_RENDER_H

#include "cli/command.h"
#include "cli/controller_flags.h"
#include "cli/inputs.h"
#include "cli/printer.h"
#include "fake/sandbox.h"

extern const struct cor_flag cor_render_flag_filename;
extern const struct cor_flag cor_render_flag_namespace;
extern const struct cor_flag cor_render_flag_all;
extern const struct cor_flag cor_render_flag_then;
extern const struct cor_flag cor_render_flag_advance;

#define COR_RENDER_FLAGS                                                                           \
    &cor_render_flag_filename, &cor_render_flag_namespace, &cor_flag_manifest_output,              \
        &cor_render_flag_all, &cor_flag_controllers, &cor_render_flag_then,                        \
        &cor_render_flag_advance

#define COR_SPELL(text) #text
#define COR_SPELLED(macro) COR_SPELL(macro)

#define COR_RENDER_SUMMARY "Print what the controllers would create or change, without a cluster"

#define COR_RENDER_DETAILS                                                                         \
    "Runs the controllers on the files until nothing changes. The same input gives the\n"          \
    "same bytes, so UIDs, times and the random ends of names are made up. If an object\n"          \
    "is invalid, the rest is still printed and the exit status is 1. The files may\n"              \
    "hold " COR_SPELLED(COR_INPUTS_MAX_MIB) " MiB in all. With --then or --advance, each Event"    \
                                            " is printed on\n"                                     \
                                            "stderr with its simulated time."

#define COR_RENDER_EXAMPLES                                                                        \
    {"See the objects that a file leads to", "-f web.yaml"},                                       \
        {"Check a folder, as in CI", "-f deploy/ -n shop >/dev/null"},                             \
    {                                                                                              \
        "See the final state, with status", "-f - --all -o json <web.yaml"                         \
    }

/* Each is optional. */
struct cor_render_hooks {
    /* An object that it refuses is left out, as `kubectl apply` would leave it. */
    struct cor_validator *validator;

    /*
     * Does what the rest of a cluster would. It is called whenever the controllers have settled
     * after a change.
     */
    void (*stand_in)(const struct cor_args *args, struct cor_sandbox *sandbox);

    /*
     * Is called for each object at the end, and may print a line about it. It returns whether the
     * object makes the command fail. It is not called without `stand_in`, --then or --advance.
     */
    bool (*has_failed)(const json_t *object);
};

enum cor_exit cor_render(const struct cor_invocation *invocation, struct cor_render_hooks hooks);

/* Adds a line to the Events on stderr. `subject` is an object or a reference to one. */
void cor_render_note(struct cor_sandbox *sandbox, const json_t *subject, const char *reason,
                     const char *message);

#endif
