"""Measures how the Release build's CPU grows with the components of one ApplicationAssembler."""

import argparse
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from fleet import CONTROLLERS, add_cluster, start_daemon
from footprint import Figure
from harness import kinds
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.hybrid import DISCOVERY, MANIFEST_WORK, Agents, install_dialect, reference_to
from harness.kinds import Object
from harness.volumes import new_workload
from harness.wait import eventually, settled

SIZES = (100, 200, 600)
MOST_GROWTH = 1.5  # Of the CPU for each component, from the smallest size to the largest.
POLL_S = 0.5
QUIET_S = 1
TIMEOUT_S = 600

# Makes that many components for a namespace, and returns the spec of their assembler.
Components = Callable[[Cluster, str, int], Object]


def create_all(hub: Cluster, objects: list[Object]) -> list[Object]:
    """Returns references to them."""
    with ThreadPoolExecutor(4) as threads:
        return [reference_to(each) for each in threads.map(hub.api.create, objects)]


def on_hub(hub: Cluster, namespace: str, count: int) -> Object:
    """ConfigMaps on the hub."""
    maps = [kinds.CONFIG_MAP.new(namespace, f"part-{n}", data={"a": "b"}) for n in range(count)]
    return {"hubComponents": create_all(hub, maps)}


def in_cluster(hub: Cluster, namespace: str, count: int) -> Object:
    """Deployments that an agent has reported."""
    cluster = cluster_for(namespace)
    add_cluster(hub, cluster)
    pod = {"containers": [{"name": "app", "image": "app:1"}]}
    wrappers = []
    for name in (f"part-{n}" for n in range(count)):
        payload = new_workload(kinds.DEPLOYMENT, namespace, name, pod)
        wrappers.append(MANIFEST_WORK.new_wrapper(cluster, name, payload))
        wrappers[-1]["metadata"]["annotations"] = {DISCOVERY: "completed"}
    entry = {"cluster": cluster, "components": create_all(hub, wrappers)}
    return {"managedClustersComponents": [entry]}


def cluster_for(namespace: str) -> str:
    return f"site-of-{namespace}"


def assemble(hub: Cluster, daemon: Daemon, components: Components, count: int) -> float:
    """Returns the CPU from the creation of their assembler until all are ready."""
    namespace = hub.create_namespace()
    spec = components(hub, namespace, count)
    agent = Agents(hub.api, MANIFEST_WORK, cluster_for(namespace))
    cpu_s = daemon.cpu_seconds()
    assembler = hub.api.create(kinds.ASSEMBLER.new(namespace, "shop", spec=spec))
    application = kinds.APPLICATION.new(namespace, "shop")

    def is_ready() -> bool:
        time.sleep(POLL_S)  # Large objects are dear to read.
        daemon.require_running()
        return all(is_true(hub.api.refresh(each), "Ready") for each in (assembler, application))

    def is_assembled() -> bool:
        time.sleep(POLL_S)
        return bool(hub.api.refresh(assembler).get("status", {}).get("phase") == "Completed")

    eventually(is_assembled, "the assembler to complete", TIMEOUT_S)
    with agent:
        eventually(is_ready, "all to be ready", TIMEOUT_S)
    return settled(daemon.cpu_seconds, QUIET_S, TIMEOUT_S) - cpu_s


def is_true(obj: Object, condition: str) -> bool:
    return bool(kinds.condition(obj, condition).get("status") == "True")


def measure(hub: Cluster, components: Components, sizes: list[int]) -> list[Figure]:
    with start_daemon(hub, "daemon.log") as daemon:
        for controller in CONTROLLERS:
            daemon.wait_until_started(controller)
        cpu_s = {size: assemble(hub, daemon, components, size) for size in sizes}
        peak_mib = daemon.memory_mib("VmHWM")

    first, last = (cpu_s[size] / size for size in (sizes[0], sizes[-1]))
    return [
        *(Figure(f"CPU for {size} components", cpu_s[size], "s") for size in sizes),
        Figure("Growth of the CPU for each component", last / first, "x", MOST_GROWTH),
        Figure("Peak RSS", peak_mib, "MiB"),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="hack/test bench assembler", description=__doc__)
    parser.add_argument(
        "--components", type=int, nargs="+", default=SIZES, help="(default: 100 200 600)"
    )
    parser.add_argument("--on-hub", action="store_true", help="take over ConfigMaps on the hub")
    args = parser.parse_args()
    if min(args.components) < 1:
        parser.error("--components must be at least 1")

    with Cluster() as hub:
        install_dialect(hub, MANIFEST_WORK)
        figures = measure(hub, on_hub if args.on_hub else in_cluster, sorted(set(args.components)))
    print(*figures, sep="\n")
    return int(any(figure.missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
