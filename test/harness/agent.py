"""Coracle's own agent, and a cluster that it serves."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from harness import kinds
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.kinds import Kind, Object, condition
from harness.paths import CORACLE
from harness.relay import Relay
from harness.wait import eventually


class Agent(Daemon):
    """`coracle agent` for the cluster `name`. A `with` block stops it."""

    COMMAND = "agent"

    def __init__(
        self,
        name: str,
        hub_kubeconfig: Path,
        kubeconfig: Path,
        log_path: Path,
        *flags: str,
        binary: Path = CORACLE,
    ) -> None:
        own = (f"--cluster-name={name}", f"--hub-kubeconfig={hub_kubeconfig}")
        super().__init__(kubeconfig, log_path, *own, *flags, binary=binary)


def identifier(manifest: Object) -> Object:
    """How the options of a work name `manifest`."""
    return {
        "group": manifest["apiVersion"].rpartition("/")[0],
        "resource": kinds.kind_of(manifest).plural,
        "namespace": manifest["metadata"].get("namespace", ""),
        "name": manifest["metadata"]["name"],
    }


def config(manifest: Object, **options: Any) -> Object:
    """An entry of `spec.manifestConfigs`."""
    return {"resourceIdentifier": identifier(manifest), **options}


def applying(**options: Any) -> Object:
    """The `updateStrategy` for server-side apply."""
    return {"type": "ServerSideApply", "serverSideApply": options}


def manifest_conditions(work: Object, type_: str) -> list[Object]:
    """The condition of that type for each manifest, or {}."""
    entries = work.get("status", {}).get("resourceStatus", {}).get("manifests", [])
    return [condition({"status": entry}, type_) for entry in entries]


class Site:
    """One test's use of a hub and a cluster, for the length of a `with` block.

    `name` is its namespace on the hub, and `namespace` one in the cluster. Its agents reach the hub
    through `link`, and keep their copies in `home`.
    """

    def __init__(self, hub: Cluster, cluster: Cluster, folder: Path) -> None:
        self.hub, self.cluster, self.api = hub, cluster, cluster.api
        self.name = hub.create_namespace("edge")
        self.namespace = cluster.create_namespace("shop")
        self.home = f"agent-{self.name}"
        self.agents: list[Agent] = []
        self._folder = folder
        self._cleanup = ExitStack()

    def __enter__(self) -> "Site":
        self.link = self._cleanup.enter_context(Relay(self.hub))
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @property
    def agent(self) -> Agent:
        return self.agents[-1]

    def start(self, *flags: str, hub_token: str = "", token: str = "") -> Agent:
        """Does not wait. By default the agent may do anything on both sides."""
        hub = self.hub.write_kubeconfig(hub_token, f"https://127.0.0.1:{self.link.port}")
        own = self.cluster.write_kubeconfig(token)
        log_path = self._folder / f"agent-{secrets.token_hex(3)}.log"
        agent = Agent(self.name, hub, own, log_path, f"--agent-namespace={self.home}", *flags)
        self._cleanup.enter_context(agent)
        self.agents.append(agent)
        return agent

    @contextmanager
    def offline(self) -> Iterator[None]:
        self.link.is_down = True
        self.link.cut()
        try:
            yield
        finally:
            self.link.heal()

    def config_map(self, name: str, **data: str) -> Object:
        return kinds.CONFIG_MAP.new(self.namespace, name, data=data)

    def find(self, kind: Kind, name: str) -> Object:
        """An object in the cluster, or {}."""
        return self.api.find(kind, self.namespace, name) or {}

    def new_work(self, name: str, *manifests: Object, **spec: Any) -> Object:
        return kinds.MANIFEST_WORK.new(
            self.name, name, spec={"workload": {"manifests": manifests}, **spec}
        )

    def send(self, name: str, *manifests: Object, **spec: Any) -> Object:
        """Creates a work, and returns it once the agent has reported on it."""
        return self.reported(self.hub.api.create(self.new_work(name, *manifests, **spec)))

    def edit(self, work: Object, *manifests: Object, **spec: Any) -> Object:
        """Likewise, with other manifests."""
        patch = {"spec": {"workload": {"manifests": manifests}, **spec}}
        return self.reported(self.hub.api.patch(work, patch))

    def reported(self, work: Object, status: str = "", type_: str = "Applied") -> Object:
        """`work`, once it has that condition for its generation, with `status` if that is given."""

        def probe() -> Object | None:
            self.agent.require_running()
            stored = self.hub.api.refresh(work)
            found = condition(stored, type_)
            is_current = found.get("observedGeneration") == stored["metadata"]["generation"]
            return stored if is_current and status in ("", found["status"]) else None

        return eventually(probe, f"{type_} {status} on the work")

    def withdraw(self, work: Object) -> None:
        """Deletes a work, and waits until it has gone."""
        self.hub.api.delete(work)
        name = work["metadata"]["name"]
        eventually(lambda: not self.hub.api.find(kinds.MANIFEST_WORK, self.name, name), "its end")

    def applied_work(self, work: Object) -> Object:
        """Its AppliedManifestWork, or {}."""
        wanted = (f"coracle/{self.home}/{self.name}", work["metadata"]["name"])
        for each in self.api.list(kinds.APPLIED_WORK):
            if (each["spec"]["agentID"], each["spec"]["manifestWorkName"]) == wanted:
                return each
        return {}
