"""The workloads that write: converge 1,000 sets, then edit one at a time."""

import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from harness import kinds
from harness.audit import Write
from harness.cluster import ADMIN_USER, Cluster
from harness.kinds import Object
from harness.wait import eventually, settled
from harness.yurtappset import NODE_LABEL, POOL_LABEL, image_of, is_converged, new_set
from race import contender
from race.contender import CORACLE, MANAGER, SCAFFOLDED, TUNED, USER, Command, running
from race.results import Figures, Race

SETS = 1000
EDITS = 300  # of each sort
POOLS = {"north": 1, "south": 1, "west": 1}
NAMESPACE = "default"
IMAGE = "workloadTemplate/deploymentTemplate/spec/template/spec/containers/0/image"
REPLICAS = "topology/pools/0/replicas"


def create_all(cluster: Cluster, objects: list[Object]) -> list[Object]:
    with ThreadPoolExecutor(4) as threads:
        return list(threads.map(cluster.api.create, objects))


def plain_deployment(app_set: Object, pool: Object) -> Object:
    """The workload of one pool, for the controller manager to give a ReplicaSet."""
    name = app_set["metadata"]["name"]
    labels = {"app": name, POOL_LABEL: pool["name"]}
    pod = app_set["spec"]["workloadTemplate"]["deploymentTemplate"]["spec"]["template"]["spec"]
    terms = {"nodeSelectorTerms": [pool["nodeSelectorTerm"]]}
    affinity = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}
    template = {"metadata": {"labels": labels}, "spec": pod | {"affinity": affinity}}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    return kinds.DEPLOYMENT.new(NAMESPACE, f"{name}-{pool['name']}", spec=spec)


def children_by_owner(cluster: Cluster, kind: kinds.Kind) -> dict[str, list[Object]]:
    children: dict[str, list[Object]] = {}
    for child in cluster.api.list(kind):
        (owner,) = child["metadata"]["ownerReferences"]
        children.setdefault(owner["uid"], []).append(child)
    return children


def check_deployments(cluster: Cluster) -> None:
    replica_sets = children_by_owner(cluster, kinds.REPLICA_SET)
    for deployment in cluster.api.list(kinds.DEPLOYMENT):
        assert len(replica_sets[deployment["metadata"]["uid"]]) == 1
        assert deployment["status"]["observedGeneration"] == deployment["metadata"]["generation"]


def placement_of(workload: Object) -> tuple[str, int, str]:
    affinity = workload["spec"]["template"]["spec"]["affinity"]["nodeAffinity"]
    (term,) = affinity["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"]
    pool = workload["metadata"]["labels"][POOL_LABEL]
    assert term["matchExpressions"] == [{"key": NODE_LABEL, "operator": "In", "values": [pool]}]
    return pool, workload["spec"]["replicas"], image_of(workload)


def check_sets(cluster: Cluster) -> None:
    workloads = children_by_owner(cluster, kinds.DEPLOYMENT)
    revisions = children_by_owner(cluster, kinds.CONTROLLER_REVISION)
    for app_set in cluster.api.list(kinds.YURT_APP_SET):
        uid, spec = app_set["metadata"]["uid"], app_set["spec"]
        image = image_of(spec["workloadTemplate"]["deploymentTemplate"])
        wanted = [(pool["name"], pool["replicas"], image) for pool in spec["topology"]["pools"]]
        assert sorted(map(placement_of, workloads[uid])) == wanted, app_set
        assert is_converged(app_set, pods_run=False), app_set
        names = [revision["metadata"]["name"] for revision in revisions[uid]]
        assert app_set["status"]["currentRevision"] in names, app_set


def wait_for_silence(cluster: Cluster, quiet_s: float) -> None:
    """Reading the audit log would take processor time from the race, so this looks at its size."""
    settled(lambda: cluster.audit.path.stat().st_size, quiet_s, contender.TIMEOUT_S)


def time_edit(cluster: Cluster, app_set: Object, path: str, value: object, writes: int) -> float:
    """Milliseconds from the edit's arrival until the last Deployment is stored, by the server."""
    mark = cluster.audit.mark()
    cluster.api.patch(app_set, [{"op": "replace", "path": f"/spec/{path}", "value": value}])

    def written() -> list[Write] | None:
        wait_for_silence(cluster, 0.02)
        attempts = cluster.audit.writes(resource="deployments", since=mark, user=USER)
        stored = [write for write in attempts if write.code < 300]
        return stored if len(stored) >= writes else None

    last = eventually(written, "the workloads of an edited set")[writes - 1]
    (edit,) = cluster.audit.writes(since=mark, user=ADMIN_USER)
    return (last.answered - edit.received) * 1000


def percentiles(name: str, time_one: Callable[[Object], float], sets: list[Object]) -> Figures:
    times = sorted(map(time_one, sets))
    return {f"{name}_p{p}_ms": times[math.ceil(len(times) * p / 100) - 1] for p in (50, 99)}


def edit(cluster: Cluster, sets: list[Object]) -> Figures:
    return percentiles(
        "image", lambda each: time_edit(cluster, each, IMAGE, "app:2", len(POOLS)), sets[:EDITS]
    ) | percentiles("scale", lambda each: time_edit(cluster, each, REPLICAS, 2, 1), sets[-EDITS:])


def command_of(name: str, cluster: Cluster) -> Command:
    kubeconfig = cluster.write_kubeconfig(contender.admit(cluster))
    if name == CORACLE:
        return contender.coracle(kubeconfig, "--controllers=yurtappset")
    if name == MANAGER:
        return contender.manager(kubeconfig, "deployment")
    return contender.peer(name, "sets", kubeconfig)


def populate(name: str, cluster: Cluster) -> list[Object]:
    cluster.install_crds()
    sets = [new_set(NAMESPACE, f"app-{index}", POOLS) for index in range(SETS)]
    if name != MANAGER:
        return create_all(cluster, sets)
    pools = [(each, pool) for each in sets for pool in each["spec"]["topology"]["pools"]]
    return create_all(cluster, [plain_deployment(*each) for each in pools])


def converge(name: str) -> Figures:
    with Cluster() as cluster:
        parents = populate(name, cluster)
        command = command_of(name, cluster)
        server_cpu_s, started = cluster.apiserver.cpu_seconds(), time.time()
        with running(command, cluster.folder) as process:
            eventually(lambda: cluster.audit.writes(user=USER), "a first write")
            wait_for_silence(cluster, 1)
            cpu_s = process.cpu_seconds()
            server_cpu_s = cluster.apiserver.cpu_seconds() - server_cpu_s
            writes = cluster.audit.writes(user=USER)
            useful = [each for each in writes if each.code < 300 and each.resource != "events"]
            figures = {
                "seconds": max(write.answered for write in useful) - started,
                "writes": len(writes),
                "write_us": cpu_s / len(writes) * 1e6,
                "server_cpu_s": server_cpu_s,
            } | contender.memory(process)
            if name == MANAGER:
                check_deployments(cluster)
                return figures
            check_sets(cluster)
            figures |= edit(cluster, parents)
            wait_for_silence(cluster, 0.5)
            check_sets(cluster)
        return figures


def race_on_sets(race: Race) -> None:
    race.run("converge", [CORACLE, TUNED], converge)
    # These take twice as long, and are too far behind for the noise of one run to matter.
    race.run_once("converge", [SCAFFOLDED, MANAGER], converge)
