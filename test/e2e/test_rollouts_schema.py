"""The RolloutPolicy CRD, and that Coracle accepts and refuses what it does."""

import json

import pytest
import yaml

from harness import kinds
from harness.daemon import coracle
from harness.paths import CRDS
from harness.rollout import new_policy, staged
from harness.schema import refusal, undescribed
from harness.yurtappset import new_set

REST = {"name": "rest"}
EXPRESSION = "spec.stages[0].selector.matchExpressions[0]"


def stage(**fields):
    return {"stages": [{"name": "canary", "names": ["north"]} | fields, REST]}


def selecting(**expression):
    return stage(selector={"matchExpressions": [{"key": "ring"} | expression]})


def numbered(count):
    return {"stages": [{"name": f"s{index}", "names": ["north"]} for index in range(count)]}


GOOD = [
    {},
    numbered(32),
    stage(name="a" * 63, approval="Manual"),
    stage(name="0-a", names=None, selector={"matchLabels": {"example.com/ring": ""}}),
    selecting(operator="In", values=["canary"]),
    selecting(operator="DoesNotExist"),
    *(stage(soak=each) for each in ("0s", "1.5h", "1h30m", "500ms", "8784h")),
    *(stage(maxConcurrent=each) for each in (1, 2**31 - 1, "1%", "100%")),
    *({"maxFailures": each} for each in (0, 3, "0%", "100%")),
    {"progressDeadline": "1ms", "onFailure": "Rollback"},
]

# Each has the path that Coracle must name.
BAD = [
    ("spec.stages", {"stages": None}),
    ("spec.stages", {"stages": []}),
    ("spec.stages", numbered(33)),
    ("spec.stages[0]", {"stages": ["canary"]}),
    ("spec.stages[0]", stage(names=None)),
    ("spec.stages[0]", stage(name="rest")),
    *(("spec.stages[0].name", stage(name=each)) for each in (None, "", "A", "a@b", "a" * 64)),
    ("spec.stages[0].names", stage(names=[])),
    ("spec.stages[0].names[0]", stage(names=[""])),
    ("spec.stages[0].selector", stage(selector={})),
    ("spec.stages[0].selector", stage(selector={"matchLabels": {}})),
    ("spec.stages[0].selector", stage(selector={"matchExpressions": []})),
    ("spec.stages[0].selector.matchLabels[ring]", stage(selector={"matchLabels": {"ring": 1}})),
    ("spec.stages[0].selector.matchLables", stage(selector={"matchLables": {"ring": "a"}})),
    (f"{EXPRESSION}.operator", selecting(operator="Is", values=["a"])),
    (EXPRESSION, selecting(operator="In")),
    (EXPRESSION, selecting(operator="Exists", values=["a"])),
    *(("spec.stages[0].soak", stage(soak=each)) for each in (10, "", "10", "-1m", "1d", "8785h")),
    *(
        ("spec.stages[0].maxConcurrent", stage(maxConcurrent=each))
        for each in (0, -1, 1.5, "2", "0%", "101%")
    ),
    ("spec.stages[0].approval", stage(approval="manual")),
    ("spec.stages[0].saok", stage(saok="1m")),
    *(("spec.progressDeadline", {"progressDeadline": each}) for each in (600, "0s", "8785h")),
    *(("spec.maxFailures", {"maxFailures": each}) for each in (-1, "1", "101%")),
    ("spec.onFailure", {"onFailure": "Continue"}),
]

CASES = [*(("", spec) for spec in GOOD), *BAD]


@pytest.mark.parametrize(("path", "spec"), CASES, ids=[each[0] or "good" for each in CASES])
def test_the_server_and_coracle_agree(api, path, spec):
    policy = new_policy("default", REST)
    policy["spec"] |= spec
    dry_run = kinds.ROLLOUT_POLICY.path("default") + "?dryRun=All&fieldValidation=Strict"
    objects = [policy, staged(new_set("default", "shop", {"north": 1}))]

    refused = refusal(api.request, "POST", dry_run, policy)
    rendered = coracle("render", "-f-", stdin="\n---\n".join(map(json.dumps, objects)))

    if path:
        assert refused
        assert f"RolloutPolicy 'careful': '{path}'" in rendered.stderr
    else:
        assert (refused, rendered.returncode, rendered.stderr) == ("", 0, "")


def test_every_field_is_described():
    (version,) = yaml.safe_load((CRDS / "rolloutpolicies.yaml").read_text())["spec"]["versions"]

    assert list(undescribed(version["schema"]["openAPIV3Schema"], "")) == []
