"""The commands in docs/guides/migrating.md, on objects shaped as the old operators leave them."""

import os
import re
import socket
import subprocess
import textwrap
from pathlib import Path

import pytest
import yaml

from harness import kinds, rbac
from harness.api import ApiError
from harness.hybrid import annotations_of, new_deployable, report_healthy, wait_until_deployed
from harness.paths import CRDS, ROOT, asset
from harness.volumes import new_claim, new_workload, pod_spec, summary_of
from harness.wait import eventually, eventually_equal
from harness.yurtappset import LiveSet, new_set

# They share a control plane, and each has kinds of its own there.
pytestmark = pytest.mark.xdist_group("migrating")


@pytest.fixture(scope="module")
def old(dead_webhook):
    """A cluster with the old operators' CRDs. The server is slow with new ones, so all come now."""
    webhook = {"clientConfig": dead_webhook, "conversionReviewVersions": ["v1"]}
    conversion = {"strategy": "Webhook", "webhook": webhook}
    with rbac.confined_cluster() as cluster:
        create_lax_crd(cluster, "hybrid/deployables.yaml")
        create_lax_crd(cluster, "persistentvolumeclaimruntimes.yaml")
        create_lax_crd(cluster, "yurtappsets.yaml", conversion=conversion)
        yield cluster


@pytest.fixture(scope="module")
def dead_webhook():
    """A `clientConfig` whose port is ours, and refuses connections."""
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield {"url": f"https://127.0.0.1:{unheard.getsockname()[1]}/"}


def follow(cluster, words):
    """Runs the one block of commands in the manual that has these words."""
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/guides/migrating.md").read_text())
    (block,) = (each for each in blocks if words in each)
    env = {
        "PATH": f"{Path(asset('kubectl')).parent}:{os.defpath}",
        "HOME": cluster.folder,
        "KUBECONFIG": cluster.kubeconfig,
    }
    subprocess.run(["sh", "-ec", textwrap.dedent(block)], cwd=ROOT, env=env, check=True, timeout=60)


def create_lax_crd(cluster, ours, **spec):
    """Creates a CRD of the same names and versions, with no schema, as Helm would: not applied."""
    crd = yaml.safe_load((CRDS / ours).read_text())
    for version in crd["spec"]["versions"]:
        anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
        version["schema"] = {"openAPIV3Schema": anything}
    crd["spec"] |= spec
    cluster.api.create(crd)
    group, plural = crd["spec"]["group"], crd["spec"]["names"]["plural"]
    path = f"/apis/{group}/{crd['spec']['versions'][-1]['name']}/{plural}"
    eventually(lambda: cluster.kubectl("get", "--raw", path))


def create_webhooks(cluster, kind, client_config, resources):
    hooks = [
        {
            "name": name,
            "clientConfig": client_config,
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "rules": [
                {
                    "operations": ["UPDATE"],
                    "apiGroups": ["*"],
                    "apiVersions": ["*"],
                    "resources": [resource],
                }
            ],
        }
        for name, resource in resources.items()
    ]
    name = f"{kind}WebhookConfiguration"
    of_kind = kinds.Kind(kinds.WEBHOOK_CONFIGURATION.api_version, name, f"{name.lower()}s")
    new = of_kind.new("", f"yurt-manager-{kind.lower()}-webhook-configuration", webhooks=hooks)
    cluster.api.request("POST", of_kind.path(), new)
    return of_kind.path(name=new["metadata"]["name"])


