"""What is done to the contenders' links, and what is measured."""

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from links import clusters
from links.contenders import CLIENT_GO, Contender, Entry
from links.link import SLOW_BYTES_PER_S
from race.contender import CORACLE

OUTAGE_S = 3
PERIOD_S = 30  # of a link that is reset again and again
SETTLE_S = 15  # Before a measurement, for what is left of a start or of catching up.
POLL_S = 0.1

AFTERMATH_S = 30  # of a reset, during which its bytes are counted
ACTING_ROUNDS = 3
ACTING_PATIENCE_S = 150
BACKLOG_PODS = 100  # Their events take the slow link over 20 s.
COLD_PATIENCE_S = 200
SILENCE_DELAYS_S = (0, 15, 30, 45)  # They spread over the minute between two bookmarks.
SILENCE_PATIENCE_S = 120
HOUR_MINUTES = 60


class Figure(NamedTuple):
    """One line of the table. Coracle's greatest value is held against `limit`."""

    title: str
    values: dict[str, list[float]]  # By program. Infinity stands for "never".
    limit: float | None = None
    is_conclusive: bool = True  # Otherwise it can show a miss, but not that the target holds.

    @property
    def is_missed(self) -> bool:
        return self.limit is not None and max(self.values[CORACLE]) > self.limit


class Row(NamedTuple):
    measure: Callable[[list[Contender]], list[Figure]]
    entries: tuple[Entry, ...] = (Entry(CORACLE), Entry(CLIENT_GO))
    edits: bool = False  # If so it needs a control plane of its own.
    pods: int = clusters.PODS
    is_cold: bool = False  # If so `measure` starts the contenders.


def _by_program(
    contenders: list[Contender], value_of: Callable[[Contender], float | list[float]]
) -> dict[str, list[float]]:
    values: dict[str, list[float]] = {}
    for each in contenders:
        value = value_of(each)
        values.setdefault(each.entry.program, []).extend(
            value if isinstance(value, list) else [value]
        )
    return values


def _wait_until(is_done: Callable[[], bool], patience_s: float) -> bool:
    deadline = time.monotonic() + patience_s
    while not is_done():
        if time.monotonic() >= deadline:
            return False
        time.sleep(POLL_S)
    return True


@contextmanager
def _outage(contenders: list[Contender]) -> Iterator[None]:
    end = time.monotonic() + OUTAGE_S
    for each in contenders:
        each.link.go_down()
    yield
    time.sleep(max(0, end - time.monotonic()))
    for each in contenders:
        each.link.come_back()


def _edit_during_outage(contenders: list[Contender], number: int, busy_pods: int = 0) -> float:
    """Returns when the links came back, by the clock of the audit log."""
    with _outage(contenders):
        clusters.update_pods(contenders[0].cluster, busy_pods)
        clusters.edit(contenders[0].cluster, number)
    return time.time()


def _coracle_among(contenders: list[Contender]) -> Contender:
    (coracle,) = (each for each in contenders if each.entry.program == CORACLE)
    return coracle


def _have_caught_up(contenders: list[Contender], number: int) -> bool:
    is_reported = clusters.claim_name(number) in _coracle_among(contenders).claim_reports()
    return is_reported and all(each.acted_at(number) < math.inf for each in contenders)


def _delays(contender: Contender, returns: list[float]) -> list[float]:
    return [contender.acted_at(number) - back for number, back in enumerate(returns)]


def _claim_figures(contenders: list[Contender], claims: int) -> list[Figure]:
    """The second keeps a Coracle that publishes nothing from passing the first."""
    reports = _coracle_among(contenders).claim_reports()
    return [
        Figure("Claims with a pod reported as unused", {CORACLE: [sum(reports.values())]}, 0),
        Figure("Claims not reported on", {CORACLE: [claims - len(reports)]}, 0),
    ]


def reset(contenders: list[Contender]) -> list[Figure]:
    before = {each: each.link.total_bytes for each in contenders}
    began = time.time()
    with _outage(contenders):
        pass
    time.sleep(AFTERMATH_S)

    figure = partial(_by_program, contenders)
    lists = figure(lambda each: sum(read.is_full_list for read in each.reads(began)))
    look_ups = figure(lambda each: sum(read.is_look_up for read in each.reads(began)))
    return [
        Figure("First sync, MB", figure(lambda each: before[each] / 1e6)),
        Figure("Lists after a 3 s reset", lists, 0),
        Figure("Look-ups of one object", look_ups),
        Figure("Traffic, kB", figure(lambda c: (c.link.total_bytes - before[c]) / 1e3), 100),
    ]


