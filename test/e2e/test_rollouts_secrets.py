"""The history and the rollout of a Deployable show its Secret to nobody who could not read it."""

import base64
import json
import re

import pytest

from harness import kinds
from harness.hybrid import MANIFEST_WORK, Agents, install_dialect, new_deployable, payload_of
from harness.paths import CRDS
from harness.rollout import approve, new_policy, staged, wait_for_phase
from harness.wait import eventually_equal

pytestmark = pytest.mark.slow

PASSWORDS = ["first-horse", "second-horse", "third-horse", "fourth-horse"]
CLUSTERS = ["east", "west"]
PLACEMENTS = {
    "remote": {"placementRef": {"name": "all"}},
    "local": {"deployers": [{"name": "kubernetes"}]},
}

# Whoever can read one of these could read the Secret without any history.
HOLDERS = {"deployables", "deployables/status", "manifestworks", "secrets"}

UID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
HASH = re.compile(r"[0-9a-f]{8,}")


def encoded(password):
    return base64.b64encode(password.encode()).decode()


def deploy(api):
    """One Deployable for the clusters, one for the hub, and an Application that sums them up."""
    for name in CLUSTERS:
        api.create(kinds.NAMESPACE.new("", name))
        api.create(MANIFEST_WORK.new_cluster(name))
    api.create(MANIFEST_WORK.new_rule("default", "all", CLUSTERS))
    canary = {"name": "canary", "names": ["east", "kubernetes"], "approval": "Manual"}
    api.create(new_policy("default", canary, {"name": "rest", "soak": "1s"}))
    components = [{"group": "core.hybridapp.io", "kind": "Deployable"}]
    spec = {"selector": {"matchLabels": {"app": "login"}}, "componentKinds": components}
    api.create(kinds.APPLICATION.new("default", "login", spec=spec))

    deployables = []
    for name, placement in PLACEMENTS.items():
        secret = kinds.SECRET.new("", name, data={"password": encoded(PASSWORDS[0])})
        manifest = staged(new_deployable("default", name, secret, placement=placement))
        manifest["metadata"]["labels"] = {"app": "login"}
        deployables.append(api.create(manifest))
    return deployables


def set_password(api, deployable, password):
    path = "/spec/hybridtemplates/0/template/data/password"
    api.patch(deployable, [{"op": "replace", "path": path, "value": encoded(password)}])


def wait_until_delivered(api, password):
    def delivered():
        secrets = [payload_of(each) for each in api.list(kinds.MANIFEST_WORK)]
        return [each["data"]["password"] for each in secrets + api.list(kinds.SECRET, "default")]

    eventually_equal(delivered, [encoded(password)] * 3)


def roll_out_each_password(api, deployables):
    """The second password is replaced while it waits for its approval."""
    wait_until_delivered(api, PASSWORDS[0])
    for each in deployables:  # An edit before the first status would keep the first out of history.
        eventually_equal(lambda each=each: len(api.refresh(each)["status"]["history"]), 1)
    for password in PASSWORDS[1:]:
        for each in deployables:
            set_password(api, each, password)
            wait_for_phase(api, each, "AwaitingApproval")
            if password != PASSWORDS[1]:
                approve(api, each)
                wait_for_phase(api, each, "Complete")
    wait_until_delivered(api, PASSWORDS[-1])


def test_no_other_object_has_the_data_or_a_hash(private_cluster, start_daemon):
    hub, api = private_cluster, private_cluster.api
    install_dialect(hub, MANIFEST_WORK)
    hub.install_crds(CRDS / "rolloutpolicies.yaml")
    deployables = deploy(api)
    daemon = start_daemon(hub.daemon_kubeconfig, "--log-level=debug")

    with Agents(api, MANIFEST_WORK):
        roll_out_each_password(api, deployables)

    hub.audit.mark_when_quiet(quiet_s=2)
    for each in deployables:
        assert len(api.refresh(each)["status"]["history"]) == len(PASSWORDS)
        assert api.events(each, "RolloutAwaitingApproval")

    # The audit log has all that the daemon ever stored, and not only what is left at the end.
    others = [each for each in hub.audit.writes() if each.resource not in HOLDERS]
    assert {"events", "applications/status"} <= {each.resource for each in others}
    text = json.dumps([each.body for each in others]) + daemon.output()
    assert [each for each in PASSWORDS if each in text or encoded(each) in text] == []

    # Rather than guess how a hash might be made, allow none but in the names of Events.
    for event in api.list(kinds.EVENT, "default"):
        text = text.replace(event["metadata"]["name"], "")
    assert HASH.findall(UID.sub("", text)) == []
