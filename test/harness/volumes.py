"""Claims, and workloads that use them."""

from typing import Any

from harness import kinds
from harness.api import Api
from harness.cluster import Cluster
from harness.kinds import Kind, Object

TAPP_GROUPS = ("apps.tkestack.io", "tkestack.io")


def new_claim(namespace: str, name: str, mode: str = "ReadWriteOnce", **spec: Any) -> Object:
    spec = {"accessModes": [mode], "resources": {"requests": {"storage": "1Gi"}}, **spec}
    return kinds.CLAIM.new(namespace, name, spec=spec)


def pod_spec(claim: str, **fields: Any) -> Object:
    volume = {"name": "files", "persistentVolumeClaim": {"claimName": claim}}
    return {"containers": [{"name": "app", "image": "app:1"}], "volumes": [volume], **fields}


def new_workload(kind: Kind, namespace: str, name: str, pod: Object, **spec: Any) -> Object:
    """Any kind that has a pod template."""
    template = {"metadata": {"labels": {"app": name}}, "spec": pod}
    if kind == kinds.JOB:
        template["spec"] = {"restartPolicy": "Never", **pod}
    else:
        spec["selector"] = {"matchLabels": {"app": name}}
    return kind.new(namespace, name, spec={"template": template, **spec})


def new_cron_job(namespace: str, name: str, pod: Object, **spec: Any) -> Object:
    """One that is never due."""
    job = {"spec": new_workload(kinds.JOB, namespace, name, pod)["spec"]}
    spec = {"schedule": "0 0 30 2 *", "jobTemplate": job, **spec}
    return kinds.CRON_JOB.new(namespace, name, spec=spec)


def summary_of(api: Api, namespace: str, claim: str) -> Object:
    """Raises KeyError until the claim has its runtime object."""
    return dict((api.find(kinds.CLAIM_RUNTIME, namespace, claim) or {})["Spec"])


def users_of(api: Api, namespace: str, claim: str) -> list[str]:
    workloads = summary_of(api, namespace, claim)["workloads"]
    return [f"{each['kind']}/{each['name']}" for each in workloads]


def install_tapps(cluster: Cluster) -> None:
    """Both groups, without a schema, as TKEStack's controller makes them."""
    scale = {"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"}
    version = {
        "name": "v1",
        "served": True,
        "storage": True,
        "schema": {
            "openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
        },
        "subresources": {"status": {}, "scale": scale},
    }
    for group in TAPP_GROUPS:
        names = {"kind": "TApp", "plural": "tapps"}
        spec = {"group": group, "scope": "Namespaced", "names": names, "versions": [version]}
        cluster.api.create(kinds.CRD.new("", f"tapps.{group}", spec=spec))
