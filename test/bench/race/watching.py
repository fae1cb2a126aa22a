"""The workloads that only read: sync, churn, and sync from a replay server."""

import json
import os
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from appservices import PODS_PER_SERVICE
from harness.cluster import Cluster
from harness.process import Process, free_port
from harness.wait import settled
from race import contender, pods
from race.contender import CORACLE, FLOOR, KUBE_RS, TUNED, running, wait_for_line
from race.results import Figures, Race
from race.varied import Population
from race.watchers import Census, Server, Watcher, watcher

PODS = 10_000
MANY_PODS = 100_000
MILLION = 1_000_000
UPDATES = 2 * PODS
SLIM = (CORACLE, TUNED, KUBE_RS, FLOOR)

# Without it, the updates of all turns would fill etcd.
COMPACTION = "--etcd-compaction-interval=30s"


def wait_until_idle(process: Process) -> None:
    settled(lambda: round(process.cpu_seconds(), 2), 0.25, contender.TIMEOUT_S)


def sync(process: Process, who: Watcher, started: float) -> Figures:
    wait_for_line(process, who.synced_line)
    figures = {"seconds": time.monotonic() - started, "list_cpu_s": process.cpu_seconds()}
    who.total()
    return figures | {"cpu_s": process.cpu_seconds()} | contender.memory(process)


class RealPods:
    """Pods on the real control plane, which every turn of churn leaves in another state."""

    def __init__(self, cluster: Cluster) -> None:
        cluster.install_crds()
        self._cluster = cluster
        self._server = Server(cluster, contender.admit(cluster), cluster.server)
        self._paths = pods.create(cluster.api, PODS)
        self._restarts = count(1)
        self._unready = 0

    def sync(self, name: str, allows_gzip: bool = True) -> Figures:
        who = watcher(name, replace(self._server, allows_gzip=allows_gzip))
        wait_until_idle(self._cluster.apiserver)
        server_cpu_s = self._cluster.apiserver.cpu_seconds()
        started = time.monotonic()
        with running(who.command, self._cluster.folder) as process:
            figures = sync(process, who, started)
            figures["server_cpu_s"] = self._cluster.apiserver.cpu_seconds() - server_cpu_s
            who.check(process, pods.Expected(PODS, self._unready))
        return figures

    def churn(self, names: Sequence[str]) -> dict[str, Figures]:
        """The updates cost the server far more than watching them does, so all share one series."""
        watchers = {name: watcher(name, self._server) for name in names}
        with ExitStack() as stack:
            processes = {}
            for name, who in watchers.items():
                processes[name] = stack.enter_context(running(who.command, self._cluster.folder))
                wait_for_line(processes[name], who.synced_line)
                wait_until_idle(processes[name])

            before = {name: process.cpu_seconds() for name, process in processes.items()}
            started = time.monotonic()
            self._update_every_pod_twice()
            rate = UPDATES / (time.monotonic() - started)

            figures = {}
            for name, process in processes.items():
                wait_until_idle(process)
                event_us = (process.cpu_seconds() - before[name]) / UPDATES * 1e6
                figures[name] = {"event_us": event_us, "rate": rate} | contender.memory(process)
            for name, who in watchers.items():
                who.total()
                who.check(processes[name], pods.Expected(PODS, self._unready, UPDATES))
        return figures

    def _update_every_pod_twice(self) -> None:
        self._unready = self._unready % 5 + 1
        pods.restart(self._cluster.api, self._paths, next(self._restarts), PODS_PER_SERVICE)
        pods.restart(self._cluster.api, self._paths, next(self._restarts), self._unready)


def race_on_real_pods(race: Race) -> None:
    if not race.wants("sync") and not race.wants("churn"):
        return
    with Cluster(COMPACTION) as cluster:
        real = RealPods(cluster)
        race.run("sync", contender.EVERYONE, real.sync)
        race.run("sync: no gzip", SLIM, partial(real.sync, allows_gzip=False))
        race.run_together("churn", contender.EVERYONE, real.churn)


class ReplayedPods:
    """Copies of one real pod, from a server that passes every other request on."""

    def __init__(self, server: Server, replay: Process, pod_count: int) -> None:
        self._server = server
        self._replay = replay
        self._expected = pods.Expected(pod_count, are_copies=True)

    def sync(self, name: str) -> Figures:
        who = watcher(name, self._server)
        started = time.monotonic()
        with running(who.command, self._server.cluster.folder) as process:
            figures = sync(process, who, started)
            who.check(process, self._expected)
            if isinstance(who, Census):
                services = who.services()
                self._force_relist(process)
                figures["relist_peak_mib"] = process.memory_mib("VmHWM")
                who.total()
                who.check(process, self._expected)
                assert len(who.services() - services) == len(services) // 10, "the relist is lost"
        return figures

    def _force_relist(self, process: Process) -> None:
        wait_until_idle(process)
        lists = self._replay.output().count("list served")
        os.kill(self._replay.pid, signal.SIGUSR1)
        wait_for_line(self._replay, "list served", lists + 1)
        wait_until_idle(process)


@contextmanager
def replay_server(real: Server, *flags: str) -> Iterator[tuple[Server, Process]]:
    cluster = real.cluster
    address = f"127.0.0.1:{free_port()}"
    command = [
        str(contender.PEERS / "replay"),
        f"--kubeconfig={real.write_kubeconfig()}",
        f"--listen={address}",
        f"--tls-cert-file={cluster.serving.certificate}",
        f"--tls-key-file={cluster.serving.key}",
        *flags,
    ]
    with running(command, cluster.folder) as replay:
        wait_for_line(replay, "listening")
        yield Server(cluster, real.token, f"https://{address}"), replay


@contextmanager
def replaying(real: Server, pod_count: int) -> Iterator[ReplayedPods]:
    template = f"--template={real.cluster.folder / 'pod.json'}"
    counts = f"--pods={pod_count}", f"--pods-per-service={PODS_PER_SERVICE}"
    with replay_server(real, template, *counts) as (server, replay):
        yield ReplayedPods(server, replay, pod_count)


def race_on_replayed_pods(race: Race) -> None:
    if not race.wants("scale"):
        return
    with Cluster() as cluster:
        cluster.install_crds()
        real = Server(cluster, contender.admit(cluster), cluster.server)
        (path,) = pods.create(cluster.api, 1)
        (cluster.folder / "pod.json").write_text(json.dumps(cluster.api.request("GET", path)))
        with replaying(real, PODS) as few:
            race.run("scale: 10,000", [CORACLE], few.sync)
        with replaying(real, MANY_PODS) as many:
            race.run("scale", SLIM, many.sync)


def sync_varied(server: Server, population: Population, name: str) -> Figures:
    who = Census(name, server)
    started = time.monotonic()
    with running(who.command, server.cluster.folder) as process:
        figures = sync(process, who, started)
    population.check_totals(who.page)
    return figures


def race_on_varied_pods(race: Race) -> None:
    if not race.wants("million"):
        return
    population = Population(MILLION)
    with Cluster() as cluster, TemporaryDirectory() as pages:
        cluster.install_crds()
        population.write_pages(Path(pages))
        real = Server(cluster, contender.admit(cluster), cluster.server)
        with replay_server(real, f"--pages={pages}") as (server, _):
            race.run("million", [CORACLE], partial(sync_varied, server, population))
