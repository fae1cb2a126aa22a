"""The oldest supported Kubernetes takes every shipped manifest, and drops no field of one."""

import json
import os
import re

import pytest
import yaml

from harness import kinds
from harness.cluster import Cluster
from harness.helm import HELM, helm
from harness.install import assert_restricted, kustomized, wait_until_available
from harness.paths import AGENT_CHART, CHART, CRDS, EXAMPLES, INSTALL, ROOT
from harness.process import free_port
from harness.webhook import aim_configuration

NAMESPACE = "coracle-system"
STAND_INS = ROOT / "manifests/stand-ins"

needs_helm = pytest.mark.skipif(not HELM, reason="there is no helm, so the chart is not checked")


@pytest.fixture
def cluster():
    with Cluster() as bare:
        yield bare


def documents(text):
    return [each for each in yaml.safe_load_all(text) if each]


def lost(sent, stored, path=""):
    """The paths of the values in `sent` that `stored` lacks. The server may add defaults."""
    if isinstance(sent, dict) and isinstance(stored, dict):
        for key, value in sent.items():
            yield from lost(value, stored.get(key), f"{path}.{key}")
    elif isinstance(sent, list) and isinstance(stored, list) and len(sent) == len(stored):
        for index, pair in enumerate(zip(sent, stored, strict=True)):
            yield from lost(*pair, f"{path}[{index}]")
    elif sent != stored and (sent or stored is not None):  # Go leaves out empty values
        yield path


def assert_stored(cluster, objects):
    """A server drops a field whose feature gate is off without a word, so read each one back."""
    assert objects
    reply = cluster.kubectl("get", "-f", "-", "-ojson", stdin=yaml.safe_dump_all(objects))
    for sent, stored in zip(objects, json.loads(reply)["items"], strict=True):
        kept = {key: value for key, value in sent.items() if key != "stringData"}  # write-only
        assert list(lost(kept, stored)) == [], f"{sent['kind']} {sent['metadata']['name']}"


def apply(cluster, objects):
    result = cluster.kubectl.run("apply", "-f", "-", stdin=yaml.safe_dump_all(objects))
    assert (result.returncode, result.stderr) == (0, "")
    assert_stored(cluster, objects)


def on_loopback(objects):
    """Points their webhook at a loopback port, so that the API server dials no cluster IP."""
    aim_configuration(objects, f"127.0.0.1:{free_port()}")
    return objects


def assert_pods_are_admitted(cluster):
    cluster.start_workload_controllers()
    deployment = wait_until_available(cluster.api, NAMESPACE, "coracle", replicas=2)
    assert_restricted(cluster.api, deployment)


def test_the_server_has_the_version_that_was_asked_for(cluster):
    version = cluster.api.request("GET", "/version")["gitVersion"]

    assert re.match(r"v([\d.]+)", version)[1] == os.environ["OLDEST_KUBERNETES"]


def test_the_install(cluster):
    applied = cluster.kubectl.run("apply", "-k", INSTALL)

    assert (applied.returncode, applied.stderr) == (0, "")
    assert_stored(cluster, documents(cluster.kubectl("kustomize", INSTALL)))
    assert_pods_are_admitted(cluster)


def test_the_overlays(cluster, tmp_path):
    overlay = "{resources: [../install], components: [../webhook, ../volume-usage]}"

    apply(cluster, on_loopback(kustomized(tmp_path, overlay)))

    assert_pods_are_admitted(cluster)


@pytest.mark.parametrize(
    "folder",
    [CRDS / "hybrid", CRDS / "optional", *sorted(STAND_INS.iterdir())],
    ids=lambda folder: folder.name,
)
def test_the_other_crds(cluster, folder):
    files = [each for each in folder.glob("*.yaml") if each.name != "kustomization.yaml"]

    apply(cluster, [crd for each in files for crd in documents(each.read_text())])


def test_the_examples(cluster):
    for source in (CRDS, CRDS / "hybrid", CRDS / "optional", *sorted(STAND_INS.iterdir())):
        cluster.install_crds(source)
    files = sorted(EXAMPLES.rglob("*.yaml"))

    apply(cluster, [example for each in files for example in documents(each.read_text())])


@needs_helm
def test_the_chart(cluster):
    def in_namespace(*args):
        return helm(*args, "-n", NAMESPACE, kubeconfig=cluster.kubeconfig)

    cluster.api.create(kinds.NAMESPACE.new("", NAMESPACE))
    cluster.kubectl("label", "ns", NAMESPACE, "pod-security.kubernetes.io/enforce=restricted")

    in_namespace("install", "coracle", CHART, "--set=volumeUsage=true")

    assert_stored(cluster, documents(helm("show", "crds", CHART)))
    assert_stored(cluster, documents(in_namespace("get", "manifest", "coracle")))
    assert_pods_are_admitted(cluster)


@needs_helm
def test_the_charts_webhook(cluster):
    # Limited to some namespaces, it has Roles and a selector that the overlay lacks.
    values = "--set=webhook.enabled=true,namespaces={default}"
    objects = documents(helm("template", "coracle", CHART, "-n", NAMESPACE, values))

    apply(cluster, [kinds.NAMESPACE.new("", NAMESPACE), *on_loopback(objects)])


@needs_helm
def test_the_agents_chart(cluster):
    values = "--set=clusterName=east,hub.kubeconfig=any,namespaces={default}"
    text = helm("template", "coracle-agent", AGENT_CHART, "-n", NAMESPACE, values, "--include-crds")

    apply(cluster, [kinds.NAMESPACE.new("", NAMESPACE), *documents(text)])
