"""Measures the Release build while it sends Applications and Deployables to many clusters."""

import argparse
import json
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from footprint import Figure
from harness import kinds
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.hybrid import MANIFEST_WORK, Agents, install_dialect, new_deployable
from harness.kinds import Object
from harness.paths import CORACLE_RELEASE
from harness.volumes import new_workload
from harness.wait import eventually, settled

CONTROLLERS = ("assembler", "application", "deployable")
WRAPPERS = MANIFEST_WORK.wrapper
PEAK_MIB = 64
NEW_CLUSTER_CPU_S = 0.3
QUIET_S = 5
TIMEOUT_S = 1800


def new_application(namespace: str, name: str) -> Object:
    labels = {"app.kubernetes.io/name": name}
    spec = {
        "selector": {"matchLabels": labels},
        "componentKinds": [
            {"group": "", "kind": "Service"},
            {"group": "apps", "kind": "Deployment"},
        ],
    }
    application = kinds.APPLICATION.new(namespace, name, spec=spec)
    application["metadata"] |= {
        "labels": labels,
        "annotations": {"core.hybridapp.io/hybrid-discovery": "enabled"},
    }
    return application


def add_cluster(hub: Cluster, name: str) -> None:
    hub.api.create(kinds.NAMESPACE.new("", name))
    hub.api.create(MANIFEST_WORK.new_cluster(name))


def start_daemon(hub: Cluster, log_name: str) -> Daemon:
    flag = f"--controllers={','.join(CONTROLLERS)}"
    return Daemon(hub.daemon_kubeconfig, hub.folder / log_name, flag, binary=CORACLE_RELEASE)


def seconds_until_written(hub: Cluster, daemon: Daemon, count: int) -> float:
    """Waits until the daemon has made `count` writes in all."""

    def written() -> bool:
        daemon.require_running()
        return len(hub.audit.writes()) >= count

    start = time.monotonic()
    eventually(written, f"{count} writes", TIMEOUT_S)
    return time.monotonic() - start


def converge(hub: Cluster, daemon: Daemon, applications: int, clusters: int) -> list[Figure]:
    expected = {
        ("create", WRAPPERS.plural, 201): applications * clusters,
        ("patch", "applications/status", 200): applications,
    }
    seconds = seconds_until_written(hub, daemon, sum(expected.values()))
    cpu_s = daemon.cpu_seconds()
    time.sleep(QUIET_S)

    writes = hub.audit.writes()
    tally = Counter((write.verb, write.resource, write.code) for write in writes)
    assert tally >= Counter(expected), tally
    body = next(write.body for write in writes if write.resource == WRAPPERS.plural)
    return [
        Figure("Size of a wrapper as sent", len(json.dumps(body, separators=(",", ":"))), "B"),
        Figure(f"Time to write {applications * clusters} wrappers", seconds, "s"),
        Figure("CPU until then", cpu_s, "s"),
        Figure(
            "Writes besides those and one status each", len(writes) - sum(expected.values()), "", 0
        ),
    ]


def grow(hub: Cluster, daemon: Daemon, applications: int) -> list[Figure]:
    before = len(hub.audit.writes())
    cpu_s = daemon.cpu_seconds()
    add_cluster(hub, "newcomer")
    seconds = seconds_until_written(hub, daemon, before + applications)
    time.sleep(QUIET_S)

    assert len(hub.api.list(WRAPPERS, "newcomer")) == applications
    return [
        Figure(f"Time to write {applications} for a new cluster", seconds, "s"),
        Figure("CPU for that", daemon.cpu_seconds() - cpu_s, "s", NEW_CLUSTER_CPU_S),
        Figure("Writes besides those", len(hub.audit.writes()) - before - applications, "", 0),
        Figure("Peak RSS", daemon.memory_mib("VmHWM"), "MiB", PEAK_MIB),
    ]


def answer(hub: Cluster) -> None:
    """Every cluster's agent reports all of its wrappers as healthy."""
    names = [each["metadata"]["name"] for each in hub.api.list(MANIFEST_WORK.cluster)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda name: Agents(hub.api, MANIFEST_WORK, name).answer_once(), names))


def hear_agents(hub: Cluster, daemon: Daemon) -> list[Figure]:
    mark, cpu_s = hub.audit.mark(), daemon.cpu_seconds()
    answer(hub)
    cpu_s = settled(daemon.cpu_seconds, QUIET_S, TIMEOUT_S) - cpu_s
    return [
        Figure("CPU while agents answer every wrapper", cpu_s, "s"),
        Figure("Writes meanwhile", len(hub.audit.writes(since=mark)), "", 0),
        Figure("Peak RSS with their answers", daemon.memory_mib("VmHWM"), "MiB", PEAK_MIB),
    ]


