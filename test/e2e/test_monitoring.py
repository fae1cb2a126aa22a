"""Probes, metrics, the dashboard and the alert rules."""

import itertools
import json
import math
import re
import select
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import pytest
import yaml

from harness import kinds
from harness.appservice import LiveService
from harness.daemon import coracle
from harness.monitor import MONITOR_FLAGS, MONITORING, Monitor, Prometheus, get
from harness.paths import ROOT, asset
from harness.wait import eventually, eventually_equal, eventually_passes
from harness.yurtappset import LiveSet, new_set

ALERTS = MONITORING / "alerts.yaml"
ALERT_CASES = Path(__file__).with_name("alert_cases.yaml")
RULES = yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]
DASHBOARD = json.loads((MONITORING / "dashboard.json").read_text())
METRIC_NAME = r"\b(?:coracle|controller_runtime|workqueue|rest_client|leader_election|process)_\w+"
WEBHOOKS = kinds.Kind(
    "admissionregistration.k8s.io/v1",
    "ValidatingWebhookConfiguration",
    "validatingwebhookconfigurations",
)

# All that the appservice controller needs. The yurtappset controller lacks ControllerRevisions.
NO_REVISIONS = [
    {
        "apiGroups": ["apps"],
        "resources": ["deployments", "statefulsets", "replicasets"],
        "verbs": ["*"],
    },
    {
        "apiGroups": [
            "",
            "apiextensions.k8s.io",
            "coordination.k8s.io",
            "networking.k8s.io",
            *(kind.api_version.split("/")[0] for kind in (kinds.APP_SERVICE, kinds.YURT_APP_SET)),
        ],
        "resources": ["*"],
        "verbs": ["*"],
    },
]


@pytest.fixture
def start_monitor(start_daemon, namespace):
    """Starts a daemon that watches `namespace` and has both ports open."""

    def start(kubeconfig=None, *flags):
        return Monitor(start_daemon(kubeconfig, f"--namespace={namespace}", *MONITOR_FLAGS, *flags))

    return start


