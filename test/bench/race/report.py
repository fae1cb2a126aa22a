"""The results as Markdown: medians, and Coracle's ratios against their targets."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from race.contender import CORACLE, KUBE_RS, MANAGER, TUNED
from race.converging import SETS
from race.results import Results
from race.watching import MANY_PODS, PODS

MEMORY = {"peak_mib": "Peak RSS, MiB", "private_mib": "Private, MiB"}
LISTING = MEMORY | {"cpu_s": "CPU, s", "list_cpu_s": "Before totals", "seconds": "To sync, s"}
RELISTING = LISTING | {"relist_peak_mib": "Peak with a relist"}
SERVER = {"server_cpu_s": "Server CPU, s"}


class Table(NamedTuple):
    title: str
    workload: str
    columns: dict[str, str]


TABLES = [
    Table("Sync 10,000 pods", "sync", LISTING | SERVER),
    Table("The same without gzip", "sync: no gzip", LISTING | SERVER),
    Table("Replay 10,000 pods", "scale: 10,000", RELISTING),
    Table("Replay 100,000 pods", "scale", RELISTING),
    Table("Replay a million varied pods", "million", LISTING),
    Table(
        "Churn: 20,000 updates",
        "churn",
        MEMORY | {"event_us": "CPU per event, µs", "rate": "Events a second"},
    ),
    Table(
        "Converge 1,000 sets",
        "converge",
        MEMORY
        | {"write_us": "CPU per write, µs", "writes": "Writes", "seconds": "Elapsed, s"}
        | SERVER,
    ),
    Table(
        "Edit one set, ms",
        "converge",
        {
            "image_p50_ms": "Image, median",
            "image_p99_ms": "Image, p99",
            "scale_p50_ms": "Replicas, median",
            "scale_p99_ms": "Replicas, p99",
        },
    ),
    Table("Idle", "idle", {"rss_mib": "RSS, MiB"} | MEMORY | {"core_percent": "CPU, % of a core"}),
]


class Target(NamedTuple):
    name: str
    measure: Callable[[Results], float]
    limit: float


def against(peer: str, workload: str, figure: str, name: str, limit: float) -> Target:
    """Coracle as it ships, against the peer with or without gzip, whichever suits it better."""

    def ratio(results: Results) -> float:
        theirs = results.median(workload, peer, figure)
        with suppress(LookupError):
            theirs = min(theirs, results.median(f"{workload}: no gzip", peer, figure))
        return results.median(workload, CORACLE, figure) / theirs

    return Target(f"{name}, against {peer}", ratio, limit)


def ours(workload: str, figure: str) -> Callable[[Results], float]:
    return lambda results: results.median(workload, CORACLE, figure)


def cpu_growth(results: Results) -> float:
    return ours("scale", "cpu_s")(results) / ours("scale: 10,000", "cpu_s")(results)


def kib_per_added_pod(results: Results) -> float:
    added_mib = ours("scale", "peak_mib")(results) - ours("scale: 10,000", "peak_mib")(results)
    return added_mib * 1024 / (MANY_PODS - PODS)


def relist_growth(results: Results) -> float:
    return ours("scale", "relist_peak_mib")(results) / ours("scale", "peak_mib")(results)


TARGETS = [
    against(MANAGER, "sync", "peak_mib", "Sync: peak RSS", 0.1),
    against(TUNED, "sync", "peak_mib", "Sync: peak RSS", 1),
    against(KUBE_RS, "sync", "peak_mib", "Sync: peak RSS", 0.33),
    against(MANAGER, "sync", "cpu_s", "Sync: CPU", 0.5),
    against(TUNED, "sync", "cpu_s", "Sync: CPU", 1),
    against(KUBE_RS, "sync", "cpu_s", "Sync: CPU", 0.7),
    Target("100,000 pods: CPU, against 10,000", cpu_growth, 11),
    Target("100,000 pods: KiB per added pod", kib_per_added_pod, 1),
    Target("100,000 pods: peak RSS with a relist, against without", relist_growth, 1.25),
    Target("A million varied pods: peak RSS, MiB", ours("million", "peak_mib"), 512),
    against(TUNED, "churn", "event_us", "Churn: CPU per event", 0.5),
    against(KUBE_RS, "churn", "event_us", "Churn: CPU per event", 1),
    against(TUNED, "converge", "write_us", "Converge: CPU per write", 0.5),
    against(MANAGER, "converge", "write_us", "Converge: CPU per write", 0.5),
    against(TUNED, "converge", "seconds", "Converge: elapsed", 1),
    against(MANAGER, "converge", "seconds", "Converge: elapsed", 1),
    against(TUNED, "converge", "peak_mib", "Converge: peak RSS", 0.3),
    against(MANAGER, "converge", "peak_mib", "Converge: peak RSS", 0.3),
    Target("Converge: writes per set", lambda each: ours("converge", "writes")(each) / SETS, 6),
    against(TUNED, "converge", "image_p99_ms", "Edit an image: p99", 1),
    against(TUNED, "converge", "scale_p99_ms", "Edit replicas: p99", 1),
    Target("Idle: RSS, MiB", ours("idle", "rss_mib"), 8),
    Target("Idle: % of a core", ours("idle", "core_percent"), 0.1),
]


def number(value: float) -> str:
    """Three significant digits or more, and no exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def markdown(head: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in [head, *rows]]
    return "\n".join([lines[0], "|" + "---|" * len(head), *lines[1:]])


def tables(results: Results) -> Iterator[str]:
    def cell(table: Table, name: str, figure: str) -> str:
        with suppress(LookupError):
            return number(results.median(table.workload, name, figure))
        return ""

    for table in TABLES:
        names = results.turns.get(table.workload, {})
        rows = [[name, *(cell(table, name, each) for each in table.columns)] for name in names]
        if rows := [row for row in rows if any(row[1:])]:
            yield markdown([table.title, *table.columns.values()], rows)


def result_of(target: Target, results: Results) -> float:
    """NaN if its figures were not measured."""
    with suppress(LookupError):
        return target.measure(results)
    return math.nan


def verdict_table(results: Results) -> str:
    def row(target: Target) -> list[str]:
        value = result_of(target, results)
        if math.isnan(value):
            return [target.name, "not measured", f"{target.limit:g}", ""]
        verdict = "yes" if value <= target.limit else "**no**"
        return [target.name, number(value), f"{target.limit:g}", verdict]

    rows = list(map(row, TARGETS))
    return markdown(["Coracle", "Result", "At most", "Holds"], rows)
