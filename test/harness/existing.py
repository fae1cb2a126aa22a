"""A cluster that someone else runs, reached through a kubeconfig that was named explicitly."""

import http.client
import secrets
import socket
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from harness import kinds
from harness.api import Api, ApiError
from harness.kubectl import Kubectl
from harness.paths import asset
from harness.process import Process
from harness.wait import eventually, eventually_equal

# Pods have their grace period, and the namespace controller looks only every few seconds.
CLEANUP_TIMEOUT_S = 180


class _SocketConnection(http.client.HTTPConnection):
    def __init__(self, path: Path) -> None:
        super().__init__("localhost", timeout=60)
        self._path = path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(self.timeout)
        self.sock.connect(str(self._path))


class _ProxiedApi(Api):
    """Leaves TLS and credentials to `kubectl proxy`, so that every kind of kubeconfig works."""

    def __init__(self, socket_path: Path) -> None:
        self._socket_path = socket_path
        self._headers = {"User-Agent": "coracle-harness"}
        self._idle = []

    def connect(self) -> http.client.HTTPConnection:
        return _SocketConnection(self._socket_path)


class ExistingCluster:
    """The part of `Cluster` that needs no control over the control plane.

    A `with` block ends once every namespace from `create_namespace` is gone.
    """

    def __init__(self, kubeconfig: Path) -> None:
        self._cleanup = ExitStack()
        # Private to this user: whoever can reach the socket has the kubeconfig's rights.
        self._folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()))
        self._socket = self._folder / "proxy.sock"
        self._namespaces: set[str] = set()
        self.kubeconfig = kubeconfig
        self.api: Api = _ProxiedApi(self._socket)
        self.kubectl = Kubectl(kubeconfig, cache=self._folder / "kubectl-cache")

    def __enter__(self) -> "ExistingCluster":
        try:
            self.kubectl("get", "--raw=/version")
            self._start_proxy()
        except BaseException:
            self._cleanup.close()
            raise
        self._cleanup.callback(self._remove_namespaces)
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def create_namespace(self, prefix: str = "test") -> str:
        name = f"coracle-{prefix}-{secrets.token_hex(3)}"
        self.api.create(kinds.NAMESPACE.new("", name))
        self._namespaces.add(name)
        return name

    def _start_proxy(self) -> None:
        flags = [f"--kubeconfig={self.kubeconfig}", f"--unix-socket={self._socket}"]
        proxy = Process([asset("kubectl"), "proxy", *flags], self._folder / "proxy.log")
        self._cleanup.callback(proxy.end)

        def serving() -> bool:
            proxy.require_running()
            return "Starting to serve" in proxy.output()

        eventually(serving, "kubectl proxy")

    def _remove_namespaces(self) -> None:
        def left() -> list[str]:
            return [name for name in self._namespaces if self.api.find(kinds.NAMESPACE, "", name)]

        for name in left():
            # It may be on its way out already. Any other refusal shows in the wait.
            with suppress(ApiError):
                self.api.delete(kinds.NAMESPACE.new("", name))
        none: list[str] = []
        eventually_equal(left, none, CLEANUP_TIMEOUT_S)
