"""What a YurtAppSet adopts, releases and leaves alone."""

import pytest

from harness import kinds
from harness.wait import eventually, eventually_equal
from harness.yurtappset import POOL_LABEL, LiveSet, names_of, new_pool, new_set


def copy_of(workload, name, namespace=None, **metadata):
    copy = kinds.DEPLOYMENT.new(namespace or workload["metadata"]["namespace"], name)
    copy["metadata"] |= {key: workload["metadata"][key] for key in ("labels", "annotations")}
    copy["metadata"] |= metadata
    return copy | {"spec": workload["spec"] | {"replicas": 0}}


def pod_uids(api, namespace):
    return sorted(pod["metadata"]["uid"] for pod in api.list(kinds.POD, namespace))


def test_recreating_an_orphaning_set_restarts_nothing(web, api, kubectl, audit, namespace):
    names, revisions, pods = names_of(web.workloads()), web.revisions(), pod_uids(api, namespace)
    kubectl("-n", namespace, "delete", "yurtappset", "web", "--cascade=orphan")
    assert web.workloads() == {}
    mark = audit.mark()

    heir = LiveSet.create(api, new_set(namespace, "web", {"north": 2, "south": 1})).converge()

    assert names_of(heir.workloads()) == names
    assert heir.revisions() == revisions
    assert pod_uids(api, namespace) == pods
    assert {verb for verb, _ in audit.summary(namespace, "deployments", mark)} == {"patch"}


@pytest.mark.parametrize("labels", [{POOL_LABEL: None}, {"app": "other"}], ids=["pool", "selector"])
def test_a_relabelled_workload_is_released_and_replaced(web, api, labels):
    north = web.workloads()["north"]

    api.patch(north, {"metadata": {"labels": labels}})

    eventually(lambda: not api.refresh(north)["metadata"].get("ownerReferences"), "the release")
    eventually(lambda: "north" in web.workloads(), "the replacement")
    assert api.refresh(north)["spec"] == north["spec"]
    (event,) = eventually(lambda: web.events("ReleasedWorkload"))
    assert event["type"] == "Warning"


def test_the_younger_of_two_workloads_in_a_pool_is_deleted(web, api, namespace):
    names, north = names_of(web.workloads()), web.workloads()["north"]
    owners = north["metadata"]["ownerReferences"]

    # Ages count in seconds, and a tie goes to the lower name.
    api.create(copy_of(north, "zz-twin", ownerReferences=owners))

    eventually_equal(lambda: api.find(kinds.DEPLOYMENT, namespace, "zz-twin"), None)
    assert names_of(web.workloads()) == names


def test_lookalikes_are_left_alone(web, api, cluster, audit, namespace):
    south = web.workloads()["south"]
    web.edit("topology/pools/1", None)
    web.converge()
    holder = api.create(kinds.CONFIG_MAP.new(namespace, "holder"))["metadata"]
    other_owner = {"apiVersion": "v1", "kind": "ConfigMap", "controller": True}
    other_owner |= {"name": holder["name"], "uid": holder["uid"]}
    elsewhere = cluster.create_namespace()
    api.create(copy_of(south, "taken", ownerReferences=[other_owner]))
    api.create(copy_of(south, "handmade", labels={"app": "web", POOL_LABEL: "south"}))
    api.create(copy_of(south, "abroad", elsewhere))
    mark = audit.mark()

    web.edit("topology/pools/-", new_pool("south", 1))
    web.converge()

    fresh = names_of(web.workloads())["south"]
    assert audit.summary(namespace, "deployments", mark) == [("create", fresh)]
    assert audit.writes(elsewhere) == []
    api.delete(kinds.NAMESPACE.new("", elsewhere))


def test_a_patch_cannot_choose_namespace_name_owner_or_pool(web, api, cluster, audit):
    elsewhere = cluster.create_namespace()
    metadata = {
        "namespace": elsewhere,
        "name": "chosen",
        "ownerReferences": [{"apiVersion": "v1", "kind": "Pod", "name": "x", "uid": "x"}],
        "labels": {POOL_LABEL: None, "site": "west"},
    }

    web.edit("topology/pools/-", new_pool("west", 1, patch={"metadata": metadata}))

    west = web.converge().workloads()["west"]["metadata"]
    assert west["name"].startswith("web-west-")
    assert [owner["kind"] for owner in west["ownerReferences"]] == ["YurtAppSet"]
    assert west["labels"]["site"] == "west"
    assert audit.writes(elsewhere) == []
    api.delete(kinds.NAMESPACE.new("", elsewhere))
