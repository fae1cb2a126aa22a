"""The works. Real Deployables send them, so they have all that those put into a work."""

import time
from collections.abc import Sequence
from functools import partial

from agent.contenders import Contender
from harness import kinds
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.hybrid import MANIFEST_WORK, new_deployable, outcomes_of, report_healthy
from harness.kinds import Object
from harness.paths import CORACLE_RELEASE
from harness.volumes import new_workload
from harness.wait import eventually

WORKS = 200
NAMESPACES = 10
TIMEOUT_S = 600

POLL_S = 2


def _manifest(number: int) -> Object:
    """Deployments, ConfigMaps and Services take turns."""
    namespace, name = f"shop-{number % NAMESPACES}", f"app-{number:03}"
    container = {
        "name": "app",
        "image": "registry.example.com/shop/app:1.0.0",
        "ports": [{"containerPort": 8080}],
        "env": [{"name": f"SETTING_{each}", "value": "on"} for each in range(5)],
        "resources": {"requests": {"cpu": "100m", "memory": "64Mi"}},
    }
    data = {f"key-{each}": "x" * 50 for each in range(10)}
    ports = [{"port": 80, "targetPort": 8080}]
    choices = (
        new_workload(kinds.DEPLOYMENT, namespace, name, {"containers": [container]}),
        kinds.CONFIG_MAP.new(namespace, name, data=data),
        kinds.SERVICE.new(namespace, name, spec={"selector": {"app": name}, "ports": ports}),
    )
    return choices[number % len(choices)]


MANIFESTS = [_manifest(number) for number in range(WORKS)]


def _create_deployables(hub: Cluster, clusters: list[str]) -> None:
    for namespace in {each["metadata"]["namespace"] for each in MANIFESTS}:
        hub.api.create(kinds.NAMESPACE.new("", namespace))
        hub.api.create(MANIFEST_WORK.new_rule(namespace, "all", clusters))
    for each in MANIFESTS:
        namespace, name = each["metadata"]["namespace"], each["metadata"]["name"]
        placement = {"placementRef": {"name": "all"}}
        hub.api.create(new_deployable(namespace, name, each, placement=placement))


def _make_healthy(contender: Contender) -> None:
    """No controller runs in its cluster, so we write the status of each Deployment."""
    api = contender.site.api
    for manifest in (each for each in MANIFESTS if each["kind"] == kinds.DEPLOYMENT.name):
        place = manifest["metadata"]["namespace"], manifest["metadata"]["name"]
        eventually(partial(api.find, kinds.DEPLOYMENT, *place), "a Deployment", TIMEOUT_S)
        report_healthy(api, manifest)


def deliver(hub: Cluster, contenders: Sequence[Contender]) -> None:
    """Returns once all is deployed in every cluster. The hub's daemon has then stopped."""

    def is_deployed() -> bool:
        time.sleep(POLL_S)  # Listing is dear.
        outcomes = [[*outcomes_of(d).values()] for d in hub.api.list(kinds.HYBRID_DEPLOYABLE)]
        return outcomes == [["Deployed"] * len(contenders)] * WORKS

    _create_deployables(hub, [each.name for each in contenders])
    log_path = hub.folder / "daemon.log"
    with Daemon(
        hub.daemon_kubeconfig, log_path, "--controllers=deployable", binary=CORACLE_RELEASE
    ):
        for each in contenders:
            _make_healthy(each)
        eventually(is_deployed, "every Deployable to be deployed", TIMEOUT_S)
