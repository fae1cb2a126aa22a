"""--volume-usage on a real API server, with a relay that answers for the kubelets."""

import json

import pytest

from harness import kinds, rbac
from harness.daemon import Daemon, coracle
from harness.node_proxy import NodeProxy, summary
from harness.volumes import new_claim, pod_spec, summary_of
from harness.wait import eventually_equal

pytestmark = pytest.mark.xdist_group("volume-usage")

MIB = 1 << 20
FAILURE = "cannot poll; retrying"


@pytest.fixture(scope="module")
def cluster():
    """It has no controller manager and no kubelet, so pods stay as a test leaves them."""
    with rbac.confined_cluster() as own:
        own.install_crds()
        yield own


@pytest.fixture
def kubelets(cluster):
    with NodeProxy(cluster) as proxy:
        yield proxy


@pytest.fixture
def start(cluster, namespace, kubelets, start_daemon):
    """Starts a daemon, whose first round of polls follows at once."""
    kubeconfig = cluster.write_kubeconfig(server=f"https://{kubelets.address}")
    return lambda *flags: start_daemon(
        kubeconfig, "--controllers=volumes", f"--namespace={namespace}", *flags
    )


@pytest.fixture
def mount(api, namespace):
    """Makes a pod on a node, and its claim unless that is there."""

    def create(claim, node, phase="Running"):
        if not api.find(kinds.CLAIM, namespace, claim):
            api.create(new_claim(namespace, claim, "ReadWriteMany"))
        pod = kinds.POD.new(namespace, f"{claim}-{node}", spec=pod_spec(claim, nodeName=node))
        api.patch(api.create(pod), {"status": {"phase": phase}}, "status")

    return create


@pytest.fixture
def expect_usage(api, namespace):
    return lambda **want: eventually_equal(
        lambda: {claim: summary_of(api, namespace, claim)["usageBytes"] for claim in want}, want
    )


def test_each_claim_is_measured_on_its_first_running_node(
    api, namespace, kubelets, start, mount, expect_usage
):
    mount("shared", "a", "Pending")
    mount("shared", "b")
    mount("shared", "c")
    mount("logs", "c")
    mount("done", "d", "Succeeded")
    spec = pod_spec("", nodeName="b")
    template = {"spec": new_claim(namespace, "unnamed")["spec"]}
    spec["volumes"] = [{"name": "tmp", "ephemeral": {"volumeClaimTemplate": template}}]
    pod = api.create(kinds.POD.new(namespace, "job", spec=spec))
    api.patch(pod, {"status": {"phase": "Running"}}, "status")
    scratch = new_claim(namespace, "job-tmp")
    owner = {"apiVersion": "v1", "kind": "Pod", "name": "job", "uid": pod["metadata"]["uid"]}
    scratch["metadata"]["ownerReferences"] = [owner | {"controller": True}]
    api.create(scratch)
    strangers = [{f"stranger-{number}": MIB} for number in range(300)]
    kubelets.summaries = {
        "b": summary(namespace, {"shared": 7 << 32}, *strangers, {"shared": 5, "job-tmp": 3}),
        "c": summary(namespace, {"shared": 9 << 32, "logs": 4096, "done": 1}),
    }

    start("--volume-usage")

    expect_usage(shared=7 << 32, logs=4096, done=0, **{"job-tmp": 3})
    assert sorted(kubelets.asked) == ["b", "c"]


def test_only_a_change_of_a_mebibyte_is_written(namespace, kubelets, start, mount, expect_usage):
    first = dict.fromkeys(("creeps", "grows", "shrinks", "unreported", "nonsense"), 5 * MIB)
    for claim in first:
        mount(claim, "a")
    kubelets.summaries["a"] = summary(namespace, first)
    with start("--volume-usage"):
        expect_usage(**first)

    changed = {"grows": 6 * MIB, "shrinks": 4 * MIB}
    kubelets.summaries["a"] = summary(namespace, changed, {"creeps": 6 * MIB - 1, "nonsense": -1})
    with start("--volume-usage"):
        expect_usage(**changed)
        # Keys are reconciled in the order woken, so this one follows all that the reply woke.
        mount("later", "a")
        expect_usage(later=0)
    expect_usage(**first | changed)


@pytest.mark.slow
def test_a_node_that_fails_holds_up_nothing_else(
    api, namespace, kubelets, start, mount, expect_usage
):
    address = {"type": "InternalIP", "address": "127.0.0.1"}
    api.create(kinds.NODE.new("", "local", status={"addresses": [address]}))
    for node in ("asleep", "gone", "local", "well"):
        mount(node, node)
    kubelets.summaries = {"asleep": None, "well": summary(namespace, {"well": MIB})}

    daemon = start("--volume-usage")

    expect_usage(well=MIB, asleep=0)
    assert "not found" in daemon.wait_for_log(FAILURE, object="gone")["error"]
    # The server has authorized the request, and gone as far as it will without a real node.
    assert "address not allowed" in daemon.wait_for_log(FAILURE, object="local")["error"]
    assert "timed out" in daemon.wait_for_log(FAILURE, object="asleep")["error"]
    assert summary_of(api, namespace, "asleep")["mountedNodes"] == ["asleep"]
    assert len(daemon.logs(level="warn")) == 3


def test_no_node_is_asked_without_the_flag(kubelets, start, mount, expect_usage):
    mount("data", "a")
    with start():
        expect_usage(data=0)
    assert kubelets.asked == []


def test_without_its_role_only_usage_is_missing(cluster, namespace, tmp_path, mount, expect_usage):
    mount("data", "a")
    rules = rbac.printed("--controllers=volumes")[0]["rules"]
    kubeconfig = cluster.write_kubeconfig(cluster.token_with(rules))
    flags = ("--controllers=volumes", f"--namespace={namespace}", "--volume-usage")
    with Daemon(kubeconfig, tmp_path / "log", *flags) as daemon:
        assert 'cannot get resource "nodes/proxy"' in daemon.wait_for_log(FAILURE)["error"]
        expect_usage(data=0)


def test_the_permission_stands_apart_and_says_what_else_it_allows():
    usual = rbac.printed()
    added = [each for each in rbac.printed("--volume-usage") if each not in usual]

    assert [each["kind"] for each in added] == ["ClusterRole", "ClusterRoleBinding"]
    assert rbac.permissions(added) == {rbac.Permission("", "", "nodes/proxy", "", "get")}
    assert not rbac.permissions(added) & rbac.permissions(usual)
    for each in added:
        assert each["metadata"]["name"] == "coracle-volumes-usage"
        description = each["metadata"]["annotations"]["kubernetes.io/description"]
        assert "running commands in any container" in description


def test_render_asks_nobody():
    pod = kinds.POD.new("shop", "web", spec=pod_spec("data", nodeName="a"))
    objects = [new_claim("shop", "data"), pod | {"status": {"phase": "Running"}}]
    stdin = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})

    result = coracle("render", "--volume-usage", "-f", "-", stdin=stdin)

    assert (result.returncode, result.stderr) == (0, "")
    assert "usageBytes: 0" in result.stdout
