"""Measures the Release build's peak memory with 10,000 pods in 500 app services."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from footprint import Figure
from harness import kinds
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.kinds import Object
from harness.paths import CORACLE_RELEASE
from harness.wait import settled

SERVICES = 500
PODS_PER_SERVICE = 20
PEAK_MIB = 48
NAMES = ("app", "proxy")
TIME = "2026-01-01T00:00:00Z"

STATUS: Object = {
    "phase": "Running",
    "conditions": [
        {"type": type_, "status": "True", "lastTransitionTime": TIME}
        for type_ in ("Initialized", "Ready", "ContainersReady", "PodScheduled")
    ],
    "containerStatuses": [
        {"name": name, "ready": True, "restartCount": 0, "state": {"running": {"startedAt": TIME}}}
        for name in NAMES
    ],
}


def container(name: str) -> Object:
    amounts = {"cpu": "100m", "memory": "64Mi"}
    return {
        "name": name,
        "image": f"example.com/{name}:1",
        "env": [{"name": f"SETTING_{index}", "value": "x" * 64} for index in range(12)],
        "resources": {"requests": amounts, "limits": amounts},
    }


def new_pod(namespace: str, service: str, index: int) -> Object:
    spec = {"nodeName": "node", "containers": [container(name) for name in NAMES]}
    pod = kinds.POD.new(namespace, f"{service}-{index}", spec=spec)
    pod["metadata"]["labels"] = {
        "creator": "Rainbond",
        "service_id": service,
        "service_alias": service[-8:],
        "tenant_id": namespace,
        "tenant_name": "acme",
        "version": "20260101000000",
    }
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": service, "uid": service}
    pod["metadata"]["ownerReferences"] = [owner | {"controller": True}]
    return pod


def create_service(cluster: Cluster, namespace: str, number: int) -> int:
    """Returns the size of one of its pods, in bytes."""
    # One connection for all: a TLS handshake costs more than a request.
    with closing(cluster.api.connect()) as connection:
        for index in range(PODS_PER_SERVICE):
            pod = new_pod(namespace, f"{number:032x}", index)
            cluster.api.send(connection, "POST", kinds.POD.path(namespace), pod)
            path = f"{kinds.path_of(pod)}/status"
            stored = cluster.api.send(connection, "PUT", path, pod | {"status": STATUS})
    return len(json.dumps(stored, separators=(",", ":")))


def peak_of_get(cluster: Cluster) -> float:
    # A direct child's peak would include the pages of this process, from before its exec.
    command = [str(CORACLE_RELEASE), "get", "tenants", "-A", "-o", "json"]
    result = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *command, f"--kubeconfig={cluster.daemon_kubeconfig}"],
        capture_output=True,
        check=True,
    )
    (tenant,) = json.loads(result.stdout)["items"]
    assert tenant["service_num"] == SERVICES, tenant
    assert tenant["cpu_request"] == SERVICES * PODS_PER_SERVICE * 200, tenant
    return int(result.stderr) / 1024


def peak_of_daemon(cluster: Cluster) -> float:
    log = cluster.folder / "daemon.log"
    flag = "--controllers=appservice"
    with Daemon(cluster.daemon_kubeconfig, log, flag, binary=CORACLE_RELEASE) as daemon:
        daemon.wait_until_started("appservice")
        return settled(lambda: daemon.memory_mib("VmHWM"))


def main() -> int:
    with Cluster() as cluster:
        cluster.install_crds()
        namespace = cluster.create_namespace()
        cluster.api.create(kinds.SERVICE_ACCOUNT.new(namespace, "default"))
        with ThreadPoolExecutor(8) as threads:
            sizes = list(threads.map(partial(create_service, cluster, namespace), range(SERVICES)))
        figures = [
            Figure("Size of a pod", max(sizes) / 1000, "kB"),
            Figure("Peak RSS, get tenants -A", peak_of_get(cluster), "MiB", PEAK_MIB),
            Figure("Peak RSS, run", peak_of_daemon(cluster), "MiB", PEAK_MIB),
        ]
    print(*figures, sep="\n")
    return int(any(figure.missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
