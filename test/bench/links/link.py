"""A network link on loopback: it counts bytes, and can be slow, go down or go silent.

It passes TCP payload on untouched, so TLS runs from end to end.
"""

import asyncio
import socket
import struct
import threading
import time
from contextlib import suppress

from harness.process import free_port

SLOW_BYTES_PER_S = 256_000 // 8  # each way
SLOW_ROUND_TRIP_S = 0.3
QUEUE_S = 0.5  # How long the queue takes to drain when it is full.

SEGMENT_BYTES = 1448
WINDOW_BYTES = 16 << 10
FAST_READ_BYTES = 64 << 10


def _new_socket() -> socket.socket:
    """With loopback's own sizes, a sender would get megabytes ahead of the link."""
    new = socket.socket()
    new.setblocking(False)
    new.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, SEGMENT_BYTES)
    new.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    new.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, WINDOW_BYTES)
    return new


def _reset(end: socket.socket) -> None:
    end.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    end.close()


class Direction:
    """One way along the link. All connections share its queue, and take turns to enter it."""

    def __init__(self) -> None:
        self.carried = 0  # bytes
        self.last_used = 0.0  # As time.monotonic() gives it.
        self.is_slow = False
        self._drained_at = 0.0
        self._turn = asyncio.Lock()

    def drop_queue(self) -> None:
        self._drained_at = 0

    async def enqueue(self, size: int) -> float:
        """Waits for room in the queue, and returns when those bytes will reach the far end."""
        async with self._turn:
            await asyncio.sleep(self._drained_at - QUEUE_S - time.monotonic())
            self.carried += size
            self.last_used = now = time.monotonic()
            if not self.is_slow:
                return now
            self._drained_at = max(self._drained_at, now) + size / SLOW_BYTES_PER_S
            return self._drained_at + SLOW_ROUND_TRIP_S / 2

    async def cross(self) -> None:
        """Takes as long as a segment without payload would."""
        await asyncio.sleep(await self.enqueue(0) - time.monotonic())


class Link:
    """Leads from `port` to `target_port` for the length of a `with` block."""

    def __init__(self, target_port: int) -> None:
        self.port = free_port()
        self.up, self.down = Direction(), Direction()
        self._target_port = target_port
        self._is_silent = False
        self._connections: set[asyncio.Task[None]] = set()
        self._silenced: set[asyncio.Task[None]] = set()
        self._listener = _new_socket()
        self._listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._listener.bind(("127.0.0.1", self.port))
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self) -> "Link":
        self._thread.start()
        self.come_back()
        return self

    def __exit__(self, *_: object) -> None:
        self.go_down()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._listener.close()

    @property
    def total_bytes(self) -> int:
        return self.up.carried + self.down.carried

    @property
    def silenced_connections(self) -> int:
        """How many of those that were open at `go_silent` the client has yet to close."""
        return sum(not each.done() for each in self._silenced)

    def slow_down(self) -> None:
        self.up.is_slow = self.down.is_slow = True

    def go_down(self) -> None:
        """Resets every connection, and refuses new ones until `come_back`."""

        async def go_down() -> None:
            # A listening socket that is shut down refuses connections, but keeps its port.
            if self._loop.remove_reader(self._listener):
                self._listener.shutdown(socket.SHUT_RD)
            for connection in self._connections:
                connection.cancel()
            await asyncio.gather(*self._connections, return_exceptions=True)
            self.up.drop_queue()
            self.down.drop_queue()

        asyncio.run_coroutine_threadsafe(go_down(), self._loop).result()

    def come_back(self) -> None:
        self._listener.listen(socket.SOMAXCONN)
        self._loop.call_soon_threadsafe(self._loop.add_reader, self._listener, self._accept)

    def go_silent(self) -> None:
        """From here on, all connections swallow whatever either side sends."""
        self._is_silent = True
        self._silenced = set(self._connections)

    def _accept(self) -> None:
        client, _ = self._listener.accept()
        client.setblocking(False)
        connection = self._loop.create_task(self._join(client))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.remove)
        connection.add_done_callback(lambda _: _reset(client))

    async def _join(self, client: socket.socket) -> None:
        """Returns once the client has closed the connection, or either side has reset it."""
        server = _new_socket()
        replies = None
        try:
            # The kernel has shaken hands at once, so the client's first bytes wait in its place.
            await self.up.cross()
            await self.down.cross()
            with suppress(OSError):
                await self._loop.sock_connect(server, ("127.0.0.1", self._target_port))
                replies = asyncio.create_task(self._forward(server, client, self.down))
                await self._forward(client, server, self.up)
        finally:
            if replies:
                replies.cancel()
                await asyncio.wait([replies])
            _reset(server)

    async def _forward(self, source: socket.socket, sink: socket.socket, way: Direction) -> None:
        """Reads no faster than the queue has room, which holds the sender back."""
        in_flight: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()
        delivery = asyncio.create_task(self._deliver(in_flight, sink))
        try:
            while data := await self._receive(source, way):
                if not self._is_silent:
                    in_flight.put_nowait((await way.enqueue(len(data)), data))
            if not self._is_silent:
                in_flight.put_nowait((await way.enqueue(0), b""))
                await delivery
        finally:
            delivery.cancel()

    async def _receive(self, source: socket.socket, way: Direction) -> bytes:
        """Empty once the sender has closed or reset the connection."""
        size = SEGMENT_BYTES if way.is_slow else FAST_READ_BYTES
        with suppress(OSError):
            return await self._loop.sock_recv(source, size)
        return b""

    async def _deliver(
        self, in_flight: asyncio.Queue[tuple[float, bytes]], sink: socket.socket
    ) -> None:
        with suppress(OSError):
            while True:
                due, data = await in_flight.get()
                await asyncio.sleep(due - time.monotonic())
                if not data:
                    sink.shutdown(socket.SHUT_WR)
                    return
                await self._loop.sock_sendall(sink, data)
