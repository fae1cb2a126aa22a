"""Hybrid applications between two real control planes: a hub, and a site with a work agent.

Every test runs with Coracle's agent, with the stand-in for OCM's, and with OCM's own if
$OCM_WORK_AGENT names it. The tests of an agent share both control planes, and so one worker. Each
registers the site under a name of its own, and has its own namespace, agent and daemon.
"""

import base64
import math
import time
from itertools import pairwise

import pytest

from harness import kinds, rbac, work_agent, works
from harness.appservice import LiveService
from harness.audit import DAEMON_USER
from harness.cluster import ADMIN_USER, MANAGER_USER, Cluster
from harness.hybrid import (
    HOSTING,
    MANIFEST_WORK,
    new_deployable,
    outcomes_of,
    payload_of,
    reference_to,
    wait_until_deployed,
)
from harness.kinds import condition
from harness.paths import CRDS, OCM_WORK_AGENT
from harness.volumes import new_claim, new_workload, pod_spec
from harness.wait import eventually, eventually_equal, eventually_passes, settled
from harness.work_agent import Access, CoracleAgent, OcmAgent, StandInAgent

CONTROLLERS = ["assembler", "application", "deployable"]

PLACEMENT = "coracle.dev/placement"

ON_HUB = {"deployers": [{"name": "kubernetes"}]}
AT_EDGE = {"placementRef": {"name": "edge"}}

PASSWORD = base64.b64encode(b"correct horse").decode()

# Our agent's words for an object of the cluster's own.
FOREIGN = "exists, and no work made it"

NEEDS_OCM = pytest.mark.skipif(not OCM_WORK_AGENT, reason="$OCM_WORK_AGENT is not set")


def agent_param(agent_type, name, *marks):
    return pytest.param(agent_type, id=name, marks=[pytest.mark.xdist_group(name), *marks])


@pytest.fixture(
    scope="module",
    params=[
        agent_param(CoracleAgent, "coracle"),
        agent_param(StandInAgent, "stand-in", pytest.mark.slow),
        agent_param(OcmAgent, "ocm", NEEDS_OCM),
    ],
)
def agent_type(request):
    return request.param


@pytest.fixture(scope="module")
def planes(agent_type):
    """The agents' access to the hub and to the site."""
    with rbac.confined_cluster() as hub, Cluster() as site:
        agent_type.install_crds(hub, site)
        for each in (hub, site):
            each.install_crds(CRDS / "appservices.yaml")
            each.start_workload_controllers()
        yield Access.grant(hub, *work_agent.HUB_GROUPS), Access.grant(site, "*")


@pytest.fixture
def fleet(agent_type, planes, start_daemon):
    hub, site = (each.cluster for each in planes)
    with agent_type(hub.create_namespace("edge"), *planes) as agent:
        yield Fleet(hub, site, agent, start_daemon)


