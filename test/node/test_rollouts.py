"""What status says, and what a staged rollout does, as real containers start, fail and crash."""

import pytest

from harness import kinds
from harness.appservice import LiveService
from harness.node import BUSYBOX_IMAGE, CORACLE_NAMESPACE, NODE_TIMEOUT_S
from harness.rollout import POLICY, annotate, new_policy, wait_for_phase
from harness.wait import eventually_equal, eventually_passes
from harness.yurtappset import LiveSet, image_of, new_beta_set, new_node_pool

POOLS = ["north", "south"]

# Nothing listens on the node's own loopback port, so the pull fails at once.
MISSING_IMAGE = "localhost:5000/pos:2.1"
CRASH = ["sh", "-c", "exit 3"]

CORACLE_USER = f"system:serviceaccount:{CORACLE_NAMESPACE}:coracle"

# The one node cannot have the label of each pool.
ON_ANY_NODE = {
    "pools": POOLS,
    "tweaks": {"patches": [{"operation": "remove", "path": "/spec/template/spec/nodeSelector"}]},
}


@pytest.fixture(scope="module")
def node_pools(cluster):
    pools = [cluster.api.create(new_node_pool(name)) for name in POOLS]
    yield
    for pool in pools:
        cluster.api.delete(pool)


def create_set(api, namespace, *tweaks, **container):
    """A v1beta1 set with one idle pod in each pool."""
    manifest = new_beta_set(namespace, "pos", pools=POOLS)
    workload = manifest["spec"]["workload"]
    pod = workload["workloadTemplate"]["deploymentTemplate"]["spec"]["template"]
    pod["spec"]["containers"] = [{"name": "app", "image": BUSYBOX_IMAGE, **container}]
    workload["workloadTweaks"] = [ON_ANY_NODE, *tweaks]
    return LiveSet.create(api, manifest)


def current_conditions(live):
    """Those of Ready, Reconciling and Stalled that it has. Status must be of the present spec."""
    obj = live.get()
    assert obj["status"]["observedGeneration"] == obj["metadata"]["generation"], obj["status"]
    found = {type_: kinds.condition(obj, type_) for type_ in ("Ready", "Reconciling", "Stalled")}
    return {type_: condition for type_, condition in found.items() if condition}


def wait_until_ready(live):
    def statuses():
        return {type_: each["status"] for type_, each in current_conditions(live).items()}

    eventually_equal(statuses, {"Ready": "True"}, NODE_TIMEOUT_S)


def wait_until_stalled(live, *phrases):
    """Waits until the message of Stalled has each of the phrases."""

    def check():
        conditions = current_conditions(live)
        assert conditions.get("Stalled", {}).get("status") == "True", live.status()
        assert conditions["Ready"]["status"] != "True"
        for phrase in phrases:
            assert phrase in conditions["Stalled"]["message"]

    eventually_passes(check, NODE_TIMEOUT_S)


def running_pods(api, namespace):
    """The restart count of each pod, by UID. Fails if one is not ready, or is being deleted."""
    restarts = {}
    for pod in api.list(kinds.POD, namespace):
        assert kinds.condition(pod, "Ready").get("status") == "True", pod["status"]
        assert "deletionTimestamp" not in pod["metadata"], pod["metadata"]
        (container,) = pod["status"]["containerStatuses"]
        restarts[pod["metadata"]["uid"]] = container["restartCount"]
    return restarts


@pytest.mark.parametrize("north_replicas", [None, 2], ids=["untweaked", "replicas-tweaked"])
def test_going_back_from_a_missing_image_keeps_the_pods(api, namespace, node_pools, north_replicas):
    pos = create_set(api, namespace)
    wait_until_ready(pos)
    original = running_pods(api, namespace)
    assert list(original.values()) == [0, 0]

    if north_replicas:
        tweak = {"pools": ["north"], "tweaks": {"replicas": north_replicas}}
        pos.edit("workload/workloadTweaks/-", tweak)
        wait_until_ready(pos)
        scaled = running_pods(api, namespace)
        assert list(scaled.values()) == [0, 0, 0] and original.keys() < scaled.keys()
        original = scaled

    pos.set_image(MISSING_IMAGE)
    wait_until_stalled(pos, *POOLS, f'cannot pull image "{MISSING_IMAGE}"')

    pos.set_image(BUSYBOX_IMAGE)
    wait_until_ready(pos)
    # The pods that never started take a moment to go.
    eventually_equal(lambda: running_pods(api, namespace), original, NODE_TIMEOUT_S)


def test_a_crash_loop_stalls_a_yurtappset(api, namespace, node_pools):
    crash = {"operation": "add", "path": "/spec/template/spec/containers/0/command", "value": CRASH}

    pos = create_set(api, namespace, {"pools": ["north"], "tweaks": {"patches": [crash]}})

    wait_until_stalled(pos, "north", "exit code 3")


def test_a_crash_loop_stalls_an_appservice(api, namespace):
    till = LiveService.create(api, namespace, "till", image=BUSYBOX_IMAGE, command=CRASH)

    wait_until_stalled(till, "exit code 3")


def test_a_crashing_image_stops_at_the_canary(cluster, api, namespace, node_pools):
    # The node's only other image is Coracle's own, which exits when it gets these arguments.
    crashing = image_of(api.refresh(kinds.DEPLOYMENT.new(CORACLE_NAMESPACE, "coracle")))
    idle = ["sh", "-c", 'trap "exit 0" TERM; busybox sleep 1000000 & wait']
    # Without a probe, the crashing container would be ready for a moment and replace the old one.
    probe = {"exec": {"command": ["sh", "-c", "true"]}, "timeoutSeconds": 60}
    canary = {"name": "canary", "names": ["south"], "soak": "5s"}
    api.create(new_policy(namespace, canary, onFailure="Rollback"))
    pos = create_set(api, namespace, args=idle, startupProbe=probe)
    annotate(api, pos.stored, POLICY, "careful")
    wait_for_phase(api, pos.stored, "Complete", timeout_s=NODE_TIMEOUT_S)
    wait_until_ready(pos)
    original = running_pods(api, namespace)
    assert list(original.values()) == [0, 0]

    def pools_written_since(mark):
        pool_of = {each["metadata"]["name"]: pool for pool, each in pos.workloads().items()}
        writes = cluster.audit.writes(namespace, "deployments", mark, CORACLE_USER)
        return [pool_of[each.name] for each in writes if each.code < 300]

    mark = cluster.audit.mark()
    pos.set_image(crashing)
    wait_until_stalled(pos, "rolled back because of south", "exit code 2")
    eventually_equal(lambda: running_pods(api, namespace), original, NODE_TIMEOUT_S)
    assert pools_written_since(mark) == ["south", "south"]

    mark = cluster.audit.mark()
    good = {"name": "app", "image": BUSYBOX_IMAGE, "env": [{"name": "VERSION", "value": "2"}]}
    pos.edit_template("spec/template/spec/containers", [good])
    wait_until_ready(pos)
    assert pos.condition("RolledOut")["status"] == "True"
    assert pools_written_since(mark) == ["south", "north"]
    eventually_equal(lambda: running_pods(api, namespace).keys() & original, set(), NODE_TIMEOUT_S)
    assert list(running_pods(api, namespace).values()) == [0, 0]
