"""The device operator, and through it the library's calls to the outside."""

import json
import os
import random
import signal
import socket
import time

import pytest

from harness.daemon import Daemon, coracle
from harness.kinds import LAMP
from harness.lamps import ALARM_PORT, Gateway, installed_lamps, operate_lamps, plan, ready
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.paths import LAMPS
from harness.wait import eventually, eventually_equal

pytestmark = pytest.mark.xdist_group("lamps")


@pytest.fixture(scope="module")
def kubeconfig(cluster):
    """With only the permissions that `lamps manifests` prints."""
    with installed_lamps(cluster, LAMPS) as path:
        yield path


@pytest.fixture
def gateway():
    with Gateway() as running:
        yield running


@pytest.fixture
def start(kubeconfig, namespace, tmp_path):
    def daemon(*flags, **options):
        log = tmp_path / "lamps.log"
        return Daemon(kubeconfig, log, f"--namespace={namespace}", *flags, binary=LAMPS, **options)

    return daemon


def message(cluster, lamp):
    return ready(cluster, lamp, "message")


def has_had_calls_at_once(gateway, count):
    """A slow call lasts 3 s, so those that arrive within 2 s are all under way together."""
    times = sorted(call.arrived_s for call in gateway.calls)
    return any(last - first < 2 for first, last in zip(times, times[count - 1 :], strict=False))


def test_the_life_of_a_lamp(cluster, kubeconfig):
    operate_lamps(LAMPS, cluster, kubeconfig)


@pytest.mark.slow
def test_slow_lamps_hold_up_no_other_and_cost_few_reconciles(cluster, namespace, gateway, start):
    api = cluster.api
    gateway.is_slow = lambda _, lamp: lamp != "quick"
    slow = [api.create(gateway.lamp(namespace, f"slow-{i}")) for i in range(20)]
    with start(*MONITOR_FLAGS) as daemon:
        eventually(lambda: len({call.path for call in gateway.calls}) == 20)
        eventually(lambda: has_had_calls_at_once(gateway, 17), "more calls than there are workers")
        quick = api.create(gateway.lamp(namespace, "quick"))
        eventually_equal(lambda: ready(cluster, quick), "True")

        for lamp in slow:
            eventually(lambda lamp=lamp: "timed out waiting" in message(cluster, lamp))
        gateway.awake.set()
        for lamp in slow:
            eventually_equal(lambda lamp=lamp: ready(cluster, lamp), "True")

        # For each lamp: its finalizer, one reconcile for each GET, and at most one follow-up.
        reconciles = sum(Monitor(daemon).values("controller_runtime_reconcile_total"))
        assert reconciles <= gateway.count("GET") + 2 * 21
        assert gateway.count("PUT") == 21


def test_an_odd_reply_fails_only_its_own_lamp(cluster, namespace, gateway, start):
    gateway.odd_replies = {
        "moved": (302, b""),
        "huge": (200, b" " * (2 << 20)),
        "binary": (200, b"{}\0"),
        "portal": (200, b"<html>hunter2</html>"),
        "locked": (401, b"hunter2"),
    }
    causes = {
        "moved": "was answered with 302",
        "huge": "larger than 1 MiB",
        "binary": "is not text",
        "portal": "is not JSON",
        "locked": "was answered with 401",
        "fine": "",
    }
    lamps = {name: cluster.api.create(gateway.lamp(namespace, name)) for name in causes}
    with start() as daemon:
        for name, cause in causes.items():
            eventually(lambda name=name, cause=cause: cause in message(cluster, lamps[name]))
        eventually_equal(lambda: ready(cluster, lamps["fine"]), "True")

    assert gateway.brightness == {"fine": 70}
    assert "/lamps/elsewhere" not in {call.path for call in gateway.calls}
    assert "hunter2" not in daemon.output() + json.dumps(cluster.api.list(LAMP, namespace))


def test_a_call_does_not_trust_the_cluster_s_authority(cluster, namespace, gateway, start):
    lamp = gateway.lamp(namespace, "hall")
    lamp["spec"]["gateway"] = f"https://127.0.0.1:{cluster.port}"
    lamp = cluster.api.create(lamp)
    with start():
        eventually(lambda: "cannot trust" in message(cluster, lamp))


def test_a_shutdown_waits_for_a_write_under_way(cluster, namespace, gateway, start):
    gateway.is_slow = lambda method, _: method == "PUT"
    cluster.api.create(gateway.lamp(namespace, "hall"))
    daemon = start()
    eventually(lambda: gateway.count("PUT"))
    os.kill(daemon.pid, signal.SIGTERM)
    daemon.wait_for_log("stopping")
    time.sleep(0.2)
    gateway.awake.set()

    daemon.wait_for_exit(0)
    assert daemon.logs("sent", method="PUT", url=f"{gateway.url}/lamps/hall")


def test_an_alarm_from_another_thread_wakes_its_lamp(cluster, namespace, gateway, start):
    ip = f"127.{random.randint(1, 254)}.{random.randint(1, 254)}.1"
    lamp = cluster.api.create(gateway.lamp(namespace, "hall"))
    with start(f"--alarm-ip={ip}"), socket.socket(type=socket.SOCK_DGRAM) as udp:
        eventually_equal(lambda: ready(cluster, lamp), "True")

        def alarm():
            for text in ("nonsense", "elsewhere/hall smoke", f"{namespace}/hall overheated"):
                udp.sendto(text.encode(), (ip, ALARM_PORT))
            return cluster.api.refresh(lamp)["status"].get("lastAlarm")

        # The loop would come across the message by itself within 30 s.
        eventually(lambda: alarm() == "overheated", "the alarm", timeout_s=15)


def test_the_program_ends_if_it_cannot_listen(start):
    daemon = start("--alarm-ip=nowhere")

    daemon.wait_for_exit(1)
    assert daemon.logs(
        "a controller cannot listen; exiting", error="'nowhere' is not an IPv4 address"
    )


def test_plan_names_each_write_and_each_lamp_that_is_down(cluster, kubeconfig, namespace, gateway):
    gateway.odd_replies["broken"] = (503, b"")
    for name in ("hall", "broken"):
        cluster.api.create(gateway.lamp(namespace, name))

    result = json.loads(plan(LAMPS, kubeconfig, f"--namespace={namespace}", "-o", "json").stdout)

    assert [write for write in result["writes"] if write["verb"] == "send"] == [
        {
            "verb": "send",
            "method": "PUT",
            "url": f"{gateway.url}/lamps/hall",
            "body": {"brightness": 70},
            "controller": "lamp",
            "for": {"kind": "Lamp", "namespace": namespace, "name": "hall"},
            "reason": "its brightness differs",
        }
    ]
    assert result["summary"]["counts"]["send"] == 1
    assert [each["for"]["name"] for each in result["summary"]["problems"]] == ["broken"]
    assert gateway.count("PUT") == 0


def test_render_makes_no_call(gateway):
    lamp = json.dumps(gateway.lamp("default", "hall"))

    result = coracle("render", "-f-", stdin=lamp, binary=LAMPS)

    assert "this command makes no calls" in result.stderr
    assert gateway.calls == []
