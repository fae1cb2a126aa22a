"""kstatus on an AppService, in each state that it can be in."""

import pytest

from harness import kinds
from harness.appservice import LiveService
from harness.kubelet import set_ready
from trouble import REFUSERS, refuse_pods, wait_for_pods, wait_for_refusal
from verdict import assert_verdict, wait_for_verdict

either_type = pytest.mark.parametrize("type_", ["Deployment", "StatefulSet"])


@pytest.fixture
def create(api, namespace):
    def create_service(name="web", image="app:1", **spec):
        return LiveService.create(api, namespace, name, image=image, ports=[{"port": 80}], **spec)

    return create_service


def test_just_created_while_no_daemon_runs(cluster, create):
    assert_verdict(cluster, create().get(), "Progressing")


@either_type
def test_starting(cluster, api, namespace, create, daemon, type_):
    web = create(image="unready:1", type=type_)

    (pod,) = wait_for_pods(api, namespace, "unready:1")
    wait_for_verdict(cluster, web, "Progressing")

    set_ready(api, pod, True)
    wait_for_verdict(cluster, web, "Healthy")


@either_type
def test_ready(cluster, create, daemon, type_):
    wait_for_verdict(cluster, create(type=type_).converge(), "Healthy")


@either_type
@pytest.mark.parametrize("image", ["missing:1", "crashing:1"])
def test_a_pod_that_backs_off(cluster, api, namespace, create, daemon, image, type_):
    web = create(image=image, type=type_)

    wait_for_pods(api, namespace, image)
    wait_for_verdict(cluster, web, "Failed")


def test_a_name_conflict(cluster, api, namespace, create, daemon):
    stranger = api.create(kinds.SERVICE.new(namespace, "web", spec={"ports": [{"port": 1}]}))

    web = create()
    web.wait_for("Reconciled", "NameConflict")
    wait_for_verdict(cluster, web, "Failed")

    api.delete(stranger)
    wait_for_verdict(cluster, web, "Healthy")


@pytest.mark.parametrize("refuser", REFUSERS)
def test_a_statefulset_whose_pods_are_refused(
    cluster, api, kubectl, namespace, create, daemon, refuser
):
    words = refuse_pods(kubectl, namespace, refuser)

    web = create(type="StatefulSet")

    wait_for_refusal(api, namespace, words)
    wait_for_verdict(cluster, web, "Failed")


def test_waiting_for_a_dependency(cluster, api, namespace, create, daemon):
    create("db", image="unready:1")
    (db_pod,) = wait_for_pods(api, namespace, "unready:1")

    web = create(dependencies=[{"name": "db"}])
    web.wait_for("DependenciesReady", "DependencyNotReady")
    wait_for_verdict(cluster, web, "Progressing")

    set_ready(api, db_pod, True)
    wait_for_verdict(cluster, web, "Healthy")
