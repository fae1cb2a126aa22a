"""What the hub makes of what an agent writes: wrappers that it has forged, and its Lease."""

import json

import pytest

from harness import hybrid, kinds, rbac
from harness.daemon import Daemon, coracle, output_of
from harness.hybrid import (
    DISCOVERY,
    HOSTING,
    MANIFEST_WORK,
    new_deployable,
    outcomes_of,
    payload_of,
    wait_until_deployed,
)
from harness.join import renew
from harness.wait import eventually, eventually_equal

pytestmark = pytest.mark.xdist_group("hybrid-trust")

AVAILABLE = "ManagedClusterConditionAvailable"
OUTPUT_OF = "core.hybridapp.io/output-of"
ON_HUB = {"deployers": [{"name": "kubernetes"}]}
IN_WEST = {"placementRef": {"name": "west"}}
SETTINGS = {"apiVersion": "v1", "kind": "ConfigMap", "data": {"ink": "blue"}}


@pytest.fixture(scope="module")
def hub():
    with rbac.confined_cluster() as cluster:
        hybrid.install_dialect(cluster, MANIFEST_WORK)
        cluster.install_crds(hybrid.DEPLOYABLE.stand_ins)
        for name in ("east", "west"):
            cluster.api.create(kinds.NAMESPACE.new("", name))
            cluster.api.create(MANIFEST_WORK.new_cluster(name))
        yield cluster


@pytest.fixture
def tenant(hub, start_daemon):
    """A namespace with a rule named west, and a daemon that serves it."""
    name = hub.create_namespace("tenant")
    hub.api.create(MANIFEST_WORK.new_rule(name, "west", ["west"]))
    start_daemon(hub.daemon_kubeconfig, "-n", name).wait_until_started("deployable")
    return name


def forged(tenant, name, payload, dialect=MANIFEST_WORK):
    """A wrapper in west with the marks of the tenant's Deployable `settings`."""
    metadata = {"namespace": tenant, "name": "settings"}
    wrapper = dialect.new_wrapper("west", f"{tenant}-{name}", payload | {"metadata": metadata})
    wrapper["metadata"]["labels"] = {
        "core.hybridapp.io/controlled-by": "hybriddeployable",
        HOSTING: "settings",
    }
    wrapper["metadata"]["annotations"] = {HOSTING: f"{tenant}/settings"}
    return wrapper


def entry_for_west(api, hdpl):
    return api.refresh(hdpl).get("status", {}).get("perDeployerStatus", {}).get("west/west", {})


def test_a_forged_answer_changes_no_template(hub, tenant):
    api = hub.api
    hdpl = api.create(new_deployable(tenant, "settings", SETTINGS, placement=IN_WEST))
    answer = forged(tenant, "answer", SETTINGS | {"data": {"ink": "forged"}})
    eventually(lambda: entry_for_west(api, hdpl))
    (work,) = (
        each
        for each in api.list(kinds.MANIFEST_WORK, "west")
        if payload_of(each)["metadata"]["namespace"] == tenant
    )

    api.patch(work, {"metadata": {"annotations": {DISCOVERY: "completed"}}, "spec": answer["spec"]})

    eventually_equal(lambda: payload_of(api.refresh(work))["data"], SETTINGS["data"])
    assert api.refresh(hdpl)["spec"] == hdpl["spec"]


def test_a_forged_wrapper_draws_no_secret(hub, tenant):
    api = hub.api
    api.create(kinds.SECRET.new(tenant, f"{tenant}-login", stringData={"word": "horse"}))
    api.create(kinds.HYBRID_RULE.new(tenant, "any", spec={"replicas": 1}))
    api.create(forged(tenant, "bait", SETTINGS))
    login = {"apiVersion": "v1", "kind": "Secret", "name": f"{tenant}-login"}
    placement = {"placementRef": {"name": "any"}}

    hdpl = new_deployable(tenant, "settings", SETTINGS, placement=placement, dependencies=[login])
    api.create(hdpl)

    eventually_equal(lambda: outcomes_of(api.refresh(hdpl)), {"east/east": "Propagated"})
    assert not api.find(kinds.MANIFEST_WORK, "west", login["name"])


