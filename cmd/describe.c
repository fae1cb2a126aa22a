/* The `describe` command. */
#include "builder.h"
#include "commands.h"

#include <stdio.h>

static const struct cor_flag output_flag = {
    .name = "--output",
    .letter = 'o',
    .choices = COR_STRINGS("text", "json", "yaml"),
    .fallback = "text",
    .help = "Text for people, or one record",
};

static bool check(const struct builder *builder, struct cor_error *err)
{
    const struct resource_type *type = builder->type;
    if (!type->fields)
        return cor_fail(err, COR_E_INVALID, "%s cannot be described; 'get %s' shows all there is",
                        type->names[0], type->names[0]);
    if (builder->names.len != 1)
        return cor_fail(err, COR_E_INVALID, "expected the name of one %s", type->names[1]);
    return true;
}

static enum cor_exit complain_of_several(const struct resource_type *type, const char *name,
                                         const json_t *matches)
{
    cor_remark("error: '%s' matches %zu %s; narrow it with -n, or give one of these names:", name,
               cor_len(matches), type->names[0]);
    cor_each (record, matches)
        cor_remark("  %s -n %s", cor_get_str(record, type->name_keys[0]),
                   cor_get_str(record, "namespace"));
    return COR_EXIT_FAILED;
}

static void print(const struct builder *builder, const json_t *record)
{
    const struct resource_type *type = builder->type;
    const char *format = cor_args_value(builder->args, &output_flag);
    json_auto_t *details =
        type->details_new ? type->details_new(builder->view, record) : cor_copy(record);
    cor_auto_buf text = {0};
    if (cor_str_equal(format, "text")) {
        table_write_fields(&text, type->fields, details);
        type->write_sections(&text, details);
    } else {
        write_structured(&text, details, format);
    }
    fputs(cor_buf_str(&text), stdout);
}

static enum cor_exit describe(const struct cor_invocation *invocation)
{
    struct cor_error err;
    cor_auto(builder) builder = builder_new(invocation->args, &err);
    if (!builder || !check(builder, &err))
        return cor_usage_error(invocation, &err);
    if (!builder_load(builder, &err))
        return cor_complain(err.message);

    const char *name = builder->names.items[0];
    json_auto_t *matches = builder_find_new(builder, name, &err);
    if (!matches)
        return cor_complain(err.message);
    if (cor_len(matches) > 1)
        return complain_of_several(builder->type, name, matches);
    print(builder, cor_at(matches, 0));
    return COR_EXIT_OK;
}

const struct cor_command command_describe = {
    .name = "describe",
    .operands = "SUBJECT NAME",
    .first_operands = COR_STRINGS("application", "appservice", "assembler", "cluster", "deployable",
                                  "volume", "yurtappset"),
    .summary = "Show one object in full, with its parts and what is wrong",
    .details =
        "The subject is appservice (asvc), named by its id or its alias; volume (pvc), named by\n"
        "its claim or its PersistentVolume; yurtappset (yas); or on a hub, application (app),\n"
        "assembler (appasm), deployable (hdpl) or cluster. No value of an environment variable, a\n"
        "Secret or a ConfigMap is ever shown.",
    .flags = COR_FLAGS(&output_flag, BUILDER_FLAGS),
    .examples = COR_EXAMPLES({"See why a service is not running", "appservice web -n shop"},
                             {"Find one in any namespace", "asvc storefront -A -o yaml"},
                             {"See who uses a claim", "volume data -n shop"},
                             {"See which site is failing, and why", "yurtappset pos -n shop"},
                             {"See how far a move has come", "application wiki -n shop"}),
    .perform = describe,
};
