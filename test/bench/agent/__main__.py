"""Measures Coracle's agent beside OCM's, with 200 works each. Exits 1 if it misses a target."""

import argparse
import sys
import time
from collections.abc import Iterator

from agent import measures, workload
from agent.contenders import OCM, running, running_hub
from agent.measures import Figure
from harness.cluster import Cluster
from harness.paths import OCM_WORK_AGENT
from race.contender import CORACLE

HEADING = f"| | {CORACLE} | {OCM} | At most | Holds |\n|---|---|---|---|---|"
SETTLE_S = 20  # Before the window, for what is left of the delivery.


def parse_minutes() -> int:
    parser = argparse.ArgumentParser(prog="hack/bench agent", description=__doc__)
    parser.add_argument(
        "--idle-minutes",
        type=int,
        default=5,
        metavar="N",
        help="how long to watch the agents at rest (default: 5); under 60, an hour is extrapolated",
    )
    minutes: int = parser.parse_args().idle_minutes
    if minutes < 1:
        parser.error("--idle-minutes must be at least 1")
    if not OCM_WORK_AGENT:
        parser.error("set $OCM_WORK_AGENT and $OCM_SOURCE: see docs/development/writing-tests.md")
    return minutes


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def line_of(figure: Figure) -> str:
    def number(value: float | None) -> str:
        return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

    numbers = map(number, (figure.values.get(CORACLE), figure.values.get(OCM), figure.limit))
    verdict = "" if figure.limit is None else "**no**" if figure.is_missed else "yes"
    return f"| {' | '.join([figure.title, *numbers, verdict])} |"


def measure(hub: Cluster, minutes: int) -> Iterator[Figure]:
    with running(CORACLE, hub) as ours:
        with running(OCM, hub) as ocm:
            say(f"Delivering {workload.WORKS} works to each")
            workload.deliver(hub, [ours, ocm])
            time.sleep(SETTLE_S)
            say(f"Watching them at rest for {minutes} min")
            yield from measures.at_rest([ours, ocm], minutes)

        say("Timing repairs, and an outage")
        yield from measures.drift(ours)
        yield from measures.outage(ours)


def main() -> int:
    minutes = parse_minutes()
    figures = []
    with running_hub() as hub:
        for figure in measure(hub, minutes):
            say(line_of(figure))
            figures.append(figure)
    print(HEADING, *map(line_of, figures), sep="\n")
    return int(any(figure.is_missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