class Fleet:
    """A tenant's namespace on the hub, which the site lacks, with the rules edge and home."""

    def __init__(self, hub, site, agent, start_daemon):
        self.hub, self.site, self.agent = hub, site, agent
        self.api = hub.api
        self.has_our_agent = isinstance(agent, CoracleAgent)
        self._start_daemon = start_daemon
        self.namespace = hub.create_namespace("shop")
        self.edge = f"{agent.name}/{agent.name}"
        self.home = f"{self.namespace}/kubernetes"
        self._cluster = self.api.create(MANIFEST_WORK.new_cluster(agent.name))
        self.set_available(True)
        self.api.create(MANIFEST_WORK.new_rule(self.namespace, "edge", [agent.name]))
        home = {"deployerType": "kubernetes"}
        self.api.create(kinds.HYBRID_RULE.new(self.namespace, "home", spec=home))
        self.start()

    def start(self, *flags):
        controllers = f"--controllers={','.join(CONTROLLERS)},appservice"
        self.daemon = self._start_daemon(self.hub.daemon_kubeconfig, controllers, *flags)
        for controller in CONTROLLERS:
            self.daemon.wait_until_started(controller)

    def set_available(self, available):
        """Does what OCM's hub does as the cluster's Lease lapses or is renewed."""
        status = {}
        holds = True if available else None
        works.set_condition(status, "ManagedClusterConditionAvailable", holds, "Lease")
        self.api.patch(self._cluster, {"status": status}, "status")

    def on_hub(self, kind, name):
        return self.api.find(kind, self.namespace, name) or {}

    def at_site(self, kind, name):
        return self.site.api.find(kind, self.namespace, name) or {}

    def create_site_namespace(self, **labels):
        namespace = kinds.NAMESPACE.new("", self.namespace)
        namespace["metadata"]["labels"] = labels
        return self.site.api.create(namespace)

    def add_volume(self, cluster):
        """Provides for the claim named data."""
        spec = {
            "capacity": {"storage": "1Gi"},
            "accessModes": ["ReadWriteOnce"],
            "csi": {"driver": "example.com", "volumeHandle": self.namespace},
            "claimRef": {"namespace": self.namespace, "name": "data"},
        }
        name = f"{self.namespace}-{cluster.port}"
        volume = cluster.api.create(kinds.VOLUME.new("", name, spec=spec))
        eventually_equal(lambda: cluster.api.refresh(volume)["status"]["phase"], "Available")

    def deploy(self, template, placement=AT_EDGE):
        name = template["metadata"]["name"]
        return self.api.create(new_deployable(self.namespace, name, template, placement=placement))

    def edit(self, hdpl, path, value):
        """Sets a field of the template or, with None, removes it."""
        op = {"op": "remove"} if value is None else {"op": "add", "value": value}
        return self.api.patch(hdpl, [op | {"path": f"/spec/hybridtemplates/0/template/{path}"}])

    def repoint(self, hdpl, placement):
        return self.api.patch(hdpl, [{"op": "add", "path": "/spec/placement", "value": placement}])

    def assemble(self, *objects):
        """Creates them on the hub, and takes them into the Application named app."""
        spec = {"hubComponents": [reference_to(self.api.create(each)) for each in objects]}
        assembler = self.api.create(kinds.ASSEMBLER.new(self.namespace, "app", spec=spec))
        self.wait_for(assembler, "Ready")
        self.wait_until_at(self.home)
        return assembler

    def assemble_from_site(self, *objects):
        """Asks for them by name. It does not wait."""
        parts = [{"cluster": self.agent.name, "components": [*map(reference_to, objects)]}]
        spec = {"managedClustersComponents": parts}
        return self.api.create(kinds.ASSEMBLER.new(self.namespace, "app", spec=spec))

    def assemble_web(self):
        return self.assemble(web(self.namespace), settings(self.namespace, theme="dark"))

    @property
    def application(self):
        return kinds.APPLICATION.new(self.namespace, "app")

    def place(self, rule):
        self.api.patch(self.application, {"metadata": {"annotations": {PLACEMENT: rule}}})

    def deployables(self):
        return self.api.list(kinds.HYBRID_DEPLOYABLE, self.namespace)

    def deployable_of(self, kind):
        (found,) = (each for each in self.deployables() if template_of(each)["kind"] == kind.name)
        return found

    def outcomes(self):
        """Those of each Deployable, by the name in its template."""
        return {template_of(d)["metadata"]["name"]: outcomes_of(d) for d in self.deployables()}

    def wrappers(self):
        return self.api.list(kinds.MANIFEST_WORK, self.agent.name)

    def wait_for(self, obj, type_, reason="", says="", status="True"):
        """Waits until a hub object has that condition for its present spec."""

        def check():
            stored = self.api.refresh(obj)
            found = condition(stored, type_)
            assert is_current(stored) and found.get("status") == status, stored.get("status")
            assert reason in ("", found["reason"]) and says in found.get("message", ""), found

        eventually_passes(check)

    def wait_until_ready(self, *deployables):
        for each in deployables:
            self.wait_for(each, "Ready")

    def wait_until_at(self, target):
        wait_until_deployed(self.api, self.deployables(), target)
        self.wait_until_ready(*self.deployables(), self.application)

    def wait_until_reported(self):
        """Waits until the agent has answered every wrapper, and has nothing more to say."""

        def versions():
            return [each["metadata"]["resourceVersion"] for each in self.wrappers()]

        def is_answered(wrapper):
            answered = condition(wrapper, "Available").get("observedGeneration")
            return answered == wrapper["metadata"]["generation"]

        eventually(lambda: all(map(is_answered, self.wrappers())), "the agent's answers")
        settled(versions, self.agent.REPORTS_WITHIN_S)

    def writes(self, since=0):
        """The daemon's attempts, but for those that concern other tests."""
        ours = (self.namespace, self.agent.name, "")
        return [each for each in self.hub.audit.writes(since=since) if each.namespace in ours]

    def settle(self):
        return self.hub.audit.mark_when_quiet()

    def assert_nothing_deleted(self):
        self.settle()
        assert [each for each in self.writes() if each.verb == "delete"] == []

    def assert_still_on_hub(self):
        self.assert_nothing_deleted()
        assert self.on_hub(kinds.DEPLOYMENT, "web")["status"]["readyReplicas"] == 1

    def assert_at_rest(self):
        """Nothing more is written to the hub, though the agent and the daemon restart."""
        self.wait_until_reported()
        mark = self.settle()
        self.daemon.stop()
        self.start()
        self.restart_agent()
        self.settle()
        assert self.writes(mark) == []
        reports = self.hub.audit.writes(self.agent.name, since=mark, user=work_agent.USER)
        assert [each for each in reports if each.resource != kinds.LEASE.plural] == []

    def restart_agent(self):
        """Waits until it has gone through its works. Ours finds nothing to write to the site."""
        mark = self.site.audit.mark()

        def applied():
            return len(self.site.audit.writes(self.namespace, since=mark, user=work_agent.USER))

        self.agent.restart()
        if self.has_our_agent:
            self.agent.process.wait_until_started("manifestwork")
            assert settled(applied, 0.5) == 0
        else:
            eventually(applied, "the agent to apply its works again")
            settled(applied, 0.5)

    def started(self, cluster, prefix):
        """By the audit log, each pod with such a name that has ever started there, and when."""
        reports = cluster.audit.writes(self.namespace, "pods/status", user=ADMIN_USER)
        return {
            each.name: each.received
            for each in reversed(reports)
            if each.name.startswith(prefix) and each.code < 300
        }

    def wait_for_pending_pod(self, cluster, app):
        query = {"labelSelector": f"app={app}", "fieldSelector": "status.phase=Pending"}
        eventually(lambda: cluster.api.list(kinds.POD, self.namespace, **query), f"a pod of {app}")

    def deletes(self, cluster):
        """The accepted deletes in the namespace, by anyone who could end an application."""
        users = (DAEMON_USER, work_agent.USER, MANAGER_USER)
        writes = [
            each for user in users for each in cluster.audit.writes(self.namespace, user=user)
        ]
        return [each for each in writes if each.verb.startswith("delete") and each.code < 300]

    def runs(self, cluster):
        """By the audit log, when each pod of web got ready, and when it or its owner was deleted.

        Both servers read one clock, so the times of the hub and the site can be compared.
        """
        deletes = self.deletes(cluster)
        found = []
        for pod, start in self.started(cluster, "web-").items():
            fatal = {("pods", pod), ("deployments", "web"), ("appservices", "web")}
            ends = [each.received for each in deletes if (each.resource, each.name) in fatal]
            found.append((start, min((end for end in ends if end > start), default=math.inf)))
        return found

    def assert_always_ran(self, pods):
        """It took that many pods, and each was ready before the one before it was given up."""
        runs = sorted(self.runs(self.hub) + self.runs(self.site))
        assert len(runs) == pods, runs
        for (_, end), (start, _) in pairwise(runs):
            assert start < end < math.inf, f"it ran nowhere for {start - end:.3f} s"
        assert runs[-1][1] == math.inf


