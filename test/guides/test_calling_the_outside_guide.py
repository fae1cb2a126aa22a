"""docs/guides/calling-the-outside.md"""

from harness.guide import Reader
from harness.library import install_library
from harness.process import free_port
from harness.wait import eventually_equal

PAGE = "docs/guides/calling-the-outside.md"


def test_the_guide(private_cluster, tmp_path):
    env = install_library(tmp_path / "usr")
    port = free_port()  # in place of the page's, which something else here may be using
    masks = {r"127\.0\.0\.1:\d+": "GATEWAY"}
    serving = f"serving on port {port}\n"

    with Reader(PAGE, tmp_path / "home", {"cluster": private_cluster}, masks, env) as reader:

        def mock_prints(text):
            eventually_equal(mock.log_path.read_text, serving + text)

        reader.read(until="Run it")
        reader.run(f"sed -i s/8117/{port}/ gateway.py hall.yaml")
        reader.read(until="kubectl apply")
        mock = reader.running[-1]
        mock_prints("")

        reader.read(until="build/lamps run")
        mock_prints("")
        reader.read(until="See a device fail")
        mock_prints("a1: 70\n")
        mock.end()

        reader.read(until="Test it without a device")
        mock = reader.running[-1]
        mock_prints("a1: 20\na1: 0\n")
        reader.read()
