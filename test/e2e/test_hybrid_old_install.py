"""This build on a hub that still has the hybrid CRDs and the roles of release 0.1."""

import json

import pytest
import yaml

from harness import kinds, rbac
from harness.cluster import Cluster
from harness.daemon import Daemon, coracle
from harness.hybrid import (
    HYBRID_CRDS,
    MANIFEST_WORK,
    Agents,
    new_deployable,
    outcomes_of,
    wait_until_deployed,
)
from harness.paths import CRDS
from harness.wait import eventually, eventually_equal

pytestmark = pytest.mark.xdist_group("old-hybrid-install")

ONLY_DEPLOYABLE = "--controllers=deployable"
NEWER_RESOURCES = {"applications", "appservices", "placements", "placementdecisions"}
SETTINGS = {"apiVersion": "v1", "kind": "ConfigMap", "data": {"ink": "blue"}}


def as_in_0_1(crd):
    status = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"]
    del status["default"]
    fields = status["properties"]
    del fields["conditions"], fields["observedGeneration"]
    if "perDeployerStatus" in fields:
        del fields["perDeployerStatus"]["additionalProperties"]["properties"]["wasDeployed"]
    return crd


@pytest.fixture(scope="module")
def hub():
    with Cluster() as cluster:
        cluster.install_crds(HYBRID_CRDS)
        for name in ("deployables.yaml", "applicationassemblers.yaml"):
            crd = as_in_0_1(yaml.safe_load((HYBRID_CRDS / name).read_text()))
            cluster.kubectl("replace", "-f-", stdin=json.dumps(crd))
        cluster.install_crds(CRDS / "appservices.yaml")
        cluster.install_crds(MANIFEST_WORK.stand_ins)
        cluster.api.create(kinds.NAMESPACE.new("", "east"))
        cluster.api.create(MANIFEST_WORK.new_cluster("east"))
        yield cluster


def test_a_move_waits_for_health_with_what_the_old_crds_keep(hub, start_daemon):
    api, namespace = hub.api, hub.create_namespace()
    api.create(MANIFEST_WORK.new_rule(namespace, "east", ["east"]))
    settings = api.create(kinds.CONFIG_MAP.new(namespace, "settings", data={"ink": "blue"}))
    component = {"apiVersion": "v1", "kind": "ConfigMap", "name": "settings"}
    assembler = kinds.ASSEMBLER.new(namespace, "app", spec={"hubComponents": [component]})
    api.create(assembler)
    daemon = start_daemon(hub.daemon_kubeconfig)
    eventually(lambda: api.refresh(assembler).get("status", {}).get("phase") == "Completed")
    (hdpl,) = api.list(kinds.HYBRID_DEPLOYABLE, namespace)

    hub.kubectl("-n", namespace, "annotate", "application", "app", "coracle.dev/placement=east")

    def readiness():
        return kinds.condition(api.find(kinds.APPLICATION, namespace, "app"), "Ready")["status"]

    eventually_equal(lambda: outcomes_of(api.refresh(hdpl)), {"east/east": "Propagated"})
    eventually_equal(readiness, "False")
    assert api.refresh(settings)
    with Agents(api, MANIFEST_WORK):
        eventually_equal(lambda: api.list(kinds.CONFIG_MAP, namespace), [])
        eventually_equal(readiness, "True")

    mark = hub.audit.mark_when_quiet(namespace)
    assert set(api.refresh(hdpl)["status"]) == {"perDeployerStatus"}
    daemon.stop()
    assert coracle("plan", f"--kubeconfig={hub.kubeconfig}", "-n", namespace).returncode == 0
    assert not hub.audit.writes(namespace, since=mark)


def test_a_deployable_moves_under_a_role_that_lacks_the_newer_kinds(hub, tmp_path):
    (role,) = (each for each in rbac.printed(ONLY_DEPLOYABLE) if each["kind"] == "ClusterRole")
    rules = [
        rule | {"resources": kept}
        for rule in role["rules"]
        if (kept := sorted(set(rule["resources"]) - NEWER_RESOURCES))
    ]
    kubeconfig = hub.write_kubeconfig(hub.token_with(rules))
    api, namespace = hub.api, hub.create_namespace()
    api.create(MANIFEST_WORK.new_rule(namespace, "east", ["east"]))
    on_hub = {"deployers": [{"name": "kubernetes"}]}
    hdpl = api.create(new_deployable(namespace, "settings", SETTINGS, placement=on_hub))

    with Daemon(kubeconfig, tmp_path / "log", ONLY_DEPLOYABLE), Agents(api, MANIFEST_WORK):
        wait_until_deployed(api, [hdpl], f"{namespace}/kubernetes")
        api.patch(hdpl, {"spec": {"placement": {"placementRef": {"name": "east"}}}})

        wait_until_deployed(api, [hdpl], "east/east")
        eventually_equal(lambda: api.list(kinds.CONFIG_MAP, namespace), [])

    planned = coracle("plan", ONLY_DEPLOYABLE, f"--kubeconfig={kubeconfig}", "-n", namespace)
    assert planned.returncode == 0, planned.stderr
