"""A stand-in for a Service: a port on loopback that hands connections to others in turn."""

import select
import socket
import socketserver
import threading
from contextlib import suppress

from harness.wait import eventually


class Balancer(socketserver.ThreadingTCPServer):
    """Runs for the length of a `with` block. `backends` are ports, and may be set later."""

    daemon_threads = True

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.port: int = self.server_address[1]
        self.backends: list[int] = []
        self.connections = 0
        self._clients: set[socket.socket] = set()
        self._lock = threading.Lock()

    def __enter__(self) -> "Balancer":
        threading.Thread(target=self.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def finish_request(self, request: object, client_address: object) -> None:
        assert isinstance(request, socket.socket)
        with self._lock:
            if not self.backends:
                return
            self.connections += 1
            self._clients.add(request)
            port = self.backends[self.connections % len(self.backends)]
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as backend:
            _splice(request, backend)
        with self._lock:
            self._clients.remove(request)

    def hang_up(self) -> None:
        """Returns once each client has closed its end too, and so cannot try to use it again."""
        with self._lock:
            for client in self._clients:
                with suppress(OSError):
                    client.shutdown(socket.SHUT_WR)
        eventually(lambda: not self._clients, "the clients to hang up")


def _splice(one: socket.socket, other: socket.socket) -> None:
    while True:
        for source in select.select([one, other], [], [])[0]:
            data = source.recv(65536)
            if not data:
                return
            (other if source is one else one).sendall(data)
