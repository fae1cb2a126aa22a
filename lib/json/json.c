/* Reading and editing JSON values. jansson's traps stay behind these functions. */
#include <coracle/json.h>

#include "base/text.h"
#include "base/vec.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

const json_t *cor_json_get(const json_t *json, struct cor_path path)
{
    for (size_t i = 0; json && i < path.len; i++)
        json = json_object_get(json, path.keys[i]);
    return json_is_null(json) ? NULL : json;
}

const json_t *cor_as_object(const json_t *json)
{
    return json_is_object(json) ? json : NULL;
}

const json_t *cor_as_array(const json_t *json)
{
    return json_is_array(json) ? json : NULL;
}

const char *cor_as_str(const json_t *json)
{
    const char *text = json_string_value(json);
    return text && strlen(text) == json_string_length(json) ? text : NULL;
}

int64_t cor_as_int(const json_t *json, int64_t fallback)
{
    return json_is_integer(json) ? json_integer_value(json) : fallback;
}

bool cor_as_bool(const json_t *json, bool fallback)
{
    return json_is_boolean(json) ? json_is_true(json) : fallback;
}

bool cor_as_str_is(const json_t *json, const char *text)
{
    return text && cor_str_equal(cor_as_str(json), text);
}

enum cor_type cor_type_of(const json_t *json)
{
    static const enum cor_type types[] = {
        [JSON_OBJECT] = COR_OBJECT, [JSON_ARRAY] = COR_ARRAY, [JSON_STRING] = COR_STRING,
        [JSON_INTEGER] = COR_INT,   [JSON_REAL] = COR_REAL,   [JSON_TRUE] = COR_BOOL,
        [JSON_FALSE] = COR_BOOL,    [JSON_NULL] = COR_NULL,
    };
    return json ? types[json_typeof(json)] : COR_NULL;
}

const char *cor_type_name(enum cor_type type)
{
    static const char *const names[] = {
        [COR_NULL] = "null",        [COR_BOOL] = "a boolean",  [COR_INT] = "an integer",
        [COR_REAL] = "a number",    [COR_STRING] = "a string", [COR_ARRAY] = "a list",
        [COR_OBJECT] = "a mapping",
    };
    return names[type];
}

size_t cor_len(const json_t *json)
{
    return json_is_array(json) ? json_array_size(json) : json_object_size(json);
}

const json_t *cor_at(const json_t *array, size_t index)
{
    return json_array_get(array, index);
}

const json_t *cor_find(const json_t *array, const char *key, const char *text)
{
    cor_each (item, array) {
        if (cor_is(item, text, key))
            return item;
    }
    return NULL;
}

static bool arrays_equal(const json_t *a, const json_t *b)
{
    cor_each (item, a) {
        if (!cor_equal(item, cor_at(b, cor_index_of(item))))
            return false;
    }
    return true;
}

static bool objects_equal(const json_t *a, const json_t *b)
{
    cor_each_member (key, value, a) {
        const json_t *other = json_object_get(b, key);
        if (!other || !cor_equal(value, other))
            return false;
    }
    return true;
}

/* Through an integer, since a double does not hold every one. */
static bool is_same_number(const json_t *real, const json_t *integer)
{
    double number = json_real_value(real);
    return json_is_real(real) && json_is_integer(integer) && number < 0x1p63 &&
           number == json_number_value(integer) && (int64_t)number == json_integer_value(integer);
}

bool cor_equal(const json_t *a, const json_t *b)
{
    if (a == b)
        return true;
    enum cor_type type = cor_type_of(a);
    if (type != cor_type_of(b))
        return is_same_number(a, b) || is_same_number(b, a);
    if (type == COR_ARRAY)
        return cor_len(a) == cor_len(b) && arrays_equal(a, b);
    if (type == COR_OBJECT)
        return cor_len(a) == cor_len(b) && objects_equal(a, b);
    return type == COR_NULL || json_equal(a, b);
}

bool cor_cursor_next(struct cor_cursor *cursor, const char **key, const json_t **value)
{
    json_t *object = (json_t *)cursor->json;
    void *member = cursor->index++ ? cursor->member : json_object_iter(object);
    if (!member)
        return false;
    *key = json_object_iter_key(member);
    *value = json_object_iter_value(member);
    cursor->member = json_object_iter_next(object, member);
    return true;
}

json_t *cor_object_new(void)
{
    return json_object();
}

