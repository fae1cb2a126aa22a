"""Measures the Release build while one NodePool is relabelled, among many sets with selectors."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor

from footprint import TIMEOUT_S, Figure, start_daemon
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.kinds import Object
from harness.paths import CRDS
from harness.wait import eventually, settled
from harness.yurtappset import new_beta_set, new_node_pool

CPU_S = 0.1
QUIET_S = 2


def new_selecting_set(index: int) -> Object:
    """It runs in its own site's pool, and in the pool that all share."""
    expressions = [
        {"key": "retired", "operator": "DoesNotExist"},
        {"key": "site", "operator": "In", "values": [f"site-{index}", "shared"]},
    ]
    selector = {"matchExpressions": expressions}
    return new_beta_set("default", f"app-{index}", nodepoolSelector=selector)


def wait_for_workloads(cluster: Cluster, daemon: Daemon, mark: int, count: int) -> int:
    """Waits for that many writes of workloads and then for rest. Returns how many there were."""

    def written() -> int:
        daemon.require_running()
        return len(cluster.audit.writes(resource="deployments", since=mark))

    eventually(lambda: written() >= count, f"{count} writes of workloads", TIMEOUT_S)
    settled(lambda: round(daemon.cpu_seconds(), 2), QUIET_S, TIMEOUT_S)
    return written()


def relabel(
    cluster: Cluster, daemon: Daemon, name: str, pool: Object, label: str, writes: int
) -> list[Figure]:
    mark, cpu_s = cluster.audit.mark(), daemon.cpu_seconds()
    cluster.api.patch(pool, {"metadata": {"labels": {label: "yes"}}})
    written = wait_for_workloads(cluster, daemon, mark, writes)
    return [
        Figure(f"{name}: CPU", daemon.cpu_seconds() - cpu_s, "s", None if writes else CPU_S),
        Figure(f"{name}: writes of workloads", written, "", writes),
    ]


def measure(cluster: Cluster, count: int) -> list[Figure]:
    sites = ["shared", *(f"site-{index}" for index in range(count - 1))]
    pools = [new_node_pool(site, site=site) for site in sites]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(cluster.api.create, [*pools, *map(new_selecting_set, range(count))]))

    mark = cluster.audit.mark()
    with start_daemon(cluster, "relabel.log") as daemon:
        wait_for_workloads(cluster, daemon, mark, 2 * count - 1)
        return [
            *relabel(cluster, daemon, "Unrelated label", pools[0], "painted", 0),
            *relabel(cluster, daemon, "Selected label", pools[1], "retired", 1),
        ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="hack/test bench relabel", description=__doc__)
    parser.add_argument("--count", type=int, default=500, help="of sets and pools (default: 500)")
    args = parser.parse_args()
    if args.count < 2:
        parser.error("--count must be at least 2")

    with Cluster() as cluster:
        cluster.install_crds()
        cluster.install_crds(CRDS / "optional")
        figures = measure(cluster, args.count)
    print(*figures, sep="\n")
    return int(any(figure.missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
