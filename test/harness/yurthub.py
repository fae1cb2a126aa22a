"""A stand-in for OpenYurt's yurthub: a proxy that answers from its cache while it is offline."""

import json
import re
import ssl
import threading
from contextlib import closing, suppress
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

from harness.cluster import Cluster

_RESOURCE = re.compile(
    r"/(?:api|apis/[^/]+)/[^/]+(?:/namespaces/[^/]+)?/[^/]+(?P<name>/[^/]+)?(?:/status)?"
)


def _failure(code: int, message: str) -> tuple[int, bytes]:
    status = {"kind": "Status", "status": "Failure", "code": code, "message": message}
    return code, json.dumps(status).encode()


class Yurthub:
    """For the length of a `with` block, stands before `cluster` and speaks HTTP/1.1.

    Watches that are open when it goes offline fall silent. `answered` has the method and path of
    each request that it answered by itself. Without `caches`, its client is not a cache agent.
    """

    def __init__(self, cluster: Cluster, caches: bool = True) -> None:
        self.answered: list[tuple[str, str]] = []
        self._cluster = cluster
        self._caches = caches
        self._cache: dict[str, bytes] = {}
        self._fails_at_write = False
        self._online = threading.Event()
        self._online.set()

    def __enter__(self) -> "Yurthub":
        hub = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_GET(self) -> None:
                with suppress(OSError, HTTPException):
                    hub._serve(self)

            do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

            def log_message(self, *_: Any) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self._cluster.serving.certificate, self._cluster.serving.key)
        self._server.socket.listen(64)
        self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        url = f"https://127.0.0.1:{self._server.server_port}"
        self.kubeconfig = self._cluster.write_kubeconfig(server=url)
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.go_online()
        self._server.shutdown()
        self._server.server_close()

    def go_offline(self) -> None:
        self._online.clear()

    def go_offline_at_next_write(self) -> None:
        """So that a change gets through, and what the client does about it does not."""
        self._fails_at_write = True

    def go_online(self) -> None:
        self._online.set()

    def _serve(self, request: BaseHTTPRequestHandler) -> None:
        body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        url = urlsplit(request.path)
        query = parse_qs(url.query)
        if self._fails_at_write and request.command != "GET":
            self._fails_at_write = False
            self.go_offline()
        if self._online.is_set():
            self._forward(request, body, url.path, "watch" in query)
            return

        self.answered.append((request.command, url.path))
        if "watch" in query:
            _begin_stream(request, 200, [])
            self._online.wait(float(query["timeoutSeconds"][0]))
            _send_chunk(request, b"")
        else:
            _reply(request, *self._offline_reply(request.command, url.path, body), [])

    def _offline_reply(self, method: str, path: str, body: bytes) -> tuple[int, bytes]:
        if not _RESOURCE.fullmatch(path):
            return _failure(400, "not a request for a resource")
        if method == "POST":
            return 201, body
        if method == "DELETE":
            return _failure(403, "nothing is deleted offline")
        if not self._caches:
            return _failure(400, "nothing is cached for this client")
        cached = self._cache.get(path.removesuffix("/status"))
        return (200, cached) if cached else _failure(404, "not in the cache")

    def _forward(
        self, request: BaseHTTPRequestHandler, body: bytes, path: str, is_watch: bool
    ) -> None:
        passed = ("Accept", "Authorization", "Content-Type", "User-Agent")
        headers = {name: request.headers[name] for name in passed if name in request.headers}
        with closing(self._cluster.api.connect()) as connection:
            connection.request(request.command, request.path, body or None, headers)
            reply = connection.getresponse()
            kept = [each for each in reply.getheaders() if each[0] in ("Audit-Id", "Content-Type")]
            if is_watch:
                request.close_connection = True
                _begin_stream(request, reply.status, kept)
                while piece := reply.read1():
                    self._online.wait()
                    _send_chunk(request, piece)
                _send_chunk(request, b"")
                return
            text = reply.read()

        if reply.status in (200, 201) and _RESOURCE.fullmatch(path):
            if request.command == "POST":
                path += "/" + json.loads(text)["metadata"]["name"]
            self._cache[path.removesuffix("/status")] = text
        _reply(request, reply.status, text, kept)


def _begin(request: BaseHTTPRequestHandler, code: int, headers: list[tuple[str, str]]) -> None:
    request.send_response(code)
    for name, value in headers:
        request.send_header(name, value)
    request.end_headers()


def _reply(
    request: BaseHTTPRequestHandler, code: int, body: bytes, headers: list[tuple[str, str]]
) -> None:
    _begin(request, code, [*headers, ("Content-Length", str(len(body)))])
    request.wfile.write(body)


def _begin_stream(
    request: BaseHTTPRequestHandler, code: int, headers: list[tuple[str, str]]
) -> None:
    _begin(request, code, [*headers, ("Transfer-Encoding", "chunked")])


def _send_chunk(request: BaseHTTPRequestHandler, piece: bytes) -> None:
    request.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
