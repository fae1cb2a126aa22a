"""Joining, moving and leaving, in the ways that the guides do not show step by step.

The control planes are real. The hub's daemon has its shipped roles, and each agent only the rights
that `join` gives it.
"""

from contextlib import ExitStack

import pytest

from harness import kinds, rbac
from harness.fleet import Fleet
from harness.hybrid import MANIFEST_WORK, new_deployable, wait_until_deployed
from harness.join import AGENT_NAMESPACE, documents, unjoin
from harness.joined import pods_in
from harness.kinds import Kind, condition
from harness.paths import EXAMPLES
from harness.wait import eventually, eventually_equal

pytestmark = pytest.mark.slow

BOOKS = "books"
PLATFORM = "platform"

JOURNAL = (kinds.CONFIG_MAP, kinds.SERVICE, kinds.DEPLOYMENT)
TILL = Kind("example.com/v1", "Till", "tills")


class Story(Fleet):
    def in_books(self, *args):
        return self.hub.kubectl("-n", BOOKS, *args)

    def wait_until_at(self, target):
        def three():
            found = self.hub.api.list(kinds.HYBRID_DEPLOYABLE, BOOKS)
            return len(found) == 3 and found

        wait_until_deployed(self.hub.api, eventually(three, "three Deployables"), target)
        eventually_equal(lambda: self.get("app", "journal", "-n", BOOKS)[0]["health"], "Healthy")


@pytest.fixture
def story(request, tmp_path):
    with ExitStack() as cleanup:
        running = Story(cleanup, tmp_path, f"--hybrid-trusted-namespaces={PLATFORM}")
        request.node.daemons = running.daemons
        yield running
        assert rbac.denials(running.daemon.output()) == []


def journal_in(cluster):
    """What the user wrote of each object that is there, with the server's defaults."""
    found = [each for kind in JOURNAL if (each := cluster.api.find(kind, BOOKS, "journal"))]
    for each in found:
        for assigned in ("clusterIP", "clusterIPs"):
            each.get("spec", {}).pop(assigned, None)
    return [
        (each["metadata"]["labels"]["app"], each.get("spec"), each.get("data")) for each in found
    ]


def new_web():
    web = documents((EXAMPLES / "agent/journal.yaml").read_text())[-1]
    web["metadata"] = {"name": "web"}
    web["spec"]["template"]["spec"] = {"containers": [{"name": "web", "image": "httpd:2.4"}]}
    return web


def till_crd():
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    spec = {
        "group": "example.com",
        "scope": "Namespaced",
        "names": {"kind": TILL.name, "plural": TILL.plural},
        "versions": [version],
    }
    return kinds.CRD.new("", "tills.example.com", spec=spec)


def deliver_a_crd_and_its_object(story, east):
    api = story.hub.api
    api.create(kinds.NAMESPACE.new("", PLATFORM))
    api.create(MANIFEST_WORK.new_rule(PLATFORM, "east", ["east"]))
    placement = {"placementRef": {"name": "east"}}
    till = TILL.new(PLATFORM, "front", spec={"float": 50})

    # The object comes before its CRD, so the agent has to try it again.
    templates = {"till": till, "crd": till_crd(), "web": new_web()}
    deployables = [
        api.create(new_deployable(PLATFORM, name, template, placement=placement))
        for name, template in templates.items()
    ]

    wait_until_deployed(api, deployables, "east/east")
    assert east.api.find(TILL, PLATFORM, "front")["spec"] == {"float": 50}
    assert {each["health"] for each in story.get("hdpl", "-n", PLATFORM)} == {"Healthy"}
    assert len(pods_in(east, PLATFORM)) == 2


def test_a_crd_and_its_object_arrive_and_outlast_the_agent(story):
    hub, east = story.hub, story.new_site()
    manifests = story.join(east, "east")
    deliver_a_crd_and_its_object(story, east)
    pods = pods_in(east, PLATFORM)
    assert "forbidden" not in story.agents["east"].output()

    unjoin(hub, "east")
    eventually(lambda: not hub.api.find(kinds.NAMESPACE, "", "east"), "the namespace to go")
    east.api.request("DELETE", TILL.path(PLATFORM, "front"))
    eventually(lambda: east.api.find(TILL, PLATFORM, "front"), "the agent to create it again")
    for each in hub.api.list(kinds.HYBRID_DEPLOYABLE):
        eventually_equal(
            lambda each=each: condition(hub.api.refresh(each), "Stalled")["reason"],
            "PlacementUnresolved",
        )
    hub.kubectl("delete", "hdpl", "--all", "--all-namespaces")
    story.agents["east"].stop()
    east.kubectl("delete", "-f", "-", stdin=manifests)

    assert pods_in(east, PLATFORM) == pods and east.api.find(TILL, PLATFORM, "front")


def move(story, rule, target, source):
    story.in_books("annotate", "app", "journal", f"coracle.dev/placement={rule}", "--overwrite")
    story.wait_until_at(target)
    eventually_equal(lambda: journal_in(source), [])


def test_a_discovered_app_keeps_its_content_on_the_way_to_a_confined_cluster(story):
    hub, east, west = story.hub, story.new_site(), story.new_site()
    for each in (hub, east, west):
        each.kubectl("create", "namespace", BOOKS)
    story.join(east, "east")
    story.join(west, "west", f"--namespace={BOOKS}")
    east.kubectl("-n", BOOKS, "apply", "-f", EXAMPLES / "agent/journal.yaml")
    content = journal_in(east)

    for name in ("search.yaml", "rules.yaml"):
        story.in_books("apply", "-f", EXAMPLES / "agent" / name)
    assemble = "tools.hybridapp.io/hybrid-discovery-create-assembler=true"
    story.in_books("annotate", "application", "journal", assemble)
    story.wait_until_at("east/east")
    assert len(content) == 3 and journal_in(east) == content

    move(story, "hub", f"{BOOKS}/kubernetes", source=east)
    assert journal_in(hub) == content
    move(story, "west", "west/west", source=hub)
    assert journal_in(west) == content
    assert [name for name, agent in story.agents.items() if "forbidden" in agent.output()] == []


def send_web(story, site):
    """Returns the pods of a Deployment that the agent of east has delivered."""
    web = new_web()
    web["metadata"]["namespace"] = BOOKS
    story.hub.api.create(MANIFEST_WORK.new_wrapper("east", "web", web))
    eventually_equal(lambda: len(pods_in(site, BOOKS)), 2)
    return pods_in(site, BOOKS)


def test_deleting_all_of_a_confined_agent_spares_the_workloads(story):
    east = story.new_site()
    east.kubectl("create", "namespace", BOOKS)
    manifests = story.join(east, "east", f"--namespace={BOOKS}")
    pods = send_web(story, east)

    story.agents["east"].stop()
    east.kubectl("delete", "--wait=false", "-f", "-", stdin=manifests)
    eventually(lambda: not east.api.find(kinds.NAMESPACE, "", AGENT_NAMESPACE), "its namespace")
    assert east.api.list(kinds.APPLIED_WORK) and pods_in(east, BOOKS) == pods

    story.start_agent(east, "east", manifests)
    eventually(lambda: not east.api.list(kinds.CRD), "the CRD to go")

    assert "ownerReferences" not in east.api.find(kinds.DEPLOYMENT, BOOKS, "web")["metadata"]
    assert pods_in(east, BOOKS) == pods
