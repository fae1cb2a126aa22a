/* --help, and the `manual` command, which prints the help of all commands as a page for man(1). */
#include "cli/command.h"

#include "base/self.h"
#include "cli/controller_flags.h"

#include <stdio.h>

void cor_print_overview(FILE *out, const struct cor_cli *cli)
{
    const struct cor_program *program = cli->program;
    fprintf(out, "%s\n\nUsage: %s COMMAND [FLAGS]\n\nCommands:\n", program->summary, program->name);
    for (const struct cor_command *const *command = cli->commands; *command; command++)
        fprintf(out, "  %-12s%s\n", (*command)->name, (*command)->summary);

    fputs("\nControllers:\n", out);
    for (const struct cor_controller *const *each = program->controllers; *each; each++)
        fprintf(out, "  %s\n", (*each)->name);
    fprintf(out, "\nSee '%s COMMAND --help' for flags and examples.\n", program->name);
}

static void add_help(struct cor_buf *out, const struct cor_program *program,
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

enum cor_exit cor_print_help(const struct cor_program *program, const struct cor_command *command)
{
    cor_auto_buf help = {0};
    add_help(&help, program, command);
    fputs(help.data, stdout);
    return COR_EXIT_OK;
}

/* Escapes `text`, so that roff finds no command in it and prints hyphens that can be pasted. */
static void print_text(const char *text)
{
    for (const char *c = text; *c; c++) {
        if (c == text || c[-1] == '\n')
            fputs("\\&", stdout);
        if (*c == '-' || *c == '\\')
            putchar('\\');
        putchar(*c == '\\' ? 'e' : *c);
    }
    putchar('\n');
}

static void print_commands(const struct cor_cli *cli)
{
    puts(".SH COMMANDS");
    for (const struct cor_command *const *command = cli->commands; *command; command++) {
        cor_auto_buf help = {0};
        add_help(&help, cli->program, *command);
        cor_buf_truncate(&help, help.len - 1);
        printf(".SS %s\n.nf\n", (*command)->name);
        print_text(help.data);
        puts(".fi");
    }
}

static void print_controllers(const struct cor_controller *const *controllers)
{
    puts(".SH CONTROLLERS");
    for (; *controllers; controllers++) {
        const struct cor_kind *kind = (*controllers)->primary->kind;
        cor_auto_buf text = {0};
        cor_buf_printf(&text, "Reconciles %s%s%s.", kind->plural, *kind->group ? "." : "",
                       kind->group);
        for (const char *const *name = (*controllers)->environment; name && *name; name++)
            cor_buf_printf(&text, "%s%s", name == (*controllers)->environment ? " Reads $" : ", $",
                           *name);
        printf(".TP\n.B %s\n", (*controllers)->name);
        print_text(text.data);
    }
}

static enum cor_exit manual(const struct cor_invocation *invocation)
{
    const struct cor_program *program = invocation->program;
    printf(".TH %s 1 \"\" \"%s %s\"\n.SH NAME\n%s \\- ", program->name, program->name,
           program->version, program->name);
    print_text(program->summary);
    printf(".SH SYNOPSIS\n.B %s\n.I COMMAND\n.RI [ FLAGS ]\n", program->name);
    print_commands(invocation->cli);
    print_controllers(program->controllers);
    puts(".SH EXIT STATUS\n"
         "0 for success, 1 for a failure, and 2 for a mistake in the command line.\n"
         ".B plan\n"
         "has 1 for changes and 2 for any failure.");
    return COR_EXIT_OK;
}

const struct cor_command cor_command_manual = {
    .name = "manual",
    .summary = "Print the help of all commands as a page for man",
    .examples = COR_EXAMPLES({"Read it", "| man -l -"}),
    .perform = manual,
};