def promtool(*args, stdin=None):
    result = subprocess.run(
        [asset("promtool"), *args], input=stdin, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0, result.stdout + result.stderr


def connect(address):
    host, port = address.split(":")
    return socket.create_connection((host, int(port)), timeout=60)


def listening_sockets(daemon):
    tables = (Path(f"/proc/{daemon.pid}/net", name) for name in ("tcp", "tcp6"))
    rows = [
        row.split() for each in tables if each.exists() for row in each.read_text().splitlines()
    ]
    held = set()
    for descriptor in Path(f"/proc/{daemon.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            held.add(str(descriptor.readlink()))
    return sum(row[3] == "0A" and f"socket:[{row[9]}]" in held for row in rows)


def test_no_port_is_open_unless_it_is_asked_for(start_daemon):
    quiet = start_daemon(None, "--controllers=yurtappset")
    metrics_only = start_daemon(
        None, "--controllers=appservice", "--health-probe-bind-address=0", MONITOR_FLAGS[1]
    )

    assert listening_sockets(quiet.wait_until_started("yurtappset")) == 0
    assert listening_sockets(metrics_only.wait_until_started("appservice")) == 1


@pytest.mark.parametrize("flag", ["--health-probe-bind-address", "--metrics-bind-address"])
def test_an_address_that_cannot_be_had_ends_the_start(cluster, flag):
    def run(address):
        return coracle(
            "run", "--kubeconfig", cluster.daemon_kubeconfig, *MONITOR_FLAGS, flag, address
        )

    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        result = run(address)
    assert result.returncode == 1
    assert f"{flag}: cannot listen on '{address}': Address already in use" in result.stderr

    result = run("8080")
    assert result.returncode == 2
    assert f"{flag}: '8080' is not an address" in result.stderr


def test_ipv6(start_daemon):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback address")
    daemon = start_daemon(None, "--health-probe-bind-address=[::1]:0")

    address = daemon.wait_for_log("serving probes")["address"]

    assert address.startswith("[::1]:")
    assert get(address, "/healthz").text == "ok"


def test_only_the_first_sync_needs_the_api_server(private_cluster, start_daemon):
    private_cluster.install_crds()
    flags = (private_cluster.daemon_kubeconfig, "--controllers=yurtappset", *MONITOR_FLAGS)
    early = Monitor(start_daemon(*flags))
    eventually_equal(lambda: early.probe("/readyz"), (200, "ok"))

    private_cluster.stop_apiserver()
    late = Monitor(start_daemon(*flags))

    eventually_equal(lambda: early.values("coracle_watch_failing", kind="Deployment"), [1])
    eventually(lambda: late.values("coracle_controller_blocked", reason="unavailable"))
    assert late.values("rest_client_requests_total", code="<error>")
    assert (
        early.probe("/readyz") == early.probe("/healthz") == late.probe("/healthz") == (200, "ok")
    )
    assert late.probe("/readyz") == (
        500,
        "[-]informer-sync failed: reason withheld\n[+]shutdown ok\nreadyz check failed\n",
    )


@pytest.fixture
def silent_webhook(api, namespace):
    """A listening socket that new Deployments in `namespace` wait for, until it is closed."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        rule = {"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"]}
        webhook = {
            "name": "silent.coracle.dev",
            "clientConfig": {"url": f"https://127.0.0.1:{listener.getsockname()[1]}"},
            "rules": [rule | {"operations": ["CREATE"]}],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "failurePolicy": "Ignore",
            "timeoutSeconds": 30,
        }
        api.request("POST", WEBHOOKS.path(), WEBHOOKS.new("", namespace, webhooks=[webhook]))
        yield listener
    api.request("DELETE", WEBHOOKS.path("", namespace))


def test_it_is_alive_but_unready_while_its_last_writes_end(
    api, namespace, silent_webhook, start_monitor
):
    monitor = start_monitor()
    eventually_equal(lambda: monitor.probe("/readyz"), (200, "ok"))
    numbers = itertools.count()

    def has_a_write_waiting():
        api.create(new_set(namespace, f"web{next(numbers)}", {"north": 1}))
        return select.select([silent_webhook], [], [], 1)[0]

    eventually(has_a_write_waiting)
    for metric in ("controller_runtime_active_workers", "workqueue_unfinished_work_seconds"):
        assert monitor.values(metric, controller="yurtappset")[0] > 0

    with ThreadPoolExecutor() as background:
        stopped = background.submit(monitor.daemon.stop)
        monitor.daemon.wait_for_log("stopping")
        ready, alive = monitor.probe("/readyz"), monitor.probe("/healthz")
        silent_webhook.close()
        stopped.result()
    assert ready[0] == 500
    assert "[-]shutdown failed" in ready[1]
    assert alive == (200, "ok")


def is_cut_off_after_one_more_byte(client):
    try:
        client.sendall(b"x")
        return bool(select.select([client], [], [], 0)[0]) and not client.recv(1)
    except ConnectionError:
        return True


@pytest.mark.slow
def test_slow_and_oversized_requests_hold_nothing_up(api, namespace, start_monitor):
    monitor = start_monitor()
    with ExitStack() as clients:
        for address in (monitor.probe_address, monitor.metrics_address):
            for _ in range(100):
                clients.enter_context(connect(address))
            oversized = clients.enter_context(connect(address))
            oversized.sendall(b"GET /healthz HTTP/1.1\r\nA: " + b"x" * 40_000)
            assert oversized.recv(12) == b"HTTP/1.1 431"
        slow = clients.enter_context(connect(monitor.probe_address))
        slow.sendall(b"GET /healthz HTTP/1.1\r\nA: ")

        assert monitor.probe("/healthz") == (200, "ok")
        assert monitor.values("process_open_fds")[0] < 200
        LiveSet.create(api, new_set(namespace, "web", {"north": 1})).converge()
        eventually(lambda: is_cut_off_after_one_more_byte(slow))


def create_foreign_pod(api, namespace):
    """A service that no AppService declares. It is `stopping`, since it has no workload."""
    resources = {
        "requests": {"cpu": "550m", "memory": "288Mi"},
        "limits": {"cpu": "2", "memory": "1Gi"},
    }
    spec = {"nodeName": "node", "containers": [{"name": "a", "image": "a", "resources": resources}]}
    pod = kinds.POD.new(namespace, "legacy-0", spec=spec)
    pod["metadata"]["labels"] = {"creator": "Rainbond", "service_id": "legacy", "tenant_id": "t1"}
    return api.create(pod)


def test_gauges_come_and_go_with_their_services(api, namespace, start_monitor):
    monitor = start_monitor(None, "--controllers=appservice")
    pod = create_foreign_pod(api, namespace)
    LiveService.create(api, namespace, "web", image="web:1", replicas=2).converge()
    LiveService.create(api, namespace, "lost", image="a:1", dependencies=[{"name": "absent"}])

    def gauges():
        lines = re.findall(r"^coracle_((?:appservice|tenant)_.*)", monitor.scrape(), re.MULTILINE)
        return {line.replace(f'namespace="{namespace}",', "") for line in lines}

    eventually_equal(
        gauges,
        {
            'appservice_replicas{service_id="legacy"} 1',
            'appservice_replicas{service_id="lost"} 1',
            'appservice_replicas{service_id="web"} 2',
            'appservice_ready_replicas{service_id="legacy"} 1',
            'appservice_ready_replicas{service_id="lost"} 0',
            'appservice_ready_replicas{service_id="web"} 2',
            'appservice_status{service_id="legacy",status="stopping"} 1',
            'appservice_status{service_id="lost",status="waiting"} 1',
            'appservice_status{service_id="web",status="running"} 1',
            'tenant_cpu_request_cores{tenant_id="t1"} 0.55',
            'tenant_cpu_limit_cores{tenant_id="t1"} 2',
            'tenant_memory_request_bytes{tenant_id="t1"} 301989888',
            'tenant_memory_limit_bytes{tenant_id="t1"} 1073741824',
            'tenant_running_appservices{tenant_id="t1"} 3',
        },
    )
    assert monitor.values("coracle_cache_objects", kind="Pod") == [3]
    (bytes_before,) = monitor.values("coracle_cache_bytes", kind="Pod")

    api.delete(pod, gracePeriodSeconds=0)

    eventually(lambda: "legacy" not in monitor.scrape())
    assert f'tenant_cpu_request_cores{{tenant_id="{namespace}"}} 0' in gauges()
    assert 0 < monitor.values("coracle_cache_bytes", kind="Pod")[0] < bytes_before


def dashboard_queries(namespace):
    """Each panel's and variable's query, with what Grafana would put in for the variables."""
    queries = [each["expr"] for panel in DASHBOARD["panels"] for each in panel.get("targets", [])]
    for variable in DASHBOARD["templating"]["list"]:
        if variable["type"] == "query":
            series, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            # `unless` drops a result that lacks the label.
            queries.append(f"count by ({label}) ({series}) unless on ({label}) vector(0)")
    values = {"job": "coracle", "namespace": namespace, "__rate_interval": "5m"}
    return [re.sub(r"\$(\w+)", lambda match: values[match[1]], query) for query in queries]


@pytest.mark.slow
def test_prometheus_scrapes_a_leader_and_a_standby(
    cluster, api, namespace, start_monitor, tmp_path
):
    kubeconfig = cluster.write_kubeconfig(cluster.token_with(NO_REVISIONS))
    flags = ("--leader-elect", f"--leader-election-namespace={namespace}")
    leader = start_monitor(kubeconfig, *flags)
    leader.daemon.wait_until_started("appservice")
    standby = start_monitor(kubeconfig, *flags)
    of_sets = start_monitor(None, "--controllers=yurtappset")
    stages = [{"name": "all", "approval": "Manual"}]
    api.create(kinds.ROLLOUT_POLICY.new(namespace, "careful", spec={"stages": stages}))
    till = new_set(namespace, "till", {"north": 1})
    till["metadata"]["annotations"] = {"coracle.dev/rollout-policy": "careful"}
    LiveSet.create(api, till).converge(pods_run=False).set_image("app:2")

    addresses = (each.metrics_address for each in (leader, standby, of_sets))
    with Prometheus(tmp_path, *addresses) as prometheus:

        def value(expression):
            return [float(each["value"][1]) for each in prometheus.query(expression)]

        # Rates need a sample from before the work.
        eventually_equal(lambda: value("up"), [1, 1, 1])
        web = LiveService.create(api, namespace, "web", image="web:1").converge()
        api.patch(web.stored, {"metadata": {"annotations": {"coracle.dev/suspend": "true"}}})
        eventually_equal(lambda: value("sum(coracle_suspended_objects)"), [1])

        def every_query_has_data():
            for query in dashboard_queries(namespace):
                assert any(map(math.isfinite, value(query))), query

        eventually_passes(every_query_has_data)
        for name in set(re.findall(METRIC_NAME, ALERTS.read_text())):
            assert value(name), name
        alert = 'ALERTS{alertname="CoracleControllerBlocked",controller="yurtappset"}'
        (pending,) = eventually(lambda: prometheus.query(alert))
        assert (pending["metric"]["kind"], pending["metric"]["reason"]) == (
            "ControllerRevision",
            "forbidden",
        )
        assert value("count(coracle_appservice_status)") == [1]

    for monitor, leads in ((leader, 1), (standby, 0)):
        eventually_equal(partial(monitor.probe, "/readyz"), (200, "ok"))
        assert monitor.values("leader_election_master_status", name="coracle") == [leads]
        reply = get(monitor.metrics_address, "/metrics")
        assert reply.content_type.startswith("text/plain; version=0.0.4")
        promtool("check", "metrics", stdin=reply.text)

    host = f"127.0.0.1:{cluster.port}"
    assert leader.values("rest_client_requests_total", code="201", method="POST", host=host)
    manual = (ROOT / "docs/reference/metrics.md").read_text()
    for name in re.findall(r"^# TYPE (\w+)", leader.scrape() + of_sets.scrape(), re.MULTILINE):
        assert f"`{name}`" in manual


def test_each_alert_fires_when_it_should():
    cases = yaml.safe_load(ALERT_CASES.read_text())["tests"]
    checks = [check for case in cases for check in case["alert_rule_test"]]
    fired = {check["alertname"] for check in checks if check.get("exp_alerts")}
    assert fired == {rule["alert"] for rule in RULES}

    promtool("check", "rules", "--lint-fatal", ALERTS)
    promtool("test", "rules", ALERT_CASES)
