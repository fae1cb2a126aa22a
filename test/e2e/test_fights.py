"""Behind a mutating webhook, and against a controller that reverts what Coracle writes."""

import time

import pytest

from harness import hybrid, kinds, rbac
from harness.appservice import LiveService
from harness.daemon import coracle
from harness.hybrid import Agents, new_deployable, payload_of, wait_until_deployed
from harness.kinds import path_of
from harness.mutator import Mutator
from harness.wait import eventually, eventually_equal
from harness.yurtappset import LiveSet, image_of, new_set

RECORD = "coracle.dev/admitted"
IMAGE = "/spec/template/spec/containers/0/image"


def mirror_and_stamp(obj):
    """Sends images to a mirror, adds a toleration, and stamps the time into the pod template."""
    workload = obj["spec"]["workload"]["manifests"][0] if obj["kind"] == "ManifestWork" else obj
    template = workload["spec"]["template"]
    for container in template["spec"]["containers"]:
        container["image"] = "mirror.test/" + container["image"].removeprefix("mirror.test/")
    template["spec"]["tolerations"] = [{"key": "edge", "operator": "Exists"}]
    template["metadata"].setdefault("annotations", {})["example.com/at"] = str(time.time_ns())


def set_image(image):
    return [{"op": "replace", "path": IMAGE, "value": image}]


def accepted(audit, namespace, resource, since=0):
    return [verb for verb, _ in audit.summary(namespace, resource, since)]


def check_stays_converged(cluster, daemon, start_daemon, namespace, controller, *flags):
    """Neither `plan` nor a new process finds anything to write. Returns that process."""
    mark = cluster.audit.mark_when_quiet(namespace)
    daemon.stop()
    result = coracle("plan", f"--kubeconfig={cluster.daemon_kubeconfig}", *flags)
    assert result.returncode == 0, result.stdout + result.stderr

    daemon = start_daemon(cluster.daemon_kubeconfig, *flags).wait_until_started(controller)
    cluster.audit.mark_when_quiet(namespace)
    assert cluster.audit.writes(namespace, since=mark) == []
    return daemon


@pytest.fixture
def mirror(api, namespace, tmp_path):
    with Mutator(api, tmp_path, namespace, ["deployments", "statefulsets"], mirror_and_stamp):
        yield


def test_an_app_service_converges(cluster, api, audit, namespace, mirror, start_daemon):
    scope = f"--namespace={namespace}"
    daemon = start_daemon(None, scope)
    web = LiveService.create(api, namespace, "web", image="web:1").converge()
    deployment = web.owned(kinds.DEPLOYMENT)["web"]
    assert image_of(deployment) == "mirror.test/web:1"
    assert accepted(audit, namespace, "deployments") == ["create", "patch"]
    check_stays_converged(cluster, daemon, start_daemon, namespace, "appservice", scope)

    mark = audit.mark()
    api.patch(deployment, set_image("by-hand:1"))
    eventually_equal(lambda: image_of(api.refresh(deployment)), "mirror.test/web:1")
    assert accepted(audit, namespace, "deployments", mark) == ["patch"]

    mark = audit.mark()
    web.edit(image="web:2")
    web.converge()
    assert image_of(api.refresh(deployment)) == "mirror.test/web:2"
    assert accepted(audit, namespace, "deployments", mark) == ["patch", "patch"]


def test_plan_shows_only_what_the_webhook_will_let_through(
    cluster, api, namespace, mirror, start_daemon
):
    scope = f"--namespace={namespace}"
    daemon = start_daemon(None, scope)
    web = LiveService.create(api, namespace, "web", image="web:1").converge()
    cluster.audit.mark_when_quiet(namespace)
    daemon.stop()

    web.edit(replicas=2)
    shown = coracle("plan", f"--kubeconfig={cluster.daemon_kubeconfig}", scope).stdout
    assert "spec.replicas" in shown and "No workload would restart" in shown
    assert "mirror.test" not in shown and RECORD not in shown


def test_a_stateful_set_that_is_replaced_to_upgrade_converges(
    cluster, api, audit, namespace, mirror, start_daemon
):
    scope = f"--namespace={namespace}"
    daemon = start_daemon(None, scope)
    spec = {"image": "db:1", "type": "StatefulSet", "upgradeMethod": "OnDelete"}
    db = LiveService.create(api, namespace, "db", **spec).converge()
    check_stays_converged(cluster, daemon, start_daemon, namespace, "appservice", scope)
    assert accepted(audit, namespace, "statefulsets") == ["create", "patch"]

    db.edit(image="db:2")
    db.converge()
    assert [pod["spec"]["containers"][0]["image"] for pod in db.pods()] == ["mirror.test/db:2"]


