"""The webhook's port: TLS, supplied certificates, HTTP errors, limits, probes and shutdown."""

import json
import os
import re
import signal
import socket
import subprocess
from contextlib import ExitStack, closing

import pytest

from harness import kinds
from harness.daemon import coracle
from harness.election import election_flags, lease_spec
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.paths import ROOT
from harness.pki import Authority
from harness.process import free_port
from harness.wait import eventually, eventually_equal
from harness.webhook import (
    BLIND,
    JSON,
    PATH,
    WEBHOOK_FLAGS,
    Webhook,
    ask,
    certificate_flags,
    new_review,
)

MIB = 1 << 20
ALLOWED = {"allowed": True}
REQUESTS = "controller_runtime_webhook_requests_total"
IN_FLIGHT = "controller_runtime_webhook_requests_in_flight"


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture
def pair(authority):
    return authority.issue("/CN=first", "IP:127.0.0.1")


@pytest.fixture
def start(start_daemon, namespace, authority, pair):
    """A function that starts a daemon with the webhook, for the test's namespace alone."""
    started = []

    def start_one(*flags, kubeconfig=None):
        own = ["--controllers=volumes", f"--namespace={namespace}", *certificate_flags(pair)]
        started.append(start_daemon(kubeconfig, *flags, *own, *WEBHOOK_FLAGS, *MONITOR_FLAGS))
        return Webhook(started[-1], authority.certificate)

    yield start_one
    for daemon in started:
        daemon.stop(signal.SIGINT)


@pytest.fixture
def webhook(start, namespace):
    return start().wait_until_judging(namespace)


@pytest.fixture
def harmless(namespace):
    return new_review(kinds.POD.new(namespace, "harmless"))


def status_of(webhook, method, path, body=None, headers=JSON):
    with closing(webhook.connect()) as connection:
        connection.request(method, path, body, headers)
        return connection.getresponse().status


def padded(review, size):
    return json.dumps(review).encode().ljust(size)


def common_name(connection):
    return connection.sock.getpeercert()["subject"][0][0][1]


def handshake(webhook, *options):
    command = ["openssl", "s_client", "-connect", webhook.address, *options]
    return subprocess.run(command, input="", capture_output=True, text=True, timeout=60)


def test_a_standby_denies_on_one_kept_connection(api, namespace, start, harmless):
    spec = {"accessModes": ["ReadWriteOncePod"], "resources": {"requests": {"storage": "1Gi"}}}
    api.create(kinds.CLAIM.new(namespace, "data", spec=spec))
    pod = {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]}
    spec = {"replicas": 2, "strategy": {"type": "Recreate"}, "template": {"spec": pod}}
    stuck = new_review(kinds.DEPLOYMENT.new(namespace, "web", spec=spec))

    start(*election_flags(namespace)).daemon.wait_until_started("volumes")
    standby = start(*election_flags(namespace)).wait_until_judging(namespace)
    with closing(standby.connect()) as connection:
        assert ask(connection, stuck)["status"] == {
            "status": "Failure",
            "code": 400,
            "reason": "BadRequest",
            "message": 'TooManyPods: claim "data" allows one pod, but Deployment/web runs 2 pods',
        }
        first_socket = connection.sock
        assert ask(connection, harmless) == ALLOWED

        stuck["request"]["object"]["spec"]["a\0b"] = 1  # unreadable
        assert ask(connection, stuck) == ALLOWED
        assert connection.sock is first_socket
    assert not standby.daemon.logs("controller started")


def test_without_an_api_server_all_is_allowed_with_a_warning(cluster, start, harmless):
    webhook = start(kubeconfig=cluster.write_kubeconfig(server=f"https://127.0.0.1:{free_port()}"))
    assert webhook.ask(harmless) == {"allowed": True, "warnings": [BLIND]}
    assert webhook.ask(new_review(kinds.POD.new("kube-system", "dns"))) == ALLOWED

    monitor = Monitor(webhook.daemon)
    assert monitor.probe("/readyz/webhook-certificate") == (200, "ok")
    assert monitor.probe("/readyz")[0] == 500