json_t *cor_array_new(void)
{
    return json_array();
}

json_t *cor_str_new(const char *text)
{
    return text ? cor_strn_new(text, strlen(text)) : NULL;
}

json_t *cor_strn_new(const char *text, size_t len)
{
    json_t *string = json_stringn(text, len);
    if (string)
        return string;
    cor_auto_buf valid = {0};
    cor_buf_add_utf8(&valid, text, len);
    return json_stringn_nocheck(valid.data, valid.len);
}

json_t *cor_int_new(int64_t number)
{
    return json_integer(number);
}

json_t *cor_bool_new(bool truth)
{
    return json_boolean(truth);
}

/* Not json_deep_copy(), which formats every container's address to look for cycles. */
json_t *cor_copy(const json_t *json)
{
    if (json_is_array(json)) {
        json_t *array = json_array();
        cor_each (item, json)
            json_array_append_new(array, cor_copy(item));
        return array;
    }
    if (json_is_object(json)) {
        json_t *object = json_object();
        cor_each_member (key, value, json)
            json_object_set_new_nocheck(object, key, cor_copy(value));
        return object;
    }
    /* Nothing edits a scalar in place, so sharing one cannot show. */
    return json_incref((json_t *)json);
}

json_t *cor_json_edit(json_t *json, struct cor_path path)
{
    return (json_t *)cor_json_get(json, path);
}

static void set_member(json_t *object, const char *key, json_t *owned)
{
    __attribute__((unused)) int status = json_object_set_new_nocheck(object, key, owned);
    assert(status == 0);
}

json_t *cor_json_make(json_t *json, enum cor_type type, struct cor_path path)
{
    for (size_t i = 0; i < path.len; i++) {
        enum cor_type wanted = i + 1 < path.len ? COR_OBJECT : type;
        json_t *child = json_object_get(json, path.keys[i]);
        if (cor_type_of(child) != wanted) {
            child = wanted == COR_OBJECT ? json_object() : json_array();
            set_member(json, path.keys[i], child);
        }
        json = child;
    }
    return json;
}

void cor_json_put(json_t *json, json_t *owned, struct cor_path path)
{
    assert(path.len > 0);
    const char *key = path.keys[--path.len];
    if (owned)
        set_member(cor_json_make(json, COR_OBJECT, path), key, owned);
    else
        json_object_del(cor_json_edit(json, path), key);
}

void cor_json_set_all(json_t *json, const json_t *members, struct cor_path path)
{
    json_t *target = json_object_size(members) ? cor_json_make(json, COR_OBJECT, path) : NULL;
    cor_each_member (key, value, members)
        set_member(target, key, cor_copy(value));
}

void cor_json_push(json_t *json, json_t *owned, struct cor_path path)
{
    if (owned)
        json_array_append_new(cor_json_make(json, COR_ARRAY, path), owned);
}

void cor_json_append_all(json_t *json, const json_t *items, struct cor_path path)
{
    /* `items` may be the very array that grows. */
    for (size_t i = 0, count = json_array_size(items); i < count; i++)
        cor_json_push(json, cor_copy(cor_at(items, i)), path);
}

void cor_remove_at(json_t *array, size_t index)
{
    json_array_remove(array, index);
}

void cor_list_add(json_t *list, const json_t *item)
{
    json_array_append(list, (json_t *)item);
}

typedef int compare_fn(const json_t *a, const json_t *b);

static int compare_slots(const void *a, const void *b, void *compare)
{
    return (*(compare_fn **)compare)(*(json_t *const *)a, *(json_t *const *)b);
}

void cor_list_sort(json_t *list, compare_fn *compare)
{
    cor_auto_vec items = {0};
    cor_each_edit (item, list)
        cor_vec_push(&items, json_incref(item));
    if (items.len)
        qsort_r(items.items, items.len, sizeof(void *), compare_slots, &compare);
    cor_vec_each (json_t, item, &items)
        json_array_set_new(list, item_index, item);
}

static int compare_strings(const json_t *a, const json_t *b)
{
    return strcmp(json_string_value(a), json_string_value(b));
}

json_t *cor_sorted_keys_new(const json_t *object)
{
    json_t *keys = cor_array_new();
    cor_each_member (key, value, object)
        cor_push(keys, cor_str_new(key));
    cor_list_sort(keys, compare_strings);
    return keys;
}
