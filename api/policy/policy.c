#include "policy/policy.h"

const struct cor_kind cor_kind_pod_disruption_budget = {
    .group = "policy",
    .name = "PodDisruptionBudget",
    .plural = "poddisruptionbudgets",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .takes_any_version = true,
};
