"""One daemon at work on a workload of its own, behind a relay of its own."""

import json
import math
import time
from contextlib import ExitStack

from harness import kinds, rbac
from harness.audit import DAEMON_USER, AuditLog, Read
from harness.cluster import Cluster
from harness.daemon import Daemon, coracle
from harness.relay import Protocol, Relay
from harness.wait import eventually, settled
from harness.workload import Workload, install_crds

# Far beyond any target, so that a slow recovery is measured and not just called a failure.
PATIENCE_S = 200
POLL_S = 1

RECOVERY_TARGET_S = 35


def prepare(cluster: Cluster) -> None:
    """Installs the CRDs, and leaves the daemon's user only what each trial grants it."""
    install_crds(cluster)
    cluster.api.delete(kinds.CLUSTER_ROLE_BINDING.new("", DAEMON_USER))


class Trial:
    """Converged at the start of a `with` block. Trials can share a cluster, one to a thread.

    If the daemon `elects`, its Lease is in a namespace of its own, `lease_namespace`. So renewals
    are not among the workload's writes, and the Lease outlives the workload's namespaces.
    """

    def __init__(self, cluster: Cluster, protocol: Protocol, elects: bool = False) -> None:
        self.cluster, self.api = cluster, cluster.api
        self.workload = Workload(cluster)
        self.relay = Relay(cluster, protocol)
        self.token_file = cluster.folder / f"{self.workload.namespace}.token"
        self._scope = f"--namespace={self.workload.namespace}"
        self.elects = elects
        self.lease_namespace = cluster.create_namespace("election")
        election = ["--leader-elect", f"--leader-election-namespace={self.lease_namespace}"]
        self._election = election if elects else []
        self._audit = AuditLog(cluster.audit.path)  # Its own, for the sake of threads.
        self._lists_forbidden_since = math.inf
        self._cleanup = ExitStack()

    def __enter__(self) -> "Trial":
        with ExitStack() as cleanup:
            cleanup.enter_context(self.relay)
            self.token_file.write_text(self.cluster.tokens[DAEMON_USER])
            config = json.loads(self.relay.kubeconfig.read_text())
            config["users"][0]["user"] = {"tokenFile": str(self.token_file)}
            self.relay.kubeconfig.write_text(json.dumps(config))
            rbac.grant(self.cluster, DAEMON_USER, self._scope, *self._election)

            self.workload.populate()
            self.start_daemon()
            cleanup.callback(lambda: self.daemon.end())
            self.converge()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def start_daemon(self) -> None:
        """Each goes on with the log of the one before."""
        log_path = self.cluster.folder / f"{self.workload.namespace}.log"
        flags = [*self._election, "--leader-elect-on-loss=standby"] if self.elects else []
        self.daemon = Daemon(self.relay.kubeconfig, log_path, self._scope, *flags)

    def restart_daemon(self) -> None:
        """Returns once all controllers of the new one have started."""

        def starts() -> int:
            return len(self.daemon.logs("controller started"))

        self.daemon.stop()
        wanted = starts() + len(rbac.controllers())
        self.start_daemon()
        eventually(lambda: starts() >= wanted, "the controllers to start")

    def full_lists(self, after: float) -> list[Read]:
        """Those of every daemon on the cluster, after that time.time()."""
        return [each for each in self._audit.reads(after) if each.is_full_list]

    def forbid_lists(self) -> None:
        """Until `check_lists`. The trial must have its cluster to itself."""
        self._lists_forbidden_since = time.time()

    def check_lists(self) -> None:
        lists = self.full_lists(self._lists_forbidden_since)
        assert not lists, f"listed again: {[each.path for each in lists]}"
        self._lists_forbidden_since = math.inf

    def is_converged(self) -> bool:
        try:
            self.workload.check()
        except (AssertionError, LookupError):
            return False
        return True

    def converge(self) -> float:
        """Waits until the workload is as expected, and returns how many seconds that took."""
        start = time.monotonic()
        while not self.is_converged():
            self.daemon.require_running()
            if time.monotonic() - start > PATIENCE_S:
                self.workload.check()
            time.sleep(POLL_S)
        return time.monotonic() - start

    def check_outcome(self) -> None:
        """Writes have ceased, nothing was ever doubled, and a fresh look finds nothing to do."""
        settled(lambda: sum(each.resource != "events" for each in self.workload.writes()), 3)
        self.workload.check()
        self.workload.check_no_twins()
        self.check_lists()
        plan = coracle("plan", f"--kubeconfig={self.cluster.kubeconfig}", self._scope)
        assert plan.returncode == 0, plan.stdout + plan.stderr
        self.daemon.stop()
