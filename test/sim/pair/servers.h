/* The two API servers, with what Kubernetes itself does there, and what befalls their objects. */
#ifndef SIM_PAIR_SERVERS_H
#define SIM_PAIR_SERVERS_H

#include "faults.h"
#include "site.h"

#include "fake/sandbox.h"

/* The name of the managed cluster, and of its namespace on the hub. */
#define CLUSTER "east"

/* The namespace that the cluster starts with. */
#define SHOP "shop"

struct servers {
    bool is_confined;            /* the agent is, to SHOP */
    struct cor_sandbox *sandbox; /* for the loop and the hub's server */
    struct cor_loop *loop;
    struct cor_fake_server *hub;
    struct cor_fake_server *cluster;
    struct faults *faults;
    struct site hub_site;
    struct site cluster_site;
    json_t *backup; /* of the hub; NULL until one is taken, and after it has been used */
};

/* `servers` must stay where it is. */
void servers_init(struct servers *servers, struct faults *faults, bool is_confined);
void servers_release(struct servers *servers);

/* Whether the cluster has the CRD and the namespace that `manifest` needs. */
bool cluster_has_room_for(const struct servers *servers, const json_t *manifest);

/* Whether the agent's confinement lets it see and write the object. */
bool cluster_lets_agent_reach(const struct servers *servers, const json_t *object);

/* Serves the kinds that have a CRD, and removes what has lost its CRD or its namespace. */
void cluster_follow_definitions(struct servers *servers);

/* Edits or deletes one object that is not a stranger, or that is among the agent's own records. */
void cluster_drift(struct servers *servers);
void cluster_lose_record(struct servers *servers);

/* Whether the object is an AppliedManifestWork, a copy of a work, or what those need. */
bool is_agents_own(const json_t *object);

/* Deletes every work, and first their namespace if asked to. */
void hub_delete_works(struct servers *servers, bool with_namespace);

void hub_take_backup(struct servers *servers);

/* As etcd is restored with a higher revision, or as a tool does it that creates works anew. */
void hub_restore(struct servers *servers);

#endif
