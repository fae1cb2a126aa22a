/* The parts of the `plan` command, for a program that adds flags of its own to it. */
#ifndef COR_CLI_PLAN_PLAN_H
#define COR_CLI_PLAN_PLAN_H

#include "cli/command.h"
#include "cli/controller_flags.h"
#include "cli/options.h"
#include "object/validator.h"

extern const struct cor_flag cor_plan_flag_filename;
extern const struct cor_flag cor_plan_flag_output;
extern const struct cor_flag cor_plan_flag_all_namespaces;

#define COR_PLAN_FLAGS                                                                             \
    &cor_plan_flag_filename, &cor_plan_flag_output, &cor_flag_kubeconfig, &cor_flag_context,       \
        &cor_flag_controllers, &cor_flag_namespaces, &cor_plan_flag_all_namespaces,                \
        &cor_flag_shard

#define COR_PLAN_SUMMARY "Show what 'run' would write to a cluster, and write nothing"

#define COR_PLAN_DETAILS                                                                           \
    "Follows the controllers until they settle, and ends with a summary. It needs only\n"          \
    "permission to list. Secret data is masked. The exit status is 0 for nothing to write,\n"      \
    "1 for changes, and 2 for an error or if it could not see all it needed. Give it the\n"        \
    "flags and environment variables that 'run' will have."

extern const struct cor_example cor_plan_examples[];

/* `validator` may be NULL. */
enum cor_exit cor_perform_plan(const struct cor_invocation *invocation,
                               struct cor_validator *validator);

#endif
