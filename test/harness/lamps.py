"""A mock gateway for the device operator's lamps, and a story for any build of that operator."""

import json
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from harness import kinds
from harness.cluster import Cluster
from harness.daemon import Daemon, coracle
from harness.installed import installed
from harness.kinds import LAMP, Object
from harness.paths import ROOT
from harness.wait import TIMEOUT_S, eventually, eventually_equal

DEVICE_OPERATOR = ROOT / "docs/device-operator"
ALARM_PORT = 7117


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    headers: dict[str, str]
    arrived_s: float


class _Server(ThreadingHTTPServer):
    request_queue_size = 512
    gateway: "Gateway"

    def handle_error(self, *_: Any) -> None:
        """A caller that has given up on a slow lamp is no error."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: _Server

    def handle(self) -> None:
        self.server.gateway.connections.add(self)
        try:
            super().handle()
        finally:
            self.server.gateway.connections.remove(self)

    def _serve(self) -> None:
        gateway, lamp = self.server.gateway, self.path.removeprefix("/lamps/")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        gateway.calls.append(Call(self.command, self.path, dict(self.headers), time.monotonic()))
        if gateway.is_slow(self.command, lamp):
            gateway.awake.wait(TIMEOUT_S)
        if self.command == "PUT":
            gateway.brightness[lamp] = json.loads(body)["brightness"]

        state = json.dumps({"brightness": gateway.brightness.get(lamp, 0)}).encode()
        status, reply = gateway.odd_replies.get(lamp, (200, state))
        self.send_response(status)
        self.send_header("Location", "/lamps/elsewhere")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_PUT = _serve

    def log_message(self, *_: Any) -> None:
        pass


class Gateway:
    """Serves /lamps/ID on loopback. A call that `is_slow` waits until `awake` is set."""

    def __init__(self) -> None:
        self.brightness: dict[str, int] = {}
        self.odd_replies: dict[str, tuple[int, bytes]] = {}
        self.calls: list[Call] = []
        self.connections: set[_Handler] = set()
        self.is_slow: Callable[[str, str], bool] = lambda _method, _lamp: False
        self.awake = threading.Event()

        # This holds the port while the server is down. It never listens, so callers are refused.
        self._holder = socket.socket()
        self._holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._holder.bind(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._holder.getsockname()[1]}"

    def __enter__(self) -> "Gateway":
        self.come_up()
        return self

    def __exit__(self, *_: object) -> None:
        self.awake.set()
        self.go_down()
        self._holder.close()

    def come_up(self) -> None:
        self._server = _Server(self._holder.getsockname(), _Handler)
        self._server.gateway = self
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def go_down(self) -> None:
        self._server.shutdown()
        self._server.socket.close()

    def count(self, method: str) -> int:
        return sum(call.method == method for call in self.calls)

    def lamp(self, namespace: str, name: str, brightness: int = 70) -> Object:
        spec = {"gateway": self.url, "id": name, "brightness": brightness}
        return LAMP.new(namespace, name, spec=spec)


def ready(cluster: Cluster, lamp: Object, member: str = "status") -> str:
    return str(kinds.condition(cluster.api.refresh(lamp), "Ready").get(member, ""))


def plan(lamps: Path, kubeconfig: Path, *flags: str) -> subprocess.CompletedProcess[str]:
    return coracle("plan", f"--kubeconfig={kubeconfig}", *flags, binary=lamps)


@contextmanager
def installed_lamps(cluster: Cluster, lamps: Path) -> Iterator[Path]:
    """Gives a kubeconfig for the operator's own ServiceAccount."""
    crd = DEVICE_OPERATOR / "crd.yaml"
    cluster.install_crds(crd)
    with installed(cluster, lamps, "--crds", crd) as operator:
        yield operator.kubeconfig


def operate_lamps(lamps: Path, cluster: Cluster, kubeconfig: Path) -> None:
    """The life of one lamp, whose gateway is down now and then."""
    api, namespace = cluster.api, cluster.create_namespace("lamps")
    scope = f"--namespace={namespace}"
    with Gateway() as gateway:
        hall = api.create(gateway.lamp(namespace, "hall"))
        before = plan(lamps, kubeconfig, scope)
        assert before.returncode == 1, before
        assert f"send PUT {gateway.url}/lamps/hall\n" in before.stdout
        assert "+   brightness: 70\n" in before.stdout and "1 to send" in before.stdout
        assert gateway.count("PUT") == 0

        log = cluster.folder / f"{namespace}.log"
        with Daemon(kubeconfig, log, scope, binary=lamps):
            eventually_equal(lambda: ready(cluster, hall), "True")
            assert gateway.brightness == {"hall": 70} and gateway.count("PUT") == 1
            eventually(lambda: not gateway.connections, "its connections to close", timeout_s=20)
            after = plan(lamps, kubeconfig, scope)
            assert (after.returncode, after.stdout) == (0, "Nothing to write.\n"), after

            gateway.go_down()
            api.patch(hall, {"spec": {"brightness": 20}})
            eventually(lambda: "cannot reach" in ready(cluster, hall, "message"))
            assert ready(cluster, hall) == "False"
            gateway.come_up()
            eventually_equal(lambda: ready(cluster, hall), "True")
            assert gateway.brightness == {"hall": 20}

            gateway.go_down()
            api.delete(hall)
            eventually(lambda: "cannot reach" in ready(cluster, hall, "message"))
            gateway.come_up()
            eventually(lambda: not api.find(LAMP, namespace, "hall"), "the Lamp to go")
            assert gateway.brightness == {"hall": 0}

        sent = {name for call in gateway.calls for name in call.headers}
        assert sent == {"Host", "User-Agent", "Accept", "Content-Type", "Content-Length"}
