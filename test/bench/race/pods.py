"""The pods of the sync and churn workloads, and the totals that a contender must find in them."""

import re
from concurrent.futures import ThreadPoolExecutor

from appservices import PODS_PER_SERVICE, STATUS, TIME
from harness import kinds
from harness.api import JSON_PATCH, Api
from harness.kinds import Object
from tenancy import digest, service_pod

NAMESPACE = "acme"
THREADS = 8
SETTINGS = 6  # in each container: it makes a pod about 7 kB
CORES_PER_POD = 0.2
BYTES_PER_POD = 128 << 20


def status_of(pod: Object) -> Object:
    """What a kubelet would report."""
    seed = digest(pod["metadata"]["name"])
    address = "10.{}.{}.{}".format(*bytes.fromhex(seed[:6]))
    containers = [
        each
        | {
            "started": True,
            "image": f"example.com/{each['name']}:1",
            "imageID": f"example.com/{each['name']}@sha256:{digest(str(each['name']))}",
            "containerID": f"containerd://{digest(seed + str(each['name']))}",
        }
        for each in STATUS["containerStatuses"]
    ]
    network = {"hostIP": "10.0.0.1", "podIP": address, "podIPs": [{"ip": address}]}
    return STATUS | network | {"startTime": TIME, "containerStatuses": containers}


def new_pod(service: int, index: int) -> Object:
    pod = service_pod(NAMESPACE, digest(str(service))[:32], index)
    pod["spec"]["nodeName"] = f"node-{(service + index) % 100}"
    for container in pod["spec"]["containers"]:
        del container["env"][SETTINGS:]
    return pod


def create(api: Api, count: int) -> list[str]:
    """Returns the pods' paths, service by service."""

    def create_one(number: int) -> str:
        pod = api.create(new_pod(*divmod(number, PODS_PER_SERVICE)))
        api.request("PUT", f"{kinds.path_of(pod)}/status", pod | {"status": status_of(pod)})
        return kinds.path_of(pod)

    api.create(kinds.NAMESPACE.new("", NAMESPACE))
    with ThreadPoolExecutor(THREADS) as threads:
        return list(threads.map(create_one, range(count)))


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


def check_totals(page: str, count: int, unready: int) -> None:
    """`page` is a contender's metrics, of `count` pods."""

    def readings(metric: str) -> list[float]:
        return [float(each) for each in re.findall(rf"^{metric}{{.*}} (\S+)$", page, re.MULTILINE)]

    services = count // PODS_PER_SERVICE
    expected = {
        "coracle_appservice_replicas": [PODS_PER_SERVICE] * services,
        "coracle_appservice_ready_replicas": [PODS_PER_SERVICE - unready] * services,
        "coracle_tenant_cpu_request_cores": [round(count * CORES_PER_POD)],
        "coracle_tenant_cpu_limit_cores": [round(count * CORES_PER_POD)],
        "coracle_tenant_memory_request_bytes": [count * BYTES_PER_POD],
        "coracle_tenant_memory_limit_bytes": [count * BYTES_PER_POD],
    }
    for metric, want in expected.items():
        have = readings(metric)
        assert have == want, f"{metric}: {len(have)} series of {set(have)}, not {set(want)}"
