"""docs/guides/migrating.md, on objects shaped as the old operators leave them."""

import socket

import pytest
import yaml

from harness import kinds
from harness.api import ApiError
from harness.guide import Reader
from harness.hybrid import annotations_of, new_deployable, wait_until_deployed
from harness.install import wait_until_available
from harness.openyurt import Left
from harness.paths import CRDS
from harness.volumes import new_claim, new_workload, pod_spec, summary_of
from harness.wait import eventually, eventually_equal
from harness.yurtappset import new_set

PAGE = "docs/guides/migrating.md"

OLD_OPERATORS = {
    "yurt-app-manager": "kube-system",
    "ham-application-assembler": "default",
    "ham-deployable-operator": "default",
    "volume-decorator": "kube-system",
}


@pytest.fixture
def dead_webhook():
    """A `clientConfig` whose port is ours, and refuses connections."""
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield {"url": f"https://127.0.0.1:{unheard.getsockname()[1]}/"}


@pytest.fixture
def old(private_cluster, dead_webhook):
    """A cluster with the old operators' CRDs, and Deployments of their names."""
    webhook = {"clientConfig": dead_webhook, "conversionReviewVersions": ["v1"]}
    conversion = {"strategy": "Webhook", "webhook": webhook}
    create_lax_crd(private_cluster, "hybrid/deployables.yaml")
    create_lax_crd(private_cluster, "persistentvolumeclaimruntimes.yaml")
    create_lax_crd(private_cluster, "yurtappsets.yaml", conversion=conversion)
    for name, namespace in OLD_OPERATORS.items():
        private_cluster.kubectl("create", "deployment", name, "-n", namespace, "--image=old")
    private_cluster.start_workload_controllers()
    return private_cluster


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


def test_the_guide(old, dead_webhook, private_cluster, start_daemon, tmp_path):
    def start(controller):
        """No container runs here, so this stands for the pods of an install."""
        return start_daemon(private_cluster.daemon_kubeconfig, f"--controllers={controller}")

    with Reader(PAGE, tmp_path, {"old": old}) as reader:
        from_openyurt_and_back(reader, old, start, dead_webhook)
        from_rainbond_and_back(reader, start)
        from_hybridapp_and_back(reader, old.api, start)
        from_volume_decorator(reader, old.api, start)


def from_openyurt_and_back(reader, old, start, dead_webhook):
    api = old.api
    stored = "/apis/apps.openyurt.io/v1beta1/namespaces/default/yurtappsets"
    manifest = new_set("default", "web", {"north": 1})
    as_stored = manifest | {"apiVersion": "apps.openyurt.io/v1beta1"}
    workload = Left(api, as_stored, kinds.DEPLOYMENT, ["north"]).workloads()["north"]
    wait_until_available(api, "default", workload["metadata"]["name"], replicas=1)
    api.patch(as_stored, {"status": {"overriderRef": "sites"}}, "status")
    (reader.folder / "web.yaml").write_text(yaml.safe_dump(as_stored))
    reader.read(until="2. Remove its webhook entries")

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
    reader.read(until="3. Replace any overriders")
    eventually_equal(edit_fails, False)
    (left,) = api.request("GET", mutating)["webhooks"]
    assert left["name"] == "m.v1beta1.nodepool.kb.io"

    assert "sites" in reader.run("kubectl get yurtappset web -o jsonpath={.status.overriderRef}")
    reader.read(until="6. Replace the CRD, if you want to")
    assert reader.run("kubectl get yurtappset web -o jsonpath={.status.overriderRef}") == ""
    crd = api.find(kinds.CRD, "", "yurtappsets.apps.openyurt.io")
    assert crd["spec"]["conversion"]["strategy"] == "Webhook"

    applied = old.kubectl.run("apply", "-f", CRDS / "yurtappsets.yaml")
    assert "spec.conversion" in applied.stderr and applied.returncode != 0
    reader.read(until="Go back to OpenYurt")
    eventually(lambda: old.kubectl("get", "--raw", kinds.path_of(manifest)))
    assert api.refresh(manifest)["spec"] == manifest["spec"]
    daemon = start("yurtappset")
    eventually(lambda: annotations_of(api.refresh(workload))["coracle.dev/template-hash"])
    daemon.stop()

    reader.read(until="Rainbond")
    assert [key for key in annotations_of(api.refresh(workload)) if "coracle" in key] == []
    assert api.refresh(workload)["spec"] == workload["spec"]


def from_rainbond_and_back(reader, start):
    daemon = start("appservice")
    reader.read(until="hybridapp.io")
    daemon.stop()


def from_hybridapp_and_back(reader, api, start):
    template = new_workload(kinds.DEPLOYMENT, "default", "wiki", pod_spec("pages"))
    placement = {"deployers": [{"name": "kubernetes"}]}
    deployable = api.create(new_deployable("default", "wiki", template, placement=placement))
    host = "core.hybridapp.io/hosting-hybriddeployable"
    marks = {
        "labels": {"core.hybridapp.io/controlled-by": "hybriddeployable", host: "wiki"},
        "annotations": {host: "default/wiki"},
    }
    child = api.patch(api.create(template), {"metadata": marks})

    reader.read(until="coracle plan")
    eventually(lambda: reader.run("kubectl get applicationassemblers,deployers,hdpl"))
    reader.read(until="Go back to hybridapp.io")
    daemon = start("deployable")
    eventually(lambda: annotations_of(api.refresh(child))["coracle.dev/template-hash"])
    wait_until_deployed(api, [deployable], "default/kubernetes")
    daemon.stop()
    assert api.refresh(deployable)["metadata"]["finalizers"]

    reader.read(until="volume-decorator")
    assert "finalizers" not in api.refresh(deployable)["metadata"]
    assert api.refresh(child)["metadata"]["uid"] == child["metadata"]["uid"]
    assert api.refresh(child)["spec"] == child["spec"]


def from_volume_decorator(reader, api, start):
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

    reader.read()
    start("volumes")

    def stored_users():
        workloads = summary_of(api, "default", "data")["workloads"]
        return [(each["name"], each["timestamp"]) for each in workloads]

    eventually_equal(stored_users, [("db", since)])
