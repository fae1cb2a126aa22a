/*
 * The objects that run one of our daemons in a cluster. `manifests` prints them for an operator,
 * and `join` for the agent. The pod meets the restricted Pod Security level.
 */
#ifndef COR_CLI_DAEMON_OBJECTS_H
#define COR_CLI_DAEMON_OBJECTS_H

#include <coracle/object.h>

/* Labels the Namespace `ns`, so that it admits only pods of the restricted level. */
void cor_namespace_restrict(json_t *ns);

/* The binding that gives a Role or ClusterRole to a ServiceAccount. It has the role's metadata. */
json_t *cor_role_binding_new(const json_t *role, struct cor_key account);

/* A container that runs `command`, with probes. These need cor_container_add_monitor_flags(). */
json_t *cor_daemon_container_new(const char *name, const char *image, const char *command);

/* Adds the argument "FLAG=VALUE", or only `flag` if `value` is NULL. */
void cor_container_add_flag(json_t *container, const char *flag, const char *value);

/* Adds the flags that open the container's ports for probes and metrics. */
void cor_container_add_monitor_flags(json_t *container);

struct cor_daemon_deployment {
    struct cor_key key;   /* of the Deployment, and of its ServiceAccount */
    const json_t *labels; /* of the Deployment and of its pods */
    const json_t *container;
    long replicas;
    bool elects_leader;
};

json_t *cor_daemon_deployment_new(struct cor_daemon_deployment options);

#endif
