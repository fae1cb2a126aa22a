/* The `workloadTweaks` of a v1beta1 set. */
#ifndef CONTROLLERS_YURTAPPSET_TWEAKS_H
#define CONTROLLERS_YURTAPPSET_TWEAKS_H

#include "yurtappset/set.h"

/*
 * Applies the tweaks of `pool` to its workload: every tweak's replicas and images, and then every
 * tweak's patches. A failure is COR_E_INVALID, names the patch, and leaves the workload half done.
 */
bool yas_tweak(json_t **workload, const struct yas_set *set, const char *pool,
               struct cor_error *err);

/* Whether any tweak of `pool` has a patch. */
bool yas_has_patches(const struct yas_set *set, const char *pool);

/* Whether a workload or its template has a container or an init container of that name. */
bool yas_has_container(const json_t *workload, const char *name);

#endif
