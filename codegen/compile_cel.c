/*
 * A parser by recursive descent, from the loosest operator to the tightest. Each step returns the
 * initializer of a struct cel, or NULL after an error.
 */
#include "compile_cel.h"

#include "base/text.h"
#include "base/vec.h"
#include "compile_regex.h"
#include "meta/cel.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct parser {
    struct source *source;
    const char *at;
    const char *variables[CEL_MAX_VARIABLES]; /* their names, by slot */
    size_t variable_count;
    bool reads_old_self;
    struct cor_vec strings; /* all that were made, to be freed at the end */
    struct cor_error *err;
};

/* A name or an operator of the language, and its enum cel_op. A table ends in a NULL name. */
struct word {
    const char *name;
    const char *op;
};

static const struct word relations[] = {
    {"==", "CEL_EQUAL"},
    {"!=", "CEL_NOT_EQUAL"},
    {"<=", "CEL_LESS_OR_EQUAL"},
    {"<", "CEL_LESS"},
    {">=", "CEL_GREATER_OR_EQUAL"},
    {">", "CEL_GREATER"},
    {"in", "CEL_IN"},
    {0},
};

static const struct word differences[] = {{"-", "CEL_SUBTRACT"}, {0}};

/* Each takes one argument. */
static const struct word functions[] = {
    {"duration", "CEL_DURATION"},
    {"quantity", "CEL_QUANTITY"},
    {"size", "CEL_SIZE"},
    {"string", "CEL_TO_STRING"},
    {0},
};

/* Each takes one argument besides its receiver. */
static const struct word methods[] = {
    {"contains", "CEL_CONTAINS"},
    {"isLessThan", "CEL_LESS"},
    {0},
};

static const struct word macros[] = {
    {"all", "CEL_ALL"},
    {"exists", "CEL_EXISTS"},
    {"exists_one", "CEL_EXISTS_ONE"},
    {0},
};

static const char *parse_expression(struct parser *parser);

/* Hands `owned` to the parser, so that no step has to free what it is given. */
static const char *keep(struct parser *parser, char *owned)
{
    cor_vec_push(&parser->strings, owned);
    return owned;
}

static const char *op_of(const struct word *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->op;
}

/* Tokens. */

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static char peek(struct parser *parser)
{
    while (isspace((unsigned char)*parser->at))
        parser->at++;
    return *parser->at;
}

static bool accept(struct parser *parser, const char *token)
{
    size_t len = strlen(token);
    if (peek(parser) != *token || !cor_starts_with(parser->at, token) ||
        (is_name_character(*token) && is_name_character(parser->at[len])))
        return false;
    parser->at += len;
    return true;
}

static const char *accept_op(struct parser *parser, const struct word *table)
{
    while (table->name && !accept(parser, table->name))
        table++;
    return table->op;
}

static const char *fail_here(struct parser *parser)
{
    if (peek(parser))
        cor_fail(parser->err, COR_E_INVALID, "cannot compile what starts at '%s'", parser->at);
    else
        cor_fail(parser->err, COR_E_INVALID, "it ends too soon");
    return NULL;
}

static const char *fail_unknown(struct parser *parser, const char *what, const char *name)
{
    cor_fail(parser->err, COR_E_INVALID, "cannot compile the %s '%s'", what, name);
    return NULL;
}

/* Returns `result`, if that is no error and `token` comes next. */
static const char *followed_by(struct parser *parser, const char *result, const char *token)
{
    return !result || accept(parser, token) ? result : fail_here(parser);
}

/* Kubernetes spells a dash in the name of a field as "__dash__". We do not undo such escapes. */
static const char *parse_name(struct parser *parser)
{
    if (!isalpha((unsigned char)peek(parser)))
        return fail_here(parser);
    const char *start = parser->at;
    while (is_name_character(*parser->at))
        parser->at++;
    const char *name = keep(parser, cor_format("%.*s", (int)(parser->at - start), start));
    return strstr(name, "__") ? fail_unknown(parser, "escaped name", name) : name;
}

/* The content of a string literal. Its only escapes are those of backslashes and quotes. */
static const char *parse_text(struct parser *parser)
{
    char quote = peek(parser);
    if (quote != '\'' && quote != '"')
        return fail_here(parser);
    cor_auto_buf text = {0};
    for (parser->at++; *parser->at != quote; parser->at++) {
        bool is_escape = *parser->at == '\\';
        if (!parser->at[is_escape] || (is_escape && !strchr("\\'\"", parser->at[1])))
            return fail_here(parser);
        parser->at += is_escape;
        cor_buf_add_char(&text, *parser->at);
    }
    parser->at++;
    return keep(parser, cor_str_copy(cor_buf_str(&text)));
}