def deploy(hub: Cluster, daemon: Daemon, namespace: str, deployables: int) -> list[Figure]:
    """Sends Deployments to every cluster, and waits until the daemon calls them ready."""
    names = [each["metadata"]["name"] for each in hub.api.list(MANIFEST_WORK.cluster)]
    mark, cpu_s, count = hub.audit.mark(), daemon.cpu_seconds(), deployables * len(names)
    hub.api.create(MANIFEST_WORK.new_rule(namespace, "all", names))
    pod = {"containers": [{"name": "app", "image": "app:1"}]}
    for name in (f"web-{index}" for index in range(deployables)):
        template = new_workload(kinds.DEPLOYMENT, namespace, name, pod)
        placement = {"placementRef": {"name": "all"}}
        hub.api.create(new_deployable(namespace, name, template, placement=placement))

    def wrapper_writes() -> int:
        daemon.require_running()
        return len(hub.audit.writes(resource=WRAPPERS.plural, since=mark))

    def are_ready() -> bool:
        stored = hub.api.list(kinds.HYBRID_DEPLOYABLE, namespace)
        return all(kinds.condition(each, "Ready").get("status") == "True" for each in stored)

    eventually(lambda: wrapper_writes() >= count, f"{count} wrappers", TIMEOUT_S)
    answer(hub)
    eventually(are_ready, "the Deployables to be ready", TIMEOUT_S)
    cpu_s = settled(daemon.cpu_seconds, QUIET_S, TIMEOUT_S) - cpu_s

    statuses = hub.audit.writes(resource="deployables/status", since=mark)
    sent = sum(len(json.dumps(each.body, separators=(",", ":"))) for each in statuses)
    return [
        Figure(f"CPU until {count} Deployments are ready", cpu_s, "s"),
        Figure("Writes of wrappers besides those", wrapper_writes() - count, "", 0),
        Figure("Status sent for each Deployment", sent / count, "B"),
        Figure("Peak RSS with their feedback", daemon.memory_mib("VmHWM"), "MiB", PEAK_MIB),
    ]


def restart(hub: Cluster) -> list[Figure]:
    mark = hub.audit.mark()
    with start_daemon(hub, "second.log") as daemon:
        for controller in CONTROLLERS:
            daemon.wait_until_started(controller)
        cpu_s = settled(daemon.cpu_seconds, QUIET_S, TIMEOUT_S)
        return [
            Figure("CPU for a restart", cpu_s, "s"),
            Figure("Writes after a restart", len(hub.audit.writes(since=mark)), "", 0),
            Figure("Peak RSS after a restart", daemon.memory_mib("VmHWM"), "MiB", PEAK_MIB),
        ]


def measure(hub: Cluster, args: argparse.Namespace) -> list[Figure]:
    applications, clusters = args.applications, args.clusters
    namespace = hub.create_namespace()
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda index: add_cluster(hub, f"cluster-{index}"), range(clusters)))
        objects = (new_application(namespace, f"app-{index}") for index in range(applications))
        list(threads.map(hub.api.create, objects))

    with start_daemon(hub, "first.log") as daemon:
        figures = converge(hub, daemon, applications, clusters) + grow(hub, daemon, applications)
        if args.quick:
            return figures
        figures += hear_agents(hub, daemon) + deploy(hub, daemon, namespace, args.deployables)
    return figures + restart(hub)


def main() -> int:
    parser = argparse.ArgumentParser(prog="hack/test bench fleet", description=__doc__)
    parser.add_argument("--applications", type=int, default=100, help="(default: 100)")
    parser.add_argument("--deployables", type=int, default=5, help="(default: 5)")
    parser.add_argument("--clusters", type=int, default=200, help="(default: 200)")
    parser.add_argument("--quick", action="store_true", help="stop after adding a cluster")
    args = parser.parse_args()
    if min(args.applications, args.deployables, args.clusters) < 1:
        parser.error("--applications, --deployables and --clusters must be at least 1")

    with Cluster() as hub:
        install_dialect(hub, MANIFEST_WORK)
        figures = measure(hub, args)
    print(*figures, sep="\n")
    return int(any(figure.missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
