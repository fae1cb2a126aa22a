"""docs/guides/writing-a-controller.md"""

from harness import kinds
from harness.guide import Reader
from harness.library import install_library

PAGE = "docs/guides/writing-a-controller.md"


def test_the_guide(private_cluster, tmp_path):
    private_cluster.start_workload_controllers()
    env = install_library(tmp_path / "usr")

    with Reader(PAGE, tmp_path / "home", {"cluster": private_cluster}, env=env) as reader:
        reader.read(until="build/sites run")
        assert not private_cluster.api.find(kinds.CONFIG_MAP, "default", "home")

        reader.read(until="Install it in the cluster")
        reader.running[0].end()

        reader.read(until="Clean up")
        assert private_cluster.api.find(kinds.DEPLOYMENT, "sites-system", "sites")
        reader.read()
