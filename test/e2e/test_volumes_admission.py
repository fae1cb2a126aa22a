"""What users of kubectl see when the real API server calls the webhook."""

import base64
import json
import signal

import pytest
import yaml

from harness import kinds, rbac
from harness.daemon import Daemon, output_of
from harness.paths import ROOT
from harness.volumes import (
    install_tapps,
    new_claim,
    new_cron_job,
    new_workload,
    pod_spec,
    users_of,
)
from harness.wait import eventually, eventually_equal
from harness.webhook import WEBHOOK_FLAGS, Webhook, aim_configuration, certificate_flags

pytestmark = pytest.mark.xdist_group("admission")

RECREATE = {"strategy": {"type": "Recreate"}}
CLASSES = {"rbd": "csi-rbd", "block": "block.example.com", "gp2": "kubernetes.io/aws-ebs"}


def shipped_configuration(cluster, address):
    objects = yaml.safe_load_all((ROOT / "manifests/webhook/webhook.yaml").read_text())
    configuration = aim_configuration(objects, address)
    bundle = base64.b64encode(cluster.authority.certificate.read_bytes()).decode()
    configuration["webhooks"][0]["clientConfig"]["caBundle"] = bundle
    return configuration


@pytest.fixture(scope="module")
def cluster():
    with rbac.confined_cluster() as own:
        install_tapps(own)
        own.install_crds()
        own.start_workload_controllers()
        for name, driver in CLASSES.items():
            own.api.create(kinds.STORAGE_CLASS.new("", name, provisioner=driver))
        own.api.create(kinds.CSI_DRIVER.new("", "block.example.com", spec={}))

        first = own.create_namespace()
        flags = ["--controllers=volumes", *WEBHOOK_FLAGS, *certificate_flags(own.serving)]
        with Daemon(own.daemon_kubeconfig, own.folder / "coracle.log", *flags) as daemon:
            webhook = Webhook(daemon, own.authority.certificate).wait_until_judging(first)
            own.kubectl(
                "create", "-f", "-", stdin=json.dumps(shipped_configuration(own, webhook.address))
            )
            own.api.create(new_claim(first, "probe", "ReadWriteOncePod"))
            probe = new_workload(kinds.DEPLOYMENT, first, "probe", pod_spec("probe"), replicas=2)
            eventually(lambda: "TooManyPods" in try_out(own.kubectl, probe).stderr)
            yield own
            daemon.stop(signal.SIGINT)


def try_out(kubectl, obj, *flags):
    return kubectl.run("apply", "-f", "-", *(flags or ["--dry-run=server"]), stdin=json.dumps(obj))


@pytest.fixture
def claim(api, namespace):
    """Creates a claim, and waits until the webhook's cache has it."""

    def create(name, mode="ReadWriteOnce", storage_class="block"):
        api.create(new_claim(namespace, name, mode, storageClassName=storage_class))
        eventually_equal(lambda: users_of(api, namespace, name), [])

    return create


@pytest.fixture
def apply(api, kubectl, namespace):
    """Applies a workload, which must pass. Returns the warnings that kubectl showed."""

    def run(kind, name, pod, **spec):
        result = try_out(
            kubectl, new_workload(kind, namespace, name, pod, **spec), "--dry-run=none"
        )
        assert result.returncode == 0, result.stderr
        used = pod["volumes"][0]["persistentVolumeClaim"]["claimName"]
        if api.find(kinds.CLAIM, namespace, used):
            eventually(lambda: f"{kind.name}/{name}" in users_of(api, namespace, used))
        return result.stderr.splitlines()

    return run


@pytest.mark.parametrize("dry_run", ["none", "server"])
def test_a_denial_names_the_claim_and_its_holder(api, kubectl, namespace, claim, apply, dry_run):
    claim("data", "ReadWriteOncePod")
    assert apply(kinds.DEPLOYMENT, "web", pod_spec("data"), **RECREATE) == []

    shell = kinds.POD.new(namespace, "shell", spec=pod_spec("data"))
    result = try_out(kubectl, shell, f"--dry-run={dry_run}")

    assert result.returncode == 1
    assert result.stderr.rstrip().endswith(
        'denied the request: ClaimTaken: claim "data" allows one pod and is used by Deployment/web'
    )
    assert api.find(kinds.POD, namespace, "shell") is None


