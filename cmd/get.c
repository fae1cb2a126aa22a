/* The `get` command. */
#include "builder.h"
#include "commands.h"

#include "meta/values.h"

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
    .help = "Only volumes that no workload names and no node has",
};

static bool check_unused(const struct builder *builder, struct cor_error *err)
{
    return !cor_args_value(builder->args, &unused_flag) ||
           (builder->type->is_unused && builder->names.len == 0) ||
           cor_fail(err, COR_E_INVALID, "--unused is for volumes, and takes no names");
}

static bool can_tell_unused(const struct builder *builder, struct cor_error *err)
{
    return !cor_args_value(builder->args, &unused_flag) ||
           builder->type->check_view_for_unused(builder->view, err);
}

static void add_all(json_t *items, const struct builder *builder)
{
    bool only_unused = cor_args_value(builder->args, &unused_flag) != NULL;
    cor_each (record, builder->records) {
        if (!only_unused || builder->type->is_unused(record))
            cor_list_add(items, record);
    }
}

/* A name that matches nothing does not hide the others. */
static enum cor_exit add_named(json_t *items, const struct builder *builder)
{
    enum cor_exit status = COR_EXIT_OK;
    cor_vec_each (const char, name, &builder->names) {
        struct cor_error err;
        json_auto_t *matches = builder_find_new(builder, name, &err);
        if (!matches)
            status = cor_complain(err.message);
        meta_list_add_all(items, matches);
    }
    return status;
}

static void print(const struct builder *builder, const json_t *list)
{
    const char *format = cor_args_value(builder->args, &output_flag);
    const json_t *items = cor_get(list, "items");
    struct table table = {builder->type->columns, .is_wide = cor_str_equal(format, "wide")};
    cor_auto_buf text = {0};
    if (cor_is_among(format, COR_STRINGS("json", "yaml")))
        write_structured(&text, list, format);
    else if (cor_len(items) > 0)
        table_write(&text, table, items);
    else if (builder->names.len == 0 && builder->ns)
        cor_remark("No resources found in %s namespace.", builder->ns);
    else if (builder->names.len == 0)
        cor_remark("No resources found");
    fputs(cor_buf_str(&text), stdout);
}

static enum cor_exit get(const struct cor_invocation *invocation)
{
    struct cor_error err;
    cor_auto(builder) builder = builder_new(invocation->args, &err);
    if (!builder || !check_unused(builder, &err))
        return cor_usage_error(invocation, &err);
    if (!builder_load(builder, &err) || !can_tell_unused(builder, &err))
        return cor_complain(err.message);

    json_auto_t *list = cor_object_new();
    json_t *items = cor_edit_array(list, "items");
    enum cor_exit status = COR_EXIT_OK;
    if (builder->names.len > 0)
        status = add_named(items, builder);
    else
        add_all(items, builder);
    print(builder, list);
    return status;
}

const struct cor_command command_get = {
    .name = "get",
    .operands = "SUBJECT [NAME...]",
    .first_operands = COR_STRINGS("applications", "appservices", "assemblers", "clusters",
                                  "deployables", "tenants", "volumes", "yurtappsets"),
    .summary = "List app services, volumes, YurtAppSets, hybrid applications and more",
    .details =
        "The subjects are appservices (asvc), tenants, volumes (pvc) and yurtappsets (yas);"
        " and on\n"
        "a hub, applications (app), assemblers (appasm), deployables (hdpl) and clusters. It only\n"
        "reads. The first four need no daemon, and the first three no CRD. With -f it looks at\n"
        "files instead of a cluster.",
    .flags = COR_FLAGS(&output_flag, &unused_flag, BUILDER_FLAGS),
    .examples = COR_EXAMPLES({"See whether a tenant's services are up", "appservices -n shop"},
                             {"See what every tenant uses", "tenants -A"},
                             {"Find the claims that nothing uses", "volumes -A --unused"},
                             {"Find the sets that have a failing site", "yurtappsets -A"},
                             {"See where hybrid applications run", "applications -A"},
                             {"Find a cluster that is down", "clusters"},
                             {"Ask a dump of a cluster", "appservices -f dump.yaml -o json"}),
    .perform = get,
};
