"""docs/guides/move-an-application.md"""

from contextlib import ExitStack

import yaml

from harness import kinds
from harness.fleet import Fleet
from harness.guide import Reader, first_block
from harness.join import documents
from harness.joined import pods_in
from harness.paths import EXAMPLES
from harness.wait import eventually_equal

PAGE = "docs/guides/move-an-application.md"


def test_the_assembler_is_that_of_the_example():
    shown = first_block(PAGE, "yaml")

    assert yaml.safe_load(shown) in documents((EXAMPLES / "hybrid/wiki.yaml").read_text())


def test_the_guide(tmp_path):
    with ExitStack() as cleanup:
        fleet = Fleet(cleanup, tmp_path)
        hub, east = fleet.hub, fleet.new_site()
        fleet.join(east, "east")
        reader = cleanup.enter_context(Reader(PAGE, tmp_path, {"hub": hub, "east": east}))

        reader.read(until="Move it to a cluster")
        on_hub = pods_in(hub, "default")
        with east.kubelet.holding("wiki"):
            reader.read(until="kubectl wait application/wiki")
            assert len(on_hub) == 2 and pods_in(hub, "default") == on_hub

        reader.read(until="Move it to another cluster")
        in_east = pods_in(east, "default")
        reader.read(until="kubectl apply -f rule.yaml")
        assert len(in_east) == 2 and pods_in(east, "default") == in_east

        reader.read(until="Clean up")
        eventually_equal(lambda: pods_in(east, "default"), set())

        reader.read()
        eventually_equal(lambda: pods_in(hub, "default"), set())
        eventually_equal(lambda: hub.api.list(kinds.APPLICATION), [])
