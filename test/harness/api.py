"""A thin client of the Kubernetes API over plain HTTPS."""

from __future__ import annotations

import builtins
import http.client
import json
import select
import ssl
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from harness.kinds import EVENT, SERVICE_ACCOUNT, Kind, Object, kind_of, path_of

MERGE_PATCH = "application/merge-patch+json"
JSON_PATCH = "application/json-patch+json"

# Well short of the 90 s after which the server hangs up, so that no request crosses that.
MAX_IDLE_S = 30


class ApiError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code

    @property
    def server_message(self) -> str:
        """The message of the Status that the server sent, or else the whole error."""
        with suppress(ValueError, KeyError):
            return str(json.loads("{" + str(self).partition("{")[2])["message"])
        return str(self)


def _is_open(connection: http.client.HTTPConnection) -> bool:
    """Between requests, all that a server can have to say is that it has gone."""
    if not connection.sock:
        return False
    poll = select.poll()
    poll.register(connection.sock, select.POLLIN)
    return not poll.poll(0)


class Api:
    """Safe to share between threads. An answer other than 2xx raises ApiError."""

    def __init__(self, port: int, ca_file: Path, token: str) -> None:
        self._port = port
        self._tls = ssl.create_default_context(cafile=ca_file)
        self._headers = {"Authorization": f"Bearer {token}", "User-Agent": "coracle-harness"}
        self._idle: builtins.list[tuple[float, http.client.HTTPConnection]] = []

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPSConnection("127.0.0.1", self._port, context=self._tls, timeout=660)

    def request(
        self, method: str, path: str, body: Any = None, content_type: str = "application/json"
    ) -> Any:
        """Returns the reply: parsed if it is JSON, else as text. Bytes are sent as they are."""
        connection = self._reuse_or_connect()
        try:
            return self.send(connection, method, path, body, content_type)
        except ApiError:
            raise
        except BaseException:
            connection.close()
            raise
        finally:
            self._idle.append((time.monotonic(), connection))

    def _reuse_or_connect(self) -> http.client.HTTPConnection:
        """A handshake costs several times what a request does, and tests poll all the time."""
        with suppress(IndexError):
            while True:
                since, connection = self._idle.pop()
                if time.monotonic() - since < MAX_IDLE_S and _is_open(connection):
                    return connection
                connection.close()
        return self.connect()

    def send(
        self,
        connection: http.client.HTTPConnection,
        method: str,
        path: str,
        body: Any = None,
        content_type: str = "application/json",
    ) -> Any:
        """Like `request`, on a connection that stays open."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request(method, path, data, self._headers | {"Content-Type": content_type})
        reply = connection.getresponse()
        text = reply.read().decode()
        if reply.status >= 300:
            raise ApiError(reply.status, f"{method} {path}: {reply.status} {text}")
        return json.loads(text) if "json" in reply.getheader("Content-Type", "") else text

    def find(self, kind: Kind, namespace: str, name: str) -> Object | None:
        try:
            return dict(self.request("GET", kind.path(namespace, name)))
        except ApiError as error:
            if error.code != 404:
                raise
            return None

    def refresh(self, obj: Object) -> Object:
        """`obj` as it is stored now."""
        return dict(self.request("GET", path_of(obj)))

    def list(self, kind: Kind, namespace: str = "", **query: str) -> builtins.list[Object]:
        items = self.request("GET", f"{kind.path(namespace)}?{urlencode(query)}")["items"]
        return [{"apiVersion": kind.api_version, "kind": kind.name, **item} for item in items]

    def watch(
        self, kind: Kind, namespace: str, since: str, **query: str
    ) -> Iterator[tuple[str, Object]]:
        """The type and object of each change after that resource version, as they come."""
        query |= {"watch": "true", "resourceVersion": since}
        path = f"{kind.path(namespace)}?{urlencode(query)}"
        with closing(self.connect()) as connection:
            connection.request("GET", path, headers=self._headers)
            reply = connection.getresponse()
            if reply.status >= 300:
                raise ApiError(reply.status, f"GET {path}: {reply.status} {reply.read().decode()}")
            for line in reply:
                if not line.endswith(b"\n"):
                    return
                event = json.loads(line)
                if event["type"] == "ERROR":
                    raise ApiError(event["object"]["code"], f"GET {path}: {line.decode()}")
                yield event["type"], event["object"]

    def history(self, obj: Object) -> builtins.list[Object]:
        """`obj`, and every version of it that has been stored since."""
        metadata, versions = obj["metadata"], [obj]
        last = self.refresh(obj)["metadata"]["resourceVersion"]
        changes = self.watch(
            kind_of(obj),
            metadata.get("namespace", ""),
            metadata["resourceVersion"],
            fieldSelector=f"metadata.name={metadata['name']}",
        )
        while versions[-1]["metadata"]["resourceVersion"] != last:
            versions.append(next(changes)[1])
        return versions

    def create(self, obj: Object) -> Object:
        collection = kind_of(obj).path(obj["metadata"].get("namespace", ""))
        return dict(self.request("POST", collection, obj))

    def patch(self, obj: Object, patch: Any, subresource: str = "") -> Object:
        """Applies a merge patch or, if `patch` is a list, a JSON patch."""
        path = f"{path_of(obj)}/{subresource}".rstrip("/")
        content_type = JSON_PATCH if isinstance(patch, list) else MERGE_PATCH
        return dict(self.request("PATCH", path, patch, content_type))

    def delete(self, obj: Object, **options: Any) -> None:
        self.request("DELETE", path_of(obj), options)

    def create_token(self, namespace: str, account: str, **spec: Any) -> str:
        """A new token of that service account. `spec` is that of the TokenRequest."""
        path = f"{SERVICE_ACCOUNT.path(namespace, account)}/token"
        return str(self.request("POST", path, {"spec": spec})["status"]["token"])

    def events(self, obj: Object, reason: str = "") -> builtins.list[Object]:
        """The Events about `obj`: all, or those with one reason."""
        selector = f"involvedObject.uid={obj['metadata']['uid']}"
        return self.list(EVENT, fieldSelector=selector + (f",reason={reason}" if reason else ""))
