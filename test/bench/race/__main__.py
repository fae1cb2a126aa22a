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
from race.watching import race_on_real_pods, race_on_replayed_pods, race_on_varied_pods

USUAL_WORKLOADS = ("sync", "churn", "scale", "converge", "idle")
WORKLOADS = (*USUAL_WORKLOADS, "million")
STAGES = (
    race_on_real_pods,
    race_on_replayed_pods,
    race_on_sets,
    race_on_nothing,
    race_on_varied_pods,
)


def parse_runs(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"the number of runs must be at least 1, not {text!r}")
    return int(text)


def parse_workload(text: str) -> tuple[str, int | None]:
    name, has_runs, runs = text.partition("=")
    if name not in WORKLOADS:
        choices = ", ".join(WORKLOADS)
        raise argparse.ArgumentTypeError(f"there is no workload {name!r}: choose from {choices}")
    return name, parse_runs(runs) if has_runs else None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="hack/bench",
        description=__doc__,
        epilog="See also hack/bench links --help, and hack/bench agent --help.",
        allow_abbrev=False,  # hack/bench looks for whole flags
    )
    parser.add_argument(
        "workloads",
        nargs="*",
        type=parse_workload,
        default=[(name, None) for name in USUAL_WORKLOADS],
        metavar="WORKLOAD[=RUNS]",
        help=f"{', '.join(WORKLOADS)} (default: all but million)",
    )
    parser.add_argument("--runs", type=parse_runs, default=3, help="of each contender (default: 3)")
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    parser.add_argument(
        "--old-etcd", action="store_true", help="use the tests' etcd, in place of a current one"
    )
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help="run nothing, and report on saved results"
    )
    return parser.parse_args()


def measure(args: argparse.Namespace, out: Path) -> Results:
    contenders = [CORACLE] if args.alone else EVERYONE
    runs = {name: own_runs or args.runs for name, own_runs in args.workloads}
    race = Race(runs, contenders, out / "results.json")
    for stage in STAGES:
        stage(race)
    return race.results


def main() -> int:
    args = parse_arguments()
    out = ROOT / ("out/bench/old-etcd" if args.old_etcd else "out/bench")
    out.mkdir(parents=True, exist_ok=True)
    results = Results.load(args.report) if args.report else measure(args, out)
    (out / "chart.svg").write_text(chart.svg(results))
    print(*report.tables(results), report.verdict_table(results), sep="\n\n")
    return int(any(report.result_of(each, results) > each.limit for each in report.TARGETS))


if __name__ == "__main__":
    sys.exit(main())
