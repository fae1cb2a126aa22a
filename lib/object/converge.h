/* Bringing a live object to what a controller renders, while keeping what others put there. */
#ifndef COR_OBJECT_CONVERGE_H
#define COR_OBJECT_CONVERGE_H

#include <coracle/json.h>

/*
 * Which fields `rendered` sets, without their values: each scalar is 0, and a list whose elements
 * have distinct names is a mapping by name. Clusters store this, so its form must not change.
 */
json_t *cor_outline_new(const json_t *rendered);

/*
 * `live`, with all that `rendered` sets and without all else that `last_outline` shows. It equals
 * `live` if that is how the server would store `rendered`. See cor_plan_ensure() for the rules.
 */
json_t *cor_converged_new(const json_t *live, const json_t *rendered, const json_t *last_outline);

/* Whether the server stores `b` as `a`, at `key` of a mapping that is found under `parent`. */
bool cor_are_one_quantity(const char *parent, const char *key, const json_t *a, const json_t *b);

/* What `kubectl apply` makes of a manifest. */

/*
 * `live`, which may be NULL, with all that `manifest` sets and without what the last manifest that
 * kubectl applied set besides. Metadata that the server assigns is never taken from `manifest`.
 */
json_t *cor_applied_new(const json_t *live, const json_t *manifest);

#endif