def test_without_a_certificate_it_is_unready_and_refuses_handshakes(cluster, start_daemon):
    kubeconfig = cluster.write_kubeconfig(server=f"https://127.0.0.1:{free_port()}")
    daemon = start_daemon(kubeconfig, *WEBHOOK_FLAGS, *MONITOR_FLAGS)
    assert handshake(Webhook(daemon, cluster.authority.certificate)).returncode != 0
    assert "[-]webhook-certificate failed" in Monitor(daemon).probe("/readyz")[1]
    daemon.stop(signal.SIGINT)


def test_each_bad_request_has_its_status_and_is_counted(webhook, harmless):
    body = json.dumps(harmless).encode()
    too_long = JSON | {"Content-Length": str(8 * MIB + 1)}
    assert status_of(webhook, "POST", "/other") == 404
    assert status_of(webhook, "GET", PATH) == 405
    assert status_of(webhook, "POST", PATH, iter([body])) == 411
    assert status_of(webhook, "POST", PATH, headers=too_long) == 413
    assert status_of(webhook, "POST", PATH, body, {"Content-Type": "application/json5"}) == 415
    assert status_of(webhook, "POST", PATH, body, {}) == 415
    assert status_of(webhook, "POST", PATH, b"") == 400
    assert status_of(webhook, "POST", PATH, body[:-1]) == 400
    assert status_of(webhook, "POST", PATH, body.replace(b"io/v1", b"io/v1beta1")) == 400
    assert status_of(webhook, "POST", PATH, body.replace(b'"uid"', b'"id"')) == 400

    with_charset = {"Content-Type": "Application/JSON; charset=utf-8"}
    assert status_of(webhook, "POST", PATH, body, with_charset) == 200
    assert status_of(webhook, "POST", PATH, padded(harmless, 8 * MIB)) == 200
    assert "harmless" not in webhook.daemon.output()

    monitor = Monitor(webhook.daemon)
    eventually_equal(lambda: monitor.values(IN_FLIGHT, webhook=PATH), [0])
    for code, count in {"400": 4, "411": 1, "413": 1, "415": 2, "503": 0}.items():
        assert monitor.values(REQUESTS, webhook=PATH, code=code) == [count]
    timed = monitor.values("controller_runtime_webhook_latency_seconds_count", webhook=PATH)
    assert timed == [sum(monitor.values(REQUESTS))]

    manual = (ROOT / "docs/reference/metrics.md").read_text()
    for name in re.findall(r"^# TYPE (\w+)", monitor.scrape(), re.MULTILINE):
        assert f"`{name}`" in manual


def test_long_bodies_share_a_budget_that_short_ones_escape(webhook, harmless):
    def status_beside_two_stalled_bodies():
        with closing(webhook.connect()) as first, closing(webhook.connect()) as second:
            for stalled in (first, second):
                headers = JSON | {"Content-Length": str(8 * MIB)}
                stalled.request("POST", PATH, bytes(8 * MIB - 1), headers)
            status = status_of(webhook, "POST", PATH, padded(harmless, 6 * MIB))
            assert webhook.ask(harmless) == ALLOWED
            return status

    eventually_equal(status_beside_two_stalled_bodies, 503)
    eventually_equal(lambda: status_of(webhook, "POST", PATH, padded(harmless, 8 * MIB)), 200)


def test_silent_connections_cannot_keep_a_review_out(webhook, harmless):
    host, port = webhook.address.split(":")
    with ExitStack() as cleanup:
        for _ in range(300):
            cleanup.enter_context(socket.create_connection((host, int(port))))
        assert webhook.ask(harmless) == ALLOWED
        monitor = Monitor(webhook.daemon)
        kept = 128 * 3  # the client's socket, and both ends of the plain one
        eventually(lambda: kept <= monitor.values("process_open_fds")[0] < kept + 32)


def test_tls_is_recent_and_sends_the_whole_chain(authority, pair, start):
    pair.certificate.write_text(pair.certificate.read_text() + authority.certificate.read_text())
    webhook = start()
    for version in ("-tls1_2", "-tls1_3"):
        assert handshake(webhook, version, "-showcerts").stdout.count("BEGIN CERTIFICATE") == 2

    old = handshake(webhook, "-tls1_1", "-cipher", "DEFAULT:@SECLEVEL=0", "-msg")
    assert "ClientHello" in old.stdout
    assert "ServerHello" not in old.stdout


