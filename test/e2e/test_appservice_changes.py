"""Changes to an AppService that only the real server and its controllers can judge."""

import json
import time

import pytest
import yaml

from harness import kinds
from harness.api import ApiError
from harness.appservice import LiveService
from harness.daemon import Daemon, coracle, output_of
from harness.wait import eventually, eventually_equal


def images(service):
    return {
        pod["metadata"]["name"]: pod["spec"]["containers"][0]["image"] for pod in service.pods()
    }


def pod_uids(service):
    return {pod["metadata"]["uid"] for pod in service.pods()}


def test_a_restricted_namespace_refuses_the_pods_until_they_are_restricted(api, namespace, daemon):
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    api.patch(kinds.NAMESPACE.new("", namespace), {"metadata": {"labels": labels}})
    services = [
        LiveService.create(api, namespace, type_.lower(), type=type_, image="web:1")
        for type_ in ("Deployment", "StatefulSet")
    ]

    for each in services:
        assert "violates PodSecurity" in each.wait_for("Ready", "PodsFailing")["message"]
        sidecar = {"spec": {"containers": [{"name": "proxy", "image": "proxy:1"}]}}
        each.edit(podSecurity="Restricted", podTemplate=sidecar)

    for each in services:
        each.converge()


def test_correcting_the_image_replaces_a_stuck_pod(api, namespace, daemon):
    db = LiveService.create(
        api, namespace, "db", type="StatefulSet", image="crashing:1", replicas=2
    )
    db.wait_for("Ready", "PodsFailing")

    db.edit(image="db:1")
    assert images(db.converge()) == {"db-0": "db:1", "db-1": "db:1"}

    good = api.find(kinds.POD, namespace, "db-0")["metadata"]["uid"]
    db.edit(image="missing:2")
    db.wait_for("Ready", "PodsFailing")
    db.edit(image="db:1")
    assert images(db.converge()) == {"db-0": "db:1", "db-1": "db:1"}
    assert good in pod_uids(db)


def test_a_stateful_set_that_the_server_refuses_costs_no_pod(api, namespace, daemon):
    spec = {"type": "StatefulSet", "image": "db:1", "upgradeMethod": "OnDelete"}
    db = LiveService.create(api, namespace, "db", **spec).converge()
    pods = pod_uids(db)
    template = db.owned(kinds.STATEFUL_SET)["db"]["spec"]["template"]

    db.edit(image="db:2", podTemplate={"spec": {"restartPolicy": "Never"}})

    assert "restartPolicy" in db.wait_for("Reconciled", "WriteRejected")["message"]
    assert pod_uids(db) == pods
    assert db.owned(kinds.STATEFUL_SET)["db"]["spec"]["template"] == template
    db.edit(podTemplate=None)
    assert images(db.converge()) == {"db-0": "db:2"}


def test_a_misspelt_field_settles_and_can_be_corrected(api, audit, namespace, daemon):
    def with_source(key):
        return {"spec": {"volumes": [{"name": "keys", key: {"secretName": "keys"}}]}}

    web = LiveService.create(
        api, namespace, "web", image="web:1", podTemplate=with_source("secert")
    )
    assert "volumes[0].secert" in web.wait_for("Validated", "UnknownField")["message"]

    web.converge()
    mark = audit.mark_when_quiet(namespace)
    web.edit(outerServiceType="NodePort")
    web.converge()
    assert audit.summary(namespace, "deployments", mark) == []

    web.edit(podTemplate=with_source("secret"))

    (volume,) = web.converge().owned(kinds.DEPLOYMENT)["web"]["spec"]["template"]["spec"]["volumes"]
    assert set(volume) == {"name", "secret"}


@pytest.mark.parametrize(("kib", "status"), [(127, 0), (128, 1)])
def test_a_pod_template_has_a_limit(kib, status):
    template = {"metadata": {"annotations": {"notes": "a" * kib * 1024}}}
    web = kinds.APP_SERVICE.new("default", "web", spec={"image": "web:1", "podTemplate": template})

    result = coracle("render", "-f", "-", stdin=json.dumps(web))

    assert (result.returncode, "at most 128 KiB" in result.stderr) == (status, bool(status))


