"""Measures what scraping costs the Release build, with 10,000 pods in 500 app services."""

import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from appservices import PEAK_MIB, SERVICES, create_service
from footprint import Figure
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.monitor import MONITOR_FLAGS, Monitor
from harness.paths import CORACLE_RELEASE
from harness.wait import settled

SCRAPES = 20
SCRAPERS = 16


def milliseconds(action: Callable[[], object]) -> float:
    start = time.monotonic()
    action()
    return (time.monotonic() - start) * 1000


def measure(daemon: Daemon) -> list[Figure]:
    monitor = Monitor(daemon.wait_until_started("appservice"))
    before_mib = settled(lambda: daemon.memory_mib("VmHWM"))
    assert len(monitor.values("coracle_appservice_status")) == SERVICES

    before_s = daemon.cpu_seconds()
    scrapes_ms = [milliseconds(monitor.scrape) for _ in range(SCRAPES)]
    cpu_ms = (daemon.cpu_seconds() - before_s) * 1000 / SCRAPES

    probes_ms = []
    with ThreadPoolExecutor(SCRAPERS) as threads:
        pages = [threads.submit(monitor.scrape) for _ in range(SCRAPES * SCRAPERS)]
        while not all(page.done() for page in pages):
            probes_ms.append(milliseconds(partial(monitor.probe, "/healthz")))
    return [
        Figure("Size of a page", max(len(page.result()) for page in pages) / 1000, "kB"),
        Figure("Median scrape", statistics.median(scrapes_ms), "ms"),
        Figure("CPU for a scrape", cpu_ms, "ms"),
        Figure("Median probe while scraped", statistics.median(probes_ms), "ms"),
        Figure("Slowest probe while scraped", max(probes_ms), "ms"),
        Figure("Peak RSS before", before_mib, "MiB"),
        Figure("Peak RSS after", daemon.memory_mib("VmHWM"), "MiB", PEAK_MIB),
    ]


def main() -> int:
    with Cluster() as cluster:
        cluster.install_crds()
        fill = partial(create_service, cluster, cluster.create_namespace())
        with ThreadPoolExecutor(8) as threads:
            list(threads.map(fill, range(SERVICES)))
        log = cluster.folder / "daemon.log"
        flags = ("--controllers=appservice", *MONITOR_FLAGS)
        with Daemon(cluster.daemon_kubeconfig, log, *flags, binary=CORACLE_RELEASE) as daemon:
            figures = measure(daemon)
    print(*figures, sep="\n")
    return int(any(figure.missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
