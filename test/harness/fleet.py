"""A hub and its clusters, each a real control plane, with nothing but Coracle between them."""

import json
from contextlib import ExitStack
from pathlib import Path

from harness import rbac
from harness.agent import Agent
from harness.audit import DAEMON_USER
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.hybrid import HUB_CRDS
from harness.join import (
    AGENT_NAMESPACE,
    as_admin,
    documents,
    join,
    start_as_pod,
    start_hub_controllers,
)
from harness.kinds import Object
from harness.paths import CRDS
from harness.wait import eventually

AGENT_USER = f"system:serviceaccount:{AGENT_NAMESPACE}:coracle-agent"


class Fleet:
    """The hub's daemon has the shipped roles for `flags`, and each agent those of `join`.

    `cleanup` stops it all. The logs go to `folder`.
    """

    def __init__(self, cleanup: ExitStack, folder: Path, *flags: str) -> None:
        self._cleanup, self._folder = cleanup, folder
        self.agents: dict[str, Agent] = {}
        self.hub = cleanup.enter_context(rbac.confined_cluster())
        self.hub.install_crds(HUB_CRDS)
        self.hub.install_crds(CRDS / "rolloutpolicies.yaml")
        start_hub_controllers(self.hub)
        rbac.grant(self.hub, DAEMON_USER, *flags)
        daemon = Daemon(self.hub.daemon_kubeconfig, folder / "hub.log", *flags)
        self.daemon = cleanup.enter_context(daemon)
        self.daemons = [daemon]

    def new_site(self) -> Cluster:
        site = self._cleanup.enter_context(Cluster())
        site.start_workload_controllers()
        return site

    def join(self, site: Cluster, name: str, *flags: str) -> str:
        """Returns what `join` printed, once the hub shows the cluster as available."""
        manifests = join(self.hub, name, *flags)
        self.start_agent(site, name, manifests)
        eventually(lambda: self.is_available(name), f"{name} to be available")
        return manifests

    def start_agent(self, site: Cluster, name: str, manifests: str) -> None:
        site.kubectl("apply", "-f", "-", stdin=manifests)
        rbac.wait_for_effect(site, AGENT_USER, documents(manifests))
        agent = start_as_pod(site, manifests, name, self._folder / f"{name}.log")
        self._cleanup.enter_context(agent)
        self.daemons.append(agent)
        self.agents[name] = agent

    def get(self, *args: str) -> list[Object]:
        return list(json.loads(as_admin(self.hub, "get", *args, "-o", "json").stdout)["items"])

    def is_available(self, name: str) -> bool:
        return bool(self.get("clusters", name)[0]["available"])
