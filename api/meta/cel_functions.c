#include "meta/cel_functions.h"

#include "meta/values.h"

#include <coracle/quantity.h>
#include <coracle/timestamp.h>

#include <string.h>

/* Only its address matters. It marks a value that quantity() has returned. */
static const struct schema quantity_type;

struct cel_value cel_bool(bool truth)
{
    return (struct cel_value){.json = json_boolean(truth)};
}

struct cel_value cel_temporary(json_t *temporaries, json_t *owned)
{
    if (owned)
        cor_push(temporaries, owned);
    return (struct cel_value){.json = owned};
}

struct cel_value cel_element(struct cel_value list, size_t index)
{
    return (struct cel_value){cor_at(list.json, index), list.schema ? list.schema->each : NULL};
}

static struct cel_value member_of(struct cel_value mapping, const char *key)
{
    return (struct cel_value){cor_get(mapping.json, key), schema_member(mapping.schema, key)};
}

static struct cel_value index_into(struct cel_value collection, const json_t *index)
{
    if (cor_as_str(index))
        return member_of(collection, cor_as_str(index));
    return cel_element(collection, (size_t)cor_as_int(index, -1));
}

/* Quantities and durations. */

static bool read_quantity(const json_t *text, struct cor_quantity *quantity)
{
    struct cor_error ignored;
    return cor_as_str(text) && cor_quantity_parse(text, quantity, &ignored);
}

static bool is_quantity(const json_t *text)
{
    return read_quantity(text, &(struct cor_quantity){0});
}

/* NULL unless `text` is a duration such as "1h30m". In CEL, its numbers have no exponent. */
static json_t *duration_new(const char *text)
{
    uint64_t ms;
    bool is_valid = !text[strspn(text, "0123456789.hms")] && cor_duration_parse(text, &ms);
    return is_valid ? cor_int_new((int64_t)ms) : NULL;
}

/* Comparing. */

/* Sets `*order` to -1, 0 or 1. False if the two values have no order. */
static bool compare(struct cel_value a, struct cel_value b, int *order)
{
    struct cor_quantity x, y;
    if (cor_type_of(a.json) == COR_INT && cor_type_of(b.json) == COR_INT) {
        x.nanos = cor_as_int(a.json, 0);
        y.nanos = cor_as_int(b.json, 0);
    } else if (a.schema != &quantity_type && cor_as_str(a.json) && cor_as_str(b.json)) {
        x.nanos = strcmp(cor_as_str(a.json), cor_as_str(b.json));
        y.nanos = 0;
    } else if (!read_quantity(a.json, &x) || !read_quantity(b.json, &y)) {
        return false;
    }
    *order = (x.nanos > y.nanos) - (x.nanos < y.nanos);
    return true;
}

static struct cel_value call_comparison(enum cel_op op, struct cel_value a, struct cel_value b)
{
    int order;
    if (!compare(a, b, &order))
        return CEL_ERROR;
    if (order == 0)
        return cel_bool(op == CEL_LESS_OR_EQUAL || op == CEL_GREATER_OR_EQUAL);
    return cel_bool((order < 0) == (op == CEL_LESS || op == CEL_LESS_OR_EQUAL));
}

static bool are_equal(struct cel_value a, struct cel_value b);

static bool list_has(struct cel_value list, struct cel_value value)
{
    for (size_t i = 0; i < cor_len(list.json); i++) {
        if (are_equal(cel_element(list, i), value))
            return true;
    }
    return false;
}

/* Kubernetes finds sets, and lists with keys, equal in any order. */
static bool are_equal_lists(struct cel_value a, struct cel_value b)
{
    bool is_unordered = a.schema && (a.schema->keys || a.schema->is_set);
    for (size_t i = 0; i < cor_len(a.json); i++) {
        if (is_unordered ? !list_has(b, cel_element(a, i))
                         : !are_equal(cel_element(a, i), cel_element(b, i)))
            return false;
    }
    return true;
}

static bool are_equal_mappings(struct cel_value a, struct cel_value b)
{
    cor_each_member (key, value, a.json) {
        if (!are_equal(member_of(a, key), member_of(b, key)))
            return false;
    }
    return true;
}

