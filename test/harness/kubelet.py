"""A stand-in for the kubelet. It runs no container; it reports what each one would do.

A container runs and is ready, unless the name of its image starts with one of these:

    missing    waits in ImagePullBackOff
    crashing   waits in CrashLoopBackOff, after 3 restarts and an exit with code 1
    unready    runs, and never gets ready
    finishing  exits with code 0, so that a Job completes

An init container with such an image holds up the containers after it.
"""

import http.client
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timezone

from harness.api import Api, ApiError
from harness.kinds import POD, Object, condition

POLL_S = 0.15


class Kubelet:
    """For the length of a `with` block, reports on new pods and finishes their deletion."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._stopping = threading.Event()
        self._held = ""
        self._needs_round = threading.Event()
        self._thread = threading.Thread(target=self._run, name="kubelet", daemon=True)

    def __enter__(self) -> "Kubelet":
        self._thread.start()
        # This one is not joined: its watch ends when the server stops.
        threading.Thread(target=self._notice_changes, name="kubelet-watch", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    @contextmanager
    def holding(self, prefix: str) -> Iterator[None]:
        """New pods whose names start with `prefix` stay Pending until the block ends."""
        self._held = prefix
        try:
            yield
        finally:
            self._held = ""
            self._needs_round.set()

    def _is_held(self, pod: Object) -> bool:
        return bool(self._held and pod["metadata"]["name"].startswith(self._held))

    def _notice_changes(self) -> None:
        """A watch from version 0 begins with every pod, so no change is lost between two."""
        while not self._stopping.is_set():
            with suppress(ApiError, OSError, http.client.HTTPException):
                for _ in self._api.watch(POD, "", "0"):
                    self._needs_round.set()
            self._needs_round.set()
            self._stopping.wait(POLL_S)

    def _run(self) -> None:
        """Most control planes are idle most of the time, and then it lists nothing."""
        while not self._stopping.wait(POLL_S):
            if not self._needs_round.is_set():
                continue
            self._needs_round.clear()
            try:
                self._do_round()
            except (ApiError, OSError, http.client.HTTPException):
                # Pods vanish and the server restarts under us; the next round catches up.
                self._needs_round.set()

    def _do_round(self) -> None:
        for pod in self._api.list(POD, fieldSelector="status.phase=Pending"):
            # A pod that cannot start stays Pending, and must not be written every round.
            if not _is_reported(pod) and not self._is_held(pod):
                _report(self._api, pod, *_start(pod))
        # The server removes a pod with no node at once; the others wait for their kubelet.
        for pod in self._api.list(POD, fieldSelector="spec.nodeName!="):
            if pod["metadata"].get("deletionGracePeriodSeconds"):
                self._api.delete(pod, gracePeriodSeconds=0)


def report_new_pods(api: Api) -> None:
    """Does that part of a Kubelet's job by a watch, until the server stops.

    With a thousand pods, a Kubelet's lists would take most of the server's time.
    """
    with suppress(OSError, http.client.HTTPException):
        while True:
            for change, pod in api.watch(POD, "", "0", fieldSelector="status.phase=Pending"):
                if change == "ADDED" and not _is_reported(pod):
                    _report(api, pod, *_start(pod))


def set_ready(api: Api, pod: Object, ready: bool) -> None:
    """Makes the readiness probes of a running pod fail, or pass again. It stays that way."""
    pod = api.refresh(pod)
    status = pod["status"]
    assert status["phase"] == "Running", f"{pod['metadata']['name']} is {status['phase']}"
    containers = [
        each | {"ready": ready and "running" in each["state"]}
        for each in status["containerStatuses"]
    ]
    _report(api, pod, status.get("initContainerStatuses", []), containers)


def _now() -> str:
    return datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def _is_reported(pod: Object) -> bool:
    """Whether the pod's status is about the images that its spec has now."""
    spec, status = pod["spec"], pod["status"]
    wanted = spec.get("initContainers", []) + spec["containers"]
    reported = status.get("initContainerStatuses", []) + status.get("containerStatuses", [])
    return [each["image"] for each in wanted] == [each["image"] for each in reported]


