"""The pods of the sync and churn workloads, and the totals that a contender must find in them."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from typing import NamedTuple

from appservices import NAMES, PODS_PER_SERVICE, STATUS, TIME
from harness import kinds
from harness.api import JSON_PATCH, Api
from harness.kinds import Object
from tenancy import digest, service_pod

NAMESPACE = "acme"
THREADS = 8
BATCH = 100  # pods on one connection: a TLS handshake costs more than a request
SETTINGS = 6  # in each container: it makes a pod about 7 kB
REQUESTS = [(100, 64), (250, 128), (50, 96), (500, 512), (1500, 200)]  # millicores, MiB


def status_of(pod: Object) -> Object:
    """What a kubelet would report."""
    seed = digest(pod["metadata"]["name"])
    address = "10.{}.{}.{}".format(*bytes.fromhex(seed[:6]))
    containers = [
        state
        | {
            "name": each["name"],
            "started": True,
            "image": each["image"],
            "imageID": f"{each['image']}@sha256:{digest(each['image'])}",
            "containerID": f"containerd://{digest(seed + each['name'])}",
        }
        for each, state in zip(pod["spec"]["containers"], STATUS["containerStatuses"], strict=True)
    ]
    network = {"hostIP": "10.0.0.1", "podIP": address, "podIPs": [{"ip": address}]}
    return STATUS | network | {"startTime": TIME, "containerStatuses": containers}


def new_pod(service: int, index: int) -> Object:
    """Services differ in what is cached of them, since like pods would take Coracle less memory."""
    seed = digest(f"service {service}")
    pod = service_pod(NAMESPACE, seed[:32], index)
    pod["metadata"]["labels"] |= {
        "version": str(int(seed[32:43], 16)),
        "pod-template-hash": seed[43:53],
        f"team-{service % 7}": f"app-{seed[53:59]}",
    }
    pod["metadata"]["ownerReferences"][0] |= {"name": seed[10:50], "uid": digest(seed)[:36]}
    pod["spec"]["nodeName"] = f"node-{(service + index) % 100}"
    for number, container in enumerate(pod["spec"]["containers"]):
        name = f"{container['name']}-{seed[number : number + 6]}"
        millicores, mib = REQUESTS[(service + number) % len(REQUESTS)]
        amounts = {"cpu": f"{millicores}m", "memory": f"{mib}Mi"}
        container |= {"name": name, "image": f"example.com/{name}:1"}
        container["resources"] = {"requests": amounts, "limits": amounts}
        del container["env"][SETTINGS:]
    return pod


def expected_requests(services: int, shapes: int) -> tuple[float, int]:
    """The cores and bytes of so many services, which are copies of the first `shapes`."""
    amounts = [
        REQUESTS[(service % shapes + number) % len(REQUESTS)]
        for service in range(services)
        for number in range(len(NAMES))
    ]
    millicores, mib = (sum(column) * PODS_PER_SERVICE for column in zip(*amounts, strict=True))
    return millicores / 1000, mib << 20


def create(api: Api, count: int, existing: int = 0) -> list[str]:
    """Brings the pods up to `count`. Returns the new ones' paths, service by service."""

    def create_one(connection: HTTPConnection, number: int) -> str:
        wanted = new_pod(*divmod(number, PODS_PER_SERVICE))
        pod = api.send(connection, "POST", kinds.POD.path(NAMESPACE), wanted)
        path = kinds.path_of(pod)
        api.send(connection, "PUT", f"{path}/status", pod | {"status": status_of(pod)})
        return path

    def create_batch(first: int) -> list[str]:
        numbers = range(first, min(first + BATCH, count))
        with closing(api.connect()) as connection:
            return [create_one(connection, number) for number in numbers]

    if not existing:
        api.create(kinds.NAMESPACE.new("", NAMESPACE))
    with ThreadPoolExecutor(THREADS) as threads:
        batches = threads.map(create_batch, range(existing, count, BATCH))
        return [path for batch in batches for path in batch]


def restart(api: Api, paths: list[str], restarts: int, unready: int) -> None:
    """Updates each pod's status once, and leaves the first `unready` of each service not ready."""

    def update(number: int) -> None:
        is_ready = number % PODS_PER_SERVICE >= unready
        changes = {
            "conditions/1/status": str(is_ready),
            "containerStatuses/0/ready": is_ready,
            "containerStatuses/0/restartCount": restarts,
        }
        patch = [{"op": "add", "path": f"/status/{at}", "value": to} for at, to in changes.items()]
        api.request("PATCH", f"{paths[number]}/status", patch, JSON_PATCH)

    with ThreadPoolExecutor(THREADS) as threads:
        list(threads.map(update, range(len(paths))))


class Expected(NamedTuple):
    pods: int
    unready: int = 0  # in each service
    updates: int = 0  # since the list
    are_copies: bool = False  # of the first pod


def check_totals(page: str, expected: Expected) -> None:
    """`page` is a contender's metrics."""

    def readings(metric: str) -> list[float]:
        return [float(each) for each in re.findall(rf"^{metric}{{.*}} (\S+)$", page, re.MULTILINE)]

    services = expected.pods // PODS_PER_SERVICE
    cores, size = expected_requests(services, 1 if expected.are_copies else services)
    totals: dict[str, list[float]] = {
        "coracle_appservice_replicas": [PODS_PER_SERVICE] * services,
        "coracle_appservice_ready_replicas": [PODS_PER_SERVICE - expected.unready] * services,
        "coracle_tenant_cpu_request_cores": [cores],
        "coracle_tenant_cpu_limit_cores": [cores],
        "coracle_tenant_memory_request_bytes": [size],
        "coracle_tenant_memory_limit_bytes": [size],
    }
    for metric, want in totals.items():
        have = readings(metric)
        assert have == want, f"{metric}: {len(have)} series of {set(have)}, not {set(want)}"
