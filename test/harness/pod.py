"""One of Coracle's own pods, run from the unpacked image much as a kubelet would run it."""

import os
import re
import secrets
import shutil
import signal
from collections.abc import Mapping
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from harness import kinds
from harness.cluster import Cluster
from harness.image import Container
from harness.kinds import Object
from harness.process import Process, free_port
from harness.wait import eventually

ACCOUNT_PATH = "/var/run/secrets/kubernetes.io/serviceaccount"


def project(volume: Path, files: Mapping[str, str]) -> None:
    """Fills or updates a projected volume as the kubelet does: all files change in one rename."""
    data = volume / "..data"
    previous = data.resolve() if data.exists() else None
    version = volume / f"..{secrets.token_hex(8)}"
    version.mkdir(parents=True)
    for folder in (volume, version):
        folder.chmod(0o755)
    for name, text in files.items():
        (version / name).write_text(text)
        (version / name).chmod(0o644)

    (volume / "..data_tmp").symlink_to(version.name)
    (volume / "..data_tmp").rename(data)
    for name in files:
        if not (volume / name).is_symlink():
            (volume / name).symlink_to(f"..data/{name}")
    if previous:
        shutil.rmtree(previous)


class SandboxedPod(Process):
    """Runs the one container of `pod`, with its own arguments and variables.

    Only the addresses that it listens on change, to free loopback ports. A `with` block ends it
    with SIGTERM, and fails unless it was still running and exits 0.
    """

    def __init__(self, cluster: Cluster, image: Container, pod: Object, logs: Path) -> None:
        self._cluster = cluster
        self._pod = pod
        (self._container,) = pod["spec"]["containers"]
        self._ports: dict[int, int] = {}
        self.hostname: str = pod["metadata"]["name"]
        self._volume = image.folder / self.hostname
        self._issue_token()

        command = self._container.get("command", image.config["Entrypoint"])
        args = [self._on_loopback(arg) for arg in self._container.get("args", image.config["Cmd"])]
        argv = image.sandbox(
            [*command, *args],
            mounts={ACCOUNT_PATH: self._volume},
            env=self._environment(),
            options=["--hostname", self.hostname],
        )
        super().__init__(argv, logs / f"{self.hostname}.log")
        self.name = self.hostname

    def __enter__(self) -> "SandboxedPod":
        return self

    def __exit__(self, *_: object) -> None:
        # bubblewrap passes no signal on, but it does exit with its child's status.
        os.kill(self.program_pid(), signal.SIGTERM)
        try:
            eventually(lambda: not self.running, f"{self.hostname} to exit")
        finally:
            status = self.end()
        assert status == 0, f"exit {status}:\n{self.output()[-4000:]}"

    def program_pid(self) -> int:
        """The container's process 1, as we see it."""

        def child() -> str:
            self.require_running()
            return Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text()

        return int(eventually(child, "bubblewrap to start the program"))

    def passes(self, probe: str) -> bool:
        """Whether the container's "readinessProbe" or "livenessProbe" succeeds now."""
        self.require_running()
        request = self._container[probe]["httpGet"]
        named = {each.get("name"): each["containerPort"] for each in self._container["ports"]}
        port = self._ports[named.get(request["port"], request["port"])]
        with closing(HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
            try:
                connection.request("GET", request["path"])
                return connection.getresponse().status == 200
            except ConnectionRefusedError:
                return False

    def rotate_token(self) -> str:
        """Puts a new token in the volume, then revokes the old one and returns it."""
        token, anchor = self._token, self._anchor
        self._issue_token()
        self._cluster.api.delete(anchor)
        return token

    def _issue_token(self) -> None:
        """The token is valid for as long as a Secret, its anchor, exists."""
        api, namespace = self._cluster.api, self._pod["metadata"]["namespace"]
        self._anchor = api.create(kinds.SECRET.new(namespace, f"anchor-{secrets.token_hex(3)}"))
        bound = {"apiVersion": "v1", "kind": "Secret", "name": self._anchor["metadata"]["name"]}
        account = self._pod["spec"]["serviceAccountName"]
        self._token: str = api.create_token(namespace, account, boundObjectRef=bound)
        authority = self._cluster.authority.certificate.read_text()
        project(self._volume, {"token": self._token, "ca.crt": authority, "namespace": namespace})

    def _on_loopback(self, arg: str) -> str:
        listening = re.fullmatch(r"(--[a-z-]+-bind-address)=.*:(\d+)", arg)
        if not listening:
            assert "bind-address" not in arg, f"cannot move {arg} to loopback"
            return arg
        port = self._ports[int(listening[2])] = free_port()
        return f"{listening[1]}=127.0.0.1:{port}"

    def _environment(self) -> dict[str, str]:
        env = {
            "HOSTNAME": self.hostname,
            "KUBERNETES_SERVICE_HOST": "127.0.0.1",
            "KUBERNETES_SERVICE_PORT": str(self._cluster.port),
        }
        for variable in self._container.get("env", []):
            if "valueFrom" in variable:
                part, field = variable["valueFrom"]["fieldRef"]["fieldPath"].split(".")
                env[variable["name"]] = self._pod[part][field]
            else:
                env[variable["name"]] = variable.get("value", "")
        return env
