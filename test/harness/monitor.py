"""The daemon's probes and metrics, and a real Prometheus to scrape them."""

import json
import re
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from harness.daemon import Daemon
from harness.kinds import Object
from harness.paths import ROOT, asset
from harness.process import Process, free_port
from harness.wait import TIMEOUT_S, eventually

MONITORING = ROOT / "manifests/monitoring"
MONITOR_FLAGS = ("--health-probe-bind-address=127.0.0.1:0", "--metrics-bind-address=127.0.0.1:0")


class Reply(NamedTuple):
    status: int
    text: str
    content_type: str


def get(address: str, target: str, timeout_s: float = TIMEOUT_S) -> Reply:
    connection = HTTPConnection(address, timeout=timeout_s)
    try:
        connection.request("GET", target)
        reply = connection.getresponse()
        return Reply(reply.status, reply.read().decode(), reply.getheader("Content-Type", ""))
    finally:
        connection.close()


class Monitor:
    """The ports of a daemon that was started with MONITOR_FLAGS."""

    def __init__(self, daemon: Daemon) -> None:
        self.daemon = daemon
        self.probe_address = daemon.wait_for_log("serving probes")["address"]
        self.metrics_address = daemon.wait_for_log("serving metrics")["address"]

    def probe(self, target: str) -> tuple[int, str]:
        reply = get(self.probe_address, target)
        return reply.status, reply.text

    def scrape(self) -> str:
        reply = get(self.metrics_address, "/metrics")
        assert reply.status == 200, reply
        return reply.text

    def values(self, metric: str, **labels: str) -> list[float]:
        """A fresh reading of each series that has these labels, and perhaps others."""
        lines = re.findall(rf"^{metric}(\{{.*\}})? (\S+)$", self.scrape(), re.MULTILINE)
        return [
            float(value)
            for text, value in lines
            if labels.items() <= dict(re.findall(r'(\w+)="([^"]*)"', text)).items()
        ]


class Prometheus(Process):
    """Scrapes `targets` as the job "coracle", with our alert rules. A `with` block stops it."""

    def __init__(self, folder: Path, *targets: str) -> None:
        config = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [str(MONITORING / "alerts.yaml")],
            "scrape_configs": [{"job_name": "coracle", "static_configs": [{"targets": targets}]}],
        }
        (folder / "prometheus.json").write_text(json.dumps(config))
        self._address = f"127.0.0.1:{free_port()}"
        argv = [
            asset("prometheus"),
            f"--config.file={folder / 'prometheus.json'}",
            f"--storage.tsdb.path={folder / 'series'}",
            f"--web.listen-address={self._address}",
        ]
        super().__init__(argv, folder / "prometheus.log", {"PATH": "/usr/bin:/bin"})

    def __enter__(self) -> "Prometheus":
        eventually(self._is_ready, "Prometheus")
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def _is_ready(self) -> bool:
        self.require_running()
        try:
            return get(self._address, "/-/ready").status == 200
        except OSError:
            return False

    def query(self, expression: str) -> list[Object]:
        reply = get(self._address, "/api/v1/query?" + urlencode({"query": expression}))
        if reply.status != 200:
            raise RuntimeError(f"Prometheus refuses {expression}: {reply.text}")
        return list(json.loads(reply.text)["data"]["result"])
