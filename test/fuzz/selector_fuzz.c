/*
 * Selectors, as text and as a LabelSelector. The reference turns either into a list of expressions,
 * in which the operator may also be Gt or Lt.
 */
#include "support/fixtures.h"
#include "support/pattern.h"
#include "support/selector_text.h"
#include "support/target.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BLANK "[ \t\r\n]"
#define WORD "[^ \t\r\n=!<>(),]"
#define NAME "[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?"
#define DNS_PART "[a-z0-9]([a-z0-9-]*[a-z0-9])?"

enum {
    LABEL_SETS = 8
};

static bool is_value(const char *text)
{
    static struct pattern value = {"^(" NAME ")?$"};
    return matches(&value, text) && strlen(text) <= 63;
}

static bool is_key(const char *text)
{
    static struct pattern key = {"^(" DNS_PART "(\\." DNS_PART ")*/)?" NAME "$"};
    if (!matches(&key, text))
        return false;
    const char *slash = strchr(text, '/');
    return slash ? slash - text <= 253 && is_value(slash + 1) : is_value(text);
}

static bool read_integer(const char *text, long long *number)
{
    errno = 0;
    *number = text ? strtoll(text, NULL, 10) : 0;
    return text && *text && !text[strspn(text, "0123456789")] && !errno;
}

static bool is_valid(const json_t *expression)
{
    const char *name = cor_get_str(expression, "operator");
    const json_t *values = cor_get(expression, "values");
    long long number;
    cor_each (value, values) {
        if (!is_value(cor_as_str(value)))
            return false;
    }
    if (!is_key(cor_get_str(expression, "key")) || (values && !cor_as_array(values)))
        return false;
    if (cor_is_among(name, COR_STRINGS("Gt", "Lt")))
        return read_integer(cor_as_str(cor_at(values, 0)), &number);
    return cor_is_among(name, cor_len(values) ? COR_STRINGS("In", "NotIn")
                                              : COR_STRINGS("Exists", "DoesNotExist"));
}

static bool is_met(const json_t *expression, const json_t *labels)
{
    const char *name = cor_get_str(expression, "operator");
    const char *label = cor_get_str(labels, cor_get_str(expression, "key"));
    long long have;
    long long bound;
    if (cor_is_among(name, COR_STRINGS("Gt", "Lt")))
        return read_integer(label, &have) &&
               read_integer(cor_as_str(cor_at(cor_get(expression, "values"), 0)), &bound) &&
               (*name == 'G' ? have > bound : have < bound);

    bool is_found = label && strstr(name, "Exist");
    cor_each (value, cor_get(expression, "values"))
        is_found |= cor_is(value, label);
    return is_found != (strstr(name, "Not") != NULL);
}

static json_t *add_expression(json_t *expressions, const char *key, const char *name)
{
    json_t *expression = cor_object_new();
    cor_set_str(expression, key, "key");
    cor_set_str(expression, name, "operator");
    cor_push(expressions, expression);
    return expression;
}

static void add_values(json_t *expression, const char *list)
{
    static struct pattern padded = {"^" BLANK "*(" WORD "*)" BLANK "*$"};
    cor_auto_free char *copy = cor_str_copy(list);
    for (char *rest = copy, *item; (item = strsep(&rest, ","));) {
        json_auto_t *parts = groups_new(&padded, item);
        cor_push(expression, cor_str_new(parts ? group(parts, 1) : item), "values");
    }
}

/* Takes the requirement that `text` starts with, and returns its length with its comma, or 0. */
static size_t add_requirement(json_t *expressions, const char *text)
{
    static struct pattern bare = {"^" BLANK "*(!?)" BLANK "*(" WORD "+)" BLANK "*(,|$)"};
    static struct pattern single = {"^" BLANK "*(" WORD "+)" BLANK "*(==?|!=|<|>)([^,]*)(,|$)"};
    static struct pattern set = {"^" BLANK "*(" WORD "+)" BLANK "+(in|notin)" BLANK
                                 "*\\(([^)]*)\\)" BLANK "*(,|$)"};
    json_auto_t *parts = groups_new(&bare, text);
    if (parts) {
        add_expression(expressions, group(parts, 2), *group(parts, 1) ? "DoesNotExist" : "Exists");
    } else if ((parts = groups_new(&single, text) ?: groups_new(&set, text))) {
        char symbol = *group(parts, 2);
        const char *name = strchr("=i", symbol)   ? "In"
                           : strchr("!n", symbol) ? "NotIn"
                           : symbol == '>'        ? "Gt"
                                                  : "Lt";
        add_values(add_expression(expressions, group(parts, 1), name), group(parts, 3));
    }
    return json_string_length(cor_at(parts, 0));
}

