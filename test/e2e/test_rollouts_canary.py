"""A canary, an approval and a rollback, under our YurtAppSet CRD and under stricter ones."""

import json

import pytest

from harness import kinds
from harness.openyurt import OPENYURT_CRDS, install_openyurt_crds
from harness.paths import CRDS
from harness.rollout import SHAPES, approve, new_policy, new_set_of_shape, staged, wait_for_phase
from harness.wait import eventually_equal
from harness.yurtappset import LiveSet, image_of, names_of, new_node_pool


def images_of(shop):
    return [image_of(workload) for _, workload in sorted(shop.workloads().items())]


def deploy(api, namespace, shape, pools):
    """The canary is the first pool, and the rest wait for an approval."""
    stages = {"name": "canary", "names": pools[:1]}, {"name": "rest", "approval": "Manual"}
    api.create(new_policy(namespace, *stages, onFailure="Rollback"))
    shop = LiveSet.create(api, staged(new_set_of_shape(shape, namespace, "shop", pools)))
    wait_for_phase(api, shop.stored, "Complete")
    return shop.converge()


def roll_out_a_good_image(cluster, shop):
    canary, other = (name for _, name in sorted(names_of(shop.workloads()).items()))
    mark = cluster.audit.mark()

    shop.set_image("app:2")

    message = wait_for_phase(cluster.api, shop.stored, "AwaitingApproval")
    assert cluster.audit.summary(shop.namespace, "deployments", mark) == [("patch", canary)]
    assert images_of(shop) == ["app:2", "app:1"]
    assert shop.condition("Reconciling")["message"] == message
    assert shop.condition("Ready")["status"] == "False"

    approve(cluster.api, shop.stored)

    wait_for_phase(cluster.api, shop.stored, "Complete")
    shop.wait_for("Ready")
    assert images_of(shop) == ["app:2", "app:2"]
    writes = cluster.audit.summary(shop.namespace, "deployments", mark)
    assert writes == [("patch", canary), ("patch", other)]


def roll_back_a_bad_image(cluster, shop):
    pool, canary = min(names_of(shop.workloads()).items())
    pods, mark = shop.pod_uids(), cluster.audit.mark()

    shop.set_image("crashing:3")

    message = wait_for_phase(cluster.api, shop.stored, "RolledBack")
    assert message.startswith(f"stage 'canary': rolled back because of {pool} (")
    assert "keeps crashing with exit code 1" in message
    eventually_equal(lambda: images_of(shop), ["app:2", "app:2"])
    eventually_equal(shop.pod_uids, pods)
    assert cluster.audit.summary(shop.namespace, "deployments", mark) == [("patch", canary)] * 2
    assert shop.condition("Stalled")["reason"] == "RolloutRolledBack"
    assert "crashing:3" in json.dumps(shop.get()["spec"])
    eventually_equal(
        lambda: {each["type"] for each in shop.events("RolloutRolledBack")}, {"Warning"}
    )


def take_back_the_edit(cluster, shop):
    pods, mark = shop.pod_uids(), cluster.audit.mark()

    shop.set_image("app:2")

    wait_for_phase(cluster.api, shop.stored, "Complete")
    shop.wait_for("Ready")
    assert cluster.audit.summary(shop.namespace, "deployments", mark) == []
    assert shop.pod_uids() == pods


def follow_story(cluster, namespace, shape, pools):
    shop = deploy(cluster.api, namespace, shape, pools)
    roll_out_a_good_image(cluster, shop)
    roll_back_a_bad_image(cluster, shop)
    take_back_the_edit(cluster, shop)


@pytest.mark.parametrize("shape", [pytest.param("v1alpha1", marks=pytest.mark.slow), "v1beta1"])
def test_under_our_crd(cluster, namespace, sites, daemon, shape):
    follow_story(cluster, namespace, shape, sites)


def follow_story_alone(cluster, start_daemon, shape):
    """On a cluster that has a YurtAppSet CRD. A restart at the end must write nothing."""
    cluster.install_crds(CRDS / "rolloutpolicies.yaml")
    cluster.start_workload_controllers()
    pools = ["north", "south"]
    if shape == "v1beta1":
        for pool in pools:
            cluster.api.create(new_node_pool(pool))
    flags = (cluster.daemon_kubeconfig, "--controllers=yurtappset")
    daemon = start_daemon(*flags)

    follow_story(cluster, "default", shape, pools)

    mark = cluster.audit.mark_when_quiet(quiet_s=2)
    assert [each for each in cluster.audit.writes() if each.code in (400, 422)] == []
    daemon.stop()
    start_daemon(*flags).wait_until_started("yurtappset")
    cluster.audit.mark_when_quiet(quiet_s=2)
    assert cluster.audit.writes(since=mark) == []


@pytest.mark.slow
@pytest.mark.skipif(not OPENYURT_CRDS.is_dir(), reason="OpenYurt's files are not here")
@pytest.mark.parametrize(
    ("release", "shape"),
    [("openyurt", "v1beta1"), ("openyurt-v1.4.4", "v1alpha1"), ("yurt-app-manager", "v1alpha1")],
)
def test_under_openyurts_crd(private_cluster, start_daemon, tmp_path, release, shape):
    folder = tmp_path / "crds"
    folder.mkdir()
    install_openyurt_crds(private_cluster, release, folder)

    follow_story_alone(private_cluster, start_daemon, shape)


def closed(required=(), **properties):
    """The schema of an object from which the server drops any other field."""
    return {"type": "object", "properties": properties, "required": list(required)}


def new_strict_crd(shape):
    """It serves one shape, and its status has room for nothing that OpenYurt's lacks."""
    text, number = {"type": "string"}, {"type": "integer"}
    anything = {"x-kubernetes-preserve-unknown-fields": True}
    condition = dict.fromkeys(["type", "status", "reason", "message", "lastTransitionTime"], text)
    status = {
        "observedGeneration": number,
        "currentRevision": text,
        "collisionCount": number,
        "conditions": {"type": "array", "items": closed(**condition)},
    }
    if shape == "v1alpha1":
        spec = ["selector", "workloadTemplate", "topology"]
        required = {"replicas": number, "templateType": text}
        status |= {"readyReplicas": number, "poolReplicas": anything}
    else:
        spec = ["pools", "workload"]
        required = {"totalWorkloads": number, "readyWorkloads": number}
        status |= {"updatedWorkloads": number}

    schema = closed(
        spec=closed(**dict.fromkeys(spec, anything)),
        status=closed(["currentRevision", *required], **status, **required),
    )
    version = {"name": shape, "served": True, "storage": True, "subresources": {"status": {}}}
    definition = {
        "group": "apps.openyurt.io",
        "scope": "Namespaced",
        "names": {"kind": "YurtAppSet", "plural": "yurtappsets"},
        "versions": [version | {"schema": {"openAPIV3Schema": schema}}],
    }
    return kinds.CRD.new("", "yurtappsets.apps.openyurt.io", spec=definition)


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_under_a_strict_crd(private_cluster, start_daemon, shape):
    private_cluster.api.create(new_strict_crd(shape))
    private_cluster.install_crds(CRDS / "optional")

    follow_story_alone(private_cluster, start_daemon, shape)
