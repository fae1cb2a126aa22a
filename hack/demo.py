"""The story that hack/demo tells. It observes all that it reports, and fails if that is untrue."""

import http.client
import os
import shlex
import signal
import subprocess
import sys
import textwrap
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from harness import kinds
from harness.api import ApiError
from harness.cluster import Cluster
from harness.daemon import environment
from harness.guide import write_contexts
from harness.hybrid import HUB_CRDS, payload_of, wait_until_deployed
from harness.kinds import Object, condition
from harness.paths import CORACLE_RELEASE, CRDS, ROOT, asset
from harness.playground import Pods, two_clusters
from harness.relay import Relay
from harness.rollout import Recording
from harness.wait import TIMEOUT_S, eventually, eventually_equal
from harness.yurtappset import image_of

SETTINGS = ROOT / "out/demo.env"
SLOW_START_S = 2


def heading(text: str) -> None:
    print(f"\n\x1b[1m{text}\x1b[0m" if sys.stdout.isatty() else f"\n{text}")


def say(text: str) -> None:
    print(textwrap.indent(text.rstrip(), "   "))


def check(holds: object, claim: str) -> None:
    assert holds, f"it is not true that {claim}"
    say(f"Checked: {claim}.")


class Terminal:
    """A shell in the repository's root that has coracle, kubectl and a context for each cluster."""

    def __init__(self, clusters: dict[str, Cluster]) -> None:
        home = clusters["hub"].folder
        self._programs, self._kubeconfig = home / "bin", home / "kubeconfig"
        self._programs.mkdir()
        (self._programs / "coracle").symlink_to(CORACLE_RELEASE)
        (self._programs / "kubectl").symlink_to(os.path.realpath(asset("kubectl")))
        write_contexts(self._kubeconfig, clusters)
        path = f"{self._programs}:{os.environ['PATH']}"
        self.env = environment(
            {"HOME": str(home), "KUBECONFIG": str(self._kubeconfig), "PATH": path}
        )

    def run(self, command: str, status: int = 0) -> str:
        """What the command prints, on both streams. It must exit with `status`."""
        result = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", command],
            cwd=ROOT,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=2 * TIMEOUT_S,
        )
        assert result.returncode == status, (
            f"'{command}' exited with {result.returncode}, not {status}:\n{result.stdout}"
        )
        return result.stdout

    def type(self, command: str, status: int = 0) -> str:
        """As `run`, and shows the command."""
        say(f"$ {command}")
        return self.run(command, status)

    @contextmanager
    def shared(self) -> Iterator[None]:
        """Keeps SETTINGS, from which another shell gets the same programs and contexts."""
        text = (
            f"export KUBECONFIG={shlex.quote(str(self._kubeconfig))}\n"
            f'export PATH={shlex.quote(str(self._programs))}:"$PATH"\n'
        )
        SETTINGS.parent.mkdir(exist_ok=True)
        SETTINGS.write_text(text)
        try:
            yield
        finally:
            # If another demo has started since, the file is that one's.
            if SETTINGS.exists() and SETTINGS.read_text() == text:
                SETTINGS.unlink()


def is_serving(pod: Object) -> bool:
    is_ready = condition(pod, "Ready").get("status") == "True"
    return is_ready and "deletionTimestamp" not in pod["metadata"]


def serving_pods(cluster: Cluster, app: str) -> dict[str, str]:
    """The image of each of the app's ready pods, by UID."""
    pods = filter(is_serving, cluster.api.list(kinds.POD, labelSelector=f"app={app}"))
    return {each["metadata"]["uid"]: each["spec"]["containers"][0]["image"] for each in pods}


class ReadyCounts:
    """Watches an app's pods. `history` gains each cluster's count of ready ones at every change."""

    def __init__(self, clusters: dict[str, Cluster], app: str) -> None:
        self._selector = f"app={app}"
        self._lock = threading.Lock()
        lists = {
            name: cluster.api.request("GET", f"{kinds.POD.path()}?labelSelector={self._selector}")
            for name, cluster in clusters.items()
        }
        self._ready = {
            name: {pod["metadata"]["uid"] for pod in pods["items"] if is_serving(pod)}
            for name, pods in lists.items()
        }
        self.history: list[dict[str, int]] = []
        self._count()
        for name, cluster in clusters.items():
            args = (name, cluster, lists[name]["metadata"]["resourceVersion"])
            threading.Thread(target=self._follow, args=args, daemon=True).start()

    def _follow(self, name: str, cluster: Cluster, since: str) -> None:
        # The watch ends with the server. If it ends sooner, the story waits in vain and fails.
        with suppress(ApiError, OSError, http.client.HTTPException):
            for change, pod in cluster.api.watch(
                kinds.POD, "", since, labelSelector=self._selector
            ):
                with self._lock:
                    if change != "DELETED" and is_serving(pod):
                        self._ready[name].add(pod["metadata"]["uid"])
                    else:
                        self._ready[name].discard(pod["metadata"]["uid"])
                    self._count()

    def _count(self) -> None:
        counts = {name: len(pods) for name, pods in self._ready.items()}
        if [counts] != self.history[-1:]:
            self.history.append(counts)