def test_storage_grows_if_its_class_allows_and_can_go_back_if_not(api, namespace, daemon):
    storage_class = kinds.STORAGE_CLASS.new("", namespace, provisioner="example.com/disk")
    api.create(storage_class)

    def sized(size):
        return [{"name": "data", "mountPath": "/d", "size": size, "storageClassName": namespace}]

    def requested():
        return api.refresh(claim)["spec"]["resources"]["requests"]["storage"]

    spec = {"type": "StatefulSet", "image": "db:1", "storage": sized("1Gi")}
    db = LiveService.create(api, namespace, "db", **spec).converge()
    pods = pod_uids(db)
    (claim,) = api.list(kinds.CLAIM, namespace)
    api.patch(claim, {"status": {"phase": "Bound", "capacity": {"storage": "1Gi"}}}, "status")

    db.edit(storage=sized("2Gi"))
    assert "support resize" in db.wait_for("Reconciled", "ResizeRejected")["message"]
    db.edit(storage=sized("1Gi"))
    db.converge()

    api.patch(storage_class, {"allowVolumeExpansion": True})
    db.edit(storage=sized("3Gi"))
    eventually_equal(requested, "3Gi")
    db.converge().wait_for("Resizing", "ClaimTooSmall")
    with pytest.raises(ApiError, match="not shrink"):
        db.edit(storage=sized("2Gi"))
    assert pod_uids(db) == pods
    api.delete(storage_class)


def test_a_role_without_claims_and_cron_jobs_serves_until_storage_grows(
    cluster, api, namespace, tmp_path
):
    printed = yaml.safe_load_all(output_of("rbac", "--controllers=appservice"))
    rules = [
        rule
        for each in printed
        for rule in each.get("rules", [])
        if not {"persistentvolumeclaims", "cronjobs"} & set(rule["resources"])
    ]
    kubeconfig = cluster.write_kubeconfig(cluster.token_with(rules))
    storage = {"name": "data", "mountPath": "/d", "size": "1Gi"}

    with Daemon(
        kubeconfig, tmp_path / "log", "--controllers=appservice", f"--namespace={namespace}"
    ):
        spec = {"type": "StatefulSet", "image": "db:1", "storage": [storage]}
        db = LiveService.create(api, namespace, "db", **spec).converge()
        db.edit(storage=[storage | {"size": "2Gi"}])

        assert "cannot list" in db.wait_for("Reconciled", "ResizeRejected")["message"]


@pytest.mark.parametrize("is_managed", [True, False], ids=["AppService", "Rainbond"])
def test_endpoints_are_asked_for_only_once_there_is_a_third_party(
    is_managed, cluster, api, audit, namespace, start_daemon
):
    def asks_for_endpoints():
        return any(each.path.endswith("/endpoints") for each in audit.reads(after=start))

    start = time.time()
    flags = ("--controllers=appservice", f"--namespace={namespace}")
    daemon = start_daemon(cluster.daemon_kubeconfig, *flags)
    web = LiveService.create(api, namespace, "web", image="web:1", ports=[{"port": 80}]).converge()
    web.edit(state="Stopped")
    web.wait_for("Ready", "Stopped")
    assert not asks_for_endpoints()
    assert "deprecated" not in str(daemon.logs())

    ports = [{"port": 25}]
    if is_managed:
        spec = {"type": "ThirdParty", "ports": ports, "endpoints": [{"ip": "192.0.2.1"}]}
        assert LiveService.create(api, namespace, "mail", **spec).converge().owned(kinds.ENDPOINTS)
    else:
        service = kinds.SERVICE.new(namespace, "mail", spec={"ports": ports})
        service["metadata"]["labels"] = {"creator": "Rainbond", "service_id": "mail"}
        api.create(service)
    eventually(asks_for_endpoints)
    web.edit(state="Running")
    web.converge()
