#include "hybrid/agent.h"

#include "builtin/kinds.h"
#include "hybrid/kinds.h"

const struct cor_kind kind_applied_manifest_work = {
    .group = "work.open-cluster-management.io",
    .name = "AppliedManifestWork",
    .plural = "appliedmanifestworks",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
    .has_status = true,
};

static json_t *version_new(void)
{
    json_t *version = cor_object_new();
    cor_set_str(version, kind_applied_manifest_work.versions[0], "name");
    cor_set_bool(version, true, "served");
    cor_set_bool(version, true, "storage");
    cor_edit_object(version, "subresources", "status");

    json_t *schema = cor_edit_object(version, "schema", "openAPIV3Schema");
    cor_set_str(schema,
                "Owns the objects that one ManifestWork of the hub has put in this cluster.",
                "description");
    cor_set_str(schema, "object", "type");
    cor_set_bool(schema, true, "x-kubernetes-preserve-unknown-fields");
    return version;
}

json_t *agent_crd_new(void)
{
    const struct cor_kind *kind = &kind_applied_manifest_work;
    json_t *crd =
        hyb_object_new(&cor_kind_custom_resource_definition, (struct cor_key){"", AGENT_CRD_NAME});
    cor_set_str(crd, kind->group, "spec", "group");
    cor_set_str(crd, "Cluster", "spec", "scope");
    cor_set_str(crd, kind->name, "spec", "names", "kind");
    cor_set_str(crd, kind->plural, "spec", "names", "plural");
    cor_push(crd, version_new(), "spec", "versions");
    return crd;
}

/*
 * The holder alone does not tell, because OCM's agent renews the Lease without changing that. So we
 * also look at which field manager has set `renewTime`.
 */
bool agent_holds_lease(const json_t *lease)
{
    cor_each (entry, cor_get(lease, "metadata", "managedFields")) {
        if (cor_has(entry, "fieldsV1", "f:spec", "f:renewTime") &&
            !cor_is(entry, AGENT_LEASE_HOLDER, "manager"))
            return false;
    }
    return cor_is(lease, AGENT_LEASE_HOLDER, "spec", "holderIdentity");
}

int64_t agent_lease_period_s(const json_t *cluster)
{
    int64_t seconds = cor_get_int(cluster, 0, "spec", "leaseDurationSeconds");
    if (seconds <= 0)
        return AGENT_LEASE_PERIOD_S;
    return seconds < INT32_MAX ? seconds : INT32_MAX;
}
