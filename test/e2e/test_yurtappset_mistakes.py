"""Slips, edits by hand and second thoughts: what runs keeps running."""

import json

import pytest

from harness import kinds
from harness.daemon import coracle
from harness.wait import eventually, eventually_equal
from harness.yurtappset import LiveSet, image_of, is_rolled_out, names_of, new_beta_set, new_set


def name_of(workload):
    return f"{workload['kind']}/{workload['metadata']['name']}"


def test_a_mistyped_selector_deletes_nothing(audit, namespace, shop):
    mark = audit.mark()

    shop.edit("nodepoolSelector/matchLabels/test", f"{namespace}s")

    stalled = shop.wait_for("Stalled")
    assert stalled["reason"] == "NoTargets" and "'spec.nodepoolSelector'" in stalled["message"]
    assert [each["message"] for each in eventually(lambda: shop.events("NoTargets"))] == [
        stalled["message"]
    ]
    shop.edit("nodepoolSelector/matchLabels/test", namespace)
    shop.wait_for("Ready")
    assert audit.summary(namespace, "deployments", mark) == []


def test_mixing_the_shapes_deletes_nothing(kubectl, audit, namespace, web):
    mark = audit.mark()
    mixed = new_beta_set(namespace, "web", topology=web.get()["spec"]["topology"])

    kubectl("replace", "-f-", stdin=json.dumps(mixed))

    stalled = web.wait_for("Stalled")
    assert stalled["reason"] == "InvalidSpec" and "'spec.topology'" in stalled["message"]
    eventually(lambda: web.events("InvalidSpec"))
    assert audit.summary(namespace, "deployments", mark) == []


def test_going_back_from_a_bad_image_restarts_no_pod(kubectl, namespace, shop, sites):
    north, south = sites
    kubectl("-n", namespace, "rollout", "restart", name_of(shop.workloads()[south]))
    shop.edit("workload/workloadTweaks", [{"pools": [north], "tweaks": {"replicas": 2}}])
    shop.converge()
    eventually_equal(lambda: len(shop.pod_uids()), 3)
    pods = shop.pod_uids()

    for image in ("missing:1", "missing:2"):
        shop.set_image(image)
        cause = f'{north} (cannot pull image "{image}")'
        eventually(lambda cause=cause: cause in shop.condition("Stalled")["message"], cause)
    shop.set_image("app:1")

    shop.converge().wait_for("Ready")
    eventually_equal(shop.pod_uids, pods)
    assert not shop.condition("Drifted")


@pytest.mark.parametrize("shape", ["web", "shop"])
def test_a_rollback_by_hand_is_drift_and_stays(request, kubectl, audit, namespace, shape):
    app_set = request.getfixturevalue(shape)
    pods = app_set.pod_uids()
    app_set.set_image("missing:1")
    eventually(lambda: "2 of 2" in app_set.condition("Stalled")["message"])
    pool, workload = min(app_set.workloads().items())

    kubectl("-n", namespace, "rollout", "undo", name_of(workload))

    assert pool in app_set.wait_for("Drifted")["message"]
    eventually(lambda: "1 of 2" in app_set.condition("Stalled")["message"])
    audit.mark_when_quiet(namespace)
    assert image_of(app_set.workloads()[pool]) == "app:1"

    app_set.set_image("app:1")
    app_set.converge().wait_for("Ready")
    eventually_equal(app_set.pod_uids, pods)
    assert not app_set.condition("Drifted")


def test_a_site_that_was_rolled_back_survives_a_second_bad_image(kubectl, namespace, shop, sites):
    north, south = sites
    shop.edit("workload/workloadTweaks", [{"pools": [north], "tweaks": {"replicas": 2}}])
    pods = shop.converge().pod_uids()
    shop.set_image("missing:1")
    eventually(lambda: "2 of 2" in shop.condition("Stalled")["message"])
    kubectl("-n", namespace, "rollout", "undo", name_of(shop.workloads()[south]))
    eventually(lambda: is_rolled_out(shop.workloads()[south]))
    shop.wait_for("Drifted")

    shop.set_image("missing:2")
    eventually(lambda: shop.condition("Stalled")["message"].count("missing:2") == 2)
    shop.set_image("app:1")

    shop.converge().wait_for("Ready")
    eventually_equal(shop.pod_uids, pods)


@pytest.mark.parametrize(
    ("edit", "path"),
    [
        ({"op": "replace", "path": "image", "value": "mine:1"}, "image"),
        ({"op": "add", "path": "args", "value": ["-v"]}, "args"),
        ({"op": "remove", "path": "ports"}, "ports"),
    ],
)
def test_an_edit_by_hand_is_not_counted_as_updated(api, shop, sites, edit, path):
    operation = edit | {"path": f"/spec/template/spec/containers/0/{edit['path']}"}

    api.patch(shop.workloads()[sites[0]], [operation])

    message = shop.wait_for("Drifted")["message"]
    assert message.endswith(f"1 of 2 pools: {sites[0]} (spec.template.spec.containers[0].{path})")
    assert shop.converge().status()["updatedWorkloads"] == 1
    eventually(lambda: shop.events("TemplateEdited"))


def test_a_server_side_apply_by_hand_is_drift(kubectl, namespace, shop, sites):
    """It makes kubectl a manager of the selector too, like the workload's creator."""
    live = shop.workloads()[sites[0]]
    edited = kinds.DEPLOYMENT.new(namespace, live["metadata"]["name"], spec=live["spec"])
    edited["spec"]["template"]["spec"]["containers"][0]["image"] = "mine:1"

    kubectl("apply", "--server-side", "--force-conflicts", "-f-", stdin=json.dumps(edited))

    assert shop.wait_for("Drifted")["message"].endswith("containers[0].image)")


