"""Coracle or the Go peer, as a user of its own behind a link of its own."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from harness import kinds
from harness.audit import AuditLog, Read, Write
from harness.cluster import Cluster
from harness.wait import eventually
from links.clusters import set_name
from links.link import Link
from race import contender
from race.contender import CORACLE, PEERS, Command
from race.converging import NAMESPACE
from race.idling import CONTROLLERS

CLIENT_GO = "client-go"

TOKEN_BYTES = 1000
TOKEN_LIFE_S = 7 * 24 * 3600


class Entry(NamedTuple):
    """How a contender is to run."""

    program: str
    elects: bool = False
    has_service_account: bool = False  # Otherwise its token has 32 bytes.


def _service_account_token(cluster: Cluster, name: str) -> str:
    """A pod's token also names the pod and its node. Further audiences make up for those."""
    cluster.api.create(kinds.SERVICE_ACCOUNT.new(NAMESPACE, name))
    token, audiences = "", [cluster.server]
    while len(token) < TOKEN_BYTES:
        audiences.append(f"audience-{len(audiences)}")
        token = cluster.api.create_token(
            NAMESPACE, name, audiences=audiences, expirationSeconds=TOKEN_LIFE_S
        )
    return token


class Contender:
    def __init__(self, entry: Entry, user: str, cluster: Cluster, link: Link) -> None:
        self.entry, self.user, self.cluster, self.link = entry, user, cluster, link
        self.cleanup = ExitStack()
        self._audit = AuditLog(cluster.audit.path)  # Its own, for the sake of threads.

    def _command(self) -> Command:
        token = self.cluster.tokens[self.user]
        if self.entry.has_service_account:
            token = _service_account_token(self.cluster, self.user)
        kubeconfig = self.cluster.write_kubeconfig(token, f"https://127.0.0.1:{self.link.port}")
        lease = [f"--leader-election-id={self.user}"] if self.entry.elects else []
        if self.entry.program == CORACLE:
            return contender.coracle(kubeconfig, *(["--leader-elect", *lease] if lease else []))
        return [PEERS / "informers", f"--kubeconfig={kubeconfig}", *lease]

    def start(self) -> None:
        running = contender.running(self._command(), self.cluster.folder)
        self.process = self.cleanup.enter_context(running)

    def has_started(self) -> bool:
        self.process.require_running()
        if self.entry.program == CORACLE:
            return self.process.output().count("controller started") >= CONTROLLERS
        return "cache synced" in self.process.output()

    def wait_until_started(self) -> None:
        eventually(self.has_started, f"{self.user} to start", contender.TIMEOUT_S)

    def reads(self, after: float) -> list[Read]:
        return self._audit.reads(after, self.user)

    def _accepted(self, resource: str) -> list[Write]:
        return [w for w in self._audit.writes(resource=resource, user=self.user) if w.code < 300]

    def acted_at(self, number: int) -> float:
        """When the server stored its change to a Deployment of that set, or infinity."""
        writes = self._accepted("deployments")
        times = (each.answered for each in writes if each.name.startswith(set_name(number)))
        return min(times, default=math.inf)

    def claim_reports(self) -> dict[str, bool]:
        """For each claim that it has reported on, whether it ever reported no user."""
        reports: dict[str, bool] = {}
        for write in self._accepted(kinds.CLAIM_RUNTIME.plural):
            is_unused = write.body.get("Spec", {}).get("workloads") == []
            reports[write.name] = reports.get(write.name, False) or is_unused
        return reports


@contextmanager
def connected(entry: Entry, user: str, cluster: Cluster) -> Iterator[Contender]:
    """It is not started yet."""
    with Link(cluster.port) as link:
        new = Contender(entry, user, cluster, link)
        with new.cleanup:
            yield new
