#include "core/core.h"

const struct cor_kind cor_kind_config_map = {
    .group = "",
    .name = "ConfigMap",
    .plural = "configmaps",
    .versions = COR_STRINGS("v1"),
};

const struct cor_kind cor_kind_endpoints = {
    .group = "",
    .name = "Endpoints",
    .plural = "endpoints",
    .versions = COR_STRINGS("v1"),
};

const struct cor_kind cor_kind_event = {
    .group = "",
    .name = "Event",
    .plural = "events",
    .versions = COR_STRINGS("v1"),
};

const struct cor_kind cor_kind_namespace = {
    .group = "",
    .name = "Namespace",
    .plural = "namespaces",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
    .has_status = true,
};

const struct cor_kind cor_kind_node = {
    .group = "",
    .name = "Node",
    .plural = "nodes",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
    .has_status = true,
};

const struct cor_kind cor_kind_pod = {
    .group = "",
    .name = "Pod",
    .plural = "pods",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind cor_kind_secret = {
    .group = "",
    .name = "Secret",
    .plural = "secrets",
    .versions = COR_STRINGS("v1"),
};

const struct cor_kind cor_kind_service = {
    .group = "",
    .name = "Service",
    .plural = "services",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind cor_kind_service_account = {
    .group = "",
    .name = "ServiceAccount",
    .plural = "serviceaccounts",
    .versions = COR_STRINGS("v1"),
};

const struct cor_kind cor_kind_persistent_volume_claim = {
    .group = "",
    .name = "PersistentVolumeClaim",
    .plural = "persistentvolumeclaims",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind cor_kind_persistent_volume = {
    .group = "",
    .name = "PersistentVolume",
    .plural = "persistentvolumes",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
    .has_status = true,
};
