"""Sets of the v1beta1 shape, and the CRDs and permissions that NodePools can come with."""

import pytest

from harness import kinds, rbac
from harness.openyurt import OPENYURT_CRDS, install_openyurt_crds, without_webhook
from harness.paths import CRDS
from harness.wait import eventually, eventually_equal
from harness.yurtappset import LiveSet, image_of, names_of, new_beta_set, new_node_pool, new_set

SET_CRD = kinds.CRD.new("", "yurtappsets.apps.openyurt.io")
POOL_CRD = kinds.CRD.new("", "nodepools.apps.openyurt.io")


def test_a_failing_tweak_fails_its_pool_alone(api, audit, namespace, daemon):
    north, south = (
        api.create(new_node_pool(f"{namespace}-{side}", test=namespace))["metadata"]["name"]
        for side in ("north", "south")
    )
    selector = {"matchLabels": {"test": namespace}}
    shop = LiveSet.create(api, new_beta_set(namespace, "shop", nodepoolSelector=selector))
    names = names_of(shop.converge().workloads())
    mark = audit.mark_when_quiet(namespace)

    image = {"containerImages": [{"name": "app", "targetImage": "app:2"}]}
    broken = {"patches": [{"operation": "remove", "path": "/spec/nothing"}]}
    shop.edit(
        "workload/workloadTweaks",
        [{"nodepoolSelector": {}, "tweaks": image}, {"pools": [north], "tweaks": broken}],
    )

    message = eventually(lambda: shop.condition("AppUpdated")["message"])
    assert message.startswith(
        f"pool '{north}': 'spec.workload.workloadTweaks[1].tweaks.patches[0]'"
    )
    assert "'/spec/nothing'" in message
    assert audit.summary(namespace, "deployments", mark) == [("patch", names[south])]
    assert image_of(shop.workloads()[south]) == "app:2"
    eventually(lambda: shop.events("Failed UpdateWorkload"))

    shop.edit("workload/workloadTweaks/1", None)
    shop.converge()
    eventually_equal(lambda: shop.status()["updatedWorkloads"], 2)


def test_forbidden_node_pools_are_not_taken_for_none(cluster, api, namespace, start_daemon):
    api.create(new_node_pool(namespace))
    first = start_daemon()
    shop = LiveSet.create(api, new_beta_set(namespace, "shop", pools=[namespace])).converge()
    first.stop()
    names = names_of(shop.workloads())
    rules = [
        rule | {"resources": resources}
        for role in rbac.printed("--controllers=yurtappset")
        for rule in role.get("rules", [])
        if (resources := [each for each in rule["resources"] if each != "nodepools"])
    ]

    start_daemon(cluster.write_kubeconfig(cluster.token_with(rules)), "--controllers=yurtappset")

    eventually_equal(lambda: shop.condition("PoolFound")["reason"], "NodePoolsUnavailable")
    LiveSet.create(api, new_set(namespace, "web", {"north": 1})).converge()
    assert names_of(shop.workloads()) == names


def store_as(api, crd, version, **spec):
    versions = api.refresh(crd)["spec"]["versions"]
    versions = [each | {"storage": each["name"] == version} for each in versions]
    api.patch(crd, {"spec": {"versions": versions, **spec}})


def add_pool(api, app_set, name, version):
    api.create(new_node_pool(name, version))
    eventually(lambda: name in app_set.workloads(), f"a workload in {name}")
    app_set.converge(pods_run=False)


@pytest.fixture(scope="module")
def crd_server():
    with rbac.confined_cluster() as cluster:
        yield cluster


@pytest.fixture
def crd_cluster(crd_server):
    """An API server with no CRDs, shared by the tests that change them."""
    for crd in crd_server.api.list(kinds.CRD):
        # Objects that cannot be converted cannot be deleted.
        crd_server.api.patch(crd, {"spec": {"conversion": {"strategy": "None", "webhook": None}}})
    crd_server.kubectl("delete", "crds", "--all")
    return crd_server


@pytest.mark.xdist_group("yurtappset-crds")
@pytest.mark.slow
def test_node_pools_may_come_late_and_storage_versions_change(crd_cluster, start_daemon):
    api = crd_cluster.api
    crd_cluster.install_crds()
    daemon = start_daemon(crd_cluster.daemon_kubeconfig, "--controllers=yurtappset")
    shop = LiveSet.create(api, new_beta_set("default", "shop", nodepoolSelector={}))
    eventually_equal(lambda: shop.condition("PoolFound")["status"], "Unknown")
    LiveSet.create(api, new_set("default", "web", {"north": 1})).converge(pods_run=False)

    crd_cluster.install_crds(CRDS / "optional")
    add_pool(api, shop, "north", "v1beta2")
    mark = crd_cluster.audit.mark()

    store_as(api, SET_CRD, "v1alpha1")
    store_as(api, POOL_CRD, "v1beta1")
    add_pool(api, shop, "south", "v1beta1")

    # One NodePool is still stored in the old version, so now no list can succeed.
    daemon.stop()
    store_as(api, POOL_CRD, "v1beta1", conversion=without_webhook())
    start_daemon(crd_cluster.daemon_kubeconfig, "--controllers=yurtappset")
    eventually_equal(lambda: shop.condition("PoolFound")["status"], "Unknown")
    LiveSet.create(api, new_set("default", "other", {})).converge(pods_run=False)

    writes = crd_cluster.audit.summary("default", "deployments", mark)
    assert writes == [("create", names_of(shop.workloads())["south"])]


@pytest.mark.xdist_group("yurtappset-crds")
@pytest.mark.skipif(not OPENYURT_CRDS.is_dir(), reason="OpenYurt's files are not here")
@pytest.mark.slow
def test_openyurt_crds_without_their_webhook(crd_cluster, start_daemon, tmp_path):
    api, audit = crd_cluster.api, crd_cluster.audit
    flags = (crd_cluster.daemon_kubeconfig, "--controllers=yurtappset")
    namespace = crd_cluster.create_namespace()

    # The newest stores the v1beta1 shape, and the older two v1alpha1.
    for release in ("openyurt", "openyurt-v1.4.4", "yurt-app-manager"):
        install_openyurt_crds(crd_cluster, release, tmp_path)
        daemon = start_daemon(*flags)
        if release == "openyurt":
            manifest = new_beta_set(namespace, "shop", nodepoolSelector={})
            add_pool(api, LiveSet.create(api, manifest), "north", "v1beta2")
        else:
            LiveSet.create(api, new_set(namespace, release, {"north": 1})).converge(pods_run=False)
        assert daemon.logs("cannot watch; retrying") == []

        mark = audit.mark_when_quiet()
        daemon.stop()
        second = start_daemon(*flags).wait_until_started("yurtappset")
        audit.mark_when_quiet()
        assert audit.writes(since=mark) == [], release
        second.stop()
