"""RolloutPolicies, and following a rollout from outside."""

import re
from collections.abc import Iterable
from typing import Any

from harness import kinds
from harness.api import Api
from harness.kinds import Object, condition
from harness.wait import TIMEOUT_S, eventually_passes
from harness.yurtappset import new_beta_set, new_set

POLICY = "coracle.dev/rollout-policy"
APPROVED = "coracle.dev/rollout-approved"
PAUSED = "coracle.dev/rollout-paused"
RETRY = "coracle.dev/rollout-retry"

SHAPES = ("v1alpha1", "v1beta1")


def new_policy(namespace: str, *stages: Object, **spec: Any) -> Object:
    """The policy that `staged` names."""
    return kinds.ROLLOUT_POLICY.new(namespace, "careful", spec={"stages": list(stages), **spec})


def staged(manifest: Object) -> Object:
    manifest["metadata"].setdefault("annotations", {})[POLICY] = "careful"
    return manifest


def new_set_of_shape(shape: str, namespace: str, name: str, pools: Iterable[str]) -> Object:
    """A set that names its pools, and has one replica in each."""
    if shape == "v1beta1":
        return new_beta_set(namespace, name, pools=list(pools))
    return new_set(namespace, name, dict.fromkeys(pools, 1))


def wait_for_phase(
    api: Api, obj: Object, phase: str, words: str = "", timeout_s: float = TIMEOUT_S
) -> str:
    """The message of RolledOut, once it has that phase and those words for the present spec."""
    found: Object = {}

    def check() -> None:
        stored = api.refresh(obj)
        assert stored["status"]["observedGeneration"] == stored["metadata"]["generation"]
        found.update(condition(stored, "RolledOut"))
        assert found.get("reason") == f"Rollout{phase}" and words in found["message"], found

    eventually_passes(check, timeout_s)
    return str(found["message"])


def annotate(api: Api, obj: Object, key: str, value: str | None) -> None:
    api.patch(obj, {"metadata": {"annotations": {key: value}}})


def approve(api: Api, obj: Object) -> str:
    """Waits until the rollout asks for an approval, then gives and returns it."""
    message = wait_for_phase(api, obj, "AwaitingApproval")
    (approval,) = re.findall(r"approval '(.*)'", message)
    annotate(api, obj, APPROVED, approval)
    return str(approval)
