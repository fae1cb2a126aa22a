/* Kubernetes' own kinds. */
#ifndef API_BUILTIN_KINDS_H
#define API_BUILTIN_KINDS_H

#include <coracle/object.h>

/* The core group. */

extern const struct cor_kind kind_config_map;
extern const struct cor_kind kind_endpoints;
extern const struct cor_kind kind_event;
extern const struct cor_kind kind_namespace;
extern const struct cor_kind kind_node;
extern const struct cor_kind kind_pod;
extern const struct cor_kind kind_secret;
extern const struct cor_kind kind_service;
extern const struct cor_kind kind_service_account;
extern const struct cor_kind kind_persistent_volume;
extern const struct cor_kind kind_persistent_volume_claim;

/* The `apps` group. */

extern const struct cor_kind kind_controller_revision;
extern const struct cor_kind kind_deployment;
extern const struct cor_kind kind_replica_set;
extern const struct cor_kind kind_stateful_set;
extern const struct cor_kind kind_daemon_set;

/* Kubernetes numbers a Deployment's templates in this, on it and on each of its ReplicaSets. */
#define DEPLOYMENT_REVISION_ANNOTATION "deployment.kubernetes.io/revision"

/* A StatefulSet names the revision of each of its pods in this. */
#define REVISION_HASH_LABEL "controller-revision-hash"

/* `kubectl rollout restart` puts the time in this, on the pod template. */
#define RESTARTED_AT_ANNOTATION "kubectl.kubernetes.io/restartedAt"

/* The `batch` group. */

extern const struct cor_kind kind_cron_job;
extern const struct cor_kind kind_job;

/* The `apiextensions.k8s.io` group. */

extern const struct cor_kind kind_custom_resource_definition;

/* The `coordination.k8s.io` group. */

extern const struct cor_kind kind_lease;

/* The `autoscaling` group. */

extern const struct cor_kind kind_horizontal_pod_autoscaler;

/* The `networking.k8s.io` group. */

extern const struct cor_kind kind_ingress;

/* The `policy` group. */

extern const struct cor_kind kind_pod_disruption_budget;

/* The group storage.k8s.io. */

extern const struct cor_kind kind_csi_driver;
extern const struct cor_kind kind_storage_class;
extern const struct cor_kind kind_volume_attachment;

#endif
