#include "join/rbac.h"

#include "hybrid/kinds.h"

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
