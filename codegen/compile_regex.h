/*
 * Compiles a regular expression into the tables of meta/regex.h.
 *
 * It knows this much of Go's syntax: ASCII characters, punctuation after a backslash, `.`, classes
 * with ranges, groups, `|`, `?`, `*`, `+`, `^` and `$`. Anything else is COR_E_INVALID.
 */
#ifndef CODEGEN_COMPILE_REGEX_H
#define CODEGEN_COMPILE_REGEX_H

#include "source.h"

/* Defines a struct regex, and returns its name; or NULL. */
const char *compile_regex(struct source *source, const char *pattern, struct cor_error *err);

/* The same, for regex_span(): `pattern` must have the form [class]+. */
const char *compile_run_regex(struct source *source, const char *pattern, struct cor_error *err);

#endif
