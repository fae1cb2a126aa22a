"""Building AppServices, and reading back what Coracle made of them."""

from typing import Any

from harness import kinds
from harness.api import Api
from harness.kinds import Kind, Object, condition
from harness.wait import TIMEOUT_S, eventually_passes

OWNER_LABEL = "coracle.dev/appservice"

CHILD_KINDS = (
    kinds.CONFIG_MAP,
    kinds.SERVICE,
    kinds.ENDPOINTS,
    kinds.DEPLOYMENT,
    kinds.STATEFUL_SET,
    kinds.INGRESS,
)


class LiveService:
    """An AppService on a server. Every method reads afresh."""

    def __init__(self, api: Api, stored: Object) -> None:
        self._api = api
        self.stored = stored
        self.namespace = stored["metadata"]["namespace"]
        self.name = stored["metadata"]["name"]

    @classmethod
    def create(cls, api: Api, namespace: str, name: str, **spec: Any) -> "LiveService":
        return cls(api, api.create(kinds.APP_SERVICE.new(namespace, name, spec=spec)))

    @classmethod
    def all_in(cls, api: Api, namespace: str) -> dict[str, "LiveService"]:
        services = (cls(api, each) for each in api.list(kinds.APP_SERVICE, namespace))
        return {each.name: each for each in services}

    def get(self) -> Object:
        return self._api.refresh(self.stored)

    def status(self) -> Object:
        return dict(self.get().get("status", {}))

    def edit(self, **spec: Any) -> None:
        """Applies a merge patch to the spec: None removes a field."""
        self._api.patch(self.stored, {"spec": spec})

    def owned(self, kind: Kind) -> dict[str, Object]:
        uid = self.stored["metadata"]["uid"]
        return {
            each["metadata"]["name"]: each
            for each in self._api.list(kind, self.namespace)
            if any(owner["uid"] == uid for owner in each["metadata"].get("ownerReferences", []))
        }

    def children(self) -> set[str]:
        """Each as "Kind/name"."""
        return {f"{kind.name}/{name}" for kind in CHILD_KINDS for name in self.owned(kind)}

    def pods(self) -> list[Object]:
        return self._api.list(kinds.POD, self.namespace, labelSelector=f"{OWNER_LABEL}={self.name}")

    def wait_for(self, type_: str, reason: str, timeout_s: float = TIMEOUT_S) -> Object:
        """Waits until that condition has `reason` for the present spec, and returns it."""
        found: Object = {}

        def check() -> None:
            service = self.get()
            found.update(condition(service, type_))
            have = (found.get("reason"), found.get("observedGeneration"))
            assert have == (reason, service["metadata"]["generation"]), service.get("status")

        eventually_passes(check, timeout_s)
        return found

    def converge(self) -> "LiveService":
        self.wait_for("Ready", "Running")
        return self