def web(namespace, claim=""):
    pod = pod_spec(claim) if claim else {"containers": [{"name": "app", "image": "app:1"}]}
    return new_workload(kinds.DEPLOYMENT, namespace, "web", pod)


def settings(namespace, **data):
    return kinds.CONFIG_MAP.new(namespace, "settings", data=data)


def job(namespace, name="migrate", **spec):
    pod = {"containers": [{"name": "app", "image": "finishing:1"}]}
    return new_workload(kinds.JOB, namespace, name, pod, **spec)


def template_of(hdpl):
    return hdpl["spec"]["hybridtemplates"][0]["template"]


def uid_of(obj):
    return obj["metadata"]["uid"]


def is_current(obj):
    return obj.get("status", {}).get("observedGeneration") == obj["metadata"]["generation"]


def claims_success(hdpl):
    is_ready = condition(hdpl, "Ready").get("status") == "True"
    return is_ready or "Deployed" in outcomes_of(hdpl).values()


IMAGE = "spec/template/spec/containers/0/image"

# All of the application but its claim.
PARTS = {
    kinds.DEPLOYMENT: "web",
    kinds.SERVICE: "web",
    kinds.CONFIG_MAP: "settings",
    kinds.SECRET: "key",
    kinds.JOB: "migrate",
}


def parts_in(find):
    return {kind for kind, name in PARTS.items() if find(kind, name)}


def move_with_slow_pods(fleet, rule, target, cluster):
    """Moves the application, and checks that all of it stays until its pod is ready there."""
    with cluster.kubelet.holding("web-"):
        mark = fleet.settle()
        fleet.place(rule)
        fleet.wait_for_pending_pod(cluster, "web")
        for kind in (kinds.SERVICE, kinds.CONFIG_MAP, kinds.SECRET, kinds.JOB):
            fleet.wait_for(fleet.deployable_of(kind), "Reconciling", "Moving")
        fleet.wait_for(fleet.deployable_of(kinds.DEPLOYMENT), "Reconciling", "Progressing")
        fleet.wait_for(fleet.application, "Ready", status="False")
        fleet.settle()
        assert [each for each in fleet.writes(mark) if each.verb == "delete"] == []
    fleet.wait_until_at(target)


def test_an_application_moves_to_a_cluster_and_back(fleet):
    namespace, hub, site = fleet.namespace, fleet.hub, fleet.site
    fleet.add_volume(hub)
    fleet.add_volume(site)
    # A tenant cannot have a Secret captured, so this one is a Deployable from the start.
    secret = kinds.SECRET.new(namespace, "key", data={"password": PASSWORD})
    ports = {"selector": {"app": "web"}, "ports": [{"port": 80}]}
    assembler = fleet.assemble(
        new_claim(namespace, "data"),
        web(namespace, claim="data"),
        kinds.SERVICE.new(namespace, "web", spec=ports),
        settings(namespace, theme="dark"),
        new_deployable(namespace, "key", secret, placement=ON_HUB),
        job(namespace),
    )
    claim = fleet.on_hub(kinds.CLAIM, "data")
    assert claim["status"]["phase"] == "Bound"
    assert not site.api.find(kinds.NAMESPACE, "", namespace)

    with fleet.agent.late(0.3):
        move_with_slow_pods(fleet, "edge", fleet.edge, site)

    eventually_equal(lambda: parts_in(fleet.on_hub), set())
    assert parts_in(fleet.at_site) == set(PARTS)
    assert fleet.at_site(kinds.SECRET, "key")["data"] == {"password": PASSWORD}
    assert fleet.at_site(kinds.CONFIG_MAP, "settings")["data"] == {"theme": "dark"}
    assert fleet.api.refresh(fleet.application)["status"]["componentsReady"] == "6/6"
    fleet.wait_for(assembler, "Ready")
    fleet.wait_for(fleet.deployable_of(kinds.CLAIM), "ClaimLeftBehind")
    remote_claim = fleet.at_site(kinds.CLAIM, "data")
    assert remote_claim["status"]["phase"] == "Bound"
    fleet.assert_at_rest()

    move_with_slow_pods(fleet, "home", fleet.home, hub)

    eventually_equal(
        lambda: [payload_of(each)["kind"] for each in fleet.wrappers()], [claim["kind"]]
    )
    assert parts_in(fleet.at_site) == set()
    assert parts_in(fleet.on_hub) >= set(PARTS) - {kinds.JOB}
    fleet.wait_for(fleet.deployable_of(kinds.CLAIM), "ClaimLeftBehind")
    fleet.assert_at_rest()

    fleet.assert_always_ran(pods=3)
    for cluster, original in ((hub, claim), (site, remote_claim)):
        assert len(fleet.started(cluster, "migrate-")) == 1
        assert kinds.CLAIM.plural not in {each.resource for each in fleet.deletes(cluster)}
        now = cluster.api.refresh(original)
        assert (uid_of(now), now["status"]["phase"]) == (uid_of(original), "Bound")
    assert site.api.find(kinds.NAMESPACE, "", namespace)["status"]["phase"] == "Active"