def test_the_chain_may_hold_what_a_client_would_not_trust(authority, pair, start):
    spare = authority.issue("/CN=spare", "", "-sha1")
    pair.certificate.write_text(pair.certificate.read_text() + spare.certificate.read_text())

    assert handshake(start(), "-showcerts").stdout.count("BEGIN CERTIFICATE") == 2


@pytest.mark.parametrize(
    "command",
    ["genrsa -traditional", "ecparam -genkey -name secp384r1", "genpkey -algorithm ed25519"],
)
def test_it_serves_each_kind_of_key_as_windows_saves_it(authority, pair, start, command):
    key = subprocess.check_output(["openssl", *command.split()], text=True)
    pair.key.write_text(key)
    certificate = authority.issue("/CN=a", "IP:127.0.0.1", "-key", pair.key).certificate.read_text()
    for path, text in ((pair.key, key), (pair.certificate, certificate)):
        path.write_text(text, encoding="utf-8-sig", newline="\r\n")

    webhook = start()
    for version in ("-tls1_2", "-tls1_3"):
        assert handshake(webhook, version).returncode == 0


@pytest.mark.slow
def test_new_files_serve_new_connections_and_leave_open_ones(authority, pair, webhook, harmless):
    def name_now():
        with closing(webhook.connect()) as connection:
            assert ask(connection, harmless) == ALLOWED
            return common_name(connection)

    with closing(webhook.connect()) as early:
        assert ask(early, harmless) == ALLOWED
        second = authority.issue("/CN=second", "IP:127.0.0.1")
        second.certificate.replace(pair.certificate)
        second.key.replace(pair.key)
        eventually_equal(name_now, "second")
        assert ask(early, harmless) == ALLOWED
        assert common_name(early) == "first"
    assert Monitor(webhook.daemon).values("certwatcher_read_certificate_total")[0] >= 2


def test_after_sigterm_it_gives_up_the_lease_and_goes_on_serving(api, namespace, start, harmless):
    webhook = start(*election_flags(namespace))
    webhook.daemon.wait_until_started("volumes")
    monitor = Monitor(webhook.daemon)
    eventually_equal(lambda: monitor.probe("/readyz"), (200, "ok"))

    with closing(webhook.connect()) as connection:
        assert ask(connection, harmless) == ALLOWED
        os.kill(webhook.daemon.pid, signal.SIGTERM)
        eventually(lambda: not lease_spec(api, namespace).get("holderIdentity"), "a vacant Lease")
        assert monitor.probe("/readyz")[0] == 500
        assert ask(connection, harmless) == ALLOWED
        assert connection.sock is None  # told to hang up
    assert webhook.ask(harmless) == ALLOWED
    webhook.daemon.wait_for_exit(0)


def test_unusable_files_stop_the_start(cluster, authority, pair):
    other = authority.issue("/CN=other")
    flags = ["run", f"--kubeconfig={cluster.daemon_kubeconfig}", *WEBHOOK_FLAGS]
    flags.append(f"--tls-cert-file={pair.certificate}")
    for key, complaint in ((other.key, "the key is not that of"), ("absent.key", "'absent.key'")):
        result = coracle(*flags, f"--tls-private-key-file={key}")
        assert result.returncode == 1
        assert complaint in result.stderr


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--tls-cert-file=a", "--tls-cert-file needs --tls-private-key-file"),
        ("--tls-private-key-file=a", "--tls-private-key-file needs --tls-cert-file"),
        ("--webhook-bind-address=9443", "'9443' is not an address"),
        ("--webhook-service=a/b/c", "'a/b/c' is not [NAMESPACE/]NAME"),
        ("--webhook-url=https://a:1", "'https://a:1' is not HOST:PORT"),
        ("--webhook-url=a:1 --webhook-service=b", "--webhook-url excludes --webhook-service"),
    ],
)
def test_bad_flags_are_usage_errors(flags, complaint):
    result = coracle("run", *flags.split())
    assert result.returncode == 2
    assert complaint in result.stderr
