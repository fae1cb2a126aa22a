"""What a set says of its pools, in its status, in `get` and `describe`, and in metrics."""

import json

import pytest

from harness import kinds, rbac
from harness.appservice import LiveService
from harness.daemon import coracle, output_of
from harness.kubelet import set_ready
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.wait import eventually, eventually_equal, eventually_passes
from harness.yurtappset import UNOBSERVED, LiveSet, new_set


def ask(cluster, namespace, *words):
    return output_of(*words, f"--kubeconfig={cluster.kubeconfig}", "-n", namespace)


def pools_of(record):
    return {each["name"]: each for each in record["pools"]}


def refuse_pods(api, namespace):
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    api.patch(kinds.NAMESPACE.new("", namespace), {"metadata": {"labels": labels}})


def test_a_set_that_nobody_has_looked_at_is_not_observed(api, namespace):
    assert api.create(new_set(namespace, "web", {}))["status"] == UNOBSERVED


def test_a_rollout_past_its_deadline_names_the_pools(shop, sites):
    shop.edit_template("spec/progressDeadlineSeconds", 1)
    shop.set_image("unready:1")

    both = f"2 of 2 pools are failing: {sites[0]} ("

    def check():
        app_set = shop.get()
        assert kinds.condition(app_set, "Ready")["status"] == "False"
        for type_ in ("Stalled", "AppReady"):
            assert kinds.condition(app_set, type_)["message"].startswith(both)

    eventually_passes(check)
    eventually(lambda: shop.events("PoolsFailing"))


def test_a_mended_patch_is_not_blamed_for_the_pod_that_it_replaces(api, namespace, daemon):
    """A pool's patch makes no revision, so the old pod and the new one have the same labels."""

    def patch(image):
        return {"spec": {"template": {"spec": {"containers": [{"name": "app", "image": image}]}}}}

    manifest = new_set(namespace, "web", {"north": 1})
    manifest["spec"]["topology"]["pools"][0]["patch"] = patch("missing:1")
    web = LiveSet.create(api, manifest)
    web.wait_for("Stalled")

    web.edit("topology/pools/0/patch", patch("unready:2"))

    want = "1 of 1 pool is progressing: north (0 of 1 pods available)"
    eventually_equal(lambda: len(web.pod_uids()), 2)
    eventually_equal(lambda: web.condition("Ready")["message"], want)
    assert not web.condition("Stalled")


def test_a_set_whose_pods_are_all_down_is_not_ready(api, namespace, web):
    assert web.wait_for("Ready")["message"] == "2 of 2 pools are healthy"

    for pod in api.list(kinds.POD, namespace):
        set_ready(api, pod, False)

    want = (
        "2 of 2 pools are progressing: north (0 of 2 pods available), south (0 of 1 pods available)"
    )
    eventually_equal(lambda: web.condition("Reconciling")["message"], want)
    assert web.condition("Ready")["status"] == "False"


def test_statefulsets_whose_pods_are_refused_are_failing(cluster, api, namespace, daemon):
    refuse_pods(api, namespace)

    store = LiveSet.create(api, new_set(namespace, "store", {"north": 1}, kinds.STATEFUL_SET))
    db = LiveService.create(api, namespace, "db", type="StatefulSet", image="db:1")

    message = store.wait_for("Stalled")["message"]
    assert message.startswith("1 of 1 pool is failing: north (") and "PodSecurity" in message
    assert "PodSecurity" in db.wait_for("Stalled", "PodsFailing")["message"]
    assert db.status()["phase"] == "abnormal"
    assert "abnormal" in ask(cluster, namespace, "get", "appservices")


