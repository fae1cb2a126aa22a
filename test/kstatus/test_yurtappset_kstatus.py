"""kstatus and `coracle get` on a YurtAppSet of either shape, in each state that it can be in."""

import secrets

import pytest

from harness import kinds
from harness.kinds import condition
from harness.kubelet import set_ready
from harness.rollout import PAUSED, POLICY, annotate, approve, new_policy, wait_for_phase
from harness.wait import eventually, eventually_equal
from harness.yurtappset import (
    TEMPLATE_KEYS,
    LiveSet,
    image_of,
    new_beta_set,
    new_node_pool,
    new_set,
)
from trouble import REFUSERS, refuse_pods, wait_for_pods, wait_for_refusal
from verdict import assert_verdict, wait_for_verdict

either_kind = pytest.mark.parametrize("kind", TEMPLATE_KEYS, ids=lambda kind: kind.name)
only_beta = pytest.mark.parametrize("shape", ["v1beta1"])


@pytest.fixture(params=["v1alpha1", "v1beta1"])
def shape(request):
    return request.param


@pytest.fixture
def pools(api):
    """The names of two new NodePools, whose nodes are ready."""
    names = [f"{side}-{secrets.token_hex(3)}" for side in ("north", "south")]
    nodes = {"status": {"readyNodeNum": 2, "unreadyNodeNum": 0}}
    created = [api.create(new_node_pool(name) | nodes) for name in names]
    yield names
    for each in created:
        api.delete(each)


@pytest.fixture
def create(api, namespace, shape, pools):
    """A function that creates a set with one pod in each pool."""

    def create_set(kind=kinds.DEPLOYMENT, pools=pools):
        if shape == "v1alpha1":
            return LiveSet.create(api, new_set(namespace, "web", dict.fromkeys(pools, 1), kind))
        return LiveSet.create(api, new_beta_set(namespace, "web", kind, pools=pools))

    return create_set


def set_image_of_first_pool(web, image):
    spec = web.get()["spec"]
    if "workload" in spec:
        tweaks = {"containerImages": [{"name": "app", "targetImage": image}]}
        web.edit("workload/workloadTweaks", [{"pools": spec["pools"][:1], "tweaks": tweaks}])
    else:
        pod = {"spec": {"containers": [{"name": "app", "image": image}]}}
        web.edit("topology/pools/0/patch", {"spec": {"template": pod}})


def test_just_created_while_no_daemon_runs(cluster, create):
    assert_verdict(cluster, create().get(), "Progressing")


def test_edited_while_no_daemon_runs(cluster, create, daemon):
    web = create().converge()
    daemon.stop()

    web.set_image("app:2")

    assert_verdict(cluster, web.get(), "Progressing")


@either_kind
def test_all_ready(cluster, create, daemon, kind):
    wait_for_verdict(cluster, create(kind).converge(), "Healthy")


def test_asking_for_no_pools(cluster, create, daemon):
    wait_for_verdict(cluster, create(pools=[]), "Healthy")


@either_kind
def test_rolling_out(cluster, api, namespace, create, daemon, kind):
    web = create(kind).converge()

    web.set_image("unready:2")
    new_pods = wait_for_pods(api, namespace, "unready:2", count=2)
    wait_for_verdict(cluster, web, "Progressing")

    for pod in new_pods:
        set_ready(api, pod, True)
    wait_for_verdict(cluster, web, "Healthy")


def test_past_the_progress_deadline(cluster, create, daemon):
    def reasons():
        return {condition(each, "Progressing")["reason"] for each in web.workloads().values()}

    web = create().converge()

    web.edit_template("spec/progressDeadlineSeconds", 2)
    web.set_image("unready:2")

    eventually_equal(reasons, {"ProgressDeadlineExceeded"})
    wait_for_verdict(cluster, web, "Failed")

    web.set_image("app:1")
    wait_for_verdict(cluster, web, "Healthy")


