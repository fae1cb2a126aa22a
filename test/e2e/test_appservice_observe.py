"""`get` and `describe`, on objects that carry Rainbond's labels."""

import json
import re
import socket

import pytest

from harness.daemon import coracle
from harness.relay import Relay

OBJECTS = """
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
- apiVersion: v1
  kind: Secret
  metadata:
    name: key
    labels: &labels {creator: Rainbond, service_id: web, service_alias: front}
  stringData: {password: swordfish}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: files, labels: *labels}, data: {a: swordfish}}
- apiVersion: v1
  kind: Pod
  metadata: {name: web-0, labels: *labels}
  spec:
    nodeName: NODE
    serviceAccountName: web
    initContainers:
    - {name: a, image: a, restartPolicy: Always, resources: {limits: {cpu: 50m, memory: 32Mi}}}
    - {name: b, image: b, resources: {requests: {cpu: 500m, memory: 16Mi}}}
    containers:
    - name: c
      image: c
      env: [{name: PASSWORD, value: swordfish}]
      resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {cpu: 200m, memory: 300Mi}}
"""
REQUIRED = "deployments,statefulsets,replicasets,pods,services,endpoints,ingresses,configmaps"


@pytest.fixture
def ask(cluster, kubectl, namespace):
    kubectl("apply", "-n", namespace, "-f", "-", stdin=OBJECTS.replace("NODE", namespace))
    kubectl("wait", "-n", namespace, "pod/web-0", "--for=condition=Ready", "--timeout=60s")

    def run(*args, kubeconfig=cluster.daemon_kubeconfig):
        return coracle(*args, "-n", namespace, "--kubeconfig", kubeconfig)

    return run


def test_tenant_totals_agree_with_kubectl(ask, kubectl, namespace):
    node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": namespace}}
    kubectl("create", "-f", "-", stdin=json.dumps(node))
    allocated = kubectl("describe", "node", namespace).partition("Allocated resources")[2]
    row = ask("get", "tenants").stdout.splitlines()[1].split()
    kubectl("delete", "node", namespace)

    assert row[4:] == re.findall(r"(\w+) \(", allocated)[:4] == ["550m", "250m", "288Mi", "332Mi"]


def test_secrets_and_config_maps_are_asked_for_as_metadata(ask, cluster):
    with Relay(cluster, "http/1.1") as relay:
        result = ask("describe", "appservice", "front", kubeconfig=relay.kubeconfig)

    assert re.search(r"ConfigMap +files\n +Secret +key\n", result.stdout)
    assert "swordfish" not in result.stdout
    for plural in ("secrets", "configmaps"):
        requests = [each for each in relay.sent.decode().split("GET ") if f"/{plural}?" in each]
        assert requests
        assert all("as=PartialObjectMetadata" in each for each in requests)


def test_a_dump_gives_what_the_cluster_gives(ask, kubectl, namespace):
    dump = kubectl("get", f"{REQUIRED},secrets", "-n", namespace, "-o", "yaml")

    for args in (["get", "asvc", "-o", "json"], ["get", "tenants"], ["describe", "asvc/web"]):
        offline = coracle(*args, "-f", "-", stdin=dump)
        assert namespace in offline.stdout
        assert offline.stdout == ask(*args).stdout


def test_only_a_required_kind_that_is_forbidden_is_an_error(ask, cluster):
    def without(plural):
        resources = {*REQUIRED.split(","), "secrets", "events", "cronjobs", "appservices"} - {
            plural
        }
        rule = {"apiGroups": ["*"], "resources": sorted(resources), "verbs": ["list", "watch"]}
        return ask("get", "asvc", kubeconfig=cluster.write_kubeconfig(cluster.token_with([rule])))

    for plural in ("secrets", "events", "cronjobs"):
        result = without(plural)
        assert (result.returncode, "front" in result.stdout) == (0, True)
        assert result.stderr == f"warning: listing {plural} is forbidden, so they are left out\n"

    result = without("pods")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("error: cannot list pods")


def test_an_unreachable_server_is_one_error(cluster):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        kubeconfig = cluster.write_kubeconfig(server=f"https://127.0.0.1:{closed.getsockname()[1]}")
        result = coracle("get", "tenants", "--kubeconfig", kubeconfig)

    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)


@pytest.mark.parametrize(
    ("args", "status", "text"),
    [
        ("get asvc -n a", 0, "\na           w\\x1b   -       -      closed   0/0 "),
        ("get asvc -n c", 0, "No resources found in c namespace."),
        ("describe asvc w\x1b", 1, "w\\x1b -n b"),
        ("describe asvc db", 1, "'db' not found"),
        ("get tenents", 2, "did you mean 'tenants'"),
    ],
)
def test_files_stand_in_for_a_cluster(args, status, text):
    metadata = {"name": "s", "labels": {"creator": "Rainbond", "service_id": "w\x1b"}}
    files = "".join(
        json.dumps({"apiVersion": "v1", "kind": "Secret", "metadata": metadata | {"namespace": ns}})
        for ns in "ab"
    )
    result = coracle(*args.split(), "-f", "-", stdin=files)

    assert result.returncode == status
    assert text in result.stdout + result.stderr
