"""docs/guides/yurthub.md"""

from harness import kinds
from harness.guide import Reader, first_block
from harness.paths import ROOT
from harness.wait import eventually, eventually_equal
from harness.yurtappset import LiveSet, new_set
from harness.yurthub import Yurthub

PAGE = "docs/guides/yurthub.md"


def test_the_guide(private_cluster, tmp_path):
    settings = {"cache_agents": "metrics-agent"}
    private_cluster.api.create(kinds.CONFIG_MAP.new("kube-system", "yurt-hub-cfg", data=settings))
    private_cluster.kubectl("apply", "-k", ROOT / "manifests/install")

    with Reader(PAGE, tmp_path, {"edge": private_cluster}) as reader:
        reader.read()


def test_an_outage_is_logged_as_shown(private_cluster, start_daemon):
    shown = first_block(PAGE, "text").splitlines()
    messages = [line.partition(" ")[2] for line in shown]
    assert messages
    private_cluster.install_crds()
    flags = ("--leader-elect", "--leader-election-namespace=default", "--controllers=yurtappset")

    with Yurthub(private_cluster, caches=False) as hub:
        daemon = start_daemon(
            hub.kubeconfig, *flags, "--leader-elect-on-loss=standby", log_format="text"
        )
        eventually(lambda: "controller started" in daemon.output())

        hub.go_offline()
        eventually_equal(lambda: [each for each in messages if each not in daemon.output()], [])
        web = LiveSet.create(private_cluster.api, new_set("default", "web", {"north": 1}))

        hub.go_online()
        eventually(web.workloads)
