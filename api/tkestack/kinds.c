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
