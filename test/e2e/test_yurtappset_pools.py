"""A YurtAppSet keeps one workload per pool, and a change touches only the pools it concerns."""

import pytest

from harness import kinds
from harness.kinds import DEPLOYMENT, STATEFUL_SET
from harness.wait import eventually, eventually_equal
from harness.yurtappset import (
    POOL_LABEL,
    REVISION_LABEL,
    LiveSet,
    image_of,
    names_of,
    new_pool,
    new_set,
)

pytestmark = pytest.mark.usefixtures("daemon")


def image_patch(image):
    return {"spec": {"template": {"spec": {"containers": [{"name": "app", "image": image}]}}}}


@pytest.mark.parametrize("kind", [DEPLOYMENT, STATEFUL_SET], ids=lambda kind: kind.name)
def test_each_pool_gets_a_workload_pinned_to_its_nodes(api, namespace, kind):
    manifest = new_set(namespace, "web", {"north": 2, "south": 1}, kind)
    north, _ = manifest["spec"]["topology"]["pools"]
    north["tolerations"] = [{"key": "edge", "operator": "Exists"}]

    web = LiveSet.create(api, manifest).converge()

    workloads, status = web.workloads(kind), web.status()
    assert {pool: each["spec"]["replicas"] for pool, each in workloads.items()} == {
        "north": 2,
        "south": 1,
    }
    workload = workloads["north"]
    assert workload["metadata"]["name"].startswith("web-north-")
    assert workload["metadata"]["labels"] == {
        "app": "web",
        POOL_LABEL: "north",
        REVISION_LABEL: status["currentRevision"],
    }
    (owner,) = workload["metadata"]["ownerReferences"]
    assert (owner["kind"], owner["controller"], owner["blockOwnerDeletion"]) == (
        "YurtAppSet",
        True,
        True,
    )
    assert workload["spec"]["selector"] == {"matchLabels": {"app": "web", POOL_LABEL: "north"}}
    pod = workload["spec"]["template"]["spec"]
    required = pod["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
    assert required["nodeSelectorTerms"] == [north["nodeSelectorTerm"]]
    assert pod["tolerations"] == north["tolerations"]
    assert "tolerations" not in workloads["south"]["spec"]["template"]["spec"]

    assert status["templateType"] == kind.name
    assert status["poolReplicas"] == {"north": 2, "south": 1}
    assert (status["replicas"], status["readyReplicas"]) == (3, 3)
    assert web.condition("PoolFailure") == {}
    (event,) = eventually(lambda: web.events("SuccessfulUpdatePool"))
    assert (event["type"], event["message"]) == ("Normal", f"Create 2 Pool ({kind.name})")


def test_editing_replicas_touches_that_pool_alone(web, audit, namespace):
    before, revisions, mark = web.workloads(), web.revisions(), audit.mark()

    web.edit("topology/pools/0/replicas", 4)
    web.converge()

    north = web.workloads()["north"]
    assert north["spec"]["replicas"] == 4
    assert north["spec"]["template"] == before["north"]["spec"]["template"]
    assert audit.summary(namespace, "deployments", mark) == [("patch", north["metadata"]["name"])]
    assert web.revisions() == revisions
    assert web.status()["readyReplicas"] == 5


def test_editing_a_patch_touches_that_pool_alone(web, audit, namespace):
    revisions, mark = web.revisions(), audit.mark()

    web.edit("topology/pools/1/patch", image_patch("app:canary"))
    web.converge()

    workloads = web.workloads()
    assert (image_of(workloads["north"]), image_of(workloads["south"])) == ("app:1", "app:canary")
    assert audit.summary(namespace, "deployments", mark) == [
        ("patch", names_of(workloads)["south"])
    ]
    assert web.revisions() == revisions

    web.edit("topology/pools/1/patch", None)
    assert image_of(web.converge().workloads()["south"]) == "app:1"


def test_a_patch_that_sets_replicas_wins_and_settles(web, audit, namespace):
    mark = audit.mark()

    web.edit("topology/pools/1/patch", {"spec": {"replicas": 3}})

    assert web.converge().status()["poolReplicas"] == {"north": 2, "south": 3}
    assert len(audit.summary(namespace, "deployments", mark)) == 1


def test_a_deleted_workload_returns(web, api):
    before = names_of(web.workloads())
    north = web.workloads()["north"]

    api.delete(north)

    eventually(lambda: web.workloads()["north"]["metadata"]["uid"] != north["metadata"]["uid"])
    assert names_of(web.converge().workloads()) == before


def test_a_terminating_workload_is_replaced_only_once_it_is_gone(web, api, audit, namespace):
    north = api.patch(web.workloads()["north"], {"metadata": {"finalizers": ["example.com/hold"]}})
    mark = audit.mark()

    api.delete(north)

    eventually_equal(lambda: web.status()["poolReplicas"], {"south": 1})
    assert audit.summary(namespace, "deployments", mark) == []

    api.patch(north, {"metadata": {"finalizers": None}})
    assert web.converge().workloads()["north"]["metadata"]["uid"] != north["metadata"]["uid"]


def test_pools_come_and_go(web, audit, namespace):
    before, mark = names_of(web.workloads()), audit.mark()

    web.edit("topology/pools", [new_pool("north", 2), new_pool("west", 3)])
    web.converge()

    after = names_of(web.workloads())
    assert sorted(after) == ["north", "west"]
    assert sorted(audit.summary(namespace, "deployments", mark)) == [
        ("create", after["west"]),
        ("delete", before["south"]),
    ]
    assert web.status()["poolReplicas"] == {"north": 2, "west": 3}

    web.edit("topology/pools", [])
    assert web.converge().workloads() == {}
    assert web.status()["replicas"] == 0


def test_a_manual_scale_is_undone_but_a_manual_restart_stays(web, kubectl, namespace):
    north = f"deployment/{names_of(web.workloads())['north']}"

    kubectl("-n", namespace, "rollout", "restart", north)
    kubectl("-n", namespace, "scale", north, "--replicas=5")

    eventually_equal(lambda: web.workloads()["north"]["spec"]["replicas"], 2)
    pod_metadata = web.workloads()["north"]["spec"]["template"]["metadata"]
    assert "kubectl.kubernetes.io/restartedAt" in pod_metadata["annotations"]


def test_changing_the_kind_creates_before_it_deletes(web, audit, namespace):
    template = web.get()["spec"]["workloadTemplate"]["deploymentTemplate"]
    mark = audit.mark()

    web.edit("workloadTemplate", {"statefulSetTemplate": template})

    eventually_equal(web.workloads, {})
    assert sorted(web.converge().workloads(STATEFUL_SET)) == ["north", "south"]
    assert web.status()["templateType"] == "StatefulSet"
    for pool in ("north", "south"):
        assert [
            (write.verb, write.resource)
            for write in audit.writes(namespace, since=mark)
            if write.name.startswith(f"web-{pool}-") and write.code < 300
        ] == [("create", "statefulsets"), ("delete", "deployments")]


def test_a_long_dotted_name_still_gives_a_stateful_set_its_pods(api, namespace):
    name = "shop.example." + "x" * 50

    app_set = LiveSet.create(api, new_set(namespace, name, {"north": 1}, STATEFUL_SET))

    assert app_set.converge().status()["readyReplicas"] == 1


def test_every_change_carries_a_precondition(web, audit, namespace):
    web.set_image("app:2")
    web.edit("topology/pools/1", None)
    web.converge()

    changes = [w for w in audit.writes(namespace, "deployments") if w.verb != "create"]
    assert {write.verb for write in changes} == {"patch", "delete"}
    for write in changes:
        guard = write.body["metadata" if write.verb == "patch" else "preconditions"]
        assert guard["uid"] and guard["resourceVersion"]
    for write in audit.writes(namespace, "yurtappsets/status"):
        assert write.body["metadata"]["resourceVersion"]
    assert audit.writes(namespace, "yurtappsets") == []


def test_deleting_a_set_takes_its_children_along(web, api, audit, namespace):
    mark = audit.mark_when_quiet(namespace)

    api.delete(web.stored, propagationPolicy="Foreground")

    eventually_equal(lambda: api.list(kinds.YURT_APP_SET, namespace), [])
    assert (web.workloads(), web.revisions()) == ({}, {})
    assert audit.writes(namespace, "controllerrevisions", mark) == []


def test_a_stateful_set_with_claims_can_be_scaled_and_rolled(api, namespace):
    # Each update sends the immutable claim templates anew, without the server's additions.
    manifest = new_set(namespace, "db", {"north": 1}, STATEFUL_SET)
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1.5Gi"}}}
    spec = manifest["spec"]["workloadTemplate"]["statefulSetTemplate"]["spec"]
    spec["volumeClaimTemplates"] = [{"metadata": {"name": "data"}, "spec": claim}]
    db = LiveSet.create(api, manifest).converge(pods_run=False)

    db.edit("topology/pools/0/replicas", 2)
    db.set_image("app:2")

    north = db.converge(pods_run=False).workloads(STATEFUL_SET)["north"]
    assert (north["spec"]["replicas"], image_of(north)) == (2, "app:2")
