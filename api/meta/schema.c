#include "meta/schema.h"

#include "meta/values.h"

#include <inttypes.h>
#include <string.h>

static const struct schema *field_named(const struct schema *schema, const char *name)
{
    for (const struct schema *field = schema->fields; field && field->name; field++) {
        if (cor_str_equal(field->name, name))
            return field;
    }
    return NULL;
}

static json_t *fallback_new(const struct schema *field)
{
    struct cor_error ignored;
    if (field->type == COR_STRING)
        return cor_str_new(field->fallback);
    return cor_json_parse(field->fallback, strlen(field->fallback), &ignored);
}

static void default_members(const struct schema *schema, json_t *mapping)
{
    cor_each_member (key, value, mapping) {
        const struct schema *member = field_named(schema, key) ?: schema->each;
        if (member && cor_type_of(value) == COR_NULL)
            cor_unset(mapping, key);
        else if (member)
            schema_default(member, cor_edit(mapping, key));
    }
    for (const struct schema *field = schema->fields; field && field->name; field++) {
        if (field->fallback && !cor_has(mapping, field->name))
            cor_put(mapping, fallback_new(field), field->name);
    }
}

void schema_default(const struct schema *schema, json_t *json)
{
    if (cor_type_of(json) != schema->type)
        return;
    if (schema->type == COR_OBJECT)
        default_members(schema, json);
    cor_each_edit (element, cor_as_array(json))
        schema_default(schema->each, element);
}

static bool check(const struct schema *schema, const json_t *json, const char *path,
                  struct cor_error *err);

/* `unit` is what is counted, or NULL if `number` is the value itself. */
static bool check_bounds(const struct schema *schema, int64_t number, const char *unit,
                         const char *path, struct cor_error *err)
{
    bool is_low = number < schema->min;
    if (!is_low && (!schema->max || number <= schema->max))
        return true;
    const char *side = is_low ? "least" : "most";
    int64_t bound = is_low ? schema->min : schema->max;
    if (!unit)
        return cor_fail(err, COR_E_INVALID, "'%s' must be at %s %" PRId64, path, side, bound);
    return cor_fail(err, COR_E_INVALID, "'%s' must have at %s %" PRId64 " %s%s", path, side, bound,
                    unit, bound == 1 ? "" : "s");
}

static int64_t count_characters(const char *utf8)
{
    int64_t count = 0;
    for (; *utf8; utf8++)
        count += ((unsigned char)*utf8 & 0xc0U) != 0x80;
    return count;
}

static bool fail_choice(const char *const *choices, const char *path, struct cor_error *err)
{
    cor_auto_buf list = {0};
    for (; *choices; choices++) {
        cor_buf_separate(&list, choices[1] ? ", " : " or ");
        cor_buf_add_str(&list, *choices);
    }
    return cor_fail(err, COR_E_INVALID, "'%s' must be %s", path, cor_buf_str(&list));
}

/* No message quotes the text, which may be a password. */
static bool check_string(const struct schema *schema, const char *text, const char *path,
                         struct cor_error *err)
{
    if (!text)
        return cor_fail(err, COR_E_INVALID, "'%s' must not hold a NUL character", path);
    if (schema->choices && !cor_is_among(text, schema->choices))
        return fail_choice(schema->choices, path, err);
    if (schema->syntax && !schema->syntax->accepts(text))
        return cor_fail(err, COR_E_INVALID, "'%s' must be %s", path, schema->syntax->name);
    return check_bounds(schema, count_characters(text), "character", path, err);
}

/* Adds the keys of `element` to the set `seen`, unless they are in it. */
static bool check_unique(const char *const *keys, const json_t *element, json_t *seen,
                         const char *path, struct cor_error *err)
{
    cor_auto_buf identity = {0};
    for (; *keys; keys++) {
        cor_buf_separate(&identity, " and ");
        cor_buf_printf(&identity, "%s ", *keys);
        cor_json_write(&identity, cor_get(element, *keys));
    }
    if (!meta_add_key(seen, cor_buf_str(&identity)))
        return cor_fail(err, COR_E_INVALID, "'%s' repeats %s", path, cor_buf_str(&identity));
    return true;
}

static bool check_elements(const struct schema *schema, const json_t *list, const char *path,
                           struct cor_error *err)
{
    json_auto_t *seen = cor_object_new();
    cor_each (element, list) {
        cor_auto_free char *inner = cor_format("%s[%zu]", path, cor_index_of(element));
        if (!check(schema->each, element, inner, err) ||
            (schema->keys && !check_unique(schema->keys, element, seen, inner, err)))
            return false;
    }
    return true;
}

static char *field_path_new(const char *path, const char *name)
{
    return cor_format("%s%s%s", path, *path ? "." : "", name);
}

static bool check_other_members(const struct schema *schema, const json_t *mapping,
                                const char *path, struct cor_error *err)
{
    cor_each_member (key, value, mapping) {
        if (field_named(schema, key))
            continue;
        cor_auto_free char *inner =
            schema->each ? cor_format("%s[%s]", path, key) : field_path_new(path, key);
        if (!schema->each)
            return cor_fail(err, COR_E_INVALID, "'%s' is not a known field", inner);
        if (!check(schema->each, value, inner, err))
            return false;
    }
    return true;
}

static bool check_fields(const struct schema *schema, const json_t *mapping, const char *path,
                         struct cor_error *err)
{
    for (const struct schema *field = schema->fields; field && field->name; field++) {
        const json_t *value = cor_get(mapping, field->name);
        if (!value && !field->is_required)
            continue;
        cor_auto_free char *inner = field_path_new(path, field->name);
        if (!value)
            return cor_fail(err, COR_E_INVALID, "'%s' is required", inner);
        if (!check(field, value, inner, err))
            return false;
    }
    return true;
}

static bool check_content(const struct schema *schema, const json_t *json, const char *path,
                          struct cor_error *err)
{
    switch (schema->type) {
    case COR_INT:
        return check_bounds(schema, cor_as_int(json, 0), NULL, path, err);
    case COR_STRING:
        return check_string(schema, cor_as_str(json), path, err);
    case COR_ARRAY:
        return check_bounds(schema, (int64_t)cor_len(json), "element", path, err) &&
               check_elements(schema, json, path, err);
    case COR_OBJECT:
        /* Unknown fields first: a misspelt one is the likely cause of a missing one. */
        return (schema->is_open || check_other_members(schema, json, path, err)) &&
               check_fields(schema, json, path, err);
    default:
        return true;
    }
}

static bool check(const struct schema *schema, const json_t *json, const char *path,
                  struct cor_error *err)
{
    enum cor_type type = cor_type_of(json);
    if (type == COR_INT && schema->may_be_int)
        return check(SCHEMA(COR_INT), json, path, err);
    if (type != schema->type)
        return cor_fail(err, COR_E_INVALID, "'%s' must be %s%s, not %s", path,
                        cor_type_name(schema->type), schema->may_be_int ? " or an integer" : "",
                        cor_type_name(type));
    return check_content(schema, json, path, err) &&
           (!schema->rule || schema->rule(json, path, err));
}

bool schema_check(const struct schema *schema, const json_t *json, struct cor_error *err)
{
    return check(schema, json, "", err);
}
