/* Kubernetes' own kinds. */
#ifndef API_BUILTIN_KINDS_H
#define API_BUILTIN_KINDS_H

#include <coracle/kinds.h>

/* As the library's, but with `fill_defaults`. Our controllers use only these three for them. */
extern const struct cor_kind kind_deployment;
extern const struct cor_kind kind_stateful_set;
extern const struct cor_kind kind_daemon_set;

/* Kubernetes numbers a Deployment's templates in this, on it and on each of its ReplicaSets. */
#define DEPLOYMENT_REVISION_ANNOTATION "deployment.kubernetes.io/revision"

/* A StatefulSet names the revision of each of its pods in this. */
#define REVISION_HASH_LABEL "controller-revision-hash"

/* `kubectl rollout restart` puts the time in this, on the pod template. */
#define RESTARTED_AT_ANNOTATION "kubectl.kubernetes.io/restartedAt"

#endif
