/* Complaints on stderr, and the exit statuses that go with them. */
#ifndef COR_CLI_USAGE_H
#define COR_CLI_USAGE_H

#include "base/vec.h"

#include <coracle/error.h>

#include <stdio.h>

enum cor_exit {
    COR_EXIT_OK = 0,
    COR_EXIT_FAILED = 1,
    COR_EXIT_USAGE = 2,
};

/* Whether `stream` is a terminal that understands escape sequences. */
bool cor_is_terminal(FILE *stream);

/* Prints one line that cannot steer a terminal. */
void cor_remark(const char *format, ...) COR_PRINTF(1, 2);

/* Prints "error: <message>" in the same way. Returns COR_EXIT_FAILED. */
enum cor_exit cor_complain(const char *message);

/* The string in `known` that `word` is, or is a likely misspelling of; or NULL. */
const char *cor_nearest(const char *word, const struct cor_vec *known);

/*
 * Fails with "unknown <what> '<word>'" and the nearest spelling among the strings in `known`, or
 * all of them if none is near.
 */
bool cor_fail_unknown(struct cor_error *err, const char *what, const char *word,
                      const struct cor_vec *known);

#endif
