#include "builtin/schema.h"

enum {
    MAX_LISTED = 10
};

static const struct known_field *find(const struct known_field *fields, const char *name)
{
    for (; fields->name; fields++) {
        if (cor_str_equal(fields->name, name))
            return fields;
    }
    return NULL;
}

static void list_unknown(const json_t *json, const struct known_field *fields, struct cor_buf *path,
                         json_t *found)
{
    size_t len = path->len;
    cor_each (element, json) {
        cor_buf_printf(path, "[%zu]", cor_index_of(element));
        list_unknown(cor_as_object(element), fields, path, found);
        cor_buf_truncate(path, len);
    }
    cor_each_member (name, value, json) {
        const struct known_field *field = find(fields, name);
        cor_buf_separate(path, ".");
        cor_buf_add_str(path, name);
        if (!field && cor_len(found) < MAX_LISTED)
            cor_push(found, cor_str_new(cor_buf_str(path)));
        else if (field && field->fields)
            list_unknown(value, field->fields, path, found);
        cor_buf_truncate(path, len);
    }
}

json_t *workload_unknown_fields_new(const json_t *workload, const struct cor_kind *kind)
{
    bool is_deployment = cor_kind_equal(kind, &kind_deployment);
    cor_auto_buf path = {0};
    json_t *found = cor_array_new();
    list_unknown(workload, is_deployment ? deployment_fields : stateful_set_fields, &path, found);
    return found;
}

static void drop_unknown(json_t *json, const struct known_field *fields)
{
    cor_each_edit (element, json)
        drop_unknown(element, fields);
    cor_each_member (name, value, json) {
        const struct known_field *field = find(fields, name);
        if (!field)
            cor_unset(json, name);
        else if (field->fields)
            drop_unknown(cor_edit(json, name), field->fields);
    }
}

json_t *workload_known_template_new(const json_t *workload)
{
    const struct known_field *spec = find(deployment_fields, "spec");
    json_t *template = cor_copy(cor_get_object(workload, "spec", "template")) ?: cor_object_new();
    drop_unknown(template, find(spec->fields, "template")->fields);
    return template;
}
