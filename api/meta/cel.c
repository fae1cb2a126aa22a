/* Walking a rule's tree: variables, logic and macros. */
#include "meta/cel.h"

#include "meta/cel_functions.h"

struct evaluation {
    struct cel_value variables[CEL_MAX_VARIABLES];
    json_t *temporaries;
    struct cel_culprit *culprit;
};

static struct cel_value evaluate(struct evaluation *state, const struct cel *node);

static bool is(struct cel_value value, bool truth)
{
    return cor_as_bool(value.json, !truth) == truth;
}

static struct cel_value evaluate_list(struct evaluation *state, const struct cel *node)
{
    json_auto_t *list = cor_array_new();
    for (size_t i = 0; i < node->count; i++) {
        struct cel_value element = evaluate(state, &node->operands[i]);
        if (!element.json)
            return CEL_ERROR;
        cor_list_add(list, element.json);
    }
    return cel_temporary(state->temporaries, cor_take(&list));
}

static void blame_field(struct evaluation *state, const struct cel *has)
{
    *state->culprit = (struct cel_culprit){evaluate(state, has->operands).json, .key = has->text};
}

/*
 * `decisive` is the value that settles the result: false for &&, and true for ||. In CEL, an
 * operand with that value does so even if another operand is an error.
 */
static struct cel_value evaluate_logic(struct evaluation *state, const struct cel *node,
                                       bool decisive)
{
    bool has_error = false;
    for (size_t i = 0; i < node->count; i++) {
        struct cel_value operand = evaluate(state, &node->operands[i]);
        if (is(operand, decisive)) {
            if (node->op == CEL_OR && node->operands[i].op == CEL_HAS)
                blame_field(state, &node->operands[i]);
            return operand;
        }
        has_error |= !operand.json;
    }
    return has_error ? CEL_ERROR : cel_bool(!decisive);
}

static struct cel_value evaluate_conditional(struct evaluation *state, const struct cel *node)
{
    struct cel_value condition = evaluate(state, &node->operands[0]);
    if (!condition.json)
        return CEL_ERROR;
    return evaluate(state, &node->operands[is(condition, true) ? 1 : 2]);
}

/* Macros. */

/* The list that a macro goes through: `collection` itself, or the keys of a mapping. */
static struct cel_value items_of(struct evaluation *state, struct cel_value collection)
{
    if (!cor_as_object(collection.json))
        return collection;
    return cel_temporary(state->temporaries, cor_sorted_keys_new(collection.json));
}

static struct cel_value evaluate_body(struct evaluation *state, const struct cel *macro,
                                      struct cel_value item)
{
    state->variables[macro->number] = item;
    return evaluate(state, &macro->operands[1]);
}

static void blame_item(struct evaluation *state, const json_t *collection, const json_t *item,
                       size_t index)
{
    *state->culprit = (struct cel_culprit){collection, .index = index, .is_map_key = true};

    /* `item` is a temporary copy of the key, so the culprit gets the mapping's own. */
    cor_each_member (key, value, collection) {
        if (cor_is(item, key))
            state->culprit->key = key;
    }
}

/* all() is an && of the bodies, and exists() an ||. */
static struct cel_value evaluate_quantifier(struct evaluation *state, const struct cel *macro,
                                            struct cel_value collection)
{
    struct cel_value items = items_of(state, collection);
    bool decisive = macro->op == CEL_EXISTS;
    bool has_error = false;
    for (size_t i = 0; i < cor_len(items.json); i++) {
        struct cel_value result = evaluate_body(state, macro, cel_element(items, i));
        if (is(result, decisive)) {
            if (macro->op == CEL_ALL)
                blame_item(state, collection.json, cor_at(items.json, i), i);
            return result;
        }
        has_error |= !result.json;
    }
    return has_error ? CEL_ERROR : cel_bool(!decisive);
}

/* Unlike the other two it never stops early, so an error for any item is the result. */
static struct cel_value evaluate_exists_one(struct evaluation *state, const struct cel *macro,
                                            struct cel_value collection)
{
    struct cel_value items = items_of(state, collection);
    size_t matches = 0;
    for (size_t i = 0; i < cor_len(items.json); i++) {
        struct cel_value result = evaluate_body(state, macro, cel_element(items, i));
        if (!result.json)
            return CEL_ERROR;
        matches += is(result, true);
    }
    return cel_bool(matches == 1);
}

static struct cel_value evaluate_macro(struct evaluation *state, const struct cel *macro)
{
    struct cel_value collection = evaluate(state, &macro->operands[0]);
    if (!collection.json)
        return CEL_ERROR;
    if (macro->op == CEL_ALL || macro->op == CEL_EXISTS)
        return evaluate_quantifier(state, macro, collection);
    return evaluate_exists_one(state, macro, collection);
}

static struct cel_value evaluate_call(struct evaluation *state, const struct cel *call)
{
    struct cel_value a = evaluate(state, &call->operands[0]);
    struct cel_value b = call->count > 1 ? evaluate(state, &call->operands[1]) : a;
    return a.json && b.json ? cel_call(call, a, b, state->temporaries) : CEL_ERROR;
}

static struct cel_value evaluate(struct evaluation *state, const struct cel *node)
{
    switch (node->op) {
    case CEL_BOOL:
        return cel_bool(node->number);
    case CEL_INT:
        return cel_temporary(state->temporaries, cor_int_new(node->number));
    case CEL_STRING:
        return cel_temporary(state->temporaries, cor_str_new(node->text));
    case CEL_VARIABLE:
        return state->variables[node->number];
    case CEL_LIST:
        return evaluate_list(state, node);
    case CEL_AND:
    case CEL_OR:
        return evaluate_logic(state, node, node->op == CEL_OR);
    case CEL_CONDITIONAL:
        return evaluate_conditional(state, node);
    case CEL_ALL:
    case CEL_EXISTS:
    case CEL_EXISTS_ONE:
        return evaluate_macro(state, node);
    default:
        return evaluate_call(state, node);
    }
}

bool cel_holds(const struct cel *rule, const struct schema *schema, const json_t *self,
               const json_t *old_self, struct cel_culprit *culprit)
{
    json_auto_t *temporaries = cor_array_new();
    struct evaluation state = {
        .variables = {[CEL_SELF] = {self, schema}, [CEL_OLD_SELF] = {old_self, schema}},
        .temporaries = temporaries,
        .culprit = culprit,
    };
    *culprit = (struct cel_culprit){0};
    return is(evaluate(&state, rule), true);
}
