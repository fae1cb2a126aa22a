"""The agent as a pod, from what `coracle join` prints. The one control plane is also its hub."""

from harness import kinds
from harness.hybrid import MANIFEST_WORK
from harness.join import AGENT_LEASE, AGENT_NAMESPACE, join, unjoin
from harness.network import HOST_ADDRESS
from harness.node import BUSYBOX_IMAGE, NODE_TIMEOUT_S
from harness.wait import eventually, eventually_equal
from harness.yurtappset import is_rolled_out


def install_agent(cluster, *flags):
    """Returns its pod, once that is ready."""
    server = f"--hub-server=https://{HOST_ADDRESS}:{cluster.port}"
    cluster.kubectl("apply", "-f", "-", stdin=join(cluster, "east", server, *flags))
    deployment = kinds.DEPLOYMENT.new(AGENT_NAMESPACE, "coracle-agent")
    eventually(lambda: is_rolled_out(cluster.api.refresh(deployment)), "the agent", NODE_TIMEOUT_S)
    (pod,) = cluster.api.list(kinds.POD, AGENT_NAMESPACE)
    return pod


def deliver(api, namespace, name):
    """Sends a Deployment, and waits until its pod is ready and the work says that it is applied."""
    labels = {"app": name}
    pod = {"containers": [{"name": "app", "image": BUSYBOX_IMAGE}]}
    spec = {
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": pod},
    }
    deployment = kinds.DEPLOYMENT.new(namespace, name, spec=spec)
    work = api.create(MANIFEST_WORK.new_wrapper("east", name, deployment))

    def applied():
        return kinds.condition(api.refresh(work), "Applied")["status"]

    eventually_equal(applied, "True", NODE_TIMEOUT_S)
    eventually_equal(lambda: api.refresh(deployment)["status"]["readyReplicas"], 1, NODE_TIMEOUT_S)


def test_the_agent_delivers_with_only_the_printed_rights(cluster, api, kubectl, namespace):
    def log():
        return kubectl("logs", "-n", AGENT_NAMESPACE, "deployment/coracle-agent")

    first = install_agent(cluster)
    deliver(api, namespace, "one")
    assert api.find(kinds.LEASE, "east", AGENT_LEASE)["spec"]["renewTime"]
    assert "forbidden" not in log()

    second = install_agent(cluster, "--rotate", "--revoke-old", f"--namespace={namespace}")
    deliver(api, namespace, "two")
    assert second["metadata"]["uid"] != first["metadata"]["uid"]
    assert "forbidden" not in log()
    assert api.refresh(second)["status"]["containerStatuses"][0]["restartCount"] == 0

    unjoin(cluster, "east")
    kubectl("delete", "namespace", AGENT_NAMESPACE)
    pods = api.list(kinds.POD, namespace)
    assert [each["metadata"].get("deletionTimestamp") for each in pods] == [None, None]
