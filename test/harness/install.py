"""Checks on Coracle's own Deployment, however it was installed."""

import copy
import shutil
from pathlib import Path

import yaml

from harness import kinds
from harness.api import Api, ApiError
from harness.kinds import Object
from harness.kubectl import Kubectl
from harness.paths import ROOT
from harness.wait import eventually_equal


def wait_until_available(api: Api, namespace: str, name: str, replicas: int) -> Object:
    """Waits until that many of the Deployment's pods have been admitted, and returns it."""
    deployment = kinds.DEPLOYMENT.new(namespace, name)
    eventually_equal(lambda: int(api.refresh(deployment)["status"]["availableReplicas"]), replicas)
    return api.refresh(deployment)


def assert_restricted(api: Api, deployment: Object) -> None:
    """Its pod is admitted, in a namespace that refuses what only `restricted` forbids."""
    namespace = deployment["metadata"]["namespace"]

    def refusal(spec: Object) -> str:
        pod = kinds.POD.new(namespace, "trial", spec=spec)
        try:
            api.request("POST", f"{kinds.POD.path(namespace)}?dryRun=All", pod)
        except ApiError as error:
            return str(error)
        return ""

    spec = deployment["spec"]["template"]["spec"]
    broken = copy.deepcopy(spec)
    del broken["containers"][0]["securityContext"]["capabilities"]

    assert refusal(spec) == ""
    assert 'violates PodSecurity \\"restricted' in refusal(broken)


def kustomized(folder: Path, kustomization: str) -> list[Object]:
    """What an overlay beside a copy of manifests/install gives. `folder` is for the copy."""
    overlay = shutil.copytree(ROOT / "manifests", folder / "manifests") / "overlay"
    overlay.mkdir()
    (overlay / "kustomization.yaml").write_text(kustomization)
    return list(yaml.safe_load_all(Kubectl(folder / "no-cluster")("kustomize", overlay)))
