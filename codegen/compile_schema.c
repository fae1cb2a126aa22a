#include "compile_schema.h"

#include "compile_cel.h"
#include "compile_regex.h"
#include "pattern_descriptions.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define INT_OR_STRING "x-kubernetes-int-or-string"
#define LIST_KEYS "x-kubernetes-list-map-keys"
#define LIST_TYPE "x-kubernetes-list-type"
#define PRESERVES "x-kubernetes-preserve-unknown-fields"
#define RULES "x-kubernetes-validations"

static const char *const schema_keywords[] = {
    "additionalProperties",
    "anyOf",
    "default",
    "description",
    "enum",
    "format",
    "items",
    "maximum",
    "maxItems",
    "maxLength",
    "maxProperties",
    "minimum",
    "minItems",
    "minLength",
    "minProperties",
    "pattern",
    "properties",
    "required",
    "type",
    "x-kubernetes-map-type",
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    PRESERVES,
    RULES,
    NULL,
};

/* One OpenAPI schema, and the initializer of the struct schema that is being made of it. */
struct node {
    struct source *source;
    const json_t *json;
    struct cor_buf members;
    struct cor_error *err;
};

static const char *compile_schema(struct source *source, const json_t *json, struct cor_error *err);

static void set_member(struct node *node, const char *member, const char *value)
{
    cor_buf_printf(&node->members, ".%s = %s, ", member, value);
}

static bool refuse(struct cor_error *err, const char *keyword)
{
    return cor_fail(err, COR_E_INVALID, "cannot compile this '%s'", keyword);
}

static bool check_keywords(const json_t *json, const char *const *known, struct cor_error *err)
{
    cor_each_member (keyword, value, json) {
        if (!cor_is_among(keyword, known))
            return cor_fail(err, COR_E_INVALID, "cannot compile '%s'", keyword);
    }
    return cor_as_object(json) || cor_fail(err, COR_E_INVALID, "it must be a mapping");
}

/* Scalars, and sizes. */

static const char *types_of(const json_t *json)
{
    static const char *const types[][2] = {
        {"array", "SCHEMA_TYPE(COR_ARRAY)"},   {"boolean", "SCHEMA_TYPE(COR_BOOL)"},
        {"integer", "SCHEMA_TYPE(COR_INT)"},   {"object", "SCHEMA_TYPE(COR_OBJECT)"},
        {"string", "SCHEMA_TYPE(COR_STRING)"},
    };
    if (cor_get_bool(json, false, INT_OR_STRING))
        return "SCHEMA_TYPE(COR_INT) | SCHEMA_TYPE(COR_STRING)";
    for (size_t i = 0; i < COR_COUNT(types); i++) {
        if (cor_is(json, types[i][0], "type"))
            return types[i][1];
    }
    /* A schema may lack a type only if it does nothing but preserve unknown fields. */
    bool says_nothing = cor_len(json) == (size_t)cor_has(json, "description") + 1;
    return cor_has(json, PRESERVES) && says_nothing ? "0" : NULL;
}

static bool compile_type(struct node *node)
{
    if (!types_of(node->json))
        return refuse(node->err, "type");
    set_member(node, "types", types_of(node->json));
    if (cor_get_bool(node->json, false, PRESERVES))
        set_member(node, "is_open", "true");
    return true;
}

/* `anyOf` may repeat that a value is an integer or a string, or give a choice of IP formats. */
static bool compile_alternatives(struct node *node)
{
    if (!cor_has(node->json, "anyOf"))
        return true;
    cor_auto_buf text = {0};
    cor_json_write(&text, cor_get(node->json, "anyOf"));
    if (strcmp(text.data, "[{\"format\":\"ipv4\"},{\"format\":\"ipv6\"}]") == 0)
        set_member(node, "formats", "FORMAT_IPV4 | FORMAT_IPV6");
    else if (strcmp(text.data, "[{\"type\":\"integer\"},{\"type\":\"string\"}]") != 0)
        return refuse(node->err, "anyOf");
    return true;
}

