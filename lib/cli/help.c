/* The help of every command, as a page for man(1). */
#include "cli/command.h"

#include <stdio.h>

/* Nothing in `text` is taken for a request or an escape, and its hyphens can be pasted. */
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

static void print_commands(const struct cor_suite *suite)
{
    puts(".SH COMMANDS");
    for (const struct cor_command *const *command = suite->commands; *command; command++) {
        cor_auto_buf help = {0};
        cor_command_add_help(&help, suite->program, *command);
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
    print_commands(invocation->suite);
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
