"""A stand-in for the kubelet. It runs no container; it reports that each pod does."""

import http.client
import threading
from contextlib import suppress
from datetime import datetime, timezone

from harness.api import Api, ApiError
from harness.kinds import POD, Object

POLL_S = 0.15


class Kubelet:
    """For the length of a `with` block, makes pods ready and finishes their deletion."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="kubelet", daemon=True)

    def __enter__(self) -> "Kubelet":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopping.wait(POLL_S):
            # Pods vanish and the server restarts under us; the next round catches up.
            with suppress(ApiError, OSError, http.client.HTTPException):
                for pod in self._api.list(POD, fieldSelector="status.phase=Pending"):
                    self._report_ready(pod)
                # The server removes a pod with no node at once; the others wait for their kubelet.
                for pod in self._api.list(POD, fieldSelector="spec.nodeName!="):
                    if pod["metadata"].get("deletionGracePeriodSeconds"):
                        self._api.delete(pod, gracePeriodSeconds=0)

    def _report_ready(self, pod: Object) -> None:
        now = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        running = {"ready": True, "restartCount": 0, "state": {"running": {"startedAt": now}}}
        status = {
            "phase": "Running",
            "conditions": [
                {"type": type_, "status": "True", "lastTransitionTime": now}
                for type_ in ("Initialized", "ContainersReady", "Ready")
            ],
            "containerStatuses": [
                {"name": container["name"], "image": container["image"], **running}
                for container in pod["spec"]["containers"]
            ],
        }
        self._api.patch(pod, {"status": status}, "status")
