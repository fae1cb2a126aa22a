/* Looking things up in a schema, pruning and defaulting. */
#include "meta/schema.h"

#include <string.h>

const struct schema *schema_member(const struct schema *schema, const char *name)
{
    if (!schema)
        return NULL;
    for (const struct schema_field *field = schema->fields; field && field->name; field++) {
        if (strcmp(field->name, name) == 0)
            return field->schema;
    }
    return schema->types == SCHEMA_TYPE(COR_OBJECT) ? schema->each : NULL;
}

static bool agree_on(const char *const *keys, const json_t *a, const json_t *b)
{
    while (*keys && cor_equal(cor_get(a, *keys), cor_get(b, *keys)))
        keys++;
    return !*keys;
}

const json_t *schema_counterpart(const struct schema *schema, const json_t *list,
                                 const json_t *element)
{
    cor_each (candidate, schema->keys ? list : NULL) {
        if (agree_on(schema->keys, candidate, element))
            return candidate;
    }
    return NULL;
}

/* False for a value of the wrong type, and for one of which the schema knows nothing. */
static bool describes(const struct schema *schema, const json_t *json)
{
    return schema && schema->types & SCHEMA_TYPE(cor_type_of(json));
}

/* Pruning. */

/* False for a map such as `labels`, which takes any key and declares no field. */
static bool is_field(const struct schema *schema, const char *name)
{
    return schema && schema->fields && schema_member(schema, name);
}

/* The field of `schema` that has a field `name` in turn, as when a line lacks its indentation. */
static const char *field_with(const struct schema *schema, const char *name)
{
    for (const struct schema_field *field = schema->fields; field && field->name; field++) {
        if (is_field(field->schema, name))
            return field->name;
    }
    return NULL;
}

/* Those that `mapping` lacks come first, since a misspelling is more likely to stand for one. */
static json_t *field_names_new(const struct schema *schema, const json_t *mapping)
{
    json_t *names = cor_array_new();
    json_auto_t *present = cor_array_new();
    for (const struct schema_field *field = schema->fields; field && field->name; field++)
        cor_push(cor_has(mapping, field->name) ? present : names, cor_str_new(field->name));
    cor_append_all(names, present);
    return names;
}

static void report_unknown(const struct schema *schema, const json_t *mapping,
                           const struct field_path *path, const struct fault_handler *handler)
{
    json_auto_t *known = field_names_new(schema, mapping);
    const char *owner = field_with(schema, path->key);
    cor_auto_free char *problem =
        owner ? cor_format(" is not a known field, though '%s' has one of that name", owner)
              : cor_str_copy(" is not a known field");
    handler->handle(handler->arg, &(struct fault){path, problem, path->key, known});
}

static void prune_members(const struct schema *schema, json_t *mapping, const json_t *stored,
                          const struct field_path *path, const struct fault_handler *handler)
{
    cor_each_member (key, value, mapping) {
        const struct field_path inner = {path, key, .is_map_key = schema->each != NULL};
        const struct schema *member = schema_member(schema, key);
        if (member) {
            schema_prune(member, cor_edit(mapping, key), cor_get(stored, key), &inner, handler);
        } else if (!schema->is_open && !cor_has(stored, key)) {
            report_unknown(schema, mapping, &inner, handler);
            cor_unset(mapping, key);
        }
    }
}

void schema_prune(const struct schema *schema, json_t *json, const json_t *stored,
                  const struct field_path *path, const struct fault_handler *handler)
{
    if (!describes(schema, json))
        return;
    prune_members(schema, json, stored, path, handler);
    cor_each_edit (element, json) {
        size_t index = cor_index_of(element);
        schema_prune(schema->each, element,
                     schema_counterpart(schema, stored, element) ?: cor_at(stored, index),
                     PATH_ELEMENT(path, index), handler);
    }
}

/* Defaulting. */

static json_t *fallback_new(const struct schema *schema)
{
    struct cor_error ignored;
    return cor_json_parse(schema->fallback, strlen(schema->fallback), &ignored);
}

static void default_members(const struct schema *schema, json_t *mapping)
{
    for (const struct schema_field *field = schema->fields; field && field->name; field++) {
        if (field->schema->fallback && !cor_has(mapping, field->name))
            cor_put(mapping, fallback_new(field->schema), field->name);
    }
    cor_each_member (key, value, mapping) {
        const struct schema *member = schema_member(schema, key);
        if (member && cor_type_of(value) == COR_NULL)
            cor_unset(mapping, key);
        else if (member)
            schema_default(member, cor_edit(mapping, key));
    }
}

void schema_default(const struct schema *schema, json_t *json)
{
    if (!describes(schema, json))
        return;
    if (cor_as_object(json))
        default_members(schema, json);
    cor_each_edit (element, json)
        schema_default(schema->each, element);
}
