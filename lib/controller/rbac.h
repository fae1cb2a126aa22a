/* The least that the API server must allow the runtime, as the `rules` of RBAC roles. */
#ifndef COR_CONTROLLER_RBAC_H
#define COR_CONTROLLER_RBAC_H

#include <coracle/controller.h>

/* Where a process that is confined to some namespaces needs a permission. */
enum cor_rbac_scope {
    COR_RBAC_NAMESPACE = 1 << 0, /* in each of them */
    COR_RBAC_CLUSTER = 1 << 1,   /* in the whole cluster all the same */
    COR_RBAC_ANY = COR_RBAC_NAMESPACE | COR_RBAC_CLUSTER,
};

/*
 * The rules of that scope for a configured controller; perhaps none. They have no wildcard, and
 * neither their content nor their order depends on the order of its declarations.
 */
json_t *cor_controller_rules_new(const struct cor_controller *controller,
                                 enum cor_rbac_scope scope);

/* The rules for a poll, in the whole cluster. They are not among its controller's. */
json_t *cor_poll_rules_new(const struct cor_poll *poll);

/* The rules for contending for the Lease of that name, in its namespace. */
json_t *cor_lease_rules_new(const char *name);

/* For a self-managed certificate: the rules for its Secret, in our namespace, and its caBundle. */
json_t *cor_secret_rules_new(const char *name);
json_t *cor_bundle_rules_new(const struct cor_webhook *webhook);

#endif
