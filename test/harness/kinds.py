"""The kinds that tests address, and their URLs."""

from dataclasses import dataclass
from typing import Any

Object = dict[str, Any]


@dataclass(frozen=True)
class Kind:
    api_version: str
    name: str
    plural: str

    def path(self, namespace: str = "", name: str = "") -> str:
        """The URL path of a collection or, with `name`, of one object or its subresource."""
        parts = ["/apis" if "/" in self.api_version else "/api", self.api_version]
        if namespace:
            parts += ["namespaces", namespace]
        parts.append(self.plural)
        if name:
            parts.append(name)
        return "/".join(parts)

    def new(self, namespace: str, name: str, **fields: Any) -> Object:
        """An object of this kind. `namespace` is "" for a cluster-scoped one."""
        metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
        return {"apiVersion": self.api_version, "kind": self.name, "metadata": metadata, **fields}


APP_SERVICE = Kind("coracle.dev/v1alpha1", "AppService", "appservices")
CLAIM = Kind("v1", "PersistentVolumeClaim", "persistentvolumeclaims")
CLAIM_RUNTIME = Kind(
    "storage.tkestack.io/v1", "PersistentVolumeClaimRuntime", "persistentvolumeclaimruntimes"
)
CLUSTER_ROLE = Kind("rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles")
CLUSTER_ROLE_BINDING = Kind(
    "rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "clusterrolebindings"
)
CONFIG_MAP = Kind("v1", "ConfigMap", "configmaps")
CONTROLLER_REVISION = Kind("apps/v1", "ControllerRevision", "controllerrevisions")
CRD = Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions")
CSI_DRIVER = Kind("storage.k8s.io/v1", "CSIDriver", "csidrivers")
DAEMON_SET = Kind("apps/v1", "DaemonSet", "daemonsets")
DEPLOYMENT = Kind("apps/v1", "Deployment", "deployments")
ENDPOINTS = Kind("v1", "Endpoints", "endpoints")
EVENT = Kind("v1", "Event", "events")
INGRESS = Kind("networking.k8s.io/v1", "Ingress", "ingresses")
JOB = Kind("batch/v1", "Job", "jobs")
CRON_JOB = Kind("batch/v1", "CronJob", "cronjobs")
NAMESPACE = Kind("v1", "Namespace", "namespaces")
NODE = Kind("v1", "Node", "nodes")
NODE_POOL = Kind("apps.openyurt.io/v1beta2", "NodePool", "nodepools")
POD = Kind("v1", "Pod", "pods")
QUOTA = Kind("v1", "ResourceQuota", "resourcequotas")
REPLICA_SET = Kind("apps/v1", "ReplicaSet", "replicasets")
ROLE = Kind("rbac.authorization.k8s.io/v1", "Role", "roles")
ROLE_BINDING = Kind("rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings")
ROLLOUT_POLICY = Kind("coracle.dev/v1alpha1", "RolloutPolicy", "rolloutpolicies")
SECRET = Kind("v1", "Secret", "secrets")
SERVICE = Kind("v1", "Service", "services")
SERVICE_ACCOUNT = Kind("v1", "ServiceAccount", "serviceaccounts")
STATEFUL_SET = Kind("apps/v1", "StatefulSet", "statefulsets")
STORAGE_CLASS = Kind("storage.k8s.io/v1", "StorageClass", "storageclasses")
TAPP = Kind("apps.tkestack.io/v1", "TApp", "tapps")
VOLUME = Kind("v1", "PersistentVolume", "persistentvolumes")
WEBHOOK_CONFIGURATION = Kind(
    "admissionregistration.k8s.io/v1",
    "ValidatingWebhookConfiguration",
    "validatingwebhookconfigurations",
)
YURT_APP_SET = Kind("apps.openyurt.io/v1alpha1", "YurtAppSet", "yurtappsets")

APPLICATION = Kind("app.k8s.io/v1beta1", "Application", "applications")
APPLIED_WORK = Kind(
    "work.open-cluster-management.io/v1", "AppliedManifestWork", "appliedmanifestworks"
)
ASSEMBLER = Kind("tools.hybridapp.io/v1alpha1", "ApplicationAssembler", "applicationassemblers")
DECISION = Kind(
    "cluster.open-cluster-management.io/v1beta1", "PlacementDecision", "placementdecisions"
)
DEPLOYER = Kind("core.hybridapp.io/v1alpha1", "Deployer", "deployers")
HYBRID_DEPLOYABLE = Kind("core.hybridapp.io/v1alpha1", "Deployable", "deployables")
HYBRID_RULE = Kind("core.hybridapp.io/v1alpha1", "PlacementRule", "placementrules")
LEASE = Kind("coordination.k8s.io/v1", "Lease", "leases")
MANAGED_CLUSTER = Kind("cluster.open-cluster-management.io/v1", "ManagedCluster", "managedclusters")
MANIFEST_WORK = Kind("work.open-cluster-management.io/v1", "ManifestWork", "manifestworks")
OCM_DEPLOYABLE = Kind("apps.open-cluster-management.io/v1", "Deployable", "deployables")
OCM_RULE = Kind("apps.open-cluster-management.io/v1", "PlacementRule", "placementrules")
PLACEMENT = Kind("cluster.open-cluster-management.io/v1beta1", "Placement", "placements")
REGISTRY_CLUSTER = Kind("clusterregistry.k8s.io/v1alpha1", "Cluster", "clusters")

ACCOUNT = Kind("example.com/v1", "Account", "accounts")
LAMP = Kind("example.com/v1", "Lamp", "lamps")

_KNOWN = {kind.name: kind for kind in list(globals().values()) if isinstance(kind, Kind)}


def kind_of(obj: Object) -> Kind:
    """The kind of `obj`, in the version that it names. It must be one of those above."""
    return Kind(obj["apiVersion"], obj["kind"], _KNOWN[obj["kind"]].plural)


def path_of(obj: Object) -> str:
    return kind_of(obj).path(obj["metadata"].get("namespace", ""), obj["metadata"]["name"])


def condition(obj: Object, type_: str) -> Object:
    """The status condition of that type, or {}."""
    conditions = obj.get("status", {}).get("conditions") or []
    return next((each for each in conditions if each["type"] == type_), {})
