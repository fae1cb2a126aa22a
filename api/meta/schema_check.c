/* Checking a value against a schema. */
#include "meta/cel.h"
#include "meta/schema.h"
#include "meta/values.h"

#include <coracle/timestamp.h>

#include <arpa/inet.h>
#include <inttypes.h>

/* The result of checking a value, from best to worst. It decides which CEL rules are evaluated. */
enum validity {
    VALID,
    INVALID,  /* its own rules are skipped, since they would repeat the error */
    BLOCKING, /* so are those of all values around it, which rely on its type and size */
};

static enum validity worse(enum validity a, enum validity b)
{
    return a > b ? a : b;
}

/* A value under check. */
struct subject {
    const struct schema *schema;
    const json_t *json;
    const json_t *old;
    const struct field_path *path;
    const struct fault_handler *handler;
};

static bool check(const struct subject *subject);

/* Scalars, and sizes. */

static bool check_type(const struct subject *subject)
{
    unsigned types = subject->schema->types;
    enum cor_type type = cor_type_of(subject->json);
    if (!types || types & SCHEMA_TYPE(type))
        return true;

    cor_auto_buf wanted = {0};
    for (enum cor_type each = COR_OBJECT; each > COR_NULL; each--) {
        if (types & SCHEMA_TYPE(each)) {
            cor_buf_separate(&wanted, " or ");
            cor_buf_add_str(&wanted, cor_type_name(each));
        }
    }
    bool needs_quotes = types & SCHEMA_TYPE(COR_STRING) && type > COR_NULL && type < COR_STRING;
    fault_report(subject->handler, subject->path, "must be %s, not %s%s", cor_buf_str(&wanted),
                 cor_type_name(type), needs_quotes ? "; put it in quotes" : "");
    return false;
}

static enum validity check_range(const struct subject *subject)
{
    const struct schema_bounds *range = subject->schema->range;
    int64_t number = cor_as_int(subject->json, 0);
    if (!range || (number >= range->min && number <= range->max))
        return VALID;
    bool is_low = number < range->min;
    fault_report(subject->handler, subject->path, "must be at %s %" PRId64,
                 is_low ? "least" : "most", is_low ? range->min : range->max);
    return INVALID;
}

static enum validity check_length(const struct subject *subject, const char *unit)
{
    const struct schema_bounds *bounds = subject->schema->length;
    int64_t length = bounds ? (int64_t)meta_size(subject->json) : 0;
    if (!bounds || (length >= bounds->min && length <= bounds->max))
        return VALID;
    bool is_short = length < bounds->min;
    int64_t bound = is_short ? bounds->min : bounds->max;
    fault_report(subject->handler, subject->path, "must have at %s %" PRId64 " %s%s",
                 is_short ? "least" : "most", bound, unit, bound == 1 ? "" : "s");
    return is_short ? INVALID : BLOCKING;
}

static enum validity check_choice(const struct subject *subject)
{
    const char *const *choices = subject->schema->choices;
    const char *text = cor_as_str(subject->json);
    if (!choices || (text && cor_is_among(text, choices)))
        return VALID;

    json_auto_t *known = cor_array_new();
    cor_auto_buf problem = {0};
    for (const char *const *choice = choices; *choice; choice++) {
        const char *lead = choice == choices ? " must be " : choice[1] ? ", " : " or ";
        cor_buf_printf(&problem, "%s%s", lead, *choice);
        cor_push(known, cor_str_new(*choice));
    }
    subject->handler->handle(subject->handler->arg,
                             &(struct fault){subject->path, cor_buf_str(&problem), text, known});
    return BLOCKING;
}

static bool has_format(const char *text, unsigned formats)
{
    int64_t seconds;
    struct in6_addr address;
    return (formats & FORMAT_DATE_TIME && cor_timestamp_parse(text, &seconds)) ||
           (formats & FORMAT_IPV4 && inet_pton(AF_INET, text, &address) == 1) ||
           (formats & FORMAT_IPV6 && inet_pton(AF_INET6, text, &address) == 1);
}

static const char *format_name(unsigned formats)
{
    switch (formats) {
    case FORMAT_DATE_TIME:
        return "a time such as 2026-01-02T03:04:05Z";
    case FORMAT_IPV4:
        return "an IPv4 address";
    case FORMAT_IPV6:
        return "an IPv6 address";
    default:
        return "an IP address";
    }
}

static enum validity check_syntax(const struct subject *subject)
{
    const struct schema *schema = subject->schema;
    struct meta_text text = meta_text_of(subject->json);
    if (schema->formats && !has_format(cor_get_str_or(subject->json, ""), schema->formats))
        fault_report(subject->handler, subject->path, "must be %s", format_name(schema->formats));
    else if (schema->pattern && !regex_search(schema->pattern->regex, text.data, text.len))
        fault_report(subject->handler, subject->path, "must %s", schema->pattern->description);
    else
        return VALID;
    return INVALID;
}

/* Lists and mappings. */

/* What tells `element` from the others in a list that must not repeat one. */
static void add_identity(struct cor_buf *identity, const struct schema *list, const json_t *element)
{
    if (list->is_set)
        cor_json_write(identity, element);
    for (const char *const *key = list->keys; key && *key; key++) {
        cor_json_write(identity, cor_get(element, *key));
        cor_buf_add_char(identity, ',');
    }
}

