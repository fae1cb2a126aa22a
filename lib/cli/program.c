/* cor_main(), the check of a program's declaration, and the `version` command. */
#include "cli/command.h"
#include "cli/controller_flags.h"
#include "controller/compatibility.h"
#include "controller/setup.h"

#include <coracle/names.h>
#include <coracle/program.h>

#include <stdio.h>

static bool check_flags(const struct cor_command *command, const struct cor_program *program,
                        struct cor_error *err)
{
    cor_auto_free const struct cor_flag **flags =
        cor_all_flags_new(command->flags, program->controllers);
    for (const struct cor_flag **flag = flags; *flag; flag++) {
        const struct cor_flag *taken =
            cor_flags_clash(*flag, &cor_flag_help) ? &cor_flag_help : NULL;
        for (const struct cor_flag **other = flags; other < flag; other++)
            taken = cor_flags_clash(*flag, *other) ? *other : taken;
        if (taken)
            return cor_fail(err, COR_E_BUG, "flag '%s' has the name or letter of '%s' in '%s'",
                            (*flag)->name, taken->name, command->name);
    }
    return true;
}

static bool check_controllers(const struct cor_controller *const *all, struct cor_error *err)
{
    for (const struct cor_controller *const *each = all; *each; each++) {
        if (!cor_declaration_check(*each, err))
            return false;
        for (const struct cor_controller *const *other = all; other < each; other++) {
            if (cor_str_equal((*each)->name, (*other)->name))
                return cor_fail(err, COR_E_BUG, "two controllers are named '%s'", (*each)->name);
        }
    }
    return true;
}

bool cor_cli_check(const struct cor_cli *cli, struct cor_error *err)
{
    const struct cor_program *program = cli->program;
    if (!cor_is_dns_label(program->name))
        return cor_fail(err, COR_E_BUG, "the program's 'name' must be a DNS label");
    if (!program->version || !program->summary || !program->controllers || !*program->controllers)
        return cor_fail(err, COR_E_BUG,
                        "the program needs a 'version', a 'summary' and a controller");

    bool ok =
        cor_program_check_reserved(program, err) && check_controllers(program->controllers, err);
    for (const struct cor_command *const *command = cli->commands; ok && *command; command++)
        ok = check_flags(*command, program, err);
    return ok;
}

static const struct cor_flag output_flag = {
    .name = "--output",
    .letter = 'o',
    .choices = COR_STRINGS("text", "json"),
    .fallback = "text",
    .help = "The output's format",
};

static enum cor_exit version(const struct cor_invocation *invocation)
{
    const struct cor_program *program = invocation->program;
    cor_auto_buf text = {0};
    if (cor_str_equal(cor_args_value(invocation->args, &output_flag), "json")) {
        json_auto_t *report = cor_object_new();
        cor_set_str(report, program->version, "version");
        cor_json_write(&text, report);
    } else {
        cor_buf_printf(&text, "%s %s", program->name, program->version);
    }
    puts(cor_buf_str(&text));
    return COR_EXIT_OK;
}

const struct cor_command cor_command_version = {
    .name = "version",
    .summary = "Print the version",
    .flags = COR_FLAGS(&output_flag),
    .examples = COR_EXAMPLES({"For people", ""}, {"For scripts", "-o json"}),
    .perform = version,
};

/*
 * Programs that were built against 0.1 call this directly. In today's header cor_main() is a macro
 * that calls cor_main_for(), and the parentheses keep it from being expanded here.
 */
int(cor_main)(const struct cor_program *program, int argc, char **argv)
{
    static const struct cor_command *const commands[] = {
        &cor_command_run,        &cor_command_plan,      &cor_command_render,
        &cor_command_rbac,       &cor_command_manifests, &cor_command_version,
        &cor_command_completion, &cor_command_manual,    NULL,
    };
    return cor_cli_main(&(struct cor_cli){program, .commands = commands}, argc, argv);
}

int cor_main_for(int headers_version, const struct cor_program *program, int argc, char **argv)
{
    struct cor_error err;
    if (!cor_version_check(headers_version, &err))
        return (int)cor_complain(err.message);
    return (cor_main)(program, argc, argv);
}