/* Nodes. */

/*
 * The initializer of a node. `members` is the text of its other members, such as ", .number = 1".
 * An operand is NULL if it failed to parse, and the result then is too.
 */
static const char *node_of(struct parser *parser, const char *op, const char *members,
                           const char *const *operands, size_t count)
{
    cor_auto_buf list = {0};
    for (size_t i = 0; i < count; i++) {
        if (!operands[i])
            return NULL;
        cor_buf_separate(&list, ", ");
        cor_buf_add_str(&list, operands[i]);
    }
    const char *name = count ? source_define(parser->source, "struct cel", list.data) : "NULL";
    return keep(parser, cor_format("{%s, %zu%s, .operands = %s}", op, count, members, name));
}

#define NODE(parser, op, members, ...)                                                             \
    node_of(parser, op, members, (const char *const[]){__VA_ARGS__},                               \
            COR_COUNT(((const char *const[]){__VA_ARGS__})))

static const char *leaf(struct parser *parser, const char *op, const char *members)
{
    return node_of(parser, op, members, NULL, 0);
}

static const char *with_number(struct parser *parser, long long number)
{
    return keep(parser, cor_format(", .number = %lld", number));
}

static const char *with_text(struct parser *parser, const char *text)
{
    struct cor_buf member = {0};
    cor_buf_add_str(&member, ", .text = ");
    add_literal(&member, text);
    return keep(parser, cor_buf_take(&member));
}

/* Operands. */

static const char *parse_integer(struct parser *parser)
{
    char *end;
    long long number = strtoll(parser->at, &end, 10);
    if (end == parser->at || is_name_character(*end) || *end == '.' || llabs(number) > INT32_MAX)
        return fail_here(parser);
    parser->at = end;
    return leaf(parser, "CEL_INT", with_number(parser, number));
}

/* One or more operands with `separator` between them, as the operands of `op`. */
static const char *parse_series(struct parser *parser, const char *first, const char *separator,
                                const char *(*parse_operand)(struct parser *), const char *op)
{
    const char *operands[UINT8_MAX] = {first};
    size_t count = 1;
    while (operands[count - 1] && count < COR_COUNT(operands) && accept(parser, separator))
        operands[count++] = parse_operand(parser);
    return node_of(parser, op, "", operands, count);
}

static const char *parse_list(struct parser *parser)
{
    if (accept(parser, "]"))
        return leaf(parser, "CEL_LIST", "");
    const char *first = parse_expression(parser);
    return followed_by(parser, parse_series(parser, first, ",", parse_expression, "CEL_LIST"), "]");
}

/* The node for has(a.b) is that for a.b with another operator, so we only replace that. */
static const char *as_presence_test(struct parser *parser, const char *argument)
{
    static const char selection[] = "{CEL_SELECT";
    if (!cor_starts_with(argument, selection))
        return fail_unknown(parser, "argument of", "has");
    return keep(parser, cor_format("{CEL_HAS%s", argument + strlen(selection)));
}

static const char *parse_function(struct parser *parser, const char *name)
{
    const char *op = op_of(functions, name);
    if (!op && strcmp(name, "has") != 0)
        return fail_unknown(parser, "function", name);
    const char *argument = followed_by(parser, parse_expression(parser), ")");
    if (!argument)
        return NULL;
    return op ? NODE(parser, op, "", argument) : as_presence_test(parser, argument);
}

/* An inner variable hides an outer one of the same name. */
static const char *variable_named(struct parser *parser, const char *name)
{
    for (size_t slot = parser->variable_count; slot-- > 0;) {
        if (strcmp(parser->variables[slot], name) == 0) {
            parser->reads_old_self |= slot == CEL_OLD_SELF;
            return leaf(parser, "CEL_VARIABLE", with_number(parser, (long long)slot));
        }
    }
    return fail_unknown(parser, "name", name);
}

static const char *parse_primary(struct parser *parser)
{
    if (accept(parser, "("))
        return followed_by(parser, parse_expression(parser), ")");
    if (accept(parser, "["))
        return parse_list(parser);
    if (accept(parser, "true"))
        return leaf(parser, "CEL_BOOL", with_number(parser, true));
    if (accept(parser, "false"))
        return leaf(parser, "CEL_BOOL", with_number(parser, false));
    if (isdigit((unsigned char)peek(parser)) || peek(parser) == '-')
        return parse_integer(parser);
    if (!isalpha((unsigned char)peek(parser))) {
        const char *text = parse_text(parser);
        return text ? leaf(parser, "CEL_STRING", with_text(parser, text)) : NULL;
    }
    const char *name = parse_name(parser);
    if (!name)
        return NULL;
    return accept(parser, "(") ? parse_function(parser, name) : variable_named(parser, name);
}

