"""Work agents, which apply a hub's ManifestWorks to a second control plane.

There are three with one interface: Coracle's, OCM's, and a stand-in that behaves like OCM's.
"""

import copy
import http.client
import secrets
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from harness import kinds, rbac, works
from harness.agent import Agent
from harness.api import Api, ApiError
from harness.applier import Applier
from harness.cluster import Cluster
from harness.hybrid import HYBRID_CRDS, MANIFEST_WORK
from harness.kinds import Kind, Object
from harness.paths import OCM_WORK_AGENT, ROOT, UPSTREAM, ocm_crd
from harness.process import Process, free_port
from harness.relay import Relay

FINALIZER = "cluster.open-cluster-management.io/manifest-work-cleanup"

USER = "system:serviceaccount:kube-system:work-agent"

# The API groups that an agent uses on its hub.
HUB_GROUPS = (
    "work.open-cluster-management.io",
    "cluster.open-cluster-management.io",
    "coordination.k8s.io",
)

_PASSING_FAULTS = (ApiError, OSError, http.client.HTTPException)


class Access(NamedTuple):
    """A control plane, and the agents' token for it."""

    cluster: Cluster
    token: str

    @classmethod
    def grant(cls, cluster: Cluster, *groups: str) -> "Access":
        rules = [{"apiGroups": groups, "resources": ["*"], "verbs": ["*"]}]
        token = cluster.token_with(rules, USER.rpartition(":")[2])
        rbac.wait_for_effect(cluster, USER, [{"metadata": {}, "rules": rules}])
        return cls(cluster, token)


class WorkAgent(ABC):
    """For the length of a `with` block, serves the works in the hub's namespace `name`."""

    # How long a change in the cluster can take to reach a work's status.
    REPORTS_WITHIN_S: float

    _link: Relay

    def __init__(self, name: str, hub: Access, site: Access) -> None:
        self.name = name
        self._hub = hub
        self._site = site
        self._cleanup = ExitStack()

    @staticmethod
    @abstractmethod
    def install_crds(hub: Cluster, site: Cluster) -> None:
        """Installs the hybrid CRDs on the hub, and what this agent needs on both sides."""

    @abstractmethod
    def _start(self) -> None: ...

    @abstractmethod
    def _stop(self) -> None:
        """Raises an error if the agent had failed."""

    def __enter__(self) -> "WorkAgent":
        with ExitStack() as cleanup:
            self._link = cleanup.enter_context(Relay(self._hub.cluster, "http/1.1"))
            self._start()
            cleanup.callback(self._stop)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def restart(self) -> None:
        """The agent forgets all that is not stored in a cluster. OCM's applies all works again."""
        with self.stopped():
            pass

    @contextmanager
    def stopped(self) -> Iterator[None]:
        self._stop()
        try:
            yield
        finally:
            self._start()

    @contextmanager
    def replaced_by(self, other_type: type["WorkAgent"]) -> Iterator["WorkAgent"]:
        """Another agent serves the cluster meanwhile, and finds the hub at the same address."""
        other = other_type(self.name, self._hub, self._site)
        other._link = self._link
        with self.stopped():
            other._start()
            try:
                yield other
            finally:
                other._stop()

    def _write_kubeconfigs(self) -> tuple[Path, Path]:
        """The hub's, and the site's."""
        link = f"https://127.0.0.1:{self._link.port}"
        return (
            self._hub.cluster.write_kubeconfig(self._hub.token, link),
            self._site.cluster.write_kubeconfig(self._site.token),
        )

    @contextmanager
    def offline(self) -> Iterator[None]:
        """Cuts the link to the hub. The ManagedCluster does not say so by itself."""
        self._link.is_down = True
        self._link.cut()
        try:
            yield
        finally:
            self._link.heal()

    @contextmanager
    def late(self, delay_s: float) -> Iterator[None]:
        """The agent hears of each change on the hub that much later."""
        self._link.watch_delay_s = delay_s
        try:
            yield
        finally:
            self._link.heal()


class CoracleAgent(WorkAgent):
    """`coracle agent`. It installs its own CRD at the site, unless OCM's is there."""

    REPORTS_WITHIN_S = 0.5

    @staticmethod
    def install_crds(hub: Cluster, site: Cluster) -> None:
        _install_hub_crds(hub)

    def _start(self) -> None:
        log_path = self._site.cluster.folder / f"{self.name}-{secrets.token_hex(3)}.log"
        home = f"--agent-namespace=agent-{self.name}"
        self.process = Agent(self.name, *self._write_kubeconfigs(), log_path, home)
        self.process.wait_until_started("appliedwork")

    def _stop(self) -> None:
        self.process.stop()


def start_ocm_agent(
    name: str, hub_kubeconfig: Path, kubeconfig: Path, log_path: Path, *flags: str
) -> Process:
    """The program that $OCM_WORK_AGENT names, for the cluster `name`."""
    required = [
        f"--listen=127.0.0.1:{free_port()}",
        f"--kubeconfig={kubeconfig}",
        "--namespace=kube-system",
        f"--spoke-cluster-name={name}",
        f"--agent-id={name}",
        "--workload-source-driver=kube",
        f"--workload-source-config={hub_kubeconfig}",
        "--disable-leader-election",
    ]
    env = {"PATH": "/usr/bin:/bin", "TMPDIR": str(log_path.parent)}
    return Process([OCM_WORK_AGENT, "agent", *required, *flags], log_path, env)