def test_an_edit_is_not_deployed_until_it_runs(fleet):
    workload = fleet.deploy(web(fleet.namespace))
    config = fleet.deploy(settings(fleet.namespace, theme="dark"))
    fleet.wait_until_ready(workload, config)

    def assert_never_deployed(edited):
        fleet.settle()
        versions = [each for each in fleet.api.history(edited) if is_current(each)]
        assert versions
        assert [each["status"] for each in versions if claims_success(each)] == []

    with fleet.site.kubelet.holding("web-"):
        with fleet.agent.offline():
            workload = fleet.edit(workload, IMAGE, "app:2")
            config = fleet.edit(config, "data/theme", "light")
            for available, reason in ((True, "Progressing"), (False, "ClusterUnreachable")):
                fleet.set_available(available)
                fleet.wait_for(workload, "Reconciling", reason)
                fleet.wait_for(config, "Reconciling", reason)
            assert_never_deployed(config)
            assert fleet.at_site(kinds.CONFIG_MAP, "settings")["data"] == {"theme": "dark"}
            fleet.set_available(True)

        # The agent applies the edit, while its feedback still shows the old pod as ready.
        fleet.wait_until_ready(config)
        eventually_equal(lambda: fleet.at_site(kinds.DEPLOYMENT, "web")["status"]["replicas"], 2)
        fleet.wait_until_reported()
        assert_never_deployed(workload)

    fleet.wait_until_ready(workload)
    assert fleet.at_site(kinds.CONFIG_MAP, "settings")["data"] == {"theme": "light"}


def test_a_cluster_that_refuses_leaves_the_application_running(fleet):
    fleet.create_site_namespace()
    hard = {"count/deployments.apps": "0"}
    quota = fleet.site.api.create(kinds.QUOTA.new(fleet.namespace, "frugal", spec={"hard": hard}))
    eventually_equal(lambda: fleet.site.api.refresh(quota)["status"]["used"], hard)
    assembler = fleet.assemble_web()

    fleet.place("edge")

    cause = "exceeded quota: frugal"
    fleet.wait_for(fleet.deployable_of(kinds.DEPLOYMENT), "Stalled", "ApplyFailed", cause)
    fleet.wait_for(fleet.application, "Stalled", says=cause)
    fleet.wait_for(assembler, "Stalled", says=cause)
    fleet.wait_for(fleet.deployable_of(kinds.CONFIG_MAP), "Reconciling", "Moving")
    fleet.assert_still_on_hub()

    fleet.site.api.delete(quota)
    fleet.wait_until_at(fleet.edge)
    eventually_equal(lambda: parts_in(fleet.on_hub), set())
    fleet.assert_always_ran(pods=2)


def test_a_mistyped_or_offline_cluster_leaves_the_application_running(fleet):
    fleet.assemble_web()
    workload = fleet.deployable_of(kinds.DEPLOYMENT)
    fleet.api.create(MANIFEST_WORK.new_rule(fleet.namespace, "typo", ["egde"]))

    fleet.place("typo")
    fleet.wait_for(workload, "Stalled", "PlacementUnresolved", "typo")
    fleet.wait_for(fleet.application, "Stalled", says="typo")
    fleet.assert_still_on_hub()

    with fleet.agent.offline():
        fleet.set_available(False)
        fleet.place("edge")
        fleet.wait_for(workload, "Reconciling", "ClusterUnreachable", fleet.agent.name)
        fleet.wait_for(fleet.application, "Reconciling", says=fleet.agent.name)
        fleet.assert_still_on_hub()

    fleet.set_available(True)
    fleet.wait_until_at(fleet.edge)
    eventually_equal(lambda: parts_in(fleet.on_hub), set())
    fleet.assert_always_ran(pods=2)


def test_a_bound_claim_and_a_running_job_outlast_a_restart_of_the_agent(fleet):
    fleet.add_volume(fleet.site)
    claim = fleet.deploy(new_claim(fleet.namespace, "data"))
    with fleet.site.kubelet.holding("migrate-"):
        migration = fleet.deploy(job(fleet.namespace))
        fleet.wait_until_ready(claim)
        fleet.wait_for_pending_pod(fleet.site, "migrate")
        claim = fleet.api.refresh(claim)
        fleet.restart_agent()
    fleet.wait_until_ready(migration)
    finished = fleet.api.refresh(migration)

    fleet.assert_at_rest()

    for version in fleet.api.history(claim) + fleet.api.history(finished):
        assert outcomes_of(version) == {fleet.edge: "Deployed"}
    for version in fleet.api.history(migration):
        assert outcomes_of(version).get(fleet.edge) in (None, "Propagated", "Deployed")
    assert len(fleet.started(fleet.site, "migrate-")) == 1