/* What follows a dot. The steps for methods start after the opening parenthesis. */

static const char *parse_macro(struct parser *parser, const char *op, const char *collection)
{
    size_t slot = parser->variable_count;
    if (slot == CEL_MAX_VARIABLES)
        return fail_here(parser);
    parser->variables[slot] = followed_by(parser, parse_name(parser), ",");
    if (!parser->variables[slot])
        return NULL;

    parser->variable_count++;
    const char *body = parse_expression(parser);
    parser->variable_count--;
    return NODE(parser, op, with_number(parser, (long long)slot), collection, body);
}

static const char *parse_search(struct parser *parser, bool finds_all, const char *text)
{
    const char *pattern = parse_text(parser);
    if (!pattern)
        return NULL;
    const char *regex =
        (finds_all ? compile_run_regex : compile_regex)(parser->source, pattern, parser->err);
    if (!regex)
        return NULL;
    const char *members = keep(parser, cor_format(", .regex = %s", regex));
    return NODE(parser, finds_all ? "CEL_FIND_ALL" : "CEL_MATCHES", members, text);
}

static const char *parse_method(struct parser *parser, const char *name, const char *receiver)
{
    if (op_of(macros, name))
        return parse_macro(parser, op_of(macros, name), receiver);
    if (op_of(methods, name))
        return NODE(parser, op_of(methods, name), "", receiver, parse_expression(parser));
    if (strcmp(name, "matches") == 0 || strcmp(name, "findAll") == 0)
        return parse_search(parser, strcmp(name, "findAll") == 0, receiver);
    return fail_unknown(parser, "method", name);
}

static const char *parse_member(struct parser *parser, const char *receiver)
{
    const char *name = parse_name(parser);
    if (!name)
        return NULL;
    if (accept(parser, "("))
        return followed_by(parser, parse_method(parser, name, receiver), ")");
    return NODE(parser, "CEL_SELECT", with_text(parser, name), receiver);
}

/* Operators. */

static const char *parse_unary(struct parser *parser)
{
    if (accept(parser, "!"))
        return NODE(parser, "CEL_NOT", "", parse_unary(parser));
    const char *result = parse_primary(parser);
    while (result) {
        if (accept(parser, "."))
            result = parse_member(parser, result);
        else if (accept(parser, "["))
            result = NODE(parser, "CEL_INDEX", "", result,
                          followed_by(parser, parse_expression(parser), "]"));
        else
            break;
    }
    return result;
}

static const char *parse_binary(struct parser *parser, const struct word *operators,
                                const char *(*parse_operand)(struct parser *))
{
    const char *result = parse_operand(parser);
    for (const char *op; result && (op = accept_op(parser, operators));)
        result = NODE(parser, op, "", result, parse_operand(parser));
    return result;
}

static const char *parse_difference(struct parser *parser)
{
    return parse_binary(parser, differences, parse_unary);
}

static const char *parse_relation(struct parser *parser)
{
    return parse_binary(parser, relations, parse_difference);
}

static const char *parse_and(struct parser *parser)
{
    const char *first = parse_relation(parser);
    return peek(parser) == '&' ? parse_series(parser, first, "&&", parse_relation, "CEL_AND")
                               : first;
}

static const char *parse_or(struct parser *parser)
{
    const char *first = parse_and(parser);
    return peek(parser) == '|' ? parse_series(parser, first, "||", parse_and, "CEL_OR") : first;
}

static const char *parse_expression(struct parser *parser)
{
    const char *condition = parse_or(parser);
    if (!condition || !accept(parser, "?"))
        return condition;
    const char *if_true = followed_by(parser, parse_or(parser), ":");
    if (!if_true)
        return NULL;
    return NODE(parser, "CEL_CONDITIONAL", "", condition, if_true, parse_expression(parser));
}

const char *compile_cel(struct source *source, const char *rule, bool *is_transition,
                        struct cor_error *err)
{
    struct parser parser = {
        .source = source,
        .at = rule,
        .variables = {[CEL_SELF] = "self", [CEL_OLD_SELF] = "oldSelf"},
        .variable_count = CEL_OLD_SELF + 1,
        .err = err,
    };
    const char *tree = parse_expression(&parser);
    if (tree && peek(&parser))
        tree = fail_here(&parser);
    const char *name = tree ? source_define(source, "struct cel", tree) : NULL;
    if (!name)
        cor_wrap(err, "rule '%s'", rule);
    *is_transition = parser.reads_old_self;

    cor_vec_each (char, string, &parser.strings)
        free(string);
    cor_vec_release(&parser.strings);
    return name;
}
