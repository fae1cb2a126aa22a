#include "tkestack/kinds.h"

const struct cor_kind kind_claim_runtime = {
    .group = "storage.tkestack.io",
    .name = "PersistentVolumeClaimRuntime",
    .plural = "persistentvolumeclaimruntimes",
    .versions = COR_STRINGS("v1"),
};

const struct cor_kind kind_tapp = {
    .group = "apps.tkestack.io",
    .name = "TApp",
    .plural = "tapps",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind kind_old_tapp = {
    .group = "tkestack.io",
    .name = "TApp",
    .plural = "tapps",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind *const vol_workload_kinds[] = {
    &kind_pod,          &kind_deployment, &kind_replica_set,
    &kind_stateful_set, &kind_daemon_set, &kind_job,
    &kind_tapp,         &kind_old_tapp,   NULL,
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
    return cor_is_kind(object, &kind_tapp) || cor_is_kind(object, &kind_old_tapp);
}
