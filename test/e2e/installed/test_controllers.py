"""One scenario for each controller, seen from outside, on a stand-in kubelet or a real one.

Between them they create, change and delete, so that each kind of shipped permission is used.
"""

import pytest

from harness import kinds
from harness.appservice import LiveService
from harness.hybrid import (
    DISCOVERY,
    MANIFEST_WORK,
    Agents,
    new_deployable,
    outcomes_of,
    payload_of,
    reference_to,
    wait_until_deployed,
)
from harness.volumes import new_claim, new_workload, pod_spec, users_of
from harness.wait import eventually, eventually_equal, eventually_passes
from harness.yurtappset import LiveSet, new_set

pytestmark = [pytest.mark.existing_cluster, pytest.mark.xdist_group("installed")]

# It runs until it is told to stop, and kind's nodes have it already: nothing is pulled.
IDLE_IMAGE = "registry.k8s.io/pause:3.10"
ANY_NODE = {
    "matchExpressions": [{"key": "kubernetes.io/os", "operator": "In", "values": ["linux"]}]
}

ON_HUB = {"deployers": [{"name": "kubernetes"}]}

# A slow node takes longer to start or stop real containers than the usual wait allows.
POD_TIMEOUT_S = 300


@pytest.fixture
def edge(cluster, api):
    """The name of a new managed cluster. No agent answers for it."""
    name = cluster.create_namespace("edge")
    managed = api.create(MANIFEST_WORK.new_cluster(name))
    yield name
    api.delete(managed)
    api.delete(kinds.NAMESPACE.new("", name))


def wait_for_pods(live):
    eventually_passes(live.converge, POD_TIMEOUT_S)


def payloads(api, edge):
    return [payload_of(each) for each in api.list(kinds.MANIFEST_WORK, edge)]


def components(api, namespace, name):
    application = api.find(kinds.APPLICATION, namespace, name) or {}
    return [each["name"] for each in application["status"]["components"]]


def test_yurtappset(api, namespace):
    manifest = new_set(namespace, "web", {"north": 2, "south": 1})
    pod = manifest["spec"]["workloadTemplate"]["deploymentTemplate"]["spec"]["template"]
    # As in OpenYurt, the pull policy of a v1alpha1 set defaults to Always.
    container = {"name": "app", "image": IDLE_IMAGE, "imagePullPolicy": "IfNotPresent"}
    pod["spec"]["containers"] = [container]
    for pool in manifest["spec"]["topology"]["pools"]:
        pool["nodeSelectorTerm"] = ANY_NODE

    def ready():
        return {pool: each["status"]["readyReplicas"] for pool, each in web.workloads().items()}

    web = LiveSet.create(api, manifest)
    wait_for_pods(web)
    assert ready() == {"north": 2, "south": 1}

    web.edit("workloadTemplate/deploymentTemplate/spec/template/metadata/labels/release", "2")
    wait_for_pods(web)
    assert len(api.list(kinds.POD, namespace, labelSelector="release=2")) == 3
    assert sorted(web.revisions().values()) == [1, 2]

    web.edit("topology/pools/0", None)
    eventually_equal(ready, {"south": 1})
    eventually(web.events, "an Event")


def test_appservice(api, namespace):
    web = LiveService.create(
        api,
        namespace,
        "web",
        image=IDLE_IMAGE,
        # A TCP port would become the readiness probe, and the image listens on none.
        ports=[{"port": 53, "protocol": "UDP"}],
        configFiles=[{"name": "a.ini", "mountPath": "/etc/a.ini", "content": "a = 1"}],
    )
    wait_for_pods(web)
    (files,) = web.owned(kinds.CONFIG_MAP)
    assert web.children() == {"Deployment/web", "Service/web", f"ConfigMap/{files}"}

    web.edit(replicas=2)
    wait_for_pods(web)
    assert web.status()["readyReplicas"] == 2

    web.edit(state="Stopped")
    eventually_equal(web.pods, [], POD_TIMEOUT_S)
    assert "Service/web" in web.children()


