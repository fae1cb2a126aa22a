/* Patches, applied and computed locally. No argument is changed or shared with the result. */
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
 * The built-in object `target` after a strategic merge patch, as `kubectl patch` gives it. The
 * target's `kind` says which lists merge by key. A patch that cannot be applied is COR_E_INVALID,
 * with the path of the offending part. Unlike kubectl, it copies no null or directive from the
 * patch, and refuses a malformed directive wherever that stands.
 */
json_t *cor_strategic_patched_new(const json_t *target, const json_t *patch, struct cor_error *err);

#endif
