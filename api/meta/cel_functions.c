#include "meta/cel_functions.h"

#include "meta/values.h"

#include <coracle/quantity.h>

#include <stdlib.h>
#include <string.h>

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

/* Moves past the unit at `*text`, and returns its length in nanoseconds; or 0. */
static double read_unit(const char **text)
{
    static const struct {
        char name[4];
        double ns;
    } units[] = {{"ns", 1},  {"us", 1e3}, {"µs", 1e3},  {"ms", 1e6},
                 {"s", 1e9}, {"m", 60e9}, {"h", 3600e9}};
    for (size_t i = 0; i < COR_COUNT(units); i++) {
        size_t len = strlen(units[i].name);
        if (strncmp(*text, units[i].name, len) == 0) {
            *text += len;
            return units[i].ns;
        }
    }
    return 0;
}

/* NULL unless `text` is a duration such as "1h30m" or "-1.5s". */
static json_t *duration_new(const char *text)
{
    bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    if (strcmp(text, "0") == 0)
        return cor_int_new(0);

    long double sum_ns = 0;
    do {
        char *end;
        long double amount = strtold(text, &end);
        if (end == text || end != text + strspn(text, "0123456789."))
            return NULL;
        text = end;
        double unit_ns = read_unit(&text);
        sum_ns += amount * unit_ns;
        if (unit_ns == 0 || sum_ns >= (long double)INT64_MAX)
            return NULL;
    } while (*text);
    int64_t rounded = (int64_t)(sum_ns + 0.5L);
    return cor_int_new(is_negative ? -rounded : rounded);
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

static struct cel_value call_comparison(enum cel_op op, struct cel_value a, struct cel_value b,
                                        json_t *temporaries)
{
    int order;
    if (!compare(a, b, &order))
        return CEL_ERROR;
    if (op == CEL_COMPARE)
        return cel_temporary(temporaries, cor_int_new(order));
    if (order == 0)
        return cel_bool(op == CEL_LESS_OR_EQUAL || op == CEL_GREATER_OR_EQUAL);
    return cel_bool((order < 0) == (op == CEL_LESS || op == CEL_LESS_OR_EQUAL));
}

static bool are_equal(struct cel_value a, struct cel_value b);

/* The position of `value` in `list`, or -1. */
static int64_t position_in(struct cel_value list, struct cel_value value)
{
    for (size_t i = 0; i < cor_len(list.json); i++) {
        if (are_equal(cel_element(list, i), value))
            return (int64_t)i;
    }
    return -1;
}

/* Kubernetes finds sets, and lists with keys, equal in any order. */
static bool are_equal_lists(struct cel_value a, struct cel_value b)
{
    bool is_unordered = a.schema && (a.schema->keys || a.schema->is_set);
    for (size_t i = 0; i < cor_len(a.json); i++) {
        if (is_unordered ? position_in(b, cel_element(a, i)) < 0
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
    return position_in(collection, value) >= 0;
}

/* Strings and integers. */

static bool has_at(struct meta_text text, size_t offset, struct meta_text part)
{
    return part.len <= text.len && memcmp(text.data + offset, part.data, part.len) == 0;
}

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

/* -1 if `part` is not in `text`. */
static int64_t characters_before(struct meta_text text, struct meta_text part)
{
    const char *found = memmem(text.data, text.len, part.data, part.len);
    json_auto_t *before = found ? cor_strn_new(text.data, (size_t)(found - text.data)) : NULL;
    return found ? (int64_t)meta_size(before) : -1;
}

static struct cel_value call_on_string(const struct cel *call, struct meta_text text,
                                       struct meta_text part, json_t *temporaries)
{
    switch (call->op) {
    case CEL_CONTAINS:
        return cel_bool(memmem(text.data, text.len, part.data, part.len) != NULL);
    case CEL_STARTS_WITH:
        return cel_bool(has_at(text, 0, part));
    case CEL_ENDS_WITH:
        return cel_bool(has_at(text, text.len - part.len, part));
    case CEL_INDEX_OF:
        return cel_temporary(temporaries, cor_int_new(characters_before(text, part)));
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

/* `+` also joins strings, and lists. NULL on overflow. */
static json_t *sum_new(const json_t *a, const json_t *b)
{
    if (cor_as_array(a)) {
        json_t *joined = cor_array_new();
        meta_list_add_all(joined, a);
        meta_list_add_all(joined, b);
        return joined;
    }
    if (cor_as_str(a) && cor_as_str(b)) {
        cor_auto_free char *joined = cor_format("%s%s", cor_as_str(a), cor_as_str(b));
        return cor_str_new(joined);
    }
    int64_t sum;
    bool is_wrong = cor_type_of(a) != COR_INT || cor_type_of(b) != COR_INT ||
                    __builtin_add_overflow(cor_as_int(a, 0), cor_as_int(b, 0), &sum);
    return is_wrong ? NULL : cor_int_new(sum);
}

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
    case CEL_COMPARE:
        return call_comparison(call->op, a, b, temporaries);
    case CEL_IN:
        return cel_bool(is_in(a, b));
    case CEL_ADD:
        return cel_temporary(temporaries, sum_new(a.json, b.json));
    case CEL_SUBTRACT:
        return cel_temporary(temporaries, difference_new(a.json, b.json));
    case CEL_SIZE:
        return cel_temporary(temporaries, cor_int_new((int64_t)meta_size(a.json)));
    case CEL_TO_STRING:
        return cel_temporary(temporaries, string_new(a.json));
    case CEL_QUANTITY:
        return is_quantity(a.json) ? (struct cel_value){a.json, &quantity_type} : CEL_ERROR;
    case CEL_IS_QUANTITY:
        return cel_bool(is_quantity(a.json));
    default:
        break;
    }
    if (call->op == CEL_INDEX_OF && cor_as_array(a.json))
        return cel_temporary(temporaries, cor_int_new(position_in(a, b)));
    if (cor_type_of(a.json) != COR_STRING)
        return CEL_ERROR;
    return call_on_string(call, meta_text_of(a.json), meta_text_of(b.json), temporaries);
}