def test_assembler(api, namespace):
    rates = api.create(kinds.CONFIG_MAP.new(namespace, "rates", data={"adult": "12"}))
    spec = {"hubComponents": [reference_to(rates)]}

    assembler = api.create(kinds.ASSEMBLER.new(namespace, "fares", spec=spec))

    eventually_equal(lambda: api.refresh(assembler)["status"]["phase"], "Completed")
    (deployable,) = api.list(kinds.HYBRID_DEPLOYABLE, namespace)
    assert deployable["spec"]["hybridtemplates"][0]["template"]["data"] == rates["data"]
    wait_until_deployed(api, [deployable], f"{namespace}/kubernetes")
    eventually_equal(lambda: components(api, namespace, "fares"), [deployable["metadata"]["name"]])

    api.patch(assembler, {"spec": {"hubComponents": []}})
    eventually_equal(lambda: api.refresh(deployable)["metadata"].get("labels", {}), {})


def test_application(api, namespace, edge):
    selector = {"matchLabels": {"app": namespace}}
    spec = {"selector": selector, "componentKinds": [{"group": "core", "kind": "ConfigMap"}]}
    application = kinds.APPLICATION.new(namespace, "payroll", spec=spec)
    # Without a target it would go to every cluster of the hub, not only to ours.
    target = {"tools.hybridapp.io/hybrid-discovery-target": f'{{"name":"{edge}"}}'}
    application["metadata"]["annotations"] = {DISCOVERY: "enabled"} | target

    api.create(application)
    eventually_equal(lambda: [each["spec"]["selector"] for each in payloads(api, edge)], [selector])

    found = MANIFEST_WORK.new_wrapper(edge, "found", kinds.CONFIG_MAP.new(namespace, "rates"))
    found["metadata"] |= {
        "labels": selector["matchLabels"],
        "annotations": {DISCOVERY: "completed"},
    }
    api.create(found)
    eventually_equal(lambda: components(api, namespace, "payroll"), ["found"])

    api.delete(application)
    eventually_equal(lambda: [each["kind"] for each in payloads(api, edge)], ["ConfigMap"])


def test_deployable(api, namespace, edge):
    def on_hub():
        return (api.find(kinds.CONFIG_MAP, namespace, "rates") or {}).get("data")

    template = kinds.CONFIG_MAP.new("", "rates", data={"adult": "12"})
    deployable = api.create(new_deployable(namespace, "rates", template, placement=ON_HUB))
    eventually_equal(on_hub, {"adult": "12"})

    fare = "/spec/hybridtemplates/0/template/data/adult"
    api.patch(deployable, [{"op": "replace", "path": fare, "value": "13"}])
    eventually_equal(on_hub, {"adult": "13"})

    api.create(MANIFEST_WORK.new_rule(namespace, "edge", [edge]))
    api.patch(deployable, {"spec": {"placement": {"placementRef": {"name": "edge"}}}})
    eventually_equal(lambda: outcomes_of(api.refresh(deployable)), {f"{edge}/{edge}": "Propagated"})
    assert [each["data"] for each in payloads(api, edge)] == [{"adult": "13"}]
    assert on_hub() == {"adult": "13"}
    with Agents(api, MANIFEST_WORK, edge):
        wait_until_deployed(api, [deployable], f"{edge}/{edge}")
    eventually_equal(on_hub, None)

    api.delete(deployable)
    eventually_equal(lambda: api.list(kinds.HYBRID_DEPLOYABLE, namespace), [])
    assert payloads(api, edge) == []


def test_volumes(api, namespace):
    api.create(new_claim(namespace, "data"))
    eventually_equal(lambda: users_of(api, namespace, "data"), [])

    web = api.create(new_workload(kinds.DEPLOYMENT, namespace, "web", pod_spec("data"), replicas=0))
    eventually_equal(lambda: users_of(api, namespace, "data"), ["Deployment/web"])

    api.delete(web)
    eventually_equal(lambda: users_of(api, namespace, "data"), [])
