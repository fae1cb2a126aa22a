"""A loopback relay in front of the API server that makes the network misbehave on request.

It ends TLS and passes bytes on unchanged, so both sides speak their own HTTP. Of HTTP/2 it reads
only the frame headers, which is enough to tell one request from another.
"""

import asyncio
import json
import logging
import ssl
import threading
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Literal, NamedTuple

from harness.cluster import Cluster

Protocol = Literal["h2", "http/1.1"]

H2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
H2_HEADER_BYTES = 9
H2_DATA, H2_HEADERS, H2_SETTINGS, H2_WINDOW_UPDATE = 0, 1, 4, 8
H2_END_STREAM, H2_ACK, H2_END_HEADERS = 1, 1, 4

# Only a watch event starts like this; objects and lists start with their kind or version.
WATCH_EVENT = b'{"type":"'
EXPIRY = b'"code":410'
UNAUTHORIZED = b'"reason":"Unauthorized"'
LEASE_BODY = b'"holderIdentity"'

# It warns of every write to a connection that the other side has just closed.
logging.getLogger("asyncio").setLevel(logging.ERROR)


class Piece(NamedTuple):
    """An HTTP/2 frame, or what one read of an HTTP/1.1 connection gave (as stream 0)."""

    raw: bytes
    stream: int
    starts_reply: bool
    is_watch_event: bool


async def _frames(reader: asyncio.StreamReader) -> AsyncIterator[Piece]:
    while True:
        header = await reader.readexactly(H2_HEADER_BYTES)
        payload = await reader.readexactly(int.from_bytes(header[:3], "big"))
        yield Piece(
            raw=header + payload,
            stream=int.from_bytes(header[5:], "big"),
            starts_reply=header[3] == H2_HEADERS,
            is_watch_event=header[3] == H2_DATA and payload.startswith(WATCH_EVENT),
        )


async def _chunks(reader: asyncio.StreamReader) -> AsyncIterator[Piece]:
    while raw := await reader.read(1 << 16):
        yield Piece(raw, 0, raw.startswith(b"HTTP/1.1 "), b"\r\n" + WATCH_EVENT in b"\r\n" + raw)


def _frame(type_: int, flags: int, stream: int, payload: bytes = b"") -> bytes:
    size, number = len(payload).to_bytes(3, "big"), stream.to_bytes(4, "big")
    return size + bytes([type_, flags]) + number + payload


def _refusal(protocol: Protocol, code: int, stream: int) -> bytes:
    phrase = HTTPStatus(code).phrase
    body = json.dumps({"kind": "Status", "code": code, "message": phrase}) + "\n"
    headers = {"content-length": str(len(body))} | ({"retry-after": "1"} if code == 429 else {})
    if protocol == "http/1.1":
        lines = [f"HTTP/1.1 {code} {phrase}", *(f"{k}: {v}" for k, v in headers.items()), "", body]
        return "\r\n".join(lines).encode()
    fields = {":status": str(code)} | headers
    literals = "".join(f"\0{len(k):c}{k}{len(v):c}{v}" for k, v in fields.items())
    head = _frame(H2_HEADERS, H2_END_HEADERS, stream, literals.encode())
    return head + _frame(H2_DATA, H2_END_STREAM, stream, body.encode())


class Request(NamedTuple):
    stream: int
    body: bytes


async def _h2_requests(reader: asyncio.StreamReader) -> AsyncIterator[Request]:
    await reader.readexactly(len(H2_PREFACE))
    bodies: dict[int, bytes] = defaultdict(bytes)
    async for piece in _frames(reader):
        if piece.raw[3] == H2_DATA:
            bodies[piece.stream] += piece.raw[H2_HEADER_BYTES:]
        if piece.raw[3] in (H2_HEADERS, H2_DATA) and piece.raw[4] & H2_END_STREAM:
            yield Request(piece.stream, bodies.pop(piece.stream, b""))


