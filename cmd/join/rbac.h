/* Roles, from tables of rules. */
#ifndef CMD_JOIN_RBAC_H
#define CMD_JOIN_RBAC_H

#include <coracle/kinds.h>

struct rbac_rule {
    const char *group;
    const char *resource;
    const char *const *verbs;
    const char *name; /* of the one object that it is for; or ANY_NAME */
};

#define ANY_NAME NULL

#define RBAC_RULES(...) ((const struct rbac_rule[]){__VA_ARGS__, {0}})

/* A Role, or a ClusterRole if `key` has no namespace. For `rules`, see RBAC_RULES(). */
json_t *rbac_role_new(struct cor_key key, const struct rbac_rule *rules);

#endif
