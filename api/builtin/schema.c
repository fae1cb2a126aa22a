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

const struct known_field *workload_fields(const struct cor_kind *kind)
{
    return cor_kind_equal(kind, &kind_deployment) ? deployment_fields : stateful_set_fields;
}

const struct known_field *pod_template_fields(void)
{
    return find(find(deployment_fields, "spec")->fields, "template")->fields;
}

static void report(const struct known_field *fields, const struct field_path *path,
                   const struct fault_handler *handler)
{
    json_auto_t *known = cor_array_new();
    for (; fields->name; fields++)
        cor_push(known, cor_str_new(fields->name));
    handler->handle(handler->arg, &(struct fault){path, " is not a known field", path->key, known});
}

void report_unknown_fields(const struct known_field *fields, const json_t *json, bool is_patch,
                           const struct field_path *path, const struct fault_handler *handler)
{
    cor_each (element, json)
        report_unknown_fields(fields, cor_as_object(element), is_patch,
                              PATH_ELEMENT(path, cor_index_of(element)), handler);
    cor_each_member (name, value, json) {
        const struct known_field *field = find(fields, name);
        if (!field && !(is_patch && *name == '$'))
            report(fields, PATH_FIELD(path, name), handler);
        else if (field && field->fields)
            report_unknown_fields(field->fields, value, is_patch, PATH_FIELD(path, name), handler);
    }
}

static void list_path(void *found, const struct fault *fault)
{
    cor_auto_free char *path = field_path_text_new(fault->path);
    if (cor_len(found) < MAX_LISTED)
        cor_push(found, cor_str_new(path));
}

json_t *workload_unknown_fields_new(const json_t *workload, const struct cor_kind *kind)
{
    json_t *found = cor_array_new();
    report_unknown_fields(workload_fields(kind), workload, false, NULL,
                          &(struct fault_handler){list_path, found});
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

json_t *pod_template_known_new(const json_t *template)
{
    json_t *known = cor_copy(cor_as_object(template)) ?: cor_object_new();
    drop_unknown(known, pod_template_fields());
    return known;
}

json_t *workload_known_template_new(const json_t *workload)
{
    return pod_template_known_new(cor_get(workload, "spec", "template"));
}
