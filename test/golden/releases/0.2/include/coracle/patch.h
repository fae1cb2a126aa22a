/* Patches, applied and computed locally. A result shares nothing with the arguments. */
#ifndef CORACLE_PATCH_H
#define CORACLE_PATCH_H

#include <coracle/json.h>

/* `target` after the JSON merge patch (RFC 7386) `patch`. */
json_t *cor_merge_patched_new(const json_t *target, const json_t *patch);

/*
 * The smallest merge patch that turns the object `from` into the object `to`; NULL if none is
 * needed. A null member counts as absent on both sides.
 */
json_t *cor_merge_diff_new(const json_t *from, const json_t *to);

/*
 * Whether the stored object `live` has all that `manifest` sets, by the rules of cor_plan_ensure().
 * Defaults, and whatever else others have added, make no difference.
 */
bool cor_is_converged(const json_t *live, const json_t *manifest);

/*
 * The built-in object `target` after a strategic merge patch, as `kubectl patch` gives it. The
 * target's `kind` says which lists merge by key. A patch that cannot be applied is COR_E_INVALID,
 * with the path of the offending part. Unlike kubectl, it copies no null or directive from the
 * patch, and refuses a malformed directive wherever that stands.
 */
json_t *cor_strategic_patched_new(const json_t *target, const json_t *patch, struct cor_error *err);

/*
 * Applies one operation of a JSON patch (RFC 6902) to the owned `*document`, in place. `op` is
 * "add", "remove" or "replace", and a NULL `value` is null. A failure is COR_E_INVALID, names the
 * path and the cause, and changes nothing. A path has at most 200 steps.
 *
 * Where Kubernetes departs from the RFC, so does this: "replace" adds a member that is missing, a
 * negative index counts from the end, and the empty path serves only to "replace" the document by
 * an object or an array.
 */
bool cor_json_patch_apply(json_t **document, const char *op, const char *path, const json_t *value,
                          struct cor_error *err);

#endif