class OcmAgent(WorkAgent):
    """OCM's program, with OCM's own CRDs."""

    REPORTS_WITHIN_S = 2.5

    @staticmethod
    def install_crds(hub: Cluster, site: Cluster) -> None:
        OcmAgent.install_hub_crds(hub)
        site.install_crds(ocm_crd(kinds.APPLIED_WORK.plural))

    @staticmethod
    def install_hub_crds(hub: Cluster) -> None:
        theirs = (kinds.MANAGED_CLUSTER, kinds.MANIFEST_WORK, kinds.PLACEMENT, kinds.DECISION)
        hub.kubectl("create", *(f"--filename={ocm_crd(kind.plural)}" for kind in theirs))
        real = UPSTREAM / "hybrid/crds/app.k8s.io_applications.yaml"
        hub.install_crds(real if real.exists() else ROOT / "manifests/stand-ins/application")
        hub.install_crds(HYBRID_CRDS)

    def _start(self) -> None:
        log_path = self._site.cluster.folder / f"{self.name}.log"
        self._process = start_ocm_agent(
            self.name, *self._write_kubeconfigs(), log_path, "--status-sync-interval=1s"
        )

    def _stop(self) -> None:
        self._process.require_running()
        self._process.end()


class StandInAgent(WorkAgent):
    """Like OCM's, it applies a work only when that changes or has failed, and so leaves drift.

    It reports in two writes: first that it has applied, and in a later round what it sees.
    """

    ROUND_S = 0.2
    REPORTS_WITHIN_S = 0.5

    @staticmethod
    def install_crds(hub: Cluster, site: Cluster) -> None:
        site.api.create(_lax_crd(kinds.APPLIED_WORK, "Cluster"))
        _install_hub_crds(hub)

    def _start(self) -> None:
        hub, site = self._hub.cluster, self._site.cluster
        self._api = Api(self._link.port, hub.authority.certificate, self._hub.token)
        site_api = Api(site.port, site.authority.certificate, self._site.token)
        self._applier = Applier(site_api, self.name)
        self._works: dict[str, Object] = {}
        self._applied: dict[str, int] = {}  # The generation, by UID.
        self._failures: list[Exception] = []
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=[each], name=self.name, daemon=True)
            for each in (self._follow_hub, self._serve_works)
        ]
        for thread in self._threads:
            thread.start()

    def _stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            while thread.is_alive():
                self._link.cut()  # Nothing else ends the watch.
                thread.join(0.05)
        if self._failures:
            raise self._failures[0]

    def _repeat(self, step: Callable[[], None]) -> None:
        try:
            while not self._stopping.is_set():
                with suppress(*_PASSING_FAULTS):
                    step()
                self._stopping.wait(self.ROUND_S)
        except Exception as error:
            self._failures.append(error)

    def _follow_hub(self) -> None:
        listed = self._api.request("GET", kinds.MANIFEST_WORK.path(self.name))
        self._works = {each["metadata"]["uid"]: each for each in listed["items"]}
        since = listed["metadata"]["resourceVersion"]
        for change, work in self._api.watch(kinds.MANIFEST_WORK, self.name, since):
            if change == "DELETED":
                self._works.pop(work["metadata"]["uid"], None)
            else:
                self._works[work["metadata"]["uid"]] = work

    def _serve_works(self) -> None:
        for work in self._works.copy().values():
            with suppress(*_PASSING_FAULTS):
                self._serve(work)

    def _serve(self, work: Object) -> None:
        metadata = work["metadata"]
        others = [each for each in metadata.get("finalizers", []) if each != FINALIZER]
        if "deletionTimestamp" in metadata:
            if self._applier.remove(work) and FINALIZER in metadata["finalizers"]:
                self._set_finalizers(work, others)
            return
        if FINALIZER not in metadata.get("finalizers", []):
            work = self._set_finalizers(work, [*others, FINALIZER])

        new, again = copy.deepcopy(work), False
        if self._applied.get(metadata["uid"]) != metadata["generation"]:
            results, again = self._applier.apply(work)
            works.report_applied(new, results)
        if new == work and works.entries_of(work):
            seen = [self._applier.find(each["resourceMeta"]) for each in works.entries_of(new)]
            works.report_seen(new, seen)
        if new != work:
            self._api.request("PUT", f"{kinds.path_of(new)}/status", new)
        if not again:
            self._applied[metadata["uid"]] = metadata["generation"]

    def _set_finalizers(self, work: Object, finalizers: list[str]) -> Object:
        version = work["metadata"]["resourceVersion"]
        patch = {"metadata": {"resourceVersion": version, "finalizers": finalizers}}
        return self._api.patch(work, patch)


def _install_hub_crds(hub: Cluster) -> None:
    """Ours, and what it takes to store OCM's Placements."""
    for kind in (kinds.PLACEMENT, kinds.DECISION):
        hub.api.create(_lax_crd(kind, "Namespaced"))
    hub.install_crds(MANIFEST_WORK.stand_ins)
    hub.install_crds(HYBRID_CRDS)


def _lax_crd(kind: Kind, scope: str) -> Object:
    group, name = kind.api_version.split("/")
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {
        "name": name,
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": schema},
        "subresources": {"status": {}},
    }
    names = {"kind": kind.name, "plural": kind.plural}
    spec = {"group": group, "scope": scope, "names": names, "versions": [version]}
    return kinds.CRD.new("", f"{kind.plural}.{group}", spec=spec)
