"""What can stand between a client and the API server: load balancers, proxies and gateways.

Each listens on loopback for the length of a `with` block, and leads to one loopback port whatever
it is asked for.
"""

import asyncio
import base64
import re
import socket
import ssl
import threading
from asyncio import StreamReader, StreamWriter
from contextlib import suppress
from typing import TypeVar

from harness.cluster import Cluster
from harness.pki import KeyPair

SomeWire = TypeVar("SomeWire", bound="Wire")


class Wire:
    """Forwards TCP, like a load balancer that can forget its connections."""

    def __init__(
        self, target_port: int, host: str = "127.0.0.1", tls: KeyPair | None = None
    ) -> None:
        self.connections = 0
        self._forgotten = 0
        self._target_port = target_port
        self._host = host
        self._tls: ssl.SSLContext | None = None
        self._target_tls: ssl.SSLContext | None = None
        if tls:
            self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self._tls.load_cert_chain(tls.certificate, tls.key)
        self._listening = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def __enter__(self: SomeWire) -> SomeWire:
        self._thread.start()
        assert self._listening.wait(30), "the wire did not start"
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def forget_connections(self) -> None:
        """Those open now stay open, and swallow whatever either side sends."""
        self._forgotten = self.connections

    async def _greet(self, reader: StreamReader, writer: StreamWriter) -> bool:
        """Whether to forward the connection, after whatever comes first on it."""
        return True

    def _rewrite(self, data: bytes) -> bytes:
        """What to pass on in place of bytes from the client."""
        return data

    def _answer(self, data: bytes) -> bytes | None:
        """What to tell the client in place of passing its bytes on, if anything."""
        return None

    async def _serve(self) -> None:
        self._loop, self._stopping = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._accept, self._host, 0, ssl=self._tls)
        self.port = int(server.sockets[0].getsockname()[1])
        self.address = (
            f"[{self._host}]:{self.port}" if ":" in self._host else f"{self._host}:{self.port}"
        )
        self._listening.set()
        await self._stopping.wait()
        server.close()

    async def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        self.connections += 1
        number = self.connections
        with suppress(OSError, EOFError, asyncio.CancelledError):
            if await self._greet(reader, writer):
                await self._join(number, reader, writer)
        writer.close()

    async def _join(self, number: int, from_client: StreamReader, to_client: StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection(
            "127.0.0.1", self._target_port, ssl=self._target_tls
        )

        async def forward(reader: StreamReader, writer: StreamWriter) -> None:
            with suppress(OSError):
                while data := await reader.read(1 << 16):
                    answer = self._answer(data) if writer is to_server else None
                    if answer is not None:
                        to_client.write(answer)
                    elif number > self._forgotten:
                        writer.write(self._rewrite(data) if writer is to_server else data)

        replies = asyncio.create_task(forward(from_server, to_client))
        try:
            await forward(from_client, to_server)
        finally:
            replies.cancel()
            to_server.close()


class Proxy(Wire):
    """Wants `login`, and notes in `destinations` each "host:port" that it is asked for."""

    login = b"edge:p@ss"

    def __init__(self, target_port: int, tls: KeyPair | None = None) -> None:
        super().__init__(target_port, tls=tls)
        self.destinations: set[str] = set()


class HttpProxy(Proxy):
    async def _greet(self, reader: StreamReader, writer: StreamWriter) -> bool:
        head = await reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"CONNECT ") and b"Bearer" not in head, head
        self.destinations.add(head.split()[1].decode())
        is_known = b"Proxy-Authorization: Basic " + base64.b64encode(self.login) in head
        writer.write(b"HTTP/1.1 %d -\r\n\r\n" % (200 if is_known else 407))
        return is_known


class SocksProxy(Proxy):
    """SOCKS5 (RFC 1928) with a password (RFC 1929)."""

    async def _greet(self, reader: StreamReader, writer: StreamWriter) -> bool:
        async def after_version() -> bytes:
            await reader.readexactly(1)
            return await counted()

        async def counted() -> bytes:
            return await reader.readexactly((await reader.readexactly(1))[0])

        await after_version()  # The methods on offer.
        writer.write(b"\x05\x02")
        if await after_version() + b":" + await counted() != self.login:
            writer.write(b"\x01\x01")
            return False
        writer.write(b"\x01\x00")

        is_ipv4 = (await reader.readexactly(4))[3] == 1
        host = (
            socket.inet_ntoa(await reader.readexactly(4)) if is_ipv4 else (await counted()).decode()
        )
        self.destinations.add(f"{host}:{int.from_bytes(await reader.readexactly(2), 'big')}")
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
        return True


class Gateway(Wire):
    """Ends TLS as `identity`, and serves the cluster under PREFIX over HTTP/1.1.

    It notes the `server_names` of handshakes, and the `hosts` and `paths` of requests.
    """

    PREFIX = "/k8s/clusters/c1"

    def __init__(self, cluster: Cluster, identity: KeyPair) -> None:
        super().__init__(cluster.port, tls=identity)
        self.server_names: set[str | None] = set()
        self.hosts: set[str] = set()
        self.paths: set[str] = set()
        self._target_tls = ssl.create_default_context(cafile=cluster.authority.certificate)
        assert self._tls
        self._tls.set_servername_callback(lambda _, name, __: self.server_names.add(name))

    def _rewrite(self, data: bytes) -> bytes:
        if head := re.match(rb"[A-Z]+ (\S+) HTTP/1.1\r\n.*?Host: (\S+)", data, re.DOTALL):
            self.paths.add(head[1].decode())
            self.hosts.add(head[2].decode())
            return data.replace(self.PREFIX.encode(), b"", 1)
        return data
