#include "tkestack/kinds.h"

const struct cor_kind cor_kind_claim_runtime = {
    .group = "storage.tkestack.io",
    .name = "PersistentVolumeClaimRuntime",
    .plural = "persistentvolumeclaimruntimes",
    .versions = COR_STRINGS("v1"),
};

const struct cor_kind cor_kind_tapp = {
    .group = "apps.tkestack.io",
    .name = "TApp",
    .plural = "tapps",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind cor_kind_old_tapp = {
    .group = "tkestack.io",
    .name = "TApp",
    .plural = "tapps",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind *const vol_workload_kinds[] = {
    &cor_kind_pod,          &cor_kind_deployment, &cor_kind_replica_set,
    &cor_kind_stateful_set, &cor_kind_daemon_set, &cor_kind_job,
    &cor_kind_tapp,         &cor_kind_old_tapp,   NULL,
};

const struct cor_kind *vol_workload_kind(const json_t *object)
{
    const struct cor_kind *const *kind = vol_workload_kinds;
    while (*kind && !cor_is_kind(object, *kind))
        kind++;
    return *kind;
}

bool vol_is_tapp(const json_t *object)
{
    return cor_is_kind(object, &cor_kind_tapp) || cor_is_kind(object, &cor_kind_old_tapp);
}
