"""docs/guides/operate.md"""

import re
import signal

import pytest

from harness import kinds
from harness.guide import Reader
from harness.helm import HELM
from harness.paths import ROOT
from harness.process import free_port
from harness.wait import eventually, eventually_equal, settled
from harness.yurtappset import new_set

PAGE = "docs/guides/operate.md"
SIZES = {r"(?m)^(coracle_cache_bytes\S+|process_resident_memory_bytes) [1-9]\d*$": r"\1 BYTES"}


def log_lines(text):
    """Each line of Coracle's log in `text`, without its time and what it says of this run."""
    return {re.sub(r"(version|server)=\S+", "", each) for each in re.findall("Z (INFO .*)", text)}


def press_ctrl_c(reader):
    assert reader.running[-1].end(signal.SIGINT) == 0


def test_the_guide(private_cluster, start_daemon, tmp_path):
    api = private_cluster.api
    text = (ROOT / PAGE).read_text()
    page = tmp_path / "operate.md"
    page.write_text(text.replace(":8080", f":{free_port()}"))
    private_cluster.start_workload_controllers()

    def replicas():
        return api.find(kinds.DEPLOYMENT, "default", "storefront-city-d1252")["spec"]["replicas"]

    def templates():
        return {
            each["metadata"]["uid"]: each["spec"]["template"]
            for each in api.list(kinds.DEPLOYMENT, "default")
        }

    def start_shard(name):
        """No container runs here, so the test runs Coracle with the selector of the shard's pod."""
        deployment = api.find(kinds.DEPLOYMENT, "coracle-system", f"coracle-{name}")
        (container,) = deployment["spec"]["template"]["spec"]["containers"]
        (selector,) = (each for each in container["args"] if each.startswith("--selector="))
        return start_daemon(private_cluster.daemon_kubeconfig, "--controllers=yurtappset", selector)

    with Reader(str(page), tmp_path / "home", {"test": private_cluster}, SIZES) as reader:
        reader.read(until="Suspend an object")
        assert len(log_lines(text)) == 4
        eventually_equal(lambda: log_lines(text) - log_lines(reader.running[0].output()), set())

        reader.read(until="coracle.dev/suspend-")
        assert settled(replicas) == 5
        reader.read(until="Choose controllers and namespaces")
        press_ctrl_c(reader)

        elsewhere = private_cluster.create_namespace()
        api.create(new_set(elsewhere, "web", {"north": 1}))
        reader.read(until="Split the work into shards")
        assert settled(lambda: api.list(kinds.DEPLOYMENT, elsewhere)) == []
        started = re.findall(r"controller started controller=(\w+)", reader.running[1].output())
        assert started == ["yurtappset"]
        press_ctrl_c(reader)

        if not HELM:
            pytest.skip("there is no helm, so the rest of the page is not checked")
        reader.read(until="kubectl label")
        before = templates()
        north = start_shard("north")
        north.wait_until_started("yurtappset")
        reader.run("kubectl scale deployment storefront-city-d1252 --replicas=1")
        assert settled(replicas) == 1
        reader.read(until="Clean up")
        eventually_equal(replicas, 3)
        assert templates() == before

        assert api.list(kinds.DEPLOYMENT, elsewhere) == []
        start_shard("rest")
        eventually(lambda: api.list(kinds.DEPLOYMENT, elsewhere))
        reader.read()
