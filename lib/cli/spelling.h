/* "Did you mean": the nearest spelling of a word that is not known. */
#ifndef COR_CLI_SPELLING_H
#define COR_CLI_SPELLING_H

#include "base/vec.h"

#include <coracle/error.h>

/* The string in `known` that `word` is, or is a likely misspelling of; or NULL. */
const char *cor_nearest(const char *word, const struct cor_vec *known);

/*
 * Fails with "unknown <what> '<word>'" and the nearest spelling among the strings in `known`, or
 * all of them if none is near.
 */
bool cor_fail_unknown(struct cor_error *err, const char *what, const char *word,
                      const struct cor_vec *known);

#endif
