"""OpenYurt's CRDs, and what its controllers leave running, which is built here by hand."""

from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from harness import kinds
from harness.api import Api
from harness.cluster import Cluster
from harness.kinds import Kind, Object
from harness.paths import UPSTREAM
from harness.process import free_port
from harness.wait import eventually_passes
from harness.yurtappset import (
    NODE_LABEL,
    POOL_LABEL,
    REVISION_LABEL,
    SET_LABEL,
    TEMPLATE_KEYS,
    LiveSet,
)

OPENYURT_CRDS = UPSTREAM / "yurtappset/crds"


def without_webhook() -> Object:
    """Conversion by a webhook that has gone: nothing listens at its address."""
    config = {"url": f"https://127.0.0.1:{free_port()}/convert"}
    webhook = {"conversionReviewVersions": ["v1"], "clientConfig": config}
    return {"strategy": "Webhook", "webhook": webhook}


def install_openyurt_crds(cluster: Cluster, release: str, folder: Path) -> None:
    """Replaces any that are there. Their conversion webhooks lead nowhere."""
    cluster.kubectl("delete", "crds", "--all")
    for path in (OPENYURT_CRDS / release).iterdir():
        (crd,) = (each for each in yaml.safe_load_all(path.read_text()) if each)
        if "conversion" in crd["spec"]:
            crd["spec"]["conversion"] = without_webhook()
        (folder / path.name).write_text(yaml.safe_dump(crd))
    cluster.install_crds(folder)

    # The server fills its cache of a kind at the first request, and turns watches away meanwhile.
    for crd in cluster.api.list(kinds.CRD):
        (version,) = crd["status"]["storedVersions"]
        url = f"/apis/{crd['spec']['group']}/{version}/{crd['spec']['names']['plural']}"
        eventually_passes(partial(cluster.kubectl, "get", f"--raw={url}?resourceVersion=0"))


def _as_go_writes(template: Object, kind: Kind) -> Object:
    """The template after a trip through Go's types."""
    template = deepcopy(template)
    pod = template["spec"]["template"]
    template["metadata"]["creationTimestamp"] = pod["metadata"]["creationTimestamp"] = None
    template["spec"] |= (
        {"strategy": {}} if kind == kinds.DEPLOYMENT else {"updateStrategy": {}, "serviceName": ""}
    )
    pod["spec"]["containers"][0]["resources"]["requests"]["cpu"] = "100m"
    return template


class Left:
    """A set with the revision, workloads and status that OpenYurt's controller gives it."""

    def __init__(self, api: Api, manifest: Object, kind: Kind, pools: list[str]) -> None:
        self.api, self.kind, self.pools = api, kind, pools
        self.live = LiveSet.create(api, manifest)
        self.name = manifest["metadata"]["name"]
        self.revision = f"{self.name}-5d8c7b"
        self.is_beta = "workload" in manifest["spec"]

        spec = manifest["spec"].get("workload", manifest["spec"])
        template = _as_go_writes(spec["workloadTemplate"][TEMPLATE_KEYS[kind]], kind)
        if not self.is_beta:
            template["spec"]["selector"] = spec["selector"]
            template["spec"]["template"]["spec"]["containers"][0]["imagePullPolicy"] = "Always"
        self.add_revision({TEMPLATE_KEYS[kind]: template})
        for pool in pools:
            self.add_workload(deepcopy(template["spec"]), pool)
        status = {"observedGeneration": 1, "currentRevision": self.revision}
        api.patch(self.live.stored, {"status": status}, "status")

    def add_child(self, kind: Kind, metadata: Object, **fields: Any) -> None:
        stored = self.live.stored
        owner = {key: stored[key] for key in ("apiVersion", "kind")}
        owner |= {"name": self.name, "uid": stored["metadata"]["uid"], "controller": True}
        child = kind.new(self.live.namespace, "", **fields)
        child["metadata"] |= metadata | {"ownerReferences": [owner]}
        self.api.create(child)

    def add_revision(self, templates: Object) -> None:
        if self.is_beta:
            labels = {SET_LABEL: self.name}
            spec = {"workload": {"$patch": "replace", "workloadTemplate": templates}}
        else:
            labels = {"app": self.name}
            spec = {"workloadTemplate": {"$patch": "replace", **templates}}
        metadata = {"name": self.revision, "labels": labels}
        self.add_child(kinds.CONTROLLER_REVISION, metadata, revision=1, data={"spec": spec})

    def add_workload(self, spec: Object, pool: str) -> None:
        labels = {"app": self.name, POOL_LABEL: pool, REVISION_LABEL: self.revision}
        spec["selector"]["matchLabels"][POOL_LABEL] = pool
        spec["template"]["metadata"]["labels"] = dict(labels)
        pod = spec["template"]["spec"]
        if self.is_beta:
            labels[SET_LABEL] = self.name
            annotations = {"apps.openyurt.io/ref-nodepool": pool}
            pod["nodeSelector"] = {NODE_LABEL: pool}
        else:
            annotations = {"apps.openyurt.io/patch": ""}
            term = {"matchExpressions": [{"key": NODE_LABEL, "operator": "In", "values": [pool]}]}
            required = "requiredDuringSchedulingIgnoredDuringExecution"
            pod["affinity"] = {"nodeAffinity": {required: {"nodeSelectorTerms": [term]}}}
            spec |= {"replicas": 1, "revisionHistoryLimit": 10}
        metadata = {"generateName": f"{self.name}-", "labels": labels, "annotations": annotations}
        self.add_child(self.kind, metadata, spec=spec)

    def workloads(self) -> dict[str, Object]:
        return self.live.workloads(self.kind)

    def change_first_pool(self, replicas: int, image: str = "") -> None:
        if self.is_beta:
            images = [{"name": "app", "targetImage": image}] if image else []
            tweaks = {"replicas": replicas, "containerImages": images}
            self.live.edit("workload/workloadTweaks", [{"pools": self.pools[:1], "tweaks": tweaks}])
        elif image:
            pod = {"spec": {"containers": [{"name": "app", "image": image}]}}
            self.live.edit("topology/pools/0/patch", {"spec": {"template": pod}})
        else:
            self.live.edit("topology/pools/0/replicas", replicas)
