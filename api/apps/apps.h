/* The `apps` group. */
#ifndef COR_API_APPS_H
#define COR_API_APPS_H

#include <coracle/object.h>

extern const struct cor_kind cor_kind_controller_revision;
extern const struct cor_kind cor_kind_deployment;
extern const struct cor_kind cor_kind_replica_set;
extern const struct cor_kind cor_kind_stateful_set;
extern const struct cor_kind cor_kind_daemon_set;

/* Kubernetes numbers a Deployment's templates in this, on it and on each of its ReplicaSets. */
#define COR_DEPLOYMENT_REVISION_ANNOTATION "deployment.kubernetes.io/revision"

/* `kubectl rollout restart` puts the time in this, on the pod template. */
#define COR_RESTARTED_AT_ANNOTATION "kubectl.kubernetes.io/restartedAt"

#endif
