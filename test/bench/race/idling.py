"""The workload of nothing to do, with every controller on."""

import time

from harness.cluster import Cluster
from harness.paths import CRDS
from harness.workload import install_crds
from race import contender
from race.contender import CORACLE, running, wait_for_line
from race.results import Figures, Race

CONTROLLERS = 6
WINDOW_S = 60  # two rounds of discovery, and three probes of each connection


def idle(name: str) -> Figures:
    with Cluster() as cluster:
        install_crds(cluster)
        cluster.install_crds(CRDS / "optional")
        command = contender.coracle(cluster.write_kubeconfig(contender.admit(cluster)))
        with running(command, cluster.folder) as process:
            wait_for_line(process, "controller started", CONTROLLERS)
            time.sleep(1)
            cpu_s = process.cpu_seconds()
            time.sleep(WINDOW_S)
            return {
                "core_percent": (process.cpu_seconds() - cpu_s) / WINDOW_S * 100,
                "rss_mib": process.memory_mib(),
            } | contender.memory(process)


def race_on_nothing(race: Race) -> None:
    race.run("idle", [CORACLE], idle)
