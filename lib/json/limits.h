/*
 * How much a file may hold. A value can take a hundred times the room of its text, so the text is
 * measured before any value is built.
 */
#ifndef COR_JSON_LIMITS_H
#define COR_JSON_LIMITS_H

#include "json/place.h"

#include <coracle/json.h>

enum {
    COR_MAX_VALUES = 4000000
};

struct cor_extent {
    size_t values;  /* scalars, lists and mappings, but not keys */
    size_t bytes;   /* of strings and keys */
    size_t depth;   /* of lists and mappings; 0 for a scalar */
    size_t empties; /* lists and mappings with nothing in them, that are items or documents */
};

/* Adds the values and bytes of `value` and all that is in it. */
void cor_extent_add(struct cor_extent *extent, const json_t *value);

/*
 * These fail, and name the limit, if `text` is over one. They stop at what is malformed, which is
 * for the parser to report.
 */

/* For the JSON objects that `text` starts with. `*used` is where it stopped. */
bool cor_check_json_extent(const char *text, size_t len, size_t *used, struct cor_error *err);

/* For YAML. `*place` is where it stopped. */
bool cor_check_yaml_extent(const char *text, size_t len, struct cor_place *place,
                           struct cor_error *err);

#endif
