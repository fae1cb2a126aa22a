#include "builtin/kinds.h"

#include "builtin/defaults.h"

const struct cor_kind kind_deployment = {
    .group = "apps",
    .name = "Deployment",
    .plural = "deployments",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .fill_defaults = deployment_default,
};

const struct cor_kind kind_stateful_set = {
    .group = "apps",
    .name = "StatefulSet",
    .plural = "statefulsets",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .fill_defaults = stateful_set_default,
};

const struct cor_kind kind_daemon_set = {
    .group = "apps",
    .name = "DaemonSet",
    .plural = "daemonsets",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .fill_defaults = daemon_set_default,
};
