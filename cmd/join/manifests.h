/* The objects that run the agent in a managed cluster. manifests/agent-chart makes the same. */
#ifndef CMD_JOIN_MANIFESTS_H
#define CMD_JOIN_MANIFESTS_H

#include <coracle/json.h>

struct agent_install {
    const char *cluster;
    const char *image;
    const char *hub_kubeconfig; /* its text */
    const json_t *namespaces;   /* that confine the agent, as the keys of a mapping; NULL for all */
};

/*
 * An array of the objects, in the order to apply them in.
 *
 * Somebody may pass it to `kubectl delete`, which must not delete workloads. So its only Namespace
 * is the agent's own. And it has the CRD of AppliedManifestWorks, which own the workloads, only for
 * a confined agent, which may not create that CRD itself.
 */
json_t *install_manifests_new(const struct agent_install *install);

#endif
