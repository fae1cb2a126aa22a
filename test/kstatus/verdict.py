"""What the kstatus library and `coracle get` make of an object, and that the two agree."""

import json
import subprocess

from harness import kinds
from harness.daemon import output_of
from harness.kinds import condition
from harness.paths import ROOT
from harness.wait import eventually_passes

PROGRAM = ROOT / "out/kstatus"  # hack/test builds it from main.go

KSTATUS_OF_HEALTH = {
    "Healthy": "Current",
    "Progressing": "InProgress",
    "Unknown": "InProgress",
    "Failed": "Failed",
}


def kstatus_of(obj):
    printed = subprocess.check_output([PROGRAM], input=json.dumps(obj), text=True, timeout=60)
    return json.loads(printed)["status"]


def health_of(cluster, app_set):
    name, namespace = app_set["metadata"]["name"], app_set["metadata"]["namespace"]
    flags = ("-n", namespace, "-o", "json", f"--kubeconfig={cluster.kubeconfig}")
    return json.loads(output_of("get", "yurtappsets", name, *flags))["items"][0]["health"]


def assert_verdict(cluster, obj, *healths):
    """kstatus reads `obj` as one of `healths`, and `coracle get` says the same of a set."""
    kstatus = kstatus_of(obj)
    assert kstatus in {KSTATUS_OF_HEALTH[each] for each in healths}, obj.get("status")
    if obj["kind"] == kinds.YURT_APP_SET.name:
        health = health_of(cluster, obj)
        assert health in healths
        assert KSTATUS_OF_HEALTH[health] == kstatus


def assert_conditions(obj):
    """Ready is always there. Reconciling and Stalled are there only while they are true."""
    kstatus = kstatus_of(obj)
    ready, reconciling, stalled = (
        condition(obj, each).get("status") for each in ("Ready", "Reconciling", "Stalled")
    )
    assert ready in ({"True"} if kstatus == "Current" else {"False", "Unknown"})
    assert stalled == ("True" if kstatus == "Failed" else None)
    # One part may be on its way while another has failed.
    allowed = {"Current": {None}, "InProgress": {"True"}, "Failed": {None, "True"}}
    assert reconciling in allowed[kstatus]


def wait_for_verdict(cluster, live, *healths):
    """Waits until Coracle reports one of `healths` for the present spec. Returns the object."""
    seen = []

    def check():
        obj = live.get()
        # Until then kstatus says InProgress, whatever Coracle will go on to write.
        assert obj["status"]["observedGeneration"] == obj["metadata"]["generation"]
        assert_verdict(cluster, obj, *healths)
        assert_conditions(obj)
        seen.append(obj)

    eventually_passes(check)
    return seen[0]
