#include "question.h"

#include <stdio.h>

static const struct cor_flag output_flag = {
    .name = "--output",
    .letter = 'o',
    .choices = COR_STRINGS("text", "json", "yaml"),
    .fallback = "text",
    .help = "Text for people, or one record",
};

static bool check(const struct question *question, struct cor_error *err)
{
    const struct resource_type *type = question->type;
    if (!type->describe)
        return cor_fail(err, COR_E_INVALID, "%s cannot be described; 'get %s' shows all there is",
                        type->names[0], type->names[0]);
    if (question->names.len != 1)
        return cor_fail(err, COR_E_INVALID, "expected the name of one %s", type->names[1]);
    return true;
}

static enum cor_exit complain_of_several(const struct question *question, const json_t *matches)
{
    const struct resource_type *type = question->type;
    cor_remark("error: '%s' matches %zu %s; narrow it with -n, or give one of these names:",
               (const char *)question->names.items[0], cor_len(matches), type->names[0]);
    cor_each (record, matches)
        cor_remark("  %s -n %s", cor_get_str(record, type->name_keys[0]),
                   cor_get_str(record, "namespace"));
    return COR_EXIT_FAILED;
}

static enum cor_exit answer(const struct question *question, const struct look *look,
                            const char *format)
{
    struct cor_error err;
    const struct resource_type *type = question->type;
    json_auto_t *records = type->records_new(look_view(look));
    json_auto_t *matches =
        question_matches_new(question, look, records, question->names.items[0], &err);
    if (!matches)
        return cor_complain(err.message);
    if (cor_len(matches) > 1)
        return complain_of_several(question, matches);

    const json_t *record = cor_at(matches, 0);
    json_auto_t *details =
        type->details_new ? type->details_new(look_view(look), record) : cor_copy(record);
    cor_auto_buf text = {0};
    if (!question_write_answer(&text, details, format))
        type->describe(&text, details);
    fputs(cor_buf_str(&text), stdout);
    return COR_EXIT_OK;
}

static enum cor_exit describe(const struct cor_invocation *invocation)
{
    struct cor_error err;
    auto_question question = {0};
    if (!question_read(&question, invocation, &err) || !check(&question, &err))
        return cor_usage_error(invocation, &err);

    cor_auto(look) look = look_new(invocation->args, question.type, &err);
    if (!look)
        return cor_complain(err.message);
    return answer(&question, look, cor_args_value(invocation->args, &output_flag));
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
    .flags = COR_FLAGS(&output_flag, LOOK_FLAGS),
    .examples = COR_EXAMPLES({"See why a service is not running", "appservice web -n shop"},
                             {"Find one in any namespace", "asvc storefront -A -o yaml"},
                             {"See who uses a claim", "volume data -n shop"},
                             {"See which site is failing, and why", "yurtappset pos -n shop"},
                             {"See how far a move has come", "application wiki -n shop"}),
    .perform = describe,
};
