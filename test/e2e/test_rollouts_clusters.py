"""A Deployable's rollout over three real clusters with our agent, as their audit logs show it."""

from contextlib import ExitStack

import pytest

from harness import kinds, rbac
from harness.cluster import ADMIN_USER
from harness.fleet import AGENT_USER, Fleet
from harness.hybrid import MANIFEST_WORK, new_deployable, wait_until_deployed
from harness.rollout import new_policy, staged, wait_for_phase
from harness.wait import eventually, eventually_equal
from harness.yurtappset import image_of

pytestmark = pytest.mark.slow

SHOP = "shop"
SOAK_S = 3

# By name the canary would come last, and the cluster that goes offline first.
NAMES = OFFLINE, OTHER, CANARY = "east", "north", "west"


@pytest.fixture
def fleet(request, tmp_path):
    with ExitStack() as cleanup:
        running = Fleet(cleanup, tmp_path)
        request.node.daemons = running.daemons
        yield running
        assert rbac.denials(running.daemon.output()) == []


def deploy(hub):
    api = hub.api
    hub.kubectl("label", "managedcluster", CANARY, "ring=canary")
    api.create(kinds.NAMESPACE.new("", SHOP))
    api.create(MANIFEST_WORK.new_rule(SHOP, "all", NAMES))
    canary = {"name": "canary", "selector": {"matchLabels": {"ring": "canary"}}}
    rest = {"name": "rest", "maxConcurrent": 1}
    api.create(new_policy(SHOP, canary | {"soak": f"{SOAK_S}s"}, rest, onFailure="Rollback"))

    pod = {
        "metadata": {"labels": {"app": "pos"}},
        "spec": {"containers": [{"name": "app", "image": "app:1"}]},
    }
    spec = {"selector": {"matchLabels": {"app": "pos"}}, "template": pod}
    template = kinds.DEPLOYMENT.new("", "pos", spec=spec)
    placement = {"placementRef": {"name": "all"}}
    pos = api.create(staged(new_deployable(SHOP, "pos", template, placement=placement)))
    wait_until_deployed(api, [pos], *(f"{name}/{name}" for name in NAMES))
    return pos


def set_image(api, pos, image):
    path = "/spec/hybridtemplates/0/template/spec/template/spec/containers/0/image"
    api.patch(pos, [{"op": "replace", "path": path, "value": image}])


def images_in(sites):
    return [image_of(sites[name].api.find(kinds.DEPLOYMENT, SHOP, "pos")) for name in NAMES]


def pods_in(sites):
    return [
        {pod["metadata"]["uid"] for pod in each.api.list(kinds.POD, SHOP)}
        for each in sites.values()
    ]


def disconnect(fleet, name):
    """With a short Lease, so that the hub soon notices."""
    fleet.hub.api.patch(MANIFEST_WORK.new_cluster(name), {"spec": {"leaseDurationSeconds": 2}})
    fleet.agents[name].stop()
    eventually(lambda: not fleet.is_available(name), f"the Lease of {name} to lapse")


def test_in_order_past_an_offline_cluster(fleet):
    hub, api = fleet.hub, fleet.hub.api
    sites = {name: fleet.new_site() for name in NAMES}
    manifests = {name: fleet.join(site, name) for name, site in sites.items()}
    pos = deploy(hub)
    disconnect(fleet, OFFLINE)
    marks = {name: site.audit.mark() for name, site in sites.items()}
    hub_mark = hub.audit.mark_when_quiet(SHOP)

    def sent_to():
        writes = hub.audit.writes(resource="manifestworks", since=hub_mark)
        return [each.namespace for each in writes if each.code < 300]

    set_image(api, pos, "app:2")

    wait_for_phase(api, pos, "Complete", "1 target will catch up")
    assert images_in(sites) == ["app:1", "app:2", "app:2"]
    assert sent_to() == [CANARY, OTHER]
    (readied,) = sites[CANARY].audit.writes(SHOP, "pods/status", marks[CANARY], ADMIN_USER)
    updated, *_ = sites[OTHER].audit.writes(SHOP, "deployments", marks[OTHER], AGENT_USER)
    assert updated.received - readied.received >= SOAK_S

    fleet.start_agent(sites[OFFLINE], OFFLINE, manifests[OFFLINE])

    eventually_equal(lambda: images_in(sites), ["app:2"] * 3)
    eventually_equal(lambda: kinds.condition(api.refresh(pos), "Ready")["status"], "True")
    assert sent_to() == [CANARY, OTHER, OFFLINE]

    # The hub sees no pods, so it learns of a crash only when the deadline passes.
    api.patch(new_policy(SHOP), {"spec": {"progressDeadline": "5s"}})
    pods = pods_in(sites)
    set_image(api, pos, "crashing:3")

    wait_for_phase(api, pos, "RolledBack", f"because of {CANARY} (too slow")
    eventually_equal(lambda: (images_in(sites), pods_in(sites)), (["app:2"] * 3, pods))
    assert sent_to()[3:] == [CANARY, CANARY]