def test_a_wrapper_that_cannot_be_read_or_removed_holds_up_nothing(hub, tenant):
    api = hub.api
    api.create(forged(tenant, "unreadable", SETTINGS | {"a\0b": 1}))
    stuck = forged(tenant, "stuck", SETTINGS | {"data": {}})
    stuck["metadata"]["finalizers"] = ["example.com/never"]
    api.create(stuck)

    hdpl = api.create(new_deployable(tenant, "settings", SETTINGS, placement=ON_HUB))
    wait_until_deployed(api, [hdpl], f"{tenant}/kubernetes")
    eventually_equal(lambda: kinds.condition(api.refresh(hdpl), "Ready")["status"], "True")
    api.delete(hdpl)

    eventually_equal(lambda: api.list(kinds.HYBRID_DEPLOYABLE, tenant), [])


@pytest.mark.slow
def test_numbers_of_any_size_reach_a_wrapper_unchanged(hub, tenant):
    api = hub.api
    numbers = [1e20, 10**20, -0.0, 2**63, 2**53 + 1, 1.2345678901234567e18, 1e300, 1e-7]
    hdpl = api.create(new_deployable(tenant, "odd", SETTINGS | {"n": numbers}, placement=IN_WEST))

    eventually(lambda: outcomes_of(api.refresh(hdpl)), "a status")

    (work,) = (each for each in api.list(kinds.MANIFEST_WORK, "west") if tenant in str(each))
    assert payload_of(work)["n"] == hdpl["spec"]["hybridtemplates"][0]["template"]["n"]
    writes = hub.audit.summary("west", "manifestworks")
    assert [verb for verb, name in writes if name == work["metadata"]["name"]] == ["create"]


def test_a_rule_that_cannot_be_read_does_not_choose_every_cluster(hub, tenant):
    api = hub.api
    spec = {"targetLabels": {"matchLabels": {"a\0b": "c"}}}
    rule = api.create(kinds.HYBRID_RULE.new(tenant, "odd", spec=spec))

    placement = {"placementRef": {"name": "odd"}}
    hdpl = api.create(new_deployable(tenant, "settings", SETTINGS, placement=placement))

    ready = eventually(lambda: kinds.condition(api.refresh(hdpl), "Ready"), "a status")
    assert f"PlacementRule '{tenant}/odd' holds JSON that cannot be read" in ready["message"]
    assert outcomes_of(api.refresh(hdpl)) == {}
    eventually(lambda: api.events(rule, "Unreadable"), "an Event")


@pytest.mark.slow
def test_a_dependency_that_cannot_be_read_does_not_pass_for_an_empty_one(hub, tenant):
    api = hub.api
    odd = api.create(new_deployable(tenant, "odd", SETTINGS | {"a\0b": 1}, placement=ON_HUB))
    needs = [hybrid.reference_to(odd)]

    hdpl = new_deployable(tenant, "settings", SETTINGS, placement=IN_WEST, dependencies=needs)
    api.create(hdpl)

    eventually(lambda: "cannot be read" in json.dumps(api.refresh(hdpl).get("status")), "a failure")


def test_a_cluster_cannot_swell_the_status_of_a_deployable(hub, tenant):
    api = hub.api
    wrapper = api.create(forged(tenant, "main", SETTINGS, hybrid.DEPLOYABLE))
    for number in range(101):
        output = MANIFEST_WORK.new_wrapper("west", f"{tenant}-{number}", SETTINGS)
        output["metadata"]["labels"] = {OUTPUT_OF: "settings"}
        output["metadata"]["annotations"] = {OUTPUT_OF: f"{tenant}/settings"}
        api.create(output)
    noise = "x" * 100_000
    status = {"phase": "Failed", "message": noise, "resourceStatus": {"noise": noise}}
    api.patch(wrapper, {"status": status}, "status")

    hdpl = api.create(new_deployable(tenant, "settings", SETTINGS, placement=IN_WEST))

    eventually_equal(lambda: outcomes_of(api.refresh(hdpl)), {"west/west": "ApplyFailed"})
    eventually_equal(lambda: len(entry_for_west(api, hdpl)["outputs"]), 100)
    assert len(json.dumps(api.refresh(hdpl)["status"])) < 20_000