class Story:
    def __init__(
        self, clusters: dict[str, Cluster], pods: dict[str, Pods], terminal: Terminal, link: Relay
    ) -> None:
        self.clusters, self.pods, self.terminal, self.link = clusters, pods, terminal, link
        self.hub, self.east = clusters["hub"], clusters["east"]

    def tell(self) -> None:
        self.terminal.run("kubectl apply -k manifests/install")
        self.pods["hub"].sync()
        self.stop_at_the_canary()
        self.join_east()
        self.move_with_no_gap()
        self.drop_the_link()
        daemon, agent = (
            process.memory_mib("VmHWM")
            for pods in self.pods.values()
            for process in pods.processes.values()
        )
        heading(
            f"Coracle did this in {daemon:.0f} MiB of memory, and its agent in {agent:.0f} MiB."
        )

    def stop_at_the_canary(self) -> None:
        terminal, status = self.terminal, "coracle rollout status yurtappset/pos"
        heading("1. A bad version stops at the canary")
        terminal.run(f"kubectl apply -f manifests/examples/rollout; {status}")
        before = serving_pods(self.hub, "pos")
        deployments = Recording(self.hub.api, kinds.DEPLOYMENT, "default")

        say(
            f"The app pos runs in {len(before)} shops. Somebody ships an image that does not exist."
        )
        edit = "sed s/nginx:1.27/missing:1.28/ manifests/examples/rollout/pos.yaml"
        terminal.type(f"{edit} | kubectl apply -f -")
        say(terminal.type(status, status=1).splitlines()[-1])
        description = terminal.type("coracle describe yurtappset pos")
        say("...\n" + textwrap.dedent(description.split("Pools:\n")[1].split("\n\n")[0]))

        say(terminal.type("coracle rollout undo yurtappset/pos"))
        terminal.run(status)
        reached = {
            each["metadata"]["labels"]["apps.openyurt.io/pool-name"]
            for each in deployments.versions()
            if image_of(each) == "missing:1.28"
        }
        check(
            reached == {"shop-1"} and serving_pods(self.hub, "pos") == before,
            "only the canary, shop-1, got the bad version, and every shop kept its pod",
        )

    def join_east(self) -> None:
        heading("2. An app moves to another cluster with no gap")
        self.terminal.env["LINK"] = f"https://127.0.0.1:{self.link.port}"
        say("The cluster east joins. The app wiki moves there from the hub, and is slow to start.")
        self.terminal.type(
            "coracle join east --hub-server $LINK | kubectl --context east apply -f -"
        )
        # With the usual 60 s, the hub would take five minutes to notice an outage.
        self.hub.api.patch(
            kinds.MANAGED_CLUSTER.new("", "east"), {"spec": {"leaseDurationSeconds": 1}}
        )
        self.pods["east"].sync()
        self.terminal.run("kubectl apply -f manifests/examples/hybrid/wiki.yaml")
        self.wait_for_wiki("default/kubernetes")
        eventually_equal(self.availability, "True")

    def move_with_no_gap(self) -> None:
        eventually_equal(lambda: len(serving_pods(self.hub, "wiki")), 2)
        counts = ReadyCounts(self.clusters, "wiki")
        # If the hub's copy went before east's was ready, this delay would make the gap plain.
        with self.east.kubelet.holding("wiki"):
            self.terminal.type("kubectl annotate application wiki coracle.dev/placement=wiki")
            eventually(lambda: self.east.api.list(kinds.POD, "default"), "pods in east")
            time.sleep(SLOW_START_S)
        eventually_equal(lambda: counts.history[-1], {"hub": 0, "east": 2})
        self.wait_for_wiki("east/east")

        for name in self.clusters:
            row = " -> ".join(str(each[name]) for each in counts.history)
            say(f"Ready pods in {name + ':':5} {row}")
        fewest = min(sum(each.values()) for each in counts.history)
        check(fewest >= 2, "the wiki had at least 2 ready pods at every moment")

    def drop_the_link(self) -> None:
        heading("3. The link drops, and returns")
        self.link.is_down = True
        self.link.cut()
        say("The link from east to the hub is cut. The hub notices:")
        eventually_equal(self.availability, "Unknown")
        say(self.terminal.type("coracle get clusters"))

        lost = serving_pods(self.east, "wiki")
        self.terminal.type("kubectl --context east delete deployment wiki")
        eventually(lambda: not lost.keys() & serving_pods(self.east, "wiki").keys(), "its end")
        eventually_equal(self.images_in_east, ["httpd:2.4"] * 2)
        check(
            self.availability() == "Unknown", "the agent in east restored the wiki without the hub"
        )

        say("On the hub, the wiki is upgraded to httpd:2.5. Then the link returns.")
        self.upgrade_wiki("httpd:2.5")
        waited = self.images_in_east() == ["httpd:2.4"] * 2
        self.link.heal()
        returned = time.monotonic()
        eventually_equal(self.images_in_east, ["httpd:2.5"] * 2)
        took_s = time.monotonic() - returned
        eventually_equal(self.availability, "True")
        self.wait_for_wiki("east/east")
        say(self.terminal.type("coracle get clusters"))
        check(
            waited,
            f"the upgrade waited for the link, and ran in east {took_s:.1f} s after its return",
        )

    def wait_for_wiki(self, target: str) -> None:
        api = self.hub.api
        eventually_equal(lambda: len(api.list(kinds.HYBRID_DEPLOYABLE)), 2)
        wait_until_deployed(api, api.list(kinds.HYBRID_DEPLOYABLE), target)
        self.terminal.run("kubectl wait application/wiki --for=condition=Ready --timeout=60s")

    def upgrade_wiki(self, image: str) -> None:
        """Edits the Deployable, and waits until the hub has the new version ready for east."""
        api = self.hub.api
        path = "/spec/hybridtemplates/0/template/spec/template/spec/containers/0/image"
        for each in api.list(kinds.HYBRID_DEPLOYABLE):
            if each["spec"]["hybridtemplates"][0]["template"]["kind"] == "Deployment":
                api.patch(each, [{"op": "replace", "path": path, "value": image}])

        def offered() -> list[str]:
            payloads = map(payload_of, api.list(kinds.MANIFEST_WORK, "east"))
            return [image_of(each) for each in payloads if each["kind"] == "Deployment"]

        eventually_equal(offered, [image])

    def availability(self) -> str:
        east = self.hub.api.refresh(kinds.MANAGED_CLUSTER.new("", "east"))
        return str(condition(east, "ManagedClusterConditionAvailable").get("status"))

    def images_in_east(self) -> list[str]:
        return list(serving_pods(self.east, "wiki").values())