def test_get_and_describe_show_each_pool(cluster, kubectl, namespace, shop, sites, tmp_path):
    north, south = sites
    tweak = {"containerImages": [{"name": "app", "targetImage": "missing:2"}]}
    shop.edit("workload/workloadTweaks", [{"pools": [north, "nowhere"], "tweaks": tweak}])
    shop.wait_for("Stalled")
    names = {pool: each["metadata"]["name"] for pool, each in shop.workloads().items()}
    kubectl("-n", namespace, "set", "image", f"deployment/{names[south]}", "app=mine:1")
    shop.wait_for("Drifted")
    eventually(lambda: not shop.condition("Reconciling"), "the south to roll")

    record = json.loads(ask(cluster, namespace, "describe", "yurtappset", "shop", "-ojson"))

    pools = pools_of(record)
    assert (record["health"], record["message"]) == ("Failed", shop.condition("Ready")["message"])
    assert pools[north]["cause"] == 'cannot pull image "missing:2"'
    assert (pools[north]["health"], pools[north]["revision_number"]) == ("Failed", 2)
    assert (pools[south]["health"], pools[south]["images"]) == ("Healthy", ["mine:1"])
    assert (pools[south]["drift"], pools[south]["updated"]) == (
        "spec.template.spec.containers[0].image",
        False,
    )
    assert [each["reason"] for each in record["warnings"]] == ["UnknownPool"]

    row = ask(cluster, namespace, "get", "yas").splitlines()[1].split()
    assert row[:7] == [namespace, "shop", "Failed", "1/2", "0/2", "1", "2"]
    lines = ask(cluster, namespace, "describe", "yas/shop").splitlines()
    assert any(
        line.split()[:2] == [north, names[north]] and "cannot pull" in line for line in lines
    )

    def from_dump(resources):
        dump = tmp_path / "dump.yaml"
        dump.write_text(kubectl("-n", namespace, "get", resources, "-oyaml"))
        return json.loads(output_of("describe", "yas", "shop", "-f", dump, "-ojson"))

    assert from_dump("yas,nodepools,deployments,controllerrevisions,pods") == record
    bare = pools_of(from_dump("yas,deployments,pods"))
    assert (bare[north]["cause"], bare[south]["health"]) == (pools[north]["cause"], "Healthy")


def test_a_dump_of_the_set_alone_does_not_pass_for_healthy(kubectl, namespace, shop, sites):
    dump = kubectl("-n", namespace, "get", "yas", "-ojson")

    (record,) = json.loads(coracle("get", "yas", "-f-", "-ojson", stdin=dump).stdout)["items"]

    assert record["health"] == "Unknown"
    assert record["message"] == "cannot see any NodePool, nor 2 of the set's 2 workloads"


def test_describe_knows_which_write_the_server_refused(cluster, namespace, web):
    web.edit("topology/pools/0/patch", {"spec": {"minReadySeconds": -1}})
    web.wait_for("Stalled")

    pools = pools_of(json.loads(ask(cluster, namespace, "describe", "yas", "web", "-ojson")))

    assert (pools["north"]["health"], pools["south"]["health"]) == ("Failed", "Healthy")
    assert "spec.minReadySeconds" in pools["north"]["cause"]


def test_metrics_follow_a_set(api, namespace, start_daemon):
    monitor = Monitor(start_daemon(None, f"--namespace={namespace}", *MONITOR_FLAGS))
    web = LiveSet.create(api, new_set(namespace, "web", {"north": 1, "south": 1})).converge()
    web.wait_for("Ready")
    assert monitor.values("coracle_yurtappset_pools", health="Healthy") == [2]

    containers = [{"name": "app", "image": "crashing:1"}]
    web.edit("topology/pools/0/patch", {"spec": {"template": {"spec": {"containers": containers}}}})

    assert "keeps crashing with exit code 1" in web.wait_for("Stalled")["message"]
    assert monitor.values("coracle_yurtappset_pools", yurtappset="web", health="Failed") == [1]
    assert monitor.values("coracle_yurtappset_health", health="Failed", reason="PoolsFailing") == [
        1
    ]
    api.delete(web.stored)
    eventually_equal(lambda: monitor.values("coracle_yurtappset_health"), [])


@pytest.mark.parametrize("controller", ["yurtappset", "appservice"])
def test_the_roles_of_the_first_release_are_still_enough(
    cluster, api, namespace, start_daemon, controller
):
    """They let neither controller list Events, and only one list pods."""
    added = {"events", "pods"} if controller == "yurtappset" else {"events"}

    def is_new(resource, rule):
        return resource in added and "list" in rule["verbs"]

    flags = (f"--controllers={controller}", f"--namespace={namespace}")
    rules = [
        rule | {"resources": resources}
        for role in rbac.printed(flags[0])
        for rule in role.get("rules", [])
        if (resources := [each for each in rule["resources"] if not is_new(each, rule)])
    ]
    kubeconfig = cluster.write_kubeconfig(cluster.token_with(rules))
    start_daemon(kubeconfig, *flags)

    if controller == "yurtappset":
        LiveSet.create(api, new_set(namespace, "web", {"north": 1})).wait_for("Ready")
    else:
        LiveService.create(api, namespace, "web", image="web:1").converge()

    eventually_equal(lambda: coracle("plan", f"--kubeconfig={kubeconfig}", *flags).returncode, 0)
