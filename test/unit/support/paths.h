/*
 * How cases name the parts of an object, and what they accept there.
 *
 *     spec.replicas    pools[0].name    labels[a.io/b]    conditions[type=Ready].status
 */
#ifndef TEST_SUPPORT_PATHS_H
#define TEST_SUPPORT_PATHS_H

#include <coracle/json.h>

/* The value at `path`, or NULL. */
const json_t *path_get(const json_t *json, const char *path);

/* Stores a copy of `value`; null removes. An index just past the end of a list appends. */
void path_set(json_t *json, const char *path, const json_t *value);

/* Whether `text` is `pattern`, in which * stands for any text. */
bool text_matches(const char *pattern, const char *text);

/* Deep equality, except that strings are patterns and that null stands for absence. */
bool value_matches(const json_t *pattern, const json_t *value);

#endif