static bool are_equal(struct cel_value a, struct cel_value b)
{
    int order;
    if (a.schema == &quantity_type)
        return compare(a, b, &order) && order == 0;
    if (cor_as_array(a.json) && cor_as_array(b.json))
        return cor_len(a.json) == cor_len(b.json) && are_equal_lists(a, b);
    if (cor_as_object(a.json) && cor_as_object(b.json))
        return cor_len(a.json) == cor_len(b.json) && are_equal_mappings(a, b);
    return cor_equal(a.json, b.json);
}

static bool is_in(struct cel_value value, struct cel_value collection)
{
    if (cor_as_object(collection.json))
        return cor_has(collection.json, cor_as_str(value.json));
    return list_has(collection, value);
}

/* Strings and integers. */

static json_t *matches_new(const struct regex *regex, struct meta_text text)
{
    json_t *matches = cor_array_new();
    for (size_t at = 0, len; at < text.len; at += len ?: 1) {
        len = regex_span(regex, text.data + at, text.len - at);
        if (len)
            cor_push(matches, cor_strn_new(text.data + at, len));
    }
    return matches;
}

static struct cel_value call_on_string(const struct cel *call, struct meta_text text,
                                       struct meta_text part, json_t *temporaries)
{
    switch (call->op) {
    case CEL_CONTAINS:
        return cel_bool(memmem(text.data, text.len, part.data, part.len) != NULL);
    case CEL_MATCHES:
        return cel_bool(regex_search(call->regex, text.data, text.len));
    case CEL_FIND_ALL:
        return cel_temporary(temporaries, matches_new(call->regex, text));
    case CEL_DURATION:
        return cel_temporary(temporaries, duration_new(text.data));
    default:
        return CEL_ERROR;
    }
}

static json_t *string_new(const json_t *scalar)
{
    if (cor_type_of(scalar) == COR_STRING)
        return cor_copy(scalar);
    cor_auto_buf text = {0};
    cor_json_write(&text, scalar);
    return cor_str_new(cor_buf_str(&text));
}

/* NULL on overflow. */
static json_t *difference_new(const json_t *a, const json_t *b)
{
    int64_t difference;
    bool is_wrong = cor_type_of(a) != COR_INT || cor_type_of(b) != COR_INT ||
                    __builtin_sub_overflow(cor_as_int(a, 0), cor_as_int(b, 0), &difference);
    return is_wrong ? NULL : cor_int_new(difference);
}

struct cel_value cel_call(const struct cel *call, struct cel_value a, struct cel_value b,
                          json_t *temporaries)
{
    switch (call->op) {
    case CEL_SELECT:
        return member_of(a, call->text);
    case CEL_HAS:
        return cel_bool(cor_has(a.json, call->text));
    case CEL_INDEX:
        return index_into(a, b.json);
    case CEL_NOT:
        return cel_bool(!cor_as_bool(a.json, false));
    case CEL_EQUAL:
        return cel_bool(are_equal(a, b));
    case CEL_NOT_EQUAL:
        return cel_bool(!are_equal(a, b));
    case CEL_LESS:
    case CEL_LESS_OR_EQUAL:
    case CEL_GREATER:
    case CEL_GREATER_OR_EQUAL:
        return call_comparison(call->op, a, b);
    case CEL_IN:
        return cel_bool(is_in(a, b));
    case CEL_SUBTRACT:
        return cel_temporary(temporaries, difference_new(a.json, b.json));
    case CEL_SIZE:
        return cel_temporary(temporaries, cor_int_new((int64_t)meta_size(a.json)));
    case CEL_TO_STRING:
        return cel_temporary(temporaries, string_new(a.json));
    case CEL_QUANTITY:
        return is_quantity(a.json) ? (struct cel_value){a.json, &quantity_type} : CEL_ERROR;
    default:
        break;
    }
    if (cor_type_of(a.json) != COR_STRING)
        return CEL_ERROR;
    return call_on_string(call, meta_text_of(a.json), meta_text_of(b.json), temporaries);
}
