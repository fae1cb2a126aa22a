"""From release 0.1's image to this one, while the pods of 0.1's examples run.

Each test has a node of its own, since it needs a cluster that only 0.1 has written to.
"""

import pytest
import yaml

from harness import kinds, upgrade
from harness.appservice import LiveService
from harness.cluster import Cluster
from harness.daemon import output_of
from harness.guest import NODE_NAME
from harness.hybrid import MANIFEST_WORK, Agents, outcomes_of, reference_to
from harness.node import CORACLE_NAMESPACE, NODE_TIMEOUT_S, NodeCluster
from harness.paths import AGENT_CHART, CRDS, INSTALL
from harness.volumes import new_workload, pod_spec, users_of
from harness.wait import eventually, eventually_equal
from harness.work_agent import HUB_GROUPS, Access, StandInAgent
from harness.yurtappset import NODE_LABEL, LiveSet

EDITED = [{"name": "EDITED", "value": "yes"}]


@pytest.fixture
def east():
    """The examples' cluster `east`. Its pods have the stand-in kubelet."""
    with Cluster() as site:
        site.install_crds(AGENT_CHART / "crds")
        site.install_crds(CRDS / "application")
        site.start_workload_controllers()
        yield site


@pytest.fixture
def cluster(east):
    """A hub on which release 0.1 runs its examples. Users of 0.1 had OCM's agent."""
    old = upgrade.old_release()
    with NodeCluster() as hub:
        agent = StandInAgent("east", Access.grant(hub, *HUB_GROUPS), Access.grant(east, "*"))
        upgrade.install_old_hub_crds(hub)
        hub.install_crds(old / "manifests/install")
        with agent, Agents(hub.api, MANIFEST_WORK, "west"):
            with hub.explaining_failure():
                hub.start_node(old / "out/coracle-image.tar")
                hub.kubectl("label", "node", NODE_NAME, f"{NODE_LABEL}={upgrade.NODE_POOL}")
                hub.wait_for_coracle()
                assert version_on(hub) == "coracle 0.1.0\n"
                upgrade.apply_old_examples(hub)
                upgrade.wait_for_old_examples(hub, NODE_TIMEOUT_S)
                eventually(lambda: east.api.list(kinds.POD, fieldSelector="status.phase=Running"))
            yield hub


def version_on(cluster):
    pod = ("-n", CORACLE_NAMESPACE, "deployment/coracle")
    return cluster.kubectl("exec", *pod, "--", "coracle", "version")


def wait_for_new_release(cluster):
    """Waits until it alone runs, and has written all that it has to."""
    cluster.wait_for_coracle()
    assert version_on(cluster) == output_of("version") != "coracle 0.1.0\n"
    upgrade.wait_for_empty_plan(cluster, NODE_TIMEOUT_S)


def workloads_of(cluster, east):
    real = upgrade.workloads_of(cluster.api)
    container_ids = [id_ for each in real.values() for id_, _ in each["containers"]]
    assert container_ids
    assert all(each.startswith("containerd://") for each in container_ids)
    return real | {f"east/{name}": each for name, each in upgrade.workloads_of(east.api).items()}


def test_the_guides_steps_restart_no_pod(cluster, east, tmp_path):
    before = workloads_of(cluster, east)

    with upgrade.guide_reader(upgrade.KUSTOMIZE, tmp_path, cluster) as reader:
        reader.timeout_s = NODE_TIMEOUT_S
        reader.read(until="Check the result")
        wait_for_new_release(cluster)
        reader.read()

    # The migrated ManifestWork has reached its cluster.
    kiosk = east.api.find(kinds.DEPLOYMENT, "default", "kiosk")
    assert "coracle.dev/template-hash" in kiosk["metadata"]["annotations"]
    assert workloads_of(cluster, east) == before


