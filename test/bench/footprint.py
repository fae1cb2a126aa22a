"""Measures the Release build's memory and writes on a real API server, against their targets."""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from harness import kinds
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.paths import CORACLE_RELEASE
from harness.wait import eventually, settled
from harness.yurtappset import is_converged, new_set

POOLS = {"north": 1, "south": 1, "west": 1}
TIMEOUT_S = 1800
TRIM_S = 7
BUSY_CPU_S = 0.01

IDLE_MIB = 20
LOADED_MIB = 40
WRITES_PER_SET = 6


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    limit: float | None = None

    @property
    def missed(self) -> bool:
        return self.limit is not None and self.value > self.limit

    def __str__(self) -> str:
        line = f"{self.name:<44}{self.value:8.2f} {self.unit:<4}"
        if self.limit is None:
            return line.rstrip()
        return f"{line} {'MISSED' if self.missed else 'ok'}: at most {self.limit:g}"


def start_daemon(cluster: Cluster, log_name: str, *flags: str) -> Daemon:
    log_path = cluster.folder / log_name
    daemon = Daemon(cluster.daemon_kubeconfig, log_path, *flags, binary=CORACLE_RELEASE)
    return daemon.wait_until_started("yurtappset")


def wait_for_trim(daemon: Daemon) -> float:
    """Its RSS, once it has been idle for long enough to give freed memory back."""
    idle_since, cpu_s = time.monotonic(), daemon.cpu_seconds()
    while time.monotonic() < idle_since + TRIM_S:
        time.sleep(0.25)
        daemon.require_running()
        earlier_cpu_s, cpu_s = cpu_s, daemon.cpu_seconds()
        if cpu_s - earlier_cpu_s > BUSY_CPU_S:
            idle_since = time.monotonic()
    return daemon.memory_mib()


def create_sets(cluster: Cluster, count: int) -> None:
    namespace = cluster.create_namespace()
    sets = (new_set(namespace, f"app-{index}", POOLS) for index in range(count))
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(cluster.api.create, sets))


def wait_until_converged(cluster: Cluster, daemon: Daemon, pods_run: bool) -> None:
    def converged() -> bool:
        # Listing is dear, so it waits for a pause in the writes.
        settled(lambda: len(cluster.audit.writes()), 2, TIMEOUT_S)
        daemon.require_running()
        return all(is_converged(each, pods_run) for each in cluster.api.list(kinds.YURT_APP_SET))

    eventually(converged, "every set to converge", TIMEOUT_S)


def measure(cluster: Cluster, count: int, pods_run: bool) -> list[Figure]:
    with start_daemon(cluster, "first.log") as daemon:
        figures = [Figure("RSS, idle", settled(daemon.memory_mib), "MiB", IDLE_MIB)]
        create_sets(cluster, count)
        wait_until_converged(cluster, daemon, pods_run)
        figures += [
            Figure(f"RSS, {count} sets converged", daemon.memory_mib(), "MiB", LOADED_MIB),
            Figure("RSS, peak", daemon.memory_mib("VmHWM"), "MiB"),
        ]

    workloads = len(cluster.api.list(kinds.DEPLOYMENT))
    assert workloads == count * len(POOLS), f"{workloads} workloads for {count} sets"

    # Status follows the pods, so with running pods its writes depend on their timing.
    writes = cluster.audit.writes()
    limit = None if pods_run else WRITES_PER_SET
    figures.append(Figure("Writes per set", len(writes) / count, "", limit))
    tally = Counter(f"  {write.verb} {write.resource} ({write.code})" for write in writes)
    figures += [Figure(name, total / count, "") for name, total in sorted(tally.items())]

    mark = cluster.audit.mark()
    with start_daemon(cluster, "second.log") as daemon:
        time.sleep(5)
        figures.append(Figure("RSS after a restart", daemon.memory_mib(), "MiB", LOADED_MIB))
    return [
        *figures,
        Figure("Writes after a restart", len(cluster.audit.writes(since=mark)), "", 0),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="hack/test bench", description=__doc__)
    parser.add_argument("--sets", type=int, default=1000, help="three-pool sets (default: 1000)")
    parser.add_argument(
        "--controller-manager",
        action="store_true",
        help="also run kube-controller-manager, and wait for every pod to be ready",
    )
    args = parser.parse_args()
    if args.sets < 1:
        parser.error("--sets must be at least 1")

    with Cluster() as cluster:
        cluster.install_crds()
        if args.controller_manager:
            cluster.start_workload_controllers()
        figures = measure(cluster, args.sets, args.controller_manager)
    print(*figures, sep="\n")
    return int(any(figure.missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
