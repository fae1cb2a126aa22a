"""The API server's audit log: its own record of who wrote what."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from harness.kinds import Object
from harness.wait import settled

DAEMON_USER = "coracle"

WRITE_VERBS = ["create", "update", "patch", "delete", "deletecollection"]

POLICY: Object = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [
        {"level": "Request", "users": [DAEMON_USER], "verbs": WRITE_VERBS},
        {"level": "Metadata", "verbs": WRITE_VERBS},
    ],
}


def _seconds(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp.replace("Z", "+00:00")).timestamp()


@dataclass(frozen=True)
class Write:
    """One attempt to write, accepted or not. `resource` is such as "yurtappsets/status"."""

    user: str
    verb: str
    resource: str
    namespace: str
    name: str
    code: int
    body: Any = field(repr=False)  # Recorded for the daemon's user only.
    received: float = field(repr=False)  # Both are as time.time() gives them.
    answered: float = field(repr=False)

    @classmethod
    def parse(cls, line: bytes) -> "Write":
        entry = json.loads(line)
        target = entry.get("objectRef", {})
        return cls(
            user=entry["user"].get("username", ""),
            verb=entry["verb"],
            resource=f"{target.get('resource', '')}/{target.get('subresource', '')}".rstrip("/"),
            namespace=target.get("namespace", ""),
            name=target.get("name", ""),
            code=entry.get("responseStatus", {}).get("code", 0),
            body=entry.get("requestObject"),
            received=_seconds(entry["requestReceivedTimestamp"]),
            answered=_seconds(entry["stageTimestamp"]),
        )


class AuditLog:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._offset = 0
        self._writes: list[Write] = []

    def mark(self) -> int:
        """The present end of the log, to pass to `writes` as `since`."""
        with self.path.open("rb") as log:
            log.seek(self._offset)
            for line in log:
                if line.endswith(b"\n"):
                    self._writes.append(Write.parse(line))
                    self._offset += len(line)
        return len(self._writes)

    def writes(
        self, namespace: str = "", resource: str = "", since: int = 0, user: str = DAEMON_USER
    ) -> list[Write]:
        """The writes of `user`, oldest first. An empty `namespace` or `resource` means any."""
        self.mark()
        return [
            write
            for write in self._writes[since:]
            if write.user == user
            and namespace in ("", write.namespace)
            and resource in ("", write.resource)
        ]

    def mark_when_quiet(self, namespace: str = "", quiet_s: float = 0.5) -> int:
        """A mark, taken once the daemon has written nothing to `namespace` for `quiet_s`."""
        settled(lambda: len(self.writes(namespace)), quiet_s)
        return self.mark()

    def summary(self, namespace: str, resource: str, since: int = 0) -> list[tuple[str, str]]:
        """The verb and name of each of the daemon's accepted writes, once they have ceased."""
        self.mark_when_quiet(namespace)
        writes = self.writes(namespace, resource, since)
        return [(write.verb, write.name) for write in writes if write.code < 300]
