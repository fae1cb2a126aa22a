"""Measures the Release build's memory while Deployments with large annotations come and go."""

import argparse
import secrets
import sys
from concurrent.futures import ThreadPoolExecutor

from footprint import Figure, start_daemon, wait_for_trim
from harness import kinds
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.kinds import Object
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.paths import CRDS
from harness.yurtappset import POOL_LABEL

COUNT = 500
ANNOTATION_BYTES = 8000
CACHE_KIB = 64
GROWTH_MIB = 1


def new_deployment(name: str, labels: dict[str, str]) -> Object:
    """Its annotation is random, so the cache cannot hold it as a difference from another's."""
    container = {"name": "app", "image": "app:1"}
    pod = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container]}}
    spec = {"selector": {"matchLabels": {"app": name}}, "template": pod}
    deployment = kinds.DEPLOYMENT.new("default", name, spec=spec)
    note = secrets.token_hex(ANNOTATION_BYTES // 2)
    deployment["metadata"] |= {"labels": labels, "annotations": {"example.com/note": note}}
    return deployment


def create_all(cluster: Cluster, prefix: str, labels: dict[str, str]) -> list[Object]:
    deployments = (new_deployment(f"{prefix}-{index}", labels) for index in range(COUNT))
    with ThreadPoolExecutor(4) as threads:
        return list(threads.map(cluster.api.create, deployments))


def cached(daemon: Daemon, metric: str) -> float:
    return sum(Monitor(daemon).values(metric, kind="Deployment"))


def measure(cluster: Cluster) -> list[Figure]:
    only_sets = "--controllers=yurtappset"
    with (
        start_daemon(cluster, "all.log", *MONITOR_FLAGS) as daemon,
        start_daemon(cluster, "sets.log", only_sets, *MONITOR_FLAGS) as sets_daemon,
    ):
        cached(daemon, "coracle_cache_bytes")  # The first scrape brings more code into memory.
        rest = wait_for_trim(daemon)
        strangers = create_all(cluster, "stranger", {})
        figures = [
            Figure("Strangers: RSS above rest", wait_for_trim(daemon) - rest, "MiB", GROWTH_MIB),
            Figure("Cached", cached(daemon, "coracle_cache_bytes") / 1024, "KiB", CACHE_KIB),
            Figure("Cached for sets alone", cached(sets_daemon, "coracle_cache_objects"), "", 0),
        ]

        # A set might adopt these, so they are kept. The last stays, and pins the top of the heap.
        orphans = create_all(cluster, "orphan", {POOL_LABEL: "north"})
        cluster.api.create(new_deployment("last", {POOL_LABEL: "north"}))
        figures.append(Figure("Orphans: RSS above rest", daemon.memory_mib() - rest, "MiB"))
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(cluster.api.delete, strangers + orphans))
        left = wait_for_trim(daemon) - rest
        return [*figures, Figure("All deleted: RSS above rest", left, "MiB", GROWTH_MIB)]


def main() -> int:
    argparse.ArgumentParser(prog="hack/test bench strangers", description=__doc__).parse_args()
    with Cluster() as cluster:
        cluster.install_crds()
        cluster.install_crds(CRDS / "optional")
        figures = measure(cluster)
    print(*figures, sep="\n")
    return int(any(figure.missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