def _start(pod: Object) -> tuple[list[Object], list[Object]]:
    """The statuses of the pod's init containers, and those of its other containers."""
    inits: list[Object] = []

    def status_of(container: Object, exits: bool) -> Object:
        if all(each["ready"] for each in inits):
            return _run_container(pod, container, exits)
        return _container_status(container, {"waiting": {"reason": "PodInitializing"}})

    for each in pod["spec"].get("initContainers", []):
        inits.append(status_of(each, exits=each.get("restartPolicy") != "Always"))
    return inits, [status_of(each, exits=False) for each in pod["spec"]["containers"]]


def _run_container(pod: Object, container: Object, exits: bool) -> Object:
    """The status of a container whose turn has come. `exits` is for one that runs to its end."""
    image, now = container["image"], _now()
    times = {"startedAt": now, "finishedAt": now}
    if image.startswith("missing"):
        waiting = {"reason": "ImagePullBackOff", "message": f'Back-off pulling image "{image}"'}
        return _container_status(container, {"waiting": waiting})
    if image.startswith("crashing"):
        message = "back-off 40s restarting failed container={} pod={name}_{namespace}({uid})"
        waiting = {
            "reason": "CrashLoopBackOff",
            "message": message.format(container["name"], **pod["metadata"]),
        }
        return _container_status(container, {"waiting": waiting}) | {
            "restartCount": 3,
            "lastState": {"terminated": {"exitCode": 1, "reason": "Error", **times}},
        }
    running = _container_status(container, {"running": {"startedAt": now}})
    if image.startswith("unready"):
        return running
    if exits or image.startswith("finishing"):
        ended = {"terminated": {"exitCode": 0, "reason": "Completed", **times}}
        return _container_status(container, ended) | {"ready": exits}
    return running | {"ready": True}


def _container_status(container: Object, state: Object) -> Object:
    return {
        "name": container["name"],
        "image": container["image"],
        "state": state,
        "started": "running" in state,
        "ready": False,
        "restartCount": 0,
    }


def _report(api: Api, pod: Object, inits: list[Object], containers: list[Object]) -> None:
    """Writes these container statuses, with the phase and conditions that follow from them."""
    all_have_run = all(
        "waiting" not in each["state"] or each["restartCount"] for each in containers
    )
    all_have_ended = all("terminated" in each["state"] for each in containers)
    status = {
        "phase": "Succeeded" if all_have_ended else "Running" if all_have_run else "Pending",
        "startTime": pod["status"].get("startTime") or _now(),
        "conditions": [
            _condition(pod, "Initialized", inits, "ContainersNotInitialized", "incomplete"),
            _condition(pod, "ContainersReady", containers, "ContainersNotReady", "unready"),
            _condition(pod, "Ready", containers, "ContainersNotReady", "unready"),
        ],
        "initContainerStatuses": inits,
        "containerStatuses": containers,
    }
    # A StatefulSet reuses names. With the UID, the server refuses this for the pod's successor.
    api.patch(pod, {"metadata": {"uid": pod["metadata"]["uid"]}, "status": status}, "status")


def _condition(pod: Object, type_: str, containers: list[Object], reason: str, word: str) -> Object:
    """True if all of `containers` are ready. Otherwise it names the others, in kubelet's words."""
    names = " ".join(each["name"] for each in containers if not each["ready"])
    new = {"type": type_, "status": "False" if names else "True"}
    if names:
        new |= {"reason": reason, "message": f"containers with {word} status: [{names}]"}
    old = condition(pod, type_)
    since = old["lastTransitionTime"] if old.get("status") == new["status"] else _now()
    return new | {"lastTransitionTime": since}
