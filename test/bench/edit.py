"""Measures the Release build's memory while the template of a set with many pools is edited.

First a new image is rolled out in stages. Then, without a policy, the image changes together with a
setting of the workloads, for which each of them must be read whole.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from footprint import Figure, start_daemon, wait_for_trim
from harness import kinds
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.paths import CRDS
from harness.rollout import POLICY, SHAPES, new_policy, new_set_of_shape, staged
from harness.wait import eventually
from harness.yurtappset import LiveSet, image_of, new_node_pool

PEAK_MIB = 8
LEFT_MIB = 3  # The new cache entries lie scattered, and each keeps its page.
STAGES = 4
TIMEOUT_S = 600
READY = dict.fromkeys(("replicas", "readyReplicas", "updatedReplicas", "availableReplicas"), 1)


def cap_memory(daemon: Daemon) -> None:
    """From here on, it aborts if it asks for more than the target allows."""
    limit = int((daemon.memory_mib("VmData") + PEAK_MIB) * 2**20)
    resource.prlimit(daemon.pid, resource.RLIMIT_DATA, (limit, limit))


def reset_peak(daemon: Daemon) -> None:
    Path(f"/proc/{daemon.pid}/clear_refs").write_text("5")


class Scenario:
    """A set in its own namespace, and a client that stands in for kube-controller-manager."""

    def __init__(self, cluster: Cluster, daemon: Daemon, shape: str, pools: list[str]) -> None:
        self.cluster, self.daemon, self.count = cluster, daemon, len(pools)
        namespace = cluster.create_namespace()
        stage = {"name": "all", "maxConcurrent": -(-self.count // STAGES)}
        cluster.api.create(new_policy(namespace, stage))
        mark = cluster.audit.mark()
        manifest = staged(new_set_of_shape(shape, namespace, "shop", pools))
        self.shop = LiveSet.create(cluster.api, manifest)
        self.follow_writes(mark, lambda name: None)

    def follow_writes(self, mark: int, on_write: Callable[[str], object]) -> None:
        """Calls `on_write` with each workload's name, and waits for the status that follows."""
        seen: set[str] = set()

        def all_written() -> bool:
            self.daemon.require_running()
            writes = self.cluster.audit.writes(resource="deployments", since=mark)
            names = {write.name for write in writes if write.code < 300} - seen
            seen.update(names)
            with ThreadPoolExecutor(4) as threads:
                list(threads.map(on_write, names))
            return len(seen) == self.count

        eventually(all_written, "every workload to be written", TIMEOUT_S)

    def report_ready(self, name: str) -> None:
        workload = kinds.DEPLOYMENT.new(self.shop.namespace, name)
        self.cluster.api.patch(workload, {"status": READY | {"observedGeneration": 2}}, "status")

    def roll_out_image(self) -> None:
        mark = self.cluster.audit.mark()
        self.shop.set_image("app:2")
        self.follow_writes(mark, self.report_ready)

    def edit_at_once(self) -> None:
        mark, spec = self.cluster.audit.mark(), self.shop.get()["spec"]
        template = spec.get("workload", spec)["workloadTemplate"]["deploymentTemplate"]["spec"]
        template["minReadySeconds"] = 5
        template["template"]["spec"]["containers"][0]["image"] = "app:3"
        edit = {"metadata": {"annotations": {POLICY: None}}, "spec": spec}
        self.cluster.api.patch(self.shop.stored, edit)
        self.follow_writes(mark, lambda name: None)


def measure_edit(daemon: Daemon, name: str, edit: Callable[[], None], rest: float) -> list[Figure]:
    reset_peak(daemon)
    cpu_s, start = daemon.cpu_seconds(), time.monotonic()
    edit()
    seconds = time.monotonic() - start
    left = wait_for_trim(daemon) - rest
    return [
        Figure(f"{name}: peak above rest", daemon.memory_mib("VmHWM") - rest, "MiB", PEAK_MIB),
        Figure(f"{name}: left afterwards", left, "MiB", LEFT_MIB),
        Figure(f"{name}: CPU", daemon.cpu_seconds() - cpu_s, "s"),
        Figure(f"{name}: elapsed", seconds, "s"),
    ]


def measure(shape: str, count: int) -> list[Figure]:
    pools = [f"site-{index}" for index in range(count)]
    with Cluster() as cluster:
        cluster.install_crds()
        cluster.install_crds(CRDS / "optional")
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(cluster.api.create, map(new_node_pool, pools)))
        with start_daemon(cluster, "edit.log") as daemon:
            scenario = Scenario(cluster, daemon, shape, pools)
            rest = wait_for_trim(daemon)
            cap_memory(daemon)
            figures = [
                Figure(f"{shape}: RSS at rest", rest, "MiB"),
                *measure_edit(daemon, f"{shape}, staged", scenario.roll_out_image, rest),
                *measure_edit(daemon, f"{shape}, at once", scenario.edit_at_once, rest),
            ]
        assert list(map(image_of, scenario.shop.workloads().values())) == ["app:3"] * count
    print(*figures, sep="\n", flush=True)
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(prog="hack/test bench edit", description=__doc__)
    parser.add_argument("--pools", type=int, default=1000, help="(default: 1000)")
    parser.add_argument("--shape", choices=SHAPES, help="of the set (default: each in turn)")
    args = parser.parse_args()
    if args.pools < 1:
        parser.error("--pools must be at least 1")

    shapes = [args.shape] if args.shape else SHAPES
    figures = [figure for shape in shapes for figure in measure(shape, args.pools)]
    return int(any(figure.missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
