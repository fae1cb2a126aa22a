"""The daemon under restarts, a bad network, and kinds that come and go."""

import os
import signal
import time
from functools import partial

import pytest

from harness import kinds
from harness.daemon import Daemon
from harness.wait import eventually, eventually_equal
from harness.yurtappset import UNOBSERVED, LiveSet, image_of, names_of, new_set

POOLS = {"north": 1, "south": 1, "west": 1}
CRD_NAME = "yurtappsets.apps.openyurt.io"


def converge_new_set(cluster, name="web"):
    return LiveSet.create(cluster.api, new_set("default", name, POOLS)).converge(pods_run=False)


def test_a_converged_cluster_gets_no_writes_even_after_a_restart(
    web, api, cluster, audit, namespace, daemon, start_daemon
):
    web.edit("topology/pools/0/patch", {"metadata": {"annotations": {"note": "<a & b>"}}})
    web.converge()
    LiveSet.create(api, new_set(namespace, "db", POOLS, kinds.STATEFUL_SET)).converge()
    invalid = LiveSet.create(api, new_set(namespace, "invalid", {"Not_A_Label": 1}))
    eventually(lambda: invalid.events("InvalidSpec"))
    mark = audit.mark_when_quiet(namespace)

    for each in (web.stored, *web.workloads().values()):
        api.patch(each, {"metadata": {"labels": {"touched": "yes"}}})
    time.sleep(1)
    assert audit.writes(namespace, since=mark) == []

    daemon.stop()
    start_daemon().wait_until_started("yurtappset")
    # The queue is first in, first out: once a newer set is done, the others have had their turn.
    elsewhere = cluster.create_namespace()
    LiveSet.create(api, new_set(elsewhere, "latest", {})).converge()
    time.sleep(1)
    assert audit.writes(namespace, since=mark) == []
    api.delete(kinds.NAMESPACE.new("", elsewhere))


def test_changes_made_while_the_daemon_was_down_are_caught_up(web, api, daemon, start_daemon):
    daemon.stop(signal.SIGKILL)
    api.delete(web.workloads()["north"])
    web.set_image("app:2")

    start_daemon()

    workloads = web.converge().workloads()
    assert {pool: image_of(each) for pool, each in workloads.items()} == {
        "north": "app:2",
        "south": "app:2",
    }


def test_the_daemon_survives_an_api_server_restart(private_cluster, start_daemon):
    private_cluster.install_crds()
    start_daemon(private_cluster.daemon_kubeconfig)
    web = converge_new_set(private_cluster)
    names, mark = names_of(web.workloads()), private_cluster.audit.mark_when_quiet()

    private_cluster.stop_apiserver()
    private_cluster.start_apiserver()
    web.edit("topology/pools/0/replicas", 4)
    private_cluster.api.delete(web.workloads()["west"])

    eventually_equal(lambda: sorted(web.workloads()), sorted(POOLS))
    web.converge(pods_run=False)
    assert sorted(private_cluster.audit.summary("default", "deployments", mark)) == [
        ("create", names_of(web.workloads())["west"]),
        ("patch", names["north"]),
    ]


@pytest.mark.slow
def test_the_daemon_waits_for_an_api_server_that_is_down(private_cluster, start_daemon):
    private_cluster.install_crds()
    private_cluster.stop_apiserver()
    daemon = start_daemon(private_cluster.daemon_kubeconfig)
    eventually(lambda: daemon.logs(level="warn") + daemon.logs(level="error"), "a complaint")

    private_cluster.start_apiserver()

    assert sorted(converge_new_set(private_cluster).workloads()) == sorted(POOLS)


def test_the_crd_may_come_late_go_and_come_back(private_cluster, start_daemon):
    daemon = start_daemon(private_cluster.daemon_kubeconfig)
    waiting = partial(daemon.logs, "waiting for kind", controller="yurtappset")
    first_wait = daemon.wait_for_log("waiting for kind", controller="yurtappset")
    assert "yurtappset" in first_wait["kind"].lower()
    assert daemon.logs("controller started", controller="yurtappset") == []

    private_cluster.install_crds()
    converge_new_set(private_cluster, "first")
    waits = len(waiting())
    mark = private_cluster.audit.mark_when_quiet()

    private_cluster.kubectl("delete", "crd", CRD_NAME)
    eventually(lambda: len(waiting()) > waits, "the loss to be noticed")
    assert private_cluster.audit.writes(since=mark) == []

    private_cluster.install_crds()
    assert sorted(converge_new_set(private_cluster, "second").workloads()) == sorted(POOLS)


