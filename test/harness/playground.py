"""The two clusters of hack/demo, in which Coracle's own Deployments run as processes."""

import base64
import json
import secrets
import signal
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path

from harness import kinds
from harness.cluster import Cluster
from harness.daemon import environment, process_args
from harness.join import start_hub_controllers
from harness.kinds import Object
from harness.paths import CORACLE_RELEASE
from harness.process import Process

_TOKEN_LIFETIME_S = 30 * 24 * 3600


@contextmanager
def two_clusters(hub_crds: tuple[Path, ...] = ()) -> Iterator[dict[str, Cluster]]:
    """The clusters "hub" and "east", started side by side, with stand-ins for their kubelets."""

    def start(cluster: Cluster, crds: tuple[Path, ...]) -> None:
        cluster.__enter__()
        for each in crds:
            cluster.install_crds(each)
        start_hub_controllers(cluster)

    with ExitStack() as cleanup:
        # A Process is killed when the thread that started it ends, so the threads must end last.
        threads = cleanup.enter_context(ThreadPoolExecutor())
        hub, east = cleanup.push(Cluster()), cleanup.push(Cluster())
        starts = [threads.submit(start, hub, hub_crds), threads.submit(start, east, ())]
        cleanup.callback(lambda: wait(starts))  # after a Ctrl-C, they may still be under way
        for each in starts:
            each.result()
        yield {"hub": hub, "east": east}


def _runs_coracle(deployment: Object) -> bool:
    """Whether it has the label of the daemon or of the agent, and asks for a pod."""
    labels = deployment["metadata"].get("labels", {})
    is_ours = labels.get("app.kubernetes.io/name") in ("coracle", "coracle-agent")
    return is_ours and bool(deployment["spec"]["replicas"])


class Pods:
    """Runs each Deployment of Coracle in `cluster` as one process, until a `with` block ends.

    The process gets the pod's arguments, its Secrets and the rights of its service account.
    `processes` has them by NAMESPACE/NAME.
    """

    def __init__(self, cluster: Cluster) -> None:
        self.processes: dict[str, Process] = {}
        self._cluster = cluster
        self._templates: dict[str, str] = {}

    def __enter__(self) -> "Pods":
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.processes.values():
            process.end()

    def sync(self) -> list[str]:
        """Starts, replaces and stops processes to match the Deployments. Says what it did.

        A process that has exited is not started again until its pod template changes.
        """
        wanted = {
            "{namespace}/{name}".format(**each["metadata"]): each
            for each in self._cluster.api.list(kinds.DEPLOYMENT)
            if _runs_coracle(each)
        }
        templates = {
            name: json.dumps([each["metadata"]["uid"], each["spec"]["template"]])
            for name, each in wanted.items()
        }
        done = []
        for name, process in list(self.processes.items()):
            if not process.running:
                done.append(f"{name} has exited. Its log is {process.log_path}")
                del self.processes[name]
            elif self._templates[name] != templates.get(name):
                self.processes.pop(name).end(signal.SIGTERM)
                del self._templates[name]
                done.append(f"stopped {name}")
        for name, deployment in wanted.items():
            if self._templates.get(name) != templates[name] and (new := self._start(deployment)):
                self.processes[name], self._templates[name] = new, templates[name]
                done.append(f"started {name} as a process. Its log is {new.log_path}")
        return done

    def _start(self, deployment: Object) -> Process | None:
        """None while the pod's service account or one of its Secrets is missing."""
        api, metadata = self._cluster.api, deployment["metadata"]
        namespace, pod = metadata["namespace"], deployment["spec"]["template"]["spec"]
        account = pod.get("serviceAccountName", "default")
        folders = self._mount_secrets(namespace, pod)
        if not api.find(kinds.SERVICE_ACCOUNT, namespace, account) or folders is None:
            return None

        args = process_args(pod)
        for mount_path, folder in folders.items():
            args = [each.replace(f"={mount_path}/", f"={folder}/") for each in args]
        if "--leader-elect" in args:
            args.insert(1, f"--leader-election-namespace={namespace}")
        token = api.create_token(namespace, account, expirationSeconds=_TOKEN_LIFETIME_S)
        return Process(
            [CORACLE_RELEASE, *args, f"--kubeconfig={self._cluster.write_kubeconfig(token)}"],
            self._cluster.folder / f"{metadata['name']}.log",
            environment(),
        )

    def _mount_secrets(self, namespace: str, pod: Object) -> dict[str, Path] | None:
        """Writes each mounted Secret to a folder. Returns those by mount path, or None."""
        volumes = {each["name"]: each.get("secret") for each in pod.get("volumes", [])}
        folders = {}
        for mount in pod["containers"][0].get("volumeMounts", []):
            if not (source := volumes[mount["name"]]):
                continue
            secret = self._cluster.api.find(kinds.SECRET, namespace, source["secretName"])
            if not secret:
                return None
            folder = self._cluster.folder / f"secret-{secrets.token_hex(3)}"
            folder.mkdir()
            for key, value in secret.get("data", {}).items():
                (folder / key).write_bytes(base64.b64decode(value))
            folders[mount["mountPath"]] = folder
        return folders
