"""docs/guides/take-over-an-application.md"""

from contextlib import ExitStack

import yaml

from harness import kinds
from harness.fleet import Fleet
from harness.guide import Reader, first_block
from harness.joined import pods_in
from harness.paths import EXAMPLES
from harness.wait import eventually_equal

PAGE = "docs/guides/take-over-an-application.md"
BOOKS = "books"


def test_the_search_is_that_of_the_example():
    shown = first_block(PAGE, "yaml")

    assert yaml.safe_load(shown) == yaml.safe_load((EXAMPLES / "agent/search.yaml").read_text())


def test_the_guide(tmp_path):
    with ExitStack() as cleanup:
        fleet = Fleet(cleanup, tmp_path)
        hub, east = fleet.hub, fleet.new_site()
        fleet.join(east, "east")
        reader = cleanup.enter_context(Reader(PAGE, tmp_path, {"hub": hub, "east": east}))
        journal = kinds.DEPLOYMENT.new(BOOKS, "journal")

        reader.read(until="Find its objects")
        east.kubectl("-n", BOOKS, "rollout", "status", "deployment/journal")
        pods = pods_in(east, BOOKS)
        reader.read(until="Change it from the hub")
        assert len(pods) == 2 and pods_in(east, BOOKS) == pods

        east.api.patch(journal, {"spec": {"replicas": 5}})
        eventually_equal(lambda: east.api.refresh(journal)["spec"]["replicas"], 2)

        reader.read(until="Take objects over by name")
        eventually_equal(lambda: pods_in(east, BOOKS), set())
        assert len(pods_in(hub, BOOKS)) == 3

        reader.read(until="Clean up")
        rates = hub.api.find(kinds.HYBRID_DEPLOYABLE, BOOKS, "east-configmap-books-rates")
        assert rates["spec"]["hybridtemplates"][0]["template"]["data"] == {"vat": "20"}

        reader.read()
        eventually_equal(lambda: hub.api.list(kinds.MANIFEST_WORK), [])
