"""Coracle under its own CRD and under OpenYurt's."""

import json

import pytest
import yaml

from harness import kinds
from harness.paths import CRDS, UPSTREAM
from harness.wait import eventually, eventually_equal
from harness.yurtappset import LiveSet, image_of, names_of, new_set

OPENYURT = UPSTREAM / "yurtappset"


@pytest.mark.parametrize("field", ["spec.topology.pools.patch", "status.poolReplicas"])
def test_kubectl_explains_a_field(kubectl, field):
    args = ("explain", f"yurtappsets.{field}", "--api-version=apps.openyurt.io/v1alpha1")

    explanation = eventually(lambda: kubectl(*args))

    assert len(explanation.partition("DESCRIPTION:")[2].split()) >= 5


def test_kubectl_get_shows_readiness_and_kind(web, kubectl, namespace):
    web.wait_for("Ready")

    table = kubectl("-n", namespace, "get", "yurtappsets.v1alpha1.apps.openyurt.io")

    header, row = (line.split() for line in table.splitlines())
    assert header == ["NAME", "READY", "WORKLOADTEMPLATE", "STATUS", "AGE"]
    assert row[:4] == ["web", "3", "Deployment", "PoolsHealthy"]


def test_both_shapes_read_back_through_both_versions(api, kubectl, namespace):
    first = new_set(namespace, "first", {"north": 1})
    patch = {"operation": "add", "path": "/metadata/labels/a", "value": {"any": ["thing"]}}
    workload = {
        "workloadTemplate": first["spec"]["workloadTemplate"],
        "workloadTweaks": [{"pools": ["north"], "tweaks": {"replicas": 2, "patches": [patch]}}],
    }
    second = kinds.YURT_APP_SET.new(namespace, "second", spec={"workload": workload})
    for each in (first, second):
        api.create(each)

    for version in ("v1alpha1", "v1beta1"):
        resource = f"yurtappsets.{version}.apps.openyurt.io"
        listed = kubectl("-n", namespace, "get", resource, "-o", "json")
        assert [each["spec"] for each in json.loads(listed)["items"]] == [
            first["spec"],
            second["spec"],
        ]


def test_the_server_accepts_the_optional_crds(kubectl):
    assert "nodepools" in kubectl("apply", "--dry-run=server", "-f", CRDS / "optional")


def load_sample(kind):
    """OpenYurt's samples date from before the kind was renamed."""
    sample = yaml.safe_load(
        (OPENYURT / f"examples/uniteddeployment_{kind.name.lower()}.yaml").read_text()
    )
    sample["kind"] = "YurtAppSet"
    sample["metadata"]["namespace"] = "default"
    return sample


def follow_sample(cluster, kind):
    """Takes a sample through its life. Every step may write to one pool only."""
    app_set = LiveSet.create(cluster.api, load_sample(kind)).converge()
    names = names_of(app_set.workloads(kind))
    assert app_set.status()["poolReplicas"] == {"cloud": 2, "edge": 1}
    assert app_set.status()["readyReplicas"] == 3

    def writes_after(path, value):
        mark = cluster.audit.mark()
        app_set.edit(path, value)
        app_set.converge()
        return cluster.audit.summary("default", kind.plural, mark)

    assert writes_after("topology/pools/0/replicas", 3) == [("patch", names["cloud"])]
    assert app_set.status()["readyReplicas"] == 4

    patch = {"spec": {"template": {"spec": {"containers": [{"name": "nginx", "image": "new"}]}}}}
    assert writes_after("topology/pools/1/patch", patch) == [("patch", names["edge"])]
    assert image_of(app_set.workloads(kind)["edge"]) == "new"

    assert writes_after("topology/pools/1", None) == [("delete", names["edge"])]
    assert app_set.status()["poolReplicas"] == {"cloud": 3}

    cluster.api.delete(app_set.workloads(kind)["cloud"])
    returned = eventually(lambda: names_of(app_set.workloads(kind))["cloud"])
    assert returned == names["cloud"]
    eventually_equal(lambda: app_set.status()["workloadSummary"][0]["workloadName"], returned)
    app_set.converge()


@pytest.mark.skipif(not OPENYURT.is_dir(), reason="OpenYurt's files are not beside the repository")
@pytest.mark.parametrize("crds", [CRDS, OPENYURT / "crds/openyurt-v1.4.4"], ids=["ours", "1.4.4"])
@pytest.mark.slow
def test_openyurt_samples(private_cluster, start_daemon, crds):
    private_cluster.install_crds(crds)
    private_cluster.start_workload_controllers()
    daemon = start_daemon(private_cluster.daemon_kubeconfig)

    follow_sample(private_cluster, kinds.DEPLOYMENT)
    follow_sample(private_cluster, kinds.STATEFUL_SET)

    mark = private_cluster.audit.mark_when_quiet()
    daemon.stop()
    start_daemon(private_cluster.daemon_kubeconfig).wait_until_started("yurtappset")
    private_cluster.audit.mark_when_quiet(quiet_s=2)
    assert private_cluster.audit.writes(since=mark) == []
