#include "storage/storage.h"

const struct cor_kind cor_kind_csi_driver = {
    .group = "storage.k8s.io",
    .name = "CSIDriver",
    .plural = "csidrivers",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
};

const struct cor_kind cor_kind_storage_class = {
    .group = "storage.k8s.io",
    .name = "StorageClass",
    .plural = "storageclasses",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
};

const struct cor_kind cor_kind_volume_attachment = {
    .group = "storage.k8s.io",
    .name = "VolumeAttachment",
    .plural = "volumeattachments",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
    .has_status = true,
};
