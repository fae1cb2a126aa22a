/* One path, written as in cor_watch.fields, and the values that it leads to in JSON text. */
#ifndef COR_CACHE_FIELD_PATH_H
#define COR_CACHE_FIELD_PATH_H

#include "json/span.h"

/* Whether `path` is well formed. The other functions require that. */
bool cor_field_is_path(const char *path);

/* Takes the first key off `*path`, which must be well formed and not empty. */
struct cor_span cor_field_take_key(const char **path);

/* Calls `visit` with each string at `path` in `value`. A list stands for its elements. */
void cor_field_visit(const char *path, struct cor_span value,
                     void (*visit)(void *arg, const char *text), void *arg);

/* Whether `value` has anything at one of `paths`. Null and an empty list count as absent. */
bool cor_has_any_field(const char *const *paths, struct cor_span value);

/* A term of cor_watch.only_with is "PATH" or "PATH=TEXT". This returns its path. Owned. */
char *cor_field_term_path_new(const char *term);

/*
 * Whether `value` meets one of `terms`. It meets "PATH" if it has anything there, and "PATH=TEXT"
 * if it has that string there.
 */
bool cor_meets_any_term(const char *const *terms, struct cor_span value);

#endif
