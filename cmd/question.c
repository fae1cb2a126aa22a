#include "question.h"

#include "json/yaml.h"

#include <string.h>
#include <strings.h>

static const struct resource_type *const types[] = {
    &resource_app_services, &resource_applications,  &resource_assemblers,
    &resource_clusters,     &resource_deployables,   &resource_tenants,
    &resource_volumes,      &resource_yurt_app_sets, NULL,
};

void question_release(struct question *question)
{
    cor_vec_release(&question->names);
}

static bool find_type(struct question *question, const char *word, struct cor_error *err)
{
    cor_auto_vec known = {0};
    for (const struct resource_type *const *type = types; *type; type++) {
        for (const char *const *name = (*type)->names; *name; name++) {
            if (strcasecmp(*name, word) == 0) {
                question->type = *type;
                return true;
            }
        }
        cor_vec_push(&known, (*type)->names[0]);
    }
    return cor_fail_unknown(err, "subject", word, &known);
}

bool question_read(struct question *question, const struct cor_invocation *invocation,
                   struct cor_error *err)
{
    const struct cor_vec *operands = cor_args_operands(invocation->args);
    if (!operands->len)
        return cor_fail(err, COR_E_INVALID, "missing subject, such as '%s'", types[0]->names[0]);

    const char *first = operands->items[0];
    size_t len = strcspn(first, "/");
    if (first[len])
        cor_vec_push(&question->names, first + len + 1);
    for (size_t i = 1; i < operands->len; i++)
        cor_vec_push(&question->names, operands->items[i]);
    cor_vec_each (const char, name, &question->names) {
        if (!*name)
            return cor_fail(err, COR_E_INVALID, "a name may not be empty");
    }

    cor_auto_free char *word = cor_format("%.*s", (int)len, first);
    return find_type(question, word, err) && look_check_flags(invocation->args, err);
}

json_t *question_matches_new(const struct question *question, const struct look *look,
                             const json_t *records, const char *name, struct cor_error *err)
{
    json_auto_t *matches = cor_array_new();
    for (const char *const *key = question->type->name_keys; *key; key++) {
        cor_each (record, records) {
            if (cor_is(record, name, *key))
                cor_list_add(matches, record);
        }
        if (cor_len(matches))
            return cor_take(&matches);
    }

    const char *singular = question->type->names[1];
    if (look_namespace(look))
        cor_fail(err, COR_E_NOT_FOUND, "%s '%s' not found in namespace '%s'; -A looks in all",
                 singular, name, look_namespace(look));
    else
        cor_fail(err, COR_E_NOT_FOUND, "%s '%s' not found", singular, name);
    return NULL;
}

bool question_write_answer(struct cor_buf *out, const json_t *answer, const char *format)
{
    if (cor_str_equal(format, "yaml")) {
        cor_yaml_write(out, answer);
        return true;
    }
    if (!cor_str_equal(format, "json"))
        return false;
    cor_json_write(out, answer);
    cor_buf_add_char(out, '\n');
    return true;
}