def test_from_openyurt_and_back(old, dead_webhook, start_daemon):
    api = old.api
    stored = "/apis/apps.openyurt.io/v1beta1/namespaces/default/yurtappsets"
    manifest = new_set("default", "web", {"north": 1})
    api.request("POST", stored, manifest | {"apiVersion": "apps.openyurt.io/v1beta1"})
    entries = {
        "myurtappset.kb.io": "yurtappsets",
        "mutate.apps.v1.deployment": "deployments",
        "m.v1beta1.nodepool.kb.io": "nodepools",
    }
    mutating = create_webhooks(old, "Mutating", dead_webhook, entries)
    create_webhooks(old, "Validating", dead_webhook, {"vyurtappset.kb.io": "yurtappsets"})

    def edit_fails():
        try:
            api.request("PUT", f"{stored}/web", api.request("GET", f"{stored}/web"))
        except ApiError as error:
            return "failed calling webhook" in str(error)
        return False

    eventually(edit_fails)
    follow(old, "myurtappset.kb.io")
    eventually_equal(edit_fails, False)
    (left,) = api.request("GET", mutating)["webhooks"]
    assert left["name"] == "m.v1beta1.nodepool.kb.io"

    applied = old.kubectl.run("apply", "-f", CRDS / "yurtappsets.yaml")
    assert "spec.conversion" in applied.stderr and applied.returncode != 0
    follow(old, "replace -f manifests/crds/yurtappsets.yaml")
    eventually(lambda: old.kubectl("get", "--raw", kinds.path_of(manifest)))
    app_set = LiveSet(api, api.refresh(manifest))
    assert app_set.get()["spec"] == manifest["spec"]

    api.patch(manifest, {"status": {"overriderRef": "sites"}}, "status")
    daemon = start_daemon(old.daemon_kubeconfig, "--controllers=yurtappset")
    eventually_equal(lambda: app_set.condition("PoolProvisioned")["reason"], "OverriderUnsupported")
    follow(old, "overriderRef")
    workload = eventually(lambda: app_set.workloads()["north"])
    daemon.stop()

    follow(old, "coracle.dev/spec-hash-")
    assert list(annotations_of(api.refresh(workload))) == ["apps.openyurt.io/patch"]
    assert api.refresh(workload)["spec"] == workload["spec"]


def test_from_hybridapp_and_back(old, start_daemon):
    api = old.api
    template = new_workload(kinds.DEPLOYMENT, "default", "wiki", pod_spec("pages"))
    placement = {"deployers": [{"name": "kubernetes"}]}
    deployable = api.create(new_deployable("default", "wiki", template, placement=placement))
    host = "core.hybridapp.io/hosting-hybriddeployable"
    marks = {
        "labels": {"core.hybridapp.io/controlled-by": "hybriddeployable", host: "wiki"},
        "annotations": {host: "default/wiki"},
    }
    child = api.patch(api.create(template), {"metadata": marks})

    follow(old, "manifests/crds/hybrid")
    daemon = start_daemon(old.daemon_kubeconfig, "--controllers=deployable")
    eventually(lambda: annotations_of(api.refresh(child))["coracle.dev/template-hash"])
    report_healthy(api, child)
    wait_until_deployed(api, [deployable], "default/kubernetes")
    daemon.stop()
    assert api.refresh(deployable)["metadata"]["finalizers"]

    follow(old, "coracle.dev/hybrid-children")
    assert "finalizers" not in api.refresh(deployable)["metadata"]
    assert api.refresh(child)["metadata"]["uid"] == child["metadata"]["uid"]
    assert api.refresh(child)["spec"] == child["spec"]


def test_from_volume_decorator(old, start_daemon):
    api = old.api
    claim = api.create(new_claim("default", "data"))
    api.create(new_workload(kinds.DEPLOYMENT, "default", "db", pod_spec("data")))
    since = "2020-01-02T03:04:05Z"
    users = [{"kind": "Deployment", "name": name, "timestamp": since} for name in ("db", "gone")]
    runtime = kinds.CLAIM_RUNTIME.new(
        "default", "data", Spec={"workloads": users, "mountedNodes": None}
    )
    owner = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "name": "data"}
    runtime["metadata"]["ownerReferences"] = [owner | {"uid": claim["metadata"]["uid"]}]
    api.create(runtime)

    follow(old, "replace -f manifests/crds/persistentvolumeclaimruntimes.yaml")
    start_daemon(old.daemon_kubeconfig, "--controllers=volumes")

    def stored_users():
        workloads = summary_of(api, "default", "data")["workloads"]
        return [(each["name"], each["timestamp"]) for each in workloads]

    eventually_equal(stored_users, [("db", since)])
