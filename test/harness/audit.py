"""The API server's audit log: its own record of who wrote what, and of the daemon's lists."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from harness.kinds import Object
from harness.wait import settled

DAEMON_USER = "coracle"
DAEMON_GROUP = "operators"

WRITE_VERBS = ["create", "update", "patch", "delete", "deletecollection"]

_WRITES_WHEN_ANSWERED = {"verbs": WRITE_VERBS, "omitStages": ["RequestReceived"]}
_READS_WHEN_RECEIVED = {
    "verbs": ["list", "watch"],
    "omitStages": ["ResponseStarted", "ResponseComplete", "Panic"],
}

POLICY: Object = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "rules": [
        {"level": "Request", "userGroups": [DAEMON_GROUP], **_WRITES_WHEN_ANSWERED},
        {"level": "Metadata", **_WRITES_WHEN_ANSWERED},
        {"level": "Metadata", "userGroups": [DAEMON_GROUP], **_READS_WHEN_RECEIVED},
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
    is_dry_run: bool = field(repr=False)
    body: Any = field(repr=False)  # Recorded for the daemon's group only.
    received: float = field(repr=False)  # Both are as time.time() gives them.
    answered: float = field(repr=False)

    @classmethod
    def parse(cls, entry: Object) -> "Write":
        target = entry.get("objectRef", {})
        return cls(
            user=entry["user"].get("username", ""),
            verb=entry["verb"],
            resource=f"{target.get('resource', '')}/{target.get('subresource', '')}".rstrip("/"),
            namespace=target.get("namespace", ""),
            name=target.get("name", ""),
            code=entry.get("responseStatus", {}).get("code", 0),
            is_dry_run="dryRun" in dict(parse_qsl(urlsplit(entry["requestURI"]).query)),
            body=entry.get("requestObject"),
            received=_seconds(entry["requestReceivedTimestamp"]),
            answered=_seconds(entry["stageTimestamp"]),
        )


@dataclass(frozen=True)
class Read:
    """One request to list or to watch."""

    user: str
    verb: str
    path: str
    query: dict[str, str]
    received: float = field(repr=False)

    @classmethod
    def parse(cls, entry: Object) -> "Read":
        target = urlsplit(entry["requestURI"])
        return cls(
            user=entry["user"]["username"],
            verb=entry["verb"],
            path=target.path,
            query=dict(parse_qsl(target.query)),
            received=_seconds(entry["requestReceivedTimestamp"]),
        )

    @property
    def is_look_up(self) -> bool:
        """Whether it is a list that asks for at most one object."""
        is_named = self.query.get("fieldSelector", "").startswith("metadata.name=")
        return self.verb == "list" and (is_named or self.query.get("limit") == "1")

    @property
    def is_full_list(self) -> bool:
        """Each page counts, and so does a watch that begins by sending every object."""
        if self.verb == "list":
            return not self.is_look_up
        is_from_start = self.query.get("resourceVersion", "0") == "0"
        return self.query.get("sendInitialEvents", str(is_from_start).lower()) == "true"


class AuditLog:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._offset = 0
        self._writes: list[Write] = []
        self._reads: list[Read] = []

    def mark(self) -> int:
        """The present end of the log, to pass to `writes` as `since`."""
        with self.path.open("rb") as log:
            log.seek(self._offset)
            for line in log:
                # The server is still writing this line. The rest must not pass for another.
                if not line.endswith(b"\n"):
                    break
                self._add(json.loads(line))
                self._offset += len(line)
        return len(self._writes)

    def _add(self, entry: Object) -> None:
        if entry["verb"] in WRITE_VERBS:
            self._writes.append(Write.parse(entry))
        else:
            self._reads.append(Read.parse(entry))

    def reads(self, after: float = 0, user: str = DAEMON_USER) -> list[Read]:
        """Those that the server received after that time, as time.time() gives it."""
        self.mark()
        return [read for read in self._reads if read.user == user and read.received > after]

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
