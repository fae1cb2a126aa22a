"""Which objects a daemon looks after: namespaces, shards and suspension."""

import json
import time

import pytest

from harness import kinds
from harness.appservice import LiveService
from harness.daemon import coracle
from harness.wait import eventually
from harness.yurtappset import UNOBSERVED, LiveSet, new_set

SUSPEND = "coracle.dev/suspend"


def set_in_shard(api, namespace, name, shard):
    manifest = new_set(namespace, name, {"north": 1})
    manifest["metadata"]["labels"] = {"shard": shard}
    return LiveSet.create(api, manifest)


def test_only_the_named_namespaces_are_looked_after(cluster, api, audit, namespace, start_daemon):
    second, third = cluster.create_namespace(), cluster.create_namespace()
    stranger = LiveSet.create(api, new_set(third, "web", {"north": 1}))
    start_daemon(None, "-n", namespace, f"--namespace={second},{namespace}")

    for each in (namespace, second):
        LiveSet.create(api, new_set(each, "web", {"north": 1})).converge()
        LiveService.create(api, each, "shop", image="shop:1").converge()

    assert (stranger.status(), audit.writes(third)) == (UNOBSERVED, [])
    for each in (second, third):
        api.delete(kinds.NAMESPACE.new("", each))


def test_an_object_that_changes_shard_is_handed_over_whole(api, audit, namespace, start_daemon):
    ours = set_in_shard(api, namespace, "ours", "a")
    theirs = set_in_shard(api, namespace, "theirs", "b")
    start_daemon(None, "--selector=shard=a")
    ours.converge()
    assert theirs.status() == UNOBSERVED

    mark = audit.mark_when_quiet(namespace)
    api.patch(ours.stored, {"metadata": {"labels": {"shard": "b"}}})
    ours.edit("topology/pools/0/replicas", 2)
    time.sleep(1)
    assert audit.writes(namespace, since=mark) == []

    start_daemon(None, "-l", "shard notin (a)", "-n", namespace)
    ours.converge()
    name = ours.workloads()["north"]["metadata"]["name"]
    theirs.converge()
    others = [("create", theirs.workloads()["north"]["metadata"]["name"])]
    assert sorted(audit.summary(namespace, "deployments", mark)) == [*others, ("patch", name)]


def test_a_suspended_object_is_left_alone_until_it_is_resumed(api, audit, namespace, daemon, web):
    api.patch(web.stored, {"metadata": {"annotations": {SUSPEND: "true"}}})
    daemon.wait_for_log("suspended", controller="yurtappset", key=f"{namespace}/web")
    eventually(lambda: web.events("Suspended"))

    mark = audit.mark_when_quiet(namespace)
    web.set_image("app:2")
    api.delete(web.workloads()["south"])
    time.sleep(1)
    assert audit.writes(namespace, since=mark) == []

    api.patch(web.stored, {"metadata": {"annotations": {SUSPEND: None}}})
    assert set(web.converge().workloads()) == {"north", "south"}
    eventually(lambda: web.events("Resumed"))


def test_render_says_why_a_suspended_object_gives_nothing():
    manifest = new_set("shop", "web", {"north": 1})
    manifest["metadata"]["annotations"] = {SUSPEND: "true"}

    result = coracle("render", "-f", "-", stdin=json.dumps(manifest))

    assert (result.returncode, result.stdout) == (0, "")
    assert result.stderr == "warning: YurtAppSet 'web' is suspended\n"


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--namespace=", "--namespace: '' is not a namespace"),
        ("--namespace=a,B", "--namespace: 'B' is not a namespace"),
        ("--selector=a in b", "--selector: "),
        ("--selector=", "--selector: '' is not a selector of some objects"),
    ],
)
def test_a_bad_scope_is_a_usage_error(flag, message):
    result = coracle("run", flag)

    assert result.returncode == 2
    assert message in result.stderr
