"""Runs one daemon under steady churn and one fault after another, and watches it for growth."""

import argparse
import itertools
import statistics
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

from harness import faults
from harness.cluster import Cluster
from harness.relay import Protocol
from harness.trial import RECOVERY_TARGET_S, Trial, prepare

GROWTH_TARGET_PERCENT = 5

WARM_UP_SHARE = 1 / 4
WINDOW_SHARE = 1 / 10
EDIT_GAP_S = 2
EDITS_BETWEEN_FAULTS = 8
FAULT_S = 5

FAULTS: dict[str, faults.Fault] = {
    "events cut in mid-line": faults.cut_lines,
    "replies to creates lost": faults.lost_replies,
    "link down": faults.outage,
    "429 to all": faults.refusal(429),
    "403 to writes": faults.revoked_roles(of_watches=False),
    "API server down": faults.restart,
    "all silent": faults.silence(),
    "410 to all": faults.refusal(410),
    "401 to all": faults.bad_token,
    "503 to writes": faults.refusal(503, of_watches=False),
}


class Sample(NamedTuple):
    seconds: float
    rss_mib: float
    descriptors: int


def sample_until(done: threading.Event, trial: Trial, samples: list[Sample]) -> None:
    start = time.monotonic()
    descriptors = Path(f"/proc/{trial.daemon.pid}/fd")
    while not done.wait(1):
        count = len(list(descriptors.iterdir()))
        samples.append(Sample(time.monotonic() - start, trial.daemon.memory_mib(), count))


def churn(trial: Trial, seconds: float) -> list[float]:
    """Returns the time of each recovery."""
    start = time.monotonic()
    recoveries = []
    for name, fault in itertools.cycle(FAULTS.items()):
        for _ in range(EDITS_BETWEEN_FAULTS):
            trial.workload.edit()
            time.sleep(EDIT_GAP_S)
        trial.workload.delete_leftovers()
        trial.check_lists()
        if time.monotonic() - start >= seconds:
            break
        fault(trial, FAULT_S)
        recoveries.append(trial.converge())
        at_s, rss = time.monotonic() - start, trial.daemon.memory_mib()
        print(f"{at_s:5.0f} s  {rss:.2f} MiB  {name}: {recoveries[-1]:.1f} s", file=sys.stderr)
    trial.converge()
    return recoveries


def growth_percent(field: str, samples: list[Sample], seconds: float) -> float:
    """From the end of the warm-up to the end. Medians, since connections come and go."""

    def median_before(end_s: float) -> float:
        window = (each for each in samples if 0 <= end_s - each.seconds <= seconds * WINDOW_SHARE)
        return float(statistics.median(getattr(each, field) for each in window))

    first, last = median_before(seconds * WARM_UP_SHARE), median_before(samples[-1].seconds)
    most = max(getattr(each, field) for each in samples)
    percent = 100 * (last / first - 1)
    print(f"{field:12} {first:6.2f} to {last:6.2f}: {percent:+.1f}%; at most {most:.2f}")
    return percent


def soak(protocol: Protocol, seconds: float) -> bool:
    samples: list[Sample] = []
    with Cluster() as cluster:
        prepare(cluster)
        cluster.start_workload_controllers()
        with Trial(cluster, protocol, elects=True) as trial:
            done = threading.Event()
            sampler = threading.Thread(target=sample_until, args=(done, trial, samples))
            sampler.start()
            try:
                recoveries = churn(trial, seconds)
            finally:
                done.set()
                sampler.join()
            growth = [growth_percent(each, samples, seconds) for each in ("rss_mib", "descriptors")]
            trial.check_outcome()
            writes = len(trial.workload.writes())

    slowest_s = max(recoveries, default=0)
    print(f"{writes} writes and {len(recoveries)} faults; slowest recovery {slowest_s:.1f} s")
    return max(growth) < GROWTH_TARGET_PERCENT and slowest_s <= RECOVERY_TARGET_S


def main() -> int:
    parser = argparse.ArgumentParser(prog="hack/test soak", description=__doc__)
    parser.add_argument("--minutes", type=int, default=20, help="the first quarter is warm-up")
    parser.add_argument("--protocol", choices=["h2", "http/1.1"], default="h2")
    options = parser.parse_args()
    if options.minutes < 1:
        parser.error("--minutes must be at least 1")
    return 0 if soak(options.protocol, 60 * options.minutes) else 1


if __name__ == "__main__":
    sys.exit(main())
