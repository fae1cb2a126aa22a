"""Joining, moving and leaving, with real control planes and nothing but Coracle.

The hub's daemon has its shipped roles, and each agent only the rights that `join` gives it.
"""

from contextlib import ExitStack

import pytest

from harness import kinds, rbac
from harness.agent import Agent
from harness.fleet import Fleet
from harness.helm import HELM, helm
from harness.hybrid import MANIFEST_WORK, new_deployable, wait_until_deployed
from harness.install import wait_until_available
from harness.join import (
    AGENT_NAMESPACE,
    as_admin,
    documents,
    join,
    kubeconfig_in,
    unjoin,
)
from harness.kinds import Kind, condition
from harness.paths import AGENT_CHART, EXAMPLES
from harness.wait import eventually, eventually_equal

pytestmark = pytest.mark.slow

BOOKS = "books"
PLATFORM = "platform"
APPLIED_WORK_CRD = "appliedmanifestworks.work.open-cluster-management.io"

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


def pods_in(cluster, namespace=BOOKS):
    pods = cluster.api.list(kinds.POD, namespace)
    return {each["metadata"]["uid"] for each in pods if "deletionTimestamp" not in each["metadata"]}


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


def discover_and_assemble(story, east):
    east.kubectl("create", "namespace", BOOKS)
    east.kubectl("-n", BOOKS, "apply", "-f", EXAMPLES / "agent/journal.yaml")
    east.kubectl("-n", BOOKS, "rollout", "status", "deployment/journal")
    content, pods = journal_in(east), pods_in(east)

    story.hub.kubectl("create", "namespace", BOOKS)
    story.in_books("apply", "-f", EXAMPLES / "agent/search.yaml")
    application = kinds.APPLICATION.new(BOOKS, "journal")
    eventually_equal(lambda: len(story.hub.api.refresh(application)["status"]["components"]), 3)

    description = as_admin(story.hub, "describe", "app", "journal", "-n", BOOKS).stdout
    assert all(f"ManifestWork/{kind.name.lower()}-books-journal" in description for kind in JOURNAL)

    assemble = "tools.hybridapp.io/hybrid-discovery-create-assembler=true"
    story.in_books("annotate", "application", "journal", assemble)
    story.wait_until_at("east/east")

    assert (journal_in(east), pods_in(east)) == (content, pods)
    return content


def move(story, rule, target, source):
    story.in_books("annotate", "app", "journal", f"coracle.dev/placement={rule}", "--overwrite")
    story.wait_until_at(target)
    eventually_equal(lambda: journal_in(source), [])


def leave(story, site, name, delivered):
    """Stops the agent only after it has shown that it still repairs what it `delivered`."""
    unjoin(story.hub, name)
    eventually(lambda: not story.hub.api.find(kinds.NAMESPACE, "", name), "the namespace to go")
    site.api.request("DELETE", delivered[0].path(*delivered[1:]))
    eventually(lambda: site.api.find(*delivered), "the agent to create it again")
    story.agents[name].stop()


def remove_applied_works(site):
    for each in site.kubectl("get", "appliedmanifestworks", "-o", "name").split():
        site.kubectl("patch", each, "--type=merge", "-p", '{"metadata": {"finalizers": null}}')
    site.kubectl("delete", "appliedmanifestworks", "--all", "--cascade=orphan")
    site.kubectl("delete", "crd", APPLIED_WORK_CRD)


