"""What is done to the agents, and what is measured."""

import statistics
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import NamedTuple
from urllib.parse import urlencode

from agent.contenders import OCM, Contender
from agent.workload import MANIFESTS
from harness import kinds, works
from harness.api import Api
from harness.hybrid import HOSTING
from harness.kinds import Object
from race.contender import CORACLE

HOUR_MINUTES = 60
DRIFT_ROUNDS = 30  # of each sort
DRIFT_PAUSE_S = 0.2
OUTAGE_S = 65
PATIENCE_S = 120

WRONG = "changed-by-hand"

# The field that an edit changes, by kind.
EDITS = {
    "Deployment": "/spec/template/spec/containers/0/image",
    "ConfigMap": "/data/key-0",
    "Service": "/spec/selector/app",
}


class Figure(NamedTuple):
    """One line of the table. Coracle's value is held against `limit`."""

    title: str
    values: dict[str, float]  # By program.
    limit: float | None = None

    @property
    def is_missed(self) -> bool:
        return self.limit is not None and self.values[CORACLE] > self.limit


class Reading(NamedTuple):
    """An agent's counters at one moment."""

    cpu_s: float
    hub_bytes: int
    requests: Counter[str]

    @classmethod
    def of(cls, agent: Contender) -> "Reading":
        agent.process.require_running()
        return cls(agent.process.cpu_seconds(), agent.link.total_bytes, agent.requests())


def at_rest(agents: list[Contender], minutes: int) -> list[Figure]:
    before = {each: Reading.of(each) for each in agents}
    time.sleep(60 * minutes)
    after = {each: Reading.of(each) for each in agents}
    requests = {each: after[each].requests - before[each].requests for each in agents}

    def values(value_of: Callable[[Contender], float]) -> dict[str, float]:
        return {each.program: value_of(each) for each in agents}

    def count(agent: Contender, are_watches: bool) -> int:
        tally = requests[agent].items()
        return sum(number for what, number in tally if what.startswith("watch ") == are_watches)

    rss = values(lambda each: each.process.memory_mib())
    cpu = values(lambda a: 100 * (after[a].cpu_s - before[a].cpu_s) / (60 * minutes))
    megabytes = values(lambda a: (after[a].hub_bytes - before[a].hub_bytes) / 1e6)
    hourly = {program: each * HOUR_MINUTES / minutes for program, each in megabytes.items()}
    window = f"in {minutes} min"
    basis = f"extrapolated from {minutes} min" if minutes < HOUR_MINUTES else f"over {minutes} min"
    sorts = sorted({what for each in requests.values() for what in each})
    return [
        Figure("RSS, MiB", rss),
        Figure("RSS, against OCM's", {CORACLE: rss[CORACLE] / rss[OCM]}, 0.12),
        Figure("Private memory, MiB", values(lambda each: each.process.memory_mib("RssAnon"))),
        Figure("Peak RSS, MiB", values(lambda each: each.process.memory_mib("VmHWM"))),
        Figure("CPU, % of a core", cpu),
        Figure("CPU, against OCM's", {CORACLE: cpu[CORACLE] / cpu[OCM]}, 0.1),
        Figure(f"Local watches started {window}", values(lambda each: count(each, True))),
        Figure(f"Other local requests {window}", values(lambda each: count(each, False)), 0),
        *(
            Figure(f"... {what}", {each.program: requests[each][what] for each in agents})
            for what in sorts
            if not what.startswith("watch ")
        ),
        Figure(f"To and from the hub, MB an hour, {basis}", hourly, 0.5),
        Figure("The token for the hub, bytes", values(lambda each: len(each.token))),
    ]


def _wait_until(api: Api, obj: Object, is_wanted: Callable[[Object], bool]) -> Object:
    """Waits until `obj` is as wanted. A watch tells us sooner than polling would."""
    kind, metadata = kinds.kind_of(obj), obj["metadata"]
    query = {"fieldSelector": f"metadata.name={metadata['name']}"}
    listed = api.request("GET", f"{kind.path(metadata['namespace'])}?{urlencode(query)}")
    since = listed["metadata"]["resourceVersion"]
    changes = api.watch(kind, metadata["namespace"], since, timeoutSeconds=str(PATIENCE_S), **query)
    for version in chain(listed["items"], (version for _, version in changes)):
        if is_wanted(version):
            return dict(version)
    raise TimeoutError(f"{obj['kind']} {metadata['name']} was not put right in {PATIENCE_S} s")


def _wait_until_recreated(api: Api, obj: Object) -> Object:
    uid = obj["metadata"]["uid"]
    return _wait_until(api, obj, lambda version: bool(version["metadata"]["uid"] != uid))


def _seconds_to_undo_deletion(api: Api, manifest: Object) -> float:
    obj = api.refresh(manifest)
    began = time.monotonic()
    api.delete(obj)
    _wait_until_recreated(api, obj)
    return time.monotonic() - began


def _seconds_to_undo_edit(api: Api, manifest: Object) -> float:
    began = time.monotonic()
    edited = api.patch(
        manifest, [{"op": "replace", "path": EDITS[manifest["kind"]], "value": WRONG}]
    )
    _wait_until(api, edited, lambda version: WRONG not in str(version))
    return time.monotonic() - began


def drift(agent: Contender) -> list[Figure]:
    """Each round takes another object, since an agent backs off from a fight over one."""
    manifests = iter(MANIFESTS)
    figures = []
    for sort, measure in (
        ("a deletion", _seconds_to_undo_deletion),
        ("an edit", _seconds_to_undo_edit),
    ):
        seconds = []
        for _ in range(DRIFT_ROUNDS):
            time.sleep(DRIFT_PAUSE_S)
            seconds.append(measure(agent.site.api, next(manifests)))
        figures += [
            Figure(f"Repairing {sort}, median, s", {CORACLE: statistics.median(seconds)}),
            Figure(f"Repairing {sort}, worst, s", {CORACLE: max(seconds)}, 1),
        ]
    return figures


def _work_of(agent: Contender, manifest: Object) -> Object:
    selector = f"{HOSTING}={manifest['metadata']['name']}"
    (work,) = agent.hub.api.list(kinds.MANIFEST_WORK, agent.name, labelSelector=selector)
    return work


def _is_reported_in(obj: Object, work: Object) -> bool:
    """A Deployable asks when its object was created, which tells it from the one before."""
    values = works.entries_of(work)[0].get("statusFeedback", {}).get("values", [])
    created = [each["fieldValue"]["string"] for each in values if each["name"] == "created"]
    return bool(created == [obj["metadata"]["creationTimestamp"]])


def outage(agent: Contender) -> list[Figure]:
    """One object of each kind is deleted while the agent is down and the hub is out of reach."""
    site, hub = agent.site.api, agent.hub.api
    doomed = [site.refresh(each) for each in MANIFESTS[-len(EDITS) :]]
    agent.link.go_down()
    agent.process.end()
    for each in doomed:
        site.delete(each)

    began = time.monotonic()
    agent.start()
    recreated = [_wait_until_recreated(site, each) for each in doomed]
    repair_s = time.monotonic() - began

    time.sleep(OUTAGE_S)
    stale = [_work_of(agent, each) for each in recreated]
    began = time.monotonic()
    agent.link.come_back()
    for work, obj in zip(stale, recreated, strict=True):
        _wait_until(hub, work, partial(_is_reported_in, obj))
    report_s = time.monotonic() - began
    return [
        Figure(
            "From a start without the hub until deleted objects are back, s",
            {CORACLE: repair_s},
            10,
        ),
        Figure("From the hub's return until its status is right, s", {CORACLE: report_s}, 10),
    ]
