"""A cluster's worth of bound claims, and of app services whose running pods mount them."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from typing import NamedTuple

from appservices import STATUS, new_pod
from harness import kinds
from harness.api import Api
from harness.cluster import Cluster
from harness.kinds import Kind, Object

TENANCIES = 1000
NAMESPACES = 10
NODES = 100
REPLICAS = 6  # of each Deployment, which share a claim
MEMBERS = 4  # of each StatefulSet, which have one each
CLAIMS = TENANCIES * (1 + MEMBERS)
TIMEOUT_S = 600

DRIVER = "disk.example.com"
SIZE = {"storage": "1Gi"}
VOLUME = Kind("v1", "PersistentVolume", "persistentvolumes")
ATTACHMENT = Kind("storage.k8s.io/v1", "VolumeAttachment", "volumeattachments")
CSI_DRIVER = Kind("storage.k8s.io/v1", "CSIDriver", "csidrivers")


class Tenancy(NamedTuple):
    """Some of what was stored for one Deployment and one StatefulSet."""

    deployment: Object
    pod: Object  # of the Deployment
    member_claim: str  # of the StatefulSet


def digest(text: str) -> str:
    """Real ids and settings have little in common, which matters to a measure of memory."""
    return hashlib.sha256(text.encode()).hexdigest()


def node_of(claim: str) -> str:
    return f"node-{int(digest(claim), 16) % NODES}"


def service_pod(namespace: str, service: str, index: int) -> Object:
    pod = new_pod(namespace, service, index)
    for container in pod["spec"]["containers"]:
        for setting in container["env"]:
            setting["value"] = digest(service + container["name"] + setting["name"])
    return pod


def mounting(claim: str) -> list[Object]:
    return [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}]


def claim_spec(mode: str) -> Object:
    return {"accessModes": [mode], "resources": {"requests": SIZE}}


def controlled_by(owner: Object) -> list[Object]:
    identity = {key: owner["metadata"][key] for key in ("name", "uid")}
    return [identity | {key: owner[key] for key in ("apiVersion", "kind")} | {"controller": True}]


class Builder:
    """Stands in for the controllers, the CSI driver and the kubelet, in one namespace."""

    def __init__(self, api: Api, connection: HTTPConnection, namespace: str) -> None:
        self._api = api
        self._connection = connection
        self._namespace = namespace

    def create(self, kind: Kind, obj: Object, status: Object | None = None) -> Object:
        path = kind.path(obj["metadata"].get("namespace", ""))
        stored = self._api.send(self._connection, "POST", path, obj)
        if status:
            path = f"{path}/{obj['metadata']['name']}/status"
            stored = self._api.send(self._connection, "PUT", path, stored | {"status": status})
        return dict(stored)

    def claim(self, name: str, mode: str) -> None:
        volume = f"pvc-{digest(name)[:36]}"
        spec = claim_spec(mode) | {"volumeName": volume}
        self.create(
            kinds.CLAIM, kinds.CLAIM.new(self._namespace, name, spec=spec), {"phase": "Bound"}
        )
        spec = {
            "accessModes": [mode],
            "capacity": SIZE,
            "claimRef": {"namespace": self._namespace, "name": name},
            "csi": {"driver": DRIVER, "volumeHandle": volume},
        }
        self.create(VOLUME, VOLUME.new("", volume, spec=spec))
        spec = {
            "attacher": DRIVER,
            "nodeName": node_of(name),
            "source": {"persistentVolumeName": volume},
        }
        self.create(
            ATTACHMENT, ATTACHMENT.new("", f"csi-{digest(volume)}", spec=spec), {"attached": True}
        )

    def workload(self, kind: Kind, service: str, volumes: list[Object], **spec: object) -> Object:
        pod = service_pod(self._namespace, service, 0)
        labels = pod["metadata"]["labels"]
        template = {"containers": pod["spec"]["containers"], "volumes": volumes}
        spec["selector"] = {"matchLabels": {"service_id": service}}
        spec["template"] = {"metadata": {"labels": labels}, "spec": template}
        workload = kind.new(self._namespace, service, spec=spec)
        workload["metadata"]["labels"] = labels
        return workload

    def pod(self, owner: Object, index: int, claim: str) -> Object:
        pod = service_pod(self._namespace, owner["metadata"]["name"], index)
        pod["metadata"]["ownerReferences"] = controlled_by(owner)
        pod["spec"] |= {"nodeName": node_of(claim), "volumes": mounting(claim)}
        return self.create(kinds.POD, pod, STATUS)

    def stateless(self, service: str) -> tuple[Object, Object]:
        """Returns the Deployment and one of its pods."""
        claim = f"data-{service}"
        self.claim(claim, "ReadWriteOnce")
        deployment, replica_set = (
            self.workload(kind, service, mounting(claim), replicas=REPLICAS)
            for kind in (kinds.DEPLOYMENT, kinds.REPLICA_SET)
        )
        deployment = self.create(kinds.DEPLOYMENT, deployment)
        replica_set["metadata"]["ownerReferences"] = controlled_by(deployment)
        replica_set = self.create(kinds.REPLICA_SET, replica_set)
        pods = [self.pod(replica_set, index, claim) for index in range(REPLICAS)]
        return deployment, pods[0]

    def stateful(self, service: str) -> str:
        """Returns the name of one of its claims."""
        mode = "ReadWriteOncePod"
        templates = [{"metadata": {"name": "data"}, "spec": claim_spec(mode)}]
        kind = kinds.STATEFUL_SET
        wanted = self.workload(kind, service, [], replicas=MEMBERS, volumeClaimTemplates=templates)
        stateful_set = self.create(kind, wanted)
        claims = [f"data-{service}-{index}" for index in range(MEMBERS)]
        for index, claim in enumerate(claims):
            self.claim(claim, mode)
            self.pod(stateful_set, index, claim)
        return claims[0]


def populate(cluster: Cluster) -> list[Tenancy]:
    cluster.api.request("POST", CSI_DRIVER.path(), CSI_DRIVER.new("", DRIVER, spec={}))
    namespaces = [cluster.create_namespace() for _ in range(NAMESPACES)]
    for namespace in namespaces:
        cluster.api.create(kinds.SERVICE_ACCOUNT.new(namespace, "default"))

    def create(number: int) -> Tenancy:
        with closing(cluster.api.connect()) as connection:
            builder = Builder(cluster.api, connection, namespaces[number % NAMESPACES])
            return Tenancy(
                *builder.stateless(digest(f"web-{number}")[:32]),
                builder.stateful(digest(f"db-{number}")[:32]),
            )

    with ThreadPoolExecutor(8) as threads:
        return list(threads.map(create, range(TENANCIES)))
