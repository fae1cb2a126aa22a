/*
 * The rules of CRDs, in the Common Expression Language (CEL). codegen/compile_cel.c turns each into
 * a constant tree, and fails the build on any part of the language that is not listed here. The
 * list has only what our CRDs use, so a new rule may need a new entry.
 *
 * Nothing here checks types, since an API server does so before it takes a CRD.
 */
#ifndef API_META_CEL_H
#define API_META_CEL_H

#include "meta/schema.h"

enum cel_op {
    /* These have no operands. */
    CEL_BOOL,     /* `number` is 0 or 1 */
    CEL_INT,      /* `number` */
    CEL_STRING,   /* `text` */
    CEL_VARIABLE, /* `number` is its slot */

    /* These decide for themselves which operands to evaluate. */
    CEL_LIST,
    CEL_AND,
    CEL_OR,
    CEL_CONDITIONAL,

    /* Macros. Their operands are a collection and a body, whose variable is in slot `number`. */
    CEL_ALL,
    CEL_EXISTS,
    CEL_EXISTS_ONE,

    /* The rest are functions of one or two values. A method's first operand is its receiver. */
    CEL_SELECT, /* the field `text` */
    CEL_HAS,    /* likewise */
    CEL_INDEX,
    CEL_NOT,
    CEL_EQUAL,
    CEL_NOT_EQUAL,
    CEL_LESS,
    CEL_LESS_OR_EQUAL,
    CEL_GREATER,
    CEL_GREATER_OR_EQUAL,
    CEL_IN,
    CEL_SUBTRACT,
    CEL_SIZE,
    CEL_CONTAINS,
    CEL_MATCHES,  /* `regex` */
    CEL_FIND_ALL, /* `regex`, which has the form [class]+ */
    CEL_TO_STRING,
    CEL_DURATION, /* only of what cor_duration_parse() reads, in whole milliseconds */
    CEL_QUANTITY,
};

/* The slots of variables. Those of macros follow, from the outermost inwards. */
enum {
    CEL_SELF,
    CEL_OLD_SELF,
    CEL_MAX_VARIABLES = 8,
};

struct cel {
    uint8_t op;    /* enum cel_op */
    uint8_t count; /* of operands */
    int32_t number;
    union {
        const char *text;
        const struct regex *regex;
    };
    const struct cel *operands;
};

/*
 * What probably broke a rule: the element or key for which the outermost all() was false, or the
 * field that was there in !(has(a) || has(b)). `collection` is NULL if there is no such thing.
 */
struct cel_culprit {
    const json_t *collection;
    const char *key;
    size_t index;
    bool is_map_key;
};

/*
 * Whether `rule` is true of `self`, which fits `schema`. `old_self` may be NULL. As in the server,
 * a rule that ends in an error, such as by reading an absent field, does not hold.
 */
bool cel_holds(const struct cel *rule, const struct schema *schema, const json_t *self,
               const json_t *old_self, struct cel_culprit *culprit);

#endif
