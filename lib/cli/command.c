#include "cli/command.h"

#include "base/self.h"
#include "base/text.h"
#include "cli/controller_flags.h"
#include "cli/spelling.h"

#include "controller/setup.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool cor_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) && !cor_str_equal(cor_env("TERM"), "dumb");
}

bool cor_wants_colour(void)
{
    return cor_is_terminal(stdout) && !cor_env("NO_COLOR");
}

void cor_buf_vprintf_printable(struct cor_buf *out, const char *format, va_list args)
{
    cor_auto_buf text = {0};
    cor_buf_vprintf(&text, format, args);
    cor_buf_add_printable(out, cor_buf_str(&text));
}

void cor_remark(const char *format, ...)
{
    cor_auto_buf line = {0};
    va_list args;
    va_start(args, format);
    cor_buf_vprintf_printable(&line, format, args);
    va_end(args);
    fprintf(stderr, "%s\n", cor_buf_str(&line));
}

enum cor_exit cor_complain(const char *message)
{
    cor_remark("error: %s", message);
    return COR_EXIT_FAILED;
}

enum cor_exit cor_usage_error(const struct cor_invocation *invocation, const struct cor_error *err)
{
    const struct cor_command *command = invocation->command; /* NULL if its name is the mistake */
    cor_complain(err->message);
    fprintf(stderr, "See '%s %s%s--help'.\n", invocation->program->name,
            command ? command->name : "", command ? " " : "");
    return COR_EXIT_USAGE;
}

static bool check_operands(const struct cor_command *command, const struct cor_args *args,
                           struct cor_error *err)
{
    const struct cor_vec *operands = cor_args_operands(args);
    return command->operands || !operands->len ||
           cor_fail(err, COR_E_INVALID, "unexpected argument '%s'",
                    (const char *)operands->items[0]);
}

static bool check_settings(const struct cor_command *command,
                           const struct cor_controller *const *selected,
                           const struct cor_args *args, struct cor_error *err)
{
    for (; *selected && !command->waives_required_flags; selected++) {
        if (!cor_args_check_required(args, (*selected)->flags, err))
            return false;
    }
    return true;
}

static const struct cor_command *find_command(const struct cor_cli *cli, const char *name,
                                              struct cor_error *err)
{
    cor_auto_vec known = {0};
    for (const struct cor_command *const *command = cli->commands; *command; command++) {
        if (cor_str_equal((*command)->name, name))
            return *command;
        cor_vec_push(&known, (*command)->name);
    }
    cor_fail_unknown(err, "command", name, &known);
    return NULL;
}

/* Completes `invocation` from the command's arguments, and performs it. */
static enum cor_exit invoke(struct cor_invocation invocation, int argc, char **argv)
{
    const struct cor_command *command = invocation.command;
    const struct cor_controller *const *all = invocation.program->controllers;
    struct cor_error err;
    cor_auto_free const struct cor_flag **flags = cor_all_flags_new(command->flags, all);
    cor_auto(cor_args) args = cor_args_new(flags, argc, argv, &err);
    if (!args || !cor_args_check_required(args, command->flags, &err) ||
        !check_operands(command, args, &err))
        return cor_usage_error(&invocation, &err);
    if (cor_args_value(args, &cor_flag_help))
        return cor_print_help(invocation.program, command);

    cor_auto_free const struct cor_controller **selected =
        cor_selection_new(all, cor_args_value(args, &cor_flag_controllers), &err);
    if (!selected || !cor_selection_check(all, selected, args, &err) ||
        !check_settings(command, selected, args, &err))
        return cor_usage_error(&invocation, &err);

    json_auto_t *settings = cor_settings_new(selected, args);
    cor_auto(cor_controller_set) controller_set = cor_controller_set_new(selected, settings, &err);
    if (!controller_set)
        return cor_usage_error(&invocation, &err);

    invocation.args = args;
    invocation.controllers = cor_controller_set_controllers(controller_set);
    invocation.settings = settings;
    return command->perform(&invocation);
}

static enum cor_exit dispatch(const struct cor_cli *cli, int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : NULL;
    if (cor_str_equal(word, COR_COMPLETE)) {
        cor_complete(cli, (size_t)argc - 2, argv + 2);
        return COR_EXIT_OK;
    }

    bool wants_help =
        cor_str_equal(word, "help") || cor_str_equal(word, "--help") || cor_str_equal(word, "-h");
    if (!word || (wants_help && argc == 2)) {
        cor_print_overview(word ? stdout : stderr, cli);
        return word ? COR_EXIT_OK : COR_EXIT_USAGE;
    }

    struct cor_error err;
    struct cor_invocation invocation = {.cli = cli, .program = cli->program};
    invocation.command = find_command(cli, wants_help ? argv[2] : word, &err);
    if (!invocation.command)
        return cor_usage_error(&invocation, &err);
    return wants_help ? cor_print_help(cli->program, invocation.command)
                      : invoke(invocation, argc - 1, argv + 1);
}

/*
 * If we were started with one of descriptors 0 to 2 closed, the next file or socket would get its
 * number, and with it our output. open() takes the lowest free number, which is `fd`.
 */
static bool open_standard_descriptors(struct cor_error *err)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            return cor_fail(err, COR_E_IO, "cannot open '/dev/null': %s", strerror(errno));
    }
    return true;
}

int cor_cli_main(const struct cor_cli *cli, int argc, char **argv)
{
    struct cor_error err;
    if (!open_standard_descriptors(&err) || !cor_cli_check(cli, &err))
        return (int)cor_complain(err.message);

    cor_self_set(cli->program->name, cli->program->version);
    enum cor_exit status = dispatch(cli, argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return (int)status;

    cor_auto_free char *message = cor_format("cannot write the output: %s", strerror(errno));
    cor_complain(message);
    return (int)(status == COR_EXIT_OK ? COR_EXIT_FAILED : status);
}
