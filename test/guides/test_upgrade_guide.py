"""docs/guides/upgrade.md, once for each way to run Coracle, starting from release 0.1's program.

No pod really runs here, so the test starts what Coracle's Deployment asks for as a process.
test/node/test_upgrade.py follows the guide with the real images.
"""

from contextlib import ExitStack

import pytest

from harness import kinds, rbac, upgrade
from harness.daemon import Daemon, output_of
from harness.helm import HELM, helm
from harness.hybrid import MANIFEST_WORK, Agents
from harness.installed import Installed
from harness.node import CORACLE_NAMESPACE
from harness.paths import CORACLE

DEPLOYMENT = kinds.DEPLOYMENT.new(CORACLE_NAMESPACE, "coracle")


def install_old_release(cluster, way):
    old = upgrade.old_release()
    upgrade.install_old_hub_crds(cluster)
    if way == upgrade.KUSTOMIZE:
        cluster.install_crds(old / "manifests/install")
    elif way == upgrade.HELM:
        flags = ("-n", CORACLE_NAMESPACE, "--create-namespace", "--set", "log.level=warn")
        helm("install", "coracle", old / "manifests/chart", *flags, kubeconfig=cluster.kubeconfig)
    else:
        cluster.install_crds(old / "manifests/crds")
        cluster.kubectl("apply", "-f-", stdin=output_of("rbac", binary=upgrade.old_program()))
    cluster.start_workload_controllers()


def run_as_pod(cluster, binary, log_path):
    """With the arguments and the rights that the Deployment has now."""
    deployment = cluster.api.refresh(DEPLOYMENT)
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    container["args"].append(f"--leader-election-namespace={CORACLE_NAMESPACE}")
    token = cluster.api.create_token(CORACLE_NAMESPACE, "coracle")
    pod = Installed(binary, deployment, upgrade.USER, cluster.write_kubeconfig(token))
    return pod.start(log_path)


@pytest.mark.parametrize("way", upgrade.WAYS)
def test_the_guide(private_cluster, tmp_path, way):
    if way == upgrade.HELM and not HELM:
        pytest.skip("helm is not installed")
    cluster, api = private_cluster, private_cluster.api
    install_old_release(cluster, way)

    with ExitStack() as stack:
        stack.enter_context(Agents(api, MANIFEST_WORK))
        if way == upgrade.PROCESS:
            old = Daemon(cluster.kubeconfig, tmp_path / "old.log", binary=upgrade.old_program())
        else:
            old = run_as_pod(cluster, upgrade.old_program(), tmp_path / "old.log")
        stack.enter_context(old)
        upgrade.apply_old_examples(cluster)
        upgrade.wait_for_old_examples(cluster)
        before = upgrade.workloads_of(api)

        reader = stack.enter_context(upgrade.guide_reader(way, tmp_path, cluster))
        reader.read(until="coracle run" if way == upgrade.PROCESS else "Check the result")
        old.stop()
        rbac.wait_for_effect(cluster, upgrade.USER, rbac.printed())
        if way == upgrade.PROCESS:
            reader.read(until="Check the result")
        else:
            stack.enter_context(run_as_pod(cluster, CORACLE, tmp_path / "new.log"))
        upgrade.wait_for_empty_plan(cluster)
        reader.read()

        assert upgrade.workloads_of(api) == before
        if way == upgrade.HELM:
            (container,) = api.refresh(DEPLOYMENT)["spec"]["template"]["spec"]["containers"]
            assert "--log-level=warn" in container["args"]
            assert "managedcluster" in container["args"][1]
