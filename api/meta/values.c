#include "meta/values.h"

const char *cor_nonempty(const char *text)
{
    return text && *text ? text : NULL;
}

bool cor_is_blank(const json_t *mapping, const char *key)
{
    return !cor_has(mapping, key) || cor_is(mapping, "", key);
}

void cor_put_if_absent(json_t *mapping, json_t *owned, const char *key)
{
    json_auto_t *value = owned;
    if (cor_as_object(mapping) && !cor_has(mapping, key))
        cor_put(mapping, cor_take(&value), key);
}

bool cor_add_key(json_t *set, const char *key)
{
    if (cor_has(set, key))
        return false;
    cor_set_bool(set, true, key);
    return true;
}

bool cor_contains(const json_t *list, const char *text)
{
    cor_each (element, list) {
        if (cor_is(element, text))
            return true;
    }
    return false;
}

void cor_list_add_all(json_t *list, const json_t *items)
{
    cor_each (item, items)
        cor_list_add(list, item);
}

json_t *cor_sorted_values_new(const json_t *mapping)
{
    json_t *values = cor_array_new();
    json_auto_t *keys = cor_sorted_keys_new(mapping);
    cor_each (key, keys)
        cor_list_add(values, cor_get(mapping, cor_as_str(key)));
    return values;
}
