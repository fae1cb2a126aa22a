/*
 * What an agent does in its cluster for a wrapper.
 *
 * It keeps notes in each object, under NOTES: "wrappers" has the names of those that list the
 * object, with true for those that own it, and "wasUpdated" says that it was once written by
 * other means than server-side apply.
 */
#ifndef SIM_MANIFESTS_H
#define SIM_MANIFESTS_H

#include "site.h"

#define NOTES "agent"

/* The entry of a wrapper's `manifestConfigs` for an object, or NULL. */
const json_t *manifest_config(const json_t *wrapper, const json_t *object);

/* The `resourceMeta` that stands for `manifest` in a ManifestWork's status. */
json_t *manifest_meta_new(const json_t *manifest, size_t ordinal);

/* Applies it by its update strategy. Returns NULL, or the cluster's error. */
const char *manifest_apply(struct site *site, const json_t *wrapper, const json_t *manifest,
                           bool is_refused);

/*
 * Lets go of what the wrapper `name` has listed and `wrapper`, which may be NULL, does not. An
 * object is deleted with its last owner.
 */
void manifests_release(struct site *site, const char *name, const json_t *wrapper);

#endif
