/* What Coracle's agent, `coracle join` and the hub's controllers agree on. */
#ifndef API_HYBRID_AGENT_H
#define API_HYBRID_AGENT_H

#include <coracle/object.h>

/* Where the agent keeps its copies of the works, unless it is told otherwise. */
#define AGENT_NAMESPACE "coracle-agent"

/* The Lease in a cluster's namespace on the hub. */
#define AGENT_LEASE "managed-cluster-lease"

/* Our agent's `holderIdentity` in it, and its field manager. */
#define AGENT_LEASE_HOLDER "coracle-agent"

/* Whether our agent was the last to renew `lease`, or is to be the first. False for NULL. */
bool agent_holds_lease(const json_t *lease);

enum {
    AGENT_LEASE_PERIOD_S = 60, /* unless the ManagedCluster has `leaseDurationSeconds` */
    AGENT_LEASE_PERIODS = 5,   /* without a renewal, after which the Lease has lapsed */
};

/* How often the agent of a ManagedCluster, which may be NULL, renews its Lease. */
int64_t agent_lease_period_s(const json_t *cluster);

/* The CRD of ManifestWorks, on the hub. */
#define AGENT_WORK_CRD_NAME "manifestworks.work.open-cluster-management.io"

/* The finalizers of a ManifestWork and of an AppliedManifestWork. OCM's agent uses the same. */
#define AGENT_WORK_FINALIZER "cluster.open-cluster-management.io/manifest-work-cleanup"
#define AGENT_APPLIED_FINALIZER "cluster.open-cluster-management.io/applied-manifest-work-cleanup"

/* With "true" on a work, the agent takes over the objects that the cluster had before. */
#define AGENT_ADOPT "coracle.dev/adopt"

/*
 * The message of a manifest's condition `Applied`, when our agent has set it to True. Its reasons
 * are those of OCM's agent, so a hub goes by this text and the next. Never reword them: the hub and
 * the agent may be of different releases.
 */
#define AGENT_APPLIED_MESSAGE "Applied by Coracle's agent"

/* How that message ends when our agent refuses to change an object that the cluster had before. */
#define AGENT_FOREIGN_MESSAGE "exists, and no work made it or adopts it"

/* How it begins when OCM's agent has failed. Ours must never begin so. */
#define OCM_FAILURE_MESSAGE "Failed to apply manifest"

/*
 * A condition of the work that carries an Application. With the work's generation, True says that
 * every matching object has been reported, and False why not.
 */
#define AGENT_DISCOVERED "Discovered"

/* The reason of `Applied` False on a stub whose object exists, but will not be reported. */
#define AGENT_NOT_REPORTED "NotReported"

enum {
    /*
     * The most objects that one cluster may report in a search. The Application lists them all, and
     * more could make it too large to store.
     */
    AGENT_MOST_REPORTS = 500
};

/* In the managed cluster, it owns the objects of one ManifestWork and lists them. */
extern const struct cor_kind kind_applied_manifest_work;

#define AGENT_CRD_NAME "appliedmanifestworks.work.open-cluster-management.io"

/* The CRD for that kind. OCM's own serves as well, and OCM's agent runs under this one. */
json_t *agent_crd_new(void);

#endif