def test_a_job_with_a_ttl_runs_once(fleet):
    places = {"here": (ON_HUB, fleet.hub), "there": (AT_EDGE, fleet.site)}
    jobs = [
        fleet.deploy(job(fleet.namespace, name, ttlSecondsAfterFinished=0), placement)
        for name, (placement, _) in places.items()
    ]
    # With this, there is a work to apply after the agent's restart.
    fleet.wait_until_ready(*jobs, fleet.deploy(settings(fleet.namespace)))

    eventually_equal(lambda: fleet.on_hub(kinds.JOB, "here"), {})
    eventually_equal(lambda: fleet.at_site(kinds.JOB, "there"), {})
    fleet.assert_at_rest()

    fleet.wait_until_ready(*jobs)
    for name, (_, cluster) in places.items():
        assert len(fleet.started(cluster, f"{name}-")) == 1

    for each in jobs:
        fleet.edit(each, IMAGE, "finishing:2")
    fleet.wait_until_ready(*jobs)
    for name, (_, cluster) in places.items():
        assert len(fleet.started(cluster, f"{name}-")) == 2


def test_the_clusters_own_object_is_neither_overwritten_nor_deleted(fleet):
    fleet.create_site_namespace()
    theirs = fleet.site.api.create(settings(fleet.namespace, theme="theirs"))
    cause = FOREIGN if fleet.has_our_agent else ".data.theme"

    hdpl = fleet.deploy(settings(fleet.namespace, theme="ours"))
    fleet.wait_for(hdpl, "Stalled", "ApplyFailed", cause)
    fleet.edit(hdpl, "data/theme", "still ours")
    fleet.wait_for(hdpl, "Stalled", "ApplyFailed", cause)
    fleet.wait_until_reported()
    fleet.api.delete(hdpl)

    eventually_equal(lambda: fleet.deployables() + fleet.wrappers(), [])
    assert fleet.site.api.refresh(theirs) == theirs


def test_the_clusters_own_object_is_not_deleted_though_nothing_conflicts(fleet):
    namespace = fleet.namespace
    fleet.create_site_namespace()
    fleet.add_volume(fleet.site)
    alike = [new_claim(namespace, "data"), web(namespace)]
    theirs = [fleet.site.api.create(each) for each in (settings(namespace, owner="them"), *alike)]
    # Their age is what gives them away, and the server keeps times in whole seconds.
    time.sleep(1)

    deployables = [fleet.deploy(each) for each in (settings(namespace, theme="ours"), *alike)]
    if fleet.has_our_agent:
        for each in deployables:
            fleet.wait_for(each, "Stalled", "ApplyFailed", FOREIGN)
    else:
        fleet.wait_until_ready(*deployables)
    fleet.wait_until_reported()
    for each in deployables:
        fleet.api.delete(each)

    eventually_equal(lambda: fleet.deployables() + fleet.wrappers(), [])
    assert fleet.deletes(fleet.site) == []
    assert fleet.site.api.refresh(theirs[0])["data"]["owner"] == "them"


def test_an_edit_removes_a_field_and_overrules_a_change_by_hand(fleet):
    hdpl = fleet.deploy(settings(fleet.namespace, theme="dark", beta="on", debug="on"))
    fleet.wait_until_ready(hdpl)
    original = fleet.at_site(kinds.CONFIG_MAP, "settings")

    def data_after(path, value):
        fleet.wait_until_ready(fleet.edit(hdpl, path, value))
        return fleet.site.api.refresh(original)["data"]

    assert data_after("data/debug", None) == {"theme": "dark", "beta": "on"}
    fleet.site.api.patch(original, {"data": {"theme": "pink"}})
    assert data_after("data/theme", "light") == {"theme": "light", "beta": "on"}
    assert data_after("data/beta", None) == {"theme": "light"}
    assert uid_of(fleet.site.api.refresh(original)) == uid_of(original)


def test_a_secret_loses_a_key_of_its_string_data_and_then_its_name(fleet):
    keys = {"password": "correct horse", "spare": "battery"}
    hdpl = fleet.deploy(kinds.SECRET.new(fleet.namespace, "key", stringData=keys))
    fleet.wait_until_ready(hdpl)

    fleet.wait_until_ready(fleet.edit(hdpl, "stringData/spare", None))
    assert fleet.at_site(kinds.SECRET, "key")["data"] == {"password": PASSWORD}

    fleet.wait_until_ready(fleet.edit(hdpl, "metadata/name", "login"))
    assert fleet.at_site(kinds.SECRET, "login")["data"] == {"password": PASSWORD}
    eventually_equal(lambda: fleet.at_site(kinds.SECRET, "key"), {})


