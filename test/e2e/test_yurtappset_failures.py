"""A failure is reported, stays within its set or pool, and does not turn into a write loop."""

import pytest

from harness import kinds
from harness.api import ApiError
from harness.wait import eventually, eventually_equal
from harness.yurtappset import LiveSet, image_of, names_of, new_pool, new_set

# The pause between retries starts at 5 ms and doubles, so it passes 2 s by the tenth. Changes to
# the other pools' workloads add a few more.
MOST_ATTEMPTS = 30


def wait_for_failure(app_set, type_):
    eventually_equal(lambda: app_set.condition(type_)["status"], "False")
    return app_set.condition(type_)


def test_an_invalid_set_is_reported_once_and_keeps_running(web, api, audit, namespace):
    mark = audit.mark()

    web.edit("topology/pools", [new_pool("north", 9), new_pool("north", 1)])

    failure = wait_for_failure(web, "PoolProvisioned")
    assert failure["reason"] == "InvalidSpec"
    assert "topology.pools[1].name" in failure["message"]
    # Wakes the set again, which must not repeat the Event.
    api.patch(web.stored, {"metadata": {"labels": {"touched": "yes"}}})
    assert audit.summary(namespace, "deployments", mark) == []
    (event,) = eventually(lambda: web.events("InvalidSpec"))
    assert (event["type"], event.get("count", 1)) == ("Warning", 1)
    assert sorted(web.workloads()) == ["north", "south"]

    web.edit("topology/pools/1/name", "south")
    assert web.converge().status()["poolReplicas"] == {"north": 9, "south": 1}


def test_an_invalid_set_does_not_hold_up_another(api, namespace, daemon):
    manifest = new_set(namespace, "bad", {"north": 1})
    manifest["spec"]["workloadTemplate"]["deploymentTemplate"]["spec"]["template"] = "nonsense"
    bad = LiveSet.create(api, manifest)

    LiveSet.create(api, new_set(namespace, "good", {"north": 1})).converge()

    assert "spec.template" in wait_for_failure(bad, "PoolProvisioned")["message"]
    assert (bad.workloads(), bad.revisions()) == ({}, {})


def test_an_edited_selector_orphans_nothing(web, api, audit, namespace):
    spec = new_set(namespace, "renamed", {"north": 2, "south": 1})["spec"]
    mark = audit.mark()

    api.patch(web.stored, {"spec": spec})

    assert wait_for_failure(web, "PoolProvisioned")["reason"] == "SelectorChanged"
    assert audit.summary(namespace, "deployments", mark) == []


def test_a_pool_that_the_server_refuses_fails_alone_and_backs_off(api, audit, namespace, daemon):
    manifest = new_set(namespace, "web", {"east": 0, "north": 1})
    manifest["spec"]["topology"]["pools"][0]["patch"] = {"spec": {"minReadySeconds": -1}}
    web = LiveSet.create(api, manifest)

    failure = wait_for_failure(web, "PoolProvisioned")

    assert failure["reason"] == "Error"
    assert "east" in failure["message"] and "minReadySeconds" in failure["message"]
    eventually_equal(lambda: web.status()["readyReplicas"], 1)
    audit.mark_when_quiet(namespace, quiet_s=2)
    refused = [write for write in audit.writes(namespace, "deployments") if write.code == 422]
    assert 2 <= len(refused) <= MOST_ATTEMPTS
    assert len(audit.summary(namespace, "yurtappsets/status")) <= 3
    assert web.condition("PoolProvisioned") == failure
    assert len(web.events("FailedUpdatePool")) == 1

    web.edit("topology/pools/0/patch", None)
    assert sorted(web.converge().workloads()) == ["east", "north"]


def test_a_patch_that_cannot_be_applied_fails_its_pool_alone(web):
    nameless = {"spec": {"template": {"spec": {"containers": [{"image": "app:9"}]}}}}
    web.edit("topology/pools/0/patch", nameless)
    web.set_image("app:2")

    eventually_equal(lambda: image_of(web.workloads()["south"]), "app:2")
    assert "north" in wait_for_failure(web, "PoolUpdated")["message"]
    assert image_of(web.workloads()["north"]) == "app:1"


def test_a_workload_is_not_deleted_to_get_around_an_immutable_field(api, namespace, daemon):
    kind = kinds.STATEFUL_SET
    db = LiveSet.create(api, new_set(namespace, "db", {"north": 1}, kind)).converge()
    names = names_of(db.workloads(kind))

    db.edit("workloadTemplate/statefulSetTemplate/spec/serviceName", "other")

    assert "Forbidden" in wait_for_failure(db, "PoolUpdated")["message"]
    db.edit("workloadTemplate/statefulSetTemplate/spec/serviceName", None)
    assert names_of(db.converge().workloads(kind)) == names


def test_a_failing_deployment_raises_pool_failure(private_cluster, start_daemon):
    private_cluster.install_crds()
    api = private_cluster.api
    start_daemon(private_cluster.daemon_kubeconfig)
    web = LiveSet.create(api, new_set("default", "web", {"north": 1})).converge(pods_run=False)
    north = web.workloads()["north"]
    trouble = {"type": "ReplicaFailure", "status": "True", "message": "exceeded quota"}

    api.patch(north, {"status": {"conditions": [trouble]}}, "status")

    failure = eventually(lambda: web.condition("PoolFailure"))
    assert failure["status"] == "True"
    assert "north" in failure["message"] and "exceeded quota" in failure["message"]

    api.patch(north, {"status": {"conditions": None}}, "status")
    eventually_equal(lambda: web.condition("PoolFailure"), {})


def test_a_terminating_namespace_is_no_error(private_cluster, start_daemon):
    # With no namespace controller, the namespace stays terminating and keeps its objects.
    private_cluster.install_crds()
    api, audit = private_cluster.api, private_cluster.audit
    daemon = start_daemon(private_cluster.daemon_kubeconfig)
    namespace = private_cluster.create_namespace()
    web = LiveSet.create(api, new_set(namespace, "web", {"north": 1, "south": 1}))
    web.converge(pods_run=False)
    mark = audit.mark_when_quiet(namespace)
    api.delete(kinds.NAMESPACE.new("", namespace))
    probe = kinds.CONFIG_MAP.new(namespace, "probe")

    def refuses_creates():
        try:
            api.request("POST", f"{kinds.CONFIG_MAP.path(namespace)}?dryRun=All", probe)
        except ApiError as error:
            return error.code == 403

    eventually(refuses_creates)

    web.edit("topology/pools", [new_pool("north", 3), new_pool("west", 1)])

    eventually_equal(lambda: web.status()["poolReplicas"], {"north": 3})
    audit.mark_when_quiet(namespace, quiet_s=2)
    refused = [w for w in audit.writes(namespace, "deployments", mark) if w.code == 403]
    assert 1 <= len(refused) <= 5
    assert [w for w in audit.writes(namespace, "events", mark) if w.body["type"] != "Normal"] == []
    assert daemon.logs(level="error") == []


def test_the_crd_refuses_a_set_of_neither_shape(api, namespace):
    with pytest.raises(ApiError, match="selector") as refusal:
        api.create(kinds.YURT_APP_SET.new(namespace, "empty", spec={}))

    assert refusal.value.code == 422
