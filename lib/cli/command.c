#include "cli/command.h"

#include "base/self.h"
#include "cli/controller_flags.h"

#include "controller/setup.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_overview(FILE *out, const struct cor_suite *suite)
{
    const struct cor_program *program = suite->program;
    fprintf(out, "%s\n\nUsage: %s COMMAND [FLAGS]\n\nCommands:\n", program->summary, program->name);
    for (const struct cor_command *const *command = suite->commands; *command; command++)
        fprintf(out, "  %-12s%s\n", (*command)->name, (*command)->summary);

    fputs("\nControllers:\n", out);
    for (const struct cor_controller *const *each = program->controllers; *each; each++)
        fprintf(out, "  %s\n", (*each)->name);
    fprintf(out, "\nSee '%s COMMAND --help' for flags and examples.\n", program->name);
}

void cor_command_add_help(struct cor_buf *out, const struct cor_program *program,
                          const struct cor_command *command)
{
    cor_buf_printf(out, "%s\n\n", command->summary);
    if (command->details)
        cor_buf_printf(out, "%s\n\n", command->details);
    cor_buf_printf(out, "Usage: %s %s %s%s[FLAGS]\n\nFlags:\n", program->name, command->name,
                   command->operands ?: "", command->operands ? " " : "");

    cor_auto_free const struct cor_flag **flags =
        cor_all_flags_new(command->flags, program->controllers);
    cor_flags_describe(out, flags);

    cor_buf_add_str(out, "\nExamples:");
    for (const struct cor_example *example = command->examples; example->purpose; example++) {
        cor_auto_free char *arguments = cor_with_own_name_new(example->arguments);
        cor_buf_printf(out, "\n  # %s\n  %s %s%s%s\n", example->purpose, program->name,
                       command->name, *arguments ? " " : "", arguments);
    }
}

static enum cor_exit print_help(const struct cor_program *program,
                                const struct cor_command *command)
{
    cor_auto_buf help = {0};
    cor_command_add_help(&help, program, command);
    fputs(help.data, stdout);
    return COR_EXIT_OK;
}

/* `command` is NULL if the mistake is in its name. */
static enum cor_exit usage_error(const struct cor_program *program,
                                 const struct cor_command *command, const struct cor_error *err)
{
    cor_complain(err->message);
    fprintf(stderr, "See '%s %s%s--help'.\n", program->name, command ? command->name : "",
            command ? " " : "");
    return COR_EXIT_USAGE;
}

enum cor_exit cor_usage_error(const struct cor_invocation *invocation, const struct cor_error *err)
{
    return usage_error(invocation->program, invocation->command, err);
}

static bool check_operands(const struct cor_command *command, const struct cor_args *args,
                           struct cor_error *err)
{
    const struct cor_vec *operands = cor_args_operands(args);
    return command->operands || !operands->len ||
           cor_fail(err, COR_E_INVALID, "unexpected argument '%s'",
                    (const char *)operands->items[0]);
}

static const struct cor_command *find_command(const struct cor_suite *suite, const char *name,
                                              struct cor_error *err)
{
    cor_auto_vec known = {0};
    for (const struct cor_command *const *command = suite->commands; *command; command++) {
        if (cor_str_equal((*command)->name, name))
            return *command;
        cor_vec_push(&known, (*command)->name);
    }
    cor_fail_unknown(err, "command", name, &known);
    return NULL;
}

static enum cor_exit invoke(const struct cor_suite *suite, const struct cor_command *command,
                            int argc, char **argv)
{
    const struct cor_program *program = suite->program;
    struct cor_error err;
    cor_auto_free const struct cor_flag **flags =
        cor_all_flags_new(command->flags, program->controllers);
    cor_auto(cor_args) args = cor_args_new(flags, argc, argv, &err);
    if (!args || !check_operands(command, args, &err))
        return usage_error(program, command, &err);
    if (cor_args_value(args, &cor_flag_help))
        return print_help(program, command);

    cor_auto_free const struct cor_controller **controllers =
        cor_selection_new(program->controllers, cor_args_value(args, &cor_flag_controllers), &err);
    if (!controllers || !cor_selection_check(program->controllers, controllers, args, &err))
        return usage_error(program, command, &err);
    json_auto_t *settings = cor_settings_new(controllers, args);
    cor_auto(cor_controller_set) controller_set =
        cor_controller_set_new(controllers, settings, &err);
    if (!controller_set)
        return usage_error(program, command, &err);
    return command->perform(&(struct cor_invocation){
        suite, program, command, args, cor_controller_set_controllers(controller_set), settings});
}

static enum cor_exit dispatch(const struct cor_suite *suite, int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : NULL;
    if (cor_str_equal(word, COR_COMPLETE)) {
        cor_complete(suite, (size_t)argc - 2, argv + 2);
        return COR_EXIT_OK;
    }

    bool wants_help =
        cor_str_equal(word, "help") || cor_str_equal(word, "--help") || cor_str_equal(word, "-h");
    if (!word || (wants_help && argc == 2)) {
        print_overview(word ? stdout : stderr, suite);
        return word ? COR_EXIT_OK : COR_EXIT_USAGE;
    }

    struct cor_error err;
    const struct cor_command *command = find_command(suite, wants_help ? argv[2] : word, &err);
    if (!command)
        return usage_error(suite->program, NULL, &err);
    return wants_help ? print_help(suite->program, command)
                      : invoke(suite, command, argc - 1, argv + 1);
}

int cor_suite_main(const struct cor_suite *suite, int argc, char **argv)
{
    struct cor_error err;
    if (!cor_suite_check(suite, &err))
        return (int)cor_complain(err.message);

    cor_self_set(suite->program->name, suite->program->version);
    enum cor_exit status = dispatch(suite, argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return (int)status;

    cor_auto_free char *message = cor_format("cannot write the output: %s", strerror(errno));
    cor_complain(message);
    return (int)(status == COR_EXIT_OK ? COR_EXIT_FAILED : status);
}