def rules_without(*resources):
    """What the controller needs, short of reading CRDs and of `resources`."""
    apps = {"deployments", "statefulsets", "controllerrevisions"} - set(resources)
    return [
        {"apiGroups": ["apps"], "resources": sorted(apps), "verbs": ["*"]},
        {"apiGroups": ["apps.openyurt.io"], "resources": ["*"], "verbs": ["*"]},
        {"apiGroups": ["", "events.k8s.io"], "resources": ["events"], "verbs": ["*"]},
    ]


def test_crds_need_not_be_readable(cluster, api, namespace, start_daemon):
    start_daemon(cluster.write_kubeconfig(cluster.token_with(rules_without())))

    web = LiveSet.create(api, new_set(namespace, "web", POOLS)).converge()

    assert sorted(web.workloads()) == sorted(POOLS)


def test_a_forbidden_kind_is_not_taken_for_empty(cluster, api, namespace, start_daemon):
    web = LiveSet.create(api, new_set(namespace, "web", POOLS))

    daemon = start_daemon(
        cluster.write_kubeconfig(cluster.token_with(rules_without("statefulsets")))
    )

    eventually(lambda: "statefulsets.apps is forbidden" in daemon.output(), "the server's message")
    time.sleep(1)
    assert (web.workloads(), web.revisions(), web.status()) == ({}, {}, UNOBSERVED)


def test_a_missing_permission_is_reported_once_and_stops_one_controller(
    cluster, api, namespace, start_daemon
):
    daemon = start_daemon(cluster.write_kubeconfig(cluster.token_with(rules_without())))

    LiveSet.create(api, new_set(namespace, "web", POOLS)).converge()
    time.sleep(2)  # The list has been tried again by now.

    (line,) = daemon.logs("cannot watch; retrying", kind="AppService")
    assert 'cannot list resource "appservices" in API group "coracle.dev"' in line["error"]
    assert not daemon.logs("controller started", controller="appservice")


def test_late_watch_events_never_double_a_workload(api, audit, namespace, relay, start_daemon):
    start_daemon(relay.kubeconfig).wait_until_started("yurtappset")
    relay.watch_delay_s = 5

    # Each edit reaches the daemon after it has created the workloads, and before it sees them.
    web = LiveSet.create(api, new_set(namespace, "web", POOLS))
    for replicas in (2, 3, 4):
        time.sleep(0.5)
        web.edit("topology/pools/0/replicas", replicas)
    eventually(web.workloads)
    time.sleep(relay.watch_delay_s)
    relay.watch_delay_s = 0

    assert web.converge().status()["poolReplicas"] == POOLS | {"north": 4}
    assert relay.delayed > 0
    for resource, wanted in (("deployments", 3), ("controllerrevisions", 1)):
        creates = [write for write in audit.writes(namespace, resource) if write.verb == "create"]
        assert len(creates) == wanted


def test_a_lost_reply_never_doubles_a_workload(api, audit, namespace, relay, start_daemon):
    start_daemon(relay.kubeconfig).wait_until_started("yurtappset")
    relay.drop_reply_to("lossy-south-")

    app_set = LiveSet.create(api, new_set(namespace, "lossy", POOLS))
    app_set.converge()

    assert relay.dropped == 1
    # A create that was under way on the cut connection can be stored, yet audited as failed. So
    # every attempt counts here: none may be for a name other than the three that exist.
    accepted = audit.summary(namespace, "deployments")
    attempts = {
        (each.verb, each.name) for each in audit.writes(namespace, "deployments") if each.body
    }
    assert attempts == {("create", name) for name in names_of(app_set.workloads()).values()}
    assert len(attempts) == len(POOLS)
    assert len(accepted) == len(set(accepted))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=lambda how: how.name)
def test_a_signal_in_the_middle_of_work_ends_it_cleanly(api, audit, namespace, start_daemon, how):
    pools = dict.fromkeys(POOLS, 0)
    sets = [LiveSet.create(api, new_set(namespace, f"web-{n}", pools)) for n in range(30)]
    daemon = start_daemon()
    eventually(lambda: audit.writes(namespace), "the first write")

    daemon.stop(how)

    start_daemon()
    for each in sets:
        each.converge(pods_run=False)
    assert [verb for verb, _ in audit.summary(namespace, "deployments")] == ["create"] * 90


def test_a_second_signal_ends_it_at_once(cluster, tmp_path):
    daemon = Daemon(cluster.daemon_kubeconfig, tmp_path / "log").wait_until_started("yurtappset")

    # Both wait while it is frozen, so the second cannot come too late.
    for how in (signal.SIGSTOP, signal.SIGINT, signal.SIGTERM):
        os.kill(daemon.pid, how)

    assert daemon.end(signal.SIGCONT) in (128 + signal.SIGINT, 128 + signal.SIGTERM)
