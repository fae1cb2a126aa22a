/* The commands that every program has. */
#include <coracle/program.h>

#include "cli/command.h"

int cor_main(const struct cor_program *program, int argc, char **argv)
{
    static const struct cor_command *const commands[] = {
        &cor_command_run,     &cor_command_plan,       &cor_command_render, &cor_command_rbac,
        &cor_command_version, &cor_command_completion, &cor_command_manual, NULL,
    };
    return cor_suite_main(&(struct cor_suite){program, .commands = commands}, argc, argv);
}