@either_kind
def test_one_pool_failing_while_another_progresses(
    cluster, api, namespace, pools, create, daemon, kind
):
    """kstatus goes by whichever of Stalled and Reconciling it finds first."""
    web = create(kind).converge()

    set_image_of_first_pool(web, "missing:2")
    web.set_image("unready:2")
    wait_for_pods(api, namespace, "missing:2")
    wait_for_pods(api, namespace, "unready:2")

    failed = wait_for_verdict(cluster, web, "Failed")
    assert pools[0] in condition(failed, "Stalled")["message"]


@either_kind
def test_every_pod_down(cluster, api, namespace, create, daemon, kind):
    web = create(kind).converge()
    pods = api.list(kinds.POD, namespace)

    for pod in pods:
        set_ready(api, pod, False)
    wait_for_verdict(cluster, web, "Progressing", "Failed", "Unknown")

    for pod in pods:
        set_ready(api, pod, True)
    wait_for_verdict(cluster, web, "Healthy")


def test_an_invalid_spec(cluster, create, daemon):
    web = create().converge()

    web.edit_template("spec/template", "nonsense")

    eventually(lambda: web.events("InvalidSpec"), "an InvalidSpec Event")
    wait_for_verdict(cluster, web, "Failed")


def test_a_selector_that_matches_no_node_pool(cluster, api, namespace, daemon):
    selector = {"matchLabels": {"region": "nowhere"}}

    web = LiveSet.create(api, new_beta_set(namespace, "web", nodepoolSelector=selector))

    assert condition(wait_for_verdict(cluster, web, "Failed"), "Stalled")["reason"] == "NoTargets"


@only_beta
def test_a_node_pool_with_no_ready_node(cluster, api, pools, create, daemon):
    web = create().converge()

    api.patch(new_node_pool(pools[0]), {"status": {"readyNodeNum": 0, "unreadyNodeNum": 2}})
    wait_for_verdict(cluster, web, "Unknown")

    api.patch(new_node_pool(pools[0]), {"status": {"readyNodeNum": 1, "unreadyNodeNum": 1}})
    wait_for_verdict(cluster, web, "Healthy")


@pytest.mark.parametrize("refuser", REFUSERS)
def test_a_statefulset_whose_pods_are_refused(
    cluster, api, kubectl, namespace, create, daemon, refuser
):
    words = refuse_pods(kubectl, namespace, refuser)

    web = create(kinds.STATEFUL_SET)

    wait_for_refusal(api, namespace, words)
    wait_for_verdict(cluster, web, "Failed")


def test_each_phase_of_a_staged_rollout(cluster, api, namespace, pools, create, daemon):
    """Every pod that runs is ready in all but the halt, so only the rollout gives the verdict."""
    web = create().converge()
    annotate(api, web.stored, POLICY, "careful")

    def expect(phase, health):
        wait_for_phase(api, web.stored, phase)
        wait_for_verdict(cluster, web, health)

    web.set_image("app:2")
    expect("Held", "Failed")

    canary = {"name": "canary", "names": pools[:1], "soak": "1h"}
    policy = api.create(new_policy(namespace, canary, {"name": "rest", "approval": "Manual"}))
    expect("Soaking", "Progressing")

    annotate(api, web.stored, PAUSED, "true")
    expect("Paused", "Progressing")

    annotate(api, web.stored, PAUSED, None)
    api.patch(policy, [{"op": "remove", "path": "/spec/stages/0/soak"}])
    expect("AwaitingApproval", "Progressing")

    approve(api, web.stored)
    expect("Complete", "Healthy")

    web.set_image("missing:3")
    expect("Halted", "Failed")

    api.patch(policy, {"spec": {"onFailure": "Rollback"}})
    eventually_equal(lambda: {image_of(each) for each in web.workloads().values()}, {"app:2"})
    expect("RolledBack", "Failed")

    web.set_image("app:2")
    expect("Complete", "Healthy")
