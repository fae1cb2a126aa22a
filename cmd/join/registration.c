#include "join/registration.h"

#include "api_client.h"
#include "join/rbac.h"

#include "builtin/kinds.h"
#include "cli/daemon_objects.h"
#include "hybrid/agent.h"
#include "hybrid/kinds.h"

#include <stdlib.h>

bool is_made_by_join(const json_t *object)
{
    return cor_str_equal(cor_label(object, JOIN_LABEL), JOIN_LABEL_VALUE);
}

bool part_gives_access(enum part_id id)
{
    return id >= PART_ACCOUNT && id <= PART_CLUSTER_ROLE_BINDING;
}

static json_t *namespace_new(const char *cluster)
{
    json_t *ns = hyb_object_new(&cor_kind_namespace, (struct cor_key){"", cluster});
    cor_set_label(ns, CLUSTER_NAME_LABEL, cluster);
    return ns;
}

/* The agent creates and deletes works to report what it has discovered. */
static json_t *role_new(const char *cluster)
{
    const char *works = kind_manifest_work.group;
    return rbac_role_new(
        (struct cor_key){cluster, JOIN_ACCOUNT},
        RBAC_RULES(
            {works, "manifestworks",
             COR_STRINGS("get", "list", "watch", "create", "patch", "delete"), ANY_NAME},
            {works, "manifestworks/status", COR_STRINGS("patch"), ANY_NAME},
            {cor_kind_lease.group, "leases", COR_STRINGS("list", "watch", "patch"), AGENT_LEASE}));
}

/*
 * When a work is deleted, the agent reads its namespace on the hub and the CRD of works. That tells
 * it whether the work was only deleted along with one of those.
 */
static json_t *cluster_role_new(const char *cluster)
{
    const struct cor_kind *crds = &cor_kind_custom_resource_definition;
    cor_auto_free char *name = cor_format("%s:%s", JOIN_ACCOUNT, cluster);
    return rbac_role_new(
        (struct cor_key){"", name},
        RBAC_RULES(
            {kind_managed_cluster.group, "managedclusters", COR_STRINGS("list", "watch"), cluster},
            {"", "namespaces", COR_STRINGS("get"), cluster},
            {crds->group, crds->plural, COR_STRINGS("get"), AGENT_WORK_CRD_NAME}));
}

/* It has no `renewTime` until the agent has run. */
static json_t *lease_new(const char *cluster)
{
    json_t *lease = hyb_object_new(&cor_kind_lease, (struct cor_key){cluster, AGENT_LEASE});
    cor_set_label(lease, CLUSTER_NAME_LABEL, cluster);
    cor_set_str(lease, AGENT_LEASE_HOLDER, "spec", "holderIdentity");
    return lease;
}

static json_t *managed_cluster_new(const char *cluster)
{
    json_t *managed = hyb_object_new(&kind_managed_cluster, (struct cor_key){"", cluster});
    cor_set_bool(managed, true, "spec", "hubAcceptsClient");
    return managed;
}

static struct part part_of(const struct cor_kind *kind, json_t *desired)
{
    cor_set_label(desired, JOIN_LABEL, JOIN_LABEL_VALUE);
    return (struct part){.kind = kind, .desired = desired};
}

static void fill_parts(struct part *parts, const char *cluster)
{
    struct cor_key account = {cluster, JOIN_ACCOUNT};
    json_t *local = role_new(cluster);
    json_t *wide = cluster_role_new(cluster);

    parts[PART_NAMESPACE] = part_of(&cor_kind_namespace, namespace_new(cluster));
    parts[PART_ACCOUNT] =
        part_of(&cor_kind_service_account, hyb_object_new(&cor_kind_service_account, account));
    parts[PART_ROLE] = part_of(&cor_kind_role, local);
    parts[PART_ROLE_BINDING] =
        part_of(&cor_kind_role_binding, cor_role_binding_new(local, account));
    parts[PART_CLUSTER_ROLE] = part_of(&cor_kind_cluster_role, wide);
    parts[PART_CLUSTER_ROLE_BINDING] =
        part_of(&cor_kind_cluster_role_binding, cor_role_binding_new(wide, account));
    parts[PART_LEASE] = part_of(&cor_kind_lease, lease_new(cluster));
    parts[PART_CLUSTER] = part_of(&kind_managed_cluster, managed_cluster_new(cluster));
}

struct registration *registration_new(struct api_client *hub, const char *cluster,
                                      struct cor_error *err)
{
    cor_auto(registration) registration = cor_alloc(sizeof *registration);
    registration->cluster = cluster;
    fill_parts(registration->parts, cluster);
    for (enum part_id id = 0; id < PART_COUNT; id++) {
        struct part *part = &registration->parts[id];
        if (!api_get(hub, part->kind, cor_key_of(part->desired), &part->stored, err))
            return NULL;
    }
    return cor_take(&registration);
}

void registration_free(struct registration *registration)
{
    if (!registration)
        return;
    for (enum part_id id = 0; id < PART_COUNT; id++) {
        json_decref(registration->parts[id].desired);
        json_decref(registration->parts[id].stored);
    }
    free(registration);
}
