#include <coracle/selector.h>

#include "base/text.h"
#include "object/requirement.h"

#include <coracle/names.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

void cor_selector_free(struct cor_selector *selector)
{
    if (!selector)
        return;
    cor_vec_each (struct requirement, requirement, &selector->requirements) {
        free(requirement->key);
        json_decref(requirement->values);
        free(requirement);
    }
    cor_vec_release(&selector->requirements);
    free(selector);
}

static bool parse_int(const char *text, long long *number)
{
    char *end;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return end != text && !*end && !errno;
}

static bool check_value(const json_t *value, enum relation relation, struct cor_error *err)
{
    const char *text = cor_as_str(value);
    long long number;
    if (cor_type_of(value) != COR_STRING)
        return cor_fail(err, COR_E_INVALID, "a label value must be a string, not %s",
                        cor_type_name(cor_type_of(value)));
    if (!cor_is_label_value(text))
        return cor_fail(err, COR_E_INVALID, "'%s' is not a valid label value", text ?: "\\0");
    if ((relation == GREATER || relation == LESS) && !parse_int(text, &number))
        return cor_fail(err, COR_E_INVALID, "'%s' is not an integer", text);
    return true;
}

static bool require(struct cor_selector *selector, const char *key, enum relation relation,
                    const json_t *values, struct cor_error *err)
{
    if (!cor_is_label_key(key))
        return cor_fail(err, COR_E_INVALID, "'%s' is not a valid label key", key);
    cor_each (value, values) {
        if (!check_value(value, relation, err))
            return false;
    }

    struct requirement *requirement = cor_alloc(sizeof *requirement);
    *requirement = (struct requirement){cor_str_copy(key), relation, cor_copy(values)};
    cor_vec_push(&selector->requirements, requirement);
    return true;
}

/* From a LabelSelector. */

static bool check_type(const json_t *json, enum cor_type type, const char *what,
                       struct cor_error *err)
{
    return !cor_has(json) || cor_type_of(json) == type ||
           cor_fail(err, COR_E_INVALID, "%s must be %s, not %s", what, cor_type_name(type),
                    cor_type_name(cor_type_of(json)));
}

static bool add_labels(struct cor_selector *selector, const json_t *labels, struct cor_error *err)
{
    if (!check_type(labels, COR_OBJECT, "'matchLabels'", err))
        return false;
    cor_each_member (key, value, labels) {
        json_auto_t *values = cor_array_new();
        cor_append(values, value);
        if (!require(selector, key, EQUALS, values, err))
            return cor_wrap(err, "'matchLabels.%s'", key);
    }
    return true;
}

static bool find_operator(const char *name, enum relation *relation)
{
    static const char *const names[] = {
        [IN] = "In", [NOT_IN] = "NotIn", [EXISTS] = "Exists", [ABSENT] = "DoesNotExist"};
    for (*relation = 0; *relation < COR_COUNT(names); ++*relation) {
        if (cor_str_equal(names[*relation], name))
            return true;
    }
    return false;
}

static bool add_expression(struct cor_selector *selector, const json_t *expression,
                           struct cor_error *err)
{
    const char *name = cor_get_str_or(expression, "", "operator");
    const json_t *values = cor_get(expression, "values");
    enum relation relation;
    if (!check_type(expression, COR_OBJECT, "an expression", err) ||
        !check_type(cor_get(expression, "key"), COR_STRING, "'key'", err) ||
        !check_type(values, COR_ARRAY, "'values'", err))
        return false;
    if (!find_operator(name, &relation))
        return cor_fail(err, COR_E_INVALID,
                        "operator '%s' is not one of In, NotIn, Exists and DoesNotExist", name);

    bool needs_values = relation == IN || relation == NOT_IN;
    if (needs_values != (cor_len(values) > 0))
        return cor_fail(err, COR_E_INVALID, "operator '%s' %s 'values'", name,
                        needs_values ? "needs" : "takes no");
    return require(selector, cor_get_str_or(expression, "", "key"), relation, values, err);
}

static bool add_expressions(struct cor_selector *selector, const json_t *expressions,
                            struct cor_error *err)
{
    if (!check_type(expressions, COR_ARRAY, "'matchExpressions'", err))
        return false;
    cor_each (expression, expressions) {
        if (!add_expression(selector, expression, err))
            return cor_wrap(err, "'matchExpressions[%zu]'", cor_index_of(expression));
    }
    return true;
}

struct cor_selector *cor_selector_new(const json_t *label_selector, struct cor_error *err)
{
    cor_auto(cor_selector) selector = cor_alloc(sizeof *selector);
    selector->matches_nothing = !cor_has(label_selector);
    if (!check_type(label_selector, COR_OBJECT, "a selector", err) ||
        !add_labels(selector, cor_get(label_selector, "matchLabels"), err) ||
        !add_expressions(selector, cor_get(label_selector, "matchExpressions"), err))
        return NULL;
    return cor_take(&selector);
}