def test_from_two_empty_clusters_to_an_app_that_has_moved(story):
    hub, east = story.hub, story.new_site()
    east_manifests = story.join(east, "east")
    deliver_a_crd_and_its_object(story, east)

    content = discover_and_assemble(story, east)

    story.in_books("apply", "-f", EXAMPLES / "agent/rules.yaml")
    move(story, "hub", f"{BOOKS}/kubernetes", source=east)
    assert journal_in(hub) == content

    west = story.new_site()
    west.kubectl("create", "namespace", BOOKS)
    story.join(west, "west", f"--namespace={BOOKS}")
    move(story, "west", "west/west", source=hub)
    assert journal_in(west) == content
    assert [name for name, agent in story.agents.items() if "forbidden" in agent.output()] == []

    pods = pods_in(east, PLATFORM), pods_in(west)
    leave(story, east, "east", (TILL, PLATFORM, "front"))
    leave(story, west, "west", (kinds.CONFIG_MAP, BOOKS, "journal"))
    for each in hub.api.list(kinds.HYBRID_DEPLOYABLE):
        eventually_equal(
            lambda each=each: condition(hub.api.refresh(each), "Stalled")["reason"],
            "PlacementUnresolved",
        )
    hub.kubectl("delete", "hdpl", "--all", "--all-namespaces")

    east.kubectl("delete", "-f", "-", stdin=east_manifests)
    west.kubectl("delete", "namespace", AGENT_NAMESPACE)
    roles = "clusterrolebindings,clusterroles,rolebindings,roles"
    west.kubectl("delete", roles, "-A", "-l", "app.kubernetes.io/instance=coracle-agent")
    remove_applied_works(west)

    assert (pods_in(east, PLATFORM), pods_in(west)) == pods
    assert east.api.find(TILL, PLATFORM, "front") and journal_in(west) == content
    owners = [
        west.api.find(kind, BOOKS, "journal")["metadata"].get("ownerReferences") for kind in JOURNAL
    ]
    assert owners == [None] * 3


def send_web(story, site):
    """Returns the pods of a Deployment that the agent of east has delivered."""
    web = new_web()
    web["metadata"]["namespace"] = BOOKS
    story.hub.api.create(MANIFEST_WORK.new_wrapper("east", "web", web))
    eventually_equal(lambda: len(pods_in(site)), 2)
    return pods_in(site)


def test_deleting_all_of_a_confined_agent_spares_the_workloads(story):
    east = story.new_site()
    east.kubectl("create", "namespace", BOOKS)
    manifests = story.join(east, "east", f"--namespace={BOOKS}")
    pods = send_web(story, east)

    story.agents["east"].stop()
    east.kubectl("delete", "--wait=false", "-f", "-", stdin=manifests)
    eventually(lambda: not east.api.find(kinds.NAMESPACE, "", AGENT_NAMESPACE), "its namespace")
    assert east.api.list(kinds.APPLIED_WORK) and pods_in(east) == pods

    story.start_agent(east, "east", manifests)
    eventually(lambda: not east.api.list(kinds.CRD), "the CRD to go")

    assert "ownerReferences" not in east.api.find(kinds.DEPLOYMENT, BOOKS, "web")["metadata"]
    assert pods_in(east) == pods


def test_a_plain_process_needs_only_the_kubeconfig(story, tmp_path):
    east = story.new_site()
    east.kubectl("create", "namespace", BOOKS)
    (tmp_path / "hub").write_text(join(story.hub, "east", "-o", "kubeconfig"))

    with Agent("east", tmp_path / "hub", east.kubeconfig, tmp_path / "east.log"):
        send_web(story, east)


@pytest.mark.skipif(not HELM, reason="there is no helm, so the chart is not checked")
def test_helm_installs_the_agent_and_leaves_its_crd(story):
    site = story.hub
    release = ("coracle-agent", "-n", AGENT_NAMESPACE)
    values = ("--set=clusterName=east", "--set-file=hub.kubeconfig=/dev/stdin")
    text = join(story.hub, "east", "-o", "kubeconfig")

    helm(
        "install",
        *release,
        AGENT_CHART,
        "--create-namespace",
        *values,
        stdin=text,
        kubeconfig=site.kubeconfig,
    )
    wait_until_available(site.api, AGENT_NAMESPACE, "coracle-agent", 1)
    assert kubeconfig_in(helm("get", "manifest", *release, kubeconfig=site.kubeconfig)) == text

    helm("uninstall", *release, kubeconfig=site.kubeconfig)
    assert site.api.find(kinds.CRD, "", APPLIED_WORK_CRD)