def test_the_new_image_works_on_under_the_old_crds_and_roles(cluster, api, kubectl, east):
    before = workloads_of(cluster, east)
    *_, deployment = yaml.safe_load_all((INSTALL / "operator.yaml").read_text())
    image = deployment["spec"]["template"]["spec"]["containers"][0]["image"]

    kubectl("-n", CORACLE_NAMESPACE, "set", "image", "deployment/coracle", f"coracle={image}")
    wait_for_new_release(cluster)

    assert workloads_of(cluster, east) == before
    edit_sets(api)
    edit_services(api)
    edit_hybrid_applications(api, east.api)
    use_a_claim(api)

    after = workloads_of(cluster, east)
    pods = [name for name in before if name.startswith("Pod/")]
    untouched = {name.partition("-")[0] for name in pods if after.get(name) == before[name]}
    assert untouched == {"Pod/cache", "Pod/orders", "Pod/telemetry", "Pod/tickets"}
    codes = {each.code for each in cluster.audit.writes(user=upgrade.USER)}
    assert 200 in codes
    assert 403 not in codes
    # The roles really are the old ones.
    assert kubectl.run("auth", "can-i", "list", "events", f"--as={upgrade.USER}").stdout == "no\n"


def wait_for_edited_pods(api, selector, count):
    """Waits until there are just that many, and each is ready and has `EDITED`."""

    def states():
        return [
            (
                EDITED[0] in pod["spec"]["containers"][0].get("env", []),
                kinds.condition(pod, "Ready").get("status"),
            )
            for pod in api.list(kinds.POD, "default", labelSelector=selector)
        ]

    eventually_equal(states, [(True, "True")] * count, NODE_TIMEOUT_S)


def edit_sets(api):
    storefront = LiveSet(api, api.find(kinds.YURT_APP_SET, "default", "storefront"))
    storefront.edit("topology/pools/2", None)
    storefront.edit("topology/pools/0/replicas", 2)
    storefront.edit_template("spec/template/spec/containers/0/env", EDITED)
    wait_for_edited_pods(api, "app=storefront", 3)
    assert set(storefront.converge().workloads()) == {"city", "harbour"}

    telemetry = LiveSet(api, api.find(kinds.YURT_APP_SET, "default", "telemetry"))
    api.patch(kinds.NODE_POOL.new("", "island"), {"metadata": {"labels": {"tier": "edge"}}})
    eventually_equal(lambda: set(telemetry.workloads()), {"city", "island"})


def edit_services(api):
    """One has a Deployment, and the other a StatefulSet that is replaced as a whole."""
    services = LiveService.all_in(api, "default")
    for name in ("hello", "ledger"):
        services[name].edit(env=EDITED)
    for name in ("hello", "ledger"):
        wait_for_edited_pods(api, f"coracle.dev/appservice={name}", 1)
        services[name].wait_for("Ready", "Running", NODE_TIMEOUT_S)


def edit_hybrid_applications(api, east_api):
    env = "/spec/hybridtemplates/0/template/spec/template/spec/containers/0/env"
    kiosk = kinds.HYBRID_DEPLOYABLE.new("default", "kiosk-deployment")
    api.patch(kiosk, [{"op": "add", "path": env, "value": EDITED}])
    wait_for_edited_pods(east_api, "app=kiosk", 1)

    wiki = kinds.HYBRID_DEPLOYABLE.new("default", "deployment-default-wiki")
    api.patch(wiki, {"spec": {"placement": {"placementRef": {"name": "wiki"}}}})
    eventually_equal(lambda: outcomes_of(api.refresh(wiki)), {"east/east": "Deployed"})
    eventually_equal(lambda: api.find(kinds.DEPLOYMENT, "default", "wiki"), None)
    assert east_api.find(kinds.DEPLOYMENT, "default", "wiki")["status"]["readyReplicas"] == 1

    component = reference_to(api.create(kinds.CONFIG_MAP.new("default", "skin")))
    addition = {"op": "add", "path": "/spec/hubComponents/-", "value": component}
    api.patch(kinds.ASSEMBLER.new("default", "wiki"), [addition])
    application = kinds.APPLICATION.new("default", "wiki")
    eventually_equal(lambda: api.refresh(application)["status"]["componentsReady"], "3/3")


def use_a_claim(api):
    pod = pod_spec("old-exports")
    api.create(new_workload(kinds.DEPLOYMENT, "default", "reader", pod, replicas=0))
    eventually_equal(lambda: users_of(api, "default", "old-exports"), ["Deployment/reader"])