async def _h1_requests(reader: asyncio.StreamReader) -> AsyncIterator[Request]:
    while True:
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        size = int(head.partition(b"content-length:")[2].split(b"\r")[0] or 0)
        yield Request(0, await reader.readexactly(size))


class Relay:
    """Listens for the length of a `with` block. `kubeconfig` leads the daemon through it.

    The first group of attributes are faults, which last until `heal`. The second counts what the
    relay did or saw, so that a test can check that its fault really happened.
    """

    def __init__(self, cluster: Cluster, protocol: Protocol = "h2") -> None:
        self.protocol = protocol

        self.watch_delay_s = 0.0
        self.cuts_events = False  # Each watch event is cut in half, with its connection.
        self.loses_replies_to: bytes | None = None  # As `drop_reply_to`, every time.
        self.is_down = False  # New connections are closed at once,
        self.is_silent = False  # or are silent for good,
        self.refusal = 0  # or answer every request with this status.

        self.delayed = 0
        self.dropped = 0
        self.cuts = 0
        self.swallowed = 0
        self.refused = 0
        self.refused_writes = 0  # Those to a Lease do not count.
        self.unforwarded = 0  # Connections for which the server was not there.
        self.expiries = 0  # The server's own 410s,
        self.unauthorized = 0  # and its 401s.
        self.sent = bytearray()  # All that clients have sent.

        self._cluster = cluster
        self._tls = ssl.create_default_context(cafile=cluster.authority.certificate)
        self._tls.set_alpn_protocols([protocol])
        self._connections: set[_Connection] = set()
        self._refusers: set[asyncio.StreamWriter] = set()
        self._doomed_text: bytes | None = None
        self._listening = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def __enter__(self) -> "Relay":
        self._thread.start()
        assert self._listening.wait(30), "the relay did not start"
        self.kubeconfig = self._cluster.write_kubeconfig(server=f"https://127.0.0.1:{self.port}")
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def drop_reply_to(self, text: str) -> None:
        """Cuts the connection when the server answers the next request whose body has `text`."""
        self._doomed_text = text.encode()

    def cut(self, watches: bool = True, others: bool = True) -> None:
        """Closes the connections that are open now: those that carry a watch, and the others."""
        self._strike(_Connection.cut, watches, others)

    def silence(self, watches: bool = True, others: bool = True) -> None:
        """Likewise, but they stay open, and swallow whatever either side sends."""
        self._strike(_Connection.silence, watches, others)

    def heal(self) -> None:
        """Ends every fault. Connections that are silent stay so."""
        self.watch_delay_s, self.refusal, self.loses_replies_to = 0, 0, None
        self.cuts_events = self.is_down = self.is_silent = False
        self._loop.call_soon_threadsafe(self._close_refusers)

    def _close_refusers(self) -> None:
        for writer in self._refusers:
            writer.transport.abort()

    def _strike(self, act: Callable[["_Connection"], None], watches: bool, others: bool) -> None:
        async def strike() -> None:
            for connection in self._connections:
                if watches if connection.carries_watch else others:
                    act(connection)

        asyncio.run_coroutine_threadsafe(strike(), self._loop).result()

    def dooms(self, request: bytes) -> bool:
        if self.loses_replies_to and self.loses_replies_to in request:
            return True
        if self._doomed_text is None or self._doomed_text not in request:
            return False
        self._doomed_text = None
        return True

    async def _serve(self) -> None:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self._cluster.serving.certificate, self._cluster.serving.key)
        tls.set_alpn_protocols([self.protocol])
        self._loop = asyncio.get_running_loop()
        self._stopping = asyncio.Event()
        server = await asyncio.start_server(self._accept, "127.0.0.1", 0, ssl=tls)
        self.port = server.sockets[0].getsockname()[1]
        self._listening.set()
        await self._stopping.wait()
        server.close()

    async def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, asyncio.CancelledError):
            if self.is_down:
                self.refused += 1
            elif self.refusal:
                await self._refuse(self.refusal, reader, writer)
            else:
                await self._join(reader, writer)
        writer.transport.abort()

    async def _join(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            server = await asyncio.open_connection("127.0.0.1", self._cluster.port, ssl=self._tls)
        except ConnectionRefusedError:
            self.unforwarded += 1
            return
        connection = _Connection(self, (reader, writer), server)
        self._connections.add(connection)
        try:
            await connection.run()
        finally:
            self._connections.remove(connection)

    async def _refuse(
        self, code: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        if self.protocol == "h2":
            writer.write(_frame(H2_SETTINGS, 0, 0) + _frame(H2_SETTINGS, H2_ACK, 0))
            writer.write(_frame(H2_WINDOW_UPDATE, 0, 0, (1 << 30).to_bytes(4, "big")))
        self._refusers.add(writer)
        try:
            requests = _h2_requests if self.protocol == "h2" else _h1_requests
            async for stream, body in requests(reader):
                self.refused += 1
                self.refused_writes += bool(body) and LEASE_BODY not in body
                writer.write(_refusal(self.protocol, code, stream))
        finally:
            self._refusers.remove(writer)


_Socket = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class _Connection:
    def __init__(self, relay: Relay, client: _Socket, server: _Socket) -> None:
        self._relay = relay
        self._from_client, self._to_client = client
        self._from_server, self._to_server = server
        self._pieces = _frames if relay.protocol == "h2" else _chunks
        self._doomed: set[int] = set()
        self._watches: set[int] = set()
        self._held: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()
        self._is_silent = relay.is_silent
        self.carries_watch = False  # Over HTTP/2, known from its first event.

    def cut(self) -> None:
        self._relay.cuts += 1
        self._to_client.transport.abort()

    def silence(self) -> None:
        self._is_silent = True

    def _send(self, writer: asyncio.StreamWriter, raw: bytes) -> None:
        if self._is_silent:
            self._relay.swallowed += 1
        elif not writer.transport.is_closing():
            writer.write(raw)

    async def run(self) -> None:
        """Relays until either side closes or a reply is dropped."""
        jobs = (self._pass_requests(), self._pass_replies(), self._release_held())
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if self._is_silent:
                await tasks[0]  # The client does not hear of the server's close either.
        finally:
            self._to_server.transport.abort()
            for task in tasks:
                task.cancel()

    async def _pass_requests(self) -> None:
        with suppress(OSError, EOFError):
            if self._relay.protocol == "h2":
                self._send(self._to_server, await self._from_client.readexactly(len(H2_PREFACE)))
            async for piece in self._pieces(self._from_client):
                self._relay.sent += piece.raw
                if self._relay.dooms(piece.raw):
                    self._doomed.add(piece.stream)
                self.carries_watch |= b"watch=true" in piece.raw
                self._send(self._to_server, piece.raw)

    async def _pass_replies(self) -> None:
        with suppress(OSError, EOFError):
            async for piece in self._pieces(self._from_server):
                if piece.starts_reply and piece.stream in self._doomed:
                    self._relay.dropped += 1
                    return
                if piece.starts_reply:
                    self._watches.discard(piece.stream)
                self._relay.expiries += EXPIRY in piece.raw
                self._relay.unauthorized += UNAUTHORIZED in piece.raw
                if piece.is_watch_event:
                    self._watches.add(piece.stream)
                    self.carries_watch = True
                if piece.is_watch_event and self._relay.cuts_events:
                    self._send(self._to_client, piece.raw[: len(piece.raw) // 2])
                    self._relay.cuts += 1
                    return
                if piece.stream in self._watches:
                    self._hold(piece.raw)
                else:
                    self._send(self._to_client, piece.raw)

    def _hold(self, raw: bytes) -> None:
        delay_s = self._relay.watch_delay_s
        self._relay.delayed += delay_s > 0
        self._held.put_nowait((time.monotonic() + delay_s, raw))

    async def _release_held(self) -> None:
        while True:
            due, raw = await self._held.get()
            await asyncio.sleep(due - time.monotonic())
            self._send(self._to_client, raw)
