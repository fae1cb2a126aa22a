"""Leader election on a real server, among copies of Coracle and against client-go."""

import os
import signal
import time

import pytest

from harness import kinds
from harness.cluster import MANAGER_USER
from harness.daemon import coracle
from harness.election import LEASE, LEASE_NAME, election_flags, frozen, lease_spec
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.paths import asset
from harness.process import Process
from harness.wait import eventually, eventually_equal
from harness.yurtappset import LiveSet, is_converged, new_set

# kube-controller-manager spells these flags alike.
DURATION_S = 7
PERIODS = [
    f"--leader-elect-lease-duration={DURATION_S}s",
    "--leader-elect-renew-deadline=6s",
    "--leader-elect-retry-period=500ms",
]
EVERYTHING = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}]


@pytest.fixture
def candidate(cluster, namespace, start_daemon):
    """Starts one. A rival has another user, so the audit log shows the first one's writes alone."""

    def start(*flags, is_rival=False):
        rival = cluster.write_kubeconfig(cluster.token_with(EVERYTHING)) if is_rival else None
        return start_daemon(rival, *election_flags(namespace), *PERIODS, *flags)

    return start


def wait_until_deposed(daemon):
    daemon.wait_for_exit(1)
    assert daemon.logs("leadership lost; exiting")


def give_lease_to(api, namespace, holder):
    patch = {"spec": {"holderIdentity": holder}}
    api.request("PATCH", LEASE.path(namespace, LEASE_NAME), patch, "application/merge-patch+json")


def test_a_standby_writes_nothing_until_the_leader_lets_go(api, audit, namespace, candidate):
    leader = candidate(is_rival=True)
    identity = leader.wait_for_log("leading")["identity"]
    standby = candidate()
    standby.wait_for_log("standing by", leader=identity)
    web = LiveSet.create(api, new_set(namespace, "web", {"north": 1})).converge()
    assert audit.writes(namespace) == []

    leader.stop()
    assert leader.logs("released the Lease")
    web.edit("topology/pools/0/replicas", 2)

    web.converge()
    lease = lease_spec(api, namespace)
    assert lease["holderIdentity"] == standby.wait_for_log("leading")["identity"]
    assert lease["leaseTransitions"] == 1


def test_a_leader_frozen_in_mid_work_writes_nothing_on_waking(api, audit, namespace, candidate):
    for index in range(30):
        api.create(new_set(namespace, f"web-{index}", {"north": 0, "south": 0}))
    leader = candidate()
    leader.wait_until_started("yurtappset")
    while not audit.writes(namespace, "controllerrevisions"):
        leader.require_running()

    with frozen(leader):
        candidate(is_rival=True).wait_for_log("leading")
        mark = audit.mark()
    wait_until_deposed(leader)

    eventually(lambda: all(map(is_converged, api.list(kinds.YURT_APP_SET, namespace))))
    assert [write for write in audit.writes(since=mark) if write.body] == []
    assert len(api.list(kinds.DEPLOYMENT, namespace)) == 60


def test_a_leader_whose_lease_is_taken_exits(api, namespace, candidate):
    leader = candidate()
    leader.wait_for_log("leading")

    give_lease_to(api, namespace, "another")

    wait_until_deposed(leader)
    assert lease_spec(api, namespace)["holderIdentity"] == "another"


def test_a_deposed_leader_can_stand_by_and_lead_again(api, audit, namespace, candidate):
    daemon = candidate("--leader-elect-on-loss=standby", *MONITOR_FLAGS)
    web = LiveSet.create(api, new_set(namespace, "web", {"north": 1})).converge()

    give_lease_to(api, namespace, "another")
    daemon.wait_for_log("leadership lost; standing by")
    mark = audit.mark()
    web.edit("topology/pools/0/replicas", 2)
    daemon.wait_for_log("standing by", leader="another")
    monitor = Monitor(daemon)
    assert monitor.probe("/healthz")[0] == monitor.probe("/readyz")[0] == 200
    assert monitor.values("leader_election_master_status") == [0]
    assert monitor.values("coracle_leadership_losses_total") == [1]
    assert audit.writes(namespace, since=mark) == []

    give_lease_to(api, namespace, "")
    web.converge()
    assert len(daemon.logs("leading")) == 2


@pytest.mark.slow
def test_coracle_and_client_go_take_turns(cluster, api, namespace, candidate, tmp_path):
    def holder():
        return lease_spec(api, namespace)["holderIdentity"]

    def manager_leads():
        manager.require_running()
        return "acquired lease" in manager.output().lower()

    first = candidate()
    identity = first.wait_for_log("leading")["identity"]
    manager = Process(
        [
            asset("kube-controller-manager"),
            f"--kubeconfig={cluster.write_kubeconfig(cluster.tokens[MANAGER_USER])}",
            "--controllers=ttl",
            "--secure-port=0",
            f"--leader-elect-resource-namespace={namespace}",
            f"--leader-elect-resource-name={LEASE_NAME}",
            *PERIODS,
        ],
        tmp_path / "manager.log",
        {"PATH": os.defpath},
    )
    try:
        eventually(lambda: "attempting to acquire" in manager.output().lower())
        time.sleep(DURATION_S + 2)
        assert (holder(), manager_leads()) == (identity, False)

        first.stop()
        eventually(manager_leads, "the manager to take the released Lease")
        second = candidate()
        second.wait_for_log("standing by", leader=holder())
        time.sleep(DURATION_S + 2)
        assert manager_leads() and not second.logs("leading")
    finally:
        manager.end(signal.SIGKILL)

    eventually_equal(holder, second.wait_for_log("leading")["identity"])
    assert lease_spec(api, namespace)["leaseTransitions"] == 2


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--leader-election-id=A/b", "--leader-election-id: 'A/b' is not a name for a Lease"),
        ("--leader-election-namespace=", "--leader-election-namespace: '' is not a namespace"),
        ("--leader-elect-lease-duration=10s", "duration must be more than the renew deadline"),
        ("--leader-elect-on-loss=stay", "--leader-elect-on-loss: unknown value 'stay'"),
        ("--leader-elect-retry-period=9s", "more than 1.2 times the retry period"),
        ("--leader-elect-retry-period=2", "'2' is not a duration such as '15s'"),
    ],
)
def test_unsafe_settings_are_usage_errors(flag, message):
    result = coracle("run", "--leader-elect", flag)

    assert result.returncode == 2
    assert message in result.stderr
