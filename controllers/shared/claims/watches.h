/* What a view must hold to say who uses a claim: for each kind, members of its struct cor_watch. */
#ifndef CONTROLLERS_SHARED_CLAIMS_WATCHES_H
#define CONTROLLERS_SHARED_CLAIMS_WATCHES_H

#include "shared/claims/uses.h"
#include "tkestack/kinds.h"

#include <coracle/controller.h>

extern const struct cor_index vol_pods_by_claim;
extern const struct cor_index vol_workloads_by_claim;
extern const struct cor_index vol_jobs_by_claim;         /* those that have not ended */
extern const struct cor_index vol_sets_by_claim_or_stem; /* StatefulSets and TApps */
extern const struct cor_index vol_by_owner;              /* by UID */
extern const struct cor_index vol_attachments_by_volume;

#define VOL_WATCH(...) (&(const struct cor_watch){__VA_ARGS__})

#define VOL_POD_SPEC_FIELDS(spec)                                                                  \
    spec ".volumes.name", spec ".volumes.persistentVolumeClaim", VOL_PLACEMENT_FIELDS(spec)

#define VOL_TEMPLATE_FIELDS "spec.selector", VOL_POD_SPEC_FIELDS("spec.template.spec")
#define VOL_SET_FIELDS                                                                             \
    VOL_TEMPLATE_FIELDS, "spec.replicas", "spec.volumeClaimTemplates.metadata.name"

/* Of an object such as `state.running`, a member that it never has keeps its bare presence. */
#define VOL_PODS                                                                                   \
    .kind = &kind_pod,                                                                             \
    .only_with = COR_STRINGS("spec.volumes.persistentVolumeClaim", "spec.volumes.ephemeral"),      \
    .indexes = COR_INDEXES(&vol_pods_by_claim, &vol_by_owner),                                     \
    .fields = COR_STRINGS(VOL_POD_SPEC_FIELDS("spec"), "spec.restartPolicy", "status.phase",       \
                          "status.conditions.type", "status.conditions.status",                    \
                          "status.containerStatuses.state.running.none",                           \
                          "status.initContainerStatuses.state.running.none",                       \
                          "status.ephemeralContainerStatuses.state.running.none")

#define VOL_DEPLOYMENTS                                                                            \
    .kind = &kind_deployment, .indexes = COR_INDEXES(&vol_workloads_by_claim),                     \
    .fields = COR_STRINGS(VOL_TEMPLATE_FIELDS, "spec.replicas", "spec.strategy")

#define VOL_REPLICA_SETS                                                                           \
    .kind = &kind_replica_set, .indexes = COR_INDEXES(&vol_workloads_by_claim, &vol_by_owner),     \
    .fields = COR_STRINGS(VOL_TEMPLATE_FIELDS, "spec.replicas")

#define VOL_STATEFUL_SETS                                                                          \
    .kind = &kind_stateful_set, .indexes = COR_INDEXES(&vol_sets_by_claim_or_stem),                \
    .fields = COR_STRINGS(VOL_SET_FIELDS, "spec.ordinals")

#define VOL_DAEMON_SETS                                                                            \
    .kind = &kind_daemon_set, .indexes = COR_INDEXES(&vol_workloads_by_claim),                     \
    .fields = COR_STRINGS(VOL_TEMPLATE_FIELDS)

#define VOL_JOBS                                                                                   \
    .kind = &kind_job, .indexes = COR_INDEXES(&vol_jobs_by_claim),                                 \
    .fields =                                                                                      \
        COR_STRINGS(VOL_TEMPLATE_FIELDS, "spec.suspend", "spec.parallelism", "spec.completions",   \
                    "status.conditions.type", "status.conditions.status")

#define VOL_TAPPS(of_kind)                                                                         \
    .kind = &(of_kind), .is_optional = true, .indexes = COR_INDEXES(&vol_sets_by_claim_or_stem),   \
    .fields = COR_STRINGS(VOL_SET_FIELDS, "spec.template.spec.restartPolicy", "spec.templatePool", \
                          "spec.templates", "spec.defaultTemplateName", "spec.statuses",           \
                          "metadata.generation", "status.appStatus", "status.observedGeneration")

#define VOL_CLAIM_FIELDS                                                                           \
    "spec.accessModes", "spec.storageClassName", "spec.volumeName", "status.phase",                \
        "status.conditions.type", "status.conditions.status"

#define VOL_VOLUMES                                                                                \
    .kind = &kind_persistent_volume, .fields = COR_STRINGS("spec.accessModes", "spec.csi.driver")

#define VOL_ATTACHMENTS                                                                            \
    .kind = &kind_volume_attachment, .indexes = COR_INDEXES(&vol_attachments_by_volume),           \
    .fields = COR_STRINGS("spec.nodeName", "spec.source.persistentVolumeName", "status.attached")

#define VOL_CLASSES .kind = &kind_storage_class, .fields = COR_STRINGS("provisioner")
#define VOL_DRIVERS .kind = &kind_csi_driver, .fields = COR_STRINGS("spec.attachRequired")
#define VOL_RUNTIMES .kind = &kind_claim_runtime, .fields = COR_STRINGS("Spec")

#endif
