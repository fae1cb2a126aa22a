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
 * A copy of `live` with every field that `rendered` sets. A field that `last_outline` has and
 * `rendered` lacks is removed. The result equals `live` if the server would store `rendered` that
 * way. See cor_plan_ensure() for the rules.
 */
json_t *cor_converged_new(const json_t *live, const json_t *rendered, const json_t *last_outline);

/*
 * Whether `a` and `b` are one quantity to the server, as "500m" and "0.5" are. `a` is the stored
 * value of the member `key`, in a mapping whose own key is `parent`.
 */
bool cor_are_one_quantity(const char *parent, const char *key, const json_t *a, const json_t *b);

/* What `kubectl apply` makes of a manifest. */

/*
 * A copy of `live`, which may be NULL, with every field that `manifest` sets. A field that the last
 * applied manifest had and this one lacks is removed. Metadata that the server assigns is never
 * taken from `manifest`.
 */
json_t *cor_applied_new(const json_t *live, const json_t *manifest);

#endif