def test_an_object_released_as_the_manual_says_stays_in_its_cluster(fleet):
    hdpl = fleet.deploy(settings(fleet.namespace, theme="dark"))
    fleet.wait_until_ready(hdpl)
    kept = fleet.at_site(kinds.CONFIG_MAP, "settings")
    (work,) = fleet.wrappers()

    fleet.api.patch(hdpl, {"spec": {"placement": None}})
    fleet.api.patch(work, {"spec": {"deleteOption": {"propagationPolicy": "Orphan"}}})
    fleet.hub.audit.mark_when_quiet()
    fleet.api.delete(hdpl)

    eventually_equal(fleet.deployables, [])
    eventually_equal(fleet.wrappers, [])
    eventually(lambda: not fleet.site.api.refresh(kept)["metadata"].get("ownerReferences"))
    assert uid_of(fleet.at_site(kinds.CONFIG_MAP, "settings")) == uid_of(kept)


def as_first_release_left_it(fleet, template):
    """Creates a Deployable and its wrapper as release 0.1 wrote them. Returns the Deployable."""
    name = template["metadata"]["name"]
    hdpl = fleet.deploy(template)
    fleet.api.patch(hdpl, {"metadata": {"finalizers": ["coracle.dev/hybrid-children"]}})
    entry = {"phase": "Deployed", "lastUpdateTime": "2020-01-01T00:00:00Z"}
    fleet.api.patch(hdpl, {"status": {"perDeployerStatus": {fleet.edge: entry}}}, "status")
    wrapper = MANIFEST_WORK.new_wrapper(fleet.agent.name, "", template)
    wrapper["metadata"] |= {
        "generateName": f"{template['kind'].lower()}-{fleet.namespace}-{name}-",
        "labels": {"core.hybridapp.io/controlled-by": "hybriddeployable", HOSTING: name},
        "annotations": {HOSTING: f"{fleet.namespace}/{name}"},
    }
    fleet.api.create(wrapper)
    return hdpl


def test_wrappers_of_the_first_release_are_updated_and_no_pod_restarts(fleet):
    namespace = fleet.namespace
    fleet.daemon.stop()
    fleet.create_site_namespace()
    fleet.add_volume(fleet.site)
    server = web(namespace)
    server["spec"]["template"]["spec"]["containers"][0]["env"] = [{"name": "BETA", "value": "on"}]
    templates = [server, new_claim(namespace, "data"), job(namespace)]
    deployables = [as_first_release_left_it(fleet, each) for each in templates]
    eventually_equal(lambda: fleet.at_site(kinds.DEPLOYMENT, "web")["status"]["readyReplicas"], 1)
    eventually_equal(lambda: fleet.at_site(kinds.CLAIM, "data")["status"]["phase"], "Bound")
    eventually_equal(lambda: fleet.at_site(kinds.JOB, "migrate")["status"]["succeeded"], 1)
    fleet.agent.restart()
    again = "True" if fleet.has_our_agent else "False"  # OCM's update drops what was assigned.
    eventually_equal(
        lambda: {
            payload_of(w)["kind"]: condition(w, "Applied")["status"] for w in fleet.wrappers()
        },
        {"Deployment": "True", "PersistentVolumeClaim": again, "Job": again},
    )
    wrappers = [uid_of(each) for each in fleet.wrappers()]

    fleet.start()

    fleet.wait_until_ready(*deployables)
    fleet.assert_at_rest()
    assert [uid_of(each) for each in fleet.wrappers()] == wrappers
    assert len(fleet.started(fleet.site, "web-")) == len(fleet.started(fleet.site, "migrate-")) == 1
    assert fleet.deletes(fleet.site) == []

    # The agent wrote this field before it applied server-side, so another manager holds it.
    fleet.wait_until_ready(fleet.edit(deployables[0], "spec/template/spec/containers/0/env", None))
    pod = fleet.at_site(kinds.DEPLOYMENT, "web")["spec"]["template"]["spec"]
    assert "env" not in pod["containers"][0]


def test_a_stub_is_never_deployed(fleet):
    if fleet.has_our_agent:
        pytest.skip("our agent answers a stub whose object exists")
    fleet.create_site_namespace()
    present = fleet.site.api.create(settings(fleet.namespace, theme="theirs"))
    missing = kinds.CONFIG_MAP.new(fleet.namespace, "missing")
    assembler = fleet.assemble_from_site(missing, present)

    eventually_equal(
        fleet.outcomes,
        {"missing": {fleet.edge: "ComponentNotFound"}, "settings": {fleet.edge: "Propagated"}},
    )
    fleet.wait_for(assembler, "Stalled")
    assert fleet.api.refresh(assembler)["status"]["phase"] == "Failed"

    fleet.place("home")
    eventually_equal(lambda: [[*outcomes_of(d)] for d in fleet.deployables()], [[fleet.home]] * 2)
    fleet.settle()
    assert not fleet.on_hub(kinds.CONFIG_MAP, "missing") | fleet.on_hub(
        kinds.CONFIG_MAP, "settings"
    )
    statuses = [each.body for each in fleet.writes() if each.resource == "deployables/status"]
    assert statuses
    assert [each for each in statuses if "'Deployed'" in str(each)] == []

    fleet.api.delete(assembler)
    for each in fleet.deployables():
        fleet.api.delete(each)
    eventually_equal(fleet.wrappers, [])
    assert fleet.site.api.refresh(present) == present
    assert not fleet.at_site(kinds.CONFIG_MAP, "missing")


