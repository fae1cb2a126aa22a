"""The tour that hack/demo gives. Each controller has one function in PARTS."""

import json
import os
import shlex
import signal
import subprocess
import sys
import textwrap
import time
from collections.abc import Callable
from pathlib import Path

from harness import kinds
from harness.appservice import LiveService
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.hybrid import MANIFEST_WORK, Agents, install_dialect, wait_until_deployed
from harness.paths import CORACLE_RELEASE, CRDS, EXAMPLES, asset
from harness.volumes import summary_of
from harness.wait import eventually
from harness.yurtappset import LiveSet, names_of

WRITES = ("created", "updated", "deleted")


class Tour:
    """Prints what a user would type, and what Coracle does about it."""

    def __init__(self, cluster: Cluster, daemon: Daemon) -> None:
        self.cluster = cluster
        self.daemon = daemon
        self._lines_shown = 0

    def say(self, text: str) -> None:
        print(f"\n\x1b[1m{text}\x1b[0m" if sys.stdout.isatty() else f"\n{text}")

    def do(self, *args: str) -> str:
        print(f"  $ kubectl {shlex.join(args)}")
        return self.cluster.kubectl(*args)

    def show(self, *args: str) -> None:
        for line in self.do(*args).splitlines():
            print(f"  {line}".rstrip())

    def ask(self, *args: str) -> None:
        print(f"  $ coracle {shlex.join(args)}")
        argv = [str(CORACLE_RELEASE), *args, f"--kubeconfig={self.cluster.kubeconfig}"]
        print(textwrap.indent(subprocess.check_output(argv, text=True), "  "), end="")

    def show_writes(self) -> None:
        """Prints the writes and problems that Coracle has logged since the last call."""
        self.daemon.require_running()
        entries = self.daemon.logs()
        for entry in entries[self._lines_shown :]:
            if entry["msg"] in WRITES and entry["kind"] != "Event":
                name = entry["object"].removeprefix("default/")
                print(f"  coracle: {entry['msg']} {entry['kind']} {name}: {entry['why']}")
            elif entry["level"] in ("warn", "error"):
                print(f"  coracle: {json.dumps(entry)}")
        self._lines_shown = len(entries)


def yurtappset(tour: Tour) -> None:
    api = tour.cluster.api

    tour.say("A YurtAppSet runs one workload in each pool of nodes.")
    tour.do("apply", "-f", os.path.relpath(EXAMPLES / "yurtappset"))
    sets = [LiveSet(api, each).converge() for each in api.list(kinds.YURT_APP_SET, "default")]
    tour.show_writes()
    tour.show("get", "deployments,statefulsets")

    app_set = next(each for each in sets if each.workloads() and "topology" in each.stored["spec"])
    name = app_set.stored["metadata"]["name"]
    pool = app_set.stored["spec"]["topology"]["pools"][0]["name"]

    tour.say(f"Scale the pool {pool}. No other pool is touched.")
    patch = [{"op": "add", "path": "/spec/topology/pools/0/replicas", "value": 5}]
    tour.do("patch", "yas", name, "--type=json", "-p", json.dumps(patch, separators=(",", ":")))
    app_set.converge()
    tour.show_writes()

    tour.say("Delete a workload. It comes back.")
    tour.do("delete", "deployment", names_of(app_set.workloads())[pool])
    eventually(lambda: pool in app_set.workloads())
    app_set.converge()
    tour.show_writes()

    tour.say("A v1beta1 set takes its pools from NodePools. Label one, and it gets a workload.")
    telemetry = next(each for each in sets if "workload" in each.stored["spec"])
    tour.do("label", "nodepool", "island", "tier=edge")
    eventually(lambda: "island" in telemetry.workloads())
    telemetry.converge()
    tour.show_writes()
    tour.show("get", "yurtappsets")


