/*
 * YurtAppSet, of the group `apps.openyurt.io`.
 *
 * It has two unrelated shapes, named after the versions that brought them. A v1alpha1 set lists its
 * pools; a v1beta1 set has `spec.workload` and takes its pools from NodePools. Either can be read
 * through either version, so an object's `apiVersion` says nothing about its shape.
 */
#ifndef API_OPENYURT_YURTAPPSET_H
#define API_OPENYURT_YURTAPPSET_H

#include <coracle/object.h>

extern const struct cor_kind kind_yurt_app_set;
extern const struct cor_kind kind_node_pool;

#define YURT_POOL_LABEL "apps.openyurt.io/pool-name"

/* On the workloads of a v1alpha1 set. */
#define YURT_PATCH_ANNOTATION "apps.openyurt.io/patch"

/* On the workloads of a v1beta1 set. */
#define YURT_SET_LABEL "apps.openyurt.io/ref-yurtappset"
#define YURT_NODE_POOL_ANNOTATION "apps.openyurt.io/ref-nodepool"

/* On a Node: the NodePool that it is in. */
#define YURT_NODE_LABEL "apps.openyurt.io/nodepool"

/* Despite the key, the value is the whole name of a ControllerRevision. */
#define YURT_REVISION_LABEL "apps.openyurt.io/controller-revision-hash"

/* It marks the ControllerRevision that holds a set's rollout, and is no part of its history. */
#define YURT_ROLLOUT_STATE "coracle.dev/rollout-state"

bool yurt_is_v1beta1(const json_t *set);
int64_t yurt_history_limit(const json_t *set);

/* The kind that a set makes; NULL unless its `workloadTemplate` holds exactly one template. */
const struct cor_kind *yurt_workload_kind(const json_t *set);

/* That template, of a set that has a workload kind. */
const json_t *yurt_template(const json_t *set);

/* The member of a `workloadTemplate` that holds the template for `kind`. */
const char *yurt_template_key(const struct cor_kind *kind);

/*
 * These check a set, as OpenYurt's webhook would have. The error is COR_E_INVALID and names the
 * first bad field. Whether the pods are valid is left to the server.
 */
bool yurt_validate_v1alpha1(const json_t *set, struct cor_error *err);
bool yurt_validate_v1beta1(const json_t *set, struct cor_error *err);

/* The same for a workload that has been patched. Paths in the message start with `root`. */
bool yurt_validate_patched(const json_t *workload, const char *root, struct cor_error *err);

/*
 * Gives a v1alpha1 `workloadTemplate` the selector of `set` and the defaults that OpenYurt's
 * webhook would have stored in it. Parts of the wrong type are passed over.
 */
void yurt_default_v1alpha1(json_t *workload_template, const json_t *set);

#endif
