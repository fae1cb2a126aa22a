"""Measures Coracle beside client-go on bad links. Exits 1 if it misses a target."""

import argparse
import math
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from harness.paths import ROOT
from links import clusters
from links.contenders import CLIENT_GO, Contender, connected
from links.rows import HOUR_MINUTES, SETTLE_S, Figure, Row, all_rows
from race.contender import CORACLE

LOGS = ROOT / "out/bench/links"
HEADING = f"| Row | | {CORACLE} | {CLIENT_GO} | At most | Holds |\n|---|---|---|---|---|---|"


def choose_rows() -> dict[str, Row]:
    names = list(all_rows(HOUR_MINUTES))
    parser = argparse.ArgumentParser(prog="hack/bench links", description=__doc__)
    parser.add_argument(
        "rows", nargs="*", metavar="ROW", help=f"{', '.join(names)} or all (default: all but idle)"
    )
    parser.add_argument(
        "--idle-minutes",
        type=float,
        default=HOUR_MINUTES,
        metavar="N",
        help="under the default of 60, a figure can miss its target but not meet it",
    )
    args = parser.parse_args()
    if args.idle_minutes <= 0:
        parser.error("--idle-minutes must be above 0")
    for unknown in set(args.rows) - {"all", *names}:
        parser.error(f"there is no row {unknown!r}: choose from {', '.join(names)}")
    chosen = names if "all" in args.rows else args.rows or set(names) - {"idle"}
    return {name: row for name, row in all_rows(args.idle_minutes).items() if name in chosen}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def users_of(name: str, row: Row) -> list[str]:
    return [f"{name}-{entry.program.lower()}-{n}" for n, entry in enumerate(row.entries)]


def line_of(name: str, figure: Figure) -> str:
    def number(value: float) -> str:
        return "never" if value == math.inf else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

    cells = [", ".join(map(number, figure.values.get(each, []))) for each in (CORACLE, CLIENT_GO)]
    if figure.limit is None:
        cells += ["", ""]
    else:
        verdict = "**no**" if figure.is_missed else "yes" if figure.is_conclusive else "too short"
        cells += [number(figure.limit), verdict]
    return f"| {' | '.join([name, figure.title, *cells])} |"


def save_logs(name: str, contenders: list[Contender]) -> None:
    LOGS.mkdir(parents=True, exist_ok=True)
    shutil.copy(contenders[0].cluster.audit.path, LOGS / f"{name}-audit.log")
    for each in contenders:
        shutil.copy(each.process.log_path, LOGS / f"{each.user}.log")


def set_up(rows: dict[str, Row], backup: Path, cleanup: ExitStack) -> dict[str, list[Contender]]:
    """The rows that edit nothing share a control plane, on which nobody has anything to write."""
    groups = [{name: row} for name, row in rows.items() if row.edits]
    groups.append({name: row for name, row in rows.items() if not row.edits})
    contenders = {}
    for group in filter(None, groups):
        say(f"Setting up {', '.join(group)}")
        users = [user for name, row in group.items() for user in users_of(name, row)]
        pods = max(row.pods for row in group.values())
        cluster = cleanup.enter_context(clusters.restored(backup, users, pods))
        for name, row in group.items():
            contenders[name] = [
                cleanup.enter_context(connected(entry, user, cluster))
                for entry, user in zip(row.entries, users_of(name, row), strict=True)
            ]
            for each in [] if row.is_cold else contenders[name]:
                each.start()
                each.wait_until_started()
    return contenders


def measure(name: str, row: Row, contenders: list[Contender]) -> list[Figure]:
    """Ends the row's contenders afterwards, so that they take nothing from longer rows."""
    with ExitStack() as cleanup:
        for each in contenders:
            cleanup.push(each.cleanup)
        cleanup.callback(save_logs, name, contenders)
        figures = row.measure(contenders)
    say("\n".join(line_of(name, each) for each in figures))
    return figures


def main() -> int:
    rows = choose_rows()
    with ExitStack() as cleanup:
        backup = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "etcd")
        say(f"Storing {clusters.PODS} pods and {clusters.SETS} sets")
        clusters.fill(backup)
        contenders = set_up(rows, backup, cleanup)
        time.sleep(SETTLE_S)
        say("Measuring")
        with ThreadPoolExecutor(len(rows)) as threads:
            runs = {n: threads.submit(measure, n, row, contenders[n]) for n, row in rows.items()}
        figures = [(name, figure) for name, run in runs.items() for figure in run.result()]

    print(HEADING, *(line_of(*each) for each in figures), sep="\n")
    return int(any(figure.is_missed for _, figure in figures))


if __name__ == "__main__":
    sys.exit(main())