@contextmanager
def logs_on_failure(pods: dict[str, Pods]) -> Iterator[None]:
    """Shows the end of each log, since the files go with the clusters."""
    try:
        yield
    except Exception:
        for each in pods.values():
            for process in each.processes.values():
                last_lines = process.output().splitlines()[-15:]
                print(f"\nThe end of {process.log_path}:", *last_lines, sep="\n", file=sys.stderr)
        raise


def hand_over(terminal: Terminal, pods: dict[str, Pods]) -> None:
    """Keeps the clusters until Ctrl-C."""
    with terminal.shared():
        heading("The clusters are yours until you press Ctrl-C. In another terminal, run:")
        say(f"source {shlex.quote(os.path.relpath(SETTINGS))}")
        while True:
            for name, each in pods.items():
                # An object can go between two of our requests. The next round catches up.
                with suppress(ApiError):
                    for action in each.sync():
                        print(f"{name}: {action}")
            time.sleep(0.5)


def main(is_empty: bool) -> None:
    print(
        "==> Starting two real control planes, hub and east. Pods are stand-ins: no container runs."
    )
    crds = () if is_empty else (CRDS, CRDS / "optional", HUB_CRDS)
    with ExitStack() as cleanup:
        clusters = cleanup.enter_context(two_clusters(crds))
        terminal = Terminal(clusters)
        pods = {name: cleanup.enter_context(Pods(each)) for name, each in clusters.items()}
        if not is_empty:
            link = cleanup.enter_context(Relay(clusters["hub"]))
            with logs_on_failure(pods):
                Story(clusters, pods, terminal, link).tell()
            print("To try it yourself, follow docs/get-started.md.")
        if is_empty or (sys.stdin.isatty() and sys.stdout.isatty()):
            hand_over(terminal, pods)


if __name__ == "__main__":
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    try:
        main(is_empty=sys.argv[1:] == ["--empty"])
    except KeyboardInterrupt:
        print("\nThe clusters are removed.", file=sys.stderr)
