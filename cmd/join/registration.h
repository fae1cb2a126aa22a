/* What the hub holds for one managed cluster, apart from its works and its tokens. */
#ifndef CMD_JOIN_REGISTRATION_H
#define CMD_JOIN_REGISTRATION_H

#include <coracle/object.h>

/* The label on all that `join` creates on the hub, and its value. */
#define JOIN_LABEL "app.kubernetes.io/managed-by"
#define JOIN_LABEL_VALUE "coracle-join"

/* OCM's label on a cluster's namespace. Its value is the cluster's name. */
#define CLUSTER_NAME_LABEL "open-cluster-management.io/cluster-name"

/* The ServiceAccount in a cluster's namespace that its agent acts as. */
#define JOIN_ACCOUNT "coracle-agent"

/* On that account: the namespaces that the agent was last confined to, with commas between. */
#define JOIN_CONFINED_TO "coracle.dev/confined-to"

/* False for NULL. */
bool is_made_by_join(const json_t *object);

/*
 * In the order of creation. The ManagedCluster is last, so that nothing is placed on a cluster
 * that lacks its namespace.
 */
enum part_id {
    PART_NAMESPACE,
    PART_ACCOUNT,
    PART_ROLE,
    PART_ROLE_BINDING,
    PART_CLUSTER_ROLE,
    PART_CLUSTER_ROLE_BINDING,
    PART_LEASE,
    PART_CLUSTER,
    PART_COUNT,
};

/* Whether it is the agent's account or one of its rights. OCM may have made any other part. */
bool part_gives_access(enum part_id id);

struct part {
    const struct cor_kind *kind;
    json_t *desired;
    json_t *stored; /* NULL if the hub does not have it */
};

struct registration {
    const char *cluster; /* its name, borrowed */
    struct part parts[PART_COUNT];
};

struct api_client;

/* Works out each part, and reads what the hub has of it. */
struct registration *registration_new(struct api_client *hub, const char *cluster,
                                      struct cor_error *err);
void registration_free(struct registration *registration);
COR_DEFINE_CLEANUP(registration)

#endif