/* NULL if it is malformed. */
static json_t *text_expressions_new(const char *text)
{
    json_auto_t *expressions = cor_array_new();
    bool has_more = text[strspn(text, " \t\r\n")];
    while (has_more) {
        size_t len = add_requirement(expressions, text);
        if (len == 0)
            return NULL;
        text += len;
        has_more = text[-1] == ',';
    }
    return cor_take(&expressions);
}

static json_t *object_expressions_new(const json_t *selector)
{
    const json_t *labels = cor_get(selector, "matchLabels");
    const json_t *listed = cor_get(selector, "matchExpressions");
    if (labels != cor_as_object(labels) || listed != cor_as_array(listed) ||
        cor_find(listed, "operator", "Gt") || cor_find(listed, "operator", "Lt"))
        return NULL;
    json_t *expressions = cor_copy(listed) ?: cor_array_new();
    cor_each_member (key, value, labels)
        cor_append(add_expression(expressions, key, "In"), value, "values");
    return expressions;
}

/* Labels on the keys that the expressions name, so that each may be met or not. */
static json_t *labels_new(const json_t *expressions, struct dice *dice)
{
    json_t *labels = cor_object_new();
    cor_each (expression, expressions) {
        const char *own = cor_as_str(draw(dice, cor_get(expression, "values")));
        const char *choices[] = {own, own, NULL, "", "7", "x"};
        cor_set_str(labels, choices[roll(dice, COR_COUNT(choices))],
                    cor_get_str(expression, "key"));
    }
    return labels;
}

static void check_matching(const struct cor_selector *selector, const json_t *expressions,
                           struct dice dice)
{
    require(cor_selector_is_empty(selector) == !cor_len(expressions), "it is wrong on being empty");
    for (int i = 0; i < LABEL_SETS; i++) {
        json_auto_t *labels = labels_new(expressions, &dice);
        bool want = true;
        cor_each (expression, expressions)
            want &= is_met(expression, labels);
        require(cor_selector_matches(selector, labels) == want, "it should %s %s",
                want ? "match" : "not match", json_dumps(labels, 0));
    }
}

static void check_round_trip(const struct cor_selector *selector, const json_t *expressions,
                             struct dice dice)
{
    cor_auto_buf text = {0};
    cor_auto_buf again = {0};
    struct cor_error err;
    require(write_selector(&text, selector), "it has no text form");
    cor_auto(cor_selector) read = cor_selector_parse(cor_buf_str(&text), &err);
    require(read, "%s", err.message);
    write_selector(&again, read);
    require(cor_str_equal(text.data, again.data), "'%s' became '%s'", text.data, again.data);
    check_matching(read, expressions, dice);
}

static void check(struct cor_span input)
{
    json_auto_t *json = strict_json_new(input);
    cor_auto_free char *text = input_text_new(input);
    struct cor_error err;
    cor_auto(cor_selector) selector =
        cor_as_object(json) ? cor_selector_new(json, &err) : cor_selector_parse(text, &err);
    json_auto_t *expressions =
        cor_as_object(json) ? object_expressions_new(json) : text_expressions_new(text);

    bool is_well_formed = expressions;
    cor_each (expression, expressions)
        is_well_formed &= is_valid(expression);
    require(!selector == !is_well_formed, "%s", selector ? "it should be refused" : err.message);
    if (selector) {
        check_matching(selector, expressions, dice_for(input));
        check_round_trip(selector, expressions, dice_for(input));
    } else {
        require_refusal(&err);
    }
}

static void add_seeds(json_t *seeds)
{
    const char *const *keys = COR_STRINGS("selector", "nodepoolSelector", "nodeSelector");
    for (; *keys; keys++) {
        json_auto_t *values = fixture_values_new(*keys);
        cor_append_all(seeds, values);
    }
    cor_push(seeds, cor_str_new("a.io/b=c, d != e,f in (g, h),i notin (),!j,k,l>5,m<9,n==o"));
    cor_push(seeds, json_pack("{s[{sssss[ss]}{ssss}]}", "matchExpressions", "key", "a", "operator",
                              "NotIn", "values", "b", "c", "key", "d", "operator", "DoesNotExist"));
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 80};
