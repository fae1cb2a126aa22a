/* Finds where a JSON string, object or array ends, many bytes at a time. It checks nothing else. */
#ifndef COR_JSON_NESTING_H
#define COR_JSON_NESTING_H

#include <stdbool.h>
#include <stddef.h>

/* How far an object or array that arrives in pieces has got. Zeroed, it stands before that. */
struct cor_nesting {
    size_t depth;
    bool in_string;
    bool after_backslash;
};

/* The position after the closing bracket, or NULL if that is not before `end`. */
const char *cor_nesting_scan(struct cor_nesting *nesting, const char *at, const char *end);

/* The position after the quote that closes the string whose content starts `at`, or NULL. */
const char *cor_string_scan(const char *at, const char *end);

#endif
