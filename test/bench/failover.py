"""Measures how long a standby takes to write after its leader is killed, frozen or terminated."""

import argparse
import os
import random
import signal
import sys
import time
from contextlib import ExitStack

from footprint import Figure
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.election import election_flags
from harness.paths import CORACLE_RELEASE
from harness.wait import eventually
from harness.yurtappset import LiveSet, new_set

RETRY_S = 2
LIMITS_S = {signal.SIGKILL: 20, signal.SIGSTOP: 20, signal.SIGTERM: 5}


def failover_s(cluster: Cluster, how: signal.Signals) -> float:
    """From the signal until a set created just after it has its workload."""
    namespace = cluster.create_namespace()
    with ExitStack() as cleanup:

        def start(log_line: str) -> Daemon:
            log_path = cluster.folder / f"{namespace} {log_line}.log"
            flags = election_flags(namespace)
            daemon = Daemon(cluster.daemon_kubeconfig, log_path, *flags, binary=CORACLE_RELEASE)
            cleanup.callback(daemon.end)
            daemon.wait_for_log(log_line)
            return daemon

        leader = start("leading")
        time.sleep(random.uniform(0, RETRY_S))
        standby = start("standing by")
        time.sleep(random.uniform(0, RETRY_S))

        began = time.monotonic()
        os.kill(leader.pid, how)
        if how == signal.SIGTERM:
            leader.wait_for_exit(0)
        web = LiveSet.create(cluster.api, new_set(namespace, "web", {"north": 1}))
        eventually(web.workloads, "the standby's first write")
        taken_s = time.monotonic() - began

        standby.wait_for_log("leading")
        if how == signal.SIGSTOP:
            os.kill(leader.pid, signal.SIGCONT)
            leader.wait_for_exit(1)
    return taken_s


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="for each signal (default: 5)")
    runs = parser.parse_args().runs

    figures = []
    with Cluster() as cluster:
        cluster.install_crds()
        for how, limit_s in LIMITS_S.items():
            slowest_s = max(failover_s(cluster, how) for _ in range(runs))
            figures.append(Figure(f"After {how.name}, slowest of {runs}", slowest_s, "s", limit_s))
            print(figures[-1], flush=True)
    return int(any(figure.missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
