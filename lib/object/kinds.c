#include <coracle/kinds.h>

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

const struct cor_kind cor_kind_persistent_volume = {
    .group = "",
    .name = "PersistentVolume",
    .plural = "persistentvolumes",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
    .has_status = true,
};

const struct cor_kind cor_kind_persistent_volume_claim = {
    .group = "",
    .name = "PersistentVolumeClaim",
    .plural = "persistentvolumeclaims",
    .versions = COR_STRINGS("v1"),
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

const struct cor_kind cor_kind_validating_webhook_configuration = {
    .group = "admissionregistration.k8s.io",
    .name = "ValidatingWebhookConfiguration",
    .plural = "validatingwebhookconfigurations",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
};

const struct cor_kind cor_kind_custom_resource_definition = {
    .group = "apiextensions.k8s.io",
    .name = "CustomResourceDefinition",
    .plural = "customresourcedefinitions",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
    .has_status = true,
};

const struct cor_kind cor_kind_controller_revision = {
    .group = "apps",
    .name = "ControllerRevision",
    .plural = "controllerrevisions",
    .versions = COR_STRINGS("v1"),
};

const struct cor_kind cor_kind_daemon_set = {
    .group = "apps",
    .name = "DaemonSet",
    .plural = "daemonsets",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind cor_kind_deployment = {
    .group = "apps",
    .name = "Deployment",
    .plural = "deployments",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind cor_kind_replica_set = {
    .group = "apps",
    .name = "ReplicaSet",
    .plural = "replicasets",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind cor_kind_stateful_set = {
    .group = "apps",
    .name = "StatefulSet",
    .plural = "statefulsets",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind cor_kind_horizontal_pod_autoscaler = {
    .group = "autoscaling",
    .name = "HorizontalPodAutoscaler",
    .plural = "horizontalpodautoscalers",
    .versions = COR_STRINGS("v2", "v1"),
    .has_status = true,
    .takes_any_version = true,
};

const struct cor_kind cor_kind_cron_job = {
    .group = "batch",
    .name = "CronJob",
    .plural = "cronjobs",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .takes_any_version = true,
};

const struct cor_kind cor_kind_job = {
    .group = "batch",
    .name = "Job",
    .plural = "jobs",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};

const struct cor_kind cor_kind_lease = {
    .group = "coordination.k8s.io",
    .name = "Lease",
    .plural = "leases",
    .versions = COR_STRINGS("v1"),
};

const struct cor_kind cor_kind_ingress = {
    .group = "networking.k8s.io",
    .name = "Ingress",
    .plural = "ingresses",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .takes_any_version = true,
};

const struct cor_kind cor_kind_pod_disruption_budget = {
    .group = "policy",
    .name = "PodDisruptionBudget",
    .plural = "poddisruptionbudgets",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .takes_any_version = true,
};

const struct cor_kind cor_kind_cluster_role = {
    .group = "rbac.authorization.k8s.io",
    .name = "ClusterRole",
    .plural = "clusterroles",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
};

const struct cor_kind cor_kind_cluster_role_binding = {
    .group = "rbac.authorization.k8s.io",
    .name = "ClusterRoleBinding",
    .plural = "clusterrolebindings",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
};

const struct cor_kind cor_kind_role = {
    .group = "rbac.authorization.k8s.io",
    .name = "Role",
    .plural = "roles",
    .versions = COR_STRINGS("v1"),
};

const struct cor_kind cor_kind_role_binding = {
    .group = "rbac.authorization.k8s.io",
    .name = "RoleBinding",
    .plural = "rolebindings",
    .versions = COR_STRINGS("v1"),
};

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
