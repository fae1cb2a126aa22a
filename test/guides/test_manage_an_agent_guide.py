"""docs/guides/manage-an-agent.md. test/e2e/test_parity.py changes from OCM's agent, and back."""

from contextlib import ExitStack

from harness import kinds
from harness.fleet import Fleet
from harness.guide import Reader
from harness.join import AGENT_NAMESPACE
from harness.joined import LOOPBACK_WARNING, assert_delivers, pods_in, start_installed_agent
from harness.paths import EXAMPLES
from harness.wait import eventually, eventually_equal

PAGE = "docs/guides/manage-an-agent.md"
BOOKS = "books"
JOURNAL = (kinds.CONFIG_MAP, kinds.SERVICE, kinds.DEPLOYMENT)


def take_over_the_journal(fleet, east):
    for cluster, name in ((east, "journal.yaml"), (fleet.hub, "search.yaml")):
        cluster.kubectl("create", "namespace", BOOKS)
        cluster.kubectl("-n", BOOKS, "apply", "-f", EXAMPLES / "agent" / name)
    assemble = "tools.hybridapp.io/hybrid-discovery-create-assembler=true"
    fleet.hub.kubectl("-n", BOOKS, "annotate", "application", "journal", assemble)
    eventually_equal(
        lambda: [each["health"] for each in fleet.get("hdpl", "-n", BOOKS)], ["Healthy"] * 3
    )


def test_the_guide(tmp_path):
    with ExitStack() as cleanup:
        fleet = Fleet(cleanup, tmp_path)
        hub, east = fleet.hub, fleet.new_site()
        fleet.join(east, "east", "--image=coracle:earlier")
        take_over_the_journal(fleet, east)
        agent, pods = fleet.agents["east"], pods_in(east, BOOKS)
        contexts = {"hub": hub, "east": east}
        reader = cleanup.enter_context(Reader(PAGE, tmp_path, contexts, LOOPBACK_WARNING))

        def replace_pod():
            nonlocal agent
            agent.stop()
            agent = start_installed_agent(cleanup, east, tmp_path)
            assert_delivers(hub, east, BOOKS)

        def tokens():
            return {each["metadata"]["name"] for each in hub.api.list(kinds.SECRET, "east")}

        reader.read(until="Rotate or revoke the token")
        replace_pod()
        (first,) = tokens()

        reader.read(until="coracle join east --revoke-old")
        (second,) = tokens() - {first}
        assert tokens() == {first, second}
        replace_pod()
        reader.read(until="If a token has leaked")
        assert tokens() == {second}

        reader.read(until="Confine the agent")
        assert len(tokens()) == 1 and second not in tokens()
        replace_pod()

        reader.read(until="auth can-i")
        replace_pod()
        reader.read(until="Leave the hub")
        assert "forbidden" not in agent.output()

        reader.read(until="Remove the agent")
        hub.kubectl("delete", "namespace", BOOKS, "--wait=false")
        eventually_equal(lambda: hub.api.list(kinds.HYBRID_DEPLOYABLE), [])
        east.api.delete(kinds.CONFIG_MAP.new(BOOKS, "journal"))
        eventually(lambda: east.api.find(kinds.CONFIG_MAP, BOOKS, "journal"), "the agent's repair")
        agent.stop()

        reader.read()
        assert not east.api.find(kinds.NAMESPACE, "", AGENT_NAMESPACE)
        assert len(pods) == 2 and pods_in(east, BOOKS) == pods
        left = [east.api.find(kind, BOOKS, "journal")["metadata"] for kind in JOURNAL]
        assert [each.get("ownerReferences") for each in left] == [None] * 3
