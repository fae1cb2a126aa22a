/* What Kubernetes tells a pod about its cluster, in the form of a kubeconfig. */
#ifndef COR_CLIENT_INCLUSTER_H
#define COR_CLIENT_INCLUSTER_H

#include <coracle/json.h>

#define COR_SERVICE_ACCOUNT_FOLDER "/var/run/secrets/kubernetes.io/serviceaccount"

/* Whether the environment names an API server, as it does in every pod. */
bool cor_is_in_cluster(void);

/*
 * A kubeconfig of one context: that server, the service account whose files are in `folder`, and
 * the pod's namespace. It names the token and the authority by path, since both rotate.
 */
json_t *cor_incluster_kubeconfig_new(const char *folder, struct cor_error *err);

#endif
