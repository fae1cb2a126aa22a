#include "hybrid/kinds.h"

#include "coracle/rollout_policy.h"
#include "meta/crd.h"
#include "meta/values.h"

#include <string.h>

/*
 * Gives an object without a status the one that our CRD defaults to. A status that is there stays
 * as it is: it may have been stored under an older CRD, and the fields that it lacks show that.
 */
static void default_status(json_t *object)
{
    const struct crd *crd = crd_of(object);
    if (crd && !cor_has(object, "status"))
        schema_default(crd->schema, object);
}

const struct cor_kind kind_application = {
    .group = "app.k8s.io",
    .name = "Application",
    .plural = "applications",
    .versions = COR_STRINGS("v1beta1"),
    .has_status = true,
};

const struct cor_kind kind_application_assembler = {
    .group = "tools.hybridapp.io",
    .name = "ApplicationAssembler",
    .plural = "applicationassemblers",
    .versions = COR_STRINGS("v1alpha1"),
    .has_status = true,
    .fill_defaults = default_status,
};

const struct cor_kind kind_hybrid_deployable = {
    .group = "core.hybridapp.io",
    .name = "Deployable",
    .plural = "deployables",
    .versions = COR_STRINGS("v1alpha1"),
    .has_status = true,
    .fill_defaults = default_status,
};

const struct cor_kind kind_deployer = {
    .group = "core.hybridapp.io",
    .name = "Deployer",
    .plural = "deployers",
    .versions = COR_STRINGS("v1alpha1"),
    .has_status = true,
};

const struct cor_kind kind_deployer_set = {
    .group = "core.hybridapp.io",
    .name = "DeployerSet",
    .plural = "deployersets",
    .versions = COR_STRINGS("v1alpha1"),
    .has_status = true,
};

const struct cor_kind kind_managed_cluster = {
    .group = "cluster.open-cluster-management.io",
    .name = "ManagedCluster",
    .plural = "managedclusters",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .is_cluster_scoped = true,
};

const struct cor_kind kind_registry_cluster = {
    .group = "clusterregistry.k8s.io",
    .name = "Cluster",
    .plural = "clusters",
    .versions = COR_STRINGS("v1alpha1"),
    .has_status = true,
    .successor = &kind_managed_cluster,
};

const struct cor_kind kind_manifest_work = {
    .group = "work.open-cluster-management.io",
    .name = "ManifestWork",
    .plural = "manifestworks",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind kind_ocm_deployable = {
    .group = "apps.open-cluster-management.io",
    .name = "Deployable",
    .plural = "deployables",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .successor = &kind_manifest_work,
};

const struct cor_kind kind_hybrid_placement_rule = {
    .group = "core.hybridapp.io",
    .name = "PlacementRule",
    .plural = "placementrules",
    .versions = COR_STRINGS("v1alpha1"),
    .has_status = true,
};

const struct cor_kind kind_ocm_placement_rule = {
    .group = "apps.open-cluster-management.io",
    .name = "PlacementRule",
    .plural = "placementrules",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .successor = &kind_hybrid_placement_rule,
};

const struct cor_kind kind_placement = {
    .group = "cluster.open-cluster-management.io",
    .name = "Placement",
    .plural = "placements",
    .versions = COR_STRINGS("v1beta1"),
    .has_status = true,
};

const struct cor_kind kind_placement_decision = {
    .group = "cluster.open-cluster-management.io",
    .name = "PlacementDecision",
    .plural = "placementdecisions",
    .versions = COR_STRINGS("v1beta1"),
    .has_status = true,
};

const struct cor_kind kind_virtual_machine = {
    .group = "kubevirt.io",
    .name = "VirtualMachine",
    .plural = "virtualmachines",
    .versions = COR_STRINGS("v1", "v1alpha3"),
    .has_status = true,
    .takes_any_version = true,
};

bool hyb_is_own_kind(const struct cor_kind *kind)
{
    static const struct cor_kind *const own[] = {
        &kind_application,        &kind_application_assembler,
        &kind_hybrid_deployable,  &kind_deployer,
        &kind_deployer_set,       &kind_managed_cluster,
        &kind_registry_cluster,   &kind_manifest_work,
        &kind_ocm_deployable,     &kind_hybrid_placement_rule,
        &kind_ocm_placement_rule, &kind_placement,
        &kind_placement_decision, &kind_rollout_policy,
    };
    for (size_t i = 0; i < COR_COUNT(own); i++) {
        if (cor_kind_equal(own[i], kind))
            return true;
    }
    return false;
}

json_t *hyb_object_new(const struct cor_kind *kind, struct cor_key key)
{
    cor_auto_free char *api_version = cor_api_version_new(kind->group, kind->versions[0]);
    json_t *object = cor_object_new();
    cor_set_str(object, api_version, "apiVersion");
    cor_set_str(object, kind->name, "kind");
    cor_set_str(object, key.name, "metadata", "name");
    cor_set_str(object, meta_nonempty(key.ns), "metadata", "namespace");
    return object;
}

json_t *hyb_ref_new(const json_t *object)
{
    json_t *ref = cor_object_new();
    cor_set(ref, cor_get(object, "apiVersion"), "apiVersion");
    cor_set(ref, cor_get(object, "kind"), "kind");
    cor_set_str(ref, meta_nonempty(cor_namespace(object)), "namespace");
    cor_set_str(ref, cor_name(object), "name");
    return ref;
}

struct cor_key hyb_ref_key(const json_t *ref, const char *ns)
{
    return (struct cor_key){meta_get_nonempty(ref, "namespace") ?: ns,
                            cor_get_str_or(ref, "", "name")};
}

char *hyb_group_new(const json_t *object)
{
    const char *api_version = cor_get_str_or(object, "", "apiVersion");
    const char *slash = strchr(api_version, '/');
    return cor_format("%.*s", slash ? (int)(slash - api_version) : 0, api_version);
}