def appservice(tour: Tour) -> None:
    tour.say("An AppService runs an image with all that belongs to it, after what it depends on.")
    tour.do("apply", "-f", os.path.relpath(EXAMPLES / "appservice"))
    tour.do("wait", "--for=condition=Ready", "appservices", "--all", "--timeout=60s")
    tour.show_writes()
    tickets = LiveService.all_in(tour.cluster.api, "default")["tickets"]

    tour.say("Scale it. No pod restarts.")
    tour.do("scale", "appservice", "tickets", "--replicas=4")
    tickets.converge()
    tour.show_writes()

    tour.say("Drop its route. The Ingress goes.")
    tour.do("patch", "appservice", "tickets", "--type=merge", "-p", '{"spec":{"routes":null}}')
    tickets.converge()
    tour.show_writes()
    tour.show("get", "appservices")


def hybrid(tour: Tour) -> None:
    api = tour.cluster.api
    examples = Path(os.path.relpath(EXAMPLES / "hybrid"))

    def settle(*targets: str) -> None:
        wait_until_deployed(api, api.list(kinds.HYBRID_DEPLOYABLE, "default"), *targets)
        tour.cluster.audit.mark_when_quiet()
        tour.show_writes()

    tour.say("This is also a hub of two clusters. Take a Service and a Deployment into one app.")
    tour.do("apply", "-f", str(examples / "clusters.yaml"), "-f", str(examples / "wiki.yaml"))
    tour.do("wait", "--for=jsonpath={.status.phase}=Completed", "appasm/wiki", "--timeout=60s")
    settle("default/kubernetes")

    tour.say(
        "Move it to the cluster east. Nothing leaves the hub until all of it is healthy there."
    )
    tour.do("annotate", "application", "wiki", "coracle.dev/placement=wiki")
    settle("east/east")

    tour.say("Add the cluster west to the rule. Nothing in east is touched.")
    targets = '{"spec":{"targets":[{"name":"east"},{"name":"west"}]}}'
    tour.do("patch", "hpr", "wiki", "--type=merge", "-p", targets)
    settle("east/east", "west/west")
    tour.show("get", "hdpl")
    tour.show("get", "manifestworks", "--all-namespaces")


def volumes(tour: Tour) -> None:
    def summary(claim: str) -> kinds.Object:
        return summary_of(tour.cluster.api, "default", claim)

    tour.say("Each claim gets an object that says who uses it.")
    tour.do("apply", "-f", os.path.relpath(EXAMPLES / "volumes"))
    eventually(lambda: "InUse" in summary("orders")["status"])
    eventually(lambda: "Available" in summary("old-exports")["status"])
    tour.show_writes()
    tour.ask("get", "volumes", "--unused")

    tour.say("Kubernetes accepts a second pod that could never mount its claim. Coracle says so.")
    tour.do("scale", "deployment", "orders", "--replicas=2")
    eventually(lambda: "conflicts" in summary("orders"))
    tour.show_writes()
    tour.ask("describe", "volume", "orders")


PARTS: list[Callable[[Tour], None]] = [yurtappset, appservice, hybrid, volumes]


def hand_over(tour: Tour) -> None:
    tour.say(f"Coracle did this in {tour.daemon.memory_mib():.0f} MiB of memory.")
    tour.say("To go on by yourself, in another terminal:")
    kubectl_folder = shlex.quote(str(Path(asset("kubectl")).absolute().parent))
    print(f'  export KUBECONFIG={tour.cluster.kubeconfig} PATH={kubectl_folder}:"$PATH"')
    print("  kubectl get deployments,statefulsets,pods")
    print("  kubectl edit yurtappsets")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        tour.say("On a terminal the cluster would now wait for you. Here it is removed.")
        return
    tour.say("Coracle's writes appear below. Ctrl-C removes the cluster.")
    while True:
        tour.show_writes()
        time.sleep(0.2)


def main() -> None:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)

    print("==> Starting Coracle and a real control plane; pods and managed clusters are simulated")
    with Cluster() as cluster:
        cluster.install_crds()
        cluster.install_crds(CRDS / "optional")
        install_dialect(cluster, MANIFEST_WORK)
        cluster.start_workload_controllers()
        log_path = cluster.folder / "coracle.log"
        with (
            Agents(cluster.api, MANIFEST_WORK),
            Daemon(cluster.daemon_kubeconfig, log_path, binary=CORACLE_RELEASE) as daemon,
        ):
            tour = Tour(cluster, daemon)
            for part in PARTS:
                part(tour)
            hand_over(tour)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        print("\nThe cluster is removed.", file=sys.stderr)