/* The server does not check an integer against its format, so neither do we. */
static bool compile_format(struct node *node)
{
    const char *format = cor_get_str(node->json, "format");
    if (cor_str_equal(format, "date-time"))
        set_member(node, "formats", "FORMAT_DATE_TIME");
    else if (cor_str_equal(format, "ipv4"))
        set_member(node, "formats", "FORMAT_IPV4");
    else if (cor_str_equal(format, "ipv6"))
        set_member(node, "formats", "FORMAT_IPV6");
    else if (format && !cor_is_among(format, COR_STRINGS("int32", "int64")))
        return refuse(node->err, "format");
    return true;
}

static bool compile_bounds(struct node *node, const char *member, const char *min_keyword,
                           const char *max_keyword)
{
    const json_t *min = cor_get(node->json, min_keyword);
    const json_t *max = cor_get(node->json, max_keyword);
    if ((min && cor_type_of(min) != COR_INT) || (max && cor_type_of(max) != COR_INT))
        return cor_fail(node->err, COR_E_INVALID, "its bounds must be integers");
    if (!min && !max)
        return true;

    cor_auto_free char *lowest = min ? cor_format("%" PRId64, cor_as_int(min, 0)) : NULL;
    cor_auto_free char *bounds =
        cor_format("{%s, %" PRId64 "}", lowest ?: "INT64_MIN", cor_as_int(max, INT64_MAX));
    set_member(node, member, source_define(node->source, "struct schema_bounds", bounds));
    return true;
}

static bool compile_sizes(struct node *node)
{
    return compile_bounds(node, "range", "minimum", "maximum") &&
           compile_bounds(node, "length", "minLength", "maxLength") &&
           compile_bounds(node, "length", "minItems", "maxItems") &&
           compile_bounds(node, "length", "minProperties", "maxProperties");
}

static bool compile_strings(struct node *node, const char *member, const char *keyword)
{
    const json_t *strings = cor_get(node->json, keyword);
    cor_each (string, strings) {
        if (!cor_as_str(string))
            return refuse(node->err, keyword);
    }
    if (strings)
        set_member(node, member, source_define_strings(node->source, strings));
    return true;
}

static bool compile_pattern(struct node *node)
{
    const char *pattern = cor_get_str(node->json, "pattern");
    if (!pattern)
        return true;
    const char *regex = compile_regex(node->source, pattern, node->err);
    if (!regex)
        return false;

    cor_auto_free char *description = pattern_description_new(pattern);
    cor_auto_buf element = {0};
    cor_buf_printf(&element, "{%s, ", regex);
    add_literal(&element, description);
    cor_buf_add_char(&element, '}');
    set_member(node, "pattern", source_define(node->source, "struct schema_pattern", element.data));
    return true;
}

static void compile_default(struct node *node)
{
    if (!cor_has(node->json, "default"))
        return;
    cor_auto_buf text = {0};
    cor_auto_buf literal = {0};
    cor_json_write(&text, cor_get(node->json, "default"));
    add_literal(&literal, text.data);
    set_member(node, "fallback", literal.data);
}

/* Lists and mappings. */

static bool compile_fields(struct node *node)
{
    if (!cor_has(node->json, "properties"))
        return true;
    cor_auto_buf fields = {0};
    cor_each_member (name, property, cor_get(node->json, "properties")) {
        const char *schema = compile_schema(node->source, property, node->err);
        if (!schema)
            return cor_wrap(node->err, "%s", name);
        cor_buf_add_char(&fields, '{');
        add_literal(&fields, name);
        cor_buf_printf(&fields, ", %s}, ", schema);
    }
    cor_buf_add_str(&fields, "{0}");
    set_member(node, "fields", source_define(node->source, "struct schema_field", fields.data));
    return true;
}

/* The server would put a default here in place of a null, which schema_default() does not. */
static bool compile_each(struct node *node)
{
    const json_t *each =
        cor_get(node->json, "items") ?: cor_get(node->json, "additionalProperties");
    if (!each)
        return true;
    if (cor_has(each, "default"))
        return refuse(node->err, "default");
    const char *schema = compile_schema(node->source, each, node->err);
    if (!schema)
        return false;
    set_member(node, "each", schema);
    if (cor_is(node->json, "set", LIST_TYPE))
        set_member(node, "is_set", "true");
    return true;
}

/* Rules. */

