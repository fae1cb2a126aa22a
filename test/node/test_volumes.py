"""The parts of the volumes controller that are off by default: the webhook, and volume usage."""

import pytest
import yaml

from harness import kinds
from harness.api import ApiError
from harness.guest import NODE_NAME
from harness.install import kustomized
from harness.node import BUSYBOX_IMAGE, NODE_TIMEOUT_S, create_local_volume
from harness.volumes import new_claim, new_workload, pod_spec, summary_of
from harness.wait import eventually_equal, eventually_passes

OVERLAY = """
resources: [../install]
components: [../webhook, ../volume-usage]
"""

MIB = 1 << 20


@pytest.fixture(scope="module", autouse=True)
def _components(cluster, tmp_path_factory):
    """Turns both on in the running Coracle, as a user would. They stay on."""
    objects = kustomized(tmp_path_factory.mktemp("overlay"), OVERLAY)
    cluster.kubectl("apply", "-f", "-", stdin=yaml.safe_dump_all(objects))
    cluster.wait_for_coracle()


def refusal_of(api, deployment):
    """The API server's answer to a dry run of creating it, or "" if it is admitted."""
    path = kinds.DEPLOYMENT.path(deployment["metadata"]["namespace"])
    try:
        api.request("POST", f"{path}?dryRun=All", deployment)
    except ApiError as error:
        return str(error)
    return ""


def test_the_api_server_calls_the_webhook_through_its_service(api, namespace):
    api.create(new_claim(namespace, "data", "ReadWriteOncePod"))
    # Fail closed, so that a workload is admitted only if the webhook was reached and allowed it.
    api.patch(
        kinds.WEBHOOK_CONFIGURATION.new("", "volume-decorator"),
        [{"op": "replace", "path": "/webhooks/0/failurePolicy", "value": "Fail"}],
    )

    def refusal(replicas):
        web = new_workload(kinds.DEPLOYMENT, namespace, "web", pod_spec("data"), replicas=replicas)
        return refusal_of(api, web)

    def check():
        assert "denied the request: TooManyPods" in refusal(replicas=2)
        assert refusal(replicas=1) == ""

    eventually_passes(check, NODE_TIMEOUT_S)


def test_usage_comes_from_the_kubelets_summary(api, namespace):
    create_local_volume(api, namespace, claim="data")
    api.create(new_claim(namespace, "data", volumeName=namespace))
    script = f"head -c {8 * MIB} /dev/zero >/data/file && exec sleep 1000000"
    writer = {
        "name": "app",
        "image": BUSYBOX_IMAGE,
        "command": ["sh", "-c", script],
        "volumeMounts": [{"name": "files", "mountPath": "/data"}],
    }

    api.create(kinds.POD.new(namespace, "writer", spec=pod_spec("data", containers=[writer])))

    def used_mib():
        return round(summary_of(api, namespace, "data")["usageBytes"] / MIB)

    eventually_equal(used_mib, 8, NODE_TIMEOUT_S)
    assert summary_of(api, namespace, "data")["mountedNodes"] == [NODE_NAME]