def test_only_a_stub_that_was_answered_is_deployed(fleet):
    if not fleet.has_our_agent:
        pytest.skip("only our agent answers")
    fleet.create_site_namespace()
    present = fleet.site.api.create(settings(fleet.namespace, theme="theirs"))
    missing = kinds.CONFIG_MAP.new(fleet.namespace, "missing")
    assembler = fleet.assemble_from_site(missing, present)

    eventually_equal(
        fleet.outcomes,
        {"missing": {fleet.edge: "ComponentNotFound"}, "settings": {fleet.edge: "Deployed"}},
    )
    fleet.wait_for(assembler, "Stalled")

    fleet.place("home")
    eventually_equal(lambda: fleet.on_hub(kinds.CONFIG_MAP, "settings")["data"], present["data"])
    eventually_equal(lambda: [*fleet.outcomes()["missing"]], [fleet.home])
    fleet.assert_nothing_deleted()
    assert not fleet.on_hub(kinds.CONFIG_MAP, "missing") | fleet.at_site(
        kinds.CONFIG_MAP, "missing"
    )
    assert uid_of(fleet.site.api.refresh(present)) == uid_of(present)


def test_an_app_service_moves_once_the_cluster_runs_it(fleet, start_daemon):
    spec = {"image": "app:1", "ports": [{"port": 80}]}
    fleet.assemble(kinds.APP_SERVICE.new(fleet.namespace, "web", spec=spec))

    fleet.place("edge")
    remote = eventually(lambda: fleet.at_site(kinds.APP_SERVICE, "web"), "the AppService")
    fleet.wait_until_reported()
    fleet.assert_still_on_hub()

    start_daemon(fleet.site.daemon_kubeconfig, "--controllers=appservice")
    fleet.wait_until_at(fleet.edge)
    assert LiveService(fleet.site.api, remote).children() == {"Deployment/web", "Service/web"}
    eventually_equal(lambda: parts_in(fleet.on_hub), set())
    fleet.assert_always_ran(pods=2)


class Placement:
    """One of OCM's, whose decisions the test writes in place of OCM's scheduler."""

    def __init__(self, api, namespace):
        self._api = api
        self._stored = api.create(kinds.PLACEMENT.new(namespace, "near", spec={}))
        decision = kinds.DECISION.new(namespace, "near-decision-1")
        decision["metadata"]["labels"] = {"cluster.open-cluster-management.io/placement": "near"}
        self._decision = api.create(decision)
        self.rule = {"placementRef": reference_to(self._stored)}

    def decide(self, *clusters, count=None):
        decisions = [{"clusterName": each, "reason": ""} for each in clusters]
        selected = {"numberOfSelectedClusters": len(clusters) if count is None else count}
        self._api.patch(self._stored, {"status": selected}, "status")
        self._api.patch(self._decision, {"status": {"decisions": decisions}}, "status")


def test_a_placement_is_followed_once_its_decisions_are_complete(fleet):
    placement = Placement(fleet.api, fleet.namespace)
    placement.decide(fleet.agent.name, count=2)
    hdpl = fleet.deploy(settings(fleet.namespace, theme="dark"), ON_HUB)
    fleet.wait_until_ready(hdpl)

    fleet.repoint(hdpl, placement.rule)
    fleet.wait_for(hdpl, "Stalled", "PlacementUnresolved", "near")
    fleet.assert_nothing_deleted()
    assert fleet.wrappers() == []

    placement.decide(fleet.agent.name)
    wait_until_deployed(fleet.api, [hdpl], fleet.edge)
    eventually_equal(lambda: fleet.on_hub(kinds.CONFIG_MAP, "settings"), {})

    mark = fleet.settle()
    placement.decide()
    fleet.wait_for(hdpl, "Stalled", "PlacementUnresolved", "near")
    fleet.settle()
    assert [each for each in fleet.writes(mark) if each.verb == "delete"] == []
    assert fleet.at_site(kinds.CONFIG_MAP, "settings")["data"] == {"theme": "dark"}


def test_only_a_trusted_namespace_uses_the_placement_of_another(fleet):
    placement = Placement(fleet.api, fleet.hub.create_namespace("other"))
    placement.decide(fleet.agent.name)

    hdpl = fleet.deploy(settings(fleet.namespace), placement.rule)
    fleet.wait_for(hdpl, "Stalled", "PlacementUnresolved", "only a trusted namespace")
    assert fleet.agent.name not in str(fleet.api.refresh(hdpl)["status"])
    assert fleet.wrappers() == []

    fleet.daemon.stop()
    fleet.start(f"--hybrid-trusted-namespaces={fleet.namespace}")
    wait_until_deployed(fleet.api, [hdpl], fleet.edge)


def test_a_tenant_neither_makes_another_namespace_nor_changes_its_own(fleet):
    level = "pod-security.kubernetes.io/enforce"
    own = fleet.create_site_namespace(**{level: "restricted"})
    other = f"{fleet.namespace}-other"
    relaxed = kinds.NAMESPACE.new("", fleet.namespace)
    relaxed["metadata"]["labels"] = {level: "privileged"}
    labelled = settings(fleet.namespace)
    labelled["metadata"]["labels"] = {level: "privileged"}
    mark = fleet.site.audit.mark()

    fleet.wait_for(fleet.deploy(relaxed), "Stalled", "KindNotAllowed")
    fleet.wait_for(fleet.deploy(kinds.NAMESPACE.new("", other)), "Stalled", "KindNotAllowed")
    fleet.wait_for(fleet.deploy(kinds.CONFIG_MAP.new(other, "spy")), "Stalled", "CrossNamespace")
    fleet.wait_until_ready(fleet.deploy(labelled))
    (wrapper,) = fleet.wrappers()
    assert wrapper["spec"]["workload"]["manifests"][1:] == [
        kinds.NAMESPACE.new("", fleet.namespace)
    ]
    for each in fleet.deployables():
        fleet.api.delete(each)
    eventually_equal(lambda: fleet.deployables() + fleet.wrappers(), [])

    assert not fleet.at_site(kinds.CONFIG_MAP, "settings")
    assert fleet.site.api.refresh(own) == own
    assert fleet.site.audit.writes(other, since=mark, user=work_agent.USER) == []
    assert not fleet.site.api.find(kinds.NAMESPACE, "", other)
    assert fleet.hub.audit.writes(resource="namespaces") == []