static void report_repeat(const struct subject *list, size_t index, size_t first)
{
    cor_auto_buf keys = {0};
    for (const char *const *key = list->schema->keys; key && *key; key++)
        cor_buf_printf(&keys, "%s%s %s ", keys.len ? "" : "the ", *key, key[1] ? "and" : "of");
    cor_auto_free char *earlier = field_path_text_new(PATH_ELEMENT(list->path, first));
    fault_report(list->handler, PATH_ELEMENT(list->path, index), "repeats %s'%s'",
                 cor_buf_str(&keys), earlier);
}

static enum validity check_unique(const struct subject *list)
{
    if ((!list->schema->keys && !list->schema->is_set) || cor_len(list->json) < 2)
        return VALID;

    enum validity validity = VALID;
    json_auto_t *first_indexes = cor_object_new();
    cor_auto_buf identity = {0};
    cor_each (element, list->json) {
        cor_buf_truncate(&identity, 0);
        add_identity(&identity, list->schema, element);
        int64_t first = cor_get_int(first_indexes, -1, cor_buf_str(&identity));
        if (first < 0) {
            cor_set_int(first_indexes, (int64_t)cor_index_of(element), cor_buf_str(&identity));
        } else {
            report_repeat(list, cor_index_of(element), (size_t)first);
            validity = INVALID;
        }
    }
    return validity;
}

static enum validity check_elements(const struct subject *list)
{
    bool allows_rules = true;
    cor_each (element, list->schema->each ? list->json : NULL) {
        allows_rules &= check(&(struct subject){
            .schema = list->schema->each,
            .json = element,
            .old = schema_counterpart(list->schema, list->old, element),
            .path = PATH_ELEMENT(list->path, cor_index_of(element)),
            .handler = list->handler,
        });
    }
    return allows_rules ? check_unique(list) : BLOCKING;
}

static enum validity check_members(const struct subject *mapping)
{
    const struct schema *schema = mapping->schema;
    bool allows_rules = true;
    for (const char *const *name = schema->required; name && *name; name++) {
        if (!cor_has(mapping->json, *name)) {
            fault_report(mapping->handler, PATH_FIELD(mapping->path, *name), "is required");
            allows_rules = false;
        }
    }
    cor_each_member (key, value, mapping->json) {
        const struct field_path path = {mapping->path, key, .is_map_key = schema->each != NULL};
        const struct subject member = {schema_member(schema, key), value,
                                       cor_get(mapping->old, key), &path, mapping->handler};
        allows_rules &= !member.schema || check(&member);
    }
    return allows_rules ? VALID : BLOCKING;
}

static enum validity check_content(const struct subject *subject)
{
    enum validity validity;
    switch (cor_type_of(subject->json)) {
    case COR_INT:
        return check_range(subject);
    case COR_STRING:
        return check_choice(subject) ?: check_length(subject, "character") ?: check_syntax(subject);
    case COR_ARRAY:
        validity = check_length(subject, "element");
        return worse(validity, check_elements(subject));
    case COR_OBJECT:
        validity = check_length(subject, "member");
        return worse(validity, check_members(subject));
    default:
        return VALID;
    }
}

/* Rules. */

/*
 * Reports `problem` for the field that the keys in `rest` lead to from `json`, which is at `path`.
 * If the culprit is a member or an element of that field, the report names the culprit instead.
 */
static void report_rule(const struct subject *subject, const char *problem, const char *const *rest,
                        const json_t *json, const struct field_path *path,
                        const struct cel_culprit *culprit)
{
    if (rest && *rest) {
        report_rule(subject, problem, rest + 1, cor_get(json, *rest), PATH_FIELD(path, *rest),
                    culprit);
        return;
    }
    const struct field_path inner = {path, culprit->key, culprit->index, culprit->is_map_key};
    bool is_inside = json && json == culprit->collection;
    subject->handler->handle(subject->handler->arg,
                             &(struct fault){is_inside ? &inner : path, .problem = problem});
}

static void check_rules(const struct subject *subject)
{
    const struct schema_rule *rule = subject->schema->rules;
    for (; rule && rule->expression; rule++) {
        struct cel_culprit culprit;
        if ((rule->is_transition && !subject->old) ||
            cel_holds(rule->expression, subject->schema, subject->json, subject->old, &culprit))
            continue;
        cor_auto_free char *problem = cor_format(": %s", rule->message);
        report_rule(subject, problem, rule->field_path, subject->json, subject->path, &culprit);
    }
}

/* Returns whether the rules around the value may run. */
static bool check(const struct subject *subject)
{
    if (subject->old && cor_equal(subject->json, subject->old))
        return true;
    enum validity validity = check_type(subject) ? check_content(subject) : BLOCKING;
    if (validity == VALID)
        check_rules(subject);
    return validity != BLOCKING;
}

void schema_check(const struct schema *schema, const json_t *json, const json_t *old,
                  const struct field_path *path, const struct fault_handler *handler)
{
    check(&(struct subject){schema, json, old, path, handler});
}
