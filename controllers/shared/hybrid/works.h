/*
 * What a ManifestWork says about each of its manifests: how the agent is to apply it, and what the
 * agent has reported. A `manifest` is one of the work's objects.
 */
#ifndef CONTROLLERS_SHARED_HYBRID_WORKS_H
#define CONTROLLERS_SHARED_HYBRID_WORKS_H

#include <coracle/view.h>

/* What a watch must keep for these. */
#define HYB_WORK_FIELDS                                                                            \
    "metadata.generation", "spec", "status.conditions.type", "status.conditions.status",           \
        "status.conditions.message", "status.conditions.observedGeneration",                       \
        "status.resourceStatus.manifests.resourceMeta.kind",                                       \
        "status.resourceStatus.manifests.resourceMeta.name",                                       \
        "status.resourceStatus.manifests.resourceMeta.resource",                                   \
        "status.resourceStatus.manifests.conditions.type",                                         \
        "status.resourceStatus.manifests.conditions.status",                                       \
        "status.resourceStatus.manifests.conditions.message",                                      \
        "status.resourceStatus.manifests.conditions.lastTransitionTime",                           \
        "status.resourceStatus.manifests.statusFeedback",                                          \
        "!status.resourceStatus.manifests.statusFeedback.values.fieldValue.type"

enum hyb_strategy {
    HYB_STRATEGY_UNSET, /* the agent then updates */
    HYB_STRATEGY_UPDATE,
    HYB_STRATEGY_APPLY,       /* server-side, and a conflict with another manager is an error */
    HYB_STRATEGY_FORCE_APPLY, /* server-side, whoever else manages the fields */
    HYB_STRATEGY_CREATE_ONLY,
    HYB_STRATEGY_READ_ONLY,
};

enum hyb_strategy hyb_strategy_of(const struct cor_view *view, const json_t *work,
                                  const json_t *manifest);

/* The entry of `spec.manifestConfigs` for `manifest`, lent for editing. It is added if missing. */
json_t *hyb_config_edit(const struct cor_view *view, json_t *work, const json_t *manifest);
void hyb_config_remove(const struct cor_view *view, json_t *work, const json_t *manifest);

/* It changes no more than it must, so that the server's defaults make no difference. */
void hyb_set_strategy(json_t *config, enum hyb_strategy strategy);

/* Has the agent leave `manifest` in the cluster when the work is deleted. */
void hyb_orphan(const struct cor_view *view, json_t *work, const json_t *manifest);
bool hyb_is_orphaned(const struct cor_view *view, const json_t *work, const json_t *manifest);

/* The position of the Namespace that the first manifest is in; past the last if there is none. */
size_t hyb_namespace_position(const json_t *work);

/* Whether the agent has tried to apply the present spec. */
bool hyb_work_is_observed(const json_t *work);

/* What the agent has reported about `manifest`, and one condition of that. Either may be NULL. */
const json_t *hyb_manifest_status(const json_t *work, const json_t *manifest);
const json_t *hyb_manifest_condition(const json_t *work, const json_t *manifest, const char *type);

#endif
