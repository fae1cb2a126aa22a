"""An API server's stand-in, for replies that a real one never gives."""

import json
import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from harness import kinds
from harness.kinds import Kind, Object
from harness.pki import Authority

_SERVED = [
    *(kinds.POD, kinds.CLAIM, kinds.JOB),
    *(
        kinds.DEPLOYMENT,
        kinds.REPLICA_SET,
        kinds.STATEFUL_SET,
        Kind("apps/v1", "DaemonSet", "daemonsets"),
    ),
]


def _resource(kind: Kind) -> Object:
    return {"name": kind.plural, "kind": kind.name, "namespaced": True, "verbs": ["list", "watch"]}


def _usual_replies() -> dict[str, Object]:
    groups = [{"name": name, "versions": [{"version": "v1"}]} for name in ("apps", "batch")]
    replies: dict[str, Object] = {
        "/api": {"kind": "APIVersions", "versions": ["v1"]},
        "/apis": {"kind": "APIGroupList", "groups": groups},
    }
    for kind in _SERVED:
        version = kind.path("").rpartition("/")[0]
        replies.setdefault(version, {"kind": "APIResourceList", "resources": []})[
            "resources"
        ].append(_resource(kind))
        replies[kind.path("")] = {"metadata": {"resourceVersion": "1"}, "items": []}
    return replies


class StandIn:
    """For the length of a `with` block, serves a cluster with no claim and no workload.

    `bodies` holds the reply for each path, whatever the query. `headers` go with every reply.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.authority = Authority(folder)
        self.bodies = {path: json.dumps(body).encode() for path, body in _usual_replies().items()}
        self.headers: list[tuple[str, str]] = []

    def __enter__(self) -> "StandIn":
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                with suppress(OSError):
                    stand_in._answer(self)

            def log_message(self, *_: Any) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        pair = self.authority.issue("/CN=stand-in", "IP:127.0.0.1")
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(pair.certificate, pair.key)
        self._server.socket.listen(64)
        self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"https://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def write_kubeconfig(self, **user: Any) -> Path:
        cluster = {"server": self.url, "certificate-authority": str(self.authority.certificate)}
        config = {
            "clusters": [{"name": "it", "cluster": cluster}],
            "users": [{"name": "it", "user": user}],
            "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
            "current-context": "it",
        }
        path = self.folder / "kubeconfig"
        path.write_text(json.dumps(config))
        return path

    def _answer(self, request: BaseHTTPRequestHandler) -> None:
        body = self.bodies.get(request.path.partition("?")[0], b"")
        request.send_response(200 if body else 404)
        for name, value in [("Content-Length", str(len(body))), *self.headers]:
            request.send_header(name, value)
        request.end_headers()
        request.wfile.write(body)
