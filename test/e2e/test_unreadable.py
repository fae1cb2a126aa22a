"""Objects that the server stores, and that JSON parsers have trouble with."""

import json

import pytest

from harness.daemon import coracle
from harness.rollout import new_policy, staged, wait_for_phase
from harness.wait import eventually
from harness.yurtappset import LiveSet, image_of, new_set

CONTAINER = "spec.workloadTemplate.deploymentTemplate.spec.template.spec.containers[0]"


def container_of(app_set):
    template = app_set["spec"]["workloadTemplate"]["deploymentTemplate"]
    return template["spec"]["template"]["spec"]["containers"][0]


def with_requests(namespace, requests):
    """The text of a set, with `requests` spelled as given."""
    app_set = new_set(namespace, "web", {"north": 0})
    container_of(app_set)["resources"]["requests"] = "REQUESTS"
    return json.dumps(app_set).replace('"REQUESTS"', requests)


NUMBERS = '{"memory": 1e20, "ephemeral-storage": 100000000000000000000, "cpu": -0}'


def test_large_numbers_reach_a_child_and_stay(api, kubectl, audit, namespace, daemon):
    stored = kubectl("apply", "-ojson", "-f-", stdin=with_requests(namespace, NUMBERS))

    web = LiveSet(api, json.loads(stored)).converge()

    (container,) = web.workloads()["north"]["spec"]["template"]["spec"]["containers"]
    requests = {"memory": "100E", "ephemeral-storage": "100E", "cpu": "0"}
    assert container["resources"]["requests"] == requests
    assert [verb for verb, _ in audit.summary(namespace, "deployments")] == ["create"]


@pytest.mark.parametrize("start", ["", "# YAML\n"])
def test_large_numbers_in_a_file(start):
    result = coracle("render", "-f-", "-ojson", stdin=start + with_requests("default", NUMBERS))

    assert (result.returncode, result.stderr) == (0, "")
    assert f'{{"cpu":0,"ephemeral-storage":{10**20},"memory":{10**20}}}' in result.stdout


def spoilt(namespace, name, value):
    """The text of a set. Python's own JSON does not nest deeply enough."""
    app_set = new_set(namespace, name, {"north": 0})
    container_of(app_set)["odd"] = "VALUE"
    return json.dumps(app_set).replace('"VALUE"', value)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ('{"a\\u0000b": 1}', "a key holds a NUL"),
        pytest.param(
            "[" * 2100 + "]" * 2100, "nested deeper than 2048 levels", marks=pytest.mark.slow
        ),
    ],
    ids=["nul", "deep"],
)
def test_a_set_gets_one_event_and_stops_no_other(cluster, namespace, start_daemon, value, cause):
    api, kubectl = cluster.api, cluster.kubectl
    target = ("--namespace", namespace, "yurtappset", "odd")
    uid = kubectl(
        "create", "-f-", "-ojsonpath={.metadata.uid}", stdin=spoilt(namespace, "odd", value)
    )
    odd = {"metadata": {"uid": uid}}
    start_daemon(cluster.daemon_kubeconfig, "-n", namespace)
    try:
        eventually(lambda: api.events(odd), "an Event")
        kubectl("label", *target, "edited=yes")
        LiveSet.create(api, new_set(namespace, "web", {"north": 0})).converge()
        planned = coracle("plan", f"--kubeconfig={cluster.kubeconfig}", "-n", namespace)
    finally:
        kubectl("delete", *target)

    (event,) = api.events(odd)
    assert (event["type"], event["reason"], event["count"]) == ("Warning", "Unreadable", 1)
    assert event["message"].endswith(f"is left alone: {cause}, under '{CONTAINER}'")
    assert planned.returncode == 0 and event["message"] in planned.stderr


@pytest.mark.slow
def test_a_policy_gets_one_event_and_holds_its_sets(api, namespace, daemon):
    policy = api.create(new_policy(namespace, {"name": "all"}))
    sets = [LiveSet.create(api, staged(new_set(namespace, name, {"north": 0}))) for name in "ab"]
    for each in sets:
        wait_for_phase(api, each.stored, "Complete")

    stages = [{"name": "all", "selector": {"matchLabels": {"a\0b": "c"}}}]
    api.patch(policy, {"spec": {"stages": stages}})
    eventually(lambda: api.events(policy), "an Event")
    for each in sets:
        each.set_image("app:2")

    for each in sets:
        wait_for_phase(api, each.stored, "Held", "RolloutPolicy 'careful' holds JSON that cannot")
        assert image_of(each.workloads()["north"]) == "app:1"
    (event,) = api.events(policy)
    assert (event["reason"], event["count"]) == ("Unreadable", 1)
    assert event["message"].endswith("NUL, under 'spec.stages[0].selector.matchLabels'")