def new_work(name, cluster, strategies, **spec):
    """`strategies` pairs each manifest with its update strategy."""
    paths = {
        "text": ".data.theme",
        "dotted": r".metadata.labels.example\.com/by",
        "number": ".spec.replicas",
        "filtered": '.spec.template.spec.containers[?(@.name=="app")].image',
        "indexed": ".spec.template.spec.containers[0].name",
        "flag": ".immutable",
    }
    asked = [{"name": key, "path": path} for key, path in paths.items()]
    configs = [
        {
            "resourceIdentifier": identifier_of(manifest),
            "updateStrategy": strategy,
            "feedbackRules": [{"type": "JSONPaths", "jsonPaths": asked}],
        }
        for manifest, strategy in strategies
    ]
    workload = {"manifests": [manifest for manifest, _ in strategies]}
    spec |= {"workload": workload, "manifestConfigs": configs}
    return kinds.MANIFEST_WORK.new(cluster, name, spec=spec)


def identifier_of(obj):
    group = obj["apiVersion"].rpartition("/")[0]
    place = {key: obj["metadata"][key] for key in ("namespace", "name")}
    return {"group": group, "resource": kinds.kind_of(obj).plural} | place


def answers_in(work):
    """For each manifest, its Applied and Available, and its feedback."""
    return {
        entry["resourceMeta"]["name"]: (
            *(condition({"status": entry}, each)["status"] for each in ("Applied", "Available")),
            {
                each["name"]: each["fieldValue"][each["fieldValue"]["type"].lower()]
                for each in entry["statusFeedback"].get("values", [])
            },
        )
        for entry in works.entries_of(work)
    }


def test_both_agents_treat_a_work_alike(fleet):
    """Coracle has no part in this one. It holds the stand-in to what OCM's agent does."""
    if fleet.has_our_agent:
        pytest.skip("test_parity.py compares our agent with OCM's")
    namespace = fleet.namespace
    fleet.create_site_namespace()

    def config_map(name, theme):
        return kinds.CONFIG_MAP.new(namespace, name, data={"theme": theme})

    def names_at_site():
        return {
            each["metadata"]["name"] for each in fleet.site.api.list(kinds.CONFIG_MAP, namespace)
        }

    apply = {"type": "ServerSideApply"}
    taken = {
        "updated": {"type": "Update"},
        "created": {"type": "CreateOnly"},
        "read": {"type": "ReadOnly"},
        "contested": apply,
        "forced": apply | {"serverSideApply": {"force": True}},
    }
    for name in taken:
        fleet.site.api.create(config_map(name, "theirs"))
    kept = config_map("kept", "ours") | {"immutable": True}
    kept["metadata"]["labels"] = {"example.com/by": "us"}
    manifests = [(config_map(name, "ours"), strategy) for name, strategy in taken.items()]
    manifests += [(config_map("absent", "ours"), taken["read"]), (kept, apply)]
    orphans = {
        "propagationPolicy": "SelectivelyOrphan",
        "selectivelyOrphans": {"orphaningRules": [identifier_of(kept)]},
    }
    manifests.append((web(namespace), apply))

    work = fleet.api.create(new_work("trial", fleet.agent.name, manifests, deleteOption=orphans))

    eventually_equal(
        lambda: answers_in(fleet.api.refresh(work)),
        {
            "updated": ("True", "True", {"text": "ours"}),
            "created": ("True", "True", {"text": "theirs"}),
            "read": ("True", "True", {"text": "theirs"}),
            "contested": ("False", "True", {"text": "theirs"}),
            "forced": ("True", "True", {"text": "ours"}),
            "absent": ("True", "False", {}),
            "kept": ("True", "True", {"text": "ours", "dotted": "us", "flag": True}),
            "web": ("True", "True", {"number": 1, "filtered": "app:1", "indexed": "app"}),
        },
    )
    work = fleet.api.refresh(work)
    assert work["metadata"]["finalizers"] == [work_agent.FINALIZER]
    for type_ in ("Applied", "Available"):
        found = condition(work, type_)
        assert (found["status"], found["observedGeneration"]) == ("False", 1)

    fleet.api.patch(work, [{"op": "remove", "path": "/spec/workload/manifests/7"}])
    eventually_equal(lambda: fleet.at_site(kinds.DEPLOYMENT, "web"), {})
    fleet.wait_until_reported()

    fleet.api.delete(work)
    eventually_equal(fleet.wrappers, [])
    assert names_at_site() - {"kube-root-ca.crt"} == {"read", "contested", "kept"}
