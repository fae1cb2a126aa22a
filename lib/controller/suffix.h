/*
 * The random ends of generated names. We choose them, not the server, so that a create which got no
 * answer can be repeated under the same name, and meets its first attempt instead of doubling it.
 *
 * `unsettled` is a mapping that holds such suffixes from pass to pass. Each step has a `suffix`.
 */
#ifndef COR_CONTROLLER_SUFFIX_H
#define COR_CONTROLLER_SUFFIX_H

#include "controller/plan.h"

/* Gives `step` the suffix of its earlier attempt, or else a new one that no cached object has. */
void cor_suffix_choose(json_t *unsettled, struct cor_step *step, struct cor_loop *loop);

/* Forgets the suffix, since it is known what became of the create. */
void cor_suffix_settle(json_t *unsettled, const struct cor_step *step);

/* The same, if the cache has what an earlier attempt made. */
void cor_suffix_settle_if_cached(json_t *unsettled, struct cor_step *step);

/* Whether `object`, which has the step's name, was made by it and not by somebody else. */
bool cor_suffix_is_earlier_attempt(const struct cor_step *step, struct cor_span object);

#endif
