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
 * An array, in the order to apply them in. Somebody may give it to `kubectl delete`, so it never
 * has a namespace that holds workloads. It has the agent's CRD, whose objects own the workloads,
 * only for a confined agent: any other creates the CRD itself.
 */
json_t *install_manifests_new(const struct agent_install *install);

#endif
