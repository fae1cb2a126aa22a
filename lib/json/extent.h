/* How large the values of a file may be. A value can take a hundred times the room of its text. */
#ifndef COR_JSON_EXTENT_H
#define COR_JSON_EXTENT_H

#include <coracle/json.h>

enum {
    COR_MAX_DEPTH = 200,
    COR_MAX_VALUES = 4000000,
};

struct cor_extent {
    size_t values; /* scalars, lists and mappings, but not keys */
    size_t bytes;  /* of strings and keys */
    size_t depth;  /* of lists and mappings; 0 for a scalar */
};

/* Adds `value` and all that is in it. The depth becomes the greater of the two. */
void cor_extent_add(struct cor_extent *extent, const json_t *value);

/* Fails, and names the limit, if either figure is over it. */
bool cor_check_extent(size_t values, size_t depth, struct cor_error *err);

/* The same for the JSON objects that `text` starts with, unparsed. `*used` is where it stopped. */
bool cor_check_json_extent(const char *text, size_t len, size_t *used, struct cor_error *err);

#endif
