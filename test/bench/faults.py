"""Strikes daemons with real faults, side by side, and times each recovery from the fault's end."""

import argparse
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import NamedTuple

from harness import faults
from harness.cluster import Cluster
from harness.paths import ROOT
from harness.relay import Protocol
from harness.trial import RECOVERY_TARGET_S, Trial, prepare

LOGS = ROOT / "out/bench/faults"

SHORT_S = 15
LONG_S = 170  # Enough for an informer's longest wait, and for a key's to double past the target.

H1: Protocol = "http/1.1"
NO_WATCH_CACHE = ("--watch-cache=false",)


class Case(NamedTuple):
    name: str
    fault: faults.Fault
    seconds: float
    protocol: Protocol = "h2"
    own_server: tuple[str, ...] | None = None  # Its flags, if the fault cannot share a server.
    elects: bool = True

    @property
    def title(self) -> str:
        election = "" if self.elects else ", no election"
        return f"{self.name}, {self.seconds:g} s, {self.protocol}{election}"


RESTORES = {
    "etcd restored": faults.restore(is_overtaken=False),
    "etcd restored and overtaken": faults.restore(is_overtaken=True),
    "idle etcd restored": faults.restore(is_overtaken=False, loses_edits=False),
    "idle etcd restored and overtaken": faults.restore(is_overtaken=True, loses_edits=False),
}

CASES = [
    Case("SIGKILL at random", faults.kills, LONG_S),
    Case("SIGKILL at random", faults.kills, SHORT_S, elects=False),
    Case("events cut in mid-line", faults.cut_lines, LONG_S),
    Case("events cut in mid-line", faults.cut_lines, SHORT_S, H1),
    Case("replies to creates lost", faults.lost_replies, SHORT_S),
    Case("replies to creates lost", faults.lost_replies, SHORT_S, H1),
    Case("link down", faults.outage, LONG_S, own_server=()),
    Case("link down", faults.outage, LONG_S, H1, own_server=()),
    Case("all silent", faults.silence(), 0),
    Case("all silent", faults.silence(), 0, H1),
    Case("all silent", faults.silence(), LONG_S),
    Case("all silent", faults.silence(), LONG_S, H1),
    Case("watches silent", faults.silence(others=False), 0, H1),
    Case("writes silent", faults.silence(watches=False), 0),
    Case("writes silent", faults.silence(watches=False), 0, H1),
    Case("410 to all", faults.refusal(410), LONG_S, H1),
    Case("429 to all", faults.refusal(429), LONG_S),
    Case("429 to writes", faults.refusal(429, of_watches=False), LONG_S),
    Case("503 to writes", faults.refusal(503, of_watches=False), LONG_S),
    # A leader soon loses its Lease to these two, and then has no writes to be refused.
    Case("429 to writes", faults.refusal(429, of_watches=False), LONG_S, elects=False),
    Case("503 to writes", faults.refusal(503, of_watches=False), LONG_S, elects=False),
    Case("401 to all", faults.bad_token, LONG_S),
    Case("403 to all", faults.revoked_roles(of_watches=True), LONG_S),
    Case("403 to writes", faults.revoked_roles(of_watches=False), LONG_S),
    Case("namespace terminating", faults.terminating_namespace, SHORT_S),
    Case("cluster's namespace gone", faults.lost_cluster_namespace, LONG_S),
    Case("unreadable objects", faults.unreadable_objects, SHORT_S, own_server=NO_WATCH_CACHE),
    Case("API server down", faults.restart, LONG_S, own_server=()),
    Case("aggregated API broken", faults.broken_aggregation, LONG_S, own_server=()),
    Case("etcd compacted", faults.compaction, SHORT_S, own_server=NO_WATCH_CACHE),
    *(
        Case(name, fault, SHORT_S, own_server=(), elects=elects)
        for name, fault in RESTORES.items()
        for elects in (True, False)
    ),
]

# Setting up is what takes processor time, and all at once would starve the faults under way.
setting_up = threading.Semaphore(2)


def keep_log(case: Case, trial: Trial) -> None:
    LOGS.mkdir(parents=True, exist_ok=True)
    path = LOGS / f"{case.title.replace('/', '')}.log"
    path.write_text(trial.daemon.output())
    print(f"{case.title}: too slow; its log is '{path}'", file=sys.stderr)


def recovery_s(case: Case, shared: Cluster) -> float | None:
    """None if the case failed, which it has explained."""
    with ExitStack() as cleanup:
        trial = None
        try:
            with setting_up:
                cluster = shared
                if case.own_server is not None:
                    cluster = cleanup.enter_context(Cluster(*case.own_server))
                    prepare(cluster)
                trial = cleanup.enter_context(Trial(cluster, case.protocol, case.elects))
            case.fault(trial, case.seconds)
            seconds = trial.converge()
            if seconds > RECOVERY_TARGET_S:
                keep_log(case, trial)
            trial.check_outcome()
        except Exception:
            log = trial.daemon.output()[-3000:] if trial else ""
            print(f"{case.title}: FAILED\n{traceback.format_exc()}{log}", file=sys.stderr)
            return None
    print(f"{case.title}: {seconds:.1f} s", file=sys.stderr)
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(prog="hack/test faults", description=__doc__)
    parser.add_argument(
        "words", nargs="*", help="run only the faults with one of these in their row"
    )
    words = parser.parse_args().words or [""]
    cases = [case for case in CASES if any(word in case.title for word in words)]
    if not cases:
        parser.error("no fault has such a name")

    with Cluster() as shared, ThreadPoolExecutor(len(cases)) as pool:
        prepare(shared)
        longest_first = sorted(cases, key=lambda case: -case.seconds)
        runs = {case: pool.submit(recovery_s, case, shared) for case in longest_first}
        results = {case: runs[case].result() for case in cases}

    print(f"{'Fault, its length, protocol':64}Recovery (target: {RECOVERY_TARGET_S} s)")
    for case, seconds in results.items():
        print(f"{case.title:64}{'FAILED' if seconds is None else f'{seconds:6.1f} s'}")
    return (
        0 if all(each is not None and each <= RECOVERY_TARGET_S for each in results.values()) else 1
    )


if __name__ == "__main__":
    sys.exit(main())
