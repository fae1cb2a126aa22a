"""RolloutPolicies, and following a rollout from outside."""

import http.client
import re
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from harness import kinds
from harness.api import Api, ApiError
from harness.kinds import Kind, Object, condition
from harness.wait import TIMEOUT_S, eventually, eventually_passes
from harness.yurtappset import new_beta_set, new_set

POLICY = "coracle.dev/rollout-policy"
APPROVED = "coracle.dev/rollout-approved"
PAUSED = "coracle.dev/rollout-paused"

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


class Recording:
    """A kind's objects, and each version of them that is stored from here on, in order."""

    def __init__(self, api: Api, kind: Kind, namespace: str = "") -> None:
        self._api, self._kind, self._namespace = api, kind, namespace
        listed = api.request("GET", kind.path(namespace))
        self._versions: list[Object] = listed["items"]
        since = listed["metadata"]["resourceVersion"]
        threading.Thread(target=self._record, args=[since], daemon=True).start()

    def _record(self, since: str) -> None:
        # The watch ends with the server. If it ends sooner, `versions` fails.
        with suppress(ApiError, OSError, http.client.HTTPException):
            for _, obj in self._api.watch(self._kind, self._namespace, since):
                self._versions.append(obj)

    def versions(self) -> list[Object]:
        """Waits until they include what is stored now."""

        def numbers(objects: list[Object]) -> set[str]:
            return {each["metadata"]["resourceVersion"] for each in objects}

        stored = numbers(self._api.list(self._kind, self._namespace))
        eventually(lambda: stored <= numbers(self._versions), "the watch to catch up")
        return list(self._versions)
