#include "controller/rbac.h"

#include "cluster/crd.h"
#include "object/builtin.h"

enum verb {
    GET = 1 << 0,
    LIST = 1 << 1,
    WATCH = 1 << 2,
    CREATE = 1 << 3,
    UPDATE = 1 << 4,
    PATCH = 1 << 5,
    DELETE = 1 << 6,
};

/* In the order of their bits. */
static const char *const verb_names[] = {"get",    "list",  "watch", "create",
                                         "update", "patch", "delete"};

struct grant {
    const struct cor_kind *kind;
    const char *subresource; /* or NULL */
    const char *name;        /* NULL for every object */
    unsigned verbs;
};

static json_t *verbs_new(unsigned verbs)
{
    json_t *names = cor_array_new();
    for (size_t i = 0; i < COR_COUNT(verb_names); i++) {
        if (verbs & (1U << i))
            cor_push(names, cor_str_new(verb_names[i]));
    }
    return names;
}

/*
 * Adds `grant` to a draft, which is a mapping of rules. A rule's key is its group, name and verbs,
 * so grants that differ only in their resource share a rule, and sorting the keys orders the rules.
 * Until rules_new(), a rule's resources are the keys of a mapping too.
 */
static void add(json_t *draft, struct grant grant)
{
    cor_auto_free char *key =
        cor_format("%s %s %02x", grant.kind->group, grant.name ?: "", grant.verbs);
    if (!cor_has(draft, key)) {
        cor_push(draft, cor_str_new(grant.kind->group), key, "apiGroups");
        cor_put(draft, verbs_new(grant.verbs), key, "verbs");
        if (grant.name)
            cor_push(draft, cor_str_new(grant.name), key, "resourceNames");
    }
    cor_auto_free char *resource = cor_format(
        "%s%s%s", grant.kind->plural, grant.subresource ? "/" : "", grant.subresource ?: "");
    cor_set_bool(draft, true, key, "resources", resource);
}

static json_t *rules_new(const json_t *draft)
{
    json_t *rules = cor_array_new();
    json_auto_t *keys = cor_sorted_keys_new(draft);
    cor_each (key, keys) {
        json_t *rule = cor_copy(cor_get(draft, cor_as_str(key)));
        cor_put(rule, cor_sorted_keys_new(cor_get(rule, "resources")), "resources");
        cor_push(rules, rule);
    }
    return rules;
}

static enum cor_rbac_scope scope_of(const struct cor_watch *watch)
{
    bool is_wide = watch->kind->is_cluster_scoped || watch->is_cluster_wide ||
                   (watch->only && *watch->only->ns);
    return is_wide ? COR_RBAC_CLUSTER : COR_RBAC_NAMESPACE;
}

/* Every change is a patch. A create that finds its name taken reads what is in the way. */
static unsigned verbs_of(const struct cor_watch *watch)
{
    unsigned verbs = watch->is_uncached ? 0 : LIST | WATCH;
    if (watch->access & COR_READ)
        verbs |= GET;
    if (watch->access & COR_CREATE)
        verbs |= CREATE | GET;
    if (watch->access & COR_UPDATE)
        verbs |= PATCH;
    if (watch->access & COR_UPDATE_STATUS && !watch->kind->has_status)
        verbs |= PATCH;
    if (watch->access & COR_DELETE)
        verbs |= DELETE;
    return verbs;
}

/* The informer selects the CRD by name, so the rule can confine even a list and a watch to it. */
static void add_definition(json_t *draft, const struct cor_kind *kind)
{
    cor_auto_free char *name = cor_crd_name_new(kind);
    add(draft, (struct grant){cor_crd_watch.kind, .name = name, .verbs = verbs_of(&cor_crd_watch)});
}

static void add_watch(json_t *draft, const struct cor_watch *watch, enum cor_rbac_scope scope)
{
    const struct cor_kind *kind = watch->kind;
    if (kind->follows_storage_version && scope & COR_RBAC_CLUSTER)
        add_definition(draft, kind);

    /* RBAC cannot confine a create to a name. */
    const char *name = watch->only && !(watch->access & COR_CREATE) ? watch->only->name : NULL;
    if (scope & scope_of(watch))
        add(draft, (struct grant){kind, .name = name, .verbs = verbs_of(watch)});
}

static bool makes_children(const struct cor_controller *controller)
{
    for (const struct cor_watch *const *watch = controller->watches; watch && *watch; watch++) {
        if ((*watch)->is_owned && (*watch)->access & (COR_CREATE | COR_UPDATE))
            return true;
    }
    return false;
}

/*
 * What is needed only where primary objects are reconciled, however widely they are watched.
 * A child's owner reference blocks the owner's deletion, which the admission plugin
 * OwnerReferencesPermissionEnforcement takes for a change to the owner's finalizers.
 */
static void add_for_primaries(json_t *draft, const struct cor_controller *controller,
                              enum cor_rbac_scope scope)
{
    const struct cor_kind *kind = controller->primary->kind;
    if (!(scope & (kind->is_cluster_scoped ? COR_RBAC_CLUSTER : COR_RBAC_NAMESPACE)))
        return;

    add(draft, (struct grant){&cor_kind_event, .verbs = CREATE | PATCH});
    if (controller->primary->access & COR_UPDATE_STATUS && kind->has_status)
        add(draft, (struct grant){kind, "status", .verbs = PATCH});
    if (makes_children(controller))
        add(draft, (struct grant){kind, "finalizers", .verbs = UPDATE});
}

json_t *cor_controller_rules_new(const struct cor_controller *controller, enum cor_rbac_scope scope)
{
    json_auto_t *draft = cor_object_new();
    add_watch(draft, controller->primary, scope);
    for (const struct cor_watch *const *watch = controller->watches; watch && *watch; watch++)
        add_watch(draft, *watch, scope);
    add_for_primaries(draft, controller, scope);
    return rules_new(draft);
}

json_t *cor_poll_rules_new(const struct cor_poll *poll)
{
    json_auto_t *draft = cor_object_new();
    add(draft, (struct grant){poll->kind, poll->subresource, .verbs = GET});
    return rules_new(draft);
}

/* RBAC cannot confine a create to a name. */
json_t *cor_lease_rules_new(const char *name)
{
    json_auto_t *draft = cor_object_new();
    add(draft, (struct grant){&cor_kind_lease, .verbs = CREATE});
    add(draft, (struct grant){&cor_kind_lease, .name = name, .verbs = GET | UPDATE});
    return rules_new(draft);
}

json_t *cor_secret_rules_new(const char *name)
{
    json_auto_t *draft = cor_object_new();
    add(draft, (struct grant){&cor_kind_secret, .verbs = CREATE});
    add(draft, (struct grant){&cor_kind_secret, .name = name, .verbs = LIST | WATCH | UPDATE});
    return rules_new(draft);
}

json_t *cor_bundle_rules_new(const struct cor_webhook *webhook)
{
    json_auto_t *draft = cor_object_new();
    add(draft, (struct grant){&cor_kind_validating_webhook_configuration,
                              .name = webhook->configuration, .verbs = LIST | WATCH | PATCH});
    return rules_new(draft);
}
