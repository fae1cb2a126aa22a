#include "feedback.h"

#include <stdlib.h>
#include <string.h>

#define FILTER "[?(@."

/* Each of these takes one step off `*path`. */

static const json_t *follow_member(const json_t *json, const char **path)
{
    cor_auto_buf key = {0};
    const char *at = *path + 1;
    for (; *at && *at != '.' && *at != '['; at++) {
        at += at[0] == '\\' && at[1];
        cor_buf_add_char(&key, *at);
    }
    *path = at;
    return cor_get(json, cor_buf_str(&key));
}

static const json_t *follow_brackets(const json_t *list, const char **path)
{
    const char *start = *path;
    *path += strcspn(start, "]");
    *path += **path == ']';
    if (strncmp(start, FILTER, strlen(FILTER)) != 0)
        return cor_at(list, strtoul(start + 1, NULL, 10));

    const char *key_at = start + strlen(FILTER);
    const char *text_at = key_at + strcspn(key_at, "\"");
    text_at += *text_at == '"';
    cor_auto_free char *key = cor_format("%.*s", (int)strcspn(key_at, "="), key_at);
    cor_auto_free char *text = cor_format("%.*s", (int)strcspn(text_at, "\""), text_at);
    return cor_find(list, key, text);
}

static const json_t *value_at(const json_t *json, const char *path)
{
    while (json && *path)
        json = *path == '[' ? follow_brackets(json, &path) : follow_member(json, &path);
    return json;
}

/* NULL for a list or a mapping, which the agent does not report by default. */
static json_t *typed_new(const json_t *value)
{
    static const struct {
        const char *type;
        const char *member;
    } forms[COR_OBJECT + 1] = {
        [COR_BOOL] = {"Boolean", "boolean"},
        [COR_INT] = {"Integer", "integer"},
        [COR_STRING] = {"String", "string"},
    };
    enum cor_type type = cor_type_of(value);
    if (!forms[type].type)
        return NULL;

    json_t *typed = cor_object_new();
    cor_set_str(typed, forms[type].type, "type");
    cor_set(typed, value, forms[type].member);
    return typed;
}

json_t *feedback_new(const json_t *rules, const json_t *object)
{
    json_auto_t *values = cor_array_new();
    cor_each (rule, rules) {
        cor_each (asked, cor_get(rule, "jsonPaths")) {
            json_t *typed = typed_new(value_at(object, cor_get_str_or(asked, "", "path")));
            if (!typed)
                continue;
            json_t *value = cor_object_new();
            cor_set(value, cor_get(asked, "name"), "name");
            cor_put(value, typed, "fieldValue");
            cor_push(values, value);
        }
    }
    return cor_len(values) > 0 ? cor_take(&values) : NULL;
}
