"""A cluster that runs release 0.1 and its examples, and the guide that upgrades it."""

import re
import subprocess
from functools import cache
from pathlib import Path

from harness import kinds
from harness.api import Api
from harness.cluster import Cluster
from harness.daemon import coracle
from harness.guide import Reader
from harness.hybrid import wait_until_deployed
from harness.kinds import Object, condition
from harness.node import BUSYBOX_IMAGE, CORACLE_NAMESPACE
from harness.paths import CORACLE, ROOT
from harness.wait import TIMEOUT_S, eventually_passes
from harness.yurtappset import is_converged

GUIDE = "docs/guides/upgrade.md"

USER = f"system:serviceaccount:{CORACLE_NAMESPACE}:coracle"

# The headings in the guide of which a reader follows one.
KUSTOMIZE, HELM, PROCESS = WAYS = ("With kustomize", "With Helm", "As a process")

# All the examples' pods must run on one small node, which can pull nothing.
NODE_POOL = "city"
_LISTEN = (
    "for port in 80 3306 8000; do httpd -f -p $port & done; trap exit TERM; sleep 1000000 & wait"
)
_CHANGES_TO_EXAMPLES = {
    r"image: \S+": f"image: {BUSYBOX_IMAGE}",
    # A v1alpha1 set defaults to Always.
    r"( {8,})image: .*\n": r"\g<0>\1imagePullPolicy: IfNotPresent\n",
    # An AppService without a probe is ready once its first port is open.
    r"  args: .*\n|  readinessProbe:\n.*\n": "",
    r"\n  image: .*\n": rf"\g<0>  args: [sh, -c, '{_LISTEN}']\n",
    r"replicas: \d": "replicas: 1",
    r"memory: (256Mi|1Gi)": "memory: 32Mi",
    r"values: \[(harbour|island)\]": f"values: [{NODE_POOL}]",
    r"(name: harbour\n)  labels: \{tier: edge\}\n": r"\1",
}
_POD_COUNT = 11


@cache
def old_release() -> Path:
    """The folder that has release 0.1's files. The first call on a machine builds it."""
    script = [ROOT / "hack/old-release"]
    return Path(subprocess.run(script, check=True, stdout=subprocess.PIPE, text=True).stdout[:-1])


def old_program() -> Path:
    return old_release() / "out/release/coracle"


def install_old_hub_crds(cluster: Cluster) -> None:
    """The CRDs that the examples need, beyond those that come with Coracle."""
    for folder in ("crds/hybrid", "crds/optional", "stand-ins/manifestwork"):
        cluster.install_crds(old_release() / "manifests" / folder)


def apply_old_examples(cluster: Cluster) -> None:
    """Applies every example of release 0.1, and what they leave to their user."""
    files = sorted(old_release().glob("manifests/examples/*/*.yaml"))
    text = "---\n".join(each.read_text() for each in files)
    for pattern, replacement in _CHANGES_TO_EXAMPLES.items():
        text, count = re.subn(pattern, replacement, text)
        assert count, f"no example has {pattern}"
    disk = {
        "capacity": {"storage": "5Gi"},
        "accessModes": ["ReadWriteOnce"],
        "claimRef": {"namespace": "default", "name": "tables-ledger-0"},
        "hostPath": {"path": "/tmp/coracle-example/ledger"},
    }
    cluster.api.create(kinds.VOLUME.new("", "ledger", spec=disk))
    cluster.api.create(kinds.SECRET.new("default", "ledger", stringData={"password": "a"}))
    cluster.kubectl("apply", "-f-", stdin=text)


def wait_for_old_examples(cluster: Cluster, timeout_s: float = TIMEOUT_S) -> None:
    """Waits until their pods run, and each controller has said so."""
    api = cluster.api

    def check() -> None:
        pods = api.list(kinds.POD, "default")
        readiness = {each["metadata"]["name"]: condition(each, "Ready") for each in pods}
        assert [each["status"] for each in readiness.values()] == ["True"] * _POD_COUNT, readiness
        for each in api.list(kinds.YURT_APP_SET):
            assert is_converged(each), each
        for each in api.list(kinds.APP_SERVICE):
            assert condition(each, "Ready")["status"] == "True", each
        assert [each["status"]["phase"] for each in api.list(kinds.ASSEMBLER)] == ["Completed"]
        assert len(api.list(kinds.CLAIM_RUNTIME)) == len(api.list(kinds.CLAIM))

    eventually_passes(check, timeout_s)
    kiosk = api.list(kinds.HYBRID_DEPLOYABLE, labelSelector="app=kiosk")
    wait_until_deployed(api, kiosk, "east/east", "west/west")
    wait_for_empty_plan(cluster, timeout_s, old_program())


def wait_for_empty_plan(
    cluster: Cluster, timeout_s: float = TIMEOUT_S, binary: Path = CORACLE
) -> None:
    """Waits until the release of `binary` has written all that it has to."""

    def check() -> None:
        result = coracle("plan", f"--kubeconfig={cluster.kubeconfig}", binary=binary)
        assert result.returncode == 0, result.stdout + result.stderr

    eventually_passes(check, timeout_s)


def workloads_of(api: Api) -> dict[str, Object]:
    """What would differ if a workload other than Coracle had restarted, or were about to."""

    def identity(obj: Object) -> Object:
        containers = obj["status"].get("containerStatuses", [])
        return {
            "uid": obj["metadata"]["uid"],
            "deletionTimestamp": obj["metadata"].get("deletionTimestamp"),
            "template": obj["spec"].get("template"),
            "containers": [(each.get("containerID"), each["restartCount"]) for each in containers],
        }

    return {
        f"{kind.name}/{each['metadata']['name']}": identity(each)
        for kind in (kinds.POD, kinds.DEPLOYMENT, kinds.STATEFUL_SET)
        for each in api.list(kind)
        if each["metadata"]["namespace"] != CORACLE_NAMESPACE
    }


def guide_reader(way: str, folder: Path, cluster: Cluster) -> Reader:
    """A reader of the guide who skips the sections about the other `WAYS`."""
    text = (ROOT / GUIDE).read_text()
    for other in set(WAYS) - {way}:
        text, count = re.subn(rf"(?ms)^### {other}\n.*?(?=^##)", "", text)
        assert count == 1, f"{GUIDE} must have one section {other!r}"
    page = folder / "page.md"
    page.write_text(text)
    return Reader(str(page), folder / "reader", {"hub": cluster})
