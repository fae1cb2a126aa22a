"""The contenders that cache pods, and how each shows that it has seen them all."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from harness import kinds
from harness.cluster import Cluster
from harness.monitor import get
from harness.process import Process, free_port
from harness.wait import eventually
from race import contender, pods
from race.contender import CORACLE, FLOOR, MANAGER, Command


@dataclass(frozen=True)
class Server:
    """The real API server of `cluster`, or a stand-in for its pods."""

    cluster: Cluster
    token: str
    url: str
    allows_gzip: bool = True

    def write_kubeconfig(self) -> Path:
        path = self.cluster.write_kubeconfig(self.token, self.url)
        config = json.loads(path.read_text())
        config["clusters"][0]["cluster"]["disable-compression"] = not self.allows_gzip
        path.write_text(json.dumps(config))
        return path


class Census:
    """Coracle or a peer, which works out the totals of services and tenants at each scrape."""

    def __init__(self, name: str, server: Server) -> None:
        self._address = f"127.0.0.1:{free_port()}"
        self.page = ""
        kubeconfig = server.write_kubeconfig()
        flag = f"--metrics-bind-address={self._address}"
        if name == CORACLE:
            self.command = contender.coracle(kubeconfig, "--controllers=appservice", flag)
        else:
            self.command = contender.peer(name, "census", kubeconfig, flag)
        self.synced_line = "controller started" if name == CORACLE else "cache synced"

    def total(self) -> None:
        self.page = get(self._address, "/metrics", contender.TIMEOUT_S).text

    def services(self) -> set[str]:
        return set(re.findall(r'service_id="(\w+)"', self.page))

    def check(self, process: Process, expected: pods.Expected) -> None:
        pods.check_totals(self.page, expected)


class Manager:
    """One Pod informer. It has no totals to give."""

    synced_line = '"Caches are synced" controller="ephemeral"'

    def __init__(self, server: Server) -> None:
        self._api = server.cluster.api
        self.command = contender.manager(server.write_kubeconfig(), "ephemeral-volume")

    def total(self) -> None:
        pass

    def check(self, process: Process, expected: pods.Expected) -> None:
        """Events come in order, so one that acts on a new pod has seen all before it."""
        claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
        spec = {
            "containers": [{"name": "app", "image": "app:1"}],
            "volumes": [{"name": "data", "ephemeral": {"volumeClaimTemplate": {"spec": claim}}}],
        }
        name = f"last-{process.pid}"
        last = self._api.create(kinds.POD.new("default", name, spec=spec))
        eventually(lambda: self._api.find(kinds.CLAIM, "default", f"{name}-data"), "a claim", 2)
        self._api.delete(last)


class Download:
    """The same list and watch, thrown away as they arrive."""

    synced_line = "listed"
    LEAST_POD_BYTES = 6500

    def __init__(self, server: Server) -> None:
        cluster = server.cluster
        headers = cluster.folder / "headers"
        headers.write_text(f"Authorization: Bearer {server.token}\nUser-Agent: floor\n")
        now = cluster.api.request("GET", f"{kinds.POD.path()}?limit=1")["metadata"]
        url = f"{server.url}{kinds.POD.path()}?labelSelector=service_id"
        common = ["-sSf", f"-H@{headers}", "--cacert", str(cluster.authority.certificate)]
        common += ["--output", "/dev/null"]
        gzip = ["--compressed"] if server.allows_gzip else []
        self.command: Command = [
            *["curl", *common, *gzip, "--write-out", "%{stderr}listed\n", url, "--next"],
            *[*common, f"{url}&watch=true&resourceVersion={now['resourceVersion']}"],
        ]

    def total(self) -> None:
        pass

    def check(self, process: Process, expected: pods.Expected) -> None:
        counters = Path(f"/proc/{process.pid}/io").read_text().split()
        written = int(counters[counters.index("wchar:") + 1])
        least = (expected.pods + expected.updates) * self.LEAST_POD_BYTES
        assert written >= least, f"only {written} bytes"


Watcher = Census | Manager | Download


def watcher(name: str, server: Server) -> Watcher:
    if name == MANAGER:
        return Manager(server)
    return Download(server) if name == FLOOR else Census(name, server)
