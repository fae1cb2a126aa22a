"""The programs that race, and what is measured of each."""

import os
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.cluster import Cluster
from harness.paths import CORACLE_RELEASE, ROOT, asset
from harness.process import Process

CORACLE = "Coracle"
TUNED = "controller-runtime, tuned"
SCAFFOLDED = "controller-runtime, scaffolded"
KUBE_RS = "kube-rs"
MANAGER = "kube-controller-manager"
FLOOR = "curl"
EVERYONE = (CORACLE, TUNED, SCAFFOLDED, KUBE_RS, MANAGER, FLOOR)

PEERS = ROOT / "out/peers"
USER = "system:serviceaccount:kube-system:contender"
TIMEOUT_S = 600

Command = Sequence[str | Path]


def coracle(kubeconfig: Path, *flags: str) -> Command:
    return [CORACLE_RELEASE, "run", f"--kubeconfig={kubeconfig}", *flags]


def peer(name: str, program: str, kubeconfig: Path, *flags: str) -> Command:
    folder = PEERS / "rust/release" if name == KUBE_RS else PEERS
    tuning = ["--tuned"] if name == TUNED else []
    return [folder / program, f"--kubeconfig={kubeconfig}", *tuning, *flags]


def manager(kubeconfig: Path, controller: str) -> Command:
    return [
        asset("kube-controller-manager"),
        f"--kubeconfig={kubeconfig}",
        f"--controllers={controller}",
        "--concurrent-deployment-syncs=16",
        "--kube-api-qps=100000",
        "--kube-api-burst=100000",
        "--leader-elect=false",
        "--secure-port=0",
    ]


def admit(cluster: Cluster) -> str:
    """The token of USER: a service account, so that all face RBAC and flow control as pods do."""
    everything = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}]
    return cluster.token_with(everything, USER.rpartition(":")[2])


@contextmanager
def running(command: Command, folder: Path) -> Iterator[Process]:
    log = folder / f"contender-{secrets.token_hex(4)}.log"
    process = Process(command, log, {"PATH": os.defpath, "HOME": str(folder)})
    try:
        yield process
        process.require_running()
    finally:
        process.end()


def wait_for_line(process: Process, text: str, count: int = 1) -> None:
    """Looks often enough to time a start, where harness.wait would back off."""
    deadline = time.monotonic() + TIMEOUT_S
    while process.output().count(text) < count:
        process.require_running()
        assert time.monotonic() < deadline, f"{process.name} never logged {text!r}"
        time.sleep(0.005)


def memory(process: Process) -> dict[str, float]:
    return {"peak_mib": process.memory_mib("VmHWM"), "private_mib": process.memory_mib("RssAnon")}
