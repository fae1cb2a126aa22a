"""docs/guides/volumes.md"""

import signal

import yaml

from harness import kinds, rbac
from harness.guide import Reader
from harness.paths import INSTALL
from harness.process import free_port
from harness.wait import eventually
from harness.webhook import aim_configuration

PAGE = "docs/guides/volumes.md"
NAMESPACE = "coracle-system"
DRY_RUN = ("scale", "deployment", "orders", "--replicas=2", "--dry-run=server")


def aim_component(folder, address):
    """No Service leads anywhere here, so the reader's copy of the component calls `address`."""
    path = folder / "manifests/webhook/webhook.yaml"
    objects = list(yaml.safe_load_all(path.read_text()))
    aim_configuration(objects, address)
    path.write_text(yaml.safe_dump_all(objects))


def pod_arguments(cluster):
    deployment = cluster.api.find(kinds.DEPLOYMENT, NAMESPACE, "coracle")
    return deployment["spec"]["template"]["spec"]["containers"][0]["args"]


def pod_kubeconfig(cluster):
    """It has the roles that the reader has applied, and no others."""
    needed = rbac.printed("--controllers=volumes", "--workload-admission")
    rbac.wait_for_effect(cluster, f"system:serviceaccount:{NAMESPACE}:coracle", needed)
    kubeconfig = cluster.write_kubeconfig(cluster.api.create_token(NAMESPACE, "coracle"))
    namespace = f"--namespace={NAMESPACE}"
    cluster.kubectl("config", "set-context", "local", namespace, f"--kubeconfig={kubeconfig}")
    return kubeconfig


def test_the_guide(private_cluster, start_daemon, tmp_path):
    cluster, address = private_cluster, f"127.0.0.1:{free_port()}"
    cluster.install_crds(INSTALL)
    cluster.start_workload_controllers("--pvclaimbinder-sync-period=1s")
    before = start_daemon(cluster.daemon_kubeconfig, "--controllers=volumes")

    with Reader(PAGE, tmp_path, {"home": cluster}) as reader:
        aim_component(reader.folder, address)
        reader.read(until="--replicas=1")
        events = ("events", "--for=deployment/orders", "--types=Warning")
        eventually(lambda: "VolumeConflict" in cluster.kubectl(*events), "the Event")

        reader.read(until="Turn the webhook on")
        assert "Warnings:" not in reader.run("coracle describe volume orders")

        reader.read(until="--replicas=2")
        assert "--workload-admission" in pod_arguments(cluster)
        before.stop()
        flags = [f"--webhook-url={address}", f"--webhook-bind-address={address}"]
        webhook = start_daemon(
            pod_kubeconfig(cluster), "--controllers=volumes", "--workload-admission", *flags
        )
        eventually(lambda: "TooManyPods" in cluster.kubectl.run(*DRY_RUN).stderr, "the webhook")

        reader.read(until="Let a workload through")
        reader.read(until="--replicas=2")
        eventually(lambda: cluster.kubectl.run(*DRY_RUN).returncode == 0, "the label to count")

        reader.read(until="apply -k manifests/install")
        webhook.stop(signal.SIGINT)
        reader.read()

    assert "--workload-admission" not in pod_arguments(cluster)