def test_a_cluster_that_reports_too_much_fails_the_search(hub, tenant):
    api, labels = hub.api, {"app": tenant}
    for number in range(501):
        payload = SETTINGS | {"metadata": {"namespace": tenant, "name": f"part-{number}"}}
        report = MANIFEST_WORK.new_wrapper("east", f"{tenant}-{number}", payload)
        report["metadata"]["labels"] = labels
        api.create(report)
    spec = {
        "selector": {"matchLabels": labels},
        "componentKinds": [{"group": "", "kind": "ConfigMap"}],
    }
    application = kinds.APPLICATION.new(tenant, "app", spec=spec)
    application["metadata"]["annotations"] = {DISCOVERY: "enabled"}

    api.create(application)

    eventually(lambda: "east (it reports more than 500 objects)" in str(api.refresh(application)))
    assert "components" not in api.refresh(application)["status"]


def joined(hub, period_s):
    """A new cluster, with a Lease that nobody has renewed."""
    name = hub.create_namespace("site")
    cluster = MANIFEST_WORK.new_cluster(name)
    cluster["spec"]["leaseDurationSeconds"] = period_s
    lease = kinds.LEASE.new(name, "managed-cluster-lease", spec={"holderIdentity": "coracle-agent"})
    hub.api.create(lease)
    return hub.api.create(cluster)


def test_a_cluster_is_available_while_its_lease_is_renewed_by_any_clock(hub, start_daemon):
    api = hub.api
    cluster = joined(hub, period_s=60)
    name = cluster["metadata"]["name"]
    start_daemon(hub.daemon_kubeconfig, "--controllers=managedcluster")

    def shown():
        row = output_of("get", "clusters", name, f"--kubeconfig={hub.kubeconfig}").splitlines()[1]
        _, _, available, _, _, agent = row.split(maxsplit=5)
        return [available, agent]

    eventually_equal(shown, ["no", "never connected"])
    renew(api, name, "1999-01-01T00:00:00.000000Z")
    eventually_equal(shown, ["yes", "connected"])

    api.patch(cluster, {"spec": {"leaseDurationSeconds": 1}})
    eventually_equal(shown, ["no", "lapsed"])
    lapse = kinds.condition(api.refresh(cluster), AVAILABLE)
    assert (lapse["status"], lapse["reason"]) == ("Unknown", "ManagedClusterLeaseUpdateStopped")

    api.patch(cluster, {"spec": {"leaseDurationSeconds": 60}})
    renew(api, name, "1999-01-01T00:01:00.000000Z")
    eventually_equal(shown, ["yes", "connected"])

    renew(api, name, "1999-01-01T00:02:00.000000Z", manager="registration")
    eventually_equal(shown, ["yes", "-"])


def test_roles_without_leases_leave_clusters_alone_and_the_rest_at_work(hub, tmp_path):
    api, namespace = hub.api, hub.create_namespace()
    cluster = joined(hub, period_s=60)
    rules = [
        rule
        for role in rbac.printed()
        if role["metadata"]["name"] != "coracle-managedcluster"
        for rule in role.get("rules", [])
    ]
    kubeconfig = hub.write_kubeconfig(hub.token_with(rules))
    hdpl = api.create(new_deployable(namespace, "settings", SETTINGS, placement=ON_HUB))

    with Daemon(kubeconfig, tmp_path / "log", "-n", namespace) as daemon:
        daemon.wait_until_started("managedcluster")
        wait_until_deployed(api, [hdpl], f"{namespace}/kubernetes")

    assert "status" not in api.refresh(cluster)
    planned = coracle("plan", f"--kubeconfig={kubeconfig}", "-n", namespace)
    assert planned.returncode == 0, planned.stderr