def test_a_yurt_app_set_converges(cluster, api, audit, namespace, tmp_path, start_daemon):
    def mutate(deployment):
        mirror_and_stamp(deployment)
        deployment["spec"]["replicas"] = min(deployment["spec"]["replicas"], 1)

    scope = f"--namespace={namespace}"
    daemon = start_daemon(None, scope)
    with Mutator(api, tmp_path, namespace, ["deployments"], mutate):
        web = LiveSet.create(api, new_set(namespace, "web", {"north": 3}))
        eventually(lambda: RECORD in hybrid.annotations_of(web.workloads()["north"]))
        eventually_equal(lambda: web.status().get("readyReplicas"), 1)
        assert accepted(audit, namespace, "deployments") == ["create", "patch", "patch"]
        eventually_equal(lambda: len(web.pod_uids()), 1)
        check_stays_converged(cluster, daemon, start_daemon, namespace, "yurtappset", scope)

        api.patch(web.workloads()["north"], {"spec": {"replicas": 0}})
        eventually_equal(lambda: web.workloads()["north"]["spec"]["replicas"], 1)
        web.set_image("app:2")
        eventually_equal(lambda: image_of(web.workloads()["north"]), "mirror.test/app:2")


def test_a_reverting_controller_is_named_and_waited_for(api, audit, namespace, start_daemon):
    daemon = start_daemon(None, f"--namespace={namespace}")
    web = LiveService.create(api, namespace, "web", image="web:1").converge()
    deployment = web.owned(kinds.DEPLOYMENT)["web"]
    as_rival = f"{path_of(deployment)}?fieldManager=rival"

    def revert_until_warned():
        api.request("PATCH", as_rival, set_image("rival:1"), "application/json-patch+json")
        return api.events(web.stored, "WritesReverted")

    (event,) = eventually(revert_until_warned, "the Warning")
    assert (event["type"], event["message"]) == (
        "Warning",
        "'rival' keeps reverting spec.template.spec.containers[0].image of Deployment 'web'; "
        "backing off",
    )
    eventually_equal(lambda: image_of(api.refresh(deployment)), "web:1")
    web.converge()
    assert len(daemon.logs("writes are being reverted")) == 1
    assert RECORD not in hybrid.annotations_of(api.refresh(deployment))


@pytest.fixture
def hub():
    with rbac.confined_cluster() as cluster:
        hybrid.install_dialect(cluster, hybrid.MANIFEST_WORK)
        cluster.api.create(kinds.NAMESPACE.new("", "east"))
        cluster.api.create(hybrid.MANIFEST_WORK.new_cluster("east"))
        yield cluster


@pytest.mark.slow
def test_a_hybrid_deployable_converges(hub, tmp_path, start_daemon):
    api = hub.api
    tenant = hub.create_namespace("tenant")
    api.create(hybrid.MANIFEST_WORK.new_rule(tenant, "east", ["east"]))
    pod = {
        "metadata": {"labels": {"app": "web"}},
        "spec": {"containers": [{"name": "web", "image": "web:1"}]},
    }
    spec = {"selector": {"matchLabels": {"app": "web"}}, "template": pod}
    template = kinds.DEPLOYMENT.new(tenant, "web", spec=spec)
    placements = {
        "here": {"deployers": [{"name": "kubernetes"}]},
        "there": {"placementRef": {"name": "east"}},
    }

    with (
        Mutator(api, tmp_path, tenant, ["deployments"], mirror_and_stamp),
        Mutator(api, tmp_path, "east", ["manifestworks"], mirror_and_stamp),
        Agents(api, hybrid.MANIFEST_WORK),
    ):
        daemon = start_daemon(hub.daemon_kubeconfig)
        _, there = (
            api.create(new_deployable(tenant, name, template, placement=placement))
            for name, placement in placements.items()
        )
        wait_until_deployed(api, [there], "east/east")
        (work,) = api.list(kinds.MANIFEST_WORK, "east")
        assert image_of(payload_of(work)) == "mirror.test/web:1"
        assert accepted(hub.audit, "east", "manifestworks") == ["create", "patch", "patch", "patch"]
        assert accepted(hub.audit, tenant, "deployments") == ["create"]
        daemon = check_stays_converged(hub, daemon, start_daemon, "", "deployable")

        path = f"/spec/workload/manifests/0{IMAGE}"
        api.patch(work, [{"op": "replace", "path": path, "value": "by-hand:1"}])
        eventually_equal(lambda: image_of(payload_of(api.refresh(work))), "mirror.test/web:1")
        hub.audit.mark_when_quiet()
        daemon.stop()
