/*
 * Paths into JSON, as users write them in a ManifestWork. This is the part of kubectl's JSONPath
 * that leads to values, without the braces:
 *
 *     .a.b   .a\.b   ['a']   .*      members
 *     [0]   [-1]   [1:3]   [*]       elements
 *     [?(@.a)]   [?(@.a.b=="c")]     elements that pass a test; also != < <= > >=
 *
 * What is missing gives no value and no error. Recursive descent and unions are refused.
 */
#ifndef CONTROLLERS_AGENT_JSONPATH_H
#define CONTROLLERS_AGENT_JSONPATH_H

#include <coracle/json.h>

/*
 * A list that shares the values at `path` with `root`. NULL, with COR_E_INVALID, if the path is
 * malformed.
 */
json_t *jsonpath_find_new(const json_t *root, const char *path, struct cor_error *err);

/* Cuts the final ".key" off `path`, and returns that key, owned. NULL if it ends otherwise. */
char *jsonpath_take_last_key(char *path, struct cor_error *err);

/* The value at a JSON pointer (RFC 6901), or NULL. */
const json_t *jsonpath_at_pointer(const json_t *root, const char *pointer);

#endif
