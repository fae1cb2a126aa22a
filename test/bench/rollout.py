"""Measures the Release build while a new image goes over many pools, 50 at a time.

kube-controller-manager replaces each pool's pod, and the stand-in kubelet reports it ready. So a
workload gets healthy in several updates of its status, each of which the daemon sees.
"""

import argparse
import json
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from footprint import Figure, start_daemon
from harness.audit import Write
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.kubelet import report_new_pods
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.paths import CRDS
from harness.rollout import SHAPES, new_policy, new_set_of_shape, staged, wait_for_phase
from harness.wait import eventually, eventually_equal, settled
from harness.yurtappset import LiveSet, image_of, is_rolled_out, new_node_pool

AT_A_TIME = 50
WRITES_PER_POOL = 3
CPU_FOR_TEN_TIMES_THE_POOLS = 12

QUIET_S = 2
TIMEOUT_S = 1800


@dataclass(frozen=True)
class Run:
    """What the daemon did and used between the edit and the end of the rollout."""

    pools: int
    writes: list[Write]
    reconciles: float
    cpu_s: float
    elapsed_s: float
    peak_mib: float

    def kib_written_to(self, resource: str) -> float:
        bodies = [write.body for write in self.writes if write.resource == resource]
        return sum(len(json.dumps(body, separators=(",", ":"))) for body in bodies) / 1024

    def figures(self) -> list[Figure]:
        tally = Counter(f"  {write.verb} {write.resource} ({write.code})" for write in self.writes)
        return [
            Figure("Writes per pool", len(self.writes) / self.pools, "", WRITES_PER_POOL),
            *(Figure(name, total / self.pools, "") for name, total in sorted(tally.items())),
            Figure("Written to the status", self.kib_written_to("yurtappsets/status"), "KiB"),
            Figure("Written to revisions", self.kib_written_to("controllerrevisions"), "KiB"),
            Figure("Reconciles", self.reconciles, ""),
            Figure("CPU", self.cpu_s, "s"),
            Figure("Elapsed", self.elapsed_s, "s"),
            Figure("Peak RSS", self.peak_mib, "MiB"),
        ]


def wait_until_at_rest(cluster: Cluster, daemon: Daemon, shop: LiveSet, writes: int) -> None:
    """Reading a large set is dear, so first wait for those `writes` of workloads, and a lull."""

    def written() -> int:
        daemon.require_running()
        return sum(write.code < 300 for write in cluster.audit.writes(resource="deployments"))

    eventually(lambda: written() >= writes, f"{writes} writes of workloads", TIMEOUT_S)
    settled(cluster.audit.mark, QUIET_S, TIMEOUT_S)
    wait_for_phase(cluster.api, shop.stored, "Complete", timeout_s=TIMEOUT_S)
    eventually_equal(lambda: str(shop.condition("Ready")["status"]), "True", TIMEOUT_S)
    settled(lambda: len(cluster.audit.writes()), QUIET_S, TIMEOUT_S)


def deploy(cluster: Cluster, shape: str, count: int) -> LiveSet:
    api, pools = cluster.api, [f"site-{index}" for index in range(count)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(api.create, map(new_node_pool, pools)))
    api.create(new_policy("default", {"name": "all", "maxConcurrent": AT_A_TIME}))
    shop = LiveSet.create(api, staged(new_set_of_shape(shape, "default", "shop", pools)))
    with start_daemon(cluster, "deploy.log") as daemon:
        wait_until_at_rest(cluster, daemon, shop, count)
    return shop


def roll_out(cluster: Cluster, shop: LiveSet, count: int) -> Run:
    """With a new daemon, so that the peak of its memory is not that of creating the workloads."""
    with start_daemon(cluster, "rollout.log", *MONITOR_FLAGS) as daemon:
        monitor = Monitor(daemon)

        def reconciles() -> float:
            return sum(monitor.values("controller_runtime_reconcile_total"))

        earlier_reconciles = settled(reconciles, QUIET_S, TIMEOUT_S)
        mark, earlier_cpu_s, start = cluster.audit.mark(), daemon.cpu_seconds(), time.time()
        print(f"Rolling out over {count} pools, as process {daemon.pid}", file=sys.stderr)
        shop.set_image("app:2")
        wait_until_at_rest(cluster, daemon, shop, 2 * count)

        writes = cluster.audit.writes(since=mark)
        return Run(
            pools=count,
            writes=writes,
            cpu_s=daemon.cpu_seconds() - earlier_cpu_s,
            elapsed_s=writes[-1].answered - start,
            peak_mib=daemon.memory_mib("VmHWM"),
            reconciles=reconciles() - earlier_reconciles,
        )


def measure(shape: str, count: int) -> Run:
    with Cluster() as cluster:
        cluster.install_crds()
        cluster.install_crds(CRDS / "optional")
        cluster.start_controller_manager()
        threading.Thread(target=report_new_pods, args=[cluster.api], daemon=True).start()
        shop = deploy(cluster, shape, count)
        run = roll_out(cluster, shop, count)
        results = [(image_of(each), is_rolled_out(each)) for each in shop.workloads().values()]
    assert results == [("app:2", True)] * count, Counter(results)
    return run


def show(title: str, figures: list[Figure]) -> list[Figure]:
    print(title, *figures, "", sep="\n", flush=True)
    return figures


def compare(shape: str, count: int) -> list[Figure]:
    few = measure(shape, count // 10)
    figures = show(f"{shape}, {few.pools} pools", few.figures())
    many = measure(shape, count)
    growth = Figure(
        f"CPU, against {few.pools} pools", many.cpu_s / few.cpu_s, "", CPU_FOR_TEN_TIMES_THE_POOLS
    )
    return figures + show(f"{shape}, {many.pools} pools", [*many.figures(), growth])


def main() -> int:
    parser = argparse.ArgumentParser(prog="hack/test bench rollout", description=__doc__)
    parser.add_argument(
        "--pools", type=int, default=1000, help="compared with a tenth as many (default: 1000)"
    )
    parser.add_argument("--shape", choices=SHAPES, help="of the set (default: each in turn)")
    args = parser.parse_args()
    if args.pools < 10 or args.pools % 10:
        parser.error("--pools must be 10 or a multiple of it")

    shapes = [args.shape] if args.shape else SHAPES
    figures = [figure for shape in shapes for figure in compare(shape, args.pools)]
    return int(any(figure.missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
