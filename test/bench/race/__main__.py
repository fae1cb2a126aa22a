"""Races Coracle against its peers on a real control plane. Exits 1 if it misses a target."""

import argparse
import sys
from pathlib import Path

from harness.paths import ROOT
from race import chart, report
from race.contender import CORACLE, EVERYONE
from race.converging import race_on_sets
from race.idling import race_on_nothing
from race.results import Race, Results
from race.watching import race_on_real_pods, race_on_replayed_pods

WORKLOADS = ("sync", "churn", "scale", "converge", "idle")
OUT = ROOT / "out/bench"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="hack/bench",
        description=__doc__,
        epilog="See also hack/bench links --help, and hack/bench agent --help.",
    )
    parser.add_argument(
        "workloads", nargs="*", metavar="WORKLOAD", help=f"{', '.join(WORKLOADS)} (default: all)"
    )
    parser.add_argument("--runs", type=int, default=3, help="of each contender (default: 3)")
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help="run nothing, and report on saved results"
    )
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    for unknown in set(args.workloads) - set(WORKLOADS):
        parser.error(f"there is no workload {unknown!r}: choose from {', '.join(WORKLOADS)}")
    return args


def measure(args: argparse.Namespace) -> Results:
    contenders = [CORACLE] if args.alone else EVERYONE
    race = Race(args.workloads or WORKLOADS, contenders, args.runs, OUT / "results.json")
    for stage in (race_on_real_pods, race_on_replayed_pods, race_on_sets, race_on_nothing):
        stage(race)
    return race.results


def main() -> int:
    args = parse_arguments()
    OUT.mkdir(parents=True, exist_ok=True)
    results = Results.load(args.report) if args.report else measure(args)
    (OUT / "chart.svg").write_text(chart.svg(results))
    print(*report.tables(results), report.verdict_table(results), sep="\n\n")
    return int(any(report.result_of(each, results) > each.limit for each in report.TARGETS))


if __name__ == "__main__":
    sys.exit(main())
