#include "cli/command.h"

#include <stdio.h>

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
