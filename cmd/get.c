#include "question.h"

#include <stdio.h>

static const struct cor_flag output_flag = {
    .name = "--output",
    .letter = 'o',
    .choices = COR_STRINGS("table", "wide", "json", "yaml"),
    .fallback = "table",
    .help = "A table, one with more columns, or records under 'items'",
};

static const struct cor_flag unused_flag = {
    .name = "--unused",
    .help = "Only volumes that no workload or node has now; a CronJob may still want one",
};

static bool check_unused(const struct question *question, const struct cor_args *args,
                         struct cor_error *err)
{
    return !cor_args_value(args, &unused_flag) ||
           (question->type->is_unused && question->names.len == 0) ||
           cor_fail(err, COR_E_INVALID, "--unused is for volumes, and takes no names");
}

static json_t *records_new(const struct resource_type *type, const struct look *look,
                           const struct cor_args *args)
{
    json_auto_t *records = type->records_new(look_view(look));
    if (!cor_args_value(args, &unused_flag))
        return cor_take(&records);
    json_t *unused = cor_array_new();
    cor_each (record, records) {
        if (type->is_unused(record))
            cor_list_add(unused, record);
    }
    return unused;
}

static void print(const struct resource_type *type, const json_t *records, const char *format)
{
    json_auto_t *answer = cor_object_new();
    json_t *items = cor_edit_array(answer, "items");
    cor_each (record, records)
        cor_list_add(items, record);

    cor_auto_buf text = {0};
    struct table table = {type->columns, .is_wide = cor_str_equal(format, "wide")};
    if (!question_write_answer(&text, answer, format) && cor_len(records))
        table_write(&text, table, records);
    fputs(cor_buf_str(&text), stdout);
}

static enum cor_exit print_all(const struct resource_type *type, const struct look *look,
                               const json_t *records, const char *format)
{
    print(type, records, format);
    if (cor_len(records) || cor_is_among(format, COR_STRINGS("json", "yaml")))
        return COR_EXIT_OK;

    if (look_namespace(look))
        cor_remark("No resources found in %s namespace.", look_namespace(look));
    else
        cor_remark("No resources found");
    return COR_EXIT_OK;
}

/* A name that matches nothing does not hide the others. */
static enum cor_exit print_named(const struct question *question, const struct look *look,
                                 const json_t *records, const char *format)
{
    enum cor_exit status = COR_EXIT_OK;
    json_auto_t *named = cor_array_new();
    cor_vec_each (const char, name, &question->names) {
        struct cor_error err;
        json_auto_t *matches = question_matches_new(question, look, records, name, &err);
        if (!matches)
            status = cor_complain(err.message);
        cor_each (record, matches)
            cor_list_add(named, record);
    }
    print(question->type, named, format);
    return status;
}

static enum cor_exit get(const struct cor_invocation *invocation)
{
    struct cor_error err;
    auto_question question = {0};
    if (!question_read(&question, invocation, &err) ||
        !check_unused(&question, invocation->args, &err))
        return cor_usage_error(invocation, &err);

    cor_auto(look) look = look_new(invocation->args, question.type, &err);
    if (!look)
        return cor_complain(err.message);

    json_auto_t *records = records_new(question.type, look, invocation->args);
    const char *format = cor_args_value(invocation->args, &output_flag);
    return question.names.len ? print_named(&question, look, records, format)
                              : print_all(question.type, look, records, format);
}

const struct cor_command command_get = {
    .name = "get",
    .operands = "SUBJECT [NAME...]",
    .first_operands = COR_STRINGS("applications", "appservices", "assemblers", "clusters",
                                  "deployables", "tenants", "volumes", "yurtappsets"),
    .summary = "List app services, volumes, YurtAppSets, hybrid applications and more",
    .details =
        "The subjects are appservices (asvc), tenants, volumes (pvc) and yurtappsets (yas); and "
        "on\n"
        "a hub, applications (app), assemblers (appasm), deployables (hdpl) and clusters. It only\n"
        "reads. The first four need no daemon, and the first three no CRD. With -f it looks at\n"
        "files instead of a cluster.",
    .flags = COR_FLAGS(&output_flag, &unused_flag, LOOK_FLAGS),
    .examples = COR_EXAMPLES({"See whether a tenant's services are up", "appservices -n shop"},
                             {"See what every tenant uses", "tenants -A"},
                             {"Find the claims that nothing uses", "volumes -A --unused"},
                             {"Find the sets that have a failing site", "yurtappsets -A"},
                             {"See where hybrid applications run", "applications -A"},
                             {"Find a cluster that is down", "clusters"},
                             {"Ask a dump of a cluster", "appservices -f dump.yaml -o json"}),
    .perform = get,
};
