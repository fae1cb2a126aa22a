"""A loopback relay in front of the API server that makes the network misbehave on request.

It ends TLS and passes bytes on unchanged, so both sides speak their own HTTP. Of HTTP/2 it reads
only the frame headers, which is enough to tell one request from another.
"""

import asyncio
import ssl
import threading
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Literal, NamedTuple

from harness.cluster import Cluster

Protocol = Literal["h2", "http/1.1"]

H2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
H2_HEADER_BYTES = 9
H2_DATA, H2_HEADERS = 0, 1

# Only a watch event starts like this; objects and lists start with their kind or version.
WATCH_EVENT = b'{"type":"'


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


class Relay:
    """Listens for the length of a `with` block. `kubeconfig` leads the daemon through it.

    Set `watch_delay_s` to hold back watch events. `delayed` and `dropped` count what the relay
    did, so that a test can check that its fault really happened.
    """

    def __init__(self, cluster: Cluster, protocol: Protocol = "h2") -> None:
        self.protocol = protocol
        self.watch_delay_s = 0.0
        self.delayed = 0
        self.dropped = 0
        self.sent = bytearray()  # All that clients have sent.
        self._cluster = cluster
        self._doomed_text: bytes | None = None
        self._listening = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def __enter__(self) -> "Relay":
        self._thread.start()
        assert self._listening.wait(30), "the relay did not start"
        self.kubeconfig = self._cluster.write_kubeconfig(server=f"https://127.0.0.1:{self._port}")
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def drop_reply_to(self, text: str) -> None:
        """Cuts the connection when the server answers the next request whose body has `text`."""
        self._doomed_text = text.encode()

    def dooms(self, request: bytes) -> bool:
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
        self._port = server.sockets[0].getsockname()[1]
        self._listening.set()
        await self._stopping.wait()
        server.close()

    async def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        tls = ssl.create_default_context(cafile=self._cluster.authority.certificate)
        tls.set_alpn_protocols([self.protocol])
        with suppress(OSError, asyncio.CancelledError):
            server = await asyncio.open_connection("127.0.0.1", self._cluster.port, ssl=tls)
            await _Connection(self, (reader, writer), server).run()
        writer.transport.abort()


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

    async def run(self) -> None:
        """Relays until either side closes or a reply is dropped."""
        jobs = (self._pass_requests(), self._pass_replies(), self._release_held())
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._to_server.transport.abort()
            for task in tasks:
                task.cancel()

    async def _pass_requests(self) -> None:
        with suppress(OSError, EOFError):
            if self._relay.protocol == "h2":
                self._to_server.write(await self._from_client.readexactly(len(H2_PREFACE)))
            async for piece in self._pieces(self._from_client):
                self._relay.sent += piece.raw
                if self._relay.dooms(piece.raw):
                    self._doomed.add(piece.stream)
                self._to_server.write(piece.raw)

    async def _pass_replies(self) -> None:
        with suppress(OSError, EOFError):
            async for piece in self._pieces(self._from_server):
                if piece.starts_reply and piece.stream in self._doomed:
                    self._relay.dropped += 1
                    return
                if piece.starts_reply:
                    self._watches.discard(piece.stream)
                if piece.is_watch_event:
                    self._watches.add(piece.stream)
                if piece.stream in self._watches:
                    self._hold(piece.raw)
                else:
                    self._to_client.write(piece.raw)

    def _hold(self, raw: bytes) -> None:
        delay_s = self._relay.watch_delay_s
        self._relay.delayed += delay_s > 0
        self._held.put_nowait((time.monotonic() + delay_s, raw))

    async def _release_held(self) -> None:
        while True:
            due, raw = await self._held.get()
            await asyncio.sleep(due - time.monotonic())
            self._to_client.write(raw)