/* The keys of a path such as ".spec.ports". NULL for any other form. */
static json_t *field_path_new(const char *text)
{
    json_auto_t *keys = cor_array_new();
    while (*text == '.') {
        const char *key = ++text;
        while (isalnum((unsigned char)*text))
            text++;
        cor_push(keys, cor_strn_new(key, (size_t)(text - key)));
    }
    return *text ? NULL : cor_take(&keys);
}

static bool compile_rule(struct node *node, const json_t *rule, struct cor_buf *rules)
{
    if (!check_keywords(rule, COR_STRINGS("fieldPath", "message", "reason", "rule"), node->err))
        return false;
    json_auto_t *path = field_path_new(cor_get_str_or(rule, "", "fieldPath"));
    if (!path)
        return refuse(node->err, "fieldPath");
    if (!cor_get_str(rule, "message"))
        return cor_fail(node->err, COR_E_INVALID, "each rule needs a 'message'");
    bool is_transition;
    const char *expression =
        compile_cel(node->source, cor_get_str_or(rule, "", "rule"), &is_transition, node->err);
    if (!expression)
        return false;

    cor_buf_printf(rules, "{%s, ", expression);
    add_literal(rules, cor_get_str(rule, "message"));
    cor_buf_printf(rules, ", %s, %s}, ",
                   cor_len(path) ? source_define_strings(node->source, path) : "NULL",
                   is_transition ? "true" : "false");
    return true;
}

static bool compile_rules(struct node *node)
{
    if (!cor_has(node->json, RULES))
        return true;
    cor_auto_buf rules = {0};
    cor_each (rule, cor_get(node->json, RULES)) {
        if (!compile_rule(node, rule, &rules))
            return false;
    }
    cor_buf_add_str(&rules, "{0}");
    set_member(node, "rules", source_define(node->source, "struct schema_rule", rules.data));
    return true;
}

/* Defines a struct schema, and returns its name; or NULL. */
static const char *compile_schema(struct source *source, const json_t *json, struct cor_error *err)
{
    struct node node = {source, json, .err = err};
    compile_default(&node);
    bool ok = check_keywords(json, schema_keywords, err) && compile_type(&node) &&
              compile_alternatives(&node) && compile_format(&node) && compile_sizes(&node) &&
              compile_strings(&node, "choices", "enum") && compile_pattern(&node) &&
              compile_fields(&node) && compile_strings(&node, "required", "required") &&
              compile_each(&node) && compile_strings(&node, "keys", LIST_KEYS) &&
              compile_rules(&node);
    cor_auto_free char *element = cor_format("{%s}", cor_buf_str(&node.members));
    cor_buf_release(&node.members);
    return ok ? source_define(source, "struct schema", element) : NULL;
}

/* The schema of `version`, with the fields that every object has. */
static json_t *root_new(const json_t *version)
{
    json_t *root = cor_copy(cor_get(version, "schema", "openAPIV3Schema")) ?: cor_object_new();
    cor_set_str(root, "string", "properties", "apiVersion", "type");
    cor_set_str(root, "string", "properties", "kind", "type");
    cor_set_str(root, "object", "properties", "metadata", "type");
    cor_set_bool(root, true, "properties", "metadata", PRESERVES);
    return root;
}

bool compile_crd(struct source *source, const json_t *crd, struct cor_buf *elements,
                 struct cor_error *err)
{
    cor_each (version, cor_get(crd, "spec", "versions")) {
        if (!cor_get_bool(version, false, "served"))
            continue;
        json_auto_t *root = root_new(version);
        const char *schema = compile_schema(source, root, err);
        if (!schema)
            return false;

        cor_auto_free char *api_version = cor_format(
            "%s/%s", cor_get_str_or(crd, "", "spec", "group"), cor_get_str_or(version, "", "name"));
        cor_buf_add_str(elements, "    {");
        add_literal(elements, api_version);
        cor_buf_add_str(elements, ", ");
        add_literal(elements, cor_get_str_or(crd, "", "spec", "names", "kind"));
        cor_buf_printf(elements, ", %s, %s},\n", schema,
                       cor_has(version, "subresources", "status") ? "true" : "false");
    }
    return true;
}
