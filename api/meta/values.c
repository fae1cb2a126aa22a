#include "meta/values.h"

#include <string.h>

const char *meta_nonempty(const char *text)
{
    return text && *text ? text : NULL;
}

struct meta_text meta_text_of(const json_t *json)
{
    return (struct meta_text){json_string_value(json) ?: "", json_string_length(json)};
}

size_t meta_size(const json_t *json)
{
    struct meta_text text = meta_text_of(json);
    size_t characters = 0;
    for (size_t i = 0; i < text.len; i++)
        characters += !meta_continues_character(text.data[i]);
    return characters ?: cor_len(json);
}

bool meta_is_blank(const json_t *mapping, const char *key)
{
    return !cor_has(mapping, key) || cor_is(mapping, "", key);
}

void meta_put_if_absent(json_t *mapping, json_t *owned, const char *key)
{
    json_auto_t *value = owned;
    if (cor_as_object(mapping) && !cor_has(mapping, key))
        cor_put(mapping, cor_take(&value), key);
}

bool meta_add_key(json_t *set, const char *key)
{
    if (cor_has(set, key))
        return false;
    cor_set_bool(set, true, key);
    return true;
}

bool meta_contains(const json_t *list, const char *text)
{
    cor_each (element, list) {
        if (cor_is(element, text))
            return true;
    }
    return false;
}

void meta_list_add_all(json_t *list, const json_t *items)
{
    cor_each (item, items)
        cor_list_add(list, item);
}

json_t *meta_share(const json_t *json)
{
    return json_incref((json_t *)json);
}

json_t *meta_shallow_copy_new(const json_t *mapping)
{
    json_t *copy = cor_object_new();
    cor_each_member (key, value, mapping)
        cor_put(copy, meta_share(value), key);
    return copy;
}

json_t *meta_sorted_values_new(const json_t *mapping)
{
    json_t *values = cor_array_new();
    json_auto_t *keys = cor_sorted_keys_new(mapping);
    cor_each (key, keys)
        cor_list_add(values, cor_get(mapping, cor_as_str(key)));
    return values;
}

json_t *meta_parse_mapping_new(const char *text)
{
    struct cor_error ignored;
    json_auto_t *parsed = text ? cor_json_parse(text, strlen(text), &ignored) : NULL;
    return cor_as_object(parsed) ? cor_take(&parsed) : cor_object_new();
}

json_t *meta_items_new(const char *text)
{
    json_t *items = cor_object_new();
    while (text && *(text += strspn(text, ", "))) {
        size_t len = strcspn(text, ", ");
        cor_auto_free char *item = cor_format("%.*s", (int)len, text);
        meta_add_key(items, item);
        text += len;
    }
    return items;
}

bool meta_agree_on_annotation(const json_t *a, const json_t *b, const char *key)
{
    return cor_str_equal(cor_annotation(a, key), cor_annotation(b, key));
}

bool meta_condition_is(const json_t *object, const char *type, const char *status)
{
    return cor_is(cor_condition_of(object, type), status, "status");
}