def test_a_restart_a_scale_and_a_servers_defaults_are_no_drift(kubectl, namespace, shop, sites):
    probe = {"httpGet": {"port": 8080}}
    shop.edit_template("spec/template/spec/containers/0/readinessProbe", probe)
    shop.edit_template("spec/template/spec/volumes", [{"name": "a", "secret": {"secretName": "a"}}])
    north, south = (name_of(shop.converge().workloads()[each]) for each in sites)

    kubectl("-n", namespace, "rollout", "restart", north)
    kubectl("-n", namespace, "scale", north, "--replicas=2")
    for image in ("mine:1", "app:1"):
        kubectl("-n", namespace, "set", "image", south, f"app={image}")

    shop.converge()
    eventually_equal(lambda: shop.status()["updatedWorkloads"], 2)
    assert not shop.condition("Drifted")


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("spec/containers/0/ports", [{"containerPort": 80, "name": ""}]),
        ("metadata/annotations", {"unset": None}),
    ],
)
def test_blanks_that_are_never_stored_are_no_drift(shop, path, value):
    """Templating tools such as Helm write them for values that are not set."""
    shop.edit_template(f"spec/template/{path}", value)
    shop.set_image("app:2")

    assert shop.converge().wait_for("Ready")["message"] == "2 of 2 pools are healthy"


def test_a_misspelt_patch_restarts_nothing_and_is_named(cluster, api, namespace, shop, sites):
    pods = shop.pod_uids()
    patch = {"operation": "add", "path": "/spec/template/spec/containers/0/imagee", "value": "a:2"}
    tweaks = [{"pools": [sites[0]], "tweaks": {"patches": [patch]}}]
    edited = shop.get()
    edited["spec"]["workload"]["workloadTweaks"] = tweaks
    want = (
        f'unknown field "spec.template.spec.containers[0].imagee" has no effect in pool {sites[0]}'
    )
    source = f"--kubeconfig={cluster.kubeconfig}"
    planned = coracle("plan", source, "-n", namespace, "-f-", stdin=json.dumps(edited))
    assert planned.stderr == f"warning: YurtAppSet '{namespace}/shop': {want}\n"

    shop.edit("workload/workloadTweaks", tweaks)

    assert shop.wait_for("Validated", "False")["message"] == want
    assert [each["message"] for each in eventually(lambda: shop.events("UnknownField"))] == [want]
    shop.converge().edit("workload/workloadTweaks", None)
    assert not shop.converge().condition("Validated")
    assert shop.pod_uids() == pods
    assert len(api.list(kinds.REPLICA_SET, namespace)) == 2


def test_a_field_that_only_the_server_does_not_know_is_named(api, namespace, daemon):
    """Coracle does not look into a status, so this stands for a field that an old server lacks."""
    claim = {
        "metadata": {"name": "data"},
        "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
        "status": {"novelty": 1},
    }
    manifest = new_set(namespace, "db", {"north": 0, "south": 0}, kinds.STATEFUL_SET)
    manifest["spec"]["topology"]["pools"][1]["patch"] = {"spec": {"volumeClaimTemplates": [claim]}}

    db = LiveSet.create(api, manifest)

    (event,) = eventually(lambda: db.events("UnknownField"))
    field = "spec.volumeClaimTemplates[0].status.novelty"
    assert event["message"] == f'unknown field "{field}" has no effect in pool south'


def test_a_pool_that_comes_back_has_the_name_that_render_gave(api, namespace, sites, daemon):
    selector = {"matchLabels": {"test": namespace}}
    manifest = new_beta_set(namespace, "db", kinds.STATEFUL_SET, nodepoolSelector=selector)
    pools = [api.find(kinds.NODE_POOL, "", each) for each in sites]
    files = json.dumps({"apiVersion": "v1", "kind": "List", "items": [manifest, *pools]})
    rendered = json.loads(coracle("render", "-f-", "-ojson", stdin=files).stdout)["items"]
    names = {each["metadata"]["name"] for each in rendered if each["kind"] == "StatefulSet"}

    db = LiveSet.create(api, manifest).converge()

    def live_names():
        return set(names_of(db.workloads(kinds.STATEFUL_SET)).values())

    assert live_names() == names
    api.patch(pools[0], {"metadata": {"labels": {"test": "away"}}})
    eventually_equal(lambda: len(live_names()), 1)
    api.patch(pools[0], {"metadata": {"labels": {"test": namespace}}})
    eventually_equal(live_names, names)


def test_render_warns_and_still_succeeds(tmp_path):
    manifest = new_set("default", "web", {"north": 1})
    pod = manifest["spec"]["workloadTemplate"]["deploymentTemplate"]["spec"]["template"]["spec"]
    pod["containers"][0]["resource"] = {}
    (tmp_path / "web.json").write_text(json.dumps(manifest))

    result = coracle("render", "-f", tmp_path)

    assert result.returncode == 0
    in_file, on_set = result.stderr.splitlines()
    assert in_file.startswith(f"warning: {tmp_path}/web.json:1: YurtAppSet 'web': ")
    assert on_set.startswith("warning: YurtAppSet 'default/web': unknown field")
    assert "containers[0].resource" in in_file and "containers[0].resource" in on_set
    assert "kind: Deployment" in result.stdout