def test_a_dry_run_warns_and_holds_nothing(api, kubectl, namespace, claim, apply):
    claim("data", "ReadWriteOncePod")

    result = try_out(kubectl, new_workload(kinds.DEPLOYMENT, namespace, "web", pod_spec("data")))

    assert (result.returncode, result.stderr) == (
        0,
        'Warning: RolloutMayStall: claim "data" may stall a rolling update of Deployment/web; '
        "use strategy Recreate\n",
    )
    assert apply(kinds.STATEFUL_SET, "db", pod_spec("data")) == []


@pytest.mark.parametrize(
    "kind", [kinds.DEPLOYMENT, kinds.STATEFUL_SET, kinds.TAPP], ids=lambda kind: kind.name
)
def test_scaling_up_is_judged_and_scaling_down_is_not(kubectl, namespace, claim, apply, kind):
    def scale(name, replicas, *flags):
        target = f"{kind.plural}.{kind.api_version.split('/')[0]}/{name}"
        return kubectl.run("scale", "-n", namespace, target, f"--replicas={replicas}", *flags)

    claim("strict", storage_class="rbd")
    claim("lenient")
    for name in ("strict", "lenient"):
        apply(kind, name, pod_spec(name), replicas=1)

    for denied in (scale("strict", 2), scale("strict", 2, "--dry-run=server")):
        assert denied.returncode == 1
        assert f"but {kind.name}/strict runs 2 pods on any node" in denied.stderr
    warned = scale("lenient", 3)
    assert warned.returncode == 0
    assert warned.stderr.startswith('Warning: MayNotShareNode: claim "lenient"')
    for name, replicas in (("lenient", 2), ("strict", 0)):
        result = scale(name, replicas)
        assert (result.returncode, result.stderr) == (0, "")


def test_get_shows_the_warnings_that_kubectl_did(cluster, kubectl, namespace, claim, apply):
    claim("data", storage_class="gp2")
    (of_web,) = apply(kinds.DEPLOYMENT, "web", pod_spec("data"))
    nightly = new_cron_job(namespace, "nightly", pod_spec("data"))
    (of_nightly,) = try_out(kubectl, nightly, "--dry-run=none").stderr.splitlines()

    flags = [f"--kubeconfig={cluster.kubeconfig}", "-n", namespace, "-ojson"]
    (record,) = json.loads(output_of("get", "volumes", *flags))["items"]

    assert of_web.startswith("Warning: RolloutMayStall: ")
    assert of_nightly.startswith("Warning: SharedWithOther: ")
    shown = {each["name"]: f"Warning: {each['message']}" for each in record["warnings"]}
    assert shown == {"web": of_web, "nightly": of_nightly}


def test_everyday_patterns_pass_in_silence(api, kubectl, namespace, claim, apply):
    claim("shared", "ReadWriteMany")
    claim("nfs", storage_class="nfs")
    claim("single", storage_class="rbd")
    own = {"metadata": {"name": "files"}, "spec": new_claim("", "", storageClassName="rbd")["spec"]}
    beside_web = {
        "podAffinity": {
            "requiredDuringSchedulingIgnoredDuringExecution": [
                {
                    "labelSelector": {"matchLabels": {"app": "web"}},
                    "topologyKey": "kubernetes.io/hostname",
                }
            ]
        }
    }

    warnings = [
        *apply(kinds.DEPLOYMENT, "early", pod_spec("made-later"), replicas=3),
        *apply(kinds.DEPLOYMENT, "many", pod_spec("shared"), replicas=3),
        *apply(kinds.JOB, "import", pod_spec("shared"), parallelism=2),
        *apply(kinds.DEPLOYMENT, "files", pod_spec("nfs"), replicas=2),
        *apply(kinds.STATEFUL_SET, "db", pod_spec("none"), replicas=3, volumeClaimTemplates=[own]),
        *apply(kinds.DEPLOYMENT, "web", pod_spec("single"), **RECREATE),
        *apply(kinds.JOB, "backup", pod_spec("single", affinity=beside_web)),
    ]

    assert warnings == []
    for change in (["rollout", "restart"], ["delete"]):
        result = kubectl.run(*change, "-n", namespace, "deployment/web")
        assert (result.returncode, result.stderr) == (0, "")
    eventually(lambda: api.find(kinds.POD, namespace, "db-2"), "the StatefulSet's own pods")
