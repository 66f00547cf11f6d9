"""Uvicorn, taking no more connections than it has files for, and dropping clients that stall."""

import asyncio
import select
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import cast

import uvicorn

from twocoin.http import connections
from twocoin.http.connections import ClientConnection

# When the server is full, it drops connections that have stalled for EVICT_AFTER seconds. Once new
# clients have queued for that long, it uses the shorter limit.
EVICT_AFTER, EVICT_UNDER_PRESSURE_AFTER = 1.0, 0.1
ACCEPT_BATCH = 32


class HttpServer(uvicorn.Server):
    def __init__(
        self, application: Callable[..., Awaitable[None]], listener: socket.socket, capacity: int
    ) -> None:
        config = uvicorn.Config(
            application,
            interface="asgi3",
            loop="uvloop",
            http=ClientConnection,
            ws="none",
            lifespan="off",
            timeout_keep_alive=connections.CLIENT_TIMEOUT,
            proxy_headers=False,
            server_header=False,
            # Uvicorn's log would say when a client came, and its tracebacks could quote a response.
            access_log=False,
            log_config=None,
            log_level="critical",
        )
        super().__init__(config)
        self.listener = listener
        self.capacity = capacity
        self.connections = cast(set[ClientConnection], self.server_state.connections)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets=[])  # Uvicorn itself would accept until it ran out of files.
        self.listener.setblocking(False)
        self._accepting = asyncio.create_task(self._accept_connections())

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._accepting.cancel()
        await asyncio.wait([self._accepting])
        await super().shutdown([self.listener])

    async def on_tick(self, counter: int) -> bool:
        if counter % 10 == 0:
            self._drop_stalled(connections.CLIENT_TIMEOUT, self.capacity)
        if self._accepting.done():
            self._accepting.result()  # This raises, so the supervisor restarts the process.
        return await super().on_tick(counter)

    async def _accept_connections(self) -> None:
        loop, queued_since = asyncio.get_running_loop(), time.monotonic()
        while True:
            if not select.select([self.listener], [], [], 0)[0]:
                await self._wait_for_client()
                queued_since = time.monotonic()
            room = self.capacity - len(self.connections)
            if accepted := self._accept(min(room, ACCEPT_BATCH)):
                opening = [loop.connect_accepted_socket(self._connect, each) for each in accepted]
                await asyncio.gather(*opening, return_exceptions=True)
                continue
            if room <= 0:
                pressed = time.monotonic() - queued_since > EVICT_AFTER
                after = EVICT_UNDER_PRESSURE_AFTER if pressed else EVICT_AFTER
                self._drop_stalled(after, self.capacity // 8 + 1)
            await asyncio.sleep(0.005)

    async def _wait_for_client(self) -> None:
        loop, arrived = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(self.listener, arrived.set)
        try:
            await arrived.wait()
        finally:
            loop.remove_reader(self.listener)

    def _accept(self, at_most: int) -> list[socket.socket]:
        accepted: list[socket.socket] = []
        with suppress(OSError):  # Nobody else is queued, or a client has gone already.
            while len(accepted) < at_most:
                accepted.append(self.listener.accept()[0])
                accepted[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return accepted

    def _connect(self) -> ClientConnection:
        # Near the limit, each reply closes its connection, so that fewer must be dropped later.
        state = {"crowded_at": self.capacity * 3 // 4}
        return ClientConnection(self.config, self.server_state, state)

    def _drop_stalled(self, seconds: float, at_most: int) -> None:
        """Drop the clients that have stalled longest. Waiting for our reply is not stalling."""
        now = time.monotonic()
        stalled = [each for each in self.connections if each.measure_wait(now) >= seconds]
        stalled.sort(key=lambda each: each.measure_wait(now), reverse=True)
        for connection in stalled[:at_most]:
            connection.transport.abort()