/* From text. Each step moves `*at` past what it takes. */

static bool take(const char **at, const char *symbol)
{
    *at += strspn(*at, BLANKS);
    if (!cor_starts_with(*at, symbol))
        return false;
    *at += strlen(symbol);
    return true;
}

/* A key, a value or an operator's name, which may be empty. */
static json_t *take_word_new(const char **at)
{
    const char *start = *at + strspn(*at, BLANKS);
    size_t len = strcspn(start, BLANKS "=!<>(),");
    *at = start + len;
    return cor_strn_new(start, len);
}

static bool take_relation(const char **at, enum relation *relation, struct cor_error *err)
{
    static const struct {
        const char *text;
        enum relation relation;
    } symbols[] = {{"==", EQUALS}, {"=", EQUALS}, {"!=", DIFFERS}, {">", GREATER}, {"<", LESS}};

    for (size_t i = 0; i < COR_COUNT(symbols); i++) {
        *relation = symbols[i].relation;
        if (take(at, symbols[i].text))
            return true;
    }

    json_auto_t *word = take_word_new(at);
    *relation = cor_is(word, "in") ? IN : cor_is(word, "notin") ? NOT_IN : EXISTS;
    return *relation != EXISTS || cor_is(word, "") ||
           cor_fail(err, COR_E_INVALID, "'%s' is not one of =, ==, !=, <, >, in and notin",
                    cor_as_str(word));
}

static bool take_values(const char **at, enum relation relation, json_t *values,
                        struct cor_error *err)
{
    if (relation == EXISTS || relation == ABSENT)
        return true;
    bool is_set = relation == IN || relation == NOT_IN;
    if (is_set && !take(at, "("))
        return cor_fail(err, COR_E_INVALID, "expected '(' before the values");
    do
        cor_push(values, take_word_new(at));
    while (is_set && take(at, ","));
    return !is_set || take(at, ")") ||
           cor_fail(err, COR_E_INVALID, "expected ')' after the values");
}

static bool take_requirement(const char **at, struct cor_selector *selector, struct cor_error *err)
{
    bool is_negated = take(at, "!");
    json_auto_t *key = take_word_new(at);
    json_auto_t *values = cor_array_new();
    enum relation relation = ABSENT;
    return (is_negated || take_relation(at, &relation, err)) &&
           take_values(at, relation, values, err) &&
           require(selector, cor_as_str(key), relation, values, err);
}

static bool add_text(struct cor_selector *selector, const char *at, struct cor_error *err)
{
    if (!at[strspn(at, BLANKS)])
        return true;
    do {
        if (!take_requirement(&at, selector, err))
            return false;
    } while (take(&at, ","));
    return !*at || cor_fail(err, COR_E_INVALID, "expected ',' before '%s'", at);
}

struct cor_selector *cor_selector_parse(const char *text, struct cor_error *err)
{
    cor_auto(cor_selector) selector = cor_alloc(sizeof *selector);
    if (!add_text(selector, text, err)) {
        cor_wrap(err, "invalid selector '%s'", text);
        return NULL;
    }
    return cor_take(&selector);
}

/* Matching. */

static bool is_among(const char *label, const json_t *values)
{
    cor_each (value, values) {
        if (cor_is(value, label))
            return true;
    }
    return false;
}

static bool is_less(const char *a, const char *b)
{
    long long left;
    long long right;
    return a && b && parse_int(a, &left) && parse_int(b, &right) && left < right;
}

static bool is_met(const struct requirement *requirement, const char *label)
{
    switch (requirement->relation) {
    case EQUALS:
    case IN:
        return is_among(label, requirement->values);
    case DIFFERS:
    case NOT_IN:
        return !is_among(label, requirement->values);
    case GREATER:
        return is_less(cor_as_str(cor_at(requirement->values, 0)), label);
    case LESS:
        return is_less(label, cor_as_str(cor_at(requirement->values, 0)));
    case EXISTS:
        return label != NULL;
    case ABSENT:
        return label == NULL;
    }
    return false;
}

static bool matches_nothing(const struct cor_selector *selector)
{
    return !selector || selector->matches_nothing;
}

bool cor_selector_is_empty(const struct cor_selector *selector)
{
    return !matches_nothing(selector) && selector->requirements.len == 0;
}

bool cor_selector_matches(const struct cor_selector *selector, const json_t *labels)
{
    if (matches_nothing(selector))
        return false;
    cor_vec_each (struct requirement, requirement, &selector->requirements) {
        if (!is_met(requirement, cor_get_str(labels, requirement->key)))
            return false;
    }
    return true;
}
