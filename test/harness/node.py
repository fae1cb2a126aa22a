"""A control plane with one real node: a kubelet, containerd and kube-proxy under QEMU."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import kinds
from harness.api import Api
from harness.cluster import ADMIN_USER, Cluster
from harness.guest import LOCAL_VOLUME, NODE_NAME, build_node_disk, start_guest
from harness.network import API_SERVICE_ADDRESS, HOST_ADDRESS
from harness.paths import IMAGE, asset
from harness.wait import eventually, eventually_passes
from harness.yurtappset import is_rolled_out

# Reached only by a failure. The node's one processor is emulated, and may share a core.
NODE_TIMEOUT_S = 300.0

# Built by hack/node. Its container idles, unless it is given a command.
BUSYBOX_IMAGE = "busybox:local"

CORACLE_NAMESPACE = "coracle-system"

PERSISTENT_VOLUME = kinds.Kind("v1", "PersistentVolume", "persistentvolumes")


def create_local_volume(api: Api, namespace: str, claim: str) -> None:
    """Reserves the node's one local volume for that claim, under the name of the namespace."""
    host = {"key": "kubernetes.io/hostname", "operator": "In", "values": [NODE_NAME]}
    spec = {
        "capacity": {"storage": "1Gi"},
        "accessModes": ["ReadWriteOnce"],
        "claimRef": {"namespace": namespace, "name": claim},
        "local": {"path": LOCAL_VOLUME},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [host]}]}},
    }
    api.request("POST", PERSISTENT_VOLUME.path(), PERSISTENT_VOLUME.new("", namespace, spec=spec))


class NodeCluster(Cluster):
    """A `Cluster` whose pods really run. It needs `set_up_network`, and one can run at a time."""

    _pod_flags = (
        "--bind-address=0.0.0.0",
        f"--advertise-address={HOST_ADDRESS}",
        "--kubelet-preferred-address-types=InternalIP",
    )

    def __init__(self) -> None:
        super().__init__()
        names = f"IP:127.0.0.1,IP:{HOST_ADDRESS},IP:{API_SERVICE_ADDRESS}"
        self.serving = self.authority.issue("/CN=kube-apiserver", names)
        client = self.authority.issue("/CN=kube-apiserver/O=system:masters")
        self._flags = (
            f"--kubelet-certificate-authority={self.authority.certificate}",
            f"--kubelet-client-certificate={client.certificate}",
            f"--kubelet-client-key={client.key}",
        )
        self.console = self.folder / "console.log"

    def start_node(self, *more_images: Path) -> None:
        """Boots the guest with Coracle's image and these archives, and waits until it is ready.

        Install CRDs first: the garbage collector takes up to 30 s to notice a later one.
        """
        self._boot(Path(os.environ["CORACLE_GUEST"]), [Path(IMAGE), *more_images])
        self._start(
            asset("kube-scheduler"),
            f"--kubeconfig={self.kubeconfig}",
            "--leader-elect=false",
            "--secure-port=0",
        )
        self.start_controller_manager(
            f"--root-ca-file={self.authority.certificate}",
            f"--service-account-private-key-file={self.serving.key}",
        )
        eventually(self._node_is_ready, "the node to be ready", NODE_TIMEOUT_S)

    def wait_for_coracle(self) -> None:
        """Waits until its Deployment has rolled out, and the pods that it replaced are gone."""

        def check() -> None:
            self._guest.require_running()
            deployment = self.api.refresh(kinds.DEPLOYMENT.new(CORACLE_NAMESPACE, "coracle"))
            assert is_rolled_out(deployment), f"not rolled out: {deployment['status']}"
            pods = self.api.list(kinds.POD, CORACLE_NAMESPACE)
            assert len(pods) == deployment["spec"]["replicas"], "old pods are still there"

        eventually_passes(check, NODE_TIMEOUT_S)

    def diagnostics(self) -> dict[str, str]:
        """What explains a failure, by title. The cluster may be broken in any way."""
        console = self.console.read_text(errors="replace") if self.console.exists() else ""
        logs = ["logs", f"--namespace={CORACLE_NAMESPACE}", "-l", "app.kubernetes.io/name=coracle"]
        logs += ["--prefix", "--tail=100", "--ignore-errors"]
        return {
            "The guest's console": console[-12000:],
            "Nodes and pods": self._try_kubectl("get", "nodes,pods", "--all-namespaces"),
            "Coracle's log": self._try_kubectl(*logs),
            "Coracle's log before its last restart": self._try_kubectl(*logs, "--previous"),
        }

    @contextmanager
    def explaining_failure(self) -> Iterator[None]:
        """For a fixture, whose cluster will be gone by the time that pytest makes its report."""
        try:
            yield
        except Exception:
            for title, text in self.diagnostics().items():
                print(f"==> {title}\n{text}", file=sys.stderr)
            raise

    def _try_kubectl(self, *args: str) -> str:
        result = self.kubectl.run(*args, "--request-timeout=20s")
        return result.stdout + result.stderr

    def _boot(self, boot_files: Path, images: list[Path]) -> None:
        # Not in `self.folder`, which may be in memory.
        folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="coracle-")))
        server = f"https://{HOST_ADDRESS}:{self.port}"
        kubeconfig = self.write_kubeconfig(self.tokens[ADMIN_USER], server)
        images = [boot_files / "busybox.tar", *images]
        disk = build_node_disk(folder, self.authority, kubeconfig, images)
        self._guest = start_guest(boot_files, disk, self.console)
        self._cleanup.callback(self._guest.end)

    def _node_is_ready(self) -> bool:
        self._guest.require_running()
        node = self.api.find(kinds.NODE, "", NODE_NAME) or {}
        return kinds.condition(node, "Ready").get("status") == "True"
