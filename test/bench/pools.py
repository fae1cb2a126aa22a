"""Measures the Release build while one YurtAppSet runs in many NodePools."""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from footprint import Figure, start_daemon
from harness import kinds
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.paths import CRDS
from harness.wait import eventually, settled
from harness.yurtappset import LiveSet, is_converged, new_beta_set, new_node_pool

PEAK_MIB = 64
QUIET_S = 2
TIMEOUT_S = 600
LARGE = {"nodepoolSelector": {"matchLabels": {"size": "large"}}, "tweaks": {"replicas": 3}}


def step(
    cluster: Cluster, daemon: Daemon, name: str, act: Callable[[], object], workloads: int
) -> list[Figure]:
    """Does `act`, which must lead to `workloads` writes of Deployments and no more."""
    mark, cpu_s, start = cluster.audit.mark(), daemon.cpu_seconds(), time.monotonic()

    def written() -> int:
        daemon.require_running()
        return len(cluster.audit.writes(resource="deployments", since=mark))

    act()
    eventually(lambda: written() >= workloads, f"{workloads} writes", TIMEOUT_S)
    seconds = time.monotonic() - start
    settled(daemon.cpu_seconds, QUIET_S, TIMEOUT_S)

    writes = Counter(write.resource for write in cluster.audit.writes(since=mark))
    return [
        Figure(f"{name}: writes of workloads", writes["deployments"], "", workloads),
        Figure(f"{name}: writes of the status", writes["yurtappsets/status"], ""),
        Figure(f"{name}: elapsed", seconds, "s"),
        Figure(f"{name}: CPU", daemon.cpu_seconds() - cpu_s, "s"),
        Figure(f"{name}: peak RSS so far", daemon.memory_mib("VmHWM"), "MiB", PEAK_MIB),
    ]


def report_ready(cluster: Cluster, app_set: LiveSet) -> None:
    """Stands in for kube-controller-manager: each write wakes the set."""
    counts = dict.fromkeys(("replicas", "readyReplicas", "updatedReplicas"), 1)
    for workload in app_set.owned(kinds.DEPLOYMENT):
        cluster.api.patch(workload, {"status": counts | {"observedGeneration": 1}}, "status")
    eventually(lambda: is_converged(app_set.get()), "the set to be ready", TIMEOUT_S)


def measure(cluster: Cluster, count: int) -> list[Figure]:
    api = cluster.api
    pools = [new_node_pool(f"site-{index}", tier="edge") for index in range(count)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(api.create, pools))
    manifest = new_beta_set("default", "shop", nodepoolSelector={"matchLabels": {"tier": "edge"}})
    manifest["spec"]["workload"]["workloadTweaks"] = [LARGE]
    image = "workload/workloadTemplate/deploymentTemplate/spec/template/spec/containers/0/image"
    relabelling = {"metadata": {"labels": {"size": "large"}}}

    with start_daemon(cluster, "first.log") as daemon:
        figures = step(cluster, daemon, "Converge", lambda: api.create(manifest), count)
        shop = LiveSet(api, api.refresh(manifest))
        figures += step(cluster, daemon, "Become ready", lambda: report_ready(cluster, shop), 0)
        figures += step(cluster, daemon, "Relabel", lambda: api.patch(pools[0], relabelling), 1)
        figures += step(cluster, daemon, "New image", lambda: shop.edit(image, "app:2"), count)

    mark = cluster.audit.mark()
    with start_daemon(cluster, "second.log") as daemon:
        settled(daemon.cpu_seconds, QUIET_S, TIMEOUT_S)
    return [
        *figures,
        Figure("Writes after a restart", len(cluster.audit.writes(since=mark)), "", 0),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="hack/test bench pools", description=__doc__)
    parser.add_argument("--pools", type=int, default=1000, help="(default: 1000)")
    args = parser.parse_args()
    if args.pools < 1:
        parser.error("--pools must be at least 1")

    with Cluster() as cluster:
        cluster.install_crds()
        cluster.install_crds(CRDS / "optional")
        figures = measure(cluster, args.pools)
    print(*figures, sep="\n")
    return int(any(figure.missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
