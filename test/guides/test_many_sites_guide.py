"""docs/guides/many-sites.md"""

from harness import kinds
from harness.guide import Reader
from harness.wait import eventually_equal
from harness.yurtappset import LiveSet

CRD_NOTICED_S = 30


def test_the_guide(private_cluster, start_daemon, tmp_path):
    """The cluster lacks the NodePool CRD, which the reader installs."""
    api = private_cluster.api
    private_cluster.install_crds()
    private_cluster.start_workload_controllers()
    start_daemon(private_cluster.daemon_kubeconfig).wait_until_started("yurtappset")
    for name in ("till-1", "till-2"):
        api.create(kinds.NODE.new("", name))

    with Reader("docs/guides/many-sites.md", tmp_path, {"edge": private_cluster}) as reader:
        reader.timeout_s += CRD_NOTICED_S
        reader.read(until="Find a failing site")
        pos = LiveSet(api, api.find(kinds.YURT_APP_SET, "default", "pos"))
        pods = pos.pod_uids()
        assert len(pods) == 2

        reader.read(until="Go back")
        dumped = reader.run("coracle describe yurtappset pos -f dump.yaml")
        assert 'harbour (cannot pull image "missing:1.29")' in dumped

        reader.read(until="Use an autoscaler")
        eventually_equal(pos.pod_uids, pods)

        reader.read()
        eventually_equal(lambda: api.list(kinds.DEPLOYMENT), [])