def acting(contenders: list[Contender]) -> list[Figure]:
    """In a last round, the event of the claim's pod comes long after that of the claim."""
    for each in contenders:
        each.link.slow_down()
    returns = []
    for number, busy_pods in enumerate([0] * ACTING_ROUNDS + [BACKLOG_PODS]):
        returns.append(_edit_during_outage(contenders, number, busy_pods))
        _wait_until(partial(_have_caught_up, contenders, number), ACTING_PATIENCE_S)
        time.sleep(SETTLE_S)

    delays = _by_program(contenders, lambda each: _delays(each, returns)[:-1])
    last_delays = _by_program(contenders, lambda each: _delays(each, returns)[-1])
    return [
        Figure("From the end of a reset to acting, s", delays, 5),
        Figure(f"The same if {BACKLOG_PODS} pods have changed, s", last_delays),
        *_claim_figures(contenders, len(returns)),
    ]


def flapping(contenders: list[Contender]) -> list[Figure]:
    for each in contenders:
        each.link.slow_down()
    before = {each: each.link.down.carried for each in contenders}
    returns = []
    for number in range(clusters.EDITABLE_SETS):
        returns.append(_edit_during_outage(contenders, number))
        time.sleep(PERIOD_S - OUTAGE_S)

    capacity = SLOW_BYTES_PER_S * PERIOD_S * len(returns)
    shares = _by_program(contenders, lambda c: 100 * (c.link.down.carried - before[c]) / capacity)
    delays = _by_program(contenders, lambda each: _delays(each, returns))
    return [
        Figure("From each return to acting, s", delays, 10),
        Figure("Share of the link taken, %", shares),
        *_claim_figures(contenders, len(returns)),
    ]


def _seconds_to_start(contender: Contender) -> float:
    began = time.monotonic()
    deadline = began + COLD_PATIENCE_S
    while (left_s := deadline - time.monotonic()) > 0:
        if _wait_until(contender.has_started, min(left_s, PERIOD_S - OUTAGE_S)):
            return time.monotonic() - began
        with _outage([contender]):
            pass
    return math.inf


def _seconds_to_notice(contender: Contender, delay_s: float) -> float:
    """Silence is hardest to notice if it begins just after the client has heard the server."""
    link = contender.link
    time.sleep(delay_s)
    heard = link.down.carried
    _wait_until(lambda: link.down.carried > heard, SILENCE_PATIENCE_S)
    _wait_until(lambda: time.monotonic() > link.down.last_used + POLL_S, SILENCE_PATIENCE_S)
    link.go_silent()
    last_heard = link.down.last_used
    assert link.silenced_connections, f"{contender.user} has no connection"
    if not _wait_until(lambda: not link.silenced_connections, SILENCE_PATIENCE_S):
        return math.inf
    return time.monotonic() - last_heard


def cold(contenders: list[Contender]) -> list[Figure]:
    for each in contenders:
        each.link.slow_down()
        each.start()
    with ThreadPoolExecutor(len(contenders)) as threads:
        seconds = dict(zip(contenders, threads.map(_seconds_to_start, contenders), strict=True))
    return [Figure("Until all has started, s", _by_program(contenders, seconds.__getitem__), 180)]


def silence(contenders: list[Contender]) -> list[Figure]:
    with ThreadPoolExecutor(len(contenders)) as threads:
        runs = threads.map(_seconds_to_notice, contenders, SILENCE_DELAYS_S * 2)
        seconds = dict(zip(contenders, runs, strict=True))
    return [Figure("Until it is noticed, s", _by_program(contenders, seconds.__getitem__), 30)]


def idle(contenders: list[Contender], minutes: float) -> list[Figure]:
    before = {each: each.link.total_bytes for each in contenders}
    time.sleep(60 * minutes)

    def figure(title: str, limit: float | None, **wanted: bool) -> Figure:
        def hourly_mb(each: Contender) -> float:
            each.process.require_running()
            return (each.link.total_bytes - before[each]) / 1e6 * HOUR_MINUTES / minutes

        alike = [each for each in contenders if each.entry == Entry(each.entry.program, **wanted)]
        title += f", MB an hour (over {minutes:g} min)"
        return Figure(title, _by_program(alike, hourly_mb), limit, minutes >= HOUR_MINUTES)

    return [
        figure("Without leader election", 0.25),
        figure("With leader election", 2, elects=True),
        figure("Without, and a 1 kB token", None, has_service_account=True),
        figure("With, and a 1 kB token", None, elects=True, has_service_account=True),
    ]


def all_rows(idle_minutes: float) -> dict[str, Row]:
    programs = (CORACLE, CLIENT_GO)
    idlers = (
        *(Entry(program, elects) for program in programs for elects in (False, True)),
        *(Entry(CORACLE, elects, has_service_account=True) for elects in (False, True)),
    )
    return {
        "reset": Row(reset),
        "acting": Row(acting, edits=True, pods=3000),
        "flapping": Row(flapping, edits=True),
        "cold": Row(cold, is_cold=True),
        "silence": Row(silence, tuple(Entry(p) for p in programs for _ in SILENCE_DELAYS_S)),
        "idle": Row(partial(idle, minutes=idle_minutes), idlers),
    }
