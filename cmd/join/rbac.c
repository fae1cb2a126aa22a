#include "join/rbac.h"

#include "hybrid/kinds.h"

#define RBAC_GROUP "rbac.authorization.k8s.io"

static json_t *rule_new(const struct rbac_rule *rule)
{
    json_t *json = cor_object_new();
    cor_push(json, cor_str_new(rule->group), "apiGroups");
    cor_push(json, cor_str_new(rule->resource), "resources");
    if (rule->name)
        cor_push(json, cor_str_new(rule->name), "resourceNames");
    for (const char *const *verb = rule->verbs; *verb; verb++)
        cor_push(json, cor_str_new(*verb), "verbs");
    return json;
}

json_t *rbac_role_new(struct cor_key key, const struct rbac_rule *rules)
{
    json_t *role = hyb_object_new(*key.ns ? &cor_kind_role : &cor_kind_cluster_role, key);
    for (; rules->resource; rules++)
        cor_push(role, rule_new(rules), "rules");
    return role;
}

json_t *rbac_binding_new(const json_t *role, struct cor_key account)
{
    json_t *subject = cor_object_new();
    cor_set_str(subject, "ServiceAccount", "kind");
    cor_set_str(subject, account.ns, "namespace");
    cor_set_str(subject, account.name, "name");

    struct cor_key key = cor_key_of(role);
    json_t *binding =
        hyb_object_new(*key.ns ? &cor_kind_role_binding : &cor_kind_cluster_role_binding, key);
    cor_set_str(binding, RBAC_GROUP, "roleRef", "apiGroup");
    cor_set_str(binding, cor_kind_name(role), "roleRef", "kind");
    cor_set_str(binding, key.name, "roleRef", "name");
    cor_push(binding, subject, "subjects");
    return binding;
}
