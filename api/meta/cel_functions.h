/* CEL's values, and its functions and operators on them. Only cel.c needs these. */
#ifndef API_META_CEL_FUNCTIONS_H
#define API_META_CEL_FUNCTIONS_H

#include "meta/cel.h"

/* A duration is an integer of milliseconds. A quantity is its text, with a schema of its own. */
struct cel_value {
    const json_t *json;          /* borrowed; NULL for an error */
    const struct schema *schema; /* or NULL */
};

#define CEL_ERROR ((struct cel_value){0})

struct cel_value cel_bool(bool truth);

/* Hands `owned` to the list `temporaries`, which lives as long as the evaluation. */
struct cel_value cel_temporary(json_t *temporaries, json_t *owned);

struct cel_value cel_element(struct cel_value list, size_t index);

/* Applies the function that `call` names. Neither value is an error, but `b` may be unused. */
struct cel_value cel_call(const struct cel *call, struct cel_value a, struct cel_value b,
                          json_t *temporaries);

#endif
