#include "apps/apps.h"

#include "apps/defaults.h"

const struct cor_kind cor_kind_controller_revision = {
    .group = "apps",
    .name = "ControllerRevision",
    .plural = "controllerrevisions",
    .versions = COR_STRINGS("v1"),
};

const struct cor_kind cor_kind_deployment = {
    .group = "apps",
    .name = "Deployment",
    .plural = "deployments",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .fill_defaults = cor_deployment_default,
};

const struct cor_kind cor_kind_stateful_set = {
    .group = "apps",
    .name = "StatefulSet",
    .plural = "statefulsets",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .fill_defaults = cor_stateful_set_default,
};

const struct cor_kind cor_kind_replica_set = {
    .group = "apps",
    .name = "ReplicaSet",
    .plural = "replicasets",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind cor_kind_daemon_set = {
    .group = "apps",
    .name = "DaemonSet",
    .plural = "daemonsets",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .fill_defaults = cor_daemon_set_default,
};
